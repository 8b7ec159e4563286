//! What must hold of every spec in the repository. `tests/editing/` speaks to the program.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use crate::diagnostic::Source;
use crate::model::{BUILT_IN, Disk, FIELDS, Model, function_names};
use crate::syntax::{Home, Role, format, is_keyword, words};

use super::manual::{Usage, explanation, look_up};
use super::{Buffer, Document};

fn specs() -> impl Iterator<Item = Source> {
    let files = ["specs", "tests", "src"].into_iter().flat_map(walkdir::WalkDir::new).flatten();
    let specs = files.filter(|it| it.path().extension().is_some_and(|it| it == "rules"));
    specs.filter_map(|it| Source::open(it.path()).ok()).filter(|it| format(it).is_ok())
}

fn formatted(text: &str) -> String {
    let buffer = Buffer::new("spec", text.into());
    buffer.edited(&format(&buffer.source).unwrap_or_else(|error| panic!("{error}: {text}")))
}

/// Changes the spaces outside strings and comments. With `breaks` it also adds lines and comments.
fn reshuffled(text: &str, breaks: bool, random: &mut Rng) -> String {
    let (mut new, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' if rest.starts_with("\"\"\"") => rest[3..].find("\"\"\"").unwrap() + 6,
            '"' => rest.replace("\\\\", "..").replace("\\\"", "..")[1..].find('"').unwrap() + 2,
            _ => first.len_utf8(),
        };
        let (before, after) = match first {
            '\n' if breaks => {
                (pick(&["", " ", "\n\n\n", " # a note {", "\n# 注释 \""]), pick(&["", "\t", "   "]))
            }
            ',' | '|' | '&' | '{' if breaks => {
                (pick(&["", " "]), pick(&["", "\n", " # why\n  ", "\n\n"]))
            }
            '\n' | ' ' | ',' | '|' | '&' | '{' | '}' | ':' | ')' => {
                (pick(&["", "", " ", "\t"]), pick(&["", "", "  "]))
            }
            _ => ("", ""),
        };
        new.extend([before, &rest[..length], after]);
        rest = &rest[length..];
    }
    new
}

/// All of the model but where its parts stand, with the comments and the strings as they are written.
fn substance(name: &str, text: &str) -> (Option<String>, Vec<String>) {
    let document = Document::new(&Source::new(name, text), &Disk);
    let model = document.model.as_ref().ok().map(|model| {
        let captions = model.captions.values().sorted().collect_vec();
        let (losses, warnings) = (model.losses.len(), model.warnings.len());
        let ordered = Model {
            captions: Default::default(),
            losses: Default::default(),
            warnings: Vec::new(),
            ..Model::clone(model)
        };
        let all = format!("{ordered:?} {captions:?} {losses} {warnings}");
        all.split("start: ")
            .map(|it| it.trim_start_matches(|c: char| ", end:".contains(c) || c.is_ascii_digit()))
            .collect()
    });
    let kept =
        document.own_lexemes().iter().filter(|it| matches!(it.role, Role::Comment | Role::Text));
    (model, kept.map(|it| it.span.text().to_owned()).collect())
}

fn formatting_settles_at_once_and_changes_nothing_but_the_gaps() {
    let (mut random, mut count) = (Rng::with_seed(17), 0);
    for spec in specs() {
        let (name, tidy) = (spec.name(), formatted(spec.text()));
        assert_eq!(formatted(&reshuffled(spec.text(), false, &mut random)), tidy, "{name}");
        let shuffled = [(); 3].map(|()| reshuffled(spec.text(), true, &mut random));
        for text in shuffled.iter().map(String::as_str).chain([spec.text()]) {
            let once = formatted(text);
            assert_eq!(formatted(&once), once, "{name}");
            assert!(substance(name, &once) == substance(name, text), "{name}\n{text}");
            assert_eq!(once.matches('#').count(), text.matches('#').count(), "{name}");
        }
        count += 1;
    }
    assert!(count > 60, "{count}");
}

