//! How far the pieces of one conserved symbol are from the cells where the goal lets them stand,
//! if nothing that can move is in their way. From a cell with no distance, a piece is lost.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::{GroundOperator, Layout, PlanningTask, Symbol, SymbolSet};
use crate::grid::{Cell, Dir};
use crate::meter::Reservation;
use crate::solve::buckets::Buckets;
use crate::sorting::Ordered;

use super::assignment::{self, FAR};

/// The most homes that are told apart, and the most steps in working out all the tables.
const MAX_HOMES: usize = assignment::MAX_SIZE;
const MAX_WORK: usize = 100_000_000;

pub struct Distances {
    pub symbol: Symbol,
    /// How many distances each cell has: one to each home, or just one to the nearest.
    homes: usize,
    table: Vec<u32>,
    _memory: Reservation,
}

/// A stencil that carries a piece, with the offsets that the piece leaves and arrives at.
pub type Carrier = (usize, Dir, Dir);

impl Distances {
    /// For the pieces that the goal does not allow everywhere.
    pub fn additive(planning: &PlanningTask) -> Vec<Self> {
        let carried = additive_carriers(planning, planning.goal.forbidden.symbols()).into_iter();
        carried.filter_map(|(symbol, carriers)| Self::new(planning, symbol, &carriers)).collect()
    }

    /// Unless there is no room for the table.
    fn new(planning: &PlanningTask, symbol: Symbol, carriers: &[Carrier]) -> Option<Self> {
        let (homes, area) = (homes(planning, symbol), planning.start.len());
        let is_affordable = homes.len() * area * carriers.len() <= MAX_WORK / 10;
        let is_matched =
            planning.count(symbol) > 1 && (1..=MAX_HOMES).contains(&homes.len()) && is_affordable;
        if !is_matched {
            let _memory = planning.meter.reserve(size_of::<u32>() * area).ok()?;
            let table = to_nearest(planning, symbol, carriers, &homes);
            return Some(Self { symbol, homes: 1, table, _memory });
        }
        let _memory = planning.meter.reserve(2 * size_of::<u32>() * area * homes.len()).ok()?;
        let tables =
            homes.iter().map(|&home| to_nearest(planning, symbol, carriers, &[home])).collect_vec();
        let table = (0..area).flat_map(|index| tables.iter().map(move |table| table[index]));
        Some(Self { symbol, homes: homes.len(), table: table.collect(), _memory })
    }

    /// The work of one `bound`.
    pub fn steps(&self, planning: &PlanningTask) -> usize {
        let count = planning.count(self.symbol);
        if self.homes == 1 { count } else { count * self.homes * (2 + count / 4) }
    }

    /// The least that bringing every piece home costs, unless it cannot be done.
    #[inline]
    pub fn bound(&self, layout: &Layout) -> Option<u64> {
        let cells = layout.cells(self.symbol).iter().map(|&cell| cell as usize);
        if self.homes == 1 {
            return cells
                .map(|cell| {
                    Some(self.table[cell]).filter(|&distance| distance != FAR).map(u64::from)
                })
                .sum();
        }
        let rows: SmallVec<[&[u32]; MAX_HOMES]> =
            cells.map(|cell| &self.table[cell * self.homes..][..self.homes]).collect();
        assignment::cheapest(&rows)
    }
}

/// The cells where a piece of this symbol can be when the goal is met.
pub fn homes(planning: &PlanningTask, symbol: Symbol) -> Vec<usize> {
    let permitted = planning.goal.forbidden.cells(symbol).clone().complement();
    planning
        .meter
        .paced(1, permitted.iter())
        .filter(|&index| planning.reachable().at(index).contains(symbol))
        .collect()
}

/// As many of the conserved `symbols` as can be had with no stencil carrying two. Those that few
/// stencils carry come first, so a gap does not crowd out the tiles.
pub fn additive_carriers(
    planning: &PlanningTask,
    symbols: SymbolSet,
) -> Vec<(Symbol, Vec<Carrier>)> {
    let pieces = (planning.conserved() & planning.changing() & symbols).iter();
    let carried = pieces.filter_map(|symbol| Some((symbol, carriers(planning, symbol)?)));
    let carried = planning.meter.paced(planning.stencils.len(), carried);
    let mut carried =
        carried.ordered_by(|(symbol, it)| (it.len(), planning.count(*symbol))).collect_vec();
    let (mut is_charged, mut work) = (vec![false; planning.stencils.len()], 0);
    carried.retain(|(_, carriers)| {
        work += carriers.len() * planning.start.len();
        let is_free = work <= MAX_WORK && carriers.iter().all(|carrier| !is_charged[carrier.0]);
        carriers.iter().for_each(|carrier| is_charged[carrier.0] |= is_free);
        is_free
    });
    carried
}

/// The stencils that carry a symbol, unless one carries several.
fn carriers(planning: &PlanningTask, symbol: Symbol) -> Option<Vec<Carrier>> {
    let travels = planning.stencils.iter().map(|stencil| stencil.travel(symbol)).enumerate();
    let carrier = |(id, [from, to]): (usize, [SmallVec<[Dir; 2]>; 2])| {
        (from.len() == 1).then(|| (id, from[0], to[0]))
    };
    travels.filter(|(_, [from, _])| !from.is_empty()).map(carrier).collect()
}

/// Dijkstra's algorithm, backward from the homes.
pub fn to_nearest(
    planning: &PlanningTask,
    symbol: Symbol,
    carriers: &[Carrier],
    homes: &[usize],
) -> Vec<u32> {
    let geometry = planning.geometry;
    let reachable = planning.reachable();
    let mut queue = Buckets::new();
    let mut distances = vec![FAR; planning.start.len()];
    for &home in homes {
        distances[home] = 0;
        queue.push(0, home as u32);
    }
    let (anywhere, placed) = by_arrival(planning, carriers);
    while let Some((distance, index)) = queue.pop()
        && planning.meter.spend(1 + anywhere.len()).is_ok()
    {
        let cell = geometry.cell(index as usize);
        for &(stencil, from, to) in anywhere.iter().chain(placed.get(&cell).into_iter().flatten()) {
            let operator = GroundOperator::new(stencil, geometry.shift(cell, -to));
            let further = (u64::from(distance) + planning.stencil(operator).cost)
                .min(u64::from(FAR) - 1) as u32;
            let Some(source) = geometry.neighbour(operator.anchor, from) else { continue };
            if further < distances[source]
                && reachable.at(source).contains(symbol)
                && planning.fits(operator, reachable)
            {
                distances[source] = further;
                queue.push(further, source as u32);
            }
        }
    }
    distances
}

/// The carriers that have many anchors, and the others by the cell that they bring a piece to.
fn by_arrival(
    planning: &PlanningTask,
    carriers: &[Carrier],
) -> (Vec<Carrier>, FxHashMap<Cell, Vec<Carrier>>) {
    let (mut anywhere, mut placed) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    for &carrier in carriers {
        match planning.stencils[carrier.0]
            .anchors
            .as_ref()
            .and_then(|it| it.iter().exactly_one().ok())
        {
            Some(anchor) => {
                let arrival = planning.geometry.shift(planning.geometry.cell(anchor), carrier.2);
                placed.entry(arrival).or_default().push(carrier)
            }
            None => anywhere.push(carrier),
        }
    }
    (anywhere, placed)
}
