//! Runs the `example` blocks of a spec.

use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result, Source, Span, quoted};
use crate::engine::{Game, Puzzle, Verdict};
use crate::format::{self, Input};
use crate::model::{Example, Expectation, Model, Outcome, View};
use crate::solve::game::count_paths;
use crate::solve::{Options, Portfolio};
use crate::syntax::ast::Text;

use super::judge::{bare_moves, picture};
use super::uniqueness::{Uniqueness, uniqueness};

/// Help for the command line, and for the playground.
type Help<'a> = [&'a str; 2];

const SEE_PLAN: Help = ["`qimen run --show` on the example's input plays the plan", ""];
const SEE_RULES: Help = [
    "`qimen explain` shows how the rules were understood",
    "Explain, in the Solve tab, shows how the rules were understood",
];

/// How an example, or one claim of it, came out.
pub enum Trial {
    Passed,
    /// The solvers settled it neither way.
    Undecided(Diagnostic),
    Failed(Diagnostic),
}

/// One `expect` line, on one case or on all.
struct Claim<'a> {
    example: &'a Example,
    subject: String,
    span: &'a Span,
    portfolio: &'a Portfolio,
    options: &'a Options,
}

/// The cases of an example's input.
pub fn read(model: &Arc<Model>, example: &Example) -> Result<Input> {
    format::read(model, &example.input.source())
}

/// Holds every case to what the example expects, and stops at the first that is not as expected.
pub fn run(example: &Example, cases: &[Puzzle], portfolio: &Portfolio, options: &Options) -> Trial {
    if cases.is_empty() {
        let error = Diagnostic::error(Code::FailedExample, "the example's input holds no case");
        return Trial::Failed(error.label(&example.input.span, "here").help("give it a board"));
    }
    let mut trials = example.expect.iter().flat_map(|(expectation, span)| {
        let is_of_all = matches!(expectation, Expectation::Output(_));
        cases.chunks(if is_of_all { cases.len() } else { 1 }).map(move |own| {
            let which = (own.len() < cases.len()).then(|| format!("case {} of ", own[0].case));
            let subject = format!("{}example \"{}\"", which.unwrap_or_default(), example.title);
            Claim { example, subject, span, portfolio, options }
                .try_on(expectation, own)
                .unwrap_or_else(Trial::Failed)
        })
    });
    trials.find(|trial| !matches!(trial, Trial::Passed)).unwrap_or(Trial::Passed)
}

