//! Narrows the legal moves down to one, by cells, arrows or a menu.

use crate::diagnostic::Result;
use crate::engine::{Game, Move};
use crate::grid::{Cell, Dir};
use crate::view::move_summary::MoveSummary;

use super::choice::{Choice, Command, is_steered, possible_starts};
use super::controls::Control;

/// The most cells that are tried in one search for a piece that can move.
const MAX_SCANNED: usize = 100_000;

pub struct Picker {
    /// Whether arrow keys always make moves, so that there is no cursor to show.
    pub steers: bool,
    pub controls: Vec<Control>,
    pub cursor: Cell,
    /// The cells picked so far.
    pub held: Vec<Cell>,
    /// The moves that are still in question.
    pub choices: Vec<Choice>,
    /// The highlighted choice, while the menu is open.
    pub menu: Option<usize>,
}

impl Picker {
    /// A picker on the first piece that can move.
    pub fn new(game: &mut Game) -> Self {
        // A mistake in the rules is shown when the player meets it, not when a trial does.
        let steers = is_steered(game.puzzle).unwrap_or(false);
        let cursor = next_start(game, 0).ok().flatten().unwrap_or(Cell::new(1, 1));
        let controls = Control::all(game.puzzle, steers);
        Self { steers, controls, cursor, held: Vec::new(), choices: Vec::new(), menu: None }
    }

    /// Lets go of what is held, and lists the moves at the cursor.
    pub fn release(&mut self, game: &mut Game) -> Result<()> {
        (self.held, self.choices, self.menu) = Default::default();
        self.choices = self.all_choices(game)?;
        Ok(())
    }

    /// Puts the cursor in a cell, which is picked if it `is_held`.
    pub fn refocus(&mut self, game: &mut Game, cell: Cell, is_held: bool) -> Result<()> {
        self.held.clear();
        self.point(game, cell)?;
        self.release(game)?;
        if is_held {
            self.hold(cell);
        }
        Ok(())
    }

    /// Whether it is certain that no move is legal.
    pub fn is_stuck(&self, game: &mut Game) -> Result<bool> {
        Ok(self.choices.is_empty()
            && (self.steers
                || possible_starts(game)?.len() <= MAX_SCANNED && next_start(game, 0)?.is_none()))
    }

    /// The moves at the cursor, whatever is held.
    pub fn all_choices(&self, game: &mut Game) -> Result<Vec<Choice>> {
        if self.steers { Choice::all(game) } else { Choice::from(game, self.cursor) }
    }

    /// Goes with the piece that has just moved, and keeps hold of it if arrows can move it on.
    pub fn follow(
        &mut self,
        game: &mut Game,
        summary: &MoveSummary,
        keep_hold: bool,
    ) -> Result<()> {
        let geometry = game.puzzle.geometry();
        let start = self.held.first().copied().unwrap_or(self.cursor);
        let carried = summary.travels.iter().find(|(figure, _)| figure.covers(start));
        let focus = carried.map(|(_, by)| start + *by).or(summary.focus());
        self.cursor = focus.filter(|&cell| geometry.contains(cell)).unwrap_or(self.cursor);
        self.release(game)?;
        let mut own = self.choices.iter().filter(|choice| !choice.path.is_empty()).peekable();
        let goes_on = own.peek().is_some() && own.all(|choice| choice.arrow.is_some());
        if keep_hold && goes_on && !self.steers && carried.is_some() && summary.gone.is_empty() {
            self.hold(self.cursor);
        }
        Ok(())
    }

    /// Whether an arrow key would make a move now.
    pub fn pushes(&self) -> bool {
        self.steers || self.held.len() == 1 && self.choices.iter().all(|it| it.arrow.is_some())
    }

