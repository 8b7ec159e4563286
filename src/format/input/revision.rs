//! Carries a change over to an input as a person wrote it, so that its titles, comments and layout stay.
//!
//! People lay grids out in many ways. So each way is tried, and the result is read again to see whether it was that one.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::{Result, Source};
use crate::model::Model;

use super::{Grid, Passage, Sheet, Sketch, Square, read_keeping, sketch};

/// The text of a grid with some cells respelled, if it is laid out in one certain way.
type Layout = fn(&Respelling) -> Option<String>;
const LAYOUTS: [Layout; 5] = [
    |it| it.by_places(it.glyphs()),
    |it| it.by_places(it.places(|text| text.chars().next().map(char::len_utf8))),
    |it| it.by_places(it.places(|text| text.split_whitespace().next().map(str::len))),
    |it| it.by_lines(0),
    |it| {
        it.by_lines(
            it.text
                .lines()
                .map(|it| it.chars().take_while(|it| it.is_whitespace()).count())
                .min()?,
        )
    },
];

struct Version<'a> {
    text: &'a str,
    sketch: Sketch,
    /// For each sheet.
    passages: Vec<Vec<Passage>>,
}

struct Respelling<'a> {
    model: &'a Model,
    text: &'a str,
    old: &'a Grid,
    new: &'a Grid,
}

/// A text that says what `wanted` does, and is as like the `original` as can be.
pub fn revise(model: &Arc<Model>, original: &Source, wanted: &str) -> String {
    let source = Source::new(original.name(), wanted);
    let (Ok(old), Ok(new)) = (Version::read(model, original), Version::read(model, &source)) else {
        return wanted.into();
    };
    // What follows the last case may be its title.
    let ends = [old.text.trim_end().len(), old.end_of_cases()].into_iter().dedup();
    let layouts = LAYOUTS.into_iter().map(Some).chain([None]);
    let tries = layouts.cartesian_product(ends);
    let mut texts = tries.filter_map(|(layout, end)| old.turned_into(&new, model, layout, end));
    let is_right =
        |text: &String| sketch(model, &Source::new("", text)).is_ok_and(|it| it == new.sketch);
    texts.find(is_right).unwrap_or_else(|| wanted.into())
}

impl<'a> Version<'a> {
    fn read(model: &Arc<Model>, source: &'a Source) -> Result<Self> {
        let input = read_keeping(model, source, Some(&Sketch { sheets: vec![Sheet::default()] }))?;
        let sketch = input.sketch.unwrap_or_default();
        let mut passages = vec![Vec::new(); sketch.sheets.len()];
        input.passages.into_iter().for_each(|it| passages[it.sheet].push(it));
        Ok(Self { text: source.text(), sketch, passages })
    }

    fn extent(&self, sheet: usize) -> Option<Range<usize>> {
        let passages = self.passages.get(sheet)?;
        Some(passages.first()?.range.start..passages.last()?.range.end)
    }

    fn end_of_cases(&self) -> usize {
        self.extent(self.passages.len() - 1).map_or(0, |it| it.end)
    }

    /// Further cases go in at the `end`. Without a layout, a grid that differs is written anew.
    fn turned_into(
        &self,
        new: &Self,
        model: &Model,
        layout: Option<Layout>,
        end: usize,
    ) -> Option<String> {
        let mut edits = Vec::new();
        for (sheet, passages) in self.passages.iter().enumerate() {
            if passages.len() != new.passages.get(sheet)?.len() {
                edits.push((self.extent(sheet)?, new.text[new.extent(sheet)?].to_owned()));
                continue;
            }
            for (own, other) in passages.iter().zip(&new.passages[sheet]) {
                let (text, wanted) =
                    (&self.text[own.range.clone()], &new.text[other.range.clone()]);
                let text = match (self.grid(own).zip(new.grid(other)), layout) {
                    (Some((old, new)), _) if old == new => continue,
                    (Some((old, new)), Some(layout)) if old.geometry == new.geometry => {
                        layout(&Respelling { model, text, old, new })?
                    }
                    (None, _) if text.split_whitespace().eq(wanted.split_whitespace()) => continue,
                    _ => wanted.to_owned(),
                };
                edits.push((own.range.clone(), text));
            }
        }
        if new.passages.len() > self.passages.len() {
            let start = new.extent(self.passages.len() - 1)?.end;
            edits.push((end..end, new.text[start..new.end_of_cases()].to_owned()));
        }
        edits.sort_by_key(|it| it.0.start);
        let (mut text, mut done) = (String::new(), 0);
        for (range, new) in edits {
            text.extend([self.text.get(done..range.start)?, &new]);
            done = range.end;
        }
        Some(text + &self.text[done..])
    }

