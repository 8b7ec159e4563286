//! Bytes to text, as people save it.

use std::{fs::File, io, io::Read, path::Path};

use encoding_rs::UTF_8;

use super::{Code, Diagnostic, Result, Source, Span};

impl Source {
    /// The largest file that is read, in bytes.
    pub(crate) const MAX_BYTES: usize = 256 << 20;

    /// Reads a file in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let file = File::open(&path).map_err(|error| unreadable(&name, &error))?;
        Self::read(name, file)
    }

    /// Reads a stream to its end, as `open` does. A stray byte is an error only later, and
    /// only if it lies outside a comment.
    pub fn read(name: impl Into<String>, reader: impl Read) -> Result<Self> {
        let name = name.into();
        let bytes = read_bytes(&name, reader)?;
        let (text, _, has_stray_bytes) = UTF_8.decode(&bytes);
        if text.contains('\0') {
            return Err(not_text(format!("{name} is not text in UTF-8")));
        }
        Ok(Self::decoded(name, text.into(), has_stray_bytes))
    }

    /// The text exactly as it was saved, for writing it back. Only UTF-8 can be.
    pub(crate) fn read_verbatim(name: &str, reader: io::Result<impl Read>) -> Result<String> {
        let bytes = read_bytes(name, reader.map_err(|error| unreadable(name, &error))?)?;
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        text.ok_or_else(|| not_text(format!("{name} is not UTF-8")))
    }

    /// Fails if any byte was no text.
    pub(crate) fn expect_utf8(&self) -> Result<()> {
        self.span(0..self.text().len()).expect_utf8()
    }
}

impl Span {
    /// Fails if a byte in it was no text.
    pub fn expect_utf8(&self) -> Result<()> {
        let find = || self.text().find(char::REPLACEMENT_CHARACTER);
        let Some(at) = self.source.has_stray_bytes().then(find).flatten() else { return Ok(()) };
        let start = self.range().start + at;
        let place = self.source.span(start..start + char::REPLACEMENT_CHARACTER.len_utf8());
        Err(not_text(format!("{} is not UTF-8", self.source.name()))
            .label(&place, "this is in another encoding"))
    }
}

fn read_bytes(name: &str, reader: impl Read) -> Result<Vec<u8>> {
    let (mut capped, mut bytes) = (reader.take(Source::MAX_BYTES as u64 + 1), Vec::new());
    capped.read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() > Source::MAX_BYTES {
        let message = format!("{name} is larger than {} MB", Source::MAX_BYTES >> 20);
        return Err(Diagnostic::error(Code::TooLarge, message).help("split it into parts"));
    }
    Ok(bytes)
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
