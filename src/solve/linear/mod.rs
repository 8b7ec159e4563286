//! `linear`: moves that each advance some cells round a cycle of prime length.
//!
//! Such moves commute, so a plan is only how often each is made: a solution of linear equations.
//! The cheapest is found by going through the null space, while that is small or the plan is short.

mod choice;
mod cycles;
mod moves;

use itertools::Itertools;

use crate::analysis::{GroundOperator, PlanningTask, RelaxedReachability};
use crate::diagnostic::counted;
use crate::meter::Exhausted;
use crate::sorting::Ordered;

use super::modular::{Echelon, Equations, Term};
use super::solver::{NoAnswer, Outcome};
use super::{Attempt, Task};
use choice::Choice;
use cycles::Cycles;
use moves::{Moves, rank};

/// The work of putting one move into the plan, for each cell that it touches.
const STEPS_PER_EDIT: usize = 4;

pub fn solve(task: &Task) -> Outcome {
    let planning = task.plan_stencils()?;
    let reachable = RelaxedReachability::coarse(planning);
    // A piece that travels is no cell going round a cycle.
    let has_pieces = !(planning.conserved() & planning.changing()).is_empty();
    let cycles = Cycles::new(planning, &reachable)
        .filter(|_| !has_pieces)
        .ok_or("the moves do not turn cells round cycles of one prime length")?;
    let wanted = wanted(planning, &reachable, &cycles)
        .ok_or("the goal does not say which tile each cell must end with")?;
    let moves = Moves::new(planning, &reachable, &cycles)?;
    task.begin()?;
    let Some(echelon) = eliminate(&moves, &wanted, cycles.prime, task)? else {
        return Ok(Attempt::Impossible(format!(
            "the order of moves does not matter, and no numbers of them add up, modulo {}, to the goal",
            cycles.prime
        )));
    };
    let _costs = task.meter.reserve(size_of::<u64>() * moves.ways().count())?;
    let costs = moves.ways().map(|ways| planning.cost(ways[0])).collect_vec();
    let choice = Choice::among(&echelon, &costs, cycles.prime, task)?;
    match choice.best {
        Some(counts) => {
            let _plan = task.reserve_plan(counts.iter().copied().map(usize::from).sum())?;
            Ok(Attempt::plan(planning, arrange(planning, &moves, counts)?, choice.is_exhaustive))
        }
        None if choice.is_exhaustive => Ok(Attempt::Impossible(format!(
            "the order of moves does not matter, and every way to the goal has more than {}",
            counted(task.limit(), "move")
        ))),
        None => Err(NoAnswer::GaveUp("every plan that was tried is over the limit".into())),
    }
}

/// How far each cell must advance, by `rank`, unless the goal leaves it free.
fn wanted(
    planning: &PlanningTask,
    reachable: &RelaxedReachability,
    cycles: &Cycles,
) -> Option<Vec<Option<u8>>> {
    let mut wanted = vec![None; planning.start.len()];
    for (index, &start) in planning.meter.paced(1, planning.start.iter().enumerate()) {
        let permitted = planning.goal.permitted(index, reachable.at(index));
        if permitted != reachable.at(index) {
            wanted[rank(planning.geometry, index)] =
                Some(cycles.distance(start, permitted.only()?));
        }
    }
    wanted.iter().any(Option::is_some).then_some(wanted)
}

/// Solves one equation for each cell that is not free. The unknowns are the moves.
fn eliminate(
    moves: &Moves,
    wanted: &[Option<u8>],
    prime: u8,
    task: &Task,
) -> Result<Option<Echelon>, Exhausted> {
    let mut equations = Equations::new(prime, wanted.len(), &task.meter);
    for advance in moves.advances() {
        equations.push(advance.iter().copied().filter(|term| wanted[term.index()].is_some()))?;
    }
    let terms = wanted.iter().enumerate().filter_map(|(at, &amount)| Some(Term::new(at, amount?)));
    equations.solve(terms, &task.meter)
}

/// Makes each move so many times, by whichever of its operators applies at that moment.
fn arrange(
    planning: &PlanningTask,
    moves: &Moves,
    counts: Vec<u8>,
) -> Result<Vec<GroundOperator>, NoAnswer> {
    let mut board = planning.start.clone();
    let mut plan = Vec::new();
    let mut edits = Vec::new();
    let made =
        moves.ways().zip(counts).flat_map(|(ways, count)| std::iter::repeat_n(ways, count.into()));
    for ways in made.ordered_by(|ways| ways[0].anchor) {
        let way = *ways
            .iter()
            .find(|&&way| planning.applies(way, &board))
            .ok_or("a move cannot be made")?;
        planning.edits(way, &board, &mut edits);
        planning.meter.spend(STEPS_PER_EDIT * edits.len())?;
        edits.drain(..).for_each(|edit| board[edit.index as usize] = edit.new);
        plan.push(way);
    }
    Ok(plan)
}
