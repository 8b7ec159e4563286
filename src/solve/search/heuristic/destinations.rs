//! A bound for a goal that can be met in several places: the least, over its cases, of how far the
//! cells that need a piece are from the nearest such piece.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::analysis::{Layout, PlanningTask, Region, Symbol, SymbolSet};
use crate::meter::Reservation;

use super::distances::{additive_carriers, to_nearest};

/// A distance that cannot be gone. Sums stop here too.
const FAR: u16 = u16::MAX;
/// The most distances in all the tables.
const MAX_ENTRIES: usize = 1 << 24;

pub struct Destinations {
    cases: usize,
    needs: Vec<Demand>,
    _memory: Reservation,
}

/// One cell of each case that needs a piece of a symbol.
struct Demand {
    symbol: Symbol,
    /// By the piece's cell, and then by case; 0 for a case that has no such need.
    distances: Vec<u16>,
}

impl Destinations {
    pub fn new(planning: &PlanningTask) -> Option<Self> {
        (!planning.goal.alternatives.is_empty()).then_some(())?;
        let (cases, area) = (planning.goal.cases().collect_vec(), planning.start.len());
        let wanted = cases.iter().map(|case| sole_symbols(planning, case)).collect_vec();
        let symbols = wanted.iter().flatten().map(|need| need.1).collect();
        let (mut needs, mut _memory) = (Vec::new(), Reservation::new(&planning.meter));
        for (symbol, carriers) in additive_carriers(planning, symbols) {
            let mut tables = FxHashMap::default();
            for place in 0..planning.count(symbol) {
                let homes = wanted
                    .iter()
                    .map(|case| Some(case.iter().filter(|it| it.1 == symbol).nth(place)?.0))
                    .collect_vec();
                if homes.iter().all(Option::is_none)
                    || (needs.len() + 1) * area * cases.len() > MAX_ENTRIES
                {
                    break;
                }
                _memory.add(size_of::<u16>() * area * cases.len()).ok()?;
                for &home in homes.iter().flatten() {
                    tables
                        .entry(home)
                        .or_insert_with(|| to_nearest(planning, symbol, &carriers, &[home]));
                }
                let distance = |cell: usize, home: &Option<usize>| {
                    home.map_or(0, |home| narrowed(tables[&home][cell]))
                };
                let distances =
                    (0..area).cartesian_product(&homes).map(|(cell, home)| distance(cell, home));
                needs.push(Demand { symbol, distances: distances.collect() });
            }
        }
        (!needs.is_empty()).then_some(Self { cases: cases.len(), needs, _memory })
    }

    pub fn symbols(&self) -> SymbolSet {
        self.needs.iter().map(|need| need.symbol).collect()
    }

    /// The work of one `bound`.
    pub fn steps(&self) -> usize {
        self.needs.len() * (2 + self.cases / 16)
    }

    /// The least that is still to pay, unless no case can be met.
    #[inline]
    pub fn bound(&self, layout: &Layout) -> Option<u64> {
        const LANES: usize = 32;
        let mut least = u32::MAX;
        for first in (0..self.cases).step_by(LANES) {
            let (count, mut sums) = (LANES.min(self.cases - first), [0u32; LANES]);
            for Demand { symbol, distances } in &self.needs {
                let mut nearest = [FAR; LANES];
                for &cell in layout.cells(*symbol) {
                    let row = &distances[cell as usize * self.cases + first..][..count];
                    nearest
                        .iter_mut()
                        .zip(row)
                        .for_each(|(nearest, &own)| *nearest = own.min(*nearest));
                }
                let add = |(sum, near): (&mut u32, u16)| {
                    *sum = if near == FAR { u32::MAX } else { sum.saturating_add(near.into()) }
                };
                sums.iter_mut().zip(nearest).for_each(add);
            }
            least = sums.into_iter().fold(least, u32::min);
        }
        (least < u32::MAX).then_some(least.into())
    }
}

fn narrowed(distance: u32) -> u16 {
    if distance == u32::MAX { FAR } else { distance.min((FAR - 1).into()) as u16 }
}

/// The cells that may hold only one symbol, each with that.
fn sole_symbols(planning: &PlanningTask, forbidden: &Region) -> Vec<(usize, Symbol)> {
    let sole =
        |index| planning.reachable().at(index).filter(|it| !forbidden.contains(index, it)).only();
    planning
        .meter
        .paced(4, 0..planning.start.len())
        .filter_map(|index| Some((index, sole(index)?)))
        .collect()
}
