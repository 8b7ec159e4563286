use crate::analysis::{Edit, PlanningTask, Symbol};
use crate::program::{Code, Halt, KeyFormat, Machine, Program};

/// Tests, by a program, what the compiled goal and `never` leave out.
#[derive(Clone)]
pub struct ResidualGoal<'p> {
    machine: Box<dyn Machine<'p> + 'p>,
    /// By symbol.
    codes: Vec<Code>,
    /// The writes that the machine has yet to make.
    pending: Vec<(usize, Code)>,
}

/// So many writes are put off, since most positions are never asked about.
const MAX_PENDING: usize = 64;

impl<'p> ResidualGoal<'p> {
    pub fn new(planning: &PlanningTask, program: &'p Program<'p>) -> Self {
        let code = |symbol| program.code(planning.alphabet.content(symbol)).unwrap_or_default();
        Self {
            machine: program.machine(KeyFormat::new(program)),
            codes: planning.alphabet.all.iter().map(code).collect(),
            pending: Vec::new(),
        }
    }

    #[inline]
    pub fn write(&mut self, index: u32, symbol: Symbol) {
        self.pending.push((index as usize, self.codes[usize::from(symbol)]));
        if self.pending.len() > MAX_PENDING {
            self.catch_up(&[]);
        }
    }

    #[inline]
    fn catch_up(&mut self, vars: &[i64]) {
        self.machine.set(&self.pending, vars);
        self.pending.clear();
    }

    pub fn is_won(&mut self, vars: &[i64]) -> Result<bool, Halt> {
        self.catch_up(vars);
        self.machine.is_won()
    }

    /// Whether no `never` holds once these edits are made.
    #[inline]
    pub fn is_safe_after(&mut self, edits: &[Edit], vars: &[i64]) -> Result<bool, Halt> {
        edits.iter().for_each(|edit| self.write(edit.index, edit.new));
        self.catch_up(vars);
        let is_safe = self.machine.is_safe();
        edits.iter().for_each(|edit| self.write(edit.index, edit.old));
        is_safe
    }
}
