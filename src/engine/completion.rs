//! Finds the arguments with which an action passes its domains and its guard.

use smallvec::SmallVec;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::model::{Action, ActionId, Node, Value};

use super::{Move, Scope};

/// The most moves that are listed for one position.
pub const MAX_MOVES: usize = 2_000_000;
/// Moves beyond so many bytes are counted before they are listed, since too many of them would take
/// gigabytes.
const FEW_BYTES: usize = 8 << 20;

/// What is known of the move that is sought.
pub trait Hints {
    /// The argument in this place, if it is known.
    fn given(&self, place: usize) -> Option<Value>;

    /// Whether to go on, now that so many arguments are bound.
    fn allow(&self, _scope: &mut Scope, _bound: usize) -> bool {
        true
    }
}

impl Hints for &[Option<Value>] {
    fn given(&self, place: usize) -> Option<Value> {
        self.get(place).copied().flatten()
    }
}

pub struct Completion<'a, H> {
    id: ActionId,
    action: &'a Action,
    hints: &'a H,
    found: &'a mut Vec<Move>,
    /// The most moves that are listed, and how many more have been counted.
    room: usize,
    unlisted: usize,
}

impl<'a, H: Hints> Completion<'a, H> {
    /// Adds every move.
    #[inline(always)]
    pub fn list(
        id: ActionId,
        hints: &'a H,
        found: &'a mut Vec<Move>,
        scope: &mut Scope<'a>,
    ) -> Result<()> {
        let (action, earlier) = (scope.puzzle.model.action(id), found.len());
        let room = FEW_BYTES >> bytes_per_move(action).ilog2();
        let mut completion = Self { id, action, hints, found, room, unlisted: 0 };
        completion.complete(scope, 0)?;
        if completion.unlisted == 0 { Ok(()) } else { completion.list_again(scope, earlier) }
    }

    #[cold]
    fn list_again(&mut self, scope: &mut Scope, earlier: usize) -> Result<()> {
        let count = self.found.len() + std::mem::take(&mut self.unlisted);
        scope.frame.expect_room(count.saturating_mul(bytes_per_move(self.action)));
        scope.frame.reset();
        scope.pay(&self.action.span)?;
        self.found.truncate(earlier);
        self.found.reserve_exact(count - earlier);
        self.room = count;
        self.complete(scope, 0)
    }

    /// Adds every move that starts with the first `bound` arguments in the scope. It may leave
    /// more of them bound.
    #[inline(always)]
    fn complete(&mut self, scope: &mut Scope, bound: usize) -> Result<()> {
        let parameters = &self.action.parameters;
        for (place, parameter) in parameters.iter().enumerate().skip(bound) {
            if !self.hints.allow(scope, place) {
                return Ok(());
            }
            match self.hints.given(place) {
                Some(arg) if scope.is(arg, &parameter.domain)? => {
                    scope.frame.bind(parameter.slot, arg)
                }
                Some(_) => return Ok(()),
                None => return self.try_each(scope, place),
            }
        }
        if self.hints.allow(scope, parameters.len()) && scope.truth(&self.action.guard)? {
            if self.found.len() + self.unlisted == MAX_MOVES {
                return Err(too_many_moves(self.action));
            }
            if self.found.len() >= self.room {
                self.unlisted += 1;
                return Ok(());
            }
            let found = self.found.push_mut(Move { action: self.id, args: SmallVec::new() });
            for parameter in parameters {
                found.args.push(scope.frame.value(parameter.slot));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn try_each(&mut self, scope: &mut Scope, place: usize) -> Result<()> {
        let parameter = &self.action.parameters[place];
        scope.collection(&parameter.domain)?.iter(scope.geometry()).try_for_each(|arg| {
            scope.charge(1, parameter.domain.span())?;
            scope.frame.bind(parameter.slot, arg);
            self.complete(scope, place + 1)
        })
    }
}

#[inline]
fn bytes_per_move(action: &Action) -> usize {
    let spilled = if action.parameters.len() > 3 { 2 * action.parameters.len() } else { 0 };
    size_of::<Move>() + spilled * size_of::<Value>()
}

#[cold]
fn too_many_moves(action: &Action) -> Diagnostic {
    Diagnostic::error(Code::TooLarge, format!("a position has more than {MAX_MOVES} moves"))
        .label(&action.span, "most come from here")
        .help("give the parameters smaller domains")
}
