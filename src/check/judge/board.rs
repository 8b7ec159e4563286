//! Judges an answer that shows the last position, by reading it.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result, Source, Span, quoted};
use crate::engine::{Game, Move, Plan, Position, Puzzle};
use crate::format::answer::{Field, Pattern, Text};
use crate::format::{board_text, read_drawing, read_position, sign_of};
use crate::grid::{Cell, Edge, Site};
use crate::meter::Meter;
use crate::model::{Condition, Expr, View};
use crate::solve::{Ending, Options, Task, ending};
use crate::syntax::ast;

use super::offenders::offenders;
use super::picture::picture;
use super::rejection::{about, trimmed};

/// The most cells that are pointed at in the answer's text.
const POINTED: usize = 4;

/// A `{board}` as an answer gives it.
pub struct ShownBoard<'a> {
    puzzle: &'a Puzzle,
    source: &'a Source,
    view: View,
    whole: Span,
    /// Where each cell is written.
    cells: Vec<Range<usize>>,
    /// The glyph of each edge that it draws.
    edges: BTreeMap<Edge, char>,
}

impl<'a> ShownBoard<'a> {
    /// The board among some fields, unless there is none or its cells cannot be told apart.
    pub fn find(
        puzzle: &'a Puzzle,
        source: &'a Source,
        pattern: Pattern,
        fields: &[Field],
    ) -> Option<Self> {
        let boards = pattern.holes().zip(fields).filter_map(|(hole, it)| Some((hole.view()?, it)));
        let ((view, field), text) =
            (boards.max_by_key(|it| it.0)?, Text::of(source.text(), &puzzle.model));
        let whole = trimmed(source, field.range.clone());
        if view == View::Drawn {
            let (drawing, _) =
                read_drawing(puzzle, text.0, text.skip_space(field.range.start)).ok()?;
            let start = |part: &str| part.as_ptr().addr() - text.0.as_ptr().addr();
            let cells = drawing.cells.iter().map(|it| start(it)..start(it) + it.len()).collect();
            let edges = drawing
                .edges
                .iter()
                .filter_map(|(edge, text)| Some((*edge, sign_of(text)?)))
                .collect();
            return Some(Self { puzzle, source, view, whole, cells, edges });
        }
        let ends = std::iter::successors(Some(field.range.start), |&at| text.cell_end(at, puzzle));
        let ends = ends.take(puzzle.geometry().area() + 1).collect_vec();
        let cells =
            ends.iter().tuple_windows().map(|(&at, &end)| text.skip_space(at)..end).collect_vec();
        let has_spaces =
            puzzle.model.glyphs.iter().any(|glyph| glyph.text.contains(char::is_whitespace));
        let is_whole = cells.len() == puzzle.geometry().area() && !has_spaces;
        is_whole.then_some(Self { puzzle, source, view, whole, cells, edges: BTreeMap::new() })
    }

    /// A best plan that ends with it, if one is found without a search through positions. It is an
    /// error if none can.
    pub fn plan(&self, options: &Options) -> Result<Option<Plan>> {
        match self.ending(options) {
            Some(Ending::Won(moves)) => {
                Ok(Plan::replay(self.puzzle, moves, &Meter::default())?.ok())
            }
            Some(Ending::Stuck(cell)) => Err(self.stuck(cell)),
            Some(Ending::Lost(position, moves)) => Err(self.lost(*position, moves)?),
            None => {
                self.position().map_or(Ok(None), |it| self.unmet_goal(it))?.map_or(Ok(None), Err)
            }
        }
    }

    /// Legal moves that end with it, whether or not they win.
    pub fn moves(&self) -> Option<Vec<Move>> {
        let (Ending::Won(moves) | Ending::Lost(_, moves)) = self.ending(&Options::default())?
        else {
            return None;
        };
        let mut game = Game::new(self.puzzle);
        moves.iter().all(|it| game.apply(it).is_ok()).then_some(moves)
    }

    fn ending(&self, options: &Options) -> Option<Ending> {
        let text = Text::of(self.source.text(), &self.puzzle.model);
        let is_written = |Site { index, side }, glyph: &str| match side {
            None => text.folded(&text.0[self.cells[index].clone()]) == text.folded(glyph.trim()),
            Some(side) => {
                self.stored_edge(Edge { cell: self.puzzle.geometry().cell(index), side })
                    == sign_of(glyph)
            }
        };
        ending(&Task::new(self.puzzle, options), self.view, is_written)
    }

