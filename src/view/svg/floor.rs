//! The marks of a replay, each with the record of when it shows.

use rustc_hash::FxHashMap;

use crate::engine::Game;
use crate::grid::Cell;
use crate::model::Marking;
use crate::sorting::Ordered;
use crate::view::move_summary::MoveSummary;

use super::artwork::Artwork;
use super::clock::{Clock, OPACITY, Track};

/// How far into a move its marks change.
const MOMENT: f64 = 0.55;

/// Each track starts with how the mark stands at first.
pub struct Floor(FxHashMap<(Marking, Cell), Track>);

impl Floor {
    pub fn new(game: &Game) -> Self {
        let geometry = game.puzzle.geometry();
        let marks = game.position.marks.iter().enumerate().flat_map(|(mark, marks)| {
            marks.iter().map(move |(index, value)| (Marking { mark, value }, geometry.cell(index)))
        });
        Self(marks.map(|place| (place, vec![key(0.0, true)])).collect())
    }

    /// Records the move in this place, from 0.
    pub fn record(&mut self, place: usize, summary: &MoveSummary) {
        for &(cell, marking, is_gained) in &summary.marks {
            let track = self.0.entry((marking, cell)).or_insert_with(|| vec![key(0.0, false)]);
            track.push(key(place as f64 + MOMENT, is_gained));
        }
    }

    /// The symbols, which tiles hide, and the frames, which go over them.
    pub fn write(&self, artwork: &mut Artwork, clock: Clock) -> [String; 2] {
        let mut layers = [String::new(), String::new()];
        for (&(marking, cell), track) in self.0.iter().ordered_by(|it| it.0) {
            for (layer, id) in layers.iter_mut().zip(artwork.mark(marking)) {
                let placed = Artwork::place(&id, cell);
                *layer += &match clock.switch(OPACITY, track.clone()) {
                    changes if changes.is_empty() => placed,
                    changes => format!("<g opacity=\"{}\">{changes}{placed}</g>", track[0].1),
                };
            }
        }
        layers
    }
}

fn key(time: f64, shows: bool) -> (f64, String) {
    (time, u8::from(shows).to_string())
}
