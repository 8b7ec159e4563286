//! Lowers each form of expression.

use super::*;
use crate::grid::Axis;
use crate::syntax::ast::{ExprForm, Prefix, Quantifier};

/// Bounds on an expression once its `let`s are written out.
const MAX_SIZE: u32 = 100_000;
const MAX_DEPTH: u32 = 600;

pub const FIELDS: [&str; 6] = ["row", "col", "tile", "value", "width", "height"];

impl<'a> Lowerer<'a> {
    pub fn expr(&mut self, expr: &'a ast::Expr) -> Any {
        if !self.spend(1, &expr.span) {
            return Any::unknown(&expr.span);
        }
        if self.depth > MAX_DEPTH {
            return self.too_deep(&expr.span);
        }
        self.depth += 1;
        let lowered = self.form(&expr.form, &expr.span);
        self.depth -= 1;
        // An argument that is used twice is built once, but whoever reads the model visits both.
        let measure = lowered.part().measure();
        self.work += match lowered.typed::<Dirs>().and_then(|dirs| dirs.constant()) {
            Some(dirs) => dirs.len() / 8,
            None if self.depth == 0 => measure.size as usize,
            None => 0,
        };
        if measure.size > MAX_SIZE {
            return self.too_large(&expr.span, &format!("more than {MAX_SIZE} operations"));
        }
        if measure.depth > MAX_DEPTH { self.too_deep(&expr.span) } else { lowered }
    }

    fn too_deep(&mut self, span: &Span) -> Any {
        self.too_large(span, &format!("more than {MAX_DEPTH} operations deep"))
    }

    fn form(&mut self, form: &'a ExprForm, span: &Span) -> Any {
        match form {
            ExprForm::Broken => Any::unknown(span),
            ExprForm::Number(number) => Expr::new(Number::Const(*number), span).into(),
            ExprForm::Name => self.name(span),
            ExprForm::Call(name, args) => self.call(name, args, span),
            ExprForm::Bracketed(inner) => self.expr(inner).at(span),
            ExprForm::Field(owner, field) => self.field(owner, field, span),
            ExprForm::Prefix(prefix, operand) => self.prefix(*prefix, operand, span),
            ExprForm::Infix(infix, place, left, right) => {
                self.infix(*infix, place, left, right).at(span)
            }
            ExprForm::AllOn(inner, outer) => self.all_on(inner, outer, span).into(),
            ExprForm::Quantified { quantifier, name, domain, body } => {
                self.quantified(*quantifier, name, domain, body, span)
            }
            ExprForm::If(condition, then, otherwise) => {
                let condition = self.typed(condition);
                let (then, otherwise) = (self.expr(then), self.expr(otherwise));
                let (then, otherwise) = self.unify(then, otherwise);
                Any::choice(condition, then, otherwise, span)
            }
            ExprForm::Matches(name) => self.grid(name).map_or_else(
                || Any::unknown(span),
                |grid| Expr::new(Condition::Matches { grid }, span).into(),
            ),
        }
    }

    fn prefix(&mut self, prefix: Prefix, operand: &'a ast::Expr, span: &Span) -> Any {
        match prefix {
            Prefix::Negate => {
                let operand = self.expr(operand);
                self.negate(operand, span)
            }
            Prefix::Complement => match self.expr(operand) {
                edges if edges::is_edges(&edges) => self.edge_complement(&edges, span),
                set => {
                    let set = self.coerce(set);
                    self.complement(set).at(span).into()
                }
            },
            Prefix::Not => match self.expr(operand) {
                set if set.ty() == Type::Cells => {
                    let fix =
                        span.text().starts_with("not").then(|| Fix::replace(&span.start(3), "no"));
                    let error = Diagnostic::error(Code::WrongType, "`not` takes a condition")
                        .label(set.span(), "this is a set of cells")
                        .help("write `no SET` for \"it is empty\", or `~SET` for other cells")
                        .fixed_by(fix);
                    self.refuse(error, span)
                }
                condition => self.coerce::<Condition>(condition).negated().at(span).into(),
            },
            Prefix::No | Prefix::Some => {
                let set = self.expr(operand);
                let is_some = if edges::is_edges(&set) {
                    self.some_edge(set, span)
                } else {
                    some(self.coerce(set), span)
                };
                if prefix == Prefix::No { is_some.negated() } else { is_some }.into()
            }
        }
    }

    pub fn negate(&mut self, operand: Any, span: &Span) -> Any {
        match operand.ty() {
            Type::Dir => Expr::new(OneDir::Negate { dir: self.coerce(operand) }, span).into(),
            Type::Steps => self.reversed_steps(operand, span),
            Type::Dirs => Expr::new(Dirs::Negate { dirs: self.coerce(operand) }, span).into(),
            _ => Expr::new(Number::Negate { number: self.coerce(operand) }, span).into(),
        }
    }

    fn complement(&self, set: Expr<Cells>) -> Expr<Cells> {
        let (span, others) = (set.span.clone(), set.kinds().map(|it| self.all_kinds.without(it)));
        Expr::new(others.map_or(Cells::Complement { set }, Cells::Kinds), &span)
    }

