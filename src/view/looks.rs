//! What each tile and mark looks like: the spec's `look` lines, and defaults for the rest.
//!
//! A default symbol is the tile's glyph, so no two tiles differ by colour alone.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::analysis::WriteSet;
use crate::engine::{Game, Position, Puzzle};
use crate::grid::{Dir, KindSet, Lattice, Tile};
use crate::model::{Colour, Home, Look, Marking, Members, Model, Read, Side};
use crate::sorting::Ordered;

use super::clues::Clues;
use super::ink::Point;
use super::lines::is_dotted;

const PALETTE: [&str; 9] =
    ["blue", "orange", "green", "purple", "red", "cyan", "pink", "yellow", "brown"];
const MARK_SYMBOLS: [&str; 6] = ["○", "◇", "□", "△", "☆", "▽"];
pub const SHADES: [&str; 4] = ["█", "▓", "▒", "░"];
const CORNERS: [(Dir, &str); 8] = [
    (Dir::new(-1, 1), "top right"),
    (Dir::new(1, 1), "bottom right"),
    (Dir::new(1, -1), "bottom left"),
    (Dir::new(-1, -1), "top left"),
    (Dir::UP, "top"),
    (Dir::DOWN, "bottom"),
    (Dir::LEFT, "left"),
    (Dir::RIGHT, "right"),
];
pub const GREY: Colour = Colour(0x85, 0x8b, 0x94);

/// How one tile or mark is drawn.
#[derive(Clone, Debug)]
pub struct Appearance {
    pub symbol: String,
    pub colour: Colour,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The bare board.
    Ground,
    /// No board at all.
    Void,
    /// Colour over the whole cell.
    Fill,
    /// A symbol that is a picture by itself.
    Picture,
    /// Writing on a round counter.
    Disc,
    /// Writing on a square.
    Square,
    /// Writing on a rigid body.
    Body,
}

/// Whatever has a look.
#[derive(Clone, Copy)]
pub enum Thing {
    Tile(Tile),
    Mark(Marking),
}

/// The appearance of everything in one puzzle.
pub struct Looks<'p> {
    pub puzzle: &'p Puzzle,
    /// The columns that the widest symbol takes.
    pub width: usize,
    /// The kinds that no move changes, such as walls.
    fixed: KindSet,
    /// The kinds that are grey unless the spec says otherwise.
    scenery: KindSet,
    /// The colours that the spec leaves free.
    palette: Vec<Colour>,
    /// For each kind and then each mark, the colour that the spec gives it.
    chosen: Vec<Option<Colour>>,
    pub(super) clues: Clues,
    pub(super) is_dotted: bool,
    /// The symbols that several tiles have.
    shared: Vec<(String, bool)>,
}

impl<'p> Looks<'p> {
    pub fn new(puzzle: &'p Puzzle) -> Self {
        let model = &puzzle.model;
        let kinds = model.kinds.iter().map(|kind| (&kind.looks.common, &kind.name, kind.side));
        let marks = model.marks.iter().map(|mark| (&mark.looks.common, &mark.name, None));
        // What is named after a colour would mislead in any other.
        let chosen: Vec<_> = (kinds.chain(marks))
            .map(|(look, name, side)| {
                look.colour
                    .or(side.map(|it| player_colour(model, it)))
                    .or(Colour::parse(&name.text().to_lowercase()))
            })
            .collect();
        let mut palette: Vec<_> = PALETTE.into_iter().filter_map(Colour::parse).collect();
        if palette.iter().any(|&colour| !chosen.contains(&Some(colour))) {
            palette.retain(|&colour| !chosen.contains(&Some(colour)));
        }
        let fixed = model.all_kinds().without(WriteSet::of_model(model).kinds());
        let scenery = scenery(model, fixed);
        let mut looks = Self {
            puzzle,
            width: 1,
            fixed,
            scenery,
            palette,
            chosen,
            clues: Clues::of(puzzle),
            is_dotted: is_dotted(model),
            shared: Vec::new(),
        };
        let symbols =
            extreme_tiles(puzzle).into_iter().unique().map(|tile| looks.tile(tile).in_print());
        looks.shared = symbols.duplicates().collect();
        let tiles = extreme_tiles(puzzle).into_iter().map(|tile| looks.tile(tile));
        let marks = (0..model.marks.len())
            .filter(|&mark| looks.is_written(mark))
            .flat_map(|mark| extreme_marks(puzzle, mark))
            .map(|it| looks.mark(it));
        let holes = (0..puzzle.geometry().area()).filter(|_| !model.glyph_patterns.is_empty());
        let holes = holes.filter_map(|index| looks.with_holes(&puzzle.start, index));
        looks.width = tiles
            .chain(marks)
            .map(|look| look.symbol)
            .chain(holes)
            .map(|it| it.width())
            .fold(1, usize::max);
        looks
    }

