//! Mends what would hide a spec's structure from the grammar: quotes, comments and punctuation
//! from other languages and keyboards, and strings that never end.

use super::mending::{Mending, REPORTED};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::syntax::token::Token;

const DOUBLE_QUOTES: &[char] = &['"', '“', '”', '„', '＂', '「', '」', '«', '»'];
const SINGLE_QUOTES: &[char] = &['\'', '‘', '’', '`'];

/// Apart from the full-width forms of ASCII.
const LOOKALIKES: [(&str, &str); 10] = [
    ("。", "."),
    ("、", ","),
    ("−–—", "-"),
    ("→⇒⟶", "->"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("÷", "/"),
    ("…", ".."),
];

pub fn mend(mending: &mut Mending) {
    let (text, mut at) = (mending.source.text(), 0);
    while at < text.len() && !mending.findings.is_full() {
        let token = Token::at(text, at);
        let mended = match token.text {
            "/" => comment(mending, at),
            "[" => Some(square_brackets(mending, at)),
            quote if quote.starts_with('"') => string(mending, token),
            quote if quote.starts_with(DOUBLE_QUOTES) => other_quotes(mending, at, DOUBLE_QUOTES),
            quote if quote.starts_with(SINGLE_QUOTES) => other_quotes(mending, at, SINGLE_QUOTES),
            _ => lookalikes(mending, at).or_else(|| invisible(mending, token)),
        };
        at = mended.unwrap_or(token.end());
    }
}

// Each function below returns where to go on from, if it has mended something.

fn comment(mending: &mut Mending, at: usize) -> Option<usize> {
    let rest = &mending.source.text()[at..];
    let comment = match rest.get(..2)? {
        "//" => first_line(rest),
        "/*" => rest[2..].find("*/").map_or(first_line(rest), |end| &rest[..end + 4]),
        _ => return None,
    };
    let message = format!("`{}` does not start a comment", &rest[..2]);
    let help = "write `#`, which makes the rest of its line a comment";
    let inside = comment[2..].strip_suffix("*/").map_or(&comment[2..], str::trim_end);
    let fix = mending.fix(at..at + comment.len(), format!("#{}", inside.replace('\n', "\n#")));
    let ends_line = first_line(&rest[comment.len()..]).trim().is_empty();
    let fix = fix.filter(|_| ends_line).map(|fix| fix.titled("Start the comment with `#`"));
    mending.report(at..at + 2, [&message, "expected `#`", help], fix);
    mending.edit(at..at + comment.len(), " ");
    Some(at + comment.len())
}

fn square_brackets(mending: &mut Mending, at: usize) -> usize {
    let line = first_line(&mending.source.text()[at..]);
    let before_block = line.split(['{', '}', '#']).next().unwrap_or(line);
    let length = before_block.rfind(']').map_or(1, |end| end + 1);
    let help = "group with `( )`, name a cell as `at(row, col)`, and list tiles as `A | B`";
    let words = ["a spec has no square brackets", "not known here", help];
    mending.give_up(at..at + length, words, None);
    at + length
}

fn string(mending: &mut Mending, token: Token) -> Option<usize> {
    let (text, at) = (mending.source.text(), token.start);
    let (quotes, end, help) = match token.text {
        "\"" if first_line(&text[at..]).contains(['“', '”']) => {
            return other_quotes(mending, at, DOUBLE_QUOTES);
        }
        "\"" => {
            let line = first_line(&text[at..]);
            let before = text[..at].rsplit('\n').next().unwrap_or_default();
            let help = match line.contains("\\\"") || before.contains("\"\\\"") {
                true => r#"`\"` is a quote within the string; write `\\` for a backslash"#,
                false => r#"end it with `"` on this line; `\n` in a string is a line break"#,
            };
            (1, at + without_block_brace(line).len(), help)
        }
        long if long == "\"\"\"" || ends_at_next_string(long) => {
            (3, text.len(), r#"end it with `"""` on a line of its own"#)
        }
        _ => return None,
    };
    let error = Diagnostic::error(Code::BadString, "this string is never closed");
    let opening = mending.source.span(at..at + quotes);
    let is_plain = quotes == 1 && !text[at..end].contains("\\\"") && !text[..end].ends_with('\\');
    let last = text[..end].trim_end().len();
    let fix = mending.fix(last..last, "\"").filter(|_| is_plain);
    mending.findings.push(error.label(&opening, "it opens here").help(help).fixed_by(fix));
    mending.edit(at..end, REPORTED);
    Some(end)
}

/// Whether the quotes that close a long string were surely meant to open another.
fn ends_at_next_string(string: &str) -> bool {
    let Some((_, last_line)) = string.trim_end_matches('"').rsplit_once('\n') else { return false };
    let words: Vec<_> = last_line.split_whitespace().collect();
    matches!(words[..], ["input"] | ["example", .., "{", "input"] | ["layout", _])
}

/// An unclosed string's line, less a last brace that belongs to a block and not to a hole.
fn without_block_brace(line: &str) -> &str {
    let closes_block = line.matches('}').count() > line.matches('{').count();
    let line = line.trim_end();
    line.strip_suffix('{').or(line.strip_suffix('}').filter(|_| closes_block)).unwrap_or(line)
}

fn other_quotes(mending: &mut Mending, at: usize, marks: &[char]) -> Option<usize> {
    let rest = &mending.source.text()[at..];
    let count = if quote_length(rest, marks, 3).is_some() { 3 } else { 1 };
    let opening = quote_length(rest, marks, count)?;
    let reach = if count == 3 { rest } else { first_line(rest) };
    let closing = reach
        .char_indices()
        .skip(count)
        .find_map(|(start, _)| Some(start..start + quote_length(&reach[start..], marks, count)?))?;
    let inside = &rest[opening..closing.start];
    let straight = "\"".repeat(count);
    let kind = if rest[..closing.end].starts_with(['\'', '`']) { "single" } else { "curly" };
    let shown = if count == 1 && inside.len() < 30 { inside } else { "…" };
    let escaped = if count == 1 { inside.replace('"', "\\\"") } else { inside.into() };
    let fix = mending.fix(at..at + closing.end, format!("{straight}{escaped}{straight}"));
    let fix = fix.map(|fix| fix.titled("Use straight double quotes"));
    let message = format!("a string cannot have {kind} quotes");
    let help = format!("write `{straight}{}{straight}`", shown.replace('"', "\\\""));
    mending.report(at..at + closing.end, [&message, "expected straight double quotes", &help], fix);
    if inside.contains('"') || inside.ends_with('\\') {
        mending.edit(at..at + closing.end, REPORTED);
    } else {
        mending.edit(at..at + opening, &straight);
        mending.edit(at + closing.start..at + closing.end, straight);
    }
    Some(at + closing.end)
}

/// The length of the `count` quotation marks that start `text`.
fn quote_length(text: &str, marks: &[char], count: usize) -> Option<usize> {
    let mut characters = text.chars();
    (0..count).map(|_| characters.next().filter(|c| marks.contains(c)).map(char::len_utf8)).sum()
}

fn lookalikes(mending: &mut Mending, at: usize) -> Option<usize> {
    let text = mending.source.text();
    let mut plain = String::new();
    let mut end = at;
    while let Some(character) = text[end..].chars().next()
        && let Some(meant) = plain_form(character)
    {
        plain += &meant;
        end += character.len_utf8();
    }
    if end == at {
        return None;
    }
    let (typed, meant) = (quoted(&text[at..end]), quoted(&plain));
    let (message, help) = match plain.trim() {
        "" => ("this is not an ordinary space".into(), "type a plain space in its place".into()),
        _ => (format!("{typed} only looks like {meant}"), format!("write {meant}")),
    };
    mending.report(at..end, [&message, "not ASCII", &help], mending.fix(at..end, &plain));
    if plain.contains('#') {
        end = at + first_line(&text[at..]).len();
    }
    mending.edit(at..end, plain);
    Some(end)
}

fn plain_form(character: char) -> Option<String> {
    match character {
        _ if character.is_ascii() || character.is_alphabetic() => None,
        '＂' | '＿' => None,
        '！'..='～' => char::from_u32(character as u32 - 0xfee0).map(String::from),
        _ if character.is_whitespace() => Some(" ".into()),
        _ => {
            LOOKALIKES.iter().find(|(typed, _)| typed.contains(character)).map(|pair| pair.1.into())
        }
    }
}

fn invisible(mending: &mut Mending, token: Token) -> Option<usize> {
    let character = token.text.chars().next().filter(|&c| c != '\n' && c != '\t')?;
    let has_no_width = unicode_width::UnicodeWidthChar::width(character).unwrap_or(0) == 0;
    (has_no_width && !token.is_word()).then(|| {
        let message = format!("there is an invisible character here, U+{:04X}", character as u32);
        let fix = mending.fix(token.range(), "").map(|fix| fix.titled("Delete it"));
        let help = "delete it, or type the line afresh";
        mending.report(token.range(), [&message, "here", help], fix);
        mending.edit(token.range(), "");
        token.end()
    })
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or(text)
}
