//! Why a reading of an answer fails, in words that teach.

use std::ops::Range;

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result, Source, Span, counted, one_of, quoted};
use crate::engine::{Game, Objection, Puzzle, Stage};
use crate::format::answer::{Mismatch, MoveReader, Scanner, Text};
use crate::model::{Condition, Expr, Node, Segment};

use super::fault::Fault;
use super::offenders::offenders;
use super::picture::picture;

/// Where a reading stands.
pub struct Place<'r, 'a> {
    pub source: &'a Source,
    pub scanner: &'r mut Scanner<'a>,
    pub moves: &'r MoveReader<'a>,
    pub game: &'r mut Game<'a>,
    pub at: usize,
    pub length: u64,
}

impl<'a> Place<'_, 'a> {
    pub fn explain(&mut self, fault: Fault<'a>) -> Result<Diagnostic> {
        let puzzle = self.game.puzzle;
        let malformed = |fact: String| about(Code::MalformedAnswer, puzzle, None, &fact);
        Ok(match fault {
            Fault::Unfit(number) => self.unfit(number),
            Fault::NegativeCount(range) => malformed("the number of moves is negative".into())
                .label(&self.source.span(range), "expected 0 or more"),
            Fault::MissingMoves(count) => malformed(format!(
                "the count is {count}, but the answer ends after {}",
                counted(self.length, "move")
            ))
            .label(&word(self.source, self.at), format!("expected move {}", self.length + 1)),
            Fault::ExtraMoves(count) => malformed(format!(
                "text is left over after the {} that the count gives",
                counted(count, "move")
            ))
            .label(&word(self.source, self.at), "expected the end of the answer")
            .help("remove it, or correct the count"),
            Fault::LeftOver(at) => left_over(self.source, at),
            Fault::OverLimit(length, range) => {
                let fact =
                    format!("over the limit of {}", counted(puzzle.limit.unwrap_or(0), "move"));
                let error = about(Code::WrongAnswer, puzzle, None, &format!("the plan is {fact}"));
                disclosing(error, puzzle, "the plan has too many moves")
                    .label(&trimmed(self.source, range), format!("this makes {length}"))
                    .label_if(puzzle.model.limit.as_ref().map(Node::span), "the limit")
            }
            Fault::Illegal(range) => self.illegal(range),
            Fault::GoalUnmet(goal, _) => self.goal_unmet(goal)?,
            Fault::OtherForm(line, end) => {
                let start = self.source.text()[..end].rfind('\n').unwrap_or(0);
                other_form(puzzle, line, &trimmed(self.source, start..end))
            }
            Fault::Mismatch(mismatch, _) => {
                let is_board = mismatch.hole.view().is_some();
                let error = self::mismatch(puzzle, self.source, mismatch);
                if is_board {
                    error.help(picture("the board at the end", self.game, &[]))
                } else {
                    error
                }
            }
        })
    }

    fn unfit(&self, number: Option<u64>) -> Diagnostic {
        let puzzle = self.game.puzzle;
        let place = word(self.source, self.scanner.stuck());
        let (expected, found) = (self.scanner.expected(), place.text());
        let fact = match found {
            _ if expected.is_empty() => "the rules have no move".into(),
            "" => format!("expected {expected}, but the answer ends"),
            _ => format!("expected {expected}, found {}", quoted(found)),
        };
        let mut error = about(Code::MalformedAnswer, puzzle, number, &fact).label(&place, "here");
        if found.strip_prefix(['-', '+']).unwrap_or(found).starts_with(|c: char| c.is_ascii_digit())
            && expected.contains("a number")
        {
            error = error.help("a number has at most 18 digits, and no `+` or leading zero");
        }
        let template = match number {
            Some(_) => puzzle.model.actions.first().map(|action| &action.template),
            None => puzzle.model.output.solved_templates().last(),
        };
        match template.map(|template| &template.span) {
            Some(Some(span)) => error.label(span, "the format"),
            _ => error
                .help("`qimen explain` describes the format")
                .on_page("Explain, in the Solve tab, describes the format"),
        }
    }

    fn illegal(&mut self, range: Range<usize>) -> Diagnostic {
        let puzzle = self.game.puzzle;
        let place = trimmed(self.source, range.clone());
        let about = |fact: &str| {
            about(Code::WrongAnswer, puzzle, Some(self.length + 1), fact).label(&place, "this move")
        };
        let title = "the board before this move";
        let objections = self.moves.objections(self.scanner, range.start, self.game);
        let is_on_board = |objection: &Objection| {
            objection.cell.is_none_or(|cell| puzzle.geometry().contains(cell))
        };
        let likeliest = objections.iter().max_set_by_key(|(_, objection)| objection.stage);
        let none_legal = format!(
            "no legal move is written {}",
            quoted(&place.text().split_whitespace().join(" "))
        );
        let Some((chosen, first)) =
            likeliest.iter().find_or_first(|(_, objection)| is_on_board(objection))
        else {
            return about(&none_legal).help(picture(title, self.game, &[]));
        };
        let alike =
            likeliest.iter().map(|(_, other)| other).filter(|other| other.fact == first.fact);
        let wanted = one_of(alike.filter_map(|other| other.wanted.as_ref()).unique());
        let mut fact = if wanted.is_empty() {
            first.fact.clone()
        } else {
            format!("{}, not {wanted}", first.fact)
        };
        let is_one_of_many = likeliest
            .iter()
            .any(|(other, _)| other.args.iter().take(2).ne(chosen.args.iter().take(2)));
        if is_one_of_many && first.stage > Stage::LaterArgument {
            fact = format!("{none_legal}: in one reading, {fact}");
        }
        let error = about(&fact).label_if(first.rule.as_ref(), "the rule");
        let from = chosen.args.iter().find_map(|arg| arg.as_cell());
        error.help(picture(title, self.game, &first.cell.into_iter().chain(from).collect_vec()))
    }

    fn goal_unmet(&mut self, goal: &Expr<Condition>) -> Result<Diagnostic> {
        let puzzle = self.game.puzzle;
        let cells = offenders(self.game, goal, true)?;
        let mut fact = format!(
            "the goal {} does not hold after {}",
            quoted(puzzle.model.caption(goal)),
            counted(self.length, "move")
        );
        if let Some((cell, tile)) =
            cells.first().and_then(|&cell| Some((cell, self.game.tile(cell)?)))
        {
            fact += &format!(": {cell} holds {}", puzzle.model.tile_name(tile));
        }
        let text = self.source.text()[..self.at].trim_end();
        let last_line = trimmed(self.source, text.rfind('\n').unwrap_or(0)..text.len());
        let end = if last_line.text().len() < 30 {
            last_line
        } else {
            self.source.span(text.len() - 1..text.len())
        };
        let error = about(Code::WrongAnswer, puzzle, None, &fact);
        Ok(disclosing(error, puzzle, "the plan does not reach the goal")
            .label(&end, "the plan ends here")
            .label(&goal.span, "the goal")
            .help(picture("the board at the end", self.game, &cells)))
    }
}

