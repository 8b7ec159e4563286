//! The built-in specs, and the start of a new one.

use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use crate::editor::starter;
use crate::engine::Game;
use crate::grid::Cell;
use crate::model::{BuiltIn, Model};
use crate::sorting::Ordered;
use crate::view::{Looks, title};

use super::Reply;
use super::failure::{Cause, Failure};
use super::frame::{stage, window_at};
use super::project::read;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Request {
    List,
    Exhibit { name: String },
    Starter,
}

impl Request {
    pub fn answer(self) -> Reply {
        match self {
            Self::List => {
                let specs = BuiltIn::all().ordered();
                Ok(specs.map(|(folder, name, text)| json!({ "folder": folder, "name": name, "gist": BuiltIn::gist(text) })).collect())
            }
            Self::Exhibit { name } => exhibit(&name),
            Self::Starter => Ok(starter::spec("My puzzle").into()),
        }
    }
}

fn exhibit(name: &str) -> Reply {
    let source = BuiltIn::find(name).ok_or(Failure::plain("there is no such built-in spec"))?;
    let model = Arc::new(Model::load(&source, &[]).map_err(|it| Failure::new(Cause::Rules, it))?);
    // A variant may have an input of its own, and not that of its base.
    let boards = model
        .sample_boards(true)
        .map(|board| read(&model, board.text()).map(|input| (board, input)));
    let (board, input) =
        boards.find_or_first(Result::is_ok).ok_or(Failure::plain("it has no board"))??;
    let puzzle = &input.puzzles[0];
    Ok(json!({
        "title": title(&model),
        "rules": source.text(),
        "variant": starter::variant(&format!("My {}", title(&model)), name, &model),
        "board": board.text(),
        "stage": stage(&Looks::new(puzzle), &Game::new(puzzle), window_at(puzzle, Cell::new(1, 1))),
    }))
}
