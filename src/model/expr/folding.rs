//! Works out the forms whose parts are constant.

use itertools::Itertools;

use crate::grid::Dir;
use crate::model::{Arithmetic, Fault, arithmetic};
use crate::sorting::Ordered;

use super::*;

pub trait Folding: Sized {
    /// A constant with its value, or the fault that it meets whenever it is evaluated.
    fn folded(&self) -> Option<Result<Self, Fault>> {
        None
    }
}

impl Folding for Number {
    fn folded(&self) -> Option<Result<Self, Fault>> {
        let value = match self {
            Self::Binary { operator, left, right } => {
                operator.apply(dividend(*operator, right, left.constant(), 1)?, right.constant()?)
            }
            Self::Negate { number } => Arithmetic::Subtract.apply(0, number.constant()?),
            Self::Abs { number } => number.constant()?.checked_abs().ok_or(Fault::Overflow),
            Self::Component { axis, dir } => Ok(dir.constant()?.along(*axis).into()),
            Self::ValueOf { tile } => Ok(tile.constant()?.value()),
            _ => return None,
        };
        Some(value.map(Self::Const))
    }
}

/// The left operand; or `any` value, if the right one makes it a division by zero.
fn dividend<T>(operator: Arithmetic, right: &Expr<Number>, left: Option<T>, any: T) -> Option<T> {
    let divides = matches!(operator, Arithmetic::Divide | Arithmetic::Remainder);
    left.or((divides && right.constant() == Some(0)).then_some(any))
}

impl Folding for Condition {
    fn folded(&self) -> Option<Result<Self, Fault>> {
        Some(Ok(Self::Const(match self {
            Self::Not { condition } => !condition.constant()?,
            Self::Less { left, right } => left.constant()? < right.constant()?,
            Self::Equal { left, right } => left.constant()? == right.constant()?,
            Self::KindIn { tile, kinds } => kinds.contains(tile.constant()?.kind()),
            _ => return None,
        })))
    }
}

impl Folding for OneCell {
    fn folded(&self) -> Option<Result<Self, Fault>> {
        let Self::At { row, col } = self else { return None };
        arithmetic::at(row.constant()?, col.constant()?).err().map(Err)
    }
}

impl Folding for OneDir {
    fn folded(&self) -> Option<Result<Self, Fault>> {
        let value = match self {
            Self::Step { rows, cols } => arithmetic::step(rows.constant()?, cols.constant()?),
            Self::Sum { left, right } => arithmetic::near(left.constant()? + right.constant()?),
            Self::Negate { dir } => Ok(-dir.constant()?),
            Self::Scale { dir, operator, by } => {
                operator.scale(dividend(*operator, by, dir.constant(), Dir::UP)?, by.constant()?)
            }
            _ => return None,
        };
        Some(value.map(Self::Const))
    }
}

impl Folding for Cells {
    fn folded(&self) -> Option<Result<Self, Fault>> {
        Some(Ok(Self::Kinds(match self {
            Self::Union { left, right } => left.kinds()? | right.kinds()?,
            Self::Intersection { left, right } => left.kinds()? & right.kinds()?,
            _ => return None,
        })))
    }
}

impl Folding for Dirs {
    fn folded(&self) -> Option<Result<Self, Fault>> {
        let kept = |left: &Expr<Self>, right: &Expr<Self>, is_shared| {
            let (mut dirs, others) = (left.constant()?.to_vec(), right.constant()?);
            dirs.retain(|dir| others.binary_search(dir).is_ok() == is_shared);
            Some(dirs)
        };
        let dirs = match self {
            Self::Single { dir } => vec![dir.constant()?],
            Self::Symmetric { dir } => dir.constant()?.images().into(),
            Self::Negate { dirs } => dirs.constant()?.iter().map(|&dir| -dir).collect(),
            Self::Union { left, right } => [left.constant()?, right.constant()?].concat(),
            Self::Intersection { left, right } => kept(left, right, true)?,
            Self::Except { left, right } => kept(left, right, false)?,
            Self::Scale { operator, by, .. } => {
                let any = dividend(*operator, by, None, Dir::UP)?;
                return operator.scale(any, by.constant()?).err().map(Err);
            }
            _ => return None,
        };
        Some(Ok(Self::Const(dirs.into_iter().ordered().dedup().collect())))
    }
}

impl Folding for OneTile {}
impl Folding for Tiles {}
impl Folding for Range {}
impl Folding for Sets {}
impl Folding for List {}
