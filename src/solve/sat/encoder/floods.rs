//! Floods, and sets that must be in one piece.

use std::rc::Rc;

use itertools::Itertools;

use crate::grid::{CellSet, Dir};
use crate::ir::{Expr, Op, Scalars, mistyped};
use crate::solve::sat::Halt;
use crate::solve::sat::cases::membership;
use crate::solve::sat::gate::Reach;
use crate::solve::sat::linear_expr::LinearExpr;
use crate::solve::sat::lit::{Lit, Members};
use crate::solve::sat::reach::is_one_way;

use super::Encoder;

pub fn is_flood(set: &Expr) -> bool {
    matches!(set.op(), Op::Flood { .. })
}

/// The flood whose cells a number counts.
pub fn counted_flood(number: &Expr) -> Option<&Expr> {
    if let Op::Count(set) = number.op() { Some(set).filter(|it| is_flood(it)) } else { None }
}

/// The floods that are joined into a set by `&`, `|` and `~`.
fn floods_in(set: &Expr) -> Vec<&Expr> {
    match set.op() {
        Op::Union(left, right) | Op::Intersection(left, right) => {
            [floods_in(left), floods_in(right)].concat()
        }
        Op::Complement(set) => floods_in(set),
        _ => Vec::from_iter(is_flood(set).then_some(set)),
    }
}

