//! Evaluates sets of cells: listing the smaller operand, and testing membership in the other.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::diagnostic::Result;
use crate::grid::{Cell, CellSet, Gates, Tile};
use crate::model::{Cells, Dirs, Domain, Expr, Node, OneCell, Slot, Value};
use crate::sorting::Ordered;

use super::checked;
use super::selection::CELLS_PER_STEP;
use super::{Collection, Scope, Selection};

/// So many neighbours of cells are looked at in one step.
const NEIGHBOURS_PER_STEP: usize = 4;
/// Testing so many cells against a gathered set is quicker than listing it.
const FEW_TESTS: usize = 4;

impl Scope<'_> {
    /// Whether a cell is in a set. A cell off the board is in none.
    #[inline(always)]
    pub fn contains(&mut self, set: &Expr<Cells>, cell: Cell) -> Result<bool> {
        let Some(index) = self.geometry().index(cell) else { return Ok(false) };
        if let Cells::Intersection { left, right } = set.form() {
            return Ok(self.holds(left, cell, index)? && self.holds(right, cell, index)?);
        }
        self.holds(set, cell, index)
    }

    /// The commonest sets are tested in line.
    #[inline(always)]
    fn holds(&mut self, set: &Expr<Cells>, cell: Cell, index: usize) -> Result<bool> {
        if let Some(kinds) = set.kinds() {
            Ok(self.seen_at(cell, index).is_some_and(|tile| kinds.contains(tile.kind())))
        } else if let Some(only) = set.single() {
            Ok(self.cell(only)? == cell)
        } else {
            self.holds_cell(set, cell, index)
        }
    }

    fn holds_cell(&mut self, set: &Expr<Cells>, cell: Cell, index: usize) -> Result<bool> {
        self.frame.steps += 1;
        Ok(match set.form() {
            Cells::Kinds(_) | Cells::Single { .. } => self.holds(set, cell, index)?,
            Cells::Union { left, right } => {
                self.holds(left, cell, index)? || self.holds(right, cell, index)?
            }
            Cells::Intersection { .. } => self.contains(set, cell)?,
            Cells::Complement { set } => !self.holds(set, cell, index)?,
            Cells::Mark(mark) => self.position.marks[mark.index].cells().contains(index),
            Cells::Marked { mark, value } => {
                Some(self.number(value)?) == self.position.marks[mark.index].get(index)
            }
            Cells::Holding { tile } => Some(self.tile(tile)?) == self.seen_at(cell, index),
            Cells::Line { axis, number } => self.number(number)? == i64::from(cell.along(*axis)),
            Cells::Leaders => {
                self.puzzle.shapes.body(&self.position.board, cell).next() == Some(cell)
            }
            Cells::Local(slot) => self.selection(*slot).contains(index),
            Cells::Spread { set: inner, dirs }
                if let Some((kinds, dirs)) = inner.kinds().zip(dirs.constant())
                    && self.frame.lifted.is_empty() =>
            {
                self.charge(dirs.len(), &set.span)?;
                let (geometry, tiles) = (self.geometry(), self.position.board.tiles());
                dirs.iter()
                    .filter_map(|&dir| geometry.neighbour(cell, -dir))
                    .any(|it| kinds.contains(tiles[it].kind()))
            }
            Cells::Spread { set: inner, dirs } if is_cheap(inner) => {
                for dir in self.dirs(dirs)? {
                    self.charge(1, &set.span)?;
                    if self.contains(inner, self.geometry().shift(cell, -dir))? {
                        return Ok(true);
                    }
                }
                false
            }
            Cells::If(choice) => self.branch(choice).and_then(|it| self.holds(it, cell, index))?,
            Cells::Gather { slot, domain, body } => self.gathers(*slot, domain, body, cell)?,
            Cells::Landings(piece) if self.is_out_of_line(piece, cell)? => false,
            Cells::Spread { .. }
            | Cells::Ray { .. }
            | Cells::Between { .. }
            | Cells::Region { .. }
            | Cells::Reach { .. }
            | Cells::Body { .. }
            | Cells::Landings(_) => self.cells(set)?.contains(index),
        })
    }

    #[inline]
    fn seen_at(&self, cell: Cell, index: usize) -> Option<Tile> {
        if !self.frame.lifted.is_empty() && self.frame.lifted.contains(&cell) {
            self.puzzle.model.blank
        } else {
            Some(self.position.board.tiles()[index])
        }
    }

    fn selection(&self, slot: Slot) -> &Selection {
        match self.snapshot(slot) {
            Collection::Cells(cells) => cells,
            Collection::Range(_) | Collection::Values(_) | Collection::Sets(_) => checked(None),
        }
    }

    pub fn count(&mut self, set: &Expr<Cells>) -> Result<usize> {
        if let Some(kinds) = set.kinds() {
            return Ok(self.position.board.count(kinds));
        } else if let Cells::Local(slot) = set.form() {
            let cells = self.selection(*slot);
            let (count, work) = (cells.len(), cells.work());
            return self.charge(work, &set.span).map(|()| count);
        }
        let mut count = 0;
        if self.each_neighbour(set, |_| count += 1)? {
            Ok(count)
        } else {
            Ok(self.cells(set)?.len())
        }
    }

    /// Visits the cells of a set if they are some of the neighbours of one cell, and returns whether they are.
    /// Cellular automata do little else, so no list is made.
    #[inline]
    fn each_neighbour(&mut self, set: &Expr<Cells>, mut visit: impl FnMut(Cell)) -> Result<bool> {
        let Cells::Intersection { left, right } = set.form() else { return Ok(false) };
        for (around, other) in [(left, right), (right, left)] {
            if let Cells::Spread { set: centre, dirs: steps } = around.form()
                && let Some(centre) = centre.single()
                && is_cheap(other)
                && !self.geometry().wrapping
            {
                let (centre, dirs) = (self.cell(centre)?, self.dirs(steps)?);
                let is_on_board = self.geometry().contains(centre);
                self.charge(1 + dirs.len(), &steps.span)?;
                for &dir in dirs.iter().filter(|_| is_on_board) {
                    if self.contains(other, centre + dir)? {
                        visit(centre + dir);
                    }
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn cell_set(&mut self, set: &Expr<Cells>) -> Result<CellSet> {
        Ok(self.cells(set)?.into_set(self.geometry().area()))
    }

    pub fn cells(&mut self, set: &Expr<Cells>) -> Result<Selection> {
        let (board, geometry) = (&self.position.board, self.geometry());
        let listed = |cells: &mut dyn Iterator<Item = Cell>| {
            cells.filter_map(|cell| geometry.index(cell)).collect()
        };
        let cells = match set.form() {
            Cells::Single { cell } => {
                return Ok(geometry.index(self.cell(cell)?).into_iter().collect());
            }
            Cells::Kinds(kinds) if self.is_sparse(set) => board.find(*kinds).collect(),
            Cells::Kinds(kinds) => Selection::Many(board.holding(*kinds)),
            Cells::Mark(mark) => Selection::Many(self.position.marks[mark.index].cells().clone()),
            Cells::Marked { mark, .. } if mark.changes => {
                self.filter(self.position.marks[mark.index].cells().iter(), set)?
            }
            Cells::Marked { mark, value } => Selection::Few(
                self.position.marks[mark.index].with_value(self.number(value)?).into(),
            ),
            Cells::Local(slot) => self.selection(*slot).clone(),
            Cells::If(choice) => self.branch(choice).and_then(|branch| self.cells(branch))?,
            Cells::Union { left, right } => {
                self.cells(left)?.union(self.cells(right)?, geometry.area())
            }
            Cells::Intersection { left, right } => {
                let mut near = SmallVec::new();
                match self.each_neighbour(set, |cell| near.extend(geometry.index(cell)))? {
                    true => Selection::listed(near),
                    false => self.intersection(left, right)?,
                }
            }
            Cells::Complement { set } => Selection::Many(self.cell_set(set)?.complement()),
            Cells::Spread { set, dirs } => self.spread(set, dirs)?,
            Cells::Line { axis, number } => geometry.line(*axis, self.number(number)?).collect(),
            Cells::Ray { origin, dir } => {
                listed(&mut geometry.ray(self.cell(origin)?, self.dir(dir)?))
            }
            Cells::Between { from, to } => {
                let (from, to) = (self.cell(from)?, self.cell(to)?);
                self.charge((to - from).reduced().1 as usize, &set.span)?;
                listed(&mut from.between(to))
            }
            Cells::Body { cell } => listed(&mut self.puzzle.shapes.body(board, self.cell(cell)?)),
            Cells::Landings(landings) => listed(&mut self.landings(landings)?.into_iter()),
            Cells::Gather { slot, domain, body } => self.gather(*slot, domain, body)?,
            Cells::Region { cell, dirs } => self.region(cell, dirs)?,
            Cells::Reach { seeds, through, dirs } => {
                let (seeds, through) = (self.cell_set(seeds)?, self.cell_set(through)?);
                Selection::Many(self.flood(seeds, &through, dirs)?)
            }
            Cells::Holding { tile } if self.frame.lifted.is_empty() => {
                self.charge(geometry.area() / 16, &set.span)?;
                Selection::Many(board.holding_tile(self.tile(tile)?))
            }
            Cells::Holding { .. } | Cells::Leaders => self.filter(0..geometry.area(), set)?,
        };
        self.charge(cells.work(), &set.span)?;
        Ok(cells)
    }

    fn intersection(&mut self, a: &Expr<Cells>, b: &Expr<Cells>) -> Result<Selection> {
        // The last cell of a pattern is found like this.
        if let Some(only) = a.single().filter(|_| b.kinds().is_some()) {
            let cell = self.cell(only)?;
            let is_member = self.contains(b, cell)?;
            return Ok(Selection::Few(
                self.geometry().index(cell).filter(|_| is_member).into_iter().collect(),
            ));
        }
        let is_first = if is_gathered(a) == is_gathered(b) {
            self.is_sparse(a) || !self.is_sparse(b)
        } else {
            is_gathered(b)
        };
        let (few, other) = if is_first { (a, b) } else { (b, a) };
        let cells = self.cells(few)?;
        let has_no_bits = matches!(other.form(), Cells::Holding { .. } | Cells::Leaders);
        if is_cheap(other) && (has_no_bits || self.is_sparse(few))
            || is_gathered(other) && cells.len() <= FEW_TESTS
        {
            return self.filter(cells.iter(), other);
        }
        Ok(cells.intersection(self.cells(other)?))
    }

    /// Whether listing a set costs much less than the board's area.
    fn is_sparse(&self, set: &Expr<Cells>) -> bool {
        match set.form() {
            Cells::Single { .. }
            | Cells::Ray { .. }
            | Cells::Between { .. }
            | Cells::Body { .. }
            | Cells::Landings(_)
            | Cells::Line { .. } => true,
            Cells::Kinds(kinds) => {
                self.position.board.count(*kinds) * CELLS_PER_STEP < self.geometry().area()
            }
            Cells::Marked { mark, .. } => !mark.changes,
            Cells::Local(slot) => matches!(self.selection(*slot), Selection::Few(_)),
            Cells::Spread { set, .. } => self.is_sparse(set),
            Cells::Union { left, right } => self.is_sparse(left) && self.is_sparse(right),
            Cells::Intersection { left, right } => self.is_sparse(left) || self.is_sparse(right),
            Cells::If(choice) => self.is_sparse(&choice.then) && self.is_sparse(&choice.otherwise),
            Cells::Gather { .. }
            | Cells::Complement { .. }
            | Cells::Mark(_)
            | Cells::Holding { .. }
            | Cells::Region { .. }
            | Cells::Reach { .. }
            | Cells::Leaders => false,
        }
    }

    pub(super) fn filter(
        &mut self,
        indices: impl Iterator<Item = usize>,
        set: &Expr<Cells>,
    ) -> Result<Selection> {
        let mut kept = SmallVec::new();
        for index in indices {
            self.charge(1, &set.span)?;
            if self.contains(set, self.geometry().cell(index))? {
                kept.push(index);
            }
        }
        Ok(Selection::Few(kept))
    }

    fn spread(&mut self, set: &Expr<Cells>, dirs: &Expr<Dirs>) -> Result<Selection> {
        let (cells, dirs) = (self.cells(set)?, self.dirs(dirs)?);
        self.charge(cells.work() * dirs.len() / NEIGHBOURS_PER_STEP, &set.span)?;
        Ok(cells.spread(self.geometry(), &dirs))
    }

    fn gather(&mut self, slot: Slot, domain: &Domain, body: &Expr<Cells>) -> Result<Selection> {
        let (members, mut cells) =
            (self.collection(domain)?, CellSet::empty(self.geometry().area()));
        for member in members.iter(self.geometry()) {
            self.frame.bind_member(slot, &members, member);
            cells.extend(self.cells(body)?.iter());
        }
        Ok(Selection::Many(cells))
    }

    /// Whether `body` has a cell for some member of a domain.
    fn gathers(
        &mut self,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Cells>,
        cell: Cell,
    ) -> Result<bool> {
        if let Some(dirs) = domain.constant_dirs() {
            self.charge(dirs.len(), &body.span)?;
            for &dir in dirs {
                self.frame.bind(slot, Value::Dir(dir));
                if self.contains(body, cell)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        let members = self.collection(domain)?;
        for member in members.iter(self.geometry()) {
            self.charge(1, &body.span)?;
            self.frame.bind_member(slot, &members, member);
            if self.contains(body, cell)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn region(&mut self, cell: &Expr<OneCell>, dirs: &Expr<Dirs>) -> Result<Selection> {
        let start = self.geometry().index(self.cell(cell)?);
        let tiles = self.position.board.tiles();
        if let Some(cells) =
            start.map(|start| self.small_region(start, dirs)).transpose()?.flatten()
        {
            return Ok(Selection::Few(cells.into_iter().ordered().collect()));
        }
        let (seed, tile) = (CellSet::of(tiles.len(), start), start.map(|index| tiles[index]));
        let alike =
            |word, cells| CellSet::filter_word(word, cells, |index| Some(tiles[index]) == tile);
        Ok(Selection::Many(self.flood_where(seed, dirs, alike)?))
    }

    /// A region cell by cell, if that is quicker than a pass over the words of the board.
    fn small_region(
        &mut self,
        start: usize,
        steps: &Expr<Dirs>,
    ) -> Result<Option<IndexSet<usize, FxBuildHasher>>> {
        const AREA_PER_CELL: usize = 512;
        let (geometry, tiles) = (self.geometry(), self.position.board.tiles());
        let most = tiles.len() / AREA_PER_CELL;
        if most == 0 || matches!(steps.form(), Dirs::Gated { .. }) {
            return Ok(None);
        }
        let (dirs, mut cells) = (self.dirs(steps)?, IndexSet::from_iter([start]));
        for place in 0..most {
            let Some(&index) = cells.get_index(place) else { return Ok(Some(cells)) };
            self.charge(dirs.len(), &steps.span)?;
            let around =
                dirs.iter().filter_map(|&dir| geometry.neighbour(geometry.cell(index), dir));
            cells.extend(around.filter(|&next| tiles[next] == tiles[start]));
        }
        Ok(None)
    }

    pub(super) fn connected(
        &mut self,
        [start, end, through]: [&Expr<Cells>; 3],
        dirs: &Expr<Dirs>,
    ) -> Result<bool> {
        let (start, end) = (self.cell_set(start)?, self.cell_set(end)?);
        let through = self.cell_set(through)?.union(&end);
        Ok(!self.flood(start, &through, dirs)?.intersection(&end).is_empty())
    }

    /// The seeds, and all that can be reached from them over the cells of `through`.
    pub(super) fn flood(
        &mut self,
        seeds: CellSet,
        through: &CellSet,
        dirs: &Expr<Dirs>,
    ) -> Result<CellSet> {
        self.flood_where(seeds, dirs, |word, cells| cells & through.words()[word])
    }

    fn flood_where(
        &mut self,
        seeds: CellSet,
        steps: &Expr<Dirs>,
        open: impl Fn(usize, u64) -> u64,
    ) -> Result<CellSet> {
        let (dirs, gates) = (self.dirs(steps)?, self.gates(steps)?);
        let open = |dir, word, cells: u64| open(word, cells & gates.word(dir, word));
        seeds.flooded(self.geometry(), &dirs, open, |work| self.charge(work, &steps.span))
    }

    pub(super) fn gates(&mut self, steps: &Expr<Dirs>) -> Result<Gates> {
        let Dirs::Gated { gates, .. } = steps.form() else { return Ok(Gates::default()) };
        gates
            .iter()
            .map(|(dir, set)| Ok((*dir, self.cell_set(set)?)))
            .collect::<Result<_>>()
            .map(Gates)
    }
}

/// Whether a set ends in a union over a loop, as the cells that pieces attack do.
fn is_gathered(set: &Expr<Cells>) -> bool {
    match set.form() {
        Cells::Union { right, .. } | Cells::Intersection { right, .. } => is_gathered(right),
        form => matches!(form, Cells::Gather { .. }),
    }
}

/// Whether one cell can be tested without listing the set.
fn is_cheap(set: &Expr<Cells>) -> bool {
    match set.form() {
        Cells::Kinds(_)
        | Cells::Mark(_)
        | Cells::Marked { .. }
        | Cells::Holding { .. }
        | Cells::Single { .. }
        | Cells::Line { .. }
        | Cells::Leaders
        | Cells::Local(_) => true,
        Cells::Union { left, right } | Cells::Intersection { left, right } => {
            is_cheap(left) && is_cheap(right)
        }
        Cells::Complement { set } | Cells::Spread { set, .. } => is_cheap(set),
        Cells::If(choice) => {
            is_cheap(&choice.then) && is_cheap(&choice.otherwise) && !choice.test.reads_position()
        }
        Cells::Gather { .. }
        | Cells::Ray { .. }
        | Cells::Between { .. }
        | Cells::Region { .. }
        | Cells::Reach { .. }
        | Cells::Body { .. }
        | Cells::Landings(_) => false,
    }
}
