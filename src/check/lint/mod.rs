//! What `qimen check` finds beyond what stops a spec from loading: what is legal but surely
//! unmeant, and what would fail on every input.
//!
//! A false warning is worse than a missed one, so each lint speaks only when it is sure.

mod ambiguity;
mod bounds;
mod constant;
mod goal;
mod idle;

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::format;
use crate::model::Model;

/// The errors in a spec that loads, or else its warnings, in the order of its text.
pub fn lint(model: &Arc<Model>) -> Vec<Diagnostic> {
    let mut findings = Findings::default();
    findings.extend(constant::faults(model));
    if findings.is_empty() {
        findings.extend(format::check_layouts(model));
    }
    if !findings.is_empty() {
        return findings.sorted(&model.sources);
    }
    findings.extend(model.warnings.iter().cloned());

    let bounds = bounds::on_any_board(model);
    let warnings = idle::moves(&bounds)
        .chain(idle::reactions(&bounds))
        .chain(idle::marks(model))
        .chain(idle::last_lines(model))
        .chain(goal::goals(&bounds))
        .chain(ambiguity::templates(&bounds))
        .chain(constant::ignored_size(model))
        .chain(constant::cells_off_the_board(model));
    // A variant may leave parts of its base idle on purpose, but not its goal.
    let is_own = |warning: &Diagnostic| warning.spans().any(|span| span.source == model.sources[0]);
    findings
        .extend(warnings.filter(|warning| is_own(warning) || warning.kind() == Code::StaticGoal));
    findings.sorted(&model.sources)
}
