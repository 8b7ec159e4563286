//! Tells rows from titles and comments, and both from a row with a slip of the hand in it.

use itertools::Itertools;

use super::{Cells, GridReader, Size};

/// How many characters of a line are enough to judge it by.
const SAMPLE: usize = 400;
/// How comments start in level files, unless these are glyphs.
pub(super) const COMMENT_SIGNS: [char; 3] = [';', '/', '%'];

/// What a line that is no row may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stray {
    Prose,
    Doubtful,
    DamagedRow,
}

/// How much of a line is glyphs, not counting its spaces.
#[derive(Default)]
pub(super) struct Survey {
    pub known: usize,
    pub unknown: usize,
    /// The glyphs before the first unknown character.
    leading: usize,
}

impl GridReader<'_> {
    /// Whether a line is made only of glyphs.
    pub fn is_row(&self, line: &str) -> bool {
        self.is_row_using(line, &mut Cells::default())
    }

    /// The same, leaving the cells in `scratch`.
    pub(super) fn is_row_using<'a>(&self, line: &'a str, scratch: &mut Cells<'a>) -> bool {
        scratch.truncate(0);
        scratch.recased = None;
        let line = line.trim();
        !line.is_empty()
            && !self.is_closing(line)
            && self.push_line(line, scratch).is_ok()
            && (scratch.recased.is_none() || !is_capitalised(line))
    }

    /// Whether a line is the one that ends the cases.
    pub fn is_closing(&self, line: &str) -> bool {
        self.surroundings
            .closing
            .is_some_and(|words| words.split_whitespace().eq(line.split_whitespace()))
    }

    /// Whether a line is a title, such as `Input 1`.
    pub fn is_title(&self, line: &str) -> bool {
        let (line, survey) = (line.trim(), self.survey(line));
        let is_text = has_word(line) || line.starts_with(COMMENT_SIGNS);
        (is_numbered(line) || is_text && survey.known < survey.unknown)
            && !self.is_row(line)
            && !self.is_closing(line)
    }

    /// Whether a line is a rule between levels, drawn with a dash that is also the blank tile.
    fn is_rule(&self, line: &str) -> bool {
        let is_blank = |dash| {
            self.legend.word(dash).is_some_and(|entry| Some(entry.tile) == self.legend.glyphs.blank)
        };
        let line = line.trim();
        line.len() >= 3
            && ["-", "_"]
                .into_iter()
                .any(|dash| line.trim_start_matches(dash).is_empty() && is_blank(dash))
    }

    /// Judges a line that `skip` meets, given whether there is a row right `above` it, and the
    /// `next` line. `None` if it starts a grid, whose `size` may be known.
    pub fn skipped(
        &self,
        line: &str,
        above: bool,
        next: &str,
        size: Option<Size>,
    ) -> Option<Stray> {
        let below = self.is_row(next);
        match size {
            Some(size)
                if self.is_frame_line(line, size.cols)
                    && !self.is_whole_grid(line.trim(), size) =>
            {
                return Some(Stray::Prose);
            }
            Some(size) if !self.is_row(line) && self.is_framed_row(line, size.cols) => return None,
            _ => {}
        }
        if self.is_row(line) {
            return (self.is_rule(line) && !above && !below).then_some(Stray::Prose);
        }
        Some(match self.stray(line, above, below) {
            _ if is_banner(line) && !(above && below) => Stray::Prose,
            _ if self.is_run_length(line, above || !next.trim().is_empty()) => Stray::DamagedRow,
            Stray::Prose if !below && self.is_other_level(line, next) => Stray::Doubtful,
            Stray::Prose if size.is_some_and(|size| self.holds_grid(line, size)) => Stray::Doubtful,
            Stray::Prose if size.is_none() => self.labelled_row(line),
            stray => stray,
        })
    }

    /// Judges prose by its words that are all glyphs: with three different ones, as in `#@$.# easy`,
    /// they may be a level of one row.
    fn labelled_row(&self, line: &str) -> Stray {
        if self.starts_comment(line.trim_start()) {
            return Stray::Prose;
        }
        let words = sample(line).split_whitespace().collect_vec();
        let is_cells = |word: &str| self.is_row(word) && word.parse::<f64>().is_err();
        let runs = words.chunk_by(|a, b| is_cells(a) == is_cells(b)).enumerate();
        let mut verdicts = runs.filter(|(_, run)| is_cells(run[0])).filter_map(|(place, run)| {
            let glyphs = run.iter().flat_map(|word| word.chars()).unique().collect_vec();
            match (place, glyphs.iter().filter(|it| !it.is_alphanumeric()).count()) {
                (0, 3..) => Some(Stray::DamagedRow),
                (0, 1..) if glyphs.len() >= 3 => Some(Stray::Doubtful),
                (_, 3..) => Some(Stray::Doubtful),
                _ => None,
            }
        });
        verdicts.next().unwrap_or(Stray::Prose)
    }

    /// Whether a line starts with a comment sign that is no glyph. Other puzzles have `#` for a wall,
    /// so that needs a space or a letter after it.
    fn starts_comment(&self, line: &str) -> bool {
        let mut signs = line.chars();
        match signs.next().filter(|&it| !self.is_glyph(it)) {
            Some('#') => {
                signs.next().is_some_and(|it| it == ' ' || it.is_alphabetic() && !self.is_glyph(it))
            }
            first => first.is_some_and(|it| COMMENT_SIGNS.contains(&it)),
        }
    }

    /// Judges a line that is no row, given whether there are rows right `above` and `below` it.
    pub fn stray(&self, line: &str, above: bool, below: bool) -> Stray {
        let (line, touches) = (line.trim(), above || below);
        let Survey { known, unknown, leading } = self.survey(line);
        let is_number = |text: &str| text.trim().parse::<u32>().is_ok();
        if is_numbered(line)
            || known == 0 && is_number(line)
            || !above && line.strip_prefix('#').is_some_and(is_number)
        {
            return Stray::Prose;
        }
        if leading == 0 && self.starts_comment(line) {
            return match touches && unknown == 1 && known > 0 {
                true if above && below => Stray::DamagedRow,
                true => Stray::Doubtful,
                false => Stray::Prose,
            };
        }
        let is_mostly_glyphs = known > 0 && known >= unknown;
        let is_framed = leading > 0 && line.chars().next() == line.chars().next_back();
        let starts_as_row = leading > 1 || is_framed;
        if is_mostly_glyphs && (touches || self.style.inline) || starts_as_row && above {
            Stray::DamagedRow
        } else if is_mostly_glyphs && !has_word(line)
            || starts_as_row && below
            || unknown == 1 && touches
        {
            Stray::Doubtful
        } else {
            Stray::Prose
        }
    }

    /// Letters in the other case count as glyphs, unless they spell a capitalised word.
    pub(super) fn survey(&self, line: &str) -> Survey {
        let (line, mut survey) = (sample(line), Survey::default());
        let is_prose = is_capitalised(line);
        for word in line.split_whitespace() {
            let is_cell = self.legend.word(word).is_some_and(|entry| !entry.is_recased);
            for (glyph, entry) in self.legend.split(word) {
                let is_known = is_cell
                    || self.may_be_glyph(glyph)
                    || entry.is_some_and(|entry| !(entry.is_recased && is_prose));
                survey.known += usize::from(is_known);
                survey.unknown += usize::from(!is_known);
                survey.leading += usize::from(survey.unknown == 0);
            }
        }
        survey
    }

    /// Whether this is a stray byte, and the spec has glyphs that other encodings spell otherwise.
    fn may_be_glyph(&self, text: &str) -> bool {
        text.starts_with(char::REPLACEMENT_CHARACTER) && !self.legend.glyphs.is_ascii
    }
}