    fn grid(&self, passage: &Passage) -> Option<&Grid> {
        self.sketch.sheets[passage.sheet].grids.get(passage.grid?)
    }
}

impl Respelling<'_> {
    /// Where cells stand, given the length of the one with which some text starts. Spaces are passed over.
    fn places(&self, length: impl Fn(&str) -> Option<usize>) -> Vec<Range<usize>> {
        let mut places = Vec::<Range<usize>>::new();
        for (at, _) in self.text.char_indices().filter(|it| !it.1.is_whitespace()) {
            if places.last().is_none_or(|last| last.end <= at) {
                places.extend(length(&self.text[at..]).map(|length| at..at + length));
            }
        }
        places
    }

    /// What is no glyph may be a frame.
    fn glyphs(&self) -> Vec<Range<usize>> {
        self.places(|text| {
            let glyphs = self.model.glyphs.iter().filter(|it| text.starts_with(&it.text));
            let digit = text.starts_with(|it: char| it.is_ascii_digit()).then_some(1);
            glyphs.map(|it| it.text.len()).max().or(digit)
        })
    }

    /// Each cell that differs, with its new text. That is as the grid has it elsewhere, if it does.
    fn changes<'t>(
        &self,
        written: impl Fn(usize) -> Option<&'t str>,
    ) -> Option<Vec<(usize, String)>> {
        let spelling = |square: &Square| {
            let alike = self.old.squares.iter().positions(|it| it == square);
            let mut glyphs = self.model.glyphs.iter();
            let glyph =
                glyphs.find(|it| it.tile == square.tile && it.marks[..] == square.marks[..]);
            let known = alike.filter_map(&written).next().or(glyph.map(|it| it.text.as_str()));
            known.map(String::from).or(square.members().last().map(|it| it.1.to_string()))
        };
        let pairs = self.old.squares.iter().zip(&self.new.squares);
        let changed = pairs.positions(|(old, new)| old != new);
        changed.map(|index| Some((index, spelling(&self.new.squares[index])?))).collect()
    }

    fn by_places(&self, places: Vec<Range<usize>>) -> Option<String> {
        (places.len() == self.old.squares.len()).then_some(())?;
        let mut text = self.text.to_owned();
        for (index, glyph) in self.changes(|it| self.text.get(places[it].clone()))?.iter().rev() {
            text.replace_range(places[*index].clone(), glyph);
        }
        Some(text)
    }

    /// Where a space is a glyph, a row may stop short.
    fn by_lines(&self, margin: usize) -> Option<String> {
        let cols = self.old.geometry.cols as usize;
        let old = self
            .text
            .split('\n')
            .map(|it| it.split_inclusive(|_| true).collect_vec())
            .collect_vec();
        let changes = self.changes(|it| old.get(it / cols)?.get(margin + it % cols).copied())?;
        let mut lines = old.clone();
        for (index, glyph) in &changes {
            let (line, place) = (lines.get_mut(index / cols)?, margin + index % cols);
            line.resize(line.len().max(place + 1), " ");
            line[place] = glyph;
        }
        Some(lines.iter().map(|it| it.concat()).join("\n"))
    }
}
