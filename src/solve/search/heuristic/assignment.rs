//! The cheapest way to give each piece a home of its own: the Hungarian method.

/// The distance to a home that cannot be reached.
pub const FAR: u32 = u32::MAX;

/// The most homes.
pub const MAX_SIZE: usize = 32;

/// The least sum of one entry from each row, in distinct columns, that uses no `FAR` one.
pub fn cheapest(rows: &[&[u32]]) -> Option<u64> {
    const FREE: usize = usize::MAX;
    let columns = rows.first().map_or(0, |row| row.len());
    if rows.len() > columns {
        return None;
    }
    let (mut prices, mut owners) = ([0; MAX_SIZE], [FREE; MAX_SIZE]);
    let cost = |row: usize, column: usize| {
        if rows[row][column] == FAR { i64::MAX / 4 } else { i64::from(rows[row][column]) }
    };
    for first in 0..rows.len() {
        // Dijkstra's algorithm over the columns, from this row to a free one.
        let mut distances = [i64::MAX; MAX_SIZE];
        let mut came_from = [FREE; MAX_SIZE];
        let mut settled = 0u32;
        let (mut row, mut column, mut offset) = (first, FREE, 0);
        let reach = loop {
            let (mut nearest, mut reach) = (FREE, i64::MAX / 8);
            for other in (0..columns).filter(|other| settled >> other & 1 == 0) {
                let distance = offset + cost(row, other) + prices[other];
                if distance < distances[other] {
                    (distances[other], came_from[other]) = (distance, column);
                }
                if distances[other] < reach {
                    (nearest, reach) = (other, distances[other]);
                }
            }
            (column, row) = (nearest, *owners.get(nearest)?);
            if row == FREE {
                break reach;
            }
            settled |= 1 << column;
            offset = reach - cost(row, column) - prices[column];
        };
        (0..columns)
            .filter(|other| settled >> other & 1 == 1)
            .for_each(|other| prices[other] += reach - distances[other]);
        while column != FREE {
            owners[column] = owners.get(came_from[column]).copied().unwrap_or(first);
            column = came_from[column];
        }
    }
    Some(
        (0..columns)
            .filter(|&column| owners[column] != FREE)
            .map(|column| u64::from(rows[owners[column]][column]))
            .sum(),
    )
}
