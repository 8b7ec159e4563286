use fastrand::Rng;
use itertools::Itertools;

use crate::meter::{Exhausted, Limits, Meter};

use super::{Echelon, Equations, MAX_PRIME, Term};

/// A table of rows, each ending in its right-hand side.
struct System {
    prime: u8,
    rows: Vec<Vec<u8>>,
}

impl System {
    /// One in `rarity` of the entries within `band` of the diagonal, which wraps round, is drawn.
    fn random(prime: u8, size: [usize; 2], band: usize, rarity: usize, random: &mut Rng) -> Self {
        let [equations, unknowns] = size;
        let mut entry = |row, column| {
            let is_near = (column + unknowns - row * unknowns / equations) % unknowns < band;
            if is_near && random.usize(..rarity) == 0 { random.u8(..prime) } else { 0 }
        };
        let row = |row| (0..unknowns).map(|column| entry(row, column)).chain([0]).collect();
        let mut system = Self { prime, rows: (0..equations).map(row).collect() };
        let sums = system.sums(&(0..unknowns).map(|_| random.u8(..prime)).collect_vec());
        system.rows.iter_mut().zip(sums).for_each(|(row, sum)| row[unknowns] = sum);
        system
    }

    fn sums(&self, values: &[u8]) -> Vec<u8> {
        let sum = |row: &Vec<u8>| {
            row.iter().zip(values).map(|(&a, &b)| u32::from(a) * u32::from(b)).sum::<u32>()
        };
        self.rows.iter().map(|row| (sum(row) % u32::from(self.prime)) as u8).collect()
    }

    /// The columns that are no combination of those before them, by plain elimination.
    fn independent_columns(&self) -> Vec<usize> {
        let (mut rows, prime) = (self.rows.clone(), u32::from(self.prime));
        let eliminate = |&column: &usize| {
            let Some(found) = rows.iter().position(|row| row[column] != 0) else { return false };
            let pivot = rows.swap_remove(found);
            for row in rows.iter_mut().filter(|row| row[column] != 0) {
                let (own, other) = (u32::from(pivot[column]), prime - u32::from(row[column]));
                for (a, &b) in row.iter_mut().zip(&pivot) {
                    *a = ((own * u32::from(*a) + other * u32::from(b)) % prime) as u8;
                }
            }
            true
        };
        (0..self.rows[0].len()).filter(eliminate).collect()
    }

    /// Gives each entry as two terms, which must be added up.
    fn solve(&self, meter: &Meter) -> Result<Option<Echelon>, Exhausted> {
        let column = |column: usize| {
            self.rows.iter().enumerate().flat_map(move |(index, row)| {
                [1, (row[column] + self.prime - 1) % self.prime].map(|part| Term::new(index, part))
            })
        };
        let unknowns = self.rows[0].len() - 1;
        let mut equations = Equations::new(self.prime, self.rows.len(), meter);
        (0..unknowns).try_for_each(|unknown| equations.push(column(unknown)))?;
        equations.solve(column(unknowns), meter)
    }
}

fn elimination_agrees_with_the_plain_method() {
    let (mut random, meter) = (Rng::with_seed(1), Meter::default());
    let mut solved = 0;
    for case in 0..600 {
        let prime = [2, 3, 5, MAX_PRIME][case % 4];
        // Some have more equations than one batch holds.
        let most = if case % 25 == 0 { [1500, 200] } else { [random.usize(1..150); 2] };
        let size @ [equations, unknowns] = most.map(|most| random.usize(1..=most));
        let (band, rarity) = (random.usize(1..=unknowns), random.usize(1..8));
        let mut system = System::random(prime, size, band, rarity, &mut random);
        if random.bool() {
            system.rows[random.usize(..equations)][unknowns] = random.u8(..prime);
        }
        let independent = system.independent_columns();
        let echelon = system.solve(&meter).unwrap();
        assert_eq!(echelon.is_none(), independent.contains(&unknowns), "case {case}");
        let Some(echelon) = echelon else { continue };
        solved += 1;
        let free = (0..unknowns).filter(|column| !independent.contains(column)).collect_vec();
        let null_space = echelon.null_space(&meter).unwrap();
        assert_eq!([echelon.dimensions(), null_space.len()], [free.len(); 2], "case {case}");
        let particular = echelon.particular(&meter).unwrap();
        let wanted = system.rows.iter().map(|row| row[unknowns]).collect_vec();
        assert_eq!(system.sums(&particular), wanted, "case {case}");
        assert!(free.iter().all(|&column| particular[column] == 0), "case {case}");
        for (vector, &own) in null_space.iter().zip(&free) {
            assert_eq!(system.sums(vector), vec![0; equations], "case {case}");
            assert!(free.iter().all(|&column| vector[column] == u8::from(column == own)));
        }
    }
    assert!((300..550).contains(&solved), "{solved} had a solution");
}

fn elimination_keeps_to_the_meter() {
    let system = System::random(3, [600, 600], 600, 30, &mut Rng::with_seed(2));
    let within = |limits| system.solve(&Meter::new(limits)).err();
    // Either is more than the equations take before they fill in.
    assert_eq!(within(Limits { steps: Some(200_000), ..Limits::default() }), Some(Exhausted::Time));
    let bytes = Some(200_000);
    assert_eq!(within(Limits { bytes, ..Limits::default() }), Some(Exhausted::Memory));
}

unit_tests![elimination_agrees_with_the_plain_method, elimination_keeps_to_the_meter,];
