//! The input format in sentences, with its bounds.

use itertools::Itertools;

use crate::format::Family;
use crate::format::NO_MOVES;
use crate::grid::Lattice;
use crate::model::{
    Cases, Condition, Datum, Domain, Expr, GridStyle, Layer, Node, Notation, Number, Part, Range,
    Scalar, Step,
};
use crate::view::explain::formats::notation_words;
use crate::view::explain::outline::Outline;
use crate::view::explain::phrase::Phrases;

use super::listed;

type Totals = [(usize, Expr<Number>)];

/// After the author's own words, only the bounds are told, which need no language.
pub fn section(words: &Phrases) -> Outline {
    let Some(wording) = words.model.wordings_of("input").next() else {
        return steps(words, &words.model.input, false);
    };
    let mut outline = Outline::default();
    outline.tell(wording);
    Step::walk(&words.model.input, &mut |step| {
        if let Step::Require { condition, totals } = step {
            bounds(words, condition, totals).0.into_iter().for_each(|it| outline.say(it));
        }
    });
    outline
}

fn steps(words: &Phrases, block: &[Step], is_in_line: bool) -> Outline {
    let mut outline = Outline::default();
    for (place, own) in block.iter().enumerate() {
        // What is said of the board just before it is changed would read as a contradiction.
        let is_set_later = block[place..].iter().any(|it| matches!(it, Step::Effect(_)));
        match own {
            Step::Require { condition, totals } => {
                guarantee(words, condition, totals, is_set_later, &mut outline)
            }
            _ => step(words, own, is_in_line, &mut outline),
        }
    }
    outline
}

fn step(words: &Phrases, step: &Step, is_in_line: bool, outline: &mut Outline) {
    let inner = |block| steps(words, block, is_in_line);
    match step {
        Step::Read(data) => outline.say(format!(
            "{} {}.",
            if is_in_line { "Next comes" } else { "A line holds" },
            values(words, data)
        )),
        Step::Grid { layer, style } => outline.say(grid(words, *layer, *style, is_in_line)),
        Step::Line(body) if body.is_empty() => outline.say("An empty line follows."),
        Step::Line(body) => outline
            .nest("One line holds all of this, with spaces between:", steps(words, body, true)),
        Step::Moves => outline.say(format!("The moves that have been played follow, in order. If there are none, `{NO_MOVES}` stands for them.")),
Step::Stipulation => outline.say("A stipulation may follow. `#n` asks the player to move to win within n turns, `s#n` to force the other player to win within n turns, and `h#n` to lose at the other player's turn n, with the help of both."),
Step::Skip | Step::Require { .. } => {}
        Step::Cases { until, body, .. } => {
            let cases = match until {
                Cases::Counted(count) => format!("Then {} test cases follow.", words.value(count)),
                Cases::Until(end) => {
                    format!("Test cases follow, and after the last of them `{}`.", end.trim())
                }
                Cases::ToEnd => "Test cases follow until the end of the input.".into(),
            };
            outline.nest(cases + " In each case:", inner(body));
        }
        Step::If { condition, then, otherwise } => {
            outline.nest(format!("If {}:", words.claim(condition, true)), inner(then));
            if !otherwise.is_empty() {
                outline.nest("Otherwise:", inner(otherwise));
            }
        }
        Step::For { slot, domain, body } => {
            let each = format!("each {} ({}) in turn", words.local(*slot), words.member(domain));
            match !is_in_line && words.model.reads_letters(body) {
                true => outline.nest(
                    format!("One line holds a character for {each}, with no spaces:"),
                    steps(words, body, true),
                ),
                false => outline.nest(format!("For {each}:"), inner(body)),
            }
        }
        Step::Effect(effect) => {
            outline.nest("Before the first move:", words.effects(std::slice::from_ref(effect)))
        }
    }
}

fn guarantee(
    words: &Phrases,
    condition: &Expr<Condition>,
    totals: &Totals,
    is_early: bool,
    outline: &mut Outline,
) {
    let (mut claims, mut others) = bounds(words, condition, totals);
    others.retain(|it| !is_about_unseen(words, it));
    let when = if is_early && !others.is_empty() { "So far, it" } else { "It" };
    claims.extend(others.into_iter().map(|it| words.claim(it, true)));
    if !claims.is_empty() {
        outline.say(format!("{when} is guaranteed that {}.", listed(claims)));
    }
}

