//! What lowering has put in other terms, such as edges, is told as it was written.

use crate::model::{Any, Node, Part, Written};

use super::phrase::Phrases;

/// For each operation: its code, and its words. `[a|b]` is `a` in a claim and `b` in its opposite.
const OPERATIONS: [(&str, &str, &str); 33] = [
    ("attacked", "attacked", "the attacked cells"),
    ("can", "can({text 0})", "[a|no] move {text 0} is on offer"),
    ("rank", "rank({0})", "the cells of rank {code 0}"),
    ("theirs", "theirs({0})", "{any 0} (for the other player)"),
    ("holding", "{0}", "the cells that hold {0}"),
    ("edges", "edges", "the edges"),
    ("corners", "corners", "the sets of edges that meet at a point"),
    ("edge mark", "{0}", "the {name 0} edges"),
    ("edge value", "{0}.{1}", "the {name 1} of {0}"),
    ("end", "beside({0})", "a cell beside {0}"),
    ("side", "side({0}, {1})", "the {1} side of {0}"),
    ("sides", "sides({0})", "the sides of {0}"),
    ("border", "border({0})", "the edges round {0}"),
    ("borders", "border({0})", "the edges round {member 0}"),
    ("beside", "beside({0})", "the cells beside {0}"),
    ("&", "({0} & {1})", "{0} among {1}"),
    ("|", "({0} | {1})", "{0} together with {1}"),
    ("~", "~{0}", "the edges other than {0}"),
    ("if", "(if {0} then {1} else {2})", "({1} if {claim 0}, or else {2})"),
    ("count edges", "count({0})", "the number of {0}"),
    ("some edge", "some {0}", "[there is one|there is none] of {0}"),
    ("is edge", "{0} is {1}", "{0} [is|is not] one of {1}"),
    ("edges on", "all {0} on {1}", "[all|not all] of {0} are among {1}"),
    ("same edges", "{0} == {1}", "{0} [are|are not] the same as {1}"),
    ("connected", "connected({0})", "{0} [are|are not] in one piece"),
    ("parting", "parting", "[each|not each] of {0} lies between two regions"),
    ("across", "({0} across {1})", "{member 0}, across only {1}"),
    ("steps |", "({0} | {1})", "{member 0}; or {member 1}"),
    ("-", "-{0}", "the reverse of a step ({member 0})"),
    ("+", "{0} + {1}", "the cells one step ({member 1}) from {0}"),
    ("ray", "ray({0}, {1})", "the cells in a line from {0} ({member 1})"),
    ("lines", "lines({0})", "an unbroken stretch of a line that goes {member 0}"),
    (
        "path",
        "connected({0}, {1}, {2}, {3})",
        "[a|no] path over {2} leads from {0} to {1} (stepping {member 3})",
    ),
];

impl Phrases<'_> {
    /// An expression as a noun, or a condition as a claim or its opposite.
    pub fn as_written(&self, part: Part, holds: bool) -> Option<String> {
        let Written { word, operands } = part.written()?;
        let Some((_, _, words)) = OPERATIONS.iter().find(|it| it.0 == *word) else {
            return Some(self.value(&operands[0]));
        };
        let words = match words
            .split_once('[')
            .and_then(|(before, rest)| Some((before, rest.split_once(']')?)))
        {
            Some((before, (both, after))) => {
                [before, both.split('|').nth(usize::from(!holds))?, after].concat()
            }
            None => words.to_string(),
        };
        Some(filled(&words, operands, |how, operand| match (how, operand.part()) {
            ("member", _) => self.member(operand),
            ("text", _) => operand.span().text().into(),
            ("code", _) => self.code(operand),
            ("any", Part::Truth(condition)) => self.claim(condition, holds),
            ("claim", Part::Truth(condition)) => self.claim(condition, true),
            ("name", Part::Cells(set)) => self.briefly(set),
            _ => self.value(operand),
        }))
    }

    /// Any one member of a collection.
    pub fn member_as_written(&self, part: Part) -> Option<String> {
        let Written { word, operands } = part.written()?;
        Some(match (*word, part) {
            ("" | "members", _) => self.member(&operands[0]),
            ("across" | "steps |" | "-" | "lines", _) => self.as_written(part, true)?,
            _ => format!("one of {}", self.as_written(part, true)?),
        })
    }

    pub fn code_as_written(&self, part: Part) -> Option<String> {
        let Written { word, operands } = part.written()?;
        let code = OPERATIONS.iter().find(|it| it.0 == *word).map_or("{0}", |it| it.1);
        let code = filled(code, operands, |how, operand| {
            if how == "text" { operand.span().text().into() } else { self.code(operand) }
        });
        // An operator is in brackets, which those of a call make needless.
        let inner = code
            .split_once("((")
            .filter(|_| operands.len() == 1)
            .and_then(|(name, rest)| Some((name, rest.strip_suffix(')')?)));
        Some(inner.map_or(code.clone(), |(name, rest)| format!("{name}({rest}")))
    }

    /// Whether it is the hole `{became}`.
    pub fn is_promotion(hole: &impl Node) -> bool {
        hole.part().written().is_some_and(|it| it.word == "became")
    }

    /// The edges or the corners that a loop goes through. Lowering makes two loops of it.
    pub fn goes_through_edges(domain: &impl Node) -> bool {
        domain.part().written().is_some_and(|it| it.word == "members")
    }
}

/// Fills each `{0}` or `{how 0}` with that operand.
fn filled(template: &str, operands: &[Any], tell: impl Fn(&str, &Any) -> String) -> String {
    let pieces = template.split(['{', '}']).enumerate().map(|(place, piece)| {
        let (how, number) = piece.rsplit_once(' ').unwrap_or(("", piece));
        let operand =
            number.parse().ok().filter(|_| place % 2 == 1).and_then(|it: usize| operands.get(it));
        operand.map_or(piece.into(), |operand| tell(how, operand))
    });
    pieces.collect()
}
