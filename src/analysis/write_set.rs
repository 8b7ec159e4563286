//! All that effects may change, however they go.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::engine::Puzzle;
use crate::grid::KindSet;
use crate::model::{Action, Carry, Effect, Model, Node, Part, Read, Shift};

use super::Inference;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WriteSet {
    /// The kinds that a cell may lose, and those that it may gain.
    pub removed: KindSet,
    pub written: KindSet,
    pub vars: BTreeSet<usize>,
    pub marks: BTreeSet<usize>,
    /// Whether a rigid body may lose some of its cells and not all.
    pub breaks_bodies: bool,
}

/// Follows one action's effects.
struct Survey<'a> {
    action: &'a Action,
    write_set: WriteSet,
    /// All that the action writes, which a loop may have done before any of its turns.
    written: KindSet,
}

impl WriteSet {
    /// Of every action, where the board holds only the kinds that `inference` allows.
    pub fn of_rules(inference: &Inference) -> Self {
        let of_action = |it: &Action| Self::of_effects(inference, it, 0..it.effects.len());
        inference.model.actions.iter().map(of_action).fold(Self::default(), Self::union)
    }

    /// Of every action on any board.
    pub fn of_model(model: &Model) -> Self {
        Self::of_rules(&Inference::new(model, model.all_kinds()))
    }

    /// Of every action on this puzzle, with the kinds that its board can come to hold.
    pub fn of_puzzle(puzzle: &Puzzle) -> (Self, Inference<'_>) {
        let (model, board) = (&puzzle.model, &puzzle.start.board);
        let mut present =
            model.all_kinds().iter().filter(|&it| board.count(KindSet::of(it)) > 0).collect();
        loop {
            let inference = Inference::new(model, present);
            let write_set = Self::of_rules(&inference);
            if std::mem::replace(&mut present, inference.present | write_set.written) == present {
                return (write_set, inference);
            }
        }
    }

    /// Of the effects of an action in these places.
    pub fn of_effects(inference: &Inference, action: &Action, places: Range<usize>) -> Self {
        let mut survey = Survey { action, write_set: Self::default(), written: KindSet::default() };
        let is_void =
            |domain: Part| matches!(domain, Part::Cells(_)) && inference.kinds(domain).is_empty();
        if action.parameters.iter().any(|parameter| is_void(parameter.domain.part())) {
            return survey.write_set;
        }
        loop {
            let (mut inference, written) = (inference.within(action), survey.written);
            survey.block(&action.effects[..places.start], &mut inference);
            survey.write_set = Self::default();
            survey.block(&action.effects[places.clone()], &mut inference);
            if survey.written == written {
                return survey.write_set;
            }
        }
    }

    /// The kinds that a cell may gain or lose.
    pub fn kinds(&self) -> KindSet {
        self.removed | self.written
    }

    /// Whether the effects can change something that an expression reads.
    pub fn affects(&self, read: Read) -> bool {
        match read {
            Read::Var(var) => self.vars.contains(&var),
            Read::ChangingMark(mark) => self.marks.contains(&mark),
            Read::Kinds(kinds) => {
                !(self.kinds() & kinds).is_empty() && !self.kinds().without(kinds).is_empty()
            }
            other => other.is_position() && !self.kinds().is_empty(),
        }
    }

    pub fn union(mut self, other: Self) -> Self {
        (self.removed, self.written) = (self.removed | other.removed, self.written | other.written);
        self.vars.extend(other.vars);
        self.marks.extend(other.marks);
        self.breaks_bodies |= other.breaks_bodies;
        self
    }
}

