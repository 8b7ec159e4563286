//! Whether two sets have one shape: some turn, flip and shift lays one exactly on the other.

use itertools::{Itertools, iproduct};

use crate::grid::{Cell, Dir};
use crate::solve::sat::Halt;
use crate::solve::sat::cases::membership;
use crate::solve::sat::lit::{Lit, Members};

use super::Encoder;

/// The most pairs of cells, one that may be in each set.
const MAX_PAIRS: usize = 4096;

impl Encoder<'_> {
    pub(super) fn same_shape(&mut self, a: &Members, b: &Members) -> Result<Lit, Halt> {
        if a.len() * b.len() > MAX_PAIRS {
            return Err("a `shape` may have too many cells".into());
        }
        let (geometry, origin) = (self.geometry(), Cell::new(0, 0));
        let step = |member: &(u32, Lit)| geometry.cell(member.0 as usize) - origin;
        let mut ways = vec![self.circuit.and(a.iter().chain(b).map(|member| !member.1))];
        // A cell that is surely in the first set must land on the second.
        let sure = a.iter().position(|member| member.1 == Lit::TRUE);
        for turn in 0..2 * geometry.lattice.sides().len() {
            let turned: Vec<Dir> =
                a.iter().filter_map(|it| geometry.lattice.images(step(it)).nth(turn)).collect();
            let anchors = sure.map_or(&turned[..], |place| &turned[place..=place]);
            for shift in iproduct!(anchors, b).map(|(&own, other)| step(other) - own).unique() {
                let targets = turned
                    .iter()
                    .map(|&it| geometry.index(origin + it + shift).map(|it| it as u32))
                    .collect_vec();
                let pairs = targets.iter().zip(a).map(|(target, own)| {
                    (own.1, target.map_or(Lit::FALSE, |it| membership(b, it)))
                });
                let rest = b
                    .iter()
                    .filter(|it| !targets.contains(&Some(it.0)))
                    .map(|it| (Lit::FALSE, it.1));
                let same = pairs
                    .chain(rest)
                    .map(|(own, other)| self.circuit.choose(own, other, !other))
                    .collect_vec();
                ways.push(self.circuit.and(same));
                self.circuit.pay(a.len() + b.len())?;
            }
        }
        Ok(self.circuit.or(ways))
    }
}
