//! What a person can press.

use serde::Deserialize;

use crate::grid::{Cell, Dir};

use super::opponent::Opponent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Key {
    Arrow(Dir),
    Enter,
    Escape,
    Tab,
    Char(char),
    /// A line and a column of the screen, from 0.
    #[serde(skip)]
    Click(usize, usize),
    /// The same, reached with the button held down.
    #[serde(skip)]
    Glide(usize, usize),
    Cell(Cell),
    /// A click with the other button.
    Cross(Cell),
    /// A further cell of the stroke that one of those two began.
    Sweep(Cell),
    Drag(Cell, Cell),
    /// A side of a cell, and a further one of the same stroke.
    Side(Cell, Dir),
    Trace(Cell, Dir),
    /// A side of the cell at the cursor.
    Draw(Dir),
    /// A place in the list of moves, among the controls, or among the cases.
    Listed(usize),
    Control(usize),
    Case(usize),
    /// Takes back the moves that filled the cell at the cursor.
    Erase,
    /// What `R` does, unless that is a glyph.
    Restart,
    /// Undoes or redoes until so many moves are made.
    Seek(usize),
    /// Says who plays against the person in a game of two.
    Oppose(Option<Opponent>),
}

/// These keys are never taken for glyphs. Their capitals are.
pub(super) const COMMANDS: &str = "hmnpqrsuwz?";
