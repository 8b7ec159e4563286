//! Weighted counts. If the difference between the start and every goal position is no sum of the
//! moves' changes modulo a prime, then some weighting of (cell, tile) pairs is the same in every
//! reachable position and different in the goal: a chessboard colouring, or a position class.
//!
//! Reason: a plan changes the start by the sum of its moves' changes, each of which is a sum of those
//! that `changes` lists. So its numbers of moves solve the equations, modulo any prime. The plan of no
//! moves is the solution 0.

use itertools::Itertools;

use crate::analysis::{GroundOperator, PlanningTask, Region, Stencil, Symbol, SymbolSet};

use crate::meter::Exhausted;
use crate::solve::modular::{Equations, MAX_PRIME, Term};

/// The largest prime finds nearly all that the integers would.
const PRIMES: [u8; 3] = [2, 3, MAX_PRIME];
/// The most entries in all the matrices for one prime.
const MAX_ENTRIES: usize = 1_500_000;

/// Cells that turn from one symbol to another.
type Difference = Vec<(usize, Symbol, Symbol)>;

pub fn refute(planning: &PlanningTask) -> Result<Option<String>, Exhausted> {
    let reachable = planning.reachable();
    let facts = (0..planning.start.len())
        .flat_map(|index| reachable.at(index).iter().skip(1).map(move |symbol| (index, symbol)))
        .collect_vec();
    let goals = goals(planning);
    let most = MAX_ENTRIES / facts.len().max(1);
    let moves = planning
        .operators(reachable)
        .flat_map(|operator| changes(planning, operator))
        .take_while(|difference| planning.meter.spend(4 * difference.len()).is_ok())
        .unique()
        .take(most + 1)
        .collect_vec();
    if goals.len() * (moves.len() + facts.len()) > most {
        return Ok(None);
    }
    for prime in PRIMES {
        let reachable =
            goals.iter().map(|goal| has_solution(planning, prime, &facts, &moves, goal));
        if !reachable.process_results(|mut reachable| reachable.contains(&true))? {
            return Ok(Some(format!(
                "the tiles can be given weights, cell by cell, whose sum modulo {prime} \
                 no move changes; the start and the goal have different sums"
            )));
        }
    }
    Ok(None)
}

/// Differences whose sums include all that an operator can do: one way in which it turns out, and
/// what another symbol in one cell changes about that.
fn changes(planning: &PlanningTask, operator: GroundOperator) -> Vec<Difference> {
    let (mut first, mut others) = (Difference::new(), Vec::new());
    for effect in planning.grounded(operator, planning.reachable()).filter(|it| it.is_write()) {
        let mut ways = effect.before.iter().map(|old| (effect.index, old, effect.map.apply(old)));
        let Some(way @ (index, old, new)) = ways.next() else { continue };
        first.extend((old != new).then_some(way));
        others.extend(ways.map(|other| vec![other, (index, new, old)]));
    }
    first.sort_unstable();
    others.push(first);
    others
}

/// Sets of goal positions that cover them all, each as what every cell may hold. A goal of exactly
/// one of some tile is taken place by place.
fn goals(planning: &PlanningTask) -> Vec<Vec<SymbolSet>> {
    let cells = (0..planning.start.len())
        .map(|index| planning.goal.permitted(index, planning.reachable().at(index)))
        .collect_vec();
    let lone =
        planning.goal.constraints.iter().find_map(|constraint| match constraint.terms.as_slice() {
            [(1, region)] if *constraint.range.end() == 1 && cells.len() <= 1000 => {
                Some((region, constraint.range.contains(&0) && can_empty(planning, region)))
            }
            _ => None,
        });
    let Some((region, may_be_none)) = lone else { return vec![cells] };
    let with_it_at = |place: Option<usize>| {
        let cell = |(index, symbols): (usize, &SymbolSet)| {
            symbols.filter(|symbol| region.contains(index, symbol) == (Some(index) == place))
        };
        cells.iter().enumerate().map(cell).collect_vec()
    };
    let places = (0..cells.len()).map(Some).chain(may_be_none.then_some(None));
    places.map(with_it_at).filter(|goal| goal.iter().all(|symbols| !symbols.is_empty())).collect()
}

/// Whether a region may come to have no member. It cannot if it starts with one, and every move leaves one.
fn can_empty(planning: &PlanningTask, region: &Region) -> bool {
    let Some(members) = region.whole_symbols() else { return true };
    let leaves_one = |stencil: &Stencil| {
        stencil.effects.iter().any(|effect| (effect.map.image(effect.allowed) - members).is_empty())
    };
    region.size(&planning.start) == 0 || !planning.stencils.iter().all(leaves_one)
}

/// One equation for each fact. The unknowns are the moves, and the choices that the goal leaves.
fn has_solution(
    planning: &PlanningTask,
    prime: u8,
    facts: &[(usize, Symbol)],
    moves: &[Difference],
    goal: &[SymbolSet],
) -> Result<bool, Exhausted> {
    let firsts = || {
        goal.iter()
            .enumerate()
            .filter_map(|(index, symbols)| Some((index, symbols.first()?, *symbols)))
    };
    let choices = firsts()
        .flat_map(|(index, first, symbols)| {
            symbols.iter().skip(1).map(move |other| vec![(index, first, other)])
        })
        .collect_vec();
    let wanted =
        firsts().map(|(index, first, _)| (index, planning.start[index], first)).collect_vec();
    let mut equations = Equations::new(prime, facts.len(), &planning.meter);
    for difference in moves.iter().chain(&choices) {
        equations.push(terms(difference, facts, prime))?;
    }
    Ok(equations.solve(terms(&wanted, facts, prime), &planning.meter)?.is_some())
}

/// The facts that a difference takes away and adds.
fn terms(
    difference: &Difference,
    facts: &[(usize, Symbol)],
    prime: u8,
) -> impl Iterator<Item = Term> {
    difference
        .iter()
        .flat_map(move |&(index, old, new)| [((index, old), prime - 1), ((index, new), 1)])
        .filter_map(|(fact, amount)| Some(Term::new(facts.binary_search(&fact).ok()?, amount)))
}
