//! What may be typed at the cursor. The text before it is read roughly, since it seldom parses, and the
//! grammar is asked what could come next on its line.

use std::ops::Range;

use itertools::Itertools;

use super::home::Home;
use super::recovery::{failure, starts_declaration};
use super::token::{KEYWORDS, Token, all_tokens, tokens};

/// Longer lines are not worth parsing once for each keyword.
const MAX_BYTES: usize = 2_000;

/// The grammar allows these in any block.
const ONLY_IN_INPUT: [&str; 8] =
    ["read", "grid", "skip", "cases", "line", "fen", "moves", "stipulation"];
/// The grammar lets an effect start with these, though none gives cells to write.
const PREFIXES: [&str; 11] =
    ["not", "no", "some", "all", "any", "sum", "product", "min", "max", "count", "matches"];
/// It also lets a keyword that starts a line be a name, which these could follow.
const INFIXES: [&str; 7] = ["and", "or", "is", "becomes", "cycles", "gains", "loses"];
const BINDERS: [&str; 8] = ["for", "all", "any", "sum", "product", "min", "max", "count"];

pub struct Place<'t> {
    /// The word at the cursor, which may be empty.
    pub word: Range<usize>,
    pub home: Home,
    pub want: Want,
    pub keywords: Vec<&'static str>,
    /// The tokens before the word: those of its line or its hole, and those of the line of each block round it.
    pub before: Vec<&'t str>,
    pub headers: Vec<Vec<&'t str>>,
    /// Where each name is bound that is known here.
    pub locals: Vec<Range<usize>>,
}

/// What may stand there besides the keywords.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Nothing,
    Name,
    Value,
    /// The name of a spec, within the quotes after `extends`.
    Base,
}

/// A block that is open at the cursor.
struct Block<'t> {
    home: Home,
    /// The line at hand, so far.
    line: Vec<Token<'t>>,
    snapshots: Vec<Token<'t>>,
}

impl<'t> Place<'t> {
    /// There is none within a comment or plain text.
    pub fn at(text: &'t str, cursor: usize) -> Option<Self> {
        let (mut blocks, mut at) = (vec![Block::new(Home::Declarations)], 0);
        while at < cursor {
            let token = closed(text, Token::at(text, at));
            let is_open = token.text.starts_with('"') && Token::at(text, at).text == "\"";
            let is_within =
                cursor < token.end() + usize::from(is_open || !token.text.starts_with('"'));
            match token.text.chars().next()? {
                '#' if is_within => return None,
                '"' if is_within => return Self::in_string(text, token, cursor, blocks),
                _ if is_within && token.is_word() => {
                    return Some(Self::new(text, token.range(), &blocks));
                }
                _ => Block::pass(&mut blocks, token, text),
            }
            at = token.end();
        }
        Some(Self::new(text, cursor..cursor, &blocks))
    }

    fn in_string(
        text: &'t str,
        string: Token,
        cursor: usize,
        mut blocks: Vec<Block<'t>>,
    ) -> Option<Self> {
        let (block, start) = (blocks.last()?, string.start + 1);
        if block.line.iter().map(|it| it.text).eq(["extends"]) {
            let end = text[start..string.end()].find('"').map_or(cursor, |it| start + it);
            return Some(Self {
                want: Want::Base,
                keywords: Vec::new(),
                ..Self::new(text, start..end, &blocks)
            });
        }
        let (before, hole) =
            text[start..cursor].rsplit_once('{').filter(|_| block.home == Home::Output)?;
        let is_escaped = (before.len() - before.trim_end_matches('{').len()) % 2 == 1;
        let is_spelling =
            hole.rsplit([',', ':']).next().is_some_and(|it| tokens(it).any(|it| it.text == "="));
        if is_escaped || is_spelling || hole.contains('}') {
            return None;
        }
        let mut line = all_tokens(hole)
            .map(|it| Token { start: cursor - hole.len() + it.start, ..it })
            .collect_vec();
        let word = line
            .pop_if(|it| it.is_word())
            .map_or(cursor..cursor, |it| Token::at(text, it.start).range());
        line.retain(|it| !it.text.trim().is_empty());
        blocks.push(Block { line, ..Block::new(Home::Expression) });
        Some(Self::new(text, word, &blocks))
    }

    fn new(text: &'t str, word: Range<usize>, blocks: &[Block<'t>]) -> Self {
        let mut headers = blocks.iter().map(Block::words).collect_vec();
        let (before, own) = (headers.pop().unwrap_or_default(), &blocks[blocks.len() - 1]);
        let line = own.line.first().map_or("", |first| &text[first.start..word.start]);
        let (want, mut keywords) = if line.len() > MAX_BYTES {
            (Want::Value, Vec::new())
        } else {
            followers(own.home, line)
        };
        let follows_block = line.is_empty() && text[..word.start].trim_end().ends_with('}');
        keywords.extend((follows_block && own.home == Home::Effects).then_some("else"));
        let locals =
            blocks.iter().enumerate().flat_map(|(depth, it)| it.locals(depth + 1 == blocks.len()));
        let locals = locals.map(Token::range).collect();
        Self { word, home: own.home, want, keywords, before, headers, locals }
    }
}

