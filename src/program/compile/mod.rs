//! Compiles the normal form of one puzzle. What no move can change is *fixed*: it is worked out here, and the
//! program gets the constant.
//!
//! A program may evaluate more than the engine would, since a fault only hands the position to the
//! engine. It evaluates less only where nothing can fail.

mod assembler;
mod conditions;
mod domains;
mod effects;
mod landings;
mod marks;
mod moves;
mod patterns;
mod sets;
mod values;

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::analysis::{TileEquivalence, WriteSet};
use crate::diagnostic::Span;
use crate::engine::Puzzle;
use crate::grid::{CellSet, Geometry};
use crate::ir::{Expr, Ir, PartialEvaluator};
use crate::meter::{Exhausted, Meter, Reservation};
use crate::model::{Slot, Value};

use super::coding::{Coding, NARROW_WORDS};
use super::key::PlaneBits;
use super::op::{Instr, Place, Reg, Set};
use super::{Entries, MarkPlanes, Moves, Program};
use assembler::{Assembler, Label};

/// What a local name that is not fixed stands for.
#[derive(Clone, Copy)]
enum Binding {
    Scalar(Reg),
    Cell(Place),
    Cells(Set),
}

struct Compiler<'p> {
    puzzle: &'p Puzzle,
    ir: &'p Ir,
    geometry: Geometry,
    meter: &'p Meter,
    coding: &'p Coding,
    marks: &'p [MarkPlanes],
    mark_planes: usize,
    listed: Moves,
    write_set: &'p WriteSet,
    asm: Assembler,
    /// The set of all cells.
    board: Set,
    /// It has the locals that are fixed, and `locals` has the others.
    fixed: PartialEvaluator<'p>,
    locals: FxHashMap<Slot, Binding>,
    /// How many copies of the code at hand unrolling makes.
    copies: usize,
    /// Where to go if the move at hand is illegal.
    illegal: Label,
    /// A set that has been worked out for the move at hand, which reads it only before it writes.
    known: Option<(Expr, Set)>,
    left_out: Vec<(Span, &'static str)>,
}

pub fn compile<'p>(
    puzzle: &'p Puzzle,
    ir: &Ir,
    equivalence: TileEquivalence,
    moves: Moves,
    meter: &Meter,
) -> Result<Program<'p>, Exhausted> {
    let (geometry, (write_set, _)) = (puzzle.geometry(), WriteSet::of_puzzle(puzzle));
    let coding = Coding::new(puzzle, equivalence, write_set.kinds(), meter)?;
    let marks = MarkPlanes::all(puzzle);
    let mark_planes = marks.last().map_or(0, |last| last.planes.end);
    let plane_bits = PlaneBits::new(geometry.area(), mark_planes + coding.planes)?;
    let changing = changing_span(puzzle, &write_set, &marks);
    let first_planes = marks.iter().enumerate().flat_map(|(mark, it)| it.start(puzzle, mark));
    let planes = first_planes.chain(planes(puzzle, &coding, meter)).collect();
    let mut asm = Assembler::new(geometry, &puzzle.start.vars, planes, meter);
    let span = asm.constant_set(CellSet::of(geometry.area(), changing.clone()));
    let mut compiler = Compiler {
        puzzle,
        ir,
        geometry,
        meter,
        coding: &coding,
        marks: &marks,
        mark_planes,
        listed: moves,
        write_set: &write_set,
        board: asm.constant_set(CellSet::full(geometry.area())),
        illegal: asm.label(),
        asm,
        fixed: PartialEvaluator::new(puzzle, meter, |read| write_set.affects(read)),
        locals: FxHashMap::default(),
        copies: 1,
        known: None,
        left_out: Vec::new(),
    };
    let entries = compiler.routines();
    let Compiler { mut asm, left_out, .. } = { compiler };
    meter.is_running().and(if asm.is_out_of_memory { Err(Exhausted::Memory) } else { Ok(()) })?;
    let (ops, numbers, sets) = asm.finish();
    let (meter, _memory) =
        (meter.clone(), std::mem::replace(&mut asm.memory, Reservation::new(meter)));
    Ok(Program {
        puzzle,
        meter,
        coding,
        marks,
        mark_planes,
        plane_bits,
        moves,
        ops,
        numbers,
        sets,
        entries,
        changing,
        span,
        left_out,
        _memory,
    })
}

