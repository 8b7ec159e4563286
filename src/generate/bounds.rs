//! The comparisons that bear on each number of an input: those that the user and the spec state, and
//! those without which the input could not be read.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::grid::{Axis, Cell};
use crate::model::*;
use crate::sorting::Ordered;

/// Stands for no bound. The sum of two cannot overflow.
pub const FAR: i64 = 1 << 61;
/// A number that is not yet read and has no bound is taken to go this high.
pub const LARGE: i64 = 1 << 20;
/// Unless a bound demands more: the cells of all cases, and the turns of a loop.
const MOST_CELLS: i64 = 4_000_000;
const MOST_TURNS: i64 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Input(usize),
    /// Of a grid that has the size in which it is typed.
    Side(Axis),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Low,
    High,
}

/// What a number of the input is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Cases,
    /// Of the board, or of a loop.
    Size,
    /// One of many, or a row or a column.
    Item,
    Parameter,
}

/// Where limits disagree, the earlier kind holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Authority {
    Asked,
    Stated,
    /// A cell that the input names lies on the board.
    Implied,
    Prudent,
}

#[derive(Clone)]
pub struct Limit {
    pub condition: Expr<Condition>,
    pub authority: Authority,
    /// The values of the input that it reads.
    pub inputs: Vec<usize>,
}

impl Limit {
    fn new(condition: Expr<Condition>, authority: Authority) -> Self {
        let mut inputs = Vec::new();
        condition.part().visit(&mut |part| {
            if let (Some(Read::Input(input)), _) = part.operands() {
                inputs.push(input);
            }
        });
        Self { condition, authority, inputs }
    }
}

pub struct Bounds {
    pub limits: FxHashMap<Variable, Vec<Limit>>,
    /// The ends that are plain numbers.
    pub ends: FxHashMap<Variable, [i64; 2]>,
    pub roles: Vec<Role>,
    /// The numbers that a list gives as rows, or as columns.
    pub axes: FxHashMap<usize, Axis>,
    /// The plain numbers among the inputs, and the first that is read for each case.
    pub numbers: Vec<usize>,
    pub first_of_case: usize,
    /// The sums over cases. The last, of their cells, has a place past those of the model.
    pub totals: Vec<(usize, Expr<Number>)>,
}

impl Bounds {
    pub fn new(model: &Model) -> Self {
        let mut bounds = Self {
            limits: FxHashMap::default(),
            ends: FxHashMap::default(),
            roles: vec![Role::Parameter; model.inputs.len()],
            axes: FxHashMap::default(),
            numbers: Vec::new(),
            first_of_case: usize::MAX,
            totals: Vec::new(),
        };
        Step::walk(&model.input, &mut |step| {
            if let Step::Require { condition, totals } = step {
                let counts = totals.iter().filter(|it| it.1.constant() == Some(1));
                counts.for_each(|it| bounds.count_cases(it.0, condition));
                bounds.totals.extend(totals.iter().filter(|it| is_numeric(&it.1, &[])).cloned());
            }
        });
        let span = &model.sources[0].span(0..0);
        let [rows, cols] = [Axis::Row, Axis::Col].map(|axis| Expr::new(Number::Side(axis), span));
        let area = Number::Binary {
            operator: Arithmetic::Multiply,
            left: rows.clone(),
            right: cols.clone(),
        };
        bounds.totals.push((model.inputs.len(), Expr::new(area, span)));
        let cells = Expr::new(Number::Input(model.inputs.len()), span);
        let mut known =
            [between(1, &rows, FAR), between(1, &cols, FAR), between(0, &cells, MOST_CELLS)]
                .concat();
        let asked = model.query.conditions.iter().flat_map(|it| limits(it, Authority::Asked));
        known.extend(asked);
        model.visit_rules(&mut |part| known.extend(coordinates(part)));
        bounds.survey(model, &model.input, known, &[Slot::CASE]);
        bounds
    }

    /// Takes note of a bound on `total(1)`.
    fn count_cases(&mut self, total: usize, condition: &Expr<Condition>) {
        for limit in limits(condition, Authority::Stated) {
            if let Some((End::High, most)) = plain_end(&limit.condition, Variable::Input(total)) {
                self.roles[total] = Role::Cases;
                self.ends.insert(Variable::Input(total), [1, most.clamp(1, MOST_TURNS)]);
                self.limits.insert(Variable::Input(total), vec![limit]);
            }
        }
    }

