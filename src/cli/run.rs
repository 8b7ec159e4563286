use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::diagnostic::Result;
use crate::engine::{Puzzle, Verdict};
use crate::format::Writer;
use crate::solve::Solution;
use crate::view::walk_through;

use super::console::{Failure, Outcome, Status, print, stdout_has_colour};
use super::solving::{Interrupt, Solving, watched};
use super::spec::{SpecArg, read_puzzles};

/// Solve every case of an input, and print the answers in the spec's format
#[derive(Args)]
#[command(
    after_help = "Examples:\n  qimen run slimes board.txt\n  qimen run slimes board.txt --show"
)]
pub struct Run {
    #[command(flatten)]
    spec: SpecArg,
    /// The input file; standard input if left out or `-`
    input: Option<PathBuf>,
    /// Print one JSON object per case
    #[arg(long)]
    json: bool,
    /// After each answer, show the board move by move
    #[arg(long, conflicts_with = "json")]
    show: bool,
    #[command(flatten)]
    solving: Solving,
}

impl Run {
    pub fn execute(self) -> Outcome {
        let puzzles = read_puzzles(&self.spec.load()?, self.input.as_deref())?;
        let portfolio = self.solving.portfolio();
        let options = self.solving.options();
        let interrupt = Interrupt::catch(&options);
        let mut status = Status::DONE;
        for puzzle in &puzzles {
            let solution = watched(&options, puzzle, |_| portfolio.solve(puzzle, &options))?;
            if let Verdict::Undecided(_) = solution.verdict {
                status = Status::UNDECIDED;
            }
            print(&if self.json {
                to_json(puzzle, &solution)?
            } else {
                Writer::new(puzzle).answer(&solution.verdict)?
            })?;
            if self.show {
                let emit = |text: &str| {
                    if interrupt.has_come() { Ok(()) } else { print(text).map_err(Failure::from) }
                };
                walk_through(puzzle, &solution.verdict, stdout_has_colour(), emit)?;
            }
            if interrupt.has_come() {
                return Ok(Interrupt::STATUS);
            }
        }
        Ok(status)
    }
}

fn to_json(puzzle: &Puzzle, Solution { verdict, solver, .. }: &Solution) -> Result<String> {
    let unsolved = |verdict, reason| {
        json!({
            "case": puzzle.case,
            "verdict": verdict,
            "solver": solver,
            "reason": reason,
        })
    };
    let object = match verdict {
        Verdict::Solved(plan) => json!({
            "case": puzzle.case,
            "verdict": "solved",
            "solver": solver,
            "length": plan.moves().len(),
            "cost": plan.cost(),
            "optimal": plan.is_optimal(),
            "moves": Writer::new(puzzle).moves(plan.moves())?,
        }),
        Verdict::Impossible(proof) => unsolved("impossible", proof),
        Verdict::Undecided(why) => unsolved("undecided", why),
    };
    Ok(format!("{object}\n"))
}
