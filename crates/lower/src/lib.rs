//! From the checked program to IR.
//!
//! Assumes a program without errors. Guarantees the interpreter's behaviour, with its order of
//! checks and effects, for every statement that control can reach. The others are not lowered.
//!
//! Nothing is simplified here. `DO .1 <- :1~#6` becomes:
//!
//! ```text
//! v0 = get :1
//! v1 = gather v0, 6
//! set .1, v1
//! jump b2
//! ```

mod come_from;
mod created;
mod data;
mod expression;
mod flags;
mod foreign;
mod overloading;
mod source_map;
mod statement;
mod store_tables;
mod threads;

pub use flags::{Change, Counter, Flags};

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use schrodie_check::{Access, Expr, Program, StatementId, UnitId, VariableId};
use schrodie_desugar::Desugared;
use schrodie_ir::{
    BinaryOp, Block, BlockId, Exit, Inst, Ir, Kernel, KernelCode, Origin, SlotId, Value,
};
use schrodie_runtime::RuntimeCall;
use schrodie_runtime::{Trap, TrapKind};
use schrodie_syntax::Gerund;

/// A statement with a long list goes on in a new block after this many instructions.
const MAX_BLOCK_LENGTH: usize = 256;

/// Gives every statement code of its own.
pub fn lower(program: &Desugared) -> Ir {
    lower_program(Lowering::new(program))
}

/// Like [`lower`], but long runs of constant stores become data. To make code of them first would
/// take most of the build.
pub fn lower_with_tables(program: &Desugared) -> Ir {
    let mut lowering = Lowering::new(program);
    // Each of the stores would be a turn.
    if !program.has_threads {
        lowering.find_store_runs();
    }
    lower_program(lowering)
}

/// Lowers what the program's exports reach. It makes no tables, since a table that fails makes none
/// of its stores, and the next call would see that.
pub fn lower_library(program: &Desugared) -> Ir {
    let mut lowering = Lowering::new(program);
    lowering.library_entry();
    lower_statements(lowering)
}

fn lower_program(mut lowering: Lowering) -> Ir {
    if lowering.program.has_threads {
        lowering.start_threads();
        return lower_statements(lowering);
    }
    lowering.initialize_counters();
    let start = lowering.entry_of(Program::START);
    lowering.end(Exit::Jump(start));
    lower_statements(lowering)
}

fn lower_statements(mut lowering: Lowering) -> Ir {
    let program = lowering.program;
    while let Some(id) = lowering.pending.pop() {
        let entry = lowering.entry_of(id);
        lowering.blame(id);
        lowering.start(entry);
        match lowering.store_runs.remove(&id) {
            Some((run, last)) => lowering.store_run(run, last),
            None => lowering.statement(id),
        }
        lowering.write_routines();
    }
    lowering.link_shared_code();
    if program.has_threads {
        lowering.link_places();
    }
    lowering.ir.source_map = source_map::of(program);
    lowering.ir
}

/// One block that computes `expr`, and sets a slot to its high word if it has one, and then another
/// to its low word. The first slots are its scalars, in the order that it first reads them.
pub fn lower_expression(program: &Desugared, expr: &Expr) -> Ir {
    let mut lowering = Lowering::new(program);
    let value = lowering.expression(expr);
    if let Some(high) = value.high {
        lowering.set(SlotKey::Scratch("high"), high);
    }
    lowering.set(SlotKey::Scratch("value"), value.low);
    lowering.end(Exit::Halt);
    lowering.ir
}

fn ir_statement(id: StatementId) -> schrodie_ir::StatementId {
    schrodie_ir::StatementId::new(id.index())
}

fn ir_variable(id: VariableId) -> schrodie_ir::VariableId {
    schrodie_ir::VariableId::new(id.index())
}

