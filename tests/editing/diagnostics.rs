use serde_json::{Value, json};

use super::client::{Client, position};
use super::{PORTER, session};

/// Each as the text that it marks, and its first line.
fn marks(client: &mut Client, file: &str) -> Vec<String> {
    let diagnostics = client.diagnostics(file);
    let message = |it: &Value| it["message"].as_str().unwrap().lines().next().unwrap().to_owned();
    diagnostics
        .iter()
        .map(|it| format!("{}: {}", client.quote(file, &it["range"]), message(it)))
        .collect()
}

#[test]
fn an_error_after_emoji_is_marked_where_it_is_and_goes_with_its_file() {
    let text = PORTER.replace("all 人 on", "all\u{a0}\u{feff}人们 on");
    let (mut client, _folder) = session(&[("规 则.rules", &text)]);
    assert_eq!(marks(&mut client, "规 则.rules"), ["人们: unknown name `人们`"]);
    assert_eq!(client.diagnostics("规 则.rules")[0]["code"], "unknown-name");
    client.tell("didClose", "规 则.rules");
    assert_eq!(marks(&mut client, "规 则.rules"), [""; 0]);
}

#[test]
fn a_variant_follows_the_unsaved_text_of_its_base() {
    let (mut client, folder) =
        session(&[("v/variant.rules", "extends \"../base\"\nnever some 人 & 墙")]);
    assert_eq!(marks(&mut client, "v/variant.rules"), ["\"../base\": there is no spec `../base`"]);
    client.open("base.rules", PORTER);
    assert_eq!(marks(&mut client, "v/variant.rules"), [""; 0]);
    client.change("base.rules", &PORTER.replace("orthogonal", "sideways"));
    assert_eq!(
        marks(&mut client, "v/variant.rules"),
        ["\"../base\": in base.rules, line 8: unknown name `sideways`"]
    );
    client.tell("didClose", "base.rules");
    assert_eq!(marks(&mut client, "v/variant.rules").len(), 1);
    folder.write("base.rules", PORTER);
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": client.uri("base.rules"), "type": 1}]}),
    );
    assert_eq!(marks(&mut client, "v/variant.rules"), [""; 0]);
}

#[test]
fn each_fix_mends_its_mistake() {
    let (mut client, _folder) = session(&[("a.rules", "")]);
    let wrong_and_right = [
        ("never some Wal & Wal + up", "never some Wall & Wall + up"),
        ("goal \"😀\" some Walker + north", "goal \"😀\" some Walker + up"),
        ("goal some Walker + vertical", "goal some Walker + (up | down)"),
        ("goal cout(Wall) > 0 # 🙂", "goal count(Wall) > 0 # 🙂"),
        ("gaol some Walker & Exit", "goal some Walker & Exit"),
        ("goal some Exit && no Walker & Exit", "goal some Exit and no Walker & Exit"),
        ("goal !(some Walker & Exit)", "goal not (some Walker & Exit)"),
        ("goal not Walker & Exit", "goal no Walker & Exit"),
        ("goal all c in Exit: c == Walker", "goal all c in Exit: c is Walker"),
        ("goal all c in Exit c is Walker", "goal all c in Exit: c is Walker"),
        ("goal some Exit\n  and no Walker & Exit", "goal some Exit and no Walker & Exit"),
        ("limit max(1，2)", "limit max(1,2)"),
        ("limit count (Wall)", "limit count(Wall)"),
        ("limit 3 // at most", "limit 3 # at most"),
        ("puzzle “迷宫”", "puzzle \"迷宫\""),
        ("puzzle \"Mine", "puzzle \"Mine\""),
        ("puzzle Mine", "puzzle \"Mine\""),
        ("limit 3)", "limit 3"),
        (
            "replace piece Walker {\n  leap up # only\nlimit 3",
            "replace piece Walker {\n  leap up # only\n}\nlimit 3",
        ),
        ("replace piece Walker { leap up within 2 }", "replace piece Walker { slide up within 2 }"),
        ("piece Walker { leap up }", "replace piece Walker { leap up }"),
        ("replace piece Waker { leap up }", "replace piece Walker { leap up }"),
        ("replace limit 3", "limit 3"),
        ("drop optimul", "drop optimal"),
        ("replace look Wall gren", "replace look Wall green"),
        ("const most = rows\nlimit most", "let most = rows\nlimit most"),
        ("mark Spare\nlook Spare red", "mark _Spare\nlook _Spare red"),
        (
            "mark Toll 0..9\nreplace input { read n, m; grid; grid Toll }",
            "mark _Toll 0..9\nreplace input { read n, m; grid; grid _Toll }",
        ),
    ];
    for (wrong, right) in wrong_and_right {
        let [wrong, right] =
            [wrong, right].map(|it| format!("extends \"maze\"\n{it}\n").replace('\n', "\r\n"));
        client.change("a.rules", &wrong);
        let range = client.diagnostics("a.rules")[0]["range"].take();
        let actions = client
            .ask("codeAction", "a.rules", json!({"range": range, "context": {"diagnostics": []}}))
            .unwrap();
        assert!(actions[0].is_object(), "{wrong}");
        assert_eq!(
            client.apply("a.rules", &actions[0]["edit"]["changes"][client.uri("a.rules")]),
            right
        );
        assert!(client.diagnostics("a.rules").iter().all(|it| it["severity"] != 1), "{right}");
    }
}

