use std::io::Write;

use serde_json::{Value, json};

use super::client::{Client, position};
use super::{PORTER, session};
use crate::program::Folder;

#[test]
fn a_session_starts_and_ends_as_the_protocol_says() {
    let mut client = Client::unintroduced(Folder::new().path());
    let code = |reply: Result<Value, Value>| reply.unwrap_err()["code"].as_i64().unwrap();
    assert_eq!(code(client.request("shutdown", Value::Null)), -32002);
    let introduction = client.request("initialize", json!({"capabilities": {}})).unwrap();
    assert_eq!(introduction["capabilities"]["hoverProvider"], true);
    assert_eq!(code(client.request("qimen/fly", Value::Null)), -32601);
    assert_eq!(code(client.request("textDocument/hover", json!(7))), -32602);
    client.notify("textDocument/didOpen", json!("nonsense"));
    assert_eq!(
        client.ask("hover", "shut.rules", json!({"position": position("")})),
        Ok(Value::Null)
    );
    client.open("untitled:1", "extends \"maze\"\nlimit 3");
    assert_eq!(client.diagnostics("untitled:1").len(), 0);
    assert_eq!(
        client.ask("documentSymbol", "untitled:1", json!({})).unwrap()[1]["location"]["uri"],
        "untitled:1"
    );
    let far = json!({"position": {"line": 99, "character": 99}});
    assert_eq!(client.ask("definition", "untitled:1", far), Ok(json!([])));
    assert_eq!(client.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(code(client.request("shutdown", Value::Null)), -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(0));
}

#[test]
fn it_ends_with_a_mistake_if_it_is_not_shut_down_or_not_understood() {
    for input in ["", "hello\n"] {
        let mut client = Client::start(Folder::new().path());
        client.server.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        assert_eq!(client.server.wait().unwrap().code(), Some(1));
    }
}

/// Asks everything at the end of each prefix, and holds each range to the text.
fn type_out(text: &str) {
    let (mut client, _folder) = session(&[("a.rules", "")]);
    for (at, character) in text.char_indices() {
        let (before, end) = (position(&text[..at]), position(&text[..at + character.len_utf8()]));
        client.apply(
            "a.rules",
            &json!([{"range": {"start": before, "end": before}, "newText": character}]),
        );
        let params = json!({
            "position": end, "range": {"start": position(""), "end": end}, "newName": "other",
            "context": {"includeDeclaration": true, "diagnostics": []},
        });
        let methods = "hover completion definition references codeAction documentSymbol semanticTokens/full formatting";
        for method in methods.split(' ') {
            let answer = client
                .ask(method, "a.rules", params.clone())
                .unwrap_or_else(|why| panic!("{why}: {}", &text[..at]));
            let parts = answer.as_array().into_iter().flatten().filter(|it| it["uri"].is_null());
            parts.filter_map(|it| it.get("range")).for_each(|it| drop(client.quote("a.rules", it)));
        }
        assert!(
            client.ask("rename", "a.rules", params).err().is_none_or(|it| it["code"] == -32803)
        );
        client
            .diagnostics("a.rules")
            .iter()
            .for_each(|it| drop(client.quote("a.rules", &it["range"])));
    }
    assert_eq!(client.diagnostics("a.rules"), [] as [Value; 0]);
}

#[test]
fn every_prefix_of_a_shipped_spec_is_answered() {
    type_out(include_str!("../../specs/slimes.rules"));
}

#[test]
fn so_is_every_prefix_of_a_variant_and_of_a_spec_in_chinese() {
    type_out(include_str!("../../specs/logic/killer.rules").split("example").next().unwrap());
    type_out(PORTER);
}

#[test]
fn semantic_tokens_tell_names_apart_in_a_file_with_errors() {
    let text = format!("tile\n{PORTER}limit count(家 +\n").replace('\n', "\r\n");
    let (mut client, _folder) = session(&[("a.rules", &text)]);
    let data = client.ask("semanticTokens/full", "a.rules", json!({})).unwrap()["data"].take();
    let (mut line, mut column, mut shown) = (0, 0, String::new());
    for token in serde_json::from_value::<Vec<usize>>(data).unwrap().chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let [start, end] =
            [column, column + token[2]].map(|it| json!({"line": line, "character": it}));
        let kinds = "keyword comment number string operator tile mark constant variable function local field";
        let (word, kind) = (
            client.quote("a.rules", &json!({"start": start, "end": end})),
            kinds.split(' ').nth(token[3]).unwrap(),
        );
        shown += &format!(
            "{}{word}‹{kind}{}›",
            if token[0] > 0 { "\n" } else { " " },
            ["", " new", " built-in"][token[4]]
        );
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn the_outline_has_the_declarations_and_what_is_read() {
    let text = "extends \"maze\"\ntile\nreplace input { read n, m; grid }\nlet far = 3\nlook Wall red\nlimit  far\nexample \"\" { }\nlet = 3";
    let (mut client, _folder) = session(&[("a.rules", text)]);
    let outline = client.ask("documentSymbol", "a.rules", json!({})).unwrap();
    let names = |list: &Value| {
        list.as_array()
            .unwrap()
            .iter()
            .map(|it| it["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        names(&outline),
        ["extends \"maze\"", "input", "far", "limit far", "example \"\" { }", "let = 3"]
    );
    assert_eq!(names(&outline[1]["children"]), ["n", "m"]);
}

#[test]
fn values_of_a_later_protocol_are_passed_over() {
    let mut client = Client::unintroduced(Folder::new().path());
    let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["rich", "markdown"]}}});
    client
        .request("initialize", json!({"trace": "compact", "capabilities": capabilities}))
        .unwrap();
    client.open("a.rules", "extends \"maze\"\nlimit 3");
    let hover =
        client.ask("hover", "a.rules", json!({"position": position("extends \"maze\"\nl")}));
    assert_eq!(hover.unwrap()["contents"]["kind"], "markdown");
}

