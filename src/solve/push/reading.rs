//! Reads a `Warehouse` from the stencils. Moves that are neither a step nor a shove are left out.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::{GroundOperator, PlanningTask, SymbolSet};
use crate::meter::Reservation;
use crate::solve::solver::NoAnswer;
use crate::sorting::Ordered;

use super::matching::MAX_PLACES;
use super::roles::Roles;
use super::warehouse::{Piece, Shove, Square, Warehouse};

/// The tables grow with the square of the number of spots.
const MAX_SPOTS: usize = 2500;
const MAX_OPERATORS: usize = 400_000;
/// With more homes than this for each piece, there is no telling which of them to fill.
const MAX_HOMES_EACH: usize = 3;
/// One square in so many is free at least. A gap among sliding tiles is no walker.
const MIN_GROUND: usize = 5;
const NO_WALKER: &str = "no lone walker moves other pieces one at a time";
const TOO_LARGE: &str = "the board is too large for it";

pub struct Reading {
    pub warehouse: Warehouse,
    /// Whether it says all that the rules do.
    pub is_whole: bool,
    pub memory: Reservation,
}

struct Reader<'c> {
    planning: &'c PlanningTask<'c>,
    roles: Roles,
    /// Of each square in turn.
    cells: Vec<usize>,
}

enum WalkerMove {
    Step(Square, Square),
    Shove(Shove),
}

impl Reading {
    pub fn new(planning: &PlanningTask) -> Result<Self, NoAnswer> {
        if planning.start.len() * planning.stencils.len() > MAX_OPERATORS {
            return Err(TOO_LARGE.into());
        }
        let mut outcome = Err(NO_WALKER.into());
        if planning.lone_pieces().is_empty() {
            return outcome;
        }
        let reachable = planning.reachable();
        let operators = planning.operators(reachable).collect_vec();
        for roles in Roles::candidates(planning, &operators) {
            let is_square =
                |&index: &usize| reachable.at(index).len() > 1 && roles.has(planning.start[index]);
            let cells = (0..planning.start.len()).filter(is_square).collect();
            outcome = outcome.or_else(|_| Reader { planning, roles, cells }.read(&operators));
        }
        outcome
    }
}

impl Reader<'_> {
    fn read(&self, operators: &[GroundOperator]) -> Result<Reading, NoAnswer> {
        let Self { planning, roles, cells } = self;
        if cells.len() * roles.colours.len() > MAX_SPOTS {
            return Err(TOO_LARGE.into());
        }
        let room =
            cells.iter().filter(|&&index| roles.ground.contains(planning.start[index])).count();
        if room * MIN_GROUND < cells.len() || room < 2 {
            return Err(NO_WALKER.into());
        }
        // The warehouse is kept both ways round.
        let memory = planning.meter.reserve(3 * operators.len() * size_of::<Shove>())?;
        let (mut steps, mut shoves) = (vec![Vec::new(); cells.len()], Vec::new());
        let model = &planning.puzzle.model;
        let mut is_whole =
            planning.gaps.is_empty() && planning.goal.is_countable() && model.vars.is_empty();
        for &operator in planning.meter.paced(16, operators.iter()) {
            match self.walker_move(operator) {
                Some(WalkerMove::Step(from, to)) => steps[usize::from(from)].push((to, operator)),
                Some(WalkerMove::Shove(shove)) => shoves.push(shove),
                None => is_whole = false,
            }
        }
        let mut warehouse = Warehouse::new(&steps, roles.colours.len(), shoves);
        is_whole &= steps.iter().zip(&warehouse.steps).all(|(all, kept)| all.len() == kept.len());
        for (square, &index) in (0..).zip(cells) {
            let symbol = planning.start[index];
            warehouse.pieces.extend(roles.colour(symbol).map(|colour| Piece { square, colour }));
            warehouse.entries.extend(roles.walker.contains(symbol).then_some(square));
            warehouse.exits.extend(self.may_end_on(square, roles.walker).then_some(square));
        }
        warehouse.homes = self.homes(&warehouse)?;
        Ok(Reading { warehouse, is_whole, memory })
    }

    fn square(&self, index: usize) -> Option<Square> {
        self.cells.binary_search(&index).ok().map(|it| it as Square)
    }

    fn may_end_on(&self, square: Square, role: SymbolSet) -> bool {
        let index = self.cells[usize::from(square)];
        !self.planning.goal.permitted(index, self.planning.reachable().at(index) & role).is_empty()
    }

    /// The squares that the goal wants covered if it names any, and otherwise where it lets pieces be.
    fn homes(&self, warehouse: &Warehouse) -> Result<Vec<Piece>, NoAnswer> {
        let Self { planning, roles, cells } = self;
        let mut faults = planning.goal.forbidden.members(&planning.start);
        let is_wanted = |square| !self.may_end_on(square, roles.ground | roles.walker);
        let wanted = (0..cells.len() as Square).filter(|&it| is_wanted(it)).count();
        let is_home = |piece: &Piece| {
            self.may_end_on(piece.square, roles.colours[usize::from(piece.colour)])
                && (wanted == 0 || is_wanted(piece.square))
        };
        let homes = warehouse.all_pieces().filter(is_home).ordered().collect_vec();
        let (pieces, places) =
            (warehouse.pieces.len(), homes.iter().map(|it| it.square).dedup().count());
        let is_placement = (1..=MAX_HOMES_EACH * pieces).contains(&places)
            && places < cells.len()
            && (wanted == 0 || wanted == pieces)
            && faults.all(|index| self.square(index).is_some());
        match (is_placement, places.max(pieces) <= MAX_PLACES) {
            (false, _) => Err("the goal is not to bring every piece to a home".into()),
            (_, false) => Err(format!("there are more than {MAX_PLACES} pieces or homes").into()),
            _ => Ok(homes),
        }
    }

    /// What an operator does where only the walker and at most one piece are near.
    fn walker_move(&self, operator: GroundOperator) -> Option<WalkerMove> {
        let Self { planning, roles, .. } = self;
        planning.stencil(operator).admits(&planning.puzzle.start.vars).then_some(())?;
        // Where they are before and after.
        let mut walkers: [SmallVec<[Square; 1]>; 2] = Default::default();
        let mut pieces: [SmallVec<[Piece; 1]>; 2] = Default::default();
        let mut clear = SmallVec::new();
        for effect in planning.grounded(operator, planning.reachable()) {
            let Some(square) = self.square(effect.index) else {
                let own = planning.start[effect.index];
                (effect.before.contains(own) && effect.map.apply(own) == own).then_some(())?;
                continue;
            };
            let old = (effect.before & roles.ground).first().or(effect.before.only())?;
            for (time, symbol) in [old, effect.map.apply(old)].into_iter().enumerate() {
                roles.has(symbol).then_some(())?;
                walkers[time].extend(roles.walker.contains(symbol).then_some(square));
                pieces[time].extend(roles.colour(symbol).map(|colour| Piece { square, colour }));
            }
            clear.push(square);
        }
        let ([stance], [landing]) = (&walkers[0][..], &walkers[1][..]) else { return None };
        match (&pieces[0][..], &pieces[1][..]) {
            ([], []) if clear.len() == 2 => Some(WalkerMove::Step(*stance, *landing)),
            (&[piece], [after]) if after.colour == piece.colour && *after != piece => {
                Some(WalkerMove::Shove(Shove {
                    piece,
                    to: after.square,
                    stance: *stance,
                    landing: *landing,
                    clear,
                    operator,
                }))
            }
            _ => None,
        }
    }
}