fn values(words: &Phrases, data: &[Datum]) -> String {
    let value = |Datum { entry, notation }: &Datum| {
        format!("`{}`{}", words.entry(entry), notation_words(words.model, entry.input, *notation))
    };
    let noun = match data {
        _ if data.iter().any(|it| it.notation != Notation::Number) => "",
        [_] => "the integer ",
        _ => "the integers ",
    };
    format!("{noun}{}", listed(data.iter().map(value).collect()))
}

fn grid(words: &Phrases, layer: Layer, style: GridStyle, is_in_line: bool) -> String {
    let model = words.model;
    let what = match layer {
        Layer::Board => "the board".into(),
        Layer::Named(grid) => format!("the grid `{}`", model.grids[grid].name.text()),
        Layer::Mark(mark) => format!("the {} of each cell", model.marks[mark].name.text()),
    };
    let is_spaced = style.spaced || model.has_long_numbers();
    let cells = if is_spaced { "values with spaces between" } else { "characters" };
    match &model.size {
        _ if let Some(fen) = style.fen => {
            format!("A line gives {what} {}.", super::super::formats::fen_format(model, fen))
        }
        _ if style.drawn || model.lattice == Lattice::Hex && !style.inline => {
            format!(
                "The next lines give {what}, {}.",
                super::super::formats::picture_format(model, style)
            )
        }
        _ if style.inline || is_in_line => {
            format!("One line of {cells} gives {what}, row after row from the top.")
        }
        Some(size) if size.rows.constant() == Some(1) => {
            format!("A line of {} {cells} gives {what}.", words.value(&size.cols))
        }
        Some(size) => format!(
            "The next {} lines give {what} from the top row down, each with {} {cells}.",
            words.value(&size.rows),
            words.value(&size.cols)
        ),
        None => format!(
            "Lines of {cells} give {what} from the top row down, until an empty line or the end."
        ),
    }
}

/// Whether it only says that the board has none of something for which a contestant knows no glyph.
fn is_about_unseen(words: &Phrases, condition: &Expr<Condition>) -> bool {
    let Condition::Not { condition } = condition.form() else { return false };
    let Condition::Some { set } = condition.form() else { return false };
    let is_unseen = |kind| words.inputs.is_some_and(|it| !it.contains(&Family::Tiles(kind)));
    set.kinds().is_some_and(|kinds| kinds.iter().all(is_unseen))
}

/// The comparisons of plain numbers, as chains such as "1 ≤ n ≤ 100", and the other parts of a condition.
fn bounds<'c>(
    words: &Phrases,
    condition: &'c Expr<Condition>,
    totals: &Totals,
) -> (Vec<String>, Vec<&'c Expr<Condition>>) {
    let (mut chains, mut others) = (Vec::<Vec<String>>::new(), Vec::new());
    for part in condition.conjuncts() {
        let Some(links) = links(part) else {
            others.push(part);
            continue;
        };
        for (left, sign, right) in links {
            let [left, right] = [left, right].map(|it| term(words, it, totals));
            match chains
                .last_mut()
                .filter(|chain| chain.last() == Some(&left) && left.parse::<i64>().is_err())
            {
                Some(chain) => chain.extend([sign.into(), right]),
                None => chains.push(vec![left, sign.into(), right]),
            }
        }
    }
    (chains.into_iter().map(|it| format!("`{}`", it.join(" "))).collect(), others)
}

type Link<'c> = (&'c Expr<Number>, &'static str, &'c Expr<Number>);

fn links(condition: &Expr<Condition>) -> Option<Vec<Link<'_>>> {
    let links = match condition.form() {
        Condition::Less { left, right } => vec![(left, "<", right)],
        Condition::Not { condition } if let Condition::Less { left, right } = condition.form() => {
            vec![(right, "≤", left)]
        }
        Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) } => {
            vec![(left, "=", right)]
        }
        Condition::Is { value: Scalar::Number(number), domain: Domain::Range(range) }
            if let Range::Ends { low, high } = range.form() =>
        {
            vec![(low, "≤", number), (number, "≤", high)]
        }
        _ => return None,
    };
    let is_plain = |side: &Expr<Number>| !side.part().any(&|it| !matches!(it, Part::Number(_)));
    links.iter().all(|it| is_plain(it.0) && is_plain(it.2)).then_some(links)
}

fn term(words: &Phrases, number: &Expr<Number>, totals: &Totals) -> String {
    let total = totals.iter().find(|it| *number.form() == Number::Input(it.0));
    let text = match total {
        Some((_, term)) if term.constant() == Some(1) => "the number of cases".into(),
        Some((_, term)) => format!("Σ {}", words.code(term)),
        None => words.code(number),
    };
    text.split(" * ").join(" · ")
}
