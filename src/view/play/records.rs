//! Moves in a form that outlives the rules under which they were made.
//!
//! The playground's links and saved work hold these as JSON, so that form must stay readable.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::engine::{Game, Move};
use crate::grid::{Cell, Dir};
use crate::model::{ActionId, Model, Type, Value};
use crate::sorting::Ordered;

use super::opponent::Opponent;

/// The moves made in each case. Cases count from 0.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Records {
    /// The case in play.
    pub current: usize,
    pub cases: Vec<Vec<SavedMove>>,
    /// The crosses and pencil marks of each case, each with its row and column.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub jottings: Vec<Vec<(i32, i32, String)>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponent: Option<Opponent>,
    #[serde(skip)]
    pub focus: Option<Focus>,
}

/// What the player is about, which outlives an edit and is not saved.
#[derive(Clone, Copy)]
pub struct Focus {
    pub cell: Cell,
    pub is_held: bool,
    pub is_jotting: bool,
}

impl Records {
    /// For other cases, given the place that each of them had among these.
    pub fn rearranged(self, places: &[Option<usize>]) -> Self {
        fn moved<T: Clone>(old: &[Vec<T>], places: &[Option<usize>]) -> Vec<Vec<T>> {
            places
                .iter()
                .map(|it| it.and_then(|it| old.get(it).cloned()).unwrap_or_default())
                .collect()
        }
        Self { cases: moved(&self.cases, places), jottings: moved(&self.jottings, places), ..self }
    }

    /// Without the last cases that have nothing, so that records of the same play are equal.
    pub fn trimmed(mut self) -> Self {
        while self.cases.pop_if(|it| it.is_empty()).is_some() {}
        while self.jottings.pop_if(|it| it.is_empty()).is_some() {}
        self
    }
}

/// The name of an action, which line of that name it is, and its arguments.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedMove(String, usize, Vec<Argument>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Argument {
    /// As text, since JavaScript would round a long one.
    Number(String),
    Truth(bool),
    Cell(i32, i32),
    Dir(i32, i32),
    /// By name, since an edit may renumber the tiles.
    Tile(String),
}

impl SavedMove {
    pub fn new(model: &Model, chosen: &Move) -> Self {
        let name = model.action(chosen.action).name.text();
        let line = lines_of(model, name).position(|id| id == chosen.action).unwrap_or(0);
        Self(name.into(), line, Argument::all(model, chosen))
    }

    /// The legal move that has this name and these arguments now. The very same line is the best match.
    pub fn find(&self, game: &mut Game) -> Result<Option<Move>> {
        let (Self(name, line, args), model) = (self, &game.puzzle.model);
        let (fixed, mut candidates) = (args.iter().map(Argument::value).collect_vec(), Vec::new());
        for (_, id) in lines_of(model, name).enumerate().ordered_by(|it| it.0 != *line) {
            let types = model.action(id).parameters.iter().map(|parameter| parameter.ty);
            if types.eq(fixed.iter().map(|value| value.map_or(Type::Tile, Value::ty))) {
                game.candidates(id, &fixed, &mut candidates)?;
            }
        }
        for candidate in candidates {
            if Argument::all(model, &candidate) == *args && game.is_legal(&candidate)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }
}

fn lines_of(model: &Model, name: &str) -> impl Iterator<Item = ActionId> {
    model.action_ids().filter(move |&id| model.action(id).name.text() == name)
}

impl Argument {
    fn all(model: &Model, chosen: &Move) -> Vec<Self> {
        let argument = |value: &Value| match *value {
            Value::Number(number) => Self::Number(number.to_string()),
            Value::Truth(holds) => Self::Truth(holds),
            Value::Cell(cell) => Self::Cell(cell.row, cell.col),
            Value::Dir(dir) => Self::Dir(dir.rows, dir.cols),
            Value::Tile(tile) => Self::Tile(model.tile_name(tile)),
        };
        chosen.args.iter().map(argument).collect()
    }

    /// A tile has none.
    fn value(&self) -> Option<Value> {
        Some(match *self {
            Self::Number(ref text) => Value::Number(text.parse().ok()?),
            Self::Truth(holds) => Value::Truth(holds),
            Self::Cell(row, col) => Value::Cell(Cell::new(row, col)),
            Self::Dir(rows, cols) => Value::Dir(Dir::new(rows, cols)),
            Self::Tile(_) => return None,
        })
    }
}
