//! Records what the rules read, for the [memo](crate::solve::path::memo) to learn from.

use crate::grid::Cell;
use crate::program::pack_cell;
use crate::solve::path::memo::Event;
use crate::solve::path::ranks::Rank;

use super::{FIRST_VAR, State};

impl State<'_> {
    /// Starts to trace the rules on the loaded position.
    pub fn start_trace(&mut self) {
        let cells = self.pieces.cells().iter().map(|&index| self.cell(index as usize));
        self.trace = Some(cells.map(Event::Read).collect());
    }

    #[inline(always)]
    pub fn note(&mut self, event: Event) {
        if let Some(trace) = &mut self.trace {
            std::hint::cold_path();
            trace.push(event);
        }
    }

    #[inline(always)]
    pub fn read(&mut self, cell: i64) {
        self.watch(cell);
        self.note(Event::Read(cell));
    }

    /// Runs something whose reads have no bearing on what follows it.
    #[inline(always)]
    pub fn scope(&mut self, run: impl FnOnce(&mut Self) -> bool) -> bool {
        self.note(Event::Open);
        let holds = run(self);
        self.note(Event::Close);
        holds
    }

    /// A cursor's `var`s are in their ranges just if its cell is on the board, which the cell's look tells.
    #[cold]
    pub(super) fn read_cursor(&mut self) {
        let Some(cursor) = self.variables.cursor else { return };
        let [row, col] = cursor.map(|var| {
            let lowest = *self.puzzle.var_ranges[var].start();
            i32::try_from(self.registers[FIRST_VAR + var].checked_sub(lowest)?)
                .ok()
                .filter(|it| it.unsigned_abs() < 1 << 30)
        });
        match row.zip(col) {
            Some((row, col)) => self.read(pack_cell(Cell::new(row + 1, col + 1))),
            None => self.trace = None,
        }
    }

    /// Whether the position has an *anchor*: a first piece or a cursor, in the scenery of the start.
    #[inline]
    pub fn has_anchor(&self) -> bool {
        self.scenery == 0
            && !self.has_lost_piece
            && (!self.pieces.cells().is_empty() || self.variables.cursor.is_some())
    }

    /// The number of the anchor's cell, if a position has one.
    #[inline(always)]
    pub fn anchor(&self, rank: Rank) -> u32 {
        self.ranks.split(rank).1 as u32 % self.board.len() as u32
    }

    /// The anchor of the loaded position, while the rules are traced.
    #[inline]
    pub fn traced_anchor(&self) -> Option<Cell> {
        self.trace.as_ref().map(|_| self.geometry.cell(self.anchor(self.loaded.rank) as usize))
    }
}
