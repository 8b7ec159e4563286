//! Expressions of any type, for what goes through all of them alike.

use crate::diagnostic::{Diagnostic, Span};
use crate::grid::{KindSet, Tile};
use crate::model::{Slot, Type};

use super::operands::Parts;
use super::*;

/// Ties each enum of forms to its type and its variant of `Part`.
macro_rules! types {
    ($($ty:ident: $forms:ident),*) => {
        /// An expression of any type.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Part<'e> {
            $($ty(&'e Expr<$forms>),)*
            Tuple(&'e Expr<Tuple>),
        }

        $(impl Typed for $forms {
            const TYPE: Type = Type::$ty;

            fn local(slot: Slot) -> Self {
                Self::Local(slot)
            }

            fn choice(choice: Choice<Self>) -> Self {
                Self::If(choice)
            }

            fn part(expr: &Expr<Self>) -> Part<'_> {
                Part::$ty(expr)
            }

            fn of(part: Part<'_>) -> Option<&Expr<Self>> {
                if let Part::$ty(expr) = part { Some(expr) } else { None }
            }
        })*

        impl<'e> Part<'e> {
            pub fn span(self) -> &'e Span {
                match self { $(Self::$ty(expr) => &expr.span,)* Self::Tuple(it) => &it.span }
            }

            pub fn written(self) -> Option<&'e Written> {
                match self { $(Self::$ty(expr) => expr.written(),)* Self::Tuple(it) => it.written() }
            }

            pub fn measure(self) -> Measure {
                match self { $(Self::$ty(expr) => expr.measure,)* Self::Tuple(it) => it.measure }
            }

            #[inline]
            pub fn ty(self) -> Type {
                match self {
                    $(Self::$ty(expr) => if expr.measure.is_broken { Type::Unknown } else { Type::$ty },)*
                    Self::Tuple(it) => it.form().ty,
                }
            }

            /// What it reads by itself, and its parts.
            pub fn operands(self) -> (Option<Read>, Parts<'e>) {
                match self {
                    _ if self.measure().is_broken => (None, Parts::new()),
                    $(Self::$ty(expr) => expr.form().operands(),)*
                    Self::Tuple(it) => (None, it.form().parts.iter().map(Node::part).collect()),
                }
            }

            /// The error that this form meets whenever it is evaluated.
            pub fn fault(self) -> Option<Diagnostic> {
                let fault = match self { $(Self::$ty(expr) => expr.form().folded()?.err()?,)* Self::Tuple(_) => return None };
                Some(fault.at(self.span()))
            }

            /// Whether some of its parts may go unevaluated. The first never does.
            pub fn is_conditional(self) -> bool {
                use Condition::{All, And, Or};
                match self {
                    Self::Truth(it) if matches!(it.form(), And { .. } | Or { .. } | All { .. }) => true,
                    Self::Cells(it) if matches!(it.form(), Cells::Gather { .. }) => true,
                    Self::Number(it) if matches!(it.form(), Number::Fold { .. } | Number::Run { .. }) => true,
                    $(Self::$ty(expr) => matches!(expr.form(), $forms::If(_)),)*
                    Self::Tuple(_) => false,
                }
            }

            pub fn to_any(self) -> Any {
                match self { $(Self::$ty(expr) => expr.clone().into(),)* Self::Tuple(it) => Any::Tuple(it.clone()) }
            }
        }

        impl Any {
            /// Of the type `Unknown`, or that of a tuple, it is broken.
            pub fn local(slot: Slot, ty: Type, span: &Span) -> Self {
                match ty {
                    $(Type::$ty => Expr::new($forms::Local(slot), span).into(),)*
                    _ => Self::unknown(span),
                }
            }

            /// Unless both branches have one type, it is broken.
            pub fn choice(test: Expr<Condition>, then: Self, otherwise: Self, span: &Span) -> Self {
                match (then.part(), otherwise.part()) {
                    $((Part::$ty(then), Part::$ty(otherwise)) => {
                        let (then, otherwise) = (then.clone(), otherwise.clone());
                        Expr::choice(Choice { test, then, otherwise }, span).into()
                    })*
                    (Part::Tuple(_), _) if then.ty() == otherwise.ty() => {
                        let pairs = then.parts().iter().zip(otherwise.parts());
                        let parts = pairs.map(|(a, b)| Self::choice(test.clone(), a.clone(), b.clone(), span));
                        Self::tuple(then.ty(), parts.collect(), span).written_as("if", &[&test.clone().into(), &then, &otherwise])
                    }
                    _ => Self::unknown(span),
                }
            }

            pub fn at(self, span: &Span) -> Self {
                match self.part() {
                    $(Part::$ty(expr) => expr.clone().at(span).into(),)*
                    Part::Tuple(it) => Self::Tuple(it.clone().at(span)),
                }
            }

            pub fn written_as(self, word: &'static str, operands: &[&Self]) -> Self {
                match self.part() {
                    $(Part::$ty(expr) => expr.clone().written_as(word, operands).into(),)*
                    Part::Tuple(it) => Self::Tuple(it.clone().written_as(word, operands)),
                }
            }
        }
    };
}

