//! The game on the page. It goes on unchanged when new rules or a new board cannot be opened.

use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::check::judge;
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::engine::Puzzle;
use crate::format::{self, Input};
use crate::generate::Generator;
use crate::grid::{Cell, Dir};
use crate::model::Model;
use crate::solve::{Options, Portfolio};
use crate::view::Window;
use crate::view::play::{self, Key, Player, Records};

use super::Reply;
use super::failure::{Cause, Failure, Remark};
use super::frame::frame;
use super::project::{Project, RULES, read};
use super::solving::SentAdvice;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Request {
    /// With no `records`, it takes over the moves of the game before. A board that `may_yield` gives way
    /// to the spec's own if the rules cannot read it, and so does none.
    Open { rules: String, board: Option<String>, may_yield: bool, records: Option<Records> },
    /// Only records of the right form get this far.
    Vet {
        #[serde(rename = "records")]
        _records: Records,
    },
    #[serde(untagged)]
    Other(GameRequest),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum GameRequest {
    Press { key: Press },
    Tick,
    Pan { corner: [i32; 2] },
    Advise { advice: SentAdvice },
    Replay { answer: String },
    Records,
    Answer,
}

/// A `Key`, in JSON.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Press {
    Arrow(i32, i32),
    Enter,
    Escape,
    Tab,
    Erase,
    Char(char),
    Cell(i32, i32),
    Drag([i32; 2], [i32; 2]),
    Listed(usize),
    Control(usize),
    Case(usize),
    Seek(usize),
}

self_cell::self_cell!(
    struct OwnedPlayer {
        owner: Vec<Puzzle>,
        #[not_covariant]
        dependent: Player,
    }
);

pub struct Table {
    player: OwnedPlayer,
    window: Window,
    /// What the player last asked to have solved.
    question: Option<Box<Puzzle>>,
}

impl Request {
    pub fn answer(self, table: &mut Option<Table>) -> Reply {
        match self {
            Self::Other(request) => {
                table.as_mut().ok_or(Failure::plain("no game is open"))?.answer(request)
            }
            Self::Vet { .. } => Ok(Value::Null),
            Self::Open { rules, board, may_yield, records } => {
                let model = Project { rules, board: String::new() }.model(&[])?;
                let (board, input) = choose_board(&model, board, may_yield)?;
                let records =
                    records.or_else(|| table.as_mut().map(Table::records)).unwrap_or_default();
                let player =
                    OwnedPlayer::new(input.puzzles, |puzzles| Player::new(puzzles, records));
                let table =
                    table.insert(Table { player, window: Window::default(), question: None });
                let warnings = input.warnings.iter().map(Remark::new).collect_vec();
                Ok(json!({ "board": board, "warnings": warnings, "frame": table.frame() }))
            }
        }
    }
}

fn choose_board(
    model: &Arc<Model>,
    given: Option<String>,
    may_yield: bool,
) -> Result<(String, Input), Failure> {
    let open = |board: String| read(model, &board).map(|input| (board, input));
    let opened = match given.map(open) {
        Some(opened) if opened.is_ok() || !may_yield => return opened,
        failed => failed,
    };
    let is_built_in = model.shipped_board().is_some_and(|(_, spec)| spec.name() == RULES);
    let samples = model.sample_boards(is_built_in).map(|source| source.text().to_owned());
    let made_up = std::iter::once_with(|| match format::needs_input(model) {
        true => Some(
            Generator::new(model, None, &Portfolio::default(), &Options::default()).mock_up()?.0,
        ),
        false => Some(String::new()),
    });
    samples
        .chain(made_up.flatten())
        .map(open)
        .find_or_first(Result::is_ok)
        .or(opened)
        .unwrap_or_else(|| {
            let error = Diagnostic::error(Code::MissingInput, "there is no board to play");
            Err(Failure::new(Cause::Board, error.help("paste one, or give the spec an `example`")))
        })
}

impl Table {
    fn records(&mut self) -> Records {
        self.player.with_dependent_mut(|_, player| player.records())
    }

    fn frame(&mut self) -> Value {
        self.player.with_dependent_mut(|_, player| frame(player, &mut self.window, None))
    }

    fn answer(&mut self, request: GameRequest) -> Reply {
        let Self { player, window, question } = self;
        player.with_dependent_mut(|puzzles, player| {
            match request {
                GameRequest::Records => return Ok(json!(player.records())),
                GameRequest::Answer => return Ok(player.answer()?.into()),
                GameRequest::Pan { corner } => return Ok(frame(player, window, Some(corner))),
                GameRequest::Press { key } => {
                    if let Some(play::Request::Solve(puzzle)) = player.press(key.into()) {
                        *question = Some(puzzle);
                    }
                }
                GameRequest::Tick => drop(player.tick()),
                GameRequest::Advise { advice } => question
                    .take()
                    .into_iter()
                    .for_each(|puzzle| player.advise(advice.advice(&puzzle))),
                GameRequest::Replay { answer } => {
                    let mut cases = judge::moves(puzzles, &Source::new("answer", answer))?;
                    let moves = cases.swap_remove(player.game().puzzle.case - 1);
                    player.replay(
                        &moves.ok_or(Failure::plain("the answer gives no moves for this case"))?,
                    );
                }
            }
            Ok(frame(player, window, None))
        })
    }
}

impl From<Press> for Key {
    fn from(press: Press) -> Self {
        let cell = |[row, col]: [i32; 2]| Cell::new(row, col);
        match press {
            Press::Arrow(rows, cols) => Self::Arrow(Dir::new(rows, cols)),
            Press::Enter => Self::Enter,
            Press::Escape => Self::Escape,
            Press::Tab => Self::Tab,
            Press::Erase => Self::Erase,
            Press::Char(letter) => Self::Char(letter),
            Press::Cell(row, col) => Self::Cell(Cell::new(row, col)),
            Press::Drag(from, to) => Self::Drag(cell(from), cell(to)),
            Press::Listed(place) => Self::Listed(place),
            Press::Control(place) => Self::Control(place),
            Press::Case(place) => Self::Case(place),
            Press::Seek(made) => Self::Seek(made),
        }
    }
}
