//! A Boolean circuit over the last position. Gates are shared, and constants fold away.

use std::ops::Not;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::grid::Geometry;
use crate::meter::{Exhausted, Meter, Reservation};

use super::division::Division;
use super::gate::{Bounded, Gate, Reach, Sum, Term};
use super::lit::{Lit, Members};

/// What a gate takes, in its list and in the table that finds it, and what each input adds.
const BYTES_PER_GATE: usize = 96;
const BYTES_PER_INPUT: usize = 8;
const STEPS_PER_GATE: usize = 20;

pub struct Circuit {
    pub geometry: Geometry,
    pub meter: Meter,
    /// The steps of this thread after which there is no more time to build.
    pub until: u64,
    pub sums: IndexMap<Rc<[Term]>, Sum, FxBuildHasher>,
    /// Each with its cells.
    pub floods: IndexMap<Rc<Reach>, Rc<Members>, FxBuildHasher>,
    pub small_floods: Vec<Bounded>,
    /// What holds by the making of the variables.
    pub axioms: Vec<Lit>,
    pub divisions: Vec<Rc<Division>>,
    /// What is likely to hold, the likeliest first. A model is sought with them as well as without.
    pub guesses: Vec<Lit>,
    gates: Vec<Gate>,
    known: FxHashMap<Gate, Lit>,
    memory: Reservation,
    /// What has not been charged to the meter yet.
    steps: usize,
    bytes: usize,
}

impl Circuit {
    pub fn new(geometry: Geometry, meter: &Meter) -> Self {
        Self {
            geometry,
            meter: meter.clone(),
            until: u64::MAX,
            sums: IndexMap::default(),
            floods: IndexMap::default(),
            small_floods: Vec::new(),
            axioms: Vec::new(),
            divisions: Vec::new(),
            guesses: Vec::new(),
            gates: vec![Gate::And([].into())],
            known: FxHashMap::default(),
            memory: Reservation::new(meter),
            steps: 0,
            bytes: 0,
        }
    }

    pub fn gate(&self, lit: Lit) -> &Gate {
        &self.gates[lit.gate()]
    }

    /// Notes work and memory, for the next `pay`.
    pub fn owe(&mut self, steps: usize, bytes: usize) {
        (self.steps, self.bytes) = (self.steps + steps, self.bytes + bytes);
    }

    /// Charges the meter for so many steps, and for what has been built since the last time.
    #[inline]
    pub fn pay(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.memory.add(std::mem::take(&mut self.bytes))?;
        let owed = std::mem::take(&mut self.steps);
        self.spend(steps + owed)
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        self.meter.spend(steps)?;
        if self.meter.own_steps() <= self.until { Ok(()) } else { Err(Exhausted::Time) }
    }

    pub fn variable(&mut self) -> Lit {
        self.push(Gate::Free, 0)
    }

    fn push(&mut self, gate: Gate, inputs: usize) -> Lit {
        self.owe(STEPS_PER_GATE, BYTES_PER_GATE + BYTES_PER_INPUT * inputs);
        self.gates.push(gate);
        Lit::of_gate(self.gates.len() - 1)
    }

    /// The one gate like this, which has so many inputs.
    pub fn share(&mut self, gate: Gate, inputs: usize) -> Lit {
        self.owe(STEPS_PER_GATE + inputs, 0);
        self.known.get(&gate).copied().unwrap_or_else(|| {
            let lit = self.push(gate.clone(), inputs);
            self.known.insert(gate, lit);
            lit
        })
    }

    pub fn and(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        let mut inputs = SmallVec::<[Lit; 16]>::new();
        for lit in lits {
            match lit {
                Lit::FALSE => return Lit::FALSE,
                Lit::TRUE => {}
                _ => inputs.push(lit),
            }
        }
        inputs.sort_unstable();
        inputs.dedup();
        match inputs[..] {
            [] => Lit::TRUE,
            [only] => only,
            _ if inputs.windows(2).any(|pair| pair[0] == !pair[1]) => Lit::FALSE,
            _ => self.share(Gate::And(inputs[..].into()), inputs.len()),
        }
    }

    pub fn or(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.and(lits.into_iter().map(Lit::not))
    }

    pub fn choose(&mut self, test: Lit, then: Lit, otherwise: Lit) -> Lit {
        self.switch([(test, then), (!test, otherwise)])
    }

    /// The second of whichever pair's first holds. Exactly one must.
    pub fn switch(&mut self, arms: impl IntoIterator<Item = (Lit, Lit)>) -> Lit {
        let settled = |(test, lit): (Lit, Lit)| match test.gate() == lit.gate() {
            true => (test, Lit::from(test == lit)),
            false => (test, lit),
        };
        let arms = arms.into_iter().filter(|arm| arm.0 != Lit::FALSE);
        let arms: SmallVec<[_; 16]> = arms.map(settled).collect();
        let Some(&(_, first)) = arms.first() else { return Lit::FALSE };
        if arms.iter().all(|arm| arm.1 == first) {
            return first;
        }
        for value in [true, false] {
            let mut others = arms.iter().filter(|arm| arm.1 != Lit::from(!value));
            if let (Some(&(test, lit)), None) = (others.next(), others.next()) {
                return self.and([test, lit.signed(value)]).signed(value);
            }
        }
        self.share(Gate::Switch(arms[..].into()), 2 * arms.len())
    }
}
