//! Lays a scene out on a terminal of any size.

use itertools::Itertools;

use crate::view::text::{GAP, Line, Style, beside, widest, wrap};

use super::layout::Layout;
use super::news::{News, Tone};
use super::paper::CROSS;
use super::player::{Activity, Player};
use super::scene::{Entry, List, Scene};

/// Below this height, only the board and the message are shown.
const ROOMY_HEIGHT: usize = 10;
/// The least room beside the board that is worth a panel.
const PANEL_WIDTH: usize = 28;
/// The most moves that are listed at once, unless they have keys of their own. Each has a digit.
const LISTED: usize = 9;

const LABEL_WIDTH: usize = 6;
const HELP: [(&str, &str); 16] = [
    ("arrows", "move the cursor; where a move is only a direction, make it"),
    ("Enter", "pick the cell at the cursor; so do Space and a click"),
    ("Tab", "go to the next piece that can move, or the next cell within reach"),
    ("Esc", "let go; stop the solver; hide an error"),
    ("1, a…, m", "make the listed move that has this key; choose from the whole list"),
    ("a glyph", "write it at the cursor (a capital for a letter below); Del erases"),
    ("x  ,", "cross a cell out; switch between pen and pencil"),
    ("u, r, R", "undo, redo, restart"),
    ("h, s", "show a hint; solve from here"),
    ("n, p", "next case, previous case"),
    ("w, q", "write the moves to a file, as an answer; quit"),
    ("", ""),
    ("[ ] < >", "the cursor; a cell that is picked"),
    ("( ) ! !", "a cell within reach; a hint"),
    ("* * ? ?", "changed by the last move; a clash"),
    ("_ _", "standing on a mark"),
];

