//! `sat` in the portfolio. It is confident unless plans are few. Then, and for a goal that forbids a path, which clauses express
//! poorly, it waits for its share before it writes the formula.

use crate::ir::{Expr, Op};
use crate::meter::Exhausted;
use crate::model::Type;
use crate::solve::solver::{NoAnswer, Outcome};
use crate::solve::{Attempt, Task};

use super::domains::{CellDomains, Narrowing, check_form};
use super::encoder::{SEVERAL_CELLS, sizes_regions};
use super::search::Problem;
use super::{Halt, packing};

/// The steps that writing the formula is expected to take for each cell.
const WRITING_PER_CELL: u64 = 2_000;
/// Where it is confident, its first try at writing may take so many times that, and so many units of work more.
const OVERRUN: u64 = 10;
const LEAST_WRITING: usize = 4;
/// Its first turn at solving may then take as long again, and so many units of work more.
const LEAST_SOLVING: usize = 200;
/// Where it is not, it leaves so many units of work to the others first.
const DEFERRAL: usize = 5;
/// Plans are few if there are no more sets of moves than this.
const FEW_PLANS: u64 = 2_000_000;

pub async fn solve(task: &Task<'_>) -> Outcome {
    let attempt = match attempt(task).await {
        Err(Halt::Declined(SEVERAL_CELLS)) if packing::may_be_packing(task) => {
            task.set_confident(false).await;
            packing::attempt(task).await
        }
        other => other,
    };
    attempt.map_err(|halt| match halt {
        Halt::Declined(why) => why.into(),
        Halt::Fault => "the rules may fail to evaluate".into(),
        Halt::Exhausted(what) => NoAnswer::Exhausted(what),
        Halt::Spent => NoAnswer::Exhausted(Exhausted::Time),
    })
}

async fn attempt(task: &Task<'_>) -> Result<Attempt, Halt> {
    check_form(task)?;
    let area = task.puzzle.geometry().area();
    let expected = WRITING_PER_CELL * area as u64;
    let is_suited = !is_about_paths(task) && !has_few_plans(task, area * task.ir().actions.len());
    let steps = if is_suited {
        OVERRUN * expected + task.steps_of(LEAST_WRITING)
    } else {
        expected + task.steps_of(DEFERRAL)
    };
    match is_suited {
        true => task.set_confident(true).await,
        false => task.wait_for(steps).await,
    }
    for greatest_tile in likely_sizes(task) {
        let mut problem = write(task, steps, Some(greatest_tile)).await?;
        task.begin()?;
        let mut search = problem.search(&[])?;
        if search.is_satisfiable().await? {
            return Ok(Attempt::Found(search.plan()?));
        }
    }
    let mut problem = write(task, steps, None).await?;
    task.begin()?;
    let is_confident =
        !has_few_plans(task, problem.domains.cells.iter().map(|cell| cell.edges.len()).sum());
    task.set_confident(is_confident).await;
    // A pause makes the SAT solver restart, which most puzzles should be spared.
    task.extend_turn(if is_confident && is_suited {
        steps + task.steps_of(LEAST_SOLVING)
    } else {
        0
    });
    problem.attempt().await
}

async fn write<'t>(
    task: &'t Task<'t>,
    steps: u64,
    greatest_tile: Option<i64>,
) -> Result<Problem<'t>, Halt> {
    let write =
        |until| match CellDomains::within(task, until, &Narrowing { greatest_tile, cells: None })
            .and_then(|it| Problem::new(task, it))
        {
            Err(Halt::Spent | Halt::Exhausted(Exhausted::Time)) if task.begin().is_ok() => None,
            written => Some(written),
        };
    task.with_restarts(steps, write).await
}

/// Where numbers are the sizes of regions, they may go up to the board's area, and seldom pass the greatest that is given.
/// So any plan is sought first up to that, then up to twice that, and so on.
fn likely_sizes(task: &Task) -> impl Iterator<Item = i64> + use<> {
    let (tiles, goals) = (task.puzzle.start.board.tiles(), &task.ir().goals);
    let is_wanted = !task.is_ranked()
        && !task.wants_cheapest()
        && goals.iter().any(|it| sizes_regions(it).is_some());
    let (given, area) = (
        tiles.iter().map(|tile| tile.value().max(2)).max().filter(|_| is_wanted),
        tiles.len() as i64,
    );
    std::iter::successors(given, |size| Some(2 * size)).take_while(move |&size| 2 * size < area)
}

/// Whether the `limit` leaves few ways to choose among so many moves.
fn has_few_plans(task: &Task, moves: usize) -> bool {
    let grow = |sets: u64, size| {
        Some(sets * (moves as u64 + 1 - size) / size).filter(|&it| it <= FEW_PLANS)
    };
    task.puzzle.limit.is_some_and(|limit| (1..=limit.min(moves as u64)).try_fold(1, grow).is_some())
}

/// Whether some goal forbids a path outright, and not for each of some cells or directions, which makes short or straight floods.
fn is_about_paths(task: &Task) -> bool {
    task.ir().goals.iter().any(|goal| forbids_path(goal, true))
}

fn forbids_path(condition: &Expr, wanted: bool) -> bool {
    let is_flood = |set: &Expr| matches!(set.op(), Op::Flood { .. });
    match condition.op() {
        Op::Not(inner) => forbids_path(inner, !wanted),
        Op::And(left, right) => forbids_path(left, wanted) || forbids_path(right, wanted),
        Op::All(each) if matches!(each.domain.ty(), Type::Tiles | Type::Range) => {
            forbids_path(&each.body, wanted)
        }
        Op::Some(set) | Op::Is { domain: set, .. } => {
            let is_outside = |set: &Expr| matches!(set.op(), Op::Complement(_));
            set.factors().into_iter().any(|it| it.any(&is_flood) && is_outside(it) == wanted)
        }
        _ => false,
    }
}