impl Claim<'_> {
    fn try_on(&self, expectation: &Expectation, cases: &[Puzzle]) -> Result<Trial> {
        match expectation {
            Expectation::Illegal => self.illegal(&cases[0]),
            Expectation::Board(board) => self.board(&cases[0], board),
            Expectation::Output(output) => self.output(cases, output),
            Expectation::Unique => self.unique(&self.rest(&cases[0])?),
            Expectation::Perft(counts) => self.perft(&self.rest(&cases[0])?, counts),
            &Expectation::Outcome(outcome, turns) => {
                self.outcome(&self.rest(&cases[0])?.asking(None), outcome, turns)
            }
            Expectation::Solved | Expectation::SolvedIn(_) | Expectation::Impossible => {
                let optimal =
                    self.options.optimal || matches!(expectation, Expectation::SolvedIn(_));
                let options = Options { optimal, ..self.options.clone() };
                Ok(self.verdict(
                    expectation,
                    self.portfolio.solve(&self.rest(&cases[0])?, &options)?.verdict,
                ))
            }
        }
    }

    /// The game after the example's moves, and how many they are. Under `expect illegal` the last
    /// is left out.
    fn played<'p>(&self, puzzle: &'p Puzzle) -> Result<(Game<'p>, usize)> {
        let Some(play) = &self.example.play else { return Ok((Game::new(puzzle), 0)) };
        let moves = match bare_moves(puzzle, &play.source()) {
            Err(why) if self.is_meant(&why, play) => {
                bare_moves(puzzle, &all_but_last(puzzle, play, &why))?
            }
            moves => moves?,
        };
        Ok((Game::after(puzzle, &moves)?.0, moves.len()))
    }

    /// Whether an error is the refusal of the last move, which the example expects.
    fn is_meant(&self, why: &Diagnostic, play: &Text) -> bool {
        let source = play.source();
        let end = source.span(0..source.text().trim_end().len()).range().end;
        self.example.expect.iter().any(|it| matches!(it.0, Expectation::Illegal))
            && why.kind() == Code::WrongAnswer
            && why.span().is_some_and(|place| place.range().end == end)
    }

    /// The puzzle of winning after the example's moves.
    fn rest(&self, puzzle: &Puzzle) -> Result<Puzzle> {
        self.played(puzzle).map(|(game, made)| game.remainder(made))
    }

    fn illegal(&self, puzzle: &Puzzle) -> Result<Trial> {
        let Some(play) = &self.example.play else { return Ok(Trial::Passed) };
        match bare_moves(puzzle, &play.source()) {
            Err(why) if self.is_meant(&why, play) => Ok(Trial::Passed),
            Err(why) => Err(why),
            Ok(moves) => {
                let end = picture("the board after it", &Game::after(puzzle, &moves)?.0, &[]);
                Ok(self.failed("has a last move that is legal", [end.as_str(); 2]))
            }
        }
    }

    /// A mark that no move changes may be left out of the expected board.
    fn board(&self, puzzle: &Puzzle, board: &Text) -> Result<Trial> {
        let (model, game, mut expected) =
            (&puzzle.model, self.played(puzzle)?.0, Game::new(puzzle));
        expected.position = format::read_position(puzzle, board)?;
        let differs = |&index: &usize| {
            let (tile, mut marks) = (game.board().tiles()[index], game.position.marks_at(index));
            if expected.position.marks_at(index).is_empty() {
                marks.retain(|it| model.marks[it.mark].changes);
            }
            let edges = |it: &Game| {
                let marks = it.position.marks_at(index).into_iter();
                marks
                    .filter(|it| {
                        model.marks[it.mark].side().is_some() && model.marks[it.mark].changes
                    })
                    .collect_vec()
            };
            edges(&game) != edges(&expected)
                || tile != expected.board().tiles()[index]
                || model.glyph(tile, &marks) != expected.position.shown(model, index, View::Whole)
        };
        let geometry = puzzle.geometry();
        let cells = (0..geometry.area()).filter(differs).map(|it| geometry.cell(it)).collect_vec();
        let Some(first) = cells.first() else { return Ok(Trial::Passed) };
        expected.position.vars.clear();
        let both = [picture("expected", &expected, &cells), picture("found", &game, &cells)];
        Ok(self.failed(
            &format!("ends with another board, which differs first at {first}"),
            [both.join("\n").as_str(); 2],
        ))
    }

    /// Newlines at the very end do not count, since a text in triple quotes has none.
    fn output(&self, cases: &[Puzzle], expected: &Text) -> Result<Trial> {
        let mut printed = String::new();
        for puzzle in cases {
            let puzzle = self.rest(puzzle)?;
            match self.portfolio.solve(&puzzle, self.options)?.verdict {
                Verdict::Undecided(why) => return Ok(self.undecided(&why)),
                verdict => printed += &puzzle.answer(&verdict)?,
            }
        }
        let [own, wanted] =
            [&printed, &expected.value].map(|text| text.trim_end_matches('\n').split('\n'));
        let mut lines = (1..).zip(own.zip_longest(wanted).map(|pair| pair.left_and_right()));
        let Some((number, (own, wanted))) = lines.find(|(_, (a, b))| a != b) else {
            return Ok(Trial::Passed);
        };
        let [own, wanted] = [own, wanted].map(|line| line.map_or("nothing".into(), quoted));
        Ok(self.failed(&format!("prints {own} on line {number}, not {wanted}"), SEE_PLAN))
    }

    fn unique(&self, puzzle: &Puzzle) -> Result<Trial> {
        Ok(match uniqueness(puzzle, self.options)? {
            Uniqueness::One => Trial::Passed,
            Uniqueness::Lacking(finding, help) => self.failed(&finding, [help.as_str(); 2]),
            Uniqueness::Undecided(what) => self.undecided(&what.to_string()),
        })
    }

    fn perft(&self, puzzle: &Puzzle, expected: &[u64]) -> Result<Trial> {
        let (mut depths, mut wrong) =
            ((0..).zip([&1].into_iter().chain(expected)).peekable(), None);
        let counted = count_paths(puzzle, self.options, |paths| {
            wrong = depths.next().filter(|it| u128::from(*it.1) != paths).map(|it| (it, paths));
            wrong.is_none() && depths.peek().is_some()
        })?;
        Ok(match (counted, wrong) {
            (Err(what), _) => self.undecided(&what.to_string()),
            (_, None) => Trial::Passed,
            (_, Some(((depth, wanted), paths))) => {
                self.failed(&format!("has {paths} paths at depth {depth}, not {wanted}"), SEE_RULES)
            }
        })
    }

    /// The `turns` are the winner's, and in a drawn game those of the player to move.
    fn outcome(&self, puzzle: &Puzzle, expected: Outcome, turns: Option<u64>) -> Result<Trial> {
        let options =
            Options { optimal: turns.is_some(), any_plan: turns.is_none(), ..self.options.clone() };
        let plan = match self.portfolio.solve(puzzle, &options)?.verdict {
            Verdict::Solved(plan) => plan,
            Verdict::Undecided(why) | Verdict::Impossible(why) => return Ok(self.undecided(&why)),
        };
        let (outcome, own) = (plan.outcome().unwrap_or(Outcome::Drawn), plan.winners_turns());
        Ok(match turns.filter(|&it| it != own) {
            _ if outcome != expected => {
                self.failed(&format!("is {outcome}, not {expected}"), SEE_PLAN)
            }
            Some(turns) => self.failed(&format!("is {outcome} in {own}, not {turns}"), SEE_PLAN),
            None => Trial::Passed,
        })
    }

    fn verdict(&self, expectation: &Expectation, verdict: Verdict) -> Trial {
        match (verdict, expectation) {
            (Verdict::Undecided(why), _) => self.undecided(&why),
            (Verdict::Impossible(_), Expectation::Impossible) => Trial::Passed,
            (Verdict::Solved(_), Expectation::Impossible) => self.failed("can be solved", SEE_PLAN),
            (Verdict::Solved(plan), &Expectation::SolvedIn(cost)) if plan.cost() != cost => {
                self.failed(&format!("is solved in {}, not {cost}", plan.cost()), SEE_PLAN)
            }
            (Verdict::Solved(_), _) => Trial::Passed,
            (Verdict::Impossible(proof), _) => {
                self.failed(&format!("is impossible: {proof}"), SEE_RULES)
            }
        }
    }

    fn report(&self, finding: &str, [help, on_page]: Help) -> Diagnostic {
        Diagnostic::error(Code::FailedExample, format!("{} {finding}", self.subject))
            .label(self.span, "expected here")
            .help(help)
            .on_page(on_page)
    }

    fn failed(&self, finding: &str, help: Help) -> Trial {
        Trial::Failed(self.report(finding, help))
    }

    fn undecided(&self, why: &str) -> Trial {
        Trial::Undecided(self.report(
            &format!("is undecided: {why}"),
            ["raise `--time-limit`, or give the example a smaller board", ""],
        ))
    }
}

/// The text of the moves before the one that was refused.
fn all_but_last(puzzle: &Puzzle, play: &Text, refusal: &Diagnostic) -> Source {
    let (source, last) = (play.source(), refusal.span().map_or(0, |it| it.range().start));
    let mut starts = source.text().char_indices().map(|(at, _)| at);
    let before = source.text()
        [..starts.find(|&at| source.span(at..at).range().start >= last).unwrap_or(0)]
        .trim_end();
    source.edited(
        0..before.strip_suffix(puzzle.model.output.joined.trim()).unwrap_or(before).len(),
        &[],
    )
}
