//! Lowers infix operators, whose meaning depends on the types of their operands.

use super::expression::some;
use super::*;
use crate::syntax::ast::{Comparison, ExprForm, Infix, Prefix};

impl<'a> Lowerer<'a> {
    pub fn infix(
        &mut self,
        infix: Infix,
        place: &Span,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
    ) -> Expr {
        let span = &left.span.to(&right.span);
        let a = self.expr(left);
        if let (
            Infix::Intersection,
            Type::Dir | Type::Dirs,
            ExprForm::Prefix(Prefix::Complement, others),
        ) = (infix, a.ty, &right.form)
        {
            let sets = [self.coerce(a, Type::Dirs), self.typed(others, Type::Dirs)];
            return Expr::new(Op::Except, sets, Type::Dirs, span);
        }
        let b = self.expr(right);
        if a.ty == Type::Unknown || b.ty == Type::Unknown {
            return Expr::unknown(span);
        }
        if let Some((meant, help)) = confusion(infix, left, a.ty, b.ty) {
            let [a, b] = [a.ty, b.ty].map(Type::describe);
            let message = format!("`{}` cannot join {a} to {b}", place.text());
            let error = Diagnostic::error(Code::WrongType, message);
            return self.fail(error.label(place, format!("expected `{meant}`")).help(help), span);
        }
        match infix {
            Infix::And => Expr::new(Op::And, self.both(a, b, Type::Truth), Type::Truth, span),
            Infix::Or => Expr::new(Op::Or, self.both(a, b, Type::Truth), Type::Truth, span),
            Infix::Range => Expr::new(Op::Range, self.both(a, b, Type::Number), Type::Range, span),
            Infix::Union => self.join(Op::Union, a, b, span),
            Infix::Intersection => self.join(Op::Intersection, a, b, span),
            Infix::Is => self.is(a, b, span),
            Infix::IsNot => self.is(a, b, span).negated(),
            Infix::Compare(comparison) => match &left.form {
                ExprForm::Infix(Infix::Compare(_), _, _, middle) => {
                    let middle = self.expr(middle);
                    a.and(self.compare(comparison, middle, b))
                }
                _ => self.compare(comparison, a, b),
            },
            Infix::Add => self.arithmetic(Operator::Add, a, b, span),
            Infix::Subtract => self.arithmetic(Operator::Subtract, a, b, span),
            Infix::Multiply => self.arithmetic(Operator::Multiply, a, b, span),
            Infix::Divide => self.arithmetic(Operator::Divide, a, b, span),
            Infix::Remainder => self.arithmetic(Operator::Remainder, a, b, span),
        }
    }

    /// A union or an intersection, of the sort of sets that `a` is one of.
    fn join(&mut self, op: Op, a: Expr, b: Expr, span: &Span) -> Expr {
        let ty = match a.ty {
            Type::Dir | Type::Dirs => Type::Dirs,
            Type::Tiles => Type::Tiles,
            _ => Type::Cells,
        };
        Expr::new(op, self.both(a, b, ty), ty, span)
    }

    fn both(&mut self, a: Expr, b: Expr, ty: Type) -> [Expr; 2] {
        [self.coerce(a, ty), self.coerce(b, ty)]
    }

    /// Brings two values to one type, preferring a tile to the cells that hold it.
    pub fn unify(&mut self, a: Expr, b: Expr) -> (Expr, Expr) {
        let shared =
            if a.ty == Type::Tile || b.ty == Type::Unknown { [a.ty, b.ty] } else { [b.ty, a.ty] };
        let unified = shared
            .into_iter()
            .chain([Type::Cells])
            .find_map(|ty| self.convert(&a, ty).zip(self.convert(&b, ty)));
        unified.unwrap_or_else(|| match b.ty {
            Type::Number => (self.coerce(a, Type::Number), b),
            _ => (a.clone(), self.coerce(b, a.ty)),
        })
    }

    fn arithmetic(&mut self, operator: Operator, a: Expr, b: Expr, span: &Span) -> Expr {
        use Operator::{Add, Divide, Multiply, Subtract};
        match (operator, a.ty, b.ty) {
            (Add | Subtract, Type::Cell, Type::Dir) => {
                Expr::pure(operator, [a, b], Type::Cell, span)
            }
            (Add | Subtract, Type::Tile, Type::Dir | Type::Dirs) => {
                let cells = self.coerce(a, Type::Cells);
                self.arithmetic(operator, cells, b, span)
            }
            (Subtract, Type::Cell, Type::Cell) => Expr::pure(operator, [a, b], Type::Dir, span),
            (Add, Type::Dir | Type::Dirs, Type::Cell | Type::Cells)
            | (Add, Type::Dir, Type::Dirs)
            | (Multiply, Type::Number, Type::Dir | Type::Dirs) => {
                self.arithmetic(operator, b, a, span)
            }
            (Add | Subtract, Type::Cell | Type::Cells, _)
                if matches!(b.ty, Type::Dir | Type::Dirs) || a.ty == Type::Cell =>
            {
                let dirs = self.coerce(b, Type::Dirs);
                let dirs = if operator == Add {
                    dirs
                } else {
                    Expr::pure(Operator::Negate, [dirs], Type::Dirs, span)
                };
                Expr::new(Op::Spread, [self.coerce(a, Type::Cells), dirs], Type::Cells, span)
            }
            (Add | Subtract, ty @ (Type::Dir | Type::Dirs), _) => {
                Expr::pure(operator, [a, self.coerce(b, Type::Dir)], ty, span)
            }
            (Multiply | Divide, ty @ (Type::Dir | Type::Dirs), _) => {
                Expr::pure(operator, [a, self.coerce(b, Type::Number)], ty, span)
            }
            _ => Expr::pure(operator, self.both(a, b, Type::Number), Type::Number, span),
        }
    }

