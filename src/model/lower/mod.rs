//! Binds names, checks types, and builds the `Model`.
//!
//! After a mistake an expression has the type `Unknown`, of which nothing more is said, so one
//! pass reports every independent mistake.

mod call;
mod coercion;
mod comparison;
mod completeness;
mod definition;
mod edges;
mod effect;
mod example;
mod expression;
mod input;
mod look;
mod marks;
mod moves;
mod name;
mod offers;
mod operator;
mod output;
mod pattern;
mod planes;
mod players;
mod query;
mod ranking;
mod reaction;
mod report;
mod runs;
mod steps;
mod tiles;
mod unknown;
mod words;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inheritance::Merged;
use super::*;
use crate::diagnostic::{Code, Diagnostic, Findings, Fix, Span, closest, one_of, quoted};
use crate::grid::KindSet;
use crate::syntax::ast::{self, Declaration, Item};
pub use call::function_names;
pub use expression::FIELDS;
pub use name::BUILT_IN;
use name::{Global, Local};
use reaction::Reaction;

struct Lowerer<'a> {
    spec: &'a Merged,
    settings: &'a [(String, i64)],
    findings: &'a mut Findings,
    warnings: Findings,
    /// Only an editor wants them.
    uses: Option<&'a mut FxHashSet<Use>>,
    model: Model,
    globals: FxHashMap<&'a str, (Global<'a>, &'a Span)>,
    all_kinds: KindSet,
    wraps: bool,
    /// In a game, who "I" am.
    me: Side,
    /// Each `attacked` and `can` that is being written out, with the player whose moves it asks about.
    asking: Vec<(Span, Side)>,
    /// Whether `stuck` is known.
    is_in_ending: bool,
    reactions: Vec<Reaction<'a>>,
    /// The lines of `output`, by keyword and action.
    wordings: FxHashMap<(&'a str, Option<&'a str>), &'a ast::Wording>,
    /// Every name that some move binds.
    move_names: FxHashSet<&'a str>,
    /// Where each name was declared that an expression has used, and each local that one should.
    used: FxHashSet<Span>,
    declared_locals: FxHashSet<Span>,
    locals: Vec<Local>,
    /// Where in `locals` the `let` being expanded starts.
    frame: usize,
    /// Where each `let` that is being expanded is used, the outermost first.
    expanding: Vec<Span>,
    /// The `let`s that are known to be defined by themselves.
    recursive: FxHashSet<String>,
    /// The action for which a shared reaction or template is being lowered.
    applying_to: Option<Span>,
    is_in_template: bool,
    is_in_input: bool,
    /// Whether the expression at hand is about a whole plan.
    sees_plan: bool,

    /// Roughly how many operations have been built, and how deep the one at hand is.
    work: usize,
    depth: u32,
    /// What a `move` in the effects at hand may trigger.
    triggers: Vec<(usize, Expr<Cells>)>,
    /// By input: the words that have yet to be lowered.
    word_tables: FxHashMap<usize, &'a [(ast::Expr, ast::Text)]>,
    /// The sums over cases in the `require` at hand, where those are allowed.
    totals: Option<Vec<(usize, Expr<Number>)>>,
}

pub fn lower(
    spec: &Merged,
    settings: &[(String, i64)],
    conditions: &[ast::Expr],
    findings: &mut Findings,
    uses: Option<&mut FxHashSet<Use>>,
) -> Model {
    let mut lowerer = Lowerer {
        spec,
        settings,
        findings,
        warnings: Findings::default(),
        uses,
        model: Model {
            locals: Slot::OF_ANSWERS.map(|(name, _)| name.into()).into(),
            ..Model::default()
        },
        globals: FxHashMap::default(),
        all_kinds: KindSet::default(),
        wraps: false,
        me: Side::First,
        asking: Vec::new(),
        is_in_ending: false,
        reactions: Vec::new(),
        wordings: FxHashMap::default(),
        move_names: FxHashSet::default(),
        used: FxHashSet::default(),
        declared_locals: FxHashSet::default(),
        recursive: FxHashSet::default(),
        applying_to: None,
        is_in_template: false,
        is_in_input: false,
        sees_plan: false,
        locals: Vec::new(),
        frame: 0,
        expanding: Vec::new(),

        work: 0,
        depth: 0,
        triggers: Vec::new(),
        word_tables: FxHashMap::default(),
        totals: None,
    };
    lowerer.declare_globals();
    lowerer.players();
    lowerer.tiles();
    spec.declarations.iter().for_each(|declaration| lowerer.declaration(declaration));
    lowerer.declare_turn();
    lowerer.input();
    lowerer.gather_wordings();
    lowerer.actions();
    lowerer.ranking();
    lowerer.output();
    lowerer.query(conditions);
    lowerer.edge_planes();
    lowerer.looks();
    lowerer.check_unused_definitions();
    lowerer.check_settings();
    lowerer.check_complete();
    lowerer.warn_of_unused_names();
    Model {
        warnings: lowerer.warnings.into_iter().collect(),
        sources: spec.sources.clone(),
        ..lowerer.model
    }
}

