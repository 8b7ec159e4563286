//! What can be said of an expression on any board.

use crate::grid::{Dir, Kind, KindSet};
use crate::model::{Action, Effect, Expr, Model, Op, Operator, Step, Type, Value};

/// The most cells of which something is remembered, which keeps a long condition quick.
const MAX_FACTS: usize = 300;

#[derive(Clone)]
pub struct Bounds<'m> {
    pub model: &'m Model,
    /// The kinds that a board can ever hold.
    pub present: KindSet,
    /// Cells and tiles, each with the kinds that it can hold or be.
    facts: Vec<(Expr, KindSet)>,
}

impl<'m> Bounds<'m> {
    pub fn new(model: &'m Model) -> Self {
        let anything = Self { model, present: model.all_kinds(), facts: Vec::new() };
        let mut present = KindSet::of(model.blank.map_or(Kind(0), |blank| blank.kind()));
        let mut note = |effect: &Effect| present = present | anything.written(effect);
        let mut reads_board = false;
        model.actions.iter().for_each(|action| Effect::walk(&action.effects, &mut note));
        Step::walk(&model.input, &mut |step| match step {
            Step::Grid { grid: None, .. } => reads_board = true,
            Step::Effect(effect) => Effect::walk(std::slice::from_ref(effect), &mut note),
            _ => {}
        });
        if reads_board { anything } else { Self { present, ..anything } }
    }

    /// The kinds that an effect can bring onto the board.
    fn written(&self, effect: &Effect) -> KindSet {
        match effect {
            Effect::Becomes { tile, .. } | Effect::Move { leaving: tile, .. } => self.kinds(tile),
            Effect::Cycles { tiles, .. } => self.kinds_of_any(tiles),
            Effect::Restore { .. } => self.present,
            _ => KindSet::default(),
        }
    }

    /// What holds once an action's arguments have passed its domains and its guard.
    pub fn within(&self, action: &Action) -> Self {
        let mut bounds = self.clone();
        for parameter in &action.parameters {
            let (domain, ty) = (&parameter.domain, parameter.ty);
            bounds.learn(&Expr::leaf(Op::Local(parameter.slot), ty, &domain.span), domain);
            if let Some(cell) = only_cell(domain) {
                bounds.learn(cell, domain);
            }
        }
        for condition in action.guard.conjuncts().into_iter().filter(|part| part.op == Op::Is) {
            bounds.learn(&condition.args[0], &condition.args[1]);
        }
        bounds
    }

    /// Notes that `value` is in `collection`, or is a copy of it.
    pub fn learn(&mut self, value: &Expr, collection: &Expr) {
        if self.facts.len() < MAX_FACTS {
            self.facts.push((value.clone(), self.kinds(collection)));
        }
    }

    /// The kinds that a cell or a set of cells can hold, or that a tile can be.
    pub fn kinds(&self, expr: &Expr) -> KindSet {
        let args = &*expr.args;
        let kinds = match expr.op {
            Op::Const(Value::Tile(tile)) => KindSet::of(tile.kind()),
            Op::Member(kind) => KindSet::of(kind),
            Op::Tiles(kinds) => kinds,
            Op::Kinds(kinds) => kinds & self.present,
            Op::Complement if let Op::Kinds(kinds) = args[0].op => self.present.without(kinds),
            Op::Single | Op::Holding | Op::TileAt => self.kinds(&args[0]),
            Op::Union => self.kinds_of_any(args),
            Op::If => self.kinds_of_any(&args[1..]),
            Op::Intersection => self.kinds(&args[0]) & self.kinds(&args[1]),
            // A body may land on cells of its own.
            Op::Landings(_) => self.kinds(&args[4]) | self.model.rigid_kinds(),
            _ => self.present,
        };
        let facts = self.facts.iter().filter(|(value, _)| value.is_same(expr));
        facts.fold(kinds, |kinds, &(_, known)| kinds & known)
    }

    pub fn kinds_of_any(&self, exprs: &[Expr]) -> KindSet {
        exprs.iter().fold(KindSet::default(), |kinds, expr| kinds | self.kinds(expr))
    }

    pub fn is_empty(&self, collection: &Expr) -> bool {
        match (collection.ty, &*collection.args) {
            (Type::Cells, _) => self.kinds(collection).is_empty(),
            (Type::Dirs, _) => directions(collection).is_some_and(|dirs| dirs.is_empty()),
            (_, [low, high]) if collection.op == Op::Range => {
                literal(low).zip(literal(high)).is_some_and(|(low, high)| low > high)
            }
            _ => false,
        }
    }

    /// Whether a condition holds, if that is the same everywhere.
    pub fn truth(&self, condition: &Expr) -> Option<bool> {
        let args = &*condition.args;
        match condition.op {
            Op::Const(_) => literal(condition).map(|value| value == Value::Truth(true)),
            Op::Pure(Operator::Not) => self.truth(&args[0]).map(|holds| !holds),
            Op::Pure(Operator::Equal) => {
                args[0].is_same(&args[1]).then_some(true).filter(|_| args[0].constant().is_none())
            }
            Op::Some => self.is_empty(&args[0]).then_some(false),
            Op::Is if args[0].ty == Type::Cell => {
                (self.kinds(&args[0]) & self.kinds(&args[1])).is_empty().then_some(false)
            }
            Op::And | Op::Or => {
                let decisive = condition.op == Op::Or;
                let parts = [0, 1].map(|at| self.truth(&args[at]));
                if parts.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    parts[0].and(parts[1])
                }
            }
            _ => None,
        }
    }
}

/// A constant that rests on no name. One that does may be a switch, which `--set` turns.
pub fn literal(expr: &Expr) -> Option<Value> {
    expr.constant().filter(|_| !expr.span.text().contains(char::is_alphabetic))
}

/// The cell that a pattern's last parameter must be.
pub fn only_cell(domain: &Expr) -> Option<&Expr> {
    let first = domain.args.first().filter(|_| domain.op == Op::Intersection)?;
    first.args.first().filter(|_| first.op == Op::Single)
}

pub fn directions(set: &Expr) -> Option<Vec<Dir>> {
    match &set.op {
        Op::Directions(dirs) => Some(dirs.to_vec()),
        Op::Intersection => {
            let some = directions(&set.args[0])?;
            let others = directions(&set.args[1])?;
            Some(some.into_iter().filter(|dir| others.binary_search(dir).is_ok()).collect())
        }
        _ => None,
    }
}