    /// Whether it is a sum over the cases, and no number that the input has.
    pub fn is_total(&self, variable: Variable) -> bool {
        self.totals.iter().any(|it| Variable::Input(it.0) == variable)
    }

    pub fn case_count(&self) -> Option<Variable> {
        self.roles.iter().position(|&it| it == Role::Cases).map(Variable::Input)
    }

    /// How a list writes the row or the column of a cell, if that is what it gives in this number.
    pub fn coordinate(&self, input: usize, cell: Cell) -> Option<i64> {
        let own = if *self.axes.get(&input)? == Axis::Row { cell.row } else { cell.col };
        Some(i64::from(own) - i64::from(self.ends.get(&Variable::Input(input))?[0] < 1))
    }

    /// Gives each number that these steps read the limits that hold there.
    fn survey(&mut self, model: &Model, steps: &[Step], mut known: Vec<Limit>, slots: &[Slot]) {
        gather(steps, &mut known);
        for step in steps {
            match step {
                Step::Read(data) => data.iter().for_each(|it| self.datum(model, it, &known, slots)),
                Step::Grid { .. } => [Axis::Row, Axis::Col].into_iter().for_each(|axis| {
                    self.attach(Variable::Side(axis), &known, slots, &|read| read == Read::Size)
                }),
                Step::Line(body) => self.survey(model, body, known.clone(), slots),
                Step::Cases { until, body, .. } => {
                    if let Some(Step::Read(data)) =
                        Step::find(body, |it| matches!(it, Step::Read(_)))
                    {
                        self.first_of_case = data[0].entry.input;
                    }
                    if let Cases::Counted(count) = until {
                        self.cast(count.part(), Role::Cases);
                    }
                    self.survey(model, body, known.clone(), slots);
                }
                Step::If { then, otherwise, .. } => [then, otherwise]
                    .into_iter()
                    .for_each(|it| self.survey(model, it, known.clone(), slots)),
                Step::For { slot, domain, body } => {
                    self.cast(domain.part(), Role::Size);
                    self.survey(model, body, known.clone(), &[slots, &[*slot]].concat());
                }
                Step::Moves
                | Step::Stipulation
                | Step::Skip
                | Step::Require { .. }
                | Step::Effect(_) => {}
            }
        }
    }

    fn cast(&mut self, user: Part, role: Role) {
        let roles = self.roles.iter_mut().enumerate();
        roles
            .filter(|(input, _)| user.reads(&|it| it == Read::Input(*input)))
            .for_each(|it| *it.1 = role);
    }

    fn datum(
        &mut self,
        model: &Model,
        Datum { entry, notation }: &Datum,
        known: &[Limit],
        slots: &[Slot],
    ) {
        let (input, own) = (entry.input, |read| read == Read::Input(entry.input));
        let is_size = model.size.iter().any(|size| size.rows.reads(&own) || size.cols.reads(&own));
        let is_place = |it: &Limit| it.authority == Authority::Implied && it.condition.reads(&own);
        if is_size {
            self.roles[input] = Role::Size;
        } else if slots.len() > 1
            || !entry.indices.is_empty()
            || *notation != Notation::Number
            || known.iter().any(is_place)
        {
            self.roles[input] = Role::Item;
        }
        let is_listed = slots.len() > 1 && *notation == Notation::Number;
        for limit in known.iter().filter(|it| is_listed && is_place(it)) {
            if let Some(([_, end], _)) = sides(&limit.condition)
                && let Number::Side(axis) = end.form()
            {
                self.axes.insert(input, *axis);
            }
        }
        if *notation == Notation::Number && entry.indices.is_empty() {
            self.numbers.push(input);
        }
        let totals = self.totals.iter().map(|it| Read::Input(it.0)).collect_vec();
        let bears = |read| own(read) || is_size && read == Read::Size || totals.contains(&read);
        let known = known.iter().filter(|it| !(is_size && it.authority == Authority::Implied));
        self.attach(Variable::Input(input), &known.cloned().collect_vec(), slots, &bears);
    }

