/// It starts afresh once it lists one in so many cells of the board.
const CELLS_PER_ENTRY: usize = 8;
/// On a board of fewer cells, looking at them all is as quick.
const LEAST_AREA: usize = 4096;

/// The cells of a board that have been set since each of some bookmarks. It is off at first, and so is a copy.
#[derive(Debug, Default)]
pub struct Journal {
    room: usize,
    cells: Vec<u32>,
    /// The name of each, and its place among the cells.
    bookmarks: Vec<(usize, usize)>,
}

impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Journal {
    /// One that is on, if the board is large enough.
    pub fn for_area(area: usize) -> Self {
        Self { room: if area < LEAST_AREA { 0 } else { area / CELLS_PER_ENTRY }, ..Self::default() }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.room > 0
    }

    #[inline]
    pub(super) fn note(&mut self, index: usize) {
        if self.cells.len() >= self.room {
            self.bookmarks.clear();
            self.cells.clear();
        } else if !self.bookmarks.is_empty() {
            self.cells.push(index as u32);
        }
    }

    /// Puts the bookmark with this name at the end.
    pub fn bookmark(&mut self, name: usize) {
        self.bookmarks.retain(|it| it.0 != name);
        self.bookmarks.push((name, self.cells.len()));
    }

    /// The cells that have been set since a bookmark, unless it has been dropped.
    pub fn since(&self, name: usize) -> Option<&[u32]> {
        self.bookmarks.iter().find(|it| it.0 == name).map(|it| &self.cells[it.1..])
    }
}
