use std::ops::Range;

use crate::model::{BUILT_IN, Template, function_names};
use crate::syntax::{Lexeme, Role, is_keyword};

use super::document::{Document, Meaning};
use super::symbol::Sort;

pub struct Highlight {
    /// It lies within one line.
    pub range: Range<usize>,
    pub sort: Sort,
    pub is_built_in: bool,
    pub is_declaration: bool,
}

impl Document {
    /// In order. Brackets and unknown names have none.
    pub fn highlights(&self) -> Vec<Highlight> {
        let mut highlights = Vec::new();
        for (at, Lexeme { span, .. }) in self.own_lexemes().iter().enumerate() {
            let Some((sort, is_built_in)) = self.sort(at) else { continue };
            let (is_declaration, mut start) = (self.origins(at).contains(span), span.range().start);
            for line in span.text().split('\n') {
                let range = start..start + line.len();
                start = range.end + 1;
                if !line.is_empty() {
                    highlights.push(Highlight { range, sort, is_built_in, is_declaration });
                }
            }
        }
        highlights
    }

    /// Of one of the lexemes, and whether it is built in.
    fn sort(&self, at: usize) -> Option<(Sort, bool)> {
        let Lexeme { span, role } = &self.lexemes[at];
        let name = span.text();
        let is_hole =
            || Template::PLAN_HOLES.contains(&name) || Template::MOVE_HOLES.contains(&name);
        Some(match (role, self.meanings(at).first()) {
            (_, Some(Meaning::Global(namespace)))
                if let Some(symbol) = self.symbol(*namespace, name) =>
            {
                (symbol.sort, false)
            }
            (_, Some(Meaning::Local(binder))) => (Sort::Local, binder.text() != name),
            (Role::Comment, _) => (Sort::Comment, false),
            (Role::Number, _) => (Sort::Number, false),
            (Role::Text | Role::Base, _) => (Sort::Text, false),
            (Role::Operator, _) => (Sort::Operator, false),
            (Role::Keyword(_), _) => (Sort::Keyword, false),
            (Role::Colour, _) => (Sort::Colour, true),
            (Role::Field, Some(Meaning::BuiltIn)) => (Sort::Field, true),
            (_, Some(Meaning::BuiltIn)) => (Sort::Function, true),
            _ if BUILT_IN.contains(&name) || is_hole() => (Sort::Constant, true),
            (Role::Unparsed, _) if function_names().any(|it| it == name) => (Sort::Function, true),
            (Role::Unparsed, _) if is_keyword(name) => (Sort::Keyword, false),
            _ => return None,
        })
    }
}
