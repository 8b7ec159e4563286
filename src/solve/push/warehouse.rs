//! A puzzle in which one walker moves one piece at a time, as a graph that knows nothing of grids.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::GroundOperator;
use crate::grid::mix;

/// A cell that the walker or a piece can be in, numbered densely.
pub type Square = u16;

/// A piece where it stands. Those of one colour are interchangeable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub square: Square,
    pub colour: u16,
}

impl Piece {
    pub fn at(self, square: Square) -> Self {
        Self { square, ..self }
    }

    /// The keys of a position's pieces and of its walker's region add up to its own.
    pub fn key(self) -> u64 {
        mix(u64::from(self.colour + 1) << Square::BITS | u64::from(self.square))
    }
}

pub fn key(pieces: &[Piece]) -> u64 {
    pieces.iter().fold(0, |sum, piece| sum.wrapping_add(piece.key()))
}

pub struct Position {
    pub pieces: Vec<Piece>,
    /// Any square of its region.
    pub walker: Square,
}

/// A move of one piece: a push, a pull or anything else.
#[derive(Clone, Debug)]
pub struct Shove {
    pub piece: Piece,
    pub to: Square,
    /// Where the walker stands before and after.
    pub stance: Square,
    pub landing: Square,
    /// The squares that must be free of other pieces, those above among them.
    pub clear: SmallVec<[Square; 4]>,
    pub operator: GroundOperator,
}

#[derive(Default)]
pub struct Warehouse {
    /// Where the walker can step from each square. Every step can be taken back.
    pub steps: Vec<SmallVec<[Square; 8]>>,
    /// The move for each of those.
    operators: Vec<Vec<GroundOperator>>,
    /// By `spot`.
    shoves: Vec<Vec<Shove>>,
    colours: usize,
    pub pieces: Vec<Piece>,
    /// Where pieces may end, one on each square, in the order of the squares.
    pub homes: Vec<Piece>,
    /// Where the walker may start, and where it may end.
    pub entries: Vec<Square>,
    pub exits: Vec<Square>,
}

impl Warehouse {
    /// One with no pieces yet, and those of the steps that can be taken back.
    pub fn new(
        steps: &[Vec<(Square, GroundOperator)>],
        colours: usize,
        shoves: Vec<Shove>,
    ) -> Self {
        let two_way = (0..).zip(steps).map(|(from, own)| {
            let leads_back = |to: Square| steps[usize::from(to)].iter().any(|it| it.0 == from);
            own.iter().copied().filter(|it| leads_back(it.0)).unzip()
        });
        let (steps, operators): (Vec<_>, _) = two_way.unzip();
        let by_spot = vec![Vec::new(); steps.len() * colours];
        let mut warehouse = Self { steps, operators, shoves: by_spot, colours, ..Self::default() };
        for shove in shoves {
            let spot = warehouse.spot(shove.piece);
            warehouse.shoves[spot].push(shove);
        }
        warehouse
    }

    /// The same with time running backward, from these pieces to the start.
    pub fn reversed(&self, pieces: Vec<Piece>) -> Self {
        let undo = |shove: &Shove| Shove {
            piece: shove.piece.at(shove.to),
            to: shove.piece.square,
            stance: shove.landing,
            landing: shove.stance,
            ..shove.clone()
        };
        let steps = (0..self.squares() as Square).map(|it| self.moves(it).collect()).collect_vec();
        Self {
            pieces,
            homes: self.pieces.clone(),
            entries: self.exits.clone(),
            exits: self.entries.clone(),
            ..Self::new(&steps, self.colours, self.shoves.iter().flatten().map(undo).collect())
        }
    }

    /// Roughly, in how many ways the pieces can stand.
    pub fn arrangements(&self) -> f64 {
        let mut alike = vec![0.0; self.colours];
        let ways = self.pieces.iter().enumerate().map(|(before, piece)| {
            alike[usize::from(piece.colour)] += 1.0;
            (self.squares() - before) as f64 / alike[usize::from(piece.colour)]
        });
        ways.product()
    }

    /// The walker's steps from a square, with their moves.
    pub fn moves(&self, from: Square) -> impl Iterator<Item = (Square, GroundOperator)> {
        let at = usize::from(from);
        self.steps[at].iter().copied().zip(self.operators[at].iter().copied())
    }

    pub fn squares(&self) -> usize {
        self.steps.len()
    }

    /// The index of a piece in tables that have an entry for each colour on each square.
    #[inline]
    pub fn spot(&self, piece: Piece) -> usize {
        usize::from(piece.colour) * self.squares() + usize::from(piece.square)
    }

    pub fn spots(&self) -> usize {
        self.shoves.len()
    }

    /// In the order of their spots.
    pub fn all_pieces(&self) -> impl Iterator<Item = Piece> + Clone + use<> {
        (0..self.colours as u16)
            .cartesian_product(0..self.squares() as Square)
            .map(|(colour, square)| Piece { square, colour })
    }

    #[inline]
    pub fn shoves(&self, piece: Piece) -> &[Shove] {
        &self.shoves[self.spot(piece)]
    }
}
