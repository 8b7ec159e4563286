//! Named texts, decoded as people save them, and ranges within them.

use std::hash::{Hash, Hasher};
use std::{fmt, fs::File, io, io::Read, ops::Range, path::Path, sync::Arc};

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
}

impl Source {
    /// The largest file that is read, in bytes.
    pub(crate) const MAX_BYTES: usize = 256 << 20;

    /// Wraps `text`, making its line ends and spaces plain.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        if !text.is_ascii() {
            text = text.replace('\u{feff}', "").replace(['\u{a0}', '\u{202f}'], " ");
        }
        Self(Arc::new(NamedText { name: name.into(), text, origin: None }))
    }

    /// A part of this text with `edits` made, which are in order and do not overlap. Its spans
    /// still point into the file, at what was typed there.
    pub(crate) fn edited(&self, part: Range<usize>, edits: &[Edit]) -> Self {
        let (text, origin) = Origin::edit(self, part, edits);
        Self(Arc::new(NamedText { name: self.name().into(), text, origin: Some(origin) }))
    }

    /// Reads a file in UTF-8 or UTF-16.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let file = File::open(&path).map_err(|error| unreadable(&name, &error))?;
        Self::read(name, file)
    }

    /// Reads a stream in UTF-8 or UTF-16 to its end.
    pub fn read(name: impl Into<String>, reader: impl Read) -> Result<Self> {
        let (name, mut bytes) = (name.into(), Vec::new());
        let mut capped = reader.take(Self::MAX_BYTES as u64 + 1);
        capped.read_to_end(&mut bytes).map_err(|error| unreadable(&name, &error))?;
        if bytes.len() > Self::MAX_BYTES {
            let message = format!("{name} is larger than {} MB", Self::MAX_BYTES >> 20);
            return Err(Diagnostic::error(Code::TooLarge, message).help("split it into parts"));
        }
        match decode(bytes) {
            Some(text) if !text.contains('\0') => Ok(Self::new(name, text)),
            _ => Err(Diagnostic::error(Code::NotText, format!("{name} is not a text file"))
                .help("save it as plain text in UTF-8")),
        }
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

fn decode(bytes: Vec<u8>) -> Option<String> {
    let (encoding, mark) = match (encoding_rs::Encoding::for_bom(&bytes), bytes.as_slice()) {
        (Some(found), _) => found,
        (None, [1..=0x7f, 0, ..]) => (encoding_rs::UTF_16LE, 0),
        (None, [0, 1..=0x7f, ..]) => (encoding_rs::UTF_16BE, 0),
        _ => return String::from_utf8(bytes).ok(),
    };
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]).map(Into::into)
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

    /// The line and the column in characters where it starts, both from 1.
    pub fn position(&self) -> (usize, usize) {
        let before = &self.source.text()[..self.start as usize];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}
