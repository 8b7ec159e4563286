//! What a problemist writes beside a key: its variations, and the tries with their refutations.

use crate::arena::Halt;
use crate::engine::Move;

use super::analyst::Analyst;
use super::goal::Claim;
use super::lines::{Lines, Shape};

/// Each line starts from the problem's position.
#[derive(Default)]
pub struct Study {
    /// For each defence: the key, that defence, and best play from there.
    pub variations: Vec<Vec<Move>>,
    /// Each first turn that only one defence refutes, and that defence.
    pub tries: Vec<[Vec<Move>; 2]>,
}

impl Analyst<'_> {
    pub fn study(&mut self, claim: Claim, key: &[Move]) -> Result<Study, Halt> {
        let (tries, mut variations) = (self.tries(claim)?, Vec::new());
        key.iter().try_for_each(|it| self.make(it))?;
        if let Some(claim) = claim.after(2).filter(|_| self.arena().outcome().is_none()) {
            let mut defences = Lines::new(self, &[], Shape::EACH_TURN);
            while defences.advance(self)? {
                let claim = self.tightened(claim)?;
                variations.push(
                    [key, &defences.moves, &self.best_line(&claim.and_no_sooner())?].concat(),
                );
            }
        }
        Ok(Study { variations, tries })
    }

    fn tries(&mut self, claim: Claim) -> Result<Vec<[Vec<Move>; 2]>, Halt> {
        let (mut turns, mut tries) = (Lines::new(self, &[], Shape::EACH_TURN), Vec::new());
        while turns.advance(self)? {
            if let Some([defence]) = self.refutations(claim, 2)?.as_deref() {
                tries.push([turns.moves.clone(), defence.clone()]);
            }
        }
        Ok(tries)
    }

    /// After the first turn of a claim: up to `most` defences that refute it, unless it is a key. There are none
    /// if the game or the turns have run out.
    pub fn refutations(
        &mut self,
        claim: Claim,
        most: usize,
    ) -> Result<Option<Vec<Vec<Move>>>, Halt> {
        let Some(rest) = claim.after(1) else { return Ok(Some(Vec::new())) };
        if self.is_true(rest)? {
            return Ok(None);
        } else if rest.turns == 0 || self.arena().outcome().is_some() {
            return Ok(Some(Vec::new()));
        }
        self.lines(&[Claim { is_met: false, ..rest }], Shape::EACH_TURN, most).map(Some)
    }

    pub fn best_line(&mut self, claims: &[Claim]) -> Result<Vec<Move>, Halt> {
        if self.arena().outcome().is_some() {
            return Ok(Vec::new());
        }
        self.lines(claims, Shape::TO_THE_END, 1)?.pop().ok_or(Halt::Fault)
    }
}
