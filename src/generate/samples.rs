//! What inputs look like where the spec's bounds are silent, going by those that are at hand.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::analysis::{Inference, WriteSet};
use crate::format::{self, Family, Grid, Sketch, Square};
use crate::grid::{Kind, KindSet};
use crate::model::{Action, Condition, Effect, Expr, Members, Model, Node, Part, Sets, Step};
use crate::sorting::Ordered;

use super::compose::pieces;

pub struct Samples {
    /// The most typical first.
    pub sketches: Vec<Sketch>,
    /// The kinds that no move changes, such as walls.
    pub scenery: KindSet,
    /// The kinds that fill a board in: moves write them, and it does not start out made of them.
    pub answers: KindSet,
    /// The kinds of which some board has one piece, and none has more.
    pub singular: KindSet,
    /// The kinds that boards have. Those of a variant count, if it has only its base's board.
    pub usual: KindSet,
    /// With no sample, the kinds that a player puts on the board.
    pub played: KindSet,
    /// The families that no grid should have: those, and what `input` puts on the board by itself.
    pub placed: FxHashSet<Family>,
    /// Those that some grid has.
    pub families: FxHashSet<Family>,
    /// The families whose members each cover one connected part of a board.
    pub regions: FxHashSet<Family>,
}

impl Samples {
    /// `like` takes the place of the spec's examples and its sample board.
    pub fn new(model: &Arc<Model>, like: Option<Sketch>) -> Self {
        let (mut sketches, unseen) =
            like.map_or_else(|| of_spec(model), |like| (vec![like], KindSet::default()));
        // A right to castle, or a cell just passed, would mean nothing once the pieces are elsewhere.
        for square in sketches
            .iter_mut()
            .flat_map(|it| &mut it.sheets)
            .flat_map(|it| &mut it.grids)
            .flat_map(|it| &mut it.squares)
        {
            square.marks.retain(|it| !model.is_fen_mark(it.mark));
        }
        let grids =
            sketches.iter().flat_map(|it| &it.sheets).flat_map(|it| &it.grids).collect_vec();
        let most = |kind: Kind| grids.iter().map(|grid| pieces::count(grid, model, kind)).max();
        let kinds = |test: fn(Option<usize>) -> bool| -> KindSet {
            model.all_kinds().iter().filter(|&kind| test(most(kind))).collect()
        };
        let write_set = WriteSet::of_model(model);
        let ground = model.blank.map_or(write_set.removed, |blank| KindSet::of(blank.kind()));
        let mut regions: FxHashSet<_> =
            grids.first().into_iter().flat_map(|it| regions(it)).collect();
        model.visit_rules(&mut |part| {
            if let Part::Sets(sets) = part
                && let Sets::Each(mark) = sets.form()
                && grids
                    .iter()
                    .all(|grid| is_partition(grid, Family::Marks(mark.index)) != Some(false))
            {
                regions.insert(Family::Marks(mark.index));
            }
        });
        let squares = grids.iter().flat_map(|it| &it.squares);
        let families: FxHashSet<_> = squares.flat_map(Square::members).map(|it| it.0).collect();
        let played: KindSet = model
            .all_kinds()
            .iter()
            .filter(|&kind| grids.is_empty() && is_played(model, kind))
            .collect();
        let mut placed = &placed(model) - &families;
        placed.extend(played.iter().map(Family::Tiles));
        Self {
            scenery: model.all_kinds().without(write_set.kinds()),
            answers: write_set.written.without(ground),
            singular: kinds(|most| most == Some(1)),
            usual: (kinds(|most| most != Some(0)) | unseen)
                .without(placed.iter().filter_map(|it| it.kind()).collect()),
            played,
            placed,
            families,
            regions,
            sketches,
        }
    }

    /// Whether every cell has a member of a family, so that none may be taken away.
    pub fn is_everywhere(&self, family: Family) -> bool {
        let grids = self.sketches.iter().flat_map(|it| &it.sheets).flat_map(|it| &it.grids);
        let mut grids = grids
            .filter(|grid| grid.squares.iter().any(|it| it.value(family).is_some()))
            .peekable();
        self.regions.contains(&family)
            || grids.peek().is_some() && grids.all(|it| it.is_covered_by(family))
    }
}

