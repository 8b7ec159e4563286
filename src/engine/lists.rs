//! Evaluates directions, tiles, and collections of those and of numbers.

use std::ops::RangeInclusive;

use smallvec::{SmallVec, smallvec};

use crate::diagnostic::{Result, Span};
use crate::grid::{Dir, Kind, Tile};
use crate::model::{
    Choice, Dirs, Entry, Expr, Fault, Number, OneDir, OneTile, Range, Slot, Tiles, Value,
    arithmetic,
};

use super::{Collection, Indices, Scope};

pub type DirList = SmallVec<[Dir; 8]>;

impl<'a> Scope<'a> {
    /// The branch that an `if` takes.
    pub fn branch<'e, F>(&mut self, choice: &'e Choice<F>) -> Result<&'e Expr<F>> {
        Ok(if self.truth(&choice.test)? { &choice.then } else { &choice.otherwise })
    }

    #[inline(always)]
    pub fn dir(&mut self, expr: &Expr<OneDir>) -> Result<Dir> {
        match expr.form() {
            OneDir::Local(slot) if let Value::Dir(dir) = self.local(*slot) => Ok(dir),
            _ => self.any_dir(expr),
        }
    }

    fn any_dir(&mut self, expr: &Expr<OneDir>) -> Result<Dir> {
        let dir = match expr.form() {
            OneDir::Const(dir) => Ok(*dir),
            OneDir::Local(slot) => Ok(checked(self.local(*slot).as_dir())),
            OneDir::If(choice) => return self.branch(choice).and_then(|it| self.dir(it)),
            OneDir::Step { rows, cols } => arithmetic::step(self.number(rows)?, self.number(cols)?),
            OneDir::Difference { to, from } => arithmetic::near(self.cell(to)? - self.cell(from)?),
            OneDir::Sum { left, right } => arithmetic::near(self.dir(left)? + self.dir(right)?),
            OneDir::Negate { dir } => Ok(-self.dir(dir)?),
            OneDir::Scale { dir, operator, by } => operator.scale(self.dir(dir)?, self.number(by)?),
        };
        dir.map_err(|fault| fault.at(&expr.span))
    }

    #[inline]
    pub fn tile(&mut self, expr: &Expr<OneTile>) -> Result<Tile> {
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
                Err(self.puzzle.model.kind(*kind).no_member(number, &value.span, &values))
            }
        }
    }

    /// In reading order.
    pub fn dirs(&mut self, expr: &Expr<Dirs>) -> Result<DirList> {
        let each = |dirs: DirList, change: &dyn Fn(Dir) -> Result<Dir, Fault>| {
            let changed = dirs.into_iter().map(change).collect::<Result<DirList, _>>();
            changed.map_err(|fault| fault.at(&expr.span))
        };
        let mut dirs: DirList = match expr.form() {
            Dirs::Const(dirs) => return Ok(SmallVec::from_slice(dirs)),
            Dirs::Local(slot) => self.members(*slot, Value::as_dir),
            Dirs::If(choice) => self.branch(choice).and_then(|it| self.dirs(it))?,
            Dirs::Single { dir } => smallvec![self.dir(dir)?],
            Dirs::Symmetric { dir } => self.dir(dir)?.images().into(),
            Dirs::Union { left, right } => {
                self.dirs(left)?.into_iter().chain(self.dirs(right)?).collect()
            }
            Dirs::Intersection { left, right } => sifted(self.dirs(right)?, self.dirs(left)?, true),
            Dirs::Except { left, right } => sifted(self.dirs(right)?, self.dirs(left)?, false),
            Dirs::Gated { dirs, .. } => return self.dirs(dirs),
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
    pub fn tiles(&mut self, expr: &Expr<Tiles>) -> Result<SmallVec<[Tile; 8]>> {
        let mut tiles = SmallVec::new();
        match expr.form() {
            Tiles::Local(slot) => tiles = self.members(*slot, Value::as_tile),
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

    pub fn range(&mut self, expr: &Expr<Range>) -> Result<RangeInclusive<i64>> {
        match expr.form() {
            Range::Ends { low, high } => Ok(self.number(low)?..=self.number(high)?),
            Range::If(choice) => self.branch(choice).and_then(|it| self.range(it)),
            Range::Local(slot) => match self.snapshot(*slot) {
                Collection::Range(range) => Ok(range.clone()),
                Collection::Cells(_) | Collection::Values(_) | Collection::Sets(_) => checked(None),
            },
        }
    }

    /// The numbers that were read for an entry.
    pub fn entry(&mut self, entry: &Entry, span: &Span) -> Result<&'a [i64]> {
        let indices = entry.indices.iter().map(|index| self.number(index));
        let indices = indices.collect::<Result<Indices, _>>()?;
        self.puzzle.entry(entry.input, indices, span)
    }

    /// The value with which a mark is gained.
    pub fn member(&mut self, mark: usize, value: &Expr<Number>) -> Result<i64> {
        let (mark, number) = (&self.puzzle.model.marks[mark], self.number(value)?);
        match mark.range.as_ref().map(|range| self.range(range)).transpose()? {
            Some(values) if !values.contains(&number) => {
                Err(mark.no_member(number, &value.span, &values))
            }
            _ => Ok(number),
        }
    }

    /// The members of a local name for directions or tiles.
    fn members<T>(&self, slot: Slot, typed: fn(Value) -> Option<T>) -> SmallVec<[T; 8]> {
        self.snapshot(slot).iter(self.geometry()).filter_map(typed).collect()
    }

    /// The values of the tiles of a kind.
    pub fn values(&mut self, kind: Kind) -> Result<RangeInclusive<i64>> {
        self.puzzle.model.kind(kind).values(|range| self.range(range))
    }
}

/// A value whose type lowering has checked.
#[inline(always)]
pub fn checked<T>(value: Option<T>) -> T {
    value.expect("lowering checks types")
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