    pub fn tile(&self, tile: Tile) -> Appearance {
        let model = &self.puzzle.model;
        let kind = model.kind(tile.kind());
        let is_blank = model.blank == Some(tile);
        let is_scenery = self.scenery.contains(tile.kind());
        let is_family = !matches!(kind.members, Members::One(_));
        let look = kind.looks.of(tile.value());
        let symbol = match &look.symbol {
            Some(symbol) => symbol.clone(),
            None if is_blank => "·".into(),
            None => model.glyph(tile, &[]),
        };
        let shape = match look {
            Look { symbol: None, colour: None, .. } if is_blank => Shape::Ground,
            Look { colour: None, .. } if symbol == " " => Shape::Void,
            _ if kind.rigid => Shape::Body,
            _ if symbol == " " || SHADES.contains(&symbol.as_str()) => Shape::Fill,
            _ if is_blank || is_picture(&symbol) => Shape::Picture,
            _ if self.fixed.contains(tile.kind()) => Shape::Square,
            _ if is_scenery || is_family || model.blank.is_none() => Shape::Square,
            _ => Shape::Disc,
        };
        let colour = match look.colour.or(self.chosen[tile.kind().index()]) {
            Some(colour) => colour,
            None if is_family => self.free_colour(tile.kind().index(), tile.value()),
            None if is_blank || is_scenery => GREY,
            None => self.free_colour(tile.kind().index(), 0),
        };
        Appearance { symbol, colour, shape }
    }

    pub fn mark(&self, Marking { mark, value }: Marking) -> Appearance {
        let model = &self.puzzle.model;
        let (declared, place) = (&model.marks[mark], model.kinds.len() + mark);
        let Look { symbol, colour, .. } = declared.looks.of(value);
        let default = || MARK_SYMBOLS.get(mark).map_or((mark + 1).to_string(), |&it| it.into());
        // Letters name things that differ, and numbers mostly measure one thing.
        let member = if declared.glyphs.is_empty() { 0 } else { value };
        Appearance {
            symbol: symbol.or_else(|| declared.glyph(value)).unwrap_or_else(default),
            colour: colour
                .or(self.chosen[place])
                .unwrap_or_else(|| self.free_colour(place, member)),
            shape: Shape::Picture,
        }
    }

    pub fn of(&self, thing: Thing) -> Appearance {
        match thing {
            Thing::Tile(tile) => self.tile(tile),
            Thing::Mark(marking) => self.mark(marking),
        }
    }

