//! What the rules ask of the last position of a plan.
//!
//! Claim: the last position of every winning plan meets every demand, if `order_is_free`.
//!
//! | Demand | Reason |
//! | --- | --- |
//! | the goals | The plan wins. |
//! | the limit | Each cell's way is no longer than the moves that the plan makes there. |
//! | the ranges of `var`s | They hold at the start, or the input is refused, and after each move. |
//! | `never` | It does not hold after a move. The start is exempt, so if it holds there the start is allowed. |
//! | the guards | The induction of `order_is_free`. |
//!
//! Nothing is asked of the positions on the way, so a model need not be a plan.

use itertools::Itertools;

use crate::diagnostic::Span;
use crate::ir::{Expr, Loop, Op};
use crate::model::{self, Condition, Slot, Value};
use crate::solve::Task;
use crate::sorting::Ordered;

use super::Halt;
use super::domains::CellDomains;
use super::encoder::{Binding, Encoder, Paths, State, each_region, sizes_regions};
use super::formula::{Budget, Formula};
use super::linear_expr::LinearExpr;
use super::lit::{Cases, Lit};
use super::pareto_front::Edge;

/// The steps for each cell in which it must be proved that regions are paths.
const LEMMA_PER_CELL: u64 = 200_000;

/// One thing that must hold.
#[derive(Clone)]
pub struct Demand {
    pub lit: Lit,
    pub rule: Rule,
    /// Where the rule is an `all`: its name, and the member that this is about.
    pub instance: Option<(Slot, Value)>,
}

/// Where a demand comes from.
#[derive(Clone, PartialEq)]
pub enum Rule {
    Goal(Span),
    Never(Span),
    Limit,
    Range(usize),
    Guards,
    /// The cell with this number keeps its tile.
    Given(usize),
}

impl<'p> CellDomains<'p> {
    pub fn demands(&mut self, task: &Task) -> Result<Vec<Demand>, Halt> {
        let (puzzle, mut demands) = (task.puzzle, Vec::new());
        let plain = |lit, rule| Demand { lit, rule, instance: None };
        if let Some(limit) = puzzle.limit {
            let length = self.metric(Slot::LENGTH.index())?;
            let is_short = length.at_most(&mut self.encoder.circuit, limit.into());
            demands.push(plain(is_short, Rule::Limit));
        }
        for (var, range) in puzzle.var_ranges.iter().enumerate() {
            let is_within = self.encoder.var(var)?.is_within(&mut self.encoder.circuit, range);
            demands.push(plain(is_within, Rule::Range(var)));
        }
        demands.push(plain(self.could_be_last(|_, edge, _| Ok(edge.guard))?, Rule::Guards));
        // The start is exempt from `never`.
        let is_exempt = !matches!(task.game().broken_never(), Ok(None));
        let is_start = if is_exempt { self.is_start() } else { Lit::FALSE };
        for (never, condition) in puzzle.model.nevers.iter().zip(&task.ir().nevers) {
            let holds = self.encoder.condition(condition)?;
            demands.push(plain(
                self.encoder.circuit.or([is_start, !holds]),
                Rule::Never(never.span.clone()),
            ));
        }
        self.goals(task, &mut demands)?;
        demands.retain(|demand| demand.lit != Lit::TRUE);
        Ok(demands)
    }

    /// The goals about regions come last, since what the others say may make them simpler. Each is evaluated only where
    /// the demands before it in the spec hold.
    fn goals(&mut self, task: &Task, demands: &mut Vec<Demand>) -> Result<(), Halt> {
        let goals = &task.ir().goals;
        let mut lines: Vec<Vec<Demand>> = vec![Vec::new(); goals.len()];
        let order = (0..goals.len()).ordered_by(|&place| each_region(&goals[place]).is_some());
        for place in order {
            let (line, earlier) =
                (&task.puzzle.model.goals[place], lines[..place].iter().flatten());
            self.encoder.presume(demands.iter().chain(earlier).map(|demand| demand.lit));
            let whole = |lit| Demand { lit, rule: Rule::Goal(line.span.clone()), instance: None };
            lines[place] = match each_region(&goals[place]) {
                _ if let Some((cells, dirs)) = sizes_regions(&goals[place]) => {
                    vec![whole(self.encoder.division(cells, dirs)?)]
                }
                Some(each) if let Some(paths) = self.paths(task, each, &lines)? => {
                    vec![whole(self.encoder.labelled(&paths)?)]
                }
                Some(each) if !self.encoder.listed.contains_key(&each.domain) => {
                    let alike =
                        goals.iter().filter_map(each_region).filter(|it| it.domain == each.domain);
                    let is_covered = self.encoder.list_regions(&alike.collect_vec())?;
                    [vec![whole(is_covered)], self.goal(line, &goals[place])?].concat()
                }
                _ => self.goal(line, &goals[place])?,
            };
        }
        self.encoder.listed.clear();
        demands.extend(lines.into_iter().flatten());
        Ok(())
    }

    /// The regions of a goal, if the other goals prove that they are paths.
    fn paths(
        &mut self,
        task: &Task,
        each: &Loop,
        others: &[Vec<Demand>],
    ) -> Result<Option<Paths>, Halt> {
        let Some(paths) = self.encoder.paths(each)? else { return Ok(None) };
        let facts = others.iter().flatten().map(|demand| demand.lit).collect_vec();
        let Encoder { circuit, cells, .. } = &mut self.encoder;
        let (steps, until) = (LEMMA_PER_CELL * circuit.geometry.area() as u64, circuit.until);
        let is_proved = Formula::new(circuit, &facts, cells, Budget::of(task))?
            .refutes(&[paths.is_tangled], steps)?;
        circuit.until = until;
        Ok(is_proved.then_some(paths))
    }

