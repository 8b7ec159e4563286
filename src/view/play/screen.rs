//! Lays the player out on a screen of any size.

use itertools::Itertools;

use crate::diagnostic::counted;
use crate::grid::Cell;
use crate::view::diagram::{Emphases, Emphasis};
use crate::view::figure::Figure;
use crate::view::move_summary::named_cells;
use crate::view::text::{GAP, Line, Style, beside, widest, wrap};
use crate::view::words;

use super::clues::clues;
use super::layout::Layout;
use super::player::{Activity, Player};
use super::typing::is_number;

/// Below this height, only the board and the message are shown.
const ROOMY_HEIGHT: usize = 10;
/// The least room beside the board that is worth a panel.
const PANEL_WIDTH: usize = 28;
/// The most moves that are listed at once. Each of the first has a digit.
const LISTED: usize = 9;

const LABEL_WIDTH: usize = 6;
const HELP: [(&str, &str); 16] = [
    ("arrows", "move the cursor; where a move is only a direction, make it"),
    ("Enter", "pick the cell at the cursor; so do Space and a click"),
    ("Tab", "go to the next piece that can move, or the next cell within reach"),
    ("Esc", "let go; stop the solver; hide an error"),
    ("1-9, m", "make a listed move; choose from the whole list"),
    ("a glyph", "write it at the cursor; a capital stands for a letter below"),
    ("u, r, R", "undo, redo, restart"),
    ("h, s", "show a hint; solve from here"),
    ("n, p", "next case, previous case"),
    ("w", "write the moves to a file, as an answer"),
    ("q", "quit"),
    ("", ""),
    ("[ ] < >", "the cursor; a cell that is picked"),
    ("( ) ! !", "a cell within reach; a hint"),
    ("* *", "changed by the last move"),
    ("_ _", "standing on a mark"),
];

