//! Settles what replaying cannot: by the jury's answer if there is one, and otherwise by solving.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result, Span, counted, quoted};
use crate::engine::{Game, Plan, Puzzle, Verdict};
use crate::format::answer::{AnswerFormat, Field, Mismatch, Pattern, Text};
use crate::model::{Node, Segment, Slot};
use crate::solve::Options;

use super::Judge;
use super::answer::Answer;
use super::rejection::{self, about, trimmed};
use super::statement::{Claim, Statement};
use super::witness::Witness;

/// The judging of one case.
pub struct Ruling<'a> {
    judge: &'a Judge,
    puzzle: &'a Puzzle,
    answer: &'a Answer<'a>,
    /// The jury's answer, and this case's place in it.
    jury: Option<(&'a Answer<'a>, usize)>,
    /// What solving gave, when asked for any plan and when asked for a cheapest one.
    verdicts: [Option<Verdict>; 2],
}

impl<'a> Ruling<'a> {
    pub fn new(
        judge: &'a Judge,
        puzzle: &'a Puzzle,
        answer: &'a Answer,
        jury: Option<(&'a Answer, usize)>,
    ) -> Self {
        Self { judge, puzzle, answer, jury, verdicts: [None, None] }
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
        for statement in statements.sorted_by_key(|statement| statement.end) {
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
            Claim::Plan { cost, .. } => self.check_plan(*cost, &place),
            Claim::Impossible => self.check_impossible(&place),
            Claim::Summary(fields) => self.check_summary(fields, &place),
        }
    }

    fn check_plan(&mut self, cost: u64, place: &Span) -> Result<()> {
        let (least, whose) = match self.jury_claim() {
            Some(Claim::Impossible) => {
                return Err(self
                    .failure(place, "this plan wins, but the jury's answer says that none does"));
            }
            _ if !self.wants_cheapest() => return Ok(()),
            Some(&Claim::Plan { cost, .. }) => (cost, "the jury's"),
            _ if cost == 0 => return Ok(()),
            // Any cheaper plan refutes it, and may be far easier to find than the cheapest.
            _ if let Ok(Some(plan)) = self.plan(false, place)
                && plan.cost() < cost =>
            {
                (plan.cost(), "another")
            }
            _ => (self.plan(true, place)?.map_or(u64::MAX, |plan| plan.cost()), "the cheapest"),
        };
        let fact = format!("this plan costs {cost}, and {whose} costs {least}");
        match cost.cmp(&least) {
            Ordering::Equal => Ok(()),
            Ordering::Less => Err(self.failure(place, &fact)),
            Ordering::Greater if self.answer.is_partial => {
                Err(rejection::too_many_readings(self.puzzle.case))
            }
            Ordering::Greater => {
                Err(self.wrong(place, &fact).help("under `optimal`, only a cheapest plan is right"))
            }
        }
    }

    fn check_impossible(&mut self, place: &Span) -> Result<()> {
        let proof = match self.jury_claim() {
            Some(Claim::Impossible) => return Ok(()),
            Some(_) => "the jury's answer solves it".into(),
            None => match self.plan(false, place)? {
                Some(plan) => format!("it can be won in {}", counted(plan.moves().len(), "move")),
                None => return Ok(()),
            },
        };
        Err(self.wrong(place, &format!("the answer says that it is impossible, but {proof}")))
    }

    /// A length or a cost with no moves to show for it must be that of a cheapest plan, or else
    /// what `qimen run` prints.
    fn check_summary(&mut self, fields: &[Field], place: &Span) -> Result<()> {
        let pattern = AnswerFormat::new(&self.puzzle.model).opening;
        let is_unique = self.is_same_for_cheapest_plans(pattern);
        if let Some((jury, case)) = self.jury {
            if jury.cases[case].iter().any(|theirs| self.is_alike(fields, jury, theirs)) {
                return Ok(());
            }
            if is_unique || matches!(self.jury_claim(), Some(Claim::Impossible)) {
                let theirs = trimmed(jury.source, jury.cases[case][0].range());
                return Err(
                    self.wrong(place, &format!("the jury's answer is {}", quoted(theirs.text())))
                );
            }
        }
        if let Some((claimed, _)) = pattern.count(fields).filter(|_| is_unique)
            && let Ok(Some(plan)) = self.plan(false, place)
            && (plan.moves().len() as i64) < claimed
        {
            let fact = format!("it can be won in {}", counted(plan.moves().len(), "move"));
            return Err(self.wrong(place, &fact));
        }
        self.solve_summary(pattern, fields, place)
    }

    fn solve_summary(
        &mut self,
        pattern: Pattern<'a>,
        fields: &[Field],
        place: &Span,
    ) -> Result<()> {
        let Some(plan) = self.plan(self.wants_cheapest(), place)? else {
            return Err(self.wrong(place, "no plan wins"));
        };
        let witness =
            Witness { puzzle: self.puzzle, pattern, fields, text: Text(self.answer.source.text()) };
        let Some(mut mismatch) = self.mismatch(&witness, &plan)? else { return Ok(()) };
        let mut most = None;
        if self.wants_cheapest() || pattern.mentions(Slot::LENGTH) || pattern.mentions(Slot::COST) {
            let cheapest =
                if plan.is_optimal() { plan } else { self.plan(true, place)?.unwrap_or(plan) };
            let Some(other) = self.mismatch(&witness, &cheapest)? else { return Ok(()) };
            (mismatch, most) = (other, Some(cheapest.cost()));
        }
        let is_unique = self.is_same_for_cheapest_plans(pattern);
        match if is_unique { Some(false) } else { witness.exists(most, &self.judge.options)? } {
            Some(true) => Ok(()),
            Some(false) if mismatch.hole.expr().is_none() => {
                let whose = if most.is_some() { "cheapest" } else { "winning" };
                Err(self.wrong(place, &format!("no {whose} plan ends with this board")))
            }
            Some(false) => Err(rejection::mismatch(self.puzzle, self.answer.source, mismatch)),
            None => Err(self.undecided(place, "no plan was found that ends like this")),
        }
    }

    fn mismatch(&self, witness: &Witness<'a, '_>, plan: &Plan) -> Result<Option<Mismatch<'a>>> {
        let mut game = Game::new(self.puzzle);
        plan.moves().iter().try_for_each(|chosen| game.apply(chosen).map(drop))?;
        witness.mismatch(&mut game, plan.moves().len() as u64, plan.cost())
    }

