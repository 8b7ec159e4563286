//! Settles what replaying cannot: by the jury's answer if there is one, and otherwise by solving.

use web_time::Instant;

use crate::diagnostic::{Code, Diagnostic, Result, Span, counted};
use crate::engine::{Game, Plan, Puzzle, Score, Verdict};
use crate::solve::{Options, Solution};
use crate::sorting::Ordered;

use super::Judge;
use super::answer::Answer;
use super::comparison::difference;
use super::rejection::{self, about, disclosing, trimmed};
use super::statement::{Claim, Statement};

/// The judging of one case.
pub struct Ruling<'a> {
    pub(super) judge: &'a Judge,
    pub(super) puzzle: &'a Puzzle,
    pub(super) answer: &'a Answer<'a>,
    /// The jury's answer, and this case's place in it.
    pub(super) jury: Option<(&'a Answer<'a>, usize)>,
    /// What solving gave, when asked for any plan and when asked for a best one.
    verdicts: [Option<Verdict>; 2],
    /// All solving for one case shares one time limit.
    began: Instant,
}

/// The steps of a first look for a plan that refutes a claim: about a twentieth of a second.
const GLANCE: u64 = 10_000_000;
/// The search for a best plan then leaves one part in so many of the time to a longer look.
const PARTS: u32 = 10;

impl<'a> Ruling<'a> {
    pub fn new(
        judge: &'a Judge,
        puzzle: &'a Puzzle,
        answer: &'a Answer,
        jury: Option<(&'a Answer, usize)>,
    ) -> Self {
        Self { judge, puzzle, answer, jury, verdicts: [None, None], began: Instant::now() }
    }

    /// With a best plan or a proof, if solving has given one already.
    pub fn knowing(self, solution: Option<Solution>) -> Self {
        let verdict = solution.map(|it| it.verdict);
        Self { verdicts: [verdict.clone(), verdict], ..self }
    }

    /// Where the statements end that are true, in order. If none is but some may be, where those
    /// end, and why that is not known.
    pub fn settle<'s>(
        mut self,
        statements: impl Iterator<Item = &'s Statement>,
    ) -> Result<(Vec<usize>, Option<Diagnostic>)> {
        let mut sure = Vec::new();
        let mut unsure = Vec::new();
        let mut doubt = None;
        let mut wrong = None;
        for statement in statements.ordered_by(|statement| statement.end) {
            match self.check(statement) {
                Ok(()) => sure.push(statement.end),
                Err(why) if why.kind() == Code::WrongAnswer => wrong = wrong.or(Some(why)),
                Err(why) => {
                    unsure.push(statement.end);
                    doubt = doubt.or(Some(why));
                }
            }
        }
        match (sure.is_empty(), doubt, wrong) {
            (true, Some(why), _) if self.jury.is_none() => Ok((unsure, Some(why))),
            (true, Some(why), _) | (true, None, Some(why)) => Err(why),
            _ => Ok((sure, None)),
        }
    }

    fn check(&mut self, statement: &Statement) -> Result<()> {
        let place = trimmed(self.answer.source, statement.range());
        match &statement.claim {
            _ if self.puzzle.model.is_game() => self.check_game(statement, &place),
            Claim::Plan { score, .. } => self.check_plan(score, &place),
            Claim::Impossible => self.check_impossible(&place),
            Claim::Summary(line, fields) => self.check_summary(*line, fields, &place),
        }
    }

    pub(super) fn check_plan(&mut self, score: &Score, place: &Span) -> Result<()> {
        let model = &self.puzzle.model;
        let is_elaborate = model.ranking.is_elaborate();
        let (best, whose) = match self.jury_claim() {
            Some(Claim::Impossible) => {
                let fact = "this plan wins, but the jury's answer says that none does";
                return Err(disclosing(self.failure(place, fact), self.puzzle, fact));
            }
            _ if !self.wants_best() => return Ok(()),
            Some(Claim::Plan { score, .. }) => (score.clone(), "the jury's"),
            Some(Claim::Summary(line, fields))
                if let Some((jury, _)) = self.jury
                    && let Some(plan) =
                        self.plan_behind(jury, *line, fields).map_err(rejection::bad_jury)? =>
            {
                (self.score(&plan)?, "the jury's")
            }
            _ if !is_elaborate && score.lines[0] == 0 => return Ok(()),
            _ if !is_elaborate
                && let Some(plan) = self.rival(place)
                && let other = self.score(&plan)?
                && other < *score =>
            {
                (other, "another")
            }
            _ => {
                let plan = self
                    .plan(true, place)?
                    .ok_or_else(|| self.failure(place, "this plan wins, but solving finds none"))?;
                (self.score(&plan)?, if is_elaborate { "the best" } else { "the cheapest" })
            }
        };
        self.compare(score, &best, whose, place)
    }

