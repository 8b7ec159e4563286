//! Finds the piece of which the board has just one: a walker, or the gap among sliding tiles.

use crate::engine::Puzzle;
use crate::grid::KindSet;
use crate::ir::{Action, Expr};

use super::{PlanningTask, SymbolSet};

/// Before there are stencils: the first tiles that these actions name, that are among those that `moved`, and that
/// the start has just one of.
pub fn lone_piece(puzzle: &Puzzle, actions: &[Action], moved: KindSet) -> Option<KindSet> {
    let is_lone =
        |&kinds: &KindSet| !(kinds & moved).is_empty() && puzzle.start.board.count(kinds) == 1;
    let mut found = None;
    for expr in actions.iter().flat_map(Action::exprs) {
        expr.visit(&mut |part: &Expr| found = found.or_else(|| part.kinds().filter(is_lone)));
    }
    found
}

impl PlanningTask<'_> {
    /// The symbols that moves change, and that the start has just once.
    pub fn lone_pieces(&self) -> SymbolSet {
        self.changing().filter(|symbol| self.count(symbol) == 1)
    }

    /// Those of them that every position has just once.
    pub fn lone_movers(&self) -> SymbolSet {
        self.lone_pieces() & self.conserved()
    }
}
