//! Chooses what one `read` or one `grid` takes.

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::Indices;
use crate::format::{Family, Grid, Key, Legend, Sheet};
use crate::generate::Generator;
use crate::grid::{Axis, Cell, Geometry};
use crate::model::{Datum, GridStyle, Layer, Notation, Step};
use crate::sorting::Ordered;

use super::dealing::Dealer;
use super::lookahead::Lookahead;
use super::{Composer, Scale, Style};
use crate::generate::bounds::{End, Role, Variable};

/// The draws for one `read`, for each cell of the board and at most. They find the last free cell.
const DRAWS_PER_CELL: usize = 16;
const MOST_DRAWS: usize = 100_000;

impl<'a, 'g> Composer<'a, 'g> {
    /// New items of a list are drawn again until the `require`s just after them hold, since repair would go
    /// through the whole list for each.
    pub(super) fn read(&mut self, data: &[Datum], later: &[Step]) -> Result<()> {
        let is_item = |it: &Datum| self.generator.bounds.roles[it.entry.input] == Role::Item;
        let is_list = data.iter().all(is_item) && self.draft.has_board();
        let mut draws = 0..(DRAWS_PER_CELL * self.draft.puzzle.geometry().area()).min(MOST_DRAWS);
        loop {
            let cell = if self.is_one_cell(data) { self.listed.pop() } else { None };
            let (keys, words): (Vec<_>, Vec<_>) =
                data.iter().map(|it| self.datum(it, cell)).collect::<Result<_>>()?;
            let is_new = keys
                .iter()
                .any(|key| self.old_sheet().is_none_or(|it| !it.values.contains_key(key)));
            if !is_list || !is_new || self.is_hopeless || self.are_met(later) {
                self.page.line(&words.join(" "));
                return Ok(());
            }
            keys.iter().for_each(|key| drop(self.new.sketch.sheets[self.sheet].values.remove(key)));

            self.is_hopeless = draws.next().is_none() || self.generator.is_cancelled();
        }
    }

    /// Whether the `require`s hold with which these steps start.
    fn are_met(&mut self, steps: &[Step]) -> bool {
        let mut conditions = steps.iter().map_while(|step| match step {
            Step::Require { condition, totals } if totals.is_empty() => Some(condition),
            _ => None,
        });
        conditions
            .all(|it| self.draft.scope(it).and_then(|mut scope| scope.truth(it)).unwrap_or(false))
    }

