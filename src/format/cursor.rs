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

    pub fn skip_space(&mut self) {
        self.offset = self.text.len() - self.rest().trim_start().len();
    }

    /// The next word, on this line or a later one.
    pub fn word(&mut self) -> Option<&'a str> {
        self.skip_space();
        self.word_on_line()
    }

    pub fn word_on_line(&mut self) -> Option<&'a str> {
        let rest = self.rest().trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
        let word = &rest[..rest.find(char::is_whitespace).unwrap_or(rest.len())];
        self.offset = self.text.len() - rest.len() + word.len();
        Some(word).filter(|word| !word.is_empty())
    }

    /// The rest of this line, without moving.
    pub fn peek_line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    /// The rest of this line, unless the text has ended.
    pub fn line(&mut self) -> Option<&'a str> {
        let line = Some(self.peek_line()).filter(|_| !self.rest().is_empty())?;
        self.offset = self.text.len().min(self.offset + line.len() + 1);
        Some(line)
    }

    /// Moves to the next line, if only space is left of one already begun.
    pub fn finish_line(&mut self) {
        if self.offset > 0
            && !self.text[..self.offset].ends_with('\n')
            && self.clone().word_on_line().is_none()
        {
            self.line();
        }
    }
}
