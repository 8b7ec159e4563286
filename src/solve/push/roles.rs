//! Which symbols are the walker, the ground and the pieces, told from what the moves do with them.
//!
//! One role can have several symbols, as where a box on a goal is a tile of its own. No cell can hold
//! two of those, so that a cell's role says what it holds.

use std::cmp::Reverse;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::{GroundOperator, PlanningTask, Symbol, SymbolSet};
use crate::sorting::Ordered;

/// What a move does to each cell that it changes: the old symbol and the new.
type Changes = SmallVec<[(Symbol, Symbol); 4]>;

pub struct Roles {
    pub walker: SymbolSet,
    pub ground: SymbolSet,
    pub colours: Vec<SymbolSet>,
}

impl Roles {
    /// With each symbol that the start has just once as the walker in turn, if it walks.
    pub fn candidates(planning: &PlanningTask, operators: &[GroundOperator]) -> Vec<Self> {
        let reachable = planning.reachable();
        let changes = |&operator: &GroundOperator| {
            let writes = planning.grounded(operator, reachable).filter(|effect| effect.is_write());
            writes.map(|effect| Some((effect.before.only()?, effect.after().only()?))).collect()
        };
        let moves: Vec<Changes> =
            planning.meter.paced(8, operators.iter()).filter_map(changes).unique().collect();
        let cells =
            (0..planning.start.len()).map(|index| reachable.at(index)).unique().collect_vec();

        let loners = planning.meter.paced(moves.len() * cells.len(), planning.lone_pieces().iter());
        loners.filter_map(|walker| Self::new(planning, walker, &moves, &cells)).collect()
    }

    fn new(
        planning: &PlanningTask,
        first: Symbol,
        moves: &[Changes],
        cells: &[SymbolSet],
    ) -> Option<Self> {
        let join = |role: &mut SymbolSet, other: SymbolSet| {
            if cells.iter().all(|&cell| (cell & (*role | other)).len() <= 1) {
                *role = *role | other;
            }
        };
        let pairs = moves.iter().filter(|changes| changes.len() == 2);
        let steps = pairs.flat_map(|it| [(it[0], it[1]), (it[1], it[0])]).collect_vec();
        let (mut walker, mut known) = (SymbolSet::of(first), SymbolSet::default());
        while std::mem::replace(&mut known, walker) != walker {
            let own = steps.iter().filter(|(from, _)| known.contains(from.0));
            own.for_each(|(_, to)| join(&mut walker, SymbolSet::of(to.1)));
        }
        // What it swaps places with is left behind too, but is rarer than the ground.
        let left = steps.iter().filter(|(from, _)| walker.contains(from.0)).map(|(from, _)| from.1);
        let mut ground = SymbolSet::default();
        let left =
            left.filter(|&it| !walker.contains(it)).ordered_by(|&it| Reverse(planning.count(it)));
        left.for_each(|symbol| join(&mut ground, SymbolSet::of(symbol)));

        let mut colours = Vec::<SymbolSet>::new();
        for changes in moves {
            let is_piece = |symbol: &Symbol| !(walker | ground).contains(*symbol);
            let old = changes.iter().map(|it| it.0).filter(is_piece).exactly_one();
            let new = changes.iter().map(|it| it.1).filter(is_piece).exactly_one();
            let (Ok(old), Ok(new)) = (old, new) else { continue };
            let mut take = |symbol| {
                colours
                    .extract_if(.., |it| it.contains(symbol))
                    .next()
                    .unwrap_or(SymbolSet::of(symbol))
            };
            let (mut colour, other) = (take(old), take(new));
            join(&mut colour, other);
            colours.extend([colour, other - colour].into_iter().filter(|it| !it.is_empty()));
        }
        let is_whole = planning.total(walker) == 1 && !ground.is_empty() && !colours.is_empty();
        is_whole.then_some(Self { walker, ground, colours })
    }

    pub fn colour(&self, symbol: Symbol) -> Option<u16> {
        self.colours.iter().position(|it| it.contains(symbol)).map(|it| it as u16)
    }

    pub fn has(&self, symbol: Symbol) -> bool {
        (self.walker | self.ground).contains(symbol) || self.colour(symbol).is_some()
    }
}
