//! From the program to functions, with nothing simplified but single expressions.
//!
//! Assumes a program that `coverage` accepts. Guarantees the interpreter's output and error code.
//! Whatever can fail or has an effect is a statement of its own, so that its order is plain.
//! `DO .1 <- ;2 SUB .3` becomes:
//!
//! ```text
//! t = at(;2, .3)
//! .1 = fit16(t)
//! ```

mod abstention;
mod come_from;
mod data;
mod explicit_stack;
mod expression;
mod routine;

use crate::code::{Block, Code, End, Function, FunctionId, Role, Statement, Var};
use crate::expr::{Check, Expr};
use crate::library::Library;
use crate::simplify::Algebra;
use rustc_hash::FxHashMap;
use schrodie_check::{Program, StatementId, VariableId};
use schrodie_flow::{Flow, RoutineId};
use schrodie_ir::BlockId;
use schrodie_lower::Flags;
use schrodie_runtime::ErrorCode;

/// The size of the code, for each statement of the source and for a program of none. Only many
/// computed `COME FROM`s, each of which is tested at each label, come near it.
const SIZE_PER_STATEMENT: usize = 40;
const SPARE_SIZE: usize = 200_000;

struct Translator<'a> {
    program: &'a Program,
    flow: &'a Flow,
    library: &'a Library,
    algebra: &'a mut Algebra,
    flags: Flags,
    code: Code,
    functions: FxHashMap<RoutineId, FunctionId>,
    pending: Vec<RoutineId>,
    gerund_functions: FxHashMap<abstention::GerundChange, FunctionId>,
    /// Whether `main` keeps a NEXT stack of its own, so that `flow` has not seen every call.
    has_explicit_stack: bool,
    size_left: usize,
    writer: Writer,
}

/// The function that is being written.
#[derive(Default)]
struct Writer {
    function: Function,
    /// The block that has been started, and has not ended.
    block: Option<BlockId>,
    /// The statement that is being translated.
    origin: Option<StatementId>,
}

/// `None` if the code would be too large.
pub fn translate(
    program: &Program,
    flow: &Flow,
    library: &Library,
    algebra: &mut Algebra,
) -> Option<Code> {
    let mut translator = Translator {
        program,
        flow,
        library,
        algebra,
        flags: Flags::find(program),
        code: Code::default(),
        functions: FxHashMap::default(),
        pending: Vec::new(),
        gerund_functions: FxHashMap::default(),
        has_explicit_stack: flow.main.is_some_and(|main| !flow.routines[main].is_complete),
        size_left: program.statements.len() * SIZE_PER_STATEMENT + SPARE_SIZE,
        writer: Writer::default(),
    };
    if translator.has_explicit_stack {
        translator.code.main = Some(translator.main_with_explicit_stack());
    } else if let Some(main) = flow.main {
        translator.code.main = Some(translator.function_for(main));
    }
    for (id, routine) in &flow.routines {
        // Dead code that never returns was not meant as a routine.
        let returns = routine.exits.iter().any(|(exit, _)| exit.is_return());
        let is_wanted = routine.callers.is_empty() && (returns || flow.main.is_none());
        if is_wanted && routine.is_complete && !translator.functions.contains_key(&id) {
            let function = translator.function_for(id);
            translator.code.uncalled.push(function);
        }
    }
    while let Some(routine) = translator.pending.pop() {
        translator.routine(routine);
    }
    (translator.size_left > 0).then_some(translator.code)
}

impl Translator<'_> {
    fn variable(&mut self, role: Role, width: u32) -> Var {
        self.code.variables.with_role(role, width)
    }

    fn scalar(&mut self, id: VariableId) -> Var {
        self.variable(Role::Source(id), self.program.variables[id].kind.width())
    }

    fn new_block(&mut self) -> BlockId {
        self.writer.function.blocks.push(Block::default())
    }

    fn start(&mut self, block: BlockId) {
        self.writer.block = Some(block);
    }

    fn current_block(&mut self) -> &mut Block {
        &mut self.writer.function.blocks[self.writer.block.expect("a block has been started")]
    }

    fn emit(&mut self, target: Option<Var>, value: impl Into<Expr>) {
        let origin = self.writer.origin.filter(|&id| !self.program.is_bundled(id));
        let statement = Statement { target, value: value.into(), origins: Vec::from_iter(origin) };
        self.current_block().statements.push(statement);
        self.size_left = self.size_left.saturating_sub(1);
    }

    fn assign(&mut self, target: Var, value: impl Into<Expr>) {
        self.emit(Some(target), value);
    }

    /// Evaluates it now.
    fn temporary(&mut self, value: Expr) -> Expr {
        let width = self.code.variables.width_of(&value);
        let temporary = self.variable(Role::Temporary, width);
        self.assign(temporary, value);
        temporary.into()
    }

    fn check(&mut self, value: Expr, check: Check) -> Expr {
        if self.code.variables.facts_of(&value).max <= check.max {
            return value;
        }
        self.temporary(value.checked(check))
    }

    fn end(&mut self, end: End, operand: impl Into<Expr>) {
        self.emit(None, operand);
        self.current_block().end = end;
        self.writer.block = None;
    }

    fn goto(&mut self, target: BlockId) {
        self.end(End::Goto(target), 0);
    }

    /// Writes `then`'s code, to run only if the condition holds. It may end its block or not.
    fn only_if(&mut self, condition: Expr, then: impl FnOnce(&mut Self)) {
        let [yes, after] = [self.new_block(), self.new_block()];
        self.end(End::Branch([yes, after]), condition);
        self.start(yes);
        then(self);
        if self.writer.block.is_some() {
            self.goto(after);
        }
        self.start(after);
    }

    /// Ends the program with a call of this helper.
    fn stop(&mut self, helper: Expr) {
        self.emit(None, helper);
        self.end(End::Stop, 0);
    }

    fn fail(&mut self, code: ErrorCode, cause: &str) {
        self.stop(Expr::action("fail", [code.name(), cause].map(|it| Expr::text(it.as_bytes()))));
    }

    fn fall_off(&mut self) {
        self.fail(ErrorCode::FellOff, "control ran past the last statement");
    }

    fn give_up(&mut self) {
        self.stop(Expr::action("give_up", []));
    }
}
