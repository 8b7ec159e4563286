//! Proofs from what single cells can hold, and from how many there are of each tile.

use crate::analysis::{LinearConstraint, PlanningTask, RelaxedReachability, SymbolSet};

/// The largest board on which the cells that need each tile are counted.
const MAX_CELLS: usize = 20_000;

/// Claim: a cell can never hold what the goal asks of it. Reason: `reachable` has what it holds at
/// the start, and all that a stencil can make of anything there.
pub fn stuck_cell(planning: &PlanningTask, reachable: &RelaxedReachability) -> Option<String> {
    let is_stuck = |&index: &usize| {
        reachable.at(index).iter().all(|symbol| planning.goal.forbidden.contains(index, symbol))
    };
    let index =
        planning.meter.paced(2, planning.goal.forbidden.members(&planning.start)).find(is_stuck)?;
    let tiles = planning.names(reachable.at(index));
    Some(format!(
        "the cell {} can only ever hold {tiles}, and the goal does not allow that there",
        planning.geometry.cell(index)
    ))
}

/// A tile whose number cannot come to be what the goal needs.
pub fn refute(planning: &PlanningTask, reachable: &RelaxedReachability) -> Option<String> {
    by_cells(planning, reachable).or_else(|| {
        planning.goal.constraints.iter().find_map(|constraint| by_tally(planning, constraint))
    })
}

/// A win has a tile in each cell that is permitted nothing else, and only in cells that are permitted it.
fn by_cells(planning: &PlanningTask, reachable: &RelaxedReachability) -> Option<String> {
    if planning.start.len() > MAX_CELLS || planning.goal.forbidden.symbols().is_empty() {
        return None;
    }
    let mut needed = vec![0; planning.alphabet.len()];
    let mut room = vec![0; planning.alphabet.len()];
    for index in planning.meter.paced(planning.live.len(), 0..planning.start.len()) {
        let permitted = planning.goal.permitted(index, reachable.at(index));
        permitted.iter().for_each(|symbol| room[usize::from(symbol)] += 1);
        permitted.only().into_iter().for_each(|symbol| needed[usize::from(symbol)] += 1);
    }
    planning.meter.paced(planning.stencils.len(), planning.live.iter()).find_map(|symbol| {
        let range = needed[usize::from(symbol)]..=room[usize::from(symbol)];
        out_of_reach(planning, SymbolSet::of(symbol), planning.count(symbol) as i64, range)
    })
}

fn by_tally(planning: &PlanningTask, constraint: &LinearConstraint) -> Option<String> {
    match constraint.terms.as_slice() {
        [] if constraint.gap(0) > 0 => {
            Some("a part of the goal is false, and no move changes that".into())
        }
        [(1, region)] => out_of_reach(
            planning,
            region.whole_symbols()?,
            constraint.sum(&planning.start),
            constraint.range.clone(),
        ),
        _ => None,
    }
}

/// Claim: the count never comes into the range. Reason: it starts outside, and either no move takes
/// it toward the range, or the range is one number of the other parity and every move keeps the parity.
fn out_of_reach(
    planning: &PlanningTask,
    symbols: SymbolSet,
    count: i64,
    wanted: std::ops::RangeInclusive<i64>,
) -> Option<String> {
    if wanted.contains(&count) {
        return None;
    }
    let (low, high) = wanted.into_inner();
    let gains = || planning.stencils.iter().map(|stencil| stencil.gain(symbols));
    let names = planning.names(symbols);
    let (bound, change) = if count < low {
        (format!("at least {low}"), "adds")
    } else {
        (format!("at most {high}"), "removes")
    };
    if gains().all(|gain| if count < low { *gain.end() <= 0 } else { *gain.start() >= 0 }) {
        return Some(format!(
            "the goal needs {bound} of {names}; the board has {count}, and no move {change} one"
        ));
    }
    let is_even =
        |gain: std::ops::RangeInclusive<i64>| gain.start() == gain.end() && gain.start() % 2 == 0;
    (low == high && (count - low) % 2 != 0 && gains().all(is_even)).then(|| {
        format!(
            "the goal needs {low} of {names}; the board has {count}, \
                 and moves change that number only in twos"
        )
    })
}