    /// Each name with what it looks like; of a family, the first and the last. The bare board is left out, and
    /// so is what is drawn as its own name.
    pub fn legend(&self) -> Vec<(String, Vec<Thing>)> {
        let (model, tiles) = (&self.puzzle.model, extreme_tiles(self.puzzle));
        let kinds = model.all_kinds().iter().map(|kind| {
            let members = tiles.iter().filter(|it| it.kind() == kind).map(|&it| Thing::Tile(it));
            (model.kind_name(kind), members.collect_vec())
        });
        let marks =
            model.marks.iter().enumerate().filter(|it| self.is_written(it.0)).map(|(mark, it)| {
                (
                    it.name.text().to_owned(),
                    extreme_marks(self.puzzle, mark).into_iter().map(Thing::Mark).collect(),
                )
            });
        let entries = kinds.chain(marks).map(|(name, members)| {
            let ends =
                members.first().into_iter().chain(members.last()).map(|&it| (it, self.of(it)));
            let ends = ends.filter(|(_, it)| {
                !matches!(it.shape, Shape::Ground | Shape::Void) && it.symbol != name
            });
            let ends = ends.dedup_by(|a, b| a.1.symbol == b.1.symbol).map(|it| it.0).collect_vec();
            (name, ends)
        });
        entries.filter(|entry| !entry.1.is_empty()).collect()
    }

    pub(super) fn lattice(&self) -> Lattice {
        self.puzzle.model.lattice
    }

    /// Whether an outline shows all that there is to know of a mark. A listed value may be about one of its members.
    pub fn is_area(&self, mark: usize) -> bool {
        let model = &self.puzzle.model;
        let is_outlined = model.marks[mark].home == Home::Rooms
            || model.outlines.iter().any(|it| it.mark == Some(mark));
        is_outlined && self.clues.listed.is_empty()
    }

    /// Whether a mark is shown in its cell.
    fn is_written(&self, mark: usize) -> bool {
        let (model, declared) = (&self.puzzle.model, &self.puzzle.model.marks[mark]);
        // A diagram does not show what a FEN adds to its board.
        let is_implied = model.is_fen_mark(mark) && declared.looks.common.symbol.is_none();
        declared.side().is_none() && !self.is_area(mark) && !is_implied
    }

    /// Whether another tile differs from it by colour alone.
    pub(super) fn is_ambiguous(&self, tile: Tile) -> bool {
        self.shared.contains(&self.tile(tile).in_print())
    }

    /// Whether a `look` gives a mark its place in the cell.
    pub(super) fn is_cornered(&self, Marking { mark, value }: Marking) -> bool {
        self.puzzle.model.marks[mark].looks.of(value).corner.is_some()
    }

    /// The glyph of a cell, if some mark is written in a hole of that.
    pub(super) fn with_holes(&self, position: &Position, index: usize) -> Option<String> {
        let (model, marks) = (&self.puzzle.model, position.marks_at(index));
        let tile = position.board.tiles()[index];
        let spelled = model.glyph_patterns.iter().filter(|_| !marks.is_empty());
        spelled.filter_map(|it| it.spell(tile, &marks, &model.marks)).next()
    }

    /// The marks that are written in a cell, each with the step toward its place. One may have the middle, unless
    /// its value would be hidden by the tile or taken for one.
    pub(super) fn marks_in(&self, position: &Position, index: usize) -> Vec<(Marking, Dir)> {
        let (model, tile) = (&self.puzzle.model, position.board.tiles()[index]);
        let marks = position.marks_at(index).into_iter().filter(|it| self.is_written(it.mark));
        let marks =
            marks.map(|it| (it, model.marks[it.mark].looks.of(it.value).corner)).collect_vec();
        let has_numbers = || {
            model.kinds.iter().any(|it| matches!(it.members, Members::Numbers(_)))
                || self.unplaced().filter(|&it| model.marks[it].numbers().is_some()).count() > 1
        };
        let fits_middle = |it: &Marking| {
            let (mark, is_clear) = (
                &model.marks[it.mark],
                model.blank == Some(tile) || self.tile(tile).shape == Shape::Fill,
            );
            mark.range.is_none() || is_clear && !(mark.numbers().is_some() && has_numbers())
        };
        let middle =
            marks.iter().filter(|it| it.1.is_none()).map(|it| it.0).filter(fits_middle).max_by_key(
                |it| (model.marks[it.mark].range.is_some(), std::cmp::Reverse(it.mark)),
            );
        let place = |&(marking, corner): &(Marking, Option<Dir>)| {
            let own = || {
                if middle == Some(marking) { Dir::ZERO } else { self.spare_corner(marking.mark).0 }
            };
            (marking, corner.unwrap_or_else(own))
        };
        marks.iter().ordered_by(|it| middle == Some(it.0)).map(place).collect()
    }

