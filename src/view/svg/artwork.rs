//! The drawing of each tile and mark, defined once and centred on the origin.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use crate::engine::Coordinates;
use crate::grid::{Cell, Dir, Lattice};
use crate::model::{Colour, Marking};
use crate::view::figure::Outline;
use crate::view::ink::Point;
use crate::view::looks::{Appearance, GREY, Looks, Shape};

use super::markup::{escape, hex, path};

/// The side of a cell.
const CELL: i32 = crate::view::ink::CELL as i32;
/// The dark theme makes such a colour blacker, since its cells are about as dark.
const NEAR_BLACK: u8 = 70;
const CELL_PAINT: &str = r#"class="cell""#;
const SHADOW: &str = r#"opacity=".25" transform="translate(0 1.6)""#;
/// It darkens the cell of either theme.
const DARK_SQUARE: &str = r##"fill="#140a00" opacity=".22""##;

/// The drawings that a picture has asked for.
pub struct Artwork<'a> {
    looks: &'a Looks<'a>,
    ids: FxHashMap<Outline, String>,
    drawings: FxHashMap<String, usize>,
    definitions: String,
}

impl<'a> Artwork<'a> {
    pub fn new(looks: &'a Looks) -> Self {
        Self {
            looks,
            ids: FxHashMap::default(),
            drawings: FxHashMap::default(),
            definitions: String::new(),
        }
    }

    /// The id of a figure's drawing.
    pub fn figure(&mut self, outline: &Outline) -> String {
        if let Some(id) = self.ids.get(outline) {
            return id.clone();
        }
        let id = format!("t{}", self.ids.len());
        self.define(
            &id,
            &drawing(self.looks.lattice(), &self.looks.tile(outline.tile), &outline.steps),
        );
        self.ids.insert(outline.clone(), id.clone());
        id
    }

    /// The id of any other drawing.
    pub fn id(&mut self, drawing: &str) -> String {
        let known = self.drawings.len();
        let number = *self.drawings.entry(drawing.into()).or_insert(known);
        let id = format!("m{number}");
        if number == known {
            self.define(&id, drawing);
        }
        id
    }

    /// An element that shows a drawing in a cell.
    pub fn place(&self, id: &str, cell: Cell) -> String {
        let Point { x, y } = Point::middle(self.looks.lattice(), cell);
        format!("<use href=\"#{id}\" x=\"{x}\" y=\"{y}\"/>\n")
    }

    /// The empty board. Squares are a pattern, which keeps a large picture small.
    pub fn ground(&mut self) -> String {
        let (looks, geometry) = (self.looks, self.looks.puzzle.geometry());
        if geometry.lattice == Lattice::Square {
            let (width, height) = (geometry.cols * CELL, geometry.rows * CELL);
            return format!(
                "<rect width=\"{width}\" height=\"{height}\" fill=\"url(#ground)\"/>\n"
            );
        }
        let id = self.id(&ground(looks, Cell::new(1, 1)));
        geometry.cells().filter(|&it| !is_void(looks, it)).map(|it| self.place(&id, it)).collect()
    }

    /// The definitions, with the pattern `ground`: empty cells, as the blank tile looks.
    pub fn finish(self) -> String {
        let period = if Coordinates::of(self.looks.puzzle).is_chess { 2 } else { 1 };
        let cells = (1..=period).cartesian_product(1..=period).map(|(row, col)| {
            let cell = Cell::new(row, col);
            format!(
                "<g transform=\"translate({})\">{}</g>",
                Point::middle(Lattice::Square, cell),
                ground(self.looks, cell)
            )
        });
        format!(
            "<defs>\n<pattern id=\"ground\" width=\"{side}\" height=\"{side}\" patternUnits=\"userSpaceOnUse\">\
             {}</pattern>\n{}</defs>\n",
            cells.collect::<String>(),
            self.definitions,
            side = period * CELL,
        )
    }

    fn define(&mut self, id: &str, drawing: &str) {
        self.definitions += &format!("<g id=\"{id}\">{drawing}</g>\n");
    }
}

/// Whether a hexagon is no part of the board. A square is covered instead.
pub fn is_void(looks: &Looks, cell: Cell) -> bool {
    let is_void = |tile| looks.tile(tile).shape == Shape::Void;
    looks.lattice() == Lattice::Hex && looks.puzzle.start.board.tile(cell).is_some_and(is_void)
}

/// An empty cell.
pub fn ground(looks: &Looks, cell: Cell) -> String {
    let lattice = looks.lattice();
    let shade =
        Coordinates::of(looks.puzzle).is_dark(cell).then(|| tile(lattice, 19, 5, DARK_SQUARE));
    let blank =
        looks.puzzle.model.blank.map(|tile| drawing(lattice, &looks.tile(tile), &[Dir::ZERO]));
    [Some(tile(lattice, 19, 5, CELL_PAINT)), shade, blank].into_iter().flatten().collect()
}

