//! The line of the language reference that explains a built-in word, so that nothing is written twice.

use std::sync::LazyLock;

use itertools::Itertools;

use crate::model::Type;
use crate::syntax::{Home, words};

static ENTRIES: LazyLock<Vec<Entry>> =
    LazyLock::new(|| entries(include_str!("../../docs/language.md")));

/// A row of a table, or a sentence.
pub struct Entry {
    section: &'static str,
    /// Of a row: how it is written. This and the meaning are Markdown.
    form: Option<String>,
    meaning: String,
    /// The spans of code in the form, and those in the meaning.
    codes: [Vec<String>; 2],
    pub ty: Type,
}

/// How a word is used.
#[derive(Clone, Copy)]
pub enum Usage {
    Keyword(Home),
    Value,
    Function,
    Field,
}

/// The entries that explain a word: the rows of one table, or else a sentence.
pub fn look_up(word: &str, usage: Usage) -> Vec<&'static Entry> {
    let word = word.replace("imise", "imize");
    let fits = |code: &str| match usage {
        Usage::Keyword(_) => words(code).contains(word.as_str()),
        Usage::Value => code.trim_matches(['{', '}']) == word,
        Usage::Function => code
            .trim_start_matches('{')
            .strip_prefix(word.as_str())
            .is_some_and(|it| it.starts_with('(')),
        Usage::Field => code.rsplit_once('.').is_some_and(|it| it.1 == word),
    };
    let sections = sections(if let Usage::Keyword(home) = usage { home } else { Home::Expression });
    let rank = |entry: &&Entry| {
        let is_form = entry.codes[0].iter().any(|code| fits(code));
        let leads =
            entry.codes[0].iter().any(|code| fits(code) && words(code).next() == Some(&word));
        (!is_form, !sections.contains(&entry.section), !leads)
    };
    let mentions = |entry: &&Entry| entry.codes.iter().flatten().any(|code| fits(code));
    let best = ENTRIES.iter().filter(mentions).min_set_by_key(rank);
    let is_with_first = |(place, it): &(usize, &&Entry)| {
        *place == 0 || it.codes[0].iter().any(|code| fits(code)) && it.section == best[0].section
    };
    best.iter().enumerate().filter(is_with_first).map(|it| *it.1).collect()
}

/// The entries as Markdown.
pub fn explanation(entries: &[&Entry]) -> String {
    let line =
        |it: &&Entry| it.form.iter().chain([&it.meaning]).filter(|it| !it.is_empty()).join(" — ");
    entries.iter().map(line).join("\n\n")
}

fn sections(home: Home) -> &'static [&'static str] {
    match home {
        Home::Declarations => &[
            "Declarations",
            "Tiles and marks",
            "Moves",
            "Reactions",
            "What is best",
            "Variants",
            "Two players",
        ],
        Home::Piece => &["Pieces", "Moves"],
        Home::Patterns => &["Rewrites", "Moves"],
        Home::Effects => &["Effects"],
        Home::Input => &["Input"],
        Home::Output => &["Output"],
        Home::Example => &["Examples"],
        Home::Expression => &["Expressions"],
    }
}

fn entries(page: &'static str) -> Vec<Entry> {
    let (mut entries, mut section) = (Vec::new(), "");
    for paragraph in page.split("```").step_by(2).flat_map(|it| it.split("\n\n")).map(str::trim) {
        if paragraph.starts_with('#') {
            section = paragraph.trim_start_matches(['#', ' ']);
        } else if paragraph.starts_with('|') {
            entries.extend(rows(paragraph, section));
        } else {
            let text = without_links(
                &paragraph.lines().map(|it| it.trim_start_matches(['-', ' '])).join(" "),
            );
            let sentences = text.split_inclusive(". ").map(|it| it.trim().to_owned());
            entries.extend(sentences.map(|meaning| Entry {
                section,
                form: None,
                codes: [Vec::new(), codes(&meaning)],
                meaning,
                ty: Type::Unknown,
            }));
        }
    }
    entries
}

fn rows(table: &str, section: &'static str) -> impl Iterator<Item = Entry> {
    let (has_types, mut ty) = (table.starts_with("| Type"), Type::Unknown);
    let heading =
        table.lines().next().and_then(|it| it.split('|').nth(2)).unwrap_or_default().trim();
    // A row whose meaning is only a link says nothing.
    let is_pointer = |row: &&str| row.contains("| [") && row.ends_with("). |");
    table.lines().skip(2).filter(move |it| !is_pointer(it)).filter_map(move |row| {
        let row = without_links(row).replace("\\|", "\0");
        let mut cells = row.split('|').skip(1).map(|it| it.trim().replace('\0', "|"));
        if has_types {
            ty = cells.next().filter(|it| !it.is_empty()).map_or(ty, |it| type_called(&it));
        }
        let (form, meaning) = cells.next_tuple()?;
        let meaning = if meaning.starts_with(char::is_lowercase) {
            format!("{heading} {meaning}")
        } else {
            meaning
        };
        let codes = [codes(&form), codes(&meaning)];
        Some(Entry { section, codes, form: Some(form), meaning, ty })
    })
}

fn codes(markdown: &str) -> Vec<String> {
    markdown.split('`').skip(1).step_by(2).map(String::from).collect()
}

/// They lead nowhere from an editor.
fn without_links(markdown: &str) -> String {
    let mut text = markdown.to_owned();
    while let Some(middle) = text.find("](")
        && let Some((start, end)) = text[..middle].rfind('[').zip(text[middle..].find(')'))
    {
        text.replace_range(middle..=middle + end, "");
        text.remove(start);
    }
    text
}

fn type_called(name: &str) -> Type {
    match name {
        "number" => Type::Number,
        "condition" => Type::Truth,
        "cell" => Type::Cell,
        "cells" => Type::Cells,
        "direction" => Type::Dir,
        "directions" => Type::Dirs,
        "tile" => Type::Tile,
        "edge" => Type::Edge,
        "edges" => Type::Edges,
        "tiles" => Type::Tiles,
        "range" => Type::Range,
        "sets" => Type::Sets,
        "list" => Type::List,
        _ => Type::Unknown,
    }
}
