//! Depth-first search of a game's AND/OR tree: whether a goal can be forced within some turns.
//!
//! It is alpha-beta with a null window. A bound in turns is true of a position however it was reached, so the table
//! never holds a draw by repetition.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::arena::{Arena, Halt, Key, Ply, salt};
use crate::meter::Exhausted;
use crate::model::{Outcome, Turn};
use crate::solve::Task;

use super::goal::{Bound, FOREVER, Goal, Turns};
use super::table::Table;

/// The most moves in a line that is searched by recursion.
pub const DEEPEST: Turns = 1000;
/// With so many turns to follow, looking at every move before any is searched costs little.
const TURNS_TO_LOOK_AHEAD: Turns = 2;
const POSITIONS_PER_NOTE: u64 = 1 << 14;

pub struct Prover<'a> {
    pub arena: &'a mut dyn Arena,
    pub task: &'a Task<'a>,
    /// How many have been expanded.
    pub positions: u64,
    noted: u64,
    /// Whether some line has come back to one of its positions.
    pub has_repeated: bool,
    goal: Goal,
    /// Keeps the goals apart in the table.
    salt: Key,
    goals: Vec<Goal>,
    table: Table<Entry>,
    /// The positions that lead here.
    path: Vec<Key>,
    /// The positions within the turns of the path that have been entered and are not in the table, with their turns.
    entered: IndexSet<(Key, Turns), FxBuildHasher>,
    /// How often a turn has come back to one of its own positions.
    circles: u64,
    /// The moves of each position of the path.
    offers: Vec<Ply>,
    ordering: Ordering,
}

/// The turns to the goal are within these bounds.
#[derive(Clone, Copy)]
struct Entry {
    least: u16,
    most: u16,
    /// The low bits of the move that last settled it.
    best: u16,
}

/// Which moves have settled other positions (Schaeffer, "The history heuristic", 1989).
#[derive(Default)]
struct Ordering {
    /// By the length of the path.
    killers: Vec<Ply>,
    /// By move.
    history: Vec<i64>,
}

/// What the mover's moves have come to so far.
struct Choice {
    /// Whether the mover wants the goal met.
    seeks: bool,
    /// The turns that are left after a move.
    turns: Turns,
    /// The bound of all the moves that failed the mover.
    failures: Option<Bound>,
}

impl Entry {
    const UNKNOWN: Self = Self { least: 0, most: u16::MAX, best: u16::MAX };

    fn bound(self, turns: Turns) -> Option<Bound> {
        match self.least {
            u16::MAX => Some(Bound::NEVER),
            least if Turns::from(least) > turns => Some(Bound::AtLeast(least.into())),
            _ => (Turns::from(self.most) <= turns).then_some(Bound::AtMost(self.most.into())),
        }
    }

    fn with(self, bound: Bound) -> Self {
        match bound {
            Bound::AtMost(turns) => Self { most: turns as u16, ..self },
            Bound::AtLeast(FOREVER) => Self { least: u16::MAX, ..self },
            Bound::AtLeast(turns) => Self { least: turns.min(2 * DEEPEST) as u16, ..self },
        }
    }
}

impl Ordering {
    fn merit(&self, ply: Ply) -> i64 {
        self.history.get(ply as usize).copied().unwrap_or(0)
    }

    /// The last of the moves has settled a position, and the others had failed to.
    fn reward(&mut self, depth: usize, tried: &[Ply]) {
        let Some((&best, failed)) = tried.split_last() else { return };
        self.killers.resize(self.killers.len().max(depth + 1), Ply::MAX);
        self.killers[depth] = best;
        for (ply, gain) in failed.iter().map(|&it| (it, -1)).chain([(best, failed.len() as i64)]) {
            self.history.resize(self.history.len().max(ply as usize + 1), 0);
            self.history[ply as usize] += gain;
        }
    }
}

