//! Expressions whose type is one of several.

use crate::diagnostic::Span;
use crate::model::Value;

use super::*;

/// Declares an enum with a variant for each of some types.
macro_rules! one_of {
    ($(#[$doc:meta])* $name:ident { $($ty:ident: $forms:ident),* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $name {
            $($ty(Expr<$forms>)),*
        }

        impl Node for $name {
            #[inline]
            fn part(&self) -> Part<'_> {
                match self { $(Self::$ty(expr) => Part::$ty(expr)),* }
            }
        }

        $(impl From<Expr<$forms>> for $name {
            fn from(expr: Expr<$forms>) -> Self {
                Self::$ty(expr)
            }
        }

        impl From<Expr<$forms>> for Any {
            fn from(expr: Expr<$forms>) -> Self {
                Self::$name(expr.into())
            }
        })*
    };
}

one_of! {
    /// An expression with a single value.
    Scalar { Number: Number, Truth: Condition, Cell: OneCell, Dir: OneDir, Tile: OneTile }
}

one_of! {
    /// An expression whose members can be gone through.
    Domain { Cells: Cells, Dirs: Dirs, Tiles: Tiles, Range: Range, Sets: Sets }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Any {
    Scalar(Scalar),
    Domain(Domain),
    List(Expr<List>),
    Tuple(Expr<Tuple>),
}

impl From<Expr<List>> for Any {
    fn from(list: Expr<List>) -> Self {
        Self::List(list)
    }
}

impl Node for Any {
    fn part(&self) -> Part<'_> {
        match self {
            Self::Scalar(scalar) => scalar.part(),
            Self::Domain(domain) => domain.part(),
            Self::List(list) => list.part(),
            Self::Tuple(tuple) => Part::Tuple(tuple),
        }
    }
}

impl Any {
    /// Stands in after a mistake.
    pub fn unknown(span: &Span) -> Self {
        Expr::<Number>::broken(span).into()
    }

    /// The expression, if it is of this type.
    pub fn typed<F: Typed>(&self) -> Option<&Expr<F>> {
        F::of(self.part()).filter(|expr| !expr.measure.is_broken)
    }

    pub fn constant(&self) -> Option<Value> {
        if let Self::Scalar(scalar) = self { scalar.constant() } else { None }
    }
}

impl Scalar {
    pub fn constant(&self) -> Option<Value> {
        match self {
            Self::Number(number) => number.constant().map(Value::Number),
            Self::Truth(condition) => condition.constant().map(Value::Truth),
            Self::Cell(_) => None,
            Self::Dir(dir) => dir.constant().map(Value::Dir),
            Self::Tile(tile) => tile.constant().map(Value::Tile),
        }
    }
}

impl Domain {
    pub fn cells(&self) -> Option<&Expr<Cells>> {
        if let Self::Cells(set) = self { Some(set) } else { None }
    }

    /// The directions, if it is a fixed set of them.
    pub fn constant_dirs(&self) -> Option<&[crate::grid::Dir]> {
        if let Self::Dirs(dirs) = self { dirs.constant() } else { None }
    }
}
