use crate::grid::{Geometry, Tile};

use super::glyphs::{EMOJI_SELECTOR, Entry};
use super::legend::Legend;

/// The cells of a grid so far, in reading order. Those past the limit of a board are not kept.
#[derive(Default)]
pub struct Cells<'a> {
    pub tiles: Vec<Tile>,
    /// Each cell that has marks, with the place of its glyph in the model.
    pub marked: Vec<(u32, u32)>,
    /// The first glyph that was in the other letter case.
    pub recased: Option<&'a str>,
}

impl<'a> Cells<'a> {
    pub(super) fn len(&self) -> usize {
        self.tiles.len()
    }

    pub(super) fn is_over_limit(&self) -> bool {
        self.len() > Geometry::MAX_CELLS
    }

    pub(super) fn push(&mut self, glyph: &'a str, entry: Entry) {
        if let Some(place) = entry.marked {
            self.marked.push((self.len() as u32, place));
        }
        if entry.is_recased {
            self.recased.get_or_insert(glyph);
        }
        self.tiles.push(entry.tile);
    }

    /// Appends a run of glyphs. Fails with the first character that starts none.
    pub(super) fn push_run(&mut self, mut run: &'a str, legend: &Legend) -> Result<(), &'a str> {
        let plain = |byte: u8| legend.glyphs.plain[usize::from(byte)];
        while !self.is_over_limit() {
            let room = Geometry::MAX_CELLS + 1 - self.len();
            let length = run.bytes().take(room).take_while(|&byte| plain(byte).is_some()).count();
            self.tiles.extend(run[..length].bytes().map(|byte| plain(byte).unwrap_or_default()));
            let rest = run[length..].trim_start_matches(EMOJI_SELECTOR);
            let Some((glyph, entry, rest)) = legend.first(rest) else { break };
            self.push(glyph, entry.ok_or(glyph)?);
            run = rest;
        }
        Ok(())
    }

    /// Appends `entry` until there are `length` cells.
    pub(super) fn pad(&mut self, length: usize, entry: Entry) {
        (self.len()..length).for_each(|_| self.push("", entry));
    }

    pub(super) fn truncate(&mut self, length: usize) {
        self.tiles.truncate(length);
        self.marked.truncate(self.marked.partition_point(|&(index, _)| (index as usize) < length));
    }
}
