//! Goals, losses and objectives as a player is told them. `phrase` is exact and speaks of cells; this is
//! brief, speaks of things, and works out whatever the board has settled.

use itertools::Itertools;

use crate::engine::{Evaluator, Game, Puzzle};
use crate::grid::{Axis, Dir};
use crate::model::{Cells, Condition, Expr, Node, Number, Objective, Part, Slot};
use crate::view::coordinates::Coordinates;
use crate::view::words::spoken;

use super::phrase::{Phrases, compared_sets};

pub struct Aims<'p> {
    phrases: Phrases<'p>,
    puzzle: &'p Puzzle,
}

impl<'p> Aims<'p> {
    pub fn new(puzzle: &'p Puzzle) -> Self {
        Self { phrases: Phrases { model: &puzzle.model }, puzzle }
    }

    /// The spec's own words for it, if it gives any.
    pub fn condition(&self, condition: &Expr<Condition>) -> String {
        let caption = self.puzzle.model.captions.get(&condition.span);
        caption.cloned().unwrap_or_else(|| sentence(&self.claim(condition, true)))
    }

    /// "Fewest push moves".
    pub fn objective(&self, objective: &Objective) -> String {
        let is_counted = objective.value.as_local().is_some_and(|it| it != Slot::COST);
        let degree = match (objective.is_maximized, is_counted) {
            (false, true) => "fewest",
            (true, true) => "most",
            (false, false) => "least",
            (true, false) => "greatest",
        };
        sentence(&format!("{degree} {}", self.measure(&objective.value)))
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
            None => plain(self.phrases.value(number).trim_start_matches("the ")),
        }
    }

    fn claim(&self, condition: &Expr<Condition>, holds: bool) -> String {
        self.common_claim(condition, holds).unwrap_or_else(|| self.phrases.claim(condition, holds))
    }

    fn common_claim(&self, condition: &Expr<Condition>, holds: bool) -> Option<String> {
        let either = |yes, no| if holds { yes } else { no };
        let is = either("is", "is not");
        Some(match condition.form() {
            Condition::Not { condition } => self.claim(condition, !holds),
            Condition::And { .. } if holds => {
                let mut parts = condition.conjuncts().into_iter().map(|part| match part.form() {
                    Condition::Or { .. } => format!("({})", self.claim(part, true)),
                    _ => self.claim(part, true),
                });
                parts.join(", and ")
            }
            Condition::Some { set } => self.presence(set, holds)?,
            Condition::Is { .. } => {
                let (cell, set) = condition.membership()?;
                format!("{} {is} at {}", self.noun(set)?, self.value(cell.part()))
            }
            Condition::Equal { left, right }
                if holds
                    && right.is_fixed()
                    && let Some(noun) = self.counted(left.part()) =>
            {
                format!("the board has exactly {} {noun}", self.value(right.part()))
            }
            Condition::Equal { left, right } => {
                format!("{} {is} {}", self.value(left.part()), self.value(right.part()))
            }
            Condition::Matches { grid } => {
                let name = self.puzzle.model.grids[*grid].name.text();
                format!("the board {} the {name}", either("matches", "differs from"))
            }
            Condition::Connected { start, end, through, .. } => {
                let [start, end, through] = [start, end, through].map(|set| self.noun(set));
                format!(
                    "{} path of {} leads from {} to {}",
                    either("a", "no"),
                    through?,
                    start?,
                    end?
                )
            }
            _ => return None,
        })
    }

    /// That a set has a cell, or that it has none.
    fn presence(&self, set: &Expr<Cells>, holds: bool) -> Option<String> {
        if let Some([a, b]) = compared_sets(set).filter(|_| !holds) {
            return Some(format!("{} is exactly {}", self.noun(a)?, self.place(b)?));
        }
        let Cells::Intersection { left, right } = set.form() else {
            let noun = self.noun(set)?;
            return Some(if holds {
                format!("there is some {noun}")
            } else {
                format!("no {noun} is left")
            });
        };
        let (thing, place) = if self.noun(left).is_some() { (left, right) } else { (right, left) };
        let (noun, is_floor) = (self.noun(thing)?, thing.kinds().is_none());
        let verb = |place: &Expr<Cells>| match self.noun(place) {
            Some(other) if is_floor && place.kinds().is_some() => {
                Some(format!("has {other} on it"))
            }
            _ => Some(format!("is {}", self.place(place)?)),
        };
        Some(match (place.form(), holds) {
            (Cells::Complement { set }, false) => format!("every {noun} {}", verb(set)?),
            // The complement of some kinds has been folded into the others.
            (_, false) if is_floor && let Some(kind) = self.only_other(place) => {
                format!("every {noun} has {kind} on it")
            }
            (_, false) => format!("no {noun} {}", verb(place)?),
            (_, true) => format!("{noun} {}", verb(place)?),
        })
    }

    /// The one kind that a set leaves out.
    fn only_other(&self, set: &Expr<Cells>) -> Option<&str> {
        let model = &self.puzzle.model;
        let kind = model.all_kinds().without(set.kinds()?).iter().exactly_one().ok()?;
        Some(model.kind(kind).name.text())
            .filter(|_| model.blank.is_none_or(|it| it.kind() != kind))
    }

    /// The name of some tiles or of a mark.
    fn noun(&self, set: &Expr<Cells>) -> Option<String> {
        let model = &self.puzzle.model;
        match set.form() {
            _ if set.kinds().is_some_and(|kinds| kinds != model.all_kinds()) => {
                Some(self.phrases.briefly(set))
            }
            Cells::Mark(mark) => Some(model.marks[mark.index].name.text().into()),
            Cells::Marked { mark, value } => Some(self.phrases.marking(*mark, value)),
            Cells::Holding { tile } => Some(self.value(tile.part())),
            _ => None,
        }
    }

    fn place(&self, set: &Expr<Cells>) -> Option<String> {
        Some(match set.form() {
            Cells::Single { cell } => format!("at {}", self.value(cell.part())),
            Cells::Line { axis, number } => {
                let line = if *axis == Axis::Row { "row" } else { "column" };
                format!("in {line} {}", self.value(number.part()))
            }
            Cells::Spread { set, dirs } if dirs.constant() == Some(&Dir::ORTHOGONAL) => {
                format!("next to {}", self.noun(set)?)
            }
            _ => format!("on {}", self.noun(set)?),
        })
    }

    /// What a `count` counts. A `let` may have given several tiles one name.
    fn counted(&self, part: Part) -> Option<String> {
        let Part::Number(number) = part else { return None };
        let Number::Count { set } = number.form() else { return None };
        let (noun, text) = (self.noun(set)?, set.span.text());
        // A name in lower case is likely to be a parameter's.
        let is_name =
            text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphanumeric);
        Some(if is_name && set.kinds().is_some_and(|it| it.iter().count() > 1) {
            text.into()
        } else {
            noun
        })
    }

    fn value(&self, part: Part) -> String {
        let mut game = Game::new(self.puzzle);
        let brief = match part {
            Part::Number(it) if it.is_fixed() => {
                game.scope().number(it).ok().map(|it| it.to_string())
            }
            Part::Cell(it) if it.is_fixed() => {
                game.scope().cell(it).ok().map(|cell| Coordinates::of(self.puzzle).cell(cell))
            }
            _ => self.counted(part).map(|noun| format!("the count of {noun}")),
        };
        brief.unwrap_or_else(|| self.phrases.value(&part))
    }
}

/// What is left of formulas, without the signs that only a programmer reads.
fn plain(text: &str) -> String {
    let signs = [("`", ""), (" * ", " × "), (" % ", " mod "), ("..", " to "), (".", "’s ")];
    spoken(&signs.iter().fold(text.to_owned(), |text, (sign, word)| text.replace(sign, word)))
}

fn sentence(text: &str) -> String {
    let text = plain(text);
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
