//! A parsed file as a flat list of tokens and comments, each with what its layout depends on.

use itertools::Itertools;

use crate::syntax::grammar::{Pair, Rule};
use crate::syntax::token::{Token, comments};

pub struct Item<'t> {
    pub token: Token<'t>,
    pub rule: Rule,
    pub parent: Rule,
    /// Whether a declaration or a line of a block starts with it.
    pub is_first: bool,
    /// Of a brace: whether its block has more than one line.
    pub is_spread: bool,
    pub column: Option<Column>,
}

/// What starts a column.
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Glyphs,
    Look,
    /// A block on one line, which belongs to a line of this rule.
    Block(Rule),
    Directions,
    Clauses,
    Arrow,
    Template {
        is_named: bool,
    },
}

impl Column {
    /// The one that starts with the last of these children of a rule.
    pub fn of(parent: Rule, children: &[Pair]) -> Option<Self> {
        match (parent, children.len(), children.last()?.as_rule()) {
            (Rule::tile | Rule::mark, 3, _) => Some(Self::Glyphs),
            (Rule::look, 3, _) => Some(Self::Look),
            (Rule::movement, 2, _) => Some(Self::Directions),
            (Rule::movement, 3, _) => Some(Self::Clauses),
            (Rule::pattern, _, Rule::ARROW) => Some(Self::Arrow),
            (Rule::wording, place, Rule::string) => Some(Self::Template { is_named: place > 2 }),
            _ => None,
        }
    }

    pub fn block(owner: Rule) -> Self {
        Self::Block(if owner == Rule::output { Rule::input } else { owner })
    }
}

impl<'t> Item<'t> {
    fn new(token: Token<'t>, rule: Rule, parent: Rule) -> Self {
        Self { token, rule, parent, is_first: false, is_spread: false, column: None }
    }

    pub fn is_comment(&self) -> bool {
        self.rule == Rule::COMMENT
    }
}

pub fn items<'t>(file: &Pair<'t>) -> Vec<Item<'t>> {
    let (text, mut items) = (file.get_input(), Vec::new());
    gather(file, Rule::file, &mut items);
    let comments = comments(text).map(|token| Item::new(token, Rule::COMMENT, Rule::file));
    items.into_iter().merge_by(comments, |a, b| a.token.start < b.token.start).collect()
}

/// `owner` is the rule of the declaration or the line of a block that holds the parent.
fn gather<'t>(parent: &Pair<'t>, owner: Rule, items: &mut Vec<Item<'t>>) {
    let children =
        parent.clone().into_inner().filter(|it| !it.as_str().trim().is_empty()).collect_vec();
    let mut opening: Option<usize> = None;
    for (place, child) in children.iter().enumerate() {
        let (first, rule) = (items.len(), child.as_rule());
        let is_line = parent.as_rule() == Rule::file || opening.is_some() && rule != Rule::RBRACE;
        if !child.clone().into_inner().is_empty() {
            gather(child, if is_line || owner == Rule::declaration { rule } else { owner }, items);
        } else if rule != Rule::terms {
            let token = Token { start: child.as_span().start(), text: child.as_str() };
            items.push(Item::new(token, rule, parent.as_rule()));
        }
        if rule == Rule::LBRACE {
            opening = Some(first);
        } else if let (Rule::RBRACE, Some(opening)) = (rule, opening) {
            let inside = &parent.get_input()[items[opening].token.start..items[first].token.start];
            let is_spread = inside.contains('\n');
            (items[opening].is_spread, items[first].is_spread) = (is_spread, is_spread);
            items[opening].column = (!is_spread).then(|| Column::block(owner));
        }
        if let Some(item) = items.get_mut(first) {
            item.is_first |= is_line;
            item.column = item.column.or(Column::of(parent.as_rule(), &children[..=place]));
        }
    }
}
