//! A problem statement, in the author's words where the spec has them, and with none of its code.

mod input;
mod latex;
mod markup;
mod output;

use rustc_hash::FxHashSet;

use crate::diagnostic::listed;
use crate::engine::Puzzle;
use crate::format::Family;
use crate::view::words;

use super::outline::Outline;
use super::phrase::Phrases;
use super::{moves, players, rules};

pub struct Statement {
    title: String,
    story: Outline,
    input: Outline,
    output: Outline,
    headings: &'static Headings,
}

/// An input and its answer.
pub type Sample<'a> = (&'a str, &'a str);

struct Headings {
    input: &'static str,
    output: &'static str,
    sample_input: &'static str,
    sample_output: &'static str,
    picture: &'static str,
}

const ENGLISH: Headings = Headings {
    input: "Input",
    output: "Output",
    sample_input: "Sample Input",
    sample_output: "Sample Output",
    picture: "The start of the first sample.",
};

const CHINESE: Headings = Headings {
    input: "输入格式",
    output: "输出格式",
    sample_input: "样例输入",
    sample_output: "样例输出",
    picture: "第一个样例的初始局面。",
};

impl Statement {
    /// The puzzle lends its values to what is drawn. `inputs` are the tiles and marks that the tests have.
    pub fn new(puzzle: &Puzzle, inputs: &FxHashSet<Family>) -> Self {
        let model = &*puzzle.model;
        let words = &Phrases { inputs: Some(inputs), ..Phrases::new(model) };
        let mut story = words.told(model.wordings_of("puzzle"), Outline::default);
        story.append(rules::board(words));
        story.append(players::players(words));
        if model.actions.iter().any(|it| model.wording_at(&it.name).is_none()) {
            story.say(if model.is_game() {
                "A move is one of these:"
            } else {
                "A plan is a sequence of moves, each of which is one of these:"
            });
        }
        story.append(moves::moves(words, puzzle));
        story.append(rules::winning(words));
        let letters = || model.wordings.iter().flat_map(|it| it.text.chars());
        // Japanese has the same characters, but never without its own.
        let characters = letters().filter(|it| ('\u{4e00}'..='\u{9fff}').contains(it)).count();
        let is_chinese = characters > letters().filter(char::is_ascii_alphabetic).count() / 2
            && !letters().any(|it| ('\u{3040}'..='\u{30ff}').contains(&it));
        Self {
            title: words::title(model),
            story,
            input: input::section(words),
            output: words.told(model.wordings_of("output"), || output::section(words)),
            headings: if is_chinese { &CHINESE } else { &ENGLISH },
        }
    }
}

/// The stretches of some prose, each with whether it is code, which stands between backticks.
fn stretches(text: &str) -> Vec<(bool, &str)> {
    let (mut stretches, mut rest) = (Vec::new(), text);
    while let Some((prose, after)) = rest.split_once('`')
        && let Some((code, after)) =
            after.strip_prefix("``").map(|it| ("`", it)).or(after.split_once('`'))
    {
        stretches.extend([(false, prose), (true, code)]);
        rest = after;
    }
    stretches.push((false, rest));
    stretches
}