    fn attach(
        &mut self,
        variable: Variable,
        known: &[Limit],
        slots: &[Slot],
        bears: &impl Fn(Read) -> bool,
    ) {
        let cells = self.totals.last().map(|it| Read::Input(it.0));
        let bears = |read| bears(read) || Some(read) == cells;
        let own = known
            .iter()
            .filter(|it| is_numeric(&it.condition, slots) && it.condition.reads(&bears));
        let own = own.cloned().ordered_by(|it| (it.authority, it.condition.part().measure().size));
        let own = own.collect_vec();
        let mut ends = [None, None];
        for (end, value) in own.iter().filter_map(|it| plain_end(&it.condition, variable)) {
            let tighter = if end == End::Low { i64::max } else { i64::min };
            ends[end as usize] = Some(ends[end as usize].map_or(value, |it| tighter(it, value)));
        }
        let high = ends[1].unwrap_or(FAR).min(LARGE.max(ends[0].unwrap_or(0)));
        self.ends.entry(variable).or_insert([ends[0].unwrap_or(high.min(1)), high]);
        self.limits.entry(variable).or_insert(own);
    }

    /// The sizes and the other single numbers that nothing in the spec or the query keeps from growing.
    pub fn unbounded(&self, model: &Model) -> Vec<Variable> {
        let is_measured = model.size.is_none() && model.grids.iter().all(|it| it.layout.is_none());
        let sides = [Axis::Row, Axis::Col].map(Variable::Side).into_iter().filter(|_| is_measured);
        let is_open = |variable: &Variable| {
            let limits = self.limits.get(variable);
            limits.is_some_and(|limits| !limits.iter().any(|it| self.caps(it, *variable, model)))
        };
        self.numbers.iter().map(|&it| Variable::Input(it)).chain(sides).filter(is_open).collect()
    }

    /// Whether a limit keeps a number from growing, by itself or in a product or a total.
    fn caps(&self, limit: &Limit, variable: Variable, model: &Model) -> bool {
        let is_own = |number: &Expr<Number>| match (number.form(), &model.size) {
            (Number::Side(axis), Some(size)) => {
                mentions(if *axis == Axis::Row { &size.rows } else { &size.cols }, &|it| {
                    is_just(it, variable)
                })
            }
            _ => is_just(number, variable),
        };
        let is_in_total = |number: &Expr<Number>| {
            self.totals.iter().any(|(total, term)| {
                is_just(number, Variable::Input(*total)) && mentions(term, &is_own)
            })
        };
        let lesser = match limit.condition.form() {
            Condition::Equal { left: Scalar::Number(a), right: Scalar::Number(b) } => vec![a, b],
            _ => Vec::from_iter(sides(&limit.condition).map(|([lesser, _], _)| lesser)),
        };
        limit.authority != Authority::Prudent
            && lesser.iter().any(|side| mentions(side, &|it| is_own(it) || is_in_total(it)))
    }

    /// Each end of a number's range that the spec states.
    pub fn stated(&self) -> impl Iterator<Item = (Variable, End)> {
        // A whole list in one row would test nothing, and the cells of any long list reach both ends.
        let variables = (0..self.roles.len()).filter(|it| !self.axes.contains_key(it));
        let variables = variables.map(Variable::Input);
        let variables = variables.chain([Axis::Row, Axis::Col].map(Variable::Side));
        variables.cartesian_product([End::Low, End::High]).filter(|&(variable, end)| {
            let limits = self.limits.get(&variable).into_iter().flatten();
            let stated = limits.filter(|it| it.authority == Authority::Stated);
            let mut own =
                stated.filter_map(|it| Some(sides(&it.condition)?.0[usize::from(end == End::Low)]));
            own.any(|side| mentions(side, &|it| is_just(it, variable)))
        })
    }
}

/// Adds the limits that hold wherever these steps are run.
fn gather(steps: &[Step], known: &mut Vec<Limit>) {
    for step in steps {
        match step {
            Step::Require { condition, .. } => known.extend(limits(condition, Authority::Stated)),
            Step::Effect(effect) => effect
                .exprs()
                .into_iter()
                .for_each(|it| it.visit(&mut |part| known.extend(coordinates(part)))),
            Step::Cases { until: Cases::Counted(count), body, .. } => {
                known.extend(between(1, count, MOST_TURNS));
                gather(body, known);
            }
            Step::Cases { body, .. } | Step::Line(body) => gather(body, known),
            Step::For { domain: Domain::Range(range), .. } => {
                if let Range::Ends { high, .. } = range.form() {
                    known.extend(between(-FAR, high, MOST_TURNS));
                }
            }
            _ => {}
        }
    }
}

