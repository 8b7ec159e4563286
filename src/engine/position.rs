use std::hash::{BuildHasher, Hash};
use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::grid::{Board, Content, Journal, Marks, Tile, mix};
use crate::model::{Marking, Model, View};

use super::Move;

/// All that a move can change, with a log that takes changes back.
#[derive(Clone, Debug, Default)]
pub struct Position {
    pub board: Board,
    /// Shared between positions until one changes them.
    pub marks: Vec<Arc<Marks>>,
    pub vars: Vec<i64>,
    /// The moves of `once` actions that have been made.
    pub spent: FxHashSet<Move>,
    log: Vec<Change>,
}

#[derive(Clone, Debug)]
pub enum Change {
    Cell { index: usize, old: Content, new: Content },
    Var { var: usize, old: i64, new: i64 },
    Mark { mark: u32, index: u32, old: Option<i64>, new: Option<i64> },
    Spent(Box<Move>),
}

/// A position as a value, to tell whether it has been seen before: its tiles, bodies, changing marks,
/// `var`s and spent `once` moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    contents: Vec<Content>,
    marks: Vec<Vec<(usize, i64)>>,
    vars: Vec<i64>,
    spent: BTreeSet<Move>,
}

impl Change {
    /// The number of the cell whose tile it changes, if it does.
    pub fn cell(&self) -> Option<usize> {
        if let Self::Cell { index, .. } = *self { Some(index) } else { None }
    }
}

impl Position {
    pub fn state(&self, model: &Model) -> State {
        let changing = self.marks.iter().zip(&model.marks).filter(|(_, mark)| mark.changes);
        State {
            marks: changing.map(|(marks, _)| marks.iter().collect()).collect(),
            contents: (0..self.board.tiles().len())
                .map(|index| self.board.content(index))
                .collect(),
            vars: self.vars.clone(),
            spent: self.spent.iter().cloned().collect(),
        }
    }

    #[inline]
    pub fn write(&mut self, index: usize, new: Content) {
        let old = self.board.content(index);
        if old != new {
            self.board.set(index, new);
            self.log.push(Change::Cell { index, old, new });
        }
    }

    /// Writes a loose tile, unless the cell holds that tile already.
    #[inline]
    pub fn fill(&mut self, index: usize, tile: Tile) {
        if self.board.tiles()[index] != tile {
            self.write(index, tile.into());
        }
    }

    /// A copy on which moves are to be made, by one model's rules.
    pub fn for_play(&self) -> Self {
        let mut copy = self.clone();
        copy.board.journal = Journal::for_area(self.board.tiles().len());
        copy
    }

    /// The marks under a cell, rising.
    pub fn marks_at(&self, index: usize) -> Vec<Marking> {
        let marks = self.marks.iter().enumerate();
        marks.filter_map(|(mark, marks)| Some(Marking { mark, value: marks.get(index)? })).collect()
    }

    /// How a cell is written in a `{board}`.
    pub fn shown(&self, model: &Model, index: usize, view: View) -> String {
        model.shown(self.board.tiles()[index], &self.marks_at(index), view)
    }

    pub fn mark(&mut self, mark: usize, index: usize, new: Option<i64>) {
        let old = self.marks[mark].get(index);
        if old != new {
            Arc::make_mut(&mut self.marks[mark]).set(index, new);
            self.log.push(Change::Mark { mark: mark as u32, index: index as u32, old, new });
        }
    }

    pub fn assign(&mut self, var: usize, new: i64) {
        let old = std::mem::replace(&mut self.vars[var], new);
        self.log.push(Change::Var { var, old, new });
    }

    /// Returns whether the move was still unspent.
    pub fn spend(&mut self, once: Move) -> bool {
        let fresh = self.spent.insert(once.clone());
        self.log.extend(fresh.then(|| Change::Spent(once.into())));
        fresh
    }

    /// Every change since the log was last cleared, oldest first.
    pub fn log(&self) -> &[Change] {
        &self.log
    }

    /// Takes back changes until the log has `length` left.
    pub fn rewind(&mut self, length: usize) {
        for change in self.log.drain(length..).rev() {
            match change {
                Change::Cell { index, old, .. } => self.board.set(index, old),
                Change::Var { var, old, .. } => self.vars[var] = old,
                Change::Mark { mark, index, old, .. } => {
                    Arc::make_mut(&mut self.marks[mark as usize]).set(index as usize, old)
                }
                Change::Spent(once) => drop(self.spent.remove(&once)),
            }
        }
    }

    pub fn clear_log(&mut self) {
        self.log.clear();
    }
}

/// A hash of some changes, in which those that undo each other cancel.
pub fn fingerprint(changes: &[Change]) -> u64 {
    fn hash(value: impl Hash) -> u64 {
        mix(FxBuildHasher.hash_one(value))
    }
    let of = |change: &Change| match *change {
        Change::Cell { index, old, new } => hash((index, old)) ^ hash((index, new)),
        Change::Var { var, old, new } => hash((!var, old)) ^ hash((!var, new)),
        Change::Mark { mark, index, old, new } => {
            hash((mark, index, old)) ^ hash((mark, index, new))
        }
        Change::Spent(_) => 0,
    };
    changes.iter().fold(0, |sum, change| sum ^ of(change))
}
