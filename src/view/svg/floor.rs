//! All that a cell shows beside its tile: marks, lines and clues. For a replay, each has the record of when it shows.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::Position;
use crate::grid::{Cell, Dir};
use crate::model::{Colour, Marking};
use crate::sorting::Ordered;
use crate::view::ink::{Pigment, Point};
use crate::view::lines::Lines;
use crate::view::looks::{Looks, Shape};
use crate::view::move_summary::MoveSummary;
use crate::view::print::label;

use super::artwork::{self, Artwork};
use super::clock::{Clock, OPACITY, Track};
use super::markup::markup;

/// How far into a move its marks change.
const MOMENT: f64 = 0.55;

/// From the bottom up. Tiles stand on the first two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    Symbols,
    Links,
    Frames,
    Sides,
    Labels,
}

/// A drawing that is centred on the origin.
pub type Decoration = (Layer, String);

pub struct Decorator<'a> {
    looks: &'a Looks<'a>,
    lines: Lines,
    labels: Vec<(Cell, String, Option<Colour>)>,
}

impl<'a> Decorator<'a> {
    pub fn new(looks: &'a Looks, position: &Position) -> Self {
        Self { looks, lines: Lines::of(looks.puzzle, position), labels: looks.clues.inside() }
    }

    pub fn of(&self, position: &Position, cell: Cell) -> Vec<Decoration> {
        let (looks, model) = (self.looks, &self.looks.puzzle.model);
        let index = looks.puzzle.geometry().index(cell).unwrap_or_default();
        let mut all = self.marks(position, index);
        for marking in position.marks_at(index).into_iter().filter(|it| looks.is_area(it.mark)) {
            all.insert(0, (Layer::Symbols, artwork::tint(looks, marking)));
        }
        for line in self.lines.at(cell) {
            let layer = if line.is_linking(model) { Layer::Links } else { Layer::Sides };
            all.push((layer, markup(&line.inks(model, line.pigment(model)))));
        }
        if let Ok(place) = self.labels.binary_search_by_key(&cell, |it| it.0) {
            let (_, text, colour) = &self.labels[place];
            all.push((Layer::Labels, markup(&label(text, Pigment::of(*colour), Pigment::Paper))));
        }
        all.retain(|it| !it.1.is_empty());
        all
    }

    fn marks(&self, position: &Position, index: usize) -> Vec<Decoration> {
        let (looks, placed) = (self.looks, self.looks.marks_in(position, index));
        if placed.is_empty() {
            return Vec::new();
        }
        let (tile, mut all) = (looks.tile(position.board.tiles()[index]), Vec::new());
        let is_solid = matches!(tile.shape, Shape::Fill | Shape::Square | Shape::Body);
        let pigment = if is_solid { Pigment::Own(tile.contrast()) } else { Pigment::Ink };
        if let Some(ends) = looks.diagonal(&placed) {
            // It hides the tile's own writing.
            let cover = is_solid
                .then(|| Pigment::Own(tile.colour).area(Point::polygon(looks.lattice(), 0.75)));
            all.push((
                Layer::Frames,
                markup(
                    &cover
                        .into_iter()
                        .chain([pigment.line(ends.map(|it| it * 0.9), 1.0)])
                        .collect_vec(),
                ),
            ));
        }
        for (marking @ Marking { mark, .. }, corner) in placed {
            let look = looks.mark(marking);
            if corner == Dir::ZERO {
                let [symbol, frame] = artwork::mark(looks, marking);
                all.extend([(Layer::Symbols, symbol), (Layer::Frames, frame)]);
                let is_hidden =
                    tile.shape == Shape::Fill && looks.puzzle.model.marks[mark].range.is_some();
                all.extend(
                    is_hidden.then(|| (Layer::Frames, markup(&[pigment.text(look.symbol, 18.0)]))),
                );
            } else if looks.is_cornered(marking) {
                let inks = pigment
                    .symbol(&look.symbol, 13.0)
                    .unwrap_or_else(|| vec![pigment.text(look.symbol, 13.0)]);
                let inks = inks.into_iter().map(|it| it.moved(looks.toward(corner, 16.0)));
                all.push((Layer::Labels, markup(&inks.collect_vec())));
            } else {
                all.push((Layer::Labels, artwork::badge(&look, looks.toward(corner, 10.0))));
            }
        }
        all
    }
}

/// Each track starts with how its decoration stands at first.
pub struct Floor<'a> {
    decorator: Decorator<'a>,
    has_moving_lines: bool,
    tracks: FxHashMap<Cell, Vec<(Decoration, Track)>>,
}

impl<'a> Floor<'a> {
    pub fn new(looks: &'a Looks, position: &Position) -> Self {
        let decorator = Decorator::new(looks, position);
        let tracks = looks.puzzle.geometry().cells().map(|cell| {
            let own = decorator.of(position, cell).into_iter();
            (cell, own.map(|it| (it, vec![key(0.0, true)])).collect_vec())
        });
        let tracks = tracks.filter(|it| !it.1.is_empty()).collect();
        Self { decorator, has_moving_lines: Lines::may_change(&looks.puzzle.model), tracks }
    }

    /// Records the move in this place, from 0, which has led to a position.
    pub fn record(&mut self, place: usize, summary: &MoveSummary, position: &Position) {
        let mut cells = summary.changed.clone();
        if self.has_moving_lines {
            let new = Lines::of(self.decorator.looks.puzzle, position);
            let old = std::mem::replace(&mut self.decorator.lines, new);
            let new = &self.decorator.lines;
            cells.extend(old.0.keys().chain(new.0.keys()).filter(|&&it| old.at(it) != new.at(it)));
        }
        for cell in cells {
            let (now, tracks) =
                (self.decorator.of(position, cell), self.tracks.entry(cell).or_default());
            let fresh =
                now.iter().filter(|&it| tracks.iter().all(|old| old.0 != *it)).collect_vec();
            tracks.extend(fresh.into_iter().map(|it| (it.clone(), vec![key(0.0, false)])));
            for (decoration, track) in tracks {
                let next = key(place as f64 + MOMENT, now.contains(decoration));
                track.extend(Some(next).filter(|it| track[track.len() - 1].1 != it.1));
            }
        }
    }

    /// What goes under the tiles, and what goes over them.
    pub fn write(&self, artwork: &mut Artwork, clock: Clock) -> [String; 2] {
        let mut layers = [String::new(), String::new()];
        let all = self.tracks.iter().flat_map(|(&cell, own)| own.iter().map(move |it| (cell, it)));
        for (cell, ((layer, drawing), track)) in all.ordered_by(|it| (it.1.0.0, it.0)) {
            let id = artwork.id(drawing);
            let placed = artwork.place(&id, cell);
            layers[usize::from(*layer >= Layer::Frames)] +=
                &match clock.switch(OPACITY, track.clone()) {
                    changes if changes.is_empty() => placed,
                    changes => format!("<g opacity=\"{}\">{changes}{placed}</g>", track[0].1),
                };
        }
        layers
    }
}

fn key(time: f64, shows: bool) -> (f64, String) {
    (time, u8::from(shows).to_string())
}