    /// The marks that are written in their cells at no place that a `look` gives.
    fn unplaced(&self) -> impl Iterator<Item = usize> {
        let marks = &self.puzzle.model.marks;
        (0..marks.len())
            .filter(|&it| self.is_written(it) && marks[it].looks.common.corner.is_none())
    }

    /// Where such a mark is written if it does not have the middle. It is the same in every cell.
    pub(super) fn spare_corner(&self, mark: usize) -> (Dir, &'static str) {
        let is_free = |it: &(Dir, &str)| {
            self.puzzle.model.marks.iter().all(|mark| mark.looks.common.corner != Some(it.0))
        };
        let place = self.unplaced().position(|it| it == mark).unwrap_or(0);
        CORNERS.into_iter().filter(is_free).cycle().nth(place).unwrap_or(CORNERS[0])
    }

    /// "Cage: small at top right", where several marks have numbers that could be taken for each other.
    pub(super) fn corner_key(&self) -> Vec<String> {
        let marks = &self.puzzle.model.marks;
        let numbers = self.unplaced().filter(|&it| marks[it].numbers().is_some()).collect_vec();
        let entry = |&it: &usize| {
            format!("{}: small at {}", marks[it].name.text(), self.spare_corner(it).1)
        };
        numbers.iter().filter(|_| numbers.len() > 1).map(entry).collect()
    }

    /// From the middle of a cell to where writing of this size stands, toward a side or a corner.
    pub(super) fn toward(&self, corner: Dir, size: f32) -> Point {
        let reach = if self.lattice() == Lattice::Hex { 14.0 } else { 18.0 } - size * 0.6;
        Point::new(corner.cols as f32, corner.rows as f32) * reach
    }

    /// The line that parts a cell whose mark has a place in one corner, while another mark has the opposite one.
    pub(super) fn diagonal(&self, placed: &[(Marking, Dir)]) -> Option<[Point; 2]> {
        let is_opposed = |corner: Dir| {
            self.puzzle.model.marks.iter().any(|it| it.looks.common.corner == Some(-corner))
        };
        let (_, corner) = placed
            .iter()
            .find(|it| self.is_cornered(it.0) && it.1.length() == 2 && is_opposed(it.1))?;
        let end = self.toward(*corner, 0.0).turned();
        Some([end, end * -1.0])
    }

    /// Deals the palette to the kinds and marks that need a colour, and on through a family.
    fn free_colour(&self, place: usize, member: i64) -> Colour {
        let model = &self.puzzle.model;
        let is_grey = |earlier: usize| {
            let mut grey = self.scenery.iter().chain(model.blank.map(Tile::kind));
            grey.any(|kind| kind.index() == earlier)
        };
        // Families whose letters differ only in case belong together, as keys and doors do.
        let initial = |place: usize| {
            let glyph = match place.checked_sub(model.kinds.len()) {
                Some(mark) => model.marks[mark].glyphs.first(),
                None if matches!(model.kinds[place].members, Members::One(_)) => None,
                None => model.glyphs.iter().find(|it| it.tile.kind().index() == place),
            };
            glyph.map(|it| it.text.to_lowercase())
        };
        let own = initial(place);
        let place = (0..place).find(|&it| own.is_some() && initial(it) == own).unwrap_or(place);
        let dealt = (0..place).filter(|&at| self.chosen[at].is_none() && !is_grey(at)).count();
        self.palette[(dealt as i64 + member).rem_euclid(self.palette.len() as i64) as usize]
    }

