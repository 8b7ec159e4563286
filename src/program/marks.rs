//! Gives planes to the marks that moves change. They come before those of the tiles.

use std::ops::{Range, RangeInclusive};

use crate::engine::{Frame, Puzzle};
use crate::grid::CellSet;

use crate::model::Effect;

/// Where one mark is kept: a plane for the cells that have it, and then the bits of its values.
#[derive(Clone)]
pub struct MarkPlanes {
    /// None for a mark that no move changes.
    pub planes: Range<usize>,
    /// Those that it may be gained with. One that is only ever lost keeps the values of the start.
    pub values: Option<RangeInclusive<i64>>,
}

impl MarkPlanes {
    /// For each mark of a puzzle.
    pub fn all(puzzle: &Puzzle) -> Vec<Self> {
        let (model, mut next) = (&puzzle.model, 0);
        let all = model.marks.iter().enumerate().map(|(index, declared)| {
            let gains = |it: &Effect| matches!(it, Effect::Mark { mark, value: Some(_), .. } if mark.index == index);
            let is_gained = model.actions.iter().any(|action| Effect::any(&action.effects, gains));
            let range = declared.range.as_ref().map(|range| puzzle.scope(&mut Frame::default()).range(range));
            let values = is_gained.then(|| range.map_or(0..=0, |it| it.unwrap_or(i64::MIN..=i64::MAX)));
            let bits = values.as_ref().map_or(0, |it| u64::BITS - it.end().abs_diff(*it.start()).leading_zeros());
            let first = next;
            next += usize::from(declared.changes) + bits as usize;
            Self { planes: first..next, values }
        });
        all.collect()
    }

    /// The bits of a cell in its planes.
    #[inline]
    pub fn bits(&self, value: Option<i64>) -> u128 {
        let place = |value: i64| self.values.as_ref().map_or(0, |it| value.abs_diff(*it.start()));
        value.map_or(0, |value| u128::from(place(value)) << 1 | 1)
    }

    /// Its planes at the start.
    pub fn start(&self, puzzle: &Puzzle, mark: usize) -> impl Iterator<Item = CellSet> {
        (0..self.planes.len()).map(move |bit| {
            let cells =
                puzzle.start.marks[mark].iter().filter(|it| self.bits(Some(it.1)) >> bit & 1 == 1);
            CellSet::of(puzzle.geometry().area(), cells.map(|(index, _)| index))
        })
    }
}
