//! Painting, resizing and generating a board. Each gives the text of a new input.

use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::diagnostic::{Result, Source};
use crate::engine::{Game, Puzzle};
use crate::format::{self, Family, Sketch};
use crate::generate::{Canvas, GeneratedInput, Generator, Order, Rng, Scale, Status};
use crate::grid::{Axis, Cell, Dir, Tile};
use crate::model::{Marking, Model, Node, Read};
use crate::solve::{Options, Portfolio};
use crate::view::svg::swatch;
use crate::view::{Looks, Thing};

use super::Reply;
use super::failure::Failure;
use super::frame::{stage, window_at};
use super::project::Project;

/// The first board that can be solved is often won already.
const FEW: usize = 24;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Request {
    Generate {
        project: Project,
        case: usize,
        options: GenerateOptions,
    },
    /// The start of a case from one cell on, with what it may be painted with.
    Survey {
        project: Project,
        case: usize,
        corner: Cell,
    },
    Edit {
        project: Project,
        case: usize,
        edit: Edit,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GenerateOptions {
    condition: String,
    /// Whether to start from the project's board.
    is_alike: bool,
    /// The per cent of the usual work that goes into making it hard. With 0, it is the best of a few.
    effort: u64,
    seed: u64,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Edit {
    /// A brush is a place among the paints, and a value.
    Paint {
        target: Option<String>,
        cells: Vec<Cell>,
        /// For a brush of edges: each cell with one of its sides.
        #[serde(default)]
        sides: Vec<(Cell, Dir)>,
        brush: Option<(usize, i64)>,
    },
    /// So many more, or fewer.
    Rows {
        by: i32,
    },
    Cols {
        by: i32,
    },
}

impl Request {
    pub fn answer(self, on_progress: fn(u64)) -> Reply {
        match self {
            Self::Generate { project, case, options } => {
                options.generate(&project, case, on_progress)
            }
            Self::Edit { project, case, edit } => on_canvas(&project, case, |canvas, puzzle| {
                let edited = edit.apply(canvas, puzzle)?;
                Ok(format::revise(&puzzle.model, &project.source(), &edited).into())
            }),
            Self::Survey { project, case, corner } => {
                on_canvas(&project, case, |canvas, puzzle| Ok(survey(canvas, puzzle, corner)))
            }
        }
    }
}

impl GenerateOptions {
    /// A new level comes after the others, where the format has room for it. The reply has its place.
    fn generate(self, project: &Project, case: usize, on_progress: fn(u64)) -> Reply {
        let (model, portfolio, options) =
            (project.model(&[])?, Portfolio::default(), Options::default());
        let generator = Generator::new(&model, None, &portfolio, &options);
        let old = format::sketch(&model, &project.source()).ok();
        let level = old.as_ref().map(|Sketch { sheets }| {
            let own = Sketch {
                sheets: sheets[..1].iter().chain(sheets.get(case + 1)).cloned().collect(),
            };
            generator.merged([&own].into_iter()).unwrap_or(own)
        });
        let new = self.like(project, level.map(|it| (case, it)), on_progress)?;
        let (board, cases) =
            match old.and_then(|old| generator.merged([&old, &new.sketch].into_iter())) {
                Some(all) => (generator.written(&all)?, all.sheets.len() - 1),
                None => (new.text, 1),
            };
        Ok(json!({ "board": format::revise(&model, &project.source(), &board), "case": cases - 1 }))
    }

    /// It has the size of the level on show, unless the rules cannot read that, or the condition speaks of the size or of the
    /// input's values.
    fn like(
        &self,
        project: &Project,
        level: Option<(usize, Sketch)>,
        on_progress: fn(u64),
    ) -> Result<GeneratedInput, Failure> {
        let condition = Some(self.condition.trim()).filter(|it| !it.is_empty());
        let mut conditions = Vec::from_iter(condition.map(|it| Source::new("condition", it)));
        let model = project.model(&conditions)?;
        let is_size = |read: Read| matches!(read, Read::Size | Read::Input(_));
        let (case, level) = match level {
            Some((_, level)) if self.is_alike => {
                return self.find(&model, project, Some(level), on_progress);
            }
            Some(level) if !model.query.conditions.iter().any(|it| it.reads(&is_size)) => level,
            _ => return self.find(&model, project, None, on_progress),
        };
        let puzzle = project.case(case)?;
        let size = format!("rows == {} and cols == {}", puzzle.rows(), puzzle.cols());
        conditions.push(Source::new("size", size));
        // What is read outside the cases must suit the levels that are there.
        for ((input, _), values) in level.sheets[0].values.iter().filter(|_| level.sheets.len() > 1)
        {
            let is_number = puzzle.inputs[*input].is_some_and(|it| it.as_number().is_some());
            let same = || format!("{} == {}", model.inputs[*input].text(), values[0]);
            conditions.extend(
                (is_number && !model.words.contains_key(input))
                    .then(|| Source::new("levels", same())),
            );
        }
        match self.find(&project.model(&conditions)?, project, None, on_progress) {
            // With no grid, the size may be all that can differ.
            Err(_) if level.sheets.iter().all(|it| it.grids.is_empty()) => {
                self.find(&model, project, None, on_progress)
            }
            found => found,
        }
    }

    fn find(
        &self,
        model: &Arc<Model>,
        project: &Project,
        like: Option<Sketch>,
        on_progress: fn(u64),
    ) -> Result<GeneratedInput, Failure> {
        // A board to play has one case, and is not the largest that the spec allows.
        let scale = if like.is_some() { Scale::Same } else { Scale::Usual { growth: 0 } };
        let (portfolio, options) = (Portfolio::default(), Options::default());
        let generator = Generator::new(model, like, &portfolio, &options);
        let is_free = model.query.conditions.iter().all(|it| !it.uses(model.query.solvable));
        let excluded = [project.board.clone()].into_iter().collect();
        let any =
            Order { scale, is_solvable: is_free.then_some(true), excluded, ..generator.order() };
        // Where there is one solution, a longer plan is no harder.
        let (budget, effort) =
            (any.budget / 100 * self.effort.max(1), (self.effort == 0).then_some(FEW));
        let hard = Order { budget, effort, ..any.clone().hardest() };
        let hard = Some(hard).filter(|_| model.unique.is_none());
        let (mut rng, report) =
            (Rng::new(self.seed), |status: &Status| on_progress(status.candidates as u64));
        let found = hard.and_then(|order| generator.find(&order, &mut rng, &report).ok());
        let found = found.map_or_else(|| generator.find(&any, &mut rng, &report), Ok);
        found.map_err(|status| Failure::plain(status.shortfall()))
    }
}

fn on_canvas(
    project: &Project,
    case: usize,
    work: impl FnOnce(&Canvas, &Puzzle) -> Reply,
) -> Reply {
    let (puzzle, portfolio, options) =
        (&project.case(case)?, Portfolio::default(), Options::default());
    let generator = Generator::new(&puzzle.model, None, &portfolio, &options);
    let sketch = format::sketch(&puzzle.model, &project.source())?;
    work(&Canvas::new(&generator, &sketch, case)?, puzzle)
}

impl Edit {
    fn apply(self, canvas: &Canvas, puzzle: &Puzzle) -> Result<String> {
        let model = &puzzle.model;
        let resized = |axis, side, by: i32| {
            let count = puzzle.geometry().side(axis).saturating_add(by);
            let advice = format!("generate a new board, with the condition `{side} == {count}`");
            canvas.resized(axis, count.max(1)).map_err(|error| error.help(advice))
        };
        match self {
            Self::Paint { target, cells, sides, brush } => {
                let named =
                    model.grids.iter().position(|it| Some(it.name.text()) == target.as_deref());
                let member = brush
                    .and_then(|(place, value)| Some((canvas.paints().get(place)?.family, value)));

                if sides.is_empty() {
                    canvas.painted(named, &cells, member)
                } else {
                    canvas.ruled(&sides, member)
                }
            }
            Self::Rows { by } => resized(Axis::Row, "rows", by),
            Self::Cols { by } => resized(Axis::Col, "cols", by),
        }
    }
}

fn survey(canvas: &Canvas, puzzle: &Puzzle, corner: Cell) -> Value {
    let (looks, model) = (Looks::new(puzzle), &puzzle.model);
    let brush = |family, value| {
        let (name, thing) = match family {
            Family::Tiles(kind) => {
                (model.tile_name(Tile::new(kind, value)), Thing::Tile(Tile::new(kind, value)))
            }
            Family::Marks(mark) => {
                (model.marks[mark].member_name(value), Thing::Mark(Marking { mark, value }))
            }
        };
        json!({ "name": name, "value": value, "drawing": swatch(&looks, thing) })
    };
    let paints = canvas.paints().into_iter().map(|paint| {
        let name = match paint.family {
            Family::Tiles(kind) => &model.kind(kind).name,
            Family::Marks(mark) => &model.marks[mark].name,
        };
        json!({
            "name": name.text(),
            "isEdge": matches!(paint.family, Family::Marks(mark) if model.marks[mark].side().is_some()),
            "brushes": paint.offered.iter().map(|&value| brush(paint.family, value)).collect_vec(),
            "range": paint.range.map(|it| it.into_inner()),
        })
    });
    json!({
        "stage": stage(&looks, &Game::new(puzzle), window_at(puzzle, corner)),
        "paints": paints.collect_vec(),
        "isResizable": ([Axis::Row, Axis::Col].map(|axis| canvas.is_resizable(axis))),
    })
}