struct Lowering<'a> {
    program: &'a Desugared,
    ir: Ir,
    /// The block being written, which [`Self::end`] stores under `block_id`.
    block: Block,
    block_id: BlockId,
    entries: SecondaryMap<StatementId, Option<BlockId>>,
    pending: Vec<StatementId>,
    slots: FxHashMap<SlotKey, SlotId>,
    flags: flags::Flags,
    /// The numbers of subscripts that an array is used with, if its extents are kept in slots.
    ranks: FxHashMap<VariableId, Vec<usize>>,
    dynamic_come_froms: FxHashMap<come_from::ComeFromClass, Vec<StatementId>>,
    dispatchers: FxHashMap<UnitId, BlockId>,
    shared_code: FxHashMap<SharedKey, Shared>,
    /// The stores that become data, with their last statement, by their first.
    store_runs: FxHashMap<StatementId, (store_tables::Run, StatementId)>,
    thread_layout: threads::ThreadLayout,
    routines: FxHashMap<Helper, BlockId>,
    pending_routines: Vec<(Helper, BlockId)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SlotKey {
    Scalar(VariableId),
    Ignored(VariableId),
    /// The address of an array's elements.
    Base(VariableId),
    /// The extent of an axis if the array has this rank, and otherwise 0.
    Extent(VariableId, usize, usize),
    Counter(flags::Counter),
    /// The label of the created statements of a shape.
    Shape(usize),
    /// Whether the steps of an overloaded scalar's meaning, by its position, are under way.
    UnderWay(usize, usize, Access),
    /// Carries a value from one block of a statement to another.
    Scratch(&'static str),
}

/// Code that would make the IR quadratic if every statement that needs it had a copy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SharedKey {
    Gerund(UnitId, Gerund, flags::Change),
    DynamicComeFroms(come_from::ComeFromClass),
}

/// Code that statements call as they do the bundled library, so that its errors blame them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Helper {
    Meanings(usize, Access),
    Search(UnitId),
}

struct Shared {
    entry: BlockId,
    exit: BlockId,
    returns: Vec<BlockId>,
}

const RETURN_TO: SlotKey = SlotKey::Scratch("return_to");

impl<'a> Lowering<'a> {
    fn new(program: &'a Desugared) -> Self {
        let mut ir = Ir::default();
        for &variable in program.variables.values() {
            ir.add_variable(variable);
        }
        ir.imports = program.imports.iter().map(|import| import.signature.c_name.clone()).collect();
        ir.next_limit = program.next_limit;
        ir.stack_capacity = program.stack_capacity();
        Self {
            program,
            block: Block::default(),
            block_id: ir.blocks.push(Block::default()),
            ir,
            entries: SecondaryMap::new(),
            pending: Vec::new(),
            slots: FxHashMap::default(),
            flags: flags::Flags::find(program),
            ranks: data::ranks_in_use(program),
            dynamic_come_froms: FxHashMap::default(),
            dispatchers: FxHashMap::default(),
            shared_code: FxHashMap::default(),
            store_runs: FxHashMap::default(),
            thread_layout: threads::ThreadLayout::default(),
            routines: FxHashMap::default(),
            pending_routines: Vec::new(),
        }
    }

    fn entry_of(&mut self, id: StatementId) -> BlockId {
        if let Some(entry) = self.entries[id] {
            return entry;
        }
        let entry = self.new_block();
        self.entries[id] = Some(entry);
        self.pending.push(id);
        if let Some(&kernel) = self.program.kernels.get(&id) {
            let program = self.program;
            let mut slot = |name| self.slot(SlotKey::Scalar(program.private_variables[&name]));
            let operands = Kernel::OPERANDS.map(&mut slot);
            let results = Kernel::RESULTS.map(&mut slot);
            self.ir.kernels.push(KernelCode { kernel, entry, operands, results });
        }
        entry
    }

    fn routine(&mut self, routine: Helper) -> BlockId {
        *self.routines.entry(routine).or_insert_with(|| {
            let entry = self.ir.blocks.push(Block::default());
            self.pending_routines.push((routine, entry));
            entry
        })
    }

    fn write_routines(&mut self) {
        let program = self.program;
        while let Some((routine, entry)) = self.pending_routines.pop() {
            // The last statement is the bundled library's.
            self.blame(StatementId::new(program.statements.len() - 1));
            self.start(entry);
            match routine {
                Helper::Meanings(overloaded, access) => self.write_meanings(overloaded, access),
                Helper::Search(unit) => self.write_search(&program.units[unit].created_callees),
            }
        }
    }

    fn new_block(&mut self) -> BlockId {
        self.ir.blocks.push(Block::default())
    }

    fn blame(&mut self, id: StatementId) {
        self.block.exit_origin = Origin { statement: ir_statement(id), ..Origin::default() };
    }

    fn start(&mut self, block: BlockId) {
        self.block_id = block;
    }

    fn end(&mut self, exit: Exit) {
        let insts = self.block.insts.as_slice().into();
        self.ir.blocks[self.block_id] = Block { insts, exit, exit_origin: self.block.exit_origin };
        self.block.insts.clear();
    }

    fn continue_at(&mut self, block: BlockId) {
        self.end(Exit::Jump(block));
        self.start(block);
    }

