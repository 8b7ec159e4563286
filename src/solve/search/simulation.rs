//! A *simulation* offers no choice. The engine must replay its plan in any case, so the engine runs it, and only once.

use crate::engine::{Replay, State, Stop, fingerprint};
use crate::model::{Node, Read};
use crate::solve::{Attempt, Task};

use super::space::Halt;

/// So many steps for each move are never too many.
const FEW_STEPS: u64 = 1000;
const CYCLE: &str =
    "there is never a choice of move, and play comes back to an earlier position without a win";

/// The outcome, unless some position has several moves. If the goal is about the board, play may well end without a
/// plan to replay, and moves that look at cell after cell are then left to a program, which is faster.
pub async fn simulate(task: &Task<'_>) -> Result<Option<Attempt>, Halt> {
    let (puzzle, area) = (task.puzzle, task.puzzle.geometry().area() as u64);
    if task.is_ranked() || puzzle.model.actions.iter().any(|it| !it.parameters.is_empty()) {
        return Ok(None);
    }
    task.begin()?;
    task.enter("simulation");
    task.set_confident(true).await;
    let (mut replay, mut cycle) = (Replay::new(puzzle, &task.meter), Cycle::default());
    let is_board = |read: Read| read.is_position() && !matches!(read, Read::Var(_));
    let (may_leave, mut steps) = (puzzle.model.goals.iter().any(|it| it.reads(&is_board)), 0);
    while !replay.game.is_won()? {
        task.pause().await;
        task.note(1);
        task.reserve_plan(replay.len())?;
        let (length, began) = (replay.len() as u64, task.meter.steps());
        let exhausted = |met_limit| {
            Ok(Some(Attempt::Impossible(task.exhaustion_proof(length as usize + 1, met_limit))))
        };
        let mut candidates = replay.game.all_candidates()?;
        if candidates.len() > 1 || may_leave && steps > (length + 1) * area.max(FEW_STEPS) {
            task.set_confident(false).await;
            return Ok(None);
        }
        match candidates.pop().map(|only| replay.make(only)) {
            None | Some(Err(Stop::Illegal(_))) => return exhausted(false),
            Some(Err(Stop::Error(error))) => return Err(error.into()),
            Some(Ok(())) if length >= task.limit() => return exhausted(true),
            Some(Ok(())) if replay.game.last_changes().is_empty() => return exhausted(false),
            Some(Ok(())) if cycle.is_closed(&replay) => {
                return Ok(Some(Attempt::Impossible(CYCLE.into())));
            }
            Some(Ok(())) => steps += task.meter.steps() - began,
        }
    }
    Ok(replay.finish()?.ok().map(|plan| Attempt::Cheapest(task.vouch_for(plan))))
}

/// Brent's method, on hashes. A position is copied only once its hash has come round.
#[derive(Default)]
struct Cycle {
    hash: u64,
    checkpoint: u64,
    suspect: Option<State>,
}

impl Cycle {
    /// Whether the last move has led back to an earlier position.
    fn is_closed(&mut self, replay: &Replay) -> bool {
        let change = fingerprint(replay.game.last_changes());
        self.hash ^= change;
        if self.hash == self.checkpoint || change == 0 {
            let state = Some(replay.game.state());
            self.checkpoint = self.hash;
            return std::mem::replace(&mut self.suspect, state) == self.suspect;
        } else if replay.len().is_power_of_two() {
            self.checkpoint = self.hash;
        }
        false
    }
}
