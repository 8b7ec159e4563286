use std::ops::Range;

use crate::view::diagram::Diagram;

use super::key::Key;

/// Where things were last drawn in the terminal, to tell what a click means.
#[derive(Default)]
pub struct Layout {
    pub board_top: usize,
    pub list_top: usize,
    pub list_left: usize,
    /// The places of the choices on show.
    pub listed: Range<usize>,
}

impl Layout {
    /// What a key means that names a place on the screen.
    pub fn resolve(&self, diagram: &Diagram, key: Key) -> Key {
        match key {
            Key::Click(line, column) => self.key_at(diagram, line, column).unwrap_or(key),
            Key::Glide(line, column) => match self.key_at(diagram, line, column) {
                Some(Key::Cell(cell)) => Key::Sweep(cell),
                Some(Key::Side(cell, side)) => Key::Trace(cell, side),
                _ => key,
            },
            _ => key,
        }
    }

    fn key_at(&self, diagram: &Diagram, line: usize, column: usize) -> Option<Key> {
        let site = line.checked_sub(self.board_top).and_then(|line| diagram.site_at(line, column));
        site.map(|(cell, side)| side.map_or(Key::Cell(cell), |side| Key::Side(cell, side))).or_else(
            || {
                let place = self.listed.clone().nth(line.checked_sub(self.list_top)?);
                place.filter(|_| column >= self.list_left).map(Key::Listed)
            },
        )
    }
}
