//! Says in words why a move is illegal.

use crate::diagnostic::{Code, Diagnostic, Result, Span, quoted};
use crate::grid::Cell;
use crate::model::{Action, Cells, Condition, Domain, Expr, Form, Node, Part, Value};

use super::landing::Obstacle;
use super::{Coordinates, Game, Illegal, Move, Scope};

/// Why a move is illegal, for people.
#[derive(Debug)]
pub struct Objection {
    /// What is so, such as "(1, 2) holds Wall".
    pub fact: String,
    /// What the rule asks for in its place, if the fact does not say it all.
    pub wanted: Option<String>,
    pub rule: Option<Span>,
    /// The cell at fault.
    pub cell: Option<Cell>,
    pub stage: Stage,
}

/// How far a move got. Of the moves that a text could mean, it likely means one that got far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    FirstArgument,
    LaterArgument,
    /// The move may not set out this way, whatever lies ahead.
    Departure,
    Path,
    /// The way is clear and the cell is free, but the piece would not stop there.
    Stopping,
    Guard,
    Effects,
}

impl Objection {
    fn new(stage: Stage, rule: &Span, fact: String) -> Self {
        Self { fact, wanted: None, rule: Some(rule.clone()), cell: None, stage }
    }

    fn at(self, cell: Cell) -> Self {
        Self { cell: Some(cell), ..self }
    }

    pub fn message(&self) -> String {
        let Self { fact, wanted, .. } = self;
        wanted.as_ref().map_or_else(|| fact.clone(), |wanted| format!("{fact}, not {wanted}"))
    }
}

impl From<Objection> for Diagnostic {
    fn from(objection: Objection) -> Self {
        let error = Self::error(Code::WrongAnswer, objection.message());
        objection.rule.iter().fold(error, |error, rule| error.label(rule, "the rule"))
    }
}

impl Game<'_> {
    /// Words for why `chosen` is illegal here. Its arguments may stop at the first bad one.
    pub(crate) fn objection(&mut self, chosen: &Move, why: &Illegal) -> Result<Objection> {
        let puzzle = self.puzzle;
        let action = || puzzle.model.action(chosen.action);
        let ruled_out = |rule: &Span, fact| Objection::new(Stage::Effects, rule, fact);
        let plain = |fact| Objection {
            fact,
            wanted: None,
            rule: None,
            cell: None,
            stage: Stage::FirstArgument,
        };
        Ok(match why {
            Illegal::Malformed => plain("this move belongs to another spec".into()),
            Illegal::GameOver => {
                Objection { stage: Stage::Effects, ..plain("the game is over".into()) }
            }
            Illegal::OutOfTurn => plain(format!(
                "it is {}'s turn",
                puzzle.model.player(self.mover().unwrap_or_default())
            )),
            Illegal::Argument(place) => {
                self.scope_of(chosen).bad_argument(action(), &chosen.args, *place)?
            }
            Illegal::Guard => self.scope_of(chosen).bad_guard(action())?,
            Illegal::Spent => {
                let fact = "this move has been made already, and may be made only `once`";
                ruled_out(&action().name, fact.into())
            }
            Illegal::Required(rule) => ruled_out(rule, does_not_hold(rule)),
            Illegal::OffBoard(cell, rule) => ruled_out(rule, format!("{cell} is off the board")),
            Illegal::OutOfRange(var, value) => {
                let (low, high) = puzzle.var_ranges[*var].clone().into_inner();
                let var = &puzzle.model.vars[*var];
                let name = quoted(var.name.text());
                ruled_out(
                    &var.range.span,
                    format!("{name} would be {value}, outside {low}..{high}"),
                )
            }
            Illegal::Never(rule) if puzzle.model.losses.contains(rule) => {
                let why = puzzle.model.captions.get(rule).cloned().unwrap_or(quoted(rule.text()));
                ruled_out(rule, format!("it loses the game: {why}"))
            }
            Illegal::Never(rule)
                if let Some(words) =
                    puzzle.model.captions.get(rule).filter(|_| puzzle.model.is_game()) =>
            {
                ruled_out(rule, format!("it is never allowed: {words}"))
            }
            Illegal::Never(rule) => ruled_out(
                rule,
                format!("it leads to {}, which is never allowed", quoted(rule.text())),
            ),
        })
    }
}

