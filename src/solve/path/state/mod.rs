//! The position that compiled rules run on. Each move writes to it, reports its successor, and is taken back.

mod pieces;
mod tracing;
mod trails;

use std::ops::RangeInclusive;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::engine::{Move, Puzzle};
use crate::grid::{Geometry, Tile};
use crate::model::{ActionId, MarkId};
use crate::program::{pack_cell, unpack_cell};

use super::memo::Event;
use super::order::Orders;
use super::ranks::{Rank, Ranks};
use super::sceneries::Sceneries;
use super::shortcuts::Shortcuts;
use super::trail::Trail;
use super::variables::Variables;
use super::weights::LOW_BITS;
use pieces::{PIECE_ROOM, Pieces};

/// The first register is always 0, and the next counts the moves. The third has a bit for each mark that the lone piece's
/// cell has lost. Then come the `var`s.
pub const ZERO: usize = 0;
const LENGTH: usize = 1;
const LOST_MARKS: usize = 2;
pub const FIRST_VAR: usize = 3;
/// The most steps for one position, and so many more for each cell. Rules that take more are better run on planes.
const MOST_STEPS: usize = 100_000;
const MOST_STEPS_PER_CELL: usize = 16;

/// The scenery of every position that is astray.
const ASTRAY: usize = 1;

pub struct State<'t> {
    pub puzzle: &'t Puzzle,
    pub variables: &'t Variables,
    pub geometry: Geometry,
    pub registers: Vec<i64>,
    pub board: Vec<Tile>,
    pub pieces: Pieces,
    pub ranks: Ranks,
    /// The registers that are part of the position, with their ranges.
    vars: Vec<(usize, RangeInclusive<i64>)>,
    counts_length: bool,
    pub sceneries: Sceneries<'t>,
    /// The one whose board this is.
    scenery: usize,
    loaded: Loaded,
    /// With a hazard's tile or a trail, there is only one board. A move that changes the scenery otherwise
    /// leads *astray*, to a position that is not followed further.
    pub hazard: Option<Tile>,
    pub trail: Option<Trail>,
    pub is_astray: bool,
    /// The orders of the cells in which no move, and no read of a trail, has gone back so far.
    pub orders: Orders,
    /// The marks that are lost in the loaded position or by the move at hand, each with its cell.
    pub lost_marks: Vec<(usize, u32)>,
    /// Whether looks tell the values of marks.
    pub has_exact_looks: bool,
    has_lost_piece: bool,
    /// Of the move at hand: each write with the old tile, and each capture's reaction, cell and tile.
    pub log: Vec<(u32, Tile)>,
    pub captures: Vec<(usize, i64, Tile)>,
    changes_scenery: bool,
    /// Whether the move has gone on to another board, so that the log cannot take it back.
    has_left: bool,
    /// The members of the loops that are under way.
    pub stack: Vec<i64>,
    /// By register: the cells of each set that a `let` has named.
    pub snapshots: Vec<Vec<i64>>,
    /// With their weights, and the moves themselves if there is a list for them.
    pub successors: Vec<(Rank, i64)>,
    pub moves: Option<Vec<Move>>,
    pub shortcuts: Shortcuts,
    /// If there is a list for it: what the rules have done. It is dropped if a move would not be alike elsewhere.
    pub trace: Option<Vec<Event>>,
    /// The largest weight of the second objective so far.
    pub most_second: u64,
    pub steps: usize,
    /// Whether the engine might report a mistake here, or something has outgrown its room. All results are then void.
    pub has_failed: bool,
}

#[derive(Default)]
struct Loaded {
    rank: Rank,
    pieces: Pieces,
    /// Up to the last `var`.
    registers: Vec<i64>,
}

impl<'t> State<'t> {
    /// The start, with so many registers. The `accumulators` are left out of the position.
    pub fn new(
        puzzle: &'t Puzzle,
        variables: &'t Variables,
        registers: usize,
        accumulators: &[usize],
        counts_length: bool,
    ) -> Self {
        let (start, area) = (&puzzle.start, puzzle.geometry().area());
        // With a cursor's column first and its row next, they count the cells in reading order.
        let cursor = variables.cursor.into_iter().flatten().rev();
        let own =
            cursor.chain(0..start.vars.len()).unique().filter(|var| !accumulators.contains(var));
        let length = puzzle
            .limit
            .filter(|_| counts_length)
            .map(|limit| (LENGTH, 0..=limit.min(i64::MAX as u64) as i64));
        let vars = own
            .map(|var| (FIRST_VAR + var, puzzle.var_ranges[var].clone()))
            .chain(length)
            .chain(variables.loses_marks.then(|| (LOST_MARKS, 0..=trails::all_marks(puzzle))))
            .collect_vec();
        let first = [&[0; FIRST_VAR], &start.vars[..]].concat();
        // A `var` may start outside its range.
        let values = vars.iter().map(|(register, range)| {
            (*register, first[*register].min(*range.start())..=first[*register].max(*range.end()))
        });
        let mut pieces = Pieces::default();
        start.board.find(variables.pieces).for_each(|index| _ = pieces.insert(index as u32));
        Self {
            puzzle,
            variables,
            geometry: puzzle.geometry(),
            registers: first.iter().copied().pad_using(registers, |_| 0).collect(),
            board: start.board.tiles().to_vec(),
            pieces,
            ranks: Ranks::new(if variables.pieces.is_empty() { 1 } else { area }, area, values),
            vars,
            counts_length,
            sceneries: Sceneries::new(puzzle, variables),
            scenery: 0,
            loaded: Loaded { pieces, registers: first, ..Loaded::default() },
            hazard: None,
            trail: None,
            is_astray: false,
            orders: Orders::NONE,
            lost_marks: Vec::new(),
            has_exact_looks: true,
            has_lost_piece: false,
            log: Vec::new(),
            captures: Vec::new(),
            changes_scenery: false,
            has_left: false,
            stack: Vec::new(),
            snapshots: vec![Vec::new(); registers],
            successors: Vec::new(),
            moves: None,
            shortcuts: Shortcuts::default(),
            trace: None,
            most_second: 0,
            steps: 0,
            has_failed: false,
        }
    }

