//! Draws where a piece can go, by asking the engine on a small board.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use crate::engine::{Game, Puzzle};
use crate::grid::{Board, Cell, Dir, Geometry, Marks, Tile};
use crate::meter::{Limits, Meter};
use crate::model::{ActionId, Cells, Node, Part, Side, Turn, Value, Verb};
use crate::sorting::Ordered;

use super::sample::one_of_each_tile;

const GROUND: &str = "·";
const LANDING: &str = "●";
const CAPTURE: &str = "×";
/// The most cells from the piece to the edge of a picture.
const MAX_RADIUS: i32 = 6;
/// The work for one picture. A rule that needs more is not drawn.
const MAX_STEPS: u64 = 20_000_000;

/// A board of at most so many cells may serve for a picture itself.
const MAX_REAL_AREA: usize = 400;

/// One line of a piece, on a board with nothing else.
#[derive(Clone)]
struct Trial<'p> {
    puzzle: &'p Puzzle,
    action: ActionId,
    verb: Verb,
    dirs: &'p [Dir],
    geometry: Geometry,
    /// Where the piece stands, and how far from there the picture goes.
    centre: Cell,
    radius: i32,
    ground: Tile,
    tiles: Vec<Tile>,
    meter: Meter,
}

/// The tiles that stand on the ground.
type Scene = FxHashMap<Cell, Tile>;

/// A picture of a piece's line; none if it has no move on the boards that are tried.
pub fn diagram(puzzle: &Puzzle, action: ActionId) -> Option<String> {
    let trial = Trial::new(puzzle, action)?.placed();
    let bodies = |&tile: &Tile| {
        let is_rigid = puzzle.model.kind(tile.kind()).rigid;
        let second = [Dir::RIGHT, Dir::DOWN].into_iter().filter(move |_| is_rigid);
        let centre = trial.centre;
        second
            .chain([Dir::ZERO])
            .map(move |dir| Scene::from_iter([(centre, tile), (centre + dir, tile)]))
    };
    let mut pieces = trial.tiles.iter().flat_map(bodies).filter(|piece| trial.is_mover(piece));
    pieces.find_map(|piece| trial.picture(&piece)).filter(|_| trial.meter.is_running().is_ok())
}

impl<'p> Trial<'p> {
    fn new(puzzle: &'p Puzzle, action: ActionId) -> Option<Self> {
        let verb = puzzle.model.action(action).landings()?.verb;
        let dirs =
            puzzle.model.action(action).parameters[1].domain.constant_dirs().unwrap_or_default();
        let stride = dirs.iter().map(|dir| dir.rows.abs().max(dir.cols.abs())).max().unwrap_or(2);
        let steps = if verb == Verb::Leap { 1 } else { 3 };
        let radius = stride.saturating_mul(steps).clamp(2, MAX_RADIUS);
        let tiles = one_of_each_tile(puzzle);
        let ground = puzzle.model.blank.or(tiles.first().copied())?;
        let meter = Meter::new(Limits { steps: Some(MAX_STEPS), ..Limits::default() });
        let (geometry, centre) = (
            puzzle.model.geometry(2 * radius + 1, 2 * radius + 1),
            Cell::new(radius + 1, radius + 1),
        );
        Some(Self { puzzle, action, verb, dirs, geometry, centre, radius, ground, tiles, meter })
    }

    /// If the line names rows or columns, the piece stands on the puzzle's own board, where it has most room.
    fn placed(self) -> Self {
        let (landings, geometry) =
            (&self.puzzle.model.action(self.action).parameters[2].domain, self.puzzle.geometry());
        let names_lines = landings
            .part()
            .any(&|it| matches!(it, Part::Cells(set) if matches!(set.form(), Cells::Line { .. })));
        let cells = geometry.cells().filter(|_| names_lines && geometry.area() <= MAX_REAL_AREA);
        let trials = cells.map(|centre| Self { geometry, centre, ..self.clone() });
        let room = |trial: &Self| {
            let steps = trial
                .tiles
                .iter()
                .map(|&tile| trial.steps(&Scene::from_iter([(trial.centre, tile)])).len());
            (steps.max(), trial.window().count())
        };
        trials.max_by_key(room).unwrap_or(self)
    }

    fn window(&self) -> impl Iterator<Item = Cell> {
        self.geometry.cells().filter(|&cell| {
            (cell - self.centre).rows.abs().max((cell - self.centre).cols.abs()) <= self.radius
        })
    }

