//! The values of the input that the board does not show. A `look` says where one is drawn, and any other that the rules
//! read is listed beside the board.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::engine::{Game, Puzzle};
use crate::grid::{Cell, Dir};
use crate::model::{Colour, Label, Model, Node, Part, Place, Read, Value};
use crate::sorting::Ordered;
use crate::syntax::words;

use super::words::spoken;

#[derive(Default)]
pub struct Clues {
    pub placed: Vec<Clue>,
    /// "side 3: 2 1", for each list and indexed value that has no place.
    pub listed: Vec<String>,
    /// "stars = 2", for each single value that has none.
    pub parameters: Vec<String>,
    /// The most moves, if the input gives that.
    pub limit: Option<u64>,
}

pub struct Clue {
    /// With its indices.
    name: String,
    pub values: Vec<String>,
    pub spot: Spot,
    pub colour: Option<Colour>,
}

pub enum Spot {
    /// On this side of the board, at a row or a column.
    Outside(Dir, i32),
    /// It is written in the first of these cells.
    Inside(Vec<Cell>),
}

impl Clues {
    pub fn of(puzzle: &Puzzle) -> Self {
        let (model, mut clues) = (&puzzle.model, Self::default());
        let (mut game, mut parts) = (None, Vec::new());
        model.visit_rules(&mut |part| parts.push(part));
        model.vars.iter().for_each(|it| it.range.part().visit(&mut |part| parts.push(part)));
        let read = unseen_inputs(model, parts.drain(..));
        model.limit.iter().for_each(|it| it.part().visit(&mut |part| parts.push(part)));
        clues.limit = puzzle.limit.filter(|_| !unseen_inputs(model, parts.into_iter()).is_empty());
        let labelled = model.labels.iter().map(|label| label.input);
        for input in read.iter().copied().chain(labelled).ordered().dedup() {
            for (indices, values) in given(puzzle, input) {
                let name =
                    format!("{} {}", spoken(model.inputs[input].text()), indices.iter().join(", "));
                let (name, labels) =
                    (name.trim_end(), model.labels.iter().filter(|it| it.input == input));
                let spots = labels.map(|label| {
                    Some((
                        spot(game.get_or_insert_with(|| Game::new(puzzle)), label, indices)?,
                        label.colour,
                    ))
                });
                match spots.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()) {
                    Some(spots) => {
                        clues.placed.extend(spots.into_iter().filter_map(|(spot, colour)| {
                            Some(Clue {
                                name: name.into(),
                                values: values.clone(),
                                spot: spot?,
                                colour,
                            })
                        }))
                    }
                    None if !read.contains(&input) => {}
                    None if puzzle.inputs[input].is_some() => {
                        clues.parameters.push(format!("{name} = {}", values[0]))
                    }
                    None => clues.listed.push(format!("{name}: {}", values.join(" "))),
                }
            }
        }
        clues
    }

    /// Each cell in which something is written, with that text. A sign follows a number with no space.
    pub fn inside(&self) -> Vec<(Cell, String, Option<Colour>)> {
        let inside = self.placed.iter().filter_map(|clue| match &clue.spot {
            Spot::Inside(cells) => Some((cells[0], clue.values.join(" "), clue.colour)),
            Spot::Outside(..) => None,
        });
        let joined = inside.ordered_by(|it| it.0).coalesce(|first, next| {
            let gap = if next.1.starts_with(char::is_alphanumeric) && next.1.len() > 1
                || next.1.parse::<u8>().is_ok()
            {
                " "
            } else {
                ""
            };
            if first.0 == next.0 {
                Ok((first.0, [first.1, next.1].join(gap), first.2))
            } else {
                Err((first, next))
            }
        });
        joined.collect()
    }
}

impl Clue {
    /// "side 3: 2 1".
    pub fn words(&self) -> String {
        format!("{}: {}", self.name, self.values.join(" "))
    }

    pub fn bears_on(&self, cell: Cell) -> bool {
        match &self.spot {
            Spot::Outside(side, line) => *line == if side.rows == 0 { cell.row } else { cell.col },
            Spot::Inside(cells) => cells.contains(&cell),
        }
    }
}

/// The inputs that some parts of the rules read, but for those that the board shows: its size, and how many members its marks have.
fn unseen_inputs<'m>(model: &Model, parts: impl Iterator<Item = Part<'m>>) -> BTreeSet<usize> {
    let read = |part: Part| {
        if let (Some(Read::Input(input)), _) = part.operands() { Some(input) } else { None }
    };
    let mut inputs: BTreeSet<_> = parts.filter_map(read).collect();
    let sides = model.size.iter().flat_map(|it| [&it.rows, &it.cols]);
    let counts =
        model.marks.iter().filter(|it| !it.changes).filter_map(|it| Some(&it.numbers()?.span));
    let shown =
        sides.map(|it| &it.span).chain(counts).flat_map(|it| words(it.text())).collect_vec();
    inputs.retain(|&it| !shown.contains(&model.inputs[it].text()));
    inputs
}

/// All that is read under one name, by its indices. An empty list is told as 0.
fn given(puzzle: &Puzzle, input: usize) -> Vec<(&[i64], Vec<String>)> {
    let spelled = |value: Value| {
        let word =
            puzzle.model.words.get(&input).and_then(|all| all.iter().find(|it| it.0 == value));
        word.map_or_else(|| puzzle.model.value_name(value), |it| it.1.clone())
    };
    if let Some(value) = puzzle.inputs[input] {
        return vec![(&[], vec![spelled(value)])];
    }
    // A word is kept as its place among those that may be read.
    let entry = |it: i64| {
        puzzle
            .model
            .words
            .get(&input)
            .and_then(|all| all.get(it as usize))
            .map_or(it.to_string(), |it| it.1.clone())
    };
    let entries =
        puzzle.entries.iter().filter(|it| it.0.0 == input).map(|((_, indices), values)| {
            let values = if values.is_empty() { &[0] } else { &values[..] };
            (&indices[..], values.iter().map(|&it| entry(it)).collect())
        });
    entries.ordered().collect()
}

/// Where a label puts a value, unless its `if` hides that. It fails if there is no such place on the board.
fn spot(game: &mut Game, label: &Label, indices: &[i64]) -> Option<Option<Spot>> {
    let (geometry, mut scope) = (game.puzzle.geometry(), game.scope());
    label
        .indices
        .iter()
        .zip(indices)
        .for_each(|(&slot, &it)| scope.frame.bind(slot, Value::Number(it)));
    if !label.condition.as_ref().map_or(Ok(true), |it| scope.truth(it)).ok()? {
        return Some(None);
    }
    Some(Some(match &label.place {
        Place::Outside(side) => {
            let lines = if side.rows == 0 { geometry.rows } else { geometry.cols };
            Spot::Outside(
                *side,
                i32::try_from(indices[0]).ok().filter(|it| (1..=lines).contains(it))?,
            )
        }
        Place::Inside(set) => {
            let cells = scope.cells(set).ok()?.iter().map(|it| geometry.cell(it)).collect_vec();
            (!cells.is_empty()).then_some(Spot::Inside(cells))?
        }
    }))
}
