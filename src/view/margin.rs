//! What is written round a board: the clues of its lines, or else their names.

use itertools::Itertools;

use crate::grid::{Cell, Dir, Lattice};

use super::clues::Spot;
use super::ink::{CELL, Ink, Pigment, Point};
use super::looks::{Looks, Shape};
use super::window::Window;
use crate::engine::Coordinates;

/// From one number of a clue to the next.
const CLUE_PITCH: f32 = 22.0;

pub struct Margin {
    pub clues: Vec<Ink>,
    pub names: Vec<Ink>,
    /// The corners of the board, with room for all but the nearest number of each clue.
    pub low: Point,
    pub high: Point,
}

impl Margin {
    pub fn new(looks: &Looks, window: Window) -> Self {
        let (low, high) = bounds(looks, window);
        let mut margin = Self { clues: Vec::new(), names: Vec::new(), low, high };
        let outside = looks.clues.placed.iter().filter_map(|clue| match clue.spot {
            Spot::Outside(side, line) => Some(((side, line), clue)),
            Spot::Inside(_) => None,
        });
        let outside = outside.into_group_map();
        let names = Coordinates::of(looks.puzzle);
        for side in Dir::ORTHOGONAL {
            // Above a triangle of hexagons, the names of columns would run into those of rows.
            let named =
                [Dir::LEFT, if looks.lattice() == Lattice::Hex { Dir::DOWN } else { Dir::UP }];
            let is_named = named.contains(&side) && outside.keys().all(|it| it.0 != side);
            let (lines, out) = (
                if side.rows == 0 { window.rows() } else { window.cols() },
                Point::step(looks.lattice(), side).unit(),
            );
            for (line, rim) in
                lines.filter_map(|line| Some((line, rim(looks, window, side, line)?)))
            {
                let name = || if side.rows == 0 { names.row(line) } else { names.col(line) };
                margin
                    .names
                    .extend(is_named.then(|| {
                        Pigment::Faint.text(name(), 11.0).light().moved(rim + out * 12.0)
                    }));
                let clues = outside.get(&(side, line)).into_iter().flatten();
                let mut values = clues
                    .flat_map(|clue| clue.values.iter().map(|it| (it, clue.colour)))
                    .collect_vec();
                if side < Dir::ZERO {
                    values.reverse();
                }
                for ((value, colour), place) in values.into_iter().zip(0u16..u16::MAX) {
                    let at = rim + out * (CLUE_PITCH * f32::from(place));
                    let size = (34.0 / value.len() as f32).min(16.0);
                    margin.clues.push(Pigment::of(colour).text(value, size).moved(at + out * 14.0));
                    margin.include(at);
                }
            }
        }
        margin
    }

    fn include(&mut self, Point { x, y }: Point) {
        self.low = Point::new(self.low.x.min(x), self.low.y.min(y));
        self.high = Point::new(self.high.x.max(x), self.high.y.max(y));
    }

    pub fn size(&self) -> Point {
        self.high - self.low
    }
}

/// A board of hexagons is stored as a rhombus, and what is not a part of it takes no room.
fn is_framed(looks: &Looks, cell: Cell) -> bool {
    looks.lattice() == Lattice::Square
        || looks.puzzle.start.board.tile(cell).is_some_and(|it| looks.tile(it).shape != Shape::Void)
}

/// The middle of the outer side of a line's last cell.
fn rim(looks: &Looks, window: Window, side: Dir, line: i32) -> Option<Point> {
    let cell = |along| if side.rows == 0 { Cell::new(line, along) } else { Cell::new(along, line) };
    let mut cells = (if side.rows == 0 { window.cols() } else { window.rows() })
        .map(cell)
        .filter(|&it| is_framed(looks, it));
    let last = if side < Dir::ZERO { cells.next() } else { cells.next_back() }?;
    Some(Point::middle(looks.lattice(), last) + Point::step(looks.lattice(), side) * 0.5)
}

fn bounds(looks: &Looks, window: Window) -> (Point, Point) {
    let rims =
        window.rows().flat_map(|row| [Dir::LEFT, Dir::RIGHT].map(|it| rim(looks, window, it, row)));
    let rims = rims.flatten().collect_vec();
    let span = |part: fn(&Point) -> f32| {
        rims.iter().map(part).minmax().into_option().unwrap_or((0.0, CELL))
    };
    let ((left, right), (top, bottom)) = (span(|it| it.x), span(|it| it.y));
    let reach =
        Point::polygon(looks.lattice(), 1.0).iter().map(|it| it.y).fold(0.0, f32::max).ceil();
    (Point::new(left, top - reach), Point::new(right, bottom + reach))
}
