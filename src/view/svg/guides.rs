//! What is printed on a board and round it: the names of its lines, its clues, and the borders of its areas
//! and of the place to reach.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::engine::{Game, Puzzle};
use crate::grid::{Axis, Cell, Dir};
use crate::model::{Cells, Condition, Node, Part, Read, Sets};
use crate::view::clues::{Clue, Index};
use crate::view::coordinates::Coordinates;
use crate::view::looks::Looks;
use crate::view::window::Window;

use super::artwork::{CELL, middle};

/// From one number of a clue to the next.
const CLUE_PITCH: i32 = 22;

/// How far within its cells a line runs, and its style.
type Pen = (i32, &'static str);
const SOLID: Pen = (0, r#"class="border" stroke-width="2.5""#);
/// For areas, where blocks have the lines between the cells.
const DOTTED: Pen = (4, r#"class="border" stroke-dasharray="2 3""#);
const DASHED: Pen = (0, r##"stroke="#2fa84f" stroke-width="2" stroke-dasharray="4 5""##);

pub struct Guides {
    /// The room that clues need above the board and to its left.
    pub room: Dir,
    /// What goes round the board.
    pub labels: String,
    /// What goes over it.
    pub borders: String,
}

impl Guides {
    pub fn new(looks: &Looks, window: Window) -> Self {
        let (puzzle, clues) = (looks.puzzle, Clue::all(&looks.puzzle.model));
        let clue = |index| clues.iter().find(|it| it.indices == [index]);
        let [(left, rows), (top, cols)] = [Axis::Row, Axis::Col]
            .map(|axis| labels(puzzle, window, axis, clue(Index::Line(axis))));
        let blocks = blocks(puzzle);
        let mut borders = destinations(puzzle, window);
        borders.extend(blocks.map(|size| {
            let block = |cell: Cell| ((cell.row - 1) / size.rows, (cell.col - 1) / size.cols);
            outline(puzzle, window, SOLID, |cell| Some(block(cell)))
        }));
        for mark in (0..puzzle.model.marks.len()).filter(|&mark| looks.is_area(mark)) {
            let area = |cell| puzzle.start.marks[mark].get(puzzle.geometry().index(cell)?);
            borders +=
                &outline(puzzle, window, if blocks.is_some() { DOTTED } else { SOLID }, area);
            let corners = window.cells().unique_by(|&cell| area(cell));
            borders.extend(corners.filter_map(|cell| {
                Some(corner(cell, clue(Index::Mark(mark))?.values(puzzle, &[area(cell)?])?))
            }));
        }
        Self { room: Dir::new(top, left), labels: cols + &rows, borders }
    }
}

/// The clue of each line, or else its name; and the room that clues take.
fn labels(puzzle: &Puzzle, window: Window, axis: Axis, clue: Option<&Clue>) -> (i32, String) {
    let names = Coordinates::of(puzzle);
    let (first_x, first_y) = middle(Cell::new(*window.rows().start(), *window.cols().start()));
    let label = |line: i32, out: i32, text: String| {
        let (x, y) = middle(Cell::new(line, line));
        let (x, y) = if axis == Axis::Row { (first_x - out, y) } else { (x, first_y - out) };
        format!(r#"<text x="{x}" y="{y}" dy=".35em">{text}</text>"#)
    };
    let lines = if axis == Axis::Row { window.rows() } else { window.cols() };
    let Some(clue) = clue else {
        let name = |line| if axis == Axis::Row { names.row(line) } else { names.col(line) };
        let texts: String = lines.map(|line| label(line, CELL / 2 + 12, name(line))).collect();
        return (0, format!(r#"<g class="faint names" font-size="11">{texts}</g>"#));
    };
    let (mut room, mut texts) = (0, String::new());
    for line in lines {
        let values = clue.values(puzzle, &[line.into()]).unwrap_or_default();
        for (value, place) in values.iter().rev().zip(0..) {
            room = room.max(place * CLUE_PITCH);
            texts += &label(line, CELL / 2 + 14 + place * CLUE_PITCH, value.to_string());
        }
    }
    (room, format!(r#"<g class="ink" font-size="16" font-weight="600">{texts}</g>"#))
}

fn corner(cell: Cell, values: &[i64]) -> String {
    let ((x, y), text) = (middle(cell), values.iter().join(" "));
    let (x, y, width) = (x - CELL / 2 + 2, y - CELL / 2 + 2, 6 * text.len() + 3);
    format!(
        r#"<rect class="card" x="{x}" y="{y}" width="{width}" height="11" rx="3"/><text class="ink start" x="{}" y="{}" font-size="9.5" font-weight="600">{text}</text>"#,
        x + 1,
        y + 9
    )
}

/// The size of the first `blocks` that the rules speak of.
fn blocks(puzzle: &Puzzle) -> Option<Dir> {
    let mut sizes = Vec::new();
    puzzle.model.visit_rules(&mut |part| {
        if let Part::Sets(sets) = part
            && let Sets::Blocks { rows, cols } = sets.form()
            && rows.is_fixed()
            && cols.is_fixed()
        {
            sizes.push([rows, cols]);
        }
    });
    let mut game = Game::new(puzzle);
    let side = |it| i32::try_from(game.scope().number(it).ok()?).ok().filter(|&side| side > 0);
    let [rows, cols] = sizes.first()?.map(side);
    Some(Dir::new(rows?, cols?))
}

/// An outline of the cells to which a goal says that something must come, where no mark shows them.
fn destinations(puzzle: &Puzzle, window: Window) -> String {
    let (mut game, mut cells) = (Game::new(puzzle), FxHashSet::default());
    for goal in puzzle.model.goals.iter().flat_map(|goal| goal.conjuncts()) {
        if let Some((cell, _)) =
            goal.membership().filter(|it| it.0.is_fixed() && it.1.kinds().is_some())
        {
            cells.extend(game.scope().cell(cell).ok());
        } else if let Condition::Some { set } = goal.form()
            && let Cells::Intersection { left, right } = set.form()
            && let Some(place) = [left, right].into_iter().find(|it| it.is_fixed())
            && !place.reads(&|read| matches!(read, Read::Mark(_)))
            && let Ok(place) = game.scope().cell_set(place)
        {
            cells.extend(place.iter().map(|index| puzzle.geometry().cell(index)));
        }
    }
    outline(puzzle, window, DASHED, |cell| cells.contains(&cell).then_some(()))
}

/// A line round each area.
fn outline<A: PartialEq>(
    puzzle: &Puzzle,
    window: Window,
    (inset, style): Pen,
    area: impl Fn(Cell) -> Option<A>,
) -> String {
    let cells = window.cells().filter(|&cell| area(cell).is_some());
    let sides = cells.cartesian_product(Dir::ORTHOGONAL).filter_map(|(cell, out)| {
        let is_own =
            |step| puzzle.geometry().contains(cell + step) && area(cell + step) == area(cell);
        let end = |along: Dir| {
            let turn = if is_own(along) { i32::from(is_own(along + out)) } else { -1 };
            let (step, (x, y)) =
                (out * (CELL / 2 - inset) + along * (CELL / 2 + turn * inset), middle(cell));
            format!("{} {}", x + step.cols, y + step.rows)
        };
        let along = Dir::new(out.cols, out.rows);
        (!is_own(out)).then(|| format!("M{}L{}", end(along), end(-along)))
    });
    let sides: String = sides.collect();
    if sides.is_empty() {
        sides
    } else {
        format!(r#"<path d="{sides}" stroke-linecap="round" {style}/>"#)
    }
}
