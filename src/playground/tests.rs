//! The page's own tests drive it in a browser. These need only Rust.

use serde_json::{Value, json};

use crate::model::BuiltIn;

use super::Playground;

/// Sends what the page would for a request called "group.type".
fn reply(core: &mut Playground, name: &str, mut fields: Value) -> Value {
    let (group, kind) = name.split_once('.').unwrap();
    fields["type"] = kind.into();
    serde_json::from_str(&core.answer(&json!({ group: fields }).to_string())).unwrap()
}

#[track_caller]
fn ask(core: &mut Playground, name: &str, fields: Value) -> Value {
    let mut reply = reply(core, name, fields);
    assert_eq!(reply["failure"], Value::Null, "{name}");
    reply["ok"].take()
}

fn project(spec: &str, board: &str) -> Value {
    json!({ "rules": BuiltIn::find(spec).map_or(spec.to_owned(), |it| it.text().into()), "board": board })
}

fn open(core: &mut Playground, mut project: Value, records: Value) -> Value {
    (project["mayYield"], project["records"]) = (false.into(), records);
    ask(core, "play.open", project)["frame"].take()
}

fn edited(spec: &str, board: &str, edit: Value) -> Value {
    let fields = json!({ "project": project(spec, board), "case": 0, "edit": edit });
    ask(&mut Playground::new(drop), "board.edit", fields)
}

fn every_built_in_spec_opens_is_extended_and_takes_every_brush() {
    let core = &mut Playground::new(drop);
    for (_, name, _) in BuiltIn::all() {
        let exhibit = ask(core, "gallery.exhibit", json!({ "name": name }));
        let project =
            project(exhibit["variant"].as_str().unwrap(), exhibit["board"].as_str().unwrap());
        assert_eq!(open(core, project.clone(), Value::Null)["stage"], exhibit["stage"], "{name}");
        let survey =
            ask(core, "board.survey", json!({ "project": project, "case": 0, "corner": [1, 1] }));
        for (place, paint) in survey["paints"].as_array().unwrap().iter().enumerate() {
            let mut edit = json!({ "type": "paint", "cells": [[2, 2]], "brush": [place, paint["brushes"][0]["value"]] });
            if paint["isEdge"] == true {
                edit["sides"] = json!([[[2, 2], [0, 1]]]);
            }
            // There a piece would attack the general of the player who has just moved.
            if name == "xiangqi" {
                edit["cells"] = json!([[5, 1]]);
            }
            let board =
                ask(core, "board.edit", json!({ "project": project, "case": 0, "edit": edit }));
            let frame =
                open(core, json!({ "rules": project["rules"], "board": board }), Value::Null);
            assert_eq!(
                frame["stage"]["board"]["cols"], exhibit["stage"]["board"]["cols"],
                "{name}"
            );
        }
    }
}

fn advice_crosses_from_one_core_to_another() {
    let (table, solver) = (&mut Playground::new(drop), &mut Playground::new(drop));
    let project = project("sudoku", BuiltIn::board("sudoku").unwrap().text());
    open(table, project.clone(), Value::Null);
    assert_eq!(ask(table, "play.press", json!({ "key": { "char": "s" } }))["activity"], "thinking");
    let records = ask(table, "play.records", json!({}));
    let job = json!({ "project": project, "records": records, "seconds": 60, "optimal": false });
    let advice = ask(solver, "solve.advise", job);
    let frame = ask(table, "play.advise", json!({ "advice": advice }));
    let frame = ask(table, "play.press", json!({ "key": { "seek": frame["ahead"] } }));
    assert_eq!(frame["news"]["tone"], "won");
}

fn moves_that_do_not_fit_are_dropped() {
    let far = json!({ "cell": [i32::MAX, i32::MIN] });
    let step =
        |from: &Value, dir: Value| json!(["Walker", 7, [from, { "dir": dir }, { "cell": [1, 2] }]]);
    let (start, right) = (json!({ "cell": [1, 1] }), json!([0, 1]));
    for (noted, made) in [
        (step(&start, right.clone()), 1),
        (step(&far, right), 0),
        (step(&start, json!([i32::MIN, i32::MAX])), 0),
        (json!(["Walker", 0, [{ "number": "x" }]]), 0),
        (json!(["Nobody", 0, []]), 0),
    ] {
        let records = json!({ "current": u32::MAX, "cases": [[noted]] });
        assert_eq!(
            open(&mut Playground::new(drop), project("maze", "1 3 A.B"), records)["made"],
            made
        );
    }
}

