//! Turns what must hold into plain clauses, and adds what follows from them by counting. A SAT
//! solver cannot count, so those clauses often matter more than all else.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::meter::Exhausted;

use super::circuit::Circuit;
use super::conflicts::{Conflicts, grown};
use super::encoder::State;
use super::formula::{Budget, Formula};
use super::gate::Gate;
use super::lit::{Cases, Clause, Lit};

/// A fact is multiplied out through so many gates, while its clauses have at most so many literals.
const DEPTH: usize = 8;
const WIDTH: usize = 3;
/// That at most one of so many holds is said pair by pair.
const FEW: usize = 16;

/// That at least so many literals hold, or else that fewer do.
struct Count {
    lits: Vec<Lit>,
    least: i64,
    holds: bool,
}

impl<'c> Formula<'c> {
    /// The facts and the circuit's axioms, about a board of these `cells`.
    pub fn new(
        circuit: &'c mut Circuit,
        facts: &[Lit],
        cells: &[Cases<State>],
        budget: Budget,
    ) -> Result<Self, Exhausted> {
        let facts = [facts, &circuit.axioms].concat();
        let (mut formula, mut counts) = (Self::empty(circuit, budget), Vec::new());
        formula.watch(cells.iter().flat_map(Cases::iter).map(|case| case.0));
        for fact in formula.conjuncts(facts)? {
            match formula.count(fact) {
                Some(Count { lits, least: 2, holds: false }) => formula.at_most_one(fact, &lits)?,
                Some(count) => counts.push(count),
                None if formula.is_compound(fact) => formula.multiply_out(&[], fact, DEPTH)?,
                None => formula.establish(fact)?,
            }
        }
        formula.end_small_floods()?;
        formula.add_divisions();
        formula.propagate()?;
        formula.forbid_crossings()?;
        formula.add_permutations(cells)?;
        formula.propagate()?;
        counts.into_iter().try_for_each(|count| formula.add_count(count))?;
        Ok(formula)
    }

    /// Notes the facts and their conjuncts, and returns those that have none.
    fn conjuncts(&mut self, mut pending: Vec<Lit>) -> Result<Vec<Lit>, Exhausted> {
        let mut plain = Vec::new();
        while let Some(fact) = pending.pop() {
            self.circuit.pay(4)?;
            if self.fact(fact) == Lit::FALSE {
                self.require(&[])?;
            } else if fact != Lit::TRUE && self.note_fact(fact) {
                match self.circuit.gate(fact).clone() {
                    Gate::And(inputs) if fact.is_positive() => pending.extend(inputs.iter()),
                    _ => plain.push(fact),
                }
            }
        }
        plain.reverse();
        Ok(plain)
    }

    fn count(&self, lit: Lit) -> Option<Count> {
        let Gate::AtLeast(sum, least) = *self.circuit.gate(lit) else { return None };
        Some(Count { lits: self.circuit.counted(sum)?, least, holds: lit.is_positive() })
    }

    fn is_compound(&self, lit: Lit) -> bool {
        matches!(self.circuit.gate(lit), Gate::And(_) | Gate::Switch(_))
    }

    /// Requires a literal, `unless` one of some others holds.
    fn multiply_out(&mut self, unless: &[Lit], lit: Lit, depth: usize) -> Result<(), Exhausted> {
        for clause in self.circuit.clauses(lit).unwrap_or_default() {
            self.add_fact(unless.iter().copied().chain(clause).collect(), depth - 1)?;
        }
        Ok(())
    }

    fn add_fact(&mut self, mut clause: Clause, depth: usize) -> Result<(), Exhausted> {
        // A conflict says which cells must differ, even if one of its two is ruled out already.
        let is_met = clause.iter().any(|&lit| self.fact(lit) == Lit::TRUE);
        clause.retain(|lit| self.fact(*lit) != Lit::FALSE);
        if let Some(place) = self.inlined(&clause).filter(|_| depth > 0 && !is_met) {
            let compound = clause.swap_remove(place);
            return self.multiply_out(&clause, compound, depth);
        }
        match clause[..] {
            [_, _] if let Some((member, others)) = self.exclusion(&clause).filter(|_| !is_met) => {
                others.into_iter().try_for_each(|other| self.exclude(member, other))
            }
            [a, b] => self.exclude(!a, !b),
            _ => self.require(&clause),
        }
    }

    /// The place of a gate whose own clauses should stand in for it.
    fn inlined(&self, clause: &[Lit]) -> Option<usize> {
        let gate = |lit: Lit| self.circuit.gate(lit);
        let is_or = |&lit: &Lit| {
            !lit.is_positive()
                && matches!(gate(lit), Gate::And(it) if it.len() + clause.len() <= 4 * WIDTH)
        };
        let is_and = |&lit: &Lit| {
            self.is_compound(lit) && (lit.is_positive() || matches!(gate(lit), Gate::Switch(_)))
        };
        let only_and = || clause.iter().positions(is_and).exactly_one().ok();
        clause.iter().position(is_or).or_else(|| only_and().filter(|_| clause.len() <= WIDTH))
    }

