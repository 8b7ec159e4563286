//! The figures of a replay, each with the record of where it goes and when it shows.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::Game;
use crate::grid::{Cell, Geometry};
use crate::view::figure::Figure;
use crate::view::step::Step;

use super::artwork::{Artwork, middle};
use super::clock::{Clock, SCALE, TRANSLATION, Track};

/// When things happen within one move.
const TRAVEL: Range<f64> = 0.05..0.55;
const VANISH: Range<f64> = 0.35..0.6;
const APPEAR: Range<f64> = 0.5..0.8;
/// With nothing to wait for, one tile turns into another at once.
const TURN: Range<f64> = 0.1..0.55;

pub struct Cast {
    geometry: Geometry,
    actors: Vec<Actor>,
    on_stage: FxHashMap<Figure, usize>,
    /// A figure that comes where a like one went is played by the same actor, so that a long
    /// replay does not grow an element for each.
    waiting: FxHashMap<Figure, usize>,
}

struct Actor {
    first: Figure,
    starts_hidden: bool,
    places: Track,
    sizes: Track,
}

impl Cast {
    pub fn new(game: &Game) -> Self {
        let geometry = game.puzzle.geometry();
        let figures = Figure::covering(game, geometry.cells());
        Self {
            geometry,
            on_stage: figures.iter().cloned().zip(0..).collect(),
            actors: figures.into_iter().map(|figure| Actor::new(figure, false)).collect(),
            waiting: FxHashMap::default(),
        }
    }

    /// Records the move in this place, from 0.
    pub fn perform(&mut self, place: usize, step: &Step) {
        let during = |part: Range<f64>| place as f64 + part.start..place as f64 + part.end;
        // What goes over a joined edge must not be seen to cross the whole board.
        let (travels, wraps): (Vec<_>, Vec<_>) = step
            .travels
            .iter()
            .partition(|(_, by)| self.geometry.shortest(*by) == *by || by.length() == 1);
        let (vanish, appear) = if travels.is_empty() { (TURN, TURN) } else { (VANISH, APPEAR) };
        for figure in step.captured.iter().chain(&step.gone).chain(wraps.iter().map(|it| &it.0)) {
            self.exit(figure, during(vanish.clone()));
        }
        let movers = travels.iter().map(|(figure, _)| self.on_stage.remove(figure)).collect_vec();
        for (actor, (figure, by)) in movers.into_iter().zip(travels) {
            let Some(actor) = actor else { continue };
            let start = point(figure.anchor);
            let end = point(figure.anchor + *by);
            change(&mut self.actors[actor].places, during(TRAVEL), &start, &end);
            self.on_stage.insert(figure.moved(*by), actor);
        }
        let wrapped = wraps.iter().map(|(figure, by)| figure.moved(*by));
        for figure in step.come.iter().cloned().chain(wrapped) {
            self.enter(figure, during(appear.clone()));
        }
    }

    fn exit(&mut self, figure: &Figure, time: Range<f64>) {
        if let Some(actor) = self.on_stage.remove(figure) {
            change(&mut self.actors[actor].sizes, time, "1", "0");
            self.waiting.insert(figure.clone(), actor);
        }
    }

    fn enter(&mut self, figure: Figure, time: Range<f64>) {
        let is_free =
            |actor: &usize| self.actors[*actor].sizes.last().is_some_and(|key| key.0 <= time.start);
        let actor = self.waiting.remove(&figure).filter(is_free).unwrap_or_else(|| {
            self.actors.push(Actor::new(figure.clone(), true));
            self.actors.len() - 1
        });
        change(&mut self.actors[actor].sizes, time, "0", "1");
        self.on_stage.insert(figure, actor);
    }

    /// An element for each actor. Those that travel come last, to pass over the others.
    pub fn write(&self, artwork: &mut Artwork, clock: Clock) -> String {
        let actors = self.actors.iter().sorted_by_key(|actor| !actor.places.is_empty());
        actors.map(|actor| actor.write(artwork, clock)).collect()
    }
}

impl Actor {
    fn new(first: Figure, starts_hidden: bool) -> Self {
        Self { first, starts_hidden, places: Track::new(), sizes: Track::new() }
    }

    /// A viewer that does not animate shows the first position.
    fn write(&self, artwork: &mut Artwork, clock: Clock) -> String {
        let id = artwork.figure(&self.first.outline);
        if self.places.is_empty() && self.sizes.is_empty() {
            return Artwork::place(&id, self.first.anchor);
        }
        format!(
            "<g transform=\"translate({})\">{}<use href=\"#{id}\"{}>{}</use></g>\n",
            point(self.first.anchor),
            clock.glide(TRANSLATION, &self.places),
            if self.starts_hidden { r#" transform="scale(0)""# } else { "" },
            clock.glide(SCALE, &self.sizes),
        )
    }
}

fn change(track: &mut Track, time: Range<f64>, from: &str, to: &str) {
    track.extend([(time.start, from.into()), (time.end, to.into())]);
}

fn point(cell: Cell) -> String {
    let (x, y) = middle(cell);
    format!("{x} {y}")
}
