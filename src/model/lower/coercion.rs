//! Where one type serves as another, and what to say where it does not.

use super::*;
use crate::grid::Tile;

impl<'a> Lowerer<'a> {
    pub fn typed(&mut self, expr: &'a ast::Expr, ty: Type) -> Expr {
        let expr = self.expr(expr);
        self.coerce(expr, ty)
    }

    /// A collection of any type, and the type of its members.
    pub fn domain(&mut self, expr: &'a ast::Expr) -> (Expr, Type) {
        let expr = self.expr(expr);
        let expr = match expr.ty {
            Type::Dir => self.coerce(expr, Type::Dirs),
            Type::Number => self.coerce(expr, Type::Range),
            Type::Dirs | Type::Tiles | Type::Range => expr,
            _ => self.coerce(expr, Type::Cells),
        };
        let member = expr.ty.member().unwrap_or(Type::Unknown);
        (expr, member)
    }

    pub fn coerce(&mut self, expr: Expr, ty: Type) -> Expr {
        self.convert(&expr, ty).unwrap_or_else(|| {
            let message = format!("expected {}, found {}", ty.describe(), expr.ty.describe());
            let error = Diagnostic::error(Code::WrongType, message);
            let error = error
                .label(&expr.span, format!("this is {}", expr.ty.describe()))
                .help(advice(&expr, ty));
            self.fail(error, &expr.span)
        })
    }

    /// `expr` as a value of type `ty`, if it can serve as one.
    pub fn convert(&self, expr: &Expr, ty: Type) -> Option<Expr> {
        match (expr.ty, ty) {
            (found, _) if found == ty || found == Type::Unknown => Some(expr.clone()),
            (Type::Cell, Type::Cells) | (Type::Dir, Type::Dirs) => {
                Some(Expr::new(Op::Single, [expr.clone()], ty, &expr.span))
            }
            (Type::Tile, Type::Cells) => {
                Some(Expr::new(Op::Holding, [expr.clone()], ty, &expr.span))
            }
            (Type::Cells, Type::Tile) => self.named_tile(expr),
            _ => None,
        }
    }

    /// The tile that a set names, if it is written as the name of one tile.
    fn named_tile(&self, set: &Expr) -> Option<Expr> {
        match &set.op {
            Op::Kinds(kinds) => match self.model.kinds.get(kinds.only()?.index())?.members {
                Members::One(tile) => Some(Expr::of(Value::Tile(tile), &set.span)),
                _ => None,
            },
            Op::Holding => Some(set.args[0].clone()),
            Op::If => {
                let args = [
                    set.args[0].clone(),
                    self.named_tile(&set.args[1])?,
                    self.named_tile(&set.args[2])?,
                ];
                Some(Expr::new(Op::If, args, Type::Tile, &set.span))
            }
            Op::Local(_) => {
                self.locals.iter().find(|local| local.value.op == set.op)?.origin.clone()
            }
            _ => None,
        }
    }

    /// The blank tile, which `what` needs.
    pub fn blank(&mut self, what: &str, span: &Span) -> Expr {
        let tile: Option<Tile> = self.model.blank;
        let is_known = self.findings.has(Code::NoBlank) || self.model.kinds.is_empty();
        if tile.is_none() && !is_known && !self.spec.may_declare("tile") {
            let error = Diagnostic::error(Code::NoBlank, format!("{what} needs a blank tile"))
                .label(span, "no tile is `blank`")
                .help("mark the tile of an empty cell: `tile Empty \".\" blank`");
            self.findings.push(error);
        }
        tile.map_or_else(|| Expr::unknown(span), |tile| Expr::of(Value::Tile(tile), span))
    }
}

/// What to type in place of `found`.
fn advice(found: &Expr, wanted: Type) -> String {
    let is_short = found.span.text().len() <= 30 && !found.span.text().contains('\n');
    let text = if is_short { found.span.text() } else { "…" };
    match (found.ty, wanted) {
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
        (Type::Cells, Type::Tile) if matches!(found.op, Op::Mark(_)) => {
            "marks are fixed once the board is read; name a tile".into()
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
