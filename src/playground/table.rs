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
use crate::grid::Cell;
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
    Open(Opening),
    /// Only records of the right form get this far.
    Vet {
        #[serde(rename = "records")]
        _records: Records,
    },
    #[serde(untagged)]
    Other(GameRequest),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    rules: String,
    board: Option<String>,
    /// Whether the board gives way to the spec's own if the rules cannot read it, as none does.
    may_yield: bool,
    records: Option<Records>,
    /// The board on which those moves were made, if it was another.
    played_on: Option<String>,
    /// Whether it is another version of the game before, so that what is picked stays picked.
    #[serde(default)]
    goes_on: bool,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum GameRequest {
    Press { key: Key },
    Tick,
    Pan { corner: Cell },
    Advise { advice: SentAdvice },
    Replay { answer: String },
    Records,
    Answer,
    Picture,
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
    project: Project,
    warnings: Vec<Remark>,
    /// The moves and jottings as the page last had them.
    told: Records,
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
            Self::Open(opening) => opening.open(table),
        }
    }
}

impl Opening {
    fn open(self, table: &mut Option<Table>) -> Reply {
        let Self { rules, board, may_yield, records, played_on, goes_on } = self;
        let mut records = records.unwrap_or_default();
        let carry = |records: Records, model: &Arc<Model>, board: &str| match played_on
            .filter(|it| it != board)
        {
            Some(old) => records.rearranged(&former_places(model, &old, board).unwrap_or_default()),
            None => records,
        };
        let mut old = table.as_mut().filter(|_| goes_on);
        let is_same = |it: &&mut Table| {
            it.project.rules == rules && Some(&it.project.board) == board.as_ref()
        };
        if let Some(Table { player, project, .. }) = old.take_if(|it| is_same(it)) {
            player.with_dependent_mut(|cases, it| {
                it.restore(carry(records, &cases[0].model, &project.board))
            });
            return Ok(table.as_mut().map(|it| it.opened(false)).into());
        }
        let mut project = Project { rules, board: String::new() };
        let model = project.model(&[])?;
        let input;
        (project.board, input) = choose_board(&model, board, may_yield)?;
        if let Some(old) = old
            && let Records { current, focus, .. } = old.records()
            && current == records.current
        {
            // The level on show stays on show, wherever it now is.
            let is_edited = input.puzzles.len() > 1 && old.project.board != project.board;
            let places =
                is_edited.then(|| former_places(&model, &old.project.board, &project.board));
            let place =
                places.flatten().and_then(|it| it.iter().position(|it| *it == Some(current)));
            (records.current, records.focus) = (place.unwrap_or(current), focus);
        }
        let records = carry(records, &model, &project.board);
        let fresh = Table {
            player: OwnedPlayer::new(input.puzzles, |puzzles| Player::new(puzzles, records)),
            project,
            warnings: input.warnings.iter().map(Remark::new).collect(),
            told: Records::default(),
            window: Window::default(),
            question: None,
        };
        Ok(table.insert(fresh).opened(true))
    }
}

/// For each level of a board, its place in an earlier version, if it was there.
fn former_places(model: &Arc<Model>, old: &str, new: &str) -> Option<Vec<Option<usize>>> {
    let levels = |text| {
        let sheets = format::sketch(model, &Source::new("board", text)).ok()?.sheets;
        let outer = usize::from(sheets.len() > 1);
        Some(sheets.into_iter().skip(outer))
    };
    let mut places =
        levels(old)?.enumerate().rev().map(|(place, level)| (level, place)).into_group_map();
    Some(levels(new)?.map(|level| places.get_mut(&level)?.pop()).collect())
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

    fn opened(&mut self, is_new: bool) -> Value {
        self.told = self.records();
        let frame = self.player.with_dependent_mut(|_, player| {
            note(player.prompt(), &mut self.question);
            frame(player, &mut self.window, None)
        });
        json!({ "board": self.project.board, "warnings": self.warnings, "frame": frame, "isNew": is_new })
    }

    /// A frame has the records if they have changed, but a plan that is played out is one change.
    fn answer(&mut self, request: GameRequest) -> Reply {
        let mut reply = self.obey(request)?;
        if reply.get("activity").is_some_and(|it| it != "playing") {
            let now = self.records();
            if (&now.cases, &now.jottings, now.opponent)
                != (&self.told.cases, &self.told.jottings, self.told.opponent)
            {
                (reply["records"], self.told) = (json!(now), now);
            }
        }
        Ok(reply)
    }

    fn obey(&mut self, request: GameRequest) -> Reply {
        let Self { player, window, question, .. } = self;
        player.with_dependent_mut(|puzzles, player| {
            match request {
                GameRequest::Records => return Ok(json!(player.records())),
                GameRequest::Answer => return Ok(player.answer()?.into()),
                GameRequest::Picture => return Ok(player.picture()?.into()),
                GameRequest::Pan { corner } => return Ok(frame(player, window, Some(corner))),
                GameRequest::Press { key } => note(player.press(key), question),
                GameRequest::Tick => {
                    note(player.tick().then(|| player.prompt()).flatten(), question)
                }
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

fn note(request: Option<play::Request>, question: &mut Option<Box<Puzzle>>) {
    if let Some(play::Request::Solve(puzzle)) = request {
        *question = Some(puzzle);
    }
}
