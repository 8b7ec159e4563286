//! Legal moves as a player reaches them: by cells picked in turn, or by an arrow key.

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Game, Move, Puzzle};
use crate::grid::{Cell, CellSet, Dir};
use crate::model::{Action, ActionId, Form, Model, Type, Value, Verb};
use crate::sorting::Order as _;
use crate::view::figure::Figure;
use crate::view::move_summary::named_cells;

/// How many moves are tried, to learn whether arrow keys alone can play a puzzle.
const TRIAL_MOVES: usize = 40;
/// Beside a walker, a key may open a menu of so many cells, such as the characters to switch to.
const MAX_MENU: usize = 4;
/// With more places to start than this, listing every move after each key would be slow.
const MAX_STEERED_STARTS: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Choice {
    pub chosen: Move,
    /// The cells to pick for it, in order.
    pub path: Vec<Cell>,
    /// The arrow key that makes it, once its piece is known.
    pub arrow: Option<Dir>,
    /// What a steady key for it would stand for.
    pub command: Option<Command>,
}

/// What one key stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Command {
    /// Whichever action goes that way.
    Diagonal(Dir),
    /// With its arguments but for the cells.
    Action(ActionId, Vec<Value>),
}

/// The diagonals, and where they are on a number pad.
pub const DIAGONALS: [(Dir, char); 4] = [
    (Dir::new(-1, -1), '7'),
    (Dir::new(-1, 1), '9'),
    (Dir::new(1, -1), '1'),
    (Dir::new(1, 1), '3'),
];

impl Command {
    /// None for a move that an arrow key makes, or that is aimed at a cell.
    pub fn new(model: &Model, id: ActionId, args: &[Value]) -> Option<Self> {
        let action = model.action(id);
        let args = args.iter().copied().filter(|arg| arg.as_cell().is_none()).collect_vec();
        let unit = args.iter().find_map(|arg| arg.as_dir()).map(|dir| dir.reduced().0);
        let is_bare = args.len() == 1 && goes_by_direction(action);
        match unit {
            Some(unit) if is_bare && DIAGONALS.iter().any(|it| it.0 == unit) => {
                Some(Self::Diagonal(unit))
            }
            Some(unit) if is_bare && Dir::ORTHOGONAL.contains(&unit) || names_a_cell(action) => {
                None
            }
            _ => Some(Self::Action(model.own_action(id), args)),
        }
    }
}

impl Choice {
    /// Every legal move.
    pub fn all(game: &mut Game) -> Result<Vec<Self>> {
        let model = &game.puzzle.model;
        let choice = |chosen: Move| Self::new(model, chosen, Dir::ZERO);
        Ok(game.moves()?.into_iter().map(choice).collect())
    }

    /// The legal moves that start at a cell, and then those that name none.
    pub fn from(game: &mut Game, cell: Cell) -> Result<Vec<Self>> {
        let mut choices = Vec::new();
        for id in game.puzzle.model.action_ids() {
            choices.extend(Self::of_action(game, id, cell)?);
        }
        choices.order_by(|choice| choice.path.is_empty());
        Ok(choices)
    }

