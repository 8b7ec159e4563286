//! Leaves out the parts of an action that cannot be traced, so that its stencils allow every move
//! that it does, and more.

use crate::analysis::{CellEffect, Inference, Map, Stencil, WriteSet};
use crate::diagnostic::Span;
use crate::grid::Dir;
use crate::model::{Action, ActionId, Effect, Model, Node};

use super::Tracer;

/// A part of an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Parameter(usize),
    /// One of the conditions that must all hold.
    Guard(usize),
    Cost,
    Effect(usize),
    /// All that it does with changing marks.
    Marks,
}

/// A part that stencils leave out.
#[derive(Clone, Debug)]
pub struct Gap {
    pub action: ActionId,
    pub span: Span,
    /// Completes "the action …".
    pub why: &'static str,
    pub stage: Stage,
}

/// What is left out of the action at hand.
#[derive(Clone, Default)]
pub struct Relaxation {
    /// Conditions that are taken to hold, and a cost that is taken for 0.
    skipped: Vec<Stage>,
    /// The first of the effects that are known only by their write set.
    pub tail: Option<usize>,
    /// Whether even its parameters cannot be traced.
    pub is_whole: bool,
}

impl Stage {
    pub fn span(self, action: &Action) -> &Span {
        match self {
            Self::Parameter(place) => action.parameters[place].domain.span(),
            Self::Guard(place) => &action.guard.conjuncts()[place].span,
            Self::Cost => &action.cost.span,
            Self::Marks => &action.span,
            Self::Effect(place) => action.effects[place].span().unwrap_or(&action.span),
        }
    }
}

impl Gap {
    pub fn reason(&self, model: &Model) -> String {
        format!("`{}` {}", model.action(self.action).name.text(), self.why)
    }
}

impl Relaxation {
    pub fn leave_out(&mut self, stage: Stage, action: &Action) {
        match stage {
            Stage::Effect(place) if !matches!(action.effects[place], Effect::Require(_)) => {
                self.tail = Some(place)
            }
            Stage::Guard(_) | Stage::Cost | Stage::Effect(_) if !self.skips(stage) => {
                self.skipped.push(stage)
            }
            _ => (self.is_whole, self.tail) = (true, Some(0)),
        }
    }

    pub fn skips(&self, stage: Stage) -> bool {
        self.skipped.contains(&stage)
    }
}

impl Tracer<'_> {
    /// For what the tail of an action may do: free moves that turn any tile that it may remove into
    /// any that it may write. None if symbols cannot say what it does, or if it may break a body,
    /// since tracing takes bodies to be whole.
    pub(super) fn loose_stencils(
        &self,
        id: ActionId,
        inference: &Inference,
    ) -> Option<Vec<Stencil>> {
        let Some(first) = self.relaxation.tail else { return Some(Vec::new()) };
        let action = self.puzzle.model.action(id);
        let write_set = WriteSet::of_effects(inference, action, first..action.effects.len());
        let restores =
            Effect::any(&action.effects[first..], |it| matches!(it, Effect::Restore { .. }));
        let allowed = self.alphabet.of_kinds(write_set.removed);
        let stencil = |new| Stencil {
            action: id,
            args: Default::default(),
            cost: 0,
            effects: vec![CellEffect {
                offset: Dir::ZERO,
                allowed,
                map: Map::new(allowed, |_| new),
            }],
            counters: Vec::new(),
            anchors: None,
            is_loose: true,
        };
        let stencils = self.alphabet.of_kinds(write_set.written).iter().map(stencil);
        let breaks_bodies = write_set.breaks_bodies && !self.puzzle.shapes.is_empty();
        (!restores && !breaks_bodies).then(|| stencils.filter(Stencil::has_effect).collect())
    }
}
