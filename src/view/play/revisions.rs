//! Undo and redo of what is more than one further move: an erasure, a stroke, a jotting.

use crate::diagnostic::Result;
use crate::engine::Move;

use super::key::Key;
use super::paper::Jottings;
use super::player::Player;

/// How a case has stood.
#[derive(PartialEq)]
pub struct Revision {
    moves: Vec<Move>,
    jottings: Jottings,
}

/// Each has the number of moves that are made when its turn comes. In between, single moves are undone or redone.
#[derive(Default)]
pub struct Revisions {
    past: Vec<(Revision, usize)>,
    future: Vec<(Revision, usize)>,
    /// Whether the last of the past is that of the stroke at hand.
    is_in_stroke: bool,
}

impl Player<'_> {
    pub(super) fn revision(&self) -> Revision {
        Revision { moves: self.round.moves(), jottings: self.jottings.clone() }
    }

    /// Keeps a way back to how the case stood before a key. Returns whether the key changed it.
    pub(super) fn note_change(&mut self, before: Revision, key: Key) -> bool {
        let is_paper = self.paper.is_some() || matches!(key, Key::Side(..) | Key::Trace(..));
        let now = self.revision();
        let Revisions { past, future, is_in_stroke } = &mut self.revisions;
        *is_in_stroke &= matches!(key, Key::Sweep(_) | Key::Trace(..));
        let is_travel = matches!(key, Key::Char('u' | 'z' | 'r') | Key::Seek(_))
            || matches!(key, Key::Char('R') | Key::Restart) && !is_paper;
        if now == before || is_travel {
            return now != before;
        }
        future.clear();
        while past.pop_if(|it| it.1 > before.moves.len()).is_some() {}
        match past.last_mut() {
            Some(last) if *is_in_stroke => last.1 = now.moves.len(),
            _ if !is_paper && now.moves.starts_with(&before.moves) => {}
            _ => past.push((before, now.moves.len())),
        }
        *is_in_stroke = is_paper;
        true
    }

    /// Returns whether a revision was due, back or forth.
    pub(super) fn revise(&mut self, is_back: bool) -> Result<bool> {
        let (now, Revisions { past, future, .. }) = (self.revision(), &mut self.revisions);
        let (from, to) = if is_back { (past, future) } else { (future, past) };
        let Some((wanted, _)) = from.pop_if(|it| it.1 == now.moves.len()) else { return Ok(false) };
        let shared = now.moves.iter().zip(&wanted.moves).take_while(|(a, b)| a == b).count();
        to.push((now, wanted.moves.len()));
        self.round.rewind(shared);
        wanted.moves.into_iter().skip(shared).try_for_each(|it| self.round.make(it))?;
        self.jottings = wanted.jottings;
        self.picker.release(&mut self.round.game).map(|()| true)
    }
}