types!(
    Number: Number, Truth: Condition, Cell: OneCell, Dir: OneDir, Tile: OneTile,
    Cells: Cells, Dirs: Dirs, Tiles: Tiles, Range: Range, Sets: Sets, List: List
);

impl<'e> Part<'e> {
    /// Visits it and all that is in it.
    pub fn visit(self, visit: &mut impl FnMut(Self)) {
        visit(self);
        self.operands().1.into_iter().for_each(|part| part.visit(visit));
    }

    /// The kinds that this form names by itself.
    pub fn named_kinds(self) -> KindSet {
        match (self, self.operands().0) {
            (_, Some(Read::Kinds(kinds) | Read::Members(kinds))) => kinds,
            (Self::Truth(test), _) if let Condition::KindIn { kinds, .. } = test.form() => *kinds,
            (Self::Sets(sets), _) if let Sets::Alike(kinds) = sets.form() => *kinds,
            (Self::Tile(tile), _) => tile.constant().map(Tile::kind).into_iter().collect(),
            _ => KindSet::default(),
        }
    }

    /// Whether it or anything in it passes `test`.
    pub fn any(self, test: &impl Fn(Self) -> bool) -> bool {
        test(self) || self.operands().1.into_iter().any(|part| part.any(test))
    }
}

/// An expression, typed or not.
pub trait Node {
    fn part(&self) -> Part<'_>;

    fn span(&self) -> &Span {
        self.part().span()
    }

    #[inline]
    fn ty(&self) -> Type {
        self.part().ty()
    }

    /// Whether anything that it reads passes `test`.
    fn reads(&self, test: &impl Fn(Read) -> bool) -> bool {
        let (read, parts) = self.part().operands();
        read.is_some_and(test) || parts.iter().any(|part| part.reads(test))
    }

    /// Whether a move can change its value.
    fn reads_position(&self) -> bool {
        self.reads(&Read::is_position)
    }

    /// Whether it has one value throughout a puzzle.
    fn is_fixed(&self) -> bool {
        !self.reads(&|read| read.is_position() || matches!(read, Read::Local(_)))
    }

    /// Whether it reads this local name.
    fn uses(&self, slot: Slot) -> bool {
        self.reads(&|read| read == Read::Local(slot))
    }

    /// The local name, if it is just that.
    fn as_local(&self) -> Option<Slot> {
        if let Some(Read::Local(slot)) = self.part().operands().0 { Some(slot) } else { None }
    }
}

impl Node for Part<'_> {
    fn part(&self) -> Part<'_> {
        *self
    }
}

impl<F: Typed> Node for Expr<F> {
    fn part(&self) -> Part<'_> {
        F::part(self)
    }
}
