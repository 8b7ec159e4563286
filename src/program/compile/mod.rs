//! Compiles the model for one puzzle. What no move can change is *fixed*: the engine works it out
//! here, and the program gets the constant.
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

use crate::analysis::{Footprint, Likeness};
use crate::diagnostic::{Result, Span};
use crate::engine::{Frame, Puzzle, Scope};
use crate::grid::{CellSet, Geometry};
use crate::meter::{Exhausted, Held, Meter};
use crate::model::{
    Arithmetic, Cells, Dirs, Expr, Node, Number, OneCell, OneDir, OneTile, Part, Read, Slot, Value,
};

use super::coding::{Coding, NARROW_WORDS};
use super::key::PlaneBits;
use super::op::{Op, Place, Reg, Set};
use super::{Entries, MarkPlanes, Moves, Program};
use assembler::{Assembler, Label};

/// What a local name that is not fixed stands for.
#[derive(Clone)]
enum Binding {
    Scalar(Reg),
    Cell(Place),
    Cells(Set),
    /// Some of them may be `NOTHING`.
    Dirs(Vec<Reg>),
    Range(Reg, Reg),
    /// The program has faulted by here.
    LeftOut,
}

struct Compiler<'p> {
    puzzle: &'p Puzzle,
    geometry: Geometry,
    meter: &'p Meter,
    coding: &'p Coding,
    marks: &'p [MarkPlanes],
    mark_planes: usize,
    listed: Moves,
    footprint: Footprint,
    asm: Assembler,
    /// The set of all cells.
    board: Set,
    /// Fixed locals are in the frame, and the others here.
    frame: Frame,
    locals: FxHashMap<Slot, Binding>,
    /// How many copies of the code at hand unrolling makes.
    copies: usize,
    /// Where to go if the move at hand is illegal.
    illegal: Label,
    /// A set that has been worked out for the move at hand, which reads it only before it writes.
    known: Option<(Expr<Cells>, Set)>,
    left_out: Vec<(Span, &'static str)>,
}

pub fn compile<'p>(
    puzzle: &'p Puzzle,
    likeness: Likeness,
    moves: Moves,
    meter: &Meter,
) -> Result<Program<'p>, Exhausted> {
    let (geometry, (footprint, _)) = (puzzle.geometry(), Footprint::of_puzzle(puzzle));
    let coding = Coding::new(puzzle, likeness, footprint.kinds(), meter)?;
    let marks = MarkPlanes::all(puzzle);
    let mark_planes = marks.last().map_or(0, |last| last.planes.end);
    let plane_bits = PlaneBits::new(geometry.area(), mark_planes + coding.planes)?;
    let changing = changing_span(puzzle, &footprint, &marks);
    let first_planes = marks.iter().enumerate().flat_map(|(mark, it)| it.start(puzzle, mark));
    let planes = first_planes.chain(planes(puzzle, &coding, meter)).collect();
    let mut asm = Assembler::new(geometry, &puzzle.start.vars, planes, meter);
    let span = asm.constant_set(CellSet::of(geometry.area(), changing.clone()));
    let mut compiler = Compiler {
        puzzle,
        geometry,
        meter,
        coding: &coding,
        marks: &marks,
        mark_planes,
        listed: moves,
        footprint,
        board: asm.constant_set(CellSet::full(geometry.area())),
        illegal: asm.label(),
        asm,
        frame: Frame::metered(meter),
        locals: FxHashMap::default(),
        copies: 1,
        known: None,
        left_out: Vec::new(),
    };
    let entries = compiler.routines();
    let Compiler { mut asm, left_out, .. } = compiler;
    meter.is_running().and(if asm.is_out_of_memory { Err(Exhausted::Memory) } else { Ok(()) })?;
    let (ops, numbers, sets) = asm.finish();
    let (meter, _held) = (meter.clone(), std::mem::replace(&mut asm.held, Held::new(meter)));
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
        _held,
    })
}

