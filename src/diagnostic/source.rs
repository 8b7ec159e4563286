//! Named texts, decoded as people save them, and ranges within them.

use std::hash::{Hash, Hasher};
use std::{fmt, fs::File, io, io::Read, ops::Range, path::Path, sync::Arc};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::origin::{Edit, Origin};
use super::{Code, Diagnostic, Result};

/// The text of a spec, an input or an answer, with the name that errors call it by.
///
/// It is cheap to clone, and equal only to its own clones.
#[derive(Clone)]
pub struct Source(Arc<NamedText>);

struct NamedText {
    name: String,
    text: String,
    origin: Option<Origin>,
    /// Decoding has put U+FFFD in place of bytes that are no text.
    has_stray_bytes: bool,
}

impl Source {
    /// The largest file that is read, in bytes.
    pub(crate) const MAX_BYTES: usize = 256 << 20;

    /// Wraps `text`, making its line ends and spaces plain.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::decoded(name.into(), text.into(), false)
    }

    fn decoded(name: String, mut text: String, has_stray_bytes: bool) -> Self {
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        if !text.is_ascii() {
            text = text.replace('\u{feff}', "").replace(['\u{a0}', '\u{202f}'], " ");
        }
        Self(Arc::new(NamedText { name, text, origin: None, has_stray_bytes }))
    }

    /// A part of this text with `edits` made, which are in order and do not overlap. Its spans
    /// still point into the file, at what was typed there.
    pub(crate) fn edited(&self, part: Range<usize>, edits: &[Edit]) -> Self {
        let (text, origin) = Origin::edit(self, part, edits);
        let name = self.name().into();
        Self(Arc::new(NamedText { name, text, origin: Some(origin), has_stray_bytes: false }))
    }

    /// Reads a file in UTF-8 or UTF-16.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let file = File::open(&path).map_err(|error| unreadable(&name, &error))?;
        Self::read(name, file)
    }

    /// Reads a stream in UTF-8 or UTF-16 to its end. A stray byte is an error only later, and
    /// only if it lies outside a comment.
    pub fn read(name: impl Into<String>, reader: impl Read) -> Result<Self> {
        let (name, mut bytes) = (name.into(), Vec::new());
        let mut capped = reader.take(Self::MAX_BYTES as u64 + 1);
        capped.read_to_end(&mut bytes).map_err(|error| unreadable(&name, &error))?;
        if bytes.len() > Self::MAX_BYTES {
            let message = format!("{name} is larger than {} MB", Self::MAX_BYTES >> 20);
            return Err(Diagnostic::error(Code::TooLarge, message).help("split it into parts"));
        }
        // A byte-order mark overrides this.
        let encoding = match bytes[..] {
            [1..=0x7f, 0, ..] => UTF_16LE,
            [0, 1..=0x7f, ..] => UTF_16BE,
            _ => UTF_8,
        };
        let (text, _, has_stray_bytes) = encoding.decode(&bytes);
        if text.contains('\0') || has_stray_bytes && encoding != UTF_8 {
            return Err(not_text(format!("{name} is not a text file")));
        }
        Ok(Self::decoded(name, text.into(), has_stray_bytes))
    }

    /// Fails if any byte was no text.
    pub(crate) fn expect_utf8(&self) -> Result<()> {
        self.span(0..self.text().len()).expect_utf8()
    }

    /// The name that errors call it by.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub(crate) fn span(&self, range: Range<usize>) -> Span {
        if let Some(origin) = &self.0.origin {
            return origin.span(range.start..range.end.min(self.text().len()));
        }
        let boundary = |offset: usize| {
            let before = (0..=offset.min(self.text().len())).rev();
            before.into_iter().find(|&at| self.text().is_char_boundary(at)).unwrap_or(0) as u32
        };
        Span { source: self.clone(), start: boundary(range.start), end: boundary(range.end) }
    }
}

fn not_text(message: String) -> Diagnostic {
    Diagnostic::error(Code::NotText, message).help("save it as plain text in UTF-8")
}

fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let (message, help) = match error.kind() {
        io::ErrorKind::NotFound => (format!("there is no file {name}"), "check the path"),
        io::ErrorKind::IsADirectory => (format!("{name} is a folder"), "name a file inside it"),
        kind => (format!("cannot read {name}: {kind}"), "check the file and its permissions"),
    };
    Diagnostic::error(Code::Unreadable, message).help(help)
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

    /// The whole of the line on which it starts.
    pub fn line(&self) -> Self {
        let (before, after) = self.source.text().split_at(self.start as usize);
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        self.source.span(start..before.len() + after.find('\n').unwrap_or(after.len()))
    }

    /// Fails if a byte in it was no text.
    pub fn expect_utf8(&self) -> Result<()> {
        let find = || self.text().find(char::REPLACEMENT_CHARACTER);
        let Some(at) = self.source.0.has_stray_bytes.then(find).flatten() else { return Ok(()) };
        let start = self.start as usize + at;
        let place = self.source.span(start..start + char::REPLACEMENT_CHARACTER.len_utf8());
        Err(not_text(format!("{} is not UTF-8", self.source.name()))
            .label(&place, "this is in another encoding"))
    }

    /// The line and the column in characters where it starts, both from 1.
    pub fn position(&self) -> (usize, usize) {
        let before = &self.source.text()[..self.start as usize];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}
