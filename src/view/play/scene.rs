//! All that the player has to show, for a terminal or a page to draw.

use itertools::Itertools;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Span, counted};
use crate::engine::{Game, Move};
use crate::grid::{Cell, Dir, KindSet, Tile};
use crate::model::Type;
use crate::sorting::Ordered;
use crate::view::diagram::{Emphases, Emphasis};
use crate::view::explain::Phrases;
use crate::view::figure::Figure;
use crate::view::looks::Looks;
use crate::view::move_summary::named_cells;
use crate::view::words;

use super::choice::{Choice, Command, goes_by_direction, possible_starts};
use super::clashes::clashes;
use super::controls::Control;
use super::news::News;
use super::player::{Activity, Player};
use super::typing::is_number;

/// Trying more cells than this after each key would be slow.
const MAX_TRIED: usize = 150;

pub struct Scene {
    pub title: String,
    /// How the game stands: the moves so far, their cost, each `var`.
    pub facts: Vec<String>,
    /// The place of the case, from 0, and how many there are.
    pub case: (usize, usize),
    pub made: usize,
    /// The moves that redo could make.
    pub ahead: usize,
    /// Where figures have just gone from and to.
    pub motion: Vec<[Cell; 2]>,
    pub notes: Vec<Note>,
    pub emphases: Emphases,
    pub cursor: Cell,
    /// The cells that the hinted move names, in order.
    pub hint: Vec<Cell>,
    /// Where keys steer: each step that can be begun, from a cell to the next.
    pub steps: Vec<[Cell; 2]>,
    /// Where keys steer: each arrow that makes a move now.
    pub arrows: Option<Vec<Dir>>,
    /// Whether some action goes by an arrow key.
    pub has_arrows: bool,
    /// Whether some move is picked by more than one cell.
    pub has_paths: bool,
    /// Whether some move is made on an edge.
    pub has_sides: bool,
    pub buttons: Vec<Button>,
    pub list: List,
    pub can_erase: bool,
    pub activity: Activity,
    pub news: News,
    /// Mistakes in the rules.
    pub trouble: Vec<Diagnostic>,
    /// Where cells are filled in: whether a drag paints them, and whether the player only jots.
    pub paper: Option<(bool, bool)>,
    pub jottings: Vec<(Cell, String)>,
    /// The cells that break a goal for good.
    pub clashes: Vec<Cell>,
}

/// A clue, a goal, an objective, a loss, a `never`, or a rule in its author's words.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Note {
    pub label: &'static str,
    pub text: String,
    /// Whether it is a goal that holds now.
    pub is_met: bool,
}

pub struct Button {
    pub control: Control,
    pub diagonal: Option<Dir>,
    pub is_legal: bool,
    pub is_hinted: bool,
}

/// Some of the moves at hand.
pub struct List {
    pub heading: &'static str,
    /// " at Car D (2, 1)".
    pub place: String,
    pub entries: Vec<Entry>,
    pub count: usize,
    /// The place of the highlighted one, while the player must choose.
    pub menu: Option<usize>,
    /// Whether a glyph can be typed for each.
    pub is_typed: bool,
}

pub struct Entry {
    pub place: usize,
    pub key: Option<String>,
    pub words: String,
    /// The one tile that the move names, or writes.
    pub tile: Option<Tile>,
    /// Whether an arrow or a button makes it.
    pub has_control: bool,
}

impl Scene {
    /// The cells to keep in view. The last matters most.
    pub fn focus(&self) -> impl Iterator<Item = Cell> {
        self.hint.first().copied().into_iter().chain([self.cursor])
    }
}

impl<'p> Player<'p> {
    /// It lists at most so many moves.
    pub fn scene(&mut self, listed: usize) -> Scene {
        let (news, jottings) = (self.news(), self.open_jottings());
        let clashes =
            self.paper.iter().flat_map(|it| clashes(&mut self.round.game, &it.writes)).concat();
        let (picker, round) = (&self.picker, &self.round);
        let actions = &round.game.puzzle.model.actions;
        let steered = || picker.choices.iter().filter(|_| picker.steers);
        Scene {
            title: words::title(&round.game.puzzle.model),
            case: (self.records.current, self.puzzles.len()),
            made: round.made.len(),
            ahead: round.ahead.len(),
            motion: round.motion.clone(),
            emphases: self.emphases(&clashes),
            clashes,
            cursor: picker.cursor,
            hint: self.hinted(),
            steps: steered()
                .filter_map(|it| Some([*it.path.first()?, it.ahead()?]))
                .unique()
                .collect(),
            arrows: picker.steers.then(|| steered().filter_map(|it| it.arrow).unique().collect()),
            has_arrows: actions.iter().any(goes_by_direction),
            has_sides: actions.iter().any(|it| it.edge_place().is_some()),
            has_paths: actions
                .iter()
                .any(|it| it.parameters.iter().filter(|it| it.ty == Type::Cell).count() > 1),
            can_erase: self.erased().is_some() || jottings.iter().any(|it| it.0 == picker.cursor),
            paper: self.paper.as_ref().map(|it| (it.is_painted, it.is_jotting)),
            jottings,
            activity: self.activity,
            trouble: self.trouble.clone(),
            news,
            facts: self.facts(),
            notes: self.notes(),
            buttons: self.buttons(),
            list: self.list(listed),
        }
    }

