//! Bounds for moves that permute the cells: how many wrong tiles one move can mend, and pattern
//! databases of a few tiles each. A goal with alternatives is bounded by the least.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::analysis::{Layout, Permutation, PlanningTask, Region, Symbol, SymbolSet, permutations};
use crate::meter::{Exhausted, Reservation};
use crate::sorting::Ordered;

use super::Precomputation;
use super::pattern_database::{self, LOST, Table};
use super::piece_group::choose;

/// The most moves that are tried in building all the databases, after each precomputation.
const DATABASE_MOVES: [usize; 2] = [600_000, 24_000_000];
/// The most tiles in one database, whose cells fill its key; and the most databases for one goal.
const MAX_TILES: usize = size_of::<u128>();
const MAX_GROUPS: usize = 4;
const BYTES_PER_ENTRY: usize = 80;

pub struct PermutationPdb {
    moves: Vec<Permutation>,
    /// The cells that some move changes.
    cells: Vec<usize>,
    least_cost: u64,
    goals: Vec<Goal>,
}

struct Goal {
    forbidden: Region,
    /// The most wrong tiles that one move puts right.
    most_mended: usize,
    databases: Vec<Database>,
}

/// The fewest moves that bring the tiles of some symbols home, as far back as there was room for.
struct Database {
    symbols: Vec<Symbol>,
    moves: FxHashMap<u128, u8>,
    /// For the positions that it does not have.
    beyond: u8,
    _memory: Reservation,
}

/// Room for so many `entries`, which go to the positions nearest to the goal.
struct Sparse {
    moves: FxHashMap<u128, u8>,
    entries: usize,
}

impl Table for Sparse {
    type Position = u128;
    const STEPS: usize = MAX_TILES;

    fn entry(&mut self, cells: &u128) -> &mut u8 {
        self.moves.entry(*cells).or_insert(LOST)
    }

    fn bytes(&self) -> usize {
        BYTES_PER_ENTRY * self.moves.len()
    }

    fn is_full(&self) -> bool {
        self.moves.len() > self.entries
    }
}

impl PermutationPdb {
    pub fn new(planning: &PlanningTask) -> Option<Self> {
        let moves = permutations(planning)?;
        let is_moved = |&cell: &usize| moves.iter().any(|it| usize::from(it.images[cell]) != cell);
        let cells = (0..planning.start.len()).filter(is_moved).collect_vec();
        let present: SymbolSet = cells.iter().map(|&cell| planning.start[cell]).collect();
        let goal = |forbidden: Region| {
            let mends = |from, to| {
                present.iter().any(|it| forbidden.contains(from, it) && !forbidden.contains(to, it))
            };
            let mended = |it: &Permutation| {
                (0..)
                    .zip(&it.images)
                    .filter(|&(from, &to)| from != usize::from(to) && mends(from, to.into()))
                    .count()
            };
            let most_mended =
                planning.meter.paced(cells.len(), &moves).map(mended).fold(1, usize::max);
            Goal { forbidden, most_mended, databases: Vec::new() }
        };
        let goals = planning.goal.cases().map(goal).collect();
        Some(Self { least_cost: moves.iter().map(|it| it.cost).min()?, moves, cells, goals })
    }

    /// Builds the databases, and returns the symbols that they look at.
    pub fn precompute(
        &mut self,
        planning: &PlanningTask,
        depth: Precomputation,
    ) -> Result<SymbolSet, Exhausted> {
        let room = planning.meter.room() / 4 / BYTES_PER_ENTRY;
        let entries =
            (DATABASE_MOVES[depth as usize] / self.moves.len()).min(room) / self.goals.len();
        let mut listed = SymbolSet::default();
        for place in 0..self.goals.len() {
            let groups = self.groups(planning, &self.goals[place].forbidden, entries);
            for group in &groups {
                let database = Database::new(planning, group, &self.moves, entries / groups.len())?;
                listed = listed | database.symbols.iter().copied().collect();
                self.goals[place].databases.push(database);
            }
        }
        Ok(listed)
    }

