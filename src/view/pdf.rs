//! A starting board as a PDF, which is the one kind of drawing that every LaTeX can include.
//!
//! It uses a font that every reader has, so a symbol beyond ASCII gives way to the glyph of the input.

use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};

use crate::engine::Puzzle;
use crate::grid::{Cell, Dir, Tile};
use crate::model::{Colour, Marking};

use super::coordinates::Coordinates;
use super::looks::{Appearance, GREY, Looks, Shape};

/// The side of a cell, in points.
pub const CELL: f32 = 22.0;
const GROUND: Colour = Colour(0xee, 0xeb, 0xe4);
const DARK_SQUARE: Colour = Colour(0xbe, 0xb9, 0xb2);
const FONT: Name = Name(b"F");
/// Of each letter of the font, as a share of its size.
const LETTER_WIDTH: f32 = 0.6;

/// Draws in cells, from the top left corner. The middle of a cell has whole coordinates.
struct Canvas<'p> {
    looks: Looks<'p>,
    content: Content,
}

/// The size of the picture in cells, across and down.
pub fn extent(puzzle: &Puzzle) -> (i32, i32) {
    let (geometry, targets) = (puzzle.geometry(), Looks::new(puzzle).targets().len() as i32);
    ((geometry.cols + 2) * (1 + targets), geometry.rows + 1 + targets.min(1))
}

/// The board, with each grid that it must match beside it.
pub fn picture(puzzle: &Puzzle) -> Vec<u8> {
    let (geometry, (across, down)) = (puzzle.geometry(), extent(puzzle));
    let mut canvas = Canvas { looks: Looks::new(puzzle), content: Content::new() };
    canvas.content.transform([CELL, 0.0, 0.0, -CELL, CELL / 2.0, (down as f32 - 0.5) * CELL]);
    canvas.board(puzzle.start.board.tiles());
    for (name, tiles) in canvas.looks.targets() {
        canvas.content.transform([1.0, 0.0, 0.0, 1.0, (geometry.cols + 2) as f32, 0.0]);
        canvas.board(tiles);
        canvas.write(
            name,
            ((geometry.cols + 1) as f32 / 2.0, (geometry.rows + 1) as f32),
            0.45,
            GREY,
        );
    }
    document(
        &canvas.content.finish(),
        Rect::new(0.0, 0.0, across as f32 * CELL, down as f32 * CELL),
    )
}

fn document(content: &[u8], paper: Rect) -> Vec<u8> {
    let ([catalog, pages, page, font, stream], mut pdf) =
        ([1, 2, 3, 4, 5].map(Ref::new), Pdf::new());
    pdf.set_version(1, 4);
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    let mut only = pdf.page(page);
    only.media_box(paper).parent(pages).contents(stream).resources().fonts().pair(FONT, font);
    only.finish();
    pdf.type1_font(font)
        .base_font(Name(b"Courier-Bold"))
        .encoding_predefined(Name(b"WinAnsiEncoding"));
    pdf.stream(stream, content);
    pdf.finish()
}

