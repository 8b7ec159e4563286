//! The `read` statement.

use std::num::{IntErrorKind, ParseIntError};

use smallvec::{SmallVec, smallvec};

use crate::diagnostic::{Code, Diagnostic, Result, one_of, quoted};
use crate::grid::{Cell, Geometry};
use crate::model::{Datum, Notation, Value};

use super::exact;
use super::reader::Reader;
use super::warnings::Strictness;

impl Reader<'_> {
    pub fn values(&mut self, values: &[Datum]) -> Result<()> {
        let start = self.cursor;
        self.cursor.skip_space();
        if let Some(indentation) = self.cursor.indentation() {
            self.surroundings.indent = indentation.len();
        }
        values.iter().try_for_each(|datum| self.datum(datum))?;
        if self.warnings.strictness == Strictness::Exact {
            let read = self.cursor;
            let words = start.rest()[..read.offset() - start.offset()].split_whitespace();
            if !self.is_in_line {
                self.cursor = exact::words(start, words.clone().count(), exact::ONE_LINE_EACH)?;
            }
            let model = self.draft.model;
            let spellings =
                || values.iter().filter_map(|it| model.words.get(&it.entry.input)).flatten();
            let is_number = |word: &&str| !spellings().any(|it| word.starts_with(&it.1));
            words.filter(is_number).try_for_each(|word| exact::plain_value(&start, word))?;
        }
        // A loop that keeps reading is bounded by the size of the input.
        self.draft.frame.rest();
        Ok(())
    }

    fn datum(&mut self, Datum { entry, notation }: &Datum) -> Result<()> {
        let (input, indices) = (entry.input, self.draft.indices(entry)?);
        let name = self.draft.model.input_name(input, &indices);
        let numbers: SmallVec<[i64; 2]> = match (notation, self.value(input, &name, *notation)?) {
            (Notation::List, Value::Number(first)) => self.list(input, &name, first)?.into(),
            (_, Value::Cell(cell)) => smallvec![cell.row.into(), cell.col.into()],
            (_, value) => value.as_number().into_iter().collect(),
        };
        if let Some(sheet) = self.sketch.as_mut().map(|sketch| sketch.sheet(self.sheet)) {
            sheet.values.insert(sheet.next_key(input, &indices), numbers.to_vec());
        }
        self.draft.set_value(input, indices, *notation, &numbers);
        Ok(())
    }

    /// The numbers from `first` to the end of its line. A 0 alone stands for none.
    fn list(&mut self, input: usize, name: &str, first: i64) -> Result<Vec<i64>> {
        let mut numbers = vec![first];
        while self.cursor.clone().word_on_line().is_some() {
            numbers.extend(self.value(input, name, Notation::Number)?.as_number());
        }
        Ok(if numbers == [0] { Vec::new() } else { numbers })
    }

    /// The place in its table of the longest word that comes next.
    fn spelt_value(&mut self, input: usize, name: &str) -> Result<Value> {
        let words = &self.draft.model.words[&input];
        let wanted = || format!("expected {}", one_of(words.iter().map(|it| quoted(&it.1))));
        self.cursor.skip_space();
        let rest = self.cursor.rest();
        let fitting = words.iter().enumerate().filter(|(_, word)| rest.starts_with(&word.1));
        let Some((place, (_, word))) = fitting.max_by_key(|(_, word)| word.1.len()) else {
            return Err(match self.cursor.word() {
                Some(found) => Diagnostic::error(
                    Code::BadValue,
                    format!("cannot read `{name}` from {}", quoted(found)),
                )
                .label(&self.cursor.span(found), wanted())
                .help("write one of those words, with the same capitals"),
                None => {
                    Diagnostic::error(Code::MissingInput, format!("the input ends before `{name}`"))
                        .label(&self.cursor.end(), wanted())
                        .help("add it, or check the counts above it")
                }
            });
        };
        let text = self.cursor.take(word.len());
        self.draft.places[input] = Some(self.cursor.span(text));
        Ok(Value::Number(place as i64))
    }

    fn value(&mut self, input: usize, name: &str, notation: Notation) -> Result<Value> {
        let wanted = match notation {
            Notation::Number => "expected a whole number",
            Notation::Chess => "expected a cell such as `e4`",
            Notation::Word => return self.spelt_value(input, name),
            Notation::List => "expected a line of numbers, or `0` for none",
        };
        let word = self.cursor.word().ok_or_else(|| {
            Diagnostic::error(Code::MissingInput, format!("the input ends before `{name}`"))
                .label(&self.cursor.end(), wanted)
                .help("add it, or check the counts above it")
        })?;
        let value = if notation == Notation::Chess {
            self.draft.need_board(&self.draft.model.inputs[input])?;
            let geometry = self.draft.puzzle.geometry();
            chess_cell(word, geometry).map(Value::Cell).ok_or_else(|| {
                format!(
                    "write a letter for the column and a number for the row, \
                 within {} columns and {} rows",
                    geometry.cols, geometry.rows
                )
            })
        } else {
            word.parse().map(Value::Number).map_err(number_help)
        };
        let place = self.cursor.span(word);
        let value = value.map_err(|help| {
            let message = format!("cannot read `{name}` from {}", quoted(word));
            Diagnostic::error(Code::BadValue, message).label(&place, wanted).help(help)
        })?;
        self.draft.places[input] = Some(place);
        Ok(value)
    }
}

fn number_help(error: ParseIntError) -> String {
    match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
            format!("the largest number is {}", i64::MAX)
        }
        _ => "write digits alone, with spaces between numbers".into(),
    }
}

/// A cell such as `e4`. Files go on from `z` to `aa`, and rank 1 is the bottom row.
fn chess_cell(word: &str, geometry: Geometry) -> Option<Cell> {
    let (file, rank) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
    let col = file.chars().try_fold(0, |col: i32, letter| {
        let place = letter.to_digit(36)? as i32 - 9;
        col.checked_mul(26)?.checked_add(place)
    })?;
    let rank = rank.parse().ok().filter(|rank| (1..=geometry.rows).contains(rank))?;
    let cell = Cell::new(geometry.rows + 1 - rank, col);
    geometry.contains(cell).then_some(cell)
}
