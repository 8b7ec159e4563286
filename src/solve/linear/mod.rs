//! `linear`: moves that each advance some cells round a cycle of prime length.
//!
//! Such moves commute, so a plan is only how often each is made: a solution of linear equations.
//! The cheapest is found by going through the null space, while that is small or the plan is short.

mod choice;
mod cycles;

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::analysis::{Compiled, Grounded, Placement, Possible, Symbol};

use crate::diagnostic::counted;

use super::modular::Equations;
use super::solver::NoAnswer;
use super::{Attempt, Task};
use crate::meter::Held;
use choice::Choice;
use cycles::Cycles;

/// The largest board: the equations take a byte for each pair of cells.
const MAX_CELLS: usize = 20_000;
/// What it takes to file one move.
const BYTES_PER_MOVE: usize = 200;
const STEPS_PER_MOVE: usize = 32;

/// By how much a move advances each cell that it changes.
type Advance = Vec<(usize, u8)>;

pub fn solve(compiled: &Compiled, task: &Task) -> Result<Attempt, NoAnswer> {
    let possible = Possible::coarse(compiled);
    let cycles = Cycles::new(compiled, &possible)
        .ok_or("the moves do not turn cells round cycles of one prime length")?;
    if compiled.start.len() > MAX_CELLS {
        return Err("the board is too large for elimination".into());
    }
    let targets = targets(compiled, &possible)?;
    let mut held = Held::new(&task.meter);
    let moves = moves(compiled, &possible, &cycles, &mut held)?;
    task.begin()?;
    let mut equations = Equations::new(cycles.prime, targets.len(), moves.len(), &task.meter)?;
    for (equation, &(index, target)) in targets.iter().enumerate() {
        equations.add(equation, moves.len(), cycles.distance(compiled.start[index], target).into());
    }
    for (unknown, advance) in moves.keys().enumerate() {
        let rows = advance.iter().filter_map(|&(index, amount)| {
            Some((targets.binary_search_by_key(&index, |target| target.0).ok()?, amount))
        });
        rows.for_each(|(equation, amount)| equations.add(equation, unknown, amount.into()));
    }
    let Some(solutions) = equations.solve(&task.meter)? else {
        return Ok(Attempt::Impossible(format!(
            "the order of moves does not matter, and no numbers of them add up, modulo {}, to the goal",
            cycles.prime
        )));
    };
    let costs = moves.values().map(|ways| compiled.stencil(ways[0]).cost).collect_vec();
    let choice = Choice::among(&solutions, &costs, cycles.prime, task)?;
    match choice.best {
        Some(counts) => {
            let counts = moves.values().zip(counts).sorted_by_key(|(ways, _)| ways[0].anchor);
            Ok(Attempt::plan(compiled, arrange(compiled, counts)?, choice.is_exhaustive))
        }
        None if choice.is_exhaustive => Ok(Attempt::Impossible(format!(
            "the order of moves does not matter, and every way to the goal has more than {}",
            counted(task.limit(), "move")
        ))),
        None => Err(NoAnswer::GaveUp("every plan that was tried is over the limit".into())),
    }
}

/// The symbol that the goal asks of each cell that it does not leave free.
fn targets(compiled: &Compiled, possible: &Possible) -> Result<Vec<(usize, Symbol)>, &'static str> {
    let permitted = |index| compiled.goal.permitted(index, possible.at(index));
    let bound = (0..compiled.start.len()).filter(|&index| permitted(index) != possible.at(index));
    let targets: Option<Vec<_>> =
        bound.map(|index| Some((index, permitted(index).only()?))).collect();
    targets
        .filter(|targets| !targets.is_empty())
        .ok_or("the goal does not ask one tile of each cell that it cares about")
}

/// For each distinct advance, the placements that make it. One of them must always apply.
fn moves(
    compiled: &Compiled,
    possible: &Possible,
    cycles: &Cycles,
    held: &mut Held,
) -> Result<BTreeMap<Advance, Vec<Placement>>, NoAnswer> {
    let mut moves = BTreeMap::<Advance, Vec<Placement>>::new();
    for placement in compiled.placements(possible) {
        let amount = |touch: Grounded| {
            touch
                .before
                .iter()
                .map(|symbol| cycles.distance(symbol, touch.map.apply(symbol)))
                .all_equal_value()
                .map(|amount| (touch.index, amount))
        };
        let touches = compiled.grounded(placement, possible);
        if touches.clone().filter(|touch| touch.is_test).count() > 1 {
            return Err("some move depends on what several cells hold".into());
        }
        let advance: Vec<_> = touches
            .map(amount)
            .try_collect()
            .map_err(|_| "what some move does depends on what it finds")?;
        let advance = advance.into_iter().filter(|&(_, amount)| amount != 0).sorted().collect_vec();
        if !advance.is_empty() {
            held.add(BYTES_PER_MOVE + size_of_val(advance.as_slice()))?;
            compiled.meter.spend(STEPS_PER_MOVE)?;
            moves.entry(advance).or_default().push(placement);
        }
    }
    for ways in compiled.meter.paced(STEPS_PER_MOVE, moves.values_mut()) {
        let cheapest = ways.iter().map(|&way| compiled.stencil(way).cost).min();
        ways.retain(|&way| Some(compiled.stencil(way).cost) == cheapest);
        if !always_applies(compiled, possible, ways) {
            return Err("some move can be made only at certain times, so order matters".into());
        }
    }
    Ok(moves)
}

/// Whether some of these placements applies, whatever is on the board. Each tests one cell at most.
fn always_applies(compiled: &Compiled, possible: &Possible, ways: &[Placement]) -> bool {
    let test = |&way| compiled.grounded(way, possible).find(|touch| touch.is_test);
    let Some(tests) = ways.iter().map(test).collect::<Option<Vec<_>>>() else { return true };
    tests.iter().any(|Grounded { index, .. }| {
        let of_cell = tests.iter().filter(|test| test.index == *index);
        of_cell.fold(possible.at(*index), |left, test| left - test.before).is_empty()
    })
}

/// Makes each move so many times, by whichever of its placements applies at that moment.
fn arrange<'m>(
    compiled: &Compiled,
    counts: impl Iterator<Item = (&'m Vec<Placement>, u8)>,
) -> Result<Vec<Placement>, &'static str> {
    let mut board = compiled.start.clone();
    let mut plan = Vec::new();
    let mut edits = Vec::new();
    for ways in counts.flat_map(|(ways, count)| std::iter::repeat_n(ways, count.into())) {
        let way = *ways
            .iter()
            .find(|&&way| compiled.applies(way, &board))
            .ok_or("a move cannot be made")?;
        compiled.edits(way, &board, &mut edits);
        edits.drain(..).for_each(|edit| board[edit.index as usize] = edit.new);
        plan.push(way);
    }
    Ok(plan)
}
