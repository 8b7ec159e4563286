use std::fmt;

use unicode_width::UnicodeWidthChar;

use crate::view::text::wrap;

const WIDTH: usize = 92;

/// Lines under headings, indented by their depth.
#[derive(Default, PartialEq)]
pub struct Outline(Vec<Line>);

#[derive(PartialEq)]
pub struct Line {
    pub depth: usize,
    pub text: String,
    pub is_prose: bool,
}

impl Outline {
    pub fn of(sentence: impl Into<String>) -> Self {
        let mut outline = Self::default();
        outline.say(sentence);
        outline
    }

    pub fn lines(&self) -> &[Line] {
        &self.0
    }

    /// Adds prose, which is wrapped.
    pub fn say(&mut self, text: impl Into<String>) {
        self.0.push(Line { depth: 0, text: text.into(), is_prose: true });
    }

    /// Adds an author's text. An empty line ends a paragraph, and indented lines keep their shape.
    pub fn tell(&mut self, text: &str) {
        let lines = Vec::from_iter(text.lines());
        for lines in lines.chunk_by(|a, b| [a, b].iter().all(|it| it.starts_with(|c| c != ' '))) {
            match lines {
                [""] => {}
                [line] if line.starts_with(' ') => self.show(line),
                _ => self.say(lines.iter().fold(String::new(), |text, line| joined(text, line))),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds lines that keep their shape.
    pub fn show(&mut self, text: &str) {
        let line = |text: &str| Line { depth: 0, text: text.into(), is_prose: false };
        self.0.extend(text.split('\n').map(line));
    }

    pub fn nest(&mut self, heading: impl Into<String>, inner: Self) {
        self.say(heading);
        self.0.extend(inner.0.into_iter().map(|line| Line { depth: line.depth + 1, ..line }));
    }

    /// Adds a part of the page, after an empty line.
    pub fn section(&mut self, heading: impl Into<String>, inner: Self) {
        self.show("");
        self.nest(heading, inner);
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Line { depth, text, is_prose } in &self.0 {
            let indent = "  ".repeat(*depth);
            let text = text.replace(char::is_control, " ");
            let room = if *is_prose { WIDTH.saturating_sub(indent.len()) } else { usize::MAX };
            for row in wrap(&text, room, "  ") {
                writeln!(f, "{}", format!("{indent}{row}").trim_end())?;
            }
        }
        Ok(())
    }
}

/// Scripts with wide letters put no space between words, and so none where a line was broken.
fn joined(text: String, line: &str) -> String {
    let is_wide = |letter: Option<char>| letter.is_none_or(|it| it.width() == Some(2));
    let space =
        if text.is_empty() || is_wide(text.chars().next_back()) && is_wide(line.chars().next()) {
            ""
        } else {
            " "
        };
    text + space + line
}
