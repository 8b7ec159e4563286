//! The words of an answer, and the ways in which values are spelt.
//!
//! White space may stand between any two words, numbers or signs. It is needed only where the
//! template has it and two of them would otherwise run together.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::engine::Puzzle;
use crate::grid::{Cell, Dir, Tile};
use crate::model::{Members, Model, Spelling, Type, Value};

/// The most digits in a 64-bit number.
pub const MAX_DIGITS: usize = 19;
/// No board comes near this row or column, and sums of two cannot overflow.
pub const FARTHEST: i64 = 1 << 28;

/// Each way to read something, with the place where it ends.
pub type Readings<T> = SmallVec<[(T, usize); 2]>;

/// An answer, and whether its letters may be in either case. Places in it are byte offsets.
#[derive(Clone, Copy)]
pub struct Text<'a>(pub &'a str, bool);

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text, false)
    }

    /// One that is read as a spec's `output` says.
    pub fn of(text: &'a str, model: &Model) -> Self {
        Self(text, model.output.ignores_case)
    }

    /// Some words in the form in which they are compared.
    pub fn folded(self, words: &str) -> Cow<'_, str> {
        if self.1 { words.to_lowercase().into() } else { words.into() }
    }

    #[inline]
    fn is_same(self, given: char, wanted: char) -> bool {
        given == wanted || self.1 && given.to_lowercase().eq(wanted.to_lowercase())
    }

    /// The end of `word`, if it starts here.
    fn after(self, at: usize, word: &str) -> Option<usize> {
        let mut rest = self.0[at..].chars();
        let fits =
            word.chars().all(|wanted| rest.next().is_some_and(|it| self.is_same(it, wanted)));
        fits.then(|| self.0.len() - rest.as_str().len())
    }

    #[inline(always)]
    pub fn skip_space(self, mut at: usize) -> usize {
        loop {
            match self.0.as_bytes().get(at) {
                Some(b'!'..=b'~') | None => return at,
                Some(b' ' | b'\n') => at += 1,
                _ => return self.skip_any_space(at),
            }
        }
    }

    #[cold]
    fn skip_any_space(self, at: usize) -> usize {
        self.0.len() - self.0[at..].trim_start().len()
    }

    /// Whether only white space is left.
    pub fn is_done(self, at: usize) -> bool {
        self.skip_space(at) == self.0.len()
    }

    /// The start of the next line, if only white space is left of this one.
    pub fn next_line(self, at: usize) -> Option<usize> {
        let rest = self.0[at..].trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
        let after = if rest.is_empty() { rest } else { rest.strip_prefix('\n')? };
        Some(self.0.len() - after.len())
    }

    /// The next word, cut short if it is very long.
    pub fn word(self, at: usize) -> &'a str {
        let rest = &self.0[self.skip_space(at)..];
        let letters = rest.chars().take(80).take_while(|c| !c.is_whitespace());
        &rest[..letters.map(char::len_utf8).sum()]
    }

    /// Whether this place is not in the middle of a word or a number.
    fn is_gap(self, at: usize) -> bool {
        let (before, after) = self.0.split_at(at);
        let is_signed = after.strip_prefix('-').is_some_and(|rest| rest.starts_with(is_digit));
        !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            || before.ends_with(is_digit) && is_signed)
    }

    /// The end of `words`, if they come next. Otherwise the place of the first that does not,
    /// and all of them from that one on.
    #[inline(always)]
    pub fn literal(self, at: usize, words: &str) -> Result<usize, (usize, &str)> {
        match (words.as_bytes(), self.0.as_bytes().get(at)) {
            ([b' ' | b'\n'], Some(b' ' | b'\n')) => Ok(at),
            _ => self.word_by_word(at, words),
        }
    }

    fn word_by_word(self, mut at: usize, mut words: &str) -> Result<usize, (usize, &str)> {
        while let Some(first) = words.chars().next() {
            let (word, rest) = words.split_at(word_length(first, words));
            if first.is_whitespace() {
                self.is_gap(at).then_some(()).ok_or((at, " "))?;
            } else {
                at = self.skip_space(at);
                at = self.after(at, word).ok_or((at, words))?;
            }
            words = rest;
        }
        Ok(at)
    }

    /// The number that comes next, with all its digits. No number is written with a leading zero.
    fn number(self, at: usize) -> Option<(i64, usize)> {
        self.digits(self.skip_space(at), MAX_DIGITS + 1)
    }

    /// The number at `start`, cut short after `most` digits.
    #[inline(always)]
    pub fn digits(self, start: usize, most: usize) -> Option<(i64, usize)> {
        let bytes = self.0.as_bytes();
        let (sign, first) = if *bytes.get(start)? == b'-' { (-1, start + 1) } else { (1, start) };
        let (mut size, mut end) = (0u64, first);
        while let Some(digit @ b'0'..=b'9') = bytes.get(end)
            && end - first < most
        {
            size = size.wrapping_mul(10).wrapping_add((digit - b'0').into());
            end += 1;
        }
        let is_plain =
            (1..=MAX_DIGITS).contains(&(end - first)) && (bytes[first] != b'0' || end == start + 1);
        is_plain.then_some((sign * i64::try_from(size).ok()?, end))
    }

    /// The number after the one space or newline at `at`, if it is from 1 to 999.
    #[inline(always)]
    pub fn tidy_number(self, at: usize) -> Option<(i64, usize)> {
        let digit = |byte: u8| i64::from(byte - b'0');
        let [b' ' | b'\n', first @ b'1'..=b'9', rest @ ..] = self.0.as_bytes().get(at..)? else {
            return None;
        };
        let mut number = digit(*first);
        for (place, &byte) in rest.first_chunk::<3>()?.iter().enumerate() {
            if !byte.is_ascii_digit() {
                return Some((number, at + 2 + place));
            }
            number = 10 * number + digit(byte);
        }
        None
    }

    /// The next number, and those that its first digits make, up to `split` of them.
    fn numbers(self, at: usize, split: usize) -> Readings<i64> {
        let parts = (1..=split).map_while(|most| self.digits(self.skip_space(at), most));
        let mut numbers: Readings<_> = parts.chain(self.number(at)).collect();
        numbers.dedup();
        numbers
    }

    /// Each value of this type that could be spelt here. A last number may end after any of its
    /// first `split` digits.
    pub fn values(
        self,
        at: usize,
        ty: Type,
        spelling: &Spelling,
        split: usize,
        puzzle: &Puzzle,
    ) -> Readings<Value> {
        match spelling {
            Spelling::Plain => self.plain(at, ty, split, puzzle),
            Spelling::Chess => self.chess(at, split, puzzle.rows()).unwrap_or_default(),
            Spelling::Table(table) => {
                let mut values = self.plain(at, ty, split, puzzle);
                values.retain(|(value, _)| table.iter().all(|(listed, _)| listed != value));
                values
                    .extend(self.among(at, table.iter().map(|(value, text)| (*value, &text[..]))));
                values
            }
        }
    }

    fn among<'w>(
        self,
        at: usize,
        words: impl IntoIterator<Item = (Value, &'w str)>,
    ) -> Readings<Value> {
        let next = self.0[self.skip_space(at)..].chars().next();
        words
            .into_iter()
            .filter(|(_, word)| {
                word.trim_start()
                    .chars()
                    .next()
                    .is_none_or(|first| next.is_some_and(|next| self.is_same(next, first)))
            })
            .filter_map(|(value, word)| Some((value, self.literal(at, word).ok()?)))
            .collect()
    }

    fn plain(self, at: usize, ty: Type, split: usize, puzzle: &Puzzle) -> Readings<Value> {
        match ty {
            Type::Truth => {
                self.among(at, [(Value::Truth(true), "true"), (Value::Truth(false), "false")])
            }
            Type::Cell => self.cells(at, split).unwrap_or_default(),
            Type::Dir => {
                let mut dirs = self.among(
                    at,
                    puzzle.model.lattice.named().iter().map(|&(name, dir)| (Value::Dir(dir), name)),
                );
                dirs.extend(self.step(at));
                dirs
            }
            Type::Tile => self.tiles(at, split, puzzle),
            _ => self
                .numbers(at, split)
                .into_iter()
                .map(|(n, end)| (Value::Number(n), end))
                .collect(),
        }
    }

    fn cells(self, at: usize, split: usize) -> Option<Readings<Value>> {
        let (row, at) = self.number(at).filter(|&(_, end)| self.is_gap(end))?;
        let cols = self.numbers(at, split).into_iter();
        Some(cols.filter_map(|(col, end)| Some((cell(row, col)?, end))).collect())
    }

    fn chess(self, at: usize, split: usize, rows: i32) -> Option<Readings<Value>> {
        let start = self.skip_space(at);
        let file = self.0[start..]
            .bytes()
            .take(8)
            .take_while(|it| it.is_ascii_lowercase() || self.1 && it.is_ascii_uppercase());
        let (col, at) =
            file.fold((0, start), |(col, at), c| (col * 26 + i64::from(c & 31), at + 1));
        (col > 0 && self.skip_space(at) == at).then_some(())?;
        let row = |rank| i64::from(rows + 1).checked_sub(rank);
        let ranks = self.numbers(at, split).into_iter();
        Some(ranks.filter_map(|(rank, end)| Some((cell(row(rank)?, col)?, end))).collect())
    }

    fn step(self, at: usize) -> Option<(Value, usize)> {
        let (rows, at) = self.number(self.literal(at, "step(").ok()?)?;
        let (cols, at) = self.number(self.literal(at, ",").ok()?)?;
        Some((Value::Dir(Dir::new(near(rows)?, near(cols)?)), self.literal(at, ")").ok()?))
    }

    fn tiles(self, at: usize, split: usize, puzzle: &Puzzle) -> Readings<Value> {
        let model = &puzzle.model;
        let glyphs = model.glyphs.iter().map(|glyph| (Value::Tile(glyph.tile), &glyph.text[..]));
        let mut tiles = self.among(at, glyphs);
        for kind in model.all_kinds().iter() {
            if let Members::Numbers(_) = model.kind(kind).members {
                let numbers = self.grid_numbers(at, split, model).into_iter();
                let numbers = numbers.filter(|(n, _)| Tile::VALUES.contains(n));
                tiles.extend(numbers.map(|(n, end)| (Value::Tile(Tile::new(kind, n)), end)));
            }
        }
        tiles
    }

    fn grid_numbers(self, at: usize, split: usize, model: &Model) -> Readings<i64> {
        if model.has_long_numbers() {
            self.numbers(at, split)
        } else {
            self.digits(self.skip_space(at), 1).into_iter().collect()
        }
    }

    /// The end of the next cell of a board.
    pub fn cell_end(self, at: usize, puzzle: &Puzzle) -> Option<usize> {
        if !puzzle.model.glyph_patterns.is_empty() {
            return Some(self.skip_space(at) + self.word(at).len()).filter(|_| !self.is_done(at));
        }
        let marks = puzzle
            .model
            .numbered_marks()
            .take(1)
            .flat_map(|_| self.grid_numbers(at, 0, &puzzle.model));
        self.tiles(at, 0, puzzle).iter().map(|&(_, end)| end).chain(marks.map(|(_, end)| end)).max()
    }
}

fn cell(row: i64, col: i64) -> Option<Value> {
    Some(Value::Cell(Cell::new(near(row)?, near(col)?)))
}

fn near(coordinate: i64) -> Option<i32> {
    (-FARTHEST..FARTHEST).contains(&coordinate).then_some(coordinate as i32)
}

pub fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// The length of the word, number or single sign that `text` starts with.
fn word_length(first: char, text: &str) -> usize {
    let rest = &text[first.len_utf8()..];
    let goes_on = first.is_alphanumeric() || first == '-' && rest.starts_with(is_digit);
    text.len() - if goes_on { rest.trim_start_matches(char::is_alphanumeric) } else { rest }.len()
}