#[test]
fn a_misspelt_base_has_a_fix_and_an_unused_name_two() {
    let (mut client, _folder) = session(&[("a.rules", "extends \"mase\"\nlet far = 3\nlimit 9\n")]);
    let range = json!({"start": position(""), "end": position("\n\n")});
    for (last, text) in [
        ("Change to `\"maze.rules\"`", "extends \"maze.rules\"\nlet far = 3\nlimit 9\n"),
        ("Remove `far`", "extends \"maze.rules\"\nlimit 9\n"),
    ] {
        let actions = client
            .ask("codeAction", "a.rules", json!({"range": range, "context": {"diagnostics": []}}))
            .unwrap();
        let action = actions.as_array().unwrap().last().unwrap();
        assert_eq!(action["title"], last);
        assert_eq!(
            client.apply("a.rules", &action["edit"]["changes"][client.uri("a.rules")]),
            text
        );
    }
}

#[test]
fn saving_runs_the_examples_and_a_change_takes_their_marks_away() {
    let text = "extends \"maze\"\nexample \"right\" { input \"1 2 AB\"; expect solved in 1 }\n\
        example \"🙁\" { input \"1 3 A.B\"; expect solved in 1 }\n";
    let (mut client, _folder) = session(&[("a.rules", text)]);
    assert_eq!(marks(&mut client, "a.rules"), [""; 0]);
    client.tell("didSave", "a.rules");
    while client.receive()["params"]["diagnostics"][0].is_null() {}
    assert_eq!(
        marks(&mut client, "a.rules"),
        ["expect solved in 1: example \"🙁\" is solved in 2, not 1"]
    );
    client.change("a.rules", &format!("{text}\n"));
    assert_eq!(marks(&mut client, "a.rules"), [""; 0]);
}

#[test]
fn requests_are_answered_while_an_example_is_being_solved() {
    let numbers = (0..36).map(|it| (it * 11 % 36).to_string()).collect::<Vec<_>>();
    let boards = [numbers.join(" "), numbers.join(" ").replacen("11 22", "22 11", 1)];
    let examples =
        boards.map(|it| format!("example \"hard\" {{ input \"6 6 {it}\"; expect solved in 1 }}\n"));
    let (mut client, _folder) =
        session(&[("a.rules", &format!("extends \"sliding\"\n{}", examples.concat()))]);
    client.tell("didSave", "a.rules");
    assert!(client.ask_at("hover", "a.rules", "ex‸pect").is_object());
    // One of the two boards is impossible, and the other is far beyond an optimal solver.
    assert!(marks(&mut client, "a.rules").iter().all(|it| it.contains("is impossible")));
}

#[test]
fn no_fix_for_an_unused_name_makes_an_error() {
    let base = format!("{PORTER}const most = 9\nlimit most\n");
    let text = "extends \"b\"\nreplace const most = 2\ndrop limit\n";
    let (mut client, _folder) = session(&[("a.rules", text), ("b.rules", &base)]);
    assert_eq!(marks(&mut client, "a.rules"), ["most: `most` is never used"]);
    let params = json!({"range": {"start": position(""), "end": position(text)}, "context": {"diagnostics": []}});
    assert_eq!(client.ask("codeAction", "a.rules", params), Ok(json!([])));
}
