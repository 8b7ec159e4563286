//! Pattern databases: exact answers for a few pieces at a time.

use itertools::Itertools;

use crate::analysis::{Compiled, Layout, Symbol, SymbolSet};
use crate::grid::Cell;
use crate::solve::task::Exhausted;
use crate::solve::{Task, in_parallel};

use super::distances::homes;
use super::hauling::{Hauling, LOST};

/// The most entries in one table while it is built, and the most pieces in it.
const MAX_ENTRIES: usize = 1 << 24;
const MAX_GROUP: usize = 6;

#[derive(Default)]
pub struct Patterns {
    sites: Vec<u8>,
    size: usize,
    /// Ways to split distinct pieces into groups. Within one, the groups' moves add up.
    partitions: Vec<Vec<Group>>,
    /// For like pieces: which two, with the agent somewhere, can never both get home.
    pairs: Vec<(Symbol, Symbol, Vec<u8>)>,
    pub listed: SymbolSet,
}

struct Group {
    pieces: Vec<Symbol>,
    /// The fewest moves, wherever the agent is.
    moves: Vec<u8>,
}

impl Patterns {
    /// For `pieces`, of which no move carries two.
    pub fn new(
        compiled: &Compiled,
        pieces: SymbolSet,
        task: &Task,
    ) -> Result<Option<Self>, Exhausted> {
        let Some(hauling) = Hauling::new(compiled, pieces).filter(|hauling| hauling.size() > 1)
        else {
            return Ok(None);
        };
        let mut patterns = Self { size: hauling.size(), ..Self::default() };
        let is_distinct = pieces.iter().all(|symbol| compiled.count(symbol) == 1);
        if is_distinct && pieces.len() > 1 && compiled.uniform_cost().is_some() {
            patterns.partitions = partitions(compiled, &hauling, pieces, task)?;
        }
        for symbol in pieces.iter().filter(|&symbol| compiled.count(symbol) > 1) {
            patterns.pairs.push((
                symbol,
                hauling.agent,
                hauling.solve(compiled, &[symbol; 2], task)?,
            ));
            patterns.listed = SymbolSet::of(hauling.agent);
        }
        let is_useful = patterns.is_additive() || !patterns.pairs.is_empty();
        Ok(is_useful.then_some(Self { sites: hauling.sites, ..patterns }))
    }

    pub fn is_additive(&self) -> bool {
        !self.partitions.is_empty()
    }

    /// `None` for a dead end; otherwise the fewest moves, if the groups tell.
    #[inline]
    pub fn bound(&self, layout: &Layout) -> Option<Option<u64>> {
        let site = |cell: u32| usize::from(self.sites[cell as usize]);
        for (symbol, agent, table) in &self.pairs {
            let agent = site(layout.cells(*agent)[0]);
            let mut pairs = layout.cells(*symbol).iter().tuple_combinations();
            pairs
                .all(|(&a, &b)| table[(site(a) * self.size + site(b)) * self.size + agent] != LOST)
                .then_some(())?;
        }
        let mut best = None;
        for partition in &self.partitions {
            let moves = |group: &Group| {
                group.moves[group
                    .pieces
                    .iter()
                    .fold(0, |place, &piece| place * self.size + site(layout.cells(piece)[0]))]
            };
            best = best.max(Some(
                partition
                    .iter()
                    .map(moves)
                    .map(|moves| (moves != LOST).then_some(u64::from(moves)))
                    .sum::<Option<u64>>()?,
            ));
        }
        Some(best)
    }
}

/// Groups pieces whose homes are close, once in strips of columns and once in strips of rows.
fn partitions(
    compiled: &Compiled,
    hauling: &Hauling,
    pieces: SymbolSet,
    task: &Task,
) -> Result<Vec<Vec<Group>>, Exhausted> {
    let entries = MAX_ENTRIES.min(task.options.memory_limit / 16).max(hauling.size().pow(2));
    let most = (entries.ilog(hauling.size()) as usize - 1).min(MAX_GROUP);
    let home = |symbol| {
        homes(compiled, symbol)
            .first()
            .map_or(Cell::new(1, 1), |&index| compiled.geometry.cell(index))
    };
    let snake = |across: i32, along: i32| {
        ((across - 1) / 2, if (across - 1) / 2 % 2 == 0 { along } else { -along }, across)
    };
    let orders = [false, true].map(|by_rows| {
        pieces
            .iter()
            .sorted_by_key(|&symbol| {
                if by_rows {
                    snake(home(symbol).row, home(symbol).col)
                } else {
                    snake(home(symbol).col, home(symbol).row)
                }
            })
            .collect_vec()
    });
    let groups = orders.iter().flat_map(|order| order.chunks(most)).collect_vec();
    let solve = |pieces: &[Symbol]| {
        let table = hauling.solve(compiled, pieces, task)?;
        Ok(Group {
            pieces: pieces.to_vec(),
            moves: table
                .chunks(hauling.size())
                .map(|by_agent| by_agent.iter().fold(LOST, |a, &b| a.min(b)))
                .collect(),
        })
    };
    let shares =
        in_parallel(groups.chunks(groups.len().div_ceil(task.options.threads.max(1))), |share| {
            share.iter().map(|group| solve(group)).collect_vec()
        });
    let mut by_columns: Vec<Group> = shares.into_iter().flatten().try_collect()?;
    let by_rows = by_columns.split_off(groups.len() / 2);
    Ok(vec![by_columns, by_rows])
}