fn the_sample_of_a_built_in_spec_is_that_of_the_gallery() {
    let core = &mut Playground::new(drop);
    let exhibit = ask(core, "gallery.exhibit", json!({ "name": "sokoban" }));
    let opened = ask(core, "play.open", json!({ "rules": exhibit["rules"], "mayYield": true }));
    assert_eq!(opened["board"], exhibit["board"]);
}

fn a_spec_without_a_board_gets_one_made_up() {
    let rules = r#"tile Off "0"; tile On "1"; action press(c: On) { c becomes Off }; goal no On"#;
    let core = &mut Playground::new(drop);
    let opening = |may_yield| json!({ "rules": rules, "board": "???", "mayYield": may_yield });
    assert_eq!(reply(core, "play.open", opening(false))["failure"]["cause"], "board");
    assert!(ask(core, "play.open", opening(true))["board"].as_str().unwrap().contains('1'));
}

fn the_only_walker_moves_when_another_is_painted() {
    let paint = |place: usize| json!({ "type": "paint", "cells": [[1, 2]], "brush": [place, 0] });
    assert_eq!(edited("maze", "1 3 A.B", paint(2)), "1 3 .AB");
    assert_eq!(edited("solitaire-chess", "K..", paint(1)), "KK.");
}

fn resizing_keeps_what_is_there() {
    let by = |side: &str, by: i32| json!({ "type": side, "by": by });
    assert_eq!(edited("sokoban", "@$.", by("cols", 1)), "@$.-");
    assert_eq!(edited("queens", "8", by("rows", 1)), "9");
    assert_eq!(edited("bricks", "1 3 S10 101 01F", by("rows", 1)), "1 4 S100\n1010\n01F0\n0000");
    assert_eq!(edited("toll-road", "2 2  1 2  3 4", by("cols", -1)), "2 1  1\n3");
}

fn a_generated_board_keeps_its_size_unless_asked() {
    let size_of = |spec, board, condition| {
        let options = json!({ "condition": condition, "isAlike": false, "effort": 0, "seed": 1 });
        let fields = json!({ "project": project(spec, board), "case": 0, "options": options });
        let board = ask(&mut Playground::new(drop), "board.generate", fields);
        let words = board["board"].as_str().unwrap().split_whitespace();
        words.take(2).collect::<Vec<_>>().join(" ")
    };
    for (condition, size) in [("", "3 4"), ("length == 4", "3 4"), ("n == 2 and cols == 5", "2 5")]
    {
        assert_eq!(size_of("maze", "3 4  A... .... ...B", condition), size);
    }
    assert_ne!(size_of("queens", "8\n", ""), "8");
}

const LEVELS: &str = "; One\n\n  #####\n  #@$.#\n  #####\nTitle: one\n\n; Two\n####\n#@ ###\n# $ .#\n######\nTitle: two\n";

fn painting_changes_one_cell_of_the_text() {
    let boxed = "+-----+-----+\n| 1 . | . . |\n| . . | . . |\n+-----+-----+\n| . . | . . |\n| . . | . 2 |\n+-----+-----+\n";
    let small = r#"extends "sudoku"; replace const box = 2"#;
    for (spec, board, case, cell, brush, old, new) in [
        ("sokoban", LEVELS, 0, [2, 6], json!(null), "#@$.#", "#@$ #"),
        ("sokoban", LEVELS, 1, [1, 6], json!([1, 0]), "Two\n####\n", "Two\n#### #\n"),
        (small, boxed, 0, [4, 3], json!([1, 4]), "| . 2", "| 4 2"),
        (small, "Easy\n1000000000000002\n", 0, [1, 1], json!(null), "\n1", "\n0"),
        ("sliding", "2  2\n  1   2\n  0   3\n", 0, [1, 2], json!([1, 3]), "1   2", "1   3"),
        ("dominoes", "2\n1 2  .. ##\n\n1 2  .. ..\n", 1, [1, 2], json!([1, 0]), ".. ..", ".# .."),
    ] {
        let edit = json!({ "type": "paint", "cells": [cell], "brush": brush });
        let fields = json!({ "project": project(spec, board), "case": case, "edit": edit });
        assert_eq!(
            ask(&mut Playground::new(drop), "board.edit", fields),
            board.replacen(old, new, 1)
        );
    }
}

