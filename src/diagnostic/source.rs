//! Named texts, and ranges within them.

use std::hash::{Hash, Hasher};
use std::{fmt, ops::Range, sync::Arc};

use super::origin::{Edit, Origin};

/// The text of a spec, an input or an answer, with the name that errors call it by.
///
/// It is cheap to clone, and equal only to its own clones.
#[derive(Clone)]
pub struct Source(Arc<NamedText>);

struct NamedText {
    name: String,
    text: String,
    /// The text that this is an edit of, and the way back to it.
    origin: Option<(Source, Origin)>,
    /// Decoding has put U+FFFD in place of bytes that are no text.
    has_stray_bytes: bool,
}

impl Source {
    /// Wraps `text`, making its line ends and spaces plain.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::decoded(name.into(), text.into(), false)
    }

    pub(super) fn decoded(name: String, mut text: String, has_stray_bytes: bool) -> Self {
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        if !text.is_ascii() {
            text = text.chars().filter_map(Self::plain).collect();
        }
        Self(Arc::new(NamedText { name, text, origin: None, has_stray_bytes }))
    }

    /// What becomes of a character within a line.
    pub(crate) fn plain(character: char) -> Option<char> {
        match character {
            '\u{feff}' => None,
            '\u{a0}' | '\u{202f}' => Some(' '),
            _ => Some(character),
        }
    }

    /// A part of this text with `edits` made, which are in order and do not overlap. Its spans
    /// still point into the file, at what was typed there.
    pub(crate) fn edited(&self, part: Range<usize>, edits: &[Edit]) -> Self {
        let (text, origin) = Origin::edit(self.text(), part, edits);
        let (name, origin) = (self.name().into(), Some((self.clone(), origin)));
        Self(Arc::new(NamedText { name, text, origin, has_stray_bytes: false }))
    }

    /// The name that errors call it by.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub(super) fn has_stray_bytes(&self) -> bool {
        self.0.has_stray_bytes
    }

    pub(crate) fn span(&self, range: Range<usize>) -> Span {
        if let Some((source, origin)) = &self.0.origin {
            return source.span(origin.range(range.start..range.end.min(self.text().len())));
        }
        let boundary = |offset| self.text().floor_char_boundary(offset) as u32;
        Span { source: self.clone(), start: boundary(range.start), end: boundary(range.end) }
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Source {}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A range of a source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub source: Source,
    start: u32,
    end: u32,
}

impl Span {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text()[self.range()]
    }

    /// From the start of this span to the end of `last`, if they are in one file.
    pub fn to(&self, last: &Self) -> Self {
        let end = if self.source == last.source { last.end.max(self.end) } else { self.end };
        Self { end, ..self.clone() }
    }

    /// Its first bytes.
    pub fn start(&self, length: usize) -> Self {
        self.source.span(self.start as usize..self.start as usize + length)
    }

    /// Whether all of another lies within it.
    pub fn contains(&self, other: &Self) -> bool {
        self.source == other.source && self.start <= other.start && other.end <= self.end
    }

    /// The whole of the line on which it starts.
    pub fn line(&self) -> Self {
        let (before, after) = self.source.text().split_at(self.start as usize);
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        self.source.span(start..before.len() + after.find('\n').unwrap_or(after.len()))
    }

    /// The line and the column in characters where it starts, both from 1.
    pub fn position(&self) -> (usize, usize) {
        let before = &self.source.text()[..self.start as usize];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}
