//! What to say of a name that means nothing.

use super::call::signature;
use super::name::BOUND_BY_MOVES;
use super::*;
use crate::syntax::words;

/// For each sort of name, what people call things elsewhere, and what a spec calls them.
const SYNONYMS: &[(&str, &str, &str)] = &[
    ("name", "north", "up"),
    ("name", "south", "down"),
    ("name", "west", "left"),
    ("name", "east", "right"),
    ("name", "horizontal horizontally", "left | right"),
    ("name", "vertical vertically", "up | down"),
    ("name", "straight adjacent cardinal orthogonally neighbours neighbors", "orthogonal"),
    ("name", "knight horse", "symmetric(1, 2)"),
    ("name", "rook", "orthogonal"),
    ("name", "bishop", "diagonal"),
    ("name", "king queen", "around"),
    ("name", "width columns", "cols"),
    ("name", "height", "rows"),
    ("name", "everywhere grid", "cells"),
    ("function", "len length size number", "count"),
    ("function", "col", "column"),
    ("function", "cell pos position", "at"),
    ("function", "sum", "total"),
    ("field", "x c column", "col"),
    ("field", "y r", "row"),
    ("field", "type kind content", "tile"),
];

impl<'a> Lowerer<'a> {
    pub fn unknown_value(&mut self, span: &Span) -> Any {
        let name = span.text();
        if let Some(help) = self.why_not_here(name) {
            self.unknown("name", span, [], &help);
            return Any::unknown(span);
        }
        let locals: Vec<_> = self.locals.iter().map(|local| local.name.clone()).collect();
        let others: Vec<_> = self.globals.keys().copied().chain(BUILT_IN).collect();
        let holes = if self.is_in_template { &Template::PLAN_HOLES[..] } else { &[] };
        let known = locals.iter().map(String::as_str).chain(others).chain(holes.iter().copied());
        let help = match name.starts_with(char::is_uppercase) {
            true => format!("declare it, for example with `tile {name} \"?\"` or `mark {name}`"),
            false => format!("declare it with `let {name} = …`, or put `read {name}` in `input`"),
        };
        let short = "declare it with `tile`, `mark`, `let` or `read`";
        self.unknown("name", span, known, if name.len() <= 20 { &help } else { short });
        Any::unknown(span)
    }

    /// The help for a name that has a meaning, but somewhere else.
    fn why_not_here(&self, name: &str) -> Option<String> {
        let help = match name {
            "body" => "`body` is the body of the moving cell; elsewhere write `body(cell)`",
            "became" => {
                "`became` is known on a line of a piece that has `becoming`, and in `move` of `output`"
            }
            "captured" => "`captured` is known in a `reaction … after capture of …`",
            "up" | "down" | "diagonal" => {
                "on a hex board write `left`, `right`, `upleft`, `upright`, `downleft` or `downright`"
            }
            "upleft" | "upright" | "downleft" | "downright" => {
                "only a `board hex` has this; on squares, add two directions: `up + left`"
            }
            "true" | "false" => {
                "a condition is a test, such as `1 == 1`; for a flag, use `var f in 0..1 = 0`"
            }
            "_" => "`_` stands for any cell in a pattern; elsewhere write `cells`",
            "moves" | "steps" if self.sees_plan && !self.is_in_template => {
                "the number of moves is `length`"
            }
            "length" | "cost" | "moves" if self.is_in_template => {
                "it is known only in the `solved` template"
            }
            "length" | "cost" => {
                "a whole plan has this, so it is known only in `minimize`, `maximize` and `solved`"
            }
            "moves" => "to bound the number of moves, write a line such as `limit 20`",
            _ if self.move_names.contains(name) => return Some(self.not_a_parameter(name)),
            _ => {
                let parameters = signature(name)?.join(", ");
                return Some(format!("it is a function: write `{name}({parameters})`"));
            }
        };
        Some(help.into())
    }

    fn not_a_parameter(&self, name: &str) -> String {
        let locals = self.locals.iter().filter(|local| !local.name.is_empty()).take(8);
        let bound = one_of(
            locals
                .filter(|local| !Template::PLAN_HOLES.contains(&&*local.name))
                .map(|local| quoted(&local.name)),
        );
        let lacks = |action: &Span| format!("{} has no {}", quoted(action.text()), quoted(name));
        match &self.applying_to {
            Some(action) if self.is_in_template => {
                format!(
                    "{}; give it a template of its own: `move {} \"…\"`",
                    lacks(action),
                    action.text()
                )
            }
            Some(action) => {
                lacks(action) + ", and a reaction or a `ties by` sees only what every move has"
            }
            None if name == "to" && self.local("dir").is_some() && self.local("from").is_some() => {
                "`to` is not chosen yet; test it in an `if` at the end of the line".into()
            }
            None if bound.is_empty() && BOUND_BY_MOVES.contains(&name) => {
                "only piece lines and patterns have `from`, `to` and `dir`".into()
            }
            None if bound.is_empty() => {
                "it is a parameter, and is known only within its action".into()
            }
            None => format!("it belongs to other moves; here, use {bound}"),
        }
    }

