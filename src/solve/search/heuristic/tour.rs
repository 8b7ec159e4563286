//! A bound for a lone piece that must visit some cells, as when it picks things up: the shortest tour of those that are
//! left, if nothing that can move is in its way. The Held-Karp algorithm tabulates that for every set of them.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::analysis::{CellEffect, Layout, PlanningTask, Symbol, SymbolSet};
use crate::meter::Reservation;

use super::assignment::FAR;
use super::distances::{additive_carriers, homes, to_nearest};

/// The table doubles with each stop.
const STOPS: RangeInclusive<usize> = 2..=15;
/// Where stops lie closer than this, how many are left is nearly as good a bound.
const CELLS_PER_STOP: usize = 4;

pub struct Tour {
    pub visitor: Symbol,
    stops: Vec<Stop>,
    /// By a set of stops, and by the one of them that the visitor is at: the cost of visiting the rest and going home.
    costs: Vec<u32>,
    _memory: Reservation,
}

/// A cell that holds what the goal forbids, until the visitor comes there.
struct Stop {
    cell: usize,
    symbol: Symbol,
    distances: Vec<u32>,
}

impl Tour {
    pub fn new(planning: &PlanningTask) -> Option<Self> {
        let visitor = planning.lone_movers().only()?;
        let cells = stops(planning, visitor)?;
        let (_, carriers) = additive_carriers(planning, SymbolSet::of(visitor)).pop()?;
        let entries = cells.len() << cells.len();
        let _memory = planning
            .meter
            .reserve(size_of::<u32>() * (entries + cells.len() * planning.start.len()))
            .ok()?;
        planning.meter.spend(entries * cells.len() / 8).ok()?;
        let to = |cells: &[usize]| to_nearest(planning, visitor, &carriers, cells);
        let stop = |cell| Stop { cell, symbol: planning.start[cell], distances: to(&[cell]) };
        let stops = cells.into_iter().map(stop).collect_vec();
        Some(Self {
            visitor,
            costs: held_karp(&stops, &to(&homes(planning, visitor))),
            stops,
            _memory,
        })
    }

    /// The work of one `bound`.
    pub fn steps(&self) -> usize {
        2 * self.stops.len()
    }

    /// The least that is still to pay, unless some stop cannot be reached.
    #[inline]
    pub fn bound(&self, layout: &Layout) -> Option<u64> {
        let left = || {
            self.stops.iter().enumerate().filter(|(_, it)| layout.symbols()[it.cell] == it.symbol)
        };
        let costs =
            &self.costs[left().map(|(place, _)| 1 << place).sum::<usize>() * self.stops.len()..];
        let cell = layout.cells(self.visitor)[0] as usize;
        let least = left().map(|(place, stop)| sum(stop.distances[cell], costs[place])).min();
        Some(least.unwrap_or(0)).filter(|&it| it != FAR).map(u64::from)
    }
}

/// The cells to visit, if their number is right for a table.
fn stops(planning: &PlanningTask, visitor: Symbol) -> Option<Vec<usize>> {
    let needs_visit = |symbol| {
        let spares = |it: &CellEffect| [symbol, visitor].contains(&it.map.apply(symbol));
        let mut writes = planning.stencils.iter().flat_map(|it| it.writes());
        writes.all(|effect| !effect.changed().contains(symbol) || spares(effect))
    };
    let forbidden = &planning.goal.forbidden;
    let used_up =
        (forbidden.symbols() & planning.shrinking).filter(|it| !planning.growing.contains(it));
    let symbols = Some(used_up.filter(needs_visit)).filter(|it| !it.is_empty())?;
    let cells =
        forbidden.members(&planning.start).filter(|&it| symbols.contains(planning.start[it]));
    let cells = cells.take(STOPS.end() + 1).collect_vec();
    (STOPS.contains(&cells.len()) && cells.len() * CELLS_PER_STOP <= planning.start.len())
        .then_some(cells)
}

fn held_karp(stops: &[Stop], to_home: &[u32]) -> Vec<u32> {
    let count = stops.len();
    let members = |set: usize| (0..count).filter(move |place| set >> place & 1 == 1);
    let mut costs = vec![FAR; count << count];
    for set in 1..1 << count {
        for first in members(set) {
            let (rest, cell) = (set & !(1 << first), stops[first].cell);
            let by = |next: usize| sum(stops[next].distances[cell], costs[rest * count + next]);
            costs[set * count + first] = members(rest).map(by).min().unwrap_or(to_home[cell]);
        }
    }
    costs
}

/// A sum that is too large is rounded down, and is never taken for a way that cannot be gone.
#[inline]
fn sum(a: u32, b: u32) -> u32 {
    if a == FAR || b == FAR { FAR } else { a.saturating_add(b).min(FAR - 1) }
}
