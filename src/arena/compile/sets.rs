//! Compiles sets of cells, and the question whether one cell is in a set.

use itertools::Itertools;

use crate::arena::node::{Number, Rays, Set, Shift, Term, Test, Walk};
use crate::arena::planes::{NOWHERE, Plane};
use crate::grid::{Dir, KindSet, Translation};
use crate::ir::{Expr, Landings, Loop, Op, Scalars};
use crate::model::{MarkId, Type, Verb};
use crate::program::Bits;

use super::{Compiler, Gap, cells_of};

/// The most cells between two others that are gone through. Further ones are off any board.
const MOST_BETWEEN: i32 = 1 << 16;

/// The cells that a piece comes to, step by step.
struct Line {
    cells: Vec<usize>,
    /// Whether the next step would come back to the piece.
    is_circle: bool,
}

impl<'a, const N: usize> Compiler<'a, N> {
    pub(super) fn set(&mut self, set: &'a Expr) -> Set<'a, N> {
        match self.fixed.cell_set(set) {
            Some(cells) => Set::of(Bits::from_words(cells.words())),
            None => self.node(|it| it.changing_set(set)),
        }
    }

    fn changing_set(&mut self, set: &'a Expr) -> Result<Set<'a, N>, Gap> {
        let geometry = self.puzzle.geometry();
        Ok(match set.op() {
            Op::Local(slot, _) => Set::Register(slot.index()),
            Op::If(choice) => match self.test(&choice.test) {
                Test::Const(holds) => {
                    self.set(if holds { &choice.then } else { &choice.otherwise })
                }
                test => Set::If((test, self.set(&choice.then), self.set(&choice.otherwise)).into()),
            },
            Op::Single(cell) => Set::of(cells_of(self.index(cell)?)),
            Op::Union(left, right) => self.set(left).or(self.set(right)),
            Op::Intersection(left, right) => self.set(left).and(self.set(right)),
            Op::Complement(set) => self.set(set).complement(self.board),
            Op::Kinds(kinds) => self.kinds(*kinds),
            Op::Holding(tile) => {
                let tile = self.tile(tile)?;
                self.plane(self.layout.plane(tile).unwrap_or(NOWHERE))
            }
            Op::Marked { mark, value } => {
                let value = value.as_ref().map(|it| self.number(it)).transpose()?;
                self.marked(*mark, value)
            }
            Op::Spread { set, dirs } => {
                let shifts = self.shifts(dirs)?;
                self.set(set).spread(shifts)
            }
            Op::Line { axis, number } => {
                Set::of(cells_of(geometry.line(*axis, self.number(number)?)))
            }
            Op::Ray { origin, dir } => Set::of(cells_of(
                geometry
                    .ray(self.cell(origin)?, self.dir(dir)?)
                    .filter_map(|it| geometry.index(it)),
            )),
            Op::Between { from, to } => {
                let (from, to) = (self.cell(from)?, self.cell(to)?);
                ((to - from).reduced().1 < MOST_BETWEEN).then_some(()).ok_or(Gap::Fault)?;
                Set::of(cells_of(from.between(to).filter_map(|it| geometry.index(it))))
            }
            Op::Flood { seeds, through, dirs } => {
                let shifts = self.shifts(dirs)?;
                Set::Flood([self.set(seeds), self.set(through)].into(), shifts)
            }
            Op::Gather(Loop { slot, domain, body }) if domain.ty() == Type::Cells => {
                let members = self.set(domain);
                Set::Gather(self.each_in(*slot, members, |it| it.set(body))?)
            }
            Op::Gather(Loop { slot, domain, body }) => self
                .unrolled(*slot, domain, |it| it.set(body))?
                .into_iter()
                .fold(Set::of(Bits::none()), Set::or),
            Op::Landings(piece) => self.landings(piece)?,
            _ => return Err(Gap::Fault),
        })
    }

    fn plane(&self, plane: Plane) -> Set<'a, N> {
        Set::Term(Term { mask: self.board, plane, inversion: 0 })
    }

    pub(super) fn kinds(&self, kinds: KindSet) -> Set<'a, N> {
        let [own, others] =
            [kinds, self.puzzle.model.all_kinds().without(kinds)].map(|it| self.layout.cover(it));
        let union = |planes: &[Plane]| {
            planes.iter().map(|&it| self.plane(it)).fold(Set::of(Bits::none()), Set::or)
        };
        if own.len() <= others.len() { union(&own) } else { union(&others).complement(self.board) }
    }

