//! The normal form means what the model does, and brings wordings together.

use std::sync::Arc;

use fastrand::Rng;

use crate::diagnostic::Source;
use crate::engine::{Game, Puzzle};
use crate::meter::Meter;
use crate::model::{Model, Slot, Type};

use super::{Expr, Ir, Op, PartialEvaluator};

const TILES: &str = r#"tile E "." blank; tile A "a"; tile B "b"; tile N 1..3; mark M
    input { grid; row(2) becomes M }; var v in 0..3 = 1"#;
const IDLE: &str = "action idle { }";

fn puzzle(rules: &str, board: &str) -> Puzzle {
    let spec = Source::new("spec", format!("{TILES}\n{rules}"));
    let model = Model::load(&spec, &[]).unwrap_or_else(|error| panic!("{error}: {rules}"));
    crate::format::read(&Arc::new(model), &Source::new("board", board)).unwrap().puzzles.remove(0)
}

/// A random text of one of the kinds of expression, each a capital letter after `$`. `c` is a cell.
fn random(kind: char, depth: usize, rng: &mut Rng) -> String {
    let forms = match (kind, depth > 0) {
        ('S', false) => "A/B/E/N/M/cells/c/row(1)/(cells & c.tile)",
        ('S', true) => {
            "($S | $S)/($S & $S)/(~$S)/($S + $D)/($C | $S)/(c + $D)/reach($S, $S, $D)/reach(c, $S, $D)/region($C, $D)\
             /ray($C, $d)/between($C, $C)/(if $T then $S else $S)/column($N)"
        }
        ('T', false) => "c is A/c is M/c.tile == B/c.row == 2/v > 0/c == at(1, 2)",
        ('T', true) => {
            "($T and $T)/($T or $T)/(not $T)/(some $S)/(no $S & $S)/(count($S) == 0)/(count($S) > 0)/($C is $S)\
             /($C.tile == $C.tile)/(all @ in $S: $T)/(any @ in $S: $T)/connected($S, $S, $S, $D)/connected(c, $S, $S, $D)\
             /(if $T then $T else rows < 0)/($d is $D)/($N < $N)/(all # in $D: c + # is $S)/(some region(c, $D) & $S)"
        }
        ('N', false) => "0/1/2/v/c.row",
        ('N', true) => {
            "count($S)/($N - $N)/($N % $N)/(sum @ in $S: if $T then 1 else 0)/(sum # in $D: #.row * #.row)"
        }
        ('C', false) => "c",
        ('C', true) => "c/($C + $d)/at($N, $N)",
        ('d', false) => "right/up",
        ('d', true) => "(-$d)/($d + $d)/($C - $C)/step($N, $N)",
        ('D', false) => "orthogonal/(right | down)/around",
        _ => {
            "orthogonal/(-$D)/($D | $d)/($D & ~$D)/symmetric($N, $N)/($D * $N)/(if $T then $D else $D)/($D + $d)"
        }
    };
    let form = rng.choice(Vec::from_iter(forms.split('/'))).unwrap();
    let (cell, dir) = (format!("c{depth}"), format!("d{depth}"));
    let mut pieces = form.split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let mut inner = random(piece.as_bytes()[0].into(), rng.usize(..depth), rng);
        if text.contains('@') && text.contains(':') {
            inner = renamed(&inner, &cell);
        }
        text = format!("{text}{inner}{}", &piece[1..]);
    }
    text.replace('@', &cell).replace('#', &dir)
}

/// The text with another name for `c`.
fn renamed(text: &str, name: &str) -> String {
    let words = text.split_inclusive(|it: char| !it.is_alphanumeric());
    let is_c = |word: &str| word.trim_end_matches(|it: char| !it.is_alphanumeric()) == "c";
    words.map(|word| if is_c(word) { word.replacen('c', name, 1) } else { word.into() }).collect()
}

