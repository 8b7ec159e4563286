//! `extends`, `replace` and `drop`: a chain of specs becomes one list of declarations.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Diagnostic, Findings, Fix, Result, Source, Span, closest, quoted};
use crate::syntax::ast::{Ast, Declaration, Item, Text};
use crate::syntax::{starts_declaration, words};

use super::loader::{BuiltIn, Files, find_base};

/// The longest chain of `extends`.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct Merged {
    pub declarations: Vec<Declaration>,
    pub sources: Vec<Source>,
    /// What a variant has taken away, each with the `drop` or `replace` that did it.
    pub removed: Vec<(Declaration, Span)>,
    /// The words of the lines that did not parse.
    pub lost_words: FxHashSet<String>,
    /// Some such line stands outside every block, and does not say what it declares.
    has_nameless_junk: bool,
    /// Some spec of the chain could not be read, so anything might be declared there.
    base_is_missing: bool,
}

/// `parse` is called for each spec of the chain.
pub fn merge(
    source: &Source,
    files: &dyn Files,
    findings: &mut Findings,
    mut parse: impl FnMut(&Source, &mut Findings) -> Ast,
) -> Merged {
    let (mut merged, mut layers) = (Merged::default(), Vec::new());
    let mut next = Some(source.clone());
    while let Some(source) = next.take() {
        let ast = parse(&source, findings);
        merged.base_is_missing |= ast.is_unread;
        ast.junk.iter().for_each(|junk| merged.lose(junk));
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
            findings.extend(bases.map(twice));
            next = merged.base(base, files).map_err(|error| findings.push(error)).ok();
            merged.base_is_missing |= next.is_none();
        }
        layers.push(ast.declarations);
    }
    for layer in layers.into_iter().rev() {
        merged.declarations.retain(|declaration| !matches!(declaration.item, Item::Example { .. }));
        merged.apply(layer, findings);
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
    fn lose(&mut self, junk: &Span) {
        let before = &junk.source.text()[..junk.range().start];
        let keyword = words(junk.text()).next().unwrap_or_default();
        self.base_is_missing |= keyword.starts_with("extend");
        self.has_nameless_junk |= !before.ends_with([' ', '\t']) && !starts_declaration(keyword);
        self.lost_words.extend(words(junk.text()).map(String::from));
    }

    /// Whether text that could not be read may declare this name, which is then not missed.
    pub fn may_name(&self, name: &str) -> bool {
        self.base_is_missing || self.lost_words.contains(name)
    }

    /// The same, for a declaration with this keyword.
    pub fn may_declare(&self, keyword: &str) -> bool {
        self.has_nameless_junk || self.may_name(keyword)
    }

    /// Takes the text that could not be read to declare nothing.
    pub fn forget_junk(&mut self) {
        self.lost_words.clear();
        (self.has_nameless_junk, self.base_is_missing) = (false, false);
    }

    fn base(&self, name: &Text, files: &dyn Files) -> Result<Source> {
        let error = |message: &str, label| {
            Diagnostic::error(Code::BadExtends, message).label(&name.span, label)
        };
        let loaded = find_base(&name.value, &name.span.source, files);
        let Some(base) = loaded.map_err(|error| error.label(&name.span, "named here"))? else {
            let near =
                closest(name.value.trim_end_matches(".rules"), BuiltIn::all().map(|spec| spec.1));
            let near = near.map(|known| format!("\"{known}.rules\""));
            let error = error(&format!("there is no spec {}", quoted(&name.value)), "not found");
            return Err(match near {
                Some(near) => error
                    .help(format!("did you mean {near}?"))
                    .fixed_by([Fix::replace(&name.span, near)]),
                None => error
                    .help("name a file beside this one, or a spec from `qimen list`")
                    .on_page("name a spec from the gallery"),
            });
        };
        let file = |source: &Source| files.canonical(Path::new(source.name()));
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
    fn apply(&mut self, layer: Vec<Declaration>, findings: &mut Findings) {
        let (drops, rest): (Vec<_>, Vec<_>) =
            layer.into_iter().partition(|line| matches!(line.item, Item::Drop(_)));
        let (replacements, additions): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|line| line.replace);
        let edited = self.removed.len();
        for line in &additions {
            self.remove(line, |other| restyles(line, other));
        }
        findings.extend(drops.iter().filter_map(|line| self.drop_inherited(line)));
        findings.extend(replacements.into_iter().filter_map(|line| self.replace(line)));
        self.declarations.retain(|line| !is_stale_spare(line, &self.removed[edited..]));
        let entry = |line| Some((identity(line)?, place(line).clone()));
        let mut known: FxHashMap<_, _> = self.declarations.iter().filter_map(entry).collect();
        for line in additions {
            let earlier = identity(&line).and_then(|it| known.insert(it, place(&line).clone()));
            // A variant may retitle itself without `replace`.
            let is_title = matches!(line.item, Item::Title(_));
            match earlier.filter(|it| !is_title || it.source == line.span.source) {
                Some(earlier) => findings.push(clash(&line, &earlier)),
                None => self.declarations.push(line),
            }
        }
    }

    fn drop_inherited(&mut self, line: &Declaration) -> Option<Diagnostic> {
        let Item::Drop(keyword) = &line.item else { return None };
        let targeted = |other: &Declaration| is_target(other, &keyword.value, line.name.as_ref());
        if !self.declarations.iter().any(targeted) {
            return self.nothing_to_edit("drop", &keyword.value, line);
        }
        self.remove(line, targeted);
        None
    }

    fn replace(&mut self, line: Declaration) -> Option<Diagnostic> {
        let keyword = line.keyword.value.as_str();
        let name = line.name.as_ref();
        let targeted = |other: &Declaration| is_target(other, keyword, name);
        let Some(position) = self.declarations.iter().position(targeted) else {
            let error = self.nothing_to_edit("replace", keyword, &line);
            if self.misspelt(keyword, &line).is_some() {
                self.lost_words.insert(text(&line.name).into());
                return error;
            }
            let namesake = identity(&line);
            // A piece is named after its tile, which the name of an action is not.
            if keyword == "piece" && self.declarations.iter().any(|it| identity(it) == namesake) {
                return error;
            }
            // It takes the place of any namesake, so that no clash is reported as well.
            self.remove(&line, |other| namesake.is_some() && identity(other) == namesake);
            self.declarations.push(line);
            return error;
        };
        let earlier = &self.declarations[position];
        if earlier.span.source == line.span.source && identity(&line).is_some() {
            return Some(clash(&line, place(earlier)));
        }
        self.remove(&line, |other| other.span.source != line.span.source && targeted(other));
        // Lines that take the place of several keep their own order.
        let last = self.declarations.iter().rposition(targeted);
        self.declarations.insert(last.map_or(position, |last| last + 1), line);
        None
    }

    fn remove(&mut self, edit: &Declaration, is_removed: impl Fn(&Declaration) -> bool) {
        let removed = self.declarations.extract_if(.., |line| is_removed(line));
        self.removed.extend(removed.map(|line| (line, edit.keyword.span.to(place(edit)))));
    }

    /// The inherited name that a line may have meant.
    fn misspelt(&self, keyword: &str, line: &Declaration) -> Option<&str> {
        let siblings = self.declarations.iter().filter(|other| other.keyword.value == keyword);
        closest(text(&line.name), siblings.map(|other| text(&other.name)))
    }

    fn nothing_to_edit(&self, verb: &str, keyword: &str, line: &Declaration) -> Option<Diagnostic> {
        let is_named =
            |other: &&Declaration| line.name.is_some() && text(&other.name) == text(&line.name);
        // A piece shares its name with its tile.
        let is_move = |other: &&Declaration| keyword == "action" && other.keyword.value == "piece";
        let namesake = self.declarations.iter().filter(is_named).max_by_key(is_move);
        let keywords = self.declarations.iter().map(|other| other.keyword.value.as_str());
        let near_keyword = closest(keyword, keywords).filter(|_| !starts_declaration(keyword));
        let dropped =
            if let Item::Drop(keyword) = &line.item { &keyword.span } else { place(line) };
        let slip = self.misspelt(keyword, line).map(|near| (place(line), near));
        let what = quoted(format!("{keyword} {}", text(&line.name)).trim_end());
        let error = Diagnostic::error(Code::NothingToEdit, format!("there is no {what} to {verb}"))
            .label(place(line), "not inherited");
        let drop =
            |other: &Declaration| format!("`drop {} {}`", other.keyword.value, text(&other.name));
        let error = match (namesake, slip.or(near_keyword.map(|near| (dropped, near)))) {
            _ if self.sources.last() == Some(&line.span.source) => error.help(format!(
                "`{verb}` edits another spec; name that with `extends \"file.rules\"`, or leave `{verb}` out"
            )),
            (Some(other), _) if verb == "replace" => error.help(format!(
                "to make it another kind of thing, write {} and leave out `replace`",
                drop(other)
            )),
            (Some(other), _) => error
                .help(format!("write {}", drop(other)))
                .fixed_by([Fix::replace(dropped, &other.keyword.value)]),
            (_, Some((place, near))) => {
                error.help(format!("did you mean `{near}`?")).fixed_by([Fix::replace(place, near)])
            }
            _ if let Some(other) =
                self.declarations.iter().find(|it| text(&it.name) == keyword) =>
            {
                let fix = Fix::replace(dropped, format!("{} {keyword}", other.keyword.value));
                error.help(format!("say what it is: {}", drop(other))).fixed_by([fix])
            }
            _ if verb == "drop" => error
                .help("remove this line")
                .fixed_by([Fix::remove([&line.span], "Remove this line".into())]),
            _ => error.help("to add it, leave out `replace`").fixed_by(without_replace(line)),
        };
        (!self.may_declare(keyword)).then_some(error)
    }
}

