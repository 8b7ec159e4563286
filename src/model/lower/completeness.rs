//! What a spec must declare: tiles, moves, a goal, and each constant that is set from outside.

use super::*;

impl Lowerer<'_> {
    pub fn check_settings(&mut self) {
        let constants =
            || self.globals.iter().filter(|(_, global)| matches!(global.0, Global::Const(_)));
        let constants: Vec<&str> = constants().map(|(name, _)| *name).collect();
        for (name, _) in
            self.settings.iter().filter(|(name, _)| !constants.contains(&name.as_str()))
        {
            let help = match closest(name, constants.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("declare it in the spec: `const {name} = 1`"),
            };
            let message = format!("the spec has no constant {} to set", quoted(name));
            self.report(Diagnostic::error(Code::UnknownName, message).help(help));
        }
    }

    pub fn check_complete(&mut self) {
        let has = |keywords: &[&str]| {
            let is_one = |line: &Declaration| keywords.contains(&line.keyword.value.as_str());
            self.spec.declarations.iter().any(is_one)
                || keywords.iter().any(|word| self.spec.may_declare(word))
        };
        let has_only_empty_blocks = self.model.actions.is_empty() && self.findings.is_empty();
        let parts = [
            (has(&["tile"]), "tiles", "tile Empty \".\" blank"),
            (
                has(&["piece", "action"]) && !has_only_empty_blocks,
                "moves",
                "piece Walker { leap orthogonal }",
            ),
            match has(&["players", "win", "draw"]) {
                true => (
                    has(&[
                        "win", "lose", "draw", "goal", "minimize", "maximize", "minimise",
                        "maximise",
                    ]),
                    "way to end",
                    "lose stuck",
                ),
                false => (
                    has(&["goal", "minimize", "maximize", "minimise", "maximise"]),
                    "goal",
                    "goal all Walker on Exit",
                ),
            },
        ];
        let (parts, lines): (Vec<_>, Vec<_>) =
            parts.into_iter().filter(|part| !part.0).map(|part| (part.1, part.2)).unzip();
        if parts.is_empty() {
            return;
        }
        let source = &self.spec.sources[0];
        let end = source.text().trim_end().len();
        let error =
            Diagnostic::error(Code::Incomplete, format!("this spec has no {}", one_of(parts)))
                .label(&source.span(end..end), "it ends here");
        self.report(match lines[..] {
            [line] => error.help(format!("add a line such as `{line}`")),
            _ => {
                let help = format!("add lines such as `{}`", lines.join("` and `"));
                error
                    .help(format!("{help}; `qimen new NAME` writes a spec to start from"))
                    .on_page(help)
            }
        });
    }
}
