//! Moves and positions in words, made from the names in the spec.

use itertools::Itertools;

use crate::diagnostic::counted;
use crate::engine::{Ending, Game, Move, Plan, Puzzle};
use crate::grid::{Axis, Cell, Dir, Lattice};
use crate::model::{
    Action, Cells, Form, Model, Node, OneCell, Outcome, Parameter, Part, Side, Value,
};
use crate::sorting::Ordered;
use crate::syntax::words;

use super::figure::Figure;
use super::looks::Looks;
use super::text::wrap;
use crate::engine::Coordinates;

/// The spec's title, or else the name of its file.
pub fn title(model: &Model) -> String {
    let file = model.sources.first().map(|source| std::path::Path::new(source.name()));
    let name = file.and_then(|path| path.file_stem()).unwrap_or_default();
    model.title.clone().unwrap_or_else(|| name.to_string_lossy().into())
}

/// What a move sets out to do, told before it is made. The `known` cell goes without saying.
pub fn opening(game: &Game, chosen: &Move, known: Option<Cell>) -> String {
    let model = &game.puzzle.model;
    let action = model.action(chosen.action);
    let name = spoken(action.name.text());
    let place = |cell| Coordinates::of(game.puzzle).cell(cell);
    let subject = |cell: Cell| match Figure::at(game, cell) {
        _ if known == Some(cell) => None,
        Some(figure) => Some(format!("{} {}", model.tile_name(figure.outline.tile), place(cell))),
        None => Some(place(cell)),
    };
    let phrase = |from, way: String| subject(from).into_iter().chain([way]).join(" ");
    let details = match (action.form, chosen.args.as_slice()) {
        (Form::Piece, &[Value::Cell(from), _, Value::Cell(to), ref became @ ..]) => {
            let became = became
                .iter()
                .filter_map(|it| it.as_tile())
                .filter(|&it| Some(it) != game.tile(from));
            let change = became.map(|it| format!(", becoming {}", model.tile_name(it))).join("");
            return phrase(from, format!("to {}{change}", place(to)));
        }
        (Form::Rewrite, &[Value::Cell(from), Value::Dir(dir), Value::Cell(to)]) => {
            let is_named = model.lattice.sides().contains(&dir);
            phrase(
                from,
                if is_named { model.lattice.name(dir).into() } else { format!("to {}", place(to)) },
            )
        }
        (_, args) => {
            let is_side = |place: usize| action.parameters.get(place).is_some_and(|it| it.is_side);
            let told = args.iter().zip(&action.parameters).enumerate().filter_map(
                |(at, (&arg, parameter))| match arg {
                    _ if parameter.is_side => None,
                    Value::Cell(cell) if is_side(at + 1) => {
                        let side = args[at + 1].as_dir()?;
                        let (cell, side) = if known == Some(cell + side) {
                            (cell + side, -side)
                        } else {
                            (cell, side)
                        };
                        let side = format!(
                            "{} side",
                            model
                                .lattice
                                .name(side)
                                .replace("up", "upper ")
                                .replace("down", "lower ")
                                .trim_end()
                        );
                        Some(if known == Some(cell) {
                            side
                        } else {
                            format!("{side} of {}", place(cell))
                        })
                    }
                    Value::Cell(cell) => subject(cell),
                    _ => Some(argument(model, action, parameter, arg)),
                },
            );
            told.collect_vec().join(", ")
        }
    };
    if details.is_empty() { name } else { format!("{name}: {details}") }
}

/// A name from the spec, as it is read aloud.
pub fn spoken(name: &str) -> String {
    name.replace('_', " ")
}

/// "left", "up-right", "2 down and 1 left".
pub fn direction(lattice: Lattice, dir: Dir) -> String {
    match dir.reduced() {
        (_, 0) => {}
        (unit, steps @ 2..) if lattice == Lattice::Hex => {
            return format!("{steps} {}", lattice.name(unit));
        }
        _ if lattice == Lattice::Hex => return lattice.name(dir).into(),
        _ => {}
    }
    let parts = [Dir::new(dir.rows, 0), Dir::new(0, dir.cols)].map(Dir::reduced);
    let parts = parts.iter().filter(|part| part.1 > 0);
    match dir.rows.abs().max(dir.cols.abs()) {
        0 => "nowhere".into(),
        1 => parts.map(|part| part.0).join("-"),
        _ => parts.map(|(unit, steps)| format!("{steps} {unit}")).join(" and "),
    }
}

/// "Colour 3", "row 2". A parameter's name is told only if it is a word.
pub fn argument(model: &Model, action: &Action, parameter: &Parameter, arg: Value) -> String {
    let name = match (arg, axis_of(action, parameter)) {
        (Value::Dir(dir), _) => return direction(model.lattice, dir),
        (Value::Tile(_) | Value::Cell(_), _) => return model.value_name(arg),
        (_, Some(Axis::Row)) => "row ".into(),
        (_, Some(Axis::Col)) => "column ".into(),
        _ if parameter.name.chars().count() > 2 => spoken(&parameter.name) + " ",
        _ => String::new(),
    };
    name + &model.value_name(arg)
}

