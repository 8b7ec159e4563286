//! What one move did, as a person would tell it.
//!
//! The engine knows only which cells changed. Which figure went where is worked out here: first
//! from the move's own `move` or `swap`, then by pairing what left with what arrived.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::{Change, Game, Move, Stop};
use crate::grid::{Cell, Dir};
use crate::model::{Action, Carry, Effect, Form, Marking, Members, Model, Shift, Value};
use crate::sorting::Ordered;

use super::figure::Figure;
use super::words;

/// Pairing is quadratic, and no eye follows more like figures than this.
const MAX_PAIRED: usize = 500;

#[derive(Clone, Debug, Default)]
pub struct MoveSummary {
    /// The cells that the move names.
    pub named: Vec<Cell>,
    /// The cells that hold something else now, in reading order.
    pub changed: Vec<Cell>,
    /// Each figure that moved, as it stood before, and how far it went.
    pub travels: Vec<(Figure, Dir)>,
    /// The figures that a piece landed on.
    pub captured: Vec<Figure>,
    /// The other figures that are no more.
    pub gone: Vec<Figure>,
    /// The new figures.
    pub come: Vec<Figure>,
    /// Each mark that a cell has gained, or else lost.
    pub marks: Vec<(Cell, Marking, bool)>,
    pub cost: u64,
    opening: String,
    /// Clauses that follow the opening.
    pub outcome: String,
}

/// A journey that the rules spell out.
struct Route {
    from: Cell,
    to: Cell,
    captures: bool,
}

impl MoveSummary {
    /// Makes a legal move, and tells what it did.
    pub fn make(game: &mut Game, chosen: &Move) -> Result<Self> {
        let action = game.puzzle.model.action(chosen.action);
        let routes = routes(game, chosen)?;
        let opening = words::opening(game, chosen, None);
        let vars_before = game.position.vars.clone();

        // Only making the move tells which cells to look at, before it and after.
        let cost = make_legal(game, chosen)?;
        let mut marks = changed_marks(game);
        marks.retain(|it| !game.puzzle.model.is_fen_mark(it.1.mark));
        let changed = changed_cells(game)
            .into_iter()
            .chain(marks.iter().map(|it| it.0))
            .ordered()
            .dedup()
            .collect_vec();
        game.undo();
        let carried = routes.iter().filter(|_| action.form != Form::Rewrite);
        let mut touched = changed.clone();
        touched.extend(carried.flat_map(|route| [route.from, route.to]));
        let gone = Figure::covering(game, touched.iter().copied());
        make_legal(game, chosen)?;
        touched.extend(gone.iter().flat_map(Figure::cells));
        let come = Figure::covering(game, touched);

        let named = game.puzzle.cells_of(chosen);
        let mut summary =
            Self { named, changed, gone, come, marks, cost, opening, ..Self::default() };
        routes.iter().for_each(|route| summary.follow(route));
        summary.forget_the_unmoved();
        if !recolours(action) {
            summary.pair_the_rest();
        }
        summary.outcome = outcome(game, chosen, &summary, &vars_before);
        Ok(summary)
    }

    pub fn words(&self) -> String {
        format!("{}{}", self.opening, self.outcome)
    }

    /// The cell to keep in view.
    pub fn focus(&self) -> Option<Cell> {
        let landing = self.travels.first().map(|(figure, by)| figure.anchor + *by);
        landing.or(self.named.last().copied()).or(self.changed.first().copied())
    }

    fn follow(&mut self, route: &Route) {
        let Some(mover) = self.gone.iter().position(|figure| figure.covers(route.from)) else {
            return;
        };
        let by = route.to - route.from;
        let start = self.gone[mover].clone();
        let landed = self.gone[mover].moved(by);
        if let Some(arrival) = self.come.iter().position(|figure| *figure == landed) {
            self.come.remove(arrival);
            self.travels.push((self.gone.remove(mover), by));
        }
        if route.captures {
            let is_hit = |other: &mut Figure| {
                *other != start && other.cells().any(|cell| landed.covers(cell))
            };
            self.captured.extend(self.gone.extract_if(.., is_hit));
        }
    }

