//! Fits text to the shape of a pattern, in every way that it can be done.

use itertools::Itertools;

use crate::diagnostic::{one_of, quoted};
use crate::engine::Puzzle;

use crate::format::read_drawing;
use crate::model::{Node, Number, Scalar, Segment, Spelling, Value, View};

use super::text::{MAX_DIGITS, Readings, is_digit};
use super::{Field, Pattern, Shape, Text};

/// Scans the answer to one case, and remembers the farthest place where it did not fit.
pub struct Scanner<'a> {
    pub text: Text<'a>,
    /// What a second `{moves}` must repeat.
    pub moves: &'a str,
    puzzle: &'a Puzzle,
    fields: Vec<Field>,
    stuck: usize,
    /// What would have fitted there.
    expected: Vec<Expected<'a>>,
}

#[derive(Clone, Copy)]
enum Expected<'a> {
    Words(&'a str),
    Hole(&'a Segment),
}

impl<'a> Scanner<'a> {
    pub fn new(puzzle: &'a Puzzle, text: Text<'a>) -> Self {
        Self { text, moves: "", puzzle, fields: Vec::new(), stuck: 0, expected: Vec::new() }
    }

    pub fn shapes(&mut self, pattern: Pattern<'a>, at: usize) -> Vec<Shape> {
        let mut shapes = Vec::new();
        self.scan(pattern, at, &mut |fields, end| {
            shapes.push(Shape { fields: fields.into(), end })
        });
        shapes
    }

    /// Shows `visit` the fields and the end of each fit.
    pub(super) fn scan(
        &mut self,
        pattern: Pattern<'a>,
        at: usize,
        visit: &mut impl FnMut(&[Field], usize),
    ) {
        let depth = self.fields.len();
        if let Some(end) =
            self.tidy_numbers(pattern, at).or_else(|| self.follow(pattern, at, visit))
        {
            visit(&self.fields, end);
        }
        self.fields.truncate(depth);
    }

    /// A short cut for long answers: small numbers, each after one space or newline.
    #[inline]
    fn tidy_numbers(&mut self, pattern: Pattern, mut at: usize) -> Option<usize> {
        let depth = self.fields.len();
        for _ in 0..pattern.is_numeric.then_some(pattern.segments.len().div_ceil(2))? {
            let Some((number, end)) = self.text.tidy_number(at) else {
                self.fields.truncate(depth);
                return None;
            };
            self.fields.push(Field { value: Some(Value::Number(number)), range: at + 1..end });
            at = end;
        }
        Some(at)
    }

    /// Goes on while there is one way to read the text, and scans each way where there are more.
    #[inline]
    fn follow(
        &mut self,
        pattern: Pattern<'a>,
        mut at: usize,
        visit: &mut impl FnMut(&[Field], usize),
    ) -> Option<usize> {
        for (place, segment) in pattern.segments.iter().enumerate() {
            let rest = pattern.after(place);
            if let Segment::Text(words) = segment {
                at = self.literal(at, words)?;
            } else if let Segment::Hole(Scalar::Number(_), Spelling::Plain) = segment
                && !may_start_with_digit(rest)
                && let start = self.text.skip_space(at)
                && let Some((number, end)) = self.text.digits(start, MAX_DIGITS + 1)
            {
                self.fields.push(Field { value: Some(Value::Number(number)), range: start..end });
                at = end;
            } else {
                self.branch(segment, rest, at, visit);
                return None;
            }
        }
        Some(at)
    }

    /// Scans `rest` after each reading of `segment`.
    #[inline(never)]
    fn branch(
        &mut self,
        segment: &'a Segment,
        rest: Pattern<'a>,
        at: usize,
        visit: &mut impl FnMut(&[Field], usize),
    ) {
        if let Segment::Moves = segment {
            return self
                .literal(at, self.moves)
                .into_iter()
                .for_each(|end| self.scan(rest, end, visit));
        }
        let start = self.text.skip_space(at);
        let readings = self.readings(segment, rest, at);
        if readings.is_empty() {
            self.note(start, Expected::Hole(segment));
        }
        for (value, end) in readings {
            self.fields.push(Field { value, range: start.min(end)..end });
            self.scan(rest, end, visit);
            self.fields.pop();
        }
    }

    fn readings(&self, hole: &Segment, rest: Pattern, at: usize) -> Readings<Option<Value>> {
        let Segment::Hole(expr, spelling) = hole else {
            return self.board_ends(at, hole.view()).into_iter().map(|end| (None, end)).collect();
        };
        let split = if may_start_with_digit(rest) { self.most_digits(expr) } else { 0 };
        let values = self.text.values(at, expr.ty(), spelling, split, self.puzzle);
        values.into_iter().map(|(value, end)| (Some(value), end)).collect()
    }

    /// The most digits in a number that runs into the next one.
    fn most_digits(&self, hole: &Scalar) -> usize {
        let side = self.puzzle.rows().max(self.puzzle.cols());
        match hole {
            Scalar::Number(number)
                if matches!(
                    number.form(),
                    Number::Coordinate { .. } | Number::Component { .. }
                ) =>
            {
                side.ilog10() as usize + 1
            }
            _ => MAX_DIGITS,
        }
    }

    /// Where a board could end. If a glyph is a space, that may be after any line.
    fn board_ends(&self, mut at: usize, view: Option<View>) -> Vec<usize> {
        if view == Some(View::Drawn) {
            return Vec::from_iter(
                read_drawing(self.puzzle, self.text.0, self.text.skip_space(at)).map(|it| it.1),
            );
        }
        let has_spaces = self.puzzle.model.glyphs.iter().any(|glyph| glyph.text.trim().is_empty());
        let mut ends = Vec::new();
        for _ in 0..self.puzzle.geometry().area() {
            ends.extend((has_spaces && self.text.next_line(at).is_some()).then_some(at));
            match self.text.cell_end(at, self.puzzle) {
                Some(end) if end > at => at = end,
                _ => return ends,
            }
        }
        ends.push(at);
        ends
    }

    /// The end of `words`, if they come next.
    #[inline(always)]
    pub fn literal(&mut self, at: usize, words: &'a str) -> Option<usize> {
        self.text.literal(at, words).map_err(|(at, rest)| self.note(at, Expected::Words(rest))).ok()
    }

    #[cold]
    fn note(&mut self, at: usize, expected: Expected<'a>) {
        if at > self.stuck {
            self.stuck = at;
            self.expected.clear();
        }
        if at == self.stuck && self.expected.len() < 16 {
            self.expected.push(expected);
        }
    }

    /// The farthest place where the text did not fit.
    pub fn stuck(&self) -> usize {
        self.stuck
    }

    /// What would have fitted there.
    pub fn expected(&self) -> String {
        one_of(self.expected.iter().flat_map(|expected| expected.describe()).unique().take(20))
    }
}

impl Expected<'_> {
    fn describe(self) -> Vec<String> {
        vec![match self {
            Self::Words(words) => words.split_whitespace().next().map_or("a space".into(), quoted),
            Self::Hole(Segment::Hole(_, Spelling::Table(table))) => {
                return table.iter().map(|(_, text)| quoted(text)).collect();
            }
            Self::Hole(Segment::Hole(_, Spelling::Chess)) => "a cell such as `e4`".into(),
            Self::Hole(Segment::Hole(expr, _)) => expr.ty().describe().into(),
            Self::Hole(_) => "a board".into(),
        }]
    }
}

#[inline]
pub(super) fn may_start_with_digit(pattern: Pattern) -> bool {
    match pattern.segments.first() {
        Some(Segment::Text(text)) => text.is_empty() || text.starts_with(is_digit),
        Some(_) => true,
        None => pattern.is_open,
    }
}
