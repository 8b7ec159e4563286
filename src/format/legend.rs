use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::diagnostic::quoted;
use crate::grid::{Kind, Tile};
use crate::model::Model;

/// What each glyph stands for in one case.
pub struct Legend<'m> {
    model: &'m Model,
    /// The glyphs that are one ASCII character and start no longer one.
    ascii: [Option<Entry>; 128],
    numbers: Vec<(Kind, RangeInclusive<i64>)>,
}

/// One cell as read.
#[derive(Clone, Copy)]
pub struct Entry {
    pub tile: Tile,
    /// Its place among the model's glyphs; a number of a family has none.
    pub glyph: Option<u16>,
}

impl<'m> Legend<'m> {
    pub fn new(model: &'m Model, numbers: Vec<(Kind, RangeInclusive<i64>)>) -> Self {
        let mut legend = Self { model, ascii: [None; 128], numbers };
        let by_length = legend.entries().sorted_by_key(|(text, _)| text.len());
        for (text, entry) in by_length.filter(|(text, _)| text.as_bytes()[0].is_ascii()) {
            legend.ascii[usize::from(text.as_bytes()[0])] = (text.len() == 1).then_some(entry);
        }
        legend
    }

    fn entries(&self) -> impl Iterator<Item = (&'m str, Entry)> + use<'m> {
        let glyphs = self.model.glyphs.iter().zip(0..=u16::MAX);
        glyphs.map(|(glyph, place)| {
            (glyph.text.as_str(), Entry { tile: glyph.tile, glyph: Some(place) })
        })
    }

    /// The tile whose glyph is a space.
    pub fn space(&self) -> Option<Entry> {
        self.ascii[usize::from(b' ')]
    }

    /// The cell that a whole word stands for.
    pub fn word(&self, word: &str) -> Option<Entry> {
        self.entries()
            .find(|(text, _)| *text == word)
            .map(|(_, entry)| entry)
            .or_else(|| self.number(word))
    }

    fn number(&self, word: &str) -> Option<Entry> {
        let value = word.parse().ok()?;
        let (kind, _) = self.numbers.iter().find(|(_, values)| values.contains(&value))?;
        Some(Entry { tile: Tile::new(*kind, value), glyph: None })
    }

    /// Appends a run of glyphs, taking the longest each time. Fails at a character that starts none.
    pub fn run<'t>(&self, mut text: &'t str, cells: &mut Vec<Entry>) -> Result<(), &'t str> {
        while let Some(character) = text.chars().next() {
            let first = &text[..character.len_utf8()];
            let quick =
                self.ascii.get(character as usize).copied().flatten().map(|entry| (first, entry));
            let longest = || {
                self.entries()
                    .filter(|(glyph, _)| text.starts_with(glyph))
                    .max_by_key(|(glyph, _)| glyph.len())
            };
            let (glyph, entry) = quick
                .or_else(longest)
                .or_else(|| Some((first, self.number(first)?)))
                .ok_or(first)?;
            cells.push(entry);
            text = &text[glyph.len()..];
        }
        Ok(())
    }

    /// The glyphs, for a message.
    pub fn describe(&self) -> String {
        let families =
            self.model.glyphs.chunk_by(|a, b| a.span == b.span).map(|family| match family {
                [first, .., last] => format!("{} to {}", quoted(&first.text), quoted(&last.text)),
                _ => quoted(&family[0].text),
            });
        let numbers = self
            .numbers
            .iter()
            .map(|(_, values)| format!("{} to {}", values.start(), values.end()));
        families.chain(numbers).take(20).join(", ")
    }
}