    fn forget_the_unmoved(&mut self) {
        let is_in = |figures: &[Figure], figure: &Figure| figures.binary_search(figure).is_ok();
        let unmoved = self.gone.extract_if(.., |figure| is_in(&self.come, figure)).collect_vec();
        self.come.retain(|figure| !is_in(&unmoved, figure));
    }

    /// Where as many like figures left as arrived, each went to the nearest place in line with it.
    fn pair_the_rest(&mut self) {
        let mut groups = FxHashMap::<_, [Vec<Figure>; 2]>::default();
        for (side, figures) in [&mut self.gone, &mut self.come].into_iter().enumerate() {
            for figure in figures.drain(..) {
                groups.entry(figure.outline.clone()).or_default()[side].push(figure);
            }
        }
        for (_, [gone, mut come]) in groups.into_iter().ordered_by(|it| it.0.clone()) {
            if gone.len() != come.len() || gone.len() > MAX_PAIRED {
                self.gone.extend(gone);
                self.come.extend(come);
                continue;
            }
            for figure in gone {
                let ways = come.iter().map(|arrival| arrival.anchor - figure.anchor);
                let nearest =
                    ways.position_min_by_key(|by| (by.rows != 0 && by.cols != 0, by.length()));
                let by = come.remove(nearest.unwrap_or(0)).anchor - figure.anchor;
                self.travels.push((figure, by));
            }
        }
    }
}

/// The cells among a move's arguments.
pub fn named_cells(chosen: &Move) -> impl Iterator<Item = Cell> + '_ {
    chosen.args.iter().filter_map(|arg| arg.as_cell()).dedup()
}

/// Makes a move that is known to be legal, and returns its cost.
pub fn make_legal(game: &mut Game, chosen: &Move) -> Result<u64> {
    game.make(chosen).map_err(|stop| match stop {
        Stop::Error(error) => error,
        Stop::Illegal(_) => Diagnostic::error(Code::WrongAnswer, "a move breaks the rules"),
    })
}

/// What came of the move that was just made, as clauses to follow its opening.
fn outcome(game: &Game, chosen: &Move, summary: &MoveSummary, vars_before: &[i64]) -> String {
    let model = &game.puzzle.model;
    // A tile that turns into another is told once, by what it has become.
    let renewed: FxHashSet<_> = summary.come.iter().map(|figure| figure.anchor).collect();
    let removed = summary.gone.iter().filter(|figure| !renewed.contains(&figure.anchor));
    let is_told = matches!(&summary.come[..], [only] if chosen.args.contains(&Value::Tile(only.outline.tile)));
    let figures = [
        tally(model, "takes", summary.captured.iter()),
        tally(model, "removes", removed),
        tally(model, "makes", summary.come.iter().filter(|_| !is_told)),
    ];
    let vars = words::vars(game).zip(&game.position.vars).zip(vars_before);
    let changed_vars = vars.filter(|((_, now), before)| now != before).map(|((text, _), _)| text);
    let cost = (summary.cost != 1).then(|| format!("costs {}", summary.cost));
    let clauses = figures
        .into_iter()
        .flatten()
        .chain(marks_told(model, &summary.marks))
        .chain(changed_vars)
        .chain(cost);
    clauses.map(|clause| format!(", {clause}")).join("")
}

/// "lays Toll 0", "clears 2 Door".
fn marks_told(model: &Model, changes: &[(Cell, Marking, bool)]) -> Vec<String> {
    // A value that replaces another is told once.
    let laid: FxHashSet<_> = changes.iter().filter(|it| it.2).map(|it| (it.0, it.1.mark)).collect();
    let told = changes.iter().filter(|it| it.2 || !laid.contains(&(it.0, it.1.mark)));
    let told = told.map(|&(_, marking, is_gained)| (is_gained, marking)).ordered().collect_vec();
    let groups = told.chunk_by(|a, b| (a.0, a.1.mark) == (b.0, b.1.mark)).map(|group| {
        let (verb, mark) =
            (if group[0].0 { "lays" } else { "clears" }, &model.marks[group[0].1.mark]);
        match group {
            [(_, only)] => format!("{verb} {}", mark.member_name(only.value)),
            _ => format!("{verb} {} {}", group.len(), mark.name.text()),
        }
    });
    groups.collect()
}

