//! Numbers everything that a cell of one puzzle can hold.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::TileEquivalence;
use crate::engine::{Frame, Puzzle};
use crate::grid::{Content, Dir, Kind, KindSet, Part, Shapes, Tile};
use crate::meter::{Exhausted, Meter};
use crate::model::{self, Members, OneTile};
use crate::sorting::Ordered;

use super::cover::{Cover, Stretch};

pub type Code = u32;

/// The most words in a board whose sets are worked on whole.
pub const NARROW_WORDS: usize = 8;
/// On a wider board each kind that changes has a plane of its own, if that takes no more than this.
const MAX_SPARSE_PLANES: u32 = 16;
/// The most codes for which contents are tabulated.
const MAX_TABULATED: Code = 1 << 12;

pub struct Coding {
    equivalence: TileEquivalence,
    /// By code, and by kind.
    runs: Vec<Run>,
    kinds: Vec<KindCodes>,
    table: Vec<Content>,
    /// For the code of a part of a body, its step from the first part, and where all of them are
    /// among the `parts`, each with its own step and code.
    fellows: Vec<(Dir, Range<usize>)>,
    parts: Vec<(Dir, Code)>,
    pub planes: usize,
    /// Moves change only so many planes, the first.
    pub live_planes: usize,
    pub has_bodies: bool,
}

/// Tiles of one kind with consecutive values, or one part of a body.
#[derive(Clone, Copy)]
struct Run {
    content: Content,
    codes: Stretch,
}

#[derive(Clone)]
struct KindCodes {
    codes: Stretch,
    runs: Range<usize>,
}

impl Coding {
    /// The kinds that are `changing` get the lowest codes, and the commonest of them 0.
    pub fn new(
        puzzle: &Puzzle,
        equivalence: TileEquivalence,
        changing: KindSet,
        meter: &Meter,
    ) -> Result<Self, Exhausted> {
        let (model, board) = (&puzzle.model, &puzzle.start.board);
        let by_kind = contents(puzzle, &equivalence, meter);
        // A list that was cut short may even be empty.
        meter.is_running()?;
        let size = |kind: Kind| by_kind[kind.index()].iter().map(|run| run.1).sum::<u32>();
        let order = |&kind: &Kind| (!changing.contains(kind), !board.count(KindSet::of(kind)));
        let kinds = model.all_kinds().iter().ordered_by(order).collect_vec();
        let (moving, fixed) = kinds.split_at(changing.iter().count());
        let (stretches, live_planes) = allot(
            [moving, fixed].map(|kinds| kinds.iter().map(|&kind| size(kind)).collect_vec()),
            puzzle.geometry().area() > 64 * NARROW_WORDS,
        );
        let mut coding = Self {
            equivalence,
            runs: Vec::new(),
            kinds: vec![KindCodes { codes: stretches[0], runs: 0..0 }; kinds.len()],
            table: Vec::new(),
            fellows: Vec::new(),
            parts: Vec::new(),
            planes: stretches
                .iter()
                .filter_map(|it| it.last())
                .map(|last| width(last + 1))
                .fold(live_planes, u32::max) as usize,
            live_planes: live_planes as usize,
            has_bodies: !puzzle.shapes.is_empty(),
        };
        kinds
            .iter()
            .zip(stretches)
            .for_each(|(&kind, codes)| coding.add(kind, codes, &by_kind[kind.index()]));
        if 1 << coding.planes <= MAX_TABULATED {
            coding.table = (0..1 << coding.planes).map(|code| coding.look_up(code)).collect();
        }
        coding.learn_bodies(&puzzle.shapes);
        Ok(coding)
    }

