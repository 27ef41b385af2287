//! The program on its way to C: functions, each a graph of blocks of statements.

use crate::expr::{Effect, Expr, Op};
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use schrodie_check::{Program, StatementId, VariableId};
use schrodie_flow::{Exit, RoutineId, VariableSet};
use schrodie_ir::{self as ir, BlockId, Ir};
use schrodie_lower::Counter;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);
entity_impl!(Var);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId);

/// What a scalar of the C stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Source(VariableId),
    Ignored(VariableId),
    Abstained(Counter),
    /// How many entries the NEXT stack has when a function starts.
    Depth,
    /// A count that is handed to another function, under this name.
    Passed(&'static str),
    /// The entry at this level of a stash that has become locals.
    Saved(VariableId, u8),
    /// Carries a value from one block of a statement to another, under this name.
    Scratch(&'static str, usize),
    /// It is used only in the block that sets it.
    Temporary,
}

impl Role {
    /// Whether it is one of the variables through which the library's routines are called.
    pub fn is_operand(self, program: &Program) -> bool {
        matches!(self, Self::Source(id) if program.variables[id].number <= 5)
    }

    /// Whether each call of a function has its own, whoever else uses it.
    pub fn is_always_local(self) -> bool {
        matches!(self, Self::Depth | Self::Saved(..) | Self::Scratch(..) | Self::Temporary)
    }
}

pub struct Variable {
    pub role: Role,
    pub width: u32,
    /// Its place in a [`VariableSet`], if its value can last from one block to another.
    pub bit: Option<u16>,
    /// Whether it needs a place, but none was left. It counts as live everywhere.
    pub is_untracked: bool,
    pub is_global: bool,
    /// The only value that is ever read from it.
    pub constant: Option<u64>,
}

#[derive(Default)]
pub struct Variables {
    pub all: PrimaryMap<Var, Variable>,
    by_role: FxHashMap<Role, Var>,
    pub by_bit: Vec<Var>,
}

impl Variables {
    /// The variable with this role. Each temporary is a new one.
    pub fn with_role(&mut self, role: Role, width: u32) -> Var {
        let new = Variable {
            role,
            width,
            bit: None,
            is_untracked: false,
            is_global: false,
            constant: None,
        };
        if role == Role::Temporary {
            return self.all.push(new);
        }
        *self.by_role.entry(role).or_insert_with(|| self.all.push(new))
    }

    pub fn find(&self, role: Role) -> Option<Var> {
        self.by_role.get(&role).copied()
    }

    pub fn set_of(&self, vars: impl IntoIterator<Item = Var>) -> VariableSet {
        let mut set = VariableSet::default();
        for bit in vars.into_iter().filter_map(|var| self.all[var].bit) {
            set.set(bit, true);
        }
        set
    }

    pub fn those(&self, test: impl Fn(&Variable) -> bool) -> VariableSet {
        self.set_of(self.by_bit.iter().copied().filter(|&var| test(&self.all[var])))
    }

    pub fn members(&self, set: VariableSet) -> impl Iterator<Item = Var> {
        set.bits().map(|bit| self.by_bit[usize::from(bit)])
    }

    /// True of an untracked global, which any call may read or write.
    pub fn may_contain(&self, set: VariableSet, var: Var) -> bool {
        let variable = &self.all[var];
        variable.bit.map_or(variable.is_global, |bit| set.get(bit))
    }
}

#[derive(Default)]
pub struct Code {
    pub variables: Variables,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub interfaces: SecondaryMap<FunctionId, Interface>,
    pub main: Option<FunctionId>,
    /// The functions that nothing in the program calls, apart from `main`.
    pub uncalled: Vec<FunctionId>,
    /// The arrays that an `IGNORE` names.
    pub ignorable: EntitySet<VariableId>,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    /// `None` if it stands for no routine, or if the routine's graph was not used.
    pub routine: Option<RoutineId>,
    pub entry: Option<StatementId>,
    /// Whether it keeps a NEXT stack of its own. Each return then closes a cycle that is no loop.
    pub has_explicit_stack: bool,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// The ways in which it returns. If there are several, it gives the code of one.
    pub exits: Vec<(Exit, u64)>,
}

/// How a function's callers see it.
#[derive(Clone, Default)]
pub struct Interface {
    /// What it may read before writing, what it may write, and which of the latter are read afterwards.
    /// Once calls have their arguments, these hold only globals and references.
    pub reads: VariableSet,
    pub writes: VariableSet,
    pub outputs: VariableSet,
    pub parameters: Vec<Var>,
    pub references: Vec<Var>,
    pub result: Option<Var>,
}

#[derive(Clone, Default)]
pub struct Block {
    /// The last of them is the operand of `end`. If that needs none, it is 0.
    pub statements: Vec<Statement>,
    pub end: End,
}

#[derive(Clone)]
pub struct Statement {
    pub target: Option<Var>,
    pub value: Expr,
    /// The statements of the source that it stands for.
    pub origins: Vec<StatementId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum End {
    /// The program has ended.
    #[default]
    Stop,
    Return,
    Goto(BlockId),
    /// To the first block unless the operand is 0.
    Branch([BlockId; 2]),
}

impl End {
    pub fn targets(&self) -> &[BlockId] {
        match self {
            Self::Stop | Self::Return => &[],
            Self::Goto(target) => std::slice::from_ref(target),
            Self::Branch(targets) => targets,
        }
    }

    pub fn targets_mut(&mut self) -> &mut [BlockId] {
        match self {
            Self::Stop | Self::Return => &mut [],
            Self::Goto(target) => std::slice::from_mut(target),
            Self::Branch(targets) => targets,
        }
    }
}

impl Statement {
    pub fn new(target: Option<Var>, value: Expr) -> Self {
        Self { target, value, origins: Vec::new() }
    }

    /// Makes it also stand for statements that came before it.
    pub fn absorb(&mut self, mut origins: Vec<StatementId>) {
        // Their order does not matter, and moving the shorter list keeps a long run linear.
        if origins.len() > self.origins.len() {
            std::mem::swap(&mut origins, &mut self.origins);
        }
        self.origins.append(&mut origins);
    }
}

impl Block {
    pub fn ending(mut statements: Vec<Statement>, end: End, operand: Expr) -> Self {
        statements.push(Statement::new(None, operand));
        Self { statements, end }
    }

    pub fn body(&self) -> &[Statement] {
        self.statements.split_last().map_or(&[], |(_, body)| body)
    }

    pub fn operand(&self) -> &Statement {
        self.statements.last().expect("a block ends with its operand")
    }

    pub fn operand_mut(&mut self) -> &mut Statement {
        self.statements.last_mut().expect("a block ends with its operand")
    }
}

impl Function {
    /// Its graph with no code, for the IR's analyses.
    pub fn skeleton(&self) -> Ir {
        let mut ir = Ir::default();
        for block in self.blocks.values() {
            let exit = match block.end {
                End::Stop | End::Return => ir::Exit::Halt,
                End::Goto(target) => ir::Exit::Jump(target),
                End::Branch(targets) => ir::Exit::Branch(ir::Value::from_u32(0), targets),
            };
            ir.blocks.push(ir::Block { exit, ..ir::Block::default() });
        }
        ir
    }

    pub fn predecessors(&self) -> SecondaryMap<BlockId, Vec<BlockId>> {
        self.skeleton().predecessors()
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.blocks.values().flat_map(|block| &block.statements)
    }

    pub fn statements_mut(&mut self) -> impl Iterator<Item = &mut Statement> {
        self.blocks.values_mut().flat_map(|block| &mut block.statements)
    }

    /// Visits each of its variables, arrays, calls and so on, with repeats.
    pub fn walk(&self, mut visit: impl FnMut(&Op)) {
        for statement in self.statements() {
            if let Some(target) = statement.target {
                visit(&Op::Var(target));
            }
            statement.value.walk(&mut |part| visit(&part.op));
        }
    }

    pub fn callees(&self) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        for statement in self.statements().filter(|it| it.value.effect == Effect::Acts) {
            statement.value.walk(&mut |part| {
                if let Op::Call(callee) = part.op {
                    callees.push(callee);
                }
            });
        }
        callees
    }
}

impl Code {
    /// The functions that can run, each after those that it calls, except where they recur.
    pub fn callees_first(&self) -> Vec<FunctionId> {
        self.callees_first_from(self.uncalled.iter().copied().chain(self.main))
    }

    pub fn callees_first_from(
        &self,
        roots: impl IntoIterator<Item = FunctionId>,
    ) -> Vec<FunctionId> {
        schrodie_flow::postorder(roots, |function| self.functions[function].callees().into_iter())
    }

    /// Grows each function's set until it includes those of its callees, less what it `hides`.
    pub fn add_callees_sets(
        &self,
        sets: &mut SecondaryMap<FunctionId, VariableSet>,
        hides: impl Fn(FunctionId) -> VariableSet,
    ) {
        let callers = self.callers();
        let mut pending = self.callees_first();
        pending.reverse();
        while let Some(callee) = pending.pop() {
            for &caller in &callers[callee] {
                let grown = sets[caller] | sets[callee] & !hides(caller);
                if grown != sets[caller] {
                    sets[caller] = grown;
                    pending.push(caller);
                }
            }
        }
    }

    pub fn callers(&self) -> SecondaryMap<FunctionId, Vec<FunctionId>> {
        let mut callers = SecondaryMap::<_, Vec<_>>::new();
        for (id, function) in &self.functions {
            for callee in function.callees() {
                if callers[callee].last() != Some(&id) {
                    callers[callee].push(id);
                }
            }
        }
        callers
    }
}
