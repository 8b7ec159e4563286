//! Values that depend on the last position.

use smallvec::{SmallVec, smallvec};

use crate::sorting::Order;

use super::circuit::Circuit;
use super::lit::{Cases, Lit, Members};

impl<T> Cases<T> {
    pub fn one(value: T) -> Self {
        Self(smallvec![(Lit::TRUE, value)])
    }

    pub fn iter(&self) -> std::slice::Iter<'_, (Lit, T)> {
        self.0.iter()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the value passes a test.
    pub fn test(&self, circuit: &mut Circuit, passes: impl Fn(&T) -> bool) -> Lit {
        match &self.0[..] {
            [(_, only)] => passes(only).into(),
            [(lit, a), (_, b)] if passes(a) != passes(b) => lit.signed(passes(a)),
            cases => circuit.switch(cases.iter().map(|(lit, value)| (*lit, passes(value).into()))),
        }
    }

    /// Whether what `test` makes of the value holds.
    pub fn switch(
        &self,
        circuit: &mut Circuit,
        mut test: impl FnMut(&mut Circuit, &T) -> Lit,
    ) -> Lit {
        let arms: SmallVec<[_; 16]> =
            self.iter().map(|(lit, it)| (*lit, test(circuit, it))).collect();
        circuit.switch(arms)
    }

    pub fn map<U: Ord + Clone>(&self, circuit: &mut Circuit, change: impl Fn(&T) -> U) -> Cases<U> {
        Cases::merged(circuit, self.iter().map(|(lit, value)| (*lit, change(value))).collect())
    }
}

impl<T: Ord + Clone> Cases<T> {
    /// In the order of their values, with one case for each.
    pub fn merged(circuit: &mut Circuit, mut cases: SmallVec<[(Lit, T); 2]>) -> Self {
        cases.retain(|case| case.0 != Lit::FALSE);
        circuit.owe(cases.len(), 0);
        if cases.is_sorted_by(|a, b| a.1 < b.1) {
            return Self(cases);
        }
        cases.order_by(|case| case.1.clone());
        let size = cases.len();
        let merge = |alike: &[(Lit, T)]| match size - alike.len() {
            0 => Lit::TRUE,
            1 => !cases[if cases[0].1 == alike[0].1 { size - 1 } else { 0 }].0,
            _ => circuit.or(alike.iter().map(|case| case.0)),
        };
        let groups = cases.chunk_by(|a, b| a.1 == b.1);
        Self(groups.clone().map(merge).zip(groups.map(|alike| alike[0].1.clone())).collect())
    }

    /// When it has this value. The cases must be `merged`.
    pub fn when(&self, value: &T) -> Lit {
        self.0.binary_search_by(|case| case.1.cmp(value)).map_or(Lit::FALSE, |at| self.0[at].0)
    }

    pub fn equals(&self, circuit: &mut Circuit, other: &Self) -> Lit {
        let key = |it: &Self| (it.len(), it.0.first().map(|case| case.0));
        let (few, many) = if key(self) <= key(other) { (self, other) } else { (other, self) };
        few.switch(circuit, |_, value| many.when(value))
    }
}

/// The set with each cell where any of its literals holds.
pub fn united(circuit: &mut Circuit, mut cells: Members) -> Members {
    cells.retain(|member| member.1 != Lit::FALSE);
    circuit.owe(cells.len(), 0);
    if cells.is_sorted_by(|a, b| a.0 < b.0) {
        return cells;
    }
    cells.sort_by_key(|member| member.0);
    let ways = cells.chunk_by(|a, b| a.0 == b.0);
    ways.map(|ways| (ways[0].0, circuit.or(ways.iter().map(|way| way.1)))).collect()
}

/// When a cell is in a set.
pub fn membership(cells: &[(u32, Lit)], index: u32) -> Lit {
    cells.binary_search_by_key(&index, |member| member.0).map_or(Lit::FALSE, |at| cells[at].1)
}
