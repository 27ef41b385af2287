//! A fast way through common statements, which changes nothing that a program can see.
//!
//! Most statements need none of the tests for chance, `ONCE`, threads or a `COME FROM`, and most of
//! those only copy a scalar. That is worked out once, into a small table. In the bundled library a
//! kernel is computed at once, as optimized code does, and the routine round it runs in one step.

use crate::step::NextEntry;
use crate::{Interpreter, Interruption, Step};
use cranelift_entity::PrimaryMap;
use schrodie_check::{Control, Data, Expr, ExprKind, Op, Place, Program, StatementId, VariableId};
use schrodie_syslib::Kernel;

/// How to do a statement that is not abstained from.
#[derive(Clone, Copy)]
enum Shortcut {
    None,
    /// Stores the bits of `from` that are in the mask, and cannot fail.
    Copy {
        to: VariableId,
        from: VariableId,
        mask: u64,
    },
    Set {
        to: VariableId,
        value: u64,
    },
    Execute,
    Call(StatementId),
    /// The rest are the library's alone. This one goes on after so many comments.
    Skip(u32),
    Compute(Kernel),
    Return {
        strict: bool,
    },
}

#[derive(Default)]
pub(crate) struct Shortcuts {
    table: PrimaryMap<StatementId, Shortcut>,
    /// The library's statements come after the user's.
    user_statements: u32,
    /// Of the kernels.
    operands: [Option<VariableId>; 2],
    results: [Option<VariableId>; 2],
}

impl Shortcuts {
    pub fn of(program: &Program) -> Self {
        let mut table = Vec::new();
        let mut comments = 0;
        for id in program.statements.keys().rev() {
            let statement = &program.statements[id];
            let is_bundled = program.is_bundled(id);
            let is_dressed = statement.chance.is_some()
                || statement.thorn.is_some()
                || statement.toggle.is_some()
                || statement.maybe;
            let is_plain =
                !is_dressed && !program.may_be_taken(id) && (is_bundled || !program.has_threads);
            let goes_on = program.successor(id).is_some();
            comments =
                if is_bundled && is_plain && statement.is_comment() { comments + 1 } else { 0 };
            table.push(match &statement.op {
                _ if comments > 0 => Shortcut::Skip(comments),
                _ if !is_plain => Shortcut::None,
                // A debugger must get its look at a statement that reads, before that runs.
                Op::Data(Data::WriteIn { .. }) => Shortcut::None,
                Op::Data(Data::Assign(stores)) if goes_on && stores.len() == 1 => {
                    assignment(program, &stores[0].0, &stores[0].1).unwrap_or(Shortcut::Execute)
                }
                Op::Data(_) if goes_on => Shortcut::Execute,
                Op::Control(control) if is_bundled => transfer(program, control),
                Op::Control(Control::Next(callee)) => Shortcut::Call(*callee),
                _ => Shortcut::None,
            });
        }
        let private = |name| program.private_variables.get(&name).copied();
        Self {
            table: table.into_iter().rev().collect(),
            user_statements: program.user_statements().count() as u32,
            operands: Kernel::OPERANDS.map(private),
            results: Kernel::RESULTS.map(private),
        }
    }
}

fn assignment(program: &Program, value: &Expr, place: &Place) -> Option<Shortcut> {
    let to = place.variable;
    let max_of = |variable: VariableId| program.variables[variable].kind.max_value();
    let (shortcut, most) = match &value.kind {
        _ if !program.variables[to].kind.is_scalar() => return None,
        &ExprKind::Constant(value) => (Shortcut::Set { to, value: value as u64 }, value),
        &ExprKind::Scalar(from) => {
            (Shortcut::Copy { to, from, mask: u64::MAX }, max_of(from).into())
        }
        ExprKind::Select(from, mask) => match (&from.kind, &mask.kind) {
            // A select of the low bits moves none of them.
            (&ExprKind::Scalar(from), &ExprKind::Constant(mask))
                if mask & mask.wrapping_add(1) == 0 =>
            {
                (Shortcut::Copy { to, from, mask: mask as u64 }, mask)
            }
            _ => return None,
        },
        _ => return None,
    };
    (most <= max_of(to).into()).then_some(shortcut)
}

fn transfer(program: &Program, control: &Control) -> Shortcut {
    match *control {
        Control::Next(callee) => match program.kernels.get(&callee) {
            Some(&kernel) if kernel.compute(0, 0).is_some() => Shortcut::Compute(kernel),
            _ => Shortcut::Call(callee),
        },
        Control::Resume { count: Expr { kind: ExprKind::Constant(1), .. }, strict } => {
            Shortcut::Return { strict }
        }
        _ => Shortcut::None,
    }
}

impl Interpreter<'_> {
    /// Does what [`Self::advance`] does. In the library it goes on for as long as there are shortcuts.
    #[inline(always)]
    pub(crate) fn advance_by_shortcut(&mut self) -> Result<Step, Interruption> {
        let id = self.current;
        match self.shortcuts.table.get(id) {
            None | Some(Shortcut::None) => return self.advance(),
            _ if id.as_u32() >= self.shortcuts.user_statements => return self.advance_in_library(),
            _ if self.abstentions[id] > 0 => return self.advance(),
            Some(&Shortcut::Call(callee)) => {
                self.push(NextEntry { site: id, has_finished: false })?;
                self.current = callee;
            }
            Some(&shortcut) => {
                self.execute_by(shortcut)?;
                self.current = StatementId::from_u32(id.as_u32() + 1);
            }
        }
        Ok(Step::Moved)
    }

    #[inline(always)]
    fn execute_by(&mut self, shortcut: Shortcut) -> Result<(), Interruption> {
        let program = self.program;
        let (to, value) = match shortcut {
            Shortcut::Copy { to, from, mask } => (to, self.scalars[from] & mask),
            Shortcut::Set { to, value } => (to, value),
            _ => {
                let Op::Data(data) = &program.statements[self.current].op else { return Ok(()) };
                return self.execute(data);
            }
        };
        self.record_store(to, None);
        if !self.ignored[to] {
            self.scalars[to] = value;
        }
        Ok(())
    }

    /// The library is sealed, so nothing in it is abstained from but its comments.
    fn advance_in_library(&mut self) -> Result<Step, Interruption> {
        loop {
            let id = self.current;
            let mut length = 1;
            match self.shortcuts.table[id] {
                Shortcut::None => return Ok(Step::Moved),
                Shortcut::Skip(comments) => length = comments,
                Shortcut::Compute(kernel) => self.compute_kernel(kernel),
                Shortcut::Call(callee) => {
                    self.stack.push(NextEntry { site: id, has_finished: false });
                    self.current = callee;
                    continue;
                }
                Shortcut::Return { strict } => return self.resume(1, strict),
                other => self.execute_by(other)?,
            }
            self.current = StatementId::from_u32(id.as_u32() + length);
        }
    }

    fn compute_kernel(&mut self, kernel: Kernel) {
        let [a, b] =
            self.shortcuts.operands.map(|operand| operand.map_or(0, |id| self.scalars[id]));
        let values = kernel.compute(a, b).unwrap_or_default();
        let count = if kernel.has_second_result() { 2 } else { 1 };
        for (result, value) in self.shortcuts.results.into_iter().zip(values).take(count) {
            if let Some(result) = result {
                self.scalars[result] = value;
            }
        }
    }
}