/// Whether an action takes a number for that of a row or of a column, and for nothing else of the kind.
pub fn axis_of(action: &Action, parameter: &Parameter) -> Option<Axis> {
    let mut uses = Vec::new();
    action.visit(&mut |part| match part {
        Part::Cells(set) if let Cells::Line { axis, number } = set.form() => {
            uses.push((*axis, number))
        }
        Part::Cell(cell) if let OneCell::At { row, col } = cell.form() => {
            uses.extend([(Axis::Row, row), (Axis::Col, col)])
        }
        _ => {}
    });
    let own = uses.into_iter().filter(|it| it.1.as_local() == Some(parameter.slot));
    own.map(|it| it.0).all_equal_value().ok()
}

/// "keys = 2", for each `var`.
pub fn vars<'g>(game: &'g Game) -> impl Iterator<Item = String> + 'g {
    let vars = game.puzzle.model.own_vars().iter().zip(&game.position.vars);
    vars.map(|(var, value)| format!("{} = {value}", spoken(var.name.text())))
}

/// "stars = 2", for each value that the rules depend on and that a player would not see otherwise.
pub fn parameters(looks: &Looks) -> Vec<String> {
    let model = &looks.puzzle.model;
    // A caption hides what its condition says.
    let hidden = model.captions.keys().flat_map(|it| words(it.text())).ordered().dedup();
    let sides = model.size.iter().flat_map(|it| [&it.rows, &it.cols]);
    let shown = sides.flat_map(|it| words(it.span.text())).collect_vec();
    let constants = hidden
        .filter(|it| !shown.contains(it))
        .filter_map(|name| Some(format!("{} = {}", spoken(name), model.constants.get(name)?)));
    looks.clues.parameters.iter().cloned().chain(constants).collect()
}

/// What the input gives and the board does not show, as lines that hold as many values as fit in some columns.
pub fn listing(looks: &Looks, columns: usize) -> Vec<String> {
    let limit = looks.clues.limit.map(|it| format!("at most {}", counted(it as usize, "move")));
    let all = looks
        .clues
        .parameters
        .iter()
        .cloned()
        .chain(limit)
        .chain(looks.corner_key())
        .chain(looks.clues.listed.iter().cloned());
    let lines = all.coalesce(|line, next| {
        if line.len() + next.len() + 3 <= columns {
            Ok(format!("{line} · {next}"))
        } else {
            Err((line, next))
        }
    });
    lines
        .flat_map(|line| wrap(&line, columns, "  ").into_iter().map(String::from).collect_vec())
        .collect()
}

/// "Box on Goal (3, 4)".
pub fn contents(game: &Game, cell: Cell) -> String {
    let Puzzle { model, .. } = game.puzzle;
    let Some(index) = game.board().geometry().index(cell) else { return cell.to_string() };
    let marks = game
        .position
        .marks_at(index)
        .into_iter()
        .filter(|it| model.marks[it.mark].side().is_none());
    let marks =
        marks.map(|it| format!(" on {}", model.marks[it.mark].member_name(it.value))).join("");
    let place = Coordinates::of(game.puzzle).cell(cell);
    format!("{}{marks} {place}", model.tile_name(game.board().tiles()[index]))
}

/// "White wins: checkmate."
pub fn ending(model: &Model, ending: Ending) -> String {
    let result = match ending.outcome {
        Outcome::Drawn => "Drawn".into(),
        outcome => format!(
            "{} wins",
            model.player(if outcome == Outcome::Won { Side::First } else { Side::Second })
        ),
    };
    match ending.line.and_then(|it| model.captions.get(&it.span)) {
        Some(caption) => format!("{result}: {}.", caption.trim_end_matches('.')),
        None => result + ".",
    }
}

fn solved_game(puzzle: &Puzzle, mover: Side, plan: &Plan) -> String {
    let winner = puzzle.model.player(if plan.outcome() == Some(Outcome::Won) {
        mover
    } else {
        mover.other()
    });
    match (plan.outcome(), puzzle.stipulation()) {
        (_, Some(asked)) => format!("This solves {asked}."),
        (None, _) => "This turn seems good, but it is not proved best.".into(),
        (Some(Outcome::Drawn), _) => {
            "With best play the game is drawn, if endless play counts as a draw.".into()
        }
        _ if plan.moves().is_empty() || !puzzle.model.ranking.objectives.is_empty() => {
            format!("With best play {winner} wins.")
        }
        _ => format!("With best play {winner} wins in {}.", counted(plan.winners_turns(), "turn")),
    }
}

pub fn solved(puzzle: &Puzzle, plan: &Plan) -> String {
    if let Some(mover) = puzzle.mover() {
        return solved_game(puzzle, mover, plan);
    }
    let length = plan.moves().len();
    let is_costed = plan.cost() != length as u64;
    let cost = if is_costed { format!(" at a cost of {}", plan.cost()) } else { String::new() };
    let proof = if plan.is_optimal() { ", which no plan beats" } else { "" };
    format!("Solved in {}{cost}{proof}.", counted(length, "move"))
}
