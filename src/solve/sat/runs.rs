//! Whether two lines of cells have the same runs. A list of numbers is a line of constants.
//!
//! Claim: the clauses of `placing` can be met exactly where the line has these runs. Reason: push each run
//! to where it truly lies, and all of them hold. Conversely they put the runs in order with a gap
//! between, fill their cells, and let no other cell be full.

use std::rc::Rc;

use itertools::Itertools;
use smallvec::smallvec;

use super::circuit::Circuit;
use super::gate::Gate;
use super::lit::{Clause, Lit};

/// The lengths of a line's runs, if they are known.
pub fn lengths(line: &[Lit]) -> Option<Vec<usize>> {
    let runs = line.split(|&lit| lit == Lit::FALSE).map(<[_]>::len).filter(|&length| length > 0);
    line.iter().all(|lit| lit.constant().is_some()).then(|| runs.collect())
}

impl Circuit {
    pub fn same_runs(&mut self, a: Rc<[Lit]>, b: Rc<[Lit]>) -> Lit {
        match (lengths(&a), lengths(&b)) {
            (Some(a), Some(b)) => (a == b).into(),
            (Some(_), None) => self.same_runs(b, a),
            _ => {
                let size = a.len() * b.len();
                self.share(Gate::SameRuns(a, b), size)
            }
        }
    }

    /// Clauses that can be met exactly where the runs are the same, or else where they are not.
    pub fn runs_clauses(&mut self, a: &[Lit], b: &[Lit], holds: bool) -> Vec<Clause> {
        match lengths(b) {
            Some(lengths) if holds => self.placing(a, &lengths),
            _ => vec![smallvec![self.comparison(a, b).signed(holds)]],
        }
    }

    /// Goes back along both lines, and says for each two places whether the rests match: between
    /// runs, and within one.
    fn comparison(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let mut gap = vec![Lit::TRUE; b.len() + 1];
        for (j, &lit) in b.iter().enumerate().rev() {
            gap[j] = self.and([!lit, gap[j + 1]]);
        }
        let mut run = gap.clone();
        for &here in a.iter().rev() {
            let (next_gap, next_run) = (gap.clone(), run.clone());
            gap[b.len()] = self.and([!here, next_gap[b.len()]]);
            run[b.len()] = gap[b.len()];
            for (j, &there) in b.iter().enumerate().rev() {
                let starts = self.choose(there, next_run[j + 1], gap[j + 1]);
                gap[j] = self.choose(here, starts, next_gap[j]);
                let (goes_on, ends) =
                    (self.and([there, next_run[j + 1]]), self.and([!there, gap[j]]));
                run[j] = self.choose(here, goes_on, ends);
            }
        }
        gap[0]
    }

    /// New variables say how far each run is pushed from its earliest place. Unit propagation on
    /// them does most of what a person does with one line.
    fn placing(&mut self, line: &[Lit], lengths: &[usize]) -> Vec<Clause> {
        let needed: usize = lengths.iter().map(|length| length + 1).sum();
        let Some(slack) = (line.len() + 1).checked_sub(needed) else { return vec![Clause::new()] };
        let cell = |place: usize| line.get(place).copied().unwrap_or(Lit::FALSE);
        let (mut clauses, mut covers) = (Vec::new(), vec![Vec::new(); line.len()]);
        let (mut earliest, mut before) = (0, Vec::<Lit>::new());
        for &length in lengths {
            let pushes = (0..slack).map(|_| self.variable());
            let pushed = [Lit::TRUE].into_iter().chain(pushes).chain([Lit::FALSE]).collect_vec();
            for (by, (&so_far, &further)) in pushed.iter().tuple_windows().enumerate() {
                let sides = [(earliest + by).wrapping_sub(1), earliest + by + length];
                clauses.extend(sides.map(|side| smallvec![!so_far, further, !cell(side)]));
                clauses.push(smallvec![!further, so_far]);
                clauses.extend(before.get(by).map(|&earlier| smallvec![!earlier, so_far]));
            }
            for offset in 0..slack + length {
                let ends =
                    [pushed[(offset + 1).saturating_sub(length)], !pushed[offset.min(slack) + 1]];
                clauses.push(smallvec![!ends[0], !ends[1], line[earliest + offset]]);
                covers[earliest + offset].push(self.and(ends));
            }
            (earliest, before) = (earliest + length + 1, pushed);
        }
        for (&lit, covers) in line.iter().zip(covers) {
            clauses.push(covers.into_iter().chain([!lit]).collect());
        }
        clauses
    }
}
