//! Sets of cells: each cell that may be in one, with when it is.

use itertools::{Either, Itertools};

use crate::grid::{Cell, Tile};
use crate::ir::{Expr, Op, Scalars};
use crate::solve::sat::Halt;
use crate::solve::sat::cases::{membership, united};
use crate::solve::sat::lit::{Cases, Lit, Members};

use super::{Binding, Encoder};

/// The only cells that matter, rising; or else all.
type Within<'w> = Option<&'w [u32]>;

impl Encoder<'_> {
    pub(super) fn cells(&mut self, set: &Expr, within: Within) -> Result<Members, Halt> {
        let geometry = self.geometry();
        let listed = |cells: &mut dyn Iterator<Item = Cell>| {
            let cells = cells.filter_map(|cell| geometry.index(cell)).sorted_unstable().dedup();
            cells.map(|index| (index as u32, Lit::TRUE)).collect()
        };
        let mut cells = match set.op() {
            Op::Local(slot, _) if let Binding::Cells(cells) = &self.locals[slot.index()] => {
                cells.to_vec()
            }

            Op::Kinds(kinds) if kinds.is_empty() => Members::new(),
            Op::If(choice) if let Some(holds) = self.fixed.holds(&choice.test) => {
                return self.cells(if holds { &choice.then } else { &choice.otherwise }, within);
            }
            Op::If(choice) => {
                self.by_ways(|it| it.branch(choice).and_then(|set| it.cells(set, within)))?
            }
            Op::Single(cell) => self.by_ways(|it| {
                Ok(it.index(cell)?.map(|index| (index, Lit::TRUE)).into_iter().collect())
            })?,
            Op::Union(left, right) => {
                let cells = [self.cells(left, within)?, self.cells(right, within)?].concat();
                united(&mut self.circuit, cells)
            }
            Op::Intersection(left, right) => self.intersection([left, right], within)?,
            Op::Complement(set) => {
                let others = self.cells(set, within)?;
                self.each_cell(within, |_, index| !membership(&others, index))
            }
            Op::Kinds(kinds) => self.each_cell(within, |it, index| {
                it.state_is(index, |state| kinds.contains(state.tile.kind()))
            }),
            Op::Marked { mark, value: None } => self.each_cell(within, |it, index| {
                it.mark_in(*mark, index).test(&mut it.circuit, Option::is_some)
            }),
            Op::Marked { mark, value: Some(value) } => {
                let wanted = self
                    .amount(value)?
                    .cases(&mut self.circuit)?
                    .map(&mut self.circuit, |&it| Some(it));
                self.each_cell(within, |it, index| {
                    it.mark_in(*mark, index).equals(&mut it.circuit, &wanted)
                })
            }
            Op::Holding(tile) => {
                let tiles = self.tile_cases(tile)?;
                self.holding(&tiles, within)
            }
            Op::Spread { set, dirs } => self.by_ways(|it| it.spread(set, dirs, within))?,
            Op::Line { axis, number } => self.by_ways(|it| {
                Ok(geometry
                    .line(*axis, it.number(number)?)
                    .map(|index| (index as u32, Lit::TRUE))
                    .collect())
            })?,
            Op::Ray { origin, dir } => {
                self.by_ways(|it| Ok(listed(&mut geometry.ray(it.cell(origin)?, it.dir(dir)?))))?
            }
            Op::Between { from, to } => self.by_ways(|it| {
                let (from, to) = (it.cell(from)?, it.cell(to)?);
                it.circuit.pay((to - from).reduced().1 as usize)?;
                Ok(listed(&mut from.between(to)))
            })?,
            Op::Flood { .. } => self.by_ways(|it| {
                let reach = it.flood(set)?;
                Ok(it.circuit.reached_cells(reach))
            })?,
            Op::Gather(each) => {
                let mut cells = Members::new();
                for (is_member, binding) in self.members(&each.domain)? {
                    self.bind(each.slot, binding);
                    let own = self.assuming(is_member, |it| it.cells(&each.body, within))?;
                    cells.extend(
                        own.into_iter()
                            .map(|(index, lit)| (index, self.circuit.and([is_member, lit]))),
                    );
                }
                united(&mut self.circuit, cells)
            }
            _ => return Err("a piece moves".into()),
        };
        self.circuit.pay(1 + cells.len())?;
        if let Some(within) = within {
            cells.retain(|member| within.binary_search(&member.0).is_ok());
        }
        Ok(cells)
    }

    pub(super) fn each_cell(
        &mut self,
        within: Within,
        mut test: impl FnMut(&mut Self, u32) -> Lit,
    ) -> Members {
        let indices = within.map_or(Either::Left(0..self.geometry().area() as u32), |it| {
            Either::Right(it.iter().copied())
        });
        self.circuit.owe(2 * indices.len(), 0);
        indices
            .map(|index| (index, test(self, index)))
            .filter(|member| member.1 != Lit::FALSE)
            .collect()
    }

    /// The set that `cells` gives on whichever way it goes.
    pub(super) fn by_ways(
        &mut self,
        cells: impl FnMut(&mut Self) -> Result<Members, Halt>,
    ) -> Result<Members, Halt> {
        let mut ways = self.split(Members::new(), cells)?.0;
        if ways.len() == 1 {
            return Ok(ways.remove(0).1);
        }
        let members =
            ways.iter().flat_map(|(way, cells)| cells.iter().map(move |member| (*way, member)));
        let members =
            members.map(|(way, &(index, lit))| (index, self.circuit.and([way, lit]))).collect();
        Ok(united(&mut self.circuit, members))
    }

    pub(super) fn holding(&mut self, tiles: &Cases<Tile>, within: Within) -> Members {
        self.each_cell(within, |it, index| match tiles.0[..] {
            [(_, tile)] => it.state_is(index, |state| state.tile == tile),
            _ => it.tile_in(index).equals(&mut it.circuit, tiles),
        })
    }

    fn intersection(&mut self, [a, b]: [&Expr; 2], within: Within) -> Result<Members, Halt> {
        let (few, other) = if a.is_sparse() || !b.is_sparse() { (a, b) } else { (b, a) };
        let few = self.cells(few, within)?;
        let mut cells =
            self.cells(other, Some(&few.iter().map(|member| member.0).collect_vec()))?;
        cells
            .iter_mut()
            .for_each(|(index, lit)| *lit = self.both(*index, [membership(&few, *index), *lit]));
        cells.retain(|member| member.1 != Lit::FALSE);
        Ok(cells)
    }

    /// Whether two things hold. Where both are about the state of this cell, that needs no gate.
    pub(super) fn both(&mut self, index: u32, lits: [Lit; 2]) -> Lit {
        match lits {
            _ if self.excludes(index, lits) => Lit::FALSE,
            [a, b] | [b, a] if self.excludes(index, [a, !b]) => a,
            _ => self.circuit.and(lits),
        }
    }

    /// Whether it is plain from the states of a cell that two things cannot both hold.
    pub fn excludes(&mut self, index: u32, [a, b]: [Lit; 2]) -> bool {
        let states = self.states(index).0;
        let is_state = |lit| states.iter().any(|case| case.0 == lit);
        a == !b || [a, b].contains(&Lit::FALSE) || a != b && is_state(a) && is_state(b)
    }

    /// Within `split`.
    fn spread(&mut self, set: &Expr, dirs: &Expr, within: Within) -> Result<Members, Halt> {
        let (dirs, geometry) = (&self.dirs(dirs)?, self.geometry());
        let steps = |index: u32, sign: i32| {
            let cell = geometry.cell(index as usize);
            dirs.iter().filter_map(move |&dir| Some(geometry.neighbour(cell, dir * sign)? as u32))
        };
        let sources = within.filter(|_| !set.is_sparse());
        let sources = sources.map(|it| {
            it.iter().flat_map(|&at| steps(at, -1)).sorted_unstable().dedup().collect_vec()
        });
        let cells = self.cells(set, sources.as_deref())?;
        self.circuit.pay(cells.len() * dirs.len())?;
        let next =
            cells.iter().flat_map(|&(index, lit)| steps(index, 1).map(move |next| (next, lit)));
        let next =
            next.filter(|member| within.is_none_or(|it| it.binary_search(&member.0).is_ok()));
        Ok(united(&mut self.circuit, next.collect()))
    }
}
