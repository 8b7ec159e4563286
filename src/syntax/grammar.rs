//! The parser that pest generates.

#[derive(pest_derive::Parser)]
#[grammar = "grammar/rules.pest"]
pub struct Grammar;

pub type Pair<'i> = pest::iterators::Pair<'i, Rule>;
