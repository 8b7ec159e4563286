//! Reads a drawn or a hexagonal grid. People make their cells of any width, so each layout is tried in turn. If none
//! fits, the error is that of the one which got farthest.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::diagnostic::{Code, Diagnostic, Result, counted, quoted};
use crate::grid::{Cell, CellSet, Dir, Gates, Geometry, Lattice};
use crate::model::Layer;

use super::drawing::{Drawing, Layout, Slot, sign_of, wall};
use super::{Cells, Cursor, GridReader, Laid, Size, too_many_cells};

/// The most columns that a cell may take.
const WIDEST_CELL: i32 = 9;

/// Some text, and what it is in the picture.
type Piece<'a> = (Slot, &'a str);

/// Why a layout does not fit, and how far it got.
struct Misfit<'a> {
    text: &'a str,
    slot: Slot,
}

fn is_corner(sign: char) -> bool {
    sign == '+' || "┌┐└┘├┤┬┴┼".contains(sign)
}

fn starts_with_corner(line: &str) -> bool {
    line.trim_start().starts_with(is_corner)
}

impl GridReader<'_> {
    pub fn is_pictorial(&self) -> bool {
        self.style.drawn || self.model().lattice == Lattice::Hex && !self.style.inline
    }

    /// The text of each cell and edge. A cell that is left blank has none.
    pub fn picture<'a>(
        &self,
        cursor: &mut Cursor<'a>,
        known: Option<Size>,
    ) -> Result<Drawing<&'a str>> {
        cursor.finish_line();
        cursor.skip_blank_lines();
        let (lattice, has_edges) = (self.model().lattice, self.style.drawn);
        let (lines, first_line) = self.picture_lines(cursor, known.map(|size| size.rows))?;
        let layouts = (1..=WIDEST_CELL).map(|width| Layout { lattice, width, has_edges });
        let mut farthest = None::<Misfit>;
        let margin = lines[0].len() - lines[0].trim_start().len();
        for layout in layouts {
            for shift in 0..layout.pitch() {
                match self.pieces(&lines, layout, (first_line, shift - margin as i32)) {
                    Ok(pieces) => return self.assembled(cursor, &lines, &pieces, known),
                    Err(misfit)
                        if farthest
                            .as_ref()
                            .is_none_or(|it| it.text.as_ptr() < misfit.text.as_ptr()) =>
                    {
                        farthest = Some(misfit)
                    }
                    Err(_) => {}
                }
            }
        }
        Err(self.misplaced(cursor, &farthest.expect("there are layouts")))
    }

    /// The lines of a picture, and the number of the first: -1 if it is above the first row.
    fn picture_lines<'a>(
        &self,
        cursor: &mut Cursor<'a>,
        rows: Option<usize>,
    ) -> Result<(Vec<&'a str>, i32)> {
        let first = cursor.line().filter(|line| !line.trim().is_empty());
        let mut lines = vec![first.ok_or_else(|| self.missing_row(&cursor.end(), 0, 0))?];
        let is_framed = self.style.drawn && starts_with_corner(lines[0]) && !self.is_row(lines[0]);
        let has_rim = is_framed || self.is_line_of_edges(lines[0]);
        lines.extend((has_rim && !is_framed).then(|| cursor.line()).flatten());
        let (stride, width) =
            (1 + usize::from(self.style.drawn), lines[lines.len() - 1].trim().width());
        let is_next = |next: &[&str]| match *next {
            [row, below] if is_framed => starts_with_corner(below) && !row.is_empty(),
            [row] => self.is_row(row),
            [.., row] => {
                !self.is_closing(row)
                    && (self.is_row(row) || 2 * row.trim().width() >= width.max(1))
            }
            [] => false,
        };
        for row in usize::from(!is_framed)..rows.unwrap_or(Geometry::MAX_CELLS) {
            let mut ahead = *cursor;
            let next = std::iter::from_fn(|| ahead.line()).take(stride).collect_vec();
            match rows {
                Some(rows) if next.len() < stride => {
                    return Err(self.missing_row(&ahead.end(), row, rows));
                }
                None if next.len() < stride || !is_next(&next) => break,
                _ => (*cursor, _) = (ahead, lines.extend(next)),
            }
        }
        let next = cursor.peek_line();
        if is_framed && rows.is_none() && (lines.len() == 1 || next.contains(['|', '│'])) {
            let error = Diagnostic::error(Code::BadRow, "this picture has no bottom line");
            return Err(error
                .label(&cursor.span(next), "nothing is drawn below this")
                .help("close it with a line such as `+-+-+`"));
        }
        lines.extend((!is_framed && self.is_line_of_edges(next)).then(|| cursor.line()).flatten());
        Ok((lines, -i32::from(has_rim)))
    }

    fn is_line_of_edges(&self, line: &str) -> bool {
        let is_edge =
            |word| self.model().lattice.sides().iter().any(|&side| self.is_edge(word, side));
        self.style.drawn
            && !line.trim().is_empty()
            && !self.is_row(line)
            && line.split_whitespace().all(is_edge)
    }

    /// `origin` is the line and the column of the first character.
    fn pieces<'a>(
        &self,
        lines: &[&'a str],
        layout: Layout,
        origin: (i32, i32),
    ) -> Result<Vec<Piece<'a>>, Misfit<'a>> {
        let mut pieces = Vec::new();
        for (line, number) in lines.iter().zip(origin.0..) {
            let slots = line.char_indices().scan(origin.1, |column, (at, sign)| {
                // A sign of no width belongs to the one before it.
                let width = sign.width().unwrap_or(1) as i32;
                *column += width;
                Some((layout.slot(number, *column - width.max(1)), at..at + sign.len_utf8()))
            });
            let visible = slots.filter(|(_, place)| !line[place.clone()].trim().is_empty());
            let whole = visible.coalesce(|a, b| {
                if a.0 == b.0 { Ok((a.0, a.1.start..b.1.end)) } else { Err((a, b)) }
            });
            for (slot, text) in whole.map(|(slot, place)| (slot, &line[place])) {
                let fits = match slot {
                    Slot::Cell(_) => self.legend.word(text).is_some(),
                    Slot::Side(_, side) => self.is_edge(text, side),
                    Slot::Corner(_) => text.chars().all(is_corner),
                    Slot::Gap => false,
                };
                fits.then_some(()).ok_or(Misfit { text, slot })?;
                pieces.push((slot, text));
            }
        }
        Ok(pieces)
    }

    fn is_edge(&self, text: &str, side: Dir) -> bool {
        self.edge_member(text, side).is_some() || self.rooms.is_some() && self.is_wall(text, side)
    }

    fn is_wall(&self, text: &str, side: Dir) -> bool {
        sign_of(text).is_some_and(|sign| wall(self.model().lattice, side).starts_with(sign))
    }

    /// The place in `Model::edges` of the mark that some text draws, and its value.
    pub fn edge_member(&self, text: &str, side: Dir) -> Option<(usize, i64)> {
        let (model, sign) = (self.model(), sign_of(text)?);
        model.edges.iter().enumerate().find_map(|(place, edge)| match &edge.range {
            Some(range) => {
                let value = text
                    .parse()
                    .ok()
                    .filter(|it| range.constant().is_some_and(|all| all.contains(it)));
                Some((place, value?))
            }
            None => [sign, text.chars().next()?]
                .iter()
                .any(|&it| edge.glyph(model.lattice, side, 0).starts_with(it))
                .then_some((place, 0)),
        })
    }

    fn misplaced(&self, cursor: &Cursor, Misfit { text, slot }: &Misfit) -> Diagnostic {
        let (model, place) = (self.model(), &cursor.span(text));
        let (label, help) = match *slot {
            Slot::Cell(_) => return self.unknown_glyph(cursor, text),
            Slot::Side(_, side) => {
                let glyphs = model.edges.iter().map(|edge| match edge.range {
                    Some(_) => "a digit".into(),
                    None => quoted(&edge.glyph(model.lattice, side, 0)),
                });
                let glyphs = glyphs.chain(self.rooms.map(|_| quoted(wall(model.lattice, side))));
                (
                    "this is between two cells",
                    format!(
                        "here a picture has {}",
                        crate::diagnostic::one_of(glyphs.chain(["a space".into()]))
                    ),
                )
            }
            Slot::Corner(_) => {
                ("this is where four cells meet", "here a picture has `+` or a space".into())
            }
            Slot::Gap => (
                "this is between two cells",
                "put a space between cells, and start each row half a cell from the one above"
                    .into(),
            ),
        };
        Diagnostic::error(Code::BadRow, format!("{} is out of place", quoted(text)))
            .label(place, label)
            .help(help)
    }

    /// Puts pieces on the least board that holds them.
    fn assembled<'a>(
        &self,
        cursor: &Cursor,
        lines: &[&'a str],
        pieces: &[Piece<'a>],
        known: Option<Size>,
    ) -> Result<Drawing<&'a str>> {
        let is_framed = matches!(pieces[0].0, Slot::Corner(_));
        let places = pieces.iter().filter_map(|piece| match piece.0 {
            Slot::Corner(cell) if is_framed && piece.1.as_ptr() < lines[1].as_ptr() => {
                Some(cell.col)
            }
            Slot::Cell(cell) if !is_framed => Some(cell.col),
            _ => None,
        });
        let (low, high) = places.minmax().into_option().unwrap_or((1, 0));
        let (before, cols) = if is_framed { (low, high - low) } else { (low - 1, high - low + 1) };
        let last_row = pieces.iter().rev().find_map(|it| {
            if let Slot::Cell(cell) | Slot::Corner(cell) = it.0 { Some(cell.row) } else { None }
        });
        let (rows, first) = (
            known.map_or(last_row.unwrap_or(0), |it| it.rows as i32),
            &cursor.span(lines[0].trim()),
        );
        let may_be_narrow = !is_framed && self.void().is_some();
        let cols = match known.map(|size| size.cols as i32) {
            Some(wanted) if cols > wanted || cols < wanted && !may_be_narrow => {
                return Err(misshapen(first, cols, wanted));
            }
            wanted => wanted.unwrap_or(cols),
        };
        let geometry = self.model().geometry(rows, cols);
        if rows < 1 || cols < 1 {
            return Err(self.missing_row(first, 0, 0));
        } else if geometry.area() > Geometry::MAX_CELLS {
            return Err(too_many_cells("this grid").label(first, "it starts here"));
        }
        let mut drawing = Drawing {
            geometry,
            cells: vec![&lines[0][..0]; geometry.area()],
            edges: BTreeMap::new(),
        };
        let mut corners = vec![0; lines.len()];
        for &(slot, text) in pieces {
            let on_board = |cell: Cell| Cell::new(cell.row, cell.col - before);
            let is_inside = match slot {
                Slot::Cell(cell) => {
                    geometry.index(on_board(cell)).map(|index| drawing.cells[index] = text)
                }
                Slot::Side(cell, side) => {
                    let ends = [(on_board(cell), side), (on_board(cell + side), -side)];
                    let edge = ends
                        .into_iter()
                        .find(|end| geometry.contains(end.0))
                        .and_then(|it| geometry.edge(it.0, it.1));
                    edge.map(|edge| _ = drawing.edges.insert(edge, text))
                }
                Slot::Corner(cell) => (0..=cols)
                    .contains(&on_board(cell).col)
                    .then(|| corners[cell.row as usize] += 1),
                Slot::Gap => None,
            };
            let error = || {
                Diagnostic::error(Code::BadRow, "this is outside the picture")
                    .label(&cursor.span(text), "past the last column")
            };
            is_inside.ok_or_else(|| {
                error()
                    .help(format!("every row of this grid has {}", counted(cols as usize, "cell")))
            })?;
        }
        let short = (0..=rows as usize).find(|&row| is_framed && corners[row] <= cols);
        if let Some(row) = short {
            let error = Diagnostic::error(Code::BadRow, "this line lacks a corner");
            let error = error
                .label(&cursor.span(lines[2 * row].trim()), format!("it has {}", corners[row]));
            return Err(
                error.help(format!("every such line of this picture has {} of `+`", cols + 1))
            );
        }
        self.expect_cells(cursor, pieces, &drawing, is_framed).map(|()| drawing)
    }

    /// The text of a cell that is left out, if some tile is written as a space. In a grid of one mark it has none.
    fn void(&self) -> Option<super::Entry> {
        self.legend.glyphs.bytes[usize::from(b' ')]
            .or_else(|| self.is_of_marks().then(|| self.blank()).flatten())
    }

    fn is_of_marks(&self) -> bool {
        self.legend.glyphs.is_of_marks
    }

    fn blank(&self) -> Option<super::Entry> {
        Some(super::Entry {
            tile: self.legend.glyphs.blank?,
            laid: Laid::Nothing,
            is_recased: false,
        })
    }

    /// Within a frame a cell may be left blank. Without one, that is more likely a slip.
    fn expect_cells(
        &self,
        cursor: &Cursor,
        pieces: &[Piece],
        drawing: &Drawing<&str>,
        is_framed: bool,
    ) -> Result<()> {
        let may_lack = self.void().or(self.blank().filter(|_| is_framed)).is_some();
        let Some(index) = drawing.cells.iter().position(|it| it.is_empty()).filter(|_| !may_lack)
        else {
            return Ok(());
        };
        let cell = drawing.geometry.cell(index);
        let own =
            pieces.iter().filter(|it| matches!(it.0, Slot::Cell(other) if other.row == cell.row));
        let place = own.map(|it| cursor.span(it.1)).reduce(|first, last| first.to(&last));
        let help = match drawing.geometry.lattice {
            Lattice::Hex => "for a board that is no rhombus, give a tile the glyph of a space: `tile Outside \" \"`".into(),
            Lattice::Square => format!("every row of this grid has {}", counted(drawing.geometry.cols as usize, "cell")),
        };
        let error = Diagnostic::error(
            Code::BadRow,
            format!("row {} has no cell in column {}", cell.row, cell.col),
        );
        Err(error.label(&place.unwrap_or_else(|| cursor.span(pieces[0].1)), "this row").help(help))
    }

    /// What a picture lays on the board.
    pub fn pictured<'a>(
        &self,
        cursor: &Cursor,
        drawing: &Drawing<&'a str>,
        layer: Layer,
    ) -> Result<Cells<'a>> {
        let (model, geometry, mut cells) = (self.model(), drawing.geometry, Cells::default());
        for &text in &drawing.cells {
            let entry =
                if text.is_empty() { self.void().or(self.blank()) } else { self.legend.word(text) };
            cells.push(text, entry.ok_or_else(|| self.unknown_glyph(cursor, text))?);
        }
        let mut lay = |index: Option<usize>, mark: usize, value| {
            cells.marked.extend(
                index.map(|index| (index as u32, Laid::Number { mark: mark as u32, value })),
            )
        };
        for (edge, text) in drawing.edges.iter().filter(|_| layer == Layer::Board) {
            if let Some((place, value)) = self.edge_member(text, edge.side)
                && let Some(mark) = model.edges[place].mark(model.lattice, edge.side)
            {
                lay(geometry.index(edge.cell), mark, value);
            }
        }
        let rooms = self.rooms.iter().flat_map(|&mark| {
            iproduct!([mark], self.rooms_of(drawing).into_iter().zip(1..).collect_vec())
        });
        for (mark, (room, number)) in rooms {
            room.into_iter().for_each(|index| lay(Some(index), mark, number));
        }
        if let Layer::Mark(own) = layer
            && self.rooms.is_some()
        {
            cells
                .marked
                .retain(|it| matches!(it.1, Laid::Number { mark, .. } if mark as usize == own));
        }
        Ok(cells)
    }

    fn rooms_of(&self, drawing: &Drawing<&str>) -> Vec<Vec<usize>> {
        let (geometry, sides) = (drawing.geometry, drawing.geometry.lattice.sides());
        let gate = |&side: &Dir| {
            let is_open = |&index: &usize| {
                let text = geometry
                    .edge(geometry.cell(index), -side)
                    .and_then(|edge| drawing.edges.get(&edge));
                text.is_none_or(|text| !self.is_wall(text, side))
            };
            (side, CellSet::of(geometry.area(), (0..geometry.area()).filter(is_open)))
        };
        Gates(sides.iter().map(gate).collect()).regions(
            geometry,
            CellSet::full(geometry.area()),
            sides,
        )
    }
}

fn misshapen(place: &crate::diagnostic::Span, cols: i32, wanted: i32) -> Diagnostic {
    let how = if cols < wanted { "narrow" } else { "wide" };
    Diagnostic::error(Code::BadRow, format!("the grid is too {how}"))
        .label(place, format!("it has {}", counted(cols as usize, "column")))
        .help(format!("every row of this grid has {}", counted(wanted as usize, "cell")))
}
