//! Every place that means the same as a name. Names bind late, so that is a matter of a whole family of
//! specs: each says which of the places in its chain go together, and places that any joins are joined.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Source, Span};
use crate::model::{BUILT_IN, Expectation, Files};
use crate::sorting::Ordered;
use crate::syntax::ast::{Item, Text};
use crate::syntax::words;

use super::document::{Document, Meaning};

/// A place, whichever document has read its file.
type Site = (String, Range<usize>);

pub struct Reference {
    pub span: Span,
    pub is_declaration: bool,
    meanings: Vec<Meaning>,
}

pub(super) struct Family(pub Vec<Document>);

impl Document {
    /// Those of the name at the cursor. `others` are the specs that may extend this one or its bases.
    pub fn references(
        &self,
        offset: usize,
        others: &[Source],
        files: &dyn Files,
    ) -> Vec<Reference> {
        let Some(name) = self.name_at(offset) else { return Vec::new() };
        self.family(&[name.text()], others, files).references(name)
    }

    pub fn name_at(&self, offset: usize) -> Option<&Span> {
        self.word_at(offset)
            .filter(|&at| !self.meanings(at).is_empty())
            .map(|at| &self.lexemes[at].span)
    }

    /// The specs of its chain, and those of the `others` that share one and hold one of these names.
    pub(super) fn family(&self, names: &[&str], others: &[Source], files: &dyn Files) -> Family {
        let has = |source: &Source, word: &str| source.text().contains(word);
        let others =
            others.iter().filter(|it| has(it, "extends") && names.iter().any(|name| has(it, name)));
        let specs = self.sources.iter().chain(others).unique_by(|it| it.name());
        let is_kin = |other: &Document| {
            other.sources.last().map(Source::name) == self.sources.last().map(Source::name)
        };
        Family(specs.map(|it| Document::new(it, files)).filter(is_kin).collect())
    }

    /// Without those in lines of a base that it does not inherit, of which only that base can tell.
    fn mentions(&self, name: &str) -> Vec<Reference> {
        let is_removed_name =
            |span: &Span| self.removed.iter().any(|it| it.0.name.as_ref() == Some(span));
        let places = self.lexemes.iter().enumerate().filter(|(_, it)| {
            it.span.text() == name
                && (self.is_own(&it.span)
                    || self.declaration_around(&it.span).is_some()
                    || is_removed_name(&it.span))
        });
        let written = places.map(|(at, it)| Reference {
            span: it.span.clone(),
            meanings: self.meanings(at),
            is_declaration: self.origins(at).contains(&it.span),
        });
        let meanings = vec![self.move_called(name)];
        let mention = |span| Reference { span, meanings: meanings.clone(), is_declaration: false };
        let played = self.played(name).into_iter().map(mention);
        written.chain(played).collect()
    }

    /// Where examples name a move, as they do if it has no template.
    fn played(&self, name: &str) -> Vec<Span> {
        let items = || self.declarations.iter().map(|it| &it.item);
        let wordings =
            items().flat_map(|it| if let Item::Output(lines) = it { &lines[..] } else { &[] });
        let lines =
            |keyword: &'static str| wordings.clone().filter(move |it| it.keyword.value == keyword);
        if lines("move").any(|it| it.action.as_ref().is_none_or(|it| it.text() == name)) {
            return Vec::new();
        }
        let shows_moves = lines("solved").next().is_none()
            || lines("solved").any(|it| it.span.text().contains("{moves}"));
        let has_other_use =
            BUILT_IN.contains(&name) || wordings.clone().any(|it| it.span.text().contains(name));
        let mut texts = Vec::<&Text>::new();
        for item in items() {
            let Item::Example { play, expect, .. } = item else { continue };
            texts.extend(play.iter().chain(expect.iter().filter_map(|it| match &it.0 {
                Expectation::Output(text) if shows_moves => Some(text),
                _ => None,
            })));
        }
        texts.into_iter().flat_map(|it| move_names(&it.source(), name, has_other_use)).collect()
    }
}

/// Where a word also serves as something else, it names a move only before the bracket of a cell.
fn move_names(moves: &Source, name: &str, has_other_use: bool) -> Vec<Span> {
    let text = moves.text();
    let starts =
        words(text).filter(|it| *it == name).map(|it| it.as_ptr().addr() - text.as_ptr().addr());
    let places = starts.map(|start| start..start + name.len());
    places
        .filter(|it| !has_other_use || text[it.end..].starts_with(" ("))
        .map(|it| moves.span(it))
        .collect()
}

impl Family {
    pub fn references(&self, name: &Span) -> Vec<Reference> {
        let mentions = self.0.iter().map(|it| it.mentions(name.text())).collect_vec();
        let (mut found, mut count) = (FxHashSet::from_iter([site(name)]), 0);
        while count < found.len() {
            count = found.len();
            for own in &mentions {
                let known = own.iter().filter(|it| found.contains(&site(&it.span)));
                let meanings: FxHashSet<_> = known.flat_map(|it| &it.meanings).collect();
                let kin =
                    own.iter().filter(|it| it.meanings.iter().any(|it| meanings.contains(it)));
                found.extend(kin.map(|it| site(&it.span)));
            }
        }
        let all = mentions.into_iter().flatten().filter(|it| found.contains(&site(&it.span)));
        let all = all.ordered_by(|it| {
            (it.span.source.name().to_owned(), it.span.range().start, !it.is_declaration)
        });
        all.unique_by(|it| site(&it.span)).collect()
    }
}

fn site(span: &Span) -> Site {
    (span.source.name().into(), span.range())
}
