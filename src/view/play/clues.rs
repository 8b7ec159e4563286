//! The values of the input that bear on one cell, and that the board does not show.

use itertools::Itertools;

use crate::engine::Game;
use crate::grid::Cell;
use crate::model::{Cells, Node, Part, Read, Slot};

/// "side(3) = 2 1", for each indexed value that a goal reads together with the cell's row, its
/// column or its mark.
pub fn clues(game: &Game, cell: Cell) -> Vec<String> {
    let puzzle = game.puzzle;
    let (mut numbers, mut entries) = (Vec::<(Slot, i64)>::new(), Vec::new());
    let mut visit = |part: Part| match (part, part.anatomy()) {
        (Part::Cells(set), _) => numbers.extend(number_at(game, cell, set.form())),
        (_, (Some(Read::Input(input)), indices)) if !indices.is_empty() => {
            entries.push((input, indices.iter().map(Node::as_local).collect_vec()))
        }
        _ => {}
    };
    puzzle.model.goals.iter().for_each(|goal| goal.part().visit(&mut visit));
    let clue = |(input, slots): (usize, Vec<Option<Slot>>)| {
        let number = |slot| Some(numbers.iter().find(|it| Some(it.0) == slot)?.1);
        let key = (input, slots.into_iter().map(number).collect::<Option<_>>()?);
        let values = puzzle.entries.get(&key)?;
        let values = if values.is_empty() { "0".into() } else { values.iter().join(" ") };
        Some(format!("{} = {values}", puzzle.model.input_name(input, &key.1)))
    };
    entries.into_iter().filter_map(clue).unique().collect()
}

/// The name by which a set is chosen, and its value for the set that has the cell.
fn number_at(game: &Game, cell: Cell, set: &Cells) -> Option<(Slot, i64)> {
    match set {
        Cells::Line { axis, number } => Some((number.as_local()?, cell.along(*axis).into())),
        Cells::Marked { mark, value } => {
            let index = game.puzzle.geometry().index(cell)?;
            value.as_local().zip(game.position.marks[mark.index].get(index))
        }
        _ => None,
    }
}
