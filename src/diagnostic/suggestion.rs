//! Small pieces of wording that messages share.

use std::fmt::Display;

use itertools::Itertools;

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&typed, &name.to_lowercase());
    let tolerance = (typed.chars().count() + 1) / 3;
    let ranked = candidates.into_iter().map(|name| (distance(name), name));
    ranked.filter(|&(distance, _)| distance <= tolerance).min().map(|(_, name)| name)
}

/// Text from a file in backticks, cut short if it is long.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take_while(|&c| c != '\n').take(40).collect();
    format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
}

/// "a, b or c".
pub fn one_of(items: impl IntoIterator<Item = impl Display>) -> String {
    match items.into_iter().collect_vec().as_slice() {
        [] => String::new(),
        [only] => only.to_string(),
        [most @ .., last] => format!("{} or {last}", most.iter().join(", ")),
    }
}

/// "1 move", "2 moves".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