    /// The cells that could be picked next.
    pub fn reachable(&self) -> impl Iterator<Item = Cell> + '_ {
        let depth = self.held.len().max(1);
        self.choices.iter().filter_map(move |choice| choice.path.get(depth).copied())
    }

    pub fn arrow(&mut self, game: &mut Game, dir: Dir) -> Result<Option<Move>> {
        if let Some(place) = &mut self.menu {
            // Up and down go round; left and right go by tens, as far as the ends.
            let count = self.choices.len() as i32;
            let stepped = (*place as i32 + dir.rows).rem_euclid(count);
            *place = (stepped + 10 * dir.cols).clamp(0, count - 1) as usize;
        } else if self.pushes() {
            return Ok(self.settle(|choice| choice.arrow == Some(dir)));
        } else {
            self.point(game, game.puzzle.geometry().shift(self.cursor, dir))?;
        }
        Ok(None)
    }

    /// Makes the move of the control in this place.
    pub fn operate(&mut self, game: &mut Game, place: usize) -> Result<Option<Move>> {
        self.release(game)?;
        let Some(control) = self.controls.get(place).cloned() else { return Ok(None) };
        let steers = self.steers;
        Ok(self.settle(|choice| control.makes(choice, steers)))
    }

    /// The steady key of a choice.
    pub fn key_of(&self, choice: &Choice) -> Option<char> {
        self.controls.iter().find(|it| it.makes(choice, self.steers))?.key
    }

    /// Whether the digits are free to stand for places in the list.
    pub fn numbers_choices(&self) -> bool {
        !self.controls.iter().filter_map(|it| it.key).any(|key| key.is_ascii_digit())
    }

    /// Takes what is in one cell to another, or else in that direction.
    pub fn drag(&mut self, game: &mut Game, from: Cell, to: Cell) -> Result<Option<Move>> {
        self.held.clear();
        self.point(game, from)?;
        self.release(game)?;
        let aim = |it: &Choice| it.path.first() == Some(&from) && it.path.get(1) == Some(&to);
        if self.choices.iter().any(aim) {
            return Ok(self.settle(aim));
        }
        let way = to - from;
        let unit = Dir::new(way.rows.signum(), way.cols.signum());
        let is_slanted =
            way.rows.abs().min(way.cols.abs()) * 2 > way.rows.abs().max(way.cols.abs());
        let slanted = self.controls.iter().position(|it| it.command == Command::Diagonal(unit));
        if let Some(place) = slanted.filter(|_| is_slanted) {
            return self.operate(game, place);
        }
        let dir = axis_of(way);
        // A swipe over a line that can be shifted means that line.
        let is_its_edge = |it: &Control| {
            it.edge.is_some_and(|(edge, way)| way == dir && (edge - from).reduced().0 == dir)
        };
        match self.controls.iter().position(is_its_edge) {
            Some(place) => self.operate(game, place),
            None => Ok(self.settle(|it| it.arrow == Some(dir))),
        }
    }

    /// Moves the cursor, if the cell is on the board.
    pub fn point(&mut self, game: &mut Game, cell: Cell) -> Result<()> {
        if game.puzzle.geometry().contains(cell) {
            self.cursor = cell;
        }
        if self.held.is_empty() && !self.steers { self.release(game) } else { Ok(()) }
    }

    /// Moves on to the next choice, the next cell within reach, or the next piece that can move.
    pub fn skip(&mut self, game: &mut Game) -> Result<()> {
        if self.menu.is_some() {
            self.arrow(game, Dir::DOWN)?;
        } else if !self.held.is_empty() && !self.pushes() {
            let next = self.reachable().min_by_key(|&cell| (cell <= self.cursor, cell));
            self.cursor = next.unwrap_or(self.cursor);
        } else if !self.steers {
            let here = game.puzzle.geometry().index(self.cursor).unwrap_or(0);
            self.cursor = next_start(game, here + 1)?.unwrap_or(self.cursor);
            self.release(game)?;
        }
        Ok(())
    }

    pub fn open_menu(&mut self) {
        self.menu = (!self.choices.is_empty()).then_some(0);
    }

    /// Takes the highlighted choice, or picks the cell at the cursor.
    pub fn enter(&mut self, game: &mut Game) -> Result<Option<Move>> {
        if let Some(place) = self.menu {
            return Ok(Some(self.choices[place].chosen.clone()));
        }
        let (cell, depth) = (self.cursor, self.held.len());
        if !self.steers && self.choices.iter().any(|it| it.path.get(depth) == Some(&cell)) {
            self.hold(cell);
            let goes_on =
                |it: &Choice| it.path.len() > depth + 1 || depth == 0 && it.arrow.is_some();
            return Ok(if self.choices.iter().any(goes_on) { None } else { self.settle(|_| true) });
        }
        match self.held.last() {
            None => self.open_menu(),
            Some(&last) if last == cell && self.choices.iter().any(|it| it.path.len() == depth) => {
                return Ok(self.settle(|choice| choice.path.len() == depth));
            }
            Some(_) => {
                let is_another = !self.held.contains(&cell);
                self.release(game)?;
                if is_another {
                    self.hold(cell);
                }
            }
        }
        Ok(None)
    }

    pub fn click(&mut self, game: &mut Game, cell: Cell) -> Result<Option<Move>> {
        if self.menu.is_some() {
            self.release(game)?;
        }
        if self.steers {
            // The cell that a move leads to says more than one that it only names.
            let leads = |it: &Choice| it.ahead() == Some(cell);
            let is_led_to = self.choices.iter().any(leads);
            return Ok(
                self.settle(|it| if is_led_to { leads(it) } else { it.path.contains(&cell) })
            );
        }
        // The cells within reach of the cursor are on show, so a click on one means that move.
        let is_offered = self.held.is_empty() && self.reachable().any(|other| other == cell);
        if is_offered && !Choice::starts_at(game, cell)? {
            self.hold(self.cursor);
        }
        self.point(game, cell)?;
        self.enter(game)
    }

    /// Picks a cell, if some choice goes on by it.
    fn hold(&mut self, cell: Cell) {
        let depth = self.held.len();
        let fits = |choice: &Choice| choice.path.get(depth) == Some(&cell);
        if self.choices.iter().any(fits) {
            self.choices.retain(fits);
            self.held.push(cell);
        }
    }

    /// The one choice that fits. Several go to the menu.
    fn settle(&mut self, fits: impl Fn(&Choice) -> bool) -> Option<Move> {
        let mut fitting = self.choices.iter().filter(|choice| fits(choice));
        let first = fitting.next()?;
        if fitting.next().is_none() {
            return Some(first.chosen.clone());
        }
        self.choices.retain(fits);
        self.open_menu();
        None
    }
}

/// The orthogonal direction that is nearest to a way.
pub fn axis_of(way: Dir) -> Dir {
    match way.rows.abs() > way.cols.abs() {
        true => Dir::new(way.rows.signum(), 0),
        false => Dir::new(0, way.cols.signum()),
    }
}

/// The first cell where a move starts, from the cell of this number on and round the board.
fn next_start(game: &mut Game, from: usize) -> Result<Option<Cell>> {
    let geometry = game.puzzle.geometry();
    let starts = possible_starts(game)?;
    let later = starts.iter().skip_while(|&index| index < from);
    for index in later.chain(starts.iter().take_while(|&index| index < from)).take(MAX_SCANNED) {
        if Choice::starts_at(game, geometry.cell(index))? {
            return Ok(Some(geometry.cell(index)));
        }
    }
    Ok(None)
}