    /// Reads "where this holds, at most one of these does", if it is one of them.
    fn exclusion(&self, clause: &[Lit]) -> Option<(Lit, Vec<Lit>)> {
        [0, 1].into_iter().find_map(|place| {
            let mut count =
                self.count(clause[place]).filter(|it| (it.least, it.holds) == (2, false))?;
            let own = count.lits.iter().position(|&lit| lit == !clause[1 - place])?;
            Some((count.lits.remove(own), count.lits))
        })
    }

    fn exclude(&mut self, a: Lit, b: Lit) -> Result<(), Exhausted> {
        self.circuit.owe(16, Conflicts::BYTES);
        if self.conflicts.add_pair(a, b) { self.require(&[!a, !b]) } else { self.circuit.pay(0) }
    }

    fn at_most_one(&mut self, fact: Lit, lits: &[Lit]) -> Result<(), Exhausted> {
        self.circuit.owe(lits.len(), Conflicts::BYTES * lits.len());
        self.conflicts.add_group(lits);
        let open = lits.iter().filter(|&&lit| self.fact(lit) != Lit::FALSE).collect_vec();
        if open.len() > FEW {
            return self.establish(fact);
        }
        open.into_iter().tuple_combinations().try_for_each(|(&a, &b)| self.require(&[!a, !b]))
    }

    /// Claim: a count of literals is a count of the cliques that cover them. Reason: the facts let at
    /// most one of a clique hold. If the count needs every clique, another cover may say more: n queens
    /// have one in each row, and one in each column.
    fn add_count(&mut self, Count { mut lits, least, holds }: Count) -> Result<(), Exhausted> {
        let least = least - lits.iter().filter(|&&lit| self.fixed(lit) == Lit::TRUE).count() as i64;
        lits.retain(|&lit| self.fixed(lit).constant().is_none());
        let first = self.cover(&lits, &[])?;
        let is_tight = |cover: &Vec<_>| holds && cover.len() as i64 <= least;
        let second = is_tight(&first).then(|| self.cover(&lits, &first)).transpose()?;
        for cover in [first].into_iter().chain(second.filter(is_tight)) {
            let cliques = cover.into_iter().map(|clique| self.circuit.or(clique)).collect_vec();
            let enough = self.circuit.count_at_least(&cliques, least);
            self.establish(enough.signed(holds))?;
        }
        Ok(())
    }

    pub fn cover(&self, lits: &[Lit], earlier: &[Vec<Lit>]) -> Result<Vec<Vec<Lit>>, Exhausted> {
        self.conflicts.cover(lits, earlier, self.circuit)
    }

    /// Claim: cells that must all differ, and have only as many values as they are, take each of them.
    /// Reason: each cell takes one value, and no value is taken twice. `add_permutation` checks both
    /// premises, so a wrong guess at a house adds nothing.
    fn add_permutations(&mut self, cells: &[Cases<State>]) -> Result<(), Exhausted> {
        let rivals = self.rival_cells(cells)?;
        let (joins, mut covered) = (|a, b| rivals[&a].contains(&b), FxHashSet::default());
        for (&a, &b) in rivals.iter().flat_map(|(a, others)| others.iter().map(move |b| (a, b))) {
            if a < b && !covered.contains(&(a, b)) {
                let mut house = grown(vec![a, b], rivals[&a].iter().copied(), joins, self.circuit)?;
                house.sort_unstable();
                covered.extend(house.iter().copied().tuple_combinations::<(_, _)>());
                self.circuit.pay(4 * house.len().pow(2) * cells[a].len())?;
                self.add_permutation(house.into_iter().map(|index| &cells[index]).collect())?;
            }
        }
        Ok(())
    }

    /// For each cell of many states, those with which it may not share some state.
    fn rival_cells(
        &mut self,
        cells: &[Cases<State>],
    ) -> Result<BTreeMap<usize, BTreeSet<usize>>, Exhausted> {
        let open = || cells.iter().enumerate().filter(|(_, cases)| cases.len() > 2);
        let owners = open()
            .flat_map(|(index, it)| it.iter().map(move |(lit, state)| (*lit, (index, state))));
        let (owners, mut rivals) = (owners.collect::<FxHashMap<_, _>>(), BTreeMap::new());
        for (index, cases) in open() {
            let alike = cases.iter().flat_map(|(lit, state)| {
                let others = self.conflicts.rivals(*lit).filter_map(|other| owners.get(&other));
                others.filter(move |other| other.1 == state).map(|other| other.0)
            });
            let alike = alike.collect_vec();
            self.circuit.pay(4 * alike.len())?;
            rivals.insert(index, BTreeSet::from_iter(alike));
        }
        Ok(rivals)
    }

    fn add_permutation(&mut self, house: Vec<&Cases<State>>) -> Result<(), Exhausted> {
        let mut places = BTreeMap::<&State, Vec<Lit>>::new();
        for (lit, state) in house.iter().flat_map(|cases| cases.iter()) {
            if self.fixed(*lit) != Lit::FALSE {
                places.entry(state).or_default().push(*lit);
            }
        }
        let is_clique = |lits: &Vec<Lit>| {
            lits.iter().tuple_combinations().all(|(&a, &b)| self.conflicts.has(a, b))
        };
        if places.len() > house.len() || !places.values().all(is_clique) {
            return Ok(());
        }
        if places.len() < house.len() {
            return self.require(&[]);
        }
        places.values().try_for_each(|lits| self.require(lits))
    }
}
