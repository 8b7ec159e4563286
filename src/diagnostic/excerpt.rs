//! The part of a source that a diagnostic shows, made safe for miette and the terminal.
//!
//! miette panics on a very long line, drops a label at the end of a file, counts columns in
//! bytes and passes control characters through, so it is given this copy and not the source.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use rustc_hash::FxHashMap;

use super::Span;

/// The most characters shown of one line.
const WIDTH: usize = 100;
/// How many of them come before a label on a clipped line.
const LEAD: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    name: String,
    /// The labelled lines and their neighbours; an empty line stands for each gap.
    text: String,
    /// For each line of `text`, its line in the source, from 0.
    lines: Vec<usize>,
    pub labels: Vec<LabeledSpan>,
    /// The true column of each label, from 0.
    columns: Vec<usize>,
}

impl Excerpt {
    pub fn new(labels: &[(Span, String)]) -> Option<Self> {
        let source = &labels.first()?.0.source;
        let places: Vec<_> = labels.iter().map(|(span, _)| place(span)).collect();
        // The first column shown of each line; the first label on a line decides it.
        let mut shown = FxHashMap::default();
        for &(line, column) in &places {
            shown.entry(line).or_insert(if column < WIDTH - 10 { 0 } else { column - LEAD });
        }
        for &(line, _) in &places {
            let first = shown[&line];
            shown.entry(line.saturating_sub(1)).or_insert(first);
            shown.entry(line + 1).or_insert(first);
        }
        let mut excerpt = Self { name: printable(source.name()), ..Self::default() };
        let whole = source.text().strip_suffix('\n').unwrap_or(source.text());
        for (line, text) in whole.split('\n').enumerate().take(shown.keys().max()? + 1) {
            let Some(&first) = shown.get(&line) else { continue };
            let offsets = excerpt.push_line(line, text, first);
            let here = places.iter().enumerate().filter(|(_, place)| place.0 == line);
            for (index, &(_, column)) in here {
                let (span, text) = &labels[index];
                let length = span.text().chars().take(WIDTH).take_while(|&c| c != '\n').count();
                let offset =
                    |column: usize| offsets[column.saturating_sub(first).min(offsets.len() - 1)];
                let range = offset(column)..offset(column + length);
                let make = [LabeledSpan::new_with_span, LabeledSpan::new_primary_with_span];
                excerpt.labels.push(make[usize::from(index == 0)](Some(text.clone()), range));
                excerpt.columns.push(column);
            }
        }
        Some(excerpt)
    }

    /// Appends a clipped line, and returns the offset of each character shown and of their end.
    fn push_line(&mut self, line: usize, text: &str, first: usize) -> Vec<usize> {
        if self.lines.last().is_some_and(|last| last + 1 < line) {
            self.text.push('\n');
            self.lines.push(line - 1);
        }
        self.lines.push(line);
        self.text.extend((first > 0).then_some('…'));
        let mut characters = text.chars().skip(first);
        let mut offsets = vec![self.text.len()];
        for character in characters.by_ref().take(WIDTH) {
            self.text.push(harmless(character));
            offsets.push(self.text.len());
        }
        self.text.extend(characters.next().map(|_| '…'));
        self.text.push('\n');
        offsets
    }
}

/// The line and column of a label, from 0. One at the very end goes after the last text.
fn place(span: &Span) -> (usize, usize) {
    let text = span.source.text();
    let start =
        if span.range().start < text.len() { span.range().start } else { text.trim_end().len() };
    let (line, column) = span.source.span(start..start).position();
    (line - 1, column - 1)
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let part = self.text.read_span(span, before, after)?;
        let label = self.labels.iter().position(|label| label.inner() == span);
        let column = label.filter(|_| before == 0).map_or(0, |label| self.columns[label]);
        let line = self.lines[part.line().min(self.lines.len() - 1)];
        let (name, data, count) = (self.name.clone(), part.data(), part.line_count());
        Ok(Box::new(MietteSpanContents::new_named(name, data, *part.span(), line, column, count)))
    }
}

/// `text` without the characters that could drive a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(harmless).collect()
}

fn harmless(character: char) -> char {
    match character {
        '\n' => '\n',
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}
