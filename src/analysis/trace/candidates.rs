//! Lists what could be in a collection.

use itertools::{Itertools, iproduct};

use crate::grid::{Cell, Dir};
use crate::model::{Expr, Op, Operator, Type, Value, Verb};

use super::values::Term;
use super::{MAY_FAIL, TOO_MANY_CASES, Traced, Tracer, WHOLE_BOARD};

/// The most candidates of one collection.
const MAX_CANDIDATES: usize = 50_000;

impl<'a> Tracer<'a> {
    /// The offsets that could be in a set, or `None` if any could.
    pub(super) fn offsets(&mut self, set: &'a Expr) -> Traced<Option<Vec<Dir>>> {
        let (args, geometry) = (&*set.args, self.geometry);
        let offsets = match set.op {
            Op::Single => vec![self.offset(&args[0])?],
            Op::Kinds(kinds)
                if !self.lone.is_empty() && self.alphabet.of_kinds(kinds) == self.lone =>
            {
                // It is where it began, or where it has been put.
                let worlds = self.view.as_deref().into_iter().chain([&self.world]);
                worlds.flat_map(|world| &world.touches).map(|touch| touch.offset).collect()
            }
            Op::Body => self.offset(&args[0]).and_then(|cell| self.body(cell))?,
            Op::Ray | Op::Landings(_) => {
                let (origin, dir) = (self.offset(&args[0])?, self.dir(&args[1])?);
                if set.op == Op::Landings(Verb::Leap) {
                    vec![self.step(origin, dir)?]
                } else {
                    self.ray(origin, dir)?
                }
            }
            Op::Between => self.between(&args[0], &args[1])?,
            Op::Row => return self.line(&args[0], Dir::RIGHT, Dir::DOWN),
            Op::Column => return self.line(&args[0], Dir::DOWN, Dir::RIGHT),
            Op::Spread => {
                let Some(sources) = self.offsets(&args[0])? else { return Ok(None) };
                let dirs = self.dirs(&args[1])?;
                self.spend(sources.len() * dirs.len())?;
                iproduct!(sources, dirs)
                    .map(|(source, dir)| self.step(source, dir))
                    .try_collect()?
            }
            Op::Union => {
                let both = self.offsets(&args[0])?.zip(self.offsets(&args[1])?);
                return Ok(both.map(|(a, b)| [a, b].concat()));
            }
            Op::Intersection => {
                return self
                    .offsets(&args[0])?
                    .map_or_else(|| self.offsets(&args[1]), |found| Ok(Some(found)));
            }
            Op::If => return self.branch(set).and_then(|branch| self.offsets(branch)),
            Op::Local(_) => return self.in_snapshot(set, Self::offsets),
            Op::Mark(mark) if self.puzzle.marks[mark].len() <= 64 => {
                let cells = self.puzzle.marks[mark]
                    .iter()
                    .map(|index| Term::Known(Value::Cell(geometry.cell(index))));
                return Ok(cells.map(|cell| self.offset_of(cell)).try_collect().ok());
            }
            _ => return Ok(None),
        };
        self.spend(offsets.len())?;
        Ok(Some(offsets))
    }

