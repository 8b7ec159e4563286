//! Small pieces of wording that messages share.

use std::fmt::Display;

use itertools::Itertools;

use crate::sorting::Ordered;

/// The most characters of a name that are quoted, or compared with others.
const LONGEST: usize = 40;

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    near(typed, candidates).next()
}

/// Each candidate that `typed` may be a slip for, the likeliest first.
pub fn near<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> std::vec::IntoIter<&'a str> {
    let (typed, length) = (typed.to_lowercase(), typed.chars().count());
    let tolerance = (length + 1) / 3;
    let is_comparable =
        |name: &&str| length <= LONGEST && name.chars().count().abs_diff(length) <= tolerance;
    let distance = |name: &str| strsim::osa_distance(&typed, &name.to_lowercase());
    let ranked = candidates.into_iter().filter(is_comparable).map(|name| (distance(name), name));
    let close = ranked.filter(|&(distance, _)| distance <= tolerance).ordered();
    close.map(|(_, name)| name).collect_vec().into_iter()
}

/// Text from a file in backticks, cut short if it is long.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take_while(|&c| c != '\n').take(LONGEST).collect();
    format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
}

/// "a, b or c".
pub fn one_of(items: impl IntoIterator<Item = impl Display>) -> String {
    joined(items.into_iter().map(|it| it.to_string()).collect(), "or")
}

/// "a, b and c".
pub fn listed(items: Vec<String>) -> String {
    joined(items, "and")
}

fn joined(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// "1 move", "2 moves".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
