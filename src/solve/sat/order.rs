//! Puts the moves of the cells into a legal order.

use std::collections::VecDeque;

use crate::engine::{Move, Stop};
use crate::solve::Task;

use super::Halt;

/// Each cell's moves stay in their order. The cells go in turn, and one that must wait goes again
/// after the rest. It gives nothing if they all wait for each other.
pub fn ordered(task: &Task, cells: Vec<Vec<Move>>) -> Result<Option<Vec<Move>>, Halt> {
    let mut waiting: VecDeque<_> =
        cells.into_iter().filter(|it| !it.is_empty()).map(VecDeque::from).collect();
    let (mut game, mut plan, mut refusals) = (task.game(), Vec::new(), 0);
    while let Some(mut moves) = waiting.pop_front() {
        match game.play(&moves[0]) {
            Ok(_) => {
                plan.extend(moves.pop_front());
                refusals = 0;
                game.forget_history();
                moves.front().is_some().then(|| waiting.push_front(moves));
            }
            Err(Stop::Illegal(_)) if refusals > waiting.len() => return Ok(None),
            Err(Stop::Illegal(_)) => {
                refusals += 1;
                waiting.push_back(moves);
            }
            Err(Stop::Error(_)) => {
                return Err(task.meter.is_running().err().map_or(Halt::Fault, Halt::from));
            }
        }
    }
    Ok(Some(plan))
}
