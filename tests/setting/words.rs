//! Values of the input in the spec's own spelling.

use crate::program::Folder;

const ROUTE: &str = r##"
    board 3 by 3
    tile Floor "." blank; tile Robot "@"; tile Gold "$"
    var i in 0..n = 0
    piece Robot { leap orthogonal if i < n and dir == route(i + 1) }
    reaction tick after move { i = i + 1 }
    goal i == n
    input {
      read n, prize: (Floor=none, Gold="#"), bonus: (0=no, 10=yes, 20=yes!)
      require 0 <= n <= 5
      for j in 1..n { read route(j): (up=N, down=S, left=W, right=E) }
      at(3, 3) becomes prize
      at(1, 1) becomes Robot
    }
    output { solved "{max p in Robot: p.row} {max p in Robot: p.col} {count(Gold) + bonus}" }"##;

#[test]
fn words_are_read_with_or_without_spaces() {
    let folder = Folder::of(&[("a.rules", ROUTE)]);
    for (input, is_exact) in
        [("3 # yes!\nESE\n", true), ("3 # yes!\r\nE S\r\nE", false), ("3 # yes!\nE S E\n", false)]
    {
        folder.write("in", input);
        assert_eq!(folder.qimen("run a.rules in").success(), "2 3 21\n");
        assert_eq!(folder.qimen("validate a.rules in").status == 0, is_exact, "{input}");
    }
}

#[test]
fn a_word_that_is_not_listed_is_pointed_at() {
    let folder = Folder::of(&[("a.rules", ROUTE), ("in", "3 none no\nEsE\n")]);
    let error = folder.qimen("run a.rules in").mistake();
    assert!(
        error.contains("cannot read `route(2)` from `sE`")
            && error.contains("`N`, `S`, `W` or `E`"),
        "{error}"
    );
}

#[test]
fn generated_words_are_valid() {
    let folder = Folder::of(&[("a.rules", ROUTE)]);
    for seed in 0..12 {
        folder.write("in", folder.qimen(&format!("generate a.rules --seed {seed}")).success());
        folder.qimen("validate a.rules in").success();
    }
}

#[test]
fn a_table_of_words_is_checked() {
    for (table, fault) in [
        ("(up=N, down=N)", "stands for one value"),
        ("(up=N, 3=S)", "expected a direction"),
        ("(d=N)", "fixed number, direction or tile"),
        ("(up=\"a b\")", "no space"),
    ] {
        let spec = format!(
            "board 1 by 1; tile A \"a\" blank; action go {{ }}; goal no A; input {{ read d: {table} }}"
        );
        let error = Folder::of(&[("a.rules", &spec)]).qimen("check a.rules").mistake();
        assert!(error.contains(fault), "{error}");
    }
}
