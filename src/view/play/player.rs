//! What each key does.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Result, counted};
use crate::engine::{Move, Puzzle, Verdict};
use crate::format::Writer;
use crate::grid::Cell;
use crate::model::Node;
use crate::view::diagram::Diagram;
use crate::view::looks::Looks;
use crate::view::svg;

use super::key::{COMMANDS, Key};
use super::layout::Layout;
use super::news::{News, Tone};
use super::paper::{CROSS, Jottings, Paper};
use super::pen::Pen;
use super::picker::Picker;
use super::records::{Focus, Records};
use super::revisions::Revisions;
use super::round::Round;

/// What the player cannot do by itself.
pub enum Request {
    Quit,
    /// Solve this, and give the verdict to `advise` if the player is still thinking.
    Solve(Box<Puzzle>),
    /// Write this answer to a file.
    Save(String),
}

/// What goes on between keys. Any key that makes or picks a move ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Waiting,
    Thinking {
        then_plays: bool,
    },
    Hinting,
    /// Making so many of a solution's moves at each tick.
    Playing(usize),
    Helping,
}

pub struct Player<'p> {
    pub(super) puzzles: &'p [Puzzle],
    pub(super) round: Round<'p>,
    pub(super) picker: Picker,
    pub(super) diagram: Diagram<'p>,
    pub(super) layout: Layout,
    pub(super) activity: Activity,
    /// What the last keys have written of a glyph.
    pub(super) typed: String,
    /// Shown until the next key.
    pub(super) message: Option<News>,
    /// Mistakes in the spec, shown until they are dismissed.
    pub(super) trouble: Vec<Diagnostic>,
    pub(super) paper: Option<Paper>,
    pub(super) pen: Pen,
    pub(super) jottings: Jottings,
    pub(super) revisions: Revisions,
    pub(super) records: Records,
    /// The cases that a solver has proved impossible from the start.
    pub(super) refuted: FxHashMap<usize, Verdict>,
}

impl<'p> Player<'p> {
    /// Takes up one case or more where `records` left off.
    pub fn new(puzzles: &'p [Puzzle], records: Records) -> Self {
        let place = records.current.min(puzzles.len() - 1);
        let mut round = Round::new(&puzzles[place]);
        let dropped = round.resume(&records, place);
        let mut player = Self {
            puzzles,
            picker: Picker::new(&mut round.game),
            round,
            diagram: Diagram::new(Looks::new(&puzzles[place])),
            layout: Layout::default(),
            activity: Activity::Waiting,
            typed: String::new(),
            message: None,
            trouble: Vec::new(),
            paper: Paper::of(&puzzles[place].model),
            pen: Pen::default(),
            jottings: Jottings::new(),
            revisions: Revisions::default(),
            records: Records { current: place, ..records },
            refuted: FxHashMap::default(),
        };
        player.take_up(dropped);
        player
    }

    /// Goes on from other records of the same cases.
    pub fn restore(&mut self, records: Records) {
        if records.current != self.records.current {
            return *self = Self::new(self.puzzles, records);
        }
        let dropped = self.round.resume(&records, records.current);
        (self.records, self.revisions) = (records, Revisions::default());
        (self.activity, self.message) = (Activity::Waiting, None);
        self.take_up(dropped);
    }

    /// Sets all but the moves as the records have them.
    fn take_up(&mut self, dropped: Result<usize>) {
        if let Ok(dropped @ 1..) = dropped {
            self.warn(format!("Took back {} that the rules now forbid.", counted(dropped, "move")));
        }
        let jottings = self.records.jottings.get(self.records.current).into_iter().flatten();
        self.jottings =
            jottings.map(|(row, col, text)| (Cell::new(*row, *col), text.clone())).collect();
        self.attempt(|player| player.catch_up(false).and(dropped));
        if let Some(Focus { cell, is_held, is_jotting }) = self.records.focus.take() {
            self.paper.iter_mut().for_each(|it| it.is_jotting = is_jotting);
            self.attempt(|it| it.picker.refocus(&mut it.round.game, cell, is_held));
        }
    }

    /// The moves made so far, for a player under other rules.
    pub fn records(&mut self) -> Records {
        self.record();
        let held = self.picker.held.first().copied();
        let cell = held.unwrap_or(self.picker.cursor);
        let focus = Some(Focus { cell, is_held: held.is_some(), is_jotting: self.is_jotting() });
        Records { focus, ..self.records.clone() }.trimmed()
    }

