//! `regions`. In general each cell may be the first of a region, which is a flood from it. That is slow, so the goals
//! are asked what regions a won position can have, and only those are listed.
//!
//! Claim: if each cell lies in a listed region, the list is exact; and in a won position each does. Reason: a set is
//! listed only where it is a region, no two regions overlap, and the premises hold of every region of a won position.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::engine::{Collection, Selection};
use crate::grid::Dir;
use crate::ir::{Expr, Loop, Op, mistyped};
use crate::model::Value;
use crate::solve::sat::Halt;
use crate::solve::sat::cases::membership;
use crate::solve::sat::division::Division;
use crate::solve::sat::gate::{Gate, Reach};
use crate::solve::sat::lit::{Lit, Members};

use super::candidates::candidates;
use super::numbers::SMALL_FLOOD;
use super::premises::Premises;
use super::{Binding, Encoder, Family};

/// The loop, if a goal is about every region.
pub fn each_region(goal: &Expr) -> Option<&Loop> {
    let Op::All(each) = goal.op() else { return None };
    matches!(each.domain.op(), Op::Regions { .. }).then_some(each)
}

/// The cells and the steps, if a goal says that the value of each of those cells is the size of its region.
pub fn sizes_regions(goal: &Expr) -> Option<(&Expr, Vec<Dir>)> {
    let Op::All(Loop { slot, domain, body }) = goal.op() else { return None };
    let Op::Equal(a, b) = body.op() else { return None };
    let ((Op::Count(region), Op::ValueOf(tile)) | (Op::ValueOf(tile), Op::Count(region))) =
        (a.op(), b.op())
    else {
        return None;
    };
    let Op::Flood { seeds, through, dirs } = region.op() else { return None };
    let dirs: Vec<_> = dirs.constant_list()?.iter().filter_map(|it| it.as_dir()).collect();
    let is_own = matches!(tile.op(), Op::TileAt(cell) if cell.is_local(*slot) && seeds.single() == Some(cell));
    let is_alike = *through.op() == Op::Holding(tile.clone());
    (is_own && is_alike && dirs.iter().all(|&dir| dirs.contains(&-dir))).then_some((domain, dirs))
}