    pub fn unknown_function(&mut self, name: &Span) {
        let is_function = |global: &Global| matches!(global, Global::Let([_, ..], _));
        let own = self.globals.iter().filter(|(_, global)| is_function(&global.0));
        let mut known: Vec<&str> = function_names().collect();
        known.extend(own.map(|(name, _)| *name));
        let text = name.text();
        if self.globals.contains_key(text) || self.local(text).is_some() || BUILT_IN.contains(&text)
        {
            let message = format!("{} takes no arguments", quoted(text));
            let error = Diagnostic::error(Code::WrongArguments, message)
                .label(name, "not a function")
                .help("remove the brackets; if they start something else, put a space before them");
            return self.report(error);
        }
        self.unknown("function", name, known, "define it with `let name(x) = …`");
    }

    pub fn unknown_action<'k>(&mut self, name: &Span, known: impl Iterator<Item = &'k str>) {
        self.unknown("action", name, known, "name a `piece` or an `action`");
    }

    /// Reports an unknown name, unless a line that did not parse may have declared it.
    pub fn unknown<'k>(
        &mut self,
        sort: &str,
        name: &Span,
        known: impl IntoIterator<Item = &'k str>,
        help: &str,
    ) {
        let text = name.text();
        self.work += self.globals.len() + self.spec.removed.len();
        if self.spec.may_name(text) || !self.spend(0, name) {
            return;
        }
        let error =
            Diagnostic::error(Code::UnknownName, format!("unknown {sort} {}", quoted(text)))
                .label(name, "not known here");
        if let Some(edit) = self.remover(text) {
            let help = "keep it, or also `replace` or `drop` what uses it";
            return self.findings.push(error.label(edit, "this removes it").help(help));
        }
        let synonym = SYNONYMS
            .iter()
            .find(|entry| entry.0 == sort && entry.1.split(' ').any(|word| word == text));
        let near = closest(text, known.into_iter().filter(|known| *known != text));
        let meant = synonym.map(|entry| entry.2).or(near);
        let misspelt =
            near.filter(|_| synonym.is_none()).and_then(|it| self.unused_declaration(it));
        let renaming = misspelt
            .map(|it| Fix::replace(it, text).titled(format!("Declare it as {}", quoted(text))));
        if let Some(declared) = misspelt.filter(|_| self.mentions(text) > 1) {
            let help = format!("did you mean to declare {} as `{text}`?", quoted(declared.text()));
            return self.report(error.help(help).fixed_by(renaming));
        }
        let help = meant.map_or(help.into(), |meant| format!("did you mean `{meant}`?"));
        self.report(
            error
                .help(help)
                .fixed_by(meant.map(|meant| respelling(name, meant)))
                .fixed_by(renaming),
        );
    }

    /// Where a name is declared, if nothing uses it.
    fn unused_declaration(&self, name: &str) -> Option<&'a Span> {
        let mut names = self.spec.declarations.iter().filter_map(|it| it.name.as_ref());
        names.find(|it| it.text() == name).filter(|_| self.mentions(name) == 1)
    }

    fn mentions(&self, name: &str) -> usize {
        let lines = self.spec.declarations.iter().flat_map(|it| words(it.span.text()));
        lines.filter(|it| *it == name).count()
    }

    /// The `drop` or `replace` that took a name away.
    fn remover(&self, name: &str) -> Option<&'a Span> {
        let declares = |line: &Declaration| match (&line.item, &line.name) {
            (Item::Input(_), _) => words(line.span.text()).any(|word| word == name),
            (Item::Piece { .. } | Item::Look(..), _) => false,
            (_, declared) => declared.as_ref().is_some_and(|declared| declared.text() == name),
        };
        self.spec.removed.iter().find(|(line, _)| declares(line)).map(|(_, edit)| edit)
    }
}

/// A union gets brackets if an operator beside it binds more tightly.
fn respelling(name: &Span, meant: &str) -> Fix {
    const TIGHTER: [char; 6] = ['+', '-', '*', '/', '&', '~'];
    let (text, range) = (name.source.text(), name.range());
    let is_operand = text[..range.start].trim_end().ends_with(TIGHTER)
        || text[range.end..].trim_start_matches(' ').starts_with(TIGHTER);
    Fix::replace(
        name,
        if is_operand && meant.contains('|') { format!("({meant})") } else { meant.into() },
    )
}
