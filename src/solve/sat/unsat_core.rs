//! Says why a puzzle is impossible: a few rules and given cells that have no model by themselves.
//!
//! Claim: what is named has no model. Reason: with the given tiles demanded, the freed puzzle is the one
//! that was refuted, and a demand is left out only once the rest have been refuted without it.

use itertools::Itertools;

use crate::diagnostic::{counted, listed, quoted};
use crate::engine::Puzzle;
use crate::grid::KindSet;
use crate::meter::Meter;
use crate::model::View;
use crate::sorting::Order as _;

use super::Halt;
use super::domains::CellDomains;
use super::encoder::{Encoder, State};
use super::formula::{Budget, Formula};
use super::lit::Cases;
use super::rules::{Demand, Rule};
use super::search::Problem;

/// The steps for all tries at leaving things out, and for the search in each.
const STEPS: u64 = 150_000_000;
const STEPS_PER_TRY: u64 = 4_000_000;
/// The most cells that are named.
const LISTED: usize = 24;

impl Problem<'_> {
    /// It has a meter of its own, so that no proof is lost for want of words.
    pub fn unsat_core(&mut self) -> String {
        let (task, mut demands) = (self.task, self.demands.clone());
        let meter = task.meter.part(if task.options.wants_reason { STEPS } else { 0 });
        let _ = self.with_givens_free(&meter).and_then(|(mut domains, all)| {
            demands = all;
            shrink(&mut domains, &mut demands, &self.budget)
        });
        words(task.puzzle, &demands)
    }

    /// The same puzzle, in which each tile that moves could have written is there only by a demand.
    fn with_givens_free(&self, meter: &Meter) -> Result<(CellDomains<'_>, Vec<Demand>), Halt> {
        let encoder = &self.domains.encoder;
        let open = || {
            encoder
                .cells
                .iter()
                .take(encoder.puzzle.geometry().area())
                .filter(|states| states.len() > 1)
                .flat_map(Cases::iter)
        };
        let written: KindSet =
            encoder.cells.iter().flat_map(|it| &it.0[1..]).map(|it| it.1.tile.kind()).collect();
        let any: Vec<&State> = open().map(|case| &case.1).unique().collect();
        let is_given = |states: &Cases<State>| {
            let tile = states.0[0].1.tile;
            states.len() == 1 && written.contains(tile.kind())
        };
        let area = encoder.puzzle.geometry().area();
        let states = encoder.cells.iter().enumerate().map(|(site, states)| {
            let others = any.iter().copied().filter(|_| site < area && is_given(states));
            states.iter().map(|case| &case.1).chain(others).unique().cloned().collect_vec()
        });
        let mut domains =
            self.domains.on(Encoder::new(self.task, &states.collect_vec(), meter)?)?;
        let mut demands = domains.demands(self.task)?;
        for index in encoder.cells[..area].iter().positions(is_given) {
            let lit = domains.encoder.cells[index].0[0].0;
            demands.push(Demand { lit, rule: Rule::Given(index), instance: None });
        }
        Ok((domains, demands))
    }
}

/// Leaves out whole rules, and then ever smaller parts of the rest, while what is left has no model.
fn shrink(
    domains: &mut CellDomains,
    demands: &mut Vec<Demand>,
    budget: &Budget,
) -> Result<(), Halt> {
    let mut try_only = |demands: &mut Vec<Demand>, rest: Vec<Demand>| {
        let (encoder, facts) = (&mut domains.encoder, rest.iter().map(|it| it.lit).collect_vec());
        let budget = Budget { until: u64::MAX, ..budget.clone() };
        let is_enough = Formula::new(&mut encoder.circuit, &facts, &encoder.cells, budget)?
            .refutes(&[], STEPS_PER_TRY)?;
        if is_enough {
            *demands = rest;
        }
        Ok::<_, Halt>(is_enough)
    };
    let rules = demands.iter().map(|it| it.rule.clone()).filter(|it| !matches!(it, Rule::Given(_)));
    for rule in rules.dedup().collect_vec().into_iter().rev() {
        try_only(demands, demands.iter().filter(|it| it.rule != rule).cloned().collect())?;
    }
    let is_named = |it: &Demand| it.instance.is_some() || matches!(it.rule, Rule::Given(_));
    demands.order_by(is_named);
    let (first, mut size) = (demands.partition_point(|it| !is_named(it)), demands.len());
    while size > 1 {
        size = size.min(demands.len() - first).div_ceil(2);
        let mut end = demands.len();
        while end > first {
            let start = end.saturating_sub(size).max(first);
            try_only(demands, [&demands[..start], &demands[end..]].concat())?;
            end = start;
        }
    }
    Ok(())
}

fn words(puzzle: &Puzzle, demands: &[Demand]) -> String {
    let (model, geometry) = (&puzzle.model, puzzle.geometry());
    let instances = |rule: &Rule| {
        let own =
            demands.iter().filter(|it| it.rule == *rule).filter_map(|it| it.instance).collect_vec();
        let Some(&(slot, _)) = own.first().filter(|_| own.len() <= LISTED) else {
            return String::new();
        };
        let values = own.iter().map(|instance| model.value_name(instance.1));
        format!(" for {} = {}", model.locals[slot.index()], listed(values.collect()))
    };
    let (mut parts, mut givens) = (Vec::new(), Vec::new());
    for rule in demands.iter().map(|it| &it.rule) {
        let part = match rule {
            Rule::Goal(span) => {
                let caption = model.captions.get(span).map_or(span.text(), String::as_str);
                format!(
                    "the goal {} (line {}){}",
                    quoted(caption),
                    span.position().0,
                    instances(rule)
                )
            }
            Rule::Never(span) => {
                format!("the ban on {} (line {})", quoted(span.text()), span.position().0)
            }
            Rule::Limit => format!("the limit of {}", counted(puzzle.limit.unwrap_or(0), "move")),
            Rule::Range(var) => format!("the range of {}", quoted(model.vars[*var].name.text())),
            Rule::Guards => "the conditions on moves".into(),
            Rule::Given(index) => {
                givens.push(format!(
                    "{} at {}",
                    puzzle.start.shown(model, *index, View::Whole),
                    geometry.cell(*index)
                ));
                continue;
            }
        };
        parts.extend((!parts.contains(&part)).then_some(part));
    }
    parts.extend(match givens.len() {
        0 => None,
        1..=LISTED => Some(format!("the given {}", listed(givens))),
        count => Some(format!("{count} of the given cells")),
    });
    match &parts[..] {
        [only] => format!("no position that moves can reach meets {only}"),
        _ => format!("these clash: {}", parts.join("; ")),
    }
}
