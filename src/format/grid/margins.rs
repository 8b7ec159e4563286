//! The sides of a grid of unknown size in which a space is a glyph.
//!
//! Spaces at the ends of a row are cells. But a margin of them down a whole side is left out if
//! it can play no part: because the space is scenery, or every row ends in scenery on that side.

use crate::grid::{KindSet, Tile};

use super::{GridReader, indentation};

pub struct Margins {
    scenery: KindSet,
    is_space_scenery: bool,
    /// How far the values above the grid are indented.
    indent: usize,
    left: Side,
    right: Side,
}

/// Where one side of the grid is, in columns of the text.
struct Side {
    with_spaces: usize,
    without: usize,
    is_walled: bool,
}

impl Margins {
    pub fn new(reader: &GridReader, space: Tile) -> Self {
        let scenery = reader.legend.glyphs.scenery;
        let side = |column| Side { with_spaces: column, without: column, is_walled: true };
        Self {
            scenery,
            is_space_scenery: scenery.contains(space.kind()),
            indent: reader.surroundings.indent,
            left: side(usize::MAX),
            right: side(0),
        }
    }

    /// Takes in a row. `tiles` are its cells without the spaces at its ends.
    pub fn add(&mut self, line: &str, tiles: &[Tile]) {
        let is_wall =
            |tile: Option<&Tile>| tile.is_some_and(|tile| self.scenery.contains(tile.kind()));
        let start = indentation(line);
        let tabs = line.bytes().take_while(|&byte| byte == b'\t').count();
        self.left.with_spaces = self.left.with_spaces.min(start).min(self.indent.max(tabs));
        self.left.without = self.left.without.min(start);
        self.left.is_walled &= is_wall(tiles.first());

        let end = start + tiles.len();
        let spaces = line[line.trim_end().len()..].bytes().take_while(|&byte| byte == b' ').count();
        self.right.with_spaces = self.right.with_spaces.max(end + spaces);
        self.right.without = self.right.without.max(end);
        self.right.is_walled &= is_wall(tiles.last());
    }

    /// How much space before each row is not part of it.
    pub fn margin(&self) -> usize {
        self.column(&self.left)
    }

    pub fn cols(&self) -> usize {
        self.column(&self.right) - self.margin()
    }

    fn column(&self, side: &Side) -> usize {
        if side.is_walled || self.is_space_scenery { side.without } else { side.with_spaces }
    }
}
