//! Traces collections. A set is never built: its *candidates* are listed, and each is tested.

use itertools::{Itertools, iproduct};

use crate::analysis::SymbolSet;
use crate::engine::{Walk, landings};
use crate::grid::{Content, Dir, Part};
use crate::model::{Expr, Op, Operator, Type, Value, Verb};

use super::values::Term;
use super::{Binding, Halt, MAY_FAIL, TOO_MANY_CASES, Traced, Tracer};

/// The most candidates of one collection.
const MAX_CANDIDATES: usize = 50_000;
const WHOLE_BOARD: Halt = Halt::Unsupported("looks at the whole board");

impl<'a> Tracer<'a> {
    pub(super) fn is(&mut self, value: Term, collection: &'a Expr) -> Traced<bool> {
        if collection.ty == Type::Cells {
            return self.contains(collection, self.offset_of(value)?);
        }
        let value = self.known(value)?;
        match (&collection.op, value) {
            (Op::Range, Value::Number(number)) => Ok((self.number(&collection.args[0])?
                ..=self.number(&collection.args[1])?)
                .contains(&number)),
            _ => Ok(self.values(collection)?.contains(&value)),
        }
    }

    pub(super) fn contains(&mut self, set: &'a Expr, offset: Dir) -> Traced<bool> {
        let (args, all) = (&*set.args, self.alphabet.all);
        let is_member = match set.op {
            Op::Kinds(kinds) => return Ok(self.appears_as(offset, self.alphabet.of_kinds(kinds))),
            Op::Holding => {
                return self
                    .tile(&args[0])
                    .map(|tile| self.appears_as(offset, self.alphabet.of_tile(tile)));
            }
            Op::Union => {
                return Ok(self.contains(&args[0], offset)? || self.contains(&args[1], offset)?);
            }
            Op::Intersection => {
                return Ok(self.contains(&args[0], offset)? && self.contains(&args[1], offset)?);
            }
            Op::Complement => {
                return Ok(self.holds(offset, all) && !self.contains(&args[0], offset)?);
            }
            Op::If => return self.branch(set).and_then(|branch| self.contains(branch, offset)),
            Op::Local(_) => {
                return self.in_snapshot(set, |tracer, set| tracer.contains(set, offset));
            }
            Op::Leaders => {
                return Ok(self.holds(
                    offset,
                    all.filter(|symbol| self.leads(self.alphabet.content(symbol).part)),
                ));
            }
            Op::Landings(verb) => return self.lands(verb, args, offset),
            Op::Mark(mark) => self
                .geometry
                .index(self.cell_at(offset)?)
                .is_some_and(|index| self.puzzle.marks[mark].contains(index)),
            Op::Row | Op::Column => {
                let (field, here) = (
                    if set.op == Op::Row { Operator::Row } else { Operator::Col },
                    Term::Near(offset),
                );
                let (own, wanted) = (self.apply(field, here, here)?, self.term(&args[0])?);
                self.apply(Operator::Equal, own, wanted)? == Term::Known(Value::Truth(true))
            }
            Op::Spread => {
                let sources: Vec<_> = self
                    .dirs(&args[1])?
                    .into_iter()
                    .map(|dir| self.step(offset, -dir))
                    .try_collect()?;
                self.any(&sources, |tracer, source| tracer.contains(&args[0], source))?
            }
            Op::Ray => {
                let first = self
                    .offset(&args[0])
                    .and_then(|origin| self.dir(&args[1]).and_then(|dir| self.step(origin, dir)))?;
                self.lists(set, offset)? && self.holds(first, all)
            }
            _ => self.lists(set, offset)?,
        };
        Ok(is_member && self.holds(offset, all))
    }

    fn any(
        &mut self,
        offsets: &[Dir],
        mut test: impl FnMut(&mut Self, Dir) -> Traced<bool>,
    ) -> Traced<bool> {
        offsets
            .iter()
            .map(|&offset| test(self, offset))
            .find(|found| !matches!(found, Ok(false)))
            .unwrap_or(Ok(false))
    }

