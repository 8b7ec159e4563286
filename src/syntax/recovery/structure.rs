//! Balances brackets and braces, and rejoins lines that were broken in the wrong place.
//!
//! Indentation means nothing to the grammar, but where the braces do not add up it shows which
//! one is missing.

use super::mending::{Mending, REPORTED};
use super::usage::starts_declaration;
use crate::diagnostic::Result;
use crate::syntax::nesting::{MAX_NESTING, too_deep};
use crate::syntax::token::{Token, indentation, tokens, words};

/// No line starts with one of these.
const CONTINUATIONS: [&str; 10] =
    ["{", "and", "or", "|", "&", "+", "->", "==", "becomes", "cycles"];

/// Nor with one of these, in a piece or outside every block.
const CLAUSES: [&str; 8] = ["within", "through", "onto", "leaving", "along", "once", "costs", "if"];

struct Structure<'m, 'a> {
    mending: &'m mut Mending<'a>,
    /// Each open bracket, with the indentation of its line.
    open: Vec<(Token<'a>, usize)>,
    /// The indentation and the last token of each line so far.
    lines: Vec<(usize, Token<'a>)>,
    /// How many more `{` than `}` are still to be accounted for.
    excess: isize,
}

/// Fails if brackets nest too deeply to parse.
pub fn mend(mending: &mut Mending) -> Result<()> {
    let text = mending.source.text();
    let excess =
        tokens(text).map(|token| isize::from(token.text == "{") - isize::from(token.text == "}"));
    let mut structure =
        Structure { mending, open: Vec::new(), lines: Vec::new(), excess: excess.sum() };
    for token in tokens(text) {
        structure.token(token);
        if structure.open.len() > MAX_NESTING {
            return Err(too_deep(&structure.mending.source.span(token.range())));
        }
        if structure.mending.findings.is_full() {
            return Ok(());
        }
    }
    structure.abandon_round_brackets();
    while !structure.open.is_empty() {
        structure.close_block();
    }
    Ok(())
}

impl<'a> Structure<'_, 'a> {
    fn token(&mut self, token: Token<'a>) {
        let (text, last) = (self.mending.source.text(), self.last());
        let starts_line = self.lines.is_empty() || text[last.end()..token.start].contains('\n');
        if matches!(token.text, "{" | "}") {
            self.abandon_round_brackets();
        }
        if starts_line {
            let indent = indentation(text, token.start);
            self.start_line(token, indent);
            self.lines.push((indent, token));
        }
        let line = self.lines.len() - 1;
        self.lines[line].1 = token;
        match (token.text, self.open.last().map(|(open, _)| open.text)) {
            ("(" | "{", _) => self.open.push((token, self.lines[line].0)),
            ("}", _) if starts_line && self.is_unopened(self.lines[line].0) => {
                self.open_block(token)
            }
            (")", Some("(")) | ("}", Some("{")) => drop(self.open.pop()),
            (")" | "}", _) => self.stray(token),
            _ => {}
        }
    }

    /// The token before the one at hand.
    fn last(&self) -> Token<'a> {
        self.lines.last().map(|line| line.1).unwrap_or_default()
    }

    fn start_line(&mut self, first: Token, indent: usize) {
        if self.open.last().is_some_and(|(open, _)| open.text == "(") {
            return;
        }
        if self.continues_line(first, indent) {
            let message = format!("a line cannot start with `{}`", first.text);
            let help = "move it to the end of the line above";
            let gap = self.last().end()..first.start;
            let has_comment = self.mending.source.text()[gap.clone()].contains('#');
            let fix = self.mending.fix(gap.clone(), " ").filter(|_| !has_comment);
            let fix = fix.map(|fix| fix.titled("Join the lines"));
            let words = [&message, "the line above has already ended", help];
            self.mending.report(first.range(), words, fix);
            return self.mending.edit(gap, " ");
        }
        let is_outside = |block: usize| match first.text {
            "}" => indent < block,
            word => indent <= block && (block > 0 || starts_declaration(word)),
        };
        while self.excess > 0 && self.open.last().is_some_and(|&(_, block)| is_outside(block)) {
            self.close_block();
        }
    }

    fn continues_line(&self, first: Token, indent: usize) -> bool {
        let last = self.last();
        if !CLAUSES.contains(&first.text) {
            return CONTINUATIONS.contains(&first.text)
                && !["", "{", "}", ";"].contains(&last.text);
        }
        let takes_clauses = self.open.last().map_or(indent > 0, |(brace, _)| {
            let header = self.mending.source.text()[..brace.start].rsplit(['\n', ';', '}']).next();
            header.is_some_and(|header| {
                matches!(words(header).find(|&word| word != "replace"), Some("piece"))
            })
        });
        takes_clauses && (last.text == ")" || last.is_word() && !last.is_reserved())
    }

    fn close_block(&mut self) {
        let Some((brace, indent)) = self.open.pop() else { return };
        let (source, last) = (self.mending.source, self.last());
        // An unclosed string may have swallowed the brace.
        if last.text != REPORTED || last.end() < source.text().len() {
            let line = source.span(last.end()..last.end()).position().0;
            let help = format!("add a `}}` after line {line}");
            let end = source.span(last.end()..last.end()).line().range().end;
            let fix = match source.text()[brace.start..last.end()].contains('\n') {
                true => self.mending.fix(end..end, format!("\n{:indent$}}}", "")),
                false => self.mending.fix(last.end()..last.end(), " }"),
            };
            let words = ["this `{` is never closed", "it opens here", &help];
            self.mending.report(brace.range(), words, fix);
        }
        self.mending.edit(last.end()..last.end(), "\n}");
        self.excess -= 1;
    }

    fn is_unopened(&self, indent: usize) -> bool {
        self.excess < 0 && self.open.last().is_none_or(|&(_, block)| indent > block)
    }

    /// Finds the line that should have opened the block that `brace` closes.
    fn open_block(&mut self, brace: Token) {
        let [earlier @ .., (indent, _)] = &self.lines[..] else { return };
        let header = earlier.iter().rposition(|line| line.0 <= *indent);
        match header.filter(|&line| line + 1 < earlier.len()).map(|line| earlier[line].1) {
            Some(last) if !matches!(last.text, "{" | "}") => {
                let place = if last.text == ":" { last.range() } else { last.end()..last.end() };
                let words =
                    ["this block is never opened", "expected `{`", "end this line with `{`"];
                self.mending.report(place.clone(), words, self.mending.fix(place.clone(), " {"));
                self.mending.edit(place, " {");
                self.excess += 1;
            }
            _ => self.stray(brace),
        }
    }

    fn stray(&mut self, closer: Token) {
        let opener = if closer.text == "}" { "{" } else { "(" };
        let message = format!("this `{}` closes nothing", closer.text);
        let help = format!("remove it, or add the `{opener}` that it should close");
        let fix = self.mending.fix(closer.range(), "");
        let label = format!("no `{opener}` is open");
        self.mending.give_up(closer.range(), [&message, &label, &help], fix);
        self.excess += isize::from(closer.text == "}");
    }

    /// Round brackets hold no braces, so any that are open at a brace were never closed.
    fn abandon_round_brackets(&mut self) {
        while let Some((bracket, _)) = self.open.pop_if(|(open, _)| open.text == "(") {
            let words =
                ["this `(` is never closed", "it opens here", "add a `)` where it should end"];
            self.mending.give_up(bracket.range(), words, None);
        }
    }
}
