//! Turns loops over cells into operations on whole sets, where the body asks of its cell only what sets it
//! and its neighbours are in.

use itertools::Itertools;

use crate::grid::{KindSet, Tile};
use crate::model::{Members, Slot, Type, Value};

use super::builder::Builder;
use super::{Expr, Loop, Op};

/// The most tiles for each of which a loop is written once.
const MAX_TILES: usize = 8;

impl Builder<'_> {
    /// `all c in S: c is T` is `no S & ~T`.
    pub(super) fn all_as_sets(&mut self, each: &Loop) -> Option<Expr> {
        let Loop { slot, domain, body } = each;
        (domain.ty() == Type::Cells && body.uses(*slot)).then_some(())?;
        let Some(passing) = self.satisfying(*slot, body) else { return self.tile_by_tile(each) };
        let others = self.complement(&passing);
        let failing = self.intersection(domain.clone(), others);
        Some(self.is_empty(failing))
    }

    /// A body that looks for its cell's like, as `region` does, may be one of sets once the tile is known.
    fn tile_by_tile(&mut self, Loop { slot, domain, body }: &Loop) -> Option<Expr> {
        let cell = self.intern(Op::Local(*slot, Type::Cell));
        let own = self.intern(Op::TileAt(cell));
        let alike = self.intern(Op::Holding(own.clone()));
        (!body.may_fail() && body.any(&|part| *part == alike)).then_some(())?;
        let kinds = domain.factors().into_iter().find_map(Expr::kinds).unwrap_or(self.all_kinds());
        let mut all = self.truth(true);
        for tile in self.few_tiles(kinds)? {
            let tile = self.intern(Op::Const(Value::Tile(tile)));
            let (body, holders) = (self.replaced(body, &own, &tile), self.make(Op::Holding(tile)));
            let domain = self.intersection(domain.clone(), holders);
            let case = self.all_as_sets(&Loop { slot: *slot, domain, body })?;
            all = self.and(all, case);
        }
        Some(all)
    }

    fn few_tiles(&self, kinds: KindSet) -> Option<Vec<Tile>> {
        let tile = |kind| match self.puzzle.model.kind(kind).members {
            Members::One(tile) => Some(tile),
            Members::Letters(_) | Members::Numbers(_) => None,
        };
        kinds.iter().map(tile).collect::<Option<Vec<_>>>().filter(|it| it.len() <= MAX_TILES)
    }

    /// `sum c in S: if c is T then 1 else 0` is `count(S & T)`.
    pub(super) fn sum_as_count(&mut self, Loop { slot, domain, body }: &Loop) -> Option<Expr> {
        (domain.ty() == Type::Cells).then_some(())?;
        let counted = match body.op() {
            Op::Const(Value::Number(1)) => domain.clone(),
            Op::If(it)
                if [&it.then, &it.otherwise].map(Expr::constant_number) == [Some(1), Some(0)] =>
            {
                let passing = self.satisfying(*slot, &it.test)?;
                self.intersection(domain.clone(), passing)
            }
            _ => return None,
        };
        Some(self.make(Op::Count(counted)))
    }

    /// The cells of the board of which a condition holds when they are in `slot`.
    pub(super) fn satisfying(&mut self, slot: Slot, condition: &Expr) -> Option<Expr> {
        (!condition.may_fail()).then_some(())?;
        match condition.op() {
            _ if !condition.uses(slot) => {
                let (all, none) = (self.board(), self.no_cells());
                Some(self.choice(condition.clone(), all, none))
            }
            Op::Not(inner) => self.satisfying(slot, inner).map(|set| self.complement(&set)),
            Op::And(left, right) => {
                let (left, right) = (self.satisfying(slot, left)?, self.satisfying(slot, right)?);
                Some(self.intersection(left, right))
            }
            Op::Equal(a, b) => self.equalling(slot, a, b).or_else(|| self.equalling(slot, b, a)),
            Op::Is { value, domain } if value.ty() == Type::Cell => {
                let value = self.intern(Op::Single(value.clone()));
                self.meeting(slot, [vec![&value], domain.factors()].concat())
            }
            Op::Some(set) => self.meeting(slot, set.factors()),
            _ => None,
        }
    }

    fn equalling(&mut self, slot: Slot, own: &Expr, other: &Expr) -> Option<Expr> {
        let op = match own.op() {
            _ if other.uses(slot) => return None,
            _ if own.is_local(slot) => Op::Single(other.clone()),
            Op::Coordinate { axis, of } if of.is_local(slot) => {
                Op::Line { axis: *axis, number: other.clone() }
            }
            _ => return None,
        };
        Some(self.make(op))
    }

    /// The cells for which these sets share a cell, if just one of the sets depends on them.
    fn meeting(&mut self, slot: Slot, factors: Vec<&Expr>) -> Option<Expr> {
        let (own, others): (Vec<_>, Vec<_>) = factors.into_iter().partition(|it| it.uses(slot));
        let target = self.product(others);
        self.preimage(slot, own.into_iter().exactly_one().ok()?, target)
    }

    /// The cells for which a set that is made from them has a cell of `target`.
    fn preimage(&mut self, slot: Slot, set: &Expr, target: Expr) -> Option<Expr> {
        match set.op() {
            Op::Single(cell) if cell.is_local(slot) => Some(target),
            Op::Single(cell) => match cell.op() {
                Op::Shift { cell, dir } if cell.is_local(slot) && !dir.uses(slot) => {
                    let back = self.opposite(dir.clone());
                    let dirs = self.only_dir(back);
                    Some(self.make(Op::Spread { set: target, dirs }))
                }
                _ => None,
            },
            Op::Spread { set, dirs } if !dirs.uses(slot) => {
                let dirs = self.each_dir(dirs, Self::opposite);
                let sources = self.make(Op::Spread { set: target, dirs });
                self.preimage(slot, set, sources)
            }
            // One flood backward from the target stands for one from each cell.
            Op::Flood { seeds, through, dirs }
                if !through.uses(slot) && !dirs.uses(slot) && dirs.ungated().1.is_empty() =>
            {
                let back = self.each_dir(dirs, Self::opposite);
                let entered = self.intersection(target.clone(), through.clone());
                let leading = self.flood_and_rim(entered, through.clone(), back);
                let sources = self.make(Op::Union(target, leading));
                self.preimage(slot, seeds, sources)
            }
            _ => None,
        }
    }
}
