//! Evaluates the forms that look at a group of cells as a whole: sets of sets, `distinct`,
//! `connected` and `runs`.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::grid::{Cell, CellSet, Edge, Geometry};
use crate::model::{Cells, Dirs, EdgeMark, Expr, List, Number, Sets};
use crate::sorting::Ordered;

use super::{Collection, Scope, Selection, checked};

impl Scope<'_> {
    /// In the order written, and then by their first cells or their marks' values.
    pub fn sets(&mut self, expr: &Expr<Sets>) -> Result<Vec<Selection>> {
        let geometry = self.geometry();
        self.charge(geometry.area(), &expr.span)?;
        let sets = match expr.form() {
            Sets::Local(slot) if let Collection::Sets(sets) = self.snapshot(*slot) => sets.clone(),
            Sets::Local(_) => checked(None),
            Sets::If(choice) => self.branch(choice).and_then(|it| self.sets(it))?,
            Sets::Lines { dirs } => {
                let dirs = self.dirs(dirs)?;
                self.charge(dirs.len() * geometry.area(), &expr.span)?;
                dirs.into_iter()
                    .flat_map(|dir| geometry.lines(dir))
                    .map(Selection::from_iter)
                    .collect()
            }
            Sets::Blocks { rows, cols } => {
                let (rows, cols) = (self.block_side(rows)?, self.block_side(cols)?);
                geometry.blocks(rows, cols).into_iter().map(Selection::from_iter).collect()
            }
            Sets::Each(mark) => Selection::by_value(&self.position.marks[mark.index]),
            Sets::Alike(kinds) => Selection::by_tile(&self.position.board, *kinds),
            Sets::Regions { set, dirs } => {
                let (set, steps) = (self.cell_set(set)?, self.dirs(dirs)?);
                self.charge(set.len() * steps.len(), &expr.span)?;
                self.gates(dirs)?.regions(geometry, set, &steps)
            }
            Sets::Union { left, right } => [self.sets(left)?, self.sets(right)?].concat(),
        };
        let may_repeat = matches!(expr.form(), Sets::Lines { .. } | Sets::Union { .. });
        Ok(if may_repeat { Selection::without_repeats(sets) } else { sets })
    }

    fn block_side(&mut self, side: &Expr<Number>) -> Result<usize> {
        let length = self.number(side)?;
        Geometry::block_side(length).ok_or_else(|| {
            Diagnostic::error(Code::OutOfRange, format!("a block cannot have a side of {length}"))
                .label(&side.span, format!("this is {length}"))
                .help("it needs at least one row and one column")
        })
    }

    /// The cells of a set whose tile is also in another of them.
    pub fn repeats(&mut self, set: &Expr<Cells>) -> Result<Vec<usize>> {
        let (cells, tiles) = (self.cells(set)?, self.position.board.tiles());
        self.charge(cells.len(), &set.span)?;
        let cells = cells.iter().ordered_by(|&index| tiles[index]).collect_vec();
        let alike = cells.chunk_by(|&a, &b| tiles[a] == tiles[b]).filter(|alike| alike.len() > 1);
        Ok(alike.flatten().copied().collect())
    }

    /// If a set is in pieces: the piece with its first cell or all the rest, whichever is less.
    pub fn strays(&mut self, set: &Expr<Cells>, dirs: &Expr<Dirs>) -> Result<CellSet> {
        let cells = self.cell_set(set)?;
        let seed = CellSet::of(self.geometry().area(), cells.iter().next());
        let first = self.flood(seed, &cells, dirs)?;
        let rest = first.clone().complement().intersection(&cells);
        Ok(std::cmp::min_by_key(rest, first, CellSet::len))
    }

    /// The edges of a set, from its plane for each side.
    pub fn edges(&mut self, planes: &[Expr<Cells>]) -> Result<Vec<Edge>> {
        let (geometry, mut edges) = (self.geometry(), Vec::new());
        for (plane, &side) in planes.iter().zip(geometry.lattice.sides()) {
            let cells = self.cells(plane)?;
            self.charge(cells.len(), &plane.span)?;
            let own = cells.iter().map(|index| Edge { cell: geometry.cell(index), side });
            edges.extend(own.filter(|it| geometry.edge(it.cell, side) == Some(*it)));
        }
        Ok(edges.into_iter().ordered().collect())
    }

    /// Those that have a mark, each with its value.
    pub fn marked_edges(&mut self, mark: &EdgeMark) -> Result<Vec<(Edge, i64)>> {
        let (geometry, marks) = (self.geometry(), &self.position.marks);
        let value = |edge: Edge| {
            marks[mark.mark(geometry.lattice, edge.side)?].get(geometry.index(edge.cell)?)
        };
        Ok(self
            .edges(&mark.planes)?
            .into_iter()
            .map(|edge| (edge, value(edge).unwrap_or(0)))
            .collect())
    }

    /// If edges are in pieces: the piece with the first or all the rest, whichever is less.
    pub fn stray_edges(&mut self, planes: &[Expr<Cells>]) -> Result<Vec<Edge>> {
        let (geometry, edges) = (self.geometry(), self.edges(planes)?);
        let ends = edges.iter().flat_map(|&edge| edge.corners(geometry).map(move |it| (it, edge)));
        let (mut meeting, mut joined) = (ends.into_group_map(), FxHashSet::default());
        let mut pending = Vec::from_iter(edges.first().copied());
        while let Some(edge) = pending.pop() {
            joined.insert(edge);
            pending.extend(edge.corners(geometry).filter_map(|it| meeting.remove(&it)).flatten());
        }
        let (first, rest) = edges.into_iter().partition(|edge| joined.contains(edge));
        Ok(std::cmp::min_by_key(rest, first, Vec::len))
    }

    pub fn list(&mut self, expr: &Expr<List>) -> Result<Vec<i64>> {
        match expr.form() {
            List::Local(_) => checked(None),
            List::If(choice) => self.branch(choice).and_then(|it| self.list(it)),
            List::Entry(entry) => Ok(self.entry(entry, &expr.span)?.into()),
            List::Shape { set } => {
                let geometry = self.geometry();
                let cells = self.cells(set)?.iter().map(|it| geometry.cell(it)).collect_vec();
                self.charge(8 * cells.len(), &set.span)?;
                Ok(geometry
                    .lattice
                    .shape(&cells)
                    .iter()
                    .flat_map(|it| [it.rows, it.cols].map(i64::from))
                    .collect())
            }
            List::Runs { set } => {
                let geometry = self.geometry();
                let cells = self.cells(set)?.iter().map(|it| geometry.cell(it)).collect_vec();
                self.charge(cells.len(), &set.span)?;
                match Cell::first_out_of_line(&cells) {
                    Some(cell) => Err(out_of_line([cells[0], cells[1], cell], &set.span)),
                    None => {
                        Ok(cells.chunk_by(|a, b| a.touches(*b)).map(|it| it.len() as i64).collect())
                    }
                }
            }
        }
    }
}

fn out_of_line([a, b, c]: [Cell; 3], place: &Span) -> Diagnostic {
    Diagnostic::error(Code::NoValue, "`runs` takes cells on one line")
        .label(place, format!("this has {a}, {b} and {c}"))
        .help("keep to a line, as in `runs(Full & row(r))`")
}