    #[inline]
    pub fn mark(&self, mark: MarkId, index: usize) -> Option<i64> {
        if !mark.changes {
            return self.puzzle.start.marks[mark.index].get(index);
        }
        let value = self.sceneries.marks(self.scenery)[mark.index].get(index);
        value.filter(|_| !self.lost_marks.contains(&(mark.index, index as u32)))
    }

    /// The same, where the rules care for its value.
    #[inline]
    pub fn mark_value(&mut self, mark: MarkId, index: usize) -> Option<i64> {
        let value = self.mark(mark, index);
        self.trace.take_if(|_| value.is_some() && !self.has_exact_looks);
        value
    }

    /// The value of something that has none.
    #[cold]
    pub fn fail(&mut self) -> i64 {
        self.has_failed = true;
        0
    }

    /// Counts the work of a loop, and returns whether it may go on.
    #[inline]
    pub fn tick(&mut self, steps: usize) -> bool {
        self.steps += steps;
        self.has_failed |= self.steps > MOST_STEPS + MOST_STEPS_PER_CELL * self.board.len();
        !self.has_failed
    }

    /// The number of a packed cell, if it is on the board. It notes that the rules read the cell.
    #[inline(always)]
    pub fn index(&mut self, cell: i64) -> Option<usize> {
        self.read(cell);
        self.geometry.index(unpack_cell(cell))
    }

    #[inline(always)]
    pub fn cell(&self, index: usize) -> i64 {
        pack_cell(self.geometry.cell(index))
    }

    #[inline(always)]
    pub fn write(&mut self, index: usize, new: Tile) {
        let old = std::mem::replace(&mut self.board[index], new);
        if old == new {
            return;
        }
        self.log.push((index as u32, old));
        let (variables, cell) = (self.variables, index as u32);
        match (variables.is_piece(old), variables.is_piece(new)) {
            (true, true) => {}
            (true, false) => {
                self.pieces.remove(cell);
                self.changes_scenery |= new != variables.ground;
            }
            (false, true) => {
                self.has_failed |= !self.pieces.insert(cell);
                self.changes_scenery |= old != variables.ground;
            }
            (false, false) => self.changes_scenery = true,
        }
    }

    /// Goes back to the loaded position.
    #[inline(always)]
    pub fn undo(&mut self) {
        if self.has_left {
            return self.load(self.loaded.rank);
        }
        self.undo_writes();
        self.begin_move();
    }

    #[inline(always)]
    fn undo_writes(&mut self) {
        while let Some((index, old)) = self.log.pop() {
            self.board[index as usize] = old;
        }
        (self.pieces, self.changes_scenery) = (self.loaded.pieces, false);
    }

    #[inline(always)]
    fn begin_move(&mut self) {
        for register in LENGTH..self.loaded.registers.len() {
            self.registers[register] = self.loaded.registers[register];
        }
        self.captures.clear();
        if self.variables.loses_marks {
            self.list_lost_marks();
        }
    }

    #[inline]
    pub fn load(&mut self, rank: Rank) {
        self.lift_pieces();
        let has_one_board = self.has_one_board();
        let (scenery, pieces) = self.ranks.unrank(rank, &mut self.loaded.registers);
        if has_one_board {
            (self.is_astray, self.has_lost_piece) = (scenery == ASTRAY, false);
        } else if scenery != self.scenery {
            self.sceneries.exchange(
                &mut self.board,
                std::mem::replace(&mut self.scenery, scenery),
                scenery,
            );
        }
        for (cell, tile) in pieces {
            if Some(self.board[cell as usize]) == self.hazard {
                self.has_lost_piece = true;
                continue;
            }
            self.board[cell as usize] = tile;
            self.pieces.push(cell);
        }
        (self.loaded.rank, self.loaded.pieces, self.has_left) = (rank, self.pieces, false);
        self.begin_move();
    }

