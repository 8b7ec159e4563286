//! Which literals exclude each other, and groups of them that all do.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::meter::Exhausted;

use super::circuit::Circuit;
use super::lit::Lit;

#[derive(Default)]
pub struct Conflicts {
    pairs: FxHashSet<[Lit; 2]>,
    /// Each is a list of which at most one holds.
    groups: Vec<Vec<Lit>>,
    rivals: FxHashMap<Lit, Rivals>,
}

#[derive(Default)]
struct Rivals {
    single: Vec<Lit>,
    groups: SmallVec<[u32; 4]>,
}

impl Conflicts {
    /// What one pair takes.
    pub const BYTES: usize = 32;

    /// Returns whether it is news.
    pub fn add_pair(&mut self, a: Lit, b: Lit) -> bool {
        let is_new = self.pairs.insert([a.min(b), a.max(b)]);
        for (own, other) in [(a, b), (b, a)].into_iter().filter(|_| is_new) {
            self.rivals.entry(own).or_default().single.push(other);
        }
        is_new
    }

    pub fn add_group(&mut self, lits: &[Lit]) {
        let group = self.groups.len() as u32;
        lits.iter().for_each(|&lit| self.rivals.entry(lit).or_default().groups.push(group));
        self.groups.push(lits.into());
    }

    pub fn has(&self, a: Lit, b: Lit) -> bool {
        let groups = |lit| self.rivals.get(&lit).map_or(&[][..], |it| &it.groups);
        a != b
            && (self.pairs.contains(&[a.min(b), a.max(b)])
                || groups(a).iter().any(|group| groups(b).contains(group)))
    }

    /// Those that a literal excludes, some perhaps twice.
    pub fn rivals(&self, lit: Lit) -> impl Iterator<Item = Lit> {
        let all = self.rivals.get(&lit).into_iter().flat_map(|rivals| {
            let groups = rivals.groups.iter().flat_map(|&group| &self.groups[group as usize]);
            rivals.single.iter().chain(groups)
        });
        all.copied().filter(move |&other| other != lit)
    }

    /// Parts literals into cliques, greedily and in order. No two share one that shared one of
    /// the `earlier`.
    pub fn cover(
        &self,
        lits: &[Lit],
        earlier: &[Vec<Lit>],
        circuit: &Circuit,
    ) -> Result<Vec<Vec<Lit>>, Exhausted> {
        let homes =
            earlier.iter().enumerate().flat_map(|(home, it)| it.iter().map(move |lit| (lit, home)));
        let homes: FxHashMap<_, _> = homes.collect();
        let joins = |a, b| self.has(a, b) && (homes.is_empty() || homes.get(&a) != homes.get(&b));
        // A literal may be counted more than once.
        let mut left = FxHashMap::<Lit, usize>::default();
        lits.iter().for_each(|&lit| *left.entry(lit).or_default() += 1);
        let mut cliques = Vec::new();
        for &first in lits {
            let is_left = |lit: &Lit| left.get(lit).is_some_and(|&times| times > 0);
            if is_left(&first) {
                let rivals = self.rivals(first).collect_vec();
                circuit.spend(16 + 2 * rivals.len())?;
                let rivals = rivals.into_iter().filter(is_left).sorted_unstable().dedup();
                let clique = grown(vec![first], rivals, joins, circuit)?;
                clique.iter().for_each(|&lit| *left.entry(lit).or_default() -= 1);
                cliques.push(clique);
            }
        }
        Ok(cliques)
    }
}

/// A clique, with each candidate in turn that joins all its members.
pub fn grown<T: Copy>(
    mut clique: Vec<T>,
    candidates: impl Iterator<Item = T>,
    joins: impl Fn(T, T) -> bool,
    circuit: &Circuit,
) -> Result<Vec<T>, Exhausted> {
    for candidate in candidates {
        let joined = clique.iter().rev().take_while(|&&member| joins(member, candidate)).count();
        circuit.spend(4 + 4 * joined)?;
        clique.extend((joined == clique.len()).then_some(candidate));
    }
    Ok(clique)
}
