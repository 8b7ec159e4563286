//! Sums that reach a bound: as a totalizer (Bailleux and Boufkhad, 2003) with weights, whose
//! outputs are made when they are first needed, or by binary adders where that would be too large.

use std::collections::VecDeque;
use std::rc::Rc;

use itertools::{Itertools, iproduct};

use super::circuit::Circuit;
use super::gate::{Gate, Sum, SumId, Term};
use super::linear_expr::LinearExpr;
use super::lit::{Clause, Lit};

/// The most pairs of values that are added up to list those of a sum.
const MAX_PAIRS: usize = 1 << 16;
/// Roughly the most clauses in one totalizer.
const MAX_CLAUSES: usize = 1 << 20;

fn most(term: &Term) -> i64 {
    term.0[term.len() - 1].1
}

impl Circuit {
    /// The literals that a sum counts, if that is all that it does.
    pub fn counted(&self, id: SumId) -> Option<Vec<Lit>> {
        let Sum { terms, most, .. } = &self.sums[id];
        (*most == terms.len() as i64).then(|| terms.iter().map(|term| term.0[1].0).collect())
    }

    /// So many new literals, of which exactly one holds. The first does until the solver has cause.
    pub fn one_hot(&mut self, count: usize) -> Vec<Lit> {
        match count {
            1 => vec![Lit::TRUE],
            2 => {
                let second = self.variable();
                vec![!second, second]
            }
            _ => {
                let lits: Vec<_> =
                    (0..count).map(|place| self.variable().signed(place > 0)).collect();
                let (some, several) =
                    (self.count_at_least(&lits, 1), self.count_at_least(&lits, 2));
                self.axioms.extend([some, !several]);
                lits
            }
        }
    }

    pub fn count_at_least(&mut self, lits: &[Lit], least: i64) -> Lit {
        LinearExpr::count(lits.iter().copied()).at_least(self, least.into())
    }

    pub fn at_least(&mut self, terms: &[Term], least: i64) -> Lit {
        match terms {
            [] => (least <= 0).into(),
            [only] => only.test(self, |&value| value >= least),
            _ => {
                let sum = self.sum(terms);
                self.output(sum, least)
            }
        }
    }

    /// Those that a sum may have, unless there are too many.
    pub fn values(&mut self, terms: &[Term]) -> Option<Rc<[i64]>> {
        let sum = self.sum(terms);
        self.sums[sum].values.clone()
    }

    fn sum(&mut self, terms: &[Term]) -> SumId {
        let size: usize = terms.iter().map(Term::len).sum();
        self.owe(size, 0);
        if let Some(id) = self.sums.get_index_of(terms) {
            return id;
        }
        let values = self.list_values(terms);
        let below_most = |term: &Term| most(term) - term.0[term.len() - 2].1;
        let steps = [terms.iter().map(|it| it.0[1].1).min(), terms.iter().map(below_most).min()];
        let terms = Rc::<[Term]>::from(terms);
        self.owe(size, 160 + 32 * size + 8 * values.as_ref().map_or(0, |it| it.len()));
        let (most, steps) = (terms.iter().map(most).sum(), steps.map(|it| it.unwrap_or(1)));
        let sum = Sum { terms, values, steps, most, halves: None, digits: None };
        self.sums.insert_full(sum.terms.clone(), sum).0
    }

    fn list_values(&mut self, terms: &[Term]) -> Option<Rc<[i64]>> {
        let unit = terms.first().map_or(1, |term| term.0[1].1);
        let is_even = |term: &Term| {
            term.iter().zip(0..).all(|(case, place)| case.1 / unit == place && case.1 % unit == 0)
        };
        if terms.iter().all(is_even) {
            let units: i64 = terms.iter().map(|term| most(term) / unit).sum();
            return Some((0..=units).map(|count| count * unit).collect());
        }
        if let [only] = terms {
            return Some(only.iter().map(|case| case.1).collect());
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right) = (self.values(left)?, self.values(right)?);
        (left.len() * right.len() <= MAX_PAIRS).then_some(())?;
        self.owe(4 * left.len() * right.len(), 0);
        Some(iproduct!(&*left, &*right).map(|(a, b)| a + b).sorted_unstable().dedup().collect())
    }

    fn output(&mut self, id: SumId, least: i64) -> Lit {
        let Sum { terms, values, steps, most: total, .. } = &self.sums[id];
        let (terms, [up, down], total) = (terms.clone(), *steps, *total);
        let place = values.as_ref().map(|it| (it.partition_point(|&value| value < least), it));
        let place = place.filter(|(at, it)| it.len() * (*at).min(it.len() - at) <= MAX_CLAUSES);
        match (&terms[..], place) {
            _ if least <= 0 || least > total => (least <= 0).into(),
            ([only], _) => only.test(self, |&value| value >= least),
            _ if least <= up => !self.and(terms.iter().map(|term| term.0[0].0)),
            _ if least > total - down => self.and(terms.iter().map(|it| it.0[it.len() - 1].0)),
            (_, Some((at, values))) => self.share(Gate::AtLeast(id, values[at]), 0),
            (_, None) => {
                let digits = self.digits(id);
                digits.iter().enumerate().fold(Lit::TRUE, |below, (place, &digit)| {
                    if least >> place & 1 == 1 {
                        self.and([digit, below])
                    } else {
                        self.or([digit, below])
                    }
                })
            }
        }
    }

    /// The clauses that say that a sum does, or does not, reach a bound.
    pub fn totalizer(&mut self, id: SumId, least: i64, holds: bool) -> Vec<Clause> {
        let Sum { terms, halves, .. } = &self.sums[id];
        let terms = terms.clone();
        let [left, right] = halves.unwrap_or_else(|| {
            <[_; 2]>::from(terms.split_at(terms.len() / 2)).map(|half| self.sum(half))
        });
        self.sums[id].halves = Some([left, right]);
        let values = self.sums[left].values.clone().expect("a half has fewer values");
        // With less on the left, the right cannot make up for it.
        let first = values.partition_point(|value| value + self.sums[right].most < least);
        let last = values.partition_point(|&value| value < least).min(values.len() - 1);
        let clause = |&value: &i64| {
            let enough = self.output(right, least - value);
            let own = self.output(left, value + i64::from(holds));
            Clause::from_slice(&[own.signed(holds), enough.signed(holds)])
        };
        values[first.saturating_sub(1)..=last].iter().map(clause).collect()
    }

    fn digits(&mut self, id: SumId) -> Rc<[Lit]> {
        let Sum { terms, digits, most, .. } = &self.sums[id];
        if let Some(digits) = digits {
            return digits.clone();
        }
        let (terms, width) = (terms.clone(), most.ilog2() + 1);
        let (mut digits, mut carries) = (Vec::new(), VecDeque::new());
        for place in 0..width {
            let mut column = std::mem::take(&mut carries);
            column
                .extend(terms.iter().map(|term| term.test(self, |value| value >> place & 1 == 1)));
            column.retain(|&bit| bit != Lit::FALSE);
            while column.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| column.pop_front().unwrap_or(Lit::FALSE));
                let differ = self.choose(a, !b, b);
                column.push_back(self.choose(differ, !c, c));
                carries.push_back(self.choose(differ, c, a));
            }
            digits.push(column.pop_front().unwrap_or(Lit::FALSE));
        }
        self.sums[id].digits.insert(digits.into()).clone()
    }
}
