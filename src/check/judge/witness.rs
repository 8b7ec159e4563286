//! Looks for a plan behind an answer that has no moves, such as a final board.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::diagnostic::Result;
use crate::engine::{Game, Plan, Puzzle, Record, Score};
use crate::format::answer::{Field, Mismatch, Pattern, Text};
use crate::meter::Meter;
use crate::model::{Model, Node, Slot};
use crate::solve::Options;

/// What is kept of each position: a game, and its state.
const BYTES_PER_POSITION: usize = 2048;
const BYTES_PER_CELL: usize = 24;

/// What a plan must print.
pub struct Witness<'m, 'a> {
    pub puzzle: &'m Puzzle,
    /// Which `solved` line it is.
    pub line: usize,
    pub pattern: Pattern<'m>,
    pub fields: &'a [Field],
    pub text: Text<'a>,
}

/// How the answer for some plan differs from the given one.
pub enum Misfit<'m> {
    /// It is written by this `solved` line.
    Line(usize),
    Hole(Mismatch<'m>),
}

impl<'m> Witness<'m, '_> {
    pub fn fault_of(&self, plan: &Plan) -> Result<Option<Misfit<'m>>> {
        let (mut game, record) = Game::after(self.puzzle, plan.moves())?;
        self.fault(&mut game, &record)
    }

    fn fault(&self, game: &mut Game, record: &Record) -> Result<Option<Misfit<'m>>> {
        let mut scope = game.answer_scope(record);
        Ok(match scope.solved_form()? {
            line if line != self.line => Some(Misfit::Line(line)),
            _ => self.pattern.mismatch(self.fields, self.text, &mut scope)?.map(Misfit::Hole),
        })
    }

    /// Whether a plan that is as good as `best` prints it, unless time or memory runs out.
    /// Positions come in the order of how near they are to any board that it gives.
    pub fn exists(&self, best: Option<&Score>, options: &Options) -> Result<Option<bool>> {
        let meter = options.meter();
        let found = self.search(best, options.optimal, &meter);
        meter.is_running().map_or(Ok(None), |()| found)
    }

    fn search(&self, best: Option<&Score>, optimal: bool, meter: &Meter) -> Result<Option<bool>> {
        let (model, area) = (&self.puzzle.model, self.puzzle.geometry().area());
        let room = meter.room() / (BYTES_PER_POSITION + BYTES_PER_CELL * area);
        let matters =
            model.metrics.iter().map(|it| self.depends_on(it.slot, best.is_some())).collect_vec();
        let mut queue =
            BTreeMap::from([((0, 0), (Game::metered(self.puzzle, meter), Record::default()))]);
        let (mut fewest_moves, mut met) = (FxHashMap::default(), 0);
        while let Some((_, (mut game, record))) = queue.pop_first() {
            if game.is_won()?
                && self.fault(&mut game, &record)?.is_none()
                && best
                    .map_or(Ok(true), |best| game.score(&record, optimal).map(|it| it <= *best))?
            {
                return Ok(Some(true));
            }
            game.forget_history();
            for chosen in
                if self.puzzle.allows(record.length + 1) { game.moves()? } else { Vec::new() }
            {
                let mut record = record.clone();
                if fewest_moves.len() > room
                    || meter.spend(area).is_err()
                    || game.make_on(&chosen, &mut record).is_err()
                {
                    return Ok(None);
                }
                let metrics =
                    record.metrics().zip(&matters).map(|(sum, &matters)| sum * u64::from(matters));
                let key = (game.state(), metrics.collect_vec(), best.map(|_| record.ties.len()));
                // Under a limit, a position is worth more when it is reached sooner.
                let worth = if self.puzzle.limit.is_some() { record.length } else { 0 };
                let known = fewest_moves.entry(key).or_insert(u64::MAX);
                if best.is_none_or(|best| self.may_match(&record, best, optimal)) && worth < *known
                {
                    (*known, met) = (worth, met + 1);
                    queue.insert((self.distance(&game), met), (game.clone(), record));
                }
                game.undo();
            }
        }
        Ok(Some(false))
    }

    /// Whether a metric bears on what is printed, or on whether a plan is a best one.
    fn depends_on(&self, metric: Slot, is_ranked: bool) -> bool {
        let Model { output, ranking, .. } = &*self.puzzle.model;
        self.pattern.mentions(metric)
            || output.solved.iter().flat_map(|line| &line.condition).any(|it| it.uses(metric))
            || is_ranked
                && (metric == Slot::COST && ranking.is_by_cost(true)
                    || ranking.objectives.iter().any(|it| it.value.uses(metric)))
    }

    /// Whether a plan that starts like this may be as good as the best.
    fn may_match(&self, record: &Record, best: &Score, optimal: bool) -> bool {
        let Model { ranking, metrics, .. } = &*self.puzzle.model;
        let slots = ranking.objectives.iter().map(|it| it.value.as_local());
        let slots =
            if ranking.is_by_cost(optimal) { vec![Some(Slot::COST)] } else { slots.collect() };
        let is_within = |(slot, line): (Option<Slot>, &i128)| {
            let mut sums = metrics.iter().zip(record.metrics());
            sums.all(|(metric, sum)| Some(metric.slot) != slot || i128::from(sum) <= line.abs())
        };
        best.ties.starts_with(&record.ties) && slots.into_iter().zip(&best.lines).all(is_within)
    }

    /// In roughly how many cells a position differs from the board in the answer.
    fn distance(&self, game: &Game) -> usize {
        let Some(field) = self.fields.iter().find(|field| field.value.is_none()) else { return 0 };
        let (own, given) = (game.to_string(), &self.text.0[field.range.clone()]);
        let [own, given] = [&own, given].map(|text| text.split_whitespace().flat_map(str::chars));
        own.zip(given).filter(|(a, b)| a != b).count()
    }
}
