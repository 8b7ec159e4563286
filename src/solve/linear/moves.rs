use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::{Compiled, Grounded, Placement, Possible};
use crate::grid::Geometry;
use crate::meter::Held;
use crate::solve::modular::{Matrix, Term};
use crate::solve::solver::NoAnswer;
use crate::sorting::Order as _;

use super::cycles::Cycles;

/// The work of reading what a placement does to one cell.
const STEPS_PER_TOUCH: usize = 4;
/// Rows of this many cells make a band so narrow that a narrower one gains nothing.
const SHORT_ROW: i32 = 64;

/// The moves that differ in what they do, in the order of the cells that they change.
pub struct Moves {
    /// For each placement, how far it advances the cells that it changes, by their `rank`.
    advances: Matrix,
    distinct: Vec<Alike>,
    held: Held,
}

/// The cheapest placements that make one advance. One of them always applies.
struct Alike {
    advance: usize,
    ways: SmallVec<[Placement; 1]>,
}

/// A cell's number, counting along the board's short side, which keeps the equations' band narrow.
pub fn rank(geometry: Geometry, index: usize) -> usize {
    let (rows, cols) = (geometry.rows as usize, geometry.cols as usize);
    let is_wide = geometry.cols > geometry.rows.max(SHORT_ROW);
    if is_wide { index % cols * rows + index / cols } else { index }
}

impl Moves {
    pub fn new(
        compiled: &Compiled,
        possible: &Possible,
        cycles: &Cycles,
    ) -> Result<Self, NoAnswer> {
        let meter = &compiled.meter;
        let mut moves =
            Self { advances: Matrix::new(meter), distinct: Vec::new(), held: Held::new(meter) };
        let (mut placements, mut firsts) = (Vec::new(), Matrix::new(meter));
        let (mut advance, mut held) = (Vec::new(), Held::new(meter));
        for placement in compiled.placements(possible) {
            read(compiled.grounded(placement, possible), compiled, cycles, &mut advance)?;
            let Some(&first) = advance.first() else { continue };
            held.add(size_of::<Placement>())?;
            placements.push(placement);
            firsts.push([first])?;
            moves.advances.push(advance.drain(..))?;
        }
        // Sorting cell by cell takes linear time, and can be stopped.
        let by_first = firsts.transposed(compiled.start.len())?;
        for cell in 0..by_first.len() {
            let lines = by_first.line(cell).iter().map(|term| term.index());
            moves.file(lines, &placements, compiled, possible)?;
        }
        Ok(moves)
    }

    /// Adds the distinct moves among some placements, which are given by number.
    fn file(
        &mut self,
        lines: impl Iterator<Item = usize>,
        placements: &[Placement],
        compiled: &Compiled,
        possible: &Possible,
    ) -> Result<(), NoAnswer> {
        let advance = |line| self.advances.line(line);
        let cost = |line| compiled.stencil(placements[line]).cost;
        let mut lines: SmallVec<[usize; 16]> = lines.collect();
        lines.order_by(|&line| (advance(line), cost(line)));
        for alike in lines.chunk_by(|&a, &b| advance(a) == advance(b)) {
            compiled.meter.spend(STEPS_PER_TOUCH * alike.len() * advance(alike[0]).len())?;
            self.held.add(size_of::<Alike>() + size_of::<Placement>() * (alike.len() - 1))?;
            let cheapest = alike.iter().take_while(|&&line| cost(line) == cost(alike[0]));
            let ways: SmallVec<_> = cheapest.map(|&line| placements[line]).collect();
            if !always_applies(compiled, possible, &ways) {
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

    /// The placements that make each move.
    pub fn ways(&self) -> impl Iterator<Item = &[Placement]> {
        self.distinct.iter().map(|alike| alike.ways.as_slice())
    }
}

/// Writes a placement's advance, in order, to an empty list.
fn read<'c>(
    touches: impl Iterator<Item = Grounded<'c>>,
    compiled: &Compiled,
    cycles: &Cycles,
    advance: &mut Vec<Term>,
) -> Result<(), NoAnswer> {
    let (mut tests, mut is_steady) = (0, true);
    for Grounded { index, before, map, is_test } in touches {
        compiled.meter.spend(STEPS_PER_TOUCH)?;
        tests += usize::from(is_test);
        let mut amounts = before.iter().map(|symbol| cycles.distance(symbol, map.apply(symbol)));
        match amounts.all_equal_value() {
            Ok(0) => {}
            Ok(amount) => advance.push(Term::new(rank(compiled.geometry, index), amount)),
            Err(_) => is_steady = false,
        }
    }
    advance.sort_unstable();
    if tests > 1 {
        return Err("some move depends on what several cells hold".into());
    }
    is_steady.then_some(()).ok_or_else(|| "what some move does depends on what it finds".into())
}

/// Whether some of these placements applies, whatever is on the board. Each tests one cell at most.
fn always_applies(compiled: &Compiled, possible: &Possible, ways: &[Placement]) -> bool {
    let test = |&way| compiled.grounded(way, possible).find(|touch| touch.is_test);
    let Some(tests) = ways.iter().map(test).collect::<Option<Vec<_>>>() else { return true };
    tests.iter().any(|Grounded { index, .. }| {
        let of_cell = tests.iter().filter(|test| test.index == *index);
        of_cell.fold(possible.at(*index), |left, test| left - test.before).is_empty()
    })
}
