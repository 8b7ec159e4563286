//! Write a grid puzzle's rules once; get a solver, a judge and a playable board.
//!
#![doc = include_str!("../docs/library.md")]
// What only the command line or the playground calls is dead without it.
#![cfg_attr(not(all(feature = "cli", feature = "playground")), allow(dead_code, unused_imports))]

// It comes first, for its macro.
#[cfg(feature = "unit-tests")]
#[doc(hidden)]
#[macro_use]
pub mod unit_tests;

mod analysis;
mod arena;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
mod editor;
mod engine;
mod format;
mod generate;
mod grid;
mod ir;
mod meter;
mod model;
mod packing;
#[cfg(feature = "playground")]
mod playground;
mod program;
mod solve;
mod sorting;
mod spec;
mod syntax;
mod view;

pub use check::judge::{Judge, Judgement};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use diagnostic::{Diagnostic, Error, Location, Source};
pub use engine::{Game, Move, Plan, Puzzle, State, Verdict};
pub use format::Input;
pub use grid::{Cell, Dir, Tile};
pub use model::{Outcome, Side, Stipulation, Value};
#[cfg(feature = "playground")]
#[doc(hidden)]
pub use playground::Playground;
pub use solve::game::Level;
pub use solve::{Attempt, Options, Portfolio, Solution, Solver, Task};
pub use spec::Spec;
