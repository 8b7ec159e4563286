//! Conditions, as literals.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use crate::grid::{Cell, Tile};
use crate::ir::{Expr, Loop, Op, Scalars, mistyped};
use crate::model::{Type, Value};
use crate::solve::sat::Halt;
use crate::solve::sat::cases::membership;
use crate::solve::sat::lit::{Lit, Members};

use super::Encoder;

/// Comparing runs takes the square of this.
const LONGEST_LINE: usize = 300;

/// A list, or cells whose runs make one.
#[derive(Clone)]
enum Listed<'p> {
    Numbers(&'p [i64]),
    Runs(Rc<[Lit]>),
    Shape(Members),
}

impl<'p> Encoder<'p> {
    pub fn condition(&mut self, expr: &Expr) -> Result<Lit, Halt> {
        self.circuit.pay(2)?;
        if let Some(holds) = self.fixed.holds(expr) {
            return Ok(holds.into());
        }
        Ok(match expr.op() {
            Op::Local(slot, _) => (self.local(*slot) == Value::Truth(true)).into(),
            Op::Fault(_) => {
                self.fault(Lit::TRUE);
                Lit::FALSE
            }
            Op::If(choice) => {
                let test = self.condition(&choice.test)?;
                let then = self.assuming(test, |it| it.condition(&choice.then))?;
                let otherwise = self.assuming(!test, |it| it.condition(&choice.otherwise))?;
                self.circuit.choose(test, then, otherwise)
            }
            Op::Not(condition) => !self.condition(condition)?,
            Op::And(left, right) => self.each_is([left, right], true)?,
            Op::Less(left, right) => {
                let (left, right) = self.operands(left, right)?;
                left.less_than(&mut self.circuit, right)?
            }
            Op::Equal(left, right) => self.equal(left, right)?,
            Op::KindIn { tile, kinds } => {
                self.tile_cases(tile)?.test(&mut self.circuit, |tile| kinds.contains(tile.kind()))
            }
            Op::Is { value, domain } => self.is(value, domain)?,
            Op::Some(set) => {
                let each = self.vacancies(set)?;
                !self.circuit.and(each.into_iter().map(|instance| instance.1))
            }
            Op::All(each) => {
                let each = self.instances(each)?;
                self.circuit.and(each.into_iter().map(|instance| instance.1))
            }
            Op::Matches { grid } => {
                let grid = self.puzzle.grids[*grid].iter().flat_map(|tiles| tiles.iter());
                let each = (0..)
                    .zip(grid)
                    .map(|(index, &tile)| self.state_is(index, |it| it.tile == tile));
                let each = each.collect_vec();
                self.circuit.and(each)
            }
            Op::Distinct(set) => self.distinct(set)?,
            Op::OnePiece { set, dirs } => self.one_piece(set, dirs)?,
            Op::JoinedEdges(planes) => self.joined_edges(planes)?,
            _ => mistyped(expr),
        })
    }

    fn equal(&mut self, left: &Expr, right: &Expr) -> Result<Lit, Halt> {
        Ok(match left.ty() {
            Type::Number if let Some(is_whole) = self.counts_all(left, right)? => is_whole,
            Type::Number => {
                let (left, right) = self.operands(left, right)?;
                left.equals(&mut self.circuit, right)?
            }
            Type::List => {
                let same = self.split(Lit::FALSE, |it| {
                    let lists = [it.numbers(left)?, it.numbers(right)?];
                    it.same_list(lists)
                })?;
                self.circuit.switch(same.0)
            }
            _ => {
                let (left, right) = (self.values_of(left)?, self.values_of(right)?);
                left.equals(&mut self.circuit, &right)
            }
        })
    }

    /// What it takes for a set to be empty: that each cell which may be in it is not.
    pub fn vacancies(&mut self, set: &Expr) -> Result<Vec<(Option<Value>, Lit)>, Halt> {
        if let Some(is_empty) = self.covering(set)? {
            return Ok(vec![(None, is_empty)]);
        }
        let geometry = self.geometry();
        let vacancy =
            |(index, lit): (u32, Lit)| (Some(Value::Cell(geometry.cell(index as usize))), !lit);
        Ok(self.cells(set, None)?.into_iter().map(vacancy).collect())
    }

    /// Whether each of some conditions is as wanted. None is evaluated after one that is not.
    pub fn each_is<'e>(
        &mut self,
        conditions: impl IntoIterator<Item = &'e Expr>,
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
        Loop { slot, domain, body }: &Loop,
    ) -> Result<Vec<(Option<Value>, Lit)>, Halt> {
        let (depth, mut instances) = (self.path.len(), Vec::new());
        for (is_member, binding) in self.members(domain)? {
            let value = binding.value();
            self.bind(*slot, binding);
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

    fn is(&mut self, value: &Expr, domain: &Expr) -> Result<Lit, Halt> {
        let arms = match domain.ty() {
            Type::Range => {
                let amount = self.amount(value)?;
                self.split(Lit::FALSE, |it| {
                    it.range(domain).map(|range| amount.is_within(&mut it.circuit, &range))
                })?
            }
            _ => self.split(Lit::FALSE, |it| {
                it.scalar(value).and_then(|value| it.contains(domain, value))
            })?,
        };
        Ok(self.circuit.switch(arms.0))
    }

    /// Within `split`: whether a value is in a domain of its type.
    pub(super) fn contains(&mut self, domain: &Expr, value: Value) -> Result<Lit, Halt> {
        let Value::Cell(cell) = value else { return self.is_among(value, domain).map(Lit::from) };
        Ok(match self.geometry().index(cell) {
            Some(index) => membership(&self.cells(domain, Some(&[index as u32]))?, index as u32),
            None => Lit::FALSE,
        })
    }

    fn distinct(&mut self, set: &Expr) -> Result<Lit, Halt> {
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
    fn numbers(&mut self, expr: &Expr) -> Result<Listed<'p>, Halt> {
        let set = match expr.op() {
            Op::If(choice) => return self.branch(choice).and_then(|it| self.numbers(it)),
            Op::Entry { input, indices, .. } => {
                return self.entry(*input, indices).map(Listed::Numbers);
            }
            Op::Shape(set) => return self.cells(set, None).map(Listed::Shape),
            Op::Runs(set) => self.cells(set, None)?,
            _ => mistyped(expr),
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

    fn same_list(&mut self, lists: [Listed; 2]) -> Result<Lit, Halt> {
        Ok(match lists {
            [Listed::Shape(a), Listed::Shape(b)] => self.same_shape(&a, &b)?,
            [Listed::Shape(_), _] | [_, Listed::Shape(_)] => {
                return Err("a shape is compared with a list".into());
            }
            [Listed::Numbers(a), Listed::Numbers(b)] => (a == b).into(),
            [Listed::Runs(a), Listed::Runs(b)] => self.circuit.same_runs(a, b),
            [Listed::Runs(line), Listed::Numbers(lengths)]
            | [Listed::Numbers(lengths), Listed::Runs(line)] => {
                let needed: i128 = lengths.iter().map(|&length| i128::from(length)).sum();
                if lengths.iter().any(|&length| length < 1) || needed > line.len() as i128 {
                    return Ok(Lit::FALSE);
                }
                let run = |&length: &i64| {
                    std::iter::repeat_n(Lit::TRUE, length as usize).chain([Lit::FALSE])
                };
                self.circuit.same_runs(line, lengths.iter().flat_map(run).collect())
            }
        })
    }
}
