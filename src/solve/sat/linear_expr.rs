//! Numbers that depend on the last position. They stay sums for as long as they can.

use std::ops::RangeInclusive;

use smallvec::smallvec;

use super::Halt;
use super::circuit::Circuit;
use super::gate::Term;
use super::lit::{Cases, Lit};

/// The most that the terms may add up to, so that no sum of two amounts overflows.
const MAX_SPREAD: i128 = 1 << 60;
/// The most values that are listed.
const MAX_VALUES: usize = 4096;
/// A number has too many values, or too large ones.
pub const TOO_MANY_VALUES: &str = "a number that depends on the board has too many values";

#[derive(Clone, Debug, Default)]
pub struct LinearExpr {
    /// The least that it can be, and how much more.
    pub least: i128,
    spread: i128,
    pub terms: Vec<Term>,
}

impl From<i64> for LinearExpr {
    fn from(number: i64) -> Self {
        Self { least: number.into(), ..Self::default() }
    }
}

impl LinearExpr {
    /// Of `merged` cases.
    pub fn of(mut cases: Cases<i64>) -> Result<Self, Halt> {
        let (least, most) = (cases.0[0].1, cases.0[cases.len() - 1].1);
        let spread = i128::from(most) - i128::from(least);
        if spread == 0 {
            return Ok(least.into());
        }
        (spread <= MAX_SPREAD).then_some(()).ok_or(TOO_MANY_VALUES)?;
        cases.0.iter_mut().for_each(|case| case.1 -= least);
        Ok(Self { least: least.into(), spread, terms: vec![cases] })
    }

    /// How many of some literals hold.
    pub fn count(lits: impl IntoIterator<Item = Lit>) -> Self {
        let mut count = Self::default();
        for lit in lits {
            match lit.constant() {
                Some(holds) => count.least += i128::from(holds),
                None => count.terms.push(Cases(smallvec![(!lit, 0), (lit, 1)])),
            }
        }
        Self { spread: count.terms.len() as i128, ..count }
    }

    pub fn most(&self) -> i128 {
        self.least + self.spread
    }

    /// Whether all its values fit in 64 bits.
    pub fn is_in_range(&self) -> bool {
        i64::try_from(self.least).is_ok() && i64::try_from(self.most()).is_ok()
    }

    pub fn constant(&self) -> Option<i64> {
        self.least.try_into().ok().filter(|_| self.terms.is_empty())
    }

    pub fn plus(mut self, other: Self) -> Result<Self, Halt> {
        (self.least, self.spread) = (self.least + other.least, self.spread + other.spread);
        self.terms.extend(other.terms);
        if self.spread <= MAX_SPREAD { Ok(self) } else { Err(TOO_MANY_VALUES.into()) }
    }

    pub fn minus(self, other: Self) -> Result<Self, Halt> {
        self.plus(other.times(-1)?)
    }

    pub fn times(mut self, factor: i64) -> Result<Self, Halt> {
        let spread = self.spread * i128::from(factor).abs();
        (spread <= MAX_SPREAD).then_some(()).ok_or(TOO_MANY_VALUES)?;
        let least = if factor < 0 { self.most() } else { self.least } * i128::from(factor);
        self.terms.retain(|_| factor != 0);
        for Cases(cases) in &mut self.terms {
            if factor < 0 {
                cases.reverse();
            }
            let first = cases[0].1;
            cases.iter_mut().for_each(|case| case.1 = (case.1 - first) * factor);
        }
        Ok(Self { least, spread, terms: self.terms })
    }

    /// Itself where a literal holds, and otherwise 0.
    pub fn only_if(self, circuit: &mut Circuit, test: Lit) -> Result<Self, Halt> {
        if let Some(holds) = test.constant() {
            return Ok(if holds { self } else { Self::default() });
        }
        let least = i64::try_from(self.least).map_err(|_| TOO_MANY_VALUES)?;
        let mut terms = self.terms;
        // The constant goes into the first term, which keeps a single number in one piece.
        terms.extend(terms.is_empty().then(|| Cases::one(0)));
        terms[0].0.iter_mut().for_each(|case| case.1 = case.1.saturating_add(least));
        terms.into_iter().try_fold(Self::default(), |sum, term| {
            let cases = term.iter().map(|&(lit, value)| (circuit.and([lit, test]), value));
            let cases = cases.chain([(!test, 0)]).collect();
            sum.plus(Self::of(Cases::merged(circuit, cases))?)
        })
    }

    pub fn at_least(&self, circuit: &mut Circuit, bound: i128) -> Lit {
        circuit.at_least(&self.terms, (bound - self.least).clamp(0, self.spread + 1) as i64)
    }

    pub fn at_most(&self, circuit: &mut Circuit, bound: i128) -> Lit {
        !self.at_least(circuit, bound + 1)
    }

    pub fn less_than(self, circuit: &mut Circuit, other: Self) -> Result<Lit, Halt> {
        Ok(match other.constant() {
            Some(bound) => !self.at_least(circuit, bound.into()),
            None => other.minus(self)?.at_least(circuit, 1),
        })
    }

    pub fn equals(self, circuit: &mut Circuit, other: Self) -> Result<Lit, Halt> {
        let gap = if self.terms.is_empty() { other.minus(self) } else { self.minus(other) }?;
        let wanted = (-gap.least).clamp(-1, gap.spread + 1) as i64;
        Ok(match &gap.terms[..] {
            [only] => only.when(&wanted),
            [a, b] => a.switch(circuit, |_, value| b.when(&(wanted - value))),
            _ => gap.is_within(circuit, &(0..=0)),
        })
    }

    pub fn is_within(&self, circuit: &mut Circuit, range: &RangeInclusive<i64>) -> Lit {
        let (low, high) = (*range.start(), *range.end());
        let ends = [self.at_least(circuit, low.into()), self.at_most(circuit, high.into())];
        circuit.and(ends)
    }

    /// Every value that it may have, rising.
    pub fn values(&self, circuit: &mut Circuit) -> Result<Vec<i64>, Halt> {
        let values = circuit.values(&self.terms).filter(|it| it.len() <= MAX_VALUES);
        let values = values.filter(|_| self.is_in_range()).ok_or(TOO_MANY_VALUES)?;
        Ok(values.iter().map(|value| value + self.least as i64).collect())
    }

    pub fn cases(&self, circuit: &mut Circuit) -> Result<Cases<i64>, Halt> {
        if let Some(number) = self.constant() {
            return Ok(Cases::one(number));
        }
        let values = self.values(circuit)?.into_iter();
        let when = |value: i64| match &self.terms[..] {
            [only] => (only.when(&(value - self.least as i64)), value),
            _ => (self.is_within(circuit, &(value..=value)), value),
        };
        Ok(Cases(values.map(when).collect()))
    }
}