impl Choice {
    /// Returns the bound of a move if it is what the mover wants.
    #[inline]
    fn consider(&mut self, bound: Bound) -> Option<Bound> {
        if bound.is_met() == self.seeks {
            return Some(bound);
        }
        self.failures = Some(self.failures.map_or(bound, |it| it.or(bound)));
        None
    }
}

impl<'a> Prover<'a> {
    pub fn new(arena: &'a mut dyn Arena, task: &'a Task<'a>) -> Self {
        let (goals, path, entered, offers, ordering) = Default::default();
        let (goal, table) = (Goal::win(arena.turn().mover), Table::new(&task.meter));
        Self {
            arena,
            task,
            positions: 0,
            noted: 0,
            has_repeated: false,
            goal,
            salt: 0,
            goals,
            table,
            path,
            entered,
            circles: 0,
            offers,
            ordering,
        }
    }

    /// The bound is an upper one just if the goal can be forced within so many turns, which are at most `DEEPEST`.
    pub fn prove(&mut self, goal: Goal, turns: Turns) -> Result<Bound, Halt> {
        self.aim_at(goal);
        let bound = self.search(turns);
        self.entered.clear();
        self.note();
        self.arena.check().and(bound)
    }

    /// Whether this move has settled a goal in this position.
    pub fn has_chosen(&mut self, goal: Goal, ply: Ply) -> bool {
        self.aim_at(goal);
        self.table.get(self.arena.key() ^ self.salt).is_some_and(|it| it.best == ply as u16)
    }

    fn aim_at(&mut self, goal: Goal) {
        let place = self.goals.iter().position(|&it| it == goal).unwrap_or_else(|| {
            self.goals.push(goal);
            self.goals.len() - 1
        });
        (self.goal, self.salt) = (goal, salt(!(place as u64) << 32));
    }

    #[inline(always)]
    fn search(&mut self, turns: Turns) -> Result<Bound, Halt> {
        if self.arena.outcome_if(false).is_some() {
            let outcome = self.arena.outcome();
            return Ok(Bound::at_end(outcome.is_some_and(|it| self.is_goal(it))));
        }
        let turn = self.arena.turn();
        if turns > 0 || turn.is_begun {
            return self.recall_or_expand(turn, turns);
        }
        let is_met = self.is_goal_if_stuck() && !self.arena.has_move();
        Ok(if is_met { Bound::AtMost(0) } else { Bound::AtLeast(1) })
    }

    #[inline]
    fn is_goal(&mut self, outcome: Outcome) -> bool {
        self.goal.is_met(outcome, || self.arena.score())
    }

    #[inline]
    fn is_goal_if_stuck(&mut self) -> bool {
        let outcome = self.arena.outcome_if_stuck();
        self.is_goal(outcome)
    }

    fn recall_or_expand(&mut self, turn: Turn, turns: Turns) -> Result<Bound, Halt> {
        let key = self.arena.key() ^ self.salt;
        self.has_repeated = self.has_repeated || self.path.contains(&key);
        let entry = self.table.get(key).unwrap_or(Entry::UNKNOWN);
        if let Some(bound) = entry.bound(turns) {
            return Ok(bound);
        }
        let entered = self.entered.len();
        if turn.is_begun && !self.entered.insert((key, turns)) {
            // One who seeks the goal gains nothing by coming back, and the other can go round for ever.
            self.circles += u64::from(self.goal.is_sought_by(turn.mover));
            return Ok(Bound::NEVER);
        }
        let (positions, circles, first) = (self.positions, self.circles, self.offers.len());
        self.count_position()?;
        self.path.push(key);
        self.arena.offers(&mut self.offers);
        let (bound, best) = self.expand(turn, turns, first, entry.best)?;
        self.offers.truncate(first);
        self.path.pop();
        // Within a turn, a way that was cut off as a circle is open to a line that comes in elsewhere.
        if !turn.is_begun || circles == self.circles || bound.is_met() {
            let entry =
                Entry { best: best.map_or(entry.best, |it| it as u16), ..entry.with(bound) };
            self.table.insert(key, entry, self.positions - positions)?;
            if self.entered.len() > entered {
                self.entered.truncate(entered);
            }
        }
        Ok(bound)
    }

