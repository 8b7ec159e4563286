//! `extends`, `replace` and `drop`: a chain of specs becomes one list of declarations.

use crate::diagnostic::{Code, Diagnostic, Result, Source, Span, closest, quoted};
use crate::syntax::ast::{Declaration, Item, Text};
use crate::syntax::parse;

use super::{BuiltIn, Loader};

/// The longest chain of `extends`.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct Merged {
    pub declarations: Vec<Declaration>,
    pub junk: Vec<Span>,
    pub sources: Vec<Source>,
    /// Some spec of the chain could not be read, so any name might be declared there.
    pub base_is_missing: bool,
}

pub fn merge(source: &Source, loader: &dyn Loader, diagnostics: &mut Vec<Diagnostic>) -> Merged {
    let (mut merged, mut layers) = (Merged::default(), Vec::new());
    let mut next = Some(source.clone());
    while let Some(source) = next.take() {
        let ast = parse(&source, diagnostics);
        merged.base_is_missing |=
            ast.junk.iter().any(|junk| junk.text().starts_with("extend") || junk.text().is_empty());
        merged.junk.extend(ast.junk);
        merged.sources.push(source);
        let mut bases = ast.declarations.iter().filter_map(|declaration| match &declaration.item {
            Item::Extends(base) => Some(base),
            _ => None,
        });
        if let Some(base) = bases.next() {
            let twice = |again: &Text| {
                duplicate("`extends`", &again.span, &base.span)
                    .help("a spec extends one other spec")
            };
            diagnostics.extend(bases.map(twice));
            next = merged.base(base, loader).map_err(|error| diagnostics.push(error)).ok();
            merged.base_is_missing |= next.is_none();
        }
        layers.push(ast.declarations);
    }
    for layer in layers.into_iter().rev() {
        merged.declarations.retain(|declaration| !matches!(declaration.item, Item::Example { .. }));
        merged.apply(layer, diagnostics);
    }
    merged
}

/// The error for something declared in two places.
pub fn duplicate(what: &str, later: &Span, earlier: &Span) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, format!("{what} is declared twice"))
        .label(later, "again here")
        .label(earlier, "first here")
}

impl Merged {
    fn base(&self, name: &Text, loader: &dyn Loader) -> Result<Source> {
        let error = |message: &str, label| {
            Diagnostic::error(Code::BadExtends, message).label(&name.span, label)
        };
        let loaded = loader.load(&name.value, &name.span.source);
        let Some(base) = loaded.map_err(|error| error.label(&name.span, "named here"))? else {
            let help = match closest(
                name.value.trim_end_matches(".rules"),
                BuiltIn::all().map(|spec| spec.1),
            ) {
                Some(known) => format!("did you mean \"{known}.rules\"?"),
                None => "name a file beside this one, or a spec from `qimen list`".into(),
            };
            return Err(
                error(&format!("there is no spec {}", quoted(&name.value)), "not found").help(help)
            );
        };
        let file = |source: &Source| {
            std::fs::canonicalize(source.name()).unwrap_or_else(|_| source.name().into())
        };
        if self.sources.iter().any(|source| file(source) == file(&base)) {
            let error = error("this spec ends up extending itself", "this leads back");
            return Err(error.help("remove one `extends` from the circle"));
        }
        if self.sources.len() > MAX_DEPTH {
            let error = Diagnostic::error(
                Code::TooLarge,
                format!("more than {MAX_DEPTH} specs extend one another"),
            );
            return Err(error.label(&name.span, "one too many").help("merge some of them"));
        }
        Ok(base)
    }

