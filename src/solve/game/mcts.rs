//! Chooses a move by Monte Carlo tree search, with proved wins and losses backed up (Winands, Björnsson and
//! Saito, "Monte-Carlo tree search solver", 2008).

use std::ops::Range;

use crate::arena::{Arena, Halt, Ply, with_arena};
use crate::diagnostic::Result;
use crate::engine::{Game, Move, Puzzle};
use crate::grid::mix;
use crate::meter::Meter;
use crate::model::{Outcome, Side};
use crate::solve::Options;

/// The work of level 1.
const LEAST_STEPS: u64 = 16_000;
/// The weight of UCB1's second term, for results from 0 to 1.
const EXPLORATION: f32 = 0.7;
/// A leaf is expanded after so many playouts, which keeps the tree small.
const VISITS_TO_EXPAND: u32 = 4;
const MOST_NODES: usize = 4_000_000;
/// A playout that is longer than this is given up.
const LONGEST_PLAYOUT: usize = 250;
/// If most of so many playouts are given up, they tell nothing. From then on, leaves are judged by mobility.
const TRIAL_PLAYOUTS: u32 = 20;

/// How hard qimen thinks about a move, from 1 to 10. Each level takes three times the work of the one before, and
/// the default of 8 takes about a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Level(pub u8);

impl Level {
    pub(crate) const HIGHEST: Self = Self(10);

    pub(super) fn steps(self) -> u64 {
        LEAST_STEPS * 3u64.pow(u32::from(self.0.clamp(1, Self::HIGHEST.0)) - 1)
    }
}

impl Default for Level {
    fn default() -> Self {
        Self(8)
    }
}

struct Node {
    /// The move that leads here, and its player.
    ply: Ply,
    mover: Side,
    children: Range<usize>,
    visits: u32,
    /// For that player: a win counts 1 and a draw a half.
    wins: f32,
    /// For that player, once it is proved.
    outcome: Option<Outcome>,
}

struct Tree<'a> {
    arena: &'a mut dyn Arena,
    nodes: Vec<Node>,
    random: u64,
    offers: Vec<Ply>,
    /// How many of the `TRIAL_PLAYOUTS` were given up.
    endless: u32,
}

/// A good move for the player to move, unless the game is over. When time is up, it is the best so far.
pub fn choose_move(puzzle: &Puzzle, level: Level, options: &Options) -> Result<Option<Move>> {
    let (meter, mut best) = (options.meter(), Game::new(puzzle).moves()?.into_iter().next());
    let searched = with_arena(puzzle, &meter, |arena| {
        let root = Node::new(0, arena.turn().mover, None);
        let random = arena.key() as u64;
        let mut tree = Tree { arena, nodes: vec![root], random, offers: Vec::new(), endless: 0 };
        if best.is_none() {
            return Ok(());
        }
        let grown = tree.grow(level, &meter);
        if let Ok(()) | Err(Halt::Exhausted(_)) = grown
            && let Some(ply) = tree.best()
        {
            best = Some(tree.arena.chosen(ply).clone());
        }
        grown
    });
    if let Err(Halt::Error(error)) = searched { Err(error) } else { Ok(best) }
}

fn worth(outcome: Outcome) -> f32 {
    f32::from(outcome as u8) / 2.
}

impl Node {
    fn new(ply: Ply, mover: Side, outcome: Option<Outcome>) -> Self {
        Self { ply, mover, children: 0..0, visits: 0, wins: 0., outcome }
    }

    fn urgency(&self, log_visits: f32) -> f32 {
        match (self.outcome, self.visits as f32) {
            (Some(Outcome::Lost), _) => f32::NEG_INFINITY,
            (_, 0.) => f32::INFINITY,
            (_, visits) => self.wins / visits + EXPLORATION * (log_visits / visits).sqrt(),
        }
    }
}