    pub fn press(&mut self, key: Key) -> Option<Request> {
        let key = self.layout.resolve(&self.diagram, key);
        if matches!(key, Key::Glide(..)) || matches!(key, Key::Sweep(_)) && !self.is_painted() {
            return None;
        }
        if matches!(key, Key::Click(..) | Key::Cell(_)) {
            self.pen = Pen::default();
        }
        self.message = None;
        let before = std::mem::replace(&mut self.activity, Activity::Waiting);
        match (before, key) {
            (_, Key::Char('q')) => return Some(Request::Quit),
            (_, Key::Seek(_) | Key::Case(_) | Key::Restart | Key::Oppose(_)) => {}
            (Activity::Helping | Activity::Playing(_), _) => return None,
            (Activity::Thinking { .. } | Activity::Hinting, Key::Escape) => return None,
            _ => {}
        }
        let (case, revision) = (self.records.current, self.revision());
        let request = self.attempt(|player| player.obey(key, before)).flatten();
        let is_changed = case != self.records.current
            || self.note_change(revision, key)
            || matches!(key, Key::Oppose(_));
        // Advice still holds while the player only looks around.
        if self.activity == Activity::Waiting
            && !matches!(before, Activity::Playing(_))
            && !is_changed
        {
            self.activity = before;
        }
        request.or_else(|| is_changed.then(|| self.prompt())?)
    }

    fn obey(&mut self, key: Key, before: Activity) -> Result<Option<Request>> {
        let typed = std::mem::take(&mut self.typed);
        match key {
            Key::Char(key) if !COMMANDS.contains(key) && self.type_glyph(typed, key)? => {}
            Key::Char(way @ ('u' | 'z' | 'r')) if self.revise(way != 'r')? => {}
            Key::Char('u' | 'z') => self.undo(self.moves_to_undo())?,
            Key::Char('R') | Key::Restart => self.restart()?,
            Key::Char('r') => self.redo()?,
            Key::Char('x') if self.paper.is_some() => self.jot(self.picker.cursor, CROSS),
            Key::Char(',') => self.toggle_jotting(),
            Key::Char('h') if before == Activity::Hinting => self.redo()?,
            Key::Char('h') => return self.consult(false),
            Key::Char('s') => return self.consult(true),
            Key::Char('n') => self.turn_to(self.records.current + 1),
            Key::Char('p') => self.turn_to(self.records.current + self.puzzles.len() - 1),
            Key::Char('w') => return Ok(Some(Request::Save(self.answer()?))),
            Key::Char('?') => self.activity = Activity::Helping,
            Key::Char('m') => self.picker.open_menu(),
            Key::Case(place) => self.turn_to(place),
            Key::Seek(made) => self.seek(made)?,
            Key::Oppose(opponent) => {
                (self.records.opponent, self.round.ahead) = (opponent, Vec::new())
            }
            Key::Erase => self.erase()?,
            Key::Cell(cell) => self.tap(cell)?,
            Key::Cross(cell) if self.paper.is_some() => self.begin_stroke(cell, true)?,
            Key::Sweep(cell) => self.sweep(cell)?,
            Key::Side(cell, side) => self.begin_line(cell, side)?,
            Key::Trace(cell, side) => self.trace(cell, side)?,
            Key::Draw(side) => self.draw(side)?,
            Key::Drag(from, to) => self.drag(from, to)?,
            Key::Arrow(dir) => self.arrow(dir)?,
            Key::Enter if self.is_painted() && self.picker.menu.is_none() => {
                self.tap(self.picker.cursor)?
            }
            Key::Enter if self.toggles_off(self.picker.cursor)? => {}
            Key::Tab => self.picker.skip(&mut self.round.game)?,
            Key::Escape => {
                self.trouble.clear();
                self.picker.release(&mut self.round.game)?;
            }
            _ => {
                if let Some(chosen) = self.pick(key)? {
                    self.play(chosen, false)?;
                }
            }
        }
        Ok(None)
    }

    fn pick(&mut self, key: Key) -> Result<Option<Move>> {
        let (picker, game) = (&mut self.picker, &mut self.round.game);
        let listed = |place: usize| picker.choices.get(place).map(|choice| choice.chosen.clone());
        match key {
            Key::Enter => picker.enter(game),
            Key::Char(key)
                if let Some(place) = picker.controls.iter().position(|it| it.key == Some(key)) =>
            {
                picker.operate(game, place)
            }
            Key::Char(digit @ '1'..='9') if picker.numbers_choices() => {
                Ok(listed(digit as usize - '1' as usize))
            }
            Key::Listed(place) => Ok(listed(place)),
            Key::Control(place) => picker.operate(game, place),
            _ => Ok(None),
        }
    }

    /// Makes a move of the player's own choosing. A win stands, unless further moves could better it.
    pub(super) fn play(&mut self, chosen: Move, keep_hold: bool) -> Result<()> {
        let is_over = !self.round.made.is_empty()
            && !self
                .round
                .game
                .puzzle
                .model
                .ranking
                .objectives
                .iter()
                .any(|it| it.value.as_local().is_none())
            && self.has_won();
        if self.is_opponents_turn() {
            self.message = Some(News {
                keys: " Press s to let it move.",
                ..News::new("It is qimen's turn.", Tone::Notice)
            });
        } else if self.is_jotting() {
            self.pencil(&chosen);
        } else if !is_over {
            return self.make(chosen, keep_hold);
        }
        self.picker.release(&mut self.round.game)
    }

