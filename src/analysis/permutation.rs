//! Moves that copy tiles from cell to cell, whatever the tiles are. A chain of `swap`s is one
//! permutation, where it would be a stencil for each way to fill its cells.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::grid::{CellSet, Geometry};
use crate::ir::{Action, Effect, Expr, Op, Parameter, PartialEvaluator};
use crate::meter::Meter;
use crate::model::{Slot, Type, Value};
use crate::sorting::Ordered;

use super::{PlanningTask, WriteSet};

/// The largest board, and the most moves that are tried on it.
const MAX_CELLS: usize = 256;
const MAX_MOVES: usize = 20_000;

/// A move, if its conditions on the position hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Permutation {
    /// For each cell, the cell that its tile goes to.
    pub images: Vec<u8>,
    /// The least that it costs.
    pub cost: u64,
}

/// Every move, if each only rearranges the tiles.
pub fn permutations(
    PlanningTask { puzzle, ir, price, meter, .. }: &PlanningTask,
) -> Option<Vec<Permutation>> {
    (puzzle.geometry().area() <= MAX_CELLS && puzzle.shapes.is_empty()).then_some(())?;
    let write_set = WriteSet::of_puzzle(puzzle).0;
    let mut copier = Copier {
        geometry: puzzle.geometry(),
        meter,
        fixed: PartialEvaluator::new(puzzle, meter, move |read| write_set.affects(read)),
        tiles: FxHashMap::default(),
        sources: BTreeMap::new(),
        found: Vec::new(),
        tries: 0,
    };
    for id in puzzle.model.action_ids() {
        let known = copier.found.len();
        copier.parameters(ir.action(id), 0)?;
        copier.found[known..].iter_mut().for_each(|it| it.cost = price.of(id, it.cost));
    }
    Some(copier.found.into_iter().unique().collect())
}

/// Makes moves on a board whose tiles are the numbers of the cells that they began in.
struct Copier<'p> {
    geometry: Geometry,
    meter: &'p Meter,
    fixed: PartialEvaluator<'p>,
    /// The local names for tiles that were read from the board.
    tiles: FxHashMap<Slot, usize>,
    /// Of the cells that have been written.
    sources: BTreeMap<usize, usize>,
    found: Vec<Permutation>,
    tries: usize,
}

impl Copier<'_> {
    fn parameters(&mut self, action: &Action, bound: usize) -> Option<()> {
        self.tries += 1;
        (self.tries <= MAX_MOVES).then_some(())?;
        let Some(Parameter { slot, domain, .. }) = action.parameters.get(bound) else {
            return self.make(action);
        };
        let members = match domain.ty() {
            Type::Cells => {
                let factors = domain.factors().into_iter().filter_map(|it| self.fixed.cell_set(it));
                let cells =
                    factors.fold(CellSet::full(self.geometry.area()), |a, b| a.intersection(&b));
                cells.iter().map(|index| Value::Cell(self.geometry.cell(index))).collect_vec()
            }
            _ => self.fixed.collection(domain)?.iter(self.geometry).take(MAX_MOVES + 1).collect(),
        };
        members.into_iter().try_for_each(|member| {
            self.fixed.bind(*slot, member);
            self.parameters(action, bound + 1)
        })
    }

    fn make(&mut self, action: &Action) -> Option<()> {
        self.sources.clear();
        let is_barred = action.guards.iter().any(|it| self.fixed.holds(it) == Some(false));
        if is_barred || !self.block(&action.effects)? {
            return Some(());
        }
        let mut images = (0..=u8::MAX).take(self.geometry.area()).collect_vec();
        self.sources.iter().for_each(|(&cell, &source)| images[source] = cell as u8);
        let cost =
            self.fixed.value(&action.cost).and_then(Value::as_number).unwrap_or(0).max(0) as u64;
        self.found.push(Permutation { images, cost });
        self.sources.values().ordered().eq(self.sources.keys()).then_some(())
    }

    /// Returns whether the move may be legal.
    fn block(&mut self, effects: &[Effect]) -> Option<bool> {
        effects.iter().try_fold(true, |is_legal, effect| Some(is_legal && self.effect(effect)?))
    }

    fn effect(&mut self, effect: &Effect) -> Option<bool> {
        match effect {
            Effect::Swap(a, b) => {
                let Some((a, b)) = self.index(a)?.zip(self.index(b)?) else { return Some(false) };
                self.sources.extend([(a, self.source(b)), (b, self.source(a))]);
            }
            Effect::Becomes { cells, tile } => {
                let (cell, source) = (self.index(cells.single()?)??, self.tile(tile)?);
                self.sources.insert(cell, source);
            }
            Effect::Let(bindings) => {
                bindings.iter().try_for_each(|(slot, value)| self.remember(*slot, value))?
            }
            Effect::If { condition, then, otherwise } => {
                let holds = self.fixed.holds(condition)?;
                return self.block(if holds { then } else { otherwise });
            }
            Effect::For { slot, domain, body } => {
                let members = self.fixed.collection(domain)?;
                return members.iter(self.geometry).try_fold(true, |is_legal, member| {
                    self.meter.spend(Effect::size(body)).ok()?;
                    self.fixed.bind_member(*slot, &members, member);
                    Some(is_legal && self.block(body)?)
                });
            }
            Effect::Require(condition) => return Some(self.fixed.holds(condition) != Some(false)),
            Effect::Rotate { cells, dir } => {
                let (group, dir) = (self.fixed.cell_set(cells)?, self.fixed.value(dir)?.as_dir()?);
                let next = |cell| self.geometry.next_member(cell, dir, |it| group.contains(it));
                self.sources
                    .extend(group.iter().map(|cell| (next(cell), self.source(cell))).collect_vec());
            }
            Effect::Assign { .. } | Effect::Mark { .. } => {}
            _ => return None,
        }
        Some(true)
    }

    fn remember(&mut self, slot: Slot, value: &Expr) -> Option<()> {
        if value.ty() != Type::Tile {
            return self.fixed.bind_if_fixed(slot, value).then_some(());
        }
        self.tile(value).map(|source| _ = self.tiles.insert(slot, source))
    }

    /// The number of a fixed cell, which is none if it is off the board.
    fn index(&mut self, cell: &Expr) -> Option<Option<usize>> {
        Some(self.geometry.index(self.fixed.value(cell)?.as_cell()?))
    }

    fn source(&self, cell: usize) -> usize {
        self.sources.get(&cell).copied().unwrap_or(cell)
    }

    fn tile(&mut self, tile: &Expr) -> Option<usize> {
        match tile.op() {
            Op::TileAt(cell) => self.index(cell)?.map(|cell| self.source(cell)),
            Op::Local(slot, _) => self.tiles.get(slot).copied(),
            _ => None,
        }
    }
}