/// A diagnostic that names a case, and a move if it has a `number`.
pub fn about(code: Code, puzzle: &Puzzle, number: Option<u64>, fact: &str) -> Diagnostic {
    let which = number.map(|number| format!(", move {number}")).unwrap_or_default();
    let brief = match (code, number) {
        (Code::MalformedAnswer, _) => "the answer is not in the format",
        (Code::WrongAnswer, Some(_)) => "the move is not right",
        (Code::WrongAnswer, None) => "the answer is not right",
        _ => "the answer could not be checked",
    };
    let error = Diagnostic::error(code, format!("case {}{which}: {fact}", puzzle.case));
    error.in_brief(format!("case {}{which}: {brief}", puzzle.case))
}

/// Has a diagnostic about a case tell a contestant this, which must give nothing of the test away.
pub fn disclosing(error: Diagnostic, puzzle: &Puzzle, fact: &str) -> Diagnostic {
    error.in_brief(format!("case {}: {fact}", puzzle.case))
}

pub fn mismatch(
    puzzle: &Puzzle,
    source: &Source,
    Mismatch { hole, range, expected }: Mismatch,
) -> Diagnostic {
    let place = source.span(range);
    let wrong = |fact: &str| about(Code::WrongAnswer, puzzle, None, fact);
    let Segment::Hole(expr, _) = hole else {
        return wrong("the plan does not end with this board").label(&place, "it starts here");
    };
    let name =
        if expr.span().text().len() < 30 { quoted(expr.span().text()) } else { "this".into() };
    wrong(&format!("{name} is {}, not {}", quoted(&expected), quoted(place.text())))
        .label(&place, format!("expected {}", quoted(&expected)))
        .label(expr.span(), "the format")
}

pub fn other_form(puzzle: &Puzzle, line: usize, place: &Span) -> Diagnostic {
    let fact = "the plan calls for another of the `solved` lines";
    about(Code::WrongAnswer, puzzle, None, fact)
        .label(place, "this answer")
        .label_if(puzzle.model.output.solved[line].template.span.as_ref(), "this is the one")
}

pub fn left_over(source: &Source, at: usize) -> Diagnostic {
    let fact = "text is left over after the last case";
    Diagnostic::error(Code::MalformedAnswer, fact)
        .in_brief(fact)
        .label(&word(source, at), "expected the end of the answer")
}

pub fn too_many_readings(case: usize) -> Diagnostic {
    let message = format!("case {case}: the answer can be read in too many ways");
    Diagnostic::error(Code::CannotJudge, message)
        .help("make the `move` template say more of each move, and put `{length}` in `solved`")
}

/// What is wrong with the jury's answer is never held against the one being judged.
pub fn bad_jury(why: Diagnostic) -> Diagnostic {
    Diagnostic::error(Code::CannotJudge, format!("the jury's answer is at fault: {why}"))
        .in_brief(format!("the jury's answer is at fault: {}", why.brief()))
        .label_if(why.span(), "here")
        .help("`qimen verify` on the jury's answer says more")
}

/// The next word, or the end of the answer.
fn word(source: &Source, at: usize) -> Span {
    let text = Text::new(source.text());
    let start = text.skip_space(at);
    source.span(start..start + text.word(start).len())
}

pub fn trimmed(source: &Source, range: Range<usize>) -> Span {
    let start = Text::new(source.text()).skip_space(range.start).min(range.end);
    source.span(start..start + source.text()[start..range.end].trim_end().len())
}