    pub fn is(&mut self, value: Expr, collection: Expr, span: &Span) -> Expr {
        let ty = match (value.ty, &collection.op) {
            (Type::Tile, &Op::Kinds(kinds)) => {
                return Expr::pure(Operator::KindIn(kinds), [value], Type::Truth, span);
            }
            (Type::Tile, _) if collection.ty != Type::Tiles => {
                let tile = self.coerce(collection, Type::Tile);
                return self.compare(Comparison::Equal, value, tile);
            }
            (Type::Tile, _) => Type::Tiles,
            (Type::Dir, _) => Type::Dirs,
            (Type::Number, _) => Type::Range,
            _ => Type::Cells,
        };
        let value = self.coerce(value, ty.member().unwrap_or(Type::Cell));
        Expr::new(Op::Is, [value, self.coerce(collection, ty)], Type::Truth, span)
    }

    fn compare(&mut self, comparison: Comparison, a: Expr, b: Expr) -> Expr {
        let span = &a.span.to(&b.span);
        let less = |operands: [Expr; 2]| Expr::pure(Operator::Less, operands, Type::Truth, span);
        match comparison {
            Comparison::Less => less(self.both(a, b, Type::Number)),
            Comparison::Greater => less(self.both(b, a, Type::Number)),
            Comparison::AtMost => less(self.both(b, a, Type::Number)).negated(),
            Comparison::AtLeast => less(self.both(a, b, Type::Number)).negated(),
            Comparison::Equal => self.equal(a, b, span),
            Comparison::Unequal => self.equal(a, b, span).negated(),
        }
    }

    fn equal(&mut self, a: Expr, b: Expr, span: &Span) -> Expr {
        // `cell.tile == Family` can only mean to ask whether it is one of them.
        for (tile, set) in [(&a, &b), (&b, &a)] {
            if tile.ty == Type::Tile && matches!(set.op, Op::Kinds(_)) {
                return self.is(tile.clone(), set.clone(), span);
            }
        }
        let is_any_cell = a.ty == Type::Cell && a.mentions(&|op| matches!(op, Op::Local(_)));
        if is_any_cell && matches!(b.op, Op::Kinds(_)) {
            let warning =
                Diagnostic::warning(Code::Suspicious, "this compares one cell with a whole set")
                    .label(
                        span,
                        format!("equal only if no other cell is in {}", quoted(b.span.text())),
                    )
                    .help("to ask what a cell holds, write `is` or `is not`");
            self.warn(warning);
        }
        let (a, b) = self.unify(a, b);
        match a.ty {
            Type::Cells => {
                let differences = [self.without(a.clone(), b.clone()), self.without(b, a)];
                some(Expr::new(Op::Union, differences, Type::Cells, span), span).negated()
            }
            Type::Dirs | Type::Tiles | Type::Range if b.ty != Type::Unknown => {
                let error = Diagnostic::error(
                    Code::WrongType,
                    format!("cannot compare {}", a.ty.describe()),
                );
                self.fail(
                    error
                        .label(span, "not a single value")
                        .help("to ask whether it holds a value, write `value is collection`"),
                    span,
                )
            }
            _ => Expr::pure(Operator::Equal, [a, b], Type::Truth, span),
        }
    }
}

/// The operator that was surely meant, and help that says so.
fn confusion(
    infix: Infix,
    left: &ast::Expr,
    a: Type,
    b: Type,
) -> Option<(&'static str, &'static str)> {
    use Infix::*;
    let is_set = |ty| matches!(ty, Type::Cell | Type::Cells | Type::Dir | Type::Dirs);
    let ends_in_set = is_set(a) || matches!(left.form, ExprForm::Infix(Is | IsNot, ..));
    let is_pair = ends_in_set && is_set(b);
    Some(match (infix, a, b) {
        (Or, ..) if is_pair => ("|", "write `|` to join sets; `or` joins conditions"),
        (And, ..) if is_pair && matches!(b, Type::Dir | Type::Dirs) => {
            ("|", "write `|` to allow both directions")
        }
        (And, ..) if is_pair => {
            ("&", "write `&` for the cells in both sets, or `|` for those in either")
        }
        (Add, Type::Cells, Type::Cells) | (Add, Type::Dirs, Type::Dirs) => {
            ("|", "write `|` to join sets")
        }
        (Subtract, Type::Cells, Type::Cells | Type::Cell) => {
            ("& ~", "write `A & ~B` for the cells of A that are not in B")
        }
        (Subtract, Type::Dirs, Type::Dir | Type::Dirs) => {
            ("& ~", "write `A & ~B` for the directions of A that are not in B")
        }
        (Union, Type::Truth, Type::Truth) => {
            ("or", "write `or` to join conditions; `|` joins sets")
        }
        (Intersection, Type::Truth, Type::Truth) => {
            ("and", "write `and` to join conditions; `&` joins sets")
        }
        (Is, Type::Number, Type::Number) => ("==", "write `==` to compare numbers"),
        (IsNot, Type::Number, Type::Number) => ("!=", "write `!=` to compare numbers"),
        (Is | IsNot, Type::Cells, Type::Cells) => {
            ("on", "`is` asks about one cell; for a set, write `all A on B` or `some A & B`")
        }
        _ => return None,
    })
}
