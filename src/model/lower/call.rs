//! Lowers calls: of a `let`, of a family, and of the built-in functions.

use super::*;
use crate::diagnostic::counted;
use crate::grid::{Axis, Dir, Lattice};

/// The built-in functions, each with its parameters.
const FUNCTIONS: [(&str, &[&str]); 35] = [
    ("abs", &["number"]),
    ("min", &["a", "b"]),
    ("max", &["a", "b"]),
    ("count", &["set"]),
    ("sum", &["set"]),
    ("uses", &["action"]),
    ("step", &["down", "right"]),
    ("at", &["row", "col"]),
    ("row", &["number"]),
    ("column", &["number"]),
    ("ray", &["cell", "direction"]),
    ("between", &["cell", "cell"]),
    ("region", &["cell", "directions"]),
    ("reach", &["seeds", "through", "directions"]),
    ("connected", &["edges"]),
    ("connected", &["set", "directions"]),
    ("connected", &["start", "end", "through", "directions"]),
    ("body", &["cell"]),
    ("symmetric", &["a", "b"]),
    ("tiles", &["A | B"]),
    ("total", &["number"]),
    ("lines", &["directions"]),
    ("blocks", &["height", "width"]),
    ("each", &["Family"]),
    ("distinct", &["set"]),
    ("runs", &["set"]),
    ("side", &["cell", "direction"]),
    ("sides", &["set"]),
    ("border", &["set"]),
    ("beside", &["edges"]),
    ("regions", &["set", "directions"]),
    ("shape", &["set"]),
    ("rank", &["number"]),
    ("can", &["move"]),
    ("theirs", &["value"]),
];

pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.into_iter().map(|function| function.0)
}

/// The parameters of a built-in function.
pub fn signature(name: &str) -> Option<&'static [&'static str]> {
    signatures(name).last()
}

fn signatures(name: &str) -> impl Iterator<Item = &'static [&'static str]> {
    FUNCTIONS.into_iter().filter(move |function| function.0 == name).map(|function| function.1)
}

impl<'a> Lowerer<'a> {
    pub fn call(&mut self, name: &Span, args: &'a [ast::Expr], span: &Span) -> Any {
        let is_own = matches!(
            self.globals.get(name.text()),
            Some((Global::Let(..) | Global::Tile(_) | Global::Mark(_) | Global::Input(.., 1..), _))
        );
        match (name.text(), args) {
            _ if is_own => {}
            ("uses", _) => return self.uses(name, args, span),
            ("can", [named]) => return self.can(named, span),
            ("theirs", [value]) => return self.theirs(name, value, span),
            _ => {}
        }
        let args: Vec<_> = args.iter().map(|arg| self.expr(arg)).collect();
        let is_family = |kind: &TileKind| !matches!(kind.members, Members::One(_));
        match self.global(name.text()) {
            Some(Global::Let(parameters, body)) if !parameters.is_empty() || args.is_empty() => {
                self.expand(name, parameters, body, args, span)
            }
            Some(Global::Input(input, notation, arity @ 1..)) => {
                self.input_value(name, (input, notation, arity), args, span)
            }
            Some(Global::Tile(kind))
                if self.model.kinds.get(kind.index()).is_none_or(is_family) =>
            {
                let [value] = &args[..] else {
                    return self.wrong_count(name, &["value"], args.len(), span);
                };
                let kind = self.only_of(self.me, self.kinds_named(kind)).only().unwrap_or(kind);
                Expr::new(OneTile::Member { kind, value: self.coerce(value.clone()) }, span).into()
            }
            _ if let Some(mark) = self.mark_family(name.text()) => match &args[..] {
                [value] => self.marked(mark, value.clone(), span).into(),
                _ => self.wrong_count(name, &["value"], args.len(), span),
            },
            _ if let Some(edge) = self.edge_family(name.text()) => match &args[..] {
                [value] => self.marked_edges(edge, Some(value.clone()), span),
                _ => self.wrong_count(name, &["value"], args.len(), span),
            },
            _ => self.function(name, args, span),
        }
    }

