//! The control-flow IR, with its text form, its verifier, and the analyses that passes share.
//!
//! Every value is a 64-bit word that is defined once and used only in its own block. What outlives
//! a block goes through a slot. So a block can be copied, merged or moved to another function with
//! no repair, and turning slots into SSA form is left to Cranelift.
//!
//! The IR has two levels. Lowering gives [`Exit::Next`], [`Exit::Resume`] and [`Exit::Forget`].
//! The optimizer replaces them with jumps and explicit frames, and only that level has code.

pub mod analysis;
mod inst;
mod source_map;
mod tables;
mod text;
mod verify;

pub use inst::{BinaryOp, Element, Exit, Inst, Local, MAX_ARGUMENTS, UnaryOp};
pub use schrodie_syslib::Kernel;
pub use schrodie_syslib::floats;
pub use source_map::SourceMap;
pub use tables::{ConstantStore, Lookup, Row, StoreTable};
pub use text::parse;
pub use verify::{Finished, verify};

use analysis::Facts;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use schrodie_runtime::{Trap, Variable};
use std::ops::Index;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident = $prefix:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

ids! {
    BlockId = "b",
    /// The position of an instruction in its block.
    Value = "v",
    SlotId = "slot",
    TrapId = "trap",
    CallId = "call",
    FrameId = "frame",
    LookupId = "lookup",
    /// These two are numbered as in the checked program.
    StatementId = "s",
    VariableId = "$",
}

#[derive(Clone, Default)]
pub struct Ir {
    /// The first is the entry, and nothing jumps to it.
    pub blocks: PrimaryMap<BlockId, Block>,
    pub slots: PrimaryMap<SlotId, Slot>,
    pub variables: PrimaryMap<VariableId, Variable>,
    /// What is always true of each array's elements, or of the entries on each scalar's stash.
    pub contents: PrimaryMap<VariableId, Facts>,
    /// How many bytes apart the code keeps each array's elements. That is less than the array's width
    /// if its numbers are small and only the code looks at them.
    pub element_bytes: PrimaryMap<VariableId, u32>,
    pub traps: PrimaryMap<TrapId, Trap>,
    trap_ids: FxHashMap<Trap, TrapId>,
    pub calls: PrimaryMap<CallId, Call>,
    /// The newest of the NEXT entries that each frame stands for.
    pub frames: PrimaryMap<FrameId, CallId>,
    /// How many [`Local`]s each frame has.
    pub local_count: u32,
    /// The bundled library's kernels that can be called. The first change to the blocks drops them.
    pub kernels: Vec<KernelCode>,
    pub lookups: PrimaryMap<LookupId, Lookup>,
    /// The runtime call `store_table` takes an index into these.
    pub store_tables: Vec<StoreTable>,
    pub next_limit: u32,
    /// The most entries that the NEXT stack can have, with the bundled library's own.
    pub stack_capacity: u32,
    pub source_map: SourceMap,
    /// The C function that the runtime call `call_c` calls for each index.
    pub imports: Vec<String>,
    /// Only a library has any. See [`Ir::is_library`].
    pub exports: Vec<Export>,
    /// In a program with threads, the statement to blame at each place where one can go on.
    pub places: Vec<StatementId>,
}

/// A C function that enters a library. Its caller stores the arguments in their slots beforehand,
/// and reads the results afterwards.
#[derive(Clone)]
pub struct Export {
    pub name: String,
    pub arguments: Vec<SlotId>,
    pub results: Vec<Returned>,
}

#[derive(Clone, Copy)]
pub enum Returned {
    Scalar(SlotId),
    Array(VariableId),
}

/// Where a kernel starts, and the slots that it communicates through.
#[derive(Clone, Copy)]
pub struct KernelCode {
    pub kernel: Kernel,
    pub entry: BlockId,
    pub operands: [SlotId; 2],
    pub results: [SlotId; 2],
}

/// A mutable word that starts at 0 and always fits in `width` bits.
#[derive(Clone)]
pub struct Slot {
    /// Only for the text form.
    pub name: String,
    pub width: u32,
}

/// A NEXT entry that is known at compile time, on top of an older one.
#[derive(Clone, Copy)]
pub struct Call {
    pub statement: StatementId,
    pub older: Option<CallId>,
}

/// Whom to blame: a statement, and the NEXT entries that exist there but are in no frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    pub statement: StatementId,
    pub calls: PackedOption<CallId>,
}

#[derive(Clone, Default)]
pub struct Block {
    pub insts: Vec<(Inst, Origin)>,
    pub exit: Exit,
    pub exit_origin: Origin,
}

impl Ir {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn is_library(&self) -> bool {
        !self.exports.is_empty()
    }

    /// A library is entered many times, and so is a program with threads. Its state lasts from each
    /// time to the next. So nothing is known of a slot or a stash at the entry, and whatever the entry
    /// may read must be up to date wherever the code ends or can fail.
    pub fn is_reentered(&self) -> bool {
        self.is_library() || !self.places.is_empty()
    }

    /// The slots that a library's caller reads.
    pub fn result_slots(&self) -> impl Iterator<Item = SlotId> {
        let results = self.exports.iter().flat_map(|export| &export.results);
        results.filter_map(|result| match *result {
            Returned::Scalar(slot) => Some(slot),
            Returned::Array(_) => None,
        })
    }

    pub fn add_variable(&mut self, variable: Variable) -> VariableId {
        self.contents.push(Facts::of_width(variable.kind.width()));
        self.element_bytes.push(variable.kind.width() / 8);
        self.variables.push(variable)
    }

    pub fn add_slot(&mut self, name: impl Into<String>, width: u32) -> SlotId {
        self.slots.push(Slot { name: name.into(), width })
    }

    pub fn trap(&mut self, trap: Trap) -> TrapId {
        *self.trap_ids.entry(trap).or_insert_with(|| self.traps.push(trap))
    }

    /// The measure that budgets are set in.
    pub fn size(&self) -> usize {
        self.blocks.values().map(Block::size).sum()
    }
}

impl Block {
    pub fn jumping_to(target: BlockId, exit_origin: Origin) -> Self {
        Self { insts: Vec::new(), exit: Exit::Jump(target), exit_origin }
    }

    /// Appends an instruction that has the same origin as the exit.
    pub fn push(&mut self, inst: Inst) -> Value {
        self.insts.push((inst, self.exit_origin));
        Value::new(self.insts.len() - 1)
    }

    pub fn constant(&mut self, value: u64) -> Value {
        self.push(Inst::Const(value))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.push(Inst::Binary(op, left, right))
    }

    /// A binary operation whose right operand is a constant.
    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.constant(right);
        self.binary(op, left, right)
    }

    pub fn as_constant(&self, value: Value) -> Option<u64> {
        match self[value] {
            Inst::Const(constant) => Some(constant),
            _ => None,
        }
    }

    /// The variable that an argument of a runtime call names.
    pub fn named_variable(&self, argument: Value) -> VariableId {
        let index = self.as_constant(argument).expect("a variable is named by a constant");
        VariableId::new(index as usize)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Value, &Inst)> {
        self.insts.iter().enumerate().map(|(index, (inst, _))| (Value::new(index), inst))
    }

    /// Its instructions apart from constants, and its exit.
    pub fn size(&self) -> usize {
        1 + self.insts.iter().filter(|(inst, _)| !matches!(inst, Inst::Const(_))).count()
    }
}

impl Index<Value> for Block {
    type Output = Inst;

    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.index()].0
    }
}