    /// The row or the column with this number, if that is the anchor's own plus a constant.
    fn line(&mut self, number: &'a Expr, along: Dir, across: Dir) -> Traced<Option<Vec<Dir>>> {
        let Term::Linear([rows, cols, shift]) = self.term(number)? else { return Ok(None) };
        if [rows, cols] != [across.rows, across.cols].map(i64::from) || shift.abs() >= 1 << 20 {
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

    fn between(&mut self, a: &'a Expr, b: &'a Expr) -> Traced<Vec<Dir>> {
        let (a, b) = (self.term(a)?, self.term(b)?);
        let Term::Known(Value::Dir(span)) = self.apply(Operator::Subtract, b, a)? else {
            return Err(MAY_FAIL);
        };
        let ((unit, steps), start) = (span.reduced(), self.offset_of(a)?);
        self.spend(steps as usize)?;
        (1..steps).map(|step| self.step(start, unit * step)).collect()
    }

    /// What could be in a collection, in order, or `None` if any cell could.
    pub(super) fn candidates(&mut self, collection: &'a Expr) -> Traced<Option<Vec<Term>>> {
        if collection.ty != Type::Cells {
            return Ok(Some(self.values(collection)?.into_iter().map(Term::Known).collect()));
        }
        Ok(self.offsets(collection)?.map(|offsets| self.in_order(offsets)))
    }

    pub(super) fn bounded_candidates(&mut self, collection: &'a Expr) -> Traced<Vec<Term>> {
        self.candidates(collection)?.ok_or(WHOLE_BOARD)
    }

    /// Every cell that could be on the board.
    pub(super) fn everywhere(&self) -> Traced<Vec<Term>> {
        let (geometry, corner) = (self.geometry, Cell::new(1, 1));
        if geometry.area() * 4 > MAX_CANDIDATES {
            return Err(TOO_MANY_CASES);
        }
        Ok(self.in_order(match self.anchor.or(geometry.wrapping.then_some(corner)) {
            Some(anchor) => geometry.cells().map(|cell| geometry.shortest(cell - anchor)).collect(),
            None => iproduct!(1 - geometry.rows..geometry.rows, 1 - geometry.cols..geometry.cols)
                .map(|(rows, cols)| Dir::new(rows, cols))
                .collect(),
        }))
    }

    fn in_order(&self, mut offsets: Vec<Dir>) -> Vec<Term> {
        offsets.sort_unstable_by_key(|&offset| (self.cell_at(offset).ok(), offset));
        offsets.into_iter().dedup().map(Term::Near).collect()
    }

    pub(super) fn dirs(&mut self, dirs: &'a Expr) -> Traced<Vec<Dir>> {
        Ok(self.values(dirs)?.into_iter().filter_map(Value::as_dir).collect())
    }

    /// The members of a collection that is no set of cells, in order.
    pub(super) fn values(&mut self, collection: &'a Expr) -> Traced<Vec<Value>> {
        let args = &*collection.args;
        let values: Vec<Value> = match &collection.op {
            Op::Directions(dirs) => return Ok(dirs.iter().copied().map(Value::Dir).collect()),
            Op::Tiles(_) => {
                self.ask(|scope| Ok(scope.collection(collection)?.iter(self.geometry).collect()))?
            }
            Op::Range => (self.number(&args[0])?..=self.number(&args[1])?)
                .take(MAX_CANDIDATES)
                .map(Value::Number)
                .collect(),
            Op::Single => vec![self.value(&args[0])?],
            Op::Symmetric => self.dir(&args[0])?.images().map(Value::Dir).into(),
            Op::Union => [self.values(&args[0])?, self.values(&args[1])?].concat(),
            Op::Intersection | Op::Except => {
                let (other, keeps_shared) =
                    (self.values(&args[1])?, collection.op == Op::Intersection);
                self.values(&args[0])?
                    .into_iter()
                    .filter(|value| other.contains(value) == keeps_shared)
                    .collect()
            }
            Op::Pure(operator) => {
                let b = args.get(1).map(|arg| self.value(arg)).transpose()?;
                self.values(&args[0])?
                    .into_iter()
                    .map(|a| operator.apply(a, b.unwrap_or(a)).map_err(|_| MAY_FAIL))
                    .try_collect()?
            }
            Op::Local(_) => self.in_snapshot(collection, Self::values)?,
            _ => self.branch(collection).and_then(|branch| self.values(branch))?,
        };
        self.spend(values.len())?;
        if values.len() < MAX_CANDIDATES {
            Ok(values.into_iter().sorted().dedup().collect())
        } else {
            Err(TOO_MANY_CASES)
        }
    }
}
