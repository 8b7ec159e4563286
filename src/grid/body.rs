//! Rigid bodies. A cell records which part of which shape it is, and no identity, so two
//! positions that only exchange like bodies are equal.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Board, Cell, CellSet, Content, Dir, KindSet, Part};

/// The shapes of the bodies on a board as it was read.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    /// For each part, its step from the first cell of its shape, and all the parts of that shape.
    parts: Vec<(Dir, Range<u32>)>,
    known: FxHashMap<Vec<Dir>, Range<u32>>,
}

impl Shapes {
    /// Joins touching cells that hold the same `rigid` tile into bodies, and learns their shapes.
    pub fn join(&mut self, board: &mut Board, rigid: KindSet) {
        let geometry = board.geometry();
        let mut seen = CellSet::empty(geometry.area());
        for first in board.holding(rigid).iter() {
            let steps = spread(board, first, &mut seen);
            if steps.len() < 2 {
                continue;
            }
            let parts = self.known.get(&steps).cloned().unwrap_or_else(|| self.add(&steps));
            let tile = board.tiles()[first];
            for (step, part) in steps.into_iter().zip(parts) {
                if let Some(index) = geometry.neighbour(geometry.cell(first), step) {
                    board.set(index, Content { tile, part: Part(part) });
                }
            }
        }
    }

    fn add(&mut self, steps: &[Dir]) -> Range<u32> {
        let parts = self.parts.len() as u32..(self.parts.len() + steps.len()) as u32;
        self.parts.extend(steps.iter().map(|&step| (step, parts.clone())));
        self.known.insert(steps.into(), parts.clone());
        parts
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Every part of the same shape in reading order, with the step to it from `part`.
    pub fn fellows(&self, part: Part) -> impl Iterator<Item = (Part, Dir)> + '_ {
        let (own, all) = self.parts.get(part.0 as usize).cloned().unwrap_or_default();
        let loose = (part == Part::LOOSE).then_some((part, Dir::ZERO));
        all.map(move |other| (Part(other), self.parts[other as usize].0 - own)).chain(loose)
    }

    /// The cells of the body at `cell`, less any that it has lost.
    pub fn body<'a>(&'a self, board: &'a Board, cell: Cell) -> impl Iterator<Item = Cell> + 'a {
        let geometry = board.geometry();
        geometry.index(cell).into_iter().flat_map(move |index| {
            let Content { tile, part } = board.content(index);
            self.fellows(part).filter_map(move |(part, step)| {
                let other = geometry.neighbour(cell, step)?;
                (board.content(other) == Content { tile, part }).then(|| geometry.shift(cell, step))
            })
        })
    }
}

/// The steps from the first cell of a new body to each of its cells; none if it was seen before.
fn spread(board: &Board, start: usize, seen: &mut CellSet) -> Vec<Dir> {
    let (geometry, tile) = (board.geometry(), board.tiles()[start]);
    let mut steps = Vec::from_iter(seen.insert(start).then_some(Dir::ZERO));
    let mut done = 0;
    while let Some(&step) = steps.get(done) {
        done += 1;
        for next in geometry.lattice.sides().iter().map(|&dir| step + dir) {
            let index = geometry.neighbour(geometry.cell(start), next);
            if index.is_some_and(|index| board.tiles()[index] == tile && seen.insert(index)) {
                steps.push(next);
            }
        }
    }
    steps.sort_unstable();
    steps
}
