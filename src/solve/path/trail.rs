//! A lone piece that takes what it steps on leaves a *trail*, and each trail is another board. In two cases the
//! search can forget the trail, as if each cell went back to how it began once the piece has left it.

use itertools::Itertools;

use crate::analysis::{CellEffect, Stencil, SymbolSet, WriteSet};
use crate::grid::KindSet;
use crate::ir::Effect;
use crate::model::{Node, Read};
use crate::solve::Task;

use super::resources::{direction, exact_stencils, is_counter, is_resource};
use super::variables::Variables;
use super::weights::Weights;

/// So few cells make too few boards for the trail to be worth forgetting.
const FEW_CELLS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Trail {
    /// In some [order](super::order) of the cells, no move changes a cell beyond the one where the piece ends, and the
    /// rules read no cell before the one where it starts. The trail is then never seen. The search checks this as it goes.
    Behind,
    /// The piece turns these kinds into ground, and never gains by coming back to a cell.
    ///
    /// Claim: for each start of a plan, the search has a position with the piece on the same cell, that costs no more
    /// and has used no more of any resource. Reason, by induction: if the last move ends on a cell where the piece has been,
    /// the position for that visit will do. Otherwise that cell is as it began, and no other cell
    /// of the trail bears on the move, so the search makes it too.
    Trodden(KindSet),
}

impl Trail {
    /// Whether there is one piece, and a trail to forget.
    pub fn is_left(task: &Task, variables: &Variables) -> bool {
        let board = &task.puzzle.start.board;
        let taken = task.write_set().removed.without(variables.underfoot());
        let mut actions = task.puzzle.model.actions.iter().zip(&variables.own_effects);
        board.count(variables.pieces) == 1
            && (variables.loses_marks || board.count(taken) > FEW_CELLS.min(task.options.patience))
            && actions.all(|(action, &own)| own == action.effects.len())
    }

    pub fn trodden(task: &Task, variables: &Variables, weights: &Weights) -> Option<Self> {
        let kinds = unseen_kinds(task, variables);
        (!kinds.is_empty() && is_worth_tracing(task) && goes_by_moves(task, weights))
            .then_some(())?;
        let planning = exact_stencils(task)?;
        let is_spent = |&var: &usize| match weights.accumulators.iter().position(|&it| it == var) {
            Some(place) => direction(planning, var).is_some_and(|sign| {
                weights.lines.iter().all(|it| it.per_unit[place].signum() * sign >= 0)
            }),
            None => is_resource(task, var),
        };
        let [piece, ground, trodden] =
            [variables.pieces, KindSet::of(variables.ground.kind()), kinds]
                .map(|kinds| planning.alphabet.of_kinds(kinds) & planning.live);
        let walker = Walker { piece, ground, trodden };
        // Kinds tell the trail from the ground, so each of these must be one tile.
        (piece.len() == 1
            && ground.len() == 1
            && planning.stencils.iter().all(|it| walker.steps_by(it))
            && task.write_set().vars.iter().all(is_spent))
        .then_some(Self::Trodden(kinds))
    }
}

/// The kinds that the piece takes, and that no goal or `never` tells from the ground.
fn unseen_kinds(task: &Task, variables: &Variables) -> KindSet {
    let (model, written) = (&task.puzzle.model, KindSet::of(variables.ground.kind()));
    let is_seen = |kind| {
        let step = WriteSet { removed: KindSet::of(kind), written, ..Default::default() };
        model.goals.iter().chain(&model.nevers).any(|it| it.reads(&|read| step.affects(read)))
    };
    let taken = task.write_set().removed.without(variables.underfoot());
    taken.iter().filter(|&kind| !is_seen(kind)).collect()
}

/// Whether the stencils may be mere steps. Those of moves that write sets would also be slow to trace.
fn is_worth_tracing(task: &Task) -> bool {
    let writes = task.write_set();
    writes.marks.is_empty()
        && writes.vars.iter().all(|&var| is_counter(task, var))
        && task.ir().actions.iter().all(|it| !Effect::any(&it.effects, Effect::writes_set))
}

/// Whether a score is only a sum over the moves, none of which is a gain by its cost.
fn goes_by_moves(task: &Task, weights: &Weights) -> bool {
    let is_position = |read: Read| {
        read.is_position() && !matches!(read, Read::Var(var) if weights.accumulators.contains(&var))
    };
    let objectives = &task.puzzle.model.ranking.objectives;
    weights.is_rising() && !objectives.iter().any(|it| it.value.reads(&is_position))
}

struct Walker {
    piece: SymbolSet,
    ground: SymbolSet,
    trodden: SymbolSet,
}

impl Walker {
    /// Whether a stencil at most takes the piece from its cell and puts it on another, and needs no third cell to be trodden.
    fn steps_by(&self, stencil: &Stencil) -> bool {
        let ends_as = |effect: &CellEffect, symbols| effect.map.image(effect.allowed) == symbols;
        let leaves =
            |effect: &CellEffect| effect.allowed == self.piece && ends_as(effect, self.ground);
        let is_step = match stencil.writes().collect_vec()[..] {
            [] => true,
            [only] => leaves(only),
            [a, b] => {
                [(a, b), (b, a)].iter().any(|(from, to)| leaves(from) && ends_as(to, self.piece))
            }
            _ => false,
        };
        let mut tests = stencil.effects.iter().filter(|it| it.map.is_identity());
        is_step
            && tests.all(|it| {
                (it.allowed & self.ground).is_empty() || (self.trodden - it.allowed).is_empty()
            })
    }
}
