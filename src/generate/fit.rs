use crate::diagnostic::Result;
use crate::engine::Scope;
use crate::format::{Family, Square};
use crate::grid::{CellSet, Geometry, KindSet};
use crate::model::{Cells, Expr, Layer, Model};

/// Whether a cell would be in a set if it alone said something else.
pub enum Fit {
    /// What depends on other cells stays as it is.
    Place(CellSet),
    /// A test of what the cell says, with the cells that pass it now.
    Says(Test, CellSet),
    Not(Box<Self>),
    Both(Box<[Self; 2]>),
    Either(Box<[Self; 2]>),
}

#[derive(Clone, Copy)]
pub enum Test {
    Kinds(KindSet),
    Member(Family, Option<i64>),
}

impl Fit {
    pub fn of(set: &Expr<Cells>, scope: &mut Scope) -> Result<Self> {
        let mut pair = |left, right| -> Result<_> {
            Ok([Self::of(left, scope)?, Self::of(right, scope)?].into())
        };
        let test = match set.form() {
            Cells::Union { left, right } => return pair(left, right).map(Self::Either),
            Cells::Intersection { left, right } => return pair(left, right).map(Self::Both),
            Cells::Complement { set } => return Ok(Self::Not(Self::of(set, scope)?.into())),
            Cells::Kinds(kinds) => Test::Kinds(*kinds),
            Cells::Mark(mark) => Test::Member(Family::Marks(mark.index), None),
            Cells::Marked { mark, value } => {
                Test::Member(Family::Marks(mark.index), Some(scope.number(value)?))
            }
            Cells::Holding { tile } => {
                let tile = scope.tile(tile)?;
                Test::Member(Family::Tiles(tile.kind()), Some(tile.value()))
            }
            _ => return scope.cell_set(set).map(Self::Place),
        };
        Ok(Self::Says(test, scope.cell_set(set)?))
    }

    /// The same, for one cell at most.
    pub fn only_at(self, index: Option<usize>, geometry: Geometry) -> Self {
        Self::Both([self, Self::Place(CellSet::of(geometry.area(), index))].into())
    }

    /// `square` is what a grid of this layer says.
    pub fn holds(&self, index: usize, square: &Square, layer: Layer, model: &Model) -> bool {
        let holds = |fit: &Self| fit.holds(index, square, layer, model);
        match self {
            Self::Says(test, _) if test.layer(model) == layer => match *test {
                Test::Kinds(kinds) => kinds.contains(square.tile.kind()),
                Test::Member(family, value) => {
                    square.value(family).is_some_and(|it| value.is_none_or(|value| it == value))
                }
            },
            Self::Place(cells) | Self::Says(_, cells) => cells.contains(index),
            Self::Not(fit) => !holds(fit),
            Self::Both(fits) => fits.iter().all(holds),
            Self::Either(fits) => fits.iter().any(holds),
        }
    }

    /// The members that it names one by one.
    pub fn named(&self) -> Vec<(Family, i64)> {
        match self {
            Self::Says(Test::Member(family, Some(value)), _) => vec![(*family, *value)],
            Self::Place(_) | Self::Says(..) => Vec::new(),
            Self::Not(fit) => fit.named(),
            Self::Both(fits) | Self::Either(fits) => fits.iter().flat_map(Self::named).collect(),
        }
    }
}

impl Test {
    fn layer(self, model: &Model) -> Layer {
        match self {
            Self::Member(family, _) => layer_of(family, model),
            Self::Kinds(_) => Layer::Board,
        }
    }
}

/// The grid that shows a family.
pub fn layer_of(family: Family, model: &Model) -> Layer {
    match family {
        Family::Marks(mark) if model.marks[mark].has_own_grid() => Layer::Mark(mark),
        _ => Layer::Board,
    }
}
