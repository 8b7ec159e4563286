//! Collections with a whole grid on each line, and remarks beside it: a number, a rating or a comment.

use super::prose::COMMENT_SIGNS;
use super::{Cursor, GridReader, Size};

impl GridReader<'_> {
    /// Whether a word is a whole grid, and could not be just its first row.
    pub fn is_whole_grid(&self, word: &str, size: Size) -> bool {
        size.rows > 1 && word.len() >= size.area() && self.width(word) == Some(size.area())
    }

    /// Passes the remarks on the rest of a line, and returns whether a whole grid comes next. It fails
    /// at a word that may be a part of a grid, or one with a slip in it.
    pub fn pass_remarks(&self, cursor: &mut Cursor, size: Size) -> Option<bool> {
        loop {
            let mut ahead = *cursor;
            match ahead.word_on_line() {
                Some(word) if self.is_whole_grid(word, size) => return Some(true),
                Some(word) if !self.starts_remark(word) => {
                    let is_short_number = word.len() < size.cols && word.parse::<f64>().is_ok();
                    let is_data = self.is_row(word) || self.is_like_grid(word, size);
                    (is_short_number || !is_data).then_some(())?;
                    *cursor = ahead;
                }
                _ => {
                    cursor.line();
                    return Some(false);
                }
            }
        }
    }

    fn starts_remark(&self, word: &str) -> bool {
        word.starts_with(|sign| {
            (sign == '#' || COMMENT_SIGNS.contains(&sign)) && !self.is_glyph(sign)
        })
    }

    /// Whether a line that is no comment may be a whole grid in other glyphs.
    pub(super) fn holds_grid(&self, line: &str, size: Size) -> bool {
        let mut words = line.split_whitespace().take_while(|word| !self.starts_remark(word));
        words.any(|word| self.is_like_grid(word, size))
    }

    /// Whether a word is about as long as the grid, with at least a row's worth of glyphs.
    fn is_like_grid(&self, word: &str, size: Size) -> bool {
        let glyphs = || self.legend.split(word).take(2 * size.area() + 2);
        let (length, known) = (glyphs().count(), glyphs().filter(|it| it.1.is_some()).count());
        4 * length > 3 * size.area() && (known >= size.cols || length == size.area() && known > 0)
    }
}