const SHARED_LIMIT: &str = r#"
    tile Off "0"; tile On "1"; board 1 by 4
    action press(c: On) { c becomes Off }
    goal no On; limit k
    input { read k, t; require 1 <= k <= 99; cases t { grid } }
"#;

fn a_generated_level_comes_after_the_others() {
    for (spec, board, start, case, is_alike) in [
        ("sokoban", LEVELS, LEVELS, 2, false),
        (
            "sokoban",
            "; Big\n######\n#    #\n#@$ .#\n#    #\n######",
            "; Big\n######\n#    #\n#@$ .#\n#    #\n######\n",
            1,
            true,
        ),
        (SHARED_LIMIT, "7 1\n0110\n", "7 2\n0110\n", 1, false),
        ("dominoes", "1\n1 2  .. ##\n", "2\n1 2  .. ##\n", 1, false),
        (r#"extends "sudoku"; replace const box = 2"#, &".".repeat(81), "", 0, false),
    ] {
        let options = json!({ "condition": "", "isAlike": is_alike, "effort": 0, "seed": 1 });
        let fields = json!({ "project": project(spec, board), "case": 0, "options": options });
        let core = &mut Playground::new(drop);
        let made = ask(core, "board.generate", fields);
        let text = made["board"].as_str().unwrap();
        assert!(text.starts_with(start) && made["case"] == case, "{made}");
        assert_eq!(open(core, project(spec, text), Value::Null)["case"][1], case + 1);
    }
}

fn a_level_keeps_its_moves_while_its_grid_stays() {
    let core = &mut Playground::new(drop);
    open(core, project("sokoban", LEVELS), json!({ "current": 1, "cases": [] }));
    let mut records =
        ask(core, "play.press", json!({ "key": { "arrow": [1, 0] } }))["records"].take();
    for (board, case, made) in [
        (LEVELS.replace("Two", "Two!"), 1, 1),
        (format!("#@$ .#\n\n{LEVELS}"), 2, 1),
        (format!("#@$ .#\n\n{LEVELS}"), 1, 0),
        (LEVELS.replace("# $ .#", "#  $.#"), 1, 0),
    ] {
        let mut opening = project("sokoban", &board);
        (opening["playedOn"], records["current"]) = (LEVELS.into(), case.into());
        assert_eq!(open(core, opening, records.clone())["made"], made, "{board}");
    }
}

fn an_answer_that_is_a_board_is_replayed() {
    let core = &mut Playground::new(drop);
    for (answer, moves) in [(".Q..\n...Q\nQ...\n..Q.\n", 4), (".Q..\n....\nQ...\n....\n", 2)] {
        open(core, project("queens", "4"), Value::Null);
        assert_eq!(ask(core, "play.replay", json!({ "answer": answer }))["ahead"], moves);
    }
}

fn the_level_on_show_stays_on_show() {
    let core = &mut Playground::new(drop);
    let records = json!({ "current": 1, "cases": [] });
    open(core, project("sokoban", LEVELS), records.clone());
    let mut opening = project("sokoban", &format!("#@$ .#\n\n{LEVELS}"));
    opening["goesOn"] = true.into();
    assert_eq!(open(core, opening, records)["case"], json!([2, 3]));
}

fn advice_names_no_command_and_no_option() {
    let core = &mut Playground::new(drop);
    let job = json!({ "project": project("maze", "1 2 AB"), "seconds": 9, "optimal": false, "answer": "MAYBE" });
    let told = [
        ask(core, "solve.judge", job),
        ask(core, "write.check", json!({ "rules": "" })),
        ask(core, "write.check", json!({ "rules": "extends \"zzzzzz\"" })),
        ask(
            core,
            "write.examples",
            json!({ "rules": "extends \"maze\"\nexample \"a\" { input \"1 2 AB\"; expect impossible }" }),
        ),
    ];
    for text in told.map(|it| it.to_string()) {
        assert!(
            text.contains("message") && !text.contains("qimen") && !text.contains("`--"),
            "{text}"
        );
    }
}

fn a_misspelt_declaration_is_mended_where_it_is() {
    let rules =
        "tile Pond \".\" blank\ntile Forg \"F\"\npiece Frog { leap right }\ngoal at(1, 2) is Frog";
    let checked = ask(&mut Playground::new(drop), "write.check", json!({ "rules": rules }));
    assert_eq!(
        checked["problems"][0]["fixes"],
        json!([{ "title": "Declare it as `Frog`", "edits": [[[[1, 5], [1, 9]], "Frog"]] }])
    );
}

fn objectives_and_prohibitions_are_told_too() {
    let spec = r#"
        tile Floor "." blank; tile Fox "f"; tile Hen "1".."3"
        piece Fox { leap orthogonal }
        never some Fox & Hen + orthogonal
        minimize cost
        minimize count(Hen)
        maximize sum c in Hen: c.value
    "#;
    let frame = open(&mut Playground::new(drop), project(spec, "f.1"), Value::Null);
    let texts = frame["notes"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap());
    assert_eq!(
        texts.collect::<Vec<_>>(),
        [
            "Least cost",
            "Fewest Hen",
            "Total value of every Hen, as high as can be",
            "Fox is next to Hen"
        ]
    );
}

fn goals_are_put_in_a_players_words() {
    let spec = r#"
        tile Floor "." blank; tile Fox "f"; tile Hen "h"; mark Den; glyph "d" = Floor on Den
        var eggs_left in 0..3 = 3
        let Animal = Fox | Hen
        piece Fox { leap orthogonal }
    "#;
    for (goal, words) in [
        ("no Hen", "No Hen is left"),
        ("all Den on Fox", "Every Den has Fox on it"),
        ("all Den on Animal", "No Den has Floor on it"),
        ("all cells on Fox", "No Floor or Hen is left"),
        ("count(Animal) == 1", "The board has exactly 1 Animal"),
        ("some Fox & column(cols)", "Fox is in column 3"),
        ("no Fox & Hen + orthogonal", "No Fox is next to Hen"),
        ("Fox == Den", "Every Fox is on Den, and nothing else is"),
        ("Animal == Den", "Every Animal is on Den, and nothing else is"),
        ("all Fox on ~Den", "No Fox is on Den"),
        ("some Animal & row(1)", "Some Animal is in row 1"),
        ("all Fox on row(1) | column(cols)", "Every Fox is in row 1 or in column 3"),
        ("all c in Fox: c + up is not Hen", "For every Fox, the cell up from it holds no Hen"),
        ("(all c in Fox: c is Den) or no Hen", "(for every Fox, it is on Den), or no Hen is left"),
        ("no Animal & ~Den", "Every Animal is on Den"),
        ("at(1, 1) is not Fox | Hen", "No Fox or Hen is at (1, 1)"),
        ("no Fox & ~Den | Hen", "Every Fox is on Den, and no Hen is left"),
        ("region(at(1, 1), orthogonal) == cells", "The patch at (1, 1) covers the board"),
        ("count(Hen) - eggs_left < cols", "The count of Hen - eggs left is less than 3"),
        (
            "no Hen and (no Fox or at(1, 2) is Fox)",
            "No Hen is left, and (no Fox is left, or Fox is at (1, 2))",
        ),
        ("not (some Hen and some Fox)", "No Hen is left, or no Fox is left"),
        (
            "if eggs_left == 1 then no Hen else no Fox",
            "If eggs left is 1, then no Hen is left; if not, no Fox is left",
        ),
        ("eggs_left == rows - 1", "Eggs left is 0"),
        ("not connected(Fox, Hen, Floor, orthogonal)", "No path of Floor leads from Fox to Hen"),
        (
            "all c in Fox: c.col == (c.row + 1) * (cols - 1)",
            "For every Fox, its column is (its row + 1) × 2",
        ),
    ] {
        let project = project(&format!("{spec}goal {goal}"), "fdh");
        assert_eq!(
            open(&mut Playground::new(drop), project, Value::Null)["notes"][0]["text"],
            words
        );
    }
}

unit_tests![
    every_built_in_spec_opens_is_extended_and_takes_every_brush,
    advice_crosses_from_one_core_to_another,
    moves_that_do_not_fit_are_dropped,
    the_sample_of_a_built_in_spec_is_that_of_the_gallery,
    a_spec_without_a_board_gets_one_made_up,
    the_only_walker_moves_when_another_is_painted,
    resizing_keeps_what_is_there,
    a_generated_board_keeps_its_size_unless_asked,
    painting_changes_one_cell_of_the_text,
    a_generated_level_comes_after_the_others,
    a_level_keeps_its_moves_while_its_grid_stays,
    an_answer_that_is_a_board_is_replayed,
    the_level_on_show_stays_on_show,
    advice_names_no_command_and_no_option,
    a_misspelt_declaration_is_mended_where_it_is,
    objectives_and_prohibitions_are_told_too,
    goals_are_put_in_a_players_words,
];
