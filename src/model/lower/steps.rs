//! Lowers `across`. Its steps are directions with a *gate* for each side: the cells that a step that way may enter.

use itertools::Itertools;

use super::*;
use crate::grid::Dir;

/// Directions, and where they may be taken.
pub struct Steps {
    pub dirs: Expr<Dirs>,
    /// None, if anywhere.
    pub gates: Vec<(Dir, Expr<Cells>)>,
}

impl<'a> Lowerer<'a> {
    pub fn across(&mut self, dirs: Any, edges: Any, span: &Span) -> Any {
        let (planes, steps) = (self.planes(span), self.steps_of(dirs.clone()));
        let edges = self.coerce_to(edges, Type::Edges);
        self.expect_sides(&steps.dirs);
        let gate = |side: Dir| {
            planes.both(self.gate(&steps, &planes.dir(side)), planes.plane(&edges, -side))
        };
        let sides = planes.expr(Dirs::Intersection {
            left: steps.dirs.clone(),
            right: planes.dirs(planes.sides()),
        });
        self.tuple_of_steps(sides, gate, span).written_as("across", &[&dirs, &edges])
    }

    pub fn expect_sides(&mut self, dirs: &Expr<Dirs>) {
        let lattice = self.model.lattice;
        if let Some(&dir) =
            dirs.constant().and_then(|it| it.iter().find(|&&it| lattice.side_number(it).is_none()))
        {
            let error = Diagnostic::error(Code::WrongType, "only a step to a side crosses an edge")
                .label(&dirs.span, format!("this has `{}`", lattice.name(dir)))
                .help("use directions from `orthogonal`");
            self.report(error);
        }
    }

    fn tuple_of_steps(
        &self,
        dirs: Expr<Dirs>,
        gate: impl Fn(Dir) -> Expr<Cells>,
        span: &Span,
    ) -> Any {
        let gates = self.planes(span).sides().map(gate).map(Any::from);
        Any::tuple(Type::Steps, gates.chain([dirs.into()]).collect(), span)
    }

    pub fn typed_steps(&mut self, expr: &'a ast::Expr) -> Steps {
        let steps = self.expr(expr);
        self.steps_of(steps)
    }

    pub fn steps_of(&mut self, steps: Any) -> Steps {
        if steps.ty() != Type::Steps {
            return Steps { dirs: self.coerce(steps), gates: Vec::new() };
        }
        let gates = self
            .planes(steps.span())
            .sides()
            .enumerate()
            .map(|(place, side)| (side, steps.nth(place)));
        let gates = gates.collect_vec();
        Steps { dirs: steps.nth::<Dirs>(gates.len()).written_as("", &[&steps]), gates }
    }

    /// The cells that a step in a direction may enter.
    pub fn gate(&self, steps: &Steps, dir: &Expr<OneDir>) -> Expr<Cells> {
        let planes = self.planes(&steps.dirs.span);
        planes.switch(dir, steps.gates.iter().cloned(), planes.board())
    }

    /// The part of a set that such a step may enter.
    pub fn entered(&self, set: Expr<Cells>, steps: &Steps, dir: &Expr<OneDir>) -> Expr<Cells> {
        if steps.gates.is_empty() {
            return set;
        }
        self.planes(&set.span)
            .both(set.clone(), self.gate(steps, dir))
            .written_as("", &[&set.into()])
    }

    /// The directions of a flood.
    pub fn flood_dirs(&mut self, steps: Any) -> Expr<Dirs> {
        let Steps { dirs, gates } = self.steps_of(steps.clone());
        if gates.is_empty() {
            dirs
        } else {
            Expr::new(Dirs::Gated { dirs, gates }, steps.span()).written_as("", &[&steps])
        }
    }

    pub fn reversed_steps(&mut self, steps: Any, span: &Span) -> Any {
        let (planes, own) = (self.planes(span), self.steps_of(steps.clone()));
        let gate = |side: Dir| planes.moved(self.gate(&own, &planes.dir(-side)), side);
        self.tuple_of_steps(planes.expr(Dirs::Negate { dirs: own.dirs.clone() }), gate, span)
            .written_as("-", &[&steps])
    }

    pub fn joined_steps(&mut self, a: Any, b: Any, span: &Span) -> Any {
        let (planes, both) = (self.planes(span), [&a, &b].map(|it| self.steps_of(it.clone())));
        let gate = |side: Dir| {
            planes.either(both.iter().map(|steps| {
                planes.choice(
                    self.has_dir(&steps.dirs, side),
                    self.gate(steps, &planes.dir(side)),
                    planes.nothing(),
                )
            }))
        };
        let [left, right] = both.each_ref().map(|steps| steps.dirs.clone());
        self.tuple_of_steps(planes.expr(Dirs::Union { left, right }), gate, span)
            .written_as("steps |", &[&a, &b])
    }

    fn has_dir(&self, dirs: &Expr<Dirs>, dir: Dir) -> Expr<Condition> {
        let planes = self.planes(&dirs.span);
        planes.expr(match dirs.constant() {
            Some(dirs) => Condition::Const(dirs.contains(&dir)),
            None => Condition::Is { value: planes.dir(dir).into(), domain: dirs.clone().into() },
        })
    }

