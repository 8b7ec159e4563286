//! The moves of a game, one after another. Each is made as it is read.

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result, Span, quoted};
use crate::engine::{Game, Move, Record};

use super::{AnswerFormat, Matches, MoveReader, Scanner, Text};

#[derive(Clone, Default)]
pub struct MoveList {
    pub moves: Vec<Move>,
    pub record: Record,
    /// The bytes that they take.
    pub length: usize,
}

impl MoveList {
    /// Reads from the start of `place` until so many turns are complete, or the text is not written like a move.
    pub fn read(game: &mut Game, place: &Span, turns: u64) -> Result<Self> {
        let (puzzle, model) = (game.puzzle, &game.puzzle.model);
        let (reader, mut list) =
            (MoveReader::new(model, &AnswerFormat::bare_moves()), Self::default());
        let (mut scanner, mut found) =
            (Scanner::new(puzzle, Text::of(place.text(), model)), Matches::default());
        while list.record.length < turns || game.is_mid_turn() && turns > 0 {
            let joint = if list.moves.is_empty() {
                Some(0)
            } else {
                scanner.literal(list.length, &model.output.joined)
            };
            let Some(at) = joint.filter(|&at| !scanner.text.is_done(at)) else { break };
            let Some(fit) = reader.read(&mut scanner, at, game, &mut found)? else { break };
            let start = scanner.text.skip_space(at);
            let span = |end: usize| {
                place.source.span(place.range().start + start..place.range().start + end.max(start))
            };
            let Some((chosen, end)) = meant(game, &found, &span)? else {
                let objection = reader
                    .objections(&mut scanner, at, game)
                    .into_iter()
                    .map(|it| it.1)
                    .max_by_key(|it| it.stage);
                let why = objection
                    .as_ref()
                    .map_or("no move is written so here".into(), |it| it.message());
                let why = if game.ending()?.is_some() { "the game is over".into() } else { why };
                let message = format!(
                    "move {}, {}, is illegal: {why}",
                    list.moves.len() + 1,
                    quoted(span(fit).text())
                );
                let error = Diagnostic::error(Code::WrongAnswer, message)
                    .label(&span(fit), "this move")
                    .help(
                        "give legal moves in the order of play, as `move` in `output` writes them",
                    );
                return Err(objection
                    .and_then(|it| it.rule)
                    .iter()
                    .fold(error, |error, rule| error.label(rule, "the rule")));
            };
            game.make_on(&chosen, &mut list.record).map_err(|stop| game.refusal(&chosen, stop))?;
            list.moves.push(chosen);
            list.length = end;
        }
        Ok(list)
    }
}

/// The legal move whose text is longest, and its end. It fails if the text could as well mean another.
fn meant(
    game: &mut Game,
    found: &Matches,
    span: &dyn Fn(usize) -> Span,
) -> Result<Option<(Move, usize)>> {
    let mut legal = Vec::new();
    for (candidate, &end) in found.moves.iter().zip(&found.ends) {
        game.try_move(candidate.clone(), |after, chosen, _| {
            legal.push((chosen, end, (found.moves.len() > 1).then(|| after.state())))
        })?;
    }
    let Some(longest) = legal.iter().map(|it| it.1).max() else { return Ok(None) };
    let runs_on = game.puzzle.model.output.joined.is_empty();
    legal.retain(|it| {
        it.1 == longest
            || runs_on
                && span(longest).text()[span(it.1).text().len()..]
                    .bytes()
                    .all(|it| it.is_ascii_digit() && it != b'0')
    });
    if !legal.iter().map(|it| &it.2).all_equal() {
        let error = Diagnostic::error(
            Code::AmbiguousMove,
            format!("{} can be read as more than one move", quoted(span(longest).text())),
        );
        return Err(error.label(&span(longest), "here").help("put spaces between the moves, and let `move` in `output` show all that tells them apart"));
    }
    Ok(legal.pop().map(|it| (it.0, it.1)))
}
