//! From the text of a move to the moves that it could mean: bind the parameters that the text
//! gives, try every value of the others, and compare the remaining holes.

use smallvec::SmallVec;

use crate::diagnostic::Result;
use crate::engine::{Game, Move, Objection, Scope};
use crate::model::{Action, Model, Piece};

use super::binding::Binding;
use super::near_misses::NearMisses;
use super::scanner::may_start_with_digit;
use super::text::is_digit;
use super::{AnswerFormat, Pattern, Scanner};

/// Reads moves in one spec.
pub struct MoveReader<'m> {
    /// Each template, and the actions that share it.
    templates: Vec<(Pattern<'m>, Vec<Binding<'m>>)>,
    candidates: Vec<Move>,
}

/// A move that passes its domains and its guard, and where its text ends.
pub struct Match {
    pub chosen: Move,
    pub end: usize,
}

impl<'m> MoveReader<'m> {
    pub fn new(model: &'m Model, format: &AnswerFormat) -> Self {
        let joined = &model.output.joined;
        let is_open = joined.is_empty()
            || joined.starts_with(is_digit)
            || format.closing.is_some_and(may_start_with_digit);
        let ids: Vec<_> = model.action_ids().collect();
        let templates =
            ids.chunk_by(|&a, &b| is_written_alike(model.action(a), model.action(b))).map(|ids| {
                let pattern = Pattern::new(&model.action(ids[0]).template.pieces, is_open);
                (pattern, ids.iter().map(|&id| Binding::new(id, model.action(id))).collect())
            });
        Self { templates: templates.collect(), candidates: Vec::new() }
    }

    /// Adds the moves that the text at `at` could mean. Returns where it ends, unless it is not
    /// written like any move.
    #[inline]
    pub fn read(
        &mut self,
        scanner: &mut Scanner<'m>,
        at: usize,
        game: &mut Game,
        found: &mut Vec<Match>,
    ) -> Result<Option<usize>> {
        let (text, mut fit, mut outcome) = (scanner.text, None, Ok(()));
        for (pattern, bindings) in &self.templates {
            scanner.scan(*pattern, at, &mut |fields, end| {
                fit = fit.or(Some(end));
                for binding in bindings {
                    let Some(fixed) = binding.fixed(fields) else { continue };
                    let keep =
                        |scope: &mut Scope, bound| binding.agrees(fields, text, scope, bound);
                    if let Err(error) =
                        game.candidates_where(binding.id, &fixed, keep, &mut self.candidates)
                    {
                        outcome = Err(error);
                    }
                }
                found.extend(self.candidates.drain(..).map(|chosen| Match { chosen, end }));
            });
        }
        outcome.map(|()| fit)
    }

    /// Why each move that the text at `at` could have meant is illegal.
    pub fn objections(
        &self,
        scanner: &mut Scanner<'m>,
        at: usize,
        game: &mut Game,
    ) -> Vec<(Move, Objection)> {
        let (text, mut found) = (scanner.text, Vec::new());
        for (pattern, bindings) in &self.templates {
            scanner.scan(*pattern, at, &mut |fields, _| {
                for binding in bindings {
                    let Some(fixed) = binding.fixed(fields) else { continue };
                    let partial = Move { action: binding.id, args: SmallVec::new() };
                    // An expression may well fail on an illegal move; that one goes unexplained.
                    let _ = NearMisses {
                        binding,
                        fields,
                        text,
                        fixed: &fixed,
                        game,
                        found: &mut found,
                    }
                    .extend(partial);
                }
            });
        }
        found
    }
}

/// Whether one scan serves both actions.
fn is_written_alike(a: &Action, b: &Action) -> bool {
    let ty = |piece: &Piece| if let Piece::Hole(expr, _) = piece { Some(expr.ty) } else { None };
    let (a, b) = (&a.template, &b.template);
    a.span.is_some() && a.span == b.span && a.pieces.iter().map(ty).eq(b.pieces.iter().map(ty))
}
