use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::{GroundEffect, GroundOperator, PlanningTask, RelaxedReachability};
use crate::grid::Geometry;
use crate::meter::Reservation;
use crate::solve::modular::{Matrix, Term};
use crate::solve::solver::NoAnswer;
use crate::sorting::Order as _;

use super::cycles::Cycles;

/// The work of reading what an operator does to one cell.
const STEPS_PER_TOUCH: usize = 4;
/// Rows of this many cells make a band so narrow that a narrower one gains nothing.
const SHORT_ROW: i32 = 64;

/// The moves that differ in what they do, in the order of the cells that they change.
pub struct Moves {
    /// For each operator, how far it advances the cells that it changes, by their `rank`.
    advances: Matrix,
    distinct: Vec<Alike>,
    memory: Reservation,
}

/// The cheapest operators that make one advance. One of them always applies.
struct Alike {
    advance: usize,
    ways: SmallVec<[GroundOperator; 1]>,
}

/// A cell's number, counting along the board's short side, which keeps the equations' band narrow.
pub fn rank(geometry: Geometry, index: usize) -> usize {
    let (rows, cols) = (geometry.rows as usize, geometry.cols as usize);
    let is_wide = geometry.cols > geometry.rows.max(SHORT_ROW);
    if is_wide { index % cols * rows + index / cols } else { index }
}

impl Moves {
    pub fn new(
        planning: &PlanningTask,
        reachable: &RelaxedReachability,
        cycles: &Cycles,
    ) -> Result<Self, NoAnswer> {
        let meter = &planning.meter;
        let mut moves = Self {
            advances: Matrix::new(meter),
            distinct: Vec::new(),
            memory: Reservation::new(meter),
        };
        let (mut operators, mut firsts) = (Vec::new(), Matrix::new(meter));
        let (mut advance, mut memory) = (Vec::new(), Reservation::new(meter));
        for operator in planning.operators(reachable) {
            read(planning.grounded(operator, reachable), planning, cycles, &mut advance)?;
            let Some(&first) = advance.first() else { continue };
            memory.add(size_of::<GroundOperator>())?;
            operators.push(operator);
            firsts.push([first])?;
            moves.advances.push(advance.drain(..))?;
        }
        // Sorting cell by cell takes linear time, and can be stopped.
        let by_first = firsts.transposed(planning.start.len())?;
        for cell in 0..by_first.len() {
            let lines = by_first.line(cell).iter().map(|term| term.index());
            moves.file(lines, &operators, planning, reachable)?;
        }
        Ok(moves)
    }

    /// Adds the distinct moves among some operators, which are given by number.
    fn file(
        &mut self,
        lines: impl Iterator<Item = usize>,
        operators: &[GroundOperator],
        planning: &PlanningTask,
        reachable: &RelaxedReachability,
    ) -> Result<(), NoAnswer> {
        let advance = |line| self.advances.line(line);
        let cost = |line| planning.cost(operators[line]);
        let mut lines: SmallVec<[usize; 16]> = lines.collect();
        lines.order_by(|&line| (advance(line), cost(line)));
        for alike in lines.chunk_by(|&a, &b| advance(a) == advance(b)) {
            planning.meter.spend(STEPS_PER_TOUCH * alike.len() * advance(alike[0]).len())?;
            self.memory
                .add(size_of::<Alike>() + size_of::<GroundOperator>() * (alike.len() - 1))?;
            let cheapest = alike.iter().take_while(|&&line| cost(line) == cost(alike[0]));
            let ways: SmallVec<_> = cheapest.map(|&line| operators[line]).collect();
            if !always_applies(planning, reachable, &ways) {
                return Err("some move can be made only at certain times, so order matters".into());
            }
            self.distinct.push(Alike { advance: alike[0], ways });
        }
        Ok(())
    }

    /// How far each move advances the cells that it changes.
    pub fn advances(&self) -> impl Iterator<Item = &[Term]> {
        self.distinct.iter().map(|alike| self.advances.line(alike.advance))
    }

    /// The operators that make each move.
    pub fn ways(&self) -> impl Iterator<Item = &[GroundOperator]> {
        self.distinct.iter().map(|alike| alike.ways.as_slice())
    }
}

/// Writes an operator's advance, in order, to an empty list.
fn read<'c>(
    effects: impl Iterator<Item = GroundEffect<'c>>,
    planning: &PlanningTask,
    cycles: &Cycles,
    advance: &mut Vec<Term>,
) -> Result<(), NoAnswer> {
    let (mut tests, mut is_steady) = (0, true);
    for GroundEffect { index, before, map, is_test } in effects {
        planning.meter.spend(STEPS_PER_TOUCH)?;
        tests += usize::from(is_test);
        let mut amounts = before.iter().map(|symbol| cycles.distance(symbol, map.apply(symbol)));
        match amounts.all_equal_value() {
            Ok(0) => {}
            Ok(amount) => advance.push(Term::new(rank(planning.geometry, index), amount)),
            Err(_) => is_steady = false,
        }
    }
    advance.sort_unstable();
    if tests > 1 {
        return Err("some move depends on what several cells hold".into());
    }
    is_steady.then_some(()).ok_or_else(|| "what some move does depends on what it finds".into())
}

/// Whether some of these operators applies, whatever is on the board. Each tests one cell at most.
fn always_applies(
    planning: &PlanningTask,
    reachable: &RelaxedReachability,
    ways: &[GroundOperator],
) -> bool {
    let test = |&way| planning.grounded(way, reachable).find(|effect| effect.is_test);
    let Some(tests) = ways.iter().map(test).collect::<Option<Vec<_>>>() else { return true };
    tests.iter().any(|GroundEffect { index, .. }| {
        let of_cell = tests.iter().filter(|test| test.index == *index);
        of_cell.fold(reachable.at(*index), |left, test| left - test.before).is_empty()
    })
}
