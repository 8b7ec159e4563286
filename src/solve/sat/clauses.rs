//! The clauses that say what a gate means.

use super::circuit::Circuit;
use super::gate::Gate;
use super::lit::{Clause, Lit};

impl Circuit {
    /// Clauses that can be met exactly where a literal holds, unless it is a variable or stands
    /// for a connection.
    pub fn clauses(&mut self, lit: Lit) -> Option<Vec<Clause>> {
        let (holds, unit) = (lit.is_positive(), |lit| Clause::from_slice(&[lit]));
        Some(match self.gate(lit).clone() {
            Gate::Free | Gate::Reached(..) => return None,
            Gate::OnePiece(_) if holds => return None,
            Gate::OnePiece(pieces) => vec![unit(!self.all_from_first(&pieces))],
            Gate::And(inputs) if holds => inputs.iter().copied().map(unit).collect(),
            Gate::And(inputs) => vec![inputs.iter().map(|&input| !input).collect()],
            Gate::Switch(arms) => {
                let arms = arms.iter().map(|&(test, lit)| (test, lit.signed(holds)));
                let open = arms.clone().filter(|arm| arm.1 != Lit::FALSE).map(|arm| arm.0);
                // This follows from the rest, but unit propagation would not see it.
                let support = Some(Clause::from_iter(open)).filter(|it| it.len() < arms.len());
                arms.map(|(test, lit)| Clause::from_slice(&[!test, lit])).chain(support).collect()
            }
            Gate::AtLeast(sum, least) => self.totalizer(sum, least, holds),
            Gate::SameRuns(a, b) => self.runs_clauses(&a, &b, holds),
        })
    }
}
