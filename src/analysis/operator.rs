//! Stencils laid on the board.

use crate::engine::Move;
use crate::grid::Cell;
use crate::model::Value;

use super::stencil::Argument;
use super::{
    CellEffect, Edit, Map, OFF, PlanningTask, RelaxedReachability, Stencil, Symbol, SymbolSet,
};

/// A stencil at an anchor: a move, in the compiled form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroundOperator {
    stencil: u32,
    pub anchor: Cell,
}

/// An effect at its cell, narrowed to what that cell can ever hold.
#[derive(Clone, Copy, Debug)]
pub struct GroundEffect<'c> {
    pub index: usize,
    pub before: SymbolSet,
    pub map: &'c Map,
    /// Whether the cell could hold something else, and so stop the move.
    pub is_test: bool,
}

impl GroundOperator {
    #[inline]
    pub fn new(stencil: usize, anchor: Cell) -> Self {
        Self { stencil: stencil as u32, anchor }
    }

    #[inline]
    pub fn stencil(self) -> usize {
        self.stencil as usize
    }
}

impl GroundEffect<'_> {
    pub fn after(&self) -> SymbolSet {
        self.map.image(self.before)
    }

    pub fn is_write(&self) -> bool {
        self.before.iter().any(|symbol| self.map.apply(symbol) != symbol)
    }
}

impl PlanningTask<'_> {
    #[inline]
    pub fn stencil(&self, operator: GroundOperator) -> &Stencil {
        &self.stencils[operator.stencil()]
    }

    #[inline]
    pub fn cost(&self, operator: GroundOperator) -> u64 {
        self.stencil(operator).cost
    }

    /// How many operators there may be, if one counts once more for each few cells that it has.
    pub fn operator_weight(&self) -> usize {
        const FEW_CELLS: usize = 8;
        let weights = self.stencils.iter().map(|it| 1 + it.effects.len() / FEW_CELLS);
        self.start.len().saturating_mul(weights.sum())
    }

    /// Whether the stencil may be anchored there, whatever is on the board.
    #[inline]
    pub fn is_anchored(&self, operator: GroundOperator) -> bool {
        let anchors = self.stencil(operator).anchors.as_ref();
        self.geometry
            .index(operator.anchor)
            .is_some_and(|index| anchors.is_none_or(|anchors| anchors.contains(index)))
    }

    /// Whether each of its cells can hold something that it allows, and end as `never` lets it.
    #[inline]
    pub fn fits(&self, operator: GroundOperator, reachable: &RelaxedReachability) -> bool {
        let has_nevers = !self.puzzle.model.nevers.is_empty();
        let effects = &self.stencil(operator).effects;
        self.meter.spend(1 + effects.len()).is_ok()
            && self.is_anchored(operator)
            && effects.iter().all(|effect| {
                match self.geometry.neighbour(operator.anchor, effect.offset) {
                    Some(index) => {
                        let before = effect.allowed & reachable.at(index);
                        !before.is_empty()
                            && (!has_nevers
                                || !self.safe.permitted(index, effect.map.image(before)).is_empty())
                    }
                    None => !effect.is_firm(),
                }
            })
    }

    /// Whether it can be made on this board.
    pub fn applies(&self, operator: GroundOperator, board: &[Symbol]) -> bool {
        let symbol = |offset| {
            self.geometry.neighbour(operator.anchor, offset).map_or(OFF, |index| board[index])
        };
        let is_met = |effect: &CellEffect| effect.allowed.contains(symbol(effect.offset));
        self.is_anchored(operator) && self.stencil(operator).effects.iter().all(is_met)
    }

    /// Every operator that fits.
    pub fn operators<'c>(
        &'c self,
        reachable: &'c RelaxedReachability,
    ) -> impl Iterator<Item = GroundOperator> + 'c {
        let at = |anchor| {
            (0..self.stencils.len()).map(move |stencil| GroundOperator::new(stencil, anchor))
        };
        let anchors = self.geometry.cells().take_while(|_| self.meter.spend(1).is_ok());
        anchors.flat_map(at).filter(|&operator| self.fits(operator, reachable))
    }

    /// The touches of an operator that test or change something.
    #[inline]
    pub fn grounded<'c>(
        &'c self,
        operator: GroundOperator,
        reachable: &'c RelaxedReachability,
    ) -> impl Iterator<Item = GroundEffect<'c>> + Clone + 'c {
        self.stencil(operator).effects.iter().filter_map(move |effect| {
            let index = self.geometry.neighbour(operator.anchor, effect.offset)?;
            let before = effect.allowed & reachable.at(index);
            let is_test = before != reachable.at(index);
            let effect = GroundEffect { index, before, map: &effect.map, is_test };
            (is_test || effect.is_write()).then_some(effect)
        })
    }

    /// Appends what an operator that applies does to this board.
    #[inline(always)]
    pub fn edits(&self, operator: GroundOperator, board: &[Symbol], edits: &mut Vec<Edit>) {
        for effect in self.stencil(operator).writes() {
            let Some(index) = self.geometry.neighbour(operator.anchor, effect.offset) else {
                continue;
            };
            let (old, new) = (board[index], effect.map.apply(board[index]));
            if old != new {
                edits.push(Edit { index: index as u32, old, new });
            }
        }
    }

    /// The move as the engine knows it.
    pub fn to_move(&self, operator: GroundOperator) -> Move {
        let Stencil { action, args, .. } = self.stencil(operator);
        let value = |&arg| match arg {
            Argument::Near(offset) => Value::Cell(self.geometry.shift(operator.anchor, offset)),
            Argument::Fixed(value) => value,
        };
        Move { action: *action, args: args.iter().map(value).collect() }
    }
}
