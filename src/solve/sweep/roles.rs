use crate::analysis::{Matcher, PlanningTask, Region, Symbol, SymbolSet};
use crate::meter::Exhausted;

/// The largest board: each position in the beam is a whole copy.
const MAX_CELLS: usize = 10_000;

/// The parts that symbols play.
#[derive(Clone, Copy)]
pub struct Roles<'c> {
    pub targets: SymbolSet,
    /// Where they are targets, unless that is everywhere.
    pub zone: Option<&'c Region>,
    /// How many targets may be left.
    pub spared: usize,
    /// What moves about and never multiplies.
    pub pieces: SymbolSet,
}

impl<'c> Roles<'c> {
    pub fn new(planning: &'c PlanningTask) -> Result<Self, &'static str> {
        let roles = Self::targets(planning).ok_or("the goal is not that some tiles vanish")?;
        let pieces = planning.changing() - planning.growing - roles.targets;
        match planning.start.len() {
            _ if pieces.is_empty() => Err("there are no pieces to clear the board with"),
            ..=MAX_CELLS => Ok(Self { pieces, ..roles }),
            _ => Err("the board is too large for a beam"),
        }
    }

    /// What must all go; or else all but a few; or else, of what multiplies, all in some cells.
    fn targets(planning: &'c PlanningTask) -> Option<Self> {
        let (goal, area) = (&planning.goal, planning.start.len());
        let roles = |targets: SymbolSet, zone, spared| {
            let targets = targets & planning.live;
            let pieces = SymbolSet::default();
            (!targets.is_empty()).then_some(Self { targets, zone, spared, pieces })
        };
        let offenders = goal.forbidden.symbols();
        let few_left = goal.constraints.iter().find_map(|constraint| {
            let [(1, region)] = constraint.terms.as_slice() else { return None };
            let spared =
                usize::try_from(*constraint.range.end()).ok().filter(|&most| most < area)?;
            roles(region.whole_symbols()?, None, spared)
        });
        roles(offenders.filter(|symbol| goal.forbidden.cells(symbol).len() == area), None, 0)
            .or(few_left)
            .or(roles(offenders & planning.growing, Some(&goal.forbidden), 0))
    }

    #[inline]
    pub fn is_target(&self, index: usize, symbol: Symbol) -> bool {
        self.targets.contains(symbol) && self.zone.is_none_or(|zone| zone.contains(index, symbol))
    }

    pub fn matcher(self, planning: &'c PlanningTask) -> Result<Matcher<'c>, Exhausted> {
        let rarity = |symbol| if self.pieces.contains(symbol) { 1 } else { planning.start.len() };
        Matcher::of(planning, |_| true, rarity)
    }
}