    /// The cells where a move starts, if they are few enough to try and some others have none.
    pub fn movable(&mut self) -> Vec<Cell> {
        let (picker, game) = (&self.picker, &mut self.round.game);
        let is_choosing = !picker.steers && picker.held.is_empty();
        let starts = is_choosing
            .then(|| possible_starts(game).ok())
            .flatten()
            .filter(|it| it.len() <= MAX_TRIED);
        let starts = starts
            .iter()
            .flat_map(|it| it.iter())
            .map(|index| game.puzzle.geometry().cell(index))
            .collect_vec();
        let movable = starts
            .iter()
            .copied()
            .filter(|&cell| Choice::starts_at(game, cell).unwrap_or(false))
            .collect_vec();
        if movable.len() < starts.len() { movable } else { Vec::new() }
    }

    /// The cells that the player has filled with a kind of tile that the board also gave.
    pub fn filled(&self) -> Vec<Cell> {
        let puzzle = self.round.game.puzzle;
        let is_filled_in = puzzle.model.output.is_only_board();
        let given: KindSet = puzzle
            .start
            .board
            .tiles()
            .iter()
            .filter(|_| is_filled_in)
            .map(|it| it.kind())
            .collect();
        let figures = self.round.made.iter().flat_map(|(_, summary)| &summary.come);
        figures
            .filter(|it| given.contains(it.outline.tile.kind()))
            .map(|it| it.anchor)
            .unique()
            .collect()
    }

