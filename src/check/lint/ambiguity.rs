//! `move` templates that write two different moves alike.
//!
//! A template may leave out what the position settles: which walker moves, when there is one,
//! or where a tile slides to, when there is one gap. Only what no position settles is reported.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::analysis::Inference;
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::grid::{Axis, Dir};
use crate::model::{
    Action, Cells, Condition, Domain, Effect, Expr, Form, Landings, Members, Node, Number,
    Parameter, Part, Range, Read, Segment, Side, Size, Slot, Spelling, Type, Value, Verb,
};

/// Which coordinates of a cell or a direction something depends on. Of any other value, both.
#[derive(Clone, Copy, Default, PartialEq)]
struct Usage {
    row: bool,
    col: bool,
}

/// What is not told apart, and what to do about it.
type Confusion = (String, String);

pub fn templates(bounds: &Inference) -> impl Iterator<Item = Diagnostic> {
    let (model, actions) = (bounds.model, &bounds.model.actions);
    let has_moves = model.writes_moves();
    actions
        .iter()
        .enumerate()
        .filter(move |it| has_moves && it.1.side != Some(Side::Second))
        .filter_map(move |(index, action)| {
            let template =
                action.template.span.as_ref().filter(|_| !action.template.has_board())?;
            let (label, help) = match action.form {
                Form::General => hidden_parameter(bounds, action)
                    .or_else(|| twins(actions[..index].last()?, action)),
                _ => hidden_landing(bounds, action),
            }?;
            let warning = Diagnostic::warning(
                Code::AmbiguousMove,
                "this template writes different moves alike",
            );
            Some(warning.label(template, label).label(&action.span, "for these moves").help(help))
        })
}

/// Looks for two ways from one cell that are written alike.
fn hidden_landing(bounds: &Inference, action: &Action) -> Option<Confusion> {
    let [from, dir, to, ..] = &action.parameters[..] else { return None };
    let is_pattern =
        |test: &&Expr<Condition>| test.membership().is_some_and(|(_, set)| set.kinds().is_some());
    if !action.guard.conjuncts().iter().all(is_pattern) || has_requirement(action) {
        return None;
    }
    let [way, end] = [dir, to]
        .map(|parameter| Usage::of(parameter.slot, action.template.exprs().map(Node::part)));
    let distances = if action.landings().is_some_and(|it| has_several_stops(bounds, it)) {
        1..=2
    } else {
        1..=1
    };
    let mut dirs = dir.domain.constant_dirs()?.to_vec();
    if [way, end] == [Usage::default(); 2]
        && action.template.exprs().next().is_some()
        && is_varied(bounds, from)
    {
        dirs.truncate(1);
    }
    let mut written = FxHashMap::default();
    let (first, second) =
        dirs.into_iter().cartesian_product(distances).find_map(|(step, distance)| {
            let text =
                (spelt(action, dir.slot, step).ok_or(way.mask(step)), end.mask(step * distance));
            Some((written.insert(text, step)?, step))
        })?;
    let label = match first == second {
        true => "it does not say how far a move goes".into(),
        false => format!("`{first}` and `{second}` read the same"),
    };
    Some((label, "add `{to.row} {to.col}`, or spell each direction in its own way".into()))
}

fn has_several_stops(
    bounds: &Inference,
    Landings { verb, within, through, onto, .. }: &Landings,
) -> bool {
    matches!(verb, Verb::Slide | Verb::Hop)
        && within.constant() > Some(2)
        && !(bounds.kinds(through.part()) & bounds.kinds(onto.part())).is_empty()
}

/// Whether the movers are many different tiles, as they are round a single gap.
fn is_varied(bounds: &Inference, from: &Parameter) -> bool {
    let kinds = bounds.kinds(from.domain.part()).iter().collect_vec();
    kinds.len() > 2
        || kinds.iter().any(|&kind| !matches!(bounds.model.kind(kind).members, Members::One(_)))
}

/// How a direction is spelt, if one table is all that the template says of it.
fn spelt(action: &Action, slot: Slot, dir: Dir) -> Option<&str> {
    let is_about =
        |segment: &&Segment| matches!(segment, Segment::Hole(expr, _) if expr.uses(slot));
    match action.template.segments.iter().filter(is_about).exactly_one().ok()? {
        Segment::Hole(expr, Spelling::Table(table)) if expr.as_local() == Some(slot) => {
            table.iter().find(|entry| entry.0 == Value::Dir(dir)).map(|entry| entry.1.as_str())
        }
        _ => None,
    }
}

