use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::{Span, one_of};
use crate::model::{Files, Model, Type, salvage};
use crate::syntax::{Home, Lexeme, Role, is_keyword};
use crate::view::explain::{Sample, moves_of};

use super::document::{Document, Meaning};
use super::manual::{Usage, explanation, look_up};
use super::symbol::{Namespace, Sort, Symbol};

/// The most lines of one definition, and the most definitions of one name.
const MAX_LINES: usize = 12;
const MAX_BINDERS: usize = 3;

pub struct Hover {
    pub range: Range<usize>,
    pub passages: Vec<Passage>,
}

#[derive(serde::Serialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
pub enum Passage {
    /// It holds none of the user's text but names.
    Markdown(String),
    Rules(String),
    /// Text that keeps its shape.
    Drawing(String),
}

impl Document {
    /// What the word at the cursor is.
    pub fn hover(&self, offset: usize, files: &dyn Files) -> Option<Hover> {
        let at = self.word_at(offset)?;
        let (Lexeme { span, role }, meanings) = (&self.lexemes[at], self.meanings(at));
        let symbol = meanings.iter().find_map(|it| match it {
            Meaning::Global(namespace) => self.symbol(*namespace, span.text()),
            _ => None,
        });
        let binders =
            self.origins(at).into_iter().filter(|it| it.text() == span.text()).collect_vec();
        let passages = match symbol {
            Some(symbol) => self.about_symbol(symbol, files),
            None if !binders.is_empty() => {
                let lines =
                    binders.iter().take(MAX_BINDERS).map(|it| it.line().text().trim().to_owned());
                vec![
                    typed(span, &self.types(span), "a local name"),
                    Passage::Rules(lines.unique().join("\n")),
                ]
            }
            None if *role == Role::Base => {
                let opening =
                    self.sources.get(1)?.text().lines().take_while(|it| !it.trim().is_empty());
                vec![Passage::Rules(opening.take(MAX_LINES).join("\n"))]
            }
            None => self.about_built_in(span, *role),
        };
        (!passages.is_empty()).then(|| Hover { range: span.range(), passages })
    }

    fn about_symbol(&self, symbol: &Symbol, files: &dyn Files) -> Vec<Passage> {
        let name = symbol.name.text();
        let model = self.model.as_ref().ok().filter(|_| symbol.sort == Sort::Constant);
        let value = model.and_then(|it| it.constants.get(name));
        let noun = value.map_or(symbol.noun.into(), |value| format!("the constant {value}"));
        let piece = self.piece(name).filter(|_| symbol.namespace == Namespace::Values);
        let definitions = [&symbol.definition].into_iter().chain(piece.map(|it| &it.span));
        let mut passages = vec![
            typed(&symbol.name, &self.types_of(symbol), &noun),
            Passage::Rules(definitions.map(|it| self.quotation(it)).join("\n")),
        ];
        if piece.is_some() || symbol.namespace == Namespace::Actions {
            let sample = self.sound_model(files).and_then(|model| Sample::of(&model));
            let moves = sample.map(|it| moves_of(&it.puzzle, name).trim_end().to_owned());
            passages.extend(moves.filter(|it| !it.is_empty()).map(Passage::Drawing));
        }
        passages
    }

    fn sound_model(&self, files: &dyn Files) -> Option<Arc<Model>> {
        self.model.clone().ok().or_else(|| salvage(self.source(), files).map(Arc::new))
    }

    /// A definition with the comments above it, and the name of its file if that is a base.
    fn quotation(&self, definition: &Span) -> String {
        let source = &definition.source;
        let (start, end) = (definition.line().range().start, definition.range().end);
        let earlier = source.text()[..start].lines().rev().map(str::trim);
        let above = earlier.take_while(|it| it.starts_with('#'));
        let mut lines = above.take(MAX_LINES).map(String::from).collect_vec();
        let file = Path::new(source.name()).file_name().unwrap_or_default();
        lines.extend((!self.is_own(definition)).then(|| format!("# in {}", file.display())));
        lines.reverse();
        let own = source.text()[start..source.span(end..end).line().range().end].trim();
        lines.extend(own.lines().take(MAX_LINES).map(String::from));
        lines.extend(own.lines().nth(MAX_LINES).map(|_| "…".into()));
        lines.join("\n")
    }

    fn about_built_in(&self, span: &Span, role: Role) -> Vec<Passage> {
        let usages: &[Usage] = match role {
            Role::Keyword(home) => &[Usage::Keyword(home)],
            Role::Callee => &[Usage::Function],
            Role::Field => &[Usage::Field],
            Role::Value | Role::Global => &[Usage::Value],
            Role::Unparsed if is_keyword(span.text()) => {
                &[Usage::Function, Usage::Keyword(Home::Declarations)]
            }
            Role::Unparsed => &[Usage::Value, Usage::Function],
            _ => &[],
        };
        let Some(entries) =
            usages.iter().map(|&it| look_up(span.text(), it)).find(|it| !it.is_empty())
        else {
            return Vec::new();
        };
        let types =
            Some(self.types(span)).filter(|it| !it.is_empty()).unwrap_or(vec![entries[0].ty]);
        let is_typed = !matches!(role, Role::Keyword(_)) && types != [Type::Unknown];
        let heading = is_typed.then(|| typed(span, &types, "built in"));
        heading.into_iter().chain([Passage::Markdown(explanation(&entries))]).collect()
    }
}

fn typed(name: &Span, types: &[Type], noun: &str) -> Passage {
    Passage::Markdown(match one_of(types.iter().map(|it| it.describe())) {
        types if types.is_empty() => format!("`{}`: {noun}", name.text()),
        types => format!("`{}`: {types} ({noun})", name.text()),
    })
}
