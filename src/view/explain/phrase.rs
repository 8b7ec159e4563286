//! Expressions in words. A set of cells is put as what is true of a cell in it, since such
//! phrases join with "and", "or" and "not" as sets do.

use std::cell::RefCell;

use itertools::Itertools;

use crate::diagnostic::one_of;
use crate::grid::KindSet;
use crate::model::{Expr, Model, Op, Operator, Parameter, Slot, Type, Value};

use super::directions::directions;

/// Puts the expressions of one scope into words.
pub struct Phrases<'m> {
    pub model: &'m Model,
    names: RefCell<Vec<(Slot, String)>>,
}

/// The forms that a set's verbs take.
#[derive(Clone, Copy)]
struct Verbs {
    plural: bool,
    holds: bool,
}

impl Verbs {
    const ONE: Self = Self { plural: false, holds: true };

    fn be(self) -> String {
        format!(
            "{}{}",
            if self.plural { "are" } else { "is" },
            if self.holds { "" } else { " not" }
        )
    }

    fn hold(self) -> &'static str {
        match (self.plural, self.holds) {
            (false, true) => "holds",
            (true, true) => "hold",
            (false, false) => "does not hold",
            (true, false) => "do not hold",
        }
    }
}

impl<'m> Phrases<'m> {
    pub fn new(model: &'m Model, parameters: &[Parameter]) -> Self {
        let answer = [(Slot::LENGTH, "length"), (Slot::COST, "cost"), (Slot::CASE, "case")];
        let own = parameters.iter().map(|parameter| (parameter.slot, parameter.name.as_str()));
        let names = own.chain(answer).map(|(slot, name)| (slot, name.to_owned()));
        Self { model, names: RefCell::new(names.collect()) }
    }

    /// Names the local of a `let NAME = expr` or a `NAME in expr`. Only the source has the name.
    pub fn bind(&self, slot: Slot, expr: &Expr) -> String {
        let before = expr.span.source.text()[..expr.span.range().start].trim_end();
        let before = before.strip_suffix('=').or(before.strip_suffix("in")).unwrap_or(before);
        self.call(slot, before.split_whitespace().next_back().unwrap_or_default())
    }

    pub fn name(&self, slot: Slot) -> Option<String> {
        self.names.borrow().iter().rfind(|name| name.0 == slot).map(|name| name.1.clone())
    }

    pub fn call(&self, slot: Slot, name: &str) -> String {
        self.names.borrow_mut().push((slot, name.into()));
        format!("`{name}`")
    }

    /// A condition, or its opposite.
    pub fn claim(&self, expr: &Expr, holds: bool) -> String {
        let (args, verbs) = (&*expr.args, Verbs { plural: false, holds });
        let relation =
            |link: &str| format!("{} {link} {}", self.value(&args[0]), self.value(&args[1]));
        match &expr.op {
            Op::Const(Value::Truth(truth)) => {
                if *truth == holds { "always" } else { "never" }.into()
            }
            Op::Pure(Operator::Not) => self.claim(&args[0], !holds),
            Op::And | Op::Or => joined(expr, Op::And, holds, |part| self.claim(part, holds)),
            Op::Pure(Operator::Equal) => relation(&verbs.be()),
            Op::Pure(Operator::Less) if args[0].constant().is_some() => {
                let link = if holds { "more than" } else { "at most" };
                format!("{} is {link} {}", self.value(&args[1]), self.value(&args[0]))
            }
            Op::Pure(Operator::Less) => {
                relation(if holds { "is less than" } else { "is at least" })
            }
            Op::Pure(Operator::KindIn(kinds)) => {
                format!("{} {} {}", self.value(&args[0]), verbs.be(), self.kinds(*kinds))
            }
            Op::Is if args[0].ty == Type::Cell => {
                format!("{} {}", self.value(&args[0]), self.predicate(&args[1], verbs))
            }
            Op::Is => format!("{} {} {}", self.value(&args[0]), verbs.be(), self.member(&args[1])),
            Op::Some if let Some([a, b]) = compared_sets(&args[0]) => {
                let link = if holds { "differ from" } else { "are the same as" };
                format!("{} {link} {}", self.all_of(a), self.all_of(b))
            }
            Op::Some if holds => format!("some cell {}", self.predicate(&args[0], Verbs::ONE)),
            Op::Some => self.emptiness(&args[0]),
            Op::All(slot) => {
                let which = if holds { "every" } else { "some" };
                let name = self.bind(*slot, &args[0]);
                let domain = self.member(&args[0]);
                let body = self.claim(&args[1], holds);
                format!("for {which} {name} ({domain}), {body}")
            }
            Op::Connected => format!(
                "{} path leads from {} to {} over {} (stepping {})",
                if holds { "a" } else { "no" },
                self.briefly(&args[0]),
                self.briefly(&args[1]),
                self.briefly(&args[2]),
                self.member(&args[3]),
            ),
            Op::Matches(grid) => {
                let name = self.model.grids[*grid].name.text();
                format!("the board {} the same as `{name}`", verbs.be())
            }
            _ => format!("{} {} true", self.formula(expr), verbs.be()),
        }
    }

