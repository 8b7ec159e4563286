//! What `run` prints for the founding problems, held to the oracles.

use fastrand::Rng;

use super::oracles::{self, Case, bricks::Bricks, dominoes::Dominoes, slimes::Slimes};
use super::problem::slimes_board;
use crate::program::Folder;

const SLIMES: &str = include_str!("../../specs/slimes.rules");

/// The number of moves that `run` takes for each case, in an answer that the oracle accepts.
fn lengths<C: Case>(spec: &str, cases: &[C]) -> Vec<Option<usize>> {
    let input = C::input(cases);
    let answer = Folder::problem(spec, &input).run();
    oracles::check(cases, &answer).unwrap_or_else(|| panic!("wrong answer:\n{input}{answer}"))
}

#[track_caller]
fn edited(spec: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(spec.into(), |spec, (old, new)| {
        assert!(spec.contains(old), "{old}");
        spec.replace(old, new)
    })
}

#[test]
fn slimes_are_won_whenever_they_can_be() {
    let mut rng = Rng::with_seed(4);
    let mut boards: Vec<_> = (0..24).map(|_| Slimes::any(&mut rng)).collect();
    boards.extend(
        ["MCC", "MMM", "MM", "CCCC"]
            .map(|friends| Slimes::random(&mut rng, friends, 90 - friends.len())),
    );
    let won = boards
        .into_iter()
        .filter(|board| lengths("slimes", std::slice::from_ref(board))[0].is_some());
    assert!((10..26).contains(&won.count()));
}

#[test]
fn a_slimes_win_in_one_or_two_moves_is_found_as_such() {
    let mut rng = Rng::with_seed(5);
    let boards = (0..150).map(|_| Slimes::random(&mut rng, "CCCCCCCCCCCCCCCCMMMMMMMMMMMMMM", 1));
    let quick: Vec<_> = boards.filter(|board| board.wins_within(2)).take(12).collect();
    assert_eq!(quick.len(), 12);
    for board in quick {
        let fewest = if board.wins_within(1) { 1 } else { 2 };
        assert_eq!(lengths("slimes", &[board]), [Some(fewest)]);
    }
}

#[test]
fn bricks_get_the_fewest_inversions() {
    let mut rng = Rng::with_seed(6);
    for n in [3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 13] {
        let cases: Vec<_> = (0..50.min(200 / n)).map(|_| Bricks::random(&mut rng, n)).collect();
        let fewest: Vec<_> = cases.iter().map(|case| Some(case.fewest())).collect();
        assert_eq!(lengths("bricks", &cases), fewest, "{}", Bricks::input(&cases));
    }
}

#[test]
fn bricks_at_full_size() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..4 {
        lengths("bricks", &[Bricks::random(&mut rng, 200)]);
    }
    assert_eq!(lengths("bricks", &[Bricks::snake(197)]), [Some(1)]);
}

#[test]
fn dominoes_get_the_fewest_operations() {
    let mut rng = Rng::with_seed(8);
    for (n, m) in [(1, 1), (1, 2), (1, 9), (7, 1), (2, 2), (2, 3), (3, 3), (2, 5), (4, 3)] {
        let mut cases: Vec<_> = (0..15).map(|_| Dominoes::random(&mut rng, n, m)).collect();
        cases.extend((0..15).map(|_| Dominoes::scrambled(&mut rng, n, m, 60).0));
        let fewest: Vec<_> = cases.iter().map(Dominoes::fewest).collect();
        assert_eq!(lengths("dominoes", &cases), fewest, "{}", Dominoes::input(&cases));
    }
}

#[test]
fn dominoes_at_full_size() {
    let mut rng = Rng::with_seed(9);
    assert!(lengths("dominoes", &[Dominoes::scrambled(&mut rng, 50, 50, 100_000).0])[0].is_some());
    assert_eq!(lengths("dominoes", &[Dominoes::opposite_halves(50)]), [Some(31_250)]);
    lengths("dominoes", &[Dominoes::random(&mut rng, 50, 50)]);
    lengths("dominoes", &(0..500).map(|_| Dominoes::random(&mut rng, 1, 5)).collect::<Vec<_>>());
}

#[test]
fn answers_follow_another_leap() {
    let spec = edited(SLIMES, &[("symmetric(1, 2)", "symmetric(2, 3)")]);
    let mut rng = Rng::with_seed(10);
    for slimes in [1, 10, 40] {
        let zebras = Slimes { leap: (2, 3), ..Slimes::random(&mut rng, "MMMCCC", slimes) };
        let answer = Folder::problem(&spec, &Slimes::input(std::slice::from_ref(&zebras))).run();
        assert!(oracles::check(&[Slimes { leap: (1, 2), ..zebras.clone() }], &answer).is_none());
        assert!(oracles::check(&[zebras], &answer).is_some());
    }
}

#[test]
fn answers_follow_the_loss_of_the_swap() {
    let spec = "extends \"slimes\"\ndrop action shift";
    let mut rng = Rng::with_seed(11);
    // A swap brings the knight within a leap of the slime.
    let board = Slimes::new(&slimes_board(&["SC", "C.C", "", "", "", "", "", "", "", "........M"]));
    assert_eq!(lengths("slimes", std::slice::from_ref(&board)), [Some(2)]);
    assert!(lengths(spec, &[Slimes { may_swap: false, ..board }])[0] > Some(2));
    for slimes in [5, 50] {
        lengths(spec, &[Slimes { may_swap: false, ..Slimes::random(&mut rng, "MMCCC", slimes) }]);
    }
}

#[test]
fn answers_follow_a_tighter_limit() {
    let board = slimes_board(&["SC", "C.C", "", "", "........M"]);
    let within = |limit| Folder::problem(&edited(SLIMES, &[("limit 10000", limit)]), &board).run();
    assert!(within("limit 2").starts_with("YouJie\n2\n"));
    assert_eq!(within("limit 1"), "WuJie\n");

    let mut rng = Rng::with_seed(12);
    let cases: Vec<_> = (0..40).map(|_| Dominoes::scrambled(&mut rng, 2, 4, 40).0).collect();
    let answer =
        Folder::problem("extends \"dominoes\"\nreplace limit 2", &Dominoes::input(&cases)).run();
    let counts: Vec<_> =
        answer.lines().filter(|line| !line.contains(' ')).map(|line| line.parse().ok()).collect();
    let fewest: Vec<_> =
        cases.iter().map(|case| case.fewest().filter(|&moves| moves <= 2)).collect();
    assert_eq!(counts, fewest);
    assert!(fewest.contains(&None) && fewest.contains(&Some(2)));
}

#[test]
fn answers_follow_other_glyphs_and_words() {
    let glyphs = [("\"C\"", "\"R\""), ("\"M\"", "\"马\""), ("\"S\"", "\"@\""), ("\".\"", "\"_\"")];
    let spec = edited(&edited(SLIMES, &glyphs), &[("YouJie", "won in"), ("WuJie", "lost")]);
    let mut rng = Rng::with_seed(13);
    for (friends, word) in [("MCCC", "won in\n"), ("CCCC", "lost\n")] {
        let board = [Slimes::random(&mut rng, friends, 30)];
        let input = edited(&Slimes::input(&board), &[("C", "R"), ("S", "@"), (".", "_")])
            .replace('M', "马");
        let answer = Folder::problem(&spec, &input).run();
        assert!(answer.starts_with(word), "{answer}");
        assert!(
            oracles::check(&board, &answer.replace("won in", "YouJie").replace("lost", "WuJie"))
                .is_some()
        );
    }
}
