//! Reading answers back through every kind of template.

use fastrand::Rng;
use qimen::{
    Attempt, Diagnostic, Game, Judge, Judgement, Options, Portfolio, Solver, Source, Spec, Task,
};

use super::problem::{ACCEPTED, CANNOT_JUDGE, MALFORMED, WRONG};
use crate::program::Folder;

/// Walkers go along a row until none is outside the last column. Each line is a case.
pub fn walkers(output: &str, rows: &str) -> Folder {
    let rules = r##"
        tile Floor "." blank; tile Wall "#"; tile Walker "A"
        piece Walker { leap left | right }
        goal some Walker & column(cols)
        input { cases { grid inline } }
    "##;
    Folder::problem(&format!("{rules}\n{output}"), rows)
}

const LETTERS: &str = r#"move "{dir: left=L, right=R}""#;

/// Makes random moves, and stops at a won position.
struct Wanderer(u64);

impl Solver for Wanderer {
    fn name(&self) -> &str {
        "wanderer"
    }

    fn solve(&self, task: &Task) -> Result<Attempt, Diagnostic> {
        let mut game = Game::new(task.puzzle());
        let mut rng = Rng::with_seed(self.0);
        let mut plan = Vec::new();
        while plan.len() < self.0 as usize || !game.is_won()? {
            let chosen = rng.choice(game.moves()?).expect("every move can be undone");
            game.apply(&chosen)?;
            plan.push(chosen);
        }
        Ok(Attempt::Found(plan))
    }
}

#[test]
fn whatever_the_templates_write_they_read() {
    let rules = r#"
        board 2 by 12
        tile Gap "." blank; tile Man "M"; tile Coin 1..20
        var purse in 0..1 = 0
        piece Man { slide orthogonal within 2; leap step(1, 2) | step(-1, -2) costs 3 }
        action shove along left | right { Coin Gap -> Gap Coin }
        action flip(from: Man, dir: up | down, to: from) costs 0 { purse = 1 - purse }
        goal purse == 0
        input { cases { grid spaced } }
    "#;
    let moves = [
        "",
        "{from} {to}",
        "{from.row}{from.col}{to.row}{to.col}",
        "{from: chess}{to: chess}",
        "{from.row - 1},{from.col - 1}->{to.row + 1},{to.col + 1}",
        "{from.tile} {dir}",
        "{from.value}:{to.col}",
        "{(from.row - 1) * cols + from.col} {to - from}",
        "{to.col - from.col}",
        "{from.tile}{dir: up=^, left=<, right=>}",
        "{{{case}}} {from.row == to.row} {from: chess} {dir} {purse}",
        "go {dir: left=to the left} {from}",
        "{board}\\n{to}",
        "{from.tile}{dir: left=}",
    ];
    let solved = [
        "{length}\\n{moves}",
        "{moves}",
        "{moves}\\n{length}",
        "Case #{case}: {cost} [{moves}]",
        "{moves}\\nEND",
        "{board}\\n{length}\\n{moves}",
        "{length + 1} {moves}\\n{board}",
        "{length: 0=none}: {moves} = {moves}",
        "YES\\n{moves}",
    ];
    let input = "M . . . . . . . . . . .\n. . . . . . . . . . 12 .\n. . . . . . . . . . M .\n. 1 . . . . . . . . . .";
    let mut rng = Rng::with_seed(1);
    for (written, solved) in moves.iter().flat_map(|written| solved.map(|solved| (written, solved)))
    {
        let joined = ["\\n", " ", "", ", "][rng.usize(..4)];
        let written =
            if written.is_empty() { String::new() } else { format!("move \"{written}\"; ") };
        let output = format!("output {{ {written}joined \"{joined}\"; solved \"{solved}\" }}");
        let spec = Spec::parse(&Source::new("spec", format!("{rules}{output}"))).expect(&output);
        let puzzles = spec.read(&Source::new("input", input)).unwrap().puzzles;
        let answers = puzzles.iter().map(|puzzle| {
            let solution = Portfolio::default()
                .with(Wanderer(rng.u64(..6)))
                .solve(puzzle, &Options::default());
            puzzle.answer(&solution.unwrap().verdict).unwrap()
        });
        let answer: String = answers.collect();
        let judgement = Judge::default().verify(&puzzles, &Source::new("answer", &answer));
        assert!(matches!(judgement, Judgement::Accepted), "{output}\n{answer}{judgement:?}");
    }
}

#[test]
fn white_space_is_free_between_words_and_needed_to_part_them() {
    Folder::problem("dominoes", "2  1 2 .. ##  1 1 . #")
        .expect(
            ACCEPTED,
            &["1 1 1 1 2 -1", "\n\n1\r\n1\t2\n1   1\u{a0}\u{2003}-1\n\n", "\u{feff}1 1 1 1 2 -1"],
        )
        .expect(
            MALFORMED,
            &[
                "1 1 1 12",
                "1 1 1 1 2-1",
                "1 1 1 1 2 - 1",
                "1 1 1 1 2 -10",
                "1 1 1 1 02 -1",
                "1 1 1 1 2 -1x",
            ],
        );
    Folder::problem("maze", "1 4 A..B").expect(ACCEPTED, &["YES 3 RRR", "YES\n3\nR R\nR"]).expect(
        MALFORMED,
        &["YES3 RRR", "Y ES 3 RRR", "yes 3 RRR", "YES 3 rrr", "YES 3 RRRR", "YES 4 RRR"],
    );
}

