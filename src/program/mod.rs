//! Any rules, compiled for one puzzle to a flat program over bit planes.
//!
//! What a cell holds is a *code*, and a *plane* is one bit of every cell's code. So a set of cells
//! is a few operations on whole words, `SET + DIRS` is shifts, and a pattern's matches are an AND
//! of shifted sets. What no move changes is worked out once, and loops over it are unrolled.
//!
//! A program knows no error messages. Wherever the engine might fail it *faults*, and the engine
//! makes that position's moves instead.

mod bits;
mod coding;
mod compile;
mod cover;
mod key;
mod machine;
mod marks;
mod op;
mod wide;

use crate::analysis::TileEquivalence;
use crate::diagnostic::Span;
use crate::engine::Puzzle;
use crate::grid::CellSet;
use crate::ir::Ir;
use crate::meter::{Exhausted, Meter, Reservation};

pub use bits::Bits;
pub use coding::Code;
use coding::Coding;
pub use key::KeyFormat;
pub use machine::{Halt, Machine, Successors};
use marks::MarkPlanes;
use op::{Instr, Reg, Target};
pub use op::{pack, pack_cell, unpack, unpack_cell};

pub struct Program<'p> {
    puzzle: &'p Puzzle,
    meter: Meter,
    coding: Coding,
    marks: Vec<MarkPlanes>,
    /// How many planes the marks take.
    mark_planes: usize,
    plane_bits: key::PlaneBits,
    moves: Moves,
    ops: Vec<Instr>,
    /// What the registers hold at first. The `var`s come first among the numbers, and the planes
    /// among the sets.
    numbers: Vec<i64>,
    sets: Vec<CellSet>,
    entries: Entries,
    /// The numbers of the cells from the first that can change to the last, and the set of them.
    changing: std::ops::Range<usize>,
    span: op::Set,
    /// The parts of the rules that are left to the engine, each with the reason.
    pub left_out: Vec<(Span, &'static str)>,
    _memory: Reservation,
}

/// Where each routine starts.
#[derive(Default)]
struct Entries {
    moves: Target,
    /// Whether no `never` holds.
    safe: Option<Target>,
    won: Target,
    /// Roughly how many things must change for the goal to hold.
    shortfall: Target,
    /// The value of each objective, given the metrics in these registers.
    objectives: Vec<Target>,
    metrics: Vec<Reg>,
}

/// Which moves a program gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Moves {
    /// Those that change something. Of those that must do the same, it may give one.
    Distinct,
    /// Every one, with its notes.
    All,
}

impl<'p> Program<'p> {
    pub fn new(
        puzzle: &'p Puzzle,
        ir: &Ir,
        equivalence: TileEquivalence,
        moves: Moves,
        meter: &Meter,
    ) -> Result<Self, Exhausted> {
        compile::compile(puzzle, ir, equivalence, moves, meter)
    }

    /// How many planes of marks and tiles can change.
    fn live_planes(&self) -> usize {
        self.mark_planes + self.coding.live_planes
    }

    fn dense_bits(&self) -> usize {
        self.changing.len() * self.live_planes()
    }

    /// The code of something that a cell can hold.
    pub fn code(&self, content: crate::grid::Content) -> Option<Code> {
        self.coding.code(content)
    }

    pub fn content(&self, code: Code) -> crate::grid::Content {
        self.coding.content(code)
    }
}
