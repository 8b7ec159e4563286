//! Moves that copy tiles from cell to cell, whatever the tiles are. A chain of `swap`s is one
//! permutation, where it would be a stencil for each way to fill its cells.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::diagnostic::Result;
use crate::engine::{Collection, Evaluator, Frame, Puzzle, Scope, Selection};
use crate::grid::CellSet;
use crate::sorting::Ordered;

use crate::model::{Action, Any, Effect, Expr, Node, OneCell, OneTile, Read, Scalar, Slot};

use super::{Compiled, Footprint};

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
pub fn permutations(Compiled { puzzle, price, meter, .. }: &Compiled) -> Option<Vec<Permutation>> {
    (puzzle.geometry().area() <= MAX_CELLS && puzzle.shapes.is_empty()).then_some(())?;
    let mut copier = Copier {
        puzzle,
        footprint: Footprint::of_puzzle(puzzle).0,
        frame: Frame::metered(meter),
        tiles: FxHashMap::default(),
        sources: BTreeMap::new(),
        found: Vec::new(),
        tries: 0,
    };
    for id in puzzle.model.action_ids() {
        let known = copier.found.len();
        copier.parameters(puzzle.model.action(id), 0)?;
        copier.found[known..].iter_mut().for_each(|it| it.cost = price.of(id, it.cost));
    }
    Some(copier.found.into_iter().unique().collect())
}

/// Makes moves on a board whose tiles are the numbers of the cells that they began in.
struct Copier<'p> {
    puzzle: &'p Puzzle,
    footprint: Footprint,
    frame: Frame,
    /// The local names for tiles that were read from the board.
    tiles: FxHashMap<Slot, usize>,
    /// Of the cells that have been written.
    sources: BTreeMap<usize, usize>,
    found: Vec<Permutation>,
    tries: usize,
}

impl Copier<'_> {
    /// The value of an expression that the position has no bearing on.
    fn fixed<T>(
        &mut self,
        expr: &impl Node,
        ask: impl FnOnce(&mut Scope) -> Result<T>,
    ) -> Option<T> {
        let is_open = |read| {
            self.footprint.affects(read)
                || matches!(read, Read::Local(it) if self.tiles.contains_key(&it))
        };
        (!expr.reads(&is_open)).then_some(())?;
        let mut scope = self.puzzle.scope(&mut self.frame);
        scope
            .charge(expr.part().measure().size as usize, expr.span())
            .and_then(|()| ask(&mut scope))
            .ok()
    }

    fn parameters(&mut self, action: &Action, bound: usize) -> Option<()> {
        self.tries += 1;
        (self.tries <= MAX_MOVES).then_some(())?;
        let Some(parameter) = action.parameters.get(bound) else { return self.make(action) };
        let (domain, geometry) = (&parameter.domain, self.puzzle.geometry());
        let members = match domain.cells() {
            Some(set) => {
                let factors = set
                    .factors()
                    .into_iter()
                    .filter_map(|it| self.fixed(it, |scope| scope.cell_set(it)));
                Collection::Cells(Selection::Many(
                    factors.fold(CellSet::full(geometry.area()), |a, b| a.intersection(&b)),
                ))
            }
            None => self.fixed(domain, |scope| scope.collection(domain))?,
        };
        members.iter(geometry).try_for_each(|member| {
            self.frame.bind(parameter.slot, member);
            self.parameters(action, bound + 1)
        })
    }

    fn make(&mut self, action: &Action) -> Option<()> {
        self.sources.clear();
        let is_barred = action
            .guard
            .conjuncts()
            .into_iter()
            .any(|it| self.fixed(it, |scope| scope.truth(it)) == Some(false));
        if is_barred || !self.block(&action.effects)? {
            return Some(());
        }
        let mut images = (0..=u8::MAX).take(self.puzzle.geometry().area()).collect_vec();
        self.sources.iter().for_each(|(&cell, &source)| images[source] = cell as u8);
        let cost =
            self.fixed(&action.cost, |scope| scope.number(&action.cost)).unwrap_or(0).max(0) as u64;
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
            Effect::Let { slot, value: Any::Scalar(Scalar::Tile(tile)) } => {
                let source = self.tile(tile)?;
                self.tiles.insert(*slot, source);
            }
            Effect::Let { slot, value: Any::Scalar(value) } => {
                self.fixed(value, |scope| scope.value(value))
                    .map(|it| self.frame.bind(*slot, it))?;
            }
            Effect::Let { slot, value: Any::Domain(domain) } => {
                self.fixed(domain, |scope| scope.collection(domain))
                    .map(|it| self.frame.bind_collection(*slot, it))?;
            }
            Effect::Let { value: Any::List(_), .. } => return None,
            Effect::If { condition, then, otherwise } => {
                let holds = self.fixed(condition, |scope| scope.truth(condition))?;
                return self.block(if holds { then } else { otherwise });
            }
            Effect::For { slot, domain, body } => {
                let members = self.fixed(domain, |scope| scope.collection(domain))?;
                return members.iter(self.puzzle.geometry()).try_fold(true, |is_legal, member| {
                    self.frame.bind_member(*slot, &members, member);
                    self.fixed(domain, |_| Ok(()))?;
                    Some(is_legal && self.block(body)?)
                });
            }
            Effect::Require(condition) => {
                return Some(self.fixed(condition, |scope| scope.truth(condition)) != Some(false));
            }
            Effect::Rotate { cells, dir } => {
                let (group, dir) = (
                    self.fixed(cells, |scope| scope.cells(cells))?,
                    self.fixed(dir, |scope| scope.dir(dir))?,
                );
                let next =
                    |cell| self.puzzle.geometry().next_member(cell, dir, |it| group.contains(it));
                self.sources
                    .extend(group.iter().map(|cell| (next(cell), self.source(cell))).collect_vec());
            }
            Effect::Assign { .. } | Effect::Mark { .. } => {}
            Effect::Cycles { .. }
            | Effect::Move(_)
            | Effect::Shift(_)
            | Effect::Repeat { .. }
            | Effect::Restore { .. }
            | Effect::Pass(_)
            | Effect::OnCapture { .. } => return None,
        }
        Some(true)
    }

    /// The number of a fixed cell, which is none if it is off the board.
    fn index(&mut self, cell: &Expr<OneCell>) -> Option<Option<usize>> {
        self.fixed(cell, |scope| scope.cell(cell)).map(|cell| self.puzzle.geometry().index(cell))
    }

    fn source(&self, cell: usize) -> usize {
        self.sources.get(&cell).copied().unwrap_or(cell)
    }

    fn tile(&mut self, tile: &Expr<OneTile>) -> Option<usize> {
        match tile.form() {
            OneTile::At { cell } => self.index(cell)?.map(|cell| self.source(cell)),
            OneTile::Local(slot) => self.tiles.get(slot).copied(),
            OneTile::Const(_) | OneTile::If(_) | OneTile::Member { .. } => None,
        }
    }
}
