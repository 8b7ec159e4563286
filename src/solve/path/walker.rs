//! Tells from the rules whether they only move one piece about.

use crate::analysis::lone_piece;
use crate::grid::{KindSet, Tile};
use crate::model::{
    Action, Cells, Condition, Effect, Expr, MarkId, Node, Number, Part, Read, Scalar, Slot,
};
use crate::solve::Task;

/// The one tile that moves, and leaves blanks.
pub struct Walker {
    pub tile: Tile,
    pub start: usize,
    pub blank: Tile,
}

/// What is known of an action before it is tried.
pub struct ActionSummary {
    /// Whether it only takes the piece from its first argument to its last.
    pub is_plain: bool,
    /// If it offers the same moves from all cells that agree in the values of some marks: those.
    pub hub: Option<Vec<MarkId>>,
}

impl Walker {
    pub fn of(task: &Task) -> Result<Self, &'static str> {
        let puzzle = task.puzzle;
        let (model, board) = (&puzzle.model, &puzzle.start.board);
        let mut reads_values = false;
        model.visit_rules(&mut |part| reads_values |= reads_value(part));
        reads_values.then_some(()).ok_or("no rule reads the value of a mark")?;
        let (write_set, has_once) =
            (task.write_set(), model.actions.iter().any(|it| it.once.is_some()));
        let is_only_tiles = write_set.vars.is_empty() && write_set.marks.is_empty() && !has_once;
        let blank =
            model.blank.filter(|_| is_only_tiles && puzzle.shapes.is_empty()).ok_or(NOT_ALONE)?;
        let moved = write_set.kinds().without(KindSet::of(blank.kind()));
        let kinds = lone_piece(puzzle, &task.ir().actions, moved).ok_or(NOT_ALONE)?;
        let start = board.find(kinds).next().ok_or(NOT_ALONE)?;
        Ok(Self { tile: board.tiles()[start], start, blank })
    }
}

pub const NOT_ALONE: &str = "the moves do more than take one piece over blank cells";

fn reads_value(part: Part) -> bool {
    matches!(part, Part::Number(it) if matches!(it.form(), Number::Marked { .. }))
        || matches!(part, Part::Cells(it) if matches!(it.form(), Cells::Marked { .. }))
}

impl ActionSummary {
    pub fn of(action: &Action, walker: &Walker) -> Self {
        let ends = action.parameters.first().zip(action.parameters.last());
        let is_plain = match (&action.effects[..], ends) {
            ([Effect::Move(carry)], Some((from, to))) => {
                let is_own = |set: &Expr<Cells>| {
                    set.factors()
                        .into_iter()
                        .any(|it| it.kinds() == Some(KindSet::of(walker.tile.kind())))
                };
                [carry.from.as_local(), carry.to.as_local()] == [from.slot, to.slot].map(Some)
                    && carry.leaving.constant() == Some(walker.blank)
                    && from.domain.cells().is_some_and(is_own)
            }
            _ => false,
        };
        Self { is_plain, hub: is_plain.then(|| hub(action)).flatten() }
    }
}

/// The offers may differ in the cells that the piece stands on, since the ways there are known.
fn hub(action: &Action) -> Option<Vec<MarkId>> {
    let [from, to] = &action.parameters[..] else { return None };
    let is_itself =
        |set: &Expr<Cells>| set.single().is_some_and(|it| it.as_local() == Some(from.slot));
    let is_cell_by_cell = |set: &Expr<Cells>| match set.form() {
        Cells::Complement { set } => set.kinds().is_some() || is_itself(set),
        _ => set.kinds().is_some(),
    };
    let is_elsewhere = |test: &Expr<Condition>| {
        matches!(test.form(), Condition::Not { condition }
            if matches!(condition.form(), Condition::Equal { left: Scalar::Cell(a), right: Scalar::Cell(b) }
                if [[a, b], [b, a]].iter().any(|it| it.map(Node::as_local) == [from.slot, to.slot].map(Some))))
    };
    let targets =
        to.domain.cells()?.factors().into_iter().filter(|it| !is_cell_by_cell(it)).map(Node::part);
    let tests = action.guard.conjuncts().into_iter().filter(|it| !is_elsewhere(it)).map(Node::part);
    let mut marks = Vec::new();
    let mut parts = targets.chain(tests).chain([action.cost.part()]);
    parts.all(|part| goes_by_marks(part, from.slot, &mut marks)).then_some(marks)
}

/// Whether an expression reads no position, and of a cell only the values of `marks`.
fn goes_by_marks(part: Part, slot: Slot, marks: &mut Vec<MarkId>) -> bool {
    if let Part::Number(number) = part
        && let Number::Marked { mark, cell } = number.form()
        && cell.as_local() == Some(slot)
    {
        marks.push(*mark);
        return true;
    }
    let (read, parts) = part.operands();
    !read.is_some_and(|read| read.is_position() || read == Read::Local(slot))
        && parts.into_iter().all(|part| goes_by_marks(part, slot, marks))
}
