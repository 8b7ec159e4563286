//! Lowers each reaction into every action that can set it off.

use super::*;

#[derive(Clone, Copy)]
pub struct Reaction<'a> {
    name: &'a Span,
    captures: Option<&'a ast::Expr>,
    body: &'a [ast::Statement],
}

impl<'a> Lowerer<'a> {
    pub fn gather_reactions(&mut self) {
        (self.reactions, self.triggers) = Default::default();
        for (name, item) in self.named_items() {
            let Item::Reaction { captures, body } = item else { continue };
            if let Some(set) = captures {
                let set = self.typed(set);
                self.triggers.push((self.reactions.len(), set));
            }
            self.reactions.push(Reaction { name, captures: captures.as_ref(), body });
        }
    }

    /// The reactions to the action whose parameters are in scope. They trigger no others.
    pub fn react(&mut self, can_capture: bool) -> Vec<(Span, Vec<Effect>)> {
        let triggers = std::mem::take(&mut self.triggers);
        let mut effects = Vec::new();
        for (reaction, Reaction { name, captures, body, .. }) in
            self.reactions.clone().into_iter().enumerate()
        {
            match captures {
                None => effects.push((name.clone(), self.effects(body))),
                Some(set) if can_capture => effects.push(self.scoped(|lowerer| {
                    let to = lowerer.bind("to", Type::Cell, &set.span);
                    let (captured, tile) = lowerer.bind_typed("captured", &set.span);
                    let kind = lowerer.given_to(lowerer.me, tile).into();
                    lowerer.locals.push(Local::new("captured", kind, &set.span));
                    (
                        name.clone(),
                        vec![Effect::OnCapture {
                            reaction,
                            to,
                            captured,
                            body: lowerer.effects(body),
                        }],
                    )
                })),
                Some(_) => {}
            }
        }
        self.triggers = triggers;
        effects
    }

    /// Lowers the reactions that no move sets off, for their mistakes alone.
    pub fn check_idle_reactions(&mut self) {
        let is_capture = |effect: &Effect| matches!(effect, Effect::OnCapture { .. });
        if self.model.actions.iter().any(|action| action.effects.iter().any(is_capture)) {
            return;
        }
        self.within_any_move(|lowerer| {
            for reaction in lowerer.reactions.clone().iter().filter(|it| it.captures.is_some()) {
                lowerer.effects(reaction.body);
                let message = format!("{} never runs", quoted(reaction.name.text()));
                let warning = Diagnostic::warning(Code::NeverApplies, message)
                    .label(reaction.name, "no move captures")
                    .help("only pieces and `move` capture; for other moves, write `after move`");
                lowerer.warn(warning);
            }
        });
    }
}
