//! Plates as PDF, in a font that every reader has.

use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};

use crate::model::Colour;

use super::ink::{Form, Ink, Pigment, Point};
use super::print::{BORDER, Plate};

/// Points for each unit of a plate, which makes a cell 22 points wide in a statement and at most 36 in a book.
pub const SCALE: f32 = 0.55;
const BOOK_SCALE: f32 = 0.9;
/// A plate is made no smaller than this for the sake of having more on a page.
const PUZZLE_SCALE: f32 = 0.5;
const SOLUTION_SCALE: f32 = 0.32;
/// A4, in points, with its margin and the height of a heading.
const PAPER: Point = Point::new(595.0, 842.0);
const MARGIN: f32 = 40.0;
const HEADING: f32 = 24.0;
const FONTS: [(Name, Name); 2] =
    [(Name(b"R"), Name(b"Helvetica")), (Name(b"B"), Name(b"Helvetica-Bold"))];

/// One plate on a page of its own size.
pub fn picture(plate: &Plate) -> Vec<u8> {
    let size = plate.size * SCALE;
    let mut page = Page::new(size);
    page.draw(&plate.inks, Point::ZERO, SCALE);
    document(vec![page], size)
}

/// Numbered puzzles, several to a page, and then their solutions.
pub fn book(title: &str, puzzles: &[(usize, Plate)], solutions: &[(usize, Plate)]) -> Vec<u8> {
    let title = if super::is_latin(title) { title } else { "Puzzles" };
    let mut pages = section(title, puzzles, PUZZLE_SCALE);
    pages.extend(section("Solutions", solutions, SOLUTION_SCALE));
    document(pages, PAPER)
}

/// Each page has as many plates as keep the largest of them to the least scale.
fn section(heading: &str, mut plates: &[(usize, Plate)], least: f32) -> Vec<Page> {
    let (room, mut pages) = (PAPER - Point::new(2.0 * MARGIN, 2.0 * MARGIN + HEADING), Vec::new());
    while !plates.is_empty() {
        let layout = |(across, down): (usize, usize)| {
            let slot = Point::new(room.x / across as f32, room.y / down as f32);
            let fits = plates
                .iter()
                .take(across * down)
                .map(|it| (slot.x / it.1.size.x).min((slot.y - 10.0) / it.1.size.y));
            (across, (across * down).min(plates.len()), slot, fits.fold(BOOK_SCALE, f32::min))
        };
        let layouts = [(3, 4), (2, 3), (2, 2), (1, 2), (1, 1)].map(layout).into_iter();
        // Of those that hold as many, the last has the most room for each.
        let best = layouts.filter(|it| it.3 >= least).max_by_key(|it| it.1);
        let (across, count, slot, scale) = best.unwrap_or(layout((1, 1)));
        let mut page = Page::new(PAPER);
        page.draw(&[Pigment::Ink.text(heading, 16.0)], Point::new(PAPER.x / 2.0, MARGIN), 1.0);
        for (place, (number, plate)) in plates[..count].iter().enumerate() {
            let (col, row) = ((place % across) as f32, (place / across) as f32);
            let top = Point::new(MARGIN + slot.x * (col + 0.5), MARGIN + HEADING + slot.y * row);
            let corner = top + Point::new(-plate.size.x * scale / 2.0, 10.0);
            page.draw(&plate.inks, corner, scale);
            // A bare number over the middle would be taken for a clue.
            let number = Pigment::Ink.text(format!("No. {number}"), 9.0).light().flush_left();
            page.draw(&[number], corner + Point::new(BORDER * scale, -6.0), 1.0);
        }
        pages.push(page);
        plates = &plates[count..];
    }
    pages
}

fn document(pages: Vec<Page>, paper: Point) -> Vec<u8> {
    let ([catalog, tree, regular, bold], mut pdf) = ([1, 2, 3, 4].map(Ref::new), Pdf::new());
    let ids = (0..pages.len() as i32).map(|place| [5, 6].map(|first| Ref::new(first + 2 * place)));
    pdf.set_version(1, 4);
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids(ids.clone().map(|it| it[0])).count(pages.len() as i32);
    for (id, (_, font)) in [regular, bold].into_iter().zip(FONTS) {
        pdf.type1_font(id).base_font(font).encoding_predefined(Name(b"WinAnsiEncoding"));
    }
    for ([id, stream], Page(content)) in ids.zip(pages) {
        let mut page = pdf.page(id);
        page.media_box(Rect::new(0.0, 0.0, paper.x, paper.y)).parent(tree).contents(stream);
        page.resources().fonts().pair(FONTS[0].0, regular).pair(FONTS[1].0, bold);
        page.finish();
        pdf.stream(stream, &content.finish());
    }
    pdf.finish()
}

/// Its origin is its top left corner.
struct Page(Content);

impl Page {
    fn new(size: Point) -> Self {
        let mut content = Content::new();
        content.transform([1.0, 0.0, 0.0, -1.0, 0.0, size.y]);
        content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
        Self(content)
    }

    fn draw(&mut self, inks: &[Ink], corner: Point, scale: f32) {
        self.0.save_state().transform([scale, 0.0, 0.0, scale, corner.x, corner.y]);
        inks.iter().for_each(|ink| self.ink(ink));
        self.0.restore_state();
    }

    fn ink(&mut self, Ink { at, pigment, form }: &Ink) {
        let Colour(red, green, blue) = pigment.printed();
        let [red, green, blue] = [red, green, blue].map(|it| f32::from(it) / 255.0);
        match form {
            Form::Line { points, width, is_dashed } => {
                self.0.set_stroke_rgb(red, green, blue).set_line_width(*width);
                self.0.set_dash_pattern(if *is_dashed { vec![2.0, 3.0] } else { Vec::new() }, 0.0);
                self.path(*at, points).stroke();
            }
            // A line of no length with round ends.
            Form::Disc(radius) => self
                .ink(&pigment.line([Point::ZERO, Point::new(0.01, 0.0)], 2.0 * radius).moved(*at)),
            Form::Area(points) => {
                self.0.set_fill_rgb(red, green, blue);
                self.path(*at, points).fill_nonzero();
            }
            Form::Text { text, size, is_bold, is_centred } => {
                let left = at.x
                    - if *is_centred {
                        size * text.chars().map(width).sum::<f32>() / 2.0
                    } else {
                        0.0
                    };
                let bytes: Vec<u8> =
                    text.chars().map(|it| u8::try_from(it).unwrap_or(b'?')).collect();
                self.0
                    .set_fill_rgb(red, green, blue)
                    .begin_text()
                    .set_font(FONTS[usize::from(*is_bold)].0, 1.0);
                self.0.set_text_matrix([*size, 0.0, 0.0, -size, left, at.y + 0.35 * size]);
                self.0.show(Str(&bytes)).end_text();
            }
        }
    }

    fn path(&mut self, at: Point, points: &[Point]) -> &mut Content {
        self.0.move_to(at.x + points[0].x, at.y + points[0].y);
        points[1..]
            .iter()
            .fold(&mut self.0, |content, it| content.line_to(at.x + it.x, at.y + it.y))
    }
}

/// About the width of a letter, as a share of the font's size. That of a digit is exact.
fn width(letter: char) -> f32 {
    match letter {
        'M' | 'W' | 'm' | 'w' | '@' | '%' => 0.88,
        _ if " Ifijlrt!'()*,-./:;[\\]|".contains(letter) => 0.3,
        'A'..='Z' => 0.7,
        _ => 0.556,
    }
}
