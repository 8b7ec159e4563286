//! Lines that take the language for another, and that no small change mends.

use super::mistake::Mistake;
use crate::syntax::grammar::Rule;
use crate::syntax::token::tokens;

/// What to write, if the line shows what its author had in mind.
pub fn misconception(mistake: &Mistake) -> Option<&'static str> {
    let before: Vec<_> = mistake.before.iter().map(|token| token.text).collect();
    let first = tokens(mistake.text).next().unwrap_or_default().text;
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    let has_colon = mistake.text[mistake.found.start..].contains(':');
    let has_terms =
        |rule| mistake.rule == rule && before.iter().any(|&word| word == "costs" || word == "if");
    Some(match (before.as_slice(), mistake.found.text) {
        ([.., "no", _], "in") if has_colon => "write `not any x in SET: CONDITION`",
        ([.., "some", _], "in") if has_colon => "write `any x in SET: CONDITION`",
        ([.., "count" | "sum", "(", _], "in" | "for") => {
            "there is no filter or sum over members; narrow the set, as in `count(Box & row(1))`"
        }
        ([.., "all", _, "in", _], "") => "write `all SET on SET`, or `all x in SET: CONDITION`",
        (_, "costs") if before.contains(&"if") => "write `costs` before `if`",
        (_, "within" | "through" | "onto" | "leaving") if has_terms(Rule::lone_movement) => {
            "write `within`, `through`, `onto` and `leaving` first, then `costs`, then `if`"
        }
        (_, "once") if has_terms(Rule::lone_declaration) && before.contains(&"action") => {
            "write `once` first, then `costs`, then `if`"
        }
        ([.., "(", number] | [.., "(", "-", number], ",") if is_number(number) => {
            "write `step(1, 2)` for a direction, `symmetric(1, 2)` for it in every orientation, \
             or `at(1, 2)` for a cell"
        }
        (["piece", _], "|" | ",") => "name the set first: `let Both = A | B`, then `piece Both`",
        _ if first == "shortest" => {
            "write `minimize length`, and only a shortest plan is a right answer"
        }
        _ if mistake.rule == Rule::lone_statement
            && matches!(first, "remove" | "delete" | "clear" | "put" | "place" | "spawn") =>
        {
            "write `SET becomes Tile`; to remove something, write the blank tile over it"
        }
        _ => return None,
    })
}
