//! Best-first search. Its `Order` makes it A* (breadth-first or uniform-cost where nothing is
//! estimated), weighted, by novelty or depth-first. Several orders can take turns on the same positions,
//! so that each goes on from what the others find (Röger and Helmert, 2010). It can be paused.

use crate::engine::Move;
use crate::meter::{Exhausted, Meter, Reservation};
use crate::solve::Task;
use crate::solve::buckets::Buckets;

use super::node_table::{NONE, NodeTable};
use super::novelty::Novelty;
use super::space::{Estimate, Halt, Space, Successors, hash, retrace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// By cost plus bound. The first win is a cheapest one.
    Cheapest,
    /// By cost plus so many tenths of the bound, for a plan that is nearly cheapest.
    Thrifty(u64),
    /// By moves made plus three times the guess.
    Weighted,
    /// Positions with something that none of their kind has had come first, and then by the guess:
    /// best-first width search (Lipovetzky and Geffner, 2017).
    Novel,
    /// Each depth in turn, round and round, and there by the guess.
    Broad,
    /// Each kind of position in turn, and there the most novel. It follows `Novel` in a list of orders.
    Varied,
    /// Deepest first, and then the position with the fewest moves: tight corners come before they
    /// close.
    Cramped,
    /// Each depth in turn, round and round, and there the position with the most moves: a beam that
    /// keeps widening.
    Roomy,
}

pub enum Outcome<Win = Vec<Move>> {
    Won(Win),
    /// No position is left. That is a proof, unless the order has let the limit hide some.
    Exhausted {
        is_proof: bool,
    },
    Paused,
}

pub struct BestFirst {
    /// They take turns.
    queues: Vec<Queue>,
    turn: usize,
    /// One way to reach a position each, with its key.
    nodes: Vec<Node>,
    keys: Vec<u64>,
    words: usize,
    /// The latest node of each position.
    table: NodeTable,
    memory: Reservation,
    successors: Successors,
    /// Of their keys.
    hashes: Vec<u64>,
    step_cost: Option<u64>,
    pub met_limit: bool,
    /// Only a plan that costs less is wanted.
    pub ceiling: u64,
    /// The successors that it has looked at.
    pub looked_at: usize,
    novelty: Novelty,
}

struct Queue {
    order: Order,
    open: Buckets<(u64, u64)>,
    /// Of the node last taken.
    priority: u64,
}

/// What some orders ask of a position, besides its estimate.
#[derive(Clone, Copy, Default)]
struct Ranks {
    mobility: u64,
    novelty: u64,
}

#[derive(Clone, Copy)]
struct Node {
    cost: u64,
    /// Its estimate's bound, or `DONE`.
    bound: u32,
    length: u32,
    parent: u32,
    /// An earlier node of the same position.
    older: u32,
}

/// The work of looking a position up.
const STEPS_PER_LOOK_UP: usize = 32;
/// And of telling how novel it is.
const STEPS_PER_NOTE: usize = 60;
/// For a place in a queue.
const BYTES_PER_PLACE: usize = 8;

/// In a narrow search, fewer than one node in so many is open.
const NARROW: usize = 5;

/// The bound of a node that has been expanded, or that a better one stands for.
const DONE: u32 = u32::MAX;

impl BestFirst {
    pub fn new(orders: &[Order], space: &mut impl Space, meter: &Meter) -> Result<Self, Halt> {
        Self::from(orders, vec![space.start()], space, meter)
    }

    /// From several positions at once.
    pub fn from(
        orders: &[Order],
        starts: Vec<Vec<u64>>,
        space: &mut impl Space,
        meter: &Meter,
    ) -> Result<Self, Halt> {
        let mut search = Self {
            queues: orders
                .iter()
                .map(|&order| Queue { order, open: Buckets::new(), priority: 0 })
                .collect(),
            turn: 0,
            nodes: Vec::new(),
            keys: Vec::new(),
            words: space.words(),
            table: NodeTable::new(),
            hashes: Vec::new(),
            memory: Reservation::new(meter),
            successors: Successors::default(),
            step_cost: space.traits().step_cost,
            met_limit: false,
            ceiling: u64::MAX,
            looked_at: 0,
            novelty: if orders.contains(&Order::Novel) {
                Novelty::new(meter.room())
            } else {
                Novelty::default()
            },
        };
        for key in starts {
            space.load(&key);
            if let Some(estimate) = space.estimate().filter(|_| search.find(&key).is_none()) {
                search.table.set(
                    search.table.entry(hash(&key), |_| false),
                    search.nodes.len() as u32,
                    meter,
                )?;
                let start = Node { cost: 0, bound: 0, length: 0, parent: NONE, older: NONE };
                search.add(&key, start, estimate, Ranks::default());
            }
        }
        Ok(search)
    }