    /// Each grid with a name that the rules read: a player must see what to build.
    pub fn targets(&self) -> Vec<(&'p str, &'p [Tile])> {
        let Puzzle { model, grids, .. } = self.puzzle;
        let mut reads = Vec::new();
        model.visit_rules(&mut |part| {
            reads.extend(part.operands().0.filter(|it| matches!(it, Read::Grid(_))))
        });
        let is_wanted = |grid| reads.contains(&Read::Grid(grid));
        (0..grids.len())
            .filter(|&grid| is_wanted(grid))
            .filter_map(|grid| Some((model.grids[grid].name.text(), grids[grid].as_deref()?)))
            .collect()
    }
}

impl Appearance {
    pub fn is_black(&self) -> bool {
        self.colour.brightness() < 70
    }

    /// All of it that is left in black and white.
    fn in_print(self) -> (String, bool) {
        let is_white = self.shape == Shape::Picture && self.is_faint() && !self.is_black();
        (
            if self.symbol == " " && self.shape == Shape::Fill {
                SHADES[0].into()
            } else {
                self.symbol
            },
            is_white,
        )
    }

    /// Whether it is near black or white, as one theme's background is.
    pub fn is_faint(&self) -> bool {
        !(70..=215).contains(&self.colour.brightness())
    }

    /// A colour that can be read on this one.
    pub fn contrast(&self) -> Colour {
        if self.colour.brightness() > 160 {
            Colour(0x1c, 0x1e, 0x22)
        } else {
            Colour(0xff, 0xff, 0xff)
        }
    }
}

/// That which the player is named after, or else one that the other player does not have.
fn player_colour(model: &Model, side: Side) -> Colour {
    let named = |side| Colour::parse(&model.player(side).to_lowercase());
    let mut free =
        PALETTE.into_iter().filter_map(Colour::parse).filter(|&it| Some(it) != named(side.other()));
    named(side).or(free.nth(side as usize)).unwrap_or(GREY)
}

fn is_picture(symbol: &str) -> bool {
    !symbol.chars().any(|c| c.is_ascii() || c.is_alphanumeric())
}

/// The kinds that moves leave alone or never mention, unless so many would all be grey.
fn scenery(model: &Model, fixed: KindSet) -> KindSet {
    let mut mentioned = KindSet::default();
    for action in &model.actions {
        action.visit(&mut |part| mentioned = mentioned | part.named_kinds());
    }
    let unmentioned = model.all_kinds().without(mentioned);
    [unmentioned | fixed, unmentioned]
        .into_iter()
        .find(|it| it.iter().count() <= 2)
        .unwrap_or_default()
}

/// Every tile that has a glyph, and both ends of each family of numbers.
fn extreme_tiles(puzzle: &Puzzle) -> Vec<Tile> {
    let mut tiles: Vec<_> = puzzle.model.glyphs.iter().map(|glyph| glyph.tile).collect();
    for kind in puzzle.model.all_kinds().iter() {
        if let Members::Numbers(_) = puzzle.model.kind(kind).members
            && let Ok(values) = Game::new(puzzle).scope().values(kind)
        {
            let singled_out = puzzle.model.kind(kind).looks.members.iter().map(|member| member.0);
            let values = [*values.start()].into_iter().chain(singled_out).chain([*values.end()]);
            tiles.extend(values.map(|value| Tile::new(kind, value)));
        }
    }
    tiles
}

/// The least and the greatest value that a mark can be seen with.
fn extreme_marks(puzzle: &Puzzle, mark: usize) -> Vec<Marking> {
    let declared = &puzzle.model.marks[mark];
    let range = declared
        .range
        .as_ref()
        .filter(|_| declared.changes)
        .and_then(|it| Game::new(puzzle).scope().range(it).ok());
    let values = puzzle.start.marks[mark].iter().map(|(_, value)| value);
    let values = values.chain(range.into_iter().flat_map(|it| [*it.start(), *it.end()]));
    let values = values.chain(declared.range.is_none().then_some(0)).minmax().into_option();
    let singled_out = declared.looks.members.iter().map(|member| member.0);
    let values = values.into_iter().flat_map(<[_; 2]>::from).chain(singled_out).ordered();
    values.map(|value| Marking { mark, value }).collect()
}
