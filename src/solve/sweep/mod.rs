//! `sweep`: a goal that some tiles vanish, on boards far too large to search.
//!
//! It herds them into a corner. Cells are ranked along zigzag diagonals from that corner, the
//! *focus* is the target of highest rank, and a beam search prefers positions whose targets rank
//! low and whose pieces stand near the focus. It proves nothing, but for the shortest wins.

mod beam;
mod ranking;
mod short_win;

use crate::analysis::{Compiled, Matcher, SymbolSet};

use super::solver::Setback;
use super::{Attempt, Task};
use beam::{Beam, Style};
use ranking::Ranking;

/// The largest board: each position in the beam is a whole copy.
const MAX_CELLS: usize = 10_000;

pub fn tune(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().map_or(default, |v| v.parse().unwrap())
}

/// The first few tries, which win nearly every board that can be won.
pub fn briefly(compiled: &Compiled, task: &Task) -> Result<Attempt, Setback> {
    let cast = Cast::new(compiled)?;
    task.tick(0)?;
    let matcher = cast.matcher(compiled);
    if let Some(plan) = short_win::find(compiled, &matcher, cast.targets, task) {
        return Ok(Attempt::plan(compiled, plan, compiled.uniform_cost().is_some()));
    }
    rounds(compiled, &matcher, cast, 0..2, task)
}

/// Ever wider beams, for targets that multiply. Others are left to `search`.
pub fn doggedly(compiled: &Compiled, task: &Task) -> Result<Attempt, Setback> {
    let cast = Cast::new(compiled)?;
    if (cast.targets & compiled.growing).is_empty() || compiled.start.len() <= 16 {
        return Err("the board is small, or its targets never multiply".into());
    }
    rounds(compiled, &cast.matcher(compiled), cast, 2..tune("ROUNDS", 16.0) as usize, task)
}

/// The parts that symbols play.
#[derive(Clone, Copy)]
struct Cast {
    targets: SymbolSet,
    /// What moves about and never multiplies.
    pieces: SymbolSet,
}

impl Cast {
    fn new(compiled: &Compiled) -> Result<Self, &'static str> {
        let (forbidden, area) = (&compiled.goal.forbidden, compiled.start.len());
        let targets = forbidden.symbols() & compiled.live;
        if targets.is_empty() || targets.iter().any(|symbol| forbidden.cells(symbol).len() < area) {
            return Err("the goal is not that some tiles vanish");
        }
        let pieces = compiled.changing() - compiled.growing - targets;
        match area {
            _ if pieces.is_empty() => Err("there are no pieces to clear the board with"),
            ..=MAX_CELLS => Ok(Self { targets, pieces }),
            _ => Err("the board is too large for a beam"),
        }
    }

    fn matcher<'c>(self, compiled: &'c Compiled) -> Matcher<'c> {
        Matcher::of(
            compiled,
            |_| true,
            |symbol| if self.pieces.contains(symbol) { 1 } else { compiled.start.len() },
        )
    }
}

/// Each round herds toward the next corner, with a wider beam.
fn rounds(
    compiled: &Compiled,
    matcher: &Matcher,
    cast: Cast,
    rounds: std::ops::Range<usize>,
    task: &Task,
) -> Result<Attempt, Setback> {
    if task.wants_cheapest() {
        return Err("it cannot prove a long plan cheapest".into());
    }
    let rankings = Ranking::all(compiled, cast.targets);
    for round in rounds {
        let style = Style {
            width: (tune("W", 24.0) * tune("GROW", 1.4).powi(round as i32)) as usize,
            crew: tune("CREW", 6.0) as usize + round,
        };
        if let Some(plan) =
            Beam::new(compiled, matcher, cast, &rankings[round % rankings.len()], style)
                .run(task)?
        {
            if std::env::var("SHOW").is_ok() {
                eprintln!("round {round}");
            }
            return Ok(Attempt::plan(compiled, plan, false));
        }
    }
    Ok(Attempt::GaveUp("`sweep` found no plan".into()))
}
