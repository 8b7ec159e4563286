//! Where one type serves as another, and what to say where it does not.

use super::*;

impl<'a> Lowerer<'a> {
    pub fn typed<F: Typed>(&mut self, expr: &'a ast::Expr) -> Expr<F> {
        let expr = self.expr(expr);
        self.coerce(expr)
    }

    /// A collection of any type, and the type of its members.
    pub fn domain(&mut self, collection: Any) -> (Domain, Type) {
        let domain = match collection {
            steps if steps.ty() == Type::Steps => self.open_dirs(steps).into(),
            Any::Domain(domain) => domain,
            dir if dir.ty() == Type::Dir => self.coerce::<Dirs>(dir).into(),
            number if number.ty() == Type::Number => self.coerce::<Range>(number).into(),
            other => self.coerce::<Cells>(other).into(),
        };
        let member = domain.ty().member().unwrap_or(Type::Unknown);
        (domain, member)
    }

    /// A single value. No collection serves as one.
    pub fn scalar(&mut self, expr: Any) -> Scalar {
        let wanted = match expr.ty() {
            Type::Sets | Type::List | Type::Edge | Type::Edges | Type::Corners => Type::Number,
            Type::Steps => Type::Dir,
            ty => ty.member().unwrap_or(ty),
        };
        match self.coerce_to(expr, wanted) {
            Any::Scalar(scalar) => scalar,
            broken => Expr::<Number>::broken(broken.span()).into(),
        }
    }

    pub fn coerce<F: Typed>(&mut self, expr: Any) -> Expr<F> {
        let expr = self.coerce_to(expr, F::TYPE);
        expr.typed().cloned().unwrap_or_else(|| Expr::broken(expr.span()))
    }

    pub fn coerce_to(&mut self, expr: Any, ty: Type) -> Any {
        self.convert(&expr, ty).unwrap_or_else(|| {
            let message = format!("expected {}, found {}", ty.describe(), expr.ty().describe());
            let error = Diagnostic::error(Code::WrongType, message);
            let error = error
                .label(expr.span(), format!("this is {}", expr.ty().describe()))
                .help(advice(&expr, ty));
            self.refuse(error, expr.span())
        })
    }

    /// `expr` as a value of type `ty`, if it can serve as one.
    pub fn convert(&self, expr: &Any, ty: Type) -> Option<Any> {
        let span = expr.span();
        Some(match (expr.part(), ty) {
            _ if [ty, Type::Unknown].contains(&expr.ty()) => expr.clone(),
            (Part::Cell(cell), Type::Cells) => {
                Expr::new(Cells::Single { cell: cell.clone() }, span).into()
            }
            (Part::Dir(dir), Type::Dirs) => {
                Expr::new(Dirs::Single { dir: dir.clone() }, span).into()
            }
            (Part::Tile(tile), Type::Cells) => self.holding(tile).into(),
            (_, Type::Edges) if expr.ty() == Type::Edge => self.planes(span).single(expr),
            (Part::Cells(set), Type::Tile) => self.named_tile(set)?.into(),
            _ => return None,
        })
    }

    /// The tile that a set names, if it is written as the name of one tile. Of one with `vs`, that is mine.
    pub fn named_tile(&self, set: &Expr<Cells>) -> Option<Expr<OneTile>> {
        let word = set.written().map(|it| it.word);
        let side = if word == Some("theirs") { self.me.other() } else { self.me };
        match set.form() {
            _ if word == Some("holding") => set.written()?.operands[0].typed().cloned(),
            Cells::Kinds(kinds) => {
                match self.model.kinds.get(self.only_of(side, *kinds).only()?.index())?.members {
                    Members::One(tile) => Some(Expr::new(OneTile::Const(tile), &set.span)),
                    _ => None,
                }
            }
            Cells::Holding { tile } => Some(tile.clone()),
            Cells::If(Choice { test, then, otherwise }) => {
                let (then, otherwise) = (self.named_tile(then)?, self.named_tile(otherwise)?);
                Some(Expr::choice(Choice { test: test.clone(), then, otherwise }, &set.span))
            }
            Cells::Local(slot) => {
                self.locals.iter().find(|it| it.value.as_local() == Some(*slot))?.origin.clone()
            }
            _ => None,
        }
    }

