use crate::analysis::Symbol;

/// The most pieces in one pattern.
pub const MAX_PIECES: usize = 6;

/// A few pieces, and a numbering of the ways to place them.
pub struct PieceGroup {
    pub symbols: Vec<Symbol>,
    /// Like pieces are listed by rising site, and their tables count every move. Those of distinct
    /// pieces count only the pieces' own moves, so that tables add up.
    pub is_alike: bool,
    pub placings: usize,
    /// For each piece, what each site adds to the number.
    weights: Vec<[u32; 256]>,
}

impl PieceGroup {
    /// Numbered as digits.
    pub fn distinct(symbols: &[Symbol], sites: usize) -> Self {
        let digit = |place: usize| {
            std::array::from_fn(|site| (site.min(sites) * sites.pow(place as u32)) as u32)
        };
        Self {
            symbols: symbols.to_vec(),
            is_alike: false,
            placings: sites.pow(symbols.len() as u32),
            weights: (0..symbols.len()).map(digit).collect(),
        }
    }

    /// Numbered as combinations of the `live` sites. With a piece elsewhere, the number is past
    /// them all.
    pub fn alike(symbol: Symbol, pieces: usize, live: &[u8]) -> Self {
        let placings = choose(live.len(), pieces);
        let weight = |place, site| {
            live.binary_search(&(site as u8)).map_or(placings, |rank| choose(rank, place + 1))
                as u32
        };
        Self {
            symbols: vec![symbol; pieces],
            is_alike: true,
            placings,
            weights: (0..pieces)
                .map(|place| std::array::from_fn(|site| weight(place, site)))
                .collect(),
        }
    }

    #[inline]
    pub fn weight(&self, piece: usize, site: u8) -> usize {
        self.weights[piece][usize::from(site)] as usize
    }

    #[inline]
    pub fn place(&self, sites: &[u8]) -> usize {
        sites.iter().enumerate().map(|(piece, &site)| self.weight(piece, site)).sum()
    }
}

/// The binomial coefficient.
pub fn choose(from: usize, count: usize) -> usize {
    (0..count)
        .fold(1, |ways: usize, taken| ways.saturating_mul(from.saturating_sub(taken)) / (taken + 1))
}
