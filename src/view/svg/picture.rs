//! A board in parts, for a page that moves them by itself.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::engine::Game;
use crate::grid::{Cell, Dir, Tile};
use crate::view::figure::Figure;
use crate::view::looks::{Looks, Thing};
use crate::view::window::Window;

use super::artwork::{self, CELL};
use super::guides::Guides;

/// The room for the names of rows and columns.
const MARGIN: i32 = 24;

/// Its markup is safe to show: every text in it is escaped.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    view_box: [i32; 4],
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
        for cell in window.cells() {
            let index = game.puzzle.geometry().index(cell).unwrap_or_default();
            for marking in game.position.marks_at(index) {
                let [symbol, frame] =
                    artwork::mark(looks, marking).map(|it| picture.place(it, cell));
                picture.floor.extend(symbol);
                picture.frames.extend(frame);
                // A number has no frame to tell of it.
                let (model, tile) = (&game.puzzle.model, game.board().tiles()[index]);
                if model.marks[marking.mark].numbers().is_some()
                    && !looks.is_area(marking.mark)
                    && Some(tile) != model.blank
                {
                    let badge = picture
                        .place(artwork::badge(&looks.mark(marking), &looks.tile(tile)), cell);
                    picture.frames.extend(badge);
                }
            }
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
        let Guides { room, labels, borders } = Guides::new(looks, window);
        let [rows, cols] = [window.rows(), window.cols()].map(|it| [*it.start(), *it.end()]);
        let span = |[first, last]: [i32; 2], room| {
            ((first - 1) * CELL - MARGIN - room, (last - first + 1) * CELL + 2 * MARGIN + room)
        };
        let ((x, width), (y, height)) = (span(cols, room.cols), span(rows, room.rows));
        let mut picture = Self {
            view_box: [x, y, width, height],
            rows,
            cols,
            drawings: Vec::new(),
            floor: Vec::new(),
            figures: Vec::new(),
            frames: Vec::new(),
            guides: labels + &borders,
            places: FxHashMap::default(),
        };
        for cell in window.cells() {
            let placed = picture.place(artwork::ground(looks, cell), cell);
            picture.floor.extend(placed);
        }
        picture
    }

    fn stand(&mut self, looks: &Looks, tile: Tile, steps: &[Dir], anchor: Cell) {
        let placed = self.place(artwork::drawing(&looks.tile(tile), steps), anchor);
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
            Thing::Mark(marking) if !looks.is_area(marking.mark) => {
                artwork::mark(looks, marking).concat()
            }
            _ => artwork::drawing(&looks.of(thing), &[Dir::ZERO]),
        }
}
