//! Lowers the conditions on inputs that are generated.

use super::*;

impl<'a> Lowerer<'a> {
    pub fn query(&mut self, conditions: &'a [ast::Expr]) {
        let nowhere = &self.spec.sources[0].span(0..0);
        self.model.query = self.about_plan(&["length", "cost", "case"], nowhere, |lowerer| {
            let mut bind = |name, ty| {
                let is_hidden = !lowerer.is_free(name);
                let slot = lowerer.bind(name, ty, nowhere);
                lowerer.locals.pop_if(|_| is_hidden);
                slot
            };
            let solvable = bind("solvable", Type::Truth);
            let [solutions, difficulty, positions] =
                ["solutions", "difficulty", "positions"].map(|it| bind(it, Type::Number));
            let conditions = conditions.iter().map(|it| lowerer.typed(it)).collect();
            Query { conditions, solvable, solutions, difficulty, positions }
        });
    }
}
