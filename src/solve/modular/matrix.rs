use crate::meter::{Exhausted, Meter, Reservation};

/// An entry in a line of a matrix. Packed, since these are most of the memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed)]
pub struct Term {
    pub(super) index: u32,
    pub amount: u8,
}

/// A sparse matrix, as lines of terms. It charges its own time and memory.
pub struct Matrix {
    terms: Vec<Term>,
    /// Line `n` runs from `bounds[n]` to `bounds[n + 1]`.
    bounds: Vec<usize>,
    meter: Meter,
    memory: Reservation,
}

impl Term {
    #[inline]
    pub fn new(index: usize, amount: u8) -> Self {
        Self { index: index as u32, amount }
    }

    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

impl Matrix {
    pub fn new(meter: &Meter) -> Self {
        Self {
            terms: Vec::new(),
            bounds: vec![0],
            meter: meter.clone(),
            memory: Reservation::new(meter),
        }
    }

    /// The number of lines.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn line(&self, line: usize) -> &[Term] {
        &self.terms[self.bounds[line]..self.bounds[line + 1]]
    }

    pub(super) fn line_mut(&mut self, line: usize) -> &mut [Term] {
        &mut self.terms[self.bounds[line]..self.bounds[line + 1]]
    }

    /// Adds a line.
    pub fn push(&mut self, terms: impl IntoIterator<Item = Term>) -> Result<(), Exhausted> {
        let before = self.terms.len();
        self.terms.extend(terms);
        self.bounds.push(self.terms.len());
        self.memory.add(size_of::<usize>() + size_of_val(&self.terms[before..]))?;
        self.meter.spend(1 + self.terms.len() - before)
    }

    /// A line for each index below `width`, with its terms in order.
    pub fn transposed(self, width: usize) -> Result<Self, Exhausted> {
        let meter = self.meter.clone();
        let memory =
            meter.reserve(size_of::<usize>() * width + size_of_val(self.terms.as_slice()))?;
        let mut bounds = vec![0; width + 1];
        self.terms.iter().for_each(|term| bounds[term.index()] += 1);
        (0..width).for_each(|index| bounds[index + 1] += bounds[index]);
        // Each line is filled from its end, which leaves its bound at its start.
        let mut terms = vec![Term::default(); self.terms.len()];
        for line in (0..self.len()).rev() {
            meter.spend(1 + self.line(line).len())?;
            for term in self.line(line) {
                bounds[term.index()] -= 1;
                terms[bounds[term.index()]] = Term::new(line, term.amount);
            }
        }
        Ok(Self { terms, bounds, meter, memory })
    }
}
