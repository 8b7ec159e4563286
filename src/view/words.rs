//! Moves and positions in words, made from the names in the spec.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::engine::{Game, Move, Puzzle};
use crate::grid::{Cell, Dir};
use crate::model::{Form, Members, Model, Value};

use super::figure::Figure;
use super::step::Step;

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
    let subject = |cell: Cell| match Figure::at(game, cell) {
        _ if known == Some(cell) => None,
        Some(figure) => Some(format!("{} {cell}", model.tile_name(figure.outline.tile))),
        None => Some(cell.to_string()),
    };
    let phrase = |from, way: String| subject(from).into_iter().chain([way]).join(" ");
    let details = match (action.form, chosen.args.as_slice()) {
        (Form::Piece, &[Value::Cell(from), _, Value::Cell(to)]) => {
            return phrase(from, format!("to {to}"));
        }
        (Form::Rewrite, &[Value::Cell(from), Value::Dir(dir), Value::Cell(to)]) => {
            let is_named = Dir::ORTHOGONAL.contains(&dir);
            phrase(from, if is_named { dir.to_string() } else { format!("to {to}") })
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

/// What came of the move that was just made, as clauses to follow its opening.
pub fn outcome(game: &Game, step: &Step, vars_before: &[i64]) -> String {
    let model = &game.puzzle.model;
    // A tile that turns into another is told once, by what it has become.
    let renewed: FxHashSet<_> = step.come.iter().map(|figure| figure.anchor).collect();
    let removed = step.gone.iter().filter(|figure| !renewed.contains(&figure.anchor));
    let figures = [
        tally(model, "takes", step.captured.iter()),
        tally(model, "removes", removed),
        tally(model, "makes", step.come.iter()),
    ];
    let vars = vars(game).zip(&game.position.vars).zip(vars_before);
    let changed_vars = vars.filter(|((_, now), before)| now != before).map(|((text, _), _)| text);
    let cost = (step.cost != 1).then(|| format!("costs {}", step.cost));
    let clauses = figures.into_iter().flatten().chain(changed_vars).chain(cost);
    clauses.map(|clause| format!(", {clause}")).join("")
}

/// "makes 2 Slime and Rook".
fn tally<'f>(
    model: &Model,
    verb: &str,
    figures: impl Iterator<Item = &'f Figure>,
) -> Option<String> {
    let tiles = figures.map(|figure| figure.outline.tile);
    let tiles = tiles.sorted_by_key(|tile| tile.kind()).collect_vec();
    let mut groups = tiles.chunk_by(|a, b| a.kind() == b.kind()).map(|group| match group {
        [only] => model.tile_name(*only),
        [first, ..]
            if group.iter().all_equal()
                && !matches!(model.kind(first.kind()).members, Members::One(_)) =>
        {
            format!("{} of {}", group.len(), model.tile_name(*first))
        }
        _ => format!("{} {}", group.len(), model.kind(group[0].kind()).name.text()),
    });
    (!tiles.is_empty()).then(|| format!("{verb} {}", groups.join(" and ")))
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
    let marks = game.puzzle.marks_at(index).into_iter();
    let marks = marks.map(|mark| format!(" on {}", model.marks[mark].name.text())).join("");
    format!("{}{marks} {cell}", model.tile_name(game.board().tiles()[index]))
}
