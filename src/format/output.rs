//! Writes moves and answers through the spec's templates.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

use crate::diagnostic::{Result, Source};
use crate::engine::{Frame, Game, Illegal, Move, Position, Puzzle, Record, Scope, Stop, Verdict};
use crate::grid::Lattice;
use crate::model::{GridStyle, Layer, Segment, Slot, Spelling, Template, Value, View};

use super::Draft;
use super::cursor::Cursor;
use super::grid::{Drawing, Glyphs, is_framed};

/// Writes the text of one case.
pub struct Writer<'p> {
    game: Game<'p>,
}

impl<'p> Writer<'p> {
    pub fn new(puzzle: &'p Puzzle) -> Self {
        Self { game: Game::new(puzzle) }
    }

    /// The whole answer, with what ends it.
    pub fn answer(mut self, verdict: &Verdict) -> Result<String> {
        match verdict {
            Verdict::Solved(plan)
                if let Some(end) = &plan.end
                    && plan.outcome().is_none()
                    && !self.game.puzzle.model.output.has_moves() =>
            {
                self.game.position = Position::clone(end);
                self.solved(&[], &plan.record)
            }
            Verdict::Solved(plan) => self.solved(plan.moves(), &plan.record),
            Verdict::Impossible(_) => {
                let template = &self.game.puzzle.model.output.impossible;
                self.whole(template, &Record::default(), "")
            }
            // No judge takes this for an answer, whatever the spec's own words are.
            Verdict::Undecided(why) => Ok(format!("?? undecided: {why}\n")),
        }
    }

    /// The answer that gives these legal moves, whether or not they win.
    pub fn solved(mut self, moves: &[Move], record: &Record) -> Result<String> {
        let output = &self.game.puzzle.model.output;
        let (mut text, of_outcome) =
            (String::new(), record.outcome.map(|it| &output.outcomes[it as usize]));
        if output.has_moves() || of_outcome.is_some() || output.ends_by_position() {
            self.each_move(moves, |place, written| {
                text.extend([if place > 0 { &output.joined } else { "" }, written])
            })?;
        }
        let template = match of_outcome {
            Some(template) => template,
            None => &output.solved[self.game.answer_scope(record).solved_form()?].template,
        };
        self.whole(template, record, &text)
    }

    /// The text of each of these legal moves.
    pub fn moves(mut self, moves: &[Move]) -> Result<Vec<String>> {
        let mut texts = Vec::with_capacity(moves.len());
        self.each_move(moves, |_, written| texts.push(written.to_owned()))?;
        Ok(texts)
    }

    /// The text of a move that is about to be made in `game`.
    pub fn write_move(game: &mut Game, chosen: &Move, text: &mut String) -> Result<()> {
        let (puzzle, mut scope) = (game.puzzle, game.scope_of(chosen));
        scope.frame.bind(Slot::CASE, Value::Number(puzzle.case as i64));
        puzzle
            .model
            .action(chosen.action)
            .template
            .segments
            .iter()
            .try_for_each(|segment| write_segment(&mut scope, segment, text))
    }

    /// The moves are made only if some template looks at the board.
    fn each_move(&mut self, moves: &[Move], mut emit: impl FnMut(usize, &str)) -> Result<()> {
        let model = &self.game.puzzle.model;
        let follows = model.is_game()
            || model.output.ends_by_position()
            || model.actions.iter().any(|action| action.template.reads_position());
        let mut text = String::new();
        for (place, chosen) in moves.iter().enumerate() {
            text.clear();
            Self::write_move(&mut self.game, chosen, &mut text)?;
            emit(place, &text);
            if follows && let Err(Stop::Error(error)) = self.game.make(chosen) {
                return Err(error);
            }
            self.game.forget_history();
        }
        Ok(())
    }

    fn whole(&mut self, template: &Template, record: &Record, moves: &str) -> Result<String> {
        let mut scope = self.game.answer_scope(record);
        let mut text = String::new();
        let mut empty_lines = Vec::new();
        for segment in &template.segments {
            match segment {
                Segment::Moves if moves.is_empty() => empty_lines.push(text.len()),
                Segment::Moves => text.push_str(moves),
                _ => write_segment(&mut scope, segment, &mut text)?,
            }
        }
        // A line that holds only an empty `{moves}` is left out.
        for at in empty_lines.into_iter().rev() {
            if (at == 0 || text[..at].ends_with('\n')) && text[at..].starts_with('\n') {
                text.remove(at);
            }
        }
        text.truncate(text.trim_end_matches('\n').len());
        Ok(text + &self.game.puzzle.model.output.ended)
    }
}

impl Puzzle {
    /// What `qimen run` prints for a verdict on this puzzle, with its last newline.
    pub fn answer(&self, verdict: &Verdict) -> Result<String> {
        if let Verdict::Solved(plan) = verdict {
            // The writer trusts its moves, and these may come from another puzzle.
            Game::after(self, plan.moves())?;
            return Writer::new(self).solved(plan.moves(), &plan.record);
        }
        Writer::new(self).answer(verdict)
    }
}

impl Game<'_> {
    /// A move as an answer writes it. Ask before the move is made.
    pub fn text(&mut self, chosen: &Move) -> Result<String> {
        if self.puzzle.action_of(chosen).is_none() {
            return Err(self.objection(chosen, &Illegal::Malformed)?.into());
        }
        let mut text = String::new();
        Writer::write_move(self, chosen, &mut text)?;
        Ok(text)
    }
}