    pub(super) fn old_sheet(&self) -> Option<&'a Sheet> {
        self.old.sheets.get(self.sheet)
    }

    /// The cases of the sample serve in turn, starting with its largest unless they are copied.
    pub(super) fn model_sheet(&self) -> Option<&'g Sheet> {
        let (outer, cases) = self.style.sample?.sheets.split_first()?;
        let area = |&place: &usize| cases[place].grids.first().map(|it| it.squares.len());
        let first = (0..cases.len()).max_by_key(area).filter(|_| self.style.scale != Scale::Same);
        match self.sheet {
            0 => Some(outer),
            case => cases.get((first.unwrap_or(0) + case - 1).checked_rem(cases.len())?),
        }
    }

    /// Returns its key and its text. If it names a cell, or its row or column, that is the `listed` one.
    fn datum(
        &mut self,
        Datum { entry, notation }: &Datum,
        listed: Option<Cell>,
    ) -> Result<(Key, String)> {
        let (input, indices) = (entry.input, self.draft.indices(entry)?);
        let key = self.new.sketch.sheets[self.sheet].next_key(input, &indices);
        let old = self.old_sheet().and_then(|sheet| sheet.values.get(&key)).cloned();
        let seen = self.seen(&key);
        self.new.draws += u64::from(old.is_none());
        let (numbers, text) = match notation {
            Notation::Number => {
                let placed = listed.and_then(|it| self.generator.bounds.coordinate(input, it));
                let choose = || {
                    self.number(Variable::Input(input), indices.clone(), None, seen.map(|it| it[0]))
                };
                let number = old.map(|it| it[0]).or(placed).unwrap_or_else(choose);
                (vec![number], number.to_string())
            }
            Notation::Chess => {
                self.draft.need_board(&self.draft.model.inputs[input])?;
                let geometry = self.draft.puzzle.geometry();
                let old = old
                    .map(|it| Cell::new(it[0] as i32, it[1] as i32))
                    .filter(|&it| geometry.contains(it));
                let cell = old
                    .or(listed)
                    .unwrap_or_else(|| geometry.cell(self.rng.below(geometry.area())));
                (vec![cell.row.into(), cell.col.into()], geometry.chess_name(cell))
            }
            Notation::Word => {
                let words = &self.generator.model.words[&input];
                let old = old.map(|it| it[0]).filter(|it| (0..words.len() as i64).contains(it));
                let place = old.unwrap_or_else(|| self.rng.below(words.len()) as i64);
                (vec![place], words[place as usize].1.clone())
            }
            Notation::List => {
                let list = old.or(seen.cloned()).unwrap_or_else(|| vec![self.rng.within(1..=3)]);
                let text = if list.is_empty() { "0".into() } else { list.iter().join(" ") };
                (list, text)
            }
        };
        self.draft.set_value(input, indices, *notation, &numbers);
        self.new.sketch.sheets[self.sheet].values.insert(key.clone(), numbers);
        Ok((key, text))
    }

    /// The sample's value, or any of its values where there are many.
    fn seen(&mut self, key: &Key) -> Option<&'g Vec<i64>> {
        let values = self.model_sheet()?.values_of(key.0).take(1000).collect_vec();
        self.rng.pick(&values).map(|it| it.1)
    }

    fn number(
        &mut self,
        variable: Variable,
        indices: Indices,
        rows: Option<i64>,
        seen: Option<i64>,
    ) -> i64 {
        let bounds = &self.generator.bounds;
        let role =
            if let Variable::Input(input) = variable { bounds.roles[input] } else { Role::Size };
        let mut lookahead = Lookahead {
            bounds,
            ledger: &self.ledger,
            draft: &mut self.draft,
            variable,
            indices,
            rows,
        };
        let interval = lookahead.interval();
        let value = match self.style.scale {
            Scale::Extreme { variable: own, end, .. }
                if variable == own && (end == End::Low || interval.is_bounded) =>
            {
                *if end == End::Low { interval.range.start() } else { interval.range.end() }
            }
            scale => scale.choose(role, &interval, seen, self.rng),
        };
        lookahead.nearest(value, &interval.range)
    }

    pub(super) fn grid(&mut self, layer: Layer, style: GridStyle) -> Result<()> {
        let place = self.new.sketch.sheets[self.sheet].grids.len();
        let old =
            self.old_sheet().and_then(|it| it.grids.get(place)).filter(|it| it.layer == layer);
        let seen = self.model_sheet().and_then(|it| it.grids.iter().find(|it| it.layer == layer));
        let known = self.draft.geometry()?;
        let geometry = known.or(old.map(|it| it.geometry)).unwrap_or_else(|| self.size(seen));
        let legend = self.draft.legend(geometry, layer)?;
        let kept =
            old.or(seen.filter(|_| self.style.scale == Scale::Same && !self.style.is_unplayed));
        let mut grid = match kept.filter(|it| it.geometry == geometry) {
            Some(kept) => kept.clone(),
            None => self.deal(layer, geometry, &legend, seen.or(old)),
        };
        let rooms = self.generator.model.rooms_in(layer).filter(|_| style.drawn);
        rooms.into_iter().for_each(|mark| number_rooms(&mut grid, Family::Marks(mark)));
        let mover =
            style.fen.map(|_| self.known_play().mover).filter(|_| self.generator.model.is_game());
        self.new.sketch.sheets[self.sheet].play.mover = mover.unwrap_or_default();
        self.draft.mover = mover.or(self.draft.mover);
        self.page
            .grid(&grid, &legend, style, known.is_none(), mover.unwrap_or_default())
            .ok_or_else(|| {
                Diagnostic::error(
                    Code::UnknownGlyph,
                    "the spec has no glyph for what some cell would hold",
                )
            })?;
        self.draft.set_sketched(&grid)?;
        self.new.sketch.sheets[self.sheet].grids.push(grid);
        self.new.legends[self.sheet].push(legend);
        Ok(())
    }

    /// Of a grid that has the size in which it is typed. A layout has the only one that fits.
    fn size(&mut self, seen: Option<&Grid>) -> Geometry {
        let seen = seen.map(|it| it.geometry).or_else(|| self.draft.layout_size());
        let mut side = |axis, rows| {
            let seen = seen.map(|it| it.side(axis).into());
            self.number(Variable::Side(axis), Indices::new(), rows, seen).clamp(1, 5_000)
        };
        let rows = side(Axis::Row, None);
        let cols = side(Axis::Col, Some(rows));
        self.draft.model.geometry(rows as i32, cols as i32)
    }

    fn deal(
        &mut self,
        layer: Layer,
        geometry: Geometry,
        legend: &Legend,
        seen: Option<&Grid>,
    ) -> Grid {
        let Style { scale, shape, is_varied, is_unplayed, .. } = self.style;
        let Generator { model, samples, .. } = self.generator;
        let is_wide = matches!(scale, Scale::Full | Scale::Largest { .. } | Scale::Extreme { .. });
        // On a board like the sample, the sample's own walls are the better guide.
        let shape = shape
            .filter(|_| is_wide || seen.is_none_or(|it| geometry.area() >= 2 * it.squares.len()));
        let mut dealer = Dealer {
            model,
            samples,
            legend,
            rng: self.rng,
            shape,
            is_varied,
            is_wide,
            is_unplayed,
        };
        dealer.deal(layer, geometry, seen)
    }
}

/// Numbers the rooms of a drawn grid as they will be read: each piece by itself, in reading order.
fn number_rooms(grid: &mut Grid, family: Family) {
    let value = |index: usize| grid.squares[index].value(family);
    let rooms = super::pieces::components(grid.geometry, |a, b| value(a) == value(b));
    for (room, number) in rooms.into_iter().ordered_by(|it| it.iter().min().copied()).zip(1..) {
        room.into_iter().for_each(|it| grid.squares[it] = grid.squares[it].with(family, number));
    }
}
