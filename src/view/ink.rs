//! Plain shapes and writing, which both SVG and PDF can hold, and where cells lie among them.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use crate::grid::{Cell, Dir, Lattice};
use crate::model::Colour;

/// The width of a cell.
pub const CELL: f32 = 40.0;
/// From one row of hexagons to the next. It is rounded, so that their middles have whole coordinates.
const HEX_ROW: f32 = 35.0;

/// From the top left corner of a board, or from the middle of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pigment {
    /// These three follow the theme of a page. In print they are black, grey and white.
    Ink,
    Faint,
    Paper,
    Own(Colour),
}

#[derive(Clone, Debug)]
pub struct Ink {
    pub at: Point,
    pub pigment: Pigment,
    pub form: Form,
}

/// Its points count from the ink's own.
#[derive(Clone, Debug)]
pub enum Form {
    Line {
        points: Vec<Point>,
        width: f32,
        is_dashed: bool,
    },
    Area(Vec<Point>),
    Disc(f32),
    /// Centred on its point, or else starting there.
    Text {
        text: String,
        size: f32,
        is_bold: bool,
        is_centred: bool,
    },
}

impl Point {
    pub const ZERO: Self = Self::new(0.0, 0.0);

    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// From the middle of one cell to that of another.
    pub fn step(lattice: Lattice, dir: Dir) -> Self {
        let (rows, cols) = (dir.rows as f32, dir.cols as f32);
        match lattice {
            Lattice::Square => Self::new(cols * CELL, rows * CELL),
            Lattice::Hex => Self::new((cols + rows / 2.0) * CELL, rows * HEX_ROW),
        }
    }

    pub fn middle(lattice: Lattice, cell: Cell) -> Self {
        Self::step(lattice, cell - Cell::new(1, 1)) + Self::new(CELL, CELL) * 0.5
    }

    /// The two ends of a side of a cell, the clockwise one first.
    pub fn ends(lattice: Lattice, side: Dir) -> [Self; 2] {
        let share = if lattice == Lattice::Hex { 1.0 / 3.0 } else { 0.5 };
        let corner = Self::step(lattice, side + lattice.turned(side)) * share;
        [corner, Self::step(lattice, side) - corner]
    }

    /// The corners of a cell of this scale, clockwise.
    pub fn polygon(lattice: Lattice, scale: f32) -> Vec<Self> {
        let sides = std::iter::successors(Some(Dir::RIGHT), |&side| Some(lattice.turned(side)));
        sides.take(lattice.sides().len()).map(|it| Self::ends(lattice, it)[0] * scale).collect()
    }

    /// A quarter turn clockwise.
    pub fn turned(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub fn unit(self) -> Self {
        self * self.x.hypot(self.y).recip()
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    fn mul(self, scale: f32) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}

/// A length with no more digits than can be seen.
pub fn rounded(length: f32) -> f32 {
    (length * 10.0).round() / 10.0 + 0.0
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", rounded(self.x), rounded(self.y))
    }
}

impl Pigment {
    pub fn of(colour: Option<Colour>) -> Self {
        colour.map_or(Self::Ink, Self::Own)
    }

    pub fn printed(self) -> Colour {
        match self {
            Self::Ink => Colour(0, 0, 0),
            Self::Faint => Colour(0x80, 0x80, 0x80),
            Self::Paper => Colour(0xff, 0xff, 0xff),
            Self::Own(colour) => colour,
        }
    }

    fn ink(self, form: Form) -> Ink {
        Ink { at: Point::ZERO, pigment: self, form }
    }

    pub fn line(self, points: impl Into<Vec<Point>>, width: f32) -> Ink {
        self.ink(Form::Line { points: points.into(), width, is_dashed: false })
    }

    pub fn dashes(self, points: [Point; 2], width: f32) -> Ink {
        self.ink(Form::Line { points: points.into(), width, is_dashed: true })
    }

    pub fn area(self, points: Vec<Point>) -> Ink {
        self.ink(Form::Area(points))
    }

    pub fn disc(self, radius: f32) -> Ink {
        self.ink(Form::Disc(radius))
    }

    pub fn text(self, text: impl Into<String>, size: f32) -> Ink {
        self.ink(Form::Text { text: text.into(), size, is_bold: true, is_centred: true })
    }

    /// A symbol of about this height. The plainest are drawn, since fonts lack them or disagree on their size.
    pub fn symbol(self, symbol: &str, size: f32) -> Option<Vec<Ink>> {
        let points = |all: &[(f32, f32)], turns: usize| -> Vec<Point> {
            let turned = |point| (0..turns).fold(point, |it: Point, _| it.turned());
            all.iter().map(|&(x, y)| turned(Point::new(x, y)) * (size / 2.0)).collect()
        };
        let star = |corners: usize, inner: f32, first: f32| -> Vec<Point> {
            let point = |place: usize| {
                let turn = (place as f32 + first) / corners as f32;
                let (sin, cos) = (turn * std::f32::consts::TAU).sin_cos();
                Point::new(sin, -cos) * (size * 0.55 * if place % 2 == 1 { inner } else { 1.0 })
            };
            (0..=corners).map(point).collect()
        };
        let (pen, sign) = (size / 14.0 + 0.4, symbol.parse::<char>().ok()?);
        let place = |signs: &str| signs.chars().position(|it| it == sign);
        let shape = |place: usize| {
            [
                star(4, 1.0, 0.5),
                star(4, 1.0, 0.0),
                star(10, 0.42, 0.0),
                star(3, 1.0, 0.0),
                star(3, 1.0, 1.5),
            ][place]
                .clone()
        };
        Some(match sign {
            '·' => vec![self.disc(size / 10.0)],
            '●' => vec![self.disc(size / 2.0)],
            '○' => vec![self.disc(size / 2.0), Self::Paper.disc(size / 2.0 - pen)],
            _ if let Some(place) = place("■◆★▲▼") => vec![self.area(shape(place))],
            _ if let Some(place) = place("□◇☆△▽") => vec![self.line(shape(place), pen)],
            _ if let Some(turns) = place("→↓←↑") => vec![
                self.line(points(&[(-0.8, 0.0), (0.3, 0.0)], turns), pen),
                self.area(points(&[(0.1, -0.5), (0.9, 0.0), (0.1, 0.5)], turns)),
            ],
            _ => return None,
        })
    }
}

impl Ink {
    pub fn moved(self, by: Point) -> Self {
        Self { at: self.at + by, ..self }
    }

    /// Of a text: not bold.
    pub fn light(mut self) -> Self {
        if let Form::Text { is_bold, .. } = &mut self.form {
            *is_bold = false;
        }
        self
    }

    /// Of a text: starting at its point.
    pub fn flush_left(mut self) -> Self {
        if let Form::Text { is_centred, .. } = &mut self.form {
            *is_centred = false;
        }
        self
    }
}