    #[inline(always)]
    fn has_one_board(&self) -> bool {
        self.hazard.is_some() || self.trail.is_some()
    }

    #[inline(always)]
    fn lift_pieces(&mut self) {
        for &cell in self.pieces.cells() {
            self.board[cell as usize] = match self.trail {
                Some(_) => self.variables.scenery(self.puzzle.start.board.tiles()[cell as usize]),
                None => self.variables.ground,
            };
        }
        self.pieces.clear();
    }

    /// Gives these cells to the hazard. A position must be loaded afterwards.
    pub fn spread_hazard(&mut self, cells: &[u32]) {
        self.lift_pieces();
        cells
            .iter()
            .for_each(|&index| self.board[index as usize] = self.hazard.unwrap_or_default());
        self.steps += cells.len();
    }

    /// Takes the hazard back to where it was at the start.
    pub fn rewind_hazard(&mut self) {
        self.lift_pieces();
        let tiles = self.puzzle.start.board.tiles().iter().map(|&it| self.variables.scenery(it));
        self.board = tiles.collect();
    }

    /// Makes the scenic effects of an action, which end its move.
    pub fn go_on_to_sequel(&mut self, action: ActionId) -> Option<()> {
        let before = self.current_scenery()?;
        let (after, written) = self.sceneries.sequel(before, action, &self.board)?;
        let left = self.pieces.cells().iter().filter(|&&cell| !written.contains(cell as usize));
        let left: SmallVec<[_; PIECE_ROOM]> =
            left.map(|&cell| (cell, self.board[cell as usize])).collect();
        let after = *after;
        self.undo_writes();
        self.lift_pieces();
        if after != self.scenery {
            self.sceneries.exchange(
                &mut self.board,
                std::mem::replace(&mut self.scenery, after),
                after,
            );
        }
        for (cell, tile) in left {
            self.board[cell as usize] = tile;
            self.pieces.insert(cell);
        }
        (self.has_left, self.trace) = (true, None);
        Some(())
    }

    /// Ends a move, and returns whether every `var` is in its range.
    #[inline(always)]
    pub fn end_move(&mut self) -> bool {
        self.registers[LENGTH] += i64::from(self.counts_length);
        if self.trace.is_some() {
            self.read_cursor();
        }
        self.vars.iter().all(|(register, range)| {
            (*range.start()..=*range.end()).contains(&self.registers[*register])
        })
    }

    /// That of the position as it stands.
    #[inline(always)]
    pub fn rank(&mut self) -> Rank {
        if let Some(trail) = self.trail {
            self.forget(trail);
        }
        if self.trace.is_some() && (self.changes_scenery || !self.has_anchor()) {
            self.trace = None;
        }
        let rank = self
            .current_scenery()
            .and_then(|it| self.ranks.rank(it, self.pieces.cells(), &self.board, &self.registers));
        rank.unwrap_or_else(|| self.fail() as Rank)
    }

    #[inline(always)]
    fn current_scenery(&mut self) -> Option<usize> {
        if !self.changes_scenery {
            return Some(self.scenery);
        } else if self.has_one_board() {
            return Some(ASTRAY);
        }
        self.sceneries.edited(self.scenery, &self.board, self.log.iter().map(|it| it.0))
    }

    /// The work since it was last asked.
    #[inline]
    pub fn take_steps(&mut self) -> usize {
        std::mem::take(&mut self.steps) + std::mem::take(&mut self.sceneries.steps)
    }

    /// The weights of two objectives as one.
    #[inline]
    pub fn joined(&mut self, first: i64, second: i64) -> Option<i64> {
        self.most_second = self.most_second.max(second.unsigned_abs());
        first.checked_mul(1 << LOW_BITS)?.checked_add(second)
    }

    /// Whether a hub may offer something from here that it has not from a cheaper cell.
    pub fn is_first_at_hub(&mut self, action: ActionId, marks: &[MarkId]) -> bool {
        let Some(cell) = self.lone_piece() else { return true };
        let values = marks.iter().map(|&mark| self.mark(mark, cell as usize)).collect();
        self.shortcuts.enter_hub(self.loaded.rank - cell, action, values)
    }

    /// The track of a slide from a packed cell in a packed direction, if it has one.
    #[inline]
    pub fn track(&mut self, action: ActionId, from: i64, dir: i64) -> Option<usize> {
        let cell = self
            .lone_piece()
            .filter(|&it| self.geometry.index(unpack_cell(from)) == Some(it as usize))?;
        Some(self.shortcuts.track((self.loaded.rank - cell, action, dir), self.board.len()))
    }

    /// Its cell, if shortcuts may be taken for it.
    #[inline]
    fn lone_piece(&self) -> Option<u32> {
        let is_on = self.shortcuts.are_on && !self.has_lost_piece;
        self.pieces.cells().first().copied().filter(|_| is_on && self.pieces.cells().len() == 1)
    }
}
