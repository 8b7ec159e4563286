//! Arithmetic, which reads better in the language's own notation than in words.

use itertools::Itertools;

use crate::diagnostic::Span;
use crate::model::{Expr, Op, Operator};

use super::phrase::Phrases;

impl Phrases<'_> {
    pub fn formula(&self, expr: &Expr) -> String {
        format!("`{}`", self.code(expr))
    }

    /// It is rebuilt where it can be, since the text of a `let` has other names in it.
    pub fn code(&self, expr: &Expr) -> String {
        let call = |name: &str| {
            format!("{name}({})", expr.args.iter().map(|arg| self.code(arg)).join(", "))
        };
        let field = |owner: &Expr, name: &str| format!("{}.{name}", self.operand(owner, ATOM));
        if let (Some((symbol, level)), [a, b]) = (infix(&expr.op), &*expr.args) {
            return format!("{}{symbol}{}", self.operand(a, level), self.operand(b, level + 1));
        }
        match (&expr.op, &*expr.args) {
            (Op::Const(value), _) => self.constant(*value),
            (Op::Input(input), _) => self.model.inputs[*input].text().into(),
            (Op::Var(var), _) => self.model.vars[*var].name.text().into(),
            (Op::Local(slot), _) if let Some(name) = self.name(*slot) => name,
            (Op::Rows, _) => "rows".into(),
            (Op::Cols, _) => "cols".into(),
            (Op::Pure(Operator::Abs), _) => call("abs"),
            (Op::Pure(Operator::Min), _) => call("min"),
            (Op::Pure(Operator::Max), _) => call("max"),
            (Op::Pure(Operator::At), _) => call("at"),
            (Op::Pure(Operator::Step), _) => call("step"),
            (Op::Member(kind), _) => call(self.model.kind(*kind).name.text()),
            (Op::Pure(Operator::Row), [owner]) => field(owner, "row"),
            (Op::Pure(Operator::Col), [owner]) => field(owner, "col"),
            (Op::Pure(Operator::ValueOf), [tile]) if tile.op == Op::TileAt => {
                field(&tile.args[0], "value")
            }
            (Op::TileAt, [cell]) => field(cell, "tile"),
            _ => as_written(&expr.span),
        }
    }

    /// In brackets if it binds less tightly than `level`.
    fn operand(&self, expr: &Expr, level: u8) -> String {
        match infix(&expr.op) {
            Some((_, own)) if own < level => format!("({})", self.code(expr)),
            _ => self.code(expr),
        }
    }
}

/// Tighter than any operator.
const ATOM: u8 = 3;

/// An operator's symbol, and how tightly it binds.
fn infix(op: &Op) -> Option<(&'static str, u8)> {
    Some(match op {
        Op::Range => ("..", 0),
        Op::Pure(Operator::Add) => (" + ", 1),
        Op::Pure(Operator::Subtract) => (" - ", 1),
        Op::Pure(Operator::Multiply) => (" * ", 2),
        Op::Pure(Operator::Divide) => (" / ", 2),
        Op::Pure(Operator::Remainder) => (" % ", 2),
        _ => return None,
    })
}

/// A piece of the spec, on one line.
pub fn as_written(span: &Span) -> String {
    span.text().split_whitespace().join(" ")
}
