use std::sync::Arc;

use serde::Deserialize;

use crate::diagnostic::{Code, Diagnostic, Source};
use crate::engine::Puzzle;
use crate::format::{self, Input};
use crate::model::Model;
use crate::view::svg;

use super::failure::{Cause, Failure};

/// What the page's errors call the rules. No file has this name, so only built-in specs can be extended.
pub const RULES: &str = "Untitled.rules";

/// The texts of a spec and of an input.
#[derive(Deserialize)]
pub struct Project {
    pub rules: String,
    pub board: String,
}

impl Project {
    /// With conditions for a generator.
    pub fn model(&self, conditions: &[Source]) -> Result<Arc<Model>, Failure> {
        let cause = if conditions.is_empty() { Cause::Rules } else { Cause::Other };
        let model = Model::load_with_query(&Source::new(RULES, &self.rules), &[], conditions);
        model.map(Arc::new).map_err(|error| Failure::new(cause, error))
    }

    pub fn source(&self) -> Source {
        Source::new("board", &self.board)
    }

    /// It has one case or more.
    pub fn input(&self) -> Result<Input, Failure> {
        read(&self.model(&[])?, &self.board)
    }

    /// The last, if the board has lost cases since the page asked.
    pub fn case(&self, place: usize) -> Result<Puzzle, Failure> {
        let mut puzzles = self.input()?.puzzles;
        Ok(puzzles.swap_remove(place.min(puzzles.len() - 1)))
    }
}

pub fn read(model: &Arc<Model>, board: &str) -> Result<Input, Failure> {
    let input = format::read(model, &Source::new("board", board)).and_then(|input| {
        input.puzzles.iter().try_for_each(svg::check_size)?;
        let none = || Diagnostic::error(Code::MissingInput, "the input has no case to play");
        if input.puzzles.is_empty() { Err(none()) } else { Ok(input) }
    });
    input.map_err(|error| Failure::new(Cause::Board, error))
}