pub(super) fn sample(line: &str) -> &str {
    let line = line.trim_start();
    &line[..line.floor_char_boundary(SAMPLE)]
}

/// Whether a line starts with a word such as `Easy`.
fn is_capitalised(line: &str) -> bool {
    let mut letters = sample(line).chars().take_while(|&c| c != ' ' && c != ':');
    letters.next().is_some_and(char::is_uppercase)
        && letters.clone().count() >= 2
        && letters.all(char::is_lowercase)
}

/// Whether a line has three letters together that are not all the same, or two in a script
/// without capitals, whose words are shorter.
pub(super) fn has_word(line: &str) -> bool {
    sample(line).split(|c: char| !c.is_alphabetic()).any(|word| {
        let is_caseless = !word.contains(|c: char| c.is_lowercase() || c.is_uppercase());
        word.chars().count() >= if is_caseless { 2 } else { 3 } && !word.chars().all_equal()
    })
}

/// Whether a line is words and then a number, such as `LEVEL 12` or `Case #3:`.
fn is_numbered(line: &str) -> bool {
    sample(line).rsplit_once(' ').is_some_and(|(words, number)| {
        number.trim_matches(['#', ':']).parse::<u32>().is_ok()
            && has_word(words)
            && words.chars().all(|c| c.is_alphabetic() || c == ' ')
    })
}

/// Whether a line is a number or words between two strokes, such as `--- 3 ---`.
fn is_banner(line: &str) -> bool {
    let inner = line.trim().trim_matches(['-', '_', '=', '*', '~']);
    let is_title = inner.trim().parse::<u32>().is_ok() || has_word(inner);
    inner.starts_with(' ') && inner.ends_with(' ') && is_title
}