impl Canvas<'_> {
    fn board(&mut self, tiles: &[Tile]) {
        let puzzle = self.looks.puzzle;
        let (geometry, names) = (puzzle.geometry(), Coordinates::of(puzzle));
        (1..=geometry.cols)
            .for_each(|col| self.write(&names.col(col), (col as f32, 0.2), 0.35, GREY));
        (1..=geometry.rows)
            .for_each(|row| self.write(&names.row(row), (0.1, row as f32), 0.35, GREY));
        for cell in geometry.cells() {
            self.square(
                cell,
                Dir::ZERO,
                0.95,
                if names.is_dark(cell) { DARK_SQUARE } else { GROUND },
            );
        }
        for (index, cell) in geometry.cells().enumerate() {
            self.tile(cell, tiles, tiles[index]);
            let is_bare = puzzle.model.blank == Some(tiles[index]);
            puzzle.start.marks_at(index).into_iter().for_each(|it| self.mark(cell, it, is_bare));
        }
    }

    fn tile(&mut self, cell: Cell, tiles: &[Tile], tile: Tile) {
        let (puzzle, look) = (self.looks.puzzle, self.looks.tile(tile));
        match look.shape {
            Shape::Ground => return,
            Shape::Void => return self.square(cell, Dir::ZERO, 1.0, Colour(0xff, 0xff, 0xff)),
            Shape::Fill => self.edged(cell, 0.95, &look),
            Shape::Picture if puzzle.model.blank == Some(tile) => {
                return self.disc(cell, 0.15, look.colour);
            }
            Shape::Picture | Shape::Disc => {
                self.disc(cell, 0.85, if look.is_faint() { GREY } else { look.colour });
                self.disc(cell, 0.8, look.colour);
            }
            Shape::Square => self.edged(cell, 0.85, &look),
            Shape::Body => {
                let is_own = |dir: &Dir| {
                    puzzle.geometry().index(cell + *dir).is_some_and(|it| tiles[it] == tile)
                };
                let square = [Dir::ZERO, Dir::RIGHT, Dir::DOWN, Dir::new(1, 1)];
                let spans = if square.iter().all(is_own) { &square[..] } else { &square[..3] };
                spans
                    .iter()
                    .filter(|it| is_own(it))
                    .for_each(|&it| self.square(cell, it, 0.85, look.colour));
            }
        }
        let text = if look.symbol.is_ascii() {
            look.symbol.clone()
        } else {
            puzzle.model.glyph(tile, &[])
        };
        self.label(cell, &text, look.contrast());
    }

    /// A mark with a value shows that where no tile hides it, and any other is a frame.
    fn mark(&mut self, cell: Cell, marking: Marking, is_bare: bool) {
        let (declared, colour) =
            (&self.looks.puzzle.model.marks[marking.mark], self.looks.mark(marking).colour);
        if let Some(text) = declared.glyph(marking.value).filter(|_| is_bare) {
            self.label(cell, &text, colour);
        }
        if declared.numbers().is_none() {
            let (red, green, blue) = shares(colour);
            self.content.set_stroke_rgb(red, green, blue).set_line_width(0.06);
            self.content.rect(cell.col as f32 - 0.44, cell.row as f32 - 0.44, 0.88, 0.88).stroke();
        }
    }

    fn edged(&mut self, cell: Cell, side: f32, look: &Appearance) {
        self.square(cell, Dir::ZERO, side, if look.is_faint() { GREY } else { look.colour });
        self.square(cell, Dir::ZERO, side - 0.05, look.colour);
    }

    /// It is drawn out as far as `span` leads.
    fn square(&mut self, cell: Cell, span: Dir, side: f32, colour: Colour) {
        let (left, top) = (cell.col as f32 - side / 2.0, cell.row as f32 - side / 2.0);
        self.fill(colour)
            .rect(left, top, side + span.cols as f32, side + span.rows as f32)
            .fill_nonzero();
    }

    /// A line of no length with round ends.
    fn disc(&mut self, cell: Cell, diameter: f32, colour: Colour) {
        let ((red, green, blue), x, y) = (shares(colour), cell.col as f32, cell.row as f32);
        self.content.set_stroke_rgb(red, green, blue).set_line_width(diameter);
        self.content.set_line_cap(pdf_writer::types::LineCapStyle::RoundCap);
        self.content.move_to(x, y).line_to(x + 0.001, y).stroke();
    }

    fn label(&mut self, cell: Cell, text: &str, colour: Colour) {
        let size = (0.75 / LETTER_WIDTH / text.len().max(1) as f32).min(0.6);
        self.write(text, (cell.col as f32, cell.row as f32), size, colour);
    }

    /// Centres a text on a point, if the font has its letters.
    fn write(&mut self, text: &str, (x, y): (f32, f32), size: f32, colour: Colour) {
        if text.is_ascii() {
            let left = x - size * LETTER_WIDTH * text.len() as f32 / 2.0;
            let content = self.fill(colour).begin_text().set_font(FONT, 1.0);
            content.set_text_matrix([size, 0.0, 0.0, -size, left, y + 0.3 * size]);
            content.show(Str(text.as_bytes())).end_text();
        }
    }

    fn fill(&mut self, colour: Colour) -> &mut Content {
        let (red, green, blue) = shares(colour);
        self.content.set_fill_rgb(red, green, blue)
    }
}

fn shares(Colour(red, green, blue): Colour) -> (f32, f32, f32) {
    [red, green, blue].map(|it| f32::from(it) / 255.0).into()
}
