//! Levels in a notation that the spec does not have. They are never read, only noticed, so that
//! `skip` does not take them for comments.

use itertools::Itertools;

use super::GridReader;
use super::prose::{COMMENT_SIGNS, has_word, sample};

/// The widest row of letters. Longer runs are more likely a saved solution, wrapped at a margin.
const WIDEST: usize = 40;

impl GridReader<'_> {
    /// The glyphs that have a count before them, if a line is mostly glyphs and counts, as in `7#`.
    pub fn counted_glyphs<'t>(&self, line: &'t str) -> Vec<&'t str> {
        let line = sample(line).trim_end();
        let is_digit = |c: char| c.is_ascii_digit();
        if !line.contains(is_digit) || line.starts_with(COMMENT_SIGNS) || has_word(line) {
            return Vec::new();
        }
        let rest = self.survey(&line.replace(|c| is_digit(c) || "|()".contains(c), ""));
        if rest.known <= rest.unknown || self.survey("0 1 2 3 4 5 6 7 8 9").known > 0 {
            return Vec::new();
        }
        let runs = line.split(is_digit).skip(1);
        let firsts = runs.filter_map(|run| self.legend.first(run.trim_start_matches('(')));
        firsts.filter_map(|(glyph, entry, _)| entry.and(Some(glyph))).collect()
    }

    /// Whether a line is surely run-length encoded. `12.`, `1-2` and `12B` are titles, so it takes
    /// a `|` between rows, or some other sign in a line that `has_neighbour`.
    pub(super) fn is_run_length(&self, line: &str, has_neighbour: bool) -> bool {
        let is_in_titles = |c: char| c.is_alphabetic() || ".-_ ".contains(c);
        let has_rows = || sample(line).contains('|') && !sample(line).contains(" | ");
        let is_sure = |glyph: &str| has_neighbour && !glyph.starts_with(is_in_titles) || has_rows();
        self.counted_glyphs(line).into_iter().any(is_sure)
    }

    /// Whether a line starts something with the shape of a level, in whatever glyphs.
    pub(super) fn is_other_level(&self, line: &str, next: &str) -> bool {
        let line = sample(line).trim_end();
        let (front, back) = line.split_at(line.floor_char_boundary(line.len() / 2));
        are_rows([line, sample(next).trim_end()]) || self.style.inline && are_rows([front, back])
    }
}

/// Rows are about as long as one another and repeat a few signs, and they spell no sentence.
fn are_rows(lines: [&str; 2]) -> bool {
    let [upper, lower] = lines.map(|line| line.chars().count());
    let (short, long) = (upper.min(lower), upper.max(lower));
    let is_label = |line: &&str| line.starts_with(COMMENT_SIGNS) || line.contains(':');
    if short < 3 || long >= 2 * short || lines.iter().any(is_label) {
        return false;
    }
    let is_block = long - short <= 1 && long <= WIDEST && !lines.concat().contains(' ');
    let signs = lines.concat().replace(' ', "");
    (is_block || !lines.into_iter().any(has_word))
        && (2..=signs.chars().count() / 2).contains(&signs.chars().unique().count())
}
