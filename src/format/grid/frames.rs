//! The lines that people draw round the blocks of a grid, as in `1..|456|..9` over `---+---+---`.
//! They are told from cells by the size of the grid, so that must be known.

use super::{Cells, GridReader};

fn is_bar(sign: char) -> bool {
    matches!(sign, '|' | '!' | '│' | '┃' | '║')
}

fn is_stroke(sign: char) -> bool {
    matches!(sign, '-' | '=' | '*' | '_' | '+' | '\u{2500}'..='\u{257f}')
}

impl GridReader<'_> {
    /// Appends the cells of a line, less the bars between them. It fails unless they are all glyphs.
    pub(super) fn push_framed<'a>(&self, line: &'a str, cells: &mut Cells<'a>) -> Option<()> {
        let is_frame = |sign: char| is_bar(sign) && !self.is_glyph(sign);
        let is_apart = self.is_apart(line);
        for word in line.split(is_frame).flat_map(str::split_whitespace) {
            match is_apart {
                true => cells.push(word, self.legend.word(word)?),
                false => cells.push_run(word, &self.legend).ok()?,
            }
        }
        Some(())
    }

    /// Whether a line is a row of so many cells, with or without bars between them.
    pub fn is_framed_row(&self, line: &str, cols: usize) -> bool {
        let mut cells = Cells::default();
        !self.keeps_spaces() && self.push_framed(line, &mut cells).is_some() && cells.len() == cols
    }

    /// Whether a line is a rule across a grid with so many columns. One that may be a row is not,
    /// even in glyphs that the spec lacks, and neither is a row of dashes with one too few or many.
    pub fn is_frame_line(&self, line: &str, cols: usize) -> bool {
        let signs = || line.chars().filter(|sign| !sign.is_whitespace());
        if self.keeps_spaces()
            || !signs().all(|it| is_stroke(it) || is_bar(it) || ".:'".contains(it))
        {
            return false;
        }
        let (length, strokes) = (signs().count(), signs().filter(|&it| is_stroke(it)).count());
        let has_joints = signs().any(|it| (is_bar(it) || it == '+') && !self.is_glyph(it));
        let slack = usize::from(self.is_row(line));
        strokes >= 3
            && 3 * strokes > 2 * length
            && (has_joints || length.abs_diff(cols) > slack)
            && !self.is_framed_row(line, cols)
    }
}
