//! Makes each function read as a person would have written it.
//!
//! Assumes that calls have their arguments. Guarantees the same output and error code. The passes
//! first take a few rounds on what is pure, since each uncovers work for the others. Then the values
//! that have effects move into their expressions too.

mod algebra;
pub mod branches;
mod copies;
pub mod facts;
mod familiar;
mod fold;
mod idioms;
mod propagate;
mod text;

pub use algebra::Algebra;

use crate::code::{Block, Code, Function, FunctionId, Role, Statement, Var};
use crate::expr::Expr;
use crate::liveness::Liveness;
use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;
use schrodie_check::{Program, StatementId};
use std::mem;

const MAX_ROUNDS: usize = 6;
/// A part of an expression that is this large gets a temporary if it occurs twice.
const MIN_SHARED_SIZE: u32 = 5;

struct Simplifier<'a> {
    program: &'a Program,
    algebra: &'a mut Algebra,
    /// The function that is being worked on, and a statement at which its names hold.
    function: FunctionId,
    scope: StatementId,
    /// The functions that are to be inlined.
    idioms: EntitySet<FunctionId>,
    steps_left: usize,
}

pub fn simplify(code: &mut Code, program: &Program, algebra: &mut Algebra) {
    let mut texts =
        text::Texts::of(code, program.imports.iter().flat_map(|it| it.operands.clone()));
    let mut simplifier = Simplifier {
        program,
        algebra,
        function: FunctionId::from_u32(0),
        scope: Program::START,
        idioms: EntitySet::new(),
        steps_left: idioms::STEPS_PER_PROGRAM,
    };
    for id in code.callees_first() {
        let mut function = mem::take(&mut code.functions[id]);
        simplifier.function = id;
        simplifier.scope = function.entry.unwrap_or(Program::START);
        simplifier.inline_idioms(code, &mut function);
        simplifier.simplify_pure_parts(code, &mut function);
        if simplifier.find_idiom(code, &mut function) {
            simplifier.idioms.insert(id);
        }
        simplifier.fold_all(code, &mut function, true);
        for block in function.blocks.values_mut() {
            for statement in &mut block.statements {
                statement.value = familiar::in_familiar_form(&statement.value, &code.variables);
            }
            texts.rewrite(block);
            share_repeated_parts(code, block);
        }
        branches::find_short_circuits(&mut function);
        code.functions[id] = function;
    }
}

impl Simplifier<'_> {
    fn simplify_pure_parts(&mut self, code: &Code, function: &mut Function) {
        let size = |function: &Function| function.statements().map(|it| it.value.size).sum::<u32>();
        for _ in 0..MAX_ROUNDS {
            let liveness = Liveness::of(code, self.function, function);
            for block in function.blocks.values_mut() {
                liveness.at_end(code, block).sweep(block);
            }
            let before = size(function);
            self.propagate(code, function, &liveness);
            branches::tidy(function);
            self.propagate_copies(code, function);
            self.fold_all(code, function, false);
            if size(function) == before {
                break;
            }
        }
    }

    fn fold_all(&mut self, code: &Code, function: &mut Function, moves_effects: bool) {
        let liveness = Liveness::of(code, self.function, function);
        for block in function.blocks.values_mut() {
            let live = liveness.at_end(code, block);
            self.fold(code, block, live, moves_effects);
        }
        branches::tidy(function);
    }

    /// Whether its assignments are to stay. A contract names the library's operands only for its
    /// own first and last moments, and between those they are scratch.
    fn is_meant(&self, code: &Code, var: Var) -> bool {
        let is_operand = code.variables.all[var].role.is_operand(self.program);
        self.is_named(code, var, if is_operand { Program::START } else { self.scope })
    }

    fn is_named(&self, code: &Code, var: Var, scope: StatementId) -> bool {
        let Role::Source(id) = code.variables.all[var].role else { return false };
        self.program.name_of(self.program.variables[id], scope).is_some()
    }
}

/// A unary operator uses its operand twice, for example.
fn share_repeated_parts(code: &mut Code, block: &mut Block) {
    for statement in mem::take(&mut block.statements) {
        share_in(code, statement, &mut block.statements);
    }
}

fn share_in(code: &mut Code, mut statement: Statement, statements: &mut Vec<Statement>) {
    while let Some(part) = repeated_part(&statement.value) {
        let temporary = code.variables.with_role(Role::Temporary, code.variables.width_of(&part));
        statement.value =
            statement.value.replace(&mut |it| (*it == part).then(|| temporary.into()));
        let origins = statement.origins.clone();
        share_in(code, Statement { target: Some(temporary), value: part, origins }, statements);
    }
    statements.push(statement);
}

/// The largest.
fn repeated_part(expr: &Expr) -> Option<Expr> {
    let mut seen = FxHashSet::default();
    let mut largest: Option<&Expr> = None;
    expr.walk(&mut |part| {
        let is_larger = part.size >= largest.map_or(MIN_SHARED_SIZE, |it| it.size + 1);
        if is_larger && part.is_pure() && !seen.insert(part) {
            largest = Some(part);
        }
    });
    largest.cloned()
}
