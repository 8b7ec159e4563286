//! Seeded games, on which outcomes, stipulations and perft are held to plain minimax over the engine's positions.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use indexmap::IndexMap;
use itertools::Itertools;

use crate::diagnostic::Source;
use crate::engine::{Game, Move, Puzzle, State, Verdict};
use crate::model::{Outcome, Side, Stipulation, Turn};
use crate::solve::game::{self, Level};
use crate::solve::{Options, Portfolio, solutions};
use crate::unit_tests::cases;

use super::generator::{expand, pick};
use super::puzzle;

const MOST_POSITIONS: usize = 1500;
const NEVER: u64 = u64::MAX;

const TILES: &str = r##"
players One [up/up/right], Two [down/down/left]
tile E "." blank
tile A "A" vs "a"
tile B "B" vs "b"
tile N "#"
mark M
var fuel in 0..3 = [1/3]
output { move "{case}"; won "won {length}" }
"##;

const MOVES: [&str; 14] = [
    "piece A { [leap/slide/glide] [orthogonal/around/diagonal] onto [~Own/E | Foe/E] }",
    "piece A { leap around onto ~Own & ~N }\npiece B { [slide/hop/leap] [orthogonal/diagonal/symmetric(1, 2)] onto ~Own }",
    "piece B { leap forward [/becoming tiles(A | B)]; leap forward + (left | right) onto Foe }",
    "piece B { leap orthogonal onto E | Foe leaving [N/E/A] }",
    "piece N { [leap/slide] [left | down/forward/orthogonal] }",
    "action put#(c: E) { c becomes [A/B/N] }",
    "action drop#(c: E & ~(E + up)) { c becomes A; [/(c + orthogonal) & Foe & A becomes A] }",
    "action lay# along [forward/right | down] { E E -> N N }",
    "action jump# along orthogonal { Own Foe E -> E E Own }",
    "action take#(c: [Foe/N]) { c becomes E; [/if some N { again }] }",
    "action step#(c: Own, d: orthogonal) if c + d is E { move c, c + d; [again/if c + d is rank(1) { again }/c gains M] }",
    "action wait#() [/if fuel > 0/if no attacked] { [/fuel = fuel - 1/again; fuel = fuel - 1] }",
    "action flag#(c: [E/Own] & ~M) { c gains M }",
    "action turn#(c: Own & A) { c becomes B; require [no attacked/count(B) < 3] }",
];

const ENDINGS: [&str; 12] = [
    "lose stuck",
    "lose stuck",
    "win stuck",
    "lose stuck and some attacked",
    "[win/lose] some Own & rank([rows/2])",
    "[win/lose/draw] no Own & [A/B/cells]",
    "[win/lose] any d in orthogonal: some Own & (Own + d)",
    "win stuck and count(Own) > count(Foe)\nlose stuck and count(Own) < count(Foe)",
    "win connected(Own & row(1), Own & row(rows), Own, around)",
    "[draw/lose] fuel == 0 and some Own & M",
    "never some A & attacked\nlose stuck [/and some A & attacked]",
    "[maximize/minimize] count(Own) - count([Foe/E])",
];

