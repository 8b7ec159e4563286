//! Hints and solutions: asking for a plan, and playing it out.

use crate::diagnostic::Result;
use crate::engine::{Move, Verdict};
use crate::solve::Advice;
use crate::view::move_summary::named_cells;

use super::player::{Activity, Player, Request};

/// A solution is played out in about this many ticks at most.
const MAX_TICKS: usize = 200;

impl Player<'_> {
    pub(super) fn consult(&mut self, then_plays: bool) -> Result<Option<Request>> {
        let model = &self.round.game.puzzle.model;
        if self.result()?.is_some()
            || self.round.game.loss()?.is_some()
            || !model.goals.is_empty() && self.round.is_won()?
        {
            return Ok(None);
        }
        if self.round.is_advised && !self.round.ahead.is_empty() && !self.is_opponents_turn() {
            self.take_advice(then_plays);
            return Ok(None);
        }
        self.activity = Activity::Thinking { then_plays };
        let puzzle = self.round.game.remainder(self.round.made.len());
        Ok(Some(Request::Solve(
            if self.is_opponents_turn() { puzzle.asking(None) } else { puzzle }.into(),
        )))
    }

    /// Whether the last request to solve is still wanted.
    pub fn is_thinking(&self) -> bool {
        matches!(self.activity, Activity::Thinking { .. })
    }

    /// Takes the answer to the last request to solve.
    pub fn advise(&mut self, advice: Result<Advice>) {
        let Activity::Thinking { then_plays } = self.activity else { return };
        self.activity = Activity::Waiting;
        let is_forced = advice.as_ref().ok().and_then(|advice| advice.is_forced);
        match advice.map(|advice| advice.verdict) {
            Ok(Verdict::Solved(plan)) if plan.moves().is_empty() => {
                self.inform("No further move improves on this.")
            }
            Ok(Verdict::Solved(plan)) => {
                // Against qimen, advice is for one turn.
                let (model, mover) = (&self.round.game.puzzle.model, self.round.game.mover());
                let is_wanted =
                    |it: &&Move| self.opponent().is_none() || model.action(it.action).side == mover;
                self.round.ahead = plan.moves().iter().take_while(is_wanted).cloned().collect();
                self.round.ahead.reverse();
                (self.round.is_advised, self.round.is_forced) = (true, is_forced);
                self.take_advice(then_plays);
            }
            Ok(Verdict::Impossible(proof)) if self.round.made.is_empty() => {
                self.warn(format!("This case is impossible: {proof}."));
                self.refuted.insert(self.records.current, Verdict::Impossible(proof));
            }
            // A proof calls every filled cell given, whoever has filled it.
            Ok(Verdict::Impossible(proof)) if self.paper.is_some() => {
                self.warn(format!("No win from here, with your entries taken as given: {proof}."))
            }
            Ok(Verdict::Impossible(proof)) => self.warn(format!("No win from here: {proof}.")),
            Ok(Verdict::Undecided(why)) => self.warn(format!("No solution was found: {why}.")),
            Err(error) => self.report(&[error]),
        }
    }

    pub(super) fn take_advice(&mut self, plays: bool) {
        let pace = self.round.ahead.len().div_ceil(MAX_TICKS);
        self.activity = if plays { Activity::Playing(pace) } else { Activity::Hinting };
        self.message = None;
        // What is typed or picked next must go where the hint points.
        let start = self.round.ahead.last().and_then(|it| named_cells(it).next());
        if let Some(cell) = start.filter(|_| !plays && !self.picker.steers) {
            self.attempt(|it| it.picker.refocus(&mut it.round.game, cell, false));
        }
    }

    /// Lets a moment pass, and returns whether anything happened.
    pub fn tick(&mut self) -> bool {
        let Activity::Playing(pace) = self.activity else { return false };
        let count = pace.min(self.round.ahead.len());
        let played = self.attempt(|player| (0..count).try_for_each(|_| player.redo()));
        if played.is_none() || self.round.ahead.is_empty() {
            self.activity = Activity::Waiting;
        }
        true
    }
}
