use std::{path::Path, sync::Arc};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Source, Span};
use crate::model::{FIELDS, Files, Model, Survey, Type, Use, function_names};
use crate::sorting::Ordered;
use crate::syntax::ast::{Declaration, Item};
use crate::syntax::{Lexeme, Role};

use super::symbol::{Namespace, Symbol};

/// A spec with those that it extends, and what each of its names means.
pub struct Document {
    /// Its own file comes first.
    pub sources: Vec<Source>,
    pub(super) declarations: Vec<Declaration>,
    /// What a variant has taken away, each with the `drop` or `replace` that did it.
    pub(super) removed: Vec<(Declaration, Span)>,
    pub(super) lexemes: Vec<Lexeme>,
    pub(super) model: Result<Arc<Model>, Error>,
    pub(super) symbols: Vec<Symbol>,
    /// The places among the symbols.
    named: FxHashMap<String, Vec<usize>>,
    uses: FxHashMap<Span, Vec<Use>>,
}

/// What a name stands for. Two places with the same name and meaning are about the same thing.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// The symbol of that name, or failing that the built-in value.
    Global(Namespace),
    /// With what binds it.
    Local(Span),
    /// A function or a field.
    BuiltIn,
}

impl Document {
    pub fn new(source: &Source, files: &dyn Files) -> Self {
        let Survey { merged, lexemes, uses, model } = Survey::new(source, files);
        // `grid NAME` declares nothing if that is a mark, so the input comes last.
        let lines = merged.declarations.iter().ordered_by(|it| matches!(it.item, Item::Input(_)));
        let symbols = lines
            .flat_map(Symbol::declared_by)
            .filter(|it| !it.name.text().is_empty())
            .unique_by(|it| (it.namespace, it.name.text().to_owned()))
            .collect_vec();
        let named = symbols.iter().enumerate().map(|(at, it)| (it.name.text().to_owned(), at));
        Self {
            sources: merged.sources,
            declarations: merged.declarations,
            removed: merged.removed,
            lexemes,
            model,
            named: named.into_group_map().into_iter().collect(),
            symbols,
            uses: uses.into_iter().into_group_map_by(|it| it.place.clone()).into_iter().collect(),
        }
    }

    pub fn source(&self) -> &Source {
        &self.sources[0]
    }

    /// Whether some `extends` of its chain has the name of this file, whether or not it has found that.
    pub fn may_extend(&self, file: &str) -> bool {
        let stem = |path: &str| {
            Some(Path::new(path).file_name()?.to_str()?.trim_end_matches(".rules").to_owned())
        };
        let mut bases = self.lexemes.iter().filter(|it| it.role == Role::Base);
        bases.any(|it| stem(it.span.text().trim_matches('"')) == stem(file))
    }

    pub(super) fn is_own(&self, span: &Span) -> bool {
        span.source == *self.source()
    }

    pub(super) fn own_lexemes(&self) -> &[Lexeme] {
        &self.lexemes[..self.lexemes.partition_point(|it| self.is_own(&it.span))]
    }

    /// The place among the lexemes of the word at the cursor, or just before it.
    pub(super) fn word_at(&self, offset: usize) -> Option<usize> {
        let lexemes = self.own_lexemes();
        let end = lexemes.partition_point(|it| it.span.range().start <= offset);
        (end.saturating_sub(2)..end).rfind(|&at| {
            let is_word = !matches!(
                lexemes[at].role,
                Role::Bracket | Role::Operator | Role::Text | Role::Comment
            );
            is_word && offset <= lexemes[at].span.range().end
        })
    }

    pub(super) fn symbol(&self, namespace: Namespace, name: &str) -> Option<&Symbol> {
        let mut namesakes = self.named.get(name)?.iter().map(|&at| &self.symbols[at]);
        namesakes.find(|it| it.namespace == namespace)
    }

    pub(super) fn piece(&self, name: &str) -> Option<&Declaration> {
        let is_named = |it: &Declaration| it.name.as_ref().is_some_and(|it| it.text() == name);
        self.declarations.iter().find(|it| matches!(it.item, Item::Piece { .. }) && is_named(it))
    }

    pub(super) fn declaration_around(&self, span: &Span) -> Option<&Declaration> {
        self.declarations.iter().find(|it| it.span.contains(span))
    }

    /// The known types that lowering has found for the name in this place.
    pub(super) fn types(&self, place: &Span) -> Vec<Type> {
        known_types(self.uses.get(place).into_iter().flatten())
    }

