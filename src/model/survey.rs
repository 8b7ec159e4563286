//! All that can be learnt of a spec that is being written, whatever errors it has.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Error, Findings, Source, Span};
use crate::syntax::{Lexeme, parse, parse_with_lexemes};

use super::inheritance::{Merged, merge};
use super::lower::lower;
use super::{Files, Model, Type};

/// Leaving a declaration out breaks those that need it, so salvage goes in rounds.
const MAX_ROUNDS: usize = 16;

pub struct Survey {
    pub merged: Merged,
    /// Those of each file of the chain in turn.
    pub lexemes: Vec<Lexeme>,
    pub uses: FxHashSet<Use>,
    pub model: Result<Arc<Model>, Error>,
}

/// What a name means in one place. A `let`, a reaction or a template is lowered once for each of its uses,
/// so one place may have several.
#[derive(PartialEq, Eq, Hash)]
pub struct Use {
    pub place: Span,
    /// What binds it, if it is local: its own name, or the line that binds it unasked.
    pub local: Option<Span>,
    pub ty: Type,
}

impl Survey {
    pub fn new(source: &Source, files: &dyn Files) -> Self {
        let (mut findings, mut lexemes, mut uses) = Default::default();
        let merged = merge(source, files, &mut findings, |source, findings| {
            parse_with_lexemes(source, findings, &mut lexemes)
        });
        let model = lower(&merged, &[], &[], &mut findings, Some(&mut uses));
        let model = findings.into_result(&merged.sources).map(|()| Arc::new(model));
        Self { merged, lexemes, uses, model }
    }
}

/// The model of those declarations that have no errors and need none that has. It may lack a goal or moves.
pub fn salvage(source: &Source, files: &dyn Files) -> Option<Model> {
    let mut findings = Findings::default();
    let mut merged = merge(source, files, &mut findings, parse);
    merged.forget_junk();
    // A line that did not parse is mended or gone already.
    let mut errors = findings.into_iter().filter(|it| it.kind() != Code::Syntax).collect_vec();
    for _ in 0..MAX_ROUNDS {
        let places = errors.iter().filter_map(Diagnostic::span).collect_vec();
        merged.declarations.retain(|line| !places.iter().any(|it| line.span.contains(it)));
        let mut findings = Findings::default();
        let model = lower(&merged, &[], &[], &mut findings, None);
        errors = findings.into_iter().filter(|it| it.kind() != Code::Incomplete).collect();
        if errors.is_empty() {
            return Some(model);
        }
    }
    None
}
