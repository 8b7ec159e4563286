//! The requests that may take long. Each brings all that it needs, since the page stops one by ending its worker.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::check::judge::{Judge, Judgement};
use crate::diagnostic::{Result, Source, counted};
use crate::engine::{Game, Plan, Puzzle, Verdict};
use crate::meter::Meter;
use crate::solve::{Advice, Options, Portfolio};
use crate::view::play::{self, Key, Player, Records, SavedMove};
use crate::view::{self, explain};

use super::Reply;
use super::failure::{Failure, Remark};
use super::project::Project;

#[derive(Deserialize)]
pub struct Request {
    project: Project,
    /// For each case.
    seconds: u32,
    optimal: bool,
    #[serde(flatten)]
    job: Job,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Job {
    /// From where these moves lead.
    Advise {
        records: Records,
    },
    Run,
    Judge {
        answer: String,
    },
    Explain {
        case: usize,
    },
}

/// `Advice` on its way from one worker to another.
#[derive(Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum SentAdvice {
    Solved { words: String, moves: Vec<SavedMove>, is_forced: Option<bool> },
    Impossible { words: String },
    Undecided { words: String },
}

impl Request {
    pub fn answer(self, on_progress: fn(u64)) -> Reply {
        let (puzzles, portfolio) = (self.project.input()?.puzzles, Portfolio::default());
        let time_limit = Some(Duration::from_secs(self.seconds.into()));
        let options =
            Options { optimal: self.optimal, time_limit, on_progress, ..Options::default() };
        match self.job {
            Job::Advise { records } => {
                let mut player = Player::new(&puzzles, records);
                let Some(play::Request::Solve(puzzle)) = player.press(Key::Char('s')) else {
                    return Err(Failure::plain("the game is over"));
                };
                Ok(json!(SentAdvice::new(
                    &puzzle,
                    portfolio.advise(&puzzle, player.level(), &options)?
                )))
            }
            Job::Run => {
                let answer =
                    |puzzle: &Puzzle| puzzle.answer(&portfolio.solve(puzzle, &options)?.verdict);
                Ok(puzzles.iter().map(answer).collect::<Result<String>>()?.into())
            }
            Job::Judge { answer } => {
                let judgement =
                    Judge::new(portfolio, options).verify(&puzzles, &Source::new("answer", answer));
                let (verdict, why) = match judgement {
                    Judgement::Accepted => (
                        "accepted",
                        Remark { message: counted(puzzles.len(), "case"), ..Remark::default() },
                    ),
                    Judgement::Wrong(why) => ("wrong answer", Remark::new(&why)),
                    Judgement::Malformed(why) => ("malformed answer", Remark::new(&why)),
                    Judgement::CannotJudge(why) => ("cannot judge", Remark::new(&why)),
                };
                Ok(json!({ "verdict": verdict, "why": why }))
            }
            Job::Explain { case } => {
                let puzzle = &self.project.case(case)?;
                let survey = explain::survey(
                    &format!("case {}", puzzle.case),
                    &portfolio.survey(puzzle, &options)?,
                );
                Ok((explain::rules(puzzle) + &survey + &explain::mechanism(puzzle, &options))
                    .into())
            }
        }
    }
}

impl SentAdvice {
    fn new(puzzle: &Puzzle, Advice { verdict, is_forced }: Advice) -> Self {
        match verdict {
            Verdict::Solved(plan) => {
                let moves =
                    plan.moves().iter().map(|it| SavedMove::new(&puzzle.model, it)).collect();
                Self::Solved { words: view::solved(puzzle, &plan), moves, is_forced }
            }
            Verdict::Impossible(words) => Self::Impossible { words },
            Verdict::Undecided(words) => Self::Undecided { words },
        }
    }

    pub fn advice(&self, puzzle: &Puzzle) -> Result<Advice> {
        let (verdict, is_forced) = match self {
            Self::Solved { moves, is_forced, .. } => (replay(puzzle, moves)?, *is_forced),
            Self::Impossible { words } => (Verdict::Impossible(words.clone()), None),
            Self::Undecided { words } => (Verdict::Undecided(words.clone()), None),
        };
        Ok(Advice { verdict, is_forced })
    }
}

fn replay(puzzle: &Puzzle, saved: &[SavedMove]) -> Result<Verdict> {
    let (mut game, mut moves) = (Game::new(puzzle), Vec::new());
    for saved in saved {
        let Some(chosen) = saved.find(&mut game)? else { break };
        game.apply(&chosen)?;
        moves.push(chosen);
    }
    let plan = Plan::replay(puzzle, moves, &Meter::default())?;
    Ok(plan.map_or(Verdict::Undecided("the game has changed meanwhile".into()), Verdict::Solved))
}
