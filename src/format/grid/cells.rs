use crate::grid::{Geometry, Tile};

use super::glyphs::{EMOJI_SELECTOR, Entry, Glyphs, Laid};
use super::legend::Legend;

/// The cells of a grid so far, in reading order. Those past the limit of a board are not kept.
#[derive(Default)]
pub struct Cells<'a> {
    pub tiles: Vec<Tile>,
    /// Each cell that has marks.
    pub marked: Vec<(u32, Laid)>,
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
        if entry.laid != Laid::Nothing {
            self.marked.push((self.len() as u32, entry.laid));
        }
        if entry.is_recased {
            self.recased.get_or_insert(glyph);
        }
        self.tiles.push(entry.tile);
    }

    /// Appends a run of glyphs. Fails with the first character that starts none.
    pub(super) fn push_run(&mut self, mut run: &'a str, legend: &Legend) -> Result<(), &'a str> {
        while !self.is_over_limit() {
            let length = self.push_bytes(run.as_bytes(), legend.glyphs);
            let rest = run[length..].trim_start_matches(EMOJI_SELECTOR);
            let Some((glyph, entry, rest)) = legend.first(rest) else { break };
            self.push(glyph, entry.ok_or(glyph)?);
            run = rest;
        }
        Ok(())
    }

    /// Appends the glyphs of one byte that `run` starts with, all at once, and counts them.
    fn push_bytes(&mut self, run: &[u8], glyphs: &Glyphs) -> usize {
        let entry = |byte: &u8| &glyphs.bytes[usize::from(*byte)];
        let room = Geometry::MAX_CELLS + 1 - self.len();
        let run = &run[..run.iter().take(room).take_while(|byte| entry(byte).is_some()).count()];
        if glyphs.has_marks {
            let cells = (self.len() as u32..).zip(run);
            let laid = cells.filter_map(|(index, byte)| Some((index, (*entry(byte))?.laid)));
            self.marked.extend(laid.filter(|&(_, laid)| laid != Laid::Nothing));
        }
        self.tiles
            .extend(run.iter().map(|byte| entry(byte).map_or(Tile::default(), |entry| entry.tile)));
        run.len()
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
