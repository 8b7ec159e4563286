//! Goals, losses and objectives as a player is told them: as sentences, without the signs that only a programmer reads.

use crate::model::{Condition, Expr, Node, Number, Objective, Slot};
use crate::view::words::spoken;

use super::phrase::Phrases;

/// More letters than this tell a player nothing.
const MAX_LENGTH: usize = 280;

impl Phrases<'_> {
    /// The spec's own words for it, if it gives any.
    pub fn condition(&self, condition: &Expr<Condition>) -> String {
        let caption = self.model.captions.get(&condition.span);
        caption.cloned().unwrap_or_else(|| match sentence(&self.claim(condition, true)) {
            words if words.chars().count() <= MAX_LENGTH => words,
            _ => format!(
                "Line {} of the rules, which is too long to put in words",
                condition.span.position().0
            ),
        })
    }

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
        let model = self.model;
        let metric = model.metrics.iter().find(|it| number.as_local() == Some(it.slot));
        match metric.map(|it| (it.slot, &it.counted)) {
            Some((Slot::LENGTH, _)) => "moves".into(),
            Some((_, Some(actions)))
                if let Some(first) = model.actions.get(actions.start as usize) =>
            {
                format!("{} moves", spoken(first.name.text()))
            }
            Some(_) => "cost".into(),
            None => plain(self.value(number).trim_start_matches("the ")),
        }
    }
}

fn plain(text: &str) -> String {
    let signs = [
        (" (stepping up, left, right or down)", ""),
        ("from any cell", "from some cell"),
        ("`at(", "("),
        ("`", ""),
        (" * ", " × "),
        (" % ", " mod "),
        ("..", " to "),
        (".", "’s "),
        (" it’s ", " its "),
        ("(it’s ", "(its "),
    ];
    let text = signs.iter().fold(text.to_owned(), |text, (sign, word)| text.replace(sign, word));
    let words = text.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_');
    let is_col = |word: &str| word.trim_end_matches(|it: char| !it.is_alphanumeric()) == "col";
    spoken(&String::from_iter(
        words.map(|word| if is_col(word) { word.replace("col", "column") } else { word.into() }),
    ))
}

fn sentence(text: &str) -> String {
    let text = plain(text);
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