    fn learn_bodies(&mut self, shapes: &Shapes) {
        let mut known = FxHashMap::default();
        for Run { content: Content { tile, part }, codes } in self.runs.clone() {
            let Some((first, back)) = shapes.fellows(part).next().filter(|_| part != Part::LOOSE)
            else {
                continue;
            };
            let places = known.entry((tile, first)).or_insert_with(|| {
                let coded = |(part, step)| Some((step, self.code(Content { tile, part })?));
                let (start, parts) =
                    (self.parts.len(), shapes.fellows(first).filter_map(coded).collect_vec());
                self.parts.extend(parts);
                start..self.parts.len()
            });
            self.fellows.resize(codes.first as usize, (Dir::ZERO, 0..0));
            self.fellows.push((-back, places.clone()));
        }
    }

    /// A code's step from the first part of its body, and all the parts. A loose tile has none.
    #[inline]
    pub fn fellows(&self, code: Code) -> (Dir, &[(Dir, Code)]) {
        self.fellows
            .get(code as usize)
            .map_or((Dir::ZERO, &[]), |(own, places)| (*own, &self.parts[places.clone()]))
    }

    fn add(&mut self, kind: Kind, codes: Stretch, runs: &[(Content, u32)]) {
        let (start, mut first) = (self.runs.len(), codes.first);
        for &(content, len) in runs {
            self.runs.push(Run { content, codes: Stretch { first, len, ..codes } });
            first += len << codes.shift;
        }
        self.kinds[kind.index()] = KindCodes { codes, runs: start..self.runs.len() };
    }

    #[inline]
    pub fn content(&self, code: Code) -> Content {
        self.table.get(code as usize).copied().unwrap_or_else(|| self.look_up(code))
    }

    fn look_up(&self, code: Code) -> Content {
        let place = self.runs.partition_point(|run| run.codes.first <= code);
        let Run { content: Content { tile, part }, codes } = self.runs[place.saturating_sub(1)];
        let steps = code.saturating_sub(codes.first) >> codes.shift;
        Content { tile: Tile::new(tile.kind(), tile.value() + i64::from(steps)), part }
    }

    pub fn code(&self, content: Content) -> Option<Code> {
        let content = self.equivalence.typical(content);
        let runs = &self.runs[self.kinds[content.tile.kind().index()].runs.clone()];
        let run = runs[..runs.partition_point(|run| run.content <= content)].last()?;
        let steps = (content.tile.value() - run.content.tile.value()) as u32;
        (steps < run.codes.len && run.content.part == content.part)
            .then(|| run.codes.first + (steps << run.codes.shift))
    }

    /// The code of the same tile in no body.
    #[inline]
    pub fn loose(&self, code: Code) -> Code {
        if self.has_bodies {
            self.code(self.content(code).tile.into()).unwrap_or(code)
        } else {
            code
        }
    }

    pub fn of_kinds(&self, kinds: KindSet) -> Cover {
        let (inside, outside): (Vec<_>, Vec<_>) =
            (0..).zip(&self.kinds).partition_map(|(kind, it)| {
                if kinds.contains(Kind(kind)) {
                    itertools::Either::Left(it.codes)
                } else {
                    itertools::Either::Right(it.codes)
                }
            });
        Cover::new(&inside, &outside, self.planes)
    }

    /// The codes of the tile with this `loose` code. Those of its bodies lie just before.
    pub fn of_tile(&self, loose: Code) -> Cover {
        let tile = self.content(loose).tile;
        let KindCodes { codes: all, runs } = &self.kinds[tile.kind().index()];
        let in_bodies = |run: &&Run| run.content.tile == tile && run.content.part != Part::LOOSE;
        let parts = self.runs[runs.clone()].iter().filter(in_bodies).count() as u32;
        let part = |places: Range<u32>| Stretch {
            first: all.first + (places.start << all.shift),
            len: places.len() as u32,
            ..*all
        };
        let place = (loose - all.first) >> all.shift;
        let others = (0..)
            .zip(&self.kinds)
            .filter(|(kind, _)| Kind(*kind) != tile.kind())
            .map(|(_, it)| it.codes);
        let outside =
            others.chain([part(0..place - parts), part(place + 1..all.len)]).collect_vec();
        Cover::new(&[part(place - parts..place + 1)], &outside, self.planes)
    }
}

