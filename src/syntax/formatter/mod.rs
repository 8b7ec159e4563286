//! Lays a spec out in the one style. It changes only the gaps between tokens, so no comment or string can
//! come to harm, and it leaves the choice of where to break a line to the author.

mod columns;
mod item;
mod spacing;

use pest::Parser as _;

use super::grammar::{Grammar, Rule};
use super::parse;
use crate::diagnostic::{Edit, Error, Findings, Source};

/// The edits that format a spec, in order. It fails if the spec does not parse.
pub fn format(source: &Source) -> Result<Vec<Edit>, Error> {
    check(source)?;
    let text = source.text();
    let file = Grammar::parse(Rule::file, text).into_iter().flatten().next();
    let items = file.map(|file| item::items(&file)).unwrap_or_default();
    let mut gaps = spacing::gaps(&items, text);
    columns::align(&items, &mut gaps);
    let ends = [0].into_iter().chain(items.iter().map(|it| it.token.end()));
    let starts = items.iter().map(|it| it.token.start).chain([text.len()]);
    let last = if items.is_empty() { "" } else { "\n" };
    let new = gaps.iter().map(ToString::to_string).chain([last.into()]);
    let edits = ends.zip(starts).map(|(end, start)| end..start).zip(new);
    let edits: Vec<Edit> = edits.filter(|(gap, new)| text[gap.clone()] != *new).collect();
    // More spaces may take a line or a file past its limit.
    check(&source.edited(0..text.len(), &edits)).map(|()| edits)
}

fn check(source: &Source) -> Result<(), Error> {
    let mut findings = Findings::default();
    parse(source, &mut findings);
    findings.into_result(std::slice::from_ref(source))
}