    /// The glyph on an edge, unless it is that of one which is only worked out.
    fn stored_edge(&self, edge: Edge) -> Option<char> {
        let model = &self.puzzle.model;
        let is_stored = |&sign: &char| {
            let mut stored = model.edges.iter().filter(|it| it.first_mark.is_some());
            stored.any(|it| {
                sign_of(&it.glyph(model.lattice, edge.side, sign.to_digit(10).unwrap_or(0).into()))
                    == Some(sign)
            })
        };
        self.edges.get(&edge).copied().filter(is_stored)
    }

    /// The position, where its tiles are all that there is to it.
    fn position(&self) -> Option<Position> {
        let (puzzle, model) = (self.puzzle, &self.puzzle.model);
        let is_plain =
            model.vars.is_empty() && !model.has_changing_marks() && model.rigid_kinds().is_empty();
        // A number might be a tile or a mark.
        (is_plain && model.numbered_marks().next().is_none()).then_some(())?;
        let grid = ast::Text { value: self.whole.text().into(), span: self.whole.clone() };
        let mut position = puzzle.start.clone();
        position.board = read_position(puzzle, &grid).ok()?.board;
        let (own, given) = (board_text(puzzle, &position, self.view), self.whole.text());
        own.split_whitespace().eq(given.split_whitespace()).then_some(position)
    }

    fn place(&self, cell: Cell) -> Span {
        self.source.span(self.cells[self.puzzle.geometry().index(cell).unwrap_or_default()].clone())
    }

    fn wrong(&self, fact: &str) -> Diagnostic {
        about(Code::WrongAnswer, self.puzzle, None, fact)
    }

    fn stuck(&self, cell: Cell) -> Diagnostic {
        let (place, start) = (self.place(cell), Game::new(self.puzzle));
        let name =
            start.tile(cell).map(|tile| self.puzzle.model.tile_name(tile)).unwrap_or_default();
        self.wrong(&format!("no moves turn the {name} at {cell} into {}", quoted(place.text())))
            .label(&place, "this cell")
            .help(picture("the board at the start", &start, &[cell]))
    }

    fn game_at(&self, position: Position) -> Game<'a> {
        let mut game = Game::new(self.puzzle);
        game.position = position;
        game
    }

    fn unmet_goal(&self, position: Position) -> Result<Option<Diagnostic>> {
        let mut game = self.game_at(position);
        game.unmet_goal()?.map(|goal| self.breach(&mut game, goal, true)).transpose()
    }

    fn lost(&self, position: Position, moves: Vec<Move>) -> Result<Diagnostic> {
        let mut game = self.game_at(position.clone());
        if let Some(never) = game.broken_never()?.filter(|_| !moves.is_empty()) {
            return self.breach(&mut game, never, false);
        } else if let Some(error) = self.unmet_goal(position)? {
            return Ok(error);
        }
        let mut game = Game::new(self.puzzle);
        let refusal = moves.iter().find_map(|chosen| Some((chosen, game.apply(chosen).err()?)));
        let Some((chosen, why)) = refusal else {
            let fact = format!("this board takes {} moves, which is over the limit", moves.len());
            let limit = self.puzzle.model.limit.as_ref().map(|it| &it.span);
            let error = self.wrong(&fact).label(&self.whole, "this board");
            return Ok(error.label_if(limit, "the limit"));
        };
        let error = self.wrong(&format!("no legal moves end with this board: {why}"));
        let cell =
            chosen.args.iter().find_map(|arg| arg.as_cell()).filter(|&it| game.tile(it).is_some());
        let place = cell.map_or(self.whole.clone(), |cell| self.place(cell));
        Ok(error.label(&place, "in writing this").label_if(why.span(), "the rule"))
    }

    /// The error for a goal that does not hold, or a `never` that does.
    fn breach(&self, game: &mut Game, rule: &Expr<Condition>, is_goal: bool) -> Result<Diagnostic> {
        let (cells, words) =
            (offenders(game, rule, is_goal)?, quoted(self.puzzle.model.caption(rule)));
        let mut fact = match is_goal {
            true => format!("the goal {words} does not hold"),
            false => format!("the board has {words}, which is never allowed"),
        };
        let mut error = if cells.is_empty() {
            self.wrong(&fact).label(&self.whole, "this board")
        } else {
            let more = if cells.len() > POINTED { ", …" } else { "" };
            fact += &format!(", at {}{more}", cells.iter().take(POINTED).join(", "));
            self.wrong(&fact)
        };
        for &cell in cells.iter().take(POINTED) {
            error = error.label(&self.place(cell), cell.to_string());
        }
        let error = error.label(&rule.span, if is_goal { "the goal" } else { "the rule" });
        Ok(error.help(picture("the board", game, &cells)))
    }
}
