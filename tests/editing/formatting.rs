use std::fs::{self, File};

use serde_json::{Value, json};

use super::session;
use crate::program::{Folder, Run};

const UNTIDY: &str = r##"

# The top.   
  tile  Floor "." blank;
tile 墙壁 "#"  # wide
tile N 1 .. 9;tile P "p"


mark Goal
let near( a,b )=a . row==- b.row and
# why
(a is ~ N or
b is P
)
piece P{slide left|right if body.width>1 # first
leap symmetric(1,2)onto N#second
  # last

}
action push along orthogonal{

P N *Floor->Floor P N *
P (N|P)->P _ costs 2}
action a ( c:N ,d :around){if c is Goal{swap c,c+d
}
else{ ; }
if no P { c becomes P }
else { c cycles P,N(1) }}
input{grid}
output { move "{ from }  x" }
example "x" { input """
 p.
 """ }
# The end."##;

fn formatted(text: &str) -> String {
    let folder = Folder::of(&[("in", text)]);
    Run::of(folder.command("fmt -").stdin(File::open(folder.path().join("in")).unwrap())).success()
}

#[test]
fn there_is_one_style() {
    insta::assert_snapshot!(formatted(UNTIDY));
    assert_eq!([formatted(""), formatted(" \n\n"), formatted("#")], ["", "", "#\n"]);
}

#[test]
fn the_shipped_specs_and_the_starter_are_in_it() {
    let folder = Folder::new();
    folder.qimen("new a").success();
    folder.qimen("new b --from slimes").success();
    Run::of(folder.command("fmt --check .").arg(concat!(env!("CARGO_MANIFEST_DIR"), "/specs")))
        .success();
}

#[test]
fn line_ends_a_byte_order_mark_and_odd_spaces_in_text_stay() {
    for end in ["\n", "\r\n", "\r"] {
        let [untidy, tidy] = [
            "\u{feff} tile\u{a0}\u{a0}A \"\u{a0}\"#a\u{202f}b\nlayout  x \"\"\"\na \n\"\"\"\ninput {\ngrid }",
            "\u{feff}tile A \"\u{a0}\"   #a\u{202f}b\nlayout x \"\"\"\na \n\"\"\"\ninput {\n  grid\n}\n",
        ]
        .map(|it| it.replace('\n', end));
        assert_eq!(formatted(&untidy), tidy);
    }
}

#[test]
fn files_are_formatted_in_place_unless_they_are_only_checked_or_cannot_be_read() {
    let folder = Folder::of(&[
        ("a.rules", "limit  3\n"),
        ("bad.rules", "limit  3 +\n"),
        ("z.rules", "limit 3\n"),
    ]);
    let folder = folder.with("latin.rules", b"limit  3 # caf\xe9\n");
    assert_eq!(folder.qimen("fmt --check a.rules z.rules").mistake(), "a.rules:1: not formatted\n");
    assert_eq!(folder.read("a.rules"), "limit  3\n");
    let errors = folder.qimen("fmt bad.rules latin.rules none.rules a.rules").mistake();
    for error in ["ends too early", "latin.rules is not UTF-8", "there is no file none.rules"] {
        assert!(errors.contains(error), "{errors}");
    }
    assert_eq!([folder.read("a.rules"), folder.read("bad.rules")], ["limit 3\n", "limit  3 +\n"]);
    assert_eq!(fs::read(folder.path().join("latin.rules")).unwrap(), b"limit  3 # caf\xe9\n");
}

#[cfg(unix)]
#[test]
fn a_link_and_a_mode_stay_and_a_failed_write_loses_nothing() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let long = "limit  3\n".repeat(1000);
    let folder = Folder::of(&[("a.rules", &long)]);
    let [file, link] = ["a.rules", "link.rules"].map(|it| folder.path().join(it));
    symlink("a.rules", &link).unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    let mut limited = std::process::Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" fmt a.rules",
        crate::program::PROGRAM,
    ]);
    assert!(Run::of(limited.current_dir(folder.path())).mistake().contains("cannot write a.rules"));
    assert_eq!((folder.read("a.rules"), fs::read_dir(folder.path()).unwrap().count()), (long, 2));
    folder.qimen("fmt link.rules").success();
    assert!(link.is_symlink() && folder.read("a.rules").starts_with("limit 3\n"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn the_server_formats_as_the_command_does() {
    let text = UNTIDY.replace('\n', "\r\n");
    let (mut client, _folder) = session(&[("a.rules", &text)]);
    let edits = client.ask("formatting", "a.rules", json!({})).unwrap();
    assert_eq!(client.apply("a.rules", &edits), formatted(&text));
    assert_eq!(client.ask("formatting", "a.rules", json!({})), Ok(json!([])));
    client.change("a.rules", "limit  3 +");
    assert_eq!(client.ask("formatting", "a.rules", json!({})), Ok(Value::Null));
}
