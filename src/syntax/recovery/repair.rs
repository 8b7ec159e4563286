//! Finds the small change that was meant: each likely one is tried, and the grammar is the judge.

use std::ops::Range;

use super::mending::Mending;
use super::misconception::misconception;
use super::mistake::{Mistake, failure};
use crate::diagnostic::{Diagnostic, Fix, near, quoted};
use crate::syntax::token::{KEYWORDS, Token, tokens};

/// Longer lines are not worth parsing many times over.
const MAX_BYTES: usize = 20_000;

const EITHER_AND: &str = "write `and` between conditions, or `&` between sets";
const EITHER_OR: &str = "write `or` between conditions, or `|` between sets";

/// What people type, what they mean by it, and any help that says more than that.
const HABITS: &[(&str, &str, &str)] = &[
    ("= ===", "==", "write `==` to compare"),
    ("== := : is", "=", ""),
    ("= := is to turns", "becomes", "write `becomes` to change what a cell holds"),
    ("&&", "and", EITHER_AND),
    ("||", "or", EITHER_OR),
    ("!", "not", "write `not` before a condition, or `~` before a set"),
    ("<> !==", "!=", ""),
    ("=<", "<=", ""),
    ("=> --> becomes to", "->", ""),
    ("=>", ">=", ""),
    ("... ..= to", "..", ""),
    ("mod", "%", ""),
    ("x X * ,", "by", ""),
    ("with and to ->", ",", ""),
    ("= in , where", ":", ""),
    (": of = from", "in", ""),
    ("in", "is", "write `is` to ask whether a cell is in a set"),
    (
        "on",
        "is",
        "write `cell is B` of one cell; of a set, `all A on B`, `some A & B` or `no A & B`",
    ),
    ("in at is", "on", ""),
    (",", "|", "write `|` between sets, or `and` between conditions"),
    ("to on into capture captures capturing", "onto", ""),
    ("over", "through", ""),
    ("when where provided", "if", ""),
    ("elif elsif elseif", "else if", ""),
    ("none", "no", ""),
    ("every each forall", "all", ""),
    ("exists some", "any", ""),
    ("any exists", "some", ""),
    ("foreach", "for", ""),
    ("assert ensure check", "require", ""),
    ("def fn fun function define", "let", ""),
    ("title name game", "puzzle", ""),
    ("import include use", "extends", ""),
    ("override", "replace", ""),
    ("remove delete", "drop", ""),
    ("size grid", "board", ""),
    ("win objective", "goal", ""),
    ("rule move", "action", ""),
    ("on when upon", "after", ""),
    ("empty", "blank", ""),
    ("wrap wraps torus", "wrapping", ""),
    ("jump jumps step steps move moves walk", "leap", ""),
    ("unsolvable unsolved", "impossible", ""),
];

/// What people leave out, the likeliest first.
const OMISSIONS: [&str; 14] = [
    ",", ":", "=", "by", "in", "along", "of", "after", "onto", "becomes", "then", "if", "let",
    "expect",
];

struct Repair {
    place: Range<usize>,
    /// A word or a sign has a space on each side.
    new: String,
    /// How far parsing must then get, in the line as it was, for the change to be believed.
    goal: usize,
    message: String,
    label: String,
    help: String,
}

/// The goal of a change that is believed only if the whole line then parses.
const WHOLE: usize = usize::MAX;

/// Reports and mends a mistake, if some small change does that.
pub fn mend(mistake: &Mistake, mending: &mut Mending) {
    if mistake.text.len() > MAX_BYTES
        || mistake.home().is_some()
        || misconception(mistake).is_some()
    {
        return;
    }
    let suspects = [mistake.found].into_iter().chain(mistake.before.last().copied());
    let omissions = OMISSIONS.iter().filter(|_| !mistake.found.text.is_empty());
    let repairs = reserved_name(mistake)
        .into_iter()
        .chain(suspects.flat_map(|token| replacements(mistake, token)))
        .chain(spaced_call(mistake))
        .chain(missing_quotes(mistake))
        .chain(omissions.map(|word| insertion(mistake, word)));
    let tried = repairs.map(|repair| (repair.reach(mistake), repair));
    let believed = tried.filter(|(reach, repair)| *reach >= repair.goal);
    if let Some((_, best)) = believed.min_by_key(|(reach, _)| WHOLE - reach) {
        let place = mistake.span(best.place.clone());
        let fix = match best.new.strip_prefix(' ') {
            Some(word) => Fix::write(&place, word.trim_end()),
            None => Fix::replace(&place, &best.new),
        };
        let error = Diagnostic::error(mistake.code(), best.message).label(&place, best.label);
        mending.findings.push(error.help(best.help).fixed_by([fix]));
        mending.edit(mistake.start + best.place.start..mistake.start + best.place.end, best.new);
    }
}

