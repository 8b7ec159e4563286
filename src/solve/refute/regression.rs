//! Works backward from the goal, knowing of a position only its *faults*: the cells that hold
//! something forbidden. A move can lead to a set of faults only if there are enough pieces for the
//! cells that then need one. Often no move can be the last; or the sets that can lead to the goal
//! are few, and the start is not among them.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::analysis::{
    GroundOperator, PlanningTask, RelaxedReachability, Stencil, Symbol, SymbolSet,
};
use crate::diagnostic::{counted, one_of};
use crate::grid::Cell;

/// The most operators that are looked at, over all sets of faults.
const MAX_WORK: usize = 2_000_000;
/// The most sets of faults before one operator, and the work on each.
const MAX_WAYS: usize = 256;
const STEPS_PER_WAY: usize = 8;

/// Cell numbers, rising.
type Faults = SmallVec<[usize; 8]>;

/// For each cell that needs one of a tile that never grows in number, the symbols that will do.
type Needs = SmallVec<[SymbolSet; 4]>;

struct Regression<'c> {
    planning: &'c PlanningTask<'c>,
    reachable: &'c RelaxedReachability,
    /// The stencils that can mend a fault or make one.
    stencils: Vec<usize>,
    start: Faults,
}

/// Claim: no move can be the last. Reason: the start has a fault, so a plan has a move that mends the
/// last one. `before` lists every way to that, and each needs more of some tiles than the start has,
/// though no move adds one.
pub fn refute(planning: &PlanningTask, reachable: &RelaxedReachability) -> Option<String> {
    let regression = Regression::new(planning, reachable)?;
    let mut nearest_miss: Option<Needs> = None;
    for operator in regression.operators() {
        for (_, needs) in regression.before(operator, &[]) {
            if can_cover(planning, &needs) {
                return None;
            }
            if nearest_miss.as_ref().is_none_or(|fewest| needs.len() < fewest.len()) {
                nearest_miss = Some(needs);
            }
        }
    }
    Some(match nearest_miss {
        None => format!(
            "no move can be the last: each that puts a {} right leaves another cell wrong",
            regression.offenders()
        ),
        Some(needs) => shortage(planning, &needs),
    })
}

/// Claim: the start's faults are not among those from which the goal can be reached. Reason: by
/// induction from a plan's end, the faults of each of its positions are `seen`. The last has none, and
/// a move either keeps them or is among the ways that `before` lists.
pub fn refute_to_fixpoint(
    planning: &PlanningTask,
    reachable: &RelaxedReachability,
) -> Option<String> {
    let regression = Regression::new(planning, reachable)?;
    let operators = regression.operators().collect_vec();
    let mut pending = vec![Faults::new()];
    let mut seen = FxHashSet::from_iter([Faults::new()]);
    while let Some(faults) = pending.pop() {
        let tried = planning.meter.paced(STEPS_PER_WAY, &operators);
        let earlier = tried.flat_map(|&operator| regression.before(operator, &faults));
        let room = MAX_WORK / 4 / operators.len().max(1);
        pending.extend(
            earlier
                .filter(|(faults, needs)| can_cover(planning, needs) && seen.insert(faults.clone()))
                .map(|(faults, _)| faults)
                .take(room + 1),
        );
        if seen.len() > room || seen.contains(&regression.start) {
            return None;
        }
    }
    let ways = counted(seen.len() - 1, "way");
    Some(format!(
        "working back from the goal, these pieces can clear only {ways} \
                 of placing {}, and this board is none of them",
        regression.offenders()
    ))
}

impl<'c> Regression<'c> {
    fn new(planning: &'c PlanningTask, reachable: &'c RelaxedReachability) -> Option<Self> {
        let forbidden = &planning.goal.forbidden;
        let offenders = planning.goal.forbidden.symbols();
        (!offenders.is_empty() && planning.start.len() * planning.stencils.len() <= MAX_WORK)
            .then_some(())?;
        let matters = |stencil: &Stencil| !(stencil.involved() & offenders).is_empty();
        let stencils = planning.stencils.iter().positions(matters).collect();
        let start: Faults = forbidden.members(&planning.start).collect();
        (!start.is_empty()).then_some(Self { planning, reachable, stencils, start })
    }

