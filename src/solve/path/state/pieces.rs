/// The most pieces at any moment, since a move may make some.
pub const PIECE_ROOM: usize = 6;

/// The cells of the pieces.
#[derive(Clone, Copy, Default)]
pub struct Pieces {
    cells: [u32; PIECE_ROOM],
    count: usize,
}

impl Pieces {
    #[inline]
    pub fn cells(&self) -> &[u32] {
        &self.cells[..self.count]
    }

    /// Adds a cell that is beyond all the others.
    #[inline]
    pub(super) fn push(&mut self, cell: u32) {
        self.cells[self.count] = cell;
        self.count += 1;
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Keeps them rising, and returns whether there was room.
    #[inline]
    pub(super) fn insert(&mut self, cell: u32) -> bool {
        let mut place = self.count;
        if place >= PIECE_ROOM {
            return false;
        }
        while place > 0 && self.cells[place - 1] > cell {
            self.cells[place] = self.cells[place - 1];
            place -= 1;
        }
        (self.cells[place], self.count) = (cell, self.count + 1);
        true
    }

    #[inline]
    pub(super) fn remove(&mut self, cell: u32) {
        for place in 1..self.count {
            if self.cells[place - 1] >= cell {
                self.cells[place - 1] = self.cells[place];
            }
        }
        self.count = self.count.saturating_sub(1);
    }
}
