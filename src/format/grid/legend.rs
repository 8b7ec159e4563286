use std::ops::RangeInclusive;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::diagnostic::quoted;
use crate::grid::{Kind, Tile};

use super::Cells;
use super::glyphs::{EMOJI_SELECTOR, Entry, Glyphs, Laid};

/// The most glyphs that a message lists.
const LISTED: usize = 20;

/// What each glyph stands for in one case, whose input may set the ranges of the families.
#[derive(Clone)]
pub struct Legend<'g> {
    pub glyphs: &'g Glyphs<'g>,
    pub numbers: SmallVec<[(Family, RangeInclusive<i64>); 2]>,
    /// The values that each mark in a hole may have.
    pub holes: Vec<(usize, RangeInclusive<i64>)>,
}

/// The tiles of one kind, or the marks of one declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Tiles(Kind),
    Marks(usize),
}

/// What some short words stand for. Most large grids have few different ones.
#[derive(Default)]
pub struct RecentWords([Option<(u64, Entry)>; 32]);

impl RecentWords {
    #[inline]
    pub fn entry(&mut self, word: &str, legend: &Legend) -> Option<Entry> {
        if word.len() >= size_of::<u64>() {
            return legend.word(word);
        }
        let key = word.bytes().fold(1, |key, byte| key << 8 | u64::from(byte));
        let slot = &mut self.0[(key + (key >> 8) * 10) as usize % 32];
        if slot.is_none_or(|it| it.0 != key) {
            *slot = legend.word(word).map(|entry| (key, entry));
        }
        slot.map(|it| it.1)
    }
}

impl Family {
    pub fn kind(self) -> Option<Kind> {
        if let Self::Tiles(kind) = self { Some(kind) } else { None }
    }
}

