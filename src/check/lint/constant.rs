//! What goes wrong whatever the input is.

use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::grid::{Axis, Geometry};
use crate::model::{
    Cells, Condition, Effect, Expr, Model, Node, Number, OneCell, OneTile, Part, Step, TileKind,
    Var,
};
use crate::syntax::words;

pub fn faults(model: &Model) -> Vec<Diagnostic> {
    let mut faults = Vec::from_iter(bad_size(model).or_else(|| no_size(model)));
    faults.extend(model.vars.iter().filter_map(bad_start));
    faults.extend(model.limit.iter().filter_map(bad_limit));
    faults.extend(model.kinds.iter().filter_map(|kind| {
        let values = kind.range()?.constant()?;
        kind.values(|_| Ok::<_, Diagnostic>(values)).err()
    }));
    let costs = model.actions.iter().map(|action| (action, action.cost.constant()));
    faults.extend(costs.filter_map(|(action, cost)| action.checked_cost(cost?).err()));
    unconditional(model).into_iter().for_each(|expr| evaluation_faults(model, expr, &mut faults));
    faults
}

/// The expressions that no condition stands before.
fn unconditional(model: &Model) -> Vec<Part<'_>> {
    let mut exprs: Vec<_> = model.goals.iter().chain(&model.nevers).map(Node::part).collect();
    exprs.extend(model.limit.iter().map(Node::part));
    exprs.extend(model.ranking.objectives.iter().map(|line| line.value.part()));
    exprs.extend(model.marks.iter().flat_map(|mark| &mark.range).map(Node::part));
    exprs.extend(model.size.iter().flat_map(|size| [size.rows.part(), size.cols.part()]));
    exprs.extend(model.vars.iter().flat_map(|var| [var.range.part(), var.start.part()]));
    exprs.extend(model.kinds.iter().filter_map(TileKind::range).map(Node::part));
    let is_false =
        |part: Part| matches!(part, Part::Truth(it) if *it.form() == Condition::Const(false));
    for action in &model.actions {
        exprs.extend(
            action.parameters.iter().map(|it| it.domain.part()).chain([action.guard.part()]),
        );
        if !action.guard.part().any(&is_false) {
            let sure =
                action.effects.iter().take_while(|effect| !matches!(effect, Effect::Require(_)));
            exprs.extend(sure.flat_map(Effect::exprs).chain([action.cost.part()]));
        }
    }
    exprs
}

fn evaluation_faults(model: &Model, expr: Part, faults: &mut Vec<Diagnostic>) {
    faults.extend(expr.fault().or_else(|| no_member(model, expr)));
    let sure =
        expr.operands().1.into_iter().take(if expr.is_conditional() { 1 } else { usize::MAX });
    sure.for_each(|part| evaluation_faults(model, part, faults));
}

fn no_member(model: &Model, expr: Part) -> Option<Diagnostic> {
    let Part::Tile(tile) = expr else { return None };
    let OneTile::Member { kind, value } = tile.form() else { return None };
    model.kind(*kind).no_constant_member(value)
}

fn bad_limit(limit: &Expr<Number>) -> Option<Diagnostic> {
    limit.constant().filter(|&moves| moves < 0).map(|moves| {
        Diagnostic::error(Code::OutOfRange, "a limit cannot be negative")
            .label(&limit.span, format!("this is {moves}"))
            .help("make it 0 or more")
    })
}

fn bad_size(model: &Model) -> Option<Diagnostic> {
    let size = model.size.as_ref()?;
    let [rows, cols] = [&size.rows, &size.cols].map(|side| side.constant().unwrap_or(1));
    if rows < 1 || cols < 1 {
        let (side, length) = if rows < 1 { (&size.rows, rows) } else { (&size.cols, cols) };
        let error =
            Diagnostic::error(Code::BadSize, "a board needs at least one row and one column")
                .label(&side.span, format!("this is {length}"))
                .help("make it 1 or more");
        return Some(error);
    }
    (rows.saturating_mul(cols) > Geometry::MAX_CELLS as i64).then(|| {
        Diagnostic::error(Code::TooLarge, "this board is too large")
            .label(
                &size.rows.span.to(&size.cols.span),
                format!("more than {} cells", Geometry::MAX_CELLS),
            )
            .help("make it smaller")
    })
}

