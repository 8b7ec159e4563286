//! A position as a publisher prints it.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::analysis::WriteSet;
use crate::engine::{Position, Puzzle};
use crate::grid::{Cell, Dir, Tile};
use crate::model::{Colour, EdgeStyle, Marking, Members};

use super::ink::{Ink, Pigment, Point};
use super::lines::{Line, Lines, Source};
use super::looks::{Appearance, Looks, SHADES, Shape};
use super::margin::Margin;
use super::window::Window;
use super::words;

/// The room round a board, which holds the nearest number of each clue.
pub const BORDER: f32 = 28.0;
/// The height of a line of listed values, and a generous width for one letter of it.
const LINE: f32 = 18.0;
const LETTER: f32 = 7.0;
const GRID: Pigment = Pigment::Own(Colour(0x70, 0x70, 0x70));

/// What it is printed for.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    /// A puzzle book, with any symbol.
    Svg,
    /// The same, with only the letters that every reader of PDF has.
    Pdf,
    /// A problem's statement, as PDF: in colour, with coordinates and with the glyphs of the input.
    Statement,
}

/// One picture. Its top left corner is the origin.
pub struct Plate {
    pub inks: Vec<Ink>,
    pub size: Point,
}

struct Printer<'p> {
    looks: Looks<'p>,
    medium: Medium,
    writes: WriteSet,
    has_void: bool,
}

impl Plate {
    /// With each grid that the board must match beside it, and the values that have no place below.
    pub fn new(puzzle: &Puzzle, position: &Position, medium: Medium) -> Self {
        let looks = Looks::new(puzzle);
        let has_void =
            position.board.tiles().iter().unique().any(|&it| looks.tile(it).shape == Shape::Void);
        let printer =
            Printer { looks, medium, writes: WriteSet::of_model(&puzzle.model), has_void };
        let margin = Margin::new(&printer.looks, Window::whole(puzzle.geometry()));
        let (border, mut inks) = (Point::new(BORDER, BORDER), Vec::new());
        let pitch = margin.size() + border * 2.0;
        let targets = printer.looks.targets().into_iter().map(|(name, tiles)| {
            let below = Point::new((margin.low.x + margin.high.x) / 2.0, margin.high.y + 14.0);
            let mut inks = printer.board(tiles, &puzzle.start);
            inks.push(Pigment::Ink.text(name, 12.0).light().moved(below));
            inks
        });
        let names = if medium == Medium::Statement { &margin.names[..] } else { &[] };
        let own = [&printer.board(position.board.tiles(), position), &margin.clues, names].concat();
        let mut size = Point::new(0.0, pitch.y);
        for board in [own].into_iter().chain(targets) {
            inks.extend(
                board.into_iter().map(|it| it.moved(border - margin.low + Point::new(size.x, 0.0))),
            );
            size.x += pitch.x;
        }
        let columns = ((size.x - 2.0 * BORDER) / LETTER).max(30.0);
        let task = puzzle.stipulation.zip(puzzle.turn(&puzzle.start));
        let task = task
            .map(|(asked, turn)| format!("{asked}, {} to move", puzzle.model.player(turn.mover)));
        for line in task.into_iter().chain(words::listing(&printer.looks, columns as usize)) {
            size.x = size.x.max(line.width() as f32 * LETTER + 2.0 * BORDER);
            inks.push(
                Pigment::Ink
                    .text(line, 12.0)
                    .light()
                    .flush_left()
                    .moved(Point::new(BORDER, size.y)),
            );
            size.y += LINE;
        }
        Self { inks, size }
    }
}

