//! Forsyth-Edwards Notation: a board on one line, whose turn it is, and the rights to castle and to take en passant.

use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result, Span, counted, quoted};
use crate::format::answer::Text;
use crate::format::grid::{Cells, Legend, too_many_cells};
use crate::grid::{Cell, Geometry, Tile};
use crate::model::{Fen, Layer, Model, Side, Spelling, Type};

use super::reader::Reader;
use super::{Grid, Square};

/// For each player, the letters by which the notation knows the two pieces that castle: the king and the rook.
const CASTLERS: [[&str; 2]; 2] = [["K", "R"], ["k", "r"]];

impl<'m> Reader<'m> {
    pub fn fen(&mut self, fen: Fen) -> Result<()> {
        let (start, end) = (self.cursor, self.cursor.end());
        let board = self.cursor.word().ok_or_else(|| {
            Diagnostic::error(Code::MissingInput, "the input ends before its FEN")
                .label(&end, "expected a position")
                .help(EXAMPLE)
        })?;
        let (geometry, cells) = self.ranks(board)?;
        self.draft.set_board(geometry, cells)?;
        self.later_fields(fen)?;
        self.draft.board_place = Some(self.cursor.since(&start));
        if let Some(sketch) = &mut self.sketch {
            let sheet = sketch.sheet(self.sheet);
            sheet.grids.push(Grid::of(Layer::Board, self.draft.model, &self.draft.puzzle.start));
            sheet.play.mover = self.draft.mover.unwrap_or_default();
        }
        self.end_phrase(start, false)
    }

    fn ranks(&mut self, board: &'m str) -> Result<(Geometry, Cells<'m>)> {
        let (known, legend, mut cells) =
            (self.draft.geometry()?, self.draft.open_legend(Layer::Board), Cells::default());
        if !board.contains('/') && known.is_some_and(|it| it.rows > 1) {
            let error = Diagnostic::error(Code::BadSize, format!("{} is not a FEN", quoted(board)));
            return Err(error
                .label(&self.cursor.span(board), "expected a position")
                .help(format!("{EXAMPLE}; {LATER_FIELDS}")));
        }
        let (mut rows, mut cols) = (0, known.map(|it| it.cols as usize));
        for rank in board.split('/') {
            let width = legend.push_rank(rank, &mut cells).map_err(|glyph| {
                Diagnostic::error(Code::UnknownGlyph, format!("unknown glyph {}", quoted(glyph)))
                    .label(&self.cursor.span(glyph), "not a tile of this spec")
                    .help(format!(
                        "a FEN has numbers for blank cells, `/` between rows, and {}",
                        legend.describe()
                    ))
            })?;
            let wanted = *cols.get_or_insert(width);
            if cells.tiles.len() > Geometry::MAX_CELLS {
                return Err(
                    too_many_cells("this board").label(&self.cursor.span(rank), "too many by here")
                );
            } else if width != wanted || width == 0 {
                let error = Diagnostic::error(
                    Code::BadRow,
                    format!("this row has {}, not {}", counted(width, "cell"), wanted.max(1)),
                );
                return Err(error
                    .label(&self.cursor.span(rank), "here")
                    .help("a number stands for so many blank cells"));
            }
            rows += 1;
        }
        if let Some(known) = known.filter(|it| it.rows != rows) {
            let error = Diagnostic::error(
                Code::BadSize,
                format!("this FEN has {}, not {}", counted(rows as usize, "row"), known.rows),
            );
            return Err(error
                .label(&self.cursor.span(board), "here")
                .help("part the rows with `/`, and no spaces"));
        }
        Ok((self.draft.model.geometry(rows, cols.unwrap_or(0) as i32), cells))
    }

    /// Each may be left out, with all that follow it.
    fn later_fields(&mut self, fen: Fen) -> Result<()> {
        let Some(mover) = self.field(|it| ["w", "r", "b"].contains(&&*it.to_lowercase())) else {
            return Ok(());
        };
        self.draft.mover = Some(Side::BOTH[usize::from(mover.eq_ignore_ascii_case("b"))]);
        let is_rights = |word: &str| {
            word == "-" || word != "moves" && word.chars().all(|it| it.is_ascii_alphabetic())
        };
        let Some(rights) = self.field(is_rights) else { return Ok(()) };
        for (mark, right) in
            fen.castling.into_iter().cartesian_product(rights.matches(char::is_alphabetic))
        {
            let (board, place) = (&self.draft.puzzle.start.board, self.cursor.span(right));
            let rook = castling_rook(self.draft.model, board.geometry(), board.tiles(), right);
            self.lay(mark, rook.ok_or_else(|| no_rook(&place))?);
        }
        let puzzle = self.draft.puzzle.clone();
        let cell = |word: &str| {
            let readings = Text::new(word).values(0, Type::Cell, &Spelling::Chess, 0, &puzzle);
            readings.into_iter().find(|it| it.1 == word.len())?.0.as_cell()
        };
        let Some(passed) = self.field(|it| it == "-" || cell(it).is_some()) else { return Ok(()) };
        if let Some((mark, cell)) = fen.passant.zip(cell(passed)) {
            let error = || {
                Diagnostic::error(
                    Code::OffBoard,
                    format!("the last move cannot have passed {passed}"),
                )
                .label(
                    &self.cursor.span(passed),
                    "not in the half of the board of the player who made it",
                )
                .help("name the cell that was passed, or write `-`")
            };
            let (rows, is_first) = (puzzle.geometry().rows, self.draft.mover == Some(Side::First));
            let is_far = 2 * if is_first { cell.row } else { rows + 1 - cell.row } <= rows + 1;
            self.lay(mark, puzzle.geometry().index(cell).filter(|_| is_far).ok_or_else(error)?);
        }
        // The two counts of moves bear on no rule.
        (0..2).for_each(|_| _ = self.field(|it| it.bytes().all(|byte| byte.is_ascii_digit())));
        Ok(())
    }