impl Tree<'_> {
    fn grow(&mut self, level: Level, meter: &Meter) -> Result<(), Halt> {
        self.expand(0);
        let end = meter.steps() + level.steps();
        while self.nodes[0].outcome.is_none()
            && self.nodes[0].children.len() > 1
            && meter.steps() < end
        {
            let path = self.descend();
            let leaf = &self.nodes[path[path.len() - 1]];
            let result = match leaf.outcome {
                Some(outcome) => worth(leaf.mover.shares(outcome, Side::First)),
                None => self.play_out(),
            };
            meter.spend(path.len() * self.nodes[0].children.len())?;
            self.arena.check()?;
            self.back_up(&path, result);
        }
        Ok(())
    }

    /// A proved win, or else the move that was looked at most and is not proved to lose.
    fn best(&self) -> Option<Ply> {
        let rank = |node: &&Node| {
            (
                node.outcome.unwrap_or(Outcome::Drawn),
                if node.outcome == Some(Outcome::Won) { !node.visits } else { node.visits },
            )
        };
        self.nodes[self.nodes[0].children.clone()].iter().max_by_key(rank).map(|it| it.ply)
    }

    /// Makes the most urgent moves as far as a leaf, and returns their nodes after the root.
    fn descend(&mut self) -> Vec<usize> {
        let (mut path, mut at) = (vec![0], 0);
        loop {
            let node = &self.nodes[at];
            if node.outcome.is_none()
                && node.children.is_empty()
                && node.visits >= VISITS_TO_EXPAND
                && self.nodes.len() < MOST_NODES
            {
                self.expand(at);
            }
            let node = &self.nodes[at];
            let log_visits = (node.visits.max(1) as f32).ln();
            let urgencies =
                node.children.clone().map(|it| (it, self.nodes[it].urgency(log_visits)));
            match urgencies.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((child, _))
                    if node.outcome.is_none() && self.arena.make(self.nodes[child].ply) =>
                {
                    at = child
                }
                _ => return path,
            }
            path.push(at);
        }
    }

    fn expand(&mut self, parent: usize) {
        let (mover, first) = (self.arena.turn().mover, self.nodes.len());
        self.offers.clear();
        self.arena.offers(&mut self.offers);
        while let Some(ply) = self.make_any() {
            let outcome = self.arena.outcome().map(|it| Side::First.shares(it, mover));
            self.nodes.push(Node::new(ply, mover, outcome));
            self.arena.undo();
        }
        self.nodes[parent].children = first..self.nodes.len();
        self.settle(parent);
    }

    /// Takes offers out at random until one is legal, and makes it.
    fn make_any(&mut self) -> Option<Ply> {
        while !self.offers.is_empty() {
            self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let offer = self.offers.swap_remove(mix(mix(self.random)) as usize % self.offers.len());
            if self.arena.make(offer) {
                return Some(offer);
            }
        }
        None
    }

    /// What random play comes to for the first player. If it does not end, that is their share of the moves.
    fn play_out(&mut self) -> f32 {
        let longest = if 2 * self.endless > TRIAL_PLAYOUTS { 2 } else { LONGEST_PLAYOUT };
        let (mut made, mut mobility, mut is_over) = (0, [1.; 2], false);
        while made < longest && !is_over {
            self.offers.clear();
            if self.arena.outcome_if(false).is_none() {
                self.arena.offers(&mut self.offers);
            }
            mobility[self.arena.turn().mover as usize] = (self.offers.len() as f32 + 1.).powi(2);
            is_over = self.make_any().is_none();
            made += usize::from(!is_over);
        }
        let outcome = self.arena.outcome();
        (0..made).for_each(|_| self.arena.undo());
        self.endless += u32::from(outcome.is_none() && self.nodes[0].visits < TRIAL_PLAYOUTS);
        outcome.map_or(mobility[0] / (mobility[0] + mobility[1]), worth)
    }

    fn back_up(&mut self, path: &[usize], result: f32) {
        let mut is_proved = true;
        for &at in path.iter().rev() {
            is_proved = is_proved && self.settle(at);
            let node = &mut self.nodes[at];
            node.visits += 1;
            node.wins += if node.mover == Side::First { result } else { 1. - result };
            if at > 0 {
                self.arena.undo();
            }
        }
    }

    /// Returns whether a node is proved, as it is once one of its moves wins or all of them are proved.
    fn settle(&mut self, at: usize) -> bool {
        let children = &self.nodes[self.nodes[at].children.clone()];
        if let Some(best) = children.iter().filter_map(|it| it.outcome).max()
            && (best == Outcome::Won || children.iter().all(|it| it.outcome.is_some()))
        {
            self.nodes[at].outcome = Some(children[0].mover.shares(best, self.nodes[at].mover));
        }
        self.nodes[at].outcome.is_some()
    }
}