impl Scope<'_> {
    fn bad_argument(&mut self, action: &Action, args: &[Value], place: usize) -> Result<Objection> {
        let parameter = &action.parameters[place];
        let name = quoted(action.name.text());
        let domain = &parameter.domain;
        let stage = if place == 0 { Stage::FirstArgument } else { Stage::LaterArgument };
        Ok(match (action.form, &args[..=place]) {
            (Form::Piece, &[Value::Cell(from), _, Value::Cell(to)]) => {
                self.bad_landing(action, from, to)?
            }
            (Form::Rewrite, &[Value::Cell(from), _, Value::Cell(to)])
                if let Some(Cells::Intersection { left: end, right: item }) =
                    domain.cells().map(Expr::form) =>
            {
                if end.single().is_some_and(|end| self.cell(end).ok() == Some(to)) {
                    self.outsider(Stage::Path, to, item)
                } else {
                    let [start, end] = [from, to].map(|it| self.cell_name(it));
                    let fact = format!("{name} does not reach from {start} to {end}");
                    Objection::new(stage, action.parameters[1].domain.span(), fact).at(to)
                }
            }
            (_, &[.., Value::Cell(cell)]) if let Domain::Cells(set) = domain => {
                self.outsider(stage, cell, set)
            }
            _ => {
                let value = match args[place] {
                    Value::Number(number) => number.to_string(),
                    Value::Dir(dir) => dir.to_string(),
                    Value::Tile(tile) => self.puzzle.model.glyph(tile, &[]),
                    Value::Cell(_) | Value::Truth(_) => "another value".into(),
                };
                let fact = format!("`{}` is {value}", parameter.name);
                let wanted = Some(format!("in {}", quoted(domain.span().text())));
                Objection { wanted, ..Objection::new(stage, domain.span(), fact) }
            }
        })
    }

    /// The objection to a cell that is not in `set`.
    fn outsider(&self, stage: Stage, cell: Cell, set: &Expr<Cells>) -> Objection {
        let objection = |fact| Objection::new(stage, &set.span, fact).at(cell);
        let Some(tile) = self.position.board.tile(cell) else {
            return objection(format!("{cell} is off the board"));
        };
        let name = self.puzzle.model.tile_name(tile);
        let (place, wanted) = (self.cell_name(cell), quoted(set.span.text()));
        let first = self.puzzle.shapes.body(&self.position.board, cell).next();
        match set.kinds() {
            Some(_)
                if let Some(turn) = self.puzzle.turn(self.position)
                    && self.puzzle.model.kind(tile.kind()).side == Some(turn.mover.other())
                    && stage == Stage::FirstArgument =>
            {
                objection(format!(
                    "{place} holds {name}, and it is {}'s turn",
                    self.puzzle.model.player(turn.mover)
                ))
            }
            Some(_) => {
                Objection { wanted: Some(wanted), ..objection(format!("{place} holds {name}")) }
            }
            None if let Some(first) = first.filter(|&first| first != cell)
                && set.part().any(
                    &|part| matches!(part, Part::Cells(it) if *it.form() == Cells::Leaders),
                ) =>
            {
                objection(format!(
                    "the {name} at {place} moves by its first cell, {}",
                    self.cell_name(first)
                ))
            }
            None => {
                let fact = format!("{place} holds {name}, and is not in {wanted}");
                objection(fact)
            }
        }
    }

    fn bad_landing(&mut self, action: &Action, from: Cell, to: Cell) -> Result<Objection> {
        let landings = action.landings().expect("a piece's `to` is a landing");
        let obstacle = self.obstacle(landings, to)?;
        let is_in_line = !matches!(obstacle, Obstacle::OutOfLine);
        if is_in_line && !looks_ahead(action) && matches!(self.truth(&action.guard), Ok(false)) {
            return self.bad_guard(action);
        }
        let stage = match obstacle {
            Obstacle::OutOfLine => Stage::LaterArgument,
            Obstacle::NothingToHop | Obstacle::NoStop => Stage::Stopping,
            _ => Stage::Path,
        };
        let end = self.cell_name(to);
        let (deed, cell) = match obstacle {
            Obstacle::Blocked(cell) | Obstacle::Taken(cell) if !self.geometry().contains(cell) => {
                ("would leave the board".into(), cell)
            }
            Obstacle::OutOfLine if !self.geometry().contains(to) => {
                (format!("cannot reach {end}, which is off the board"), to)
            }
            Obstacle::OutOfLine => (format!("cannot reach {end}"), to),
            Obstacle::TooFar(within) => (format!("cannot reach {end} within {within}"), to),
            Obstacle::Blocked(cell) => (format!("is blocked at {}", self.cell_name(cell)), cell),
            Obstacle::Taken(cell) => (format!("cannot land on {}", self.occupant(cell)), cell),
            Obstacle::NothingToHop => (format!("has nothing to hop over before {end}"), to),
            Obstacle::NoStop => (format!("glides on past {end}"), to),
        };

        Ok(Objection::new(stage, &action.span, format!("{} {deed}", self.occupant(from))).at(cell))
    }

    /// "the Rook at (1, 1)".
    fn occupant(&self, cell: Cell) -> String {
        let name = self.position.board.tile(cell).map(|tile| self.puzzle.model.tile_name(tile));
        format!("the {} at {}", name.unwrap_or_default(), self.cell_name(cell))
    }

    fn cell_name(&self, cell: Cell) -> String {
        Coordinates::of(self.puzzle).cell(cell)
    }

    fn bad_guard(&mut self, action: &Action) -> Result<Objection> {
        let mut part = &action.guard;
        while let Condition::And { left, right } = part.form() {
            part = if self.truth(left)? { right } else { left };
        }
        let is_departure = action.form == Form::Piece && !looks_ahead(action)
            || !action.parameters.iter().any(|parameter| part.uses(parameter.slot));
        let stage = if is_departure { Stage::Departure } else { Stage::Guard };
        if let Some((cell, set)) = part.membership() {
            let cell = self.cell(cell)?;
            return Ok(self.outsider(stage, cell, set));
        }
        Ok(Objection::new(stage, &part.span, does_not_hold(&part.span)))
    }
}

/// Whether the guard of a piece's line depends on where it lands.
fn looks_ahead(action: &Action) -> bool {
    action.parameters[2..].iter().any(|it| action.guard.uses(it.slot))
}

fn does_not_hold(condition: &Span) -> String {
    format!("{} does not hold", quoted(condition.text()))
}
