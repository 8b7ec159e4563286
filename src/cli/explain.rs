use std::io::{BufRead, IsTerminal, stdin};
use std::sync::{Arc, mpsc};
use std::{path::PathBuf, thread, time::Duration};

use clap::Args;

use crate::engine::{Puzzle, Verdict};
use crate::format;
use crate::model::Model;
use crate::view::explain::{self, Sample};

use super::console::{Outcome, Status, print};
use super::solving::{Solving, watched};
use super::spec::{SpecArg, read_puzzles};

/// How long a pipe may stay silent before it is taken to hold no input.
const PIPE_PATIENCE: Duration = Duration::from_millis(500);

/// Say how a spec was understood, which solver takes it, and why a board is impossible
#[derive(Args)]
#[command(after_help = "Examples:\n  qimen explain slimes\n  qimen explain dominoes board.txt")]
pub struct Explain {
    #[command(flatten)]
    spec: SpecArg,
    /// The input file, or `-` for standard input; with no input, the spec's first example serves
    input: Option<PathBuf>,
    #[command(flatten)]
    solving: Solving,
}

impl Explain {
    pub fn execute(self) -> Outcome {
        let model = self.spec.load()?;
        if self.input.is_none() && format::needs_input(&model) && !is_piped() {
            return self.without_input(&model);
        }
        match read_puzzles(&model, self.input.as_deref())?.as_slice() {
            [] => self.without_input(&model),
            puzzles => self.with_input(puzzles),
        }
    }

    fn without_input(&self, model: &Arc<Model>) -> Outcome {
        let Some(Sample { puzzle, origin }) = Sample::of(model) else {
            print(&explain::rules(&Puzzle::unread(model.clone())))?;
            print("\nTo see which solver takes these rules, give an INPUT or add an example.\n")?;
            return Ok(Status::DONE);
        };
        print(&explain::rules(&puzzle))?;
        print(&explain::survey(
            &origin,
            &self.solving.portfolio().survey(&puzzle, &self.solving.options())?,
        ))?;
        print(&self.mechanism(&puzzle))?;
        Ok(Status::DONE)
    }

    fn mechanism(&self, puzzle: &Puzzle) -> String {
        explain::mechanism(puzzle, &self.solving.options())
    }

    fn with_input(&self, puzzles: &[Puzzle]) -> Outcome {
        let portfolio = self.solving.portfolio();
        let options = self.solving.options();
        print(&explain::rules(&puzzles[0]))?;
        let (mut status, first) = (Status::DONE, portfolio.survey(&puzzles[0], &options)?);
        print(&explain::survey(&format!("case {}", puzzles[0].case), &first))?;
        print(
            &(self.mechanism(&puzzles[0])
                + "
"),
        )?;
        let takes = |replies: &[(&str, Option<String>)]| {
            replies.iter().map(|it| it.1.is_none()).collect::<Vec<_>>()
        };
        let mut known = takes(&first);
        for (place, puzzle) in puzzles.iter().enumerate() {
            let replies =
                if place > 0 { portfolio.survey(puzzle, &options)? } else { first.clone() };
            let before = std::mem::replace(&mut known, takes(&replies));
            let changes: Vec<_> = replies
                .into_iter()
                .zip(before)
                .filter(|(reply, took)| reply.1.is_none() != *took)
                .map(|it| it.0)
                .collect();
            if !changes.is_empty() {
                print(
                    &(explain::survey(
                        &format!("case {}, where they differ", puzzle.case),
                        &changes,
                    ) + "
"),
                )?;
            }
            let solution = watched(&options, puzzle, |_| portfolio.solve(puzzle, &options))?;
            if let Verdict::Undecided(_) = solution.verdict {
                status = Status::UNDECIDED;
            }
            if place == 0 {
                print(&explain::given_up(&solution))?;
            }
            print(&explain::verdict(puzzle, &solution))?;
        }
        Ok(status)
    }
}

/// Whether text is arriving on standard input. The input is optional here, so a pipe that a
/// script merely left open must not make the command wait for ever.
fn is_piped() -> bool {
    if stdin().is_terminal() {
        return false;
    }
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        sender.send(stdin().lock().fill_buf().is_ok_and(|text| !text.is_empty()))
    });
    receiver.recv_timeout(PIPE_PATIENCE).unwrap_or(false)
}
