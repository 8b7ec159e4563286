//! The loop that joins the player to a terminal, to files and to the solvers.

mod background;
mod files;
mod terminal;
mod watchdog;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

use crate::check::judge;
use crate::diagnostic::Source;
use crate::engine::Puzzle;
use crate::model::Side;
use crate::solve::game::Level;
use crate::view::play::{Opponent, Player, Records, Request};

use super::console::{Outcome, Status, usage};
use super::saving::{FileKind, expect_unread, rewrite_file};
use super::solving::Solving;
use super::spec::SpecArg;
use background::BackgroundSolver;
use files::Files;
use terminal::{Input, Terminal};

/// How often the files and the solver are looked at, and a solution takes a step.
const TICK: Duration = Duration::from_millis(200);

/// Play in the terminal; the rules reload whenever their file is saved
#[derive(Args)]
#[command(
    after_help = "Examples:\n  qimen play sokoban\n  qimen play my.rules board.txt\n  qimen play othello --computer second"
)]
pub struct Play {
    #[command(flatten)]
    spec: SpecArg,
    /// The input file, or `-` [default: what is piped in, or else the spec's sample board]
    input: Option<PathBuf>,
    /// Where the `w` key writes the moves [default: answer.txt, or a new name like it]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// In a game of two, the player whose moves qimen makes
    #[arg(long, value_name = "PLAYER", value_parser = PossibleValuesParser::new(["first", "second"]).map(|it| Side::BOTH[usize::from(it == "second")]))]
    computer: Option<Side>,
    /// How hard qimen thinks, from 1 to 10. Each level takes three times as long as the one before
    #[arg(long, value_name = "N", requires = "computer", default_value_t = Level::default().0, value_parser = value_parser!(u8).range(1..=i64::from(Level::HIGHEST.0)))]
    level: u8,
    #[command(flatten)]
    solving: Solving,
}

/// All that lasts from one version of the rules to the next.
struct Session<'a> {
    files: Files<'a>,
    terminal: Terminal,
    solving: &'a Solving,
    output: Option<PathBuf>,
}

impl Play {
    pub fn execute(self) -> Outcome {
        let (files, mut puzzles) = Files::open(&self.spec, self.input.as_deref())?;
        if self.computer.is_some() && !puzzles[0].model.is_game() {
            return Err(usage("`--computer` needs a game, and this spec has no `players`"));
        }
        if !io::stdout().is_terminal() {
            let instead = "`qimen run --show` prints a solution move by move";
            return Err(usage(format!("`qimen play` needs a terminal; {instead}")));
        }
        if let Some(path) = &self.output {
            expect_unread(path, files.paths())?;
            let fits = |bytes: &[u8]| {
                Source::read("", bytes).is_ok_and(|it| judge::moves(&puzzles, &it).is_ok())
            };
            FileKind { name: "an answer to this input", fits: &fits }.expect_replaceable(path)?;
        }
        let terminal = Terminal::enter()?;
        let mut session = Session { files, terminal, solving: &self.solving, output: self.output };
        let (mut records, opponent) =
            (None, self.computer.map(|side| Opponent { side, level: Level(self.level) }));
        loop {
            let is_reloaded = records.is_some();
            let mut player = Player::new(
                &puzzles,
                records.unwrap_or(Records { opponent, ..Records::default() }),
            );
            if is_reloaded {
                player.inform("Reloaded.");
            }
            let Some(reloaded) = session.play(&mut player)? else { return Ok(Status::DONE) };
            records = Some(player.records());
            puzzles = reloaded;
        }
    }
}

impl Session<'_> {
    /// Plays until the user quits, or the files change and give new puzzles.
    fn play(&mut self, player: &mut Player) -> io::Result<Option<Vec<Puzzle>>> {
        let mut background = None;
        let mut next_tick = Instant::now() + TICK;
        let mut request = player.prompt();
        self.terminal.draw(player)?;
        loop {
            let input = if request.is_none() { self.terminal.read(next_tick)? } else { None };
            let mut has_news = input.is_some();
            match input {
                Some(Input::Key(key)) => request = player.press(key),
                Some(Input::Stop) => request = Some(Request::Quit),
                Some(Input::Resized) | None => {}
            }
            match request.take() {
                Some(Request::Quit) => return Ok(None),
                Some(Request::Save(answer)) => self.save(player, &answer),
                Some(Request::Solve(puzzle)) => {
                    background =
                        Some(BackgroundSolver::start(*puzzle, player.level(), self.solving));
                }
                None => {}
            }
            background.take_if(|_| !player.is_thinking());
            if let Some(verdict) = background.as_ref().and_then(BackgroundSolver::verdict) {
                player.advise(verdict);
                has_news = true;
            }
            if Instant::now() >= next_tick {
                if player.tick() {
                    (has_news, request) = (true, player.prompt());
                }
                match self.files.reload().inspect(|_| has_news = true) {
                    Some(Ok(puzzles)) => return Ok(Some(puzzles)),
                    Some(Err(error)) => player.report(error.diagnostics()),
                    None => {}
                }
                next_tick = Instant::now() + TICK;
            }
            if has_news {
                self.terminal.draw(player)?;
            }
        }
    }

    fn save(&mut self, player: &mut Player, answer: &str) {
        let path = self.output.get_or_insert_with(unused_name);
        // The watchdog takes this before it ends the program.
        let _screen = io::stdout().lock();
        match rewrite_file(path, answer.as_bytes()) {
            Ok(()) => player.inform(format!("Wrote {}.", path.display())),
            Err(error) => player.warn(error.to_string()),
        }
    }
}

/// The first of answer.txt, answer-2.txt, … that no file has.
fn unused_name() -> PathBuf {
    let numbered = (2..).map(|number| format!("answer-{number}.txt"));
    let mut names = ["answer.txt".to_owned()].into_iter().chain(numbered);
    names.find(|name| !Path::new(name).exists()).unwrap_or_default().into()
}
