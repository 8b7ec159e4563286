use crate::program::Folder;

const SUMS: &str = r#"board n by n
tile Empty "." blank
tile Digit 1..n
mark Cage 1..9
action fill(cell: Empty, digit: tiles(Digit)) { cell becomes digit }
goal no Empty
goal all r in 1..n: sum(row(r)) == side(r) + extra - 77
goal all k in 1..2: sum(Cage(k)) * 100 == total(k)
input { read n, extra; grid Cage; for r in 1..n { read side(r) }; for k in 1..2 { read total(k) } }
output { solved "{board: tiles}" }
"#;

/// The texts of a picture, in order.
fn texts(svg: &str) -> Vec<&str> {
    svg.split("</text>")
        .filter_map(|it| Some(it.rsplit_once('>')?.1))
        .filter(|it| !it.trim().is_empty())
        .collect()
}

fn drawn(looks: &str, options: &str) -> String {
    let folder = Folder::of(&[
        ("a.rules", &format!("{SUMS}{looks}")),
        ("in", "2 77\n11\n22\n2 4\n200 400\n"),
    ]);
    folder.qimen(&format!("render a.rules in {options} -o -")).success()
}

#[test]
fn a_value_with_no_look_is_listed_in_every_picture() {
    for options in ["--print", "--step 0", ""] {
        let all = texts(&drawn("", options)).join(" · ");
        for value in ["extra = 77", "side 1: 2", "side 2: 4", "total 1: 200", "total 2: 400"] {
            assert!(all.contains(value), "{options}: {all}");
        }
    }
}

#[test]
fn a_look_gives_a_value_its_place() {
    let looks = "look Cage border\nlook total(k) at Cage(k)\nlook side(r) at right if side(r) > 2";
    assert_eq!(texts(&drawn(looks, "--print")), ["200", "400", "4", "extra = 77"]);
    assert_eq!(
        texts(&drawn(looks, "--print --solved")),
        ["1", "1", "2", "2", "200", "400", "4", "extra = 77"]
    );
}

#[test]
fn a_word_is_printed_as_it_was_typed() {
    let folder = Folder::of(&[("in", "3 4\n1 1 2\n3 4 2\n3 4 4\n3 /\n3 +\n5 +\n6 x\n")]);
    assert_eq!(
        texts(&folder.qimen("render kenken in --print -o -").success()),
        ["3/", "3+", "5+", "6x"]
    );
}

#[test]
fn a_solved_slitherlink_has_its_loop_and_every_clue() {
    let folder = Folder::of(&[("in", "33.\n...\n..0\n")]);
    let svg = folder.qimen("render slitherlink in --print --solved -o -").success();
    assert_eq!((texts(&svg), svg.matches("<path").count()), (vec!["3", "3", "0"], 6));
}

#[test]
fn a_book_has_every_case_and_then_the_solutions() {
    let sudoku =
        "2...8..96...1.........3..5.3.....6.98.1.6.........5..74.........63.....11.8.2.3..\n";
    let folder = Folder::of(&[("in", &sudoku.repeat(7))]);
    let pages = |options: &str| {
        folder.qimen(&format!("render sudoku in --print {options} -o book.pdf")).success();
        let book = std::fs::read(folder.path().join("book.pdf")).unwrap();
        String::from_utf8_lossy(&book).matches("/MediaBox").count()
    };
    assert_eq!([pages(""), pages("--solved"), pages("--case 2")], [3, 1, 2]);
    assert!(folder.qimen("render sudoku in -o book.pdf").stderr.contains("add `--print`"));
}
