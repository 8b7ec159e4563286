//! What an input says, apart from how it is laid out.

use std::borrow::Cow;
use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::engine::{Indices, Position};
use crate::format::grid::{Drawing, Family, Legend, is_framed};
use crate::grid::{Edge, Geometry, Tile};
use crate::model::{Home, Layer, Marking, Model, Side, Stipulation};

/// A sheet for what stands outside the cases, and then one for each case.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sketch {
    pub sheets: Vec<Sheet>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sheet {
    /// A number, a cell's row and column, or a list.
    pub values: BTreeMap<Key, Vec<i64>>,
    /// In the order in which they are read.
    pub grids: Vec<Grid>,
    pub play: Play,
}

/// What the input of a game says besides its board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Play {
    /// As the FEN gives it.
    pub mover: Side,
    /// As they are written.
    pub moves: Option<String>,
    pub stipulation: Option<Stipulation>,
}

/// A place in `Model::inputs`, with the indices of the value. One without indices has the number of
/// times that it was read before.
pub type Key = (usize, Indices);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub layer: Layer,
    pub geometry: Geometry,
    pub squares: Vec<Square>,
}

/// What a grid says of one cell. In a grid of one mark, the tile is the blank one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    pub tile: Tile,
    /// Rising.
    pub marks: SmallVec<[Marking; 1]>,
}

impl Sketch {
    /// The sheet with this number, which is added if it is missing.
    pub fn sheet(&mut self, number: usize) -> &mut Sheet {
        self.sheets.resize_with(self.sheets.len().max(number + 1), Sheet::default);
        &mut self.sheets[number]
    }
}

impl Sheet {
    /// All that is read under one name.
    pub fn values_of(&self, input: usize) -> impl DoubleEndedIterator<Item = (&Key, &Vec<i64>)> {
        self.values.range((input, Indices::new())..(input + 1, Indices::new()))
    }

    /// The key of the value that is read next.
    pub fn next_key(&self, input: usize, indices: &[i64]) -> Key {
        let turn = || self.values_of(input).next_back().map_or(0, |(key, _)| key.1[0] + 1);
        (input, if indices.is_empty() { [turn()][..].into() } else { indices.into() })
    }
}

impl Grid {
    /// Whether every cell has a member of a family. Rules may then count on it.
    pub fn is_covered_by(&self, family: Family) -> bool {
        self.squares.iter().all(|it| it.value(family).is_some())
    }

    /// As much of a position as a grid of this layer shows.
    pub fn of(layer: Layer, model: &Model, position: &Position) -> Self {
        let is_shown = |marking: &Marking| match layer {
            Layer::Board => !model.marks[marking.mark].has_own_grid(),
            Layer::Mark(mark) => marking.mark == mark,
            Layer::Named(_) => false,
        };
        let square = |(index, &tile)| Square {
            tile: if let Layer::Mark(_) = layer { model.blank.unwrap_or_default() } else { tile },
            marks: position.marks_at(index).into_iter().filter(is_shown).collect(),
        };
        let squares = position.board.tiles().iter().enumerate().map(square).collect();
        Self { layer, geometry: position.board.geometry(), squares }
    }
}

impl From<Tile> for Square {
    fn from(tile: Tile) -> Self {
        Self { tile, marks: SmallVec::new() }
    }
}

impl Square {
    /// The value of its tile or mark of this family, if it has one.
    pub fn value(&self, family: Family) -> Option<i64> {
        match family {
            Family::Tiles(kind) => (self.tile.kind() == kind).then(|| self.tile.value()),
            Family::Marks(mark) => self.marks.iter().find(|it| it.mark == mark).map(|it| it.value),
        }
    }

    /// Its tile, and then its marks.
    pub fn members(&self) -> impl Iterator<Item = (Family, i64)> + '_ {
        let marks = self.marks.iter().map(|it| (Family::Marks(it.mark), it.value));
        [(Family::Tiles(self.tile.kind()), self.tile.value())].into_iter().chain(marks)
    }

    pub fn with(&self, family: Family, value: i64) -> Self {
        let Family::Marks(mark) = family else {
            let tile = family.kind().map_or(self.tile, |kind| Tile::new(kind, value));
            return Self { tile, marks: self.marks.clone() };
        };
        let mut square = self.without(mark);
        square.marks.push(Marking { mark, value });
        square.marks.sort_unstable();
        square
    }

    pub fn without(&self, mark: usize) -> Self {
        let marks = self.marks.iter().copied().filter(|it| it.mark != mark).collect();
        Self { tile: self.tile, marks }
    }
}

impl<'g> Legend<'g> {
    /// How a square is written, if it can be. A space serves only if `may_be_space`. Its edges are left out.
    pub fn spell(&self, square: &Square, may_be_space: bool) -> Option<Cow<'g, str>> {
        let declared = &self.glyphs.model.marks;
        let is_drawn =
            |it: &Marking| matches!(declared[it.mark].home, Home::Side(..) | Home::Rooms);
        if square.marks.iter().any(is_drawn) {
            let marks = square.marks.iter().copied().filter(|it| !is_drawn(it)).collect();
            return self.spell(&Square { marks, ..*square }, may_be_space);
        }
        let glyph = self.glyphs.all.iter().find(|glyph| {
            glyph.tile == square.tile
                && glyph.marks[..] == square.marks[..]
                && (may_be_space || glyph.text != " ")
        });
        let number = || {
            let (family, value) = square.members().last()?;
            let is_in_range = self.numbers.iter().any(|it| it.0 == family && it.1.contains(&value));
            (is_in_range && *square == self.ground().with(family, value)).then(|| value.to_string())
        };
        let patterns = self.glyphs.patterns().iter();
        let patterned = || {
            patterns
                .filter_map(|it| it.spell(square.tile, &square.marks, declared))
                .find(|it| self.word(it).is_some())
        };
        glyph
            .map(|glyph| glyph.text.as_str().into())
            .or_else(|| Some(number().or_else(patterned)?.into()))
    }

    /// A drawn or a hexagonal grid, unless some cell has no glyph.
    pub fn picture(&self, grid: &Grid, is_drawn: bool) -> Option<String> {
        let (model, geometry) = (self.glyphs.model, grid.geometry);
        let rooms = model.rooms_in(grid.layer).filter(|_| is_drawn);
        let cell = |square: &Square| match rooms {
            Some(mark) => self.spell(&square.without(mark), true),
            None => self.spell(square, true),
        };
        let cells = grid.squares.iter().map(cell).collect::<Option<_>>()?;
        let edges = geometry.cells().zip(&grid.squares).flat_map(|(cell, square)| {
            square.marks.iter().filter_map(move |marking| {
                let Home::Side(edge, side) = model.marks[marking.mark].home else { return None };
                Some((
                    Edge { cell, side },
                    model.edges[edge].glyph(model.lattice, side, marking.value).into(),
                ))
            })
        });
        let mut drawing = Drawing { geometry, cells, edges: edges.filter(|_| is_drawn).collect() };
        if let Some(mark) = rooms {
            drawing.add_walls(
                |index| grid.squares[index].value(Family::Marks(mark)),
                |wall| wall.into(),
            );
        }
        Some(drawing.text(is_drawn, rooms.is_some() || is_drawn && is_framed(model)))
    }

    /// What a number of a family of marks is laid on.
    pub fn ground(&self) -> Square {
        self.glyphs.blank.unwrap_or_default().into()
    }
}
