//! Makes a number as small as it can be, by unsatisfiable cores: the OLL algorithm (Andres,
//! Kaufmann, Matheis and Schaub, 2012), with the heaviest penalties first.
//!
//! Claim: the models that are left are exactly the best ones. Reason: every model pays some penalty of
//! a core. Taking the core's least weight off each of them, and charging it for the second, third and
//! further one that is paid, lowers every model's total by that same weight. So when some model pays
//! nothing, it is a best one, and so is just every other that pays nothing.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use crate::solve::Task;

use super::Halt;
use super::formula::Formula;
use super::linear_expr::LinearExpr;
use super::lit::Lit;

/// The steps for each try at leaving one penalty out of a core.
const TRIMMING: u64 = 1_000_000;

/// What is paid where a literal holds.
struct Penalty {
    lit: Lit,
    weight: i64,
    /// The literals that it counts and how many must hold, if it comes from a core.
    count: Option<(Rc<[Lit]>, i64)>,
}

impl Formula<'_> {
    /// Keeps only the models in which a number is least, and finds one. There must be some model.
    pub async fn minimize(&mut self, task: &Task<'_>, amount: &LinearExpr) -> Result<(), Halt> {
        let mut penalties = self.penalties(amount)?;
        let mut floor = penalties.iter().map(|it| it.weight).max().unwrap_or(0);
        loop {
            penalties.retain(|it| it.weight > 0 && self.fixed(it.lit) != Lit::FALSE);
            let avoided =
                penalties.iter().filter(|it| it.weight >= floor).map(|it| !it.lit).collect_vec();
            if !self.solve_in_turns(task, &avoided).await? {
                let core = self.trimmed(self.core(&avoided))?;
                self.relax(&mut penalties, &core)?;
            } else if let Some(next) =
                penalties.iter().map(|it| it.weight).filter(|&it| it < floor).max()
            {
                floor = next.min(floor / 2);
            } else {
                return Ok(avoided.iter().try_for_each(|&lit| self.require(&[lit]))?);
            }
        }
    }

    /// Of literals that exclude each other at most one earns its reward, so they share a penalty.
    fn penalties(&mut self, amount: &LinearExpr) -> Result<Vec<Penalty>, Halt> {
        let mut rewards = BTreeMap::<i64, Vec<Lit>>::default();
        for term in &amount.terms {
            let open = term.iter().filter(|case| self.fixed(case.0) != Lit::FALSE).collect_vec();
            for (low, high) in open.into_iter().map(|case| case.1).tuple_windows() {
                rewards
                    .entry(high - low)
                    .or_default()
                    .push(term.test(self.circuit, |&it| it < high));
            }
        }
        let mut penalties = Vec::new();
        for (weight, lits) in rewards {
            for clique in self.cover(&lits, &[])? {
                penalties.push(Penalty { lit: !self.circuit.or(clique), weight, count: None });
            }
        }
        Ok(penalties)
    }

    fn trimmed(&mut self, mut core: Vec<Lit>) -> Result<Vec<Lit>, Halt> {
        core = core.into_iter().unique().collect();
        for lit in core.clone() {
            let rest = core.iter().copied().filter(|&other| other != lit).collect_vec();
            if (1..core.len()).contains(&rest.len()) && self.refutes(&rest, TRIMMING)? {
                core = self.core(&rest);
            }
        }
        Ok(core)
    }

    /// One penalty of a core is unavoidable. What is left to avoid is a second.
    fn relax(&mut self, penalties: &mut Vec<Penalty>, core: &[Lit]) -> Result<(), Halt> {
        let heaviest = |&lit: &Lit| {
            penalties.iter().positions(|it| it.lit == !lit).max_by_key(|&at| penalties[at].weight)
        };
        let places = core.iter().filter_map(heaviest).collect_vec();
        let weight = places.iter().map(|&at| penalties[at].weight).min().ok_or(Halt::Spent)?;
        let lits: Rc<[Lit]> = core.iter().map(|&lit| !lit).collect();
        self.require(&lits)?;
        self.circuit.pay(core.len() * penalties.len())?;
        places.iter().for_each(|&at| penalties[at].weight -= weight);
        let counts = places.iter().filter_map(|&at| penalties[at].count.clone()).collect_vec();
        for (lits, least) in counts.into_iter().chain([(lits, 1)]) {
            let lit = self.circuit.count_at_least(&lits, least + 1);
            let count = Some((lits, least + 1));
            match penalties.iter_mut().find(|it| it.lit == lit && it.count == count) {
                Some(known) => known.weight += weight,
                None => penalties.push(Penalty { lit, weight, count }),
            }
        }
        Ok(())
    }
}
