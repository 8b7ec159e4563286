//! Stencils laid on the board.

use crate::engine::Move;
use crate::grid::Cell;
use crate::model::Value;

use super::stencil::Argument;
use super::{Compiled, Edit, Map, OFF, Possible, Stencil, Symbol, SymbolSet};

/// A stencil at an anchor: a move, in the compiled form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    stencil: u32,
    pub anchor: Cell,
}

/// A touch at its cell, narrowed to what that cell can ever hold.
#[derive(Clone, Copy, Debug)]
pub struct Grounded<'c> {
    pub index: usize,
    pub before: SymbolSet,
    pub map: &'c Map,
    /// Whether the cell could hold something else, and so stop the move.
    pub is_test: bool,
}

impl Placement {
    #[inline]
    pub fn new(stencil: usize, anchor: Cell) -> Self {
        Self { stencil: stencil as u32, anchor }
    }

    #[inline]
    pub fn stencil(self) -> usize {
        self.stencil as usize
    }
}

impl Grounded<'_> {
    pub fn after(&self) -> SymbolSet {
        self.map.image(self.before)
    }

    pub fn is_write(&self) -> bool {
        self.before.iter().any(|symbol| self.map.apply(symbol) != symbol)
    }
}

impl Compiled<'_> {
    #[inline]
    pub fn stencil(&self, placement: Placement) -> &Stencil {
        &self.stencils[placement.stencil()]
    }

    /// Whether the stencil may be anchored there, whatever is on the board.
    #[inline]
    pub fn is_anchored(&self, placement: Placement) -> bool {
        let anchors = self.stencil(placement).anchors.as_ref();
        self.geometry
            .index(placement.anchor)
            .is_some_and(|index| anchors.is_none_or(|anchors| anchors.contains(index)))
    }

    /// Whether each of its cells can hold something that it allows, and end as `never` lets it.
    #[inline]
    pub fn fits(&self, placement: Placement, possible: &Possible) -> bool {
        let has_nevers = !self.puzzle.model.nevers.is_empty();
        let touches = &self.stencil(placement).touches;
        self.meter.spend(1 + touches.len()).is_ok()
            && self.is_anchored(placement)
            && touches.iter().all(|touch| {
                match self.geometry.neighbour(placement.anchor, touch.offset) {
                    Some(index) => {
                        let before = touch.allowed & possible.at(index);
                        !before.is_empty()
                            && (!has_nevers
                                || !self.safe.permitted(index, touch.map.image(before)).is_empty())
                    }
                    None => !touch.is_firm(),
                }
            })
    }

    /// Whether it can be made on this board.
    pub fn applies(&self, placement: Placement, board: &[Symbol]) -> bool {
        let symbol = |offset| {
            self.geometry.neighbour(placement.anchor, offset).map_or(OFF, |index| board[index])
        };
        self.is_anchored(placement)
            && self
                .stencil(placement)
                .touches
                .iter()
                .all(|touch| touch.allowed.contains(symbol(touch.offset)))
    }

    /// Every placement that fits.
    pub fn placements<'c>(
        &'c self,
        possible: &'c Possible,
    ) -> impl Iterator<Item = Placement> + 'c {
        let at =
            |anchor| (0..self.stencils.len()).map(move |stencil| Placement::new(stencil, anchor));
        let anchors = self.geometry.cells().take_while(|_| self.meter.spend(1).is_ok());
        anchors.flat_map(at).filter(|&placement| self.fits(placement, possible))
    }

    /// The touches of a placement that test or change something.
    #[inline]
    pub fn grounded<'c>(
        &'c self,
        placement: Placement,
        possible: &'c Possible,
    ) -> impl Iterator<Item = Grounded<'c>> + Clone + 'c {
        self.stencil(placement).touches.iter().filter_map(move |touch| {
            let index = self.geometry.neighbour(placement.anchor, touch.offset)?;
            let before = touch.allowed & possible.at(index);
            Some(Grounded { index, before, map: &touch.map, is_test: before != possible.at(index) })
                .filter(|touch| touch.is_test || touch.is_write())
        })
    }

    /// Appends what a placement that applies does to this board.
    #[inline(always)]
    pub fn edits(&self, placement: Placement, board: &[Symbol], edits: &mut Vec<Edit>) {
        for touch in self.stencil(placement).writes() {
            let Some(index) = self.geometry.neighbour(placement.anchor, touch.offset) else {
                continue;
            };
            let (old, new) = (board[index], touch.map.apply(board[index]));
            if old != new {
                edits.push(Edit { index: index as u32, old, new });
            }
        }
    }

    /// The move as the engine knows it.
    pub fn to_move(&self, placement: Placement) -> Move {
        let Stencil { action, args, .. } = self.stencil(placement);
        let value = |&arg| match arg {
            Argument::Near(offset) => Value::Cell(self.geometry.shift(placement.anchor, offset)),
            Argument::Fixed(value) => value,
        };
        Move { action: *action, args: args.iter().map(value).collect() }
    }
}
