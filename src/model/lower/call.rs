//! Lowers calls: of a `let`, of a family, and of the built-in functions.

use super::*;
use crate::diagnostic::counted;

type Signature = &'static [(&'static str, Type)];

/// The built-in functions that are one operation each.
const FUNCTIONS: [(&str, Signature, Op, Type); 14] = {
    use Type::{Cell, Cells, Dir, Dirs, Number, Truth};
    [
        ("abs", &[("number", Number)], Op::Pure(Operator::Abs), Number),
        ("min", &[("a", Number), ("b", Number)], Op::Pure(Operator::Min), Number),
        ("max", &[("a", Number), ("b", Number)], Op::Pure(Operator::Max), Number),
        ("count", &[("set", Cells)], Op::Count, Number),
        ("step", &[("down", Number), ("right", Number)], Op::Pure(Operator::Step), Dir),
        ("at", &[("row", Number), ("col", Number)], Op::Pure(Operator::At), Cell),
        ("row", &[("number", Number)], Op::Row, Cells),
        ("column", &[("number", Number)], Op::Column, Cells),
        ("ray", &[("cell", Cell), ("direction", Dir)], Op::Ray, Cells),
        ("between", &[("cell", Cell), ("cell", Cell)], Op::Between, Cells),
        ("region", &[("cell", Cell), ("directions", Dirs)], Op::Region, Cells),
        ("reach", &[("seeds", Cells), ("through", Cells), ("directions", Dirs)], Op::Reach, Cells),
        (
            "connected",
            &[("start", Cells), ("end", Cells), ("through", Cells), ("directions", Dirs)],
            Op::Connected,
            Truth,
        ),
        ("body", &[("cell", Cell)], Op::Body, Cells),
    ]
};

pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.map(|function| function.0).into_iter().chain(["symmetric", "tiles", "total"])
}

/// The parameters of a built-in function.
pub fn signature(name: &str) -> Option<Vec<&'static str>> {
    match name {
        "symmetric" => Some(vec!["a", "b"]),
        "tiles" => Some(vec!["A | B"]),
        "total" => Some(vec!["number"]),
        _ => {
            let function = FUNCTIONS.into_iter().find(|function| function.0 == name)?;
            Some(function.1.iter().map(|parameter| parameter.0).collect())
        }
    }
}

impl<'a> Lowerer<'a> {
    pub fn call(&mut self, name: &Span, args: &'a [ast::Expr], span: &Span) -> Expr {
        let args: Vec<_> = args.iter().map(|arg| self.expr(arg)).collect();
        let is_family = |kind: &TileKind| !matches!(kind.members, Members::One(_));
        match (self.global(name.text()), name.text()) {
            (Some(Global::Let(parameters, body)), _)
                if !parameters.is_empty() || args.is_empty() =>
            {
                self.expand(name, parameters, body, args, span)
            }
            (Some(Global::Tile(kind)), _)
                if self.model.kinds.get(kind.index()).is_none_or(is_family) =>
            {
                self.apply(
                    name,
                    (&[("value", Type::Number)], Op::Member(kind), Type::Tile),
                    args,
                    span,
                )
            }
            (_, "symmetric") => {
                let signature = &[("a", Type::Number), ("b", Type::Number)];
                let step =
                    self.apply(name, (signature, Op::Pure(Operator::Step), Type::Dir), args, span);
                Expr::new(Op::Symmetric, [step], Type::Dirs, span)
            }
            (_, "tiles") => self.tiles_of(name, &args, span),
            (_, "total") => self.total(name, args, span),
            _ => self.function(name, args, span),
        }
    }

    fn function(&mut self, name: &Span, mut args: Vec<Expr>, span: &Span) -> Expr {
        let Some((_, signature, op, ty)) =
            FUNCTIONS.into_iter().find(|function| function.0 == name.text())
        else {
            self.unknown_function(name);
            return Expr::unknown(span);
        };
        // Halving keeps the tree shallow, however many arguments there are.
        if matches!(op, Op::Pure(Operator::Min | Operator::Max)) && args.len() > 2 {
            let right = args.split_off(args.len() / 2);
            let mut best = |mut half: Vec<Expr>| match half.len() {
                1 => half.remove(0),
                _ => self.function(name, half, span),
            };
            args = vec![best(args), best(right)];
        }
        self.apply(name, (signature, op, ty), args, span)
    }

    fn apply(
        &mut self,
        name: &Span,
        (signature, op, ty): (Signature, Op, Type),
        args: Vec<Expr>,
        span: &Span,
    ) -> Expr {
        if args.len() != signature.len() {
            let usage: Vec<_> = signature.iter().map(|parameter| parameter.0).collect();
            return self.wrong_count(name, &usage, args.len(), span);
        }
        let args: Vec<_> = args
            .into_iter()
            .zip(signature)
            .map(|(arg, parameter)| self.coerce(arg, parameter.1))
            .collect();
        Expr::new(op, args, ty, span)
    }

    pub fn wrong_count(&mut self, name: &Span, usage: &[&str], given: usize, span: &Span) -> Expr {
        let message = format!("{} takes {}", quoted(name.text()), counted(usage.len(), "argument"));
        let error =
            Diagnostic::error(Code::WrongArguments, message).label(span, format!("given {given}"));
        let usage = if usage.len() > 8 { "…".into() } else { usage.join(", ") };
        self.fail(error.help(format!("write `{}({usage})`", name.text())), span)
    }

    fn tiles_of(&mut self, name: &Span, args: &[Expr], span: &Span) -> Expr {
        match args {
            [Expr { op: Op::Kinds(kinds), .. }] => Expr::leaf(Op::Tiles(*kinds), Type::Tiles, span),
            [Expr { ty: Type::Unknown, .. }] => Expr::unknown(span),
            [other] => {
                let error = Diagnostic::error(Code::WrongType, "`tiles` takes the names of tiles");
                self.fail(
                    error
                        .label(&other.span, "not only tiles")
                        .help("write `tiles(Family)` or `tiles(A | B)`"),
                    span,
                )
            }
            _ => self.wrong_count(name, &["A | B"], args.len(), span),
        }
    }

    /// A sum over the cases becomes one more value of the input.
    fn total(&mut self, name: &Span, mut args: Vec<Expr>, span: &Span) -> Expr {
        let given = args.len();
        let (1, Some(term)) = (given, args.pop()) else {
            return self.wrong_count(name, &["number"], given, span);
        };
        let term = self.coerce(term, Type::Number);
        let input = self.model.inputs.len();
        let is_local = term.mentions(&|op| {
            self.locals.iter().any(|local| matches!(op, Op::Local(_)) && local.value.op == *op)
        });
        let Some(totals) = self.totals.as_mut().filter(|_| !is_local) else {
            let error = Diagnostic::error(
                Code::Misplaced,
                "`total` sums values over the cases of an input",
            );
            return self.fail(
                error
                    .label(span, "not possible here")
                    .help("use it in a `require` of `input`, on values from `read`"),
                span,
            );
        };
        totals.push((input, term));
        self.model.inputs.push(span.clone());
        Expr::leaf(Op::Input(input), Type::Number, span)
    }
}