    /// Whether some legal move starts at a cell.
    pub fn starts_at(game: &mut Game, cell: Cell) -> Result<bool> {
        let model = &game.puzzle.model;
        for id in model.action_ids().filter(|&id| names_a_cell(model.action(id))) {
            if !Self::of_action(game, id, cell)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn of_action(game: &mut Game, id: ActionId, cell: Cell) -> Result<Vec<Self>> {
        let action = game.puzzle.model.action(id);
        // A body moves from its first cell, and may be picked up by any.
        let body = Figure::at(game, cell).filter(|_| action.form == Form::Piece);
        let start = body.map_or(cell, |body| body.anchor);
        let mut fixed = vec![None; action.parameters.len()];
        if let Some(place) = first_cell(action) {
            fixed[place] = Some(Value::Cell(start));
        }
        let (mut candidates, mut choices) = (Vec::new(), Vec::new());
        let edge_place = action.edge_place().filter(|&it| Some(it) == first_cell(action));
        if let Some(place) = edge_place {
            let geometry = game.puzzle.geometry();
            for edge in geometry.lattice.sides().iter().filter_map(|&it| geometry.edge(cell, it)) {
                (fixed[place], fixed[place + 1]) =
                    (Some(Value::Cell(edge.cell)), Some(Value::Dir(edge.side)));
                game.candidates(id, &fixed, &mut candidates)?;
            }
        } else {
            game.candidates(id, &fixed, &mut candidates)?;
        }
        for chosen in candidates {
            if game.is_legal(&chosen)? {
                let mut choice = Self::new(&game.puzzle.model, chosen, cell - start);
                choice.path.iter_mut().for_each(|it| *it = game.puzzle.geometry().wrap(*it));
                // An edge is picked by either of its cells.
                edge_place.into_iter().for_each(|_| choice.path[0] = cell);
                choices.push(choice);
            }
        }
        Ok(choices)
    }

    /// The cell next to its first, the way that it goes.
    pub fn ahead(&self) -> Option<Cell> {
        let (unit, _) = self.chosen.args.iter().find_map(|arg| arg.as_dir())?.reduced();
        Some(*self.path.first()? + unit)
    }

    /// `grip` leads from the first cell of a body to the one by which it is held.
    fn new(model: &Model, chosen: Move, grip: Dir) -> Self {
        let path = named_cells(&chosen).map(|cell| cell + grip).collect();
        let command = Command::new(model, chosen.action, &chosen.args);
        Self { arrow: arrow(model.action(chosen.action), &chosen), command, path, chosen }
    }
}

/// Every cell where a move starts, among others that are cheaper to keep than to rule out.
pub fn possible_starts(game: &mut Game) -> Result<CellSet> {
    let area = game.puzzle.geometry().area();
    let mut starts = CellSet::empty(area);
    for id in game.puzzle.model.action_ids() {
        let action = game.puzzle.model.action(id);
        match first_cell(action).filter(|_| game.is_movers(id)) {
            Some(0) if let Some(set) = action.parameters[0].domain.cells() => {
                starts = starts.union(&game.scope().cell_set(set)?)
            }
            // Its domain may depend on the parameters before it.
            Some(_) => return Ok(CellSet::full(area)),
            None => {}
        }
    }
    Ok(starts)
}

/// Whether keys alone tell the moves of this puzzle apart, as with one walker or one gap.
///
/// The first position is not enough to tell: it may have a single hole, and the next one two.
pub fn is_steered(puzzle: &Puzzle) -> Result<bool> {
    let (mut game, actions) = (Game::new(puzzle), &puzzle.model.actions);
    if !actions.iter().any(names_a_cell) {
        return Ok(true);
    }
    let has_dir = |action: &&Action| action.parameters.iter().any(|it| it.ty == Type::Dir);
    let mut aimed = actions.iter().filter(|action| names_a_cell(action)).filter(has_dir);
    if puzzle.model.is_game()
        || !actions.iter().any(goes_by_direction)
        || !aimed.all(goes_by_direction)
        || possible_starts(&mut game)?.len() > MAX_STEERED_STARTS
    {
        return Ok(false);
    }
    let mut uses_arrows = false;
    for turn in 0..TRIAL_MOVES {
        let choices = Choice::all(&mut game)?;
        // Each key, with the cells that it must settle by itself. A piece's end follows from its start and its way.
        let keys = choices.iter().map(|it| {
            let is_free = puzzle.model.action(it.chosen.action).form == Form::General
                || matches!(it.command, Some(Command::Action(..)));
            let cells = if is_free { it.path.len() } else { it.path.len().min(1) };
            (it.arrow, it.command.as_ref(), &it.path[..cells])
        });
        let keys = keys.unique().map(|(arrow, command, _)| (arrow, command)).collect_vec();
        let is_unclear = |(key, count)| match key {
            (None, None) => true,
            (None, Some(&Command::Action(..))) => count > MAX_MENU,
            _ => count > 1,
        };
        if keys.iter().copied().counts().into_iter().any(is_unclear) {
            return Ok(false);
        }
        uses_arrows |= keys.iter().any(|it| !matches!(it, (None, Some(Command::Action(..)))));
        match choices.get(turn * turn / 3 % choices.len().max(1)) {
            Some(choice) => drop(game.make(&choice.chosen)),
            None => while game.undo() {},
        }
    }
    Ok(uses_arrows)
}

pub fn names_a_cell(action: &Action) -> bool {
    first_cell(action).is_some()
}

fn first_cell(action: &Action) -> Option<usize> {
    action.parameters.iter().position(|parameter| parameter.ty == Type::Cell)
}

/// Whether its cells and a direction settle where a move ends. A slide may stop anywhere.
pub fn goes_by_direction(action: &Action) -> bool {
    match action.form {
        Form::General if action.edge_place().is_some() => false,
        Form::General => action.parameters.iter().filter(|it| it.ty == Type::Dir).count() == 1,
        _ => !action.landings().is_some_and(|it| matches!(it.verb, Verb::Slide | Verb::Hop)),
    }
}

fn arrow(action: &Action, chosen: &Move) -> Option<Dir> {
    let (unit, _) = chosen.args.iter().find_map(|arg| arg.as_dir())?.reduced();
    (Dir::ORTHOGONAL.contains(&unit) && goes_by_direction(action)).then_some(unit)
}
