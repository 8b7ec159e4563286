use smallvec::SmallVec;

use crate::engine::Scope;
use crate::model::{Action, ActionId, Expr, Op, Operator, Piece, Slot, Type, Value};

use super::pattern::mentions;
use super::text::cell;
use super::{Field, Pattern, Text};

/// What the fields of a template say of one action.
pub struct Binding<'m> {
    pub id: ActionId,
    /// For each parameter, where the text gives it.
    clues: Vec<Option<Clue>>,
    /// Every other hole, its field, and how many arguments it needs.
    checks: Vec<(&'m Piece, usize, usize)>,
}

#[derive(Clone, Copy)]
enum Clue {
    Whole(usize),
    /// The fields of a cell's row and column, each with what the template adds to it.
    Coordinates([(usize, i64); 2]),
}

impl<'m> Binding<'m> {
    pub fn new(id: ActionId, action: &'m Action) -> Self {
        let holes: Vec<_> = Pattern::new(&action.template.pieces, false).holes().collect();
        let clues: Vec<_> =
            action.parameters.iter().map(|parameter| Clue::find(&holes, parameter.slot)).collect();
        let needs = |hole| {
            action
                .parameters
                .iter()
                .rposition(|parameter| mentions(hole, parameter.slot))
                .map_or(0, |last| last + 1)
        };
        let checks = holes
            .iter()
            .enumerate()
            .filter(|&(field, _)| !clues.iter().flatten().any(|clue| clue.uses(field)));
        Self {
            id,
            checks: checks.map(|(field, &hole)| (hole, field, needs(hole))).collect(),
            clues,
        }
    }

    /// The arguments that the fields give, unless they are beyond any board.
    #[inline]
    pub fn fixed(&self, fields: &[Field]) -> Option<SmallVec<[Option<Value>; 4]>> {
        let number = |(field, added): (usize, i64)| match fields[field].value {
            Some(Value::Number(number)) => number.checked_sub(added),
            _ => None,
        };
        let mut fixed = SmallVec::new();
        for clue in &self.clues {
            fixed.push(match *clue {
                Some(Clue::Whole(field)) => fields[field].value,
                Some(Clue::Coordinates([row, col])) => Some(cell(number(row)?, number(col)?)?),
                None => None,
            });
        }
        Some(fixed)
    }

    /// Compares the holes that need just so many arguments. One that cannot be evaluated could
    /// not have been written.
    #[inline]
    pub fn agrees(&self, fields: &[Field], text: Text, scope: &mut Scope, bound: usize) -> bool {
        self.checks.iter().filter(|check| check.2 == bound).all(|&(hole, field, _)| {
            scope.frame.bind(Slot::CASE, Value::Number(scope.puzzle.case as i64));
            fields[field].agrees(hole, text, scope).unwrap_or(false)
        })
    }
}

impl Clue {
    fn find(holes: &[&Piece], slot: Slot) -> Option<Self> {
        let exprs = || {
            holes.iter().enumerate().filter_map(|(field, hole)| match hole {
                Piece::Hole(expr, _) => Some((field, expr)),
                _ => None,
            })
        };
        let coordinate = |part| {
            exprs().find_map(|(field, expr)| {
                let (inner, added) = less_constant(expr);
                let is_part = inner.op == Op::Pure(part) && inner.args[0].op == Op::Local(slot);
                (is_part && inner.args[0].ty == Type::Cell).then_some((field, added))
            })
        };
        match exprs().find(|(_, expr)| expr.op == Op::Local(slot)) {
            Some((field, _)) => Some(Self::Whole(field)),
            None => {
                Some(Self::Coordinates([coordinate(Operator::Row)?, coordinate(Operator::Col)?]))
            }
        }
    }

    fn uses(self, field: usize) -> bool {
        match self {
            Self::Whole(own) => own == field,
            Self::Coordinates(parts) => parts.iter().any(|part| part.0 == field),
        }
    }
}

/// Takes `x + 1` or `x - 1` apart, as formats that count from 0 need.
fn less_constant(expr: &Expr) -> (&Expr, i64) {
    match (&expr.op, expr.args.get(1).and_then(Expr::constant)) {
        (Op::Pure(Operator::Add), Some(Value::Number(n))) => (&expr.args[0], n),
        (Op::Pure(Operator::Subtract), Some(Value::Number(n))) => {
            (&expr.args[0], n.saturating_neg())
        }
        _ => (expr, 0),
    }
}