    fn emptiness(&self, set: &Expr) -> String {
        match (&set.op, &*set.args) {
            (Op::Intersection, [inner, Expr { op: Op::Complement, args: outer, .. }]) => {
                format!("{} {}", self.each(inner), self.predicate(&outer[0], Verbs::ONE))
            }
            _ => format!("no cell {}", self.predicate(set, Verbs::ONE)),
        }
    }

    /// Any one member of a collection.
    pub fn member(&self, collection: &Expr) -> String {
        match (&collection.op, &*collection.args) {
            (Op::Single, [only]) => self.value(only),
            (Op::Directions(dirs), _) => directions(dirs),
            (Op::Tiles(kinds), _) => format!("a tile of {}", self.kinds(*kinds)),
            (Op::Range, [low, high]) => {
                format!("a number from {} to {}", self.value(low), self.value(high))
            }
            _ if collection.ty == Type::Cells => self.such("any cell", collection, false),
            _ => format!("one of {}", self.formula(collection)),
        }
    }

    fn all_of(&self, set: &Expr) -> String {
        self.such("the cells", set, true)
    }

    pub fn each(&self, set: &Expr) -> String {
        self.such("every cell", set, false)
    }

    /// A cell of a set, by the names of its tiles alone if that says it all.
    pub fn briefly(&self, set: &Expr) -> String {
        match set.op {
            Op::Kinds(kinds) if kinds != self.model.all_kinds() => self.kinds(kinds),
            _ => self.member(set),
        }
    }

    fn such(&self, noun: &str, set: &Expr, plural: bool) -> String {
        match set.op {
            Op::Single => self.value(&set.args[0]),
            Op::Kinds(kinds) if kinds == self.model.all_kinds() => noun.into(),
            _ => format!("{noun} that {}", self.predicate(set, Verbs { plural, holds: true })),
        }
    }

