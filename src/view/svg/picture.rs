//! A board in parts, for a page that moves them by itself.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::engine::Game;
use crate::grid::{Cell, Dir, Lattice, Tile};
use crate::model::Home;
use crate::sorting::Ordered;
use crate::view::figure::Figure;
use crate::view::ink::Point;
use crate::view::lines::{Line, Source};
use crate::view::looks::{Looks, Thing};
use crate::view::margin::Margin;
use crate::view::window::Window;

use super::artwork;
use super::floor::{Decorator, Layer};
use super::markup::markup;

/// The room for the names of rows and columns.
const MARGIN: Point = Point::new(24.0, 24.0);

/// Its markup is safe to show: every text in it is escaped.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    view_box: [i32; 4],
    is_hex: bool,
    /// The first and the last that are shown.
    rows: [i32; 2],
    cols: [i32; 2],
    /// Each is SVG, centred on the origin.
    drawings: Vec<String>,
    /// The layers, from the bottom up.
    floor: Vec<Placed>,
    figures: Vec<Placed>,
    frames: Vec<Placed>,
    guides: String,
    #[serde(skip)]
    places: FxHashMap<String, usize>,
}

/// A place among the drawings, a row and a column.
type Placed = (usize, i32, i32);

impl Picture {
    pub fn of_position(looks: &Looks, game: &Game, window: Window) -> Self {
        let mut picture = Self::of_ground(looks, window);
        let decorator = Decorator::new(looks, &game.position);
        let all = window.cells().flat_map(|cell| {
            decorator.of(&game.position, cell).into_iter().map(move |it| (it, cell))
        });
        for ((layer, drawing), cell) in all.ordered_by(|it| it.0.0) {
            let placed = picture.place(drawing, cell);
            if layer < Layer::Frames { &mut picture.floor } else { &mut picture.frames }
                .extend(placed);
        }
        for Figure { anchor, outline } in Figure::covering(game, window.cells()) {
            picture.stand(looks, outline.tile, &outline.steps, anchor);
        }
        picture
    }

    /// Of a grid that the board must match.
    pub fn of_target(looks: &Looks, tiles: &[Tile], window: Window) -> Self {
        let mut picture = Self::of_ground(looks, window);
        for (cell, &tile) in looks.puzzle.geometry().cells().zip(tiles) {
            if window.contains(cell) && Some(tile) != looks.puzzle.model.blank {
                picture.stand(looks, tile, &[Dir::ZERO], cell);
            }
        }
        picture
    }

    fn of_ground(looks: &Looks, window: Window) -> Self {
        let margin = Margin::new(looks, window);
        let [rows, cols] = [window.rows(), window.cols()].map(|it| [*it.start(), *it.end()]);
        let (corner, size) = (margin.low - MARGIN, margin.size() + MARGIN * 2.0);
        let mut picture = Self {
            view_box: [corner.x, corner.y, size.x, size.y].map(|it| it as i32),
            is_hex: looks.lattice() == Lattice::Hex,
            rows,
            cols,
            drawings: Vec::new(),
            floor: Vec::new(),
            figures: Vec::new(),
            frames: Vec::new(),
            guides: format!(
                r#"<g class="names">{}</g>{}"#,
                markup(&margin.names),
                markup(&margin.clues)
            ),
            places: FxHashMap::default(),
        };
        for cell in window.cells().filter(|&it| !artwork::is_void(looks, it)) {
            let placed = picture.place(artwork::ground(looks, cell), cell);
            picture.floor.extend(placed);
        }
        picture
    }

    fn stand(&mut self, looks: &Looks, tile: Tile, steps: &[Dir], anchor: Cell) {
        let placed =
            self.place(artwork::drawing(looks.lattice(), &looks.tile(tile), steps), anchor);
        self.figures.extend(placed);
    }

    fn place(&mut self, drawing: String, cell: Cell) -> Option<Placed> {
        (!drawing.is_empty()).then_some(())?;
        let place = self.places.entry(drawing).or_insert_with_key(|drawing| {
            self.drawings.push(drawing.clone());
            self.drawings.len() - 1
        });
        Some((*place, cell.row, cell.col))
    }
}

/// One cell with a tile or a mark on it, as for a button.
pub fn swatch(looks: &Looks, thing: Thing) -> String {
    artwork::ground(looks, Cell::new(1, 1))
        + &match thing {
            Thing::Mark(it)
                if let Home::Side(place, _) = looks.puzzle.model.marks[it.mark].home =>
            {
                let (line, model) = (
                    Line { side: Dir::RIGHT, source: Source::Edge(place, it.value) },
                    &looks.puzzle.model,
                );
                format!(
                    r#"<g transform="translate(-20 0)">{}</g>"#,
                    markup(&line.inks(model, line.pigment(model)))
                )
            }
            Thing::Mark(marking) if !looks.is_area(marking.mark) => {
                artwork::mark(looks, marking).concat()
            }
            _ => artwork::drawing(looks.lattice(), &looks.of(thing), &[Dir::ZERO]),
        }
}
