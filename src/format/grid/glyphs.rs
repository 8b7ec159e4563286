//! A spec's glyphs, indexed once for all the grids of an input.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::grid::{KindSet, Tile};
use crate::model::{Cells, Glyph, GlyphPattern, Layer, Members, Model, Part};
use crate::sorting::Ordered;

/// Asks for the emoji form of the character before it. Some keyboards add it and some do not.
pub const EMOJI_SELECTOR: char = '\u{fe0f}';

pub struct Glyphs<'m> {
    pub model: &'m Model,
    /// Whether these are for a grid of one family of marks.
    pub is_of_marks: bool,
    pub all: Vec<&'m Glyph>,
    /// The bytes that are a whole glyph, and start no longer one.
    pub bytes: [Option<Entry>; 256],
    pub has_marks: bool,
    pub is_ascii: bool,
    pub exact: Table,
    /// The glyphs in the other letter case, where that could be nothing else.
    pub recased: Table,
    pub blank: Option<Tile>,
    /// The kinds that no rule names, such as walls: nothing moves them, or moves onto them.
    pub scenery: KindSet,
    /// Those of each family of marks that has a grid of its own.
    of_marks: Vec<(usize, Self)>,
}

/// One cell as read.
#[derive(Clone, Copy)]
pub struct Entry {
    pub tile: Tile,
    pub laid: Laid,
    pub is_recased: bool,
}

/// The marks that a cell's text lays.
#[derive(Clone, Copy, PartialEq)]
pub enum Laid {
    Nothing,
    /// Those of the glyph in this place of `Glyphs::all`.
    Glyph(u32),
    Number {
        mark: u32,
        value: i64,
    },
    /// Those of the pattern in this place of `Model::glyph_patterns`, with what is in each hole.
    Pattern(u16, [i32; GlyphPattern::MAX_HOLES]),
}

impl Laid {
    pub const EMPTY_HOLE: i32 = i32::MIN;
}

pub struct Table {
    entries: FxHashMap<String, Entry>,
    /// For each first byte, the lengths of the glyphs that start with it, longest first.
    lengths: Vec<Vec<usize>>,
}

impl<'m> Glyphs<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self::of_board(model, model.glyphs.iter().collect())
    }

    /// These and each spare glyph that could be read as nothing else, if there is any such.
    pub fn with_spares(&self, model: &'m Model) -> Option<Self> {
        let has_numbers =
            model.kinds.iter().any(|kind| matches!(kind.members, Members::Numbers(_)))
                || model.numbered_marks().next().is_some();
        let is_taken = |text: &str| {
            self.has(text)
                || self.recased.get(text).is_some()
                || has_numbers && text.parse::<i64>().is_ok()
        };
        let spares = model.spare_glyphs.iter().filter(|spare| !is_taken(&spare.text));
        let all = self.all.iter().copied().chain(spares).collect_vec();
        (all.len() > self.all.len()).then(|| Self::of_board(model, all))
    }

    fn of_board(model: &'m Model, all: Vec<&'m Glyph>) -> Self {
        let marks = model.marks.iter().enumerate().filter(|(_, mark)| mark.has_own_grid());
        let of_marks = marks.map(|(index, mark)| {
            // The blank's glyph stands for a cell without the mark, unless a value is written so.
            let is_gap = |it: &&Glyph| {
                Some(it.tile) == model.blank
                    && it.marks.is_empty()
                    && it.text.parse::<i64>().is_err()
            };
            let own = model.glyphs.iter().filter(is_gap).chain(&mark.glyphs).collect();
            (index, Self { is_of_marks: true, ..Self::of(model, own) })
        });
        Self { of_marks: of_marks.collect(), ..Self::of(model, all) }
    }

    /// Those in which a grid is written.
    pub fn of_layer(&self, layer: Layer) -> &Self {
        self.of_marks
            .iter()
            .find(|(mark, _)| layer == Layer::Mark(*mark))
            .map_or(self, |own| &own.1)
    }

    fn of(model: &'m Model, all: Vec<&'m Glyph>) -> Self {
        let entries = || {
            all.iter().zip(0..).map(|(glyph, place)| {
                let laid = if glyph.marks.is_empty() { Laid::Nothing } else { Laid::Glyph(place) };
                (&glyph.text, Entry { tile: glyph.tile, laid, is_recased: false })
            })
        };
        let bare = entries().map(|(text, entry)| (text.replace(EMOJI_SELECTOR, ""), entry));
        let exact = Table::new(bare.chain(entries().map(|(text, entry)| (text.clone(), entry))));
        let spellings = entries().flat_map(|(text, entry)| {
            let entry = Entry { is_recased: true, ..entry };
            [text.to_lowercase(), text.to_uppercase()]
                .into_iter()
                .dedup()
                .map(move |text| (text, entry))
        });
        let recased =
            Table::new(spellings.into_group_map().into_iter().filter_map(|(text, entries)| {
                (entries.len() == 1 && exact.get(&text).is_none()).then(|| (text, entries[0]))
            }));
        let bytes = std::array::from_fn(|byte| {
            (exact.lengths[byte] == [1]).then(|| exact.get(&char::from(byte as u8).to_string()))?
        });
        let has_marks = entries().any(|(_, entry)| entry.laid != Laid::Nothing);
        let scenery = model.all_kinds().without(kinds_in_rules(model));
        let is_ascii = entries().all(|(text, _)| text.is_ascii());
        Self {
            model,
            is_of_marks: false,
            all,
            bytes,
            has_marks,
            is_ascii,
            exact,
            recased,
            blank: model.blank,
            scenery,
            of_marks: Vec::new(),
        }
    }

    pub fn patterns(&self) -> &'m [GlyphPattern] {
        if self.is_of_marks { &[] } else { &self.model.glyph_patterns }
    }

    /// Whether the spec declares exactly this glyph.
    pub fn has(&self, glyph: &str) -> bool {
        self.exact.get(glyph).is_some()
    }
}

impl Table {
    /// Of two entries with one text, the later counts.
    fn new(entries: impl Iterator<Item = (String, Entry)>) -> Self {
        let entries: FxHashMap<_, _> = entries.filter(|(text, _)| !text.is_empty()).collect();
        let mut lengths = vec![Vec::new(); 256];
        let starts = entries.keys().map(|text| (text.len(), text.as_bytes()[0]));
        for (length, first) in starts.ordered().rev().dedup() {
            lengths[usize::from(first)].push(length);
        }
        Self { entries, lengths }
    }

    pub fn get(&self, text: &str) -> Option<Entry> {
        let lengths = &self.lengths[usize::from(*text.as_bytes().first()?)];
        lengths.contains(&text.len()).then(|| self.entries.get(text).copied())?
    }

    /// The longest glyph that `text` starts with.
    pub fn first<'t>(&self, text: &'t str) -> Option<(&'t str, Entry)> {
        let lengths = &self.lengths[usize::from(*text.as_bytes().first()?)];
        let mut starts = lengths.iter().filter_map(|&length| text.get(..length));
        starts.find_map(|glyph| Some((glyph, *self.entries.get(glyph)?)))
    }
}

fn kinds_in_rules(model: &Model) -> KindSet {
    let marked = model.glyphs.iter().filter(|glyph| !glyph.marks.is_empty());
    let mut named: KindSet =
        marked.map(|glyph| glyph.tile).chain(model.blank).map(Tile::kind).collect();
    model.visit_rules(&mut |part| {
        let is_complement =
            matches!(part, Part::Cells(set) if matches!(set.form(), Cells::Complement { .. }));
        named = named | if is_complement { model.all_kinds() } else { part.named_kinds() };
    });
    named
}
