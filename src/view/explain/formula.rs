//! Arithmetic, which reads better in the language's own notation than in words.

use itertools::Itertools;

use crate::diagnostic::Span;
use crate::grid::{Axis, Dir, Lattice};
use crate::model::{
    Arithmetic, Cells, Condition, Dirs, Entry, Expr, List, Node, Number, OneCell, OneDir, OneTile,
    Part, Range, Read, Sets, Tiles, Type,
};

use super::phrase::Phrases;

/// How tightly operators bind.
const RANGE: u8 = 0;
const UNION: u8 = 1;
const INTERSECTION: u8 = 2;
const SUM: u8 = 3;
const PRODUCT: u8 = 4;
const ATOM: u8 = 5;

impl Phrases<'_> {
    pub fn formula(&self, expr: &impl Node) -> String {
        format!("`{}`", self.code(expr))
    }

    /// It is rebuilt where it can be, since the text of a `let` has other names in it.
    pub fn code(&self, expr: &impl Node) -> String {
        let expr = expr.part();
        let (read, parts) = expr.operands();
        if let Some(text) = self.settled(expr).or_else(|| self.code_as_written(expr)) {
            return text;
        } else if let Some((a, symbol, b, level)) = infix(expr) {
            return format!("{}{symbol}{}", self.operand(a, level), self.operand(b, level + 1));
        }
        match (read, self.notation(expr)) {
            (Some(Read::Input(input)), _) => self.indexed(input, &parts),
            (Some(Read::Var(var)), _) => self.model.vars[var].name.text().into(),
            (Some(Read::Local(slot)), _) if let Some(name) = self.name(slot) => name.into(),
            (Some(Read::Mark(mark) | Read::ChangingMark(mark)), None)
                if expr.ty() != Type::Sets =>
            {
                self.model.marks[mark].name.text().into()
            }
            (Some(Read::Kinds(kinds)), _) if kinds == self.model.all_kinds() => "cells".into(),
            (_, Some(Notation::Word(word))) => word,
            (_, Some(Notation::Call(name))) => {
                format!("{name}({})", parts.iter().map(|part| self.code(part)).join(", "))
            }
            (_, Some(Notation::Field(owner, name))) => {
                format!("{}.{name}", self.operand(owner, ATOM))
            }
            (_, Some(Notation::Prefix(symbol))) => {
                format!("{symbol}{}", self.operand(parts[0], ATOM))
            }
            (_, Some(Notation::Loose(form))) => form
                .split("{}")
                .map(String::from)
                .interleave(parts.iter().map(|&it| self.operand(it, UNION)))
                .collect(),
            (_, None) => as_written(expr.span()),
        }
    }

    pub fn entry(&self, entry: &Entry) -> String {
        self.indexed(entry.input, &entry.indices.iter().map(Node::part).collect_vec())
    }

    fn indexed(&self, input: usize, indices: &[Part]) -> String {
        let (name, mut codes) =
            (self.model.inputs[input].text(), indices.iter().map(|index| self.code(index)));
        if indices.is_empty() { name.into() } else { format!("{name}({})", codes.join(", ")) }
    }

    fn notation<'e>(&'e self, expr: Part<'e>) -> Option<Notation<'e>> {
        use Notation::{Call, Field, Loose, Prefix, Word};
        let by_axis = |axis: &Axis, row, col| if *axis == Axis::Row { row } else { col };
        let looped = |word: &str, slot| {
            Loose(format!("{word} {} in {{}}: {{}}", self.name(slot).unwrap_or("_")))
        };
        Some(match expr {
            _ if let [Part::Truth(_), _, _] = expr.operands().1[..] => {
                Loose("if {} then {} else {}".into())
            }
            Part::Truth(condition) => match condition.form() {
                Condition::Not { .. } => Loose("not {}".into()),
                Condition::And { .. } => Loose("{} and {}".into()),
                Condition::Or { .. } => Loose("{} or {}".into()),
                Condition::Less { .. } => Loose("{} < {}".into()),
                Condition::Equal { .. } | Condition::SameList { .. } => Loose("{} == {}".into()),
                Condition::KindIn { kinds, .. } => {
                    Loose(format!("{{}} is {}", self.model.kind_names(*kinds, " & ").join(" | ")))
                }
                Condition::Is { .. } => Loose("{} is {}".into()),
                Condition::Some { .. } => Loose("some {}".into()),
                Condition::All { slot, .. } => looped("all", *slot),
                Condition::Connected { .. } | Condition::OnePiece { .. } => Call("connected"),
                Condition::Distinct { .. } => Call("distinct"),
                _ => return None,
            },
            Part::Tiles(tiles) => match tiles.form() {
                Tiles::Kinds(kinds) => {
                    Word(format!("tiles({})", self.model.kind_names(*kinds, " & ").join(" | ")))
                }
                Tiles::Union { .. } => Loose("{} | {}".into()),
                Tiles::Intersection { .. } => Loose("{} & {}".into()),
                _ => return None,
            },
            Part::Sets(sets) => match sets.form() {
                Sets::Lines { .. } => Call("lines"),
                Sets::Blocks { .. } => Call("blocks"),
                Sets::Regions { .. } => Call("regions"),
                Sets::Union { .. } => Loose("{} | {}".into()),
                _ => return None,
            },
            Part::Number(number) => match number.form() {
                Number::Side(axis) => Word(by_axis(axis, "rows", "cols").into()),
                Number::Binary { operator: Arithmetic::Min, .. } => Call("min"),
                Number::Binary { .. } => Call("max"),
                Number::Negate { .. } => Prefix("-"),
                Number::Abs { .. } => Call("abs"),
                Number::Fold { slot, domain, body, .. }
                    if self.name(*slot).is_none()
                        && matches!(body.form(), Number::ValueOf { .. }) =>
                {
                    Word(format!("sum({})", self.code(domain)))
                }
                Number::Fold { operator, slot, .. } => looped(
                    match operator {
                        Arithmetic::Min => "min",
                        Arithmetic::Max => "max",
                        Arithmetic::Multiply => "product",
                        _ => "sum",
                    },
                    *slot,
                ),
                Number::Count { .. } => Call("count"),
                Number::Coordinate { axis, cell } => {
                    Field(cell.part(), by_axis(axis, "row", "col"))
                }
                Number::Component { axis, dir } => Field(dir.part(), by_axis(axis, "row", "col")),
                Number::Extent { axis, set } => Field(set.part(), by_axis(axis, "height", "width")),
                Number::ValueOf { tile } if let OneTile::At { cell } = tile.form() => {
                    Field(cell.part(), "value")
                }
                Number::ValueOf { tile } => Field(tile.part(), "value"),
                Number::Marked { mark, cell } => {
                    Field(cell.part(), self.model.marks[mark.index].name.text())
                }
                _ => return None,
            },
            Part::Cell(cell) if let OneCell::At { .. } = cell.form() => Call("at"),
            Part::Dir(dir) if let OneDir::Step { .. } = dir.form() => Call("step"),
            Part::Dir(dir) if let OneDir::Negate { .. } = dir.form() => Prefix("-"),
            Part::Tile(tile) if let OneTile::At { cell } = tile.form() => {
                Field(cell.part(), "tile")
            }
            Part::Tile(tile) if let OneTile::Member { kind, .. } = tile.form() => {
                Call(self.model.kind(*kind).name.text())
            }
            Part::Dirs(dirs) if let Dirs::Single { .. } = dirs.form() => Prefix(""),
            Part::Dirs(dirs) if let Dirs::Negate { .. } = dirs.form() => Prefix("-"),
            Part::Dirs(dirs) if let Dirs::Symmetric { dir } = dirs.form() => {
                Word(self.code(dir).replacen("step", "symmetric", 1))
            }
            Part::Dirs(dirs) if let Dirs::Intersection { .. } = dirs.form() => {
                Loose("{} & {}".into())
            }
            Part::Dirs(dirs) if let Dirs::Except { .. } = dirs.form() => Loose("{} & ~{}".into()),
            Part::Dirs(dirs) => Word(dirs_code(self.model.lattice, dirs.constant()?)?),
            Part::List(list) if let List::Runs { .. } = list.form() => Call("runs"),
            Part::List(list) if let List::Shape { .. } = list.form() => Call("shape"),
            Part::Cells(set) => match set.form() {
                Cells::Kinds(kinds) => Word(self.model.kind_names(*kinds, " & ").join(" | ")),
                Cells::Single { .. } | Cells::Holding { .. } => Prefix(""),
                Cells::Complement { .. } => Prefix("~"),
                Cells::Line { axis, .. } => Call(by_axis(axis, "row", "column")),
                Cells::Ray { .. } => Call("ray"),
                Cells::Marked { mark, .. } => Call(self.model.marks[mark.index].name.text()),
                Cells::Between { .. } => Call("between"),
                Cells::Region { .. } => Call("region"),
                Cells::Reach { .. } => Call("reach"),
                Cells::Body { .. } if set.span.text() == "body" => Word("body".into()),
                Cells::Body { .. } => Call("body"),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// In brackets if it binds less tightly than `level`.
    fn operand(&self, expr: Part, level: u8) -> String {
        let is_list =
            matches!(expr, Part::Cells(_) | Part::Dirs(_)) && expr.operands().1.is_empty();
        let is_loose =
            expr.written().is_none() && matches!(self.notation(expr), Some(Notation::Loose(_)));
        let code = self.code(&expr);
        let own = infix(expr)
            .filter(|_| self.settled(expr).is_none())
            .map(|it| it.3)
            .or((is_list && code.contains('|')).then_some(UNION))
            .or(is_loose.then_some(RANGE));
        if own.is_some_and(|own| own < level) { format!("({code})") } else { code }
    }
}

/// How a form is written, unless that is between its operands.
enum Notation<'e> {
    Word(String),
    Call(&'e str),
    Field(Part<'e>, &'e str),
    Prefix(&'e str),
    /// Each `{}` is an operand. As an operand itself, it needs brackets.
    Loose(String),
}

/// The operands, the operator's symbol, and how tightly it binds.
pub(super) fn infix(expr: Part<'_>) -> Option<(Part<'_>, &'static str, Part<'_>, u8)> {
    let arithmetic = |operator: &Arithmetic| match operator {
        Arithmetic::Add => Some((" + ", SUM)),
        Arithmetic::Subtract => Some((" - ", SUM)),
        Arithmetic::Multiply => Some((" * ", PRODUCT)),
        Arithmetic::Divide => Some((" / ", PRODUCT)),
        Arithmetic::Remainder => Some((" % ", PRODUCT)),
        Arithmetic::Min | Arithmetic::Max => None,
    };
    let (symbol, level) = match expr {
        _ if expr.written().is_some() => return None,
        Part::Number(it) if let Number::Binary { operator, .. } = it.form() => {
            arithmetic(operator)?
        }
        Part::Dir(it) if let OneDir::Scale { operator, .. } = it.form() => arithmetic(operator)?,
        Part::Dirs(it) if let Dirs::Scale { operator, .. } = it.form() => arithmetic(operator)?,
        Part::Dir(it) if let OneDir::Difference { .. } = it.form() => (" - ", SUM),
        Part::Dir(it) if let OneDir::Sum { .. } = it.form() => (" + ", SUM),
        Part::Dirs(it) if let Dirs::Shift { .. } = it.form() => (" + ", SUM),
        Part::Dirs(it) if let Dirs::Union { .. } = it.form() => (" | ", UNION),
        Part::Cell(it) if let OneCell::Shift { .. } = it.form() => (" + ", SUM),
        Part::Cells(it) if let Cells::Spread { .. } = it.form() => (" + ", SUM),
        Part::Cells(it) if let Cells::Union { .. } = it.form() => (" | ", UNION),
        Part::Cells(it) if let Cells::Intersection { .. } = it.form() => (" & ", INTERSECTION),
        Part::Range(it) if let Range::Ends { .. } = it.form() => ("..", RANGE),
        _ => return None,
    };
    let [a, b] = expr.operands().1[..] else { return None };
    Some(match b {
        Part::Dir(back)
            if symbol == " + "
                && let OneDir::Negate { dir } = Expr::form(back) =>
        {
            (a, " - ", dir.part(), level)
        }
        _ => (a, symbol, b, level),
    })
}

/// A fixed set of directions, if it is short.
fn dirs_code(lattice: Lattice, dirs: &[Dir]) -> Option<String> {
    if dirs == lattice.sides() {
        return Some("orthogonal".into());
    }
    (1..=3).contains(&dirs.len()).then(|| dirs.iter().map(|&it| lattice.name(it)).join(" | "))
}

/// A piece of the spec, on one line.
pub fn as_written(span: &Span) -> String {
    span.text().split_whitespace().join(" ")
}
