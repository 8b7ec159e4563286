//! Lowers `players`, the lines that end a game, and the words that depend on who "I" am.

use itertools::Itertools;

use super::*;
use crate::grid::{Axis, Dir, Kind, Tile};

impl<'a> Lowerer<'a> {
    pub fn players(&mut self) {
        let declared = self
            .items()
            .find_map(|it| if let Item::Players(both) = it { Some(both) } else { None });
        let Some([first, second]) = declared.map(Vec::as_slice) else { return };
        let both = [first, second].map(|(name, forward)| Player {
            name: name.clone(),
            kinds: KindSet::default(),
            forward: forward.as_ref().map(|it| self.forward_of(it)),
            nevers: Vec::new(),
            endings: Vec::new(),
        });
        let stuck = self.scoped(|it| it.bind("stuck", Type::Truth, &first.0.start(0)));
        let turn = self.items().filter(|it| matches!(it, Item::Var { .. })).count();
        self.model.players = Some(Players { both, turn, stuck });
    }

    fn forward_of(&mut self, dir: &'a ast::Expr) -> Dir {
        let dir = self.typed::<OneDir>(dir);
        let fixed = dir.constant().filter(|&it| it != Dir::ZERO);
        if fixed.is_none() && dir.ty() != Type::Unknown {
            let error =
                Diagnostic::error(Code::WrongType, "a player's direction must be a fixed step");
            self.report(
                error.label(&dir.span, "here").help("write `up`, `down`, `left` or `right`"),
            );
        }
        fixed.unwrap_or(Dir::UP)
    }

    pub fn declare_turn(&mut self) {
        let Some(players) = &self.model.players else { return };
        let name = players[Side::First].name.start(0);
        let [low, high] = [0, Turn::LAST_CODE].map(|it| Expr::new(Number::Const(it), &name));
        let (start, range) = (low.clone(), Expr::new(Range::Ends { low, high }, &name));
        self.model.vars.push(Var { name, range, start });
    }

    /// Both players, or none for a puzzle.
    pub fn sides(&self) -> Vec<Option<Side>> {
        if self.model.is_game() { Side::BOTH.map(Some).into() } else { vec![None] }
    }

