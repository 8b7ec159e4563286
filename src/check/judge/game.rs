//! Settles an answer about a game: an outcome, a line of best play, a key or a helpmate.

use crate::check::determinacy::is_settled_in_game;
use crate::diagnostic::{Result, Span, counted, quoted};
use crate::engine::{Game, Move, Plan};
use crate::format::Writer;
use crate::format::answer::{Field, Form, Text};
use crate::model::{Outcome, Stipulation, Template};
use crate::solve::game::{self, Answer};

use super::rejection;
use super::ruling::Ruling;
use super::statement::{Claim, Statement};

impl<'a> Ruling<'a> {
    pub(super) fn check_game(&mut self, statement: &Statement, place: &Span) -> Result<()> {
        let output = &self.puzzle.model.output;
        if let Some(outcome) = statement.outcome {
            self.check_outcome(outcome, place)?;
        }
        match (&statement.claim, self.puzzle.stipulation()) {
            (Claim::Impossible, _) => self.check_impossible(place),
            _ if self.jurys_statements().any(|theirs| self.says_the_same(statement, theirs)) => {
                Ok(())
            }
            (Claim::Plan { moves, .. }, None) => self.check_best_play(moves, place),
            (Claim::Plan { moves, .. }, Some(asked @ Stipulation::Helpmate(_))) => {
                self.check_helpmate(asked, moves, place)
            }
            (Claim::Plan { moves, .. }, Some(asked)) => self.check_key(asked, moves, place),
            (Claim::Summary(line, fields), _) => {
                let template = statement
                    .outcome
                    .map_or(&output.solved[*line].template, |it| &output.outcomes[it as usize]);
                self.check_holes(template, statement.outcome, fields, place)
            }
        }
    }

    fn jurys_statements(&self) -> impl Iterator<Item = &'a Statement> + use<'a> {
        self.jury.into_iter().flat_map(|(jury, case)| &jury.cases[case])
    }

    fn says_the_same(&self, ours: &Statement, theirs: &Statement) -> bool {
        ours.outcome == theirs.outcome
            && match (&ours.claim, &theirs.claim, self.jury) {
                (Claim::Plan { moves, .. }, Claim::Plan { moves: others, .. }, _) => {
                    moves == others
                }
                (Claim::Summary(line, fields), _, Some((jury, _))) => {
                    self.is_alike(*line, fields, jury, theirs)
                }
                _ => false,
            }
    }

    fn check_outcome(&mut self, claimed: Outcome, place: &Span) -> Result<()> {
        let outcomes: Vec<_> = match self.jury {
            Some(_) => self.jurys_statements().filter_map(|it| it.outcome).collect(),
            None => self.plan(false, place)?.iter().filter_map(Plan::outcome).collect(),
        };
        // Two outcomes may be written alike.
        match outcomes.first().filter(|_| !outcomes.contains(&claimed)) {
            Some(outcome) => Err(self.wrong(
                place,
                &format!("the game is {outcome} for the player to move, not {claimed}"),
            )),
            None => Ok(()),
        }
    }

    /// The holes of an answer without moves must be as some solution fills them.
    fn check_holes(
        &mut self,
        template: &'a Template,
        outcome: Option<Outcome>,
        fields: &[Field],
        place: &Span,
    ) -> Result<()> {
        let model = &self.puzzle.model;
        let plan = match outcome {
            Some(_) if !template.tells_of_play() => None,
            _ => Some(
                self.plan(true, place)?.ok_or_else(|| self.wrong(place, "there is no solution"))?,
            ),
        };
        let (mut game, record) = Game::after(self.puzzle, plan.as_ref().map_or(&[], Plan::moves))?;
        let text = Text::of(self.answer.source.text(), model);
        match Form::of(model, template).opening.mismatch(
            fields,
            text,
            &mut game.answer_scope(&record),
        )? {
            None => Ok(()),
            Some(mismatch) if is_settled_in_game(model, template, outcome) => {
                Err(rejection::mismatch(self.puzzle, self.answer.source, mismatch))
            }
            Some(_) => Err(self.undecided(
                place,
                "the line that was found ends otherwise, and the answer gives no moves",
            )),
        }
    }

    fn check_best_play(&mut self, moves: &[Move], place: &Span) -> Result<()> {
        let good =
            self.decided(game::best_moves(self.puzzle, moves, &self.judge.options), place)?;
        if good < moves.len() {
            let text = quoted(&Writer::new(self.puzzle).moves(moves)?[good]);
            return Err(self.wrong(place, &format!("move {}, {text}, is not best play", good + 1)));
        }
        let (mut game, mut earlier) = (Game::new(self.puzzle), Vec::new());
        for chosen in moves {
            earlier.push(game.state());
            game.apply(chosen)?;
        }
        match game.ending()?.is_some() || earlier.contains(&game.state()) {
            true => Ok(()),
            false => {
                Err(self
                    .wrong(place, "the line stops before the game ends or a position comes again"))
            }
        }
    }

    fn check_helpmate(&self, asked: Stipulation, moves: &[Move], place: &Span) -> Result<()> {
        let (mut game, record) = Game::after(self.puzzle, moves)?;
        let fact = match game.outcome(self.puzzle.mover().unwrap_or_default())? {
            _ if record.length != u64::from(asked.turns()) => {
                format!(
                    "{asked} takes {}, and this line has {}",
                    counted(asked.turns(), "turn"),
                    record.length
                )
            }
            Some(Outcome::Lost) => return Ok(()),
            Some(outcome) => format!(
                "after this line the game is {outcome} for the player who began it, not lost"
            ),
            None => "the game is not over after this line".into(),
        };
        Err(self.wrong(place, &fact))
    }

    fn check_key(&self, asked: Stipulation, moves: &[Move], place: &Span) -> Result<()> {
        let (mut game, record) = Game::after(self.puzzle, moves)?;
        if record.length != 1 || game.is_mid_turn() && game.ending()?.is_none() {
            return Err(self.wrong(
                place,
                &format!("the solution of {asked} is its key alone, which is one whole turn"),
            ));
        }
        let defence = game::refutation(self.puzzle, asked, moves, &self.judge.options);
        let Some(defence) = self.decided(defence, place)? else { return Ok(()) };
        let texts = Writer::new(self.puzzle).moves(&[moves, &defence].concat())?;
        let [key, defence] = [&texts[..moves.len()], &texts[moves.len()..]].map(|it| it.join(" "));
        let why = if defence.is_empty() {
            "the game does not end as asked".into()
        } else {
            format!("{} refutes it", quoted(&defence))
        };
        Err(self.wrong(place, &format!("{} is not a key of {asked}: {why}", quoted(&key))))
    }

    fn decided<T>(&self, answer: Answer<T>, place: &Span) -> Result<T> {
        answer?.map_err(|what| self.undecided(place, &what.to_string()))
    }
}