/// "makes 2 Slime and Rook".
fn tally<'f>(
    model: &Model,
    verb: &str,
    figures: impl Iterator<Item = &'f Figure>,
) -> Option<String> {
    let tiles = figures.map(|figure| figure.outline.tile);
    let tiles = tiles.ordered_by(|tile| tile.kind()).collect_vec();
    let mut groups = tiles.chunk_by(|a, b| a.kind() == b.kind()).map(|group| match group {
        [only] => model.tile_name(*only),
        [first, ..]
            if group.iter().all_equal()
                && !matches!(model.kind(first.kind()).members, Members::One(_)) =>
        {
            format!("{} of {}", group.len(), model.tile_name(*first))
        }
        _ => format!("{} {}", group.len(), model.kind_name(group[0].kind())),
    });
    (!tiles.is_empty()).then(|| format!("{verb} {}", groups.join(" and ")))
}

/// Only the first effect is read, since later ones may use names that it binds.
fn routes(game: &mut Game, chosen: &Move) -> Result<Vec<Route>> {
    let action = game.puzzle.model.action(chosen.action);
    let route = |from, to, captures| Route { from, to, captures };
    if action.form == Form::Rewrite {
        let is_fixed = action.pattern.as_ref().is_some_and(|it| !it.has_runs);
        let ends = named_cells(chosen).collect_tuple().filter(|_| is_fixed);
        return Ok(Vec::from_iter(ends.map(|(from, to)| route(from, to, false))));
    }
    let mut scope = game.scope_of(chosen);
    Ok(match action.effects.iter().find(|effect| !matches!(effect, Effect::Require(_))) {
        Some(Effect::Move(Carry { from, to, .. })) => {
            vec![route(scope.cell(from)?, scope.cell(to)?, true)]
        }
        Some(Effect::Swap(a, b)) => {
            let (a, b) = (scope.cell(a)?, scope.cell(b)?);
            vec![route(a, b, false), route(b, a, false)]
        }
        Some(Effect::Shift(Shift { cells, dir, .. })) => {
            let (geometry, dir) = (scope.geometry(), scope.dir(dir)?);
            let cells = scope.cells(cells)?;
            let cells = cells.iter().map(|index| geometry.cell(index)).take(MAX_PAIRED);
            cells.map(|cell| route(cell, geometry.shift(cell, dir), false)).collect()
        }
        Some(Effect::Rotate { cells, dir }) => {
            let (geometry, dir, cells) = (scope.geometry(), scope.dir(dir)?, scope.cells(cells)?);
            let next =
                |index| geometry.cell(geometry.next_member(index, dir, |it| cells.contains(it)));
            cells
                .iter()
                .take(MAX_PAIRED)
                .map(|index| route(geometry.cell(index), next(index), false))
                .collect()
        }
        _ => Vec::new(),
    })
}

/// The cells that the last move left different.
fn changed_cells(game: &Game) -> Vec<Cell> {
    let mut before = FxHashMap::default();
    for change in game.last_changes() {
        if let Change::Cell { index, old, .. } = *change {
            before.entry(index).or_insert(old);
        }
    }
    let board = game.board();
    before.retain(|&index, old| board.content(index) != *old);
    before.into_keys().ordered().map(|index| board.geometry().cell(index)).collect()
}

fn changed_marks(game: &Game) -> Vec<(Cell, Marking, bool)> {
    let mut before = FxHashMap::default();
    for change in game.last_changes() {
        if let Change::Mark { mark, index, old, .. } = *change {
            before.entry((index as usize, mark as usize)).or_insert(old);
        }
    }
    let changes = before.into_iter().ordered().flat_map(|((index, mark), old)| {
        let (cell, new) =
            (game.puzzle.geometry().cell(index), game.position.marks[mark].get(index));
        let ends = [(old, false), (new, true)].into_iter().filter(move |_| old != new);
        ends.filter_map(move |(value, is_gained)| {
            Some((cell, Marking { mark, value: value? }, is_gained))
        })
    });
    changes.collect()
}

/// Whether tiles change in place, so that one going here and coming there is mere chance.
fn recolours(action: &Action) -> bool {
    Effect::any(&action.effects, |effect| matches!(effect, Effect::Cycles { .. }))
}
