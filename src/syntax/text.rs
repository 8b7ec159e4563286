//! Strings and templates: escapes, indentation and holes.

use std::ops::Range;

use super::ast::{Spelling, TemplatePart, Text};
use super::grammar::{Pair, Rule};
use super::parser::{Parser, child, children, has};
use crate::diagnostic::{Code, Diagnostic, Edit, Findings, Source};

impl Text {
    /// The value, for reading further. Its spans point into the spec.
    pub fn source(&self) -> Source {
        decode(&self.span.source, self.span.range(), &mut Findings::default())
    }
}

impl Parser<'_> {
    pub fn text_in(&mut self, owner: &Pair) -> Text {
        self.text(&child(owner, Rule::string))
    }

    /// The text of a string, or of a bare word.
    pub fn text(&mut self, pair: &Pair) -> Text {
        Text { value: self.value(pair).text().into(), span: self.span(pair) }
    }

    fn value(&mut self, pair: &Pair) -> Source {
        let written = pair.as_span().start()..pair.as_span().end();
        decode(&self.source, written, self.findings)
    }

    pub fn template(&mut self, string: &Pair) -> Vec<TemplatePart> {
        let source = self.value(string);
        let (mut parts, mut rest) = (Vec::new(), source.text());
        while let Some(character) = rest.chars().next() {
            let at = source.text().len() - rest.len();
            let doubled = rest.starts_with("{{") || rest.starts_with("}}");
            rest = &rest[character.len_utf8() + usize::from(doubled)..];
            if doubled || character != '{' {
                match parts.last_mut() {
                    Some(TemplatePart::Text(text)) => text.push(character),
                    _ => parts.push(TemplatePart::Text(character.into())),
                }
            } else if let Some(end) = rest.find(['{', '}']).filter(|&end| &rest[end..=end] == "}") {
                parts.extend(self.hole(&source, at + 1..at + 1 + end));
                rest = &rest[end + 1..];
            } else {
                let error = Diagnostic::error(Code::BadTemplate, "this hole is never closed")
                    .label(&source.span(at..at + 1), "it opens here");
                self.findings.push(error.help("close it with `}`, or write `{{` for a brace"));
            }
        }
        parts
    }

    /// What follows the `=` of a word of the input.
    pub fn worded(&mut self, pair: &Pair) -> Text {
        let whole = self.span(pair);
        let start = whole.range().end - pair.as_str()[1..].trim_start().len();
        let span = whole.source.span(start..whole.range().end);
        Text { value: decode(&whole.source, span.range(), self.findings).text().into(), span }
    }

    /// The text after an `=` in a table of spellings.
    fn spelt(&mut self, pair: &Pair) -> String {
        let text = pair.as_str()[1..].trim();
        if text
            .split(' ')
            .skip(1)
            .any(|word| word.starts_with(char::is_alphanumeric) && word.contains('='))
        {
            let error = Diagnostic::error(Code::BadTemplate, "`,` is missing between spellings")
                .label(&self.span(pair), "all this would be one spelling");
            self.findings.push(error.help("write, for example, `{dir: up=U, down=D}`"));
        }
        text.into()
    }

    fn hole(&mut self, template: &Source, inside: Range<usize>) -> Option<TemplatePart> {
        self.part(Rule::hole, template.edited(inside, &[]), |parser, hole| {
            let table: Vec<_> = children(&hole, Rule::spelling)
                .map(|entry| (parser.expr_in(&entry), parser.spelt(&child(&entry, Rule::spelt))))
                .collect();
            let spelling = match () {
                _ if has(&hole, Rule::CHESS) => Spelling::Chess,
                _ if has(&hole, Rule::TILES) => Spelling::Tiles,
                _ if has(&hole, Rule::DRAWN) => Spelling::Drawn,
                _ if has(&hole, Rule::LOWER) => Spelling::Lower,
                _ if table.is_empty() => Spelling::Plain,
                _ => Spelling::Table(table),
            };
            TemplatePart::Hole(parser.expr_in(&hole), spelling)
        })
    }
}

fn decode(source: &Source, written: Range<usize>, findings: &mut Findings) -> Source {
    let raw = &source.text()[written.clone()];
    let quotes = if raw.starts_with("\"\"\"") { 3 } else { usize::from(raw.starts_with('"')) };
    let inside = source.edited(written.start + quotes..written.end - quotes, &[]);
    if quotes == 3 { dedent(&inside) } else { unescape(&inside, findings) }
}

fn unescape(raw: &Source, findings: &mut Findings) -> Source {
    let mut edits = Vec::new();
    let mut characters = raw.text().char_indices();
    while let Some((at, _)) = characters.find(|&(_, character)| character == '\\')
        && let Some((_, escaped)) = characters.next()
    {
        let place = at..at + 1 + escaped.len_utf8();
        match escaped {
            'n' => edits.push((place, "\n".into())),
            't' => edits.push((place, "\t".into())),
            '\\' | '"' => edits.push((place, escaped.into())),
            _ => findings.push(
                Diagnostic::error(Code::BadString, format!("`\\{escaped}` is not an escape"))
                    .label(&raw.span(place), "a backslash starts an escape")
                    .help(r#"the escapes are `\n`, `\t`, `\"` and, for a backslash, `\\`"#),
            ),
        }
    }
    raw.edited(0..raw.text().len(), &edits)
}

/// Drops the lines that hold only the quotes, and the indentation of the closing ones.
fn dedent(raw: &Source) -> Source {
    let text = raw.text();
    let (Some((first, _)), Some((_, last))) = (text.split_once('\n'), text.rsplit_once('\n'))
    else {
        return raw.clone();
    };
    let (end, indent) = match last.trim() {
        "" => (text.len() - last.len() - 1, last.chars().count()),
        _ => (text.len(), 0),
    };
    let start = if first.trim().is_empty() { end.min(first.len() + 1) } else { 0 };
    let (mut edits, mut at) = (Vec::<Edit>::new(), start);
    for line in text[start..end].split('\n') {
        let margin = line.chars().take(indent).take_while(|character| character.is_whitespace());
        edits.push((at..at + margin.map(char::len_utf8).sum::<usize>(), String::new()));
        at += line.len() + 1;
    }
    raw.edited(start..end, &edits)
}
