//! Hover, definitions, references and renaming.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Client, PORTER, session};

fn hover(client: &mut Client, place: &str) -> String {
    client.ask_at("hover", "a.rules", place)["contents"]["value"].as_str().unwrap().into()
}

/// Each as its file, its line from 1, and its text.
fn places(client: &mut Client, method: &str, file: &str, place: &str) -> Vec<String> {
    let found = client.ask_at(method, file, place);
    let show = |it: &Value| {
        let (uri, line) =
            (it["uri"].as_str().unwrap(), it["range"]["start"]["line"].as_u64().unwrap());
        format!(
            "{}:{} {}",
            uri.rsplit('/').next().unwrap(),
            line + 1,
            client.quote(uri, &it["range"])
        )
    };
    found.as_array().unwrap().iter().map(show).collect()
}

/// The new text of each file that changes, or why none does.
fn rename(
    client: &mut Client,
    file: &str,
    place: &str,
    new: &str,
) -> Result<BTreeMap<String, String>, String> {
    let params = json!({"position": client.cursor(file, place), "newName": new});
    let edit = client
        .ask("rename", file, params)
        .map_err(|it| it["message"].as_str().unwrap().to_owned())?;
    let changes = edit["changes"].as_object().unwrap().iter();
    Ok(changes
        .map(|(uri, edits)| (uri.rsplit('/').next().unwrap().into(), client.apply(uri, edits)))
        .collect())
}

#[test]
fn hover_tells_of_names_built_in_words_and_pieces_despite_errors() {
    let text = format!(
        "{PORTER}let 近 = count(人 + around) + Nothing\nlimit 近 +\ninput {{ read n; grid ; frob }}\n"
    );
    let (mut client, _folder) = session(&[("a.rules", &text)]);
    let places = [
        "🏠\" all ‸人",
        "🏠\" = 地 on 家‸",
        "🔨{‸格",
        "格.‸row",
        "move ‸凿",
        "‸move 凿",
        "‸leap",
        "‸around",
        "‸count",
        "read ‸n",
        "‸grid",
    ];
    insta::assert_snapshot!(
        places.map(|it| format!("=== {it}\n{}\n", hover(&mut client, it))).concat()
    );
}

#[test]
fn hover_gives_types_and_keeps_the_authors_text_as_text() {
    let text = "extends \"slimes\"\n# ``` <b>\nconst far = 2 * 3\nlet jump(n) = up * n\nreplace piece Knight { leap jump(far) }\ngoal some Friend";
    let (mut client, _folder) = session(&[("a.rules", text)]);
    assert_eq!(
        hover(&mut client, "(‸far"),
        "`far`: a number (the constant 6)\n\n````qimen\n# ``` <b>\nconst far = 2 * 3\n````"
    );
    assert!(hover(&mut client, "let ‸jump").starts_with("`jump`: a direction (a function)"));
    assert!(hover(&mut client, "* ‸n").starts_with("`n`: a number"));
    assert!(
        hover(&mut client, "‸Friend")
            .contains("# in built-in slimes.rules\nlet Friend = Rook | Knight")
    );
}

const VARIANT: &str =
    "extends \"../a\"\nreplace piece 人 { leap around }\nnever some 人 & 墙 + up\n";

#[test]
fn definitions_and_references_go_through_extends_and_unsaved_files() {
    let stranger = "extends \"maze\"\ntile 人 \"p\"\n";
    let (mut client, _folder) =
        session(&[("a.rules", PORTER), ("v/b.rules", VARIANT), ("c.rules", stranger)]);
    client.change("a.rules", &format!("\n\n{PORTER}"));
    let all = ["a.rules:6 人", "a.rules:10 人", "a.rules:13 人", "b.rules:2 人", "b.rules:3 人"];
    assert_eq!(places(&mut client, "references", "a.rules", "🏠\" all ‸人"), all);
    assert_eq!(places(&mut client, "definition", "a.rules", "🔨{‸格"), ["a.rules:11 格"]);
    client.open("v/b.rules", &format!("{VARIANT}limit count(人 if"));
    assert_eq!(
        places(&mut client, "references", "v/b.rules", "some ‸人"),
        [&all[..], &["b.rules:4 人"]].concat()
    );
    assert_eq!(places(&mut client, "definition", "v/b.rules", "‸墙"), ["a.rules:4 墙"]);
    assert_eq!(places(&mut client, "definition", "v/b.rules", "piece ‸人"), ["a.rules:10 人"]);
    assert_eq!(places(&mut client, "definition", "v/b.rules", "../‸a"), ["a.rules:1 "]);
}