#[test]
fn default_templates() {
    walkers("", "A.\nA#.")
        .expect(
            ACCEPTED,
            &["1\nWalker (1, 1) (1, 2)\nimpossible\n", "1 Walker(1,1)( 1 , 2 ) impossible"],
        )
        .expect(WRONG, &["1 Walker (1, 1) (1, 3) impossible", "impossible impossible"])
        .expect(MALFORMED, &["1 Runner (1, 1) (1, 2) impossible", "1 Walker (1, 1) (1, 2)"]);
}

#[test]
fn with_no_count_a_newline_ends_the_case() {
    walkers(
        &format!("output {{ {LETTERS}; joined \"\"; solved \"{{moves}}\" }}"),
        "A.\n.A\nA..\n.A",
    )
    .expect(ACCEPTED, &["R\n\nRR\n\n", "R\n\nRR", "\nR \n \n\n R R \n", "RLR\nLR\nRR\nLR"])
    .expect(WRONG, &["R\n\nR\nR\n", "R\nRR\n\n", "RR\n\nRR\n"])
    .expect(MALFORMED, &["R\n\nRR\n\nx", "R\n\nRRx\n"]);
}

#[test]
fn with_no_count_and_a_move_on_each_line_a_case_ends_where_it_is_won() {
    walkers(&format!("output {{ {LETTERS}; solved \"{{moves}}\" }}"), "A.\n.A.")
        .expect(ACCEPTED, &["R\nR\n", "R L R L R R", "R\nL\nR\nR"])
        .expect(WRONG, &["R", "R R R"]);
}

#[test]
fn computed_holes_are_compared() {
    let output = format!(
        "output {{ {LETTERS}; joined \",\"; solved \"#{{case}} {{moves}} ({{cost}}, {{2 * length}})\\n{{board}}\"; impossible \"#{{case}} no\" }}"
    );
    walkers(&output, "A..\nA#")
        .expect(ACCEPTED, &["#1 R,R (2, 4)\n..A\n#2 no", "# 1 R , R(2,4). . A#2 no"])
        .expect(
            WRONG,
            &[
                "#2 R,R (2, 4) ..A #2 no",
                "#1 R,R (3, 4) ..A #2 no",
                "#1 R,R (2, 2) ..A #2 no",
                "#1 R,R (2, 4) .A. #2 no",
                "#1 R,R (2, 4) ..A #1 no",
            ],
        )
        .expect(
            MALFORMED,
            &["#1 R R (2, 4) ..A #2 no", "#1 R,R, (2, 4) ..A #2 no", "#1 R,R (2, 4) .xA #2 no"],
        );
}

#[test]
fn a_solved_text_may_begin_like_the_impossible_one() {
    walkers(
        &format!(
            "output {{ {LETTERS}; solved \"no problem {{length}} {{moves}}\"; impossible \"no\" }}"
        ),
        "A#\nA.\nA#",
    )
    .expect(ACCEPTED, &["no no problem 1 R no"])
    .expect(WRONG, &["no no no", "no no problem 1 L no"]);
    walkers(&format!("output {{ {LETTERS}; impossible \"0\" }}"), "A#\n.A\nA.")
        .expect(ACCEPTED, &["0 0 1 R"])
        .expect(WRONG, &["0 0 0"]);
}

#[test]
fn any_legal_reading_counts() {
    walkers(&format!("output {{ {LETTERS} }}"), "A.#.A..")
        .expect(ACCEPTED, &["2 R R", "3 R R R", "5 L R R R R"])
        .expect(WRONG, &["1 R", "4 R R R R", "3 L R R"]);
    walkers(
        "output { move \"{to.col}\"; joined \"\"; solved \"{length}{moves}\" }",
        "A...........",
    )
    .expect(ACCEPTED, &["1123456789101112", "132123456789101112"]);
}

#[test]
fn readings_that_could_not_be_followed_are_not_called_wrong() {
    let crowd = walkers(&format!("output {{ {LETTERS} }}"), &("A...".repeat(60) + "#."));
    assert_eq!(
        crowd.verify_with("--time-limit 0.2", format!("12{}", " R".repeat(12))).status,
        CANNOT_JUDGE
    );
}

#[test]
fn chess_cells() {
    Folder::problem("solitaire-chess", "R.\nBN")
        .expect(ACCEPTED, &["2 Ra2xa1 Ra1xb1", "2 R a2 x a1 R a1 x b1"])
        .expect(WRONG, &["2 Qa2xa1 Ra1xb1", "2 Ra2xa3 Ra1xb1", "2 Ra2xa1 Ra1xz1"])
        .expect(MALFORMED, &["2 R2axa1 Ra1xb1", "2 Ra2-a1 Ra1-b1"]);
}