/// The numbers of the cells from the first that can change to the last.
fn changing_span(puzzle: &Puzzle, write_set: &WriteSet, marks: &[MarkPlanes]) -> Range<usize> {
    let mut cells = puzzle.start.board.holding(write_set.kinds());
    for (planes, start) in marks.iter().zip(&puzzle.start.marks) {
        if planes.values.is_some() {
            return 0..puzzle.geometry().area();
        } else if !planes.planes.is_empty() {
            cells = cells.union(start.cells());
        }
    }
    cells.iter().next().zip(cells.iter().last()).map_or(0..0, |(first, last)| first..last + 1)
}

/// The planes of the starting board.
fn planes(puzzle: &Puzzle, coding: &Coding, meter: &Meter) -> Vec<CellSet> {
    let (board, area) = (&puzzle.start.board, puzzle.geometry().area());
    let mut planes = vec![CellSet::empty(area); coding.planes];
    for index in meter.paced(2, 0..area) {
        let code = coding.code(board.content(index)).unwrap_or(0);
        super::cover::planes(code).for_each(|plane| _ = planes[plane].insert(index));
    }
    planes
}

impl Compiler<'_> {
    fn routines(&mut self) -> Entries {
        let (model, ir) = (&self.puzzle.model, self.ir);
        let metrics: Vec<_> = model.metrics.iter().map(|_| self.asm.variable()).collect();
        model
            .metrics
            .iter()
            .zip(&metrics)
            .for_each(|(it, &reg)| self.bind(it.slot, Binding::Scalar(reg)));
        let objectives = if self.listed == Moves::All { &ir.objectives[..] } else { &[] };
        Entries {
            metrics,
            objectives: objectives.iter().map(|line| self.routine(|it| it.scalar(line))).collect(),
            moves: self.routine(Self::moves),
            safe: (!ir.nevers.is_empty()).then(|| self.routine(|it| it.each_is(&ir.nevers, false))),
            won: self.routine(|it| it.each_is(&ir.goals, true)),
            shortfall: self.routine(|it| it.shortfalls(&ir.goals, true)),
        }
    }

    fn routine(&mut self, body: impl FnOnce(&mut Self) -> Reg) -> super::op::Target {
        let entry = self.asm.routine();
        let value = self.scoped(body);
        self.asm.emit(Instr::Return(value));
        entry
    }

    /// The register of a plane of the tiles' codes.
    fn plane(&self, plane: usize) -> Set {
        Set((self.mark_planes + plane) as u32)
    }

    fn is_wide(&self) -> bool {
        self.geometry.area() > 64 * NARROW_WORDS
    }

    /// Whether what is compiled will be thrown away.
    fn is_stopped(&self) -> bool {
        self.asm.is_out_of_memory || self.meter.is_running().is_err()
    }

    /// Frees the temporaries that `inside` takes.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let taken = self.asm.taken();
        let result = inside(self);
        self.asm.release(taken);
        result
    }

    fn bind(&mut self, slot: Slot, binding: Binding) {
        self.fixed.unbind(slot);
        self.locals.insert(slot, binding);
    }

    fn bind_fixed(&mut self, slot: Slot, value: Value) {
        self.locals.remove(&slot);
        self.fixed.bind(slot, value);
    }

    /// Hands to the engine each position in which the program gets here.
    fn leave_out(&mut self, span: Option<&Span>, why: &'static str) {
        let span = span.filter(|span| !self.left_out.iter().any(|(known, _)| known == *span));
        self.left_out.extend(span.map(|span| (span.clone(), why)));
        self.asm.emit(Instr::Fault);
    }
}