#[test]
fn a_built_in_base_opens_as_a_copy_and_is_not_renamed() {
    let (mut client, _folder) =
        session(&[("a.rules", "extends \"maze\"\nnever some Walker & row(2)")]);
    assert_eq!(places(&mut client, "definition", "a.rules", "‸Walker"), ["maze.rules:7 Walker"]);
    let copy =
        client.ask_at("definition", "a.rules", "‸Walker")[0]["uri"].as_str().unwrap().to_owned();
    client.open(&copy, &client.text(&copy));
    for file in ["a.rules", &copy] {
        assert!(
            rename(&mut client, file, "‸Walker", "Me")
                .unwrap_err()
                .contains("built-in spec `maze`")
        );
    }
    assert_eq!(
        rename(&mut client, "a.rules", "‸row", "line").unwrap_err(),
        "`row` is not declared by the spec"
    );
}

#[test]
fn a_rename_reaches_variants_templates_and_the_moves_of_examples() {
    let base =
        format!("{PORTER}example \"人\" {{ input \"@🏠\"; play \"人 (1, 1) (1, 2)\" }} # 人\n");
    let (mut client, _folder) = session(&[("a.rules", &base), ("v/b.rules", VARIANT)]);
    let files = rename(&mut client, "a.rules", "🏠\" all 人‸", "Porter").unwrap();
    let renamed =
        base.replace('人', "Porter").replace("\"Porter\"", "\"人\"").replace("# Porter", "# 人");
    assert_eq!(
        Vec::from_iter(files.into_values()),
        [renamed.clone(), VARIANT.replace('人', "Porter")]
    );
    let renamed = renamed.replace('格', "cell");
    assert_eq!(rename(&mut client, "a.rules", "🔨{‸格", "cell").unwrap()["a.rules"], renamed);
    assert_eq!(
        rename(&mut client, "a.rules", "action ‸凿", "dig").unwrap()["a.rules"],
        renamed.replace('凿', "dig")
    );
}

#[test]
fn a_rename_keeps_to_one_meaning_of_a_name() {
    let spec = |names: [&str; 5]| {
        let [shared, own, count, mark, action] = names;
        format!(
            "tile A \"a\"\ntile B \"b\"\nmark {mark} 0..3\nvar {count} in 0..9 = 0\n\
             action {action}({shared}: A) {{ {shared} becomes B; {count} = count(B) + {shared}.{mark} }}\n\
             action off({shared}: B) {{ {shared} becomes A }}\ngoal all {own} in cells: {own} is {mark}(1)\n\
             minimize uses({action})\noutput {{ move \"{{{shared}.row}}\" }}\nlimit (\n"
        )
    };
    let mut names = ["c", "c", "count", "m", "m"];
    let (mut client, _folder) = session(&[("a.rules", &spec(names))]);
    let places = [
        ("off(‸c", "cell"),
        ("all ‸c", "x"),
        ("var ‸count", "n"),
        ("cell.‸m", "Mark"),
        ("uses(‸m", "turn"),
    ];
    for (which, (place, new)) in places.into_iter().enumerate() {
        names[which] = new;
        assert_eq!(rename(&mut client, "a.rules", place, new).unwrap()["a.rules"], spec(names));
    }
}

#[test]
fn a_rename_that_would_change_a_meaning_is_refused() {
    let variant = "extends \"a\"\ntile Rock \"r\"\n";
    let text =
        format!("{PORTER}const most = 9\nlimit most + rows\nnever any c in 人: c.row > most\n");
    let (mut client, _folder) = session(&[("a.rules", &text), ("b.rules", variant)]);
    for (place, new, why) in [
        ("tile ‸墙", "two words", "cannot be a name"),
        ("tile ‸墙", "move", "cannot be a name"),
        ("tile ‸墙", "地", "would break a.rules: `地` is declared twice"),
        ("tile ‸墙", "Rock", "would break b.rules"),
        ("const ‸most", "rows", "`rows` has another meaning in a.rules"),
        ("any ‸c", "most", "would break a.rules"),
        ("‸glyph", "sign", "there is no name here"),
    ] {
        let refusal = rename(&mut client, "a.rules", place, new).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
}

#[test]
fn a_rename_leaves_other_words_of_an_example_alone() {
    let spec = |name: &str| {
        format!(
            "{PORTER}action {name}(p: 人, d: around) {{ move p, p + d }}\n\
         example \"a\" {{ input \"@🏠\"; play \"{name} (1, 1) right\" }}\n"
        )
    };
    let (mut client, _folder) = session(&[("a.rules", &spec("right"))]);
    assert_eq!(
        rename(&mut client, "a.rules", "action ‸right", "go").unwrap()["a.rules"],
        spec("go")
    );
}