impl Survey<'_> {
    fn block(&mut self, effects: &[Effect], inference: &mut Inference) {
        effects.iter().for_each(|effect| self.effect(effect, inference));
    }

    fn effect(&mut self, effect: &Effect, inference: &mut Inference) {
        let kinds = |part: Part| inference.kinds(part);
        match effect {
            Effect::Becomes { cells, tile } => {
                self.write(kinds(cells.part()), kinds(tile.part()), inference)
            }
            Effect::Cycles { cells, tiles } => {
                let cycle =
                    tiles.iter().fold(KindSet::default(), |all, tile| all | kinds(tile.part()));
                self.write(cycle & kinds(cells.part()), cycle, inference);
            }
            Effect::Swap(a, b) => {
                let both = kinds(a.part()) | kinds(b.part());
                self.write(both, both, inference);
            }
            Effect::Move(carry) => self.carry(carry, inference),
            Effect::Shift(Shift { cells, leaving, .. }) => {
                let written = kinds(cells.part()) | kinds(leaving.part());
                self.write(inference.present, written, inference);
            }
            Effect::Rotate { cells, .. } => {
                self.write(kinds(cells.part()), kinds(cells.part()), inference)
            }
            Effect::Mark { mark, .. } => self.write_set.marks.extend([mark.index]),
            Effect::Restore { .. } => {
                self.write(inference.present, inference.model.all_kinds(), inference)
            }
            Effect::Assign { var, .. } => self.write_set.vars.extend([*var]),
            Effect::Let { slot, value } => inference.learn_copy(*slot, value.part()),
            Effect::Require(condition) => inference.assume(condition),
            Effect::If { condition, then, otherwise } => {
                inference.scoped(|inference| {
                    inference.assume(condition);
                    self.block(then, inference);
                });
                inference.scoped(|inference| self.block(otherwise, inference));
            }
            Effect::For { slot, domain, body } => {
                // A loop over one cell has no earlier turn.
                let is_single =
                    domain.cells().is_some_and(|set| set.factors()[0].single().is_some());
                if domain.cells().is_none_or(|set| !kinds(set.part()).is_empty()) {
                    inference.scoped(|inference| {
                        inference.learn_member(*slot, domain.part());
                        inference.overwrite(if is_single {
                            KindSet::default()
                        } else {
                            self.written
                        });
                        self.block(body, inference);
                    });
                }
            }
            Effect::Pass(pass) if kinds(pass.starts.part()).is_empty() => {}
            Effect::Pass(pass) => inference.scoped(|inference| {
                inference.overwrite(self.written);
                inference.learn_member(pass.pattern.from, pass.starts.part());
                self.block(&pass.body, inference);
            }),
            Effect::Repeat { body, .. } | Effect::OnCapture { body, .. } => {
                inference.scoped(|inference| {
                    inference.overwrite(self.written);
                    self.block(body, inference);
                })
            }
        }
    }

    fn carry(&mut self, carry: &Carry, inference: &mut Inference) {
        let [moved, leaving] =
            [carry.from.part(), carry.leaving.part()].map(|it| inference.kinds(it));
        let is_own = matches!(self.action.effects.first(), Some(Effect::Move(first)) if std::ptr::eq(first, carry));
        let under = match self.action.landings() {
            Some(landings) if is_own => inference.kinds(landings.onto.part()),
            // The rest of a body may land on anything.
            _ if !(moved & inference.model.rigid_kinds()).is_empty() => inference.present,
            _ => inference.kinds(carry.to.part()),
        };
        self.write_set.removed = self.write_set.removed | moved;
        self.note(under, moved | leaving, inference);
    }

    /// Cells that hold `removed`, if there can be any, come to hold `written`.
    fn write(&mut self, removed: KindSet, written: KindSet, inference: &mut Inference) {
        if !removed.is_empty() {
            self.note(removed, written, inference);
        }
    }

    fn note(&mut self, removed: KindSet, written: KindSet, inference: &mut Inference) {
        let write_set = &mut self.write_set;
        (write_set.removed, write_set.written) =
            (write_set.removed | removed, write_set.written | written);
        write_set.breaks_bodies |= !(removed & inference.model.rigid_kinds()).is_empty();
        self.written = self.written | written;
        inference.overwrite(written);
    }
}