/// The numbers of the cells from the first that can change to the last.
fn changing_span(puzzle: &Puzzle, footprint: &Footprint, marks: &[MarkPlanes]) -> Range<usize> {
    let mut cells = puzzle.start.board.holding(footprint.kinds());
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
        let model = &*self.puzzle.model;
        let tallies: Vec<_> = model.tallies.iter().map(|_| self.asm.variable()).collect();
        self.locals.extend(
            model.tallies.iter().zip(&tallies).map(|(it, &reg)| (it.slot, Binding::Scalar(reg))),
        );
        let objectives = model
            .ranking
            .objectives
            .iter()
            .filter(|_| self.listed == Moves::All)
            .collect::<Vec<_>>();
        Entries {
            tallies,
            objectives: objectives
                .into_iter()
                .map(|line| self.routine(|it| it.number(&line.value)))
                .collect(),
            moves: self.routine(Self::moves),
            safe: (!model.nevers.is_empty())
                .then(|| self.routine(|it| it.each_is(&model.nevers, false))),
            won: self.routine(|it| it.each_is(&model.goals, true)),
            shortfall: self.routine(|it| it.shortfalls(model.goals.iter(), true)),
        }
    }

    fn routine(&mut self, body: impl FnOnce(&mut Self) -> Reg) -> super::op::Target {
        let entry = self.asm.routine();
        let value = self.scoped(body);
        self.asm.emit(Op::Return(value));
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

    fn is_fixed(&self, expr: &impl Node) -> bool {
        !expr.reads(&|read| {
            // A stop is met at the end. Until then everything passes for fixed, and fails at once.
            self.meter.spend(4).is_ok()
                && if let Read::Local(slot) = read {
                    self.locals.contains_key(&slot)
                } else {
                    self.footprint.affects(read)
                }
        })
    }

    /// What the engine makes of a fixed expression. If that fails, so does the program here.
    fn fixed<T>(
        &mut self,
        expr: &impl Node,
        ask: impl FnOnce(&mut Scope) -> Result<T>,
    ) -> Option<Option<T>> {
        let answer = self.is_fixed(expr).then(|| self.ask(ask))?;
        if answer.is_none() {
            self.asm.emit(Op::Fault);
        }
        Some(answer)
    }

    /// The value of an expression that is fixed and does not fail.
    fn known<T>(
        &mut self,
        expr: &impl Node,
        ask: impl FnOnce(&mut Scope) -> Result<T>,
    ) -> Option<T> {
        self.is_fixed(expr).then(|| self.ask(ask))?
    }

    fn ask<T>(&mut self, ask: impl FnOnce(&mut Scope) -> Result<T>) -> Option<T> {
        self.frame.reset();
        (!self.is_stopped()).then(|| ask(&mut self.puzzle.scope(&mut self.frame)).ok())?
    }

    /// Whether evaluating it may be an error.
    fn may_fail(&mut self, expr: Part) -> bool {
        if !expr.any(&is_partial) {
            return false;
        }
        if self.is_fixed(&expr) {
            return self.ask(|scope| scope.evaluate(&expr.to_any())).is_none();
        }
        // The body of a quantifier cannot be asked about by itself.
        is_partial(expr)
            || expr.is_conditional() && matches!(expr, Part::Truth(_) | Part::Number(_))
            || expr.anatomy().1.into_iter().any(|part| self.may_fail(part))
    }

    fn bind_fixed(&mut self, slot: Slot, value: Value) {
        self.locals.remove(&slot);
        self.frame.bind(slot, value);
    }

    /// Hands to the engine each position in which the program gets here.
    fn leave_out(&mut self, span: &Span, why: &'static str) {
        if !self.left_out.iter().any(|(known, _)| known == span) {
            self.left_out.push((span.clone(), why));
        }
        self.asm.emit(Op::Fault);
    }
}

/// Whether a form has no value for some operands.
fn is_partial(part: Part) -> bool {
    match part {
        Part::Number(number) => match number.form() {
            Number::Binary { operator, .. } => {
                !matches!(operator, Arithmetic::Min | Arithmetic::Max)
            }
            other => matches!(
                other,
                Number::Negate { .. }
                    | Number::Abs { .. }
                    | Number::Input(_)
                    | Number::Entry { .. }
                    | Number::Marked { .. }
                    | Number::Fold { .. }
            ),
        },
        Part::Truth(_) => matches!(part.anatomy().0, Some(Read::Grid(_))),
        Part::Cell(cell) => matches!(cell.form(), OneCell::At { .. } | OneCell::Input(_)),
        Part::Dir(dir) => {
            matches!(dir.form(), OneDir::Step { .. } | OneDir::Sum { .. } | OneDir::Scale { .. })
        }
        Part::Tile(tile) => matches!(tile.form(), OneTile::At { .. } | OneTile::Member { .. }),
        Part::Dirs(dirs) => matches!(dirs.form(), Dirs::Shift { .. } | Dirs::Scale { .. }),
        Part::Tiles(_) | Part::Sets(_) | Part::List(_) => true,
        Part::Cells(_) | Part::Range(_) => false,
    }
}