    /// Membership of a set whose candidates are exactly its cells, but for being on the board.
    fn lists(&mut self, set: &'a Expr, offset: Dir) -> Traced<bool> {
        Ok(self.offsets(set)?.ok_or(WHOLE_BOARD)?.contains(&offset))
    }

    fn appears_as(&mut self, offset: Dir, symbols: SymbolSet) -> bool {
        if !self.lifted.contains(&offset) {
            return self.holds(offset, symbols);
        }
        self.blank().is_some_and(|blank| symbols.contains(blank))
    }

    pub(super) fn blank(&self) -> Option<crate::analysis::Symbol> {
        self.alphabet.symbol(self.puzzle.model.blank?.into())
    }

    fn leads(&self, part: Part) -> bool {
        self.puzzle.shapes.fellows(part).next().is_some_and(|(first, _)| first == part)
    }

    fn in_snapshot<T>(
        &mut self,
        local: &Expr,
        inside: impl FnOnce(&mut Self, &'a Expr) -> Traced<T>,
    ) -> Traced<T> {
        let Op::Local(slot) = local.op else { return Err(MAY_FAIL) };
        let Binding::Snapshot(collection, view) = self.binding(slot)? else { return Err(MAY_FAIL) };
        self.viewing(&view, |tracer| inside(tracer, collection))
    }

    /// The cells of the body at a cell. Bodies stay whole, since an action that could break one
    /// is not compiled.
    pub(super) fn body(&mut self, offset: Dir) -> Traced<Vec<Dir>> {
        if !self.holds(offset, self.alphabet.parts) {
            return Ok(vec![offset]);
        }
        let symbol = self.symbol_at(offset);
        let (content, shapes) = (self.alphabet.content(symbol), &self.puzzle.shapes);
        let fellow = |(part, step)| {
            let (cell, symbol) = (
                self.step(offset, step)?,
                self.alphabet.symbol(Content { part, ..content }).ok_or(MAY_FAIL)?,
            );
            self.assume(cell, SymbolSet::of(symbol));
            Ok(cell)
        };
        shapes.fellows(content.part).map(fellow).collect()
    }

    /// The offsets that could be in a set, or `None` if any could.
    fn offsets(&mut self, set: &'a Expr) -> Traced<Option<Vec<Dir>>> {
        let (args, geometry) = (&*set.args, self.geometry);
        let offsets = match set.op {
            Op::Single => vec![self.offset(&args[0])?],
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
            Op::Row | Op::Column => {
                let (along, across) = if set.op == Op::Row {
                    (Dir::RIGHT, Dir::DOWN)
                } else {
                    (Dir::DOWN, Dir::RIGHT)
                };
                let start = match self.term(&args[0])? {
                    Term::Linear([rows, cols, shift])
                        if [rows, cols] == [across.rows, across.cols].map(i64::from)
                            && shift.abs() < 1 << 20 =>
                    {
                        across * shift as i32
                    }
                    _ => return Ok(None),
                };
                [vec![start], self.ray(start, along)?, self.ray(start, -along)?].concat()
            }
            Op::Spread => {
                let Some(sources) = self.offsets(&args[0])? else { return Ok(None) };
                let dirs = self.dirs(&args[1])?;
                self.spend(sources.len() * dirs.len())?;
                iproduct!(sources, dirs)
                    .map(|(source, dir)| self.step(source, dir))
                    .try_collect()?
            }
            Op::Union => {
                return Ok(self
                    .offsets(&args[0])?
                    .zip(self.offsets(&args[1])?)
                    .map(|(a, b)| [a, b].concat()));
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

    /// As many steps as could be on the board, even from just off it, and never back to the origin.
    fn ray(&self, origin: Dir, dir: Dir) -> Traced<Vec<Dir>> {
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
        let (geometry, corner) = (self.geometry, crate::grid::Cell::new(1, 1));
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

    /// How many cells a set has, counting no further than `enough`.
    pub(super) fn count(&mut self, set: &'a Expr, enough: usize) -> Traced<usize> {
        let mut count = 0;
        for member in self.bounded_candidates(set)? {
            count += usize::from(count < enough && self.is(member, set)?);
        }
        Ok(count)
    }

    pub(super) fn extent(&mut self, set: &'a Expr, coordinate: fn(Dir) -> i32) -> Traced<i64> {
        let mut places = Vec::new();
        for member in self.bounded_candidates(set)? {
            let offset = self.offset_of(member)?;
            let place = if self.geometry.wrapping {
                self.cell_at(offset)? - self.cell_at(Dir::ZERO)?
            } else {
                offset
            };
            places.extend(self.contains(set, offset)?.then(|| coordinate(place)));
        }
        Ok(places
            .into_iter()
            .minmax()
            .into_option()
            .map_or(0, |(low, high)| i64::from(high - low + 1)))
    }

    fn dirs(&mut self, dirs: &'a Expr) -> Traced<Vec<Dir>> {
        self.values(dirs)?
            .into_iter()
            .map(|value| if let Value::Dir(dir) = value { Ok(dir) } else { Err(MAY_FAIL) })
            .collect()
    }

    /// The members of a collection that is no set of cells, in order.
    fn values(&mut self, collection: &'a Expr) -> Traced<Vec<Value>> {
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
            Op::Intersection => {
                let other = self.values(&args[1])?;
                self.values(&args[0])?.into_iter().filter(|value| other.contains(value)).collect()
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

    /// Whether a piece can stop at `offset`, looking no further than it must.
    fn lands(&mut self, verb: Verb, args: &'a [Expr], offset: Dir) -> Traced<bool> {
        let (from, dir, within) =
            (self.offset(&args[0])?, self.dir(&args[1])?, self.number(&args[2])?);
        let path =
            if verb == Verb::Leap { vec![self.step(from, dir)?] } else { self.ray(from, dir)? };
        let Some(steps) = path.iter().position(|&cell| cell == offset).map(|at| at as i32 + 1)
        else {
            return Ok(false);
        };
        let body = self.body(from)?;
        self.lifted = if body.len() > 1 { body.clone() } else { Vec::new() };
        let within = if verb == Verb::Glide { within } else { within.min(steps.into()) };
        let stops = landings(
            &mut TracedWalk { tracer: self, body, dir, length: path.len(), sets: args },
            verb,
            within,
            &args[3],
            &args[4],
        );
        self.lifted.clear();
        Ok(stops?.contains(&steps))
    }
}

struct TracedWalk<'t, 'a> {
    tracer: &'t mut Tracer<'a>,
    body: Vec<Dir>,
    dir: Dir,
    /// After more steps than this, the piece is off the board or back where it began.
    length: usize,
    sets: &'a [Expr],
}

impl<'a> TracedWalk<'_, 'a> {
    fn whole(
        &mut self,
        steps: i32,
        test: impl Fn(&mut Tracer<'a>, Dir) -> Traced<bool>,
    ) -> Traced<bool> {
        let cells: Vec<_> = self
            .body
            .iter()
            .map(|&cell| self.tracer.step(cell, self.tracer.geometry.shortest(self.dir) * steps))
            .try_collect()?;
        Ok(steps as usize <= self.length
            && !self.tracer.any(&cells, |tracer, cell| Ok(!test(tracer, cell)?))?)
    }
}

impl Walk for TracedWalk<'_, '_> {
    type Error = Halt;

    fn is_in(&mut self, steps: i32, set: &Expr) -> Traced<bool> {
        let set = self.sets.iter().find(|own| std::ptr::eq(*own, set)).ok_or(MAY_FAIL)?;
        self.whole(steps, |tracer, cell| tracer.contains(set, cell))
    }

    fn is_on_board(&mut self, steps: i32) -> Traced<bool> {
        self.whole(steps, |tracer, cell| Ok(tracer.holds(cell, tracer.alphabet.all)))
    }

    fn is_back(&mut self, steps: i32) -> bool {
        steps as usize > self.length && (self.tracer.geometry.wrapping || self.dir == Dir::ZERO)
    }
}
