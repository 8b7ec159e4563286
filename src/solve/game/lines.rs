//! Lists the lines of play along which some claims stay true: keys, helpmates, defences and best play.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::arena::{Halt, Key, Ply};
use crate::engine::Move;

use super::analyst::Analyst;
use super::goal::{Claim, FOREVER, Turns};

/// A line ends with the game, after its `length`, or where a position comes again.
#[derive(Clone, Copy)]
pub struct Shape {
    pub length: Turns,
    /// In so many turns at the start, every move is followed. After them, one is.
    pub branching: Turns,
    /// Whether a line counts only if it has all of its `length`.
    pub is_exact: bool,
}

pub struct Lines {
    claims: Vec<Claim>,
    shape: Shape,
    /// Whether the first turn had begun before, so that the claims do not count it.
    is_begun: bool,
    /// One for the position before each move of the line, and perhaps one for that after it.
    forks: Vec<Fork>,
    pub moves: Vec<Move>,
    /// The positions of the `forks`, and those from which no line has been found.
    closed: IndexSet<(Key, Turns), FxBuildHasher>,
    found: u64,
    /// Whether some line could go round a cycle within a turn that branches, so that there are endless others.
    pub is_endless: bool,
}

struct Fork {
    /// Its place among those that are `closed`.
    id: usize,
    /// The turns that have begun, with the one that its moves belong to.
    spent: Turns,
    /// The last is tried first.
    untried: Vec<Ply>,
    found_before: u64,
    /// Whether moves of the same turn lead back to it.
    is_on_cycle: bool,
}

impl Shape {
    pub const EACH_TURN: Self = Self { length: 1, branching: 1, is_exact: false };
    pub const ONE_TURN: Self = Self { branching: 0, ..Self::EACH_TURN };
    pub const TO_THE_END: Self = Self { length: FOREVER, branching: 0, is_exact: false };
}

impl Lines {
    /// The claims must be true now, and the game not over.
    pub fn new(analyst: &mut Analyst, claims: &[Claim], shape: Shape) -> Self {
        let (forks, moves, closed) = Default::default();
        let is_begun = analyst.arena().turn().is_begun;
        let mut lines = Self {
            claims: claims.into(),
            shape,
            is_begun,
            forks,
            moves,
            closed,
            found: 0,
            is_endless: false,
        };
        lines.fork(analyst, 1);
        lines
    }

    /// Leaves the arena at the end of the next line. When there is none, the arena is back where it began.
    pub fn advance(&mut self, analyst: &mut Analyst) -> Result<bool, Halt> {
        loop {
            analyst.arena().check()?;
            if self.moves.len() == self.forks.len() && self.moves.pop().is_some() {
                analyst.arena().undo();
            }
            let Some(fork) = self.forks.last_mut() else { return Ok(false) };
            let is_served = fork.spent > self.shape.branching && self.found > fork.found_before;
            let Some(offer) = fork.untried.pop().filter(|_| !is_served) else {
                self.leave();
                continue;
            };
            let spent = fork.spent;
            if self.follow(analyst, offer, spent)? && self.ends_here(analyst, spent) {
                self.found += 1;
                return Ok(true);
            }
        }
    }

    /// Takes back the line at hand.
    pub fn rewind(self, analyst: &mut Analyst) {
        self.moves.iter().for_each(|_| analyst.arena().undo());
    }

    /// Makes a move if it is legal, and returns whether the claims are still true.
    fn follow(&mut self, analyst: &mut Analyst, offer: Ply, spent: Turns) -> Result<bool, Halt> {
        let (mover, chosen) = (analyst.arena().turn().mover, analyst.arena().chosen(offer).clone());
        if !analyst.arena().make(offer) {
            return Ok(false);
        }
        self.moves.push(chosen);
        analyst.keeps(&self.claims, mover, spent - Turns::from(self.is_begun))
    }

    /// Whether the line is whole. If it is not, it goes on from here, unless it has been here before.
    fn ends_here(&mut self, analyst: &mut Analyst, spent: Turns) -> bool {
        let is_begun = analyst.arena().turn().is_begun;
        if analyst.arena().outcome().is_some() || spent == self.shape.length && !is_begun {
            return spent == self.shape.length || !self.shape.is_exact;
        }
        let is_new = self.fork(analyst, spent + Turns::from(!is_begun));
        !is_new && self.claims.iter().all(|it| !it.is_met) && self.shape.length == FOREVER
    }

    fn fork(&mut self, analyst: &mut Analyst, spent: Turns) -> bool {
        let is_timed = self.shape.length < FOREVER || self.claims.iter().any(|it| it.is_met);
        let (id, is_new) =
            self.closed.insert_full((analyst.arena().key(), if is_timed { spent } else { 0 }));
        if !is_new {
            let own_turn = self.forks.iter_mut().rev().take_while(|it| it.spent == spent);
            own_turn.for_each(|fork| fork.is_on_cycle |= fork.id == id);
            return false;
        }
        let mut untried = analyst.offers();
        if spent > self.shape.branching {
            // That which the search chose needs no search.
            let mover = analyst.arena().turn().mover;
            let mut is_chosen = |ply| {
                self.claims
                    .iter()
                    .any(|it| it.is_up_to(mover) && analyst.prover.has_chosen(it.goal, ply))
            };
            untried.sort_by_cached_key(|&ply| !is_chosen(ply));
        }
        untried.reverse();
        self.forks.push(Fork { id, spent, untried, found_before: self.found, is_on_cycle: false });
        true
    }

    fn leave(&mut self) {
        let Some(fork) = self.forks.pop() else { return };
        self.is_endless |= fork.is_on_cycle
            && fork.spent <= self.shape.branching
            && self.found > fork.found_before;
        // Within a turn, a way that was closed as a circle is open to a line that comes in elsewhere.
        let may_reopen = fork.spent <= self.shape.branching
            && self.forks.last().is_some_and(|it| it.spent == fork.spent);
        if self.found > fork.found_before || may_reopen {
            self.closed.truncate(fork.id);
        }
    }
}

impl Analyst<'_> {
    /// Up to `most` lines.
    pub fn lines(
        &mut self,
        claims: &[Claim],
        shape: Shape,
        most: usize,
    ) -> Result<Vec<Vec<Move>>, Halt> {
        let (mut lines, mut found) = (Lines::new(self, claims, shape), Vec::new());
        while found.len() < most && lines.advance(self)? {
            found.push(lines.moves.clone());
        }
        lines.rewind(self);
        Ok(found)
    }

    /// Makes a move that the engine has found legal. If the arena does not agree, the engine must take over.
    pub fn make(&mut self, chosen: &Move) -> Result<(), Halt> {
        let (arena, mut offers) = (self.arena(), Vec::new());
        arena.offers(&mut offers);
        let offer = offers.into_iter().find(|&it| arena.chosen(it) == chosen);
        offer.is_some_and(|it| arena.make(it)).then_some(()).ok_or(Halt::Fault)
    }
}
