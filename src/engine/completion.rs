//! Finds the arguments with which an action passes its domains and its guard.

use smallvec::SmallVec;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::model::{Action, ActionId, Node, Value};

use super::{Evaluator, Move, Scope};

/// The most moves that are listed for one position.
pub const MAX_MOVES: usize = 2_000_000;
/// Moves of more arguments than this are counted before they are listed, since too many of them
/// would take gigabytes.
const FEW_ARGUMENTS: usize = 6;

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
    pub id: ActionId,
    pub action: &'a Action,
    pub hints: &'a H,
    pub found: &'a mut Vec<Move>,
    /// While moves are only counted: how many there are.
    pub unlisted: Option<usize>,
}

impl<H: Hints> Completion<'_, H> {
    /// Adds every move.
    #[inline(always)]
    pub fn list(mut self, scope: &mut Scope) -> Result<()> {
        if self.action.parameters.len() > FEW_ARGUMENTS {
            self.count(scope)?;
        }
        self.complete(scope, 0)
    }

    #[cold]
    fn count(&mut self, scope: &mut Scope) -> Result<()> {
        self.unlisted = Some(0);
        self.complete(scope, 0)?;
        self.unlisted = None;
        scope.frame.reset();
        Ok(())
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
            if self.found.len() + self.unlisted.unwrap_or(0) == MAX_MOVES {
                return Err(too_many_moves(self.action));
            }
            if let Some(count) = &mut self.unlisted {
                *count += 1;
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

#[cold]
fn too_many_moves(action: &Action) -> Diagnostic {
    Diagnostic::error(Code::TooLarge, format!("a position has more than {MAX_MOVES} moves"))
        .label(&action.span, "most come from here")
        .help("give the parameters smaller domains")
}
