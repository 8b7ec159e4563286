//! The `read` statement.

use std::num::{IntErrorKind, ParseIntError};

use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::grid::{Cell, Geometry};
use crate::model::{Datum, Value};

use super::exact;
use super::reader::Reader;
use super::warnings::Rigour;

impl Reader<'_> {
    pub fn values(&mut self, values: &[Datum]) -> Result<()> {
        let start = self.cursor;
        self.cursor.skip_space();
        if let Some(indentation) = self.cursor.indentation() {
            self.surroundings.indent = indentation.len();
        }
        values.iter().try_for_each(|&datum| self.value(datum))?;
        if self.warnings.rigour == Rigour::Exact {
            let read = self.cursor;
            if !self.is_in_line {
                self.cursor = exact::words(start, values.len(), exact::ONE_LINE_EACH)?;
            }
            let mut words = start.rest()[..read.offset() - start.offset()].split_whitespace();
            words.try_for_each(|word| exact::plain_value(&start, word))?;
        }
        // A loop that keeps reading is bounded by the size of the input.
        self.draft.frame.rest();
        Ok(())
    }

    fn value(&mut self, Datum { input, is_chess }: Datum) -> Result<()> {
        let name = &self.draft.model.inputs[input];
        let wanted =
            if is_chess { "expected a cell such as `e4`" } else { "expected a whole number" };
        let word = self.cursor.word().ok_or_else(|| {
            Diagnostic::error(
                Code::MissingInput,
                format!("the input ends before `{}`", name.text()),
            )
            .label(&self.cursor.end(), wanted)
            .help("add it, or check the counts above it")
        })?;
        let value = if is_chess {
            self.draft.need_board(name)?;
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
            let message = format!("cannot read `{}` from {}", name.text(), quoted(word));
            Diagnostic::error(Code::BadValue, message).label(&place, wanted).help(help)
        })?;
        (self.draft.puzzle.inputs[input], self.draft.places[input]) = (Some(value), Some(place));
        Ok(())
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