impl Player<'_> {
    /// Exactly `height` lines of at most `width` columns, with escape codes if `colour` is wanted.
    pub fn screen(&mut self, width: usize, height: usize, colour: bool) -> Vec<String> {
        let is_roomy = height >= ROOMY_HEIGHT;
        let mut footer = vec![self.news()];
        footer.extend(is_roomy.then(|| self.keys()));
        footer.truncate(height.saturating_sub(1));
        let room = height - footer.len();

        let mut lines = if is_roomy { vec![self.heading(), Line::default()] } else { Vec::new() };
        self.layout = Layout { board_top: lines.len(), ..Layout::default() };
        if self.activity == Activity::Helping {
            let entry = |(keys, deed)| {
                Line::new(format!(" {keys:9}"), Style::BOLD).with(deed, Style::PLAIN)
            };
            lines.extend(HELP.map(entry));
        } else {
            let trouble = self.trouble_lines(room * 3 / 5);
            lines.extend(self.body(width, room.saturating_sub(lines.len() + trouble.len())));
            lines.extend(trouble);
        }
        lines.resize(room, Line::default());
        lines.into_iter().chain(footer).map(|line| line.clipped(width).render(colour)).collect()
    }

    fn heading(&mut self) -> Line {
        let (standing, cost) = (self.round.standing(), self.round.record().cost);
        let (round, puzzle) = (&self.round, self.round.game.puzzle);
        let case = (self.puzzles.len() > 1)
            .then(|| format!("case {} of {}", puzzle.case, self.puzzles.len()));
        let limit = puzzle.limit.map(|limit| format!(" of at most {limit}")).unwrap_or_default();
        let moves = counted(round.made.len(), "move") + &limit;
        let cost = (cost != round.made.len() as u64).then(|| format!("cost {cost}"));
        let facts = case
            .into_iter()
            .chain([moves])
            .chain(cost)
            .chain(words::vars(&round.game))
            .chain(standing);
        Line::new(format!(" {}", words::title(&puzzle.model)), Style::BOLD)
            .with(facts.map(|fact| format!(" · {fact}")).join(""), Style::PLAIN)
    }

    /// The board, with the panel beside it or else below it, in at most `height` lines.
    fn body(&mut self, width: usize, height: usize) -> Vec<Line> {
        let geometry = self.round.game.puzzle.geometry();
        let hint = self.hinted().first().copied();
        // The column numbers take a line, and so does the caption of a board that is cut.
        let rows = if height > 3 { height - 2 } else { height.saturating_sub(1) };
        let cols = self.diagram.cols_within(width);
        for focus in hint.into_iter().chain([self.picker.cursor]) {
            self.diagram.window.follow(geometry, rows, cols, focus);
        }
        let board = self.diagram.board(&self.round.game.position, &self.emphases());
        let mut lines = self.diagram.with_targets(board);
        let caption = self.diagram.window.caption(geometry).map(|part| format!(" {part}"));
        lines.extend(caption.map(|part| Line::new(part, Style::FAINT)));

        let (top, left) = (self.layout.board_top, widest(&lines) + GAP);
        if left + PANEL_WIDTH <= width {
            lines = beside(lines, self.panel(top, left, width, height));
        } else {
            lines.push(Line::default());
            let panel = self.panel(
                top + lines.len(),
                0,
                width.saturating_sub(1),
                height.saturating_sub(lines.len()),
            );
            lines.extend(panel.into_iter().map(|line| Line::new(" ", Style::PLAIN).then(line)));
        }
        // With one line to spare, a row is worth more than the column numbers.
        if height == 1 {
            lines.remove(0);
            self.layout.board_top = usize::MAX;
        }
        lines.truncate(height);
        lines
    }

    /// Later entries replace earlier ones.
    fn emphases(&self) -> Emphases {
        let (picker, game) = (&self.picker, &self.round.game);
        let mut emphases = Emphases::default();
        let mut add = |cells: &[Cell], why| emphases.extend(cells.iter().map(|&cell| (cell, why)));
        if let Some(summary) =
            self.round.last_summary().filter(|_| !picker.steers && picker.held.is_empty())
        {
            add(&summary.changed, Emphasis::Changed);
        }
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

    fn hinted(&self) -> Vec<Cell> {
        let next = self.round.ahead.last().filter(|_| self.activity == Activity::Hinting);
        next.into_iter().flat_map(named_cells).collect()
    }

    /// The goal, the moves at hand and the legend, to be drawn from `top` and `left`.
    fn panel(&mut self, top: usize, left: usize, width: usize, height: usize) -> Vec<Line> {
        let mut lines = self.goals(width - left);
        let legend = self.diagram.legend().into_iter().chunks(3);
        let spaced = |row: Line, entry| row.with("  ", Style::PLAIN).then(entry);
        lines.extend(legend.into_iter().filter_map(|row| row.reduce(spaced)));
        lines.push(Line::default());
        // The moves matter most.
        lines.truncate(height.saturating_sub(LISTED / 2 + 2));

        lines.push(self.list_heading());
        let room = height.saturating_sub(lines.len() + 1).clamp(1, LISTED);
        let first = self.picker.menu.map_or(0, |place| (place + 1).saturating_sub(room));
        let listed = first..self.picker.choices.len().min(first + room);
        let hidden = self.picker.choices.len() - listed.len();
        (self.layout.list_top, self.layout.list_left) = (top + lines.len(), left);
        self.layout.listed = listed.clone();
        let glyphs = self.listed_glyphs().filter(|glyphs| glyphs.iter().any(|it| is_number(it)));
        let key = |place: usize| match &glyphs {
            Some(glyphs) => glyphs[place].clone(),
            None if place < LISTED => (place + 1).to_string(),
            None => " ".into(),
        };
        lines.extend(listed.map(|place| self.entry(place, &key(place))));
        lines.extend((hidden > 0).then(|| Line::new(format!("  and {hidden} more"), Style::FAINT)));
        lines
    }

    fn goals(&self, width: usize) -> Vec<Line> {
        let model = &self.round.game.puzzle.model;
        let losses = model.nevers.iter().filter(|it| model.losses.contains(&it.span));
        let best = model.ranking.objectives.iter().filter(|_| model.ranking.is_elaborate());
        let clues = clues(&self.round.game, self.picker.cursor);
        let parts: [(_, Vec<_>); 4] = [
            ("Clue", clues.iter().map(String::as_str).collect()),
            ("Goal", model.goals.iter().map(|goal| model.caption(goal)).collect()),
            ("Best", best.map(|line| line.span.text()).collect()),
            ("Lose", losses.map(|loss| model.caption(loss)).collect()),
        ];
        let lines = parts.into_iter().flat_map(|(name, texts)| {
            let texts =
                texts.into_iter().flat_map(|text| wrap(text, width.saturating_sub(LABEL_WIDTH)));
            let labels = [name].into_iter().chain(std::iter::repeat(""));
            labels.zip(texts).map(|(label, text)| {
                Line::new(format!("{label:LABEL_WIDTH$}"), Style::BOLD).with(text, Style::PLAIN)
            })
        });
        lines.collect()
    }

    fn list_heading(&self) -> Line {
        let picker = &self.picker;
        let moves = if picker.choices.is_empty() { "No moves" } else { "Moves" };
        let start = (!picker.steers).then(|| *picker.held.first().unwrap_or(&picker.cursor));
        let place = start.map(|cell| format!(" at {}", words::contents(&self.round.game, cell)));
        Line::new(moves, Style::BOLD).with(place.unwrap_or_default(), Style::PLAIN)
    }

    fn entry(&mut self, place: usize, key: &str) -> Line {
        let chosen = &self.picker.choices[place].chosen;
        // The list's heading says where its moves start.
        let known = named_cells(chosen).next().filter(|_| !self.picker.steers);
        let words = self.round.preview(chosen, known);
        if self.picker.menu == Some(place) {
            return Line::new(format!("> {words}"), Style::ACCENT);
        }
        Line::new(format!("{key} "), Style::FAINT).with(words, Style::PLAIN)
    }

    fn trouble_lines(&self, most: usize) -> Vec<Line> {
        let report = self.trouble.iter().flat_map(|report| report.lines());
        // The first line of a report is its code, which says least.
        let lines = report.skip(1).filter(|line| !line.trim().is_empty()).take(most);
        let style = |place| if place == 0 { Style::BAD } else { Style::PLAIN };
        lines.enumerate().map(|(place, line)| Line::new(line, style(place))).collect()
    }

    /// The one line that even the smallest screen shows.
    fn news(&mut self) -> Line {
        let model = &self.round.game.puzzle.model;
        let loss = self.attempt(|player| player.round.game.loss()).flatten();
        // With no goal, every position would be a win.
        let is_won = !model.goals.is_empty()
            && self.attempt(|player| player.round.is_won()).unwrap_or(false);
        let left = counted(self.round.ahead.len(), "move");
        let news = match (self.message.clone(), self.activity, self.picker.menu) {
            _ if let Some(loss) = loss => Line::new(
                format!("Lost: {}.", model.caption(loss).trim_end_matches('.')),
                Style::BAD,
            )
            .with(" Press u to undo, or R to restart.", Style::PLAIN),
            (Some(message), ..) => message,
            (_, _, Some(place)) => self.entry(place, ""),
            (_, Activity::Thinking { .. }, _) => Line::new("Thinking… Esc stops.", Style::ACCENT),
            (_, Activity::Hinting, _) => {
                let next = self.round.ahead.last().cloned();
                let words =
                    next.map(|chosen| self.round.preview(&chosen, None)).unwrap_or_default();
                let end = match self.round.is_forced {
                    Some(true) => "This is forced.".into(),
                    Some(false) => "No move is forced; this is one way.".into(),
                    None => format!("{left} to go."),
                };
                Line::new(format!("Hint: {words}. {end}"), Style::ACCENT)
            }
            _ if is_won => {
                let more = if self.puzzles.len() > 1 { " Press n for the next case." } else { "" };
                let moves = counted(self.round.made.len(), "move");
                Line::new(format!("Solved in {moves}!"), Style::GOOD).with(more, Style::PLAIN)
            }
            _ => self.round.last_summary().map_or_else(Line::default, |summary| {
                Line::new(format!("{}. {}", self.round.made.len(), summary.words()), Style::PLAIN)
            }),
        };
        Line::new(" ", Style::PLAIN).then(news)
    }

    fn keys(&mut self) -> Line {
        let (can_type, picker) = (self.listed_glyphs().is_some(), &self.picker);
        let own = match self.activity {
            Activity::Helping => return Line::new(" Any key goes back.", Style::FAINT),
            Activity::Playing(_) => return Line::new(" Any key stops.", Style::FAINT),
            _ if picker.menu.is_some() => "↑↓ choose · Enter move · Esc back",
            Activity::Hinting => "h make this move",
            _ if picker.steers && picker.choices.is_empty() => "R restart",
            _ if picker.steers && picker.choices.iter().all(|it| it.arrow.is_none()) => "1-9 move",
            _ if picker.steers => "arrows move",
            _ if picker.pushes() => "arrows move · Esc let go",
            _ if can_type => "arrows, Tab look · type a glyph, or Enter",
            _ if picker.held.is_empty() => "arrows, Tab look · Enter pick",
            _ => "arrows, Tab aim · Enter move · Esc let go",
        };
        let advice = if self.activity == Activity::Hinting { "" } else { " · h hint" };
        Line::new(format!(" {own} · u undo{advice} · ? help · q quit"), Style::FAINT)
    }
}
