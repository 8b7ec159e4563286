use std::path::PathBuf;

use clap::Args;

use crate::engine::Puzzle;
use crate::program::Halt;
use crate::solve::game::{Answer, count_paths, count_positions};
use crate::solve::{self, Options};

use super::console::{Outcome, Status, note, print, usage};
use super::solving::{Interrupt, Solving, watched};
use super::spec::{SpecArg, read_puzzles};

/// Count the positions first reached at each depth
///
/// Prints `depth count` lines from depth 0, with an empty line between cases. It goes on past won
/// positions, and past the spec's limit.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  qimen count pegs board.txt --depth 8\n  qimen count chess start.fen --paths --depth 5"
)]
pub struct Count {
    #[command(flatten)]
    spec: SpecArg,
    /// The input file; standard input if left out or `-`
    input: Option<PathBuf>,
    /// Stop after this depth
    #[arg(long, value_name = "N")]
    depth: Option<u64>,
    /// Count the paths of each length in place of positions, as chess programs do in perft
    #[arg(long, requires = "depth")]
    paths: bool,
    #[command(flatten)]
    solving: Solving,
}

impl Count {
    pub fn execute(self) -> Outcome {
        if self.solving.solver.as_ref().is_some_and(|name| name != solve::SEARCH) {
            return Err(usage(format!(
                "`qimen count` takes no other solver than `{}`",
                solve::SEARCH
            )));
        }
        let puzzles = read_puzzles(&self.spec.load()?, self.input.as_deref())?;
        let options = Options {
            time_limit: self.solving.time_limit.filter(|limit| !limit.is_zero()),
            ..self.solving.options()
        };
        let interrupt = Interrupt::catch(&options);
        let mut status = Status::DONE;
        for puzzle in &puzzles {
            let mut depth = 0;
            let mut printed = print(if puzzle.case > 1 { "\n" } else { "" });
            let counted = watched(&options, puzzle, |progress| {
                self.count(puzzle, &options, |count| {
                    progress.clear();
                    printed = print(&format!("{depth} {count}\n"));
                    depth += 1;
                    printed.is_ok() && self.depth.is_none_or(|last| depth <= last)
                })
            });
            printed?;
            if let Err(what) = counted? {
                note(&format!("case {}: {what} at depth {depth}", puzzle.case));
                status = Status::UNDECIDED;
            }
            if interrupt.has_come() {
                return Ok(Interrupt::STATUS);
            }
        }
        Ok(status)
    }

    fn count(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        mut each: impl FnMut(u128) -> bool,
    ) -> Answer<()> {
        if self.paths {
            return count_paths(puzzle, options, each);
        } else if puzzle.model.is_game() {
            return count_positions(puzzle, options, each);
        }
        match solve::count(puzzle, options, |count| each(count as u128)) {
            Ok(()) => Ok(Ok(())),
            Err(Halt::Error(error)) => Err(error),
            Err(Halt::Outgrown(_)) => unreachable!("a count starts again with wider keys"),
            Err(Halt::Exhausted(what)) => Ok(Err(what)),
        }
    }
}
