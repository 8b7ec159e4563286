//! Effects in words.

use itertools::Itertools;

use crate::grid::Dir;
use crate::model::Read;
use crate::model::{Arithmetic, Carry, Cells, Effect, Expr, Home, Number, Shift};

use super::formula::as_written;
use super::outline::Outline;
use super::pattern::Line;
use super::phrase::Phrases;

impl Phrases<'_> {
    pub fn effects(&self, block: &[Effect]) -> Outline {
        let mut outline = Outline::default();
        block.iter().for_each(|effect| self.effect(effect, &mut outline));
        outline
    }

    pub fn effect(&self, effect: &Effect, outline: &mut Outline) {
        match effect {
            Effect::Becomes { cells, tile } => {
                outline.say(format!("Put {} in {}.", self.value(tile), self.each(cells)));
            }
            Effect::Cycles { cells, tiles } => {
                let turns = tiles.iter().map(|tile| self.value(tile)).collect_vec();
                let turns =
                    turns.iter().circular_tuple_windows().map(|(a, b)| format!("{a} to {b}"));
                outline.say(format!("In {}, turn {}.", self.each(cells), turns.format(", ")));
            }
            Effect::Swap(a, b) => {
                outline.say(format!("Exchange {} and {}.", self.value(a), self.value(b)));
            }
            Effect::Move(Carry { from, to, .. }) => {
                let (from, to) = (self.value(from), self.value(to));
                outline.say(format!("Carry the tile at {from} to {to}, capturing what is there."));
            }
            Effect::Shift(Shift { cells, dir, .. }) => {
                let (cells, dir) = (self.all_of(cells), self.value(dir));
                outline.say(format!(
                    "Carry the tiles in {cells} one step ({dir}), capturing what is there."
                ));
            }
            Effect::Rotate { cells, dir } => {
                let (cells, dir) = (self.all_of(cells), self.value(dir));
                outline.say(format!("Pass each tile in {cells} on to the next of them ({dir}), and the last of a line to the first."));
            }
            // An edge is written side by side, and told once.
            Effect::Mark { cells, mark, value }
                if let Home::Side(_, side) = self.model.marks[mark.index].home =>
            {
                let (edges, name) = (self.value(cells), self.model.marks[mark.index].name.text());
                match value {
                    _ if side != Dir::DOWN => {}
                    Some(value) => {
                        outline.say(format!("Put {} on {edges}.", self.marking(*mark, value)))
                    }
                    None => outline.say(format!("Clear {name} from {edges}.")),
                }
            }
            Effect::Mark { cells, mark, value: Some(value) } => {
                outline.say(format!(
                    "Lay {} under {}.",
                    self.marking(*mark, value),
                    self.each(cells)
                ));
            }
            Effect::Mark { cells, mark, value: None } => {
                outline.say(format!(
                    "Clear {} from {}.",
                    self.model.marks[mark.index].name.text(),
                    self.each(cells)
                ));
            }
            Effect::Assign { var, .. } if *var == self.model.own_vars().len() => {
                outline.say("The same player moves again.")
            }
            Effect::Assign { var, value } => {
                let name = self.model.vars[*var].name.text();
                outline.say(match value.form() {
                    Number::Binary {
                        operator: way @ (Arithmetic::Add | Arithmetic::Subtract),
                        left,
                        right,
                    } if *left.form() == Number::Var(*var) => {
                        let verb = if *way == Arithmetic::Add { "Increase" } else { "Decrease" };
                        format!("{verb} `{name}` by {}.", self.value(right))
                    }
                    _ => format!("Set `{name}` to {}.", self.value(value)),
                });
            }
            Effect::Restore { grid, .. } => {
                outline.say(format!("Set the board to `{}`.", self.model.grids[*grid].name.text()));
            }
            // Lowering also remembers a set's tile, under no name.
            Effect::Let { slot, .. } if self.name(*slot).is_none() => {}
            Effect::Let { slot, value } => {
                let (value, name) = (self.value(value), self.local(*slot));
                outline.say(format!("Remember {value} as {name}."));
            }
            Effect::Require(condition) => {
                outline.say(format!("The move is illegal unless {}.", self.claim(condition, true)));
            }
            Effect::Repeat { body, .. } => {
                outline.nest("Repeat until nothing changes:", self.effects(body));
            }
            Effect::If { condition, then, otherwise } => {
                outline.nest(format!("If {}:", self.claim(condition, true)), self.effects(then));
                if !otherwise.is_empty() {
                    outline.nest("Otherwise:", self.effects(otherwise));
                }
            }
            Effect::For { slot, domain, body } => {
                let (name, members) = (self.local(*slot), self.member(domain));
                let body =
                    if Self::goes_through_edges(domain) { body[0].blocks()[0] } else { body };
                outline.nest(format!("For each {name} ({members}):"), self.effects(body));
            }
            Effect::Pass(pass) if self.is_for_contestant() => {
                let line = Line::of(&pass.pattern.span);
                let terms =
                    line.terms.as_ref().map(|it| format!(", {}", it.text())).unwrap_or_default();
                outline.say(format!(
                    "Wherever {}{terms}.",
                    line.in_words(&self.member(&pass.pattern.along))
                ));
            }
            Effect::Pass(pass) => {
                let (pattern, dirs) =
                    (as_written(&pass.pattern.span), self.member(&pass.pattern.along));
                outline.say(format!("Rewrite `{pattern}` ({dirs}) all over, in reading order."));
            }
            Effect::OnCapture { reaction, to, captured, body } => {
                let (to, mut is_named) = (self.local(*to), false);
                Effect::visit(body, &mut |part| {
                    is_named |= part.operands().0 == Some(Read::Local(*captured))
                });
                let name = if is_named { " (the tile `captured`)" } else { "" };
                let which =
                    self.trigger(*reaction).map(|set| self.briefly(set)).unwrap_or_default();
                outline.nest(
                    format!("For each capture of {which}{name}, at the cell {to}:"),
                    self.effects(body),
                );
            }
        }
    }

    /// The cells whose capture sets a reaction off.
    fn trigger(&self, reaction: usize) -> Option<&Expr<Cells>> {
        let mut found = None;
        for action in &self.model.actions {
            Effect::walk(&action.effects, &mut |effect| {
                if let Some(triggers) = effect.triggers() {
                    found = found.or(triggers.iter().find(|trigger| trigger.0 == reaction));
                }
            });
        }
        found.map(|(_, set)| set)
    }
}