impl Encoder<'_> {
    /// A literal for every cell.
    fn everywhere(&mut self, cells: &Members) -> Rc<[Lit]> {
        let mut lits = vec![Lit::FALSE; self.cells.len()];
        cells.iter().for_each(|&(index, lit)| lits[index as usize] = lit);
        self.circuit.owe(lits.len() / 8, 0);
        lits.into()
    }

    /// Within `split`: what a flood is made of.
    pub(super) fn flood(&mut self, set: &Expr) -> Result<Reach, Halt> {
        let Op::Flood { seeds, through, dirs } = set.op() else { mistyped(set) };
        let (seeds, dirs) = (self.cells(seeds, None)?, self.dirs(dirs)?.to_vec());
        let through = match seeds[..] {
            [(seed, _)] if is_one_way(&dirs) && through.is_testable() => {
                self.ahead(seed, through, &dirs)?
            }
            _ => self.cells(through, None)?,
        };
        Ok(Reach { seeds, through: self.everywhere(&through), dirs })
    }

    /// The part of a set that a flood may get to, which is found without a look at the rest.
    fn ahead(&mut self, seed: u32, through: &Expr, dirs: &[Dir]) -> Result<Members, Halt> {
        let (geometry, mut seen) = (self.geometry(), CellSet::empty(self.cells.len()));
        let (mut pending, mut cells) = (vec![seed], Members::new());
        while let Some(index) = pending.pop() {
            let next = dirs
                .iter()
                .filter_map(|&dir| geometry.neighbour(geometry.cell(index as usize), dir));
            for next in next.filter(|&next| seen.insert(next)) {
                let open = self.cells(through, Some(&[next as u32]))?;
                pending.extend(open.iter().map(|member| member.0));
                cells.extend(open);
            }
        }
        Ok(cells)
    }

    /// The size of a flood as long as that is at most `most`, and otherwise some greater number.
    pub(super) fn flood_size(&mut self, set: &Expr, most: usize) -> Result<LinearExpr, Halt> {
        let cells = self.by_ways(|it| {
            let reach = it.flood(set)?;
            Ok(it.circuit.small_flood(reach, most)?)
        })?;
        Ok(LinearExpr::count(cells.into_iter().map(|member| member.1)))
    }

    pub(super) fn one_piece(&mut self, set: &Expr, dirs: &Expr) -> Result<Lit, Halt> {
        let seeds = self.cells(set, None)?;
        let through = self.everywhere(&seeds);
        let lists = self.split(Vec::new(), |it| Ok(it.dirs(dirs)?.to_vec()))?;
        let pieces = |dirs: &[Dir]| Reach {
            seeds: seeds.clone(),
            through: through.clone(),
            dirs: dirs.into(),
        };
        Ok(lists.switch(&mut self.circuit, |circuit, dirs| circuit.one_piece(pieces(dirs))))
    }

    /// Whether a set is empty, if that asks a flood from one cell to cover some cells of which it
    /// is one. They are then in one piece, and it is the same gate whichever of them it starts from.
    pub(super) fn covering(&mut self, set: &Expr) -> Result<Option<Lit>, Halt> {
        let Ok(flood) = floods_in(set).into_iter().all_equal_value() else { return Ok(None) };
        self.in_one_piece(flood, |it, reach| {
            let (inside, needed) = (it.with_flood(set, true)?, it.with_flood(set, false)?);
            let is_barred = |&(index, lit): &(u32, Lit)| {
                it.both(index, [lit, reach.through[index as usize]]) != Lit::FALSE
            };
            Ok((!inside.iter().any(is_barred)).then_some(needed))
        })
    }

    /// The same, for a flood that is as large as all that it may pass.
    pub(super) fn counts_all(&mut self, a: &Expr, b: &Expr) -> Result<Option<Lit>, Halt> {
        let sides = [(a, b), (b, a)].into_iter().find_map(|(own, other)| match other.op() {
            Op::Count(set) => Some((counted_flood(own)?, set)),
            _ => None,
        });
        let Some((flood, set)) = sides else { return Ok(None) };
        self.in_one_piece(flood, |it, reach| {
            let all = it.cells(set, None)?;
            Ok((it.everywhere(&all) == reach.through).then_some(all))
        })
    }

    /// Whether a flood gets to the cells that are `needed`, if that says that they are in one piece.
    /// It does if every step can be taken back, and the one seed is open and is needed itself.
    fn in_one_piece(
        &mut self,
        flood: &Expr,
        mut needed: impl FnMut(&mut Self, &Reach) -> Result<Option<Members>, Halt>,
    ) -> Result<Option<Lit>, Halt> {
        let ways = self.split(None, |it| {
            let reach = it.flood(flood)?;
            let is_two_way = reach.dirs.iter().all(|&dir| reach.dirs.contains(&-dir))
                && !is_one_way(&reach.dirs);
            let seed = match reach.seeds[..] {
                [(seed, Lit::TRUE)]
                    if is_two_way && it.is_given(seed, reach.through[seed as usize]) =>
                {
                    seed
                }
                _ => return Ok(None),
            };
            let needed =
                needed(it, &reach)?.filter(|cells| it.is_given(seed, membership(cells, seed)));
            Ok(needed.map(|cells| it.joined(cells, reach)))
        })?;
        let arms: Option<Vec<_>> = ways.iter().map(|&(way, lit)| Some((way, lit?))).collect();
        Ok(arms.map(|arms| self.circuit.switch(arms)))
    }

    /// Whether some cells are all open to a flood, and in one piece of what is.
    fn joined(&mut self, cells: Members, reach: Reach) -> Lit {
        let mut parts = Vec::new();
        let mut open = |(index, lit): (u32, Lit)| {
            parts.push(!self.both(index, [lit, !reach.through[index as usize]]));
            (index, self.both(index, [lit, reach.through[index as usize]]))
        };
        let seeds = cells.into_iter().map(&mut open).filter(|seed| seed.1 != Lit::FALSE).collect();
        parts.push(self.circuit.one_piece(Reach { seeds, ..reach }));
        self.circuit.and(parts)
    }

    /// Whether something about a cell holds wherever the expression at hand is evaluated.
    fn is_given(&mut self, index: u32, lit: Lit) -> bool {
        lit == Lit::TRUE
            || self.given.clone().into_iter().any(|it| self.both(index, [it, lit]) == it)
    }

    /// A set, if its flood were the whole board, or else nothing.
    fn with_flood(&mut self, set: &Expr, is_full: bool) -> Result<Members, Halt> {
        Ok(match set.op() {
            Op::Union(left, right) | Op::Intersection(left, right) => {
                let sides = [&self.with_flood(left, is_full)?, &self.with_flood(right, is_full)?];
                let sign = matches!(set.op(), Op::Intersection(..));
                self.each_cell(None, |it, index| {
                    let lits = sides.map(|cells| membership(cells, index).signed(sign));
                    it.both(index, lits).signed(sign)
                })
            }
            Op::Complement(set) => {
                let others = self.with_flood(set, is_full)?;
                self.each_cell(None, |_, index| !membership(&others, index))
            }
            Op::Flood { .. } => self.each_cell(None, |_, _| is_full.into()),
            _ => self.cells(set, None)?,
        })
    }
}
