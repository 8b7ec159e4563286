//! Numbers, cells and other single values in words.

use crate::engine::Coordinates;
use crate::engine::Game;
use crate::grid::Axis;
use crate::model::{
    Arithmetic, Condition, Domain, Expr, Node, Number, OneCell, OneTile, Part, Slot,
};
use crate::view::words::direction;

use super::formula::infix;
use super::phrase::Phrases;

impl Phrases<'_> {
    /// An expression of any type, as a noun.
    pub fn value(&self, expr: &impl Node) -> String {
        let expr = expr.part();
        match (expr, &expr.operands().1[..]) {
            _ if let Some(text) = self.settled(expr) => text,
            (Part::Truth(condition), _) if expr.written().is_some() => {
                format!("whether {}", self.claim(condition, true))
            }
            _ if let Some(words) = self.as_written(expr, true) => words,
            (_, [Part::Truth(test), ..]) if let Some(word) = self.word_of_input(test) => word,
            _ if self.is_for_contestant()
                && let Some(text) = self.without_code(expr) =>
            {
                text
            }
            (_, [Part::Truth(test), then, otherwise]) => {
                let (then, otherwise) = (self.value(then), self.value(otherwise));
                format!("({then} if {}, or else {otherwise})", self.claim(test, true))
            }
            (Part::Number(number), _) => self.amount(number),
            (Part::Cell(cell), _)
                if let OneCell::Shift { cell, dir } = cell.form()
                    && let Some(dir) = dir.constant() =>
            {
                format!("the cell {} from {}", direction(self.model.lattice, dir), self.value(cell))
            }
            (Part::Tile(tile), _) if let OneTile::At { cell } = tile.form() => {
                format!("the tile at {}", self.value(cell))
            }
            (Part::Truth(condition), _) => format!("whether {}", self.claim(condition, true)),
            (Part::Cells(set), _) => self.all_of(set),
            _ => self.formula(&expr),
        }
    }

    /// A word of the input is a choice whose test has the same span as the word's place.
    fn word_of_input(&self, test: &Expr<Condition>) -> Option<String> {
        let Condition::Less { left, .. } = test.form() else { return None };
        (left.span == test.span).then(|| self.formula(left))
    }

    /// For the forms that mean nothing to someone who does not know the language.
    fn without_code(&self, expr: Part) -> Option<String> {
        let line = |axis| if axis == Axis::Row { "row" } else { "column" };
        Some(match expr {
            Part::Cell(cell) => match cell.form() {
                OneCell::At { row, col } => {
                    format!("the cell ({}, {})", self.value(row), self.value(col))
                }
                OneCell::Shift { cell, dir } if dir.constant().is_none() => {
                    format!("the cell one step {} from {}", self.value(dir), self.value(cell))
                }
                _ => return None,
            },
            Part::Number(number) => match number.form() {
                Number::Coordinate { axis, cell } => {
                    format!("the {} of {}", line(*axis), self.value(cell))
                }
                Number::Side(axis) => format!("the number of {}s", line(*axis)),
                Number::ValueOf { tile } => format!("the value of {}", self.value(tile)),
                Number::Marked { mark, cell } => {
                    format!(
                        "the {} of {}",
                        self.model.marks[mark.index].name.text(),
                        self.value(cell)
                    )
                }
                _ => self.sum_in_words(expr)?,
            },
            _ => return None,
        })
    }

    /// Arithmetic on plain numbers stays a formula.
    fn sum_in_words(&self, sum: Part) -> Option<String> {
        let (left, symbol, right, level) = infix(sum)?;
        sum.any(&|it| !matches!(it, Part::Number(_))).then_some(())?;
        let operand = |part, level| match infix(part) {
            Some((.., own)) if own < level => format!("({})", self.value(&part)),
            _ => self.value(&part),
        };
        let word = match symbol.trim() {
            "+" => "plus",
            "-" => "minus",
            "*" => "times",
            "/" => "divided (and rounded) by",
            "%" => "modulo",
            other => other,
        };
        Some(format!("{} {word} {}", operand(left, level), operand(right, level + 1)))
    }

    /// A constant or, for a player, a number or a cell that is the same throughout the game.
    pub fn settled(&self, part: Part) -> Option<String> {
        match (part, self.puzzle) {
            (Part::Number(it), Some(puzzle)) if it.is_fixed() => {
                Some(Game::new(puzzle).scope().number(it).ok()?.to_string())
            }
            (Part::Cell(it), Some(puzzle)) if it.is_fixed() => {
                Some(Coordinates::of(puzzle).cell(Game::new(puzzle).scope().cell(it).ok()?))
            }
            _ => part.to_any().constant().map(|value| self.model.value_name(value)),
        }
    }

    fn amount(&self, number: &Expr<Number>) -> String {
        match (number.form(), infix(number.part())) {
            (Number::Count { set }, _) => match self.noun(set) {
                Some(noun) => format!("the count of {noun}"),
                None => format!("the number of {}", self.such("cells", set, true)),
            },
            (Number::Fold { operator, slot, domain, body }, _) => {
                self.fold(*operator, *slot, domain, body)
            }
            (_, Some((left, symbol, right, level)))
                if self.counted(left).or(self.counted(right)).is_some() =>
            {
                let operand = |part, level| match infix(part) {
                    Some((.., own)) if own < level => format!("({})", self.value(&part)),
                    _ => self.value(&part),
                };
                operand(left, level) + symbol + &operand(right, level + 1)
            }
            _ => self.formula(number),
        }
    }

    /// What a `count` counts.
    pub fn counted(&self, part: Part) -> Option<String> {
        let Part::Number(number) = part else { return None };
        let Number::Count { set } = number.form() else { return None };
        self.noun(set).filter(|_| number.written().is_none())
    }

    fn fold(
        &self,
        operator: Arithmetic,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Number>,
    ) -> String {
        let (name, members) = (self.local(slot), self.member(domain));
        let body = match body.form() {
            Number::Fold { body, .. } if Self::goes_through_edges(domain) => body,
            _ => body,
        };
        match (operator, body.form()) {
            (Arithmetic::Add, Number::If(it))
                if [it.then.constant(), it.otherwise.constant()] == [Some(1), Some(0)] =>
            {
                format!("the number of {name} ({members}) for which {}", self.claim(&it.test, true))
            }
            (Arithmetic::Add, _) if self.name(slot).is_none() => {
                format!("the sum of the values in {}", members.replacen("any", "every", 1))
            }
            _ if let Some(words) = self.fold_of_things(operator, slot, domain, body) => words,
            _ => {
                let what = match operator {
                    Arithmetic::Min => "least",
                    Arithmetic::Max => "greatest",
                    Arithmetic::Multiply => "product of",
                    _ => "sum of",
                };
                format!("the {what} {} over every {name} ({members})", self.value(body))
            }
        }
    }

    /// "The highest row of any Box".
    fn fold_of_things(
        &self,
        operator: Arithmetic,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Number>,
    ) -> Option<String> {
        let (degree, which) = match operator {
            Arithmetic::Min => ("lowest", "any"),
            Arithmetic::Max => ("highest", "any"),
            Arithmetic::Add => ("total", "every"),
            _ => return None,
        };
        let code = self.code(body);
        let field = code
            .strip_prefix(self.name(slot)?)?
            .strip_prefix('.')
            .filter(|it| !it.contains(' '))?;
        let field = if field == "col" { "column" } else { field };
        Some(format!("the {degree} {field} of {which} {}", self.noun_or_cell(domain.cells()?)?))
    }
}
