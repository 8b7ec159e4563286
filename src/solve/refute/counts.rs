//! Proofs from what single cells can hold, and from how many there are of each tile.

use itertools::Itertools;

use crate::analysis::{Compiled, Possible, SymbolSet, Tally};
use crate::diagnostic::one_of;

/// The largest board on which the cells that need each tile are counted.
const MAX_CELLS: usize = 20_000;

/// Claim: a cell can never hold what the goal asks of it. Reason: `possible` has what it holds at
/// the start, and all that a stencil can make of anything there.
pub fn stuck_cell(compiled: &Compiled, possible: &Possible) -> Option<String> {
    let is_stuck = |&index: &usize| {
        possible.at(index).iter().all(|symbol| compiled.goal.forbidden.contains(index, symbol))
    };
    let index =
        compiled.meter.paced(2, compiled.goal.forbidden.members(&compiled.start)).find(is_stuck)?;
    let held = one_of(possible.at(index).iter().map(|symbol| compiled.name(symbol)).unique());
    Some(format!(
        "the cell {} can only ever hold {held}, and the goal does not allow that there",
        compiled.geometry.cell(index)
    ))
}

/// A tile whose number cannot come to be what the goal needs.
pub fn refute(compiled: &Compiled, possible: &Possible) -> Option<String> {
    by_cells(compiled, possible)
        .or_else(|| compiled.goal.tallies.iter().find_map(|tally| by_tally(compiled, tally)))
}

/// A win has a tile in each cell that is permitted nothing else, and only in cells that are permitted it.
fn by_cells(compiled: &Compiled, possible: &Possible) -> Option<String> {
    if compiled.start.len() > MAX_CELLS || compiled.goal.forbidden.symbols().is_empty() {
        return None;
    }
    let mut needed = vec![0; compiled.alphabet.len()];
    let mut room = vec![0; compiled.alphabet.len()];
    for index in compiled.meter.paced(compiled.live.len(), 0..compiled.start.len()) {
        let permitted = compiled.goal.permitted(index, possible.at(index));
        permitted.iter().for_each(|symbol| room[usize::from(symbol)] += 1);
        permitted.only().into_iter().for_each(|symbol| needed[usize::from(symbol)] += 1);
    }
    compiled.meter.paced(compiled.stencils.len(), compiled.live.iter()).find_map(|symbol| {
        let range = needed[usize::from(symbol)]..=room[usize::from(symbol)];
        out_of_reach(compiled, SymbolSet::of(symbol), compiled.count(symbol) as i64, range)
    })
}

fn by_tally(compiled: &Compiled, tally: &Tally) -> Option<String> {
    match tally.terms.as_slice() {
        [] if tally.gap(0) > 0 => {
            Some("a part of the goal is false, and no move changes that".into())
        }
        [(1, region)] => out_of_reach(
            compiled,
            region.whole_symbols()?,
            tally.sum(&compiled.start),
            tally.range.clone(),
        ),
        _ => None,
    }
}

/// Claim: the count never comes into the range. Reason: it starts outside, and either no move takes
/// it toward the range, or the range is one number of the other parity and every move keeps the parity.
fn out_of_reach(
    compiled: &Compiled,
    symbols: SymbolSet,
    count: i64,
    wanted: std::ops::RangeInclusive<i64>,
) -> Option<String> {
    if wanted.contains(&count) {
        return None;
    }
    let (low, high) = wanted.into_inner();
    let gains = || compiled.stencils.iter().map(|stencil| stencil.gain(symbols));
    let names = one_of(symbols.iter().map(|symbol| compiled.name(symbol)).unique());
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