pub(super) fn games() -> impl Iterator<Item = (Puzzle, String)> {
    (0..).filter_map(|seed| {
        let random = &mut Rng::with_seed(seed);
        let (rows, cols) = pick(random, &[(1, 5), (2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (3, 3)]);
        let (moves, endings) = (random.usize(1..=2), random.usize(1..=3));
        let lines =
            [random.choose_multiple(MOVES, moves), random.choose_multiple(ENDINGS, endings)]
                .concat();
        let lines = lines
            .iter()
            .enumerate()
            .map(|(number, it)| it.replace('#', &number.to_string()))
            .join("\n");
        let spec =
            expand(random, &format!("board {rows} by {cols} [//////wrapping]{TILES}{lines}\n"));
        let board: String = (0..rows * cols)
            .map(|_| pick(random, &['.', '.', '.', '.', '.', 'A', 'a', 'B', 'b', '#']))
            .collect();
        // Two lines may declare one piece, and the waiting player may be in check.
        let model = crate::model::Model::load(&Source::new("spec", &spec), &[]).ok()?;
        crate::format::read(&model.into(), &Source::new("board", &board)).ok()?;
        Some((puzzle(&spec, &board), format!("seed {seed}\n{spec}\n{board}")))
    })
}

struct Node {
    turn: Turn,
    /// For the first player.
    end: Option<(Outcome, i64)>,
    moves: Vec<(Move, usize)>,
}

/// Every position of a game. The first is the start.
struct Minimax(Vec<Node>);

impl Minimax {
    fn of(puzzle: &Puzzle) -> Option<Self> {
        let start = Game::new(puzzle);
        let (mut games, mut nodes) =
            (IndexMap::<State, Game>::from([(start.state(), start)]), Vec::new());
        while let Some((_, game)) = games.get_index(nodes.len()) {
            let (mut game, mut moves) = (game.clone(), Vec::new());
            let end =
                game.outcome(Side::First).unwrap().map(|it| (it, game.first_score().unwrap()));
            game.each_move(|after, chosen, _| {
                moves.push((chosen, games.insert_full(after.state(), after.clone()).0))
            })
            .unwrap();
            nodes.push(Node { turn: game.turn().unwrap(), end, moves });
            (games.len() <= MOST_POSITIONS).then_some(())?;
        }
        Some(Self(nodes))
    }

    /// The turns in which a player can force an end, from each position.
    fn distances(&self, seeker: Side, is_wanted: impl Fn((Outcome, i64)) -> bool) -> Vec<u64> {
        let mut distances = vec![NEVER; self.0.len()];
        loop {
            let distance = |node: &Node| {
                let after = node.moves.iter().map(|it| distances[it.1]);
                match (node.end, if node.turn.mover == seeker { after.min() } else { after.max() })
                {
                    (Some(end), _) => {
                        if is_wanted(end) {
                            0
                        } else {
                            NEVER
                        }
                    }
                    (None, best) => best.unwrap().saturating_add((!node.turn.is_begun).into()),
                }
            };
            let next = self.0.iter().map(distance).collect_vec();
            if std::mem::replace(&mut distances, next) == distances {
                return distances;
            }
        }
    }

    /// The first player's outcome and score. Endless play is a draw that scores nothing.
    fn value(&self) -> (Outcome, i64) {
        let (ends, endless) =
            (self.0.iter().filter_map(|it| it.end).collect::<BTreeSet<_>>(), (Outcome::Drawn, 0));
        let raised = ends
            .iter()
            .rfind(|&&it| it > endless && self.distances(Side::First, |end| end >= it)[0] < NEVER);
        let lowered = ends
            .iter()
            .find(|&&it| it < endless && self.distances(Side::Second, |end| end <= it)[0] < NEVER);
        raised.or(lowered).copied().unwrap_or(endless)
    }

    /// Each way to play one turn without coming back to a position, and where it leads.
    fn turns(&self, path: &[usize]) -> Vec<(Vec<Move>, usize)> {
        let ways = self.0[path[path.len() - 1]].moves.iter().flat_map(|(chosen, next)| {
            let rests = match &self.0[*next] {
                node if !node.turn.is_begun || node.end.is_some() => vec![(Vec::new(), *next)],
                _ if path.contains(next) => Vec::new(),
                _ => self.turns(&[path, &[*next]].concat()),
            };
            rests
                .into_iter()
                .map(|(rest, end)| ([std::slice::from_ref(chosen), &rest].concat(), end))
        });
        ways.collect()
    }

    fn lines(&self, turns: u32) -> Vec<(Vec<Move>, usize)> {
        (0..turns).fold(vec![(Vec::new(), 0)], |lines, _| {
            let longer = |(line, at): &(Vec<Move>, usize)| {
                self.turns(&[*at])
                    .into_iter()
                    .map(|(turn, end)| ([&line[..], &turn].concat(), end))
                    .collect_vec()
            };
            lines.iter().flat_map(longer).collect()
        })
    }

    fn solutions(&self, asked: Stipulation) -> BTreeSet<Vec<Move>> {
        let is_wanted = |end: (Outcome, i64)| end.0 == asked.outcome();
        if let Stipulation::Helpmate(_) = asked {
            return self
                .lines(asked.turns())
                .into_iter()
                .filter(|it| self.0[it.1].end.is_some_and(is_wanted))
                .map(|it| it.0)
                .collect();
        }
        let distances = self.distances(Side::First, is_wanted);
        self.lines(1)
            .into_iter()
            .filter(|it| distances[it.1] < asked.turns().into())
            .map(|it| it.0)
            .collect()
    }

    /// Whether listing its lines would take too long, since a turn can go on and on.
    fn has_long_turns(&self) -> bool {
        self.0.iter().filter(|it| it.turn.is_begun).count() > 12
    }
}

fn games_are_solved_as_plain_minimax_solves_them() {
    let mut tally = BTreeMap::<String, usize>::new();
    for (puzzle, text) in games().take(cases() / 2) {
        let Some(truth) = Minimax::of(&puzzle) else { continue };
        *tally.entry(assert_value(&puzzle, &truth, &text).to_string()).or_default() += 1;
        for asked in ["#1", "#2", "#4", "s#1", "s#3", "h#1", "h#2"]
            .into_iter()
            .filter(|_| !truth.has_long_turns())
        {
            let puzzle = puzzle.clone().asking(asked.parse().ok());
            let found = solutions(&puzzle, &options(), usize::MAX).unwrap();
            let lines = found.plans.iter().map(|it| it.moves().to_vec()).sorted().collect_vec();
            assert_eq!(
                lines,
                Vec::from_iter(truth.solutions(asked.parse().unwrap())),
                "{asked}: {text}"
            );
            assert_eq!(found.proof.is_some(), lines.is_empty(), "{asked}: {text}");
            *tally.entry(asked.into()).or_default() += usize::from(!lines.is_empty());
        }
        if truth.0.iter().all(|it| !it.turn.is_begun) {
            let mut counts = Vec::new();
            game::count_paths(&puzzle, &options(), |paths| {
                (counts.push(paths as usize), counts.len() < 4).1
            })
            .unwrap()
            .unwrap();
            assert_eq!(
                counts,
                (0..4).map(|turns| truth.lines(turns).len()).collect_vec(),
                "{text}"
            );
        }
    }
    println!("{tally:?}");
    assert!(tally.len() == 10 && tally.values().all(|&count| count > cases() / 300), "{tally:?}");
}

fn options() -> Options {
    Options {
        optimal: true,
        time_limit: None,
        step_limit: Some(2_000_000_000),
        ..Options::default()
    }
}

/// The line must end with the value of the game and, without an objective, take as long as best play does.
fn assert_value(puzzle: &Puzzle, truth: &Minimax, text: &str) -> Outcome {
    let (value, verdict) =
        (truth.value(), Portfolio::default().solve(puzzle, &options()).unwrap().verdict);
    let Verdict::Solved(plan) = verdict else { panic!("{verdict:?}: {text}") };
    let end = plan
        .moves()
        .iter()
        .fold(0, |at, chosen| truth.0[at].moves.iter().find(|it| it.0 == *chosen).unwrap().1);
    assert_eq!(
        (plan.outcome(), truth.0[end].end.unwrap_or((Outcome::Drawn, 0))),
        (Some(value.0), value),
        "{text}"
    );
    if value.0 != Outcome::Drawn && puzzle.model.ranking.objectives.is_empty() {
        let winner = if value.0 == Outcome::Won { Side::First } else { Side::Second };
        assert_eq!(
            plan.record.length,
            truth.distances(winner, |end| end.0 == value.0)[0],
            "{text}"
        );
    }
    assert_eq!(
        game::best_moves(puzzle, plan.moves(), &options()).unwrap(),
        Ok(plan.moves().len()),
        "{text}"
    );
    let advice = game::advise(puzzle, Level(1), &options()).unwrap();
    assert!(
        matches!(advice, Verdict::Solved(it) if it.moves().is_empty() == truth.0[0].end.is_some()),
        "{text}"
    );
    value.0
}

unit_tests![games_are_solved_as_plain_minimax_solves_them];
