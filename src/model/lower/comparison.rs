//! Lowers comparisons and `is`.

use super::expression::some;
use super::*;
use crate::syntax::ast::Comparison;

impl Lowerer<'_> {
    /// Brings two values to one type, preferring a tile to the cells that hold it.
    pub fn unify(&mut self, a: Any, b: Any) -> (Any, Any) {
        let types = [a.ty(), b.ty()];
        let keeps_first = types[0] == Type::Tile || types[1] == Type::Unknown;
        let shared = if keeps_first { types } else { [types[1], types[0]] };
        let unified = shared
            .into_iter()
            .chain([Type::Cells, Type::Edges])
            .find_map(|ty| self.convert(&a, ty).zip(self.convert(&b, ty)));
        unified.unwrap_or_else(|| match types[1] {
            Type::Number => (self.coerce_to(a, Type::Number), b),
            _ => (a, self.coerce_to(b, types[0])),
        })
    }

    pub fn is(&mut self, value: Any, collection: Any, span: &Span) -> Expr<Condition> {
        if value.ty() == Type::Edge {
            let edges = self.coerce_to(collection, Type::Edges);
            return self
                .planes(span)
                .contains(&edges, &value)
                .written_as("is edge", &[&value, &edges]);
        }
        let kinds = collection.typed::<Cells>().and_then(Expr::kinds);
        let (value, domain) = match (value.ty(), kinds) {
            (Type::Tile, Some(kinds)) => {
                return Expr::new(Condition::KindIn { tile: self.coerce(value), kinds }, span);
            }
            (Type::Tile, _) if collection.ty() != Type::Tiles => {
                let tile = self.coerce_to(collection, Type::Tile);
                return self.compare(Comparison::Equal, value, tile);
            }
            (Type::Tile, _) => (self.scalar(value), self.coerce::<Tiles>(collection).into()),
            (Type::Dir, _) => (self.scalar(value), self.coerce::<Dirs>(collection).into()),
            (Type::Number, _) => (self.scalar(value), self.coerce::<Range>(collection).into()),
            _ => (self.coerce::<OneCell>(value).into(), self.coerce::<Cells>(collection).into()),
        };
        Expr::new(Condition::Is { value, domain }, span)
    }

    pub fn compare(&mut self, comparison: Comparison, a: Any, b: Any) -> Expr<Condition> {
        let span = &a.span().to(b.span());
        let mut less = |left: &Any, right: &Any| {
            let (left, right) = (self.coerce(left.clone()), self.coerce(right.clone()));
            Expr::new(Condition::Less { left, right }, span)
        };
        match comparison {
            Comparison::Less => less(&a, &b),
            Comparison::Greater => less(&b, &a),
            Comparison::AtMost => less(&b, &a).negated(),
            Comparison::AtLeast => less(&a, &b).negated(),
            Comparison::Equal => self.equal(a, b, span),
            Comparison::Unequal => self.equal(a, b, span).negated(),
        }
    }

    fn equal(&mut self, a: Any, b: Any, span: &Span) -> Expr<Condition> {
        let names_tiles = |set: &Any| set.typed::<Cells>().and_then(Expr::kinds).is_some();
        // `cell.tile == Family` can only mean to ask whether it is one of them.
        for (tile, set) in [(&a, &b), (&b, &a)] {
            if tile.ty() == Type::Tile && names_tiles(set) {
                return self.is(tile.clone(), set.clone(), span);
            }
        }
        let is_any_cell = a.ty() == Type::Cell && a.reads(&|read| matches!(read, Read::Local(_)));
        if is_any_cell && names_tiles(&b) {
            let warning =
                Diagnostic::warning(Code::Suspicious, "this compares one cell with a whole set")
                    .label(
                        span,
                        format!("equal only if no other cell is in {}", quoted(b.span().text())),
                    )
                    .help("to ask what a cell holds, write `is` or `is not`")
                    .fixed_by(membership(a.span(), b.span()));
            self.warn(warning);
        }
        match self.unify(a, b) {
            (a, b) if a.ty() == Type::Unknown || b.ty() == Type::Unknown => Expr::broken(span),
            (Any::Scalar(left), Any::Scalar(right)) => {
                Expr::new(Condition::Equal { left, right }, span)
            }
            (Any::Domain(Domain::Cells(a)), Any::Domain(Domain::Cells(b))) => {
                let (left, right) = (self.without(a.clone(), b.clone()), self.without(b, a));
                some(Expr::new(Cells::Union { left, right }, span), span).negated()
            }
            (a, b) if edges::is_edges(&a) => {
                let both = self.edges_within(a.clone(), &b, span).and(self.edges_within(
                    b.clone(),
                    &a,
                    span,
                ));
                both.at(span).written_as("same edges", &[&a, &b])
            }
            (Any::List(a), Any::List(b)) if is_shape(&a) != is_shape(&b) => {
                let error =
                    Diagnostic::error(Code::WrongType, "a shape compares only with another shape");
                self.fail(
                    error.label(span, "one side is a list").help("write `shape(A) == shape(B)`"),
                    span,
                )
            }
            (Any::List(left), Any::List(right)) => {
                Expr::new(Condition::SameList { left, right }, span)
            }
            (a, _) => {
                let message = format!("cannot compare {}", a.ty().describe());
                let error = Diagnostic::error(Code::WrongType, message)
                    .label(span, "not a single value")
                    .help("to ask whether it holds a value, write `value is collection`");
                self.fail(error, span)
            }
        }
    }
}

/// `is` or `is not` for the sign between a cell and a set.
fn membership(cell: &Span, set: &Span) -> Option<Fix> {
    let between = cell.range().end..set.range().start;
    let word = match cell.source.text().get(between.clone())?.trim() {
        "==" => "is",
        "!=" => "is not",
        _ => return None,
    };
    Some(Fix::write(&cell.source.span(between), word))
}

fn is_shape(list: &Expr<List>) -> bool {
    match list.form() {
        List::If(choice) => is_shape(&choice.then),
        form => matches!(form, List::Shape { .. }),
    }
}
