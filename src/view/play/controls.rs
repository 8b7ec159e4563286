//! Steady keys, for the moves that neither a cell nor an arrow key settles: a wait, a diagonal, a colour,
//! a row to shift. Each keeps its key whether or not it is legal now.

use itertools::Itertools;

use crate::engine::{Game, Puzzle};
use crate::grid::{Axis, Cell, Dir, Tile};
use crate::model::{Action, Model, Node, Parameter, Read, Type, Value};
use crate::view::words;

use super::choice::{Choice, Command, DIAGONALS, names_a_cell};
use super::key::COMMANDS;

/// An action with more choices than this has its moves listed instead.
const MAX_PER_ACTION: usize = 64;

#[derive(Clone)]
pub struct Control {
    pub command: Command,
    /// None once the keys have run out.
    pub key: Option<char>,
    pub label: String,
    /// The one tile that it names.
    pub tile: Option<Tile>,
    /// Of a line that is shifted: the cell off the board that it goes towards, and the way.
    pub edge: Option<(Cell, Dir)>,
}

impl Control {
    /// Where a cursor picks cells, only the actions that name none have controls.
    pub fn all(puzzle: &Puzzle, steers: bool) -> Vec<Self> {
        let model = &puzzle.model;
        let ids = model.action_ids().filter(|&id| steers || !names_a_cell(model.action(id)));
        let commands = ids.flat_map(|id| {
            let all = arguments(puzzle, model.action(id)).unwrap_or_default();
            all.into_iter().filter_map(move |args| Command::new(model, id, &args))
        });
        let mut controls =
            commands.unique().map(|command| Self::new(puzzle, command)).collect_vec();
        deal_keys(model, &mut controls, steers);
        controls
    }

    fn new(puzzle: &Puzzle, command: Command) -> Self {
        let (label, tile, edge) = match &command {
            Command::Diagonal(dir) => (words::direction(puzzle.model.lattice, *dir), None, None),
            Command::Action(id, args) => {
                let (model, action) = (&puzzle.model, puzzle.model.action(*id));
                let told = others(action)
                    .zip(args)
                    .map(|(it, &arg)| words::argument(model, action, it, arg));
                let label = [words::spoken(action.name.text())].into_iter().chain(told).join(" ");
                let tile = args.iter().filter_map(|arg| arg.as_tile()).exactly_one().ok();
                (label, tile, edge(puzzle, action, args))
            }
        };
        Self { command, key: None, label, tile, edge }
    }

    pub fn makes(&self, choice: &Choice, steers: bool) -> bool {
        choice.command.as_ref() == Some(&self.command) && (steers || choice.path.is_empty())
    }

    /// The keys that would be easiest to remember. No capitals, since a missed Shift would be a command.
    fn natural_keys(&self, model: &Model, has_digits: bool) -> String {
        match &self.command {
            Command::Diagonal(dir) => {
                DIAGONALS.iter().filter(|it| it.0 == *dir).map(|it| it.1).collect()
            }
            Command::Action(id, args) => match args[..] {
                [] => model.action(*id).name.text().to_lowercase(),
                [Value::Number(digit @ 0..=9)] if has_digits => digit.to_string(),
                [Value::Tile(tile)]
                    if let Ok(glyph) = model.glyph(tile, &[]).chars().exactly_one() =>
                {
                    glyph.to_lowercase().to_string()
                }
                _ => String::new(),
            },
        }
    }
}

fn others(action: &Action) -> impl Iterator<Item = &Parameter> {
    action.parameters.iter().filter(|parameter| parameter.ty != Type::Cell)
}

/// Every way to choose the arguments that are not cells, if they are few and do not depend on each other.
fn arguments(puzzle: &Puzzle, action: &Action) -> Option<Vec<Vec<Value>>> {
    let (mut game, mut all) = (Game::new(puzzle), vec![Vec::new()]);
    for Parameter { domain, .. } in others(action) {
        (!domain.reads(&|read| matches!(read, Read::Local(_)))).then_some(())?;
        let members = game.scope().collection(domain).ok()?;
        let members = members.iter(puzzle.geometry()).take(MAX_PER_ACTION + 1).collect_vec();
        let longer = all.iter().cartesian_product(&members);
        all = longer.map(|(args, &last)| [args, &[last][..]].concat()).collect();
        (all.len() <= MAX_PER_ACTION).then_some(())?;
    }
    Some(all)
}

fn edge(puzzle: &Puzzle, action: &Action, args: &[Value]) -> Option<(Cell, Dir)> {
    let (parameter, number) =
        others(action).zip(args).find_map(|(it, arg)| Some((it, arg.as_number()?)))?;
    let dir = args.iter().find_map(|arg| arg.as_dir()).filter(|_| args.len() == 2)?;
    let (geometry, line) = (puzzle.geometry(), i32::try_from(number).ok()?);
    let cell = match (words::axis_of(action, parameter)?, dir) {
        (Axis::Row, Dir::LEFT) => Cell::new(line, 0),
        (Axis::Row, Dir::RIGHT) => Cell::new(line, geometry.cols + 1),
        (Axis::Col, Dir::UP) => Cell::new(0, line),
        (Axis::Col, Dir::DOWN) => Cell::new(geometry.rows + 1, line),
        _ => return None,
    };
    geometry.contains(cell + -dir).then_some((cell, dir))
}

/// Natural keys go first, and then the alphabet. Beside a cursor, digits and glyphs have other work.
fn deal_keys(model: &Model, controls: &mut [Control], steers: bool) {
    let mut taken = format!("{COMMANDS}R ");
    if !steers {
        taken.extend('0'..='9');
        taken.extend(
            model.glyphs.iter().flat_map(|it| [it.text.to_lowercase(), it.text.to_uppercase()]),
        );
    }
    // Digits can stand for the numbers of only one action.
    let numbered = controls.iter().filter_map(|it| match &it.command {
        Command::Action(id, args) if matches!(args[..], [Value::Number(_)]) => Some(*id),
        _ => None,
    });
    let has_digits = numbered.dedup().count() == 1;
    let alphabet: String = ('a'..='z').chain('A'..='Z').collect();
    for is_natural in [true, false] {
        for control in controls.iter_mut().filter(|it| it.key.is_none()) {
            let keys =
                if is_natural { control.natural_keys(model, has_digits) } else { alphabet.clone() };
            control.key = keys.chars().find(|&key| key.is_ascii_graphic() && !taken.contains(key));
            taken.extend(control.key);
        }
    }
}
