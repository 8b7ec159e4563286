//! Conditions, as literals.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use crate::engine::{Evaluator, checked};
use crate::grid::{Cell, Tile};
use crate::model::{Cells, Condition, Domain, Expr, List, Range, Scalar, Slot, Value};
use crate::solve::sat::Halt;
use crate::solve::sat::amount::Amount;
use crate::solve::sat::cases::membership;
use crate::solve::sat::circuit::Lit;

use super::Encoder;

/// Comparing runs takes the square of this.
const LONGEST_LINE: usize = 300;

/// A list, or cells whose runs make one.
#[derive(Clone)]
enum Listed<'p> {
    Numbers(&'p [i64]),
    Runs(Rc<[Lit]>),
}

impl<'p> Encoder<'p> {
    pub fn condition(&mut self, expr: &Expr<Condition>) -> Result<Lit, Halt> {
        self.circuit.pay(2)?;
        if let Some(holds) = self.fixed(expr, |scope, expr| scope.truth(expr)) {
            return Ok(holds.into());
        }
        Ok(match expr.form() {
            Condition::Const(holds) => (*holds).into(),
            Condition::Local(slot) => (self.local(*slot) == Value::Truth(true)).into(),
            Condition::If(choice) => {
                let test = self.condition(&choice.test)?;
                let then = self.assuming(test, |it| it.condition(&choice.then))?;
                let otherwise = self.assuming(!test, |it| it.condition(&choice.otherwise))?;
                self.circuit.choose(test, then, otherwise)
            }
            Condition::Not { condition } => !self.condition(condition)?,
            Condition::And { left, right } => self.each_is([left, right], true)?,
            Condition::Or { left, right } => !self.each_is([left, right], false)?,
            Condition::Less { left, right } => {
                let (left, right) = self.operands(left, right)?;
                left.less_than(&mut self.circuit, right)?
            }
            Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) } => {
                if let Some(is_whole) = self.counts_all(left, right)? {
                    return Ok(is_whole);
                }
                let (left, right) = self.operands(left, right)?;
                left.equals(&mut self.circuit, right)?
            }
            Condition::Equal { left, right } => {
                let (left, right) = (self.values_of(left)?, self.values_of(right)?);
                left.equals(&mut self.circuit, &right)
            }
            Condition::KindIn { tile, kinds } => {
                self.tile_cases(tile)?.test(&mut self.circuit, |tile| kinds.contains(tile.kind()))
            }
            Condition::Is { value, domain } => self.is(value, domain)?,
            Condition::Some { set } if let Some(is_empty) = self.covering(set)? => !is_empty,
            Condition::Some { set } => {
                let cells = self.cells(set, None)?;
                self.circuit.or(cells.into_iter().map(|member| member.1))
            }
            Condition::All { slot, domain, body } => {
                let each = self.instances(*slot, domain, body)?;
                self.circuit.and(each.into_iter().map(|instance| instance.1))
            }
            Condition::Connected { start, end, through, dirs } => {
                self.connected([start, end, through], dirs)?
            }
            Condition::Matches { grid } => {
                let grid = self
                    .split(&[][..], |it| it.puzzle.grids[*grid].as_deref().ok_or(Halt::Fault))?
                    .0[0]
                    .1;
                let each = (0..)
                    .zip(grid)
                    .map(|(index, &tile)| self.state_is(index, |it| it.tile == tile));
                let each = each.collect_vec();
                self.circuit.and(each)
            }
            Condition::Distinct { set } => self.distinct(set)?,
            Condition::OnePiece { set, dirs } => self.one_piece(set, dirs)?,
            Condition::SameList { left, right } => {
                let same = self.split(Lit::FALSE, |it| {
                    let lists = [it.list(left)?, it.list(right)?];
                    Ok(it.same_list(lists))
                })?;
                self.circuit.switch(same.0)
            }
        })
    }

    /// Whether each of some conditions is as wanted. None is evaluated after one that is not.
    pub fn each_is<'e>(
        &mut self,
        conditions: impl IntoIterator<Item = &'e Expr<Condition>>,
        wanted: bool,
    ) -> Result<Lit, Halt> {
        let depth = self.path.len();
        for condition in conditions {
            if self.path[depth..].last() != Some(&Lit::FALSE) {
                let holds = self.condition(condition)?;
                self.path.push(holds.signed(wanted));
            }
        }
        Ok(self.circuit.and(self.path.drain(depth..)))
    }

    /// What `all` asks of each member that may be in its domain, with the member if it is a value.
    pub fn instances(
        &mut self,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Condition>,
    ) -> Result<Vec<(Option<Value>, Lit)>, Halt> {
        let (depth, mut instances) = (self.path.len(), Vec::new());
        for (is_member, binding) in self.members(domain)? {
            let value = binding.value();
            self.bind(slot, binding);
            let holds = self.assuming(is_member, |it| it.condition(body))?;
            let is_met = self.circuit.or([!is_member, holds]);
            if is_met != Lit::TRUE {
                self.path.push(is_met);
                instances.push((value, is_met));
            }
            if is_met == Lit::FALSE {
                break;
            }
        }
        self.path.truncate(depth);
        Ok(instances)
    }

    fn is(&mut self, value: &Scalar, domain: &Domain) -> Result<Lit, Halt> {
        let arms = match (value, domain) {
            (Scalar::Number(number), Domain::Range(range)) => {
                let amount = self.amount(number)?;
                self.split(Lit::FALSE, |it| it.is_in_range(&amount, range))?
            }
            _ => self.split(Lit::FALSE, |it| {
                it.value(value).and_then(|value| it.contains(domain, value))
            })?,
        };
        Ok(self.circuit.switch(arms.0))
    }

    fn is_in_range(&mut self, amount: &Amount, range: &Expr<Range>) -> Result<Lit, Halt> {
        let (low, high) = self.range(range)?.into_inner();
        Ok(amount.is_within(&mut self.circuit, low.into(), high.into()))
    }

    /// Within `split`: whether a value is in a domain of its type.
    pub(super) fn contains(&mut self, domain: &Domain, value: Value) -> Result<Lit, Halt> {
        Ok(match domain {
            Domain::Cells(set) => match self.geometry().index(checked(value.as_cell())) {
                Some(index) => membership(&self.cells(set, Some(&[index as u32]))?, index as u32),
                None => Lit::FALSE,
            },
            Domain::Dirs(dirs) => self.dirs(dirs)?.contains(&checked(value.as_dir())).into(),
            Domain::Tiles(tiles) => self.tiles(tiles)?.contains(&checked(value.as_tile())).into(),
            Domain::Range(range) => self.range(range)?.contains(&checked(value.as_number())).into(),
            Domain::Sets(_) => checked(None),
        })
    }

    fn distinct(&mut self, set: &Expr<Cells>) -> Result<Lit, Halt> {
        let mut holders = BTreeMap::<Tile, Vec<Lit>>::new();
        for (index, is_member) in self.cells(set, None)? {
            for (holds, tile) in self.tile_in(index).0 {
                holders.entry(tile).or_default().push(self.both(index, [is_member, holds]));
            }
            self.circuit.pay(1)?;
        }
        let repeats =
            holders.values().map(|lits| self.circuit.count_at_least(lits, 2)).collect_vec();
        Ok(!self.circuit.or(repeats))
    }

    /// Within `split`.
    fn list(&mut self, expr: &Expr<List>) -> Result<Listed<'p>, Halt> {
        let set = match expr.form() {
            List::Local(_) => checked(None),
            List::If(choice) => return self.branch(choice).and_then(|it| self.list(it)),
            List::Entry(entry) => return self.entry(entry, &expr.span).map(Listed::Numbers),
            List::Runs { set } => self.cells(set, None)?,
        };
        let cells = set.iter().map(|member| self.geometry().cell(member.0 as usize)).collect_vec();
        if cells.len() > LONGEST_LINE {
            return Err("a line is too long for `runs`".into());
        } else if Cell::first_out_of_line(&cells).is_some() {
            return Err("the cells of `runs` may not lie on one line".into());
        }
        let with_gap = |(place, member): (usize, &(u32, Lit))| {
            let is_apart = place > 0 && !cells[place - 1].touches(cells[place]);
            is_apart.then_some(Lit::FALSE).into_iter().chain([member.1])
        };
        Ok(Listed::Runs(set.iter().enumerate().flat_map(with_gap).collect()))
    }

    fn same_list(&mut self, lists: [Listed; 2]) -> Lit {
        match lists {
            [Listed::Numbers(a), Listed::Numbers(b)] => (a == b).into(),
            [Listed::Runs(a), Listed::Runs(b)] => self.circuit.same_runs(a, b),
            [Listed::Runs(line), Listed::Numbers(lengths)]
            | [Listed::Numbers(lengths), Listed::Runs(line)] => {
                let needed: i128 = lengths.iter().map(|&length| i128::from(length)).sum();
                if lengths.iter().any(|&length| length < 1) || needed > line.len() as i128 {
                    return Lit::FALSE;
                }
                let run = |&length: &i64| {
                    std::iter::repeat_n(Lit::TRUE, length as usize).chain([Lit::FALSE])
                };
                self.circuit.same_runs(line, lengths.iter().flat_map(run).collect())
            }
        }
    }
}
