//! Lists what could be in a collection.

use itertools::{Itertools, iproduct};

use crate::grid::{Axis, Cell, Dir};
use crate::ir::{Expr, Op, Scalars};
use crate::model::{Type, Value, Verb};
use crate::sorting::Order as _;

use super::term::Term;
use super::{TOO_MANY_CASES, Traced, Tracer, WHOLE_BOARD};

/// The most candidates of one collection.
const MAX_CANDIDATES: usize = 50_000;
/// The cells of a mark are listed if there are no more than this.
const FEW_MARKS: usize = 64;
/// A row or a column further than this from the anchor is not listed.
const FARTHEST_LINE: i64 = 1 << 20;

impl Tracer<'_> {
    /// The offsets that could be in a set, or `None` if any could.
    pub(super) fn offsets(&mut self, set: &Expr) -> Traced<Option<Vec<Dir>>> {
        let geometry = self.geometry;
        let offsets = match set.op() {
            Op::Single(cell) => vec![self.offset(cell)?],
            Op::Kinds(kinds)
                if !self.lone.is_empty() && self.alphabet.of_kinds(*kinds) == self.lone =>
            {
                // It is where it began, or where it has been put.
                let states = self.view.as_deref().into_iter().chain([&self.state]);
                states.flat_map(|state| &state.effects).map(|effect| effect.offset).collect()
            }
            Op::Body(cell) => self.offset(cell).and_then(|cell| self.body(cell))?,
            Op::Ray { origin, dir } => {
                let (origin, dir) = (self.offset(origin)?, self.dir(dir)?);
                self.ray(origin, dir)?
            }
            Op::Landings(piece) => {
                let (origin, dir) = (self.offset(&piece.from)?, self.dir(&piece.dir)?);
                self.course(piece.verb, origin, dir)?
            }
            Op::Between { from, to } => self.between(from, to)?,
            Op::Line { axis, number } => return self.line(*axis, number),
            Op::Spread { set, dirs } => {
                let Some(sources) = self.offsets(set)? else { return Ok(None) };
                let dirs = self.dirs(dirs)?;
                self.spend(sources.len() * dirs.len())?;
                iproduct!(sources, dirs)
                    .map(|(source, dir)| self.step(source, dir))
                    .try_collect()?
            }
            Op::Union(left, right) => {
                let sides = self.offsets(left)?.zip(self.offsets(right)?);
                return Ok(sides.map(|(a, b)| [a, b].concat()));
            }
            Op::Intersection(left, right) => {
                return self.offsets(left)?.map_or_else(|| self.offsets(right), |it| Ok(Some(it)));
            }
            Op::If(choice) => return self.branch(choice).and_then(|it| self.offsets(it)),
            Op::Local(slot, _) => return self.in_snapshot(*slot, Self::offsets),
            Op::Marked { mark, .. }
                if let marked = self.puzzle.start.marks[mark.index].cells()
                    && !mark.changes
                    && marked.len() <= FEW_MARKS =>
            {
                let cells =
                    marked.iter().map(|index| Term::Known(Value::Cell(geometry.cell(index))));
                return Ok(cells.map(|cell| self.offset_of(cell)).try_collect().ok());
            }
            _ => return Ok(None),
        };
        self.spend(offsets.len())?;
        Ok(Some(offsets))
    }

    /// The row or the column with this number, if that is the anchor's own plus a constant.
    fn line(&mut self, axis: Axis, number: &Expr) -> Traced<Option<Vec<Dir>>> {
        let (along, across) =
            if axis == Axis::Row { (Dir::RIGHT, Dir::DOWN) } else { (Dir::DOWN, Dir::RIGHT) };
        let Term::Linear([rows, cols, shift]) = self.amount(number)? else { return Ok(None) };
        if [rows, cols] != [across.rows, across.cols].map(i64::from) || shift.abs() >= FARTHEST_LINE
        {
            return Ok(None);
        }
        let start = across * shift as i32;
        let offsets = [vec![start], self.ray(start, along)?, self.ray(start, -along)?].concat();
        self.spend(offsets.len())?;
        Ok(Some(offsets))
    }

    /// As many steps as could be on the board, even from just off it, and never back to the origin.
    pub(super) fn ray(&self, origin: Dir, dir: Dir) -> Traced<Vec<Dir>> {
        let fits = |step: i32, size: i32| {
            (size - 1).checked_div(step.abs()).unwrap_or(i32::MAX) as usize + 1
        };
        let most = if self.geometry.wrapping {
            usize::MAX
        } else {
            fits(dir.rows, self.geometry.rows).min(fits(dir.cols, self.geometry.cols))
        };
        let cells =
            std::iter::successors(Some(self.step(origin, dir)?), |&cell| self.step(cell, dir).ok());
        let ray =
            cells.take(most.min(MAX_CANDIDATES)).take_while(|&cell| cell != origin).collect_vec();
        if ray.len() < MAX_CANDIDATES { Ok(ray) } else { Err(TOO_MANY_CASES) }
    }

    /// The cells at which a piece could stop.
    pub(super) fn course(&self, verb: Verb, from: Dir, dir: Dir) -> Traced<Vec<Dir>> {
        if verb == Verb::Leap { Ok(vec![self.step(from, dir)?]) } else { self.ray(from, dir) }
    }

    fn between(&mut self, a: &Expr, b: &Expr) -> Traced<Vec<Dir>> {
        let (a, b) = (self.place(a)?, self.place(b)?);
        let ((unit, steps), start) = (self.way(b, a)?.reduced(), self.offset_of(a)?);
        self.spend(steps as usize)?;
        (1..steps).map(|step| self.step(start, unit * step)).collect()
    }

    /// What could be in a collection, in order, or `None` if any cell could.
    pub(super) fn candidates(&mut self, domain: &Expr) -> Traced<Option<Vec<Term>>> {
        if domain.ty() == Type::Cells {
            return Ok(self
                .offsets(domain)?
                .map(|offsets| self.in_order(offsets).map(Term::Near).collect()));
        }
        if domain.ty() == Type::Sets {
            return Err(WHOLE_BOARD);
        }
        let members = self.plain_members(domain)?;
        let members =
            members.iter(self.geometry).take(MAX_CANDIDATES).map(Term::Known).collect_vec();
        self.spend(members.len())?;
        if members.len() < MAX_CANDIDATES { Ok(Some(members)) } else { Err(TOO_MANY_CASES) }
    }

    /// The same, with every cell if any could be.
    pub(super) fn all_candidates(&mut self, domain: &Expr) -> Traced<Vec<Term>> {
        self.candidates(domain)?.map_or_else(|| self.everywhere(), Ok)
    }

    pub(super) fn bounded_offsets(&mut self, set: &Expr) -> Traced<Vec<Dir>> {
        let offsets = self.offsets(set)?.ok_or(WHOLE_BOARD)?;
        Ok(self.in_order(offsets).collect())
    }

    /// Every cell that could be on the board.
    pub(super) fn everywhere(&self) -> Traced<Vec<Term>> {
        let (geometry, corner) = (self.geometry, Cell::new(1, 1));
        if geometry.area() * 4 > MAX_CANDIDATES {
            return Err(TOO_MANY_CASES);
        }
        let offsets = match self.anchor.or(geometry.wrapping.then_some(corner)) {
            Some(anchor) => geometry.cells().map(|cell| geometry.shortest(cell - anchor)).collect(),
            None => iproduct!(1 - geometry.rows..geometry.rows, 1 - geometry.cols..geometry.cols)
                .map(|(rows, cols)| Dir::new(rows, cols))
                .collect(),
        };
        Ok(self.in_order(offsets).map(Term::Near).collect())
    }

    fn in_order(&self, mut offsets: Vec<Dir>) -> impl Iterator<Item = Dir> + use<> {
        offsets.order_by(|&offset| (self.cell_at(offset).ok(), offset));
        offsets.into_iter().dedup()
    }
}
