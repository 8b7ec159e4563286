//! The figures of a replay, each with the record of where it goes and when it shows.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::Game;
use crate::grid::{Cell, Geometry};
use crate::sorting::Ordered;
use crate::view::figure::Figure;
use crate::view::ink::Point;
use crate::view::move_summary::MoveSummary;

use super::artwork::Artwork;
use super::clock::{Clock, SCALE, TRANSLATION, Track};

/// When things happen within one move.
const TRAVEL: Range<f64> = 0.05..0.55;
const VANISH: Range<f64> = 0.35..0.6;
const APPEAR: Range<f64> = 0.5..0.8;
/// With nothing to wait for, one tile turns into another at once.
const TURN: Range<f64> = 0.1..0.55;

pub struct Sprites {
    geometry: Geometry,
    all: Vec<Sprite>,
    shown: FxHashMap<Figure, usize>,
    /// A figure that comes where a like one went is drawn by the same sprite, so that a long
    /// replay does not grow an element for each.
    hidden: FxHashMap<Figure, usize>,
}

struct Sprite {
    first: Figure,
    starts_hidden: bool,
    places: Track,
    sizes: Track,
}

impl Sprites {
    pub fn new(game: &Game) -> Self {
        let geometry = game.puzzle.geometry();
        let figures = Figure::covering(game, geometry.cells());
        Self {
            geometry,
            shown: figures.iter().cloned().zip(0..).collect(),
            all: figures.into_iter().map(|figure| Sprite::new(figure, false)).collect(),
            hidden: FxHashMap::default(),
        }
    }

    /// Records the move in this place, from 0.
    pub fn record(&mut self, place: usize, summary: &MoveSummary) {
        let during = |part: Range<f64>| place as f64 + part.start..place as f64 + part.end;
        // What goes over a joined edge must not be seen to cross the whole board.
        let (travels, wraps): (Vec<_>, Vec<_>) = summary
            .travels
            .iter()
            .partition(|(_, by)| self.geometry.shortest(*by) == *by || by.length() == 1);
        let (vanish, appear) = if travels.is_empty() { (TURN, TURN) } else { (VANISH, APPEAR) };
        for figure in
            summary.captured.iter().chain(&summary.gone).chain(wraps.iter().map(|it| &it.0))
        {
            self.hide(figure, during(vanish.clone()));
        }
        let movers = travels.iter().map(|(figure, _)| self.shown.remove(figure)).collect_vec();
        for (sprite, (figure, by)) in movers.into_iter().zip(travels) {
            let Some(sprite) = sprite else { continue };
            let start = point(self.geometry, figure.anchor);
            let end = point(self.geometry, figure.anchor + *by);
            change(&mut self.all[sprite].places, during(TRAVEL), &start, &end);
            self.shown.insert(figure.moved(*by), sprite);
        }
        let wrapped = wraps.iter().map(|(figure, by)| figure.moved(*by));
        for figure in summary.come.iter().cloned().chain(wrapped) {
            self.show(figure, during(appear.clone()));
        }
    }

    fn hide(&mut self, figure: &Figure, time: Range<f64>) {
        if let Some(sprite) = self.shown.remove(figure) {
            change(&mut self.all[sprite].sizes, time, "1", "0");
            self.hidden.insert(figure.clone(), sprite);
        }
    }

    fn show(&mut self, figure: Figure, time: Range<f64>) {
        let is_free =
            |sprite: &usize| self.all[*sprite].sizes.last().is_some_and(|key| key.0 <= time.start);
        let sprite = self.hidden.remove(&figure).filter(is_free).unwrap_or_else(|| {
            self.all.push(Sprite::new(figure.clone(), true));
            self.all.len() - 1
        });
        change(&mut self.all[sprite].sizes, time, "0", "1");
        self.shown.insert(figure, sprite);
    }

    /// An element for each sprite. Those that travel come last, to pass over the others.
    pub fn write(&self, artwork: &mut Artwork, clock: Clock) -> String {
        let sprites = self.all.iter().ordered_by(|sprite| !sprite.places.is_empty());
        sprites.map(|sprite| sprite.write(artwork, clock, self.geometry)).collect()
    }
}

impl Sprite {
    fn new(first: Figure, starts_hidden: bool) -> Self {
        Self { first, starts_hidden, places: Track::new(), sizes: Track::new() }
    }

    /// A viewer that does not animate shows the first position.
    fn write(&self, artwork: &mut Artwork, clock: Clock, geometry: Geometry) -> String {
        let id = artwork.figure(&self.first.outline);
        if self.places.is_empty() && self.sizes.is_empty() {
            return artwork.place(&id, self.first.anchor);
        }
        format!(
            "<g transform=\"translate({})\">{}<use href=\"#{id}\"{}>{}</use></g>\n",
            point(geometry, self.first.anchor),
            clock.glide(TRANSLATION, &self.places),
            if self.starts_hidden { r#" transform="scale(0)""# } else { "" },
            clock.glide(SCALE, &self.sizes),
        )
    }
}

fn change(track: &mut Track, time: Range<f64>, from: &str, to: &str) {
    track.extend([(time.start, from.into()), (time.end, to.into())]);
}

fn point(geometry: Geometry, cell: Cell) -> String {
    Point::middle(geometry.lattice, cell).to_string()
}