fn every_word_of_every_spec_has_a_hover_and_a_colour_and_is_offered_where_it_stands() {
    for spec in specs().filter(|it| it.name().starts_with("specs")) {
        let document = Document::new(&spec, &Disk);
        let coloured: BTreeSet<_> = document.highlights().iter().map(|it| it.range.start).collect();
        for (at, lexeme) in document.own_lexemes().iter().enumerate() {
            let (word, start) = (lexeme.span.text(), lexeme.span.range().start);
            let place = format!("{word} in {}: {}", spec.name(), lexeme.span.line().text());
            let is_dropped = lexeme.span.line().text().starts_with("drop");
            if matches!(lexeme.role, Role::Keyword(_))
                || !document.meanings(at).is_empty() && !is_dropped
            {
                assert!(
                    coloured.contains(&start) && document.hover(start, &Disk).is_some(),
                    "{place}"
                );
                let is_new = document.origins(at).contains(&lexeme.span);
                let offers = document.completions(start, &Disk).offers;
                assert!(is_new || offers.iter().any(|it| it.text == word), "not offered: {place}");
            }
        }
    }
}

fn every_name_of_every_spec_can_be_renamed_or_belongs_to_something_built_in() {
    for spec in specs().filter(|it| it.name().starts_with("specs")) {
        let document = Document::new(&spec, &Disk);
        for symbol in document.symbols.iter().filter(|it| document.is_own(&it.name)) {
            match document.rename(symbol.name.range().start, "新名", &[], &Disk) {
                Ok(places) => assert!(places.iter().all(|it| it.text() == symbol.name.text())),
                Err(why) => assert!(why.contains("built-in spec"), "{}: {why}", spec.name()),
            }
        }
    }
}

fn grammar_words() -> BTreeSet<&'static str> {
    let strings = include_str!("../../grammar/rules.pest").split('"');
    strings.filter(|it| it.len() > 1 && it.bytes().all(|it| it.is_ascii_lowercase())).collect()
}

fn the_manual_explains_every_built_in_word() {
    let keywords = grammar_words().into_iter().map(|it| (it, Usage::Keyword(Home::Declarations)));
    let values = BUILT_IN
        .into_iter()
        .chain(["from", "to", "dir", "captured", "length", "cost", "moves", "case", "_"]);
    let others = [
        values.map(|it| (it, Usage::Value)).collect_vec(),
        function_names().map(|it| (it, Usage::Function)).collect(),
        FIELDS.map(|it| (it, Usage::Field)).into(),
    ];
    for (word, usage) in keywords.chain(others.concat()) {
        let text = explanation(&look_up(word, usage));
        assert!(
            text.contains(&word.replace("imise", "imize")) && text.ends_with('.')
                || text.contains(" — "),
            "{word}: {text}"
        );
    }
}

fn the_textmate_grammar_has_the_keywords_of_the_pest_grammar_and_the_built_in_names() {
    fn gather<'a>(rule: &'a serde_json::Value, scope: &str, found: &mut BTreeSet<&'a str>) {
        if let Some(pattern) = rule["match"]
            .as_str()
            .filter(|_| rule["name"].as_str().is_some_and(|it| it.starts_with(scope)))
        {
            found.extend(words(pattern).filter(|it| it.len() > 1));
        }
        let inner = rule
            .as_object()
            .into_iter()
            .flat_map(|it| it.values())
            .chain(rule.as_array().into_iter().flatten());
        inner.for_each(|it| gather(it, scope, found));
    }
    let grammar =
        serde_json::from_str(include_str!("../../grammar/rules.tmLanguage.json")).unwrap();
    let [keywords, names] = ["keyword", "support.constant"].map(|scope| {
        let mut found = BTreeSet::new();
        gather(&grammar, scope, &mut found);
        found
    });
    assert_eq!(keywords, grammar_words());
    assert!(keywords.iter().all(|it| is_keyword(it)));
    assert_eq!(names, BUILT_IN.into());
}

unit_tests![
    formatting_settles_at_once_and_changes_nothing_but_the_gaps,
    every_word_of_every_spec_has_a_hover_and_a_colour_and_is_offered_where_it_stands,
    every_name_of_every_spec_can_be_renamed_or_belongs_to_something_built_in,
    the_manual_explains_every_built_in_word,
    the_textmate_grammar_has_the_keywords_of_the_pest_grammar_and_the_built_in_names,
];