#[test]
fn a_malformed_message_gets_an_error_and_the_text_stays_in_step() {
    let (mut client, _folder) = session(&[("a.rules", "extends \"maze\"")]);
    assert_eq!(client.diagnostics("a.rules").len(), 0);
    for (text, id, code) in [
        ("{", Value::Null, -32700),
        ("[]", Value::Null, -32600),
        (r#"{"id": 77, "method": "\ud83d"}"#, json!(77), -32700),
    ] {
        client.send_text(text);
        let reply = client.receive();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{text}");
    }
    let changes = json!([{"text": "extends \"maze\" # HALF\nlimit far"}]);
    let params = json!({"textDocument": {"uri": client.uri("a.rules"), "version": 9}, "contentChanges": changes});
    let change = json!({"method": "textDocument/didChange", "params": params});
    client.send_text(&change.to_string().replace("HALF", r"\ud83d"));
    assert_eq!(client.receive()["error"]["code"], -32700);
    assert_eq!(client.diagnostics("a.rules")[0]["code"], "unknown-name");
}

#[test]
fn it_asks_to_be_told_of_files_and_follows_the_folders() {
    let folder = Folder::of(&[
        ("base/a.rules", PORTER),
        ("more ä/b.rules", "extends \"../base/a.rules\"\nlimit count(家)"),
    ]);
    let mut client = Client::unintroduced(folder.path());
    let capabilities =
        json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    client
        .request("initialize", json!({"capabilities": capabilities, "rootUri": client.uri("base")}))
        .unwrap();
    client.notify("initialized", json!({}));
    let request = client.receive();
    assert_eq!(request["method"], "client/registerCapability");
    assert_eq!(
        request["params"]["registrations"][0]["registerOptions"]["watchers"][0]["globPattern"],
        "**/*.rules"
    );
    client.send_text(&json!({"id": request["id"], "result": null}).to_string());
    client.open("base/a.rules", PORTER);
    let more = json!([{"uri": client.uri("more ä"), "name": "more"}]);
    let rename =
        json!({"position": position(&PORTER[..PORTER.find('家').unwrap()]), "newName": "Home"});
    for (event, files) in
        [(json!({"added": more, "removed": []}), 2), (json!({"added": [], "removed": more}), 1)]
    {
        client.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
        let edit = client.ask("rename", "base/a.rules", rename.clone()).unwrap();
        assert_eq!(edit["changes"].as_object().unwrap().len(), files);
    }
}