impl Printer<'_> {
    fn board(&self, tiles: &[Tile], position: &Position) -> Vec<Ink> {
        let (puzzle, model) = (self.looks.puzzle, &self.looks.puzzle.model);
        let (geometry, mut lines) = (puzzle.geometry(), Lines::of(puzzle, position));
        // Edges that follow from what is filled in are a part of the solution.
        if tiles == puzzle.start.board.tiles() && Lines::may_change(model) {
            let is_derived = |it: &Line| matches!(it.source, Source::Edge(place, _) if model.edges[place].first_mark.is_none());
            lines.0.values_mut().for_each(|own| own.retain(|it| !is_derived(it)));
        }
        let inside = self.looks.clues.inside();
        let mut layers: [Vec<Ink>; 5] = Default::default();
        for (index, cell) in geometry.cells().enumerate() {
            let ground =
                self.ground(tiles[index], tiles[index] == puzzle.start.board.tiles()[index]);
            let pigment = self.contrast(ground);
            let (links, sides): (Vec<_>, Vec<_>) =
                lines.at(cell).iter().copied().partition(|it| it.is_linking(model));
            let [links, sides] = [links, sides].map(|all| {
                all.into_iter().flat_map(|it| it.inks(model, Pigment::Ink)).collect_vec()
            });
            let label = inside
                .binary_search_by_key(&cell, |it| it.0)
                .map(|it| label(&inside[it].1, pigment, ground.unwrap_or(Pigment::Paper)));
            let own = [
                Vec::from_iter(ground.map(|it| it.area(Point::polygon(geometry.lattice, 1.0)))),
                self.grid(tiles, cell),
                links,
                [self.tile(tiles[index], index, ground), self.marks(position, index, pigment)]
                    .concat(),
                [sides, label.unwrap_or_default()].concat(),
            ];
            let middle = Point::middle(geometry.lattice, cell);
            layers
                .iter_mut()
                .zip(own)
                .for_each(|(layer, own)| layer.extend(own.into_iter().map(|it| it.moved(middle))));
        }
        layers.concat()
    }

    fn contrast(&self, ground: Option<Pigment>) -> Pigment {
        match ground.map(Pigment::printed) {
            Some(colour) if colour.brightness() <= 160 => Pigment::Paper,
            _ => Pigment::Ink,
        }
    }

    /// The sides of a cell. The rim of the board and of each rigid body is thick.
    fn grid(&self, tiles: &[Tile], cell: Cell) -> Vec<Ink> {
        let (geometry, model) = (self.looks.puzzle.geometry(), &self.looks.puzzle.model);
        let tile = |cell| {
            Some(tiles[geometry.index(cell)?])
                .filter(|&it| self.looks.tile(it).shape != Shape::Void)
        };
        let body = |cell| tile(cell).filter(|it| model.kind(it.kind()).rigid);
        let has_style = |style| model.edges.iter().any(|it| it.style == style);
        let sides =
            geometry.lattice.sides().iter().filter(|_| tile(cell).is_some()).filter_map(|&side| {
                let ends = Point::ends(geometry.lattice, side);
                Some(match tile(cell + side) {
                    _ if self.looks.is_dotted => Pigment::Ink.disc(2.2).moved(ends[0]),
                    None => Pigment::Ink.line(ends, 2.5),
                    Some(_) if side < Dir::ZERO => return None,
                    Some(_) if body(cell) != body(cell + side) => Pigment::Ink.line(ends, 2.5),
                    Some(_) if body(cell).is_some() => return None,
                    Some(_) if has_style(EdgeStyle::Parting) || has_style(EdgeStyle::Linking) => {
                        GRID.dashes(ends, 0.6)
                    }
                    Some(_) => GRID.line(ends, 0.7),
                })
            });
        // Dots alone would not show a hole in the board.
        let is_holed = self.looks.is_dotted && self.has_void && tile(cell).is_some();
        let rim = geometry
            .lattice
            .sides()
            .iter()
            .filter(|&&side| is_holed && tile(cell + side).is_none());
        rim.map(|&side| GRID.dashes(Point::ends(geometry.lattice, side), 0.6))
            .chain(sides)
            .collect()
    }

    /// What covers the whole cell. What the solver has shaded is lighter than what was given.
    fn ground(&self, tile: Tile, is_given: bool) -> Option<Pigment> {
        let (look, model) = (self.looks.tile(tile), &self.looks.puzzle.model);
        let grey = |level: u8| Pigment::Own(Colour(level, level, level));
        let shade = SHADES.iter().position(|&it| it == look.symbol).unwrap_or(0);
        match look.shape {
            Shape::Fill | Shape::Square | Shape::Body if self.medium == Medium::Statement => {
                Some(Pigment::Own(look.colour))
            }
            _ if self.medium == Medium::Statement
                || model.outlines.iter().any(|it| it.kinds.contains(tile.kind())) =>
            {
                None
            }
            Shape::Fill if self.looks.is_ambiguous(tile) => None,
            Shape::Fill => Some(grey([if is_given { 0 } else { 0x50 }, 0x70, 0xa8, 0xd8][shade])),
            Shape::Square | Shape::Disc
                if look.is_black()
                    && !self.is_one_of_an_army(tile)
                    && !self.is_stone(tile)
                    && !self.writes.removed.contains(tile.kind()) =>
            {
                Some(grey(if is_given { 0 } else { 0x50 }))
            }
            _ => None,
        }
    }

    /// Whether it is black or white and no more, and is a clue or moves about, as a pearl or a stone does.
    fn is_stone(&self, tile: Tile) -> bool {
        let (model, look) = (&self.looks.puzzle.model, self.looks.tile(tile));
        let is_clue = model.clues.as_ref().is_some_and(|it| it.kinds.contains(tile.kind()));
        self.is_bare(tile)
            && !self.is_one_of_an_army(tile)
            && look.is_faint()
            && (is_clue || self.writes.removed.contains(tile.kind()))
    }

    /// Whether its player has other kinds too, so that the player's colour does not say which it is.
    fn is_one_of_an_army(&self, tile: Tile) -> bool {
        let model = &self.looks.puzzle.model;
        let side = model.kind(tile.kind()).side;
        side.is_some() && model.kinds.iter().filter(|it| it.side == side).count() > 1
    }

    /// Whether it is no member of a family, and has no symbol of its own.
    fn is_bare(&self, tile: Tile) -> bool {
        let kind = self.looks.puzzle.model.kind(tile.kind());
        matches!(kind.members, Members::One(_)) && kind.looks.common.symbol.is_none()
    }

    fn tile(&self, tile: Tile, index: usize, ground: Option<Pigment>) -> Vec<Ink> {
        let (puzzle, look, pigment) =
            (self.looks.puzzle, self.looks.tile(tile), self.contrast(ground));
        let (model, glyph) = (&puzzle.model, puzzle.model.glyph(tile, &[]));
        let is_outlined = model.outlines.iter().any(|it| it.kinds.contains(tile.kind()));
        let write = |symbol: &str, pigment| {
            self.write(symbol, [&glyph, &model.tile_name(tile)], 22.0, pigment)
        };
        let inks = match look.shape {
            Shape::Ground | Shape::Void => Vec::new(),
            Shape::Disc | Shape::Picture
                if self.medium == Medium::Statement && model.blank != Some(tile) =>
            {
                let disc = Pigment::Own(look.colour);
                [vec![GRID.disc(17.0), disc.disc(16.2)], write(&glyph, self.contrast(Some(disc)))]
                    .concat()
            }
            _ if self.medium == Medium::Statement => write(&glyph, pigment),
            _ if is_outlined
                || ground.is_some() && (look.shape == Shape::Fill || self.is_bare(tile)) =>
            {
                Vec::new()
            }
            _ if self.is_stone(tile) || look.symbol == "●" && look.is_faint() => {
                pigment.symbol(if look.is_black() { "●" } else { "○" }, 27.0).unwrap_or_default()
            }
            _ if self.looks.is_ambiguous(tile) => write(&glyph, pigment),
            // Lines end at it, and must not strike it through.
            _ if ground.is_none()
                && model.edges.iter().any(|it| it.style == EdgeStyle::Linking)
                && look.symbol.parse::<i64>().is_ok() =>
            {
                [
                    pigment.symbol("○", 31.0).unwrap_or_default(),
                    self.write(&look.symbol, [&glyph; 2], 18.0, pigment),
                ]
                .concat()
            }
            _ => write(&look.symbol, pigment),
        };
        let is_given = puzzle.start.board.tiles()[index] == tile;
        inks.into_iter().map(|it| if is_given { it } else { it.light() }).collect()
    }

    fn marks(&self, position: &Position, index: usize, pigment: Pigment) -> Vec<Ink> {
        let model = &self.looks.puzzle.model;
        let tile = position.board.tiles()[index];
        let placed = self.looks.marks_in(position, index);
        let mut inks =
            Vec::from_iter(self.looks.diagonal(&placed).map(|ends| pigment.line(ends, 1.0)));
        for (marking @ Marking { mark, value }, corner) in placed {
            let (declared, Appearance { symbol, .. }) =
                (&model.marks[mark], self.looks.mark(marking));
            let (glyph, is_covered) = (
                declared.glyph(value).unwrap_or_default(),
                model.blank != Some(tile) && self.looks.tile(tile).shape != Shape::Fill,
            );
            // A plain mark under a tile has only a frame on a screen, and here it has a corner.
            let corner = if corner == Dir::ZERO && is_covered {
                self.looks.spare_corner(mark).0
            } else {
                corner
            };
            let size = match (corner, self.looks.is_cornered(marking)) {
                (Dir::ZERO, _) => 22.0,
                (_, true) => 14.0,
                _ => 10.0,
            };
            let written =
                self.write(&symbol, [&glyph, &declared.member_name(value)], size, pigment);
            inks.extend(written.into_iter().map(|it| it.moved(self.looks.toward(corner, size))));
        }
        inks
    }

    /// A symbol, or else the first of some `others` that the medium has the letters for.
    fn write(&self, symbol: &str, others: [&str; 2], size: f32, pigment: Pigment) -> Vec<Ink> {
        pigment.symbol(symbol, size).unwrap_or_else(|| {
            let can_show = |text: &&str| {
                !text.is_empty() && (self.medium == Medium::Svg || super::is_latin(text))
            };
            let text = [symbol].into_iter().chain(others).find(can_show).unwrap_or(symbol);
            vec![pigment.text(text, size.min(2.6 * size / text.width().max(1) as f32))]
        })
    }
}

/// Small writing in the top left corner of a cell, on a patch that clears a dashed outline.
pub fn label(text: &str, pigment: Pigment, ground: Pigment) -> Vec<Ink> {
    let (corner, width) = (Point::new(-18.0, -18.0), 5.8 * text.width() as f32 + 2.0);
    let patch =
        [(0.0, 0.0), (width, 0.0), (width, 11.0), (0.0, 11.0)].map(|(x, y)| Point::new(x, y));
    vec![
        ground.area(patch.into()).moved(corner),
        pigment.text(text, 10.0).flush_left().moved(corner + Point::new(1.0, 5.8)),
    ]
}