    fn staged(&self, scene: &Scene) -> Puzzle {
        let (model, geometry) = (&self.puzzle.model, self.geometry);
        let tiles = geometry.cells().map(|cell| *scene.get(&cell).unwrap_or(&self.ground));
        let mut staged = Puzzle::unread(model.clone());
        staged.inputs.clone_from(&self.puzzle.inputs);
        staged.start.marks = vec![Marks::none(geometry.area()).into(); model.marks.len()];
        staged.start.vars.clone_from(&self.puzzle.start.vars);
        if let Some(turn) = model.players.as_ref().and_then(|it| staged.start.vars.get_mut(it.turn))
        {
            *turn = Turn::of(Side::First).code();
        }
        staged.start.board = Board::new(geometry, model.kinds.len(), tiles.collect());
        staged.shapes.join(&mut staged.start.board, model.rigid_kinds());
        staged
    }

    fn is_mover(&self, piece: &Scene) -> bool {
        let movers = &self.puzzle.model.action(self.action).parameters[0].domain;
        Game::metered(&self.staged(piece), &self.meter)
            .scope()
            .is(Value::Cell(self.centre), movers)
            .unwrap_or(false)
    }

    /// The steps that the piece can take. A rule that cannot be evaluated here allows none.
    fn steps(&self, scene: &Scene) -> Vec<Dir> {
        let (staged, mut moves) = (self.staged(scene), Vec::new());
        let from = [Some(Value::Cell(self.centre))];
        if self.meter.is_running().is_err()
            || Game::metered(&staged, &self.meter)
                .offers(self.action, &&from[..], &mut moves)
                .is_err()
        {
            moves.clear();
        }
        moves
            .iter()
            .filter_map(|chosen| Some(chosen.args.get(2)?.as_cell()? - self.centre))
            .collect()
    }

    fn picture(&self, piece: &Scene) -> Option<String> {
        let others = self.tiles.iter().filter(|&&tile| tile != self.ground);
        let obstacles = others.ordered_by(|tile| piece.values().contains(tile));
        let scenes = obstacles.map(|&tile| self.with_obstacles(piece, tile));
        scenes.chain([piece.clone()]).find_map(|scene| {
            let targets = self.targets(piece, &scene);
            (!targets.is_empty()).then(|| self.draw(&scene, &targets))
        })
    }

    /// A hop gets something to clear in each direction, and a glide something to stop it in one.
    fn with_obstacles(&self, piece: &Scene, obstacle: Tile) -> Scene {
        let places = match self.verb {
            Verb::Hop => self.dirs.to_vec(),
            Verb::Glide => self.dirs.iter().take(1).map(|&dir| dir * self.radius).collect(),
            Verb::Leap | Verb::Slide => Vec::new(),
        };
        let obstacles = places.into_iter().map(|dir| (self.centre + dir, obstacle));
        obstacles.chain(piece.clone()).collect()
    }

    /// The cells that the piece can come to cover, and those that it can only if they hold a tile.
    fn targets(&self, piece: &Scene, scene: &Scene) -> FxHashMap<Cell, &'static str> {
        let (geometry, mut targets) = (self.geometry, FxHashMap::default());
        for (step, &part) in iproduct!(self.steps(scene), piece.keys()) {
            targets.insert(geometry.shift(part, step), LANDING);
        }
        // A rigid piece would join a victim of its own tile.
        let is_own = |tile: &&Tile| {
            self.puzzle.model.kind(tile.kind()).rigid && piece.values().contains(tile)
        };
        let victims = self.tiles.iter().filter(|tile| !is_own(tile)).copied().collect_vec();
        for cell in self.window().filter(|cell| !scene.contains_key(cell)) {
            let can_take = |&victim: &Tile| {
                let scene = scene.clone().into_iter().chain([(cell, victim)]).collect();
                self.steps(&scene).contains(&(cell - self.centre))
            };
            if !targets.contains_key(&cell) && victims.iter().any(can_take) {
                targets.insert(cell, CAPTURE);
            }
        }
        targets
    }

    fn draw(&self, scene: &Scene, targets: &FxHashMap<Cell, &str>) -> String {
        let symbol = |cell| match scene.get(&cell) {
            Some(&tile) => self.puzzle.model.glyph(tile, &[]),
            None => (*targets.get(&cell).unwrap_or(&GROUND)).to_owned(),
        };
        let symbols = self.window().map(symbol).collect_vec();
        let width = symbols.iter().map(|symbol| symbol.width()).max().unwrap_or(1);
        let mut key = [(LANDING, "it may land here"), (CAPTURE, "it may only capture here")]
            .into_iter()
            .filter(|(symbol, _)| targets.values().contains(symbol))
            .map(|(symbol, meaning)| format!("   {symbol} {meaning}"));
        let pad = |symbol: &String| symbol.clone() + &" ".repeat(width - symbol.width());
        let row = |row: &[String]| {
            format!("  {}{}", row.iter().map(pad).join(" "), key.next().unwrap_or_default())
        };
        symbols
            .chunks(self.window().filter(|it| it.row == self.centre.row).count())
            .map(row)
            .join("\n")
    }
}
