//! The values of the input that bear on some cells, and that the board does not show.

use itertools::Itertools;

use crate::engine::{Game, Puzzle};
use crate::grid::{Axis, Cell};
use crate::model::{Cells, Model, Node, Part, Read, Slot};

/// An indexed value that a goal reads together with rows, columns or the members of a mark.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Clue {
    input: usize,
    pub indices: Vec<Index>,
}

/// What an index counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Index {
    Line(Axis),
    Mark(usize),
}

impl Clue {
    pub fn all(model: &Model) -> Vec<Self> {
        let (mut meanings, mut entries) = (Vec::<(Slot, Index)>::new(), Vec::new());
        let mut visit = |part: Part| match (part, part.operands()) {
            (Part::Cells(set), _) => meanings.extend(index_of(set.form())),
            (_, (Some(Read::Input(input)), indices)) if !indices.is_empty() => {
                entries.push((input, indices.iter().map(Node::as_local).collect_vec()))
            }
            _ => {}
        };
        model.goals.iter().for_each(|goal| goal.part().visit(&mut visit));
        let meaning = |slot| Some(meanings.iter().find(|it| Some(it.0) == slot)?.1);
        let clue = |(input, slots): (usize, Vec<Option<Slot>>)| {
            Some(Self { input, indices: slots.into_iter().map(meaning).collect::<Option<_>>()? })
        };
        entries.into_iter().filter_map(clue).unique().collect()
    }

    /// An empty list is told as 0.
    pub fn values<'p>(&self, puzzle: &'p Puzzle, numbers: &[i64]) -> Option<&'p [i64]> {
        let values = puzzle.entries.get(&(self.input, numbers.into()))?;
        Some(if values.is_empty() { &[0] } else { values })
    }

    /// "side 3: 2 1", if it says anything of the cell.
    pub fn words(&self, game: &Game, cell: Cell) -> Option<String> {
        let number = |index: &Index| match *index {
            Index::Line(axis) => Some(cell.along(axis).into()),
            Index::Mark(mark) => game.position.marks[mark].get(game.puzzle.geometry().index(cell)?),
        };
        let numbers: Vec<i64> = self.indices.iter().map(number).collect::<Option<_>>()?;
        let name = super::words::spoken(game.puzzle.model.inputs[self.input].text());
        let values = self.values(game.puzzle, &numbers)?.iter().join(" ");
        Some(format!("{name} {}: {values}", numbers.iter().join(", ")))
    }
}

/// The name by which a set is chosen, and what that counts.
fn index_of(set: &Cells) -> Option<(Slot, Index)> {
    match set {
        Cells::Line { axis, number } => Some((number.as_local()?, Index::Line(*axis))),
        Cells::Marked { mark, value } => Some((value.as_local()?, Index::Mark(mark.index))),
        _ => None,
    }
}
