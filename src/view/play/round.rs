//! One case in play.

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Game, Move, Puzzle, Record, State};
use crate::grid::Cell;
use crate::model::{Node, Number, Slot};
use crate::view::explain::Phrases;
use crate::view::move_summary::MoveSummary;
use crate::view::words;

use super::records::{Records, SavedMove};

pub struct Round<'p> {
    pub game: Game<'p>,
    pub made: Vec<(Move, MoveSummary)>,
    /// The moves that redo would make, the next one last.
    pub ahead: Vec<Move>,
    /// Whether a solver gave the moves ahead, so that they win.
    pub is_advised: bool,
    /// Where cells are filled in: whether the next of them is the same in every solution.
    pub is_forced: Option<bool>,
    /// Whether no move has been made or taken back since it was resumed.
    pub is_untouched: bool,
    /// Where each figure went from and to, as the last move was made or taken back.
    pub motion: Vec<[Cell; 2]>,
    /// In a game of two, the position before each move.
    earlier: Vec<State>,
}

impl<'p> Round<'p> {
    pub fn new(puzzle: &'p Puzzle) -> Self {
        Self {
            game: Game::losable(puzzle),
            made: Vec::new(),
            ahead: Vec::new(),
            is_advised: false,
            is_forced: None,
            is_untouched: false,
            motion: Vec::new(),
            earlier: Vec::new(),
        }
    }

    /// Goes to as many of the recorded moves of a case as its rules now allow, and returns how many
    /// are left over.
    pub fn resume(&mut self, records: &Records, place: usize) -> Result<usize> {
        let moves = records.cases.get(place).map_or(&[][..], Vec::as_slice);
        let shared = self.saved().zip(moves).take_while(|(own, wanted)| own == *wanted).count();
        self.rewind(shared);
        for old in &moves[shared..] {
            match old.find(&mut self.game)? {
                Some(chosen) if self.has_moves_left() => self.make(chosen)?,
                _ => break,
            }
        }
        self.is_untouched = true;
        Ok(moves.len() - self.made.len())
    }

    pub fn saved(&self) -> impl Iterator<Item = SavedMove> {
        self.made.iter().map(|(chosen, _)| SavedMove::new(&self.game.puzzle.model, chosen))
    }

    /// Takes back all but so many moves.
    pub fn rewind(&mut self, made: usize) {
        while self.made.len() > made && self.undo().is_some() {}
    }

    pub fn has_moves_left(&self) -> bool {
        self.game.puzzle.allows(self.made.len() as u64 + 1) && !self.has_repeated()
    }

    /// Whether a game of two is in one position for the third time.
    pub fn has_repeated(&self) -> bool {
        !self.earlier.is_empty() && {
            let now = self.game.state();
            self.earlier.iter().filter(|it| **it == now).count() >= 2
        }
    }

    /// Makes a legal move. The moves ahead are kept if it is the first of them.
    pub fn make(&mut self, chosen: Move) -> Result<()> {
        let before = self.game.puzzle.model.is_game().then(|| self.game.state());
        let summary = MoveSummary::make(&mut self.game, &chosen)?;
        self.earlier.extend(before);
        if self.ahead.pop().as_ref() != Some(&chosen) {
            (self.ahead, self.is_advised) = Default::default();
        }
        self.forget_forced();
        self.motion = self.journeys(&summary).collect();
        self.made.push((chosen, summary));
        self.is_untouched = false;
        Ok(())
    }

    /// What goes over a joined edge must not be seen to cross the whole board.
    fn journeys(&self, summary: &MoveSummary) -> impl Iterator<Item = [Cell; 2]> {
        let geometry = self.game.puzzle.geometry();
        let straight = summary.travels.iter().filter(move |(_, by)| geometry.shortest(*by) == *by);
        straight.map(|(figure, by)| [figure.anchor, figure.anchor + *by])
    }

    /// Which cell is forced must be asked anew in each position.
    fn forget_forced(&mut self) {
        self.is_advised &= self.is_forced.take().is_none();
    }

    /// The game as it would be without the moves that changed just this cell, if there are any
    /// and the rest are still legal.
    pub fn without_moves_at(&self, cell: Cell) -> Option<Self> {
        self.without(|_, summary| summary.changed == [cell])
    }

    /// The same, for any kind of move.
    pub fn without(&self, is_dropped: impl Fn(&Move, &MoveSummary) -> bool) -> Option<Self> {
        let kept = self.made.iter().filter(|it| !is_dropped(&it.0, &it.1)).collect_vec();
        (kept.len() < self.made.len() && !self.game.puzzle.model.is_game()).then_some(())?;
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
        self.earlier.pop();
        self.motion = self.journeys(&summary).map(|[from, to]| [to, from]).collect();
        self.ahead.push(chosen);
        self.is_untouched = false;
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

    /// "push moves = 3", for each objective that is no plain length or cost and has a value here.
    pub fn standing(&mut self) -> Vec<String> {
        let (record, model) = (self.record(), &self.game.puzzle.model);
        let aims = Phrases::for_player(self.game.puzzle);
        let mut scope = self.game.answer_scope(&record);
        let values = model.ranking.objectives.iter().map(|line| &line.value);
        let values = values.filter(|it| !matches!(it.as_local(), Some(Slot::LENGTH | Slot::COST)));
        // A `var` is shown in any case.
        let values = values.filter(|it| !matches!(it.form(), Number::Var(_)));
        values
            .filter_map(|it| Some(format!("{} = {}", aims.measure(it), scope.number(it).ok()?)))
            .collect()
    }
}