/// The board in the spec's glyphs, as `{board}` writes it.
impl fmt::Display for Game<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&board_text(self.puzzle, &self.position, View::Whole))
    }
}

fn write_segment(scope: &mut Scope, segment: &Segment, text: &mut String) -> Result<()> {
    match segment {
        Segment::Text(words) => text.push_str(words),
        Segment::Hole(expr, spelling) => spell(scope.value(expr)?, spelling, scope.puzzle, text),
        Segment::Board(View::Drawn) => {
            text.push_str(&drawing(scope)?.text(true, is_framed(&scope.puzzle.model)))
        }
        Segment::Board(view) => text.push_str(&board_text(scope.puzzle, scope.position, *view)),
        Segment::Moves => {}
    }
    Ok(())
}

/// Appends a value as a hole spells it.
pub fn spell(value: Value, spelling: &Spelling, puzzle: &Puzzle, text: &mut String) {
    match (value, spelling) {
        (_, Spelling::Table(table))
            if let Some((_, spelt)) = table.iter().find(|entry| entry.0 == value) =>
        {
            text.push_str(spelt)
        }
        (Value::Cell(cell), Spelling::Chess) => text.push_str(&puzzle.geometry().chess_name(cell)),
        (Value::Cell(cell), _) => text.push_str(&format!("{} {}", cell.row, cell.col)),
        (Value::Number(number), _) => text.push_str(itoa::Buffer::new().format(number)),
        (Value::Truth(holds), _) => text.push_str(&holds.to_string()),
        (Value::Dir(dir), _) => text.push_str(&puzzle.model.lattice.name(dir)),
        (Value::Tile(tile), _) => text.push_str(&puzzle.model.glyph(tile, &[])),
    }
}

/// The position in the spec's glyphs, spaced if the input is or if its numbers need that.
pub fn board_text(puzzle: &Puzzle, position: &Position, view: View) -> String {
    let model = &puzzle.model;
    if view == View::Drawn || model.lattice == Lattice::Hex {
        // An edge that cannot be worked out is an error in an answer. Here it is left out.
        let mut frame = Frame::default();
        let drawn = (view == View::Drawn)
            .then(|| drawing(&mut Scope { puzzle, position, frame: &mut frame }).ok());
        let drawing = drawn.flatten().unwrap_or_else(|| bare_drawing(puzzle, position, view));
        return drawing.text(view == View::Drawn, view == View::Drawn && is_framed(model));
    }
    let gap = if model.is_spaced() || model.has_long_numbers() { " " } else { "" };
    let glyphs = (0..puzzle.geometry().area()).map(|index| position.shown(model, index, view));
    glyphs.chunks(puzzle.cols() as usize).into_iter().map(|mut row| row.join(gap)).join("\n")
}

fn bare_drawing(puzzle: &Puzzle, position: &Position, view: View) -> Drawing<String> {
    let geometry = puzzle.geometry();
    let cells =
        (0..geometry.area()).map(|index| position.shown(&puzzle.model, index, view)).collect();
    Drawing { geometry, cells, edges: BTreeMap::new() }
}

/// The position with its edges. Of several marks on one edge, it shows that which is declared first.
pub fn drawing(scope: &mut Scope) -> Result<Drawing<String>> {
    let (model, position) = (&scope.puzzle.model, scope.position);
    let mut drawing = bare_drawing(scope.puzzle, position, View::Whole);
    for mark in model.edges.iter().rev() {
        let edges = scope.marked_edges(mark)?.into_iter();
        drawing
            .edges
            .extend(edges.map(|(edge, value)| (edge, mark.glyph(model.lattice, edge.side, value))));
    }
    if let Some(rooms) = model.rooms_in(Layer::Board) {
        drawing.add_walls(|index| position.marks[rooms].get(index), String::from);
    }
    Ok(drawing)
}

/// The drawn board of an answer at this place in its text, and where it ends.
pub fn read_drawing<'t>(
    puzzle: &Puzzle,
    text: &'t str,
    start: usize,
) -> Result<(Drawing<&'t str>, usize)> {
    let (glyphs, margin) = (Glyphs::new(&puzzle.model), text[..start].trim_end_matches(' '));
    let start = if margin.is_empty() || margin.ends_with('\n') { margin.len() } else { start };
    let lines = text[start..].split_inclusive('\n').take(2 * puzzle.rows() as usize + 3);
    let source = Source::new("", lines.collect::<String>());
    let mut draft = Draft { puzzle: puzzle.clone(), ..Draft::new(&puzzle.model, &glyphs) };
    let style = GridStyle { drawn: true, ..GridStyle::default() };
    let (reader, mut cursor) =
        (draft.reader(None, Layer::Board, style, Default::default())?, Cursor::new(&source));
    let Drawing { geometry, cells, edges } =
        reader.picture(&mut cursor, Some(puzzle.geometry().into()))?;
    let own = |part: &str| {
        &text[start..][part.as_ptr().addr() - source.text().as_ptr().addr()..][..part.len()]
    };
    let (cells, edges) = (
        cells.into_iter().map(own).collect(),
        edges.into_iter().map(|(edge, it)| (edge, own(it))).collect(),
    );
    Ok((
        Drawing { geometry, cells, edges },
        start + source.text()[..cursor.offset()].trim_end().len(),
    ))
}
