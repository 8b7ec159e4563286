use crate::meter::{Exhausted, Meter, Reservation};

use super::front::Front;
use super::lanes::Lanes;
use super::{Matrix, Term};

/// The work of taking a column from the front.
const STEPS_PER_COLUMN: usize = 8;

/// Equations in echelon form that have a solution. Every solution is `particular` plus a
/// combination of `null_space`; each vector of that has a 1 where all the others have 0.
pub struct Echelon {
    prime: u8,
    unknowns: usize,
    /// The column after the last unknown is the right-hand side.
    rows: Matrix,
    /// For each column, the row that starts there with -1: its other terms add up to that unknown.
    pivots: Vec<Option<u32>>,
    rank: usize,
    /// The terms of all pivots.
    terms: usize,
    _memory: Reservation,
}

impl Echelon {
    /// Each row must start with its first column.
    pub(super) fn new(
        rows: Matrix,
        unknowns: usize,
        prime: u8,
        meter: &Meter,
    ) -> Result<Option<Self>, Exhausted> {
        let memory = meter.reserve(size_of::<usize>() * (unknowns + rows.len()))?;
        let pivots = vec![None; unknowns + 1];
        let mut echelon =
            Self { prime, unknowns, rows, pivots, rank: 0, terms: 0, _memory: memory };
        let mut rest = Vec::new();
        for row in 0..echelon.rows.len() {
            meter.spend(1 + echelon.rows.line(row).len())?;
            match echelon.rows.line(row).first() {
                Some(first) if echelon.pivots[first.index()].is_some() => rest.push(row),
                Some(_) => echelon.make_pivot(row),
                None => {}
            }
        }
        if !rest.is_empty() {
            let mut front = Front::new(unknowns + 1, prime, meter)?;
            for batch in rest.chunks(Lanes::count(prime)) {
                if echelon.is_consistent() {
                    echelon.reduce(batch, &mut front, meter)?;
                }
            }
        }
        Ok(echelon.is_consistent().then_some(echelon))
    }

    fn is_consistent(&self) -> bool {
        self.pivots[self.unknowns].is_none()
    }

    fn make_pivot(&mut self, row: usize) {
        let (terms, prime) = (self.rows.line_mut(row), u16::from(self.prime));
        let first = u16::from(terms[0].amount);
        if let Some(factor) = (2..prime).find(|factor| first * factor % prime == prime - 1) {
            for term in terms.iter_mut() {
                term.amount = (u16::from(term.amount) * factor % prime) as u8;
            }
        }
        self.pivots[terms[0].index()] = Some(row as u32);
        self.rank += 1;
        self.terms += terms.len();
    }

    /// What a column's pivot says that its unknown is.
    #[inline]
    fn sum(&self, column: usize) -> Option<&[Term]> {
        self.pivots[column].map(|row| &self.rows.line(row as usize)[1..])
    }

    /// Clears these rows column by column. Where a column has no pivot, one of them becomes that.
    fn reduce(
        &mut self,
        rows: &[usize],
        front: &mut Front,
        meter: &Meter,
    ) -> Result<(), Exhausted> {
        for (lane, &row) in rows.iter().enumerate() {
            meter.spend(self.rows.line(row).len())?;
            front.load(lane, self.rows.line(row));
        }
        while let Some((column, lanes)) = front.pop() {
            if self.pivots[column].is_none()
                && let Some(lane) = lanes.first(self.prime)
            {
                meter.spend(front.width())?;
                let first = Term::new(column, lanes.get(lane, self.prime));
                self.rows.push(std::iter::once(first).chain(front.equation(lane)))?;
                self.make_pivot(self.rows.len() - 1);
            }
            let sum = self.sum(column).unwrap_or_default();
            meter.spend(STEPS_PER_COLUMN + usize::from(self.prime) + sum.len())?;
            front.substitute(&lanes, sum);
        }
        Ok(())
    }

    /// The number of vectors in the null space.
    pub fn dimensions(&self) -> usize {
        self.unknowns - self.rank
    }

    /// The most steps that `null_space` takes. It takes fewer bytes than that.
    pub fn null_space_steps(&self) -> usize {
        self.dimensions().saturating_mul(self.unknowns + self.terms)
    }

    /// The solution in which every unknown without a pivot is 0.
    pub fn particular(&self, meter: &Meter) -> Result<Vec<u8>, Exhausted> {
        self.substitute_back(self.unknowns, self.prime - 1, meter)
    }

    /// A byte for each dimension and unknown, which the caller must hold.
    pub fn null_space(&self, meter: &Meter) -> Result<Vec<Vec<u8>>, Exhausted> {
        let free = (0..self.unknowns).filter(|&column| self.pivots[column].is_none());
        free.map(|column| self.substitute_back(column, 1, meter)).collect()
    }

    /// The unknowns, if one column without a pivot has `value` and the other such are 0.
    fn substitute_back(&self, free: usize, value: u8, meter: &Meter) -> Result<Vec<u8>, Exhausted> {
        let mut values = vec![0; self.unknowns + 1];
        values[free] = value;
        for column in (0..free).rev() {
            let sum = self.sum(column).unwrap_or_default();
            meter.spend(1 + sum.len())?;
            let product = |term: &Term| u64::from(term.amount) * u64::from(values[term.index()]);
            values[column] = (sum.iter().map(product).sum::<u64>() % u64::from(self.prime)) as u8;
        }
        values.pop();
        Ok(values)
    }
}