    /// Holds a plan's score to the best, which is `whose`.
    pub(super) fn compare(
        &self,
        score: &Score,
        best: &Score,
        whose: &str,
        place: &Span,
    ) -> Result<()> {
        if score == best {
            return Ok(());
        }
        let model = &self.puzzle.model;
        let (fact, rule) = difference(model, self.judge.options.optimal, [score, best], whose);
        let worse = || disclosing(self.wrong(place, &fact), self.puzzle, "there is a better plan");
        Err(match rule {
            _ if score < best => disclosing(
                self.failure(place, &fact),
                self.puzzle,
                &format!("the plan is better than {whose}"),
            ),
            _ if self.answer.is_partial => rejection::too_many_readings(self.puzzle.case),
            Some(rule) => worse().label(rule, "only a best plan is right"),
            None => worse().help("under `optimal`, only a cheapest plan is right"),
        })
    }

    pub(super) fn score(&self, plan: &Plan) -> Result<Score> {
        let (mut game, record) = Game::after(self.puzzle, plan.moves())?;
        game.score(&record, self.judge.options.optimal)
    }

    pub(super) fn check_impossible(&mut self, place: &Span) -> Result<()> {
        let proof = match self.jury_claim() {
            Some(Claim::Impossible) => return Ok(()),
            Some(_) => "the jury's answer solves it".into(),
            None => match self.plan(false, place)? {
                Some(_) if self.puzzle.model.is_game() => "it has a solution".into(),
                Some(plan) => format!("it can be won in {}", counted(plan.moves().len(), "move")),
                None => return Ok(()),
            },
        };
        let claim = "the answer says that it is impossible";
        let error = self.wrong(place, &format!("{claim}, but {proof}"));
        let brief = if self.jury.is_some() { &proof } else { "it can be won" };
        Err(disclosing(error, self.puzzle, &format!("{claim}, but {brief}")))
    }

    /// The best plan that the jury's answer can be read as, or else its other claim.
    pub(super) fn jury_claim(&self) -> Option<&'a Claim> {
        let claims = self.jury.iter().flat_map(|(jury, case)| &jury.cases[*case]);
        claims.map(|statement| &statement.claim).min_by_key(|claim| claim.rank())
    }

    pub(super) fn wants_best(&self) -> bool {
        self.judge.wants_best(self.puzzle)
    }

    /// A plan to hold against a claim to be best. Any better plan refutes that, and may be far easier to find than the best.
    pub(super) fn rival(&mut self, place: &Span) -> Option<Plan> {
        let undecided = |it: &Verdict| matches!(it, Verdict::Undecided(_));
        if self.verdicts.iter().all(Option::is_none) {
            let glance = self.solve(false, |it| {
                it.step_limit = Some(it.step_limit.map_or(GLANCE, |own| own.min(GLANCE)))
            });
            self.verdicts[0] = glance.ok().filter(|it| !undecided(it));
        }
        if self.verdicts.iter().all(Option::is_none) {
            self.verdicts[1] = self
                .solve(true, |it| it.time_limit = it.time_limit.map(|time| time - time / PARTS))
                .ok();
        }
        self.plan(false, place).ok()?
    }

    /// Solves for a best plan or for any, in the time that is left and with any other limits.
    fn solve(&self, optimal: bool, limit: impl FnOnce(&mut Options)) -> Result<Verdict> {
        let own = &self.judge.options;
        let mut options = Options {
            optimal: optimal && (own.optimal || !self.puzzle.model.ranking.is_elaborate()),
            any_plan: !optimal,
            time_limit: own.time_limit.map(|time| time.saturating_sub(self.began.elapsed())),
            ..own.clone()
        };
        limit(&mut options);
        Ok(self.judge.portfolio.solve(self.puzzle, &options)?.verdict)
    }

    /// A plan, or none if it is proved that there is none.
    pub(super) fn plan(&mut self, optimal: bool, place: &Span) -> Result<Option<Plan>> {
        let is_final = |it: &&Verdict| match it {
            Verdict::Solved(plan) => plan.is_optimal(),
            other => matches!(other, Verdict::Impossible(_)),
        };
        let own = usize::from(optimal);
        let verdict =
            match self.verdicts.iter().flatten().find(is_final).or(self.verdicts[own].as_ref()) {
                Some(known) => known,
                None => self.verdicts[own].insert(self.solve(optimal, |_| {})?),
            };
        match verdict.clone() {
            Verdict::Solved(plan) => Ok(Some(plan)),
            Verdict::Impossible(_) => Ok(None),
            Verdict::Undecided(why) => Err(self.undecided(place, &why)),
        }
    }

    pub(super) fn wrong(&self, place: &Span, fact: &str) -> Diagnostic {
        about(Code::WrongAnswer, self.puzzle, None, fact).label(place, "this answer")
    }

    fn failure(&self, place: &Span, fact: &str) -> Diagnostic {
        about(Code::CannotJudge, self.puzzle, None, fact).label(place, "this answer")
    }

    pub(super) fn undecided(&self, place: &Span, why: &str) -> Diagnostic {
        let fact = "only solving can check this answer, and that is undecided";
        disclosing(self.failure(place, &format!("{fact}: {why}")), self.puzzle, fact)
            .help("raise `--time-limit`, or give the jury's answer")
            .on_page("raise the time for a case")
    }
}