    fn make(&mut self, chosen: Move, keep_hold: bool) -> Result<()> {
        if !self.round.has_moves_left() {
            self.message = Some(News::dead_end("No more moves are allowed."));
            return self.picker.release(&mut self.round.game);
        }
        self.round.make(chosen)?;
        self.catch_up(keep_hold)
    }

    /// Brings the picker to the last move.
    fn catch_up(&mut self, keep_hold: bool) -> Result<()> {
        let Round { game, made, .. } = &mut self.round;
        match made.last() {
            Some((_, summary)) => self.picker.follow(game, summary, keep_hold),
            None => self.picker.release(game),
        }
    }

    fn undo(&mut self, count: usize) -> Result<()> {
        let Some(earliest) = (0..count).filter_map(|_| self.round.undo()).last() else {
            self.warn("There is no move to take back.");
            return Ok(());
        };
        if self.is_opponents_turn() {
            // It has the first move, and makes it anew.
            self.round.ahead.clear();
        }
        self.picker.cursor = earliest.named.first().copied().unwrap_or(self.picker.cursor);
        self.picker.release(&mut self.round.game)
    }

    fn restart(&mut self) -> Result<()> {
        match (std::mem::take(&mut self.jottings).len(), self.round.made.len()) {
            (1.., 0) => Ok(()),
            (_, made) => self.undo(made),
        }
    }

    pub(super) fn redo(&mut self) -> Result<()> {
        let Some(chosen) = self.round.ahead.last().cloned() else {
            self.warn("There is no move to make again.");
            return Ok(());
        };
        self.make(chosen, false)
    }

    fn seek(&mut self, made: usize) -> Result<()> {
        self.round.rewind(made);
        while let Some(next) = self.round.ahead.last().filter(|_| self.round.made.len() < made) {
            self.round.make(next.clone())?;
        }
        self.catch_up(false)
    }

    /// Goes back to the start, with some legal moves to play out.
    pub fn replay(&mut self, moves: &[Move]) {
        self.round = Round::new(self.round.game.puzzle);
        self.round.ahead = moves.iter().rev().cloned().collect();
        self.take_advice(true);
        self.attempt(|player| player.catch_up(false));
    }

    /// Moves that the rules forbid are kept until play goes on, since the next edit may allow them again.
    fn record(&mut self) {
        let Records { current, cases, jottings, .. } = &mut self.records;
        jottings.resize(jottings.len().max(*current + 1), Vec::new());
        jottings[*current] =
            self.jottings.iter().map(|(at, text)| (at.row, at.col, text.clone())).collect();
        if !self.round.is_untouched {
            cases.resize(cases.len().max(*current + 1), Vec::new());
            cases[*current] = self.round.saved().collect();
        }
    }

    fn turn_to(&mut self, place: usize) {
        if self.puzzles.len() == 1 {
            return self.warn("There is no other case.");
        }
        let records =
            Records { current: place % self.puzzles.len(), focus: None, ..self.records() };
        let refuted = std::mem::take(&mut self.refuted);
        let trouble = std::mem::take(&mut self.trouble);
        let fresh = Self::new(self.puzzles, records);
        let trouble = if fresh.trouble.is_empty() { trouble } else { fresh.trouble.clone() };
        *self = Self { refuted, trouble, ..fresh };
    }

    /// The answer to every case, in the spec's format.
    pub fn answer(&mut self) -> Result<String> {
        self.record();
        let answer = |(place, puzzle)| {
            if let Some(verdict) = self.refuted.get(&place) {
                return Writer::new(puzzle).answer(verdict);
            }
            let mut round = Round::new(puzzle);
            round.resume(&self.records, place)?;
            Writer::new(puzzle).solved(&round.moves(), &round.record())
        };
        self.puzzles.iter().enumerate().map(answer).collect()
    }

    /// The position, as SVG.
    pub fn picture(&self) -> Result<String> {
        svg::still(self.round.game.puzzle, &self.round.moves(), self.round.made.len(), false)
    }

    /// Shows good news, unless there is other news already.
    pub fn inform(&mut self, text: impl AsRef<str>) {
        self.message.get_or_insert_with(|| News::new(text.as_ref(), Tone::Good));
    }

    pub fn warn(&mut self, text: impl AsRef<str>) {
        self.message = Some(News::new(text.as_ref(), Tone::Bad));
    }

    /// Shows mistakes in the spec. The game goes on.
    pub fn report(&mut self, mistakes: &[Diagnostic]) {
        self.trouble = mistakes.iter().filter(|it| it.is_error()).cloned().collect();
    }

    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        work(self).map_err(|error| self.report(&[error])).ok()
    }
}
