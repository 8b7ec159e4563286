//! A board to explain a spec with, when the user gives none.

use std::sync::Arc;

use crate::check::example;
use crate::engine::{Game, Puzzle};
use crate::generate::Generator;
use crate::grid::Tile;
use crate::model::Model;
use crate::solve::{Options, Portfolio};

pub struct Sample {
    pub puzzle: Puzzle,
    /// Where it came from, in words.
    pub origin: String,
}

impl Sample {
    /// The first example that can be read, or else a made-up board if the format allows one.
    pub fn of(model: &Arc<Model>) -> Option<Self> {
        let from_example = model.examples.iter().find_map(|example| {
            let puzzle = example::read(model, example).ok()?.puzzles.into_iter().next()?;
            Some(Self { puzzle, origin: format!("the example \"{}\"", example.title) })
        });
        from_example.or_else(|| {
            let (_, puzzle) =
                Generator::new(model, None, &Portfolio::default(), &Options::default())
                    .mock_up()?;
            let size = puzzle.geometry();
            Some(Self { puzzle, origin: format!("a made-up {} by {} board", size.rows, size.cols) })
        })
    }
}

/// The first tile of each `tile` line.
pub fn one_of_each_tile(puzzle: &Puzzle) -> Vec<Tile> {
    let mut game = Game::new(puzzle);
    let first = |kind| Some(Tile::new(kind, game.scope().values(kind).ok()?.next()?));
    puzzle.model.all_kinds().iter().filter_map(first).collect()
}
