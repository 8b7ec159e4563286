//! What quantifiers and parameters go through.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::engine::Collection;
use crate::grid::{Geometry, Tile};
use crate::ir::{Expr, Op, Scalars, mistyped};
use crate::model::{Type, Value};
use crate::solve::sat::Halt;
use crate::solve::sat::cases::membership;
use crate::solve::sat::lit::{Cases, Lit, Members};
use crate::sorting::Ordered;

use super::{Binding, Encoder, Family};

/// The most numbers in a range that is gone through.
const MAX_RANGE: usize = 1 << 20;

impl Binding {
    pub fn value(&self) -> Option<Value> {
        if let Self::Value(value) = *self { Some(value) } else { None }
    }
}

impl Encoder<'_> {
    /// What may be in a domain, in order, each with when it is.
    pub fn members(&mut self, domain: &Expr) -> Result<Vec<(Lit, Binding)>, Halt> {
        let geometry = self.geometry();
        Ok(match domain.ty() {
            Type::Cells => {
                let cell = |index: u32| Binding::Value(Value::Cell(geometry.cell(index as usize)));
                self.cells(domain, None)?
                    .into_iter()
                    .map(|(index, lit)| (lit, cell(index)))
                    .collect()
            }
            Type::Sets => self
                .sets(domain)?
                .into_iter()
                .map(|(lit, set)| (lit, Binding::Cells(set)))
                .collect(),
            _ => {
                let ways =
                    self.split(Collection::Values(SmallVec::new()), |it| it.collection(domain))?;
                let members = ways
                    .iter()
                    .flat_map(|(way, all)| all.iter(geometry).map(|value| (value, *way)));
                let members = members.ordered().collect_vec();
                self.circuit.pay(members.len())?;
                let member = |alike: &[(Value, Lit)]| {
                    let own = alike.iter().map(|it| it.1);
                    let lit =
                        if own.len() == ways.len() { Lit::TRUE } else { self.circuit.or(own) };
                    (lit, Binding::Value(alike[0].0))
                };
                members.chunk_by(|a, b| a.0 == b.0).map(member).collect()
            }
        })
    }

    /// Within `split`: the members of a domain that has no cells in it.
    fn collection(&mut self, domain: &Expr) -> Result<Collection, Halt> {
        match self.plain_members(domain)? {
            Collection::Range(range) if range.size_hint().0 > MAX_RANGE => {
                Err("a range is too long to write out".into())
            }
            members => Ok(members),
        }
    }

    /// Within `split`: a value as it is now.
    pub(super) fn snapshot(&mut self, value: &Expr) -> Result<Binding, Halt> {
        Ok(match value.ty() {
            Type::Cells => Binding::Cells(self.cells(value, None)?.into()),
            Type::Sets => Binding::Sets(self.sets(value)?),
            _ => Binding::Value(self.scalar(value)?),
        })
    }

    fn sets(&mut self, expr: &Expr) -> Result<Family, Halt> {
        let ways = self.split(Family::new(), |it| it.family(expr))?;
        let sets = ways.iter().flat_map(|(way, sets)| sets.iter().map(move |set| (*way, set)));
        Ok(sets.map(|(way, (lit, set))| (self.circuit.and([way, *lit]), set.clone())).collect())
    }

    /// Within `split`.
    fn family(&mut self, expr: &Expr) -> Result<Family, Halt> {
        let geometry = self.geometry();
        let fixed = |cells: Vec<usize>| {
            let members = cells.into_iter().sorted_unstable().map(|at| (at as u32, Lit::TRUE));
            (Lit::TRUE, Rc::new(members.collect()))
        };
        let sets = match expr.op() {
            Op::Local(slot, _) if let Binding::Sets(sets) = &self.locals[slot.index()] => {
                sets.clone()
            }

            Op::If(choice) => self.branch(choice).and_then(|it| self.family(it))?,
            Op::Lines { dirs } => self
                .dirs(dirs)?
                .into_iter()
                .flat_map(|dir| geometry.lines(dir))
                .map(fixed)
                .collect(),
            Op::Blocks { rows, cols } => {
                let mut side =
                    |length| Geometry::block_side(self.number(length)?).ok_or(Halt::Fault);
                geometry.blocks(side(rows)?, side(cols)?).into_iter().map(fixed).collect()
            }
            Op::ByValue(mark) => return Ok(self.each_value(|it, index| it.mark_in(*mark, index))),
            Op::ByTile(kinds) => {
                let key = |tile: &Tile| kinds.contains(tile.kind()).then_some(*tile);
                return Ok(self.each_value(|it, index| it.tile_in(index).map(&mut it.circuit, key)));
            }
            Op::Regions { .. } => return self.regions(expr),
            Op::Union(left, right) => [self.family(left)?, self.family(right)?].concat(),
            _ => mistyped(expr),
        };
        self.without_repeats(sets)
    }

    fn each_value<T: Ord>(
        &mut self,
        values: impl Fn(&mut Self, u32) -> Cases<Option<T>>,
    ) -> Family {
        let mut sets = BTreeMap::<T, Members>::default();
        for index in 0..self.geometry().area() as u32 {
            for (lit, value) in values(self, index).0 {
                if let Some(value) = value {
                    sets.entry(value).or_default().push((index, lit));
                }
            }
        }
        let with_presence = |set: Members| (self.circuit.or(set.iter().map(|it| it.1)), set.into());
        sets.into_values().map(with_presence).collect()
    }

    fn without_repeats(&mut self, sets: Family) -> Result<Family, Halt> {
        let mut kept = Family::new();
        for (lit, set) in &sets {
            let mut is_new = *lit;
            for (earlier, other) in &kept {
                let is_same = self.is_same_set(set, other);
                let repeats = self.circuit.and([*earlier, is_same]);
                is_new = self.circuit.and([is_new, !repeats]);
            }
            self.circuit.pay(set.len() + 4 * kept.len())?;
            kept.extend((is_new != Lit::FALSE).then(|| (is_new, set.clone())));
        }
        Ok(kept)
    }

    fn is_same_set(&mut self, a: &Members, b: &Members) -> Lit {
        let mut is_same = Lit::TRUE;
        for (own, other) in [(a, b), (b, a)] {
            for &(index, lit) in own {
                let is_shared = self.circuit.or([!lit, membership(other, index)]);
                is_same = self.circuit.and([is_same, is_shared]);
                if is_same == Lit::FALSE {
                    return is_same;
                }
            }
        }
        is_same
    }
}
