use std::ops::Range;

use itertools::Itertools;

use crate::sorting::Ordered;
use crate::syntax::ast::{Declaration, Item};

use super::document::Document;
use super::symbol::{Sort, Symbol};

/// The most characters of a formula that stands in for a name.
const LONGEST: usize = 60;

pub struct Heading {
    pub name: String,
    pub keyword: String,
    pub sort: Sort,
    /// All of it, and the part to put the cursor on.
    pub range: Range<usize>,
    pub focus: Range<usize>,
    pub children: Vec<Heading>,
}

impl Document {
    /// Its own declarations in order, without those that only say how things are written or drawn.
    pub fn outline(&self) -> Vec<Heading> {
        let is_minor = |it: &Declaration| matches!(it.item, Item::Look(..) | Item::Glyph { .. });
        let own = self.declarations.iter().filter(|it| self.is_own(&it.span) && !is_minor(it));
        own.ordered_by(|it| it.span.range().start).map(|it| self.heading(it)).collect()
    }

    fn heading(&self, line: &Declaration) -> Heading {
        let first_line = line.span.text().lines().next().unwrap_or_default();
        let summary = first_line.split_whitespace().join(" ").chars().take(LONGEST).collect();
        let symbols = Symbol::declared_by(line);
        let (name, sort) = match (&line.item, line.name.as_ref().filter(|it| !it.text().is_empty()))
        {
            (Item::Input(_) | Item::Output(_), _) => (line.keyword.value.clone(), Sort::Keyword),
            (Item::Example { title, .. }, _) if !title.value.trim().is_empty() => {
                (title.value.replace(char::is_control, " "), Sort::Text)
            }
            (Item::Example { .. }, _) | (_, None) => (summary, Sort::Keyword),
            (_, Some(name)) => {
                (name.text().into(), symbols.first().map_or(Sort::Action, |it| it.sort))
            }
        };
        let reads = self
            .symbols
            .iter()
            .filter(|it| matches!(line.item, Item::Input(_)) && line.span.contains(&it.name));
        let children = reads.map(|it| Heading {
            name: it.name.text().into(),
            keyword: if it.sort == Sort::Grid { "grid" } else { "read" }.into(),
            sort: it.sort,
            range: it.name.range(),
            focus: it.name.range(),
            children: Vec::new(),
        });
        Heading {
            name,
            keyword: line.keyword.value.clone(),
            sort,
            range: line.span.range(),
            focus: line.name.as_ref().unwrap_or(&line.keyword.span).range(),
            children: children.collect(),
        }
    }
}