fn without_replace(line: &Declaration) -> Option<Fix> {
    let (source, start) = (&line.span.source, line.span.range().start);
    let before = source.text()[..start].trim_end().strip_suffix("replace")?;
    Some(Fix::replace(&source.span(before.len()..start), ""))
}

fn text(name: &Option<Span>) -> &str {
    name.as_ref().map_or("", Span::text)
}

fn place(line: &Declaration) -> &Span {
    let dropped = if let Item::Drop(keyword) = &line.item { Some(&keyword.span) } else { None };
    line.name.as_ref().or(dropped).unwrap_or(&line.keyword.span)
}

fn is_target(line: &Declaration, keyword: &str, name: Option<&Span>) -> bool {
    line.keyword.value == keyword && name.is_none_or(|name| name.text() == text(&line.name))
}

/// Whether a line takes the place of an inherited one without `replace`, as a `look` and `clues` do.
fn restyles(line: &Declaration, inherited: &Declaration) -> bool {
    match (&line.item, &inherited.item) {
        // The names of a value's indices do not matter.
        (Item::Look(new), Item::Look(old)) if new.place.is_some() && old.place.is_some() => {
            new.subject.head().text() == old.subject.head().text()
        }
        (Item::Look(new), Item::Look(old)) => {
            new.is_outline() == old.is_outline() && text(&line.name) == text(&inherited.name)
        }
        (new, old) => matches!([new, old], [Item::Clues { .. }, Item::Clues { .. }]),
    }
}