/// The bits that tell so many things apart.
fn width(options: u32) -> u32 {
    options.next_power_of_two().ilog2()
}

/// Codes for kinds of these sizes, first those that change; and how many planes those take.
fn allot([moving, fixed]: [Vec<u32>; 2], is_wide: bool) -> (Vec<Stretch>, u32) {
    let in_turn = |sizes: &[u32], next: u32, shift| {
        let firsts =
            sizes.iter().scan(next, |next, len| Some(std::mem::replace(next, *next + len)));
        firsts
            .zip(sizes)
            .map(|(first, &len)| Stretch { first: first << shift, len, shift })
            .collect_vec()
    };
    let values = width(moving.iter().copied().fold(1, u32::max));
    let sparse = values + moving.len().saturating_sub(1) as u32;
    if !is_wide || sparse + width(1 + fixed.iter().sum::<u32>()) > MAX_SPARSE_PLANES {
        return (in_turn(&[&moving[..], &fixed].concat(), 0, 0), width(moving.iter().sum()));
    }
    let flagged = (0..).zip(&moving).map(|(place, &len)| Stretch {
        first: (1 << place >> 1) << values,
        len,
        shift: 0,
    });
    (flagged.chain(in_turn(&fixed, u32::from(!moving.is_empty()), sparse)).collect(), sparse)
}

/// For each kind, in order, what a cell can hold or a rule can name: a content, and how many tiles
/// with the next values follow it.
fn contents(
    puzzle: &Puzzle,
    equivalence: &TileEquivalence,
    meter: &Meter,
) -> Vec<Vec<(Content, u32)>> {
    let model = &puzzle.model;
    let mut seen = FxHashSet::default();
    for board in puzzle.boards() {
        seen.extend(
            meter.paced(1, 0..board.tiles().len()).map(|index| board.content(index)).dedup(),
        );
    }
    seen.extend(
        puzzle
            .grids
            .iter()
            .flatten()
            .flat_map(|grid| grid.iter())
            .dedup()
            .map(|&it| Content::from(it)),
    );
    let mut whole = KindSet::default();
    model.visit_rules(&mut |part| match part {
        model::Part::Tile(tile) if let OneTile::Member { kind, value } = tile.form() => {
            match value.constant() {
                Some(value) if Tile::VALUES.contains(&value) => {
                    seen.extend([Content::from(Tile::new(*kind, value))])
                }
                _ => whole = whole | KindSet::of(*kind),
            }
        }
        model::Part::Tiles(_) => whole = whole | part.named_kinds(),
        _ => {}
    });
    let mut by_kind = vec![BTreeSet::new(); model.kinds.len()];
    for content in seen.into_iter().map(|content| equivalence.typical(content)) {
        by_kind[content.tile.kind().index()].extend([content, content.tile.into()]);
    }
    let runs = |(kind, mut contents): (Kind, BTreeSet<Content>)| {
        let is_whole = whole.contains(kind) || matches!(model.kind(kind).members, Members::One(_));
        let values = puzzle.scope(&mut Frame::default()).values(kind).ok().filter(|_| is_whole);
        let values = values.filter(|values| !values.is_empty());
        let tile = |value| Content::from(Tile::new(kind, value));
        match values {
            Some(values)
                if !model.kind(kind).rigid
                    && contents.iter().all(|it| values.contains(&it.tile.value())) =>
            {
                return vec![(tile(*values.start()), (values.end() - values.start()) as u32 + 1)];
            }
            values => contents
                .extend(values.into_iter().flatten().map(|value| equivalence.typical(tile(value)))),
        }
        contents.into_iter().map(|content| (content, 1)).collect()
    };
    model.all_kinds().iter().zip(by_kind).map(runs).collect()
}
