//! Pattern databases: exact answers for a few pieces at a time.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::{Layout, PlanningTask, Symbol, SymbolSet};
use crate::grid::Cell;
use crate::meter::{Exhausted, Reservation};
use crate::solve::{Task, in_parallel};
use crate::sorting::Ordered;

use super::Precomputation;
use super::abstraction::Abstraction;
use super::distances::homes;
use super::pattern_database::LOST;
use super::piece_group::{MAX_PIECES, PieceGroup, choose};

/// The most entries in one table of distinct pieces, and in one of like pieces after each precomputation.
const DISTINCT_ENTRIES: usize = 1 << 24;
const ALIKE_ENTRIES: [usize; 2] = [60_000, 8_000_000];
/// The most subsets of like pieces that are looked up for one position.
const MAX_SUBSETS: usize = 130;

pub struct Databases {
    abstraction: Abstraction,
    /// Ways to split distinct pieces into groups, each with its fewest moves wherever the agent is.
    partitions: Vec<Vec<Database>>,
    /// For each symbol of several pieces, the fewest moves for any few of them and the agent.
    subsets: Vec<Database>,
}

struct Database {
    pattern: PieceGroup,
    moves: Vec<u8>,
    _memory: Reservation,
}

impl Databases {
    /// For `pieces`, of which no move carries two.
    pub fn new(
        planning: &PlanningTask,
        pieces: SymbolSet,
        depth: Precomputation,
        task: &Task,
    ) -> Result<Option<Self>, Exhausted> {
        let Some(abstraction) =
            Abstraction::new(planning, pieces).filter(|abstraction| abstraction.size() > 1)
        else {
            return Ok(None);
        };
        let is_distinct =
            pieces.len() > 1 && pieces.iter().all(|symbol| planning.count(symbol) == 1);
        let is_split =
            depth == Precomputation::Thorough && is_distinct && planning.uniform_cost().is_some();
        let partitions =
            if is_split { partitions(planning, &abstraction, pieces, task)? } else { Vec::new() };
        let mut subsets = Vec::new();
        for symbol in pieces.iter() {
            let live = abstraction.live_sites(planning, symbol);
            let count = planning.count(symbol);
            let entries = ALIKE_ENTRIES[depth as usize].min(task.options.memory_limit / 16);
            let fits = |&size: &usize| {
                choose(live.len(), size).saturating_mul(abstraction.size()) <= entries
                    && choose(count, size) <= MAX_SUBSETS
            };
            if let Some(size) = (2..=count.min(MAX_PIECES)).rfind(fits) {
                let pattern = PieceGroup::alike(symbol, size, &live);
                let (moves, _memory) = abstraction.solve(planning, &pattern)?;
                subsets.push(Database { moves, pattern, _memory });
            }
        }
        Ok((is_split || !subsets.is_empty()).then_some(Self { abstraction, partitions, subsets }))
    }

    /// The work of looking one position up.
    pub fn steps(&self) -> usize {
        2 * self.subsets.len() * MAX_SUBSETS + self.partitions.iter().flatten().count() * MAX_PIECES
    }

    pub fn agent(&self) -> Symbol {
        self.abstraction.agent
    }

    /// The ways to place so many distinct pieces.
    pub fn arrangements(&self, pieces: usize) -> u64 {
        (1..=self.abstraction.size() as u64).rev().take(pieces).fold(1, u64::saturating_mul)
    }

    /// Whether every piece's moves are counted, which leaves distances nothing to add.
    pub fn is_additive(&self) -> bool {
        !self.partitions.is_empty()
    }

    /// The fewest moves that are left, unless the position is a dead end.
    #[inline]
    pub fn moves(&self, layout: &Layout) -> Option<u64> {
        let sites =
            |symbol| layout.cells(symbol).iter().map(|&cell| self.abstraction.sites[cell as usize]);
        let site = |symbol| self.abstraction.sites[layout.cells(symbol)[0] as usize];
        let alive = |moves: u8| (moves != LOST).then_some(u64::from(moves));
        let mut most = 0;
        for database in &self.subsets {
            let sites: SmallVec<[u8; 32]> = sites(database.pattern.symbols[0]).collect();
            let look_up = |place: usize| {
                database
                    .moves
                    .get(place * self.abstraction.size() + usize::from(site(self.agent())))
                    .copied()
                    .unwrap_or(LOST)
            };
            let pieces = database.pattern.symbols.len();
            most = most.max(alive(worst_subset(&database.pattern, &sites, pieces, 0, &look_up))?);
        }
        for partition in &self.partitions {
            let mut sum = 0;
            for Database { pattern, moves, .. } in partition {
                let pieces = pattern.symbols.iter().enumerate();
                let place: usize =
                    pieces.map(|(piece, &symbol)| pattern.weight(piece, site(symbol))).sum();
                sum += alive(moves[place])?;
            }
            most = most.max(sum);
        }
        Some(most)
    }
}

/// The highest entry over all ways to choose `left` more of these rising sites.
fn worst_subset(
    pattern: &PieceGroup,
    sites: &[u8],
    left: usize,
    place: usize,
    look_up: &impl Fn(usize) -> u8,
) -> u8 {
    let mut worst = 0;
    for last in left - 1..sites.len() {
        let place = place + pattern.weight(left - 1, sites[last]);
        worst = worst.max(if left == 1 {
            look_up(place)
        } else {
            worst_subset(pattern, &sites[..last], left - 1, place, look_up)
        });
    }
    worst
}

/// Groups pieces whose homes are close, once in strips of columns and once in strips of rows.
fn partitions(
    planning: &PlanningTask,
    abstraction: &Abstraction,
    pieces: SymbolSet,
    task: &Task,
) -> Result<Vec<Vec<Database>>, Exhausted> {
    let entries =
        DISTINCT_ENTRIES.min(task.options.memory_limit / 16).max(abstraction.size().pow(2));
    let most = (entries.ilog(abstraction.size()) as usize - 1).min(MAX_PIECES);
    let home = |symbol| {
        homes(planning, symbol)
            .first()
            .map_or(Cell::new(1, 1), |&index| planning.geometry.cell(index))
    };
    let in_strips = |turn: fn(Cell) -> (i32, i32)| {
        let snake = |(across, along): (i32, i32)| {
            let strip = (across - 1) / 2;
            (strip, if strip % 2 == 0 { along } else { -along }, across)
        };
        pieces.iter().ordered_by(|&symbol| snake(turn(home(symbol)))).collect_vec()
    };
    let by_columns = in_strips(|cell| (cell.col, cell.row));
    let by_rows = in_strips(|cell| (cell.row, cell.col));
    let groups = by_columns.chunks(most).chain(by_rows.chunks(most)).collect_vec();
    let solve = |symbols: &&[Symbol]| {
        let pattern = PieceGroup::distinct(symbols, abstraction.size());
        let (table, mut _memory) = abstraction.solve(planning, &pattern)?;
        let least = |by_agent: &[u8]| by_agent.iter().copied().fold(LOST, u8::min);
        let moves = table.chunks(abstraction.size()).map(least).collect_vec();
        _memory.set(moves.len())?;
        Ok(Database { pattern, moves, _memory })
    };
    let shares = groups.chunks(groups.len().div_ceil(task.options.threads.max(1)));
    let mut first: Vec<Database> =
        in_parallel(shares, |share| share.iter().map(solve).collect_vec())
            .into_iter()
            .flatten()
            .try_collect()?;
    let second = first.split_off(groups.len() / 2);
    Ok(vec![first, second])
}
