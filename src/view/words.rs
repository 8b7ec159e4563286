//! Moves and positions in words, made from the names in the spec.

use itertools::Itertools;

use crate::engine::{Game, Move, Puzzle};
use crate::grid::{Cell, Dir};
use crate::model::{Form, Model, Value};

use super::coordinates::Coordinates;
use super::figure::Figure;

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
    let name = action.name.text();
    let place = |cell| Coordinates::of(game.puzzle).cell(cell);
    let subject = |cell: Cell| match Figure::at(game, cell) {
        _ if known == Some(cell) => None,
        Some(figure) => Some(format!("{} {}", model.tile_name(figure.outline.tile), place(cell))),
        None => Some(place(cell)),
    };
    let phrase = |from, way: String| subject(from).into_iter().chain([way]).join(" ");
    let details = match (action.form, chosen.args.as_slice()) {
        (Form::Piece, &[Value::Cell(from), _, Value::Cell(to)]) => {
            return phrase(from, format!("to {}", place(to)));
        }
        (Form::Rewrite, &[Value::Cell(from), Value::Dir(dir), Value::Cell(to)]) => {
            let is_named = Dir::ORTHOGONAL.contains(&dir);
            phrase(from, if is_named { dir.to_string() } else { format!("to {}", place(to)) })
        }
        (_, args) => {
            let told =
                args.iter().zip(&action.parameters).filter_map(|(&arg, parameter)| match arg {
                    Value::Cell(cell) => subject(cell),
                    Value::Dir(dir) => Some(dir.to_string()),
                    Value::Tile(tile) => Some(model.tile_name(tile)),
                    Value::Number(number) => Some(format!("{} = {number}", parameter.name)),
                    Value::Truth(holds) => Some(format!("{} = {holds}", parameter.name)),
                });
            told.collect_vec().join(", ")
        }
    };
    if details.is_empty() { name.into() } else { format!("{name}: {details}") }
}

/// "keys = 2", for each `var`.
pub fn vars<'g>(game: &'g Game) -> impl Iterator<Item = String> + 'g {
    let vars = game.puzzle.model.vars.iter().zip(&game.position.vars);
    vars.map(|(var, value)| format!("{} = {value}", var.name.text()))
}

/// "Box on Goal (3, 4)".
pub fn contents(game: &Game, cell: Cell) -> String {
    let Puzzle { model, .. } = game.puzzle;
    let Some(index) = game.board().geometry().index(cell) else { return cell.to_string() };
    let marks = game.position.marks_at(index).into_iter();
    let marks =
        marks.map(|it| format!(" on {}", model.marks[it.mark].member_name(it.value))).join("");
    let place = Coordinates::of(game.puzzle).cell(cell);
    format!("{}{marks} {place}", model.tile_name(game.board().tiles()[index]))
}
