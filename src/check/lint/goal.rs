//! Goals that no move brings nearer.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic};
use crate::grid::KindSet;
use crate::model::{Effect, Expr, Form, Model, Op};

use super::bounds::Bounds;

/// All that moves can change.
#[derive(Default)]
struct Changes {
    /// The kinds that a cell can gain or lose.
    kinds: KindSet,
    vars: FxHashSet<usize>,
}

pub fn goals(bounds: &Bounds) -> impl Iterator<Item = Diagnostic> {
    let changes = Changes::of(bounds);
    bounds.model.goals.iter().filter_map(move |goal| {
        let (message, label, help) = match bounds.truth(goal) {
            Some(false) => ("this goal can never be reached", "this never holds", ONE_TILE),
            Some(true) => ("this goal is always met", "this always holds", ONE_TILE),
            None if !goal.mentions(&|op| changes.affect(op)) && !is_switch(goal) => (
                "no move affects this goal",
                "this stays as it starts",
                "add a move that changes what it names; \
                 a piece captures only what its `onto` allows",
            ),
            None => return None,
        };
        Some(Diagnostic::warning(Code::StaticGoal, message).label(&goal.span, label).help(help))
    })
}

/// The kinds that a move may put on a cell or take off one.
pub fn changing_kinds(model: &Model) -> KindSet {
    Changes::of(&Bounds::new(model)).kinds
}

const ONE_TILE: &str =
    "a cell holds exactly one tile; for what lies under the tiles, declare a `mark`";

/// A goal that a `const` has turned on or off.
fn is_switch(goal: &Expr) -> bool {
    goal.constant().is_some()
}

impl Changes {
    /// What an argument held before the move is bound enough: if an earlier effect has since
    /// written that cell, its new kind is already counted.
    fn of(bounds: &Bounds) -> Self {
        let mut changes = Self::default();
        for action in &bounds.model.actions {
            let mut bounds = bounds.within(action);
            Effect::walk(&action.effects, &mut |effect| {
                changes.note(effect, action.form, &mut bounds)
            });
        }
        changes
    }

    fn note(&mut self, effect: &Effect, form: Form, bounds: &mut Bounds) {
        let local = |slot, like: &Expr| Expr::leaf(Op::Local(slot), like.ty, &like.span);
        let kinds = match effect {
            Effect::Becomes { cells: a, tile: b } | Effect::Swap(a, b) => {
                bounds.kinds(a) | bounds.kinds(b)
            }
            Effect::Cycles { tiles, .. } => bounds.kinds_of_any(tiles),
            // The rest of a body may land on anything.
            Effect::Move { .. }
                if form != Form::Piece && !bounds.model.rigid_kinds().is_empty() =>
            {
                bounds.present
            }
            Effect::Move { from, to, leaving, .. } => {
                bounds.kinds(from) | bounds.kinds(to) | bounds.kinds(leaving)
            }
            Effect::Restore { .. } => bounds.present,
            Effect::Assign { var, .. } => return self.vars.extend([*var]),
            Effect::Let { slot, value }
            | Effect::For { slot, domain: value, .. }
            | Effect::Scan { slot, cells: value, .. } => {
                return bounds.learn(&local(*slot, value), value);
            }
            _ => return,
        };
        self.kinds = self.kinds | kinds;
    }

    fn affect(&self, op: &Op) -> bool {
        match *op {
            Op::Var(var) => self.vars.contains(&var),
            Op::Kinds(kinds) => {
                !(self.kinds & kinds).is_empty() && !self.kinds.without(kinds).is_empty()
            }
            Op::Matches(_) | Op::TileAt | Op::Holding | Op::Region | Op::Body => {
                !self.kinds.is_empty()
            }
            _ => false,
        }
    }
}
