//! The places of an input where a clue can stand.

use itertools::Itertools;

use crate::engine::Puzzle;
use crate::format::{Family, Grid, Key, Legend, Sheet, Square};
use crate::generate::Generator;
use crate::generate::compose::dealing::values;
use crate::grid::{Cell, Dir, Tile};
use crate::model::{Clues, Datum, Home, Layer, Notation, Step, Value};

/// No greater value of a clue is tried.
pub const MOST_VALUES: usize = 100;

#[derive(Clone, PartialEq)]
pub enum Slot {
    /// A grid and a cell of it, with the families that share the place: its tiles, one mark, or the edges of one side.
    /// Last is the tile that stands there without a clue, unless that is the blank one.
    Square(usize, usize, Vec<Family>, Option<Tile>),
    Value(Key),
}

/// What stands in a slot. A value of the input that is 0 counts as none.
pub type Content = Option<(Option<Family>, i64)>;

impl Generator<'_> {
    /// Each slot of a sheet, with the one that a half turn brings there if the clues are symmetric.
    pub(super) fn orbits(&self, clues: &Clues, sheet: &Sheet) -> Vec<Vec<Slot>> {
        let values = sheet.values.iter().filter(|(key, value)| {
            clues.inputs.contains(&key.0) && value.len() == 1 && !self.is_list(key.0)
        });
        let mut orbits = values.map(|(key, _)| vec![Slot::Value(key.clone())]).collect_vec();
        for (place, grid) in sheet.grids.iter().enumerate() {
            for (index, families) in
                (0..grid.squares.len()).cartesian_product(self.sharers(clues, grid))
            {
                let Some(own) =
                    self.slot((place, grid), grid.geometry.cell(index), families.clone())
                else {
                    continue;
                };
                let image = self
                    .image((place, grid), index, families)
                    .filter(|it| clues.is_symmetric && *it != own && !self.is_in_hole(it));
                if image.as_ref().is_none_or(|it| it.index() > Some(index)) {
                    orbits.push([own].into_iter().chain(image).collect());
                }
            }
        }
        orbits
    }

    /// A list that is a clue has no slot: it is read off the solution, and is never taken away.
    pub(super) fn is_list(&self, input: usize) -> bool {
        let is_own = |it: &Datum| it.entry.input == input && it.notation == Notation::List;
        Step::find(
            &self.model.input,
            |step| matches!(step, Step::Read(data) if data.iter().any(is_own)),
        )
        .is_some()
    }

    /// Such a clue lies wherever its tile does, which is what is symmetric.
    fn is_in_hole(&self, slot: &Slot) -> bool {
        matches!(*slot.families(), [Family::Marks(mark)] if self.model.marks[mark].home == Home::Hole)
    }

    fn side(&self, family: Family) -> Option<Dir> {
        if let Family::Marks(mark) = family { self.model.marks[mark].side() } else { None }
    }

    /// The clues that a grid shows, grouped by the place that they take.
    fn sharers(&self, clues: &Clues, grid: &Grid) -> Vec<Vec<Family>> {
        let is_shown = |&mark: &usize| match self.model.marks[mark].home {
            Home::OwnGrid => grid.layer == Layer::Mark(mark),
            _ => grid.layer == Layer::Board,
        };
        let tiles = clues
            .kinds
            .iter()
            .filter(|_| grid.layer == Layer::Board)
            .map(Family::Tiles)
            .collect_vec();
        let marks = clues.marks.iter().copied().filter(is_shown).map(Family::Marks).collect_vec();
        let alone = marks.iter().filter(|&&it| self.side(it).is_none()).map(|&it| vec![it]);
        let on = |&side: &Dir| {
            marks.iter().copied().filter(|&it| self.side(it) == Some(side)).collect_vec()
        };
        let sides = self.model.lattice.forward_sides().iter().map(on);
        [tiles].into_iter().chain(alone).chain(sides).filter(|it| !it.is_empty()).collect()
    }

    /// An edge on the rim is no place for a clue.
    fn slot(
        &self,
        (place, grid): (usize, &Grid),
        cell: Cell,
        families: Vec<Family>,
    ) -> Option<Slot> {
        let side = self.side(families[0]).unwrap_or(Dir::ZERO);
        grid.geometry.index(cell + side)?;
        // Unless the spec says otherwise, a clue that is scenery is a wall with a value, if there are walls.
        let is_walled = self.model.clues.is_none()
            && families
                .iter()
                .all(|it| it.kind().is_some_and(|it| self.samples.scenery.contains(it)));
        let mut tiles = self
            .model
            .glyphs
            .iter()
            .map(|it| it.tile)
            .filter(|it| is_walled && self.samples.usual.contains(it.kind()));
        Some(Slot::Square(
            place,
            grid.geometry.index(cell)?,
            families,
            tiles.find(|&it| self.is_wall(it)),
        ))
    }

    fn image(
        &self,
        (place, grid): (usize, &Grid),
        index: usize,
        families: Vec<Family>,
    ) -> Option<Slot> {
        let cell = grid.geometry.cell(grid.squares.len() - 1 - index);
        let edge = self.side(families[0]).and_then(|side| grid.geometry.edge(cell, -side));
        self.slot((place, grid), edge.map_or(cell, |it| it.cell), families)
    }

    /// All that a slot could hold, the least first.
    pub(super) fn contents(
        &self,
        slot: &Slot,
        legends: &[Legend],
        puzzle: &Puzzle,
    ) -> Vec<Content> {
        let numbers = |range: std::ops::RangeInclusive<i64>| range.take(MOST_VALUES).collect_vec();
        let Slot::Square(grid, _, families, _) = slot else {
            let Slot::Value((input, _)) = slot else { return Vec::new() };
            let words = self.model.words.get(input).map(|all| (0..all.len() as i64).collect());
            return words
                .unwrap_or_else(|| numbers(1..=i64::MAX))
                .into_iter()
                .map(|it| Some((None, it)))
                .collect();
        };
        let members = families.iter().flat_map(|&family| {
            let own = match family {
                Family::Marks(mark) if let Some(range) = self.model.marks[mark].numbers() => {
                    crate::engine::Game::new(puzzle)
                        .scope()
                        .range(range)
                        .map(numbers)
                        .unwrap_or_default()
                }
                Family::Marks(mark) if !self.model.marks[mark].glyphs.is_empty() => {
                    self.model.marks[mark].glyphs.iter().map(|it| it.marks[0].value).collect()
                }
                Family::Marks(_) => vec![0],
                Family::Tiles(_) => values(&legends[*grid], family, MOST_VALUES),
            };
            own.into_iter().map(move |value| Some((Some(family), value)))
        });
        members.collect()
    }
}

