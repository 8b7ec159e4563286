//! What the fields of a move's text say of its arguments.

use crate::engine::{Hints, Scope};
use crate::grid::{Axis, Cell, Dir};
use crate::model::{
    Action, ActionId, Arithmetic, Expr, Node, Number, Scalar, Segment, Slot, Value, Verb,
};

use super::pattern::mentions;
use super::text::FARTHEST;
use super::{Field, Pattern, Text};

/// How a template gives the arguments of one action.
pub struct Binding<'m> {
    pub id: ActionId,
    /// For each parameter, where the text gives it.
    clues: Vec<Option<Clue>>,
    /// Every other hole.
    checks: Vec<Check<'m>>,
}

#[derive(Clone, Copy)]
enum Clue {
    Whole(usize),
    Cell(Coordinates),
    /// The direction that leads from one cell to the other in so many steps.
    Between(Coordinates, Coordinates, i32),
    /// The cell that names an edge, from the fields of the cells on its two sides.
    Beside([usize; 2]),
}

/// The fields of a cell's row and column, each with what the template adds to it.
#[derive(Clone, Copy)]
struct Coordinates([(usize, i64); 2]);

struct Check<'m> {
    hole: &'m Segment,
    field: usize,
    /// How many arguments it needs.
    needs: usize,
}

/// A binding, and the text of one move.
pub struct Evidence<'a> {
    pub binding: &'a Binding<'a>,
    pub fields: &'a [Field],
    pub text: Text<'a>,
}

impl<'m> Binding<'m> {
    pub fn new(id: ActionId, action: &'m Action, is_wrapping: bool) -> Self {
        let holes: Vec<_> = Pattern::new(&action.template.segments, false).holes().collect();
        let slots = || action.parameters.iter().map(|parameter| parameter.slot);
        let mut clues: Vec<_> = slots().map(|slot| Clue::find(&holes, slot)).collect();
        if let [Some(Clue::Cell(from)), dir @ None, Some(Clue::Cell(to)), ..] = &mut clues[..] {
            *dir = steps(action)
                .filter(|_| !is_wrapping)
                .map(|steps| Clue::Between(*from, *to, steps));
        }
        let is_clue = |field| clues.iter().flatten().any(|clue| clue.uses(field));
        let checks =
            holes.iter().enumerate().filter(|&(field, _)| !is_clue(field)).map(|(field, &hole)| {
                let needs =
                    slots().rposition(|slot| mentions(hole, slot)).map_or(0, |last| last + 1);
                Check { hole, field, needs }
            });
        Self { id, checks: checks.collect(), clues }
    }
}

impl Evidence<'_> {
    /// The argument in this place, if the text spells it out.
    pub fn stated(&self, place: usize) -> Option<Value> {
        self.given(place).filter(|_| {
            !matches!(self.binding.clues[place], Some(Clue::Between(..) | Clue::Beside(_)))
        })
    }

    #[inline(always)]
    fn cell(&self, Coordinates([row, col]): Coordinates) -> Cell {
        let coordinate = |(field, added): (usize, i64)| match self.fields[field].value {
            Some(Value::Number(n)) => n.saturating_sub(added).clamp(-FARTHEST, FARTHEST) as i32,
            _ => unreachable!("a row or a column is a number"),
        };
        Cell::new(coordinate(row), coordinate(col))
    }
}

impl Hints for Evidence<'_> {
    #[inline(always)]
    fn given(&self, place: usize) -> Option<Value> {
        match *self.binding.clues[place].as_ref()? {
            Clue::Whole(field) => self.fields[field].value,
            Clue::Cell(cell) => Some(Value::Cell(self.cell(cell))),
            Clue::Beside(fields) => {
                let [first, second] = fields.map(|field| self.fields[field].value?.as_cell());
                // On a hex board the first may be past the last column, which the text cannot tell.
                let (first, second) =
                    first.zip(second).filter(|(first, second)| first.col <= second.col)?;
                Some(Value::Cell(if first.row.min(first.col) > 0 { first } else { second }))
            }
            Clue::Between(from, to, steps) => {
                let way = self.cell(to) - self.cell(from);
                Some(Value::Dir(if steps == 1 {
                    way
                } else {
                    Dir::new(way.rows / steps, way.cols / steps)
                }))
            }
        }
    }

    /// Compares the holes that need just so many arguments. One that cannot be evaluated could
    /// not have been written.
    #[inline(always)]
    fn allow(&self, scope: &mut Scope, bound: usize) -> bool {
        let checks = &self.binding.checks;
        checks.is_empty()
            || checks.iter().filter(|check| check.needs == bound).all(|check| {
                scope.frame.bind(Slot::CASE, Value::Number(scope.puzzle.case as i64));
                self.fields[check.field].agrees(check.hole, self.text, scope).unwrap_or(false)
            })
    }
}

impl Clue {
    fn find(holes: &[&Segment], slot: Slot) -> Option<Self> {
        let exprs =
            || holes.iter().enumerate().filter_map(|(field, hole)| Some((field, hole.expr()?)));
        let coordinate = |wanted| {
            exprs().find_map(|(field, expr)| {
                let Scalar::Number(number) = expr else { return None };
                let (inner, added) = less_constant(number);
                let Number::Coordinate { axis, cell } = inner.form() else { return None };
                (*axis == wanted && cell.as_local() == Some(slot)).then_some((field, added))
            })
        };
        let is_end = |expr: &Scalar| {
            let edge =
                expr.part().written().filter(|it| it.word == "end").map(|it| &it.operands[0]);
            edge.is_some_and(|edge| {
                edge.part().written().is_some_and(|it| it.word == "name")
                    && edge.parts()[0].as_local() == Some(slot)
            })
        };
        let mut ends = exprs().filter(|it| is_end(it.1)).map(|it| it.0);
        Some(match exprs().find(|(_, expr)| expr.as_local() == Some(slot)) {
            _ if let Some((first, second)) = ends.next().zip(ends.next()) => {
                Self::Beside([first, second])
            }
            Some((field, _)) => Self::Whole(field),
            None => Self::Cell(Coordinates([coordinate(Axis::Row)?, coordinate(Axis::Col)?])),
        })
    }

    fn uses(self, field: usize) -> bool {
        match self {
            Self::Whole(own) => own == field,
            Self::Cell(Coordinates(parts)) => parts.iter().any(|part| part.0 == field),
            Self::Between(..) | Self::Beside(_) => false,
        }
    }
}

/// Takes `x + 1` or `x - 1` apart, as formats that count from 0 need.
fn less_constant(expr: &Expr<Number>) -> (&Expr<Number>, i64) {
    let Number::Binary { operator, left, right } = expr.form() else { return (expr, 0) };
    match (operator, right.constant()) {
        (Arithmetic::Add, Some(added)) => (left, added),
        (Arithmetic::Subtract, Some(taken)) => (left, taken.saturating_neg()),
        _ => (expr, 0),
    }
}

/// How many steps of `dir` lead from `from` to `to`, if that is fixed.
fn steps(action: &Action) -> Option<i32> {
    match &action.pattern {
        Some(pattern) => Some(pattern.steps()? as i32).filter(|&steps| steps > 0),
        None => (action.landings()?.verb == Verb::Leap).then_some(1),
    }
}