    /// Goes on in a new block if this one is long. No value may be in use.
    fn split_if_long(&mut self) {
        if self.block.insts.len() > MAX_BLOCK_LENGTH {
            let next = self.new_block();
            self.continue_at(next);
        }
    }

    /// Goes on if `condition` holds, and to `otherwise` if not.
    fn require(&mut self, condition: Value, otherwise: BlockId) {
        let next = self.new_block();
        self.end(Exit::Branch(condition, [next, otherwise]));
        self.start(next);
    }

    fn slot(&mut self, key: SlotKey) -> SlotId {
        let program = self.program;
        let name_of = |variable: VariableId| {
            let name = program.variables[variable];
            if name.number == 0 {
                return format!("hidden/{}", variable.index());
            }
            let is_shared = program.shared_variables.get(&name) == Some(&variable);
            format!("{}{name}", if is_shared { "" } else { "lib" })
        };
        *self.slots.entry(key).or_insert_with(|| {
            let (name, width) = match key {
                SlotKey::Scalar(v) => (name_of(v), program.variables[v].kind.width()),
                SlotKey::Ignored(v) => (format!("ignored{}", name_of(v)), 1),
                SlotKey::Base(v) => (format!("base{}", name_of(v)), 64),
                SlotKey::Extent(v, rank, axis) => {
                    (format!("extent{}/{rank}/{axis}", name_of(v)), 62)
                }
                SlotKey::Counter(counter) => (counter.name(), self.flags.counter_width()),
                SlotKey::Shape(shape) => (format!("created/{shape}"), 32),
                SlotKey::UnderWay(scalar, position, access) => {
                    (format!("under_way/{scalar}/{position}/{access:?}"), 1)
                }
                SlotKey::Scratch(name) => (name.into(), 64),
            };
            self.ir.add_slot(name, width)
        })
    }

    fn get(&mut self, key: SlotKey) -> Value {
        let inst = match self.common_word(key) {
            Some(element) => Inst::Load(element),
            None => Inst::Get(self.slot(key)),
        };
        self.block.push(inst)
    }

    fn set(&mut self, key: SlotKey, value: Value) {
        let inst = match self.common_word(key) {
            Some(element) => Inst::Store(element, value),
            None => Inst::Set(self.slot(key), value),
        };
        self.block.push(inst);
    }

    fn set_constant(&mut self, key: SlotKey, value: u64) {
        let value = self.block.constant(value);
        self.set(key, value);
    }

    fn call(&mut self, runtime_call: RuntimeCall, arguments: &[Value]) -> Value {
        self.block.push(Inst::call(runtime_call, arguments))
    }

    /// A variable as a runtime call takes it.
    fn index(&mut self, variable: VariableId) -> Value {
        self.block.constant(variable.index() as u64)
    }

    fn fail_if(&mut self, condition: Value, trap: Trap, value: Value) {
        let trap = self.ir.trap(trap);
        self.block.push(Inst::FailIf(condition, trap, value));
    }

    fn fail_if_above(&mut self, value: Value, max: u64, trap: Trap) {
        let max = self.block.constant(max);
        let is_above = self.block.binary(BinaryOp::Lt, max, value);
        self.fail_if(is_above, trap, value);
    }

    fn fail(&mut self, kind: TrapKind) {
        let exit = Exit::Fail(self.ir.trap(Trap::new(kind)), self.block.constant(0));
        self.end(exit);
    }

    /// Runs `write`'s code, of which there is only one copy, and comes back.
    fn share(&mut self, key: SharedKey, write: impl FnOnce(&mut Self)) {
        let is_new = !self.shared_code.contains_key(&key);
        let back = self.new_block();
        let blocks = &mut self.ir.blocks;
        let shared = self.shared_code.entry(key).or_insert_with(|| Shared {
            entry: blocks.push(Block::default()),
            exit: blocks.push(Block::default()),
            returns: Vec::new(),
        });
        let Shared { entry, exit, .. } = *shared;
        let position = shared.returns.len();
        shared.returns.push(back);
        self.set_constant(RETURN_TO, position as u64);
        self.end(Exit::Jump(entry));
        if is_new {
            self.start(entry);
            write(self);
            self.end(Exit::Jump(exit));
        }
        self.start(back);
    }

    fn link_shared_code(&mut self) {
        for Shared { exit, returns, .. } in std::mem::take(&mut self.shared_code).into_values() {
            self.start(exit);
            let position = self.get(RETURN_TO);
            self.end(Exit::Switch(position, returns));
        }
    }
}
