use std::ops::Range;

use crate::diagnostic::{Edit, Source};

/// A text as it was typed, with the `Source` that is made of it. That has plain line ends and spaces, so
/// its offsets differ.
pub struct Buffer {
    typed: String,
    pub source: Source,
    /// For each line: where it is as typed, without its end, and where it starts in the source.
    lines: Vec<(Range<usize>, usize)>,
}

/// Both count from 0, and columns are UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// How far it is from the start of a line: as typed, in the source, and in columns.
#[derive(Clone, Copy, Default)]
struct Distance {
    typed: usize,
    plain: usize,
    column: usize,
}

impl Buffer {
    pub fn new(name: &str, typed: String) -> Self {
        let (source, mut lines) = (Source::new(name, typed.as_str()), Vec::new());
        let (mut start, mut plain) = (0, 0);
        for line in source.text().split('\n') {
            let end = typed[start..].find(['\r', '\n']).map_or(typed.len(), |it| start + it);
            lines.push((start..end, plain));
            start = end + if typed[end..].starts_with("\r\n") { 2 } else { 1 };
            plain += line.len() + 1;
        }
        Self { typed, source, lines }
    }

    pub fn position(&self, offset: usize) -> Position {
        let (line, distance) = self.locate(offset);
        Position { line, column: distance.column }
    }

    /// A position past the end of its line, or of the text, is at that end.
    pub fn offset(&self, position: Position) -> usize {
        let (line, distance) = self.seek(position);
        self.lines[line].1 + distance.plain
    }

    /// The typed text after a part of it is typed over.
    pub fn retyped(&self, from: Position, to: Position, new: &str) -> String {
        let [from, to] = [from, to].map(|it| self.typed_offset(self.seek(it)));
        [&self.typed[..from], new, &self.typed[to.max(from)..]].concat()
    }

    /// The typed text after edits of the source, which are in order.
    pub fn edited(&self, edits: &[Edit]) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (range, new) in edits {
            let [start, end] =
                [range.start, range.end].map(|it| self.typed_offset(self.locate(it)));
            text.extend([&self.typed[copied..start], &self.with_own_line_ends(new)]);
            copied = end;
        }
        text + &self.typed[copied..]
    }

    /// New text, with its lines ended as the first one here is.
    pub fn with_own_line_ends(&self, new: &str) -> String {
        let end =
            self.lines.get(1).map_or("\n", |next| &self.typed[self.lines[0].0.end..next.0.start]);
        new.replace('\n', end)
    }

    fn typed_offset(&self, (line, distance): (usize, Distance)) -> usize {
        self.lines[line].0.start + distance.typed
    }

    fn locate(&self, offset: usize) -> (usize, Distance) {
        let line = self.lines.partition_point(|it| it.1 <= offset) - 1;
        let plain = offset - self.lines[line].1;
        (line, self.walk(line, plain, |it| it.plain))
    }

    fn seek(&self, Position { line, column }: Position) -> (usize, Distance) {
        let (line, column) = if line < self.lines.len() {
            (line, column)
        } else {
            (self.lines.len() - 1, usize::MAX)
        };
        (line, self.walk(line, column, |it| it.column))
    }

    /// Goes along a line as far as it can without passing the `goal` by this measure.
    fn walk(&self, line: usize, goal: usize, measure: fn(&Distance) -> usize) -> Distance {
        let text = &self.typed[self.lines[line].0.clone()];
        if text.is_ascii() {
            let all = goal.min(text.len());
            return Distance { typed: all, plain: all, column: all };
        }
        let distances = text.chars().scan(Distance::default(), |so_far, character| {
            so_far.typed += character.len_utf8();
            so_far.plain += Source::plain(character).map_or(0, char::len_utf8);
            so_far.column += character.len_utf16();
            Some(*so_far)
        });
        distances.take_while(|it| measure(it) <= goal).last().unwrap_or_default()
    }
}
