use crate::diagnostic::{Source, Span};

/// A place in a text, which moves forward by words and lines.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    source: &'a Source,
    text: &'a str,
    offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, text: source.text(), offset: 0 }
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// Whether only white space is left.
    pub fn is_done(&self) -> bool {
        self.rest().trim_start().is_empty()
    }

    /// The span of `part`, which is a slice of the text.
    pub fn span(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.text.as_ptr() as usize;
        self.source.span(start..start + part.len())
    }

    /// The place just after the last text.
    pub fn end(&self) -> Span {
        self.span(&self.text[self.text.len()..])
    }

    /// What has been read since `earlier`, without the space around it.
    pub fn since(&self, earlier: &Self) -> Span {
        self.span(self.text[earlier.offset..self.offset].trim())
    }

    /// What has been read of the last line that held anything.
    pub fn last_line(&self) -> Span {
        let read = self.text[..self.offset].trim_end();
        self.span(read.rsplit('\n').next().unwrap_or(read).trim_start())
    }

    /// The word that has just been read.
    pub fn last_word(&self) -> &'a str {
        self.text[..self.offset].rsplit(char::is_whitespace).next().unwrap_or_default()
    }

    /// Passes so many bytes, and returns them.
    pub fn take(&mut self, length: usize) -> &'a str {
        let text = &self.rest()[..length];
        self.offset += length;
        text
    }

    pub fn skip_space(&mut self) {
        self.offset = self.text.len() - self.rest().trim_start().len();
    }

    /// The next word, on this line or a later one.
    pub fn word(&mut self) -> Option<&'a str> {
        self.skip_space();
        self.word_on_line()
    }

    pub fn word_on_line(&mut self) -> Option<&'a str> {
        let rest = self.rest().trim_start_matches(is_space_on_line);
        let ascii = rest.bytes().take_while(u8::is_ascii_graphic).count();
        let word =
            &rest[..rest[ascii..].find(char::is_whitespace).map_or(rest.len(), |at| ascii + at)];
        self.offset = self.text.len() - rest.len() + word.len();
        Some(word).filter(|word| !word.is_empty())
    }

    /// The rest of this line, without moving.
    pub fn peek_line(&self) -> &'a str {
        let rest = self.rest();
        // A general search costs more to start than a very short line does to go through.
        let near = rest.bytes().take(8).position(|byte| byte == b'\n');
        &rest[..near.or_else(|| rest.find('\n')).unwrap_or(rest.len())]
    }

    /// The rest of this line, unless the text has ended.
    pub fn line(&mut self) -> Option<&'a str> {
        let line = Some(self.peek_line()).filter(|_| !self.rest().is_empty())?;
        self.offset = self.text.len().min(self.offset + line.len() + 1);
        Some(line)
    }

    /// Whether nothing of this line has been read.
    pub fn at_line_start(&self) -> bool {
        self.offset == 0 || self.text.as_bytes()[self.offset - 1] == b'\n'
    }

    /// The space before the cursor, if there is nothing else before it on its line.
    pub fn indentation(&self) -> Option<&'a str> {
        let before = self.text[..self.offset].trim_end_matches(is_space_on_line);
        (before.is_empty() || before.ends_with('\n')).then(|| &self.text[before.len()..self.offset])
    }

    /// The line above, if the cursor is at the start of a line.
    pub fn line_above(&self) -> Option<&'a str> {
        self.text[..self.offset].strip_suffix('\n')?.rsplit('\n').next()
    }

    /// Moves to the next line, if only space is left of one already begun.
    pub fn finish_line(&mut self) {
        if !self.at_line_start() && self.clone().word_on_line().is_none() {
            self.line();
        }
    }

    /// Moves to the start of the next line that holds anything, unless this one has more.
    pub fn skip_blank_lines(&mut self) {
        let space = &self.rest()[..self.rest().len() - self.rest().trim_start().len()];
        self.offset += space.rfind('\n').map_or(0, |newline| newline + 1);
    }
}

fn is_space_on_line(character: char) -> bool {
    character != '\n' && character.is_whitespace()
}
