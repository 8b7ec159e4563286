//! The answer format in sentences. Each hole of a template gets a letter, which is then explained.

use itertools::Itertools;

use crate::model::{Form, Node, Scalar, Segment, Slot, Spelling, Template, Type, View};
use crate::view::explain::formats::spellings;
use crate::view::explain::moves::LINE_PARAMETERS;
use crate::view::explain::outline::Outline;
use crate::view::explain::phrase::Phrases;

use super::listed;

pub fn section(words: &Phrases) -> Outline {
    let (output, mut outline) = (&words.model.output, Outline::default());
    let (is_game, has_plans) = (words.model.is_game(), words.model.has_solutions());
    for (outcome, template) in words.model.told_outcomes() {
        let result = ["the player to move loses", "the game is drawn", "the player to move wins"]
            [outcome as usize];
        print(words, &format!("If {result} with best play, print"), template, false, &mut outline);
    }
    if let Some(asked) = words.model.asked {
        outline.say(format!("A solution is {}.", asked.in_words()));
    }
    for (place, form) in output.solved.iter().enumerate().filter(|_| has_plans) {
        let lead = match &form.condition {
            None if is_game => "If the stipulation has a solution, print".into(),
            Some(condition) => {
                format!("If there is a plan and {}, print", words.claim(condition, true))
            }
            None if place > 0 => "For any other plan, print".into(),
            None => "If there is a plan, print".into(),
        };
        print(words, &lead, &form.template, false, &mut outline);
    }
    let actions = words.model.actions.iter().filter(|_| words.model.writes_moves());
    for action in actions.unique_by(|it| it.name.text()) {
        let lead = format!("Write a move {} as", action.name.text());
        print(words, &lead, &action.template, action.form != Form::General, &mut outline);
    }
    if is_game && has_plans {
        print(words, "If it has none, print", &output.impossible, false, &mut outline);
    } else if !words.model.goals.is_empty() {
        print(words, "If there is no plan, print", &output.impossible, false, &mut outline);
    }
    if output.ended.matches('\n').count() > 1 {
        outline.say("Print an empty line after each answer.");
    }
    if output.ignores_case {
        outline.say("Letters may be in either case.");
    }
    outline
}

fn print(words: &Phrases, lead: &str, template: &Template, is_line: bool, outline: &mut Outline) {
    let texts = template
        .segments
        .iter()
        .filter_map(|it| if let Segment::Text(text) = it { Some(text) } else { None });
    let taken = texts.flat_map(|it| it.chars()).collect_vec();
    let mut letters = ('X'..='Z').chain('A'..='W').filter(|it| !taken.contains(it)).cycle();
    let (mut text, mut meanings) = (String::new(), Vec::new());
    for segment in &template.segments {
        let meaning = match segment {
            Segment::Text(own) => {
                text += own;
                continue;
            }
            Segment::Moves => moves(words),
            Segment::Board(View::Drawn) => {
                let style = crate::model::GridStyle { drawn: true, ..Default::default() };
                format!(
                    "the board at the end, {}",
                    super::super::formats::picture_format(words.model, style)
                )
            }
            Segment::Board(View::Whole) => "the board at the end, written as in the input".into(),
            Segment::Board(View::Tiles) => "the board at the end, without its marks".into(),
            Segment::Hole(value, spelling) => hole(words, value, spelling, is_line),
        };
        let letter = letters.next().unwrap_or('?');
        text.push(letter);
        meanings.push((letter, meaning));
    }
    let told = listed(
        meanings.iter().map(|(letter, meaning)| format!("`{letter}` is {meaning}")).collect(),
    );
    match &meanings[..] {
        [(_, only)] if template.segments.len() == 1 => outline.say(format!("{lead} {only}.")),
        [] if !text.contains(['\n', '`']) => outline.say(format!("{lead} `{text}`.")),
        _ if !text.contains(['\n', '`']) => outline.say(format!("{lead} `{text}`, where {told}.")),
        _ => {
            outline.say(format!("{lead} these lines:"));
            outline.show(text.trim_end());
            if !told.is_empty() {
                outline.say(format!("Here {told}."));
            }
        }
    }
}

fn moves(words: &Phrases) -> String {
    let between = match words.model.output.joined.as_str() {
        "\n" => "each on a line of its own".into(),
        "" => "with nothing between them".into(),
        " " => "with spaces between them".into(),
        joined => format!("with `{joined}` between them"),
    };
    format!("the moves in order ({between})")
}

/// A piece or a pattern has the names `from`, `dir` and `to`, of which the rules say nothing.
fn hole(words: &Phrases, value: &Scalar, spelling: &Spelling, is_line: bool) -> String {
    let names = [
        (Slot::CASE, "the number of the test case (from 1)"),
        (
            Slot::LENGTH,
            if words.model.is_game() {
                "the number of turns of both players together"
            } else {
                "the number of moves"
            },
        ),
        (Slot::COST, "the total cost of the moves"),
    ];
    let own = names.iter().find(|it| value.uses(it.0) && value.part().operands().1.is_empty());
    let mut text = own.map_or_else(|| words.value(value), |it| it.1.into());
    let plan = [("length", "the number of moves"), ("cost", "the total cost")];

    for (name, meaning) in plan.iter().chain(if is_line { &LINE_PARAMETERS[..] } else { &[] }) {
        if text.contains(&format!("`{name}`")) {
            text = text.replace(&format!("`{name}`"), meaning);
        } else if own.is_none()
            && crate::syntax::words(&text).contains(name)
            && plan.contains(&(name, meaning))
        {
            text += &format!(" (`{name}` being {meaning})");
        }
    }
    match (spelling, value.ty()) {
        _ if Phrases::is_promotion(value) => {
            "the glyph of the tile that the piece becomes, or nothing if it stays as it is".into()
        }
        (Spelling::Table(table), _) => format!("{text} ({})", spellings(words.model, table)),
        (Spelling::Chess, _) => format!("{text} (as in chess, such as `e4`)"),
        (Spelling::Plain, Type::Cell) => format!("the row and the column of {text}"),
        (Spelling::Plain, Type::Dir) => format!("{text} (a word such as `up` or `left`)"),
        (Spelling::Plain, _) => text,
    }
}
