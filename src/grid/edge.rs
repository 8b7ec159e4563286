use super::{Cell, Dir, Geometry};

/// What lies between two cells, or between a cell and the outside. It is named by the first of them that is on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub cell: Cell,
    pub side: Dir,
}

/// A point where edges meet: the first of the cells round it, which may be off the board, and its corner.
pub type Corner = (Cell, Dir);

impl Edge {
    /// The cells on its two sides, the upper or left first.
    pub fn cells(self, geometry: Geometry) -> [Cell; 2] {
        let other = geometry.shift(self.cell, self.side);
        if self.side > Dir::ZERO { [self.cell, other] } else { [other, self.cell] }
    }

    /// Its two ends.
    pub fn corners(self, geometry: Geometry) -> impl Iterator<Item = Corner> {
        let ends = geometry.lattice.corners().filter(move |(_, ring)| ring.contains(&self.side));
        ends.map(move |(_, ring)| (geometry.shift(self.cell, ring[0]), ring[1] - ring[0]))
    }
}

impl Geometry {
    /// The edge that a step crosses, if it crosses just one.
    pub fn edge(self, cell: Cell, side: Dir) -> Option<Edge> {
        self.lattice.side_number(side)?;
        let own = Edge { cell, side };
        let other = Edge { cell: self.shift(cell, side), side: -side };
        let order = if side > Dir::ZERO { [own, other] } else { [other, own] };
        order.into_iter().find(|edge| self.contains(edge.cell))
    }

    /// Every edge, in the order of their cells.
    pub fn edges(self) -> impl Iterator<Item = Edge> {
        let sides = move |cell| self.lattice.sides().iter().map(move |&side| Edge { cell, side });
        self.cells().flat_map(sides).filter(move |it| self.edge(it.cell, it.side) == Some(*it))
    }
}

/// A cell, or one of its sides: the smallest thing that a move can change. Sites are numbered cells first, and then
/// side by side.
#[derive(Clone, Copy)]
pub struct Site {
    pub index: usize,
    pub side: Option<Dir>,
}

impl Geometry {
    pub fn site(self, number: usize) -> Site {
        let side = (number / self.area()).checked_sub(1).map(|place| self.lattice.sides()[place]);
        Site { index: number % self.area(), side }
    }

    pub fn site_number(self, Site { index, side }: Site) -> usize {
        index
            + side
                .and_then(|it| self.lattice.side_number(it))
                .map_or(0, |place| (place + 1) * self.area())
    }
}
