//! Reads a `Warehouse` from the stencils. Moves that are neither a step nor a shove are left out.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::{Compiled, Placement, SymbolSet};
use crate::meter::Held;
use crate::solve::solver::NoAnswer;
use crate::sorting::Ordered;

use super::matching::MAX_PLACES;
use super::roles::Roles;
use super::warehouse::{Piece, Shove, Square, Warehouse};

/// The tables grow with the square of the number of spots.
const MAX_SPOTS: usize = 2500;
const MAX_PLACEMENTS: usize = 400_000;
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
    pub held: Held,
}

struct Reader<'c> {
    compiled: &'c Compiled<'c>,
    roles: Roles,
    /// Of each square in turn.
    cells: Vec<usize>,
}

enum Deed {
    Step(Square, Square),
    Shove(Shove),
}

impl Reading {
    pub fn new(compiled: &Compiled) -> Result<Self, NoAnswer> {
        if compiled.start.len() * compiled.stencils.len() > MAX_PLACEMENTS {
            return Err(TOO_LARGE.into());
        }
        let mut outcome = Err(NO_WALKER.into());
        if compiled.lone_pieces().is_empty() {
            return outcome;
        }
        let possible = compiled.possible();
        let placements = compiled.placements(possible).collect_vec();
        for roles in Roles::candidates(compiled, &placements) {
            let is_square =
                |&index: &usize| possible.at(index).len() > 1 && roles.has(compiled.start[index]);
            let cells = (0..compiled.start.len()).filter(is_square).collect();
            outcome = outcome.or_else(|_| Reader { compiled, roles, cells }.read(&placements));
        }
        outcome
    }
}

impl Reader<'_> {
    fn read(&self, placements: &[Placement]) -> Result<Reading, NoAnswer> {
        let Self { compiled, roles, cells } = self;
        if cells.len() * roles.colours.len() > MAX_SPOTS {
            return Err(TOO_LARGE.into());
        }
        let room =
            cells.iter().filter(|&&index| roles.ground.contains(compiled.start[index])).count();
        if room * MIN_GROUND < cells.len() || room < 2 {
            return Err(NO_WALKER.into());
        }
        // The warehouse is kept both ways round.
        let held = compiled.meter.hold(3 * placements.len() * size_of::<Shove>())?;
        let (mut steps, mut shoves) = (vec![Vec::new(); cells.len()], Vec::new());
        let model = &compiled.puzzle.model;
        let mut is_whole =
            compiled.gaps.is_empty() && compiled.goal.is_countable() && model.vars.is_empty();
        for &placement in compiled.meter.paced(16, placements.iter()) {
            match self.deed(placement) {
                Some(Deed::Step(from, to)) => steps[usize::from(from)].push((to, placement)),
                Some(Deed::Shove(shove)) => shoves.push(shove),
                None => is_whole = false,
            }
        }
        let mut warehouse = Warehouse::new(&steps, roles.colours.len(), shoves);
        is_whole &= steps.iter().zip(&warehouse.steps).all(|(all, kept)| all.len() == kept.len());
        for (square, &index) in (0..).zip(cells) {
            let symbol = compiled.start[index];
            warehouse.pieces.extend(roles.colour(symbol).map(|colour| Piece { square, colour }));
            warehouse.entries.extend(roles.walker.contains(symbol).then_some(square));
            warehouse.exits.extend(self.may_end_on(square, roles.walker).then_some(square));
        }
        warehouse.homes = self.homes(&warehouse)?;
        Ok(Reading { warehouse, is_whole, held })
    }

    fn square(&self, index: usize) -> Option<Square> {
        self.cells.binary_search(&index).ok().map(|it| it as Square)
    }

    fn may_end_on(&self, square: Square, role: SymbolSet) -> bool {
        let index = self.cells[usize::from(square)];
        !self.compiled.goal.permitted(index, self.compiled.possible().at(index) & role).is_empty()
    }

    /// The squares that the goal wants covered if it names any, and otherwise where it lets pieces be.
    fn homes(&self, warehouse: &Warehouse) -> Result<Vec<Piece>, NoAnswer> {
        let Self { compiled, roles, cells } = self;
        let mut faults = compiled.goal.forbidden.members(&compiled.start);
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

    /// What a placement does where only the walker and at most one piece are near.
    fn deed(&self, placement: Placement) -> Option<Deed> {
        let Self { compiled, roles, .. } = self;
        compiled.stencil(placement).admits(&compiled.puzzle.start.vars).then_some(())?;
        // Where they are before and after.
        let mut walkers: [SmallVec<[Square; 1]>; 2] = Default::default();
        let mut pieces: [SmallVec<[Piece; 1]>; 2] = Default::default();
        let mut clear = SmallVec::new();
        for touch in compiled.grounded(placement, compiled.possible()) {
            let Some(square) = self.square(touch.index) else {
                let own = compiled.start[touch.index];
                (touch.before.contains(own) && touch.map.apply(own) == own).then_some(())?;
                continue;
            };
            let old = (touch.before & roles.ground).first().or(touch.before.only())?;
            for (time, symbol) in [old, touch.map.apply(old)].into_iter().enumerate() {
                roles.has(symbol).then_some(())?;
                walkers[time].extend(roles.walker.contains(symbol).then_some(square));
                pieces[time].extend(roles.colour(symbol).map(|colour| Piece { square, colour }));
            }
            clear.push(square);
        }
        let ([stance], [landing]) = (&walkers[0][..], &walkers[1][..]) else { return None };
        match (&pieces[0][..], &pieces[1][..]) {
            ([], []) if clear.len() == 2 => Some(Deed::Step(*stance, *landing)),
            (&[piece], [after]) if after.colour == piece.colour && *after != piece => {
                Some(Deed::Shove(Shove {
                    piece,
                    to: after.square,
                    stance: *stance,
                    landing: *landing,
                    clear,
                    placement,
                }))
            }
            _ => None,
        }
    }
}
