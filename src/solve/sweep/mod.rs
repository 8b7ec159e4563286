//! `sweep`: a goal that some tiles vanish, on boards far too large to search.
//!
//! It clears the cells in a fixed order, such as along diagonals into a corner. The *focus* is the
//! first target in that order, and a beam search prefers positions whose focus is furthest along
//! and whose pieces stand near it. It proves nothing, but for the shortest wins.

mod beam;
mod crew;
mod ranking;
mod short_win;

use itertools::Itertools;

use crate::analysis::{Compiled, Matcher, SymbolSet};

use super::solver::Setback;
use super::{Attempt, Task};
use beam::{Beam, Style};
use ranking::Ranking;

/// The largest board: each position in the beam is a whole copy.
const MAX_CELLS: usize = 10_000;

/// The rounds of the brief turn, and of both turns.
const BRIEF_ROUNDS: usize = 4;
const ROUNDS: usize = 28;

/// The first few tries, which win nearly every board that can be won.
pub fn briefly(compiled: &Compiled, task: &Task) -> Result<Attempt, Setback> {
    let cast = Cast::new(compiled)?;
    task.tick(0)?;
    let matcher = cast.matcher(compiled);
    if let Some(plan) = short_win::find(compiled, &matcher, cast, task) {
        return Ok(Attempt::plan(compiled, plan, compiled.uniform_cost().is_some()));
    }
    rounds(compiled, &matcher, cast, 0..BRIEF_ROUNDS, task)
}

/// Ever wider beams, for targets that multiply. Others are left to `search`.
pub fn doggedly(compiled: &Compiled, task: &Task) -> Result<Attempt, Setback> {
    let cast = Cast::new(compiled)?;
    if (cast.targets & compiled.growing).is_empty() || compiled.start.len() <= 16 {
        return Err("the board is small, or its targets never multiply".into());
    }
    rounds(compiled, &cast.matcher(compiled), cast, BRIEF_ROUNDS..ROUNDS, task)
}

/// The parts that symbols play.
#[derive(Clone, Copy)]
struct Cast {
    targets: SymbolSet,
    /// How many targets may be left.
    spared: usize,
    /// What moves about and never multiplies.
    pieces: SymbolSet,
}

impl Cast {
    fn new(compiled: &Compiled) -> Result<Self, &'static str> {
        let (goal, area) = (&compiled.goal, compiled.start.len());
        let all_gone = goal
            .forbidden
            .whole_symbols()
            .filter(|symbols| !symbols.is_empty())
            .map(|symbols| (symbols, 0));
        let few_left = goal.tallies.iter().find_map(|tally| match tally.terms.as_slice() {
            [(1, region)] => region
                .whole_symbols()
                .zip(usize::try_from(*tally.range.end()).ok().filter(|&most| most < area)),
            _ => None,
        });
        let (targets, spared) =
            all_gone.or(few_left).ok_or("the goal is not that some tiles vanish")?;
        let pieces = compiled.changing() - compiled.growing - targets;
        match area {
            _ if pieces.is_empty() => Err("there are no pieces to clear the board with"),
            ..=MAX_CELLS => Ok(Self { targets, spared, pieces }),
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

/// Each round takes the next ranking, and a wider and freer beam.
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
    let corners = || Ranking::toward_corners(compiled, cast.targets);
    let later = std::iter::repeat_with(corners)
        .flatten()
        .skip(1)
        .interleave(Ranking::from_clearings(compiled, cast.targets));
    for (round, ranking) in
        corners().into_iter().take(1).chain(later).enumerate().take(rounds.end).skip(rounds.start)
    {
        let style = Style {
            leash: 3 + 4 * round as u32,
            width: 24 + round * round * round / 32,
            crew: 5 + round / 2,
            setback: round * round,
        };
        if let Some(plan) = Beam::new(compiled, matcher, cast, &ranking, style).run(task)? {
            return Ok(Attempt::plan(compiled, plan, false));
        }
    }
    Ok(Attempt::GaveUp("`sweep` found no plan".into()))
}
