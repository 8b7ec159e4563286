use crate::program::Folder;

const SYMMETRIC: &str = "extends \"sudoku\"\nclues Digit symmetric";

/// `generated` validates, which proves that there is one solution.
#[test]
fn each_kind_with_clues_gets_a_puzzle_with_one_solution() {
    let folder = Folder::new();
    for kind in [
        "fences",
        "masyu",
        "numberlink",
        "shikaku",
        "fillomino",
        "kakuro",
        "hashi",
        "yajilin",
        "futoshiki",
        "kenken",
        "skyscrapers",
    ] {
        let input = folder.generated(kind, "--seed 1", &["rows == 5 and cols == 5"]);
        let answer = folder.qimen(&format!("run {kind} in --json")).success();
        assert!(
            answer.contains("\"solved\"") && !answer.contains("\"moves\":[]"),
            "{kind}: {input}"
        );
    }
}

/// Their clues are lists, numbers on walls and numbers that take up room. The last two have none.
#[test]
fn each_kind_that_declares_no_clues_gets_a_puzzle_with_one_solution() {
    let folder = Folder::new();
    for kind in ["nonogram", "light-up", "nurikabe", "hitori", "star-battle"] {
        let input = folder.generated(kind, "--seed 1", &["rows == 7 and cols == 7"]);
        let answer = folder.qimen(&format!("run {kind} in --json")).success();
        assert!(
            answer.contains("\"solved\"") && !answer.contains("\"moves\":[]"),
            "{kind}: {input}"
        );
    }
}

#[test]
fn symmetric_clues_lie_as_they_do_after_a_half_turn() {
    let folder = Folder::of(&[
        ("a.rules", SYMMETRIC),
        ("b.rules", "extends \"numberlink\"\nclues End symmetric"),
    ]);
    let sudoku = folder.generated("a.rules", "--seed 1", &["count(Digit) <= 32"]);
    let links = folder.generated("b.rules", "--seed 1", &["rows == 6 and cols == 6"]);
    let cells = [
        sudoku.matches(|it: char| !it.is_whitespace()).collect::<Vec<_>>(),
        links.split_whitespace().collect(),
    ];
    for given in cells.map(|cells| cells.iter().map(|&it| it != ".").collect::<Vec<_>>()) {
        assert!(given.iter().eq(given.iter().rev()) && given.contains(&true), "{sudoku}{links}");
    }
}

#[test]
fn a_puzzle_of_the_least_difficulty_needs_no_search() {
    let folder = Folder::of(&[("a.rules", SYMMETRIC)]);
    let positions = |difficulty: &str| {
        folder.generated("a.rules", "--seed 1", &[difficulty]);
        folder.cheapest("a.rules")["positions"].as_u64().unwrap()
    };
    assert!(positions("difficulty == 1") < positions("difficulty == 2"));
}

#[test]
fn a_number_that_is_in_every_cell_is_never_taken_away() {
    let spec = r#"board 3 by 4
tile Open "." blank
tile Right ">"
tile Down "v"
mark Pips 0..2
let laid(a, b) = Right & Pips(a) & Pips(b) + left | Down & Pips(a) & Pips(b) + up
action lay(cell: Open, half: tiles(Right | Down)) { cell becomes half }
goal no Right & column(4) | Down & row(3)
goal all c in cells: count(c & ~Open | Right & c + left | Down & c + up) == 1
goal all a in 0..2: all b in a..2: count(laid(a, b) | laid(b, a)) <= 1
unique
input { grid Pips spaced }
output { solved "{board: tiles}" }
"#;
    for clues in ["", "clues Pips"] {
        let folder = Folder::of(&[
            ("a.rules", &format!("{spec}{clues}")),
            ("like", "0 0 0 1\n1 1 0 2\n1 2 2 2\n"),
        ]);
        assert!(!folder.generated("a.rules", "--seed 1 --like like", &[]).contains('.'));
    }
}

#[test]
fn a_clue_whose_lack_means_something_is_laid_wherever_it_holds() {
    let spec = r#"board 5 by 5
tile Empty "." blank
tile Digit 1..5
edge Dot "o" "o"
action fill(cell: Empty, digit: tiles(Digit)) { cell becomes digit }
goal no Empty
goal all line in lines(right | down): distinct(line)
goal all c in cells: all d in right | down: c + d is not cells or (side(c, d) is Dot) == (abs(c.value - (c + d).value) == 1)
unique
clues Dot | Digit
input { grid drawn }
output { solved "{board: tiles}" }
"#;
    let input = Folder::of(&[("a.rules", spec)]).generated("a.rules", "--seed 3", &[]);
    assert!(input.matches('o').count() > 5 && input.lines().count() == 9, "{input}");
}

#[test]
fn regions_are_redrawn_until_they_can_be_filled() {
    let spec = r#"tile Empty "." blank
tile Digit 1..6
mark Room 1..99
action fill(cell: Empty, digit: tiles(Digit)) { cell becomes digit }
goal no Empty
goal all room in each(Room): distinct(room) and all c in room: c.value <= count(room)
goal all c in cells: all other in c + around: other.value != c.value
unique
clues Digit
input { grid Room drawn }
output { solved "{board: tiles}" }
example "two rooms" { input "+-+-+-+-+-+\n|. .|. . .|\n+ + +-+ + +\n|. . .|. .|\n+-+-+-+-+-+"; expect solved }
"#;
    let input = Folder::of(&[("a.rules", spec)]).generated(
        "a.rules",
        "--seed 1",
        &["rows == 6 and cols == 6"],
    );
    assert!(input.contains('.'), "{input}");
}
