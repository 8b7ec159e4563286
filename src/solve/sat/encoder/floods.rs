//! Floods, and sets that must be in one piece.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::grid::{CellSet, Dir, Edge};
use crate::ir::{Expr, Op, Scalars, mistyped};
use crate::solve::sat::Halt;
use crate::solve::sat::cases::membership;
use crate::solve::sat::gate::{Graph, Reach};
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
    pub(super) fn everywhere(&mut self, cells: &Members) -> Rc<[Lit]> {
        let mut lits = vec![Lit::FALSE; self.geometry().area()];
        cells.iter().for_each(|&(index, lit)| lits[index as usize] = lit);
        self.circuit.owe(lits.len() / 8, 0);
        lits.into()
    }

    /// Within `split`: what a flood is made of.
    pub(super) fn flood(&mut self, set: &Expr) -> Result<Reach, Halt> {
        let Op::Flood { seeds, through, dirs: steps } = set.op() else { mistyped(set) };
        let (seeds, dirs) = (self.cells(seeds, None)?, self.dirs(steps.ungated().0)?);
        let through = match seeds[..] {
            [(seed, _)] if is_one_way(&dirs) && through.is_testable() => {
                self.ahead(seed, through, &dirs)?
            }
            _ => self.cells(through, None)?,
        };
        self.reach_over(seeds, &through, steps)
    }

    /// Within `split`. A step whose gate may be shut is a node of its own.
    pub(super) fn reach_over(
        &mut self,
        seeds: Members,
        cells: &Members,
        steps: &Expr,
    ) -> Result<Reach, Halt> {
        let (geometry, (dirs, gates)) = (self.geometry(), steps.ungated());
        let (dirs, through) = (self.dirs(dirs)?.to_vec(), self.everywhere(cells));
        if gates.is_empty() {
            return Ok(Reach { seeds, through, dirs, graph: None });
        }
        let (mut graph, mut through) = (Graph::default(), through.to_vec());
        let indices = cells.iter().map(|member| member.0).collect_vec();
        for &dir in &dirs {
            let open = match gates.iter().find(|gate| gate.0 == dir) {
                Some((_, gate)) => self.cells(gate, Some(&indices))?,
                None => indices.iter().map(|&index| (index, Lit::TRUE)).collect(),
            };
            for (to, gate) in open {
                let Some(mut from) = geometry.neighbour(geometry.cell(to as usize), -dir) else {
                    continue;
                };
                if gate != Lit::TRUE {
                    graph.link(std::mem::replace(&mut from, through.len()), through.len());
                    through.push(gate);
                }
                graph.link(from, to as usize);
            }
        }
        self.circuit.owe(8 * through.len(), 48 * through.len());
        Ok(Reach { seeds, through: through.into(), dirs, graph: Some(graph.into()) })
    }

    /// The part of a set that a flood may get to, which is found without a look at the rest.
    fn ahead(&mut self, seed: u32, through: &Expr, dirs: &[Dir]) -> Result<Members, Halt> {
        let (geometry, mut seen) = (self.geometry(), CellSet::empty(self.geometry().area()));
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
        let ways = self.split(Lit::FALSE, |it| {
            let pieces = it.reach_over(seeds.clone(), &seeds, dirs)?;
            Ok(it.circuit.one_piece(pieces))
        })?;
        Ok(self.circuit.switch(ways.0))
    }

    /// Whether edges are in one piece. The nodes are the edges, and then the corners, which are always open.
    pub(super) fn joined_edges(&mut self, planes: &[Expr]) -> Result<Lit, Halt> {
        let (geometry, mut edges) = (self.geometry(), Vec::new());
        for (plane, &side) in planes.iter().zip(geometry.lattice.sides()) {
            let own = self.cells(plane, None)?.into_iter();
            let own =
                own.map(|(index, lit)| (Edge { cell: geometry.cell(index as usize), side }, lit));
            edges.extend(own.filter(|(edge, _)| geometry.edge(edge.cell, side) == Some(*edge)));
        }
        let (mut graph, mut corners) = (Graph::default(), IndexSet::<_, FxBuildHasher>::default());
        for (node, (edge, _)) in edges.iter().enumerate() {
            for corner in edge.corners(geometry).map(|it| edges.len() + corners.insert_full(it).0) {
                graph.link(node, corner);
                graph.link(corner, node);
            }
        }
        self.circuit.owe(40 * edges.len(), 100 * edges.len());
        let lits = edges.iter().map(|edge| edge.1);
        let through = lits.clone().chain(corners.iter().map(|_| Lit::TRUE)).collect();
        Ok(self.circuit.one_piece(Reach {
            seeds: (0..).zip(lits).collect(),
            through,
            dirs: Vec::new(),
            graph: Some(graph.into()),
        }))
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
            let is_two_way = reach.graph.is_none()
                && reach.dirs.iter().all(|&dir| reach.dirs.contains(&-dir))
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
