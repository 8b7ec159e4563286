//! Values of the input in the spec's own spelling. The input keeps a word's place in its table, and each use of the
//! name is a choice among the table's values.

use itertools::Itertools;

use super::*;

type Table = Vec<(Value, String)>;

impl<'a> Lowerer<'a> {
    /// What the word in some place of its table stands for.
    pub fn word_value(&mut self, input: usize, place: Expr<Number>) -> Any {
        let values = self.words_of(input).into_iter().map(|it| it.0).collect_vec();
        match values.first() {
            Some(Value::Dir(_)) => {
                choice(&place, 0, &values, &|it| it.as_dir().map(OneDir::Const), OneDir::If).into()
            }
            Some(Value::Tile(_)) => {
                choice(&place, 0, &values, &|it| it.as_tile().map(OneTile::Const), OneTile::If)
                    .into()
            }
            Some(_) => {
                choice(&place, 0, &values, &|it| it.as_number().map(Number::Const), Number::If)
                    .into()
            }
            None => Any::unknown(&place.span),
        }
    }

    /// The places of the words mean the same wherever a name is read.
    pub fn expect_same_words(&mut self, input: usize, reading: &'a ast::Reading) {
        let (first, name) = (self.words_of(input), self.model.inputs[input].clone());
        if name != reading.name && self.table(&reading.words) != first {
            let error = Diagnostic::error(
                Code::BadTemplate,
                format!("{} is read with other words", quoted(name.text())),
            )
            .label(&reading.name, "these differ")
            .label(&name, "first read here");
            self.report(error.help("list the same words in both places"));
        }
    }

    /// It is lowered when it is first needed, and is empty to its own values.
    fn words_of(&mut self, input: usize) -> Table {
        if let Some(words) = self.word_tables.remove(&input) {
            let table = self.table(words);
            self.model.words.insert(input, table);
        }
        self.model.words.get(&input).cloned().unwrap_or_default()
    }

    fn table(&mut self, words: &'a [(ast::Expr, ast::Text)]) -> Table {
        let (mut table, mut ty) = (Table::new(), None);
        for (key, word) in words {
            let value = self.expr(key);
            // The name of a tile is a set of cells, unless a tile is wanted.
            let value = match ty.or((value.ty() == Type::Cells).then_some(Type::Tile)) {
                Some(ty) => self.coerce_to(value, ty),
                None => Any::Scalar(self.scalar(value)),
            };
            let constant = value
                .constant()
                .filter(|it| matches!(it.ty(), Type::Number | Type::Dir | Type::Tile));
            let (place, fault) = match constant {
                None => (&key.span, "a word stands for a fixed number, direction or tile"),
                _ if word.value.is_empty() || word.value.contains(char::is_whitespace) => {
                    (&word.span, "a word has some letters, and no space")
                }
                _ if table.iter().any(|it| it.1 == word.value) => {
                    (&word.span, "a word stands for one value")
                }
                Some(value) => {
                    ty = Some(value.ty());
                    table.push((value, word.value.clone()));
                    continue;
                }
            };
            let error = Diagnostic::error(Code::BadTemplate, fault).label(place, "not this one");
            self.report(error.help("write, for example, `(up=N, down=S)`"));
        }
        table
    }
}

/// Chooses by halves among the values from the place `first` on, so that a long table gives a shallow tree.
fn choice<F: Typed>(
    place: &Expr<Number>,
    first: usize,
    values: &[Value],
    constant: &dyn Fn(Value) -> Option<F>,
    make: fn(Choice<F>) -> F,
) -> Expr<F> {
    if let [only] = values {
        return Expr::new(constant(*only).expect("a table has values of one type"), &place.span);
    }
    let (low, high) = values.split_at(values.len() / 2);
    let middle = Expr::new(Number::Const((first + low.len()) as i64), &place.span);
    let form = make(Choice {
        test: Expr::new(Condition::Less { left: place.clone(), right: middle }, &place.span),
        then: choice(place, first, low, constant, make),
        otherwise: choice(place, first + low.len(), high, constant, make),
    });
    Expr::new(form, &place.span)
}
