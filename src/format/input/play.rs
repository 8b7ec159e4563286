//! The statements `moves` and `stipulation`.

use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::engine::Game;
use crate::format::answer::MoveList;
use crate::format::cursor::Cursor;
use crate::model::Stipulation;

use super::exact;
use super::reader::Reader;
use super::warnings::Strictness;

/// It stands for no moves, where an empty line would be overlooked.
pub const NO_MOVES: &str = "-";

impl<'m> Reader<'m> {
    pub fn moves(&mut self) -> Result<()> {
        if self.cursor.offset() == self.line_start {
            self.cursor.skip_space();
        }
        let (start, mut ahead) = (self.cursor, self.cursor);
        // Chess programs put this word between a FEN and its moves.
        let first = ahead.word_on_line().filter(|it| [NO_MOVES, "moves"].contains(it));
        self.cursor = first.map_or(start, |_| ahead);
        let text = if self.is_in_line { self.cursor.peek_line() } else { self.cursor.rest() };
        let puzzle = self.draft.clone().finish(&self.cursor.last_line())?;
        let mut game = Game::new(&puzzle);
        let place = self.cursor.span(if first == Some(NO_MOVES) { &text[..0] } else { text });
        let list = MoveList::read(&mut game, &place, u64::MAX)
            .map_err(|error| error.recoded(Code::WrongAnswer, Code::BadValue))?;
        let written = self.cursor.take(list.length).trim();
        if let Some(sketch) = &mut self.sketch {
            sketch.sheet(self.sheet).play.moves = Some(written.into());
        }
        self.draft.start_at(game);
        self.end_phrase(start, true)
    }

    pub fn stipulation(&mut self) -> Result<()> {
        let (start, mut ahead) = (self.cursor, self.cursor);
        let is_like_one = |word: &&str| {
            word.split_once('#').is_some_and(|(kind, n)| {
                kind.len() < 4
                    && kind.chars().all(char::is_alphabetic)
                    && n.starts_with(|it: char| it.is_ascii_digit())
            })
        };
        let Some(word) = ahead.word().filter(is_like_one) else { return Ok(()) };
        let stipulation = word.parse::<Stipulation>().map_err(|help| {
            Diagnostic::error(
                Code::BadValue,
                format!("{} is not a stipulation that qimen knows", quoted(word)),
            )
            .label(&ahead.span(word), "here")
            .help(help)
        })?;
        (self.cursor, self.draft.puzzle.stipulation) = (ahead, Some(stipulation));
        if let Some(sketch) = &mut self.sketch {
            sketch.sheet(self.sheet).play.stipulation = Some(stipulation);
        }
        self.end_phrase(start, true)
    }

    /// Holds what has been read since `start` to the exact format. It `may_join` the line before it.
    pub(super) fn end_phrase(&mut self, start: Cursor<'m>, may_join: bool) -> Result<()> {
        if self.warnings.strictness == Strictness::Exact
            && !self.is_in_line
            && self.cursor.offset() > start.offset()
        {
            self.cursor = exact::phrase(start, self.cursor, may_join)?;
        }
        Ok(())
    }
}