    fn function(&mut self, name: &Span, mut args: Vec<Any>, span: &Span) -> Any {
        let Some((function, usage)) = FUNCTIONS.into_iter().rfind(|it| it.0 == name.text()) else {
            self.unknown_function(name);
            return Any::unknown(span);
        };
        // Halving keeps the tree shallow, however many arguments there are.
        if matches!(name.text(), "min" | "max") && args.len() > 2 {
            let right = args.split_off(args.len() / 2);
            let mut best = |mut half: Vec<Any>| match half.len() {
                1 => half.remove(0),
                _ => self.function(name, half, span),
            };
            args = vec![best(args), best(right)];
        }
        // Only edges are connected without directions.
        let suits = |usage: &&[&str]| {
            function != "connected"
                || usage.len() > 1
                || args.iter().any(|it| edges::is_edges(it) || it.ty() == Type::Unknown)
        };
        if signatures(function).filter(suits).all(|usage| usage.len() != args.len()) {
            let nearest =
                signatures(function).filter(suits).min_by_key(|it| it.len().abs_diff(args.len()));
            return self.wrong_count(name, nearest.unwrap_or(usage), args.len(), span);
        }
        if function == "rank" {
            self.rank(name, args.remove(0), span)
        } else {
            self.apply(function, &args, span)
        }
    }

    /// A built-in function of the right number of arguments.
    fn apply(&mut self, function: &'static str, args: &[Any], span: &Span) -> Any {
        macro_rules! form {
            ($forms:ident::$form:ident { $($field:ident),* $(; $fixed:ident: $value:expr)? }) => {{
                let mut args = args.iter().cloned();
                let mut next = || args.next().unwrap_or_else(|| Any::unknown(span));
                Expr::new($forms::$form { $($field: self.coerce(next()),)* $($fixed: $value)? }, span)
            }};
        }
        let last = args[args.len() - 1].clone();
        match function {
            "side" | "sides" | "border" | "beside" => self.edge_function(function, args, span),
            "count" if edges::is_edges(&last) => self.edge_function(function, args, span),
            "connected" if args.len() == 1 => self.edge_function(function, args, span),
            "connected" if let [set, _] = args => {
                let (set, dirs) = (self.coerce(set.clone()), self.both_ways(last));
                Expr::new(Condition::OnePiece { set, dirs }, span).into()
            }
            "ray" | "lines" | "connected" if last.ty() == Type::Steps => {
                self.function_across(function, args, span)
            }
            "regions" => self.regions(args[0].clone(), last, span).into(),
            "shape" => form!(List::Shape { set }).into(),
            "abs" => form!(Number::Abs { number }).into(),
            "min" => form!(Number::Binary { left, right; operator: Arithmetic::Min }).into(),
            "max" => form!(Number::Binary { left, right; operator: Arithmetic::Max }).into(),
            "count" | "sum"
                if let Any::List(list) = &args[0]
                    && let List::Entry(entry) = list.form() =>
            {
                let reading = if function == "sum" { Reading::Sum } else { Reading::Count };
                Expr::new(Number::Entry { entry: entry.clone(), reading }, span).into()
            }
            "count" => form!(Number::Count { set }).into(),
            "step" => form!(OneDir::Step { rows, cols }).into(),
            "at" => form!(OneCell::At { row, col }).into(),
            "row" => form!(Cells::Line { number; axis: Axis::Row }).into(),
            "column" => form!(Cells::Line { number; axis: Axis::Col }).into(),
            "ray" => form!(Cells::Ray { origin, dir }).into(),
            "between" => form!(Cells::Between { from, to }).into(),
            "region" => form!(Cells::Region { cell; dirs: self.flood_dirs(last) }).into(),
            "reach" => form!(Cells::Reach { seeds, through; dirs: self.flood_dirs(last) }).into(),
            "connected" => form!(Condition::Connected { start, end, through, dirs }).into(),
            "body" => form!(Cells::Body { cell }).into(),
            "symmetric" => {
                let dir = form!(OneDir::Step { rows, cols });
                self.images(dir, span).into()
            }
            "lines" => form!(Sets::Lines { dirs }).into(),
            "blocks" => form!(Sets::Blocks { rows, cols }).into(),
            "each" => self.each_value(&args[0], span).into(),
            "distinct" => form!(Condition::Distinct { set }).into(),
            "runs" => form!(List::Runs { set }).into(),
            "sum" => self.sum_of(args[0].clone(), span).into(),
            "uses" => self.uses(span, &[], span),
            "tiles" => self.tiles_of(&args[0], span).into(),
            _ => self.total(args[0].clone(), span).into(),
        }
    }

