//! Answers questions that have no limit in turns, by iterative deepening with retrograde analysis as its rival.

use crate::arena::{Arena, Halt, Ply};
use crate::meter::Exhausted;
use crate::model::{Outcome, Side};
use crate::solve::Task;
use crate::solve::turn::RETRY_GROWTH;

use super::goal::{Bound, Claim, FOREVER, Goal, Turns};
use super::graph::Graph;
use super::prover::{DEEPEST, Prover};

/// While a round of deepening takes less than so many times the work of all before it, the steps grow.
const BRISK_GROWTH: u64 = 2;
/// Listing so many moves takes about as long as the search of one position.
const EDGES_PER_POSITION: u64 = 4;

pub struct Analyst<'a> {
    pub prover: Prover<'a>,
    graph: Option<Graph>,
    /// The positions that will have been searched when a graph is next tried.
    next_graph: u64,
}

/// What a game comes to for the player to move, and the claims that best play keeps true.
pub struct Value {
    pub outcome: Outcome,
    pub claims: Vec<Claim>,
}

impl<'a> Analyst<'a> {
    pub fn new(arena: &'a mut dyn Arena, task: &'a Task<'a>) -> Self {
        Self { prover: Prover::new(arena, task), graph: None, next_graph: 0 }
    }

    pub fn arena(&mut self) -> &mut dyn Arena {
        self.prover.arena
    }

    /// The moves that may be legal, in the order of the engine.
    pub fn offers(&mut self) -> Vec<Ply> {
        let (arena, mut offers) = (self.arena(), Vec::new());
        arena.offers(&mut offers);
        offers.sort_by(|&a, &b| arena.chosen(a).cmp(arena.chosen(b)));
        offers
    }

    pub fn is_true(&mut self, claim: Claim) -> Result<bool, Halt> {
        Ok(self.bound(claim.goal, claim.turns)?.is_met() == claim.is_met)
    }

    /// Whether some claims are still true after a move of this player, now that so many of their turns have begun.
    pub fn keeps(&mut self, claims: &[Claim], mover: Side, spent: Turns) -> Result<bool, Halt> {
        for claim in claims.iter().filter(|it| it.is_up_to(mover)) {
            if !claim.after(spent).map_or(Ok(!claim.is_met), |it| self.is_true(it))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn bound(&mut self, goal: Goal, turns: Turns) -> Result<Bound, Halt> {
        let key = self.arena().key();
        Ok(match self.graph.as_mut().and_then(|graph| graph.distance(key, goal)) {
            Some(distance) if distance <= turns && distance < FOREVER => Bound::AtMost(distance),
            Some(distance) => Bound::AtLeast(distance),
            None if turns <= DEEPEST => self.prover.prove(goal, turns)?,
            None => self.first_met(vec![goal])?.map_or(Bound::NEVER, |it| Bound::AtMost(it.turns)),
        })
    }

    /// The one of some goals that can be forced, if any can.
    fn first_met(&mut self, mut goals: Vec<Goal>) -> Result<Option<Claim>, Halt> {
        let (turn, start) = (self.arena().turn(), self.prover.positions);
        let (mut rounds, mut step) = (0, 1);
        while !goals.is_empty() {
            let before = self.prover.positions;
            let is_listed = self.try_graph(2 * rounds >= DEEPEST)?;
            for goal in std::mem::take(&mut goals) {
                // Most games are won at the winner's own turn.
                let turns = 2 * rounds + Turns::from((goal.gainer == turn.mover) != turn.is_begun);
                match self.bound(goal, if is_listed { FOREVER } else { turns })? {
                    Bound::AtMost(turns) => return Ok(Some(Claim { goal, turns, is_met: true })),
                    Bound::NEVER => {}
                    Bound::AtLeast(_) => goals.push(goal),
                }
            }
            let is_brisk = self.prover.positions - before <= BRISK_GROWTH * (before - start);
            step = if is_brisk && rounds > 1 { step + 1 } else { 1 };
            rounds += step;
        }
        Ok(None)
    }

    /// Returns whether there is a graph with this position in it. It fails if there is none though one `is_needed`.
    fn try_graph(&mut self, is_needed: bool) -> Result<bool, Halt> {
        let Prover { arena, task, positions, has_repeated, .. } = &mut self.prover;
        if self.graph.as_ref().is_some_and(|graph| graph.contains(arena.key())) {
            return Ok(true);
        } else if !is_needed && (!*has_repeated || *positions < self.next_graph) {
            return Ok(false);
        }
        (self.graph, self.next_graph) = (None, RETRY_GROWTH * *positions);
        let most = if is_needed { u32::MAX.into() } else { EDGES_PER_POSITION * *positions };
        self.graph =
            Graph::explore(*arena, &task.meter, most)?.inspect(|graph| task.note(graph.len()));
        if is_needed && self.graph.is_none() {
            Err(Exhausted::Memory.into())
        } else {
            Ok(self.graph.is_some())
        }
    }

    /// The same claim with the fewest turns.
    pub fn tightened(&mut self, mut claim: Claim) -> Result<Claim, Halt> {
        let (mut least, mut guess) = (0, 0);
        while least < claim.turns {
            match self.bound(claim.goal, guess)? {
                Bound::AtMost(turns) => claim.turns = turns,
                Bound::AtLeast(turns) => least = turns,
            }
            guess = least + claim.turns.saturating_sub(least) / 2;
        }
        Ok(claim)
    }

    /// Its claims pin down the outcome, and no more.
    pub fn outcome(&mut self) -> Result<Value, Halt> {
        let mover = self.arena().turn().mover;
        let wins = [mover, mover.other()].map(Goal::win);
        Ok(match self.first_met(wins.into())? {
            Some(claim) => Value {
                outcome: claim.goal.gainer.shares(Outcome::Won, mover),
                claims: vec![claim],
            },
            None => Value { outcome: Outcome::Drawn, claims: wins.map(Claim::never).into() },
        })
    }

    /// The claims of best play: by the objective if there is one, and otherwise by the number of turns.
    pub fn exact(&mut self, value: &Value) -> Result<Vec<Claim>, Halt> {
        let has_objective = !self.prover.task.puzzle.model.ranking.objectives.is_empty();
        match value.claims[..] {
            [win] if has_objective => self.best_score(win),
            [win] => Ok(self.tightened(win)?.and_no_sooner()),
            _ if has_objective => {
                // Endless play scores nothing, so at most one player can force a draw that scores more.
                let gains = Side::BOTH.map(|side| Goal {
                    outcome: Outcome::Drawn,
                    score: Some(1),
                    ..Goal::win(side)
                });
                self.first_met(gains.into())?
                    .map_or(Ok(gains.map(Claim::never).into()), |it| self.best_score(it))
            }
            _ => Ok(value.claims.clone()),
        }
    }

    /// Doubles its steps away from zero until the score is hemmed in, and then bisects.
    fn best_score(&mut self, mut met: Claim) -> Result<Vec<Claim>, Halt> {
        let mut missed: Option<i128> = None;
        loop {
            let guess = match (met.goal.score, missed) {
                (None, None) => 0,
                (Some(low), None) => 2 * low + 1,
                (None, Some(high)) => 2 * high - 1,
                (Some(low), Some(high)) if low + 1 < high => low.midpoint(high),
                (Some(_), score) => return Ok(vec![met, Claim::never(Goal { score, ..met.goal })]),
            };
            match self.first_met(vec![Goal { score: Some(guess), ..met.goal }])? {
                Some(claim) => met = claim,
                None => missed = Some(guess),
            }
        }
    }
}