    /// A line that is written with `all` makes a demand for each member, so that a proof can name them.
    fn goal(&mut self, line: &model::Expr<Condition>, goal: &Expr) -> Result<Vec<Demand>, Halt> {
        let slot = if let Condition::All { slot, .. } = line.form() { Some(*slot) } else { None };
        let instances = match goal.op() {
            Op::All(each) if slot == Some(each.slot) => self.encoder.instances(each)?,
            Op::Not(some)
                if let Op::Some(set) = some.op()
                    && slot.is_some() =>
            {
                self.encoder.vacancies(set)?
            }
            _ => vec![(None, self.encoder.condition(goal)?)],
        };
        let demand = |(value, lit)| Demand {
            lit,
            rule: Rule::Goal(line.span.clone()),
            instance: slot.zip(value),
        };
        Ok(instances.into_iter().map(demand).collect())
    }

    fn is_start(&mut self) -> Lit {
        self.encoder.circuit.and(self.encoder.cells.iter().map(|states| states.0[0].0))
    }

    /// The sum over all cells of the metric in this place.
    pub fn metric(&mut self, place: usize) -> Result<LinearExpr, Halt> {
        let circuit = &mut self.encoder.circuit;
        self.cells.iter().try_fold(LinearExpr::default(), |sum, cell| {
            sum.plus(LinearExpr::of(cell.ways.map(circuit, |way| way.metrics[place] as i64))?)
        })
    }

    /// The numbers that a best plan makes least, in turn. With no objective, that is its cost.
    pub fn objectives(&mut self, task: &Task) -> Result<Vec<LinearExpr>, Halt> {
        let model = &task.puzzle.model;
        if !task.is_ranked() {
            return Ok(vec![self.metric(Slot::COST.index())?]);
        } else if model.ranking.ties.is_some() {
            return Err("it does not order moves by `ties by`".into());
        }
        for (place, metric) in model.metrics.iter().enumerate() {
            let sum = self.metric(place)?;
            self.encoder.bind(metric.slot, Binding::LinearExpr(sum));
        }
        self.encoder.objectives()
    }

    /// Whether the moves of each cell could be the last. `guard` gives that of an edge of a cell.
    fn could_be_last(
        &mut self,
        guard: impl Fn(&mut Encoder<'p>, &Edge, usize) -> Result<Lit, Halt>,
    ) -> Result<Lit, Halt> {
        let (encoder, mut parts) = (&mut self.encoder, Vec::new());
        for (index, cell) in self.cells.iter().enumerate() {
            for (_, way) in cell.ways.iter() {
                let ends_there = encoder.cells[index].0[way.state].0;
                for &edge in &way.edges {
                    let is_allowed = guard(encoder, &cell.edges[edge], index)?;
                    parts.push(encoder.circuit.or([!ends_there, is_allowed]));
                }
            }
        }
        Ok(encoder.circuit.and(parts))
    }

    /// Whether it is proved that every position that moves can reach meets `Rule::Guards`.
    ///
    /// The proof is by induction on the moves: the start meets it, and no move takes a position
    /// that does to one that does not. The start is no matter of course, since a way that circles
    /// back to a cell's first state asks for its guards there.
    pub async fn order_is_free(&mut self, task: &Task<'_>, budget: Budget) -> Result<bool, Halt> {
        if !self.has_guards() {
            return Ok(true);
        }
        let before = self.could_be_last(|_, edge, _| Ok(edge.guard))?;
        let (is_legal, next) = self.any_move();
        let now = std::mem::replace(&mut self.encoder.cells, next.into());
        let after = self.could_be_last(Encoder::guard);
        self.encoder.cells = now;
        let counterexamples = [vec![self.is_start(), !before], vec![before, is_legal, !after?]];
        for facts in counterexamples {
            let Encoder { circuit, cells, .. } = &mut self.encoder;
            if Formula::new(circuit, &facts, cells, budget.clone())?
                .solve_in_turns(task, &[])
                .await?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Chooses one move. Returns whether it can be made, and the position after it.
    fn any_move(&mut self) -> (Lit, Vec<Cases<State>>) {
        let circuit = &mut self.encoder.circuit;
        let count = self.cells.iter().map(|cell| cell.edges.len()).sum();
        let (mut picks, mut legal, mut next) =
            (circuit.one_hot(count).into_iter(), Vec::new(), Vec::new());
        for (cell, states) in self.cells.iter().zip(&*self.encoder.cells) {
            let own = cell.edges.iter().zip(&mut picks).collect_vec();
            for &(edge, pick) in &own {
                legal.extend(
                    [states.0[edge.from].0, edge.guard].map(|lit| circuit.or([!pick, lit])),
                );
            }
            let stays = !circuit.or(own.iter().map(|it| it.1));
            let after = states.iter().enumerate().map(|(place, (lit, state))| {
                let kept = circuit.and([stays, *lit]);
                let ways = own.iter().filter(|it| it.0.to == place).map(|it| it.1);
                (circuit.or(ways.chain([kept])), state.clone())
            });
            next.push(Cases(after.collect()));
        }
        (circuit.and(legal), next)
    }
}