    pub fn game(&self) -> &Game<'p> {
        &self.round.game
    }

    pub fn looks(&self) -> &Looks<'p> {
        &self.diagram.looks
    }

    fn facts(&mut self) -> Vec<String> {
        let (standing, cost, turn) =
            (self.round.standing(), self.round.record().cost, self.turn_fact());
        let (round, limit) = (&self.round, self.round.game.puzzle.limit);
        let limit = limit.map(|limit| format!(" of at most {limit}")).unwrap_or_default();
        let moves = counted(round.made.len(), "move") + &limit;
        let cost = (cost != round.made.len() as u64).then(|| format!("cost {cost}"));
        let asked = round.game.puzzle.stipulation().map(|it| it.to_string());
        turn.into_iter()
            .chain(asked)
            .chain([moves])
            .chain(cost)
            .chain(words::parameters(&self.diagram.looks))
            .chain(words::vars(&round.game))
            .chain(standing)
            .collect()
    }

    fn notes(&mut self) -> Vec<Note> {
        let game = &mut self.round.game;
        let (model, aims) = (&game.puzzle.model, Phrases::for_player(game.puzzle));
        let note = |label, text| Note { label, text, is_met: false };
        let clues = &self.diagram.looks.clues;
        let placed =
            clues.placed.iter().filter(|it| it.bears_on(self.picker.cursor)).map(|it| it.words());
        let listed = Some(clues.listed.join(" · ")).filter(|it| !it.is_empty());
        let mut notes = placed.chain(listed).map(|text| note("Clue", text)).collect_vec();
        notes.extend(model.goals.iter().map(|goal| Note {
            is_met: game.scope().truth(goal).unwrap_or(false),
            ..note("Goal", aims.condition(goal))
        }));
        let best = model
            .ranking
            .objectives
            .iter()
            .filter(|_| model.ranking.is_elaborate() && !model.is_game());
        notes.extend(best.map(|objective| note("Best", aims.objective(objective))));
        let label = |it: &Span| if model.losses.contains(it) { "Lose" } else { "Never" };
        let mover = game.mover();
        let endings =
            model.players.iter().zip(mover).flat_map(|(players, side)| &players[side].endings);
        notes.extend(endings.map(|(outcome, it)| {
            note(["Lose", "Draw", "Win"][*outcome as usize], aims.condition(it))
        }));
        let nevers =
            model.nevers_of(mover).iter().map(|it| note(label(&it.span), aims.condition(it)));
        notes.extend(nevers.ordered_by(|it| it.label));
        let rules =
            ["piece", "action", "reaction"].into_iter().flat_map(|it| model.wordings_of(it));
        notes.extend(rules.map(|text| note("Rule", text.replace('\n', " "))));
        notes
    }

    /// Later entries replace earlier ones.
    fn emphases(&self, clashes: &[Cell]) -> Emphases {
        let (picker, game) = (&self.picker, &self.round.game);
        let mut emphases = Emphases::default();
        let mut add = |cells: &[Cell], why| emphases.extend(cells.iter().map(|&cell| (cell, why)));
        if let Some(summary) =
            self.round.last_summary().filter(|_| !picker.steers && picker.held.is_empty())
        {
            add(&summary.changed, Emphasis::Changed);
        }
        add(clashes, Emphasis::Clash);
        let bodies = Figure::covering(game, picker.held.iter().copied());
        add(&bodies.iter().flat_map(Figure::cells).collect_vec(), Emphasis::Held);
        let is_picking = !picker.steers && !matches!(self.activity, Activity::Playing(_));
        match picker.menu {
            Some(place) => add(&picker.choices[place].path, Emphasis::Reachable),
            None if is_picking => add(&picker.reachable().collect_vec(), Emphasis::Reachable),
            None => {}
        }
        add(&self.hinted(), Emphasis::Hinted);
        add(&picker.held, Emphasis::Held);
        if is_picking && !picker.held.contains(&picker.cursor) {
            add(&[picker.cursor], Emphasis::Cursor);
        }
        emphases
    }

    fn hinted_move(&self) -> Option<&Move> {
        self.round.ahead.last().filter(|_| self.activity == Activity::Hinting)
    }

    fn hinted(&self) -> Vec<Cell> {
        self.hinted_move().into_iter().flat_map(|it| self.round.game.puzzle.cells_of(it)).collect()
    }

    fn buttons(&mut self) -> Vec<Button> {
        let (picker, game) = (&self.picker, &mut self.round.game);
        if picker.controls.is_empty() {
            return Vec::new();
        }
        // What the player holds has narrowed the picker's own choices.
        let choices = picker.all_choices(game).unwrap_or_default();
        let hinted = self.hinted_move();
        let button = |control: &Control| Button {
            is_hinted: choices
                .iter()
                .any(|it| Some(&it.chosen) == hinted && control.makes(it, picker.steers)),
            diagonal: if let Command::Diagonal(dir) = control.command { Some(dir) } else { None },
            is_legal: choices.iter().any(|choice| control.makes(choice, picker.steers)),
            control: control.clone(),
        };
        picker.controls.iter().map(button).collect()
    }

    fn list(&mut self, most: usize) -> List {
        let typed = self.listed_entries();
        let digits = typed.as_ref().filter(|typed| typed.iter().any(|it| is_number(&it.glyphs[0])));
        let (picker, round) = (&self.picker, &mut self.round);
        let first = picker.menu.map_or(0, |place| (place + 1).saturating_sub(most));
        let entry = |(place, choice): (usize, &Choice)| {
            let number = (place < 9 && picker.numbers_choices()).then(|| (place + 1).to_string());
            let key = digits
                .map(|typed| typed[place].glyphs[0].clone())
                .or(picker.key_of(choice).map(String::from));
            let tiles = choice.chosen.args.iter().filter_map(|arg| arg.as_tile());
            let is_keyed = picker.controls.iter().any(|it| it.makes(choice, picker.steers));
            Entry {
                place,
                key: key.or(number),
                // The heading says where the moves start.
                words: round.preview(
                    &choice.chosen,
                    match round.game.puzzle.model.action(choice.chosen.action).edge_place() {
                        Some(_) => Some(picker.cursor),
                        None => named_cells(&choice.chosen).next().filter(|_| !picker.steers),
                    },
                ),
                tile: tiles.exactly_one().ok().or(typed.as_ref().and_then(|it| it[place].tile)),
                has_control: is_keyed || picker.steers && choice.arrow.is_some(),
            }
        };
        let entries = picker.choices.iter().enumerate().skip(first).take(most).map(entry).collect();
        let start = (!picker.steers).then(|| *picker.held.first().unwrap_or(&picker.cursor));
        List {
            heading: if picker.choices.is_empty() { "No moves" } else { "Moves" },
            place: String::from_iter(
                start.map(|it| format!(" at {}", words::contents(&round.game, it))),
            ),
            entries,
            count: picker.choices.len(),
            menu: picker.menu,
            is_typed: typed.is_some(),
        }
    }
}