    /// These steps and their opposites, for a flood.
    pub fn both_ways(&mut self, steps: Any) -> Expr<Dirs> {
        let span = &steps.span().clone();
        if steps.ty() != Type::Steps {
            let left = self.coerce::<Dirs>(steps);
            let right = Expr::new(Dirs::Negate { dirs: left.clone() }, span);
            return Expr::new(Dirs::Union { left, right }, span);
        }
        let Steps { dirs, gates } = self.steps_of(steps.clone());
        // A plain `across` opens an edge both ways already.
        if steps
            .part()
            .written()
            .is_some_and(|it| it.word == "across" && it.operands[0].ty() != Type::Steps)
        {
            let dirs = self.both_ways(dirs.into());
            return Expr::new(Dirs::Gated { dirs, gates }, span).written_as("", &[&steps]);
        }
        let back = self.reversed_steps(steps.clone(), span);
        let both = self.joined_steps(steps.clone(), back, span);
        self.flood_dirs(both.written_as("", &[&steps]))
    }

    /// `set + steps`.
    pub fn spread_across(&mut self, set: Any, steps: Any, span: &Span) -> Any {
        let (planes, cells, Steps { dirs, gates }) =
            (self.planes(span), self.coerce::<Cells>(set.clone()), self.steps_of(steps.clone()));
        let spread = |dirs: Expr<Dirs>| match dirs.constant() {
            Some([]) => planes.nothing(),
            _ => planes.expr(Cells::Spread { set: cells.clone(), dirs }),
        };
        let free = spread(
            planes.expr(Dirs::Except { left: dirs.clone(), right: planes.dirs(planes.sides()) }),
        );
        let gated =
            gates.into_iter().map(|(side, gate)| {
                planes.both(
                    spread(planes.expr(Dirs::Intersection {
                        left: dirs.clone(),
                        right: planes.dirs([side]),
                    })),
                    gate,
                )
            });
        planes.either(gated.chain([free])).written_as("+", &[&set, &steps]).into()
    }

    /// As a domain, steps are the directions in which they can be taken from the cell that was named last.
    pub fn open_dirs(&mut self, steps: Any) -> Expr<Dirs> {
        let span = steps.span();
        let named =
            self.locals.iter().rfind(|it| it.value.ty() == Type::Cell && !it.name.is_empty());
        let Some((cell, declared)) = named.map(|it| (it.value.clone(), it.declared.clone())) else {
            let error = Diagnostic::error(
                Code::Misplaced,
                "these steps have no cell to start from",
            )
            .label(span, "which edges are meant?")
            .help("name a cell first, as in `all c in Robot: any d in orthogonal across ~Wall: …`");
            return self.fail(error, span);
        };
        self.used.insert(declared);
        let (planes, cell, Steps { dirs, gates }) =
            (self.planes(span), self.coerce(cell), self.steps_of(steps.clone()));
        let shut = gates
            .into_iter()
            .map(|(side, gate)| (side, planes.is_in(planes.shifted(&cell, side), gate).negated()));
        planes
            .expr(Dirs::Except { left: dirs, right: planes.dirs_where(shut) })
            .written_as("", &[&steps])
    }

    pub fn regions(&mut self, set: Any, steps: Any, span: &Span) -> Expr<Sets> {
        Expr::new(Sets::Regions { set: self.coerce(set), dirs: self.both_ways(steps) }, span)
    }

    /// The built-in functions that take steps, other than floods.
    pub fn function_across(&mut self, function: &'static str, args: &[Any], span: &Span) -> Any {
        let (planes, steps) = (self.planes(span), &args[args.len() - 1]);
        let mut reach = |seeds: &Any, through| {
            planes.expr(Cells::Reach {
                seeds: self.coerce(seeds.clone()),
                through,
                dirs: self.flood_dirs(steps.clone()),
            })
        };
        let result: Any = match (function, args) {
            ("ray", [cell, _]) => {
                let reached = reach(cell, planes.board());
                planes.both(reached, planes.others(self.coerce(cell.clone()))).into()
            }
            ("connected", [start, end, through, _]) => {
                let [end, through] = [end, through].map(|it| self.coerce::<Cells>(it.clone()));
                let (seeds, dirs) = (self.coerce(start.clone()), self.flood_dirs(steps.clone()));
                let reached = planes.expr(Cells::Reach {
                    seeds,
                    through: planes.either([through, end.clone()]),
                    dirs,
                });
                expression::some(planes.both(reached, end), span).into()
            }
            _ => self.lines_across(steps, span).into(),
        };
        let word = if function == "connected" { "path" } else { function };
        result.written_as(word, &args.iter().collect_vec())
    }

    /// The stretches into which edges cut the lines.
    fn lines_across(&mut self, steps: &Any, span: &Span) -> Expr<Sets> {
        let (planes, Steps { dirs, gates }) = (self.planes(span), self.steps_of(steps.clone()));
        let along = |&dir: &Dir| {
            let dirs = planes.expr(Dirs::Gated {
                dirs: planes.dirs([dir.min(-dir), dir.max(-dir)]),
                gates: gates.clone(),
            });
            planes.expr(Sets::Regions { set: planes.board(), dirs })
        };
        let lines = dirs.constant().and_then(|it| {
            it.iter().map(along).reduce(|left, right| planes.expr(Sets::Union { left, right }))
        });
        lines.unwrap_or_else(|| {
            let error =
                Diagnostic::error(Code::WrongType, "lines across edges need fixed directions");
            self.fail(
                error
                    .label(&dirs.span, "not fixed")
                    .help("write `lines(right | down across ~Wall)`"),
                span,
            )
        })
    }
}
