use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use crate::check::judge;
use crate::diagnostic::counted;
use crate::engine::{Move, Puzzle, Verdict};
use crate::view::svg;

use super::console::{Failure, Outcome, Status, print, usage};
use super::saving::{FileKind, expect_unread};
use super::solving::{Interrupt, Solving};
use super::spec::{SpecArg, file_path, input_source, read_puzzles};

/// The endings of files that would be taken for a picture, and could not be opened as one.
const OTHER_FORMATS: [&str; 20] = [
    "apng", "avif", "bmp", "emf", "eps", "gif", "heic", "ico", "jpeg", "jpg", "jxl", "mp4", "pdf",
    "png", "ps", "svgz", "tif", "tiff", "webm", "webp",
];

/// Draw an answer, or the solver's own, as an animated SVG
#[derive(Args)]
#[command(after_help = "Examples:\n  qimen render slimes board.txt -o replay.svg\n  \
                        qimen render slimes board.txt --step 0 -o board.svg")]
pub struct Render {
    #[command(flatten)]
    spec: SpecArg,
    /// The input file; standard input if left out or `-`
    input: Option<PathBuf>,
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
    /// Leave out the title and the counter, as for a statement
    #[arg(long)]
    bare: bool,
    #[command(flatten)]
    solving: Solving,
}

impl Render {
    pub fn execute(self) -> Outcome {
        self.check_format()?;
        if self.answer.is_some()
            && [&self.input, &self.answer].iter().all(|path| file_path(path.as_deref()).is_none())
        {
            return Err(usage("the input and the answer cannot both come from standard input"));
        }
        let model = self.spec.load()?;
        let is_named_svg = self.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"));
        let kind =
            FileKind { name: "an SVG picture", fits: &|bytes| is_named_svg || is_svg(bytes) };
        let path = file_path(Some(&self.output));
        if let Some(path) = path {
            let specs = model.sources.iter().map(|source| Path::new(source.name()));
            expect_unread(path, specs.chain(self.input.as_deref()).chain(self.answer.as_deref()))?;
            kind.expect_replaceable(path)?;
        }
        let picture = self.picture(&read_puzzles(&model, self.input.as_deref())?)?;
        match path {
            Some(path) => {
                Interrupt::put_off();
                kind.save(path, picture.as_bytes())?;
            }
            None => print(&picture)?,
        }
        Ok(Status::DONE)
    }

    fn check_format(&self) -> Result<(), Failure> {
        let ending = self.output.extension().unwrap_or_default();
        let Some(other) = OTHER_FORMATS.iter().find(|it| ending.eq_ignore_ascii_case(it)) else {
            return Ok(());
        };
        let other = other.to_uppercase();
        Err(usage(format!(
            "`qimen render` writes SVG, not {other}: give `-o` a name ending in .svg"
        )))
    }

    fn picture(&self, puzzles: &[Puzzle]) -> Result<String, Failure> {
        let puzzle = puzzles.get(self.case as usize - 1).ok_or_else(|| {
            let cases = counted(puzzles.len(), "case");
            usage(format!("there is no case {}: the input has {cases}", self.case))
        })?;
        svg::check_size(puzzle)?;
        let moves = if self.step == Some(0) { Vec::new() } else { self.moves(puzzles, puzzle)? };
        match self.step {
            Some(step) if step > moves.len() => {
                let length = counted(moves.len(), "move");
                Err(usage(format!("there is no step {step}: the answer has {length}")))
            }
            Some(step) => Ok(svg::still(puzzle, &moves, step, self.bare)?),
            None => Ok(svg::animation(puzzle, &moves, self.speed, self.bare)?),
        }
    }

    /// The moves of the answer, or else the solver's.
    fn moves(&self, puzzles: &[Puzzle], puzzle: &Puzzle) -> Result<Vec<Move>, Failure> {
        let none = |status, why: String| {
            let hint = "`--step 0` draws the board alone";
            Failure::Refusal(status, format!("there is nothing to replay: {why}\n{hint}"))
        };
        let case = self.case;
        if let Some(answer) = &self.answer {
            let mut cases = judge::moves(puzzles, &input_source(Some(answer))?)?;
            let why = format!("the answer gives no moves for case {case}");
            return cases.swap_remove(case as usize - 1).ok_or_else(|| none(Status::MISTAKE, why));
        }
        match self.solving.portfolio().solve(puzzle, &self.solving.options())?.verdict {
            Verdict::Solved(plan) => Ok(plan.moves().to_vec()),
            Verdict::Impossible(proof) => {
                Err(none(Status::MISTAKE, format!("case {case} is impossible: {proof}")))
            }
            Verdict::Undecided(why) => {
                Err(none(Status::UNDECIDED, format!("case {case} is undecided: {why}")))
            }
        }
    }
}

fn speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.parse().ok().filter(|speed| (0.01..=1000.0).contains(speed));
    speed.ok_or("give a number from 0.01 to 1000")
}

fn is_svg(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}').trim();
    text.starts_with('<') && text.ends_with("</svg>")
}