impl Legend<'_> {
    /// Whether some number is more than a digit, or stands in a hole, so that only spaces can part the cells.
    pub fn has_long_numbers(&self) -> bool {
        !self.holes.is_empty()
            || self.numbers.iter().any(|(_, values)| *values.start() < 0 || *values.end() > 9)
    }

    /// The cell that a whole word stands for.
    pub fn word(&self, word: &str) -> Option<Entry> {
        let Glyphs { exact, recased, .. } = self.glyphs;
        let word = word.trim_end_matches(EMOJI_SELECTOR);
        let known = exact.get(word).or_else(|| self.number(word));
        known.or_else(|| self.patterned(word)).or_else(|| recased.get(word))
    }

    fn patterned(&self, word: &str) -> Option<Entry> {
        self.glyphs.patterns().iter().zip(0..).find_map(|(pattern, place)| {
            let (mut rest, mut values) = (word, [Laid::EMPTY_HOLE; _]);
            for ((before, mark), value) in pattern.holes.iter().zip(&mut values) {
                rest = rest.strip_prefix(before)?;
                (*value, rest) = self.filling(*mark, rest).unwrap_or((*value, rest));
            }
            let entry = Entry {
                tile: pattern.glyph.tile,
                laid: Laid::Pattern(place, values),
                is_recased: false,
            };
            (rest == pattern.ending).then_some(entry)
        })
    }

    /// The value of a mark that some text starts with, and the rest of the text.
    fn filling<'t>(&self, mark: usize, text: &'t str) -> Option<(i32, &'t str)> {
        let (letters, values) =
            (&self.glyphs.model.marks[mark].glyphs, self.holes.iter().find(|it| it.0 == mark)?);
        if !letters.is_empty() {
            return letters
                .iter()
                .find_map(|it| Some((it.marks[0].value as i32, text.strip_prefix(&it.text)?)));
        }
        let digits = text.strip_prefix('-').filter(|_| *values.1.start() < 0).unwrap_or(text);
        let rest = digits.trim_start_matches(|it: char| it.is_ascii_digit());
        let value: i32 = text[..text.len() - rest.len()].parse().ok()?;
        (values.1.contains(&i64::from(value)) && value != Laid::EMPTY_HOLE).then_some((value, rest))
    }

    /// Long numbers may be padded with zeros, to line up in columns.
    fn number(&self, word: &str) -> Option<Entry> {
        let value = (word.len() == 1 || self.has_long_numbers()).then(|| word.parse().ok())??;
        match self.numbers.iter().find(|(_, values)| values.contains(&value)) {
            Some(&(Family::Tiles(kind), _)) => {
                Some(Entry { tile: Tile::new(kind, value), laid: Laid::Nothing, is_recased: false })
            }
            Some(&(Family::Marks(mark), _)) => {
                let laid = Laid::Number { mark: mark as u32, value };
                Some(Entry { tile: self.glyphs.blank.unwrap_or_default(), laid, is_recased: false })
            }
            None => self.glyphs.exact.get(itoa::Buffer::new().format(value)),
        }
    }

    /// Splits a run into its glyphs, the longest each time. An unknown character has no entry.
    pub(super) fn split<'t>(
        &self,
        mut run: &'t str,
    ) -> impl Iterator<Item = (&'t str, Option<Entry>)> {
        std::iter::from_fn(move || {
            let (glyph, entry, rest) = self.first(run)?;
            run = rest;
            Some((glyph, entry))
        })
    }

    /// The first glyph of a run, what it stands for, and the rest of the run.
    pub(super) fn first<'t>(&self, run: &'t str) -> Option<(&'t str, Option<Entry>, &'t str)> {
        let character = &run[..run.chars().next()?.len_utf8()];
        let known = (self.patterned(run).map(|entry| (run, entry)))
            .or_else(|| self.glyphs.exact.first(run))
            .or_else(|| Some((character, self.number(character)?)))
            .or_else(|| self.glyphs.recased.first(run));
        let glyph = known.map_or(character, |(glyph, _)| glyph);
        let rest = run[glyph.len()..].trim_start_matches(EMOJI_SELECTOR);
        Some((glyph, known.map(|(_, entry)| entry), rest))
    }

    /// Appends one row of a FEN, and counts its cells. Fails with the first glyph that is unknown.
    pub fn push_rank<'t>(
        &self,
        mut rank: &'t str,
        cells: &mut Cells<'t>,
    ) -> Result<usize, &'t str> {
        let before = cells.len();
        while !rank.is_empty() && !cells.is_over_limit() {
            let (glyphs, rest) =
                rank.split_at(rank.find(|it: char| it.is_ascii_digit()).unwrap_or(rank.len()));
            cells.push_run(glyphs, self)?;
            rank = rest.trim_start_matches(|it: char| it.is_ascii_digit());
            let digits = &rest[..rest.len() - rank.len()];
            if !digits.is_empty() {
                let (count, tile) =
                    digits.parse::<u16>().ok().zip(self.glyphs.blank).ok_or(digits)?;
                cells.pad(
                    cells.len() + usize::from(count),
                    Entry { tile, laid: Laid::Nothing, is_recased: false },
                );
            }
        }
        Ok(cells.len() - before)
    }

    /// Whether a line may start with a FEN.
    pub fn starts_fen(&self, line: &str) -> bool {
        let word = line.split_whitespace().next().unwrap_or_default();
        word.trim_start_matches('/').contains('/')
            || !word.is_empty()
                && self.push_rank(word, &mut Cells::default()).is_ok_and(|it| it > 1)
    }

    /// The glyphs, for a message.
    pub fn describe(&self) -> String {
        let written =
            self.glyphs.all.chunk_by(|a, b| a.span == b.span).map(|family| match family {
                [first, .., last] => format!("{} to {}", quoted(&first.text), quoted(&last.text)),
                _ if family[0].text == " " => "a space".into(),
                _ => family.iter().map(|glyph| quoted(&glyph.text)).join(", "),
            });
        let numbers = self.numbers.iter().filter(|(_, values)| !values.is_empty());
        let numbers = numbers.map(|(_, values)| {
            match *values == Tile::VALUES || *values.start() == i64::MIN {
                true => "numbers".into(),
                false => format!("`{}` to `{}`", values.start(), values.end()),
            }
        });
        let patterns = self.glyphs.patterns().iter().map(|it| quoted(&it.glyph.text));
        let holes = self.holes.iter().map(|(mark, values)| {
            let name = self.glyphs.model.marks[*mark].name.text();
            format!("with {name} from {} to {}", values.start(), values.end())
        });
        let mut all = written.chain(numbers).chain(patterns).chain(holes);
        let listed = all.by_ref().take(LISTED).join(", ");
        if all.next().is_some() { listed + ", …" } else { listed }
    }
}
