//! Where a program faults, the engine stands in: it reports the mistake, or makes the moves.

use crate::engine::{Change, Game};
use crate::program::Moves;
use crate::program::bits::Bits;
use crate::program::key::Outgrown;

use super::{Core, Halt, Stop, Successors};

impl<'p, B: Bits> Core<'p, B> {
    /// Asks the engine about the loaded position.
    #[cold]
    pub(super) fn refer<T>(
        &mut self,
        ask: impl FnOnce(&mut Self, &mut Game<'p>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let mut game = self.referee.take().unwrap_or_else(|| self.new_referee());
        let mut differing = B::none();
        for (plane, start) in self.sets.iter().zip(&self.start) {
            differing = differing.or(&plane.and_not(start)).or(&start.and_not(plane));
        }
        self.program.meter.spend(self.geometry.area() / 64 + 8 * differing.len())?;
        game.position.rewind(0);
        for index in differing.iter() {
            game.position.write(index, self.program.coding.content(self.code(index)));
            for mark in 0..self.program.marks.len() {
                game.position.mark(mark, index, self.mark_at(mark, index));
            }
        }
        self.loaded_vars
            .iter()
            .enumerate()
            .for_each(|(var, &value)| game.position.assign(var, value));
        let answer = ask(self, &mut game);
        self.referee = Some(game);
        answer
    }

    /// A game at the start, with like bodies made the same, as codes have them.
    fn new_referee(&self) -> Game<'p> {
        let coding = &self.program.coding;
        let mut game = Game::metered(self.program.puzzle, &self.program.meter);
        let board = &mut game.position.board;
        for index in board.holding(self.program.puzzle.model.rigid_kinds()).iter() {
            coding
                .code(board.content(index))
                .into_iter()
                .for_each(|it| board.set(index, coding.content(it)));
        }
        game
    }

    pub(super) fn expand_by(
        &mut self,
        game: &mut Game<'p>,
        found: &mut Successors,
    ) -> Result<(), Halt> {
        for candidate in game.all_candidates()? {
            let once = self.program.puzzle.model.action(candidate.action).once;
            let once =
                once.map(|action| crate::engine::Move { action, args: candidate.args.clone() });
            let bit = once.map(|once| self.format.spent_bit(&once));
            let word =
                bit.map(|bit| self.spent.get(bit / 64).ok_or(Halt::Outgrown(Outgrown::Spent)));
            if word.transpose()?.zip(bit).is_some_and(|(word, bit)| word >> (bit % 64) & 1 == 1) {
                continue;
            }
            let mut outcome = Ok(());
            if self.program.moves == Moves::All && game.is_legal(&candidate)? {
                found
                    .notes
                    .extend([candidate.action.0.into()].into_iter().chain(game.ties(&candidate)?));
            }
            game.try_move(candidate, |after, chosen, cost| {
                self.follow(after);
                self.paid_steps = 0;
                outcome = self.hand_in(cost, found);
                found.moves.iter_mut().for_each(|moves| moves.push(chosen.clone()));
                self.undo();
            })?;
            outcome.or_else(|stop: Stop| Self::halt(stop).map_or(Ok(()), Err))?;
        }
        Ok(())
    }

    /// Makes the changes of a game's last move.
    pub(super) fn follow(&mut self, game: &Game) {
        for change in game.last_changes() {
            match *change {
                Change::Cell { index, new, .. } => {
                    self.write(
                        index,
                        self.program.coding.code(new).expect("all that rules write has a code"),
                    );
                }
                Change::Var { var, new, .. } => {
                    (self.numbers[var], self.changes) = (new, self.changes + 1)
                }
                Change::Mark { mark, index, new, .. } => {
                    self.mark(&B::of(index as usize), mark as usize, new)
                }
                Change::Spent(ref once) => self.spending = Some(self.format.spent_bit(once)),
            }
        }
    }
}
