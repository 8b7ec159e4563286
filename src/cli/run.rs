use std::io::{IsTerminal, stderr};
use std::path::PathBuf;

use clap::{Args, value_parser};
use serde_json::{Value, json};

use crate::diagnostic::{Result, counted};
use crate::engine::{Plan, Puzzle, Verdict};
use crate::format::Writer;
use crate::model::Stipulation;
use crate::solve::{Options, Solution, Solutions, game, solutions};
use crate::view::{study, visible, walk_through};

use super::console::{Failure, Outcome, Status, note, print, stdout_has_colour};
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
    /// Print one JSON object per answer
    #[arg(long)]
    json: bool,
    /// After each answer, show the board move by move
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Print every solution: the best plans, the keys of a stipulation, or the filled boards if the answer is only a board
    #[arg(long, conflicts_with = "solver")]
    all: bool,
    /// With --all, the most solutions for each case
    #[arg(long, value_name = "N", default_value = "100", requires = "all", value_parser = value_parser!(u32).range(1..))]
    most: u32,
    #[command(flatten)]
    solving: Solving,
}

impl Run {
    pub fn execute(self) -> Outcome {
        let puzzles = read_puzzles(&self.spec.load()?, self.input.as_deref())?;
        let wants_reason = self.json || self.show || stderr().is_terminal();
        let options = Options { wants_reason, wants_line: self.show, ..self.solving.options() };
        let portfolio = self.solving.portfolio();
        let interrupt = Interrupt::catch(&options);
        let mut status = Status::DONE;
        let known = portfolio.solve_together(if self.all { &[] } else { &puzzles }, &options);
        for (puzzle, known) in puzzles.iter().zip(known.chain(std::iter::repeat(None))) {
            let is_decided = if self.all {
                self.list(puzzle, &options, &interrupt)?
            } else {
                let solve = || watched(&options, puzzle, |_| portfolio.solve(puzzle, &options));
                let solution = known.map_or_else(solve, Ok)?;
                self.answer(puzzle, &solution, &[], &interrupt)?;
                !matches!(solution.verdict, Verdict::Undecided(_))
            };
            if is_decided {
                report_shortcut(puzzle, &options)?;
            }
            if interrupt.has_come() {
                return Ok(Interrupt::STATUS);
            } else if !is_decided {
                status = Status::UNDECIDED;
            }
        }
        Ok(status)
    }

    /// Returns whether the list is complete, or as long as was asked for.
    fn list(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        interrupt: &Interrupt,
    ) -> Result<bool, Failure> {
        let Solutions { plans, solver, positions, proof, has_more, stop } =
            watched(options, puzzle, |_| solutions(puzzle, options, self.most as usize))?;
        let (count, is_complete) = (plans.len(), !has_more && stop.is_none());
        let why = stop.map(|what| what.to_string()).unwrap_or_default();
        let none = (count == 0)
            .then(|| proof.map_or(Verdict::Undecided(why.clone()), Verdict::Impossible));
        let keys = [("solutions", json!(count)), ("complete", json!(is_complete))];
        for verdict in plans.into_iter().map(Verdict::Solved).chain(none) {
            self.answer(
                puzzle,
                &Solution { verdict, solver: solver.into(), positions, given_up: None },
                &keys,
                interrupt,
            )?;
        }
        let end = match stop {
            Some(_) => format!("there may be more, but solving is {why}"),
            None if has_more => "there are more".into(),
            None => "the list is complete".into(),
        };
        if !self.json {
            note(&format!("case {}: {}; {end}", puzzle.case, counted(count, "solution")));
        }
        Ok(stop.is_none())
    }

    fn answer(
        &self,
        puzzle: &Puzzle,
        solution: &Solution,
        keys: &[(&str, Value)],
        interrupt: &Interrupt,
    ) -> Result<(), Failure> {
        if self.json {
            let mut object = to_json(puzzle, solution)?;
            keys.iter().for_each(|(key, value)| object[key] = value.clone());
            return Ok(print(&format!("{object}\n"))?);
        }
        print(&Writer::new(puzzle).answer(&solution.verdict)?)?;
        let emit = |text: &str| {
            if interrupt.has_come() { Ok(()) } else { print(text).map_err(Failure::from) }
        };
        match &solution.verdict {
            verdict if self.show => {
                walk_through(puzzle, verdict, stdout_has_colour(), emit)?;
                emit(&self.study(puzzle, verdict)?)?;
            }
            Verdict::Impossible(proof) if stderr().is_terminal() => {
                note(&format!("case {} is impossible: {}", puzzle.case, visible(proof)))
            }
            _ => {}
        }
        Ok(())
    }

    /// The variations of a key.
    fn study(&self, puzzle: &Puzzle, verdict: &Verdict) -> Result<String> {
        let asked = puzzle.stipulation().filter(|it| !matches!(it, Stipulation::Helpmate(_)));
        let (Some(asked), Verdict::Solved(key)) = (asked, verdict) else {
            return Ok(String::new());
        };
        match game::study(puzzle, asked, key.moves(), &self.solving.options())? {
            Ok(found) => study::study(puzzle, &found),
            Err(what) => Ok(format!("The variations are left out: {what}.\n\n")),
        }
    }
}

/// A helpmate is unsound if it can be done sooner, though such a line is no solution.
fn report_shortcut(puzzle: &Puzzle, options: &Options) -> Result<()> {
    if let Some(asked @ Stipulation::Helpmate(_)) = puzzle.stipulation()
        && let Ok(Some(line)) = game::shortcut(puzzle, asked, options)?
        && !line.is_empty()
    {
        note(&format!(
            "case {}: a line shorter than {asked} ends so too: {}",
            puzzle.case,
            study::numbered(puzzle, &line, &[])?
        ));
    }
    Ok(())
}

fn to_json(
    puzzle: &Puzzle,
    Solution { verdict, solver, positions, .. }: &Solution,
) -> Result<Value> {
    let unsolved = |verdict, reason| {
        json!({
            "case": puzzle.case,
            "verdict": verdict,
            "solver": solver,
            "reason": reason,
            "positions": positions,
        })
    };
    Ok(match verdict {
        Verdict::Solved(plan) => with_outcome(
            plan,
            json!({
                "case": puzzle.case,
                "verdict": "solved",
                "solver": solver,
                "length": plan.record.length,
                "cost": plan.cost(),
                "optimal": plan.is_optimal(),
                "moves": Writer::new(puzzle).moves(plan.moves())?,
                "positions": positions,
            }),
        ),
        Verdict::Impossible(proof) => unsolved("impossible", proof),
        Verdict::Undecided(why) => unsolved("undecided", why),
    })
}

fn with_outcome(plan: &Plan, mut object: Value) -> Value {
    plan.outcome().into_iter().for_each(|outcome| object["outcome"] = outcome.word().into());
    object
}