    /// The symbols whose cells the goal settles, each with those cells, a database's worth at a time.
    fn groups(
        &self,
        planning: &PlanningTask,
        forbidden: &Region,
        entries: usize,
    ) -> Vec<Vec<(Symbol, Vec<u8>)>> {
        let present = planning.live.filter(|symbol| planning.count(symbol) > 0);
        let permitted = |cell| present.filter(|symbol| !forbidden.contains(cell, symbol));
        let homes = |symbol| {
            let cells = |test: &dyn Fn(SymbolSet) -> bool| {
                (0..planning.start.len())
                    .filter(|&it| test(permitted(it)))
                    .map(|it| it as u8)
                    .collect_vec()
            };
            let choices =
                [cells(&|it| it.contains(symbol)), cells(&|it| it.only() == Some(symbol))];
            Some((
                symbol,
                choices
                    .into_iter()
                    .find(|it| it.len() == planning.count(symbol) && it.len() <= MAX_TILES)?,
            ))
        };
        let (mut groups, mut placings, mut tiles) = (Vec::<Vec<_>>::new(), usize::MAX, 0);
        for (symbol, homes) in planning
            .meter
            .paced(planning.start.len() * present.len(), present.iter())
            .filter_map(homes)
        {
            if placings >= entries / MAX_GROUPS || tiles + homes.len() > MAX_TILES {
                (placings, tiles) = (1, 0);
                groups.push(Vec::new());
            }
            placings = placings
                .saturating_mul(choose(self.cells.len().saturating_sub(tiles), homes.len()));
            tiles += homes.len();
            groups.last_mut().into_iter().for_each(|group| group.push((symbol, homes.clone())));
        }
        groups.truncate(MAX_GROUPS);
        groups
    }

    /// The work of one `bound`.
    pub fn steps(&self) -> usize {
        self.goals.len() * (self.cells.len() + MAX_GROUPS * MAX_TILES) / 2
    }

    /// The least that is still to pay, and the wrong tiles; unless no goal can be met.
    #[inline]
    pub fn bound(&self, layout: &Layout) -> Option<(u64, u64)> {
        let estimate = |goal: &Goal| {
            let is_wrong = |&&cell: &&usize| goal.forbidden.contains(cell, layout.symbols()[cell]);
            let wrong = self.cells.iter().filter(is_wrong).count();
            let fewest = wrong.div_ceil(goal.most_mended);
            let moves = goal
                .databases
                .iter()
                .try_fold(fewest, |most, it| Some(most.max(it.look_up(layout)?.into())))?;
            Some((moves as u64 * self.least_cost, wrong as u64))
        };
        self.goals.iter().filter_map(estimate).min()
    }
}

impl Database {
    fn new(
        planning: &PlanningTask,
        group: &[(Symbol, Vec<u8>)],
        moves: &[Permutation],
        entries: usize,
    ) -> Result<Self, Exhausted> {
        let inverse = |it: &Permutation| {
            (0..=u8::MAX)
                .take(it.images.len())
                .ordered_by(|&cell| it.images[usize::from(cell)])
                .collect_vec()
        };
        let inverses = moves.iter().map(inverse).collect_vec();
        let home = key(group.iter().flat_map(|(_, homes)| homes).copied());
        let predecessors =
            |cells| inverses.iter().map(move |inverse| (moved(cells, group, inverse), true));
        let mut table = Sparse { moves: FxHashMap::default(), entries };
        let beyond =
            pattern_database::build(&mut table, vec![home], predecessors, &planning.meter)?;
        let (symbols, _memory) =
            (group.iter().map(|it| it.0).collect(), planning.meter.reserve(table.bytes())?);
        Ok(Self { symbols, moves: table.moves, beyond, _memory })
    }

    #[inline]
    fn look_up(&self, layout: &Layout) -> Option<u8> {
        let cells =
            self.symbols.iter().flat_map(|&symbol| layout.cells(symbol)).map(|&cell| cell as u8);
        Some(*self.moves.get(&key(cells)).unwrap_or(&self.beyond)).filter(|&moves| moves != LOST)
    }
}

/// The cells of each symbol in turn, rising.
#[inline]
fn key(cells: impl Iterator<Item = u8>) -> u128 {
    let mut bytes = [0; MAX_TILES];
    bytes.iter_mut().zip(cells).for_each(|(byte, cell)| *byte = cell);
    u128::from_le_bytes(bytes)
}

#[inline]
fn moved(key: u128, group: &[(Symbol, Vec<u8>)], images: &[u8]) -> u128 {
    let (old, mut bytes, mut first) = (key.to_le_bytes(), [0; MAX_TILES], 0);
    for (_, homes) in group {
        let mut cells = [u8::MAX; MAX_TILES];
        let places = cells.iter_mut().zip(&old[first..first + homes.len()]);
        places.for_each(|(cell, &old)| *cell = images[usize::from(old)]);
        // Counting the lesser cells sorts them without a branch.
        for &cell in &cells[..homes.len()] {
            bytes[first + usize::from(cells.iter().map(|&it| u8::from(it < cell)).sum::<u8>())] =
                cell;
        }
        first += homes.len();
    }
    u128::from_le_bytes(bytes)
}
