//! The engine replays the whole tree of a key: every defence, and one answer to each.

use rustc_hash::FxHashMap;

use crate::arena::{Arena, Halt, Key, Ply, Referee};
use crate::engine::Move;

use super::analyst::Analyst;
use super::goal::{Claim, Turns};
use super::lines::Shape;

/// The engine says what is legal and how a game has ended. The analyst follows it, and only proposes answers.
pub struct Replay<'p> {
    referee: Referee<'p>,
    /// The fewest turns with which each position has been replayed.
    replayed: FxHashMap<Key, Turns>,
}

impl<'p> Replay<'p> {
    pub fn new(referee: Referee<'p>) -> Self {
        Self { referee, replayed: FxHashMap::default() }
    }

    /// Checks that the claim is met after some moves, which the analyst has made. If it is not, that is a fault.
    pub fn confirm(
        &mut self,
        analyst: &mut Analyst,
        moves: &[Move],
        claim: Claim,
    ) -> Result<(), Halt> {
        let is_legal = moves.iter().all(|it| self.referee.play(it));
        let replayed = if is_legal { self.tree(analyst, claim) } else { Err(Halt::Fault) };
        moves.iter().for_each(|_| self.referee.undo());
        self.referee.check().and(replayed)
    }

    /// The same for moves of one turn that nobody has made yet. The claim is from before them.
    fn after(&mut self, analyst: &mut Analyst, moves: &[Move], claim: Claim) -> Result<(), Halt> {
        let claim = claim.after(Turns::from(!self.referee.turn().is_begun)).ok_or(Halt::Fault)?;
        moves.iter().try_for_each(|it| analyst.make(it))?;
        self.confirm(analyst, moves, claim)?;
        moves.iter().for_each(|_| analyst.arena().undo());
        Ok(())
    }

    fn tree(&mut self, analyst: &mut Analyst, mut claim: Claim) -> Result<(), Halt> {
        let key = self.referee.key();
        if self.replayed.get(&key).is_some_and(|&turns| turns <= claim.turns) {
            return Ok(());
        }
        if let Some(outcome) = self.referee.outcome() {
            claim.goal.is_met(outcome, || 0).then_some(()).ok_or(Halt::Fault)?;
        } else if claim.is_up_to(self.referee.turn().mover) {
            // The quickest answer has the smallest tree.
            claim = analyst.tightened(claim)?;
            let answer = analyst.lines(&[claim], Shape::ONE_TURN, 1)?.pop().ok_or(Halt::Fault)?;
            self.after(analyst, &answer, claim)?;
        } else {
            for defence in self.legal_moves() {
                self.after(analyst, &[defence], claim)?;
            }
        }
        self.replayed.insert(key, claim.turns);
        Ok(())
    }

    fn legal_moves(&mut self) -> Vec<Move> {
        let mut offers: Vec<Ply> = Vec::new();
        self.referee.offers(&mut offers);
        offers.retain(|&it| self.referee.is_legal(it));
        offers.into_iter().map(|it| self.referee.chosen(it).clone()).collect()
    }
}
