//! Lays an input out as `validate` wants it.

use crate::format::{Grid, Legend};
use crate::grid::Lattice;
use crate::model::{GridStyle, Side};

#[derive(Default)]
pub struct Page {
    pub text: String,
    /// Within `line { }`: where that began.
    line_start: Option<usize>,
    /// Whether that line is one word, of letters that a loop reads.
    is_in_word: bool,
    /// Whether an empty line must end the last grid, if anything follows it.
    owes_gap: bool,
    /// Where the last FEN ends.
    fen_end: usize,
}

impl Page {
    /// Writes what is a line by itself, unless it is within `line { }`.
    pub fn line(&mut self, line: &str) {
        self.pay_gap();
        if !self.is_in_word && self.line_start.is_some_and(|start| start < self.text.len()) {
            self.text.push(' ');
        }
        self.text += line;
        self.text.extend(self.line_start.is_none().then_some('\n'));
    }

    /// The same, but on the line of a FEN that has just been written.
    pub fn after_position(&mut self, word: &str) {
        if self.fen_end == self.text.len() && self.text.ends_with('\n') {
            self.text.pop();
            self.text.push(' ');
        }
        self.line(word);
    }

    pub fn open_line(&mut self) {
        self.line_start = Some(self.text.len() + usize::from(self.owes_gap));
    }

    pub fn close_line(&mut self) {
        (self.line_start, self.owes_gap) = (None, false);
        self.text.push('\n');
    }

    /// Returns whether it could, which within `line { }` it cannot.
    pub fn open_word(&mut self) -> bool {
        self.is_in_word = self.line_start.is_none();
        if self.is_in_word {
            self.open_line();
        }
        self.is_in_word
    }

    /// A word of no letters takes no line.
    pub fn close_word(&mut self) {
        let has_letters = self.line_start.take().is_some_and(|start| start < self.text.len());
        self.text.extend(has_letters.then_some('\n'));
        self.is_in_word = false;
    }

    fn pay_gap(&mut self) {
        self.text.extend(std::mem::take(&mut self.owes_gap).then_some('\n'));
    }

    /// Fails if some cell has no glyph.
    pub fn grid(
        &mut self,
        grid: &Grid,
        legend: &Legend,
        style: GridStyle,
        is_measured: bool,
        mover: Side,
    ) -> Option<()> {
        if let Some(fen) = style.fen {
            self.line(&legend.fen(grid, fen, mover)?);
            self.fen_end = self.text.len();
            return Some(());
        }
        if style.drawn || grid.geometry.lattice == Lattice::Hex && !style.inline {
            legend.picture(grid, style.drawn)?.lines().for_each(|line| self.line(line));
            self.owes_gap = is_measured;
            return Some(());
        }
        let is_spaced = style.spaced || legend.has_long_numbers();
        let width = if style.inline { grid.squares.len() } else { grid.geometry.cols as usize };
        let is_on_one_line = style.inline || self.line_start.is_some();
        let is_space = |square| legend.spell(square, true).as_deref() == Some(" ");
        // A last column of nothing but spaces would be trimmed away.
        let is_ragged =
            is_measured && grid.squares.chunks(width).all(|row| row.last().is_some_and(is_space));
        let mut line = String::new();
        for row in grid.squares.chunks(width) {
            // A row of nothing but spaces would be an empty line.
            let is_faint = is_spaced || is_on_one_line || is_ragged || row.iter().all(is_space);
            line.clear();
            for square in row {
                line.extend((is_spaced && !line.is_empty()).then_some(' '));
                line += &legend
                    .spell(square, !is_faint)
                    .or_else(|| legend.spell(square, !is_spaced))?;
            }
            self.line(if is_measured && !is_on_one_line { line.trim_end() } else { &line });
        }
        self.owes_gap = is_measured && !is_on_one_line;
        Some(())
    }
}
