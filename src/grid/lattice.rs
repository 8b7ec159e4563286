use std::borrow::Cow;

use itertools::Itertools;

use super::{Cell, Dir};
use crate::sorting::Ordered;

/// The shape of the cells. Hexagons are stored as squares whose columns slant, so that only their neighbours differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Lattice {
    #[default]
    Square,
    Hex,
}

const UP_RIGHT: Dir = Dir::new(-1, 1);
const DOWN_LEFT: Dir = Dir::new(1, -1);

impl Lattice {
    /// The steps to the cells that share a side, in reading order. Opposite steps are equally far from the ends.
    pub fn sides(self) -> &'static [Dir] {
        match self {
            Self::Square => &Dir::ORTHOGONAL,
            Self::Hex => &[Dir::UP, UP_RIGHT, Dir::LEFT, Dir::RIGHT, DOWN_LEFT, Dir::DOWN],
        }
    }

    /// The later half of the sides. Each edge between two cells is one of these of the earlier cell.
    pub fn forward_sides(self) -> &'static [Dir] {
        &self.sides()[self.sides().len() / 2..]
    }

    /// The place of a step among the sides.
    pub fn side_number(self, dir: Dir) -> Option<usize> {
        self.sides().iter().position(|&side| side == dir)
    }

    pub fn named(self) -> &'static [(&'static str, Dir)] {
        match self {
            Self::Square => &Dir::NAMED,
            Self::Hex => &[
                ("left", Dir::LEFT),
                ("right", Dir::RIGHT),
                ("upleft", Dir::UP),
                ("upright", UP_RIGHT),
                ("downleft", DOWN_LEFT),
                ("downright", Dir::DOWN),
            ],
        }
    }

    /// A direction as a spec writes it.
    pub fn name(self, dir: Dir) -> Cow<'static, str> {
        let named = self.named().iter().find(|named| named.1 == dir);
        named.map_or_else(|| dir.to_string().into(), |named| named.0.into())
    }

    /// A step turned clockwise by one side.
    pub fn turned(self, Dir { rows, cols }: Dir) -> Dir {
        match self {
            Self::Square => Dir::new(cols, -rows),
            Self::Hex => Dir::new(rows + cols, -rows),
        }
    }

    /// A step under each turn and reflection, always in the same order.
    pub fn images(self, dir: Dir) -> impl Iterator<Item = Dir> {
        let turns = move |first| {
            std::iter::successors(Some(first), move |&dir| Some(self.turned(dir)))
                .take(self.sides().len())
        };
        turns(dir).chain(turns(Dir::new(dir.cols, dir.rows)))
    }

    /// For each corner of a cell: a step that points at it, and the steps to all the cells that meet there.
    pub fn corners(self) -> impl Iterator<Item = (Dir, Vec<Dir>)> {
        self.sides().iter().map(move |&side| {
            let next = self.turned(side);
            let opposite = (self == Self::Square).then_some(side + next);
            (side + next, [Dir::ZERO, side, next].into_iter().chain(opposite).ordered().collect())
        })
    }

    /// The steps from the first of some cells to each, turned and flipped so that like shapes give the same list.
    pub fn shape(self, cells: &[Cell]) -> Vec<Dir> {
        let mut shapes = vec![Vec::new(); 2 * self.sides().len()];
        for &cell in cells {
            let images = self.images(cell - cells[0]);
            shapes.iter_mut().zip(images).for_each(|(shape, step)| shape.push(step));
        }
        let from_first = |shape: Vec<Dir>| {
            let shape = shape.into_iter().ordered().collect_vec();
            shape.iter().map(|&step| step - shape[0]).collect_vec()
        };
        shapes.into_iter().map(from_first).min().unwrap_or_default()
    }
}