impl Slot {
    pub fn index(&self) -> Option<usize> {
        if let Self::Square(_, index, ..) = self { Some(*index) } else { None }
    }

    pub fn families(&self) -> &[Family] {
        if let Self::Square(.., families, _) = self { families } else { &[] }
    }

    pub fn get(&self, sheet: &Sheet) -> Content {
        match self {
            Self::Square(grid, index, families, _) => families
                .iter()
                .find_map(|&it| Some((Some(it), sheet.grids[*grid].squares[*index].value(it)?))),
            Self::Value(key) => {
                sheet.values.get(key)?.first().filter(|&&it| it != 0).map(|&it| (None, it))
            }
        }
    }

    /// It fails if the cell could not be written. A tile that goes takes with it the marks that need it.
    pub fn put(&self, sheet: &mut Sheet, legends: &[Legend], content: Content) -> Option<()> {
        let Self::Square(grid, index, families, wall) = self else {
            let Self::Value(key) = self else { return None };
            sheet.values.insert(key.clone(), vec![content.map_or(0, |it| it.1)]);
            return Some(());
        };
        let (square, legend) = (&mut sheet.grids[*grid].squares[*index], &legends[*grid]);
        let ground = wall.unwrap_or(legend.ground().tile);
        let without = |square: Square, &family: &Family| match family {
            Family::Marks(mark) => square.without(mark),
            Family::Tiles(kind) if square.tile.kind() == kind => Square { tile: ground, ..square },
            Family::Tiles(_) => square,
        };
        let bare = families.iter().fold(square.clone(), without);
        let options = match content {
            Some((Some(Family::Tiles(_)), _)) if bare.tile != ground => return None,
            Some((family, value)) => vec![bare.with(family?, value)],
            None if bare.tile != square.tile => vec![bare, legend.ground()],
            None => vec![bare],
        };
        *square = options.into_iter().find(|it| legend.spell(it, true).is_some())?;
        Some(())
    }

    /// Brings a puzzle's start up to date with the slot.
    pub fn copy(&self, sheet: &Sheet, puzzle: &mut Puzzle) {
        match self {
            Self::Square(grid, index, families, _) => {
                let square = &sheet.grids[*grid].squares[*index];
                for &family in families {
                    match family {
                        Family::Tiles(_) => puzzle.start.write(*index, square.tile.into()),
                        Family::Marks(mark) => {
                            puzzle.start.mark(mark, *index, square.value(family))
                        }
                    }
                }
            }
            Self::Value(key) if puzzle.inputs[key.0].is_some() => {
                puzzle.inputs[key.0] = Some(Value::Number(sheet.values[key][0]))
            }
            Self::Value(key) => drop(
                std::sync::Arc::make_mut(&mut puzzle.entries)
                    .insert(key.clone(), sheet.values[key].clone()),
            ),
        }
    }
}