    /// What is true of a cell in the set.
    fn predicate(&self, set: &Expr, verbs: Verbs) -> String {
        let value = |place: usize| self.value(&set.args[place]);
        let member = |place: usize| self.member(&set.args[place]);
        let place = match set.op {
            Op::Kinds(kinds) if kinds == self.model.all_kinds() => "on the board".into(),
            Op::Kinds(kinds) => return format!("{} {}", verbs.hold(), self.kinds(kinds)),
            Op::Holding => return format!("{} {}", verbs.hold(), value(0)),
            Op::Complement => {
                return self.predicate(&set.args[0], Verbs { holds: !verbs.holds, ..verbs });
            }
            Op::Union | Op::Intersection => {
                let part = |part: &Expr| self.predicate(part, verbs);
                return joined(set, Op::Intersection, verbs.holds, part);
            }
            Op::Single => value(0),
            Op::Mark(mark) => format!("on {}", self.model.marks[mark].name.text()),
            Op::Spread => format!("one step ({}) from {}", member(1), self.briefly(&set.args[0])),
            Op::Row => format!("in row {}", value(0)),
            Op::Column => format!("in column {}", value(0)),
            Op::Ray => format!("on the line that goes {} from {}", value(1), value(0)),
            Op::Between => format!("between {} and {}", value(0), value(1)),
            Op::Region => {
                format!("joined to {} by its own tile (stepping {})", value(0), member(1))
            }
            Op::Reach => {
                let seeds = self.briefly(&set.args[0]);
                let through = self.briefly(&set.args[1]);
                format!("reached from {seeds} over {through} (stepping {})", member(2))
            }
            Op::Body => format!("in the body at {}", value(0)),
            _ => format!("in {}", self.formula(set)),
        };
        format!("{} {place}", verbs.be())
    }

    fn kinds(&self, kinds: KindSet) -> String {
        let names = kinds.iter().map(|kind| self.model.kind(kind).name.text());
        if kinds.is_empty() { "no tile at all".into() } else { one_of(names) }
    }

    /// An expression of any type, as a noun.
    pub fn value(&self, expr: &Expr) -> String {
        match (&expr.op, &*expr.args) {
            (Op::Const(value), _) => self.constant(*value),
            (Op::Count, [set]) => format!("the number of {}", self.such("cells", set, true)),
            (Op::TileAt, [cell]) => format!("the tile at {}", self.value(cell)),
            (Op::If, [condition, then, otherwise]) => {
                let (then, otherwise) = (self.value(then), self.value(otherwise));
                format!("({then} if {}, or else {otherwise})", self.claim(condition, true))
            }
            _ if expr.ty == Type::Truth => format!("whether {}", self.claim(expr, true)),
            _ if expr.ty == Type::Cells => self.all_of(expr),
            _ => self.formula(expr),
        }
    }

    pub fn constant(&self, value: Value) -> String {
        match value {
            Value::Number(number) => number.to_string(),
            Value::Truth(truth) => truth.to_string(),
            Value::Cell(cell) => cell.to_string(),
            Value::Dir(dir) => dir.to_string(),
            Value::Tile(tile) => self.model.tile_name(tile),
        }
    }
}

/// The operands of a run of one connective, of which `conjunction` is the one that means "and".
/// Negation exchanges "and" with "or".
fn joined(expr: &Expr, conjunction: Op, holds: bool, part: impl Fn(&Expr) -> String) -> String {
    let word = if (expr.op == conjunction) == holds { " and " } else { " or " };
    let is_compound = |operand: &Expr| {
        let inner = if operand.args.len() == 1 { &operand.args[0] } else { operand };
        let is_negation = matches!(operand.op, Op::Complement | Op::Pure(Operator::Not));
        let op = if is_negation { &inner.op } else { &operand.op };
        matches!(op, Op::And | Op::Or | Op::All(_) | Op::Union | Op::Intersection)
    };
    let bracketed =
        |operand| if is_compound(operand) { format!("({})", part(operand)) } else { part(operand) };
    expr.operands(&expr.op).into_iter().map(bracketed).join(word)
}

/// The two sides of an `==` between sets, which was lowered to the cells in only one of them.
fn compared_sets(differences: &Expr) -> Option<[&Expr; 2]> {
    let (Op::Union, [first, second]) = (&differences.op, &*differences.args) else { return None };
    let (Op::Intersection, [a, not_b]) = (&first.op, &*first.args) else { return None };
    let (Op::Intersection, [b, not_a]) = (&second.op, &*second.args) else { return None };
    (a.span == not_a.span && b.span == not_b.span).then_some([a, b])
}
