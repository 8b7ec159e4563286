//! The walk that the engine and the tracer share. Directions, tiles, and collections of those and
//! of numbers mean the same whether the board is known or not.

use std::ops::RangeInclusive;

use smallvec::{SmallVec, smallvec};

use crate::diagnostic::{Diagnostic, Span};
use crate::grid::{Dir, Kind, Tile};
use crate::model::{
    Choice, Condition, Dirs, Domain, Entry, Expr, Fault, Number, OneCell, OneDir, OneTile, Range,
    Reading, Slot, Tiles, Value, arithmetic,
};

use super::{Collection, Indices, Puzzle};

pub type DirList = SmallVec<[Dir; 8]>;

pub trait Evaluator<'p> {
    type Error: From<Diagnostic>;

    fn puzzle(&self) -> &'p Puzzle;
    /// Counts work, and fails once there has been too much.
    fn charge(&mut self, steps: usize, span: &Span) -> Result<(), Self::Error>;
    /// The value of a local name for a direction or a tile.
    fn local(&self, slot: Slot) -> Value;
    /// The members of a local name for a collection of anything but cells.
    fn snapshot(&self, slot: Slot) -> &Collection;
    fn number(&mut self, number: &Expr<Number>) -> Result<i64, Self::Error>;
    fn truth(&mut self, condition: &Expr<Condition>) -> Result<bool, Self::Error>;
    fn difference(&mut self, to: &Expr<OneCell>, from: &Expr<OneCell>) -> Result<Dir, Self::Error>;
    fn tile_at(&mut self, cell: &Expr<OneCell>) -> Result<Tile, Self::Error>;

    /// The branch that an `if` takes.
    fn branch<'e, F>(&mut self, choice: &'e Choice<F>) -> Result<&'e Expr<F>, Self::Error> {
        Ok(if self.truth(&choice.test)? { &choice.then } else { &choice.otherwise })
    }

    #[inline(always)]
    fn dir(&mut self, expr: &Expr<OneDir>) -> Result<Dir, Self::Error> {
        match expr.form() {
            OneDir::Local(slot) if let Value::Dir(dir) = self.local(*slot) => Ok(dir),
            _ => self.any_dir(expr),
        }
    }

    fn any_dir(&mut self, expr: &Expr<OneDir>) -> Result<Dir, Self::Error> {
        let dir = match expr.form() {
            OneDir::Const(dir) => Ok(*dir),
            OneDir::Local(slot) => Ok(checked(self.local(*slot).as_dir())),
            OneDir::If(choice) => return self.branch(choice).and_then(|it| self.dir(it)),
            OneDir::Step { rows, cols } => arithmetic::step(self.number(rows)?, self.number(cols)?),
            OneDir::Difference { to, from } => arithmetic::near(self.difference(to, from)?),
            OneDir::Sum { left, right } => arithmetic::near(self.dir(left)? + self.dir(right)?),
            OneDir::Negate { dir } => Ok(-self.dir(dir)?),
            OneDir::Scale { dir, operator, by } => operator.scale(self.dir(dir)?, self.number(by)?),
        };
        Ok(dir.map_err(|fault| fault.at(&expr.span))?)
    }

    #[inline]
    fn tile(&mut self, expr: &Expr<OneTile>) -> Result<Tile, Self::Error> {
        match expr.form() {
            OneTile::Const(tile) => Ok(*tile),
            OneTile::Local(slot) => Ok(checked(self.local(*slot).as_tile())),
            OneTile::If(choice) => self.branch(choice).and_then(|it| self.tile(it)),
            OneTile::At { cell } => self.tile_at(cell),
            OneTile::Member { kind, value } => {
                let (number, values) = (self.number(value)?, self.values(*kind)?);
                if values.contains(&number) {
                    return Ok(Tile::new(*kind, number));
                }
                Err(self.puzzle().model.kind(*kind).no_member(number, &value.span, &values).into())
            }
        }
    }

    /// In reading order.
    fn dirs(&mut self, expr: &Expr<Dirs>) -> Result<DirList, Self::Error> {
        let each = |dirs: DirList, change: &dyn Fn(Dir) -> Result<Dir, Fault>| {
            let changed = dirs.into_iter().map(change).collect::<Result<DirList, _>>();
            changed.map_err(|fault| fault.at(&expr.span))
        };
        let mut dirs: DirList = match expr.form() {
            Dirs::Const(dirs) => return Ok(SmallVec::from_slice(dirs)),
            Dirs::Local(slot) => members(self, *slot, Value::as_dir),
            Dirs::If(choice) => self.branch(choice).and_then(|it| self.dirs(it))?,
            Dirs::Single { dir } => smallvec![self.dir(dir)?],
            Dirs::Symmetric { dir } => self.dir(dir)?.images().into(),
            Dirs::Union { left, right } => {
                self.dirs(left)?.into_iter().chain(self.dirs(right)?).collect()
            }
            Dirs::Intersection { left, right } => sifted(self.dirs(right)?, self.dirs(left)?, true),
            Dirs::Except { left, right } => sifted(self.dirs(right)?, self.dirs(left)?, false),
            Dirs::Negate { dirs } => self.dirs(dirs)?.into_iter().map(|dir| -dir).collect(),
            Dirs::Shift { dirs, by } => {
                let by = self.dir(by)?;
                each(self.dirs(dirs)?, &|dir| arithmetic::near(dir + by))?
            }
            Dirs::Scale { dirs, operator, by } => {
                let by = self.number(by)?;
                each(self.dirs(dirs)?, &|dir| operator.scale(dir, by))?
            }
        };
        self.charge(dirs.len(), &expr.span)?;
        dirs.sort_unstable();
        dirs.dedup();
        Ok(dirs)
    }

    /// In order.
    fn tiles(&mut self, expr: &Expr<Tiles>) -> Result<SmallVec<[Tile; 8]>, Self::Error> {
        let mut tiles = SmallVec::new();
        match expr.form() {
            Tiles::Local(slot) => tiles = members(self, *slot, Value::as_tile),
            Tiles::If(choice) => tiles = self.branch(choice).and_then(|it| self.tiles(it))?,
            Tiles::Kinds(kinds) => {
                for kind in kinds.iter() {
                    let values = self.values(kind)?;
                    self.charge(values.size_hint().0, &expr.span)?;
                    tiles.extend(values.map(|value| Tile::new(kind, value)));
                }
            }
            Tiles::Union { left, right } => {
                tiles.extend(self.tiles(left)?.into_iter().chain(self.tiles(right)?))
            }
            Tiles::Intersection { left, right } => {
                tiles = sifted(self.tiles(right)?, self.tiles(left)?, true)
            }
        }
        tiles.sort_unstable();
        tiles.dedup();
        Ok(tiles)
    }

    fn range(&mut self, expr: &Expr<Range>) -> Result<RangeInclusive<i64>, Self::Error> {
        match expr.form() {
            Range::Ends { low, high } => Ok(self.number(low)?..=self.number(high)?),
            Range::If(choice) => self.branch(choice).and_then(|it| self.range(it)),
            Range::Local(slot) => match self.snapshot(*slot) {
                Collection::Range(range) => Ok(range.clone()),
                Collection::Cells(_) | Collection::Values(_) | Collection::Sets(_) => checked(None),
            },
        }
    }

    /// The members of a domain that has no cells in it.
    #[inline]
    fn plain_members(&mut self, domain: &Domain) -> Result<Collection, Self::Error> {
        Ok(match domain {
            Domain::Dirs(dirs) => {
                Collection::Values(self.dirs(dirs)?.into_iter().map(Value::Dir).collect())
            }
            Domain::Tiles(tiles) => {
                Collection::Values(self.tiles(tiles)?.into_iter().map(Value::Tile).collect())
            }
            Domain::Range(range) => Collection::Range(self.range(range)?),
            Domain::Cells(_) | Domain::Sets(_) => checked(None),
        })
    }

    /// The numbers that were read for an entry.
    fn entry(&mut self, entry: &Entry, span: &Span) -> Result<&'p [i64], Self::Error> {
        let indices = entry.indices.iter().map(|index| self.number(index));
        let indices = indices.collect::<Result<Indices, _>>()?;
        Ok(self.puzzle().entry(entry.input, indices, span)?)
    }

    fn entry_number(
        &mut self,
        entry: &Entry,
        reading: Reading,
        span: &Span,
    ) -> Result<i64, Self::Error> {
        Ok(reading.of(self.entry(entry, span)?).map_err(|fault| fault.at(span))?)
    }

    /// The value with which a mark is gained.
    fn member(&mut self, mark: usize, value: &Expr<Number>) -> Result<i64, Self::Error> {
        let (mark, number) = (&self.puzzle().model.marks[mark], self.number(value)?);
        match mark.range.as_ref().map(|range| self.range(range)).transpose()? {
            Some(values) if !values.contains(&number) => {
                Err(mark.no_member(number, &value.span, &values).into())
            }
            _ => Ok(number),
        }
    }

    /// The values of the tiles of a kind.
    fn values(&mut self, kind: Kind) -> Result<RangeInclusive<i64>, Self::Error> {
        self.puzzle().model.kind(kind).values(|range| self.range(range))
    }
}

/// A value whose type lowering has checked.
#[inline(always)]
pub fn checked<T>(value: Option<T>) -> T {
    value.expect("lowering checks types")
}

fn members<'p, T>(
    evaluator: &(impl Evaluator<'p> + ?Sized),
    slot: Slot,
    typed: fn(Value) -> Option<T>,
) -> SmallVec<[T; 8]> {
    evaluator.snapshot(slot).iter(evaluator.puzzle().geometry()).filter_map(typed).collect()
}

/// The members of `list` that are also among the rising `others`, or those that are not.
fn sifted<T: Ord>(
    others: SmallVec<[T; 8]>,
    mut list: SmallVec<[T; 8]>,
    is_shared: bool,
) -> SmallVec<[T; 8]> {
    list.retain(|member| others.binary_search(member).is_ok() == is_shared);
    list
}