    pub fn wrong_count(&mut self, name: &Span, usage: &[&str], given: usize, span: &Span) -> Any {
        let message = format!("{} takes {}", quoted(name.text()), counted(usage.len(), "argument"));
        let error =
            Diagnostic::error(Code::WrongArguments, message).label(span, format!("given {given}"));
        let usage = if usage.len() > 8 { "…".into() } else { usage.join(", ") };
        self.refuse(error.help(format!("write `{}({usage})`", name.text())), span)
    }

    fn sum_of(&mut self, set: Any, span: &Span) -> Expr<Number> {
        let domain = self.coerce::<Cells>(set).into();
        let (slot, cell) = self.scoped(|lowerer| lowerer.bind_typed("", span));
        let body = Expr::new(Number::ValueOf { tile: Expr::new(OneTile::At { cell }, span) }, span);
        Expr::new(Number::Fold { operator: Arithmetic::Add, slot, domain, body }, span)
    }

    /// A step under each turn and reflection of a cell.
    fn images(&self, dir: Expr<OneDir>, span: &Span) -> Expr<Dirs> {
        let planes = self.planes(span);
        if planes.lattice == Lattice::Square {
            return planes.expr(Dirs::Symmetric { dir });
        }
        let scaled = |unit, axis| {
            let by = planes.expr(Number::Component { axis, dir: dir.clone() });
            planes.expr(OneDir::Scale { dir: planes.dir(unit), operator: Arithmetic::Multiply, by })
        };
        let units = planes.lattice.images(Dir::DOWN).zip(planes.lattice.images(Dir::RIGHT));
        units.fold(planes.dirs([]), |left, (down, right)| {
            let dir = planes.expr(OneDir::Sum {
                left: scaled(down, Axis::Row),
                right: scaled(right, Axis::Col),
            });
            planes.expr(Dirs::Union { left, right: planes.expr(Dirs::Single { dir }) })
        })
    }

    fn each_value(&mut self, family: &Any, span: &Span) -> Expr<Sets> {
        match family.typed::<Cells>().map(Expr::form) {
            Some(&Cells::Mark(mark)) => Expr::new(Sets::Each(mark), span),
            Some(&Cells::Kinds(kinds)) => Expr::new(Sets::Alike(kinds), span),
            _ if family.ty() == Type::Unknown => Expr::broken(span),
            _ => {
                let error = Diagnostic::error(
                    Code::WrongType,
                    "`each` takes a family of marks or of tiles",
                )
                .label(family.span(), "not the name of one")
                .help("for the pieces of any set, write `regions(SET, orthogonal)`");
                self.fail(error, span)
            }
        }
    }

    /// The tiles that some names stand for. Of those with `vs`, they are mine.
    pub fn tiles_of(&mut self, names: &Any, span: &Span) -> Expr<Tiles> {
        match names.typed::<Cells>().and_then(Expr::kinds) {
            Some(kinds) => Expr::new(Tiles::Kinds(self.only_of(self.me, kinds)), span),
            None if let Some(tiles) = names.typed::<Tiles>() => tiles.clone(),
            None if let Some(Cells::If(Choice { test, then, otherwise })) =
                names.typed().map(Expr::form) =>
            {
                let [then, otherwise] =
                    [then, otherwise].map(|it| self.tiles_of(&it.clone().into(), &it.span));
                Expr::choice(Choice { test: test.clone(), then, otherwise }, span)
            }
            None if names.ty() == Type::Unknown => Expr::broken(span),
            None => {
                let error = Diagnostic::error(Code::WrongType, "`tiles` takes the names of tiles")
                    .label(names.span(), "not only tiles")
                    .help("write `tiles(Family)` or `tiles(A | B)`");
                self.fail(error, span)
            }
        }
    }

    /// A sum over the cases becomes one more value of the input.
    fn total(&mut self, term: Any, span: &Span) -> Expr<Number> {
        let term = self.coerce::<Number>(term);
        let input = self.model.inputs.len();
        let mut slots = self.locals.iter().filter_map(|local| local.value.as_local());
        let is_local = slots.any(|slot| term.uses(slot));
        let Some(totals) = self.totals.as_mut().filter(|_| !is_local) else {
            let message = "`total` sums values over the cases of an input";
            let error = Diagnostic::error(Code::Misplaced, message)
                .label(span, "not possible here")
                .help("use it in a `require` of `input`, on values from `read`");
            return self.fail(error, span);
        };
        totals.push((input, term));
        self.model.inputs.push(span.clone());
        Expr::new(Number::Input(input), span)
    }
}
