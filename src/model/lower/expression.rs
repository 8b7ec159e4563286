//! Lowers each form of expression.

use super::*;
use crate::syntax::ast::{ExprForm, Prefix};

/// Bounds on an expression once its `let`s are written out.
const MAX_SIZE: u32 = 100_000;
const MAX_DEPTH: u32 = 600;

const FIELDS: [&str; 6] = ["row", "col", "tile", "value", "width", "height"];

impl<'a> Lowerer<'a> {
    pub fn expr(&mut self, expr: &'a ast::Expr) -> Expr {
        if !self.spend(1, &expr.span) {
            return Expr::unknown(&expr.span);
        }
        if self.depth > MAX_DEPTH {
            return self.too_deep(&expr.span);
        }
        self.depth += 1;
        let lowered = self.form(&expr.form, &expr.span);
        self.depth -= 1;
        // An argument that is used twice is built once, but whoever reads the model visits both.
        self.work += match &lowered.op {
            Op::Directions(dirs) => dirs.len() / 8,
            _ if self.depth == 0 => lowered.size as usize,
            _ => 0,
        };
        if lowered.size > MAX_SIZE {
            return self.too_large(&expr.span, &format!("more than {MAX_SIZE} operations"));
        }
        if lowered.depth > MAX_DEPTH { self.too_deep(&expr.span) } else { lowered }
    }

    fn too_deep(&mut self, span: &Span) -> Expr {
        self.too_large(span, &format!("more than {MAX_DEPTH} operations deep"))
    }

    fn form(&mut self, form: &'a ExprForm, span: &Span) -> Expr {
        match form {
            ExprForm::Broken => Expr::unknown(span),
            ExprForm::Number(number) => Expr::of(Value::Number(*number), span),
            ExprForm::Name => self.name(span),
            ExprForm::Call(name, args) => self.call(name, args, span),
            ExprForm::Bracketed(inner) => self.expr(inner).at(span),
            ExprForm::Field(owner, field) => self.field(owner, field, span),
            ExprForm::Prefix(prefix, operand) => self.prefix(*prefix, operand, span),
            ExprForm::Infix(infix, place, left, right) => {
                self.infix(*infix, place, left, right).at(span)
            }
            ExprForm::AllOn(inner, outer) => self.all_on(inner, outer, span),
            ExprForm::Quantified { all, name, domain, body } => {
                self.quantified(*all, name, domain, body, span)
            }
            ExprForm::If(condition, then, otherwise) => {
                let condition = self.typed(condition, Type::Truth);
                let (then, otherwise) = (self.expr(then), self.expr(otherwise));
                let (then, otherwise) = self.unify(then, otherwise);
                let ty = then.ty;
                Expr::new(Op::If, [condition, then, otherwise], ty, span)
            }
            ExprForm::Matches(name) => self.grid(name).map_or_else(
                || Expr::unknown(span),
                |grid| Expr::leaf(Op::Matches(grid), Type::Truth, span),
            ),
        }
    }

    fn prefix(&mut self, prefix: Prefix, operand: &'a ast::Expr, span: &Span) -> Expr {
        match prefix {
            Prefix::Negate => {
                let operand = self.expr(operand);
                let ty = if matches!(operand.ty, Type::Dir | Type::Dirs) {
                    operand.ty
                } else {
                    Type::Number
                };
                Expr::pure(Operator::Negate, [self.coerce(operand, ty)], ty, span)
            }
            Prefix::Complement => {
                let set = self.typed(operand, Type::Cells);
                self.complement(set).at(span)
            }
            Prefix::Not => match self.expr(operand) {
                set if set.ty == Type::Cells => {
                    let error = Diagnostic::error(Code::WrongType, "`not` takes a condition")
                        .label(&set.span, "this is a set of cells")
                        .help("write `no SET` for \"it is empty\", or `~SET` for other cells");
                    self.fail(error, span)
                }
                condition => self.coerce(condition, Type::Truth).negated().at(span),
            },
            Prefix::No => some(self.typed(operand, Type::Cells), span).negated(),
            Prefix::Some => some(self.typed(operand, Type::Cells), span),
        }
    }

    fn complement(&self, set: Expr) -> Expr {
        let span = set.span.clone();
        match set.op {
            Op::Kinds(kinds) => {
                Expr::leaf(Op::Kinds(self.all_kinds.without(kinds)), Type::Cells, &span)
            }
            _ => Expr::new(Op::Complement, [set], Type::Cells, &span),
        }
    }

    pub fn without(&self, set: Expr, other: Expr) -> Expr {
        let span = set.span.to(&other.span);
        Expr::new(Op::Intersection, [set, self.complement(other)], Type::Cells, &span)
    }

    fn all_on(&mut self, inner: &'a ast::Expr, outer: &'a ast::Expr, span: &Span) -> Expr {
        let inner = self.typed(inner, Type::Cells);
        let outer = self.typed(outer, Type::Cells);
        if let (&Op::Kinds(a), &Op::Kinds(b)) = (&inner.op, &outer.op)
            && (a & b).is_empty()
        {
            let warning = Diagnostic::warning(Code::Suspicious, "a tile is never on another")
                .label(
                    span,
                    format!("this holds only when there is no {}", quoted(inner.span.text())),
                )
                .help("a cell holds one tile; for what lies under it, declare a `mark`");
            self.warn(warning);
        }
        some(self.without(inner, outer), span).negated()
    }

    fn quantified(
        &mut self,
        all: bool,
        name: &Span,
        domain: &'a ast::Expr,
        body: &'a ast::Expr,
        span: &Span,
    ) -> Expr {
        let (domain, member) = self.domain(domain);
        let (slot, body) = self.scoped(|lowerer| {
            (lowerer.bind(name.text(), member, name).0, lowerer.typed(body, Type::Truth))
        });
        let flip = |condition: Expr| if all { condition } else { condition.negated() };
        flip(Expr::new(Op::All(slot), [domain, flip(body)], Type::Truth, span))
    }

    fn field(&mut self, owner: &'a ast::Expr, field: &Span, span: &Span) -> Expr {
        let owner = self.expr(owner);
        match field.text() {
            name @ ("row" | "col") => {
                let owner =
                    if owner.ty == Type::Dir { owner } else { self.coerce(owner, Type::Cell) };
                Expr::pure(
                    if name == "row" { Operator::Row } else { Operator::Col },
                    [owner],
                    Type::Number,
                    span,
                )
            }
            "tile" => Expr::new(Op::TileAt, [self.coerce(owner, Type::Cell)], Type::Tile, span),
            "value" => {
                let tile = self.convert(&owner, Type::Tile);
                let tile = tile.unwrap_or_else(|| {
                    Expr::new(Op::TileAt, [self.coerce(owner, Type::Cell)], Type::Tile, span)
                });
                Expr::pure(Operator::ValueOf, [tile], Type::Number, span)
            }
            "width" => Expr::new(Op::Width, [self.coerce(owner, Type::Cells)], Type::Number, span),
            "height" => {
                Expr::new(Op::Height, [self.coerce(owner, Type::Cells)], Type::Number, span)
            }
            _ => {
                let help = "a cell has `.row`, `.col`, `.tile` and `.value`; \
                 a set has `.width`, `.height` and `count(set)`";
                self.unknown("field", field, FIELDS, help);
                Expr::unknown(span)
            }
        }
    }
}

pub fn some(set: Expr, span: &Span) -> Expr {
    Expr::new(Op::Some, [set], Type::Truth, span)
}