impl Player<'_> {
    /// Exactly `height` lines of at most `width` columns, with escape codes if `colour` is wanted.
    pub fn screen(&mut self, width: usize, height: usize, colour: bool) -> Vec<String> {
        let is_roomy = height >= ROOMY_HEIGHT;
        let scene =
            &self.scene(if self.picker.controls.is_empty() { LISTED } else { height.max(1) });
        let mut footer = vec![Line::new(" ", Style::PLAIN).then(news(scene))];
        footer.extend(is_roomy.then(|| self.keys(scene)));
        footer.truncate(height.saturating_sub(1));
        let room = height - footer.len();

        let mut lines = if is_roomy { vec![heading(scene), Line::default()] } else { Vec::new() };
        self.layout = Layout { board_top: lines.len(), ..Layout::default() };
        if self.activity == Activity::Helping {
            let entry = |(keys, deed)| {
                Line::new(format!(" {keys:9}"), Style::BOLD).with(deed, Style::PLAIN)
            };
            lines.extend(HELP.map(entry));
        } else {
            let trouble = trouble(scene, room * 3 / 5);
            lines.extend(self.body(scene, width, room.saturating_sub(lines.len() + trouble.len())));
            lines.extend(trouble);
        }
        lines.resize(room, Line::default());
        lines.into_iter().chain(footer).map(|line| line.clipped(width).render(colour)).collect()
    }

    /// The board, with the panel beside it or else below it, in at most `height` lines.
    fn body(&mut self, scene: &Scene, width: usize, height: usize) -> Vec<Line> {
        let geometry = self.round.game.puzzle.geometry();
        // The column numbers take a line, and so does the caption of a board that is cut.
        let rows = if height > 3 { height - 2 } else { height.saturating_sub(1) };
        let (rows, cols) = (self.diagram.rows_within(rows), self.diagram.cols_within(width));
        for focus in scene.focus() {
            self.diagram.window.follow(geometry, rows, cols, focus);
        }
        let sign = |(cell, text): &(_, String)| (*cell, if text == CROSS { CROSS } else { "…" });
        self.diagram.signs = scene.jottings.iter().map(sign).collect();
        let board = self.diagram.board(&self.round.game.position, &scene.emphases);
        let mut lines = self.diagram.with_targets(board);
        let caption = self.diagram.window.caption(geometry).map(|part| format!(" {part}"));
        lines.extend(caption.map(|part| Line::new(part, Style::FAINT)));

        let (top, left) = (self.layout.board_top, widest(&lines) + GAP);
        if left + PANEL_WIDTH <= width {
            lines = beside(lines, self.panel(scene, top, left, width, height));
        } else {
            lines.push(Line::default());
            let panel = self.panel(
                scene,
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

    /// The goal, the moves at hand and the legend, to be drawn from `top` and `left`.
    fn panel(
        &mut self,
        scene: &Scene,
        top: usize,
        left: usize,
        width: usize,
        height: usize,
    ) -> Vec<Line> {
        let mut lines = notes(scene, width - left);
        let jotted = scene.jottings.iter().filter(|it| it.0 == scene.cursor && it.1 != CROSS);
        let jotted = Some(jotted.map(|it| &it.1).join(" ")).filter(|it| !it.is_empty());
        lines.splice(..0, jotted.map(|it| Line::new("Maybe ", Style::BOLD).with(it, Style::PLAIN)));
        let legend = self.diagram.legend().into_iter().chunks(3);
        let spaced = |row: Line, entry| row.with("  ", Style::PLAIN).then(entry);
        lines.extend(legend.into_iter().filter_map(|row| row.reduce(spaced)));
        lines.push(Line::default());
        // The moves matter most.
        lines.truncate(height.saturating_sub(LISTED / 2 + 2));

        let list = &scene.list;
        lines.push(Line::new(list.heading, Style::BOLD).with(&list.place, Style::PLAIN));
        let room = height.saturating_sub(lines.len() + 1).max(1);
        let first = list.menu.map_or(0, |place| (place + 1).saturating_sub(room));
        let shown = list.entries.iter().filter(|it| it.place >= first).take(room).collect_vec();
        let (first, hidden) = (shown.first().map_or(0, |it| it.place), list.count - shown.len());
        (self.layout.list_top, self.layout.list_left) = (top + lines.len(), left);
        self.layout.listed = first..first + shown.len();
        lines.extend(shown.into_iter().map(|it| entry(list, it)));
        lines.extend((hidden > 0).then(|| Line::new(format!("  and {hidden} more"), Style::FAINT)));
        lines
    }

    fn keys(&self, scene: &Scene) -> Line {
        let picker = &self.picker;
        let own = match self.activity {
            Activity::Helping => return Line::new(" Any key goes back.", Style::FAINT),
            Activity::Playing(_) => return Line::new(" Any key stops.", Style::FAINT),
            _ if picker.menu.is_some() => "↑↓ choose · Enter move · Esc back",
            Activity::Hinting => "h make this move",
            _ if self.is_jotting() => "pencil: type a glyph, or Enter · , pen",
            _ if picker.steers && picker.choices.is_empty() => "R restart",
            _ if picker.steers && picker.choices.iter().all(|it| it.arrow.is_none()) => {
                "a listed key moves"
            }
            _ if picker.steers && !picker.controls.is_empty() => "arrows and listed keys move",
            _ if picker.steers => "arrows move",
            _ if scene.has_sides => "arrows look · Shift and an arrow, or a click, draws",
            _ if picker.pushes() => "arrows move · Esc let go",
            _ if scene.list.is_typed => "arrows, Tab look · type a glyph, or Enter",
            _ if picker.held.is_empty() => "arrows, Tab look · Enter pick",
            _ => "arrows, Tab aim · Enter move · Esc let go",
        };
        let advice = if self.activity == Activity::Hinting { "" } else { " · h hint" };
        Line::new(format!(" {own} · u undo{advice} · ? help · q quit"), Style::FAINT)
    }
}

fn heading(Scene { title, facts, case: (place, cases), .. }: &Scene) -> Line {
    let case = (*cases > 1).then(|| format!("case {} of {cases}", place + 1));
    let facts = case.iter().chain(facts).map(|fact| format!(" · {fact}")).join("");
    Line::new(format!(" {title}"), Style::BOLD).with(facts, Style::PLAIN)
}

fn notes(scene: &Scene, width: usize) -> Vec<Line> {
    let lines = scene.notes.chunk_by(|a, b| a.label == b.label).flat_map(|notes| {
        let texts =
            notes.iter().flat_map(|it| wrap(&it.text, width.saturating_sub(LABEL_WIDTH), ""));
        let labels = [notes[0].label].into_iter().chain(std::iter::repeat(""));
        labels.zip(texts).map(|(label, text)| {
            Line::new(format!("{label:LABEL_WIDTH$}"), Style::BOLD).with(text, Style::PLAIN)
        })
    });
    lines.collect()
}

fn entry(list: &List, Entry { place, key, words, .. }: &Entry) -> Line {
    if list.menu == Some(*place) {
        return Line::new(format!("> {words}"), Style::ACCENT);
    }
    Line::new(format!("{} ", key.as_deref().unwrap_or(" ")), Style::FAINT).with(words, Style::PLAIN)
}

fn trouble(scene: &Scene, most: usize) -> Vec<Line> {
    let report: String = scene.trouble.iter().map(|it| it.render(false)).collect();
    // The first line of a report is its code, which says least.
    let lines = report.lines().skip(1).filter(|line| !line.trim().is_empty()).take(most);
    let style = |place| if place == 0 { Style::BAD } else { Style::PLAIN };
    lines.enumerate().map(|(place, line)| Line::new(line, style(place))).collect()
}

/// The smallest screen has no room for the menu, so this shows its choice.
fn news(Scene { news: News { text, tone, keys }, list, .. }: &Scene) -> Line {
    let chosen = list.entries.iter().find(|it| list.menu == Some(it.place));
    let style = match tone {
        Tone::Plain | Tone::Notice | Tone::Won if let Some(chosen) = chosen => {
            return entry(list, chosen);
        }
        Tone::Plain => Style::PLAIN,
        Tone::Notice => Style::ACCENT,
        Tone::Good | Tone::Won => Style::GOOD,
        Tone::Bad | Tone::Lost => Style::BAD,
    };
    Line::new(text, style).with(keys, Style::PLAIN)
}