/// A wash of a mark's colour. The numbers of areas all have one, which would only be noise.
pub fn tint(looks: &Looks, marking: Marking) -> String {
    if looks.is_area(marking.mark) && looks.puzzle.model.marks[marking.mark].numbers().is_some() {
        return String::new();
    }
    tile(
        looks.lattice(),
        19,
        5,
        &format!(r#"fill="{}" opacity=".18""#, hex(looks.mark(marking).colour)),
    )
}

/// A mark's symbol, which tiles hide, and its frame, which goes over them.
pub fn mark(looks: &Looks, marking: Marking) -> [String; 2] {
    let (look, lattice) = (looks.mark(marking), looks.lattice());
    // A frame round every number would only be noise.
    let is_number = looks.puzzle.model.marks[marking.mark].numbers().is_some();
    let frame = (!is_number).then(|| stroked(&look, 2, |line| tile(lattice, 18, 5, &hollow(line))));
    // Its symbol takes the place of the blank tile's.
    let is_busy = looks.puzzle.model.blank.is_some_and(|it| looks.tile(it).shape == Shape::Picture);
    let clean = if is_busy { tile(lattice, 19, 5, CELL_PAINT) } else { String::new() };
    [
        format!(
            r#"{clean}{}<g transform="scale(.7)">{}</g>"#,
            tint(looks, marking),
            picture(&look)
        ),
        frame.unwrap_or_default(),
    ]
}

/// The symbol of a mark that does not have the middle of its cell.
pub fn badge(mark: &Appearance, at: Point) -> String {
    format!(
        r#"<g transform="translate({at}) scale(.42)"><circle r="17" {}/>{}</g>"#,
        paint(mark),
        writing(mark)
    )
}

pub fn drawing(lattice: Lattice, look: &Appearance, steps: &[Dir]) -> String {
    let paint = paint(look);
    match look.shape {
        Shape::Ground => String::new(),
        Shape::Void if lattice == Lattice::Hex => String::new(),
        Shape::Void => square(20, 0, r#"class="card""#),
        Shape::Fill => tile(lattice, 19, 4, &paint),
        Shape::Picture => picture(look),
        Shape::Disc => {
            raised(&paint, |paint| format!(r#"<circle r="17" {paint}/>"#)) + &writing(look)
        }
        Shape::Square => raised(&paint, |paint| tile(lattice, 17, 6, paint)) + &writing(look),
        Shape::Body if lattice == Lattice::Hex => hex_body(look, steps),
        Shape::Body => body(look, steps),
    }
}

/// A shape like a cell's, with half its width and the rounding of a square's corners.
fn tile(lattice: Lattice, half: i32, corner: i32, paint: &str) -> String {
    match lattice {
        Lattice::Square => square(half, corner, paint),
        Lattice::Hex => format!(
            r#"<path d="{}z" {paint}/>"#,
            path(Point::ZERO, &Point::polygon(lattice, half as f32 / 20.0))
        ),
    }
}

/// A thick line from each cell to its neighbours.
fn hex_body(look: &Appearance, steps: &[Dir]) -> String {
    let pairs =
        steps.iter().cartesian_product([&[Dir::ZERO], Lattice::Hex.forward_sides()].concat());
    let pairs = pairs.map(|(&step, side)| [step, step + side]).filter(|it| steps.contains(&it[1]));
    let lines: String =
        pairs.map(|it| path(Point::ZERO, &it.map(|it| Point::step(Lattice::Hex, it)))).collect();
    stroked(look, 32, |line| format!(r#"<path d="{lines}" {line} stroke-linecap="round"/>"#))
        + &writing(look)
}

/// Symbols that fonts have both as an outline and solid.
const OUTLINES: [(&str, &str); 6] =
    [("♔", "♚"), ("♕", "♛"), ("♖", "♜"), ("♗", "♝"), ("♘", "♞"), ("♙", "♟")];

/// The plainest symbols are drawn, since fonts disagree on their size and place.
fn picture(look: &Appearance) -> String {
    let paint = paint(look);
    let diamond = |paint: &str| format!(r#"<path d="M0-15 15 0 0 15-15 0z" {paint}/>"#);
    let text = |symbol: &str, paint: &str| {
        let size = if symbol.width() > 1 { (80 / symbol.width()).min(26) } else { 32 };
        format!(r#"<text y=".35em" font-size="{size}" {paint}>{}</text>"#, escape(symbol))
    };
    let is_white = look.is_faint() && !look.is_black();
    match look.symbol.as_str() {
        // An outline in white could hardly be seen, so it is filled in.
        "○" if is_white => picture(&Appearance { symbol: "●".into(), ..look.clone() }),
        outline
            if is_white && let Some((_, solid)) = OUTLINES.iter().find(|it| it.0 == outline) =>
        {
            text(solid, &paint) + &text(outline, r##"fill="#24292f""##)
        }
        "·" => format!(r#"<circle r="3" {paint}/>"#),
        "●" => raised(&paint, |paint| format!(r#"<circle r="13" {paint}/>"#)),
        "○" => stroked(look, 3, |line| format!(r#"<circle r="11" {}/>"#, hollow(line))),
        "■" => raised(&paint, |paint| square(14, 4, paint)),
        "□" => stroked(look, 3, |line| square(12, 3, &hollow(line))),
        "◆" => raised(&paint, diamond),
        "◇" => stroked(look, 3, |line| diamond(&hollow(line))),
        symbol => text(symbol, &paint),
    }
}

/// A square for each cell and a bridge to each neighbour, rounded off by a thick stroke.
fn body(look: &Appearance, steps: &[Dir]) -> String {
    let cells: FxHashSet<_> = steps.iter().collect();
    let has = |step| cells.contains(&step);
    let block = |step: Dir, extra: Dir| {
        let width = 22 + extra.cols * CELL;
        let height = 22 + extra.rows * CELL;
        format!("M{} {}h{width}v{height}h-{width}z", step.cols * CELL - 11, step.rows * CELL - 11)
    };
    let blocks = steps.iter().flat_map(|&step| {
        let spans = [Dir::ZERO, Dir::RIGHT, Dir::DOWN, Dir::new(1, 1)].into_iter();
        let is_solid = move |to: &Dir| {
            [*to, Dir::new(to.rows, 0), Dir::new(0, to.cols)].iter().all(|&it| has(step + it))
        };
        spans.filter(is_solid).map(move |extra| block(step, extra))
    });
    let (colour, (x, y)) = (hex(look.colour), label_place(steps));
    let blocks: String = blocks.collect();
    let shape = stroked(look, 12, |line| {
        format!(r#"<path d="{blocks}" fill="{colour}" {line} stroke-linejoin="round"/>"#)
    });
    let shadow = format!(
        r##"<path d="{blocks}" stroke="#000" stroke-width="12" stroke-linejoin="round" {SHADOW}/>"##
    );
    format!(r#"{shadow}{shape}<g transform="translate({x} {y})">{}</g>"#, writing(look))
}

/// The middle of a rectangle; the first cell of any other shape, whose middle may be outside it.
fn label_place(steps: &[Dir]) -> (i32, i32) {
    let span =
        |part: fn(&Dir) -> i32| steps.iter().map(part).minmax().into_option().unwrap_or_default();
    let (top, bottom) = span(|step| step.rows);
    let (left, right) = span(|step| step.cols);
    let is_rectangle = (bottom - top + 1) * (right - left + 1) == steps.len() as i32;
    if is_rectangle { ((left + right) * CELL / 2, (top + bottom) * CELL / 2) } else { (0, 0) }
}

fn writing(look: &Appearance) -> String {
    let size = (46 / look.symbol.width().max(1)).min(if look.symbol.is_ascii() { 18 } else { 21 });
    let (ink, symbol) = (hex(look.contrast()), escape(&look.symbol));
    format!(r#"<text y=".36em" font-size="{size}" font-weight="600" fill="{ink}">{symbol}</text>"#)
}

fn square(half: i32, corner: i32, paint: &str) -> String {
    let side = 2 * half;
    format!(
        r#"<rect x="-{half}" y="-{half}" width="{side}" height="{side}" rx="{corner}" {paint}/>"#
    )
}

/// A shape over its own shadow.
fn raised(paint: &str, shape: impl Fn(&str) -> String) -> String {
    shape(SHADOW) + &shape(paint)
}

/// A colour near black or white gets an edge, since one theme's board is nearly the same.
fn paint(look: &Appearance) -> String {
    let Colour(red, green, blue) = look.colour;
    let edge = match look.is_faint() {
        true if red.max(green).max(blue) < NEAR_BLACK => r#" class="edged black""#,
        true => r#" class="edged""#,
        false => "",
    };
    format!(r#"fill="{}"{edge}"#, hex(look.colour))
}

/// A shape drawn with a line of this width. Its edge, if it needs one, is a wider line beneath.
fn stroked(look: &Appearance, width: i32, shape: impl Fn(&str) -> String) -> String {
    let edge = look.is_faint().then_some((GREY, width + 3));
    let lines = edge.into_iter().chain([(look.colour, width)]);
    lines
        .map(|(colour, width)| {
            shape(&format!(r#"stroke="{}" stroke-width="{width}""#, hex(colour)))
        })
        .collect()
}

fn hollow(line: &str) -> String {
    format!(r#"fill="none" {line}"#)
}