    /// Whether it is A*.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.queues[0].order == Order::Cheapest
    }

    /// Whether most of the positions that it has met are expanded, so that few new ones turn up.
    pub fn is_narrow(&self) -> bool {
        let open = self.nodes.iter().filter(|node| node.bound != DONE).count();
        NARROW * open < self.nodes.len()
    }

    pub fn positions(&self) -> usize {
        self.nodes.len()
    }

    pub fn memory(&self) -> usize {
        self.memory.bytes()
    }

    pub fn key(&self, node: u32) -> &[u64] {
        &self.keys[node as usize * self.words..][..self.words]
    }

    pub fn find(&self, key: &[u64]) -> Option<u32> {
        Some(self.table.entry(hash(key), |other| is_key(&self.keys, other, key)).node)
            .filter(|&it| it != NONE)
    }

    pub fn length(&self, node: u32) -> u64 {
        self.nodes[node as usize].length.into()
    }

    /// The positions from a start to a node.
    pub fn way(&self, last: u32) -> Vec<&[u64]> {
        let parent = |&id: &u32| Some(self.nodes[id as usize].parent).filter(|&id| id != NONE);
        let mut way: Vec<_> =
            std::iter::successors(Some(last), parent).map(|id| self.key(id)).collect();
        way.reverse();
        way
    }

    /// Goes on until this thread's steps come to `end`. If memory runs out, it can go on once there is room.
    pub fn run(&mut self, space: &mut impl Space, task: &Task, end: u64) -> Result<Outcome, Halt> {
        Ok(match self.explore(space, task, end)? {
            Outcome::Won(node) => Outcome::Won(retrace(space, self.way(node).into_iter().skip(1))?),
            Outcome::Exhausted { is_proof } => Outcome::Exhausted { is_proof },
            Outcome::Paused => Outcome::Paused,
        })
    }

    /// The same, with the node that wins.
    pub fn explore(
        &mut self,
        space: &mut impl Space,
        task: &Task,
        end: u64,
    ) -> Result<Outcome<u32>, Halt> {
        let (words, step_cost) = (self.words, self.step_cost);
        while task.meter.own_steps() < end {
            task.meter.spend(words)?;
            let Some((priority, id)) = self.next() else {
                return Ok(Outcome::Exhausted { is_proof: self.is_exact() || !self.met_limit });
            };
            let node = self.nodes[id as usize];
            if node.bound == DONE {
                continue;
            }
            space.load(self.key(id));
            if node.bound == 0 && space.is_won()? {
                return Ok(Outcome::Won(id));
            }
            let fewest = step_cost.map_or(0, |cost| u64::from(node.bound) / cost).max(1);
            if u64::from(node.length) + fewest > task.limit() {
                self.met_limit = true;
            } else {
                self.find_successors(space)
                    .inspect_err(|_| self.queues[self.turn].open.push(priority, id))?;
                self.add_successors(id, space, task)?;
            }
            self.nodes[id as usize].bound = DONE;
            self.turn = (self.turn + 1) % self.queues.len();
        }
        Ok(Outcome::Paused)
    }

    #[inline]
    fn next(&mut self) -> Option<((u64, u64), u32)> {
        let Queue { order, open, priority: last } = &mut self.queues[self.turn];
        let (priority, id) = match order {
            Order::Roomy | Order::Broad | Order::Varied => open.pop_from((*last + 1, 0))?,
            _ => open.pop()?,
        };
        *last = priority.0;
        Some((priority, id))
    }

    /// No plan costs less.
    pub fn bound(&self) -> u64 {
        if self.is_exact() { self.queues[0].priority } else { 0 }
    }

    /// Expands the loaded position, and makes room for all that it leads to.
    fn find_successors(&mut self, space: &mut impl Space) -> Result<(), Halt> {
        self.successors.clear();
        space.expand(&mut self.successors)?;
        let nodes = self.nodes.len() + self.successors.costs.len();
        let words = self.keys.len() + self.successors.keys.len();
        if nodes >= NONE as usize {
            return Err(Exhausted::Memory.into());
        }
        Ok(self.memory.set(
            nodes * (size_of::<Node>() + BYTES_PER_PLACE * self.queues.len())
                + 8 * words
                + self.table.bytes()
                + self.queues.iter().map(|it| it.open.bytes()).sum::<usize>()
                + self.novelty.bytes(),
        )?)
    }

    fn add_successors(&mut self, id: u32, space: &mut impl Space, task: &Task) -> Result<(), Halt> {
        // Under a limit, a dearer way to a position is kept if it is shorter.
        let length_matters = task.puzzle.limit.is_some() && self.step_cost.is_none();
        let successors = std::mem::take(&mut self.successors);
        let parent = self.nodes[id as usize];
        let words = space.words();
        self.looked_at += successors.costs.len();
        self.hashes.clear();
        self.hashes.extend(successors.keys.chunks_exact(words).map(hash));
        self.table.fetch(&self.hashes);
        for (place, (key, cost)) in
            successors.keys.chunks_exact(words).zip(&successors.costs).enumerate()
        {
            let length = parent.length
                + self.step_cost.filter(|step| step != cost).map_or(1, |step| (cost / step) as u32);
            if u64::from(length) > task.limit() {
                self.met_limit = true;
                continue;
            }
            task.meter.spend(STEPS_PER_LOOK_UP + words / 4)?;
            let entry =
                self.table.entry(self.hashes[place], |other| is_key(&self.keys, other, key));
            let older = entry.node;
            let node = Node { cost: parent.cost + cost, bound: 0, length, parent: id, older };
            if older != NONE && (!self.is_exact() || !self.supersede(node, length_matters)) {
                continue;
            }

            if let Some(estimate) = space.estimate_after(place, key, parent.bound.into())
                && node.cost + estimate.bound < self.ceiling
            {
                let mut ranks = Ranks::default();
                for queue in &self.queues {
                    match queue.order {
                        Order::Cramped | Order::Roomy => {
                            ranks.mobility = space.mobility_after(place, key)?
                        }
                        Order::Novel => {
                            task.meter.spend(STEPS_PER_NOTE)?;
                            ranks.novelty = self.novelty.note(
                                &self.keys[id as usize * words..][..words],
                                key,
                                kind(key, estimate.guess),
                            );
                        }
                        _ => {}
                    }
                }
                self.table.set(entry, self.nodes.len() as u32, &task.meter)?;
                self.add(key, node, estimate, ranks);
            }
        }
        self.successors = successors;
        Ok(())
    }

    /// Retires the older nodes that a new one is no worse than, unless one is no worse than it.
    fn supersede(&mut self, new: Node, length_matters: bool) -> bool {
        let is_no_worse =
            |a: &Node, b: &Node| a.cost <= b.cost && (!length_matters || a.length <= b.length);
        let mut at = new.older;
        while let Some(old) = self.nodes.get_mut(at as usize) {
            if is_no_worse(old, &new) {
                return false;
            }
            if is_no_worse(&new, old) {
                old.bound = DONE;
            }
            at = old.older;
        }
        true
    }

    fn add(&mut self, key: &[u64], node: Node, Estimate { bound, guess }: Estimate, ranks: Ranks) {
        let id = self.nodes.len() as u32;
        let length = u64::from(node.length);
        for Queue { order, open, .. } in &mut self.queues {
            let priority = match *order {
                Order::Cheapest => (node.cost + bound, bound),
                Order::Weighted => (guess.saturating_mul(3).saturating_add(length), guess),
                Order::Thrifty(tenths) => (
                    node.cost.saturating_mul(10).saturating_add(bound.saturating_mul(tenths)),
                    bound,
                ),
                Order::Novel => (ranks.novelty, (guess << u32::BITS) + length),
                Order::Broad => (length, guess),
                Order::Varied => (kind(key, guess), (ranks.novelty << u32::BITS) + length),
                Order::Cramped => (!length, ranks.mobility),
                Order::Roomy => (length, !ranks.mobility),
            };
            open.push(priority, id);
        }
        self.nodes.push(Node { bound: bound.min(u64::from(DONE) - 1) as u32, ..node });
        self.keys.extend(key.iter().copied());
    }
}

#[inline]
fn is_key(keys: &[u64], id: u32, key: &[u64]) -> bool {
    keys[id as usize * key.len()..].iter().zip(key).all(|(a, b)| a == b)
}

/// Positions are of one kind if they have the same guess and as many bits set, which tells roughly what
/// pieces are left.
#[inline]
fn kind(key: &[u64], guess: u64) -> u64 {
    let bits: u64 = key.iter().map(|word| u64::from(word.count_ones())).sum();
    guess.saturating_add(bits << 16)
}
