//! Lowers infix operators, whose meaning depends on the types of their operands.

use super::*;
use crate::syntax::ast::{ExprForm, Infix, Prefix};

impl<'a> Lowerer<'a> {
    pub fn infix(
        &mut self,
        infix: Infix,
        place: &Span,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
    ) -> Any {
        let span = &left.span.to(&right.span);
        let a = self.expr(left);
        if infix == Infix::Intersection
            && let Type::Dir | Type::Dirs = a.ty()
            && let ExprForm::Prefix(Prefix::Complement, others) = &right.form
        {
            let (left, right) = (self.coerce(a), self.typed(others));
            return Expr::new(Dirs::Except { left, right }, span).into();
        }
        let b = self.expr(right);
        if a.ty() == Type::Unknown || b.ty() == Type::Unknown {
            return Any::unknown(span);
        }
        if let Some((meant, help)) = confusion(infix, left, a.ty(), b.ty()) {
            let [a, b] = [a.ty(), b.ty()].map(Type::describe);
            let message = format!("`{}` cannot join {a} to {b}", place.text());
            let error = Diagnostic::error(Code::WrongType, message);
            return self.refuse(error.label(place, format!("expected `{meant}`")).help(help), span);
        }
        match infix {
            Infix::And => self.pair(a, b, span, |left, right| Condition::And { left, right }),
            Infix::Or => self.pair(a, b, span, |left, right| Condition::Or { left, right }),
            Infix::Range => self.pair(a, b, span, |low, high| Range::Ends { low, high }),
            Infix::Across if a.ty() == Type::Cells => {
                let error = Diagnostic::error(Code::WrongType, "`across` takes directions")
                    .label(a.span(), "this is a set of cells")
                    .help("it binds loosely, so put it in brackets: `Box + (orthogonal across ~Wall)`");
                self.refuse(error, span)
            }
            Infix::Across => self.across(a, b, span),
            Infix::Union | Infix::Intersection if edges::is_edges(&a) => {
                self.edge_operation(if infix == Infix::Union { "|" } else { "&" }, a, b, span)
            }
            Infix::Union if [a.ty(), b.ty()].contains(&Type::Steps) => {
                self.joined_steps(a, b, span)
            }
            Infix::Union => self.union(a, b, span),
            Infix::Intersection => {
                self.check_attacked(&a, &b);
                self.check_attacked(&b, &a);
                self.intersection(a, b, span)
            }
            Infix::Is => self.is(a, b, span).into(),
            Infix::IsNot => self.is(a, b, span).negated().into(),
            Infix::Compare(comparison) => match &left.form {
                ExprForm::Infix(Infix::Compare(_), _, _, middle) => {
                    let (first, middle) = (self.coerce::<Condition>(a), self.expr(middle));
                    first.and(self.compare(comparison, middle, b)).into()
                }
                _ => self.compare(comparison, a, b).into(),
            },
            Infix::Add => self.arithmetic(Arithmetic::Add, a, b, span),
            Infix::Subtract => self.arithmetic(Arithmetic::Subtract, a, b, span),
            Infix::Multiply => self.arithmetic(Arithmetic::Multiply, a, b, span),
            Infix::Divide => self.arithmetic(Arithmetic::Divide, a, b, span),
            Infix::Remainder => self.arithmetic(Arithmetic::Remainder, a, b, span),
        }
    }

    /// A form of two operands, which are brought to the types that it takes.
    fn pair<A: Typed, B: Typed, F: Typed>(
        &mut self,
        a: Any,
        b: Any,
        span: &Span,
        form: impl FnOnce(Expr<A>, Expr<B>) -> F,
    ) -> Any {
        Expr::new(form(self.coerce(a), self.coerce(b)), span).part().to_any()
    }

    /// Of the sort of sets that `a` is one of.
    fn union(&mut self, a: Any, b: Any, span: &Span) -> Any {
        match a.ty() {
            Type::Dir | Type::Dirs => {
                self.pair(a, b, span, |left, right| Dirs::Union { left, right })
            }
            Type::Tiles => self.pair(a, b, span, |left, right| Tiles::Union { left, right }),
            Type::Sets => self.pair(a, b, span, |left, right| Sets::Union { left, right }),
            _ => self.pair(a, b, span, |left, right| Cells::Union { left, right }),
        }
    }

    fn intersection(&mut self, a: Any, b: Any, span: &Span) -> Any {
        match a.ty() {
            Type::Dir | Type::Dirs => {
                self.pair(a, b, span, |left, right| Dirs::Intersection { left, right })
            }
            Type::Tiles => self.pair(a, b, span, |left, right| Tiles::Intersection { left, right }),
            _ => self.pair(a, b, span, |left, right| Cells::Intersection { left, right }),
        }
    }

    fn arithmetic(&mut self, operator: Arithmetic, a: Any, b: Any, span: &Span) -> Any {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        use Type::{Cell, Dir, Tile};
        let is_step = matches!(b.ty(), Dir | Type::Dirs | Type::Steps);
        match (operator, a.ty(), b.ty()) {
            (Add, _, Type::Steps) => self.spread_across(a, b, span),
            (Subtract, Cell, Cell) => {
                self.pair(a, b, span, |to, from| OneDir::Difference { to, from })
            }
            (Subtract, Cell | Type::Cells | Tile | Dir, _) | (Subtract, Type::Dirs, Dir)
                if is_step && (a.ty(), b.ty()) != (Dir, Type::Dirs) =>
            {
                let back = self.negate(b.clone(), b.span());
                self.arithmetic(Add, a, back, span)
            }
            (Add, Cell, Dir) => self.pair(a, b, span, |cell, dir| OneCell::Shift { cell, dir }),
            (Add, Dir | Type::Dirs, Cell | Type::Cells)
            | (Add, Dir, Type::Dirs)
            | (Multiply, Type::Number, Dir | Type::Dirs) => self.arithmetic(operator, b, a, span),
            (Add | Subtract, Cell | Type::Cells | Tile, _) if is_step || a.ty() == Cell => {
                self.pair(a, b, span, |set, dirs| Cells::Spread { set, dirs })
            }
            (Add | Subtract, Dir, _) => {
                self.pair(a, b, span, |left, right| OneDir::Sum { left, right })
            }
            (Add | Subtract, Type::Dirs, _) => {
                self.pair(a, b, span, |dirs, by| Dirs::Shift { dirs, by })
            }
            (Multiply | Divide, Dir, _) => {
                self.pair(a, b, span, |dir, by| OneDir::Scale { dir, operator, by })
            }
            (Multiply | Divide, Type::Dirs, _) => {
                self.pair(a, b, span, |dirs, by| Dirs::Scale { dirs, operator, by })
            }
            _ => self.pair(a, b, span, |left, right| Number::Binary { operator, left, right }),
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