    fn marked(&self, mark: MarkId, value: Option<i64>) -> Set<'a, N> {
        match &self.layout.marks[mark.index] {
            Some(family) => self
                .plane(value.map_or(Some(family.group), |it| family.plane(it)).unwrap_or(NOWHERE)),
            None => {
                let marks = self.puzzle.start.marks[mark.index].iter();
                Set::of(cells_of(
                    marks.filter(|it| value.is_none_or(|value| value == it.1)).map(|it| it.0),
                ))
            }
        }
    }

    pub(super) fn shifts(&mut self, steps: &'a Expr) -> Result<Vec<Shift<'a, N>>, Gap> {
        let ((dirs, gates), geometry) = (steps.ungated(), self.puzzle.geometry());
        let dirs = self.dirs(dirs)?;
        let translations = dirs
            .into_iter()
            .flat_map(|dir| Translation::of(geometry, dir).map(move |it| (dir, it)));
        let shift = |(dir, translation): (Dir, Translation)| {
            let gate = gates
                .iter()
                .find(|it| it.0 == dir)
                .map_or(Set::of(self.board), |it| self.set(&it.1));
            Shift {
                distance: translation.distance,
                within: gate.within(cells_of(translation.targets().flatten())),
            }
        };
        Ok(translations.map(shift).collect())
    }

    fn line(&mut self, piece: &Landings) -> Result<Line, Gap> {
        let (from, dir, geometry) =
            (self.cell(&piece.from)?, self.dir(&piece.dir)?, self.puzzle.geometry());
        let within = usize::try_from(self.number(&piece.within)?.min(i32::MAX.into())).unwrap_or(0);
        let cells = match piece.verb {
            Verb::Leap => geometry.neighbour(from, dir).into_iter().take(within).collect_vec(),
            _ => geometry.ray(from, dir).take(within).filter_map(|it| geometry.index(it)).collect(),
        };
        let last = cells.last().map_or(from, |&it| geometry.cell(it));
        Ok(Line { is_circle: cells.len() < within && geometry.shift(last, dir) == from, cells })
    }

    fn landings(&mut self, piece: &'a Landings) -> Result<Set<'a, N>, Gap> {
        let Line { cells: line, is_circle } = self.line(piece)?;
        let ray = cells_of(line.iter().copied());
        if piece.verb == Verb::Leap || line.is_empty() {
            return Ok(self.set(&piece.onto).within(ray));
        }
        Ok(match (self.set(&piece.through), self.set(&piece.onto)) {
            (Set::Term(through), Set::Term(onto))
                if piece.verb == Verb::Slide
                    && (line.is_sorted() || line.iter().rev().is_sorted()) =>
            {
                let (rising, falling) = [ray].into_iter().partition(|_| line.is_sorted());
                Set::Rays(Rays { rising, falling, through, onto }.into())
            }
            (through, onto) => {
                Set::Walk(Walk { verb: piece.verb, line, is_circle, through, onto }.into())
            }
        })
    }

    /// Whether some sets share a cell. Those that loop over pieces are only asked about the cells of the others.
    pub(super) fn meet(&mut self, sets: &'a Expr) -> Result<Test<'a, N>, Gap> {
        let is_dear =
            |set: &Expr| set.any(&|it| matches!(it.op(), Op::Gather(_)) && it.reads_position());
        let (dear, cheap): (Vec<_>, Vec<_>) =
            sets.factors().into_iter().partition(|it| is_dear(it));
        if dear.is_empty() || cheap.is_empty() {
            return Ok(Test::some(self.set(sets)));
        }
        let cells = cheap.into_iter().fold(Set::of(self.board), |all, set| all.and(self.set(set)));
        Ok(Test::Exists(self.each(cells, move |it, cell| {
            Test::all(dear.iter().map(|set| it.contains(set, cell)))
        })?))
    }

    pub(super) fn contains(&mut self, set: &'a Expr, cell: usize) -> Test<'a, N> {
        self.node(move |it| {
            Ok(match set.op() {
                _ if it.fixed.is_fixed(set) => Test::some(it.set(set).within(Bits::of(cell))),
                Op::Union(..) => Test::any(set.operands().iter().map(|set| it.contains(set, cell))),
                Op::Intersection(..) => {
                    Test::all(set.operands().iter().map(|set| it.contains(set, cell)))
                }
                Op::Complement(set) => it.contains(set, cell).negated(),
                Op::Gather(each) => it.exists(each, move |it| it.contains(&each.body, cell))?,
                Op::Landings(piece) if piece.verb != Verb::Glide => it.lands(piece, cell)?,
                _ => Test::some(it.set(set).within(Bits::of(cell))),
            })
        })
    }

    fn lands(&mut self, piece: &'a Landings, cell: usize) -> Result<Test<'a, N>, Gap> {
        let line = self.line(piece)?.cells;
        let Some(steps) = line.iter().position(|&it| it == cell) else {
            return Ok(Test::Const(false));
        };
        let way = cells_of(line[..steps].iter().copied());
        let blockers = if steps == 0 {
            Set::of(way)
        } else {
            self.set(&piece.through).complement(way).within(way)
        };
        let is_open = match piece.verb {
            Verb::Hop if steps > 0 => {
                Test::Equal([Number::Count(blockers), Number::Const(1)].into())
            }
            Verb::Hop => Test::Const(false),
            _ => Test::some(blockers).negated(),
        };
        Ok(Test::all([is_open, self.contains(&piece.onto, cell)]))
    }
}