    /// The next word of the line, if it passes a test.
    fn field(&mut self, fits: impl Fn(&str) -> bool) -> Option<&'m str> {
        let mut ahead = self.cursor;
        ahead.word_on_line().filter(|word| fits(word)).inspect(|_| self.cursor = ahead)
    }

    fn lay(&mut self, mark: usize, index: usize) {
        Arc::make_mut(&mut self.draft.puzzle.start.marks[mark]).set(index, Some(0));
    }
}

const EXAMPLE: &str =
    "write the rows with `/` between them and numbers for blank cells, and then `w` or `b`";

const LATER_FIELDS: &str = "these may follow, in order: the rights to castle or `-`, the en passant cell or `-`, and two counts of moves";

fn no_rook(right: &Span) -> Diagnostic {
    Diagnostic::error(
        Code::BadValue,
        format!("the castling right {} has no rook", quoted(right.text())),
    )
    .label(right, "none stands on that side of the king, in its back row")
    .help("remove this letter, or write `-` for no rights")
}

/// The cell that a right marks. `K` and `Q` name the outermost rook on a side, and other letters name its file.
fn castling_rook(model: &Model, geometry: Geometry, tiles: &[Tile], right: &str) -> Option<usize> {
    let is_first = right.starts_with(char::is_uppercase);
    let back = (1..=geometry.cols)
        .filter_map(|col| geometry.index(Cell::new(if is_first { geometry.rows } else { 1 }, col)))
        .collect_vec();
    let [king, rook] = CASTLERS[usize::from(!is_first)].map(|letter| {
        back.iter().copied().filter(|&it| model.glyph(tiles[it], &[]) == letter).collect_vec()
    });
    match right.to_lowercase().as_bytes() {
        b"k" => rook.last().copied().filter(|it| king.iter().all(|king| king < it)),
        b"q" => rook.first().copied().filter(|it| king.iter().all(|king| king > it)),
        [file] => back
            .get(usize::from(file.checked_sub(b'a')?))
            .copied()
            .filter(|&it| Some(tiles[it]) != model.blank),
        _ => None,
    }
}

impl Legend<'_> {
    /// A board as a FEN, unless some cell has no glyph.
    pub fn fen(&self, grid: &Grid, fen: Fen, mover: Side) -> Option<String> {
        let (model, geometry) = (self.glyphs.model, grid.geometry);
        let bare = |square: &Square| {
            fen.castling
                .iter()
                .chain(&fen.passant)
                .fold(square.clone(), |it, &mark| it.without(mark))
        };
        let rank = |squares: &[Square]| {
            let runs =
                squares.iter().map(bare).dedup_with_count().map(|(count, square)| {
                    match model.blank.map(Square::from) {
                        Some(blank) if blank == square => Some(count.to_string()),
                        _ => Some(self.spell(&square, false)?.repeat(count)),
                    }
                });
            runs.collect::<Option<String>>()
        };
        let ranks =
            grid.squares.chunks(geometry.cols as usize).map(rank).collect::<Option<Vec<_>>>()?;
        let marked = |mark: Option<usize>| {
            grid.squares.iter().positions(move |it| it.marks.iter().any(|it| Some(it.mark) == mark))
        };
        let (tiles, mut rooks) = (
            grid.squares.iter().map(|it| it.tile).collect_vec(),
            marked(fen.castling).collect_vec(),
        );
        let letters =
            "KQ".chars().chain('A'..='J').chain("kq".chars()).chain('a'..='j').map(String::from);
        let rights = letters.filter(|right| {
            let rook = castling_rook(model, geometry, &tiles, right);
            rooks.extract_if(.., |it| Some(*it) == rook).count() > 0
        });
        let passed = marked(fen.passant).take(1).map(|it| geometry.chess_name(geometry.cell(it)));
        let fields = [String::from_iter(rights), String::from_iter(passed)]
            .map(|it| if it.is_empty() { "-".into() } else { it });
        let fields = fields.into_iter().filter(|_| fen.castling.or(fen.passant).is_some());
        Some(
            [ranks.join("/"), ["w", "b"][mover as usize].into()]
                .into_iter()
                .chain(fields)
                .join(" "),
        )
    }
}