    /// A `let` has the types of its uses.
    pub(super) fn types_of(&self, symbol: &Symbol) -> Vec<Type> {
        if symbol.ty != Type::Unknown || symbol.namespace != Namespace::Values {
            return Vec::from_iter(Some(symbol.ty).filter(|&it| it != Type::Unknown));
        }
        let uses =
            self.uses.iter().filter(|it| it.0.text() == symbol.name.text()).flat_map(|it| it.1);
        known_types(uses.filter(|it| it.local.is_none()))
    }

    /// Of one of the lexemes. One that is no name has none, and one in a rule that many moves share may
    /// have several.
    pub(super) fn meanings(&self, at: usize) -> Vec<Meaning> {
        let Lexeme { span, role } = &self.lexemes[at];
        let (name, value) = (span.text(), Meaning::Global(Namespace::Values));
        let is_counted = matches!(&self.lexemes[..at], [.., a, b] if matches!([a.span.text(), b.span.text()], ["uses" | "can", "("]) && !self.is_own_function(a.span.text()));
        vec![match role {
            Role::Value | Role::Unparsed if is_counted => self.move_called(name),
            Role::Action => self.move_called(name),
            Role::Value if let Some(uses) = self.uses.get(span) => {
                let meanings = uses.iter().map(|it| it.local.clone()).unique();
                let meanings = meanings.ordered_by(|it| it.as_ref().map(|it| it.range().start));
                return meanings.map(|it| it.map_or(value.clone(), Meaning::Local)).collect();
            }
            Role::Value | Role::Unparsed => self.binder_before(at).map_or(value, Meaning::Local),
            Role::Binder => Meaning::Local(span.clone()),
            Role::Callee if function_names().contains(name) && !self.is_own_function(name) => {
                Meaning::BuiltIn
            }
            Role::Field if FIELDS.contains(&name) => Meaning::BuiltIn,
            Role::Global | Role::Callee | Role::Field => value,
            Role::Reaction => Meaning::Global(Namespace::Reactions),
            _ => return Vec::new(),
        }]
    }

    pub(super) fn move_called(&self, name: &str) -> Meaning {
        let is_piece =
            self.symbol(Namespace::Actions, name).is_none() && self.piece(name).is_some();
        Meaning::Global(if is_piece { Namespace::Values } else { Namespace::Actions })
    }

    fn is_own_function(&self, name: &str) -> bool {
        self.symbol(Namespace::Values, name).is_some_and(|it| it.takes_arguments)
    }

    /// A guess, for a name that lowering has not come to.
    fn binder_before(&self, at: usize) -> Option<Span> {
        let name = &self.lexemes[at].span;
        let line = &self.declaration_around(name)?.span;
        let mut earlier = self.lexemes[..at].iter().rev().take_while(|it| line.contains(&it.span));
        let binder = earlier.find(|it| it.role == Role::Binder && it.span.text() == name.text())?;
        Some(binder.span.clone())
    }

    /// Where what one of the lexemes names is declared or bound.
    pub(super) fn origins(&self, at: usize) -> Vec<Span> {
        let origin = |meaning| match meaning {
            Meaning::Global(namespace) => {
                Some(self.symbol(namespace, self.lexemes[at].span.text())?.name.clone())
            }
            Meaning::Local(binder) => Some(binder).filter(|it| !it.text().is_empty()),
            Meaning::BuiltIn => None,
        };
        self.meanings(at).into_iter().filter_map(origin).collect()
    }

    /// Where to go from the cursor. From a `replace` or a `drop`, that is to what it takes away.
    pub fn definitions(&self, offset: usize) -> Vec<Span> {
        let Some(at) = self.word_at(offset) else { return Vec::new() };
        let Lexeme { span, role } = &self.lexemes[at];
        let lines = self.removed.iter().filter(|it| it.1.contains(span)).map(|it| &it.0);
        let lines = lines.filter(|it| !matches!(it.item, Item::Look(..)));
        let removed =
            lines.map(|it| it.name.clone().unwrap_or(it.keyword.span.clone())).collect_vec();
        match (role, self.meanings(at).as_slice()) {
            (Role::Base, _) => Vec::from_iter(self.sources.get(1).map(|base| base.span(0..0))),
            _ if !removed.is_empty() => removed,
            (Role::Action, [Meaning::Global(Namespace::Values)]) => {
                Vec::from_iter(self.piece(span.text()).and_then(|it| it.name.clone()))
            }
            _ => self.origins(at),
        }
    }
}

fn known_types<'u>(uses: impl Iterator<Item = &'u Use>) -> Vec<Type> {
    uses.map(|it| it.ty).filter(|&it| it != Type::Unknown).ordered().dedup().collect()
}
