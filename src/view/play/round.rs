//! One case in play, and the moves kept for the others.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Evaluator, Game, Move, Puzzle, Record};
use crate::grid::Cell;
use crate::model::{Model, Node, Slot};
use crate::view::move_summary::MoveSummary;
use crate::view::words;

pub struct Round<'p> {
    pub game: Game<'p>,
    pub made: Vec<(Move, MoveSummary)>,
    /// The moves that redo would make, the next one last.
    pub ahead: Vec<Move>,
    /// Whether a solver gave the moves ahead, so that they win.
    pub is_advised: bool,
    /// Where cells are filled in: whether the next of them is the same in every solution.
    pub is_forced: Option<bool>,
}

/// The moves made in each case. They outlive the rules under which they were made.
#[derive(Default)]
pub struct Records {
    /// The place of the case in play, from 0.
    pub(super) current: usize,
    pub(super) cases: BTreeMap<usize, (Arc<Model>, Vec<Move>)>,
}

impl<'p> Round<'p> {
    pub fn new(puzzle: &'p Puzzle) -> Self {
        Self {
            game: Game::losable(puzzle),
            made: Vec::new(),
            ahead: Vec::new(),
            is_advised: false,
            is_forced: None,
        }
    }

    /// Makes as many of the recorded moves of a case as its rules now allow, and returns how many
    /// are left over.
    pub fn resume(&mut self, records: &Records, place: usize) -> Result<usize> {
        let Some((earlier, moves)) = records.cases.get(&place) else { return Ok(0) };
        for old in moves {
            match self.counterpart(earlier, old)? {
                Some(chosen) if self.has_moves_left() => self.make(chosen)?,
                _ => break,
            }
        }
        Ok(moves.len() - self.made.len())
    }

    /// The legal move with the same name and arguments as one made under `earlier` rules.
    fn counterpart(&mut self, earlier: &Model, old: &Move) -> Result<Option<Move>> {
        let model = &self.game.puzzle.model;
        let old_action = earlier.action(old.action);
        let is_alike = |id: &_| {
            let action = model.action(*id);
            let types = action.parameters.iter().map(|parameter| parameter.ty);
            action.name.text() == old_action.name.text()
                && types.eq(old.args.iter().map(|arg| arg.ty()))
        };
        // An edit may renumber the tiles, so they are compared by name.
        let fixed = old.args.iter().map(|&arg| arg.as_tile().is_none().then_some(arg));
        let tile_names = |model: &Model, chosen: &Move| {
            chosen.args.iter().filter_map(|arg| Some(model.tile_name(arg.as_tile()?))).collect_vec()
        };
        let (fixed, mut candidates) = (fixed.collect_vec(), Vec::new());
        // Of the lines of one declaration, the very same one is the best match.
        let is_other_line = |id: &_| model.action(*id).span.text() != old_action.span.text();
        for id in model.action_ids().filter(is_alike).sorted_by_key(is_other_line) {
            self.game.candidates(id, &fixed, &mut candidates)?;
        }
        for candidate in candidates {
            if tile_names(model, &candidate) == tile_names(earlier, old)
                && self.game.is_legal(&candidate)?
            {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    pub fn has_moves_left(&self) -> bool {
        self.game.puzzle.allows(self.made.len() as u64 + 1)
    }

    /// Makes a legal move. The moves ahead are kept if it is the first of them.
    pub fn make(&mut self, chosen: Move) -> Result<()> {
        let summary = MoveSummary::make(&mut self.game, &chosen)?;
        if self.ahead.pop().as_ref() != Some(&chosen) {
            (self.ahead, self.is_advised) = Default::default();
        }
        self.forget_forced();
        self.made.push((chosen, summary));
        Ok(())
    }

    /// Which cell is forced must be asked anew in each position.
    fn forget_forced(&mut self) {
        self.is_advised &= self.is_forced.take().is_none();
    }

    /// The game as it would be without the moves that changed just this cell, if there are any
    /// and the rest are still legal.
    pub fn without_moves_at(&self, cell: Cell) -> Option<Self> {
        let kept = self.made.iter().filter(|(_, summary)| summary.changed != [cell]).collect_vec();
        (kept.len() < self.made.len()).then_some(())?;
        let mut round = Self::new(self.game.puzzle);
        for (chosen, _) in kept {
            round.game.admit(chosen).ok()?;
            round.make(chosen.clone()).ok()?;
        }
        Some(round)
    }

    /// Takes back the last move, and returns what it had done.
    pub fn undo(&mut self) -> Option<MoveSummary> {
        let (chosen, summary) = self.made.pop()?;
        self.game.undo();
        self.ahead.push(chosen);
        self.forget_forced();
        Some(summary)
    }

    /// What a legal move would do, in words that leave out the `known` cell.
    pub fn preview(&mut self, chosen: &Move, known: Option<Cell>) -> String {
        match MoveSummary::make(&mut self.game, chosen) {
            Ok(summary) => {
                self.game.undo();
                words::opening(&self.game, chosen, known) + &summary.outcome
            }
            Err(error) => error.to_string(),
        }
    }

    pub fn last_summary(&self) -> Option<&MoveSummary> {
        self.made.last().map(|(_, summary)| summary)
    }

    pub fn moves(&self) -> Vec<Move> {
        self.made.iter().map(|(chosen, _)| chosen.clone()).collect()
    }

    /// But for its ties.
    pub fn record(&self) -> Record {
        let mut record = Record::default();
        self.made
            .iter()
            .for_each(|(chosen, it)| record.add(&self.game.puzzle.model, chosen.action, it.cost));
        record
    }

    pub fn is_won(&mut self) -> Result<bool> {
        Ok(self.game.loss()?.is_none() && self.game.is_won()?)
    }

    /// "uses(push) = 3", for each objective that is no plain length or cost and has a value here.
    pub fn standing(&mut self) -> Vec<String> {
        let (record, model) = (self.record(), &self.game.puzzle.model);
        let mut scope = self.game.answer_scope(&record);
        let values = model.ranking.objectives.iter().map(|line| &line.value);
        let values = values.filter(|it| !matches!(it.as_local(), Some(Slot::LENGTH | Slot::COST)));
        values
            .filter_map(|it| Some(format!("{} = {}", it.span.text(), scope.number(it).ok()?)))
            .collect()
    }
}