fn at_most(left: &Expr<Number>, right: &Expr<Number>) -> Expr<Condition> {
    Expr::new(Condition::Less { left: right.clone(), right: left.clone() }, &left.span).negated()
}

fn constant(number: i64, span: &Span) -> Expr<Number> {
    Expr::new(Number::Const(number), span)
}

fn between(low: i64, number: &Expr<Number>, high: i64) -> Vec<Limit> {
    let [low, high] = [low, high].map(|end| constant(end, &number.span));
    let conditions = [at_most(&low, number), at_most(number, &high)];
    conditions.map(|condition| Limit::new(condition, Authority::Prudent)).into()
}

fn coordinates(part: Part) -> Vec<Limit> {
    let Part::Cell(cell) = part else { return Vec::new() };
    let OneCell::At { row, col } = cell.form() else { return Vec::new() };
    let sides = [(row, Axis::Row), (col, Axis::Col)].into_iter();
    let named = sides.filter(|it| it.0.reads(&|read| matches!(read, Read::Input(_))));
    let conditions = named.flat_map(|(number, axis)| {
        let side = Expr::new(Number::Side(axis), &cell.span);
        [at_most(&constant(1, &cell.span), number), at_most(number, &side)]
    });
    conditions.map(|condition| Limit::new(condition, Authority::Implied)).collect()
}

/// The parts of a condition, with each equation and range as two comparisons.
fn limits(condition: &Expr<Condition>, authority: Authority) -> Vec<Limit> {
    let halves = |part: &Expr<Condition>| match part.form() {
        _ if part.part().any(&is_remainder) => vec![part.clone()],
        Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) } => {
            vec![at_most(left, right), at_most(right, left)]
        }
        Condition::Is { value: Scalar::Number(number), domain: Domain::Range(range) }
            if let Range::Ends { low, high } = range.form() =>
        {
            vec![at_most(low, number), at_most(number, high)]
        }
        _ => vec![part.clone()],
    };
    let parts = condition.conjuncts().into_iter().flat_map(halves);
    parts.map(|condition| Limit::new(condition, authority)).collect()
}

fn is_remainder(part: Part) -> bool {
    matches!(part, Part::Number(it) if matches!(it.form(), Number::Binary { operator: Arithmetic::Remainder, .. }))
}

/// Whether it can be worked out before there is a board, with these local names.
fn is_numeric(expr: &impl Node, slots: &[Slot]) -> bool {
    !expr.reads(&|read| match read {
        Read::Local(slot) => !slots.contains(&slot),
        _ => !matches!(read, Read::Input(_) | Read::Size),
    })
}

/// The sides of a comparison, the lesser first, and by how much they must differ.
pub fn sides(condition: &Expr<Condition>) -> Option<([&Expr<Number>; 2], i64)> {
    match condition.form() {
        _ if condition.part().any(&is_remainder) => None,
        Condition::Less { left, right } => Some(([left, right], 1)),
        Condition::Not { condition } => sides(condition).map(|([a, b], by)| ([b, a], 1 - by)),
        _ => None,
    }
}

fn mentions(number: &Expr<Number>, test: &dyn Fn(&Expr<Number>) -> bool) -> bool {
    number.part().any(&|it| matches!(it, Part::Number(it) if test(it)))
}

pub fn is_just(number: &Expr<Number>, variable: Variable) -> bool {
    match *number.form() {
        Number::Input(input)
        | Number::Entry { entry: Entry { input, .. }, reading: Reading::Place(_) } => {
            variable == Variable::Input(input)
        }
        Number::Side(axis) => variable == Variable::Side(axis),
        _ => false,
    }
}

fn plain_end(condition: &Expr<Condition>, variable: Variable) -> Option<(End, i64)> {
    match sides(condition)? {
        ([own, end], by) if is_just(own, variable) => {
            Some((End::High, end.constant()?.saturating_sub(by)))
        }
        ([end, own], by) if is_just(own, variable) => {
            Some((End::Low, end.constant()?.saturating_add(by)))
        }
        _ => None,
    }
}