    /// Edits come first, so that the order of a file's lines does not matter.
    fn apply(&mut self, layer: Vec<Declaration>, diagnostics: &mut Vec<Diagnostic>) {
        let (drops, rest): (Vec<_>, Vec<_>) =
            layer.into_iter().partition(|line| matches!(line.item, Item::Drop(_)));
        let (replacements, additions): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|line| line.replace);
        for line in &drops {
            diagnostics.extend(self.drop_inherited(line));
        }
        for line in replacements {
            diagnostics.extend(self.replace(line));
        }
        let mut known: rustc_hash::FxHashMap<_, _> = self
            .declarations
            .iter()
            .filter_map(|line| Some((identity(line)?, place(line).clone())))
            .collect();
        for line in additions {
            match identity(&line).and_then(|identity| known.insert(identity, place(&line).clone()))
            {
                // A variant may retitle itself without `replace`.
                Some(earlier)
                    if earlier.source == line.span.source
                        || !matches!(line.item, Item::Title(_)) =>
                {
                    diagnostics.push(clash(&line, &earlier));
                }
                _ => self.declarations.push(line),
            }
        }
    }

    fn drop_inherited(&mut self, line: &Declaration) -> Option<Diagnostic> {
        let Item::Drop(keyword) = &line.item else { return None };
        if !self.declarations.iter().any(|other| is_target(other, keyword, line.name.as_ref())) {
            return self.nothing_to_edit("drop", keyword, line);
        }
        let has_look = matches!(keyword.text(), "tile" | "mark");
        self.declarations.retain(|other| {
            let is_its_look = has_look
                && matches!(other.item, Item::Look(_))
                && text(&other.name) == text(&line.name);
            !is_its_look && !is_target(other, keyword, line.name.as_ref())
        });
        None
    }

    fn replace(&mut self, line: Declaration) -> Option<Diagnostic> {
        let targeted = |other: &Declaration| is_target(other, &line.keyword, line.name.as_ref());
        let Some(position) = self.declarations.iter().position(targeted) else {
            let error = self.nothing_to_edit("replace", &line.keyword, &line);
            self.declarations.push(line);
            return error;
        };
        let earlier = &self.declarations[position];
        if earlier.span.source == line.span.source && identity(&line).is_some() {
            return Some(clash(&line, place(earlier)));
        }
        self.declarations.retain(|other| other.span.source == line.span.source || !targeted(other));
        self.declarations.insert(position, line);
        None
    }

    fn nothing_to_edit(
        &self,
        verb: &str,
        keyword: &Span,
        line: &Declaration,
    ) -> Option<Diagnostic> {
        let named =
            |other: &&Declaration| line.name.is_some() && text(&other.name) == text(&line.name);
        let siblings =
            self.declarations.iter().filter(|other| other.keyword.text() == keyword.text());
        let near = closest(text(&line.name), siblings.map(|other| text(&other.name)));
        let help = match (self.declarations.iter().find(named), near) {
            _ if self.declarations.is_empty() => {
                format!("`{verb}` edits the spec that `extends \"file\"` names")
            }
            (Some(other), _) => {
                format!("write `{verb} {} {}`", other.keyword.text(), text(&other.name))
            }
            (_, Some(near)) => format!("did you mean `{near}`?"),
            _ if verb == "drop" => "remove this line".into(),
            _ => "to add it, leave out `replace`".into(),
        };
        let what = quoted(format!("{} {}", keyword.text(), text(&line.name)).trim_end());
        let error = Diagnostic::error(Code::NothingToEdit, format!("there is no {what} to {verb}"));
        let error = error.label(line.name.as_ref().unwrap_or(keyword), "not inherited").help(help);
        (!self.base_is_missing && self.junk.is_empty()).then_some(error)
    }
}

fn text(name: &Option<Span>) -> &str {
    name.as_ref().map_or("", Span::text)
}

fn place(line: &Declaration) -> &Span {
    line.name.as_ref().unwrap_or(&line.keyword)
}

fn is_target(line: &Declaration, keyword: &Span, name: Option<&Span>) -> bool {
    line.keyword.text() == keyword.text() && name.is_none_or(|name| name.text() == text(&line.name))
}

/// The namespace and name that no two declarations may share. Some may be repeated freely.
fn identity(line: &Declaration) -> Option<(String, String)> {
    let namespace = match line.keyword.text() {
        "goal" | "never" | "example" | "extends" => return None,
        "const" | "tile" | "mark" | "var" | "let" | "layout" => "value",
        "piece" => "action",
        other => other,
    };
    Some((namespace.into(), text(&line.name).into()))
}

fn clash(line: &Declaration, earlier: &Span) -> Diagnostic {
    let help = match &line.name {
        _ if earlier.source != line.span.source => {
            format!("to change it, write `replace {}`", line.keyword.text())
        }
        Some(_) => "rename one of them, or merge the two".into(),
        None => "keep one of them".into(),
    };
    duplicate(&quoted(place(line).text()), place(line), earlier).help(help)
}
