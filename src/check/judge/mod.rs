//! Judges an answer by the rules.
//!
//! The whole answer is read and its moves are replayed first, so that a bad one is turned away
//! without solving anything. Only then are its claims settled: *impossible*, *best*, or a
//! length with no moves to show for it.

mod answer;
mod board;
mod comparison;
mod farthest;
mod fault;
mod game;
pub mod offenders;
mod picture;
mod reader;
mod reading;
mod rejection;
mod ruling;
mod statement;
mod summary;
mod witness;

use crate::diagnostic::{Code, Diagnostic, Result, Source, quoted};
use crate::engine::{Move, Puzzle};
use crate::format::answer::Form;
use crate::solve::{Options, Portfolio};

use answer::Answer;
use board::ShownBoard;
pub use picture::picture;
use reading::Purpose;
use ruling::Ruling;
use statement::Claim;

/// Judges answers as `qimen verify` does.
#[derive(Debug, Default)]
pub struct Judge {
    portfolio: Portfolio,
    options: Options,
    jury: Option<Source>,
}

/// What a judge makes of an answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Judgement {
    /// Every case is answered rightly.
    Accepted,
    /// The answer is in the spec's format, and wrong.
    Wrong(Diagnostic),
    /// The answer is not in the spec's format.
    Malformed(Diagnostic),
    /// The fault is not the answer's: solving ran out of time, or the spec or the jury is wrong.
    CannotJudge(Diagnostic),
}

impl Judge {
    /// A judge that solves with these, where a claim can be settled in no other way. With
    /// `options.optimal` it accepts only cheapest plans.
    pub fn new(portfolio: Portfolio, options: Options) -> Self {
        Self { portfolio, options: Options { wants_reason: false, ..options }, jury: None }
    }

    /// Takes the word of a reference answer on what is impossible and what is best, in place
    /// of solving. An empty one is ignored.
    pub fn with_jury(self, answer: Source) -> Self {
        Self { jury: Some(answer).filter(|answer| !answer.text().trim().is_empty()), ..self }
    }

    /// Judges the answer to the puzzles of one input.
    pub fn verify(&self, puzzles: &[Puzzle], answer: &Source) -> Judgement {
        let Err(why) = self.check(puzzles, answer) else { return Judgement::Accepted };
        match why.kind() {
            Code::WrongAnswer => Judgement::Wrong(why),
            Code::MalformedAnswer | Code::NotText => Judgement::Malformed(quoting(why, answer)),
            _ => Judgement::CannotJudge(why),
        }
    }

    fn wants_best(&self, puzzle: &Puzzle) -> bool {
        self.options.optimal || puzzle.model.ranking.is_asked()
    }

    fn check(&self, puzzles: &[Puzzle], source: &Source) -> Result<()> {
        let read = |source| Answer::read(puzzles, source, &self.options, Purpose::Judge);
        let jury = self.jury.as_ref().map(read).transpose().map_err(rejection::bad_jury)?;
        let answer = read(source)?;
        let (mut starts, mut undecided) = (vec![0], None);
        let is_solving = jury.is_none() && puzzles.first().is_some_and(|it| self.wants_best(it));
        let known =
            self.portfolio.solve_together(if is_solving { puzzles } else { &[] }, &self.options);
        for ((case, puzzle), known) in
            puzzles.iter().enumerate().zip(known.chain(std::iter::repeat(None)))
        {
            let statements = answer.cases[case]
                .iter()
                .filter(|statement| starts.binary_search(&statement.start).is_ok());
            let ruling = Ruling::new(self, puzzle, &answer, jury.as_ref().map(|jury| (jury, case)))
                .knowing(known);
            let (ends, doubt) = ruling.settle(statements)?;
            // A later case may still be plainly wrong.
            (starts, undecided) = (ends, undecided.or(doubt));
        }
        undecided.map_or(Ok(()), Err)
    }
}

/// Adds the place to what a contestant is told. Their own text gives nothing away.
fn quoting(why: Diagnostic, answer: &Source) -> Diagnostic {
    let Some(place) = why.span().filter(|it| it.source == *answer) else { return why };
    let found = match answer.text()[place.range().start..].lines().next() {
        Some(rest) => format!("at {} on line {}", quoted(rest), place.position().0),
        None => "where it ends".into(),
    };
    let brief = format!("{}, {found}", why.brief());
    why.in_brief(brief)
}

/// The moves that an answer gives for each case, or that lead to the board that it shows.
/// They are legal but need not win. A case has
/// none if its answer is *impossible*, or a bare length; such claims are not checked.
pub fn moves(puzzles: &[Puzzle], answer: &Source) -> Result<Vec<Option<Vec<Move>>>> {
    let mut start = 0;
    let read = |purpose| Answer::read(puzzles, answer, &Options::default(), purpose);
    let cases = read(Purpose::List).or_else(|_| read(Purpose::ListUnfinished))?.cases.into_iter();
    Ok(cases
        .zip(puzzles)
        .map(|(statements, puzzle)| {
            let here = statements.into_iter().filter(|statement| statement.start == start);
            let statement = here.min_by(|a, b| a.claim.rank().cmp(&b.claim.rank()))?;
            start = statement.end;
            match statement.claim {
                Claim::Plan { moves, .. } => Some(moves),
                Claim::Summary(..) if puzzle.model.is_game() => None,
                Claim::Summary(line, fields) => {
                    let pattern = Form::new(&puzzle.model, line).opening;
                    ShownBoard::find(puzzle, answer, pattern, &fields)?.moves()
                }
                Claim::Impossible => None,
            }
        })
        .collect())
}

/// The moves in a text that holds nothing else, which are legal but need not win.
pub fn bare_moves(puzzle: &Puzzle, text: &Source) -> Result<Vec<Move>> {
    let answer =
        Answer::read(std::slice::from_ref(puzzle), text, &Options::default(), Purpose::ListBare)?;
    let plans = answer.cases.into_iter().flatten().map(|statement| statement.claim);
    let moves = plans
        .filter_map(|claim| if let Claim::Plan { moves, .. } = claim { Some(moves) } else { None });
    Ok(moves.min_by_key(Vec::len).unwrap_or_default())
}
