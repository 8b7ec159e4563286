//! An answer comes from a stranger's program.

use std::{fs, path::Path};

use fastrand::Rng;
use qimen::{Judge, Judgement, Source, Spec};

use super::oracles::{Case, dominoes::Dominoes};
use super::problem::{ACCEPTED, MALFORMED, WRONG};
use crate::program::Folder;

#[test]
fn garbage_huge_numbers_and_floods_are_turned_away() {
    let mut rng = Rng::with_seed(1);
    let mut answers: Vec<Vec<u8>> =
        vec![(0..4096).map(|_| rng.u8(..)).collect(), vec![0; 100], b"\xff\xfe\x00\xd8".into()];
    let numbers = [
        "1000000000000000000",
        "9223372036854775807",
        "-9223372036854775808",
        "18446744073709551617",
        "-2147483648",
        "4294967297",
    ];
    for number in numbers {
        answers.extend(
            [
                format!("{number} 1 1 1 2"),
                format!("1 {number} 1 1 2"),
                format!("1 1 1 1 {number}"),
                format!("YES {number} R"),
            ]
            .map(Vec::from),
        );
    }
    answers.extend(
        ["9", "1 ", "\n", "é", "R", "-", "1 1 1 2\n"].map(|word| word.repeat(1_000_000).into()),
    );
    answers.extend(
        ["", "?? undecided: out of time", "\u{1b}[2J\u{202e}", "1 １ 1 1 2"].map(Vec::from),
    );
    for (spec, input) in
        [("dominoes", "1  1 2 .. ##"), ("maze", "1 2 AB"), ("knights-tour", "3 4 a1")]
    {
        let folder = Folder::problem(spec, input);
        for answer in &answers {
            let ran = folder.verify(answer);
            let shown = String::from_utf8_lossy(&answer[..answer.len().min(40)]);
            assert!([WRONG, MALFORMED].contains(&ran.status), "{spec}, {shown}: {ran:?}");
            assert!(
                ran.stderr.len() < 5000 && !(ran.stdout + &ran.stderr).contains('\u{1b}'),
                "{spec}, {shown}"
            );
        }
    }
}

#[test]
fn no_jumble_of_plausible_words_escapes_a_verdict() {
    let words = "1 2 3 0 -1 7 12 YES YouJie a1 b3 x R N A B u d r U + - up left é \u{2003} 99999999999 268435455 zzzzzzzzzz1";
    let (words, mut rng): (Vec<_>, _) = (words.split(' ').collect(), Rng::with_seed(2));
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("specs/boards")).unwrap() {
        let path = entry.unwrap().path();
        let Some(spec) = Spec::built_in(path.file_stem().unwrap().to_str().unwrap()) else {
            continue;
        };
        let puzzles = spec.read(&Source::open(&path).unwrap()).unwrap().puzzles;
        for _ in 0..1000 {
            let start = ["", "1 ", "YES 2 ", "YouJie 1 "][rng.usize(..4)].to_owned();
            let answer = (0..rng.usize(..8)).fold(start, |text, _| {
                text + words[rng.usize(..words.len())] + ["", " ", " ", "\n"][rng.usize(..4)]
            });
            let judgement = Judge::default().verify(&puzzles, &Source::new("answer", &answer));
            assert!(
                matches!(judgement, Judgement::Wrong(_) | Judgement::Malformed(_)),
                "{path:?}, {answer:?}: {judgement:?}"
            );
        }
    }
}

#[test]
fn a_plan_may_be_as_long_as_the_limit_and_no_longer() {
    let case = Dominoes { start: vec![vec![b'.'; 50]; 50], target: vec![vec![b'.'; 50]; 50] };
    let flips = |count: usize| format!("{count}\n{}", "50 49 50 50\n".repeat(count));
    Folder::problem("dominoes", &Dominoes::input(&[case]))
        .expect(ACCEPTED, &[&flips(500_000)])
        .expect(WRONG, &[&flips(500_002)]);
}
