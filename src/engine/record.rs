//! What a plan comes to, and how plans are ranked.

use smallvec::{SmallVec, smallvec};

use crate::diagnostic::Result;
use crate::model::{ActionId, Model, Outcome, Slot, Value};

use super::{Game, Move, Puzzle, Scope, Stop};

/// What the moves so far add up to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Record {
    /// In a game, the turns.
    pub length: u64,
    pub cost: u64,
    /// Each `uses(action)` among the model's metrics, once a move has been made.
    uses: SmallVec<[u64; 2]>,
    /// The numbers of `ties by`, move after move.
    pub ties: Vec<i64>,
    /// Of a game without a stipulation: what it comes to for the player who is to move at the start.
    pub outcome: Option<Outcome>,
}

/// The better of two plans has the lesser score.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    /// The value of each objective, negated if it is maximised.
    pub lines: SmallVec<[i128; 2]>,
    pub ties: Vec<i64>,
}

impl Record {
    /// Counts a move, but for its ties.
    #[inline]
    pub fn add(&mut self, model: &Model, action: ActionId, cost: u64) {
        (self.length, self.cost) = (self.length + 1, self.cost + cost);
        if let [_, _, uses @ ..] = &model.metrics[..]
            && !uses.is_empty()
        {
            self.uses.resize(uses.len(), 0);
            self.uses.iter_mut().zip(uses).for_each(|(sum, it)| *sum += it.gain(action.0, cost));
        }
    }

    /// One number for each of the model's metrics, and then zeros.
    pub fn metrics(&self) -> impl Iterator<Item = u64> + '_ {
        [self.length, self.cost]
            .into_iter()
            .chain(self.uses.iter().copied())
            .chain(std::iter::repeat(0))
    }
}

impl<'p> Game<'p> {
    /// The game after these moves, and their record.
    pub(crate) fn after(puzzle: &'p Puzzle, moves: &[Move]) -> Result<(Self, Record)> {
        let (mut game, mut record) = (Self::new(puzzle), Record::default());
        for chosen in moves {
            let made = game.admit(chosen).and_then(|()| game.make_on(chosen, &mut record));
            made.map_err(|stop| game.refusal(chosen, stop))?;
            game.forget_history();
        }
        Ok((game, record))
    }

    /// Makes a candidate if it is legal, and adds it to a record.
    #[inline]
    pub(crate) fn make_on(&mut self, candidate: &Move, record: &mut Record) -> Result<(), Stop> {
        let model = &self.puzzle.model;
        let (goes_on, cost) = (self.is_mid_turn() && record.length > 0, self.make(candidate)?);
        if model.ranking.ties.is_some() {
            // An illegal move's numbers need not make sense.
            self.undo();
            record.ties.extend(self.ties(candidate)?);
            self.make(candidate)?;
        }
        record.add(model, candidate.action, cost);
        record.length -= u64::from(goes_on);
        Ok(())
    }

    /// The numbers of `ties by` for a move that is about to be made.
    pub(crate) fn ties(&mut self, chosen: &Move) -> Result<SmallVec<[i64; 4]>> {
        let numbers = &self.puzzle.model.action(chosen.action).ties;
        let mut scope = self.scope_of(chosen);
        numbers.iter().map(|number| scope.number(number)).collect()
    }

    /// The scope of objectives, and of the holes in `solved` and `impossible`.
    pub(crate) fn answer_scope(&mut self, record: &Record) -> Scope<'_> {
        self.metric_scope(record.metrics())
    }

    pub(crate) fn metric_scope(&mut self, sums: impl Iterator<Item = u64>) -> Scope<'_> {
        let (puzzle, scope) = (self.puzzle, self.scope());
        let metrics = puzzle.model.metrics.iter().map(|metric| metric.slot).zip(sums);
        for (slot, number) in metrics.chain([(Slot::CASE, puzzle.case as u64)]) {
            scope.frame.bind(slot, Value::Number(number as i64));
        }
        scope
    }

    /// The score of a plan that ends here. `optimal` is the option of that name.
    pub(crate) fn score(&mut self, record: &Record, optimal: bool) -> Result<Score> {
        let (ranking, mut scope) = (&self.puzzle.model.ranking, self.answer_scope(record));
        let mut lines = if ranking.is_by_cost(optimal) {
            smallvec![record.cost.into()]
        } else {
            SmallVec::new()
        };
        for objective in ranking.objectives.iter().filter(|_| !ranking.is_cheapest) {
            lines.push(objective.sign() * i128::from(scope.number(&objective.value)?));
        }
        Ok(Score { lines, ties: record.ties.clone() })
    }
}

impl Scope<'_> {
    /// Which `solved` line is written, in an `answer_scope`.
    pub fn solved_form(&mut self) -> Result<usize> {
        let forms = &self.puzzle.model.output.solved;
        for (place, form) in forms.iter().enumerate() {
            if let Some(condition) = &form.condition
                && self.truth(condition)?
            {
                return Ok(place);
            }
        }
        Ok(forms.len() - 1)
    }
}