    fn is_same_for_cheapest_plans(&self, pattern: Pattern) -> bool {
        let mut costs = self.puzzle.model.actions.iter().map(|action| action.cost.constant());
        let first = costs.next().flatten().filter(|cost| *cost != 0);
        let is_uniform = first.is_some() && costs.all(|cost| cost == first);
        (is_uniform || !pattern.mentions(Slot::LENGTH))
            && pattern
                .holes()
                .all(|hole| matches!(hole, Segment::Hole(expr, _) if !expr.reads_position()))
    }

    fn is_alike(&self, fields: &[Field], jury: &Answer, theirs: &Statement) -> bool {
        let Claim::Summary(theirs) = &theirs.claim else { return false };
        fields.iter().zip(theirs).all(|(ours, theirs)| {
            let texts = [(self.answer, ours), (jury, theirs)];
            let [a, b] = texts.map(|(answer, field)| {
                answer.source.text()[field.range.clone()].split_whitespace()
            });
            a.eq(b)
        })
    }

    /// The cheapest plan that the jury's answer can be read as, or else its other claim.
    fn jury_claim(&self) -> Option<&'a Claim> {
        let claims = self.jury.iter().flat_map(|(jury, case)| &jury.cases[*case]);
        claims
            .map(|statement| &statement.claim)
            .min_by_key(|claim| claim.cost().unwrap_or(u64::MAX))
    }

    fn wants_cheapest(&self) -> bool {
        self.judge.options.optimal || self.puzzle.model.optimal
    }

    /// A plan, or none if it is proved that there is none.
    fn plan(&mut self, optimal: bool, place: &Span) -> Result<Option<Plan>> {
        if let Some(Verdict::Solved(plan)) = &self.verdicts[0]
            && plan.is_optimal()
        {
            return Ok(Some(plan.clone()));
        }
        let verdict = match &mut self.verdicts[usize::from(optimal)] {
            Some(known) => known,
            unknown => {
                let options = Options { optimal, any_plan: !optimal, ..self.judge.options.clone() };
                unknown.insert(self.judge.portfolio.solve(self.puzzle, &options)?.verdict)
            }
        };
        match verdict.clone() {
            Verdict::Solved(plan) => Ok(Some(plan)),
            Verdict::Impossible(_) => Ok(None),
            Verdict::Undecided(why) => Err(self.undecided(place, &why)),
        }
    }

    fn wrong(&self, place: &Span, fact: &str) -> Diagnostic {
        about(Code::WrongAnswer, self.puzzle, None, fact).label(place, "this answer")
    }

    fn failure(&self, place: &Span, fact: &str) -> Diagnostic {
        about(Code::CannotJudge, self.puzzle, None, fact).label(place, "this answer")
    }

    fn undecided(&self, place: &Span, why: &str) -> Diagnostic {
        self.failure(
            place,
            &format!("only solving can check this answer, and that is undecided: {why}"),
        )
        .help("raise `--time-limit`, or give the jury's answer")
    }
}
