//! Styled lines for a terminal, measured in columns.

use std::borrow::Cow;

use itertools::{EitherOrBoth, Itertools};
use textwrap::{WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

use crate::model::Colour;

/// How a run of text is drawn. A style only adds to what the plain text already says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub ink: Option<Colour>,
    pub paper: Option<Colour>,
    pub bold: bool,
}

/// One line of styled runs.
#[derive(Clone, Debug, Default)]
pub struct Line(Vec<(String, Style)>);

impl Style {
    pub const PLAIN: Self = Self { ink: None, paper: None, bold: false };
    pub const BOLD: Self = Self { bold: true, ..Self::PLAIN };
    pub const FAINT: Self = Self { ink: Some(Colour(0x85, 0x85, 0x85)), ..Self::PLAIN };
    pub const GOOD: Self = Self::vivid(Colour(0x2f, 0xa8, 0x4f));
    pub const BAD: Self = Self::vivid(Colour(0xe0, 0x43, 0x43));
    pub const ACCENT: Self = Self::vivid(Colour(0xd7, 0x87, 0x00));

    pub const fn vivid(ink: Colour) -> Self {
        Self { ink: Some(ink), ..Self::BOLD }
    }

    fn escape(self) -> String {
        let [ink, paper] =
            [self.ink, self.paper].map(|colour| colour.map(|it| nearest_of_256(it).into()));
        let style = anstyle::Style::new().fg_color(ink).bg_color(paper);
        format!("{}{}", anstyle::Reset, if self.bold { style.bold() } else { style })
    }
}

/// Every colour terminal has these 256, and not all have more.
fn nearest_of_256(Colour(red, green, blue): Colour) -> u8 {
    let darkest = red.min(green).min(blue);
    let lightest = red.max(green).max(blue);
    if lightest - darkest < 20 {
        return 232 + (darkest.midpoint(lightest).saturating_sub(3) / 10).min(23);
    }
    let level = |part: u8| if part < 48 { 0 } else { ((part - 35) / 40).max(1) };
    16 + 36 * level(red) + 6 * level(green) + level(blue)
}

impl Line {
    pub fn new(text: impl AsRef<str>, style: Style) -> Self {
        Self::default().with(text, style)
    }

    pub fn with(mut self, text: impl AsRef<str>, style: Style) -> Self {
        let text = visible(text.as_ref());
        match self.0.last_mut() {
            Some((run, last)) if *last == style => run.push_str(&text),
            _ => self.0.push((text, style)),
        }
        self
    }

    pub fn then(self, rest: Self) -> Self {
        rest.0.into_iter().fold(self, |line, (text, style)| line.with(text, style))
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(text, _)| text.width()).sum()
    }

    /// At most `width` columns of it.
    pub fn clipped(self, width: usize) -> Self {
        let mut line = Self::default();
        for (text, style) in self.0 {
            let room = width - line.width();
            line = line.with(clip(&text, room), style);
            if text.width() > room {
                break;
            }
        }
        line
    }

    /// The text, with escape codes if `colour` is wanted.
    pub fn render(&self, colour: bool) -> String {
        if !colour {
            return self.0.iter().map(|(text, _)| text).join("").trim_end().into();
        }
        let runs = self.0.iter().map(|(text, style)| style.escape() + text);
        runs.chain([Style::PLAIN.escape()]).collect()
    }
}

/// The columns that the widest line takes.
pub fn widest(lines: &[Line]) -> usize {
    lines.iter().map(Line::width).max().unwrap_or(0)
}

/// The columns between two blocks.
pub const GAP: usize = 3;

/// Two blocks of lines, side by side.
pub fn beside(left: Vec<Line>, right: Vec<Line>) -> Vec<Line> {
    let start = widest(&left) + GAP;
    let join = |pair: EitherOrBoth<Line>| {
        let (left, right) = pair.or_default();
        let padding = " ".repeat(start - left.width());
        left.with(padding, Style::PLAIN).then(right)
    };
    left.into_iter().zip_longest(right).map(join).collect()
}

/// One line of a user's text, without the characters that a terminal would obey, that XML would
/// refuse, or that some readers take for a line's end.
pub fn visible(text: &str) -> String {
    let is_odd = |c| matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    text.replace(|c: char| c.is_control() || is_odd(c), " ")
}

/// At most `width` columns of a text, ending in an ellipsis if some is lost.
pub fn clip(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let starts = text.char_indices().map(|(at, _)| &text[..at]);
    let kept = starts.take_while(|start| start.width() < width).last();
    kept.map(|start| format!("{start}…")).unwrap_or_default()
}

/// The words of a text, in lines of at most `width` columns unless one word is longer. Lines after the first start
/// with `indent`.
pub fn wrap<'t>(text: &'t str, width: usize, indent: &'t str) -> Vec<Cow<'t, str>> {
    let options = textwrap::Options::new(width).subsequent_indent(indent).break_words(false);
    textwrap::wrap(
        text,
        options
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation),
    )
}

/// A text in the middle of `width` columns.
pub fn centre(text: &str, width: usize, filler: &str) -> String {
    let spare = width.saturating_sub(text.width());
    [&filler.repeat(spare.div_ceil(2)), text, &filler.repeat(spare / 2)].concat()
}
