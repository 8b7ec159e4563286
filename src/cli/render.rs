use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use crate::check::judge;
use crate::diagnostic::counted;
use crate::engine::{Game, Move, Puzzle, Verdict};
use crate::solve::Options;
use crate::view::print::{Medium, Plate};
use crate::view::{make_legal, pdf, svg, title};

use super::console::{Failure, Outcome, Status, print, usage};
use super::saving::{FileKind, expect_unread};
use super::solving::{Interrupt, Solving};
use super::spec::{SpecArg, file_path, input_source, read_puzzles};

/// The endings of files that would be taken for a picture, and could not be opened as one.
const OTHER_FORMATS: [&str; 19] = [
    "apng", "avif", "bmp", "emf", "eps", "gif", "heic", "ico", "jpeg", "jpg", "jxl", "mp4", "png",
    "ps", "svgz", "tif", "tiff", "webm", "webp",
];

/// Draw an answer as an animated SVG, or print puzzles as SVG or PDF
#[derive(Args)]
#[command(after_help = "Examples:\n  qimen render slimes board.txt -o replay.svg\n  \
                        qimen render slimes board.txt --step 0 -o board.svg\n  \
                        qimen render sudoku puzzles.txt --print -o book.pdf")]
pub struct Render {
    #[command(flatten)]
    spec: SpecArg,
    /// The input file; standard input if left out or `-`
    input: Option<PathBuf>,
    /// The answer to replay, or `-`; the puzzle is solved if it is left out
    answer: Option<PathBuf>,
    /// The SVG or PDF file to write, or `-` for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The case to draw [default: 1, and every case in a PDF]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    case: Option<u32>,
    /// Draw the puzzle as a book prints it. A PDF has every case, and then the solutions
    #[arg(long, conflicts_with_all = ["step", "speed"])]
    print: bool,
    /// With --print, draw the solution instead
    #[arg(long, requires = "print")]
    solved: bool,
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
        let fits = |bytes: &[u8]| self.has_ending("svg") || self.is_pdf() || is_svg(bytes);
        let kind = FileKind { name: "an SVG picture", fits: &fits };
        let path = file_path(Some(&self.output));
        if let Some(path) = path {
            let specs = model.sources.iter().map(|source| Path::new(source.name()));
            expect_unread(path, specs.chain(self.input.as_deref()).chain(self.answer.as_deref()))?;
            kind.expect_replaceable(path)?;
        }
        let puzzles = &read_puzzles(&model, self.input.as_deref())?;
        let picture =
            if self.is_pdf() { self.book(puzzles)? } else { self.picture(puzzles)?.into() };
        match path {
            Some(path) => {
                Interrupt::put_off();
                kind.save(path, &picture)?;
            }
            None => print(&String::from_utf8_lossy(&picture))?,
        }
        Ok(Status::DONE)
    }

    fn has_ending(&self, ending: &str) -> bool {
        self.output.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))
    }

    fn is_pdf(&self) -> bool {
        self.has_ending("pdf")
    }

    fn check_format(&self) -> Result<(), Failure> {
        match OTHER_FORMATS.iter().find(|it| self.has_ending(it)).map(|it| it.to_uppercase()) {
            Some(other) => Err(usage(format!(
                "`qimen render` writes SVG, not {other}: give `-o` a name ending in .svg"
            ))),
            None if self.is_pdf() && !self.print => Err(usage(
                "a PDF cannot hold a replay: add `--print`, or give `-o` a name ending in .svg",
            )),
            None => Ok(()),
        }
    }

    fn chosen<'p>(&self, puzzles: &'p [Puzzle]) -> Result<&'p Puzzle, Failure> {
        let case = self.case.unwrap_or(1);
        puzzles.get(case as usize - 1).ok_or_else(|| {
            usage(format!(
                "there is no case {case}: the input has {}",
                counted(puzzles.len(), "case")
            ))
        })
    }

    fn book(&self, puzzles: &[Puzzle]) -> Result<Vec<u8>, Failure> {
        let first = self.chosen(puzzles)?;
        let cases = if self.case.is_some() { std::slice::from_ref(first) } else { puzzles };
        let plates = |cases: &[Puzzle], is_solved| -> Result<Vec<_>, Failure> {
            cases
                .iter()
                .map(|it| Ok((it.case, self.plate(puzzles, it, is_solved, Medium::Pdf)?)))
                .collect()
        };
        let unsolved = plates(if self.solved { &[] } else { cases }, false)?;
        Ok(pdf::book(&title(&first.model), &unsolved, &plates(cases, true)?))
    }

    fn plate(
        &self,
        puzzles: &[Puzzle],
        puzzle: &Puzzle,
        is_solved: bool,
        medium: Medium,
    ) -> Result<Plate, Failure> {
        svg::check_size(puzzle)?;
        let mut game = Game::new(puzzle);
        for chosen in if is_solved { self.moves(puzzles, puzzle)? } else { Vec::new() } {
            make_legal(&mut game, &chosen)?;
        }
        Ok(Plate::new(puzzle, &game.position, medium))
    }

    fn picture(&self, puzzles: &[Puzzle]) -> Result<String, Failure> {
        let puzzle = self.chosen(puzzles)?;
        if self.print {
            return Ok(svg::printed(&self.plate(puzzles, puzzle, self.solved, Medium::Svg)?));
        }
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
            Failure::Refusal(
                status,
                match self.print {
                    true => format!(
                        "there is no solution to print: {why}\n`--print` to an SVG file draws the puzzle alone"
                    ),
                    false => format!(
                        "there is nothing to replay: {why}\n`--step 0` draws the board alone"
                    ),
                },
            )
        };
        let case = puzzle.case;
        if let Some(answer) = &self.answer {
            let mut cases = judge::moves(puzzles, &input_source(Some(answer))?)?;
            let why = format!("the answer gives no moves for case {case}");
            return cases.swap_remove(case - 1).ok_or_else(|| none(Status::MISTAKE, why));
        }
        match self
            .solving
            .portfolio()
            .solve(puzzle, &Options { wants_line: true, ..self.solving.options() })?
            .verdict
        {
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