/// With the kinds that they cannot have, being older than those.
fn of_spec(model: &Arc<Model>) -> (Vec<Sketch>, KindSet) {
    let examples =
        model.examples.iter().filter_map(|it| format::sketch(model, &it.input.source()).ok());
    let mut sketches = examples.ordered_by(|it| std::cmp::Reverse(area(it))).collect_vec();
    let mut unseen = KindSet::default();
    if let Some((board, owner)) = model.shipped_board()
        && let Ok(sample) = format::sketch(model, &board)
    {
        let variants = model.sources.iter().take_while(|source| *source != owner).collect_vec();
        let is_new = |&kind: &Kind| variants.contains(&&model.kind(kind).name.source);
        unseen = model.all_kinds().iter().filter(is_new).collect();
        sketches.insert(0, sample);
    }
    sketches.retain(|sketch| sketch.sheets.iter().any(|it| *it != Default::default()));
    (sketches, unseen)
}

/// The families that `input` puts on the board by itself.
fn placed(model: &Model) -> FxHashSet<Family> {
    let mut families = FxHashSet::default();
    Step::walk(&model.input, &mut |step| match step {
        Step::Effect(Effect::Becomes { tile, .. }) if model.blank.is_some() => {
            let tile = tile.constant().filter(|&it| Some(it) != model.blank);
            families.extend(tile.map(|it| Family::Tiles(it.kind())));
        }
        Step::Effect(Effect::Mark { mark, value: Some(_), .. })
            if !model.marks[mark.index].has_own_grid() =>
        {
            families.insert(Family::Marks(mark.index));
        }
        _ => {}
    });
    families
}

/// Whether a move puts a plain tile on a board that has none yet: on a chosen cell, as when a bridge is built, or only
/// if there is none, as when a piece enters.
fn is_played(model: &Model, kind: Kind) -> bool {
    let (Members::One(tile), Some(blank)) = (&model.kind(kind).members, model.blank) else {
        return false;
    };
    let without = Inference::new(model, model.all_kinds().without(KindSet::of(kind)));
    let says_none = |test: &Expr<Condition>| {
        matches!(test.form(), Condition::Not { condition } if matches!(condition.form(),
            Condition::Some { set } if set.kinds().is_some_and(|it| it.contains(kind))))
    };
    let puts = |action: &Action| {
        let [Effect::Becomes { cells, tile: new }, ..] = &action.effects[..action.own_effects]
        else {
            return false;
        };
        let is_chosen = cells.single().is_some_and(|it| it.as_local().is_some())
            && new.constant() == Some(*tile);
        (is_chosen || action.guard.conjuncts().into_iter().any(says_none))
            && WriteSet::of_effects(&without, action, 0..1).written.contains(kind)
    };
    *tile != blank && model.actions.iter().any(puts)
}

fn area(sketch: &Sketch) -> usize {
    sketch.sheets.iter().flat_map(|it| &it.grids).map(|it| it.squares.len()).max().unwrap_or(0)
}

fn regions(grid: &Grid) -> impl Iterator<Item = Family> {
    let families = grid.squares[0].members().map(|(family, _)| family);
    families.filter(|&family| is_partition(grid, family) == Some(true))
}

/// Whether the members cut the grid into connected parts of several cells, if it has the family at all.
fn is_partition(grid: &Grid, family: Family) -> Option<bool> {
    let value = |index: usize| grid.squares[index].value(family);
    let values = (0..grid.squares.len()).map(value).unique().collect_vec();
    let parts = pieces::components(grid.geometry, |a, b| value(a) == value(b));
    let is_cut = values.len() == parts.len() && (2..=grid.squares.len() / 2).contains(&parts.len());
    (values != [None]).then(|| is_cut && !values.contains(&None))
}
