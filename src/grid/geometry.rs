use super::{Axis, Cell, Dir, Lattice};

/// The size of a board, the shape of its cells, and whether its edges join. It numbers the cells in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Geometry {
    pub rows: i32,
    pub cols: i32,
    pub wrapping: bool,
    pub lattice: Lattice,
}

impl Geometry {
    /// The most cells on one board.
    pub const MAX_CELLS: usize = 25_000_000;

    pub fn area(self) -> usize {
        self.rows as usize * self.cols as usize
    }

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        (cell.row as u32).wrapping_sub(1) < self.rows as u32
            && (cell.col as u32).wrapping_sub(1) < self.cols as u32
    }

    /// Such as `e4`: the column as letters, and the row counted from the bottom.
    pub fn chess_name(self, cell: Cell) -> String {
        let mut name = (self.rows + 1 - cell.row).to_string();
        let mut col = cell.col;
        while col > 0 {
            name.insert(0, char::from(b'a' + ((col - 1) % 26) as u8));
            col = (col - 1) / 26;
        }
        name
    }

    /// The number of a cell, if it is on the board.
    #[inline]
    pub fn index(self, cell: Cell) -> Option<usize> {
        self.contains(cell).then(|| ((cell.row - 1) * self.cols + cell.col - 1) as usize)
    }

    #[inline]
    pub fn cell(self, index: usize) -> Cell {
        let (index, cols) = (index as u32, self.cols as u32);
        Cell::new((index / cols) as i32 + 1, (index % cols) as i32 + 1)
    }

    /// Every cell in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (1..=self.rows).flat_map(move |row| (1..=self.cols).map(move |col| Cell::new(row, col)))
    }

    /// The number of rows, or of columns.
    pub fn side(self, axis: Axis) -> i32 {
        Dir::new(self.rows, self.cols).along(axis)
    }

    /// The cell numbers of the row or the column with this number.
    pub fn line(self, axis: Axis, number: i64) -> impl Iterator<Item = usize> {
        let (rows, cols) = (self.rows as usize, self.cols as usize);
        let (across, along, length) =
            if axis == Axis::Row { (cols, 1, cols) } else { (1, cols, rows) };
        let length = if (1..=self.side(axis).into()).contains(&number) { length } else { 0 };
        (0..length).map(move |place| (number as usize - 1) * across + place * along)
    }

    /// The board cut into whole lines along a direction, in the order of their first cells.
    pub fn lines(self, dir: Dir) -> Vec<Vec<usize>> {
        let mut is_taken = vec![false; self.area()];
        let mut line = |origin: Cell| {
            let cells = [origin].into_iter().chain(self.ray(origin, dir.max(-dir)));
            let indices = cells.filter_map(|cell| self.index(cell));
            indices.take_while(|&it| !std::mem::replace(&mut is_taken[it], true)).collect()
        };
        self.cells().map(&mut line).filter(|line: &Vec<_>| !line.is_empty()).collect()
    }

    /// The side of a block, unless the length is too small for one.
    pub fn block_side(length: i64) -> Option<usize> {
        usize::try_from(length.min(Self::MAX_CELLS as i64)).ok().filter(|&side| side > 0)
    }

    /// The board cut into blocks from its top left. Those at the far edges may be smaller.
    pub fn blocks(self, rows: usize, cols: usize) -> Vec<Vec<usize>> {
        let (width, across) = (self.cols as usize, (self.cols as usize).div_ceil(cols));
        let mut blocks = vec![Vec::new(); (self.rows as usize).div_ceil(rows) * across];
        for index in 0..self.area() {
            blocks[index / width / rows * across + index % width / cols].push(index);
        }
        blocks
    }

    /// Brings a cell back onto a wrapping board.
    #[inline]
    pub fn wrap(self, cell: Cell) -> Cell {
        if self.wrapping && !self.contains(cell) { self.brought_round(cell) } else { cell }
    }

    #[inline(never)]
    fn brought_round(self, cell: Cell) -> Cell {
        Cell::new(
            (cell.row - 1).rem_euclid(self.rows) + 1,
            (cell.col - 1).rem_euclid(self.cols) + 1,
        )
    }

    /// The cell one step on, which may be off the board.
    #[inline]
    pub fn shift(self, cell: Cell, dir: Dir) -> Cell {
        self.wrap(cell + dir)
    }

    /// The number of the cell one step on, if it is on the board.
    #[inline]
    pub fn neighbour(self, cell: Cell, dir: Dir) -> Option<usize> {
        self.index(self.shift(cell, dir))
    }

    /// The cells from `origin` to the edge, or once round a wrapping board, without `origin`.
    pub fn ray(self, origin: Cell, dir: Dir) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(origin), move |&cell| Some(self.shift(cell, dir)))
            .skip(1)
            .take_while(move |&cell| cell != origin && self.contains(cell))
    }

    /// Where `rotate` takes a cell: to the next `member` on its line, or from the last to the first.
    pub fn next_member(self, index: usize, dir: Dir, member: impl Fn(usize) -> bool) -> usize {
        let members = |dir| {
            self.ray(self.cell(index), dir)
                .filter_map(|cell| self.index(cell))
                .filter(|&it| member(it))
        };
        members(dir).next().or_else(|| members(-dir).last()).unwrap_or(index)
    }

    /// The shortest step that leads to the same cell as `dir`.
    pub fn shortest(self, dir: Dir) -> Dir {
        let nearest =
            |step: i32, size: i32| (step + (size - 1) / 2).rem_euclid(size) - (size - 1) / 2;
        if self.wrapping {
            Dir::new(nearest(dir.rows, self.rows), nearest(dir.cols, self.cols))
        } else {
            dir
        }
    }
}