    fn note(&mut self) {
        self.task
            .note((self.positions - std::mem::replace(&mut self.noted, self.positions)) as usize);
    }

    fn count_position(&mut self) -> Result<(), Halt> {
        self.positions += 1;
        if self.positions.is_multiple_of(POSITIONS_PER_NOTE) {
            self.note();
        }
        if self.path.len() > 2 * DEEPEST as usize {
            Err(Exhausted::Memory.into())
        } else {
            self.arena.check()
        }
    }

    /// Tries the offers from `first` on. Returns the bound, and the move that the mover wants if there is one.
    fn expand(
        &mut self,
        turn: Turn,
        turns: Turns,
        first: usize,
        hint: u16,
    ) -> Result<(Bound, Option<Ply>), Halt> {
        let cost = Turns::from(!turn.is_begun);
        let mut choice = Choice {
            seeks: self.goal.is_sought_by(turn.mover),
            turns: turns - cost,
            failures: None,
        };
        if let Some((bound, ply)) = self.order(first, hint, &mut choice)? {
            return Ok((bound.plus(cost), Some(ply)));
        }
        for place in first..self.offers.len() {
            let ply = self.offers[place];
            if let Some(bound) = self.after(ply, choice.turns)?.and_then(|it| choice.consider(it)) {
                let from = if choice.turns == 0 { place } else { first };
                self.ordering.reward(self.path.len(), &self.offers[from..=place]);
                return Ok((bound.plus(cost), Some(ply)));
            }
        }
        Ok((
            choice
                .failures
                .map_or_else(|| Bound::at_end(self.is_goal_if_stuck()), |it| it.plus(cost)),
            None,
        ))
    }

    #[inline(always)]
    fn after(&mut self, offer: Ply, turns: Turns) -> Result<Option<Bound>, Halt> {
        if !self.arena.make(offer) {
            return Ok(None);
        }
        let bound = self.search(turns)?;
        self.arena.undo();
        Ok(Some(bound))
    }

    /// Puts the likeliest offers first, and takes out those that need no search. One may be what the mover wants.
    fn order(
        &mut self,
        first: usize,
        hint: u16,
        choice: &mut Choice,
    ) -> Result<Option<(Bound, Ply)>, Halt> {
        if choice.turns < TURNS_TO_LOOK_AHEAD {
            let killer = self.ordering.killers.get(self.path.len()).copied();
            let offers = &mut self.offers[first..];
            if choice.turns > 0 {
                offers.sort_unstable_by_key(|&ply| Reverse(self.ordering.merit(ply)));
            }
            if let Some(place) = offers.iter().position(|&ply| Some(ply) == killer) {
                offers[..=place].rotate_right(1);
            }
            return Ok(None);
        }
        let mut ranked = smallvec::SmallVec::<[_; 16]>::new();
        for place in first..self.offers.len() {
            let ply = self.offers[place];
            if !self.arena.make(ply) {
                continue;
            }
            let known = self.glance(choice.turns)?;
            self.arena.undo();
            match known {
                None => ranked.push((ply as u16 != hint, Reverse(self.ordering.merit(ply)), ply)),
                Some(bound) if let Some(wanted) = choice.consider(bound) => {
                    return Ok(Some((wanted, ply)));
                }
                Some(_) => {}
            }
        }
        ranked.sort_unstable();
        self.offers.truncate(first);
        self.offers.extend(ranked.iter().map(|it| it.2));
        Ok(None)
    }

    /// The bound for so many turns, if the game is over or the table has it.
    fn glance(&mut self, turns: Turns) -> Result<Option<Bound>, Halt> {
        Ok(match self.search(0)? {
            Bound::AtLeast(least) if least <= turns => {
                self.table.get(self.arena.key() ^ self.salt).and_then(|it| it.bound(turns))
            }
            bound => Some(bound),
        })
    }
}