/// Whether a line is an inherited spare glyph whose tile or mark is among the `removed`.
fn is_stale_spare(line: &Declaration, removed: &[(Declaration, Span)]) -> bool {
    let Item::Glyph { tile, marks, spare: true, .. } = &line.item else { return false };
    removed.iter().any(|(gone, edit)| {
        let is_gone = |keyword, name| is_target(gone, keyword, Some(name));
        edit.source != line.span.source
            && (is_gone("tile", tile) || marks.iter().any(|mark| is_gone("mark", mark.head())))
    })
}

/// The namespace and name that no two declarations may share. Some may be repeated freely.
fn identity(line: &Declaration) -> Option<(String, String)> {
    let namespace = match line.keyword.value.as_str() {
        "goal" | "never" | "win" | "lose" | "draw" | "minimize" | "maximize" | "example"
        | "extends" => return None,
        _ if matches!(line.item, Item::Glyph { spare: true, .. }) => return None,
        _ if matches!(&line.item, Item::Look(look) if look.place.is_some() || look.is_outline()) => {
            return None;
        }
        "const" | "tile" | "mark" | "edge" | "var" | "let" | "layout" => "value",
        "piece" => "action",
        other => other,
    };
    Some((namespace.into(), text(&line.name).into()))
}

fn clash(line: &Declaration, earlier: &Span) -> Diagnostic {
    let help = match &line.name {
        _ if earlier.source != line.span.source => {
            format!("to change it, write `replace {}`", line.keyword.value)
        }
        Some(_) if matches!(line.item, Item::Piece { .. }) => {
            "put all of a piece's lines in one block".into()
        }
        Some(_) if !matches!(line.item, Item::Glyph { .. } | Item::Look(..)) => {
            "rename one of them".into()
        }
        _ => "keep one of them".into(),
    };
    let fix =
        (earlier.source != line.span.source).then(|| Fix::write(&line.span.start(0), "replace"));
    duplicate(&quoted(place(line).text()), place(line), earlier).help(help).fixed_by(fix)
}