fn no_size(model: &Model) -> Option<Diagnostic> {
    let gives_size =
        |step: &Step| matches!(step, Step::Grid { .. } | Step::Effect(Effect::Restore { .. }));
    let has_size = model.size.is_some() || Step::find(&model.input, gives_size).is_some();
    let start = model.sources[0].span(0..0);
    (!has_size).then(|| {
        Diagnostic::error(Code::BadSize, "the board never gets a size")
            .label(model.inputs.first().unwrap_or(&start), "this `input` reads no grid")
            .help("add a line `grid` to `input`, or declare `board ROWS by COLS`")
    })
}

fn bad_start(var: &Var) -> Option<Diagnostic> {
    let range = var.range.constant()?;
    let start = var.start.constant()?;
    (!range.contains(&start)).then(|| {
        let message = format!("{} starts out of its range", quoted(var.name.text()));
        Diagnostic::error(Code::OutOfRange, message)
            .label(&var.start.span, format!("{start} is not in {}..{}", range.start(), range.end()))
            .help("widen the range, or start within it")
    })
}

/// Two numbers that stand just before the grid, and that nothing uses, are surely its size.
pub fn ignored_size(model: &Model) -> Option<Diagnostic> {
    let cases = Step::find(&model.input, |step| matches!(step, Step::Cases { .. }));
    let steps = if let Some(Step::Cases { body, .. }) = cases { body } else { &model.input };
    let [Step::Read(values), Step::Grid { .. }, ..] = steps.as_slice() else { return None };
    let [rows, cols] = values.as_slice() else { return None };
    let [rows, cols] = [rows, cols].map(|datum| &model.inputs[datum.entry.input]);
    let is_used = |name: &Span| {
        let words = model.sources.iter().flat_map(|source| words(source.text()));
        words.filter(|&word| word == name.text()).count() > 1
    };
    (model.size.is_none() && !is_used(rows) && !is_used(cols)).then(|| {
        Diagnostic::warning(Code::Suspicious, "the grid is not held to this size")
            .label(&rows.to(cols), "these are read, and then ignored")
            .help(format!("add a line `board {} by {}`", rows.text(), cols.text()))
    })
}

/// Mostly the habit of counting from 0.
pub fn cells_off_the_board(model: &Model) -> Vec<Diagnostic> {
    let (rows, cols) = fixed_size(model).unwrap_or((i64::MAX, i64::MAX));
    let mut places: Vec<&Span> = Vec::new();
    model.visit_rules(&mut |expr| {
        let numbers = match expr {
            Part::Cell(cell)
                if let OneCell::At { row, col } = cell.form()
                    && !model.wrapping() =>
            {
                vec![(row, rows), (col, cols)]
            }
            Part::Cells(set) if let Cells::Line { axis, number } = set.form() => {
                vec![(number, if *axis == Axis::Row { rows } else { cols })]
            }
            _ => return,
        };
        let is_off = |(number, side): &(&Expr<Number>, i64)| {
            number.span.text().parse().is_ok_and(|place: i64| !(1..=*side).contains(&place))
        };
        places.extend(numbers.into_iter().find(is_off).map(|(number, _)| &number.span));
    });
    let warning = |place| {
        Diagnostic::warning(Code::Suspicious, "this is off the board")
            .label(place, "there is no such row or column")
            .help("rows and columns count from 1, so the top left cell is `at(1, 1)`")
    };
    places.into_iter().map(warning).collect()
}

/// The rows and columns of every board, if they are fixed and its edges do not join.
pub fn fixed_size(model: &Model) -> Option<(i64, i64)> {
    let size = model.size.as_ref().filter(|size| !size.wrapping)?;
    size.rows.constant().zip(size.cols.constant()).filter(|&(rows, cols)| rows > 0 && cols > 0)
}