impl Encoder<'_> {
    /// Within `split`.
    pub(super) fn regions(&mut self, expr: &Expr) -> Result<Family, Halt> {
        if let Some(listed) = self.listed.get(expr) {
            return Ok(listed.clone());
        }
        let steps = self.region_steps(expr)?;
        let firsts = steps.seeds.iter().map(|seed| seed.0 as usize).collect_vec();
        self.floods_from(&steps, &firsts, |_| None)
    }

    /// Within `split`: a flood whose seeds are all the cells of the set.
    pub(super) fn region_steps(&mut self, regions: &Expr) -> Result<Reach, Halt> {
        let Op::Regions { set, dirs } = regions.op() else { mistyped(regions) };
        let cells = self.cells(set, None)?;
        self.reach_over(cells.clone(), &cells, dirs)
    }

    /// The region of each anchor that has no earlier one. `most` bounds its size, if it can have no other.
    fn floods_from(
        &mut self,
        steps: &Reach,
        anchors: &[usize],
        most: impl Fn(usize) -> Option<i64>,
    ) -> Result<Family, Halt> {
        let mut family = Family::new();
        for (place, &anchor) in anchors.iter().enumerate() {
            let is_in = steps.through[anchor];
            let flood = Reach { seeds: vec![(anchor as u32, is_in)], ..steps.clone() };
            let (cells, earlier) =
                match most(anchor).filter(|&most| i128::from(most) <= SMALL_FLOOD) {
                    Some(most) => (self.circuit.small_flood(flood, most.max(1) as usize)?, &[][..]),
                    None => (self.circuit.reached_cells(flood), &anchors[..place]),
                };
            let is_first = self
                .circuit
                .and(earlier.iter().map(|&it| !membership(&cells, it as u32)).chain([is_in]));
            family.extend((is_first != Lit::FALSE).then(|| (is_first, cells.into())));
            self.circuit.pay(place)?;
        }
        Ok(family)
    }

    /// Lists the regions that these goals allow, and returns whether each cell lies in one of those.
    pub fn list_regions(&mut self, goals: &[&Loop]) -> Result<Lit, Halt> {
        let regions = &goals[0].domain;
        let Some(steps) = self.only_way(|it| it.region_steps(regions))? else {
            return Ok(Lit::TRUE);
        };
        let premises = Premises::of(goals, &mut self.fixed, self.circuit.geometry);
        let family = match (candidates(&premises, &steps, &self.circuit)?, premises.anchors()) {
            (Some(sets), _) => sets
                .into_iter()
                .filter_map(|set| self.candidate(set, &steps, goals).transpose())
                .try_collect()?,
            (None, Some((anchors, is_alone))) => self.floods_from(&steps, &anchors, |it| {
                premises.most_cells_at(it, &anchors).filter(|_| is_alone)
            })?,
            (None, None) => return Ok(Lit::TRUE),
        };
        let mut ways = steps
            .through
            .iter()
            .map(|&is_in| vec![!is_in])
            .take(self.geometry().area())
            .collect_vec();
        for (is_region, cells) in &family {
            cells.iter().for_each(|&(index, lit)| {
                ways[index as usize].push(self.circuit.and([*is_region, lit]))
            });
        }
        self.listed.insert(regions.clone(), family);
        let covered = ways.into_iter().map(|ways| self.circuit.or(ways)).collect_vec();
        Ok(self.circuit.and(covered))
    }

    /// What is the same whichever way the position goes.
    pub(super) fn only_way<T: Clone>(
        &mut self,
        mut inside: impl FnMut(&mut Self) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        let ways = self.split(None, |it| inside(it).map(Some))?;
        Ok(ways.0.into_iter().exactly_one().ok().and_then(|way| way.1))
    }

    /// A variable that holds only where a set is a region, unless the goals rule that out.
    fn candidate(
        &mut self,
        set: Vec<usize>,
        steps: &Reach,
        goals: &[&Loop],
    ) -> Result<Option<(Lit, Rc<Members>)>, Halt> {
        let members = Rc::new(set.iter().map(|&index| (index as u32, Lit::TRUE)).collect_vec());
        let Some(implied) = self.implied(&set, &members, goals)? else { return Ok(None) };
        let (geometry, mut parts, mut is_open) = (self.geometry(), Vec::new(), true);
        for &index in &set {
            parts.push(steps.through[index]);
            for (next, gate) in steps.arcs(geometry, index) {
                match set.binary_search(&next) {
                    Ok(_) => is_open &= gate == Lit::TRUE || implied.contains(&gate),
                    Err(_) => parts.push(!self.circuit.and([gate, steps.through[next]])),
                }
            }
        }
        self.circuit.pay(8 * set.len())?;
        let is_joined = steps.flood(geometry, ([set[0]], 1), |it| {
            it >= geometry.area() || set.binary_search(&it).is_ok()
        });
        if !is_open {
            parts.push(self.joined_within(&set, steps)?);
        } else if !set.iter().all(|&index| is_joined.contains(index)) {
            return Ok(None);
        }
        let (is_region, variable) = (self.circuit.and(parts), self.circuit.variable());
        let axiom = self.circuit.or([!variable, is_region]);
        self.circuit.axioms.push(axiom);
        Ok((is_region != Lit::FALSE).then_some((variable, members)))
    }

    /// The literals that the goals need if a set is a region, unless they cannot hold then.
    fn implied(
        &mut self,
        set: &[usize],
        members: &Rc<Members>,
        goals: &[&Loop],
    ) -> Result<Option<FxHashSet<Lit>>, Halt> {
        let (known, mut pending) = (Collection::Sets(vec![Selection::Few(set.into())]), Vec::new());
        // A fault here is met again when the goals are evaluated.
        let faults = self.faults.len();
        for goal in goals {
            self.bind(goal.slot, Binding::Cells(members.clone()));
            self.fixed.bind_member(goal.slot, &known, Value::Number(0));
            pending.push(self.condition(&goal.body)?);
            self.fixed.unbind(goal.slot);
            if pending.contains(&Lit::FALSE) && self.faults.len() == faults {
                return Ok(None);
            }
        }
        self.faults.truncate(faults);
        let mut implied = FxHashSet::default();
        while let Some(lit) = pending.pop() {
            if implied.insert(lit)
                && lit.is_positive()
                && let Gate::And(inputs) = self.circuit.gate(lit)
            {
                pending.extend(inputs.iter());
            }
        }
        Ok(Some(implied))
    }

    /// Whether the gates between the cells of a set join them all.
    fn joined_within(&mut self, set: &[usize], steps: &Reach) -> Result<Lit, Halt> {
        let (geometry, mut reached) =
            (self.geometry(), (0..set.len()).map(|place| Lit::from(place == 0)).collect_vec());
        for _ in 1..set.len() {
            for (place, &index) in set.iter().enumerate() {
                let inner = steps.arcs(geometry, index).filter_map(|(next, gate)| {
                    Some([reached[set.binary_search(&next).ok()?], gate])
                });
                let ways =
                    inner.map(|way| self.circuit.and(way)).chain([reached[place]]).collect_vec();
                reached[place] = self.circuit.or(ways);
            }
            self.circuit.pay(set.len())?;
        }
        Ok(self.circuit.and(reached))
    }

    /// A variable that holds only where the value of each of some cells is the size of its region.
    pub fn division(&mut self, cells: &Expr, dirs: Vec<Dir>) -> Result<Lit, Halt> {
        let (sized, whole) = (self.cells(cells, None)?, self.circuit.variable());
        let tiles = (0..self.geometry().area() as u32).map(|index| self.tile_in(index)).collect();
        let sized = self.everywhere(&sized);
        self.circuit.divisions.push(Rc::new(Division { whole, tiles, sized, dirs }));
        Ok(whole)
    }
}
