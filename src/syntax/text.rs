//! Strings and templates: escapes, indentation and holes.

use super::ast::{Spelling, TemplatePart, Text};
use super::parser::{Pair, Parser, Rule, child, children, has};
use crate::diagnostic::{Code, Diagnostic};

/// The characters of a string, each with its offset in the source.
type Characters = Vec<(usize, char)>;

impl Parser<'_> {
    pub fn text_in(&mut self, owner: &Pair) -> Text {
        self.text(&child(owner, Rule::string))
    }

    /// The text of a string, or of a bare name.
    pub fn text(&mut self, pair: &Pair) -> Text {
        Text { value: collect(&self.characters(pair)), span: self.span(pair) }
    }

    fn characters(&mut self, pair: &Pair) -> Characters {
        let (raw, start) = (pair.as_str(), pair.as_span().start());
        let quotes = if raw.starts_with("\"\"\"") { 3 } else { usize::from(raw.starts_with('"')) };
        let inside = &raw[quotes..raw.len() - quotes];
        let characters =
            inside.char_indices().map(|(at, character)| (start + quotes + at, character));
        if quotes == 3 { dedent(characters.collect()) } else { self.unescape(characters) }
    }

    fn unescape(&mut self, mut raw: impl Iterator<Item = (usize, char)>) -> Characters {
        let mut characters = Vec::new();
        while let Some((at, character)) = raw.next() {
            let escaped = if character == '\\' { raw.next() } else { None };
            match escaped.map(|(_, escaped)| escaped) {
                None => characters.push((at, character)),
                Some('n') => characters.push((at, '\n')),
                Some('t') => characters.push((at, '\t')),
                Some(plain @ ('\\' | '"')) => characters.push((at, plain)),
                Some(other) => self.diagnostics.push(
                    Diagnostic::error(Code::BadString, format!("`\\{other}` is not an escape"))
                        .label(&self.source.span(at..at + 1 + other.len_utf8()), "here")
                        .help(r#"the escapes are `\n`, `\t`, `\"` and, for a backslash, `\\`"#),
                ),
            }
        }
        characters
    }

    pub fn template(&mut self, string: &Pair) -> Vec<TemplatePart> {
        let characters = self.characters(string);
        let (mut parts, mut rest) = (Vec::new(), characters.as_slice());
        while let [(at, character), tail @ ..] = rest {
            let is_brace = |character: char| matches!(character, '{' | '}');
            let doubled =
                is_brace(*character) && tail.first().is_some_and(|next| next.1 == *character);
            rest = &tail[usize::from(doubled)..];
            if doubled || *character != '{' {
                match parts.last_mut() {
                    Some(TemplatePart::Text(text)) => text.push(*character),
                    _ => parts.push(TemplatePart::Text(character.to_string())),
                }
            } else if let Some(end) =
                rest.iter().position(|next| is_brace(next.1)).filter(|&end| rest[end].1 == '}')
            {
                parts.extend(self.hole(&collect(&rest[..end]), at + 1));
                rest = &rest[end + 1..];
            } else {
                let error = Diagnostic::error(Code::BadTemplate, "this hole is never closed")
                    .label(&self.source.span(*at..at + 1), "it opens here");
                self.diagnostics.push(error.help("close it with `}`, or write `{{` for a brace"));
            }
        }
        parts
    }

    fn hole(&mut self, text: &str, start: usize) -> Option<TemplatePart> {
        let hole = self.run(Rule::hole, text, start)?;
        self.base = start;
        let table: Vec<_> = children(&hole, Rule::spelling)
            .map(|entry| {
                (self.expr_in(&entry), child(&entry, Rule::spelt).as_str().trim_end().to_owned())
            })
            .collect();
        let spelling = match () {
            _ if has(&hole, Rule::CHESS) => Spelling::Chess,
            _ if table.is_empty() => Spelling::Plain,
            _ => Spelling::Table(table),
        };
        let part = TemplatePart::Hole(self.expr_in(&hole), spelling);
        self.base = 0;
        Some(part)
    }
}

fn collect(characters: &[(usize, char)]) -> String {
    characters.iter().map(|&(_, character)| character).collect()
}

/// Drops the lines that hold only the quotes, and the indentation of the closing ones.
fn dedent(characters: Characters) -> Characters {
    let is_blank =
        |line: &[(usize, char)]| line.iter().all(|(_, character)| character.is_whitespace());
    let mut lines: Vec<_> = characters.split(|&(_, character)| character == '\n').collect();
    let mut indent = 0;
    if lines.len() > 1 {
        indent = lines.pop_if(|last| is_blank(last)).map_or(0, <[_]>::len);
        lines.drain(..usize::from(is_blank(lines[0])));
    }
    let trimmed = lines.iter().map(|line| {
        &line[(0..=indent.min(line.len())).rfind(|&n| is_blank(&line[..n])).unwrap_or(0)..]
    });
    trimmed.collect::<Vec<_>>().join(&(0, '\n'))
}