/// A string that is never closed goes to the end of its line.
fn closed<'t>(text: &'t str, token: Token<'t>) -> Token<'t> {
    match token.text {
        "\"" => Token { text: text[token.start..].lines().next().unwrap_or(token.text), ..token },
        _ => token,
    }
}

impl<'t> Block<'t> {
    fn new(home: Home) -> Self {
        Self { home, line: Vec::new(), snapshots: Vec::new() }
    }

    fn words(&self) -> Vec<&'t str> {
        self.line.iter().map(|it| it.text).collect()
    }

    fn pass(blocks: &mut Vec<Self>, token: Token<'t>, text: &str) {
        // A brace or a bracket that was left open above does not hide the declarations below it.
        let is_declaration =
            starts_declaration(token.text) && !matches!(token.text, "let" | "input" | "board");
        if is_declaration && text[..token.start].ends_with('\n') {
            *blocks = vec![Self::new(Home::Declarations)];
        }
        if token.text == "}" && blocks.len() > 1 {
            blocks.pop();
        }
        let Some(block) = blocks.last_mut() else { return };
        match token.text {
            "\n" if block.goes_on() || text[token.end()..].trim_start().starts_with("else ") => {}
            "\n" | ";" => block.end_line(),
            "{" => {
                let home = block.home.after(&block.words());
                block.line.push(token);
                blocks.push(Self::new(home));
            }
            _ if token.text.starts_with([' ', '\t', '#']) => {}
            _ => block.line.push(token),
        }
    }

    fn goes_on(&self) -> bool {
        let count = |sign| self.line.iter().filter(|it| it.text == sign).count();
        let last = self.line.last().map_or("", |it| it.text);
        let is_run = self.home == Home::Patterns && matches!(last, "*" | "+");
        count("(") > count(")")
            || matches!(
                last,
                "and" | "or" | "not" | "then" | "else" | "becomes" | "gains" | "loses"
            )
            || last.ends_with([',', ':', '=', '<', '>', '+', '-', '*', '/', '%', '&', '|'])
                && !is_run
    }

    fn end_line(&mut self) {
        let is_snapshot =
            self.home != Home::Declarations && self.line.first().is_some_and(|it| it.text == "let");
        self.snapshots.extend(self.line.get(1).filter(|_| is_snapshot));
        self.line.clear();
    }

    /// Of a line that only holds the cursor's block, the names of quantifiers have ended.
    fn locals(&self, has_cursor: bool) -> Vec<Token<'t>> {
        let words = self.words();
        let words = words.strip_prefix(&["replace"]).unwrap_or(&words);
        let is_let = words.first() == Some(&"let");
        let head = self.line.iter().position(|it| is_let && it.text == "=");
        let bound = self.line.iter().enumerate().tuple_windows().filter(
            |((_, last), (place, name), (_, next))| {
                let is_listed = matches!(last.text, "(" | ",") && name.is_word();
                next.text == "in"
                    && (last.text == "for" || has_cursor && BINDERS.contains(&last.text))
                    || is_listed && next.text == ":" && words.first() == Some(&"action")
                    || is_listed && head.is_some_and(|end| *place < end)
            },
        );
        self.snapshots.iter().copied().chain(bound.map(|(_, (_, name), _)| *name)).collect()
    }
}

/// What the grammar lets follow the start of a line.
fn followers(home: Home, line: &str) -> (Want, Vec<&'static str>) {
    // No line holds a NUL, so each trial fails: at the word if that cannot follow, and otherwise later.
    let trial = |word: &str| {
        let (offset, expected) = failure(home.rule(), &format!("{line}{word} \0"))?;
        (offset >= line.len() + word.len()).then_some(expected)
    };
    let (as_name, expected) = (trial("x"), trial("").flatten().unwrap_or_default());
    let is_unmeant = |word: &str| match home {
        Home::Effects if ONLY_IN_INPUT.contains(&word) => true,
        Home::Input if word == "again" => true,
        Home::Input if ONLY_IN_INPUT.contains(&line.trim()) => INFIXES.contains(&word),
        Home::Effects | Home::Input => line.is_empty() && PREFIXES.contains(&word),
        Home::Expression => line.trim_end().ends_with(':') && PREFIXES.contains(&word),
        _ => false,
    };
    // Most keywords are also good names, and count only if they are not read as one.
    let follows =
        |rule, word| expected.contains(rule) || trial(word).is_some_and(|it| Some(it) != as_name);
    let keywords = KEYWORDS.iter().filter(|(rule, word)| !is_unmeant(word) && follows(rule, word));
    let want = match (&as_name, trial("1")) {
        (None, _) => Want::Nothing,
        (_, None) => Want::Name,
        _ => Want::Value,
    };
    (want, keywords.map(|it| it.1.as_str()).collect())
}
