//! The rules of one puzzle in a normal form, which the machine, the tracer, the goal analysis and the
//! SAT encoder read in place of the `Model`.
//!
//! `lower` translates the model, and is all that a new form of the language needs besides the engine.
//! Each expression is made by the `Builder`, which folds constants and rewrites it, so that wordings
//! of one rule come out as one expression. Loops, floods and `distinct` stay whole, since writing them
//! out would ruin large boards.
//!
//! Nothing here depends on which tiles the board starts with. What does is left to the
//! `PartialEvaluator`, which each back end tells what moves can change.

mod action;
mod builder;
mod evaluator;
mod expr;
mod lower;
mod op;
mod quantifiers;
mod scalars;
mod simplify;
#[cfg(feature = "unit-tests")]
pub mod tests;

use crate::engine::Puzzle;
use crate::meter::Meter;
use crate::model::ActionId;

pub use action::{Action, Effect, Load, Parameter, Pass, Pattern, Transport, Write};
pub use evaluator::PartialEvaluator;
pub use expr::Expr;
pub use op::{Choice, Landings, Loop, Op};
pub use scalars::{Scalars, Undefined};

/// Each list has the same order and length as the model's.
#[derive(Debug)]
pub struct Ir {
    pub actions: Vec<Action>,
    pub goals: Vec<Expr>,
    pub nevers: Vec<Expr>,
    pub objectives: Vec<Expr>,
    /// Of a game, by side.
    pub players: Vec<Player>,
    /// Every expression, by its number.
    nodes: Vec<Expr>,
}

#[derive(Debug)]
pub struct Player {
    pub nevers: Vec<Expr>,
    pub endings: Vec<Expr>,
}

impl Ir {
    /// If the meter stops meanwhile, the result is still right, with less of it folded.
    pub fn new(puzzle: &Puzzle, meter: &Meter) -> Self {
        lower::lower(puzzle, meter)
    }

    /// One of its expressions, borrowed for as long as it lasts.
    pub fn interned(&self, expr: &Expr) -> &Expr {
        &self.nodes[expr.node().number]
    }

    pub fn action(&self, id: ActionId) -> &Action {
        &self.actions[id.0 as usize]
    }
}

/// For an operation in a place where its type cannot be.
#[track_caller]
pub fn mistyped(expr: &Expr) -> ! {
    unreachable!("lowering checks types, and yet here is {expr:?}")
}
