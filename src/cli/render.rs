use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use crate::check::judge;
use crate::diagnostic::{Result, counted};
use crate::engine::{Move, Puzzle, Verdict};
use crate::view::svg;

use super::console::{Outcome, Status, note, print};
use super::saving::replace_file;
use super::solving::Solving;
use super::spec::{SpecArg, input_source, read_puzzles};

/// Draw an answer, or the solver's own, as an animated SVG
#[derive(Args)]
#[command(after_help = "Examples:\n  qimen render slimes board.txt -o replay.svg\n  \
                        qimen render slimes board.txt --step 0 -o board.svg")]
pub struct Render {
    #[command(flatten)]
    spec: SpecArg,
    /// The input file, or `-` for standard input
    input: PathBuf,
    /// The answer to replay, or `-`; the puzzle is solved if it is left out
    answer: Option<PathBuf>,
    /// The SVG file to write, or `-` for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The case to draw
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    case: u32,
    /// Draw a still picture of the board after N moves; 0 is the start
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Moves a second [default: about 1, and more for a long answer]
    #[arg(long, value_name = "N", value_parser = speed, conflicts_with = "step")]
    speed: Option<f64>,
    #[command(flatten)]
    solving: Solving,
}

impl Render {
    pub fn execute(self) -> Outcome {
        if self.input == Path::new("-") && self.answer.as_ref() == Some(&self.input) {
            note("the input and the answer cannot both come from standard input");
            return Ok(Status::USAGE);
        }
        let model = self.spec.load()?;
        let puzzles = read_puzzles(&model, Some(&self.input))?;
        let Some(puzzle) = puzzles.get(self.case as usize - 1) else {
            note(&format!(
                "there is no case {}: the input has {}",
                self.case,
                counted(puzzles.len(), "case")
            ));
            return Ok(Status::USAGE);
        };
        svg::check_size(puzzle)?;
        let moves = match self.moves(&puzzles, puzzle)? {
            Ok(moves) => moves,
            Err((status, why)) => {
                note(&format!(
                    "there is nothing to replay: {why}\n`--step 0` draws the board alone"
                ));
                return Ok(status);
            }
        };
        let picture = match self.step {
            Some(step) if step > moves.len() => {
                note(&format!(
                    "there is no step {step}: the answer has {}",
                    counted(moves.len(), "move")
                ));
                return Ok(Status::USAGE);
            }
            Some(step) => svg::still(puzzle, &moves, step)?,
            None => svg::animation(puzzle, &moves, self.speed)?,
        };
        if self.output == Path::new("-") {
            print(&picture)?;
        } else {
            let specs = model.sources.iter().map(|source| Path::new(source.name()));
            let read = specs.chain([self.input.as_path()]).chain(self.answer.as_deref());
            replace_file(&self.output, &picture, read)?;
        }
        Ok(Status::DONE)
    }

    /// The moves to draw, or the status and the reason if there are none.
    fn moves(
        &self,
        puzzles: &[Puzzle],
        puzzle: &Puzzle,
    ) -> Result<Result<Vec<Move>, (Status, String)>> {
        if self.step == Some(0) {
            return Ok(Ok(Vec::new()));
        }
        if let Some(answer) = &self.answer {
            let mut cases = judge::moves(puzzles, &input_source(Some(answer))?)?;
            let why = format!("the answer gives no moves for case {}", self.case);
            return Ok(cases.swap_remove(self.case as usize - 1).ok_or((Status::MISTAKE, why)));
        }
        let solution = self.solving.portfolio().solve(puzzle, &self.solving.options())?;
        Ok(match solution.verdict {
            Verdict::Solved(plan) => Ok(plan.moves().to_vec()),
            Verdict::Impossible(proof) => {
                Err((Status::MISTAKE, format!("case {} is impossible: {proof}", self.case)))
            }
            Verdict::Undecided(why) => {
                Err((Status::UNDECIDED, format!("case {} is undecided: {why}", self.case)))
            }
        })
    }
}

fn speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.parse().ok().filter(|speed| (0.01..=1000.0).contains(speed));
    speed.ok_or("give a number from 0.01 to 1000")
}
