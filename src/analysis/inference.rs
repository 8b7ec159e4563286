//! What kinds of tile cells can hold, as far as the rules alone tell.

use crate::grid::KindSet;
use crate::model::{
    Action, Any, Cells, Choice, Condition, Expr, Model, Node, OneCell, OneTile, Part, Slot, Tiles,
    Type,
};

/// The most cells of which something is remembered, which keeps a long condition quick.
const MAX_FACTS: usize = 300;

#[derive(Clone)]
pub struct Inference<'m> {
    pub model: &'m Model,
    /// The kinds that a board can ever hold.
    pub present: KindSet,
    /// Cells, snapshots and tiles, each with the kinds that it can hold or be.
    facts: Vec<(Any, KindSet)>,
}

impl<'m> Inference<'m> {
    pub fn new(model: &'m Model, present: KindSet) -> Self {
        Self { model, present, facts: Vec::new() }
    }

    /// What holds once an action's arguments have passed its domains and its guard.
    pub fn within(&self, action: &Action) -> Self {
        let mut inference = self.clone();
        for parameter in &action.parameters {
            inference.learn_member(parameter.slot, parameter.domain.part());
        }
        inference.assume(&action.guard);
        inference
    }

    /// Notes that a local name is one of a domain.
    pub fn learn_member(&mut self, slot: Slot, domain: Part) {
        let kinds = self.kinds(domain);
        self.learn(
            Any::local(slot, domain.ty().member().unwrap_or(Type::Unknown), domain.span()),
            kinds,
        );
        // A pattern's last cell is also known by its way from the first.
        if let Part::Cells(set) = domain
            && let Some(only) = set.factors()[0].single()
        {
            self.learn(only.clone().into(), kinds);
        }
    }

    /// Notes that a local name is a copy of a value.
    pub fn learn_copy(&mut self, slot: Slot, value: Part) {
        self.learn(Any::local(slot, value.ty(), value.span()), self.kinds(value));
    }

    /// Notes that a condition holds.
    pub fn assume(&mut self, condition: &Expr<Condition>) {
        for (cell, set) in condition.conjuncts().into_iter().filter_map(Expr::membership) {
            self.learn(cell.clone().into(), self.kinds(set.part()));
        }
    }

    fn learn(&mut self, value: Any, kinds: KindSet) {
        // One that reads the position may be another cell after the next effect.
        if self.facts.len() < MAX_FACTS && !value.reads_position() {
            self.facts.push((value, kinds));
        }
    }

    /// Notes that any cell may have come to hold one of these kinds.
    pub fn overwrite(&mut self, written: KindSet) {
        for (_, kinds) in self.facts.iter_mut().filter(|(value, _)| value.ty() != Type::Tile) {
            *kinds = *kinds | written;
        }
    }

    /// Forgets what is learnt in `inside`, which may not run.
    pub fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let known = self.facts.len();
        inside(self);
        self.facts.truncate(known);
    }

    /// The kinds that a cell or a set of cells can hold, or that a tile can be.
    pub fn kinds(&self, expr: Part) -> KindSet {
        let kinds = match expr {
            Part::Cells(set) => self.of_cells(set.form()),
            Part::Cell(cell) => match cell.form() {
                OneCell::If(choice) => self.either(choice),
                OneCell::Local(_)
                | OneCell::Input(_)
                | OneCell::At { .. }
                | OneCell::Shift { .. } => self.present,
            },
            Part::Tile(tile) => match tile.form() {
                OneTile::Const(tile) => KindSet::of(tile.kind()),
                OneTile::Member { kind, .. } => KindSet::of(*kind),
                OneTile::At { cell } => self.kinds(cell.part()),
                OneTile::If(choice) => self.either(choice),
                OneTile::Local(_) => self.model.all_kinds(),
            },
            Part::Tiles(tiles) => match tiles.form() {
                Tiles::Kinds(kinds) => *kinds,
                Tiles::If(choice) => self.either(choice),
                Tiles::Union { left, right } => self.kinds(left.part()) | self.kinds(right.part()),
                Tiles::Intersection { left, right } => {
                    self.kinds(left.part()) & self.kinds(right.part())
                }
                Tiles::Local(_) => self.model.all_kinds(),
            },
            Part::Number(_)
            | Part::Truth(_)
            | Part::Dir(_)
            | Part::Dirs(_)
            | Part::Range(_)
            | Part::Sets(_)
            | Part::List(_)
            | Part::Tuple(_) => self.present,
        };
        let facts = self.facts.iter().filter(|(value, _)| value.part() == expr);
        facts.fold(kinds, |kinds, &(_, known)| kinds & known)
    }

    fn either<F: crate::model::Typed>(&self, choice: &Choice<F>) -> KindSet {
        self.kinds(choice.then.part()) | self.kinds(choice.otherwise.part())
    }

    fn of_cells(&self, set: &Cells) -> KindSet {
        let of = |set: &Expr<Cells>| self.kinds(set.part());
        match set {
            Cells::Kinds(kinds) => *kinds & self.present,
            Cells::Single { cell } | Cells::Region { cell, .. } | Cells::Body { cell } => {
                self.kinds(cell.part())
            }
            Cells::Holding { tile } => self.kinds(tile.part()) & self.present,
            Cells::If(choice) => self.either(choice),
            Cells::Union { left, right } | Cells::Reach { seeds: left, through: right, .. } => {
                of(left) | of(right)
            }
            Cells::Intersection { left, right } => of(left) & of(right),
            Cells::Complement { set } => self.present.without(set.kinds().unwrap_or_default()),
            // A body may land on cells of its own.
            Cells::Landings(it) => {
                of(&it.onto) | self.kinds(it.from.part()) & self.model.rigid_kinds()
            }
            Cells::Local(_)
            | Cells::Mark(_)
            | Cells::Marked { .. }
            | Cells::Spread { .. }
            | Cells::Line { .. }
            | Cells::Ray { .. }
            | Cells::Between { .. }
            | Cells::Gather { .. }
            | Cells::Leaders => self.present,
        }
    }
}