    /// The blank tile, which `what` needs.
    pub fn blank(&mut self, what: &str, span: &Span) -> Expr<OneTile> {
        let tile = self.model.blank;
        let is_known = self.findings.has(Code::NoBlank) || self.model.kinds.is_empty();
        if tile.is_none() && !is_known && !self.spec.may_declare("tile") {
            let error = Diagnostic::error(Code::NoBlank, format!("{what} needs a blank tile"))
                .label(span, "no tile is `blank`")
                .help("mark the tile of an empty cell: `tile Empty \".\" blank`");
            self.findings.push(error);
        }
        tile.map_or_else(|| Expr::broken(span), |tile| Expr::new(OneTile::Const(tile), span))
    }
}

/// What to type in place of `found`.
fn advice(found: &Any, wanted: Type) -> String {
    let is_short = found.span().text().len() <= 30 && !found.span().text().contains('\n');
    let text = if is_short { found.span().text() } else { "…" };
    match (found.ty(), wanted) {
        (Type::List, _) => {
            "a list only compares, by `==` or `!=`, with `runs(SET)` or one from `read name: list`"
                .into()
        }
        (Type::Edge | Type::Edges, Type::Cell | Type::Cells) => {
            format!(
                "edges and cells do not mix: `sides(SET)` is the edges of some cells, and `beside({text})` is the cells beside these"
            )
        }
        (Type::Edges, Type::Truth) => format!("write `some {text}` or `no {text}`"),
        (Type::Edges, Type::Number) => format!("write `count({text})`"),
        (Type::Edges, Type::Edge) => {
            format!("pick one: a parameter `e: {text}`, or `all e in {text}: …`")
        }
        (Type::Steps, _) => {
            "`across` binds loosely, so put it in brackets: `Box + (orthogonal across ~Wall)`"
                .into()
        }
        (Type::Cell | Type::Cells, Type::Edges) => {
            format!("write `sides({text})` or `border({text})`")
        }
        (_, Type::Edge) => "write `side(cell, direction)`, or a parameter `e: edges`".into(),
        (_, Type::Edges) => "write the name of an `edge`, `edges` or `sides(cell)`".into(),
        (Type::Sets | Type::Corners, _) => format!("go through them: `all set in {text}: …`"),
        (_, Type::Sets) => "write `lines(right)`, `blocks(3, 3)` or `each(Family)`".into(),
        (_, Type::List) => "write `runs(SET)`, or a name from `read name: list`".into(),
        (Type::Number, Type::Truth) => format!("compare it: `{text} > 0`"),
        (Type::Cells, Type::Truth) => format!("write `some {text}` or `no {text}`"),
        (Type::Cell, Type::Truth) => format!("ask what it holds: `{text} is Empty`"),
        (Type::Cells, Type::Number) => format!("write `count({text})`"),
        (Type::Cell, Type::Number) => format!("write `{text}.row`, `{text}.col` or `{text}.value`"),
        (Type::Tile, Type::Number) => format!("write `{text}.value`"),
        (Type::Truth, Type::Number) => format!("write `if {text} then 1 else 0`"),
        (Type::Cell, Type::Tile) => format!(
            "write `{text}.tile` for what it holds; to choose a tile, use the domain `tiles(A | B)`"
        ),
        (Type::Dir, Type::Number) => format!("write `{text}.row` or `{text}.col`"),
        (Type::Cells, Type::Tile)
            if matches!(found.part().operands().0, Some(Read::Mark(_) | Read::ChangingMark(_))) =>
        {
            format!("name a tile; to lay a mark, write `SET gains {text}`")
        }
        (Type::Cells, Type::Tile) => "name a single tile, or one of a family as `Family(3)`".into(),
        (Type::Cells, Type::Cell) => {
            format!("pick one: a parameter `c: {text}`, or `for c in {text} {{ }}`")
        }
        (Type::Dirs, Type::Dir) => {
            format!("pick one: a parameter `d: {text}`, or `for d in {text} {{ }}`")
        }
        (Type::Number, Type::Range) => format!("write `1..{text}`"),
        (Type::Dir | Type::Dirs, Type::Cells) => {
            format!("write `cell + {text}` for cells; to leave directions out, `around & ~{text}`")
        }
        (_, Type::Truth) => "write a condition, such as `no Peg` or `count(Peg) == 1`".into(),
        (_, Type::Cells) => "write a tile's name, `cells` or `at(row, col)`".into(),
        (_, Type::Cell) => "write a parameter, `at(row, col)` or `cell + dir`".into(),
        (_, Type::Dir | Type::Dirs) => {
            "write `up`, `orthogonal`, `step(1, 2)` or `symmetric(1, 2)`".into()
        }
        (_, Type::Tile) => "write a tile's name or `cell.tile`".into(),
        (_, Type::Range) => "write a range, such as `1..4`".into(),
        _ => format!("write {} here", wanted.describe()),
    }
}
