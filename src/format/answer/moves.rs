//! From the text of a move to the moves that it could mean: bind the parameters that the text
//! gives, try every value of the others, and compare the remaining holes.

use smallvec::SmallVec;

use crate::diagnostic::Result;
use crate::engine::{Game, Move, Objection};
use crate::model::{Action, Model, Node, Segment, Spelling, Type};

use super::binding::{Binding, Evidence};
use super::near_misses::NearMisses;
use super::scanner::may_start_with_digit;
use super::text::is_digit;
use super::{AnswerFormat, Pattern, Scanner};

/// Reads moves in one spec.
pub struct MoveReader<'m> {
    /// Each template, and the actions that share it.
    templates: Vec<(Pattern<'m>, Vec<Binding<'m>>)>,
}

/// The moves that fit a text, and pass their domains and guards.
#[derive(Default)]
pub struct Matches {
    pub moves: Vec<Move>,
    /// Where the text of each ends.
    pub ends: Vec<usize>,
}

impl<'m> MoveReader<'m> {
    pub fn new(model: &'m Model, format: &AnswerFormat) -> Self {
        let joined = &model.output.joined;
        let is_open = joined.is_empty()
            || joined.starts_with(is_digit)
            || format.solved.iter().any(|form| form.closing.is_some_and(may_start_with_digit));
        let ids: Vec<_> = model.action_ids().collect();
        let templates =
            ids.chunk_by(|&a, &b| is_written_alike(model.action(a), model.action(b))).map(|ids| {
                let pattern = Pattern::new(&model.action(ids[0]).template.segments, is_open);
                let bind = |&id| Binding::new(id, model.action(id), model.wrapping());
                (pattern, ids.iter().map(bind).collect())
            });
        Self { templates: templates.collect() }
    }

    /// Finds the moves that the text at `at` could mean. Returns where it ends, unless it is not
    /// written like any move.
    #[inline]
    pub fn read(
        &self,
        scanner: &mut Scanner<'m>,
        at: usize,
        game: &mut Game,
        found: &mut Matches,
    ) -> Result<Option<usize>> {
        let (text, mut fit, mut outcome) = (scanner.text, None, Ok(()));
        found.moves.clear();
        found.ends.clear();
        for (pattern, bindings) in &self.templates {
            scanner.scan(*pattern, at, &mut |fields, end| {
                fit = fit.or(Some(end));
                for binding in bindings {
                    let evidence = Evidence { binding, fields, text };
                    if let Err(error) =
                        game.candidates_with(binding.id, &evidence, &mut found.moves)
                    {
                        outcome = Err(error);
                    }
                }
                while found.ends.len() < found.moves.len() {
                    found.ends.push(end);
                }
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
                    if !game.is_movers(binding.id) {
                        continue;
                    }
                    let evidence = Evidence { binding, fields, text };
                    let mut search = NearMisses { evidence, game, found: &mut found };
                    // An expression may well fail on an illegal move; that one goes unexplained.
                    let _ = search.extend(Move { action: binding.id, args: SmallVec::new() });
                }
            });
        }
        found
    }
}

/// Whether one scan serves both actions.
fn is_written_alike(a: &Action, b: &Action) -> bool {
    fn ty(segment: &Segment) -> Option<(Type, &Spelling)> {
        if let Segment::Hole(expr, spelling) = segment { Some((expr.ty(), spelling)) } else { None }
    }
    let (a, b) = (&a.template, &b.template);
    a.span.is_some() && a.span == b.span && a.segments.iter().map(ty).eq(b.segments.iter().map(ty))
}
