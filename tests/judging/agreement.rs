//! On right answers and damaged ones, `verify` rules as the independent checkers do.

use fastrand::Rng;
use qimen::{Judge, Judgement, Source, Spec};

use super::oracles::{self, Case, bricks::Bricks, dominoes::Dominoes, slimes::Slimes};
use super::problem::{ACCEPTED, slimes_board};
use crate::program::Folder;

/// One small change to the words of an answer, which may leave it right.
fn damage(rng: &mut Rng, answer: &str) -> String {
    let mut words: Vec<String> = answer.split_whitespace().map(Into::into).collect();
    let at = rng.usize(..words.len());
    let other = rng.usize(..words.len());
    let odd = [
        "0",
        "-1",
        "01",
        "+1",
        "1.0",
        "x",
        "WuJie",
        "YouJie",
        "4294967297",
        "99999999999999999999",
    ];
    match rng.u8(..9) {
        0 => drop(words.remove(at)),
        1 => words.truncate(at),
        2 => words.swap(at, other),
        3 => words.insert(at, words[other].clone()),
        4 => words[at] = odd[rng.usize(..odd.len())].into(),
        5 => words[at..].chunks_exact_mut(4).take(1).for_each(|pair| pair.rotate_left(2)),
        6 => words[at..].chunks_exact_mut(8).take(1).for_each(|pair| pair.rotate_left(4)),
        _ => words[at] = rng.u8(1..=5).to_string(),
    }
    words
        .iter()
        .map(|word| format!("{word}{}", [" ", "\n", "\t", " \r\n\n"][rng.usize(..4)]))
        .collect()
}

/// Compares the verdicts on a right answer and on damaged copies. Returns how many are accepted.
fn compare<C: Case>(rng: &mut Rng, cases: &[C], right: &str, copies: usize) -> usize {
    let input = C::input(cases);
    let puzzles =
        Spec::built_in(C::SPEC).unwrap().read(&Source::new("input", &input)).unwrap().puzzles;
    assert!(oracles::check(cases, right).is_some(), "{input}{right}");
    let answers = (0..copies).map(|_| damage(rng, right)).chain([right.to_owned()]);
    let accepted = answers.filter(|answer| {
        let judgement = Judge::default().verify(&puzzles, &Source::new("answer", answer));
        match (oracles::check(cases, answer), &judgement) {
            (Some(_), Judgement::Accepted) => true,
            (None, Judgement::Wrong(_) | Judgement::Malformed(_)) => false,
            (lengths, _) => panic!("{input}{answer}\nchecker: {lengths:?}\nverify: {judgement:?}"),
        }
    });
    accepted.count()
}

#[test]
fn bricks() {
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    for round in 0..60 {
        let cases: Vec<_> =
            (0..=round % 3).map(|case| Bricks::random(&mut rng, 3 + case)).collect();
        let right: String = cases.iter().map(|case| case.answer(&mut rng)).collect();
        accepted += compare(&mut rng, &cases, &right, 50);
    }
    assert!((200..2000).contains(&accepted), "{accepted}");
}

#[test]
fn dominoes() {
    let (mut rng, mut accepted) = (Rng::with_seed(2), 0);
    for round in 0..60 {
        let (n, m) = (1 + round % 3, 1 + round % 4);
        let mut pairs = vec![
            Dominoes::scrambled(&mut rng, n, m, round % 12),
            Dominoes::scrambled(&mut rng, m, 3, 8),
        ];
        let unrelated = Dominoes::random(&mut rng, n, m);
        pairs.extend((!unrelated.is_solvable()).then(|| (unrelated, "-1\n".into())));
        rng.shuffle(&mut pairs);
        let (cases, right): (Vec<_>, String) = pairs.into_iter().unzip();
        accepted += compare(&mut rng, &cases, &right, 50);
    }
    assert!((200..2000).contains(&accepted), "{accepted}");
}

#[test]
fn slimes() {
    let mut rng = Rng::with_seed(3);
    let sample = [Slimes::new(&slimes_board(&["...CSC", "...CCCM"]))];
    assert!(compare(&mut rng, &sample, SLIMES_ANSWER, 1500) > 50);
    for _ in 0..12 {
        let board = [Slimes::any(&mut rng)];
        let right = Folder::problem("slimes", &Slimes::input(&board)).run();
        compare(&mut rng, &board, &right, 40);
    }
}

const SLIMES_ANSWER: &str = "YouJie 6 1 4 1 3 1 3 1 2 1 2 1 1 1 1 2 4 2 4 1 4 2 7 1 5";

#[test]
fn the_published_sample_answers_pass() {
    Folder::problem("slimes", &slimes_board(&["...CSC", "...CCCM"]))
        .expect(ACCEPTED, &[SLIMES_ANSWER]);
    Folder::problem("slimes", &("SSSSSSSSS\n".repeat(9) + "SSSSCSSSS"))
        .expect(ACCEPTED, &["WuJie"]);
    let bricks = "3  4 S010 0001 1000 111F  3 S10 101 01F  5 S0101 00000 01111 11111 0001F";
    Folder::problem("bricks", bricks).expect(ACCEPTED, &["1\n3 4\n2\n1 2\n2 1\n0\n"]);
}