impl Repair {
    /// How far parsing gets with this change made.
    fn reach(&self, mistake: &Mistake) -> usize {
        let mut text = mistake.text.to_owned();
        text.replace_range(self.place.clone(), &self.new);
        match failure(mistake.rule, &text) {
            None => WHOLE,
            // The change has only used up what the rest of the line needs.
            Some((offset, _)) if offset >= text.trim_end().len() => 0,
            Some((offset, _)) => (offset + self.place.len()).saturating_sub(self.new.len()),
        }
    }
}

fn replacements(mistake: &Mistake, token: Token) -> Vec<Repair> {
    // A word is more easily taken for another than a symbol is, so it must prove more.
    let next = tokens(mistake.text).nth(mistake.before.len() + 1);
    let goal = next.map_or(WHOLE, |next| if token.is_word() { next.end() } else { next.start });
    let typed = quoted(token.text);
    let repair = |meant: &str, message: String, help: String| Repair {
        place: token.range(),
        new: format!(" {meant} "),
        goal,
        message,
        label: format!("expected `{meant}`"),
        help,
    };
    let habits = HABITS.iter().filter(|habit| habit.0.split(' ').any(|word| word == token.text));
    let habits = habits.map(|&(_, meant, help)| {
        let help = if help.is_empty() { format!("write `{meant}`") } else { help.into() };
        repair(meant, format!("unexpected {typed}"), help)
    });
    let keywords = || KEYWORDS.iter().map(|keyword| keyword.1.as_str());
    let is_slip = token.is_word() && keywords().all(|keyword| keyword != token.text);
    let slips = near(token.text, keywords().filter(|_| is_slip)).map(|meant| {
        repair(meant, format!("unknown word {typed}"), format!("did you mean `{meant}`?"))
    });
    habits.chain(slips).collect()
}

fn reserved_name(mistake: &Mistake) -> Option<Repair> {
    let found = mistake.found;
    let is_name = found.is_reserved() && mistake.expects("a name") && !mistake.expects("a value");
    is_name.then(|| Repair {
        place: found.range(),
        new: format!("my_{}", found.text),
        goal: WHOLE,
        message: format!("`{}` is a reserved word", found.text),
        label: "it cannot be a name".into(),
        help: format!("choose another name, such as `my_{}`", found.text),
    })
}

fn spaced_call(mistake: &Mistake) -> Option<Repair> {
    let name = mistake.before.last().filter(|name| name.is_word() && mistake.found.text == "(")?;
    Some(Repair {
        place: name.end()..mistake.found.start,
        new: String::new(),
        goal: mistake.found.end(),
        message: "a call has no space before its `(`".into(),
        label: "remove this space".into(),
        help: format!("write {}", quoted(&format!("{}(…)", name.text))),
    })
}

/// Quotes the next word, or the rest of the line.
fn missing_quotes(mistake: &Mistake) -> impl Iterator<Item = Repair> {
    let rest = mistake.text[mistake.found.start..].trim_start_matches(' ');
    let start = mistake.text.len() - rest.len();
    let line = rest.split('\n').next().unwrap_or(rest).trim_end();
    let pieces = [line.split(' ').next().unwrap_or(line), line.trim_end_matches(" {")];
    let is_plain =
        |text: &&str| !text.is_empty() && !text.contains(['"', '\\', '(', ')', '{', '}']);
    let is_no_comment = !line.starts_with('#') || matches!(line, "#" | "# blank");
    let wanted = mistake.expects("text in quotes") && is_no_comment;
    pieces.into_iter().filter(is_plain).filter(move |_| wanted).map(move |text| Repair {
        place: start..start + text.len(),
        new: format!("\"{text}\""),
        goal: WHOLE,
        message: format!("{} needs quotes", quoted(text)),
        label: "expected text in quotes".into(),
        help: format!("write {}", quoted(&format!("\"{text}\""))),
    })
}

fn insertion(mistake: &Mistake, word: &str) -> Repair {
    let at = mistake.found.start;
    let found = quoted(mistake.found.text);
    Repair {
        place: at..at,
        new: format!(" {word} "),
        goal: WHOLE,
        message: format!("`{word}` is missing"),
        label: format!("expected `{word}`"),
        help: format!("write `{word}` before {found}"),
    }
}