impl<'a> Lowerer<'a> {
    fn items(&self) -> impl Iterator<Item = &'a Item> + use<'a> {
        self.spec.declarations.iter().map(|declaration| &declaration.item)
    }

    /// Each declaration that has a name.
    fn named_items(&self) -> impl Iterator<Item = (&'a Span, &'a Item)> + use<'a> {
        self.spec
            .declarations
            .iter()
            .filter_map(|declaration| Some((declaration.name.as_ref()?, &declaration.item)))
    }

    fn declaration(&mut self, declaration: &'a Declaration) {
        self.model.wordings.extend(declaration.wording.iter().map(|text| Wording {
            keyword: declaration.keyword.value.clone(),
            span: declaration.span.clone(),
            text: text.clone(),
        }));
        if self.game_rule(declaration) {
            return;
        }
        match (&declaration.item, &declaration.name) {
            (Item::Title(title), _) => self.model.title = Some(title.value.clone()),
            (Item::Board { size: Some(size), wrapping, .. }, _) => {
                let [rows, cols] = size.each_ref().map(|side| self.side(side));
                self.model.size = Some(Size { rows, cols, wrapping: *wrapping });
            }
            (Item::Var { range, start }, Some(name)) => {
                let range = self.typed(range);
                let start = self.typed(start);
                self.model.vars.push(Var { name: name.clone(), range, start });
            }
            (Item::Goal(goal), _) => {
                let goal = self.captioned(goal, declaration);
                self.model.goals.push(goal);
            }
            (Item::Never(never) | Item::Ending(_, never), _) => {
                let never = self.captioned(never, declaration);
                self.model.losses.extend(
                    matches!(declaration.item, Item::Ending(..)).then(|| never.span.clone()),
                );
                self.model.nevers.push(never);
            }
            (Item::Limit(limit), _) => self.model.limit = Some(self.typed(limit)),
            (Item::Unique, _) => self.model.unique = Some(declaration.span.clone()),
            (Item::Example { title, input, play, expect }, _) => {
                self.example(title, [input, play], expect)
            }
            _ => {}
        }
    }

    fn captioned(
        &mut self,
        line: &'a ast::Captioned,
        declaration: &Declaration,
    ) -> Expr<Condition> {
        let condition = self.typed(&line.condition);
        let wording =
            declaration.wording.as_ref().map(|it| it.trim_end_matches('.').replace('\n', " "));
        let caption = line.words.as_ref().map(|it| it.value.clone()).or(wording);
        self.model.captions.extend(caption.map(|it| (condition.span.clone(), it)));
        condition
    }

    fn side(&mut self, side: &'a ast::Expr) -> Expr<Number> {
        let side = self.fixed(side, "a board's size");
        if !side.reads(&|read| read == Read::Size) {
            return side;
        }
        let error = Diagnostic::error(Code::Recursive, "the board's size is defined by itself")
            .label(&side.span, "`rows` and `cols` come from this line")
            .help("put `read rows, cols` in `input`, or leave this line out");
        self.fail(error, &side.span)
    }

    /// An expression that is needed before there is a board.
    fn fixed<F: Typed>(&mut self, expr: &'a ast::Expr, what: &str) -> Expr<F> {
        let expr = self.typed::<F>(expr);
        if !expr.reads(&|read| !matches!(read, Read::Input(_) | Read::Size)) {
            return expr;
        }
        let message = format!("{what} cannot depend on what is on the board");
        let error = Diagnostic::error(Code::Misplaced, message)
            .label(&expr.span, "this needs the board")
            .help("use numbers, constants and values from `read`");
        self.fail(error, &expr.span)
    }
}