    /// Runs `inside` with this player as "me".
    pub fn playing<T>(&mut self, side: Side, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.me, side);
        let result = inside(self);
        self.me = outer;
        result
    }

    /// Lowers or refuses a line that means something else in a game than in a puzzle. Returns whether it is one.
    pub fn game_rule(&mut self, line: &'a Declaration) -> bool {
        let keyword = &line.keyword.span;
        let help = match (&line.item, self.model.is_game()) {
            (Item::Ending(Outcome::Won | Outcome::Drawn, _), false) => {
                self.needs_players(keyword, "; a puzzle for one player is won by a `goal`");
                return true;
            }
            (Item::Never(rule), true) => return self.for_both(rule, None, line),
            (Item::Ending(outcome, rule), true) => {
                return self.for_both(rule, Some(*outcome), line);
            }
            (Item::Goal(_), true) => "write `win` in place of `goal`",
            (Item::Limit(_), true) => "count the moves in a `var`, and end the game with `draw`",
            (Item::Ties(_) | Item::Clues { .. }, true) => "remove this line",
            _ => return false,
        };
        let message = format!("a game for two players has no {}", quoted(keyword.text()));
        let fix = matches!(line.item, Item::Goal(_)).then(|| Fix::replace(keyword, "win"));
        self.report(
            Diagnostic::error(Code::Misplaced, message)
                .label(keyword, "here")
                .help(help)
                .fixed_by(fix),
        );
        true
    }

    fn for_both(
        &mut self,
        rule: &'a ast::Captioned,
        outcome: Option<Outcome>,
        line: &Declaration,
    ) -> bool {
        for side in Side::BOTH {
            self.is_in_ending = outcome.is_some();
            let condition = self.playing(side, |it| it.captioned(rule, line));
            self.is_in_ending = false;
            let Some(Players { both, .. }) = &mut self.model.players else { break };
            match outcome {
                Some(outcome) => both[side as usize].endings.push((outcome, condition)),
                None => both[side as usize].nevers.push(condition),
            }
        }
        true
    }

    /// Reports a word that only a game has, unless this is one. Returns whether it is.
    pub fn needs_players(&mut self, word: &Span, more: &str) -> bool {
        if !self.model.is_game() && !self.spec.may_declare("players") {
            let message = format!("{} needs two players", quoted(word.text()));
            let error =
                Diagnostic::error(Code::Misplaced, message).label(word, "this spec has one player");
            self.report(
                error.help(format!("add a line such as `players White up, Black down`{more}")),
            );
        }
        self.model.is_game()
    }

    /// The value of a built-in name that only a game has.
    pub fn game_word(&mut self, word: &Span) -> Any {
        let Some(stuck) = self
            .needs_players(word, "")
            .then(|| self.model.players.as_ref().map(|it| it.stuck))
            .flatten()
        else {
            return Any::unknown(word);
        };
        match word.text() {
            "Own" => self.cells_of(self.me, word).into(),
            "Foe" => self.cells_of(self.me.other(), word).into(),
            "forward" => self
                .forward(word)
                .map_or(Any::unknown(word), |it| Any::from(Expr::new(OneDir::Const(it), word))),
            "attacked" => self.attacked(word),
            _ if self.is_in_ending && self.asking.is_empty() => {
                Any::local(stuck, Type::Truth, word)
            }
            _ => {
                let error = Diagnostic::error(
                    Code::Misplaced,
                    "`stuck` is known only in `win`, `lose` and `draw`, and not within `theirs`",
                );
                self.refuse(
                    error
                        .label(word, "not possible here")
                        .help("to ask whether a move is on offer, write `can(NAME)`"),
                    word,
                )
            }
        }
    }

    pub fn cells_of(&self, side: Side, span: &Span) -> Expr<Cells> {
        let kinds = self.model.players.as_ref().map(|it| it[side].kinds);
        Expr::new(Cells::Kinds(kinds.unwrap_or_default()), span)
    }

    fn forward(&mut self, user: &Span) -> Option<Dir> {
        let players = self.model.players.as_ref()?;
        let (forward, [first, second]) =
            (players[self.me].forward, players.both.each_ref().map(|it| it.name.text()));
        if forward.is_none() {
            let error = Diagnostic::error(Code::Incomplete, "a player has no forward direction")
                .label(user, "this needs it")
                .help(format!("write `players {first} up, {second} down`"));
            self.report(error);
        }
        forward
    }

    /// `rank(n)` or `rank(a..b)`.
    pub fn rank(&mut self, name: &Span, which: Any, span: &Span) -> Any {
        let Some(forward) =
            self.needs_players(name, "; or write `row`").then(|| self.forward(span)).flatten()
        else {
            return Any::unknown(span);
        };
        let axis = if forward.rows == 0 { Axis::Col } else { Axis::Row };
        let number = |form| Expr::new(form, span);
        let binary = |operator, left, right| number(Number::Binary { operator, left, right });
        let line = |rank| {
            let beyond =
                binary(Arithmetic::Add, number(Number::Side(axis)), number(Number::Const(1)));
            let number = if forward.along(axis) > 0 {
                rank
            } else {
                binary(Arithmetic::Subtract, beyond, rank)
            };
            Expr::new(Cells::Line { axis, number }, span)
        };
        if which.ty() != Type::Range {
            return Any::from(line(self.coerce(which.clone()))).written_as("rank", &[&which]);
        }
        let domain = self.coerce::<Range>(which.clone()).into();
        let (slot, rank) = self.scoped(|it| it.bind_typed("", span));
        Any::from(Expr::new(Cells::Gather { slot, domain, body: line(rank) }, span))
            .written_as("rank", &[&which])
    }

    /// `theirs(value)`.
    pub fn theirs(&mut self, name: &Span, value: &'a ast::Expr, span: &Span) -> Any {
        self.needs_players(name, "");
        let is_in_ending = std::mem::take(&mut self.is_in_ending);
        let value = self.playing(self.me.other(), |it| it.expr(value));
        self.is_in_ending = is_in_ending;
        value.clone().at(span).written_as("theirs", &[&value])
    }

    pub fn again(&mut self, word: &Span) -> Option<Effect> {
        self.needs_players(word, "");
        let turn = Turn { mover: self.me, is_begun: true };
        Some(Effect::Assign {
            var: self.model.players.as_ref()?.turn,
            value: Expr::new(Number::Const(turn.code()), word),
        })
    }

    /// The kinds that a tile's name stands for.
    pub fn kinds_named(&self, kind: Kind) -> KindSet {
        self.model.pair(kind).map_or(KindSet::of(kind), KindSet::from_iter)
    }

    /// Of each tile whose two kinds are both among some, only this player's.
    pub fn only_of(&self, side: Side, kinds: KindSet) -> KindSet {
        let is_kept = |&kind: &Kind| {
            self.model.pair(kind).is_none_or(|pair| {
                pair[side as usize] == kind || !kinds.contains(pair[side as usize])
            })
        };
        kinds.iter().filter(is_kept).collect()
    }

    /// A tile of the same kind that is this player's. A tile without `vs` stays as it is.
    pub fn given_to(&self, side: Side, tile: Expr<OneTile>) -> Expr<OneTile> {
        let (span, others) =
            (&tile.span, self.cells_of(side.other(), &tile.span).kinds().unwrap_or_default());
        let twin = |kind| self.model.pair(kind).map_or(kind, |pair| pair[side as usize]);
        let changed = others.iter().fold(tile.clone(), |otherwise, kind| {
            let then = match self.model.kind(twin(kind)).members {
                Members::One(own) => OneTile::Const(own),
                _ => OneTile::Member {
                    kind: twin(kind),
                    value: Expr::new(Number::ValueOf { tile: tile.clone() }, span),
                },
            };
            let test =
                Expr::new(Condition::KindIn { tile: tile.clone(), kinds: KindSet::of(kind) }, span);
            Expr::choice(Choice { test, then: Expr::new(then, span), otherwise }, span)
        });
        if others.is_empty() { tile } else { changed.written_as("", &[&tile.into()]) }
    }

    /// The cells that hold a tile, whichever player has it.
    pub fn holding(&self, tile: &Expr<OneTile>) -> Expr<Cells> {
        let holding = |own| Expr::new(Cells::Holding { tile: own }, &tile.span);
        if self.model.kinds.iter().all(|it| it.side.is_none()) {
            return holding(tile.clone());
        }
        let [left, right] = Side::BOTH.map(|side| holding(self.given_to(side, tile.clone())));
        Expr::new(Cells::Union { left, right }, &tile.span)
            .written_as("holding", &[&tile.clone().into()])
    }

    /// Each tile that has a glyph, spelt in lower case.
    pub fn lower_case(&self) -> Vec<(Value, String)> {
        let tiles = self.model.glyphs.iter().map(|it| it.tile).unique();
        tiles
            .map(|tile: Tile| (Value::Tile(tile), self.model.glyph(tile, &[]).to_lowercase()))
            .collect()
    }
}