    pub fn without(&self, set: Expr<Cells>, other: Expr<Cells>) -> Expr<Cells> {
        let span = set.span.to(&other.span);
        Expr::new(Cells::Intersection { left: set, right: self.complement(other) }, &span)
    }

    fn all_on(
        &mut self,
        inner: &'a ast::Expr,
        outer: &'a ast::Expr,
        span: &Span,
    ) -> Expr<Condition> {
        let (inner, outer) = (self.expr(inner), self.expr(outer));
        if edges::is_edges(&inner) {
            return self.edges_within(inner, &outer, span);
        }
        let (inner, outer) = (self.coerce::<Cells>(inner), self.coerce::<Cells>(outer));
        if let Some((a, b)) = inner.kinds().zip(outer.kinds())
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
        quantifier: Quantifier,
        name: &Span,
        domain: &'a ast::Expr,
        body: &'a ast::Expr,
        span: &Span,
    ) -> Any {
        let domain = self.expr(domain);
        let (loops, body) = self.each(name, domain, |lowerer| lowerer.expr(body));
        let (operator, body) = match quantifier {
            Quantifier::All | Quantifier::Any => {
                let flip = |it: Expr<Condition>| {
                    if quantifier == Quantifier::All { it } else { it.negated() }
                };
                let body = flip(self.coerce(body));
                let all =
                    |body, (slot, domain)| Expr::new(Condition::All { slot, domain, body }, span);
                return flip(loops.rev().fold(body, all)).into();
            }
            Quantifier::Count => {
                let [otherwise, then] = [0, 1].map(|it| Expr::new(Number::Const(it), body.span()));
                let (place, test) = (body.span().clone(), self.coerce(body));
                (Arithmetic::Add, Expr::choice(Choice { test, then, otherwise }, &place))
            }
            _ if body.ty() == Type::Truth => {
                let error =
                    Diagnostic::error(Code::WrongType, "expected a number, found a condition")
                        .label(body.span(), "all of this is what is taken for each");
                let help =
                    "to compare the result, put it in brackets: `(sum c in Coin: c.value) > 9`";
                return self.refuse(error.help(help), span);
            }
            Quantifier::Sum => (Arithmetic::Add, self.coerce(body)),
            Quantifier::Product => (Arithmetic::Multiply, self.coerce(body)),
            Quantifier::Min => (Arithmetic::Min, self.coerce(body)),
            Quantifier::Max => (Arithmetic::Max, self.coerce(body)),
        };
        let fold =
            |body, (slot, domain)| Expr::new(Number::Fold { operator, slot, domain, body }, span);
        loops.rev().fold(body, fold).into()
    }

    fn field(&mut self, owner: &'a ast::Expr, field: &Span, span: &Span) -> Any {
        let owner = self.expr(owner);
        let axis = if matches!(field.text(), "row" | "height") { Axis::Row } else { Axis::Col };
        let number = |form: Number| Expr::new(form, span).into();
        match field.text() {
            "row" | "col" if owner.ty() == Type::Dir => {
                number(Number::Component { axis, dir: self.coerce(owner) })
            }
            "row" | "col" => number(Number::Coordinate { axis, cell: self.coerce(owner) }),
            "tile" => {
                let cell = self.coerce(owner);
                self.given_to(self.me, Expr::new(OneTile::At { cell }, span)).into()
            }
            "value" => {
                let tile = match self.convert(&owner, Type::Tile) {
                    Some(tile) => self.coerce(tile),
                    None => Expr::new(OneTile::At { cell: self.coerce(owner) }, span),
                };
                number(Number::ValueOf { tile })
            }
            "width" | "height" => number(Number::Extent { axis, set: self.coerce(owner) }),
            name if let Some(family) = self.edge_family(name) => {
                self.edge_value(family, owner, span)
            }
            name if let Some(mark) = self.mark_family(name) => {
                number(Number::Marked { mark, cell: self.coerce(owner) })
            }
            name if let Some(Global::Mark(_)) = self.global(name) => {
                let error =
                    Diagnostic::error(Code::WrongType, format!("{} has no values", quoted(name)));
                let help = format!("ask `cell is {name}`, or make it a family: `mark {name} 0..9`");
                self.refuse(error.label(field, "a plain mark").help(help), span)
            }
            _ => {
                let help = "a cell has `.row`, `.col`, `.tile` and `.value`; \
                 a set has `.width`, `.height` and `count(set)`";
                let families = self.model.marks.iter().filter(|mark| mark.range.is_some());
                let families: Vec<_> = families.map(|mark| mark.name.clone()).collect();
                let known = FIELDS.into_iter().chain(families.iter().map(Span::text));
                self.unknown("field", field, known, help);
                Any::unknown(span)
            }
        }
    }
}

pub fn some(set: Expr<Cells>, span: &Span) -> Expr<Condition> {
    Expr::new(Condition::Some { set }, span)
}
