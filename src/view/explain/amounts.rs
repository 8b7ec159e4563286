//! The numbers and cells in goals and objectives, as a player is told them.

use crate::engine::Game;
use crate::grid::Axis;
use crate::model::{Arithmetic, Expr, Node, Number, Objective, OneCell, Part, Slot};
use crate::view::coordinates::Coordinates;
use crate::view::words::{direction, spoken};

use super::aims::{Aims, plain, sentence};
use super::formula::infix;

impl Aims<'_> {
    /// "Fewest push moves".
    pub fn objective(&self, Objective { value, is_maximized, .. }: &Objective) -> String {
        let either = |more, less| if *is_maximized { more } else { less };
        sentence(&match self.counted(value.part()) {
            Some(noun) => format!("{} {noun}", either("most", "fewest")),
            None if value.as_local() == Some(Slot::COST)
                || matches!(value.form(), Number::Var(_)) =>
            {
                format!("{} {}", either("greatest", "least"), self.measure(value))
            }
            None if value.as_local().is_some() => {
                format!("{} {}", either("most", "fewest"), self.measure(value))
            }
            None => format!("{}, as {} as can be", self.measure(value), either("high", "low")),
        })
    }

    /// What a number counts: "push moves", "gold".
    pub fn measure(&self, number: &Expr<Number>) -> String {
        let model = &self.puzzle.model;
        let tally = model.tallies.iter().find(|it| number.as_local() == Some(it.slot));
        match tally.map(|it| (it.slot, &it.counted)) {
            Some((Slot::LENGTH, _)) => "moves".into(),
            Some((_, Some(actions)))
                if let Some(first) = model.actions.get(actions.start as usize) =>
            {
                format!("{} moves", spoken(first.name.text()))
            }
            Some(_) => "cost".into(),
            None => plain(self.value(number.part()).trim_start_matches("the ")),
        }
    }

    /// What a `count` counts.
    pub(super) fn counted(&self, part: Part) -> Option<String> {
        let Part::Number(number) = part else { return None };
        let Number::Count { set } = number.form() else { return None };
        self.noun(set)
    }

    pub(super) fn value(&self, part: Part) -> String {
        let brief = self.settled(part).or_else(|| match part {
            Part::Number(number) => self.amount(number),
            Part::Cell(cell) if let OneCell::Shift { cell, dir } = cell.form() => Some(format!(
                "the cell {} from {}",
                direction(dir.constant()?),
                self.value(cell.part())
            )),
            _ => None,
        });
        brief.unwrap_or_else(|| self.phrases.value(&part))
    }

    /// A number or a cell that is the same throughout the game.
    fn settled(&self, part: Part) -> Option<String> {
        let mut game = Game::new(self.puzzle);
        match part {
            Part::Number(it) if it.is_fixed() => Some(game.scope().number(it).ok()?.to_string()),
            Part::Cell(it) if it.is_fixed() => {
                Some(Coordinates::of(self.puzzle).cell(game.scope().cell(it).ok()?))
            }
            _ => None,
        }
    }

    fn amount(&self, number: &Expr<Number>) -> Option<String> {
        if let Some((left, symbol, right, level)) = infix(number.part()) {
            return Some(self.operand(left, level) + symbol + &self.operand(right, level + 1));
        }
        Some(match number.form() {
            Number::Coordinate { axis, cell } => {
                let line = if *axis == Axis::Row { "row" } else { "column" };
                format!("{}’s {line}", self.value(cell.part()))
            }
            Number::Fold { operator, slot, domain, body } => {
                let (degree, which) = match operator {
                    Arithmetic::Min => ("lowest", "any"),
                    Arithmetic::Max => ("highest", "any"),
                    _ => ("total", "every"),
                };
                let words = self.of_it(*slot, &self.value(body.part()))?;
                let field = words.strip_prefix("its ").filter(|it| !it.contains(' '))?;
                format!("the {degree} {field} of {which} {}", self.noun_or_cell(domain.cells()?)?)
            }
            _ => format!("the count of {}", self.counted(number.part())?),
        })
    }

    /// In brackets if it binds less tightly than `level`.
    fn operand(&self, part: Part, level: u8) -> String {
        let is_loose = infix(part).is_some_and(|it| it.3 < level) && self.settled(part).is_none();
        if is_loose { format!("({})", self.value(part)) } else { self.value(part) }
    }
}