fn hidden_parameter(bounds: &Inference, action: &Action) -> Option<Confusion> {
    let mut exprs = Vec::new();
    Effect::walk(&action.effects, &mut |effect| exprs.extend(effect.exprs()));
    let hidden = action.parameters.iter().find(|parameter| {
        let shown = Usage::of(parameter.slot, action.template.exprs().map(Node::part));
        if parameter.ty == Type::Cell && shown.locates(bounds) {
            return false;
        }
        let needed = Usage::of(parameter.slot, exprs.iter().copied());
        let is_hidden = needed.row && !shown.row || needed.col && !shown.col;
        is_hidden && is_free(action, parameter) && is_a_choice(bounds, action, parameter, shown)
    })?;
    let name = &hidden.name;
    let hole = if hidden.ty == Type::Cell {
        format!("{{{name}.row}} {{{name}.col}}")
    } else {
        format!("{{{name}}}")
    };
    Some((format!("it does not say which {}", quoted(name)), format!("write `{hole}` in it")))
}

/// Whether nothing but its own domain narrows a parameter down.
fn is_free(action: &Action, parameter: &Parameter) -> bool {
    let is_unequal = |test: &Expr<Condition>| matches!(test.form(), Condition::Not { condition } if matches!(condition.form(), Condition::Equal { .. }));
    let tests =
        action.guard.conjuncts().into_iter().filter(|test| !is_unequal(test)).map(Node::part);
    let domains = action.parameters.iter().map(|other| other.domain.part());
    !tests.chain(domains).any(|expr| expr.uses(parameter.slot)) && !has_requirement(action)
}

/// Whether a domain surely has members that `shown` does not tell apart. A tile's name may well
/// stand for one cell.
fn is_a_choice(bounds: &Inference, action: &Action, parameter: &Parameter, shown: Usage) -> bool {
    let domain = &parameter.domain;
    let look_alike = |dirs: Option<&[Dir]>| {
        dirs.is_some_and(|dirs| !dirs.iter().map(|&dir| shown.mask(dir)).all_unique())
    };
    match domain {
        Domain::Cells(set) if let Some(kinds) = set.kinds() => {
            let sharers = action.parameters.iter().filter(|other| other.domain == *domain);
            let says_nothing = action.template.exprs().next().is_none() && kinds.only().is_none();
            kinds == bounds.model.all_kinds()
                || shown != Usage::default()
                || sharers.count() > 1
                || says_nothing
        }
        Domain::Cells(set) if let Cells::Spread { dirs, .. } = set.form() => {
            shown == Usage::default() && look_alike(dirs.constant())
        }
        Domain::Range(range) if let Range::Ends { low, high } = range.form() => {
            low != high && !range.reads(&|read| matches!(read, Read::Local(_)))
        }
        Domain::Tiles(tiles) => tiles.part().operands().1.is_empty(),
        _ => look_alike(domain.constant_dirs()),
    }
}

/// Two actions that are always possible with the same arguments.
fn twins<'a>(earlier: &'a Action, action: &'a Action) -> Option<Confusion> {
    let is_open = |action: &Action| action.guard.conjuncts().is_empty() && !has_requirement(action);
    let text = |action: &'a Action| action.template.span.as_ref().map(|span| span.text());
    let domains = |action: &'a Action| action.parameters.iter().map(|it| (&it.name, &it.domain));
    let are_alike = domains(earlier).eq(domains(action)) && text(earlier) == text(action);
    (are_alike && is_open(earlier) && is_open(action)).then(|| {
        let [earlier, name] = [earlier, action].map(|action| action.name.text());
        let label = format!("{} and {} read the same", quoted(earlier), quoted(name));
        (label, format!("give each a template of its own: `move {name} \"…\"`"))
    })
}

fn has_requirement(action: &Action) -> bool {
    Effect::any(&action.effects, |effect| matches!(effect, Effect::Require(_)))
}

impl Usage {
    fn of<'e>(slot: Slot, exprs: impl Iterator<Item = Part<'e>>) -> Self {
        let mut usage = Self::default();
        exprs.for_each(|expr| usage.note(slot, expr));
        usage
    }

    fn note(&mut self, slot: Slot, expr: Part) {
        let parts = expr.operands().1;
        match expr {
            Part::Number(number)
                if let Number::Coordinate { axis, .. } | Number::Component { axis, .. } =
                    number.form()
                    && parts[0].as_local() == Some(slot) =>
            {
                *(if *axis == Axis::Row { &mut self.row } else { &mut self.col }) = true;
            }
            _ if expr.as_local() == Some(slot) => *self = Self { row: true, col: true },
            _ => parts.into_iter().for_each(|part| self.note(slot, part)),
        }
    }

    /// Whether one coordinate says which cell it is, since the board is a single line.
    fn locates(self, bounds: &Inference) -> bool {
        let is_one = |side: &Expr<Number>| side.constant() == Some(1);
        let is_line =
            |size: &Size| self.col && is_one(&size.rows) || self.row && is_one(&size.cols);
        bounds.model.size.as_ref().is_some_and(is_line)
    }

    /// What shows of a step.
    fn mask(self, step: Dir) -> Dir {
        Dir::new(step.rows * i32::from(self.row), step.cols * i32::from(self.col))
    }
}