    fn operators(&self) -> impl Iterator<Item = GroundOperator> {
        let PlanningTask { geometry, goal, stencils, .. } = self.planning;
        let everywhere = move |&stencil: &usize| {
            let writes =
                stencils[stencil].writes().map(|it| (it.offset, it.involved())).collect_vec();
            let bears_on_faults = move |&anchor: &Cell| {
                writes.iter().any(|&(offset, symbols)| {
                    geometry.neighbour(anchor, offset).is_some_and(|it| {
                        symbols.iter().any(|symbol| goal.forbidden.contains(it, symbol))
                    })
                })
            };
            self.planning
                .meter
                .paced(1, geometry.cells())
                .filter(bears_on_faults)
                .map(move |anchor| GroundOperator::new(stencil, anchor))
        };
        self.stencils
            .iter()
            .flat_map(everywhere)
            .filter(|&operator| self.planning.fits(operator, self.reachable))
    }

    /// The other sets of faults from which an operator leads to `after`.
    fn before(&self, operator: GroundOperator, after: &[usize]) -> Vec<(Faults, Needs)> {
        let PlanningTask { goal, growing, .. } = self.planning;
        let effects = self.planning.grounded(operator, self.reachable).map(|effect| {
            let ends_so = |symbol| {
                goal.forbidden.contains(effect.index, effect.map.apply(symbol))
                    == after.contains(&effect.index)
            };
            Some((effect.index, effect.before.filter(ends_so)))
                .filter(|(_, before)| !before.is_empty())
        });
        let Some(effects) = effects.collect::<Option<SmallVec<[_; 8]>>>() else {
            return Vec::new();
        };
        let mut ways = vec![(Faults::from_slice(after), Needs::new())];
        for (index, before) in effects {
            let fine = goal.permitted(index, before);
            let cases = [(fine, false), (before - fine, true)]
                .into_iter()
                .filter(|case| !case.0.is_empty());
            let earlier = ways.into_iter().cartesian_product(cases);
            let earlier = earlier.map(|((mut faults, mut needs), (symbols, is_fault))| {
                faults.retain(|fault| *fault != index);
                faults.extend(is_fault.then_some(index));
                needs.extend((symbols & *growing).is_empty().then_some(symbols));
                (faults, needs)
            });
            ways = earlier.collect();
            // So many ways prove nothing; pretending that the start is one says so.
            if ways.len() > MAX_WAYS
                || self.planning.meter.spend(STEPS_PER_WAY * ways.len()).is_err()
            {
                return vec![(self.start.clone(), Needs::new())];
            }
        }
        ways.iter_mut().for_each(|(faults, _)| faults.sort_unstable());
        ways.retain(|(faults, _)| faults.as_slice() != after);
        ways
    }

    fn offenders(&self) -> String {
        let symbols = self.planning.goal.forbidden.symbols() & self.planning.live;
        one_of(self.planning.each_name(symbols).take(4))
    }
}

/// Whether the pieces at the start can be shared out so as to meet every need: a matching.
fn can_cover(planning: &PlanningTask, needs: &[SymbolSet]) -> bool {
    fn serve(
        planning: &PlanningTask,
        needs: &[SymbolSet],
        need: usize,
        given: &mut [Option<Symbol>],
        tried: &mut SymbolSet,
    ) -> bool {
        for symbol in (needs[need] - *tried).iter() {
            tried.insert(symbol);
            let holders: SmallVec<[_; 8]> =
                given.iter().positions(|&it| it == Some(symbol)).collect();
            if holders.len() < planning.count(symbol)
                || holders.into_iter().any(|other| serve(planning, needs, other, given, tried))
            {
                given[need] = Some(symbol);
                return true;
            }
        }
        false
    }
    let mut given = SmallVec::<[_; 8]>::from_elem(None, needs.len());
    (0..needs.len()).all(|need| serve(planning, needs, need, &mut given, &mut SymbolSet::default()))
}

fn shortage(planning: &PlanningTask, needs: &[SymbolSet]) -> String {
    let pieces: SymbolSet = needs.iter().copied().collect();
    let (present, names) = (planning.total(pieces), planning.names(pieces));
    let lack = match present {
        _ if present >= needs.len() => "those on the board are of the wrong kinds".into(),
        1 => "there is 1".into(),
        _ => format!("there are {present}"),
    };
    format!("the last move needs {} in place ({names}); {lack}", counted(needs.len(), "piece"))
}
