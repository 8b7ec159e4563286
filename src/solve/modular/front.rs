use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::meter::{Exhausted, Meter, Reservation};

use super::Term;
use super::lanes::Lanes;

/// A batch of equations that is being reduced, stored by column. Only the columns that it has
/// reached and not yet passed are looked at, which in a banded system are few.
pub struct Front {
    prime: u8,
    columns: Vec<Lanes>,
    /// The columns that may not be zero.
    live: BinaryHeap<Reverse<u32>>,
    is_live: Vec<bool>,
    /// A column times each residue.
    multiples: Vec<Lanes>,
    _memory: Reservation,
}

impl Front {
    pub fn new(columns: usize, prime: u8, meter: &Meter) -> Result<Self, Exhausted> {
        let memory =
            meter.reserve(columns * size_of::<(u32, bool)>() + columns * size_of::<Lanes>())?;
        meter.spend(columns)?;
        Ok(Self {
            prime,
            columns: vec![Lanes::ZERO; columns],
            live: BinaryHeap::new(),
            is_live: vec![false; columns],
            multiples: vec![Lanes::ZERO; prime.into()],
            _memory: memory,
        })
    }

    /// Puts an equation in an empty lane.
    pub fn load(&mut self, lane: usize, equation: &[Term]) {
        for &term in equation {
            self.wake(term);
            self.columns[term.index()].put(lane, term.amount, self.prime);
        }
    }

    /// Takes out the first column that is not zero.
    pub fn pop(&mut self) -> Option<(usize, Lanes)> {
        loop {
            let column = self.live.pop()?.0 as usize;
            self.is_live[column] = false;
            let lanes = std::mem::replace(&mut self.columns[column], Lanes::ZERO);
            if lanes != Lanes::ZERO {
                return Some((column, lanes));
            }
        }
    }

    /// How many columns may not be zero.
    pub fn width(&self) -> usize {
        self.live.len()
    }

    /// What is left of one equation, in no order.
    pub fn equation(&self, lane: usize) -> impl Iterator<Item = Term> {
        let term = move |&Reverse(index): &Reverse<u32>| Term {
            index,
            amount: self.columns[index as usize].get(lane, self.prime),
        };
        self.live.iter().map(term).filter(|term| term.amount != 0)
    }

    /// Writes a sum of later unknowns in place of the one whose column was taken out.
    pub fn substitute(&mut self, column: &Lanes, sum: &[Term]) {
        for factor in 1..self.multiples.len() {
            self.multiples[factor] = self.multiples[factor - 1];
            self.multiples[factor].add(column, self.prime);
        }
        for &term in sum {
            self.wake(term);
            let multiple = self.multiples[usize::from(term.amount)];
            self.columns[term.index()].add(&multiple, self.prime);
        }
    }

    #[inline]
    fn wake(&mut self, term: Term) {
        if !std::mem::replace(&mut self.is_live[term.index()], true) {
            self.live.push(Reverse(term.index));
        }
    }
}