/// Checks that each operand has the type that its operation takes, and that each local name is bound.
fn verify(expr: &Expr, bound: &[Slot]) {
    use Type::{Cell, Cells, Dir, Dirs, Number, Tile, Truth};
    let types = Vec::from_iter(expr.operands().iter().map(Expr::ty));
    let is_right = match expr.op() {
        Op::Local(slot, _) => bound.contains(slot),
        Op::If(_) => types[0] == Truth && types[1] == types[2],
        Op::Equal(..) | Op::Union(..) => types[0] == types[1],
        Op::Is { .. } => types[1].member() == Some(types[0]),
        Op::Not(_) | Op::And(..) => types.iter().all(|&ty| ty == Truth),
        Op::Less(..) | Op::Arithmetic { .. } | Op::At { .. } | Op::Step { .. } => {
            types == [Number; 2]
        }
        Op::Some(_) | Op::Count(_) | Op::Complement(_) | Op::Intersection(..) => {
            types.iter().all(|&ty| ty == Cells)
        }
        Op::Single(_) | Op::TileAt(_) => types == [Cell],
        Op::Holding(_) => types == [Tile],
        Op::Shift { .. } | Op::Ray { .. } => types == [Cell, Dir],
        Op::Spread { .. } => types == [Cells, Dirs],
        Op::Flood { .. } => types == [Cells, Cells, Dirs],
        Op::GuardedList(ty, _) => types.chunks(2).all(|item| item == [Truth, ty.member().unwrap()]),
        Op::All(each) | Op::Fold(_, each) => {
            verify(&each.domain, bound);
            return verify(&each.body, &[bound, &[each.slot]].concat());
        }
        _ => true,
    };
    assert!(is_right, "{expr:?}");
    expr.operands().iter().for_each(|operand| verify(operand, bound));
}

fn a_condition_has_the_engines_value_and_hides_none_of_its_mistakes() {
    let (meter, mut compared, mut mistakes) = (Meter::default(), 0, 0);
    for seed in 0..crate::unit_tests::cases() as u64 * 2 {
        let rng = &mut Rng::with_seed(seed);
        let (size, quantifier) =
            (["", "wrapping"][rng.usize(..4) / 3], ["all", "any"][rng.usize(..2)]);
        let goal = format!(
            "{quantifier} c in {}: {}",
            ["cells", "A | B"][rng.usize(..2)],
            random('T', 4, rng)
        );
        let board = String::from_iter(
            (0..12).map(|_| rng.choice(['.', '.', 'a', 'a', 'b', '1', '2']).unwrap()),
        );
        let puzzle = puzzle(&format!("board 3 by 4 {size}; {IDLE}; goal {goal}"), &board);
        let ir = Ir::new(&puzzle, &meter);
        verify(&ir.goals[0], &[]);
        let value = PartialEvaluator::new(&puzzle, &meter, |_| false).holds(&ir.goals[0]);
        match Game::new(&puzzle).is_won() {
            Ok(is_won) => assert!(value.is_none_or(|it| it == is_won), "{goal}\n{board}\n{ir:?}"),
            Err(error) => {
                assert!(
                    value.is_none() && ir.goals[0].may_fail(),
                    "{error}: {goal}\n{board}\n{ir:?}"
                );
                mistakes += 1;
            }
        }
        compared += usize::from(value.is_some());
    }
    assert!(compared > 2000 && mistakes > 20, "{compared} {mistakes}");
}

fn wordings_of_one_goal_become_one_expression() {
    for wordings in [
        "no A; count(A) == 0; count(A) < 1; not count(A) > 0; all c in cells: c.tile != A",
        "all A on M; all c in A: c is M; no A & ~M; not (any c in A: not c is M)",
        "some A & (B + left); any c in A: c + right is B; any c in A: some (c + right) & B",
        "count(A & M) == 2; (sum c in A: if c is M then 1 else 0) == 2; count(A & M) == rows",
        "any c in A: some region(c, around) & M; any c in A: some reach(c, A, around) & M",
    ] {
        let goals = wordings.replace(';', "\ngoal");
        let ir = Ir::new(&puzzle(&format!("{IDLE}\ngoal {goals}"), "a.\n.b"), &Meter::default());
        assert!(ir.goals.iter().all(|goal| *goal == ir.goals[0]), "{wordings}: {:#?}", ir.goals);
    }
}

fn wordings_of_one_move_become_one_action() {
    let rules = "goal no A
        action a(c: A) { E & M becomes B }
        action b(c: cells) if c is A { for x in E { if x is M { x becomes B } } }";
    let ir = Ir::new(&puzzle(rules, "a.\n.b"), &Meter::default());
    let exprs = |place: usize| {
        Vec::from_iter(ir.actions[place].exprs().into_iter().filter(|it| !it.is_always(true)))
    };
    assert_eq!(exprs(0), exprs(1));
}

unit_tests![
    a_condition_has_the_engines_value_and_hides_none_of_its_mistakes,
    wordings_of_one_goal_become_one_expression,
    wordings_of_one_move_become_one_action,
];
