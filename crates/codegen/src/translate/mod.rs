//! One chunk as a Cranelift function of the state block and an entry number.
//!
//! The cells that a block holds are SSA variables, and the others are words of the state block.
//! A fault needs only the count of frames: it records that and its trap site and returns.

mod doubles;
mod edges;
mod elements;
mod faults;
mod float_lanes;
mod floats;
mod input;
mod lanes;
mod lookup;
mod operators;
mod stacks;
mod vector_loop;

use crate::cells::{Cell, word_offset};
use crate::chunks::Chunk;
use crate::layout::Layout;
use crate::promotion::{Held, Promotion, loose};
use crate::vector_plan::VectorPlan;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{
    self as clif, FuncRef, Function, InstBuilder, MemFlagsData, StackSlot, StackSlotData,
    StackSlotKind,
};
use cranelift_entity::EntityRef;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_module::FuncId;
use floats::Single;
use rustc_hash::FxHashMap;
use schrodie_ir::analysis::{Demand, Facts};
use schrodie_ir::{Block, BlockId, Exit, Inst, SlotId, UnaryOp, Value};
use schrodie_native::abi::state;
use schrodie_runtime::RuntimeCall;
use schrodie_runtime::bits::low_ones;
use std::cmp::Ordering;

const MEMORY: MemFlagsData = MemFlagsData::trusted();

pub fn translate(
    layout: &Layout,
    index: usize,
    function: &mut Function,
    scratch: &mut FunctionBuilderContext,
) {
    let chunk = &layout.partition.chunks[index];
    let promotion = layout.promotion(chunk);
    let mut b = FunctionBuilder::new(function, scratch);
    let start = b.create_block();
    b.append_block_params_for_function_params(start);
    b.switch_to_block(start);
    b.seal_block(start);
    let &[address, entry] = b.block_params(start) else {
        unreachable!("a chunk has two parameters")
    };
    let state = b.declare_var(I64);
    b.def_var(state, address);
    let state_home =
        b.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3));
    let home = b.ins().stack_addr(I64, state_home, 0);
    b.ins().store(MEMORY, address, home, 0);
    let mut translator = Translator {
        layout,
        chunk,
        promotion: &promotion,
        state,
        state_home,
        fault: b.create_block(),
        blocks: chunk.blocks.iter().map(|&block| (block, b.create_block())).collect(),
        departures: Vec::new(),
        after_vectors: None,
        registers: FxHashMap::default(),
        imports: FxHashMap::default(),
        held: &[],
        loose: &[],
        values: Vec::new(),
        demand: Demand::default(),
        facts: Vec::new(),
        float_registers: FxHashMap::default(),
        quotients: FxHashMap::default(),
        singles: FxHashMap::default(),
        is_used_as_word: Vec::new(),
        next_site: 0,
        checks_made_early: 0,
        b,
    };
    translator.declare_float_registers();
    translator.arrivals(entry);
    for &block in &chunk.blocks {
        translator.block(block);
    }
    translator.departures();
    translator.fault_handler();
    translator.b.seal_all_blocks();
    translator.b.finalize(layout.isa.frontend_config());
}

struct Translator<'a> {
    layout: &'a Layout<'a>,
    chunk: &'a Chunk,
    promotion: &'a Promotion<'a>,
    b: FunctionBuilder<'a>,
    /// The address of the state block, and a copy to renew it from.
    state: Variable,
    state_home: StackSlot,
    /// The one epilogue that all faults share.
    fault: clif::Block,
    /// For a block of another chunk, the stub that goes there.
    blocks: FxHashMap<BlockId, clif::Block>,
    departures: Vec<BlockId>,
    /// While a block that starts with a vector loop is written, where its own rounds begin.
    after_vectors: Option<(BlockId, clif::Block)>,
    registers: FxHashMap<Cell, Variable>,
    imports: FxHashMap<FuncId, FuncRef>,
    /// The cells that the current block holds.
    held: &'a [Held],
    loose: &'a [SlotId],
    /// The values of the current block, each right in its demanded bits. A comparison has 8 bits
    /// until it is needed as a word, and a value whose high half is not demanded may have 32.
    values: Vec<clif::Value>,
    demand: Demand,
    facts: Vec<Facts>,
    /// The divisions that the current block has made.
    quotients: FxHashMap<(Value, Value), clif::Value>,
    /// The words of the current block whose low half is also in a floating-point register.
    singles: FxHashMap<clif::Value, Single>,
    is_used_as_word: Vec<bool>,
    /// The same for the held slots that floating-point operators read.
    float_registers: FxHashMap<SlotId, Variable>,
    next_site: u32,
    /// How many of the checks to come were made together with an earlier one.
    checks_made_early: usize,
}

impl Translator<'_> {
    fn state(&mut self) -> clif::Value {
        self.b.use_var(self.state)
    }

    fn load_state(&mut self, offset: i32) -> clif::Value {
        let state = self.state();
        self.b.ins().load(I64, MEMORY, state, offset)
    }

    fn store_state(&mut self, offset: i32, value: clif::Value) {
        let state = self.state();
        self.b.ins().store(MEMORY, value, state, offset);
    }

    fn register(&mut self, cell: Cell) -> Variable {
        *self.registers.entry(cell).or_insert_with(|| self.b.declare_var(I64))
    }

    fn holds(&self, cell: Cell) -> bool {
        self.held.iter().any(|held| held.cell == cell)
    }

    fn read(&mut self, cell: Cell) -> clif::Value {
        if !self.holds(cell) {
            return self.load_state(cell.offset(self.layout.ir));
        }
        let register = self.register(cell);
        let word = self.b.use_var(register);
        if let Some(register) = self.float_register(cell) {
            let single = self.b.use_var(register);
            self.singles.entry(word).or_insert(Single::screened(single));
        }
        word
    }

    /// Gives a held cell its value.
    fn define(&mut self, cell: Cell, word: clif::Value) {
        let register = self.register(cell);
        self.b.def_var(register, word);
        if let Some(register) = self.float_register(cell) {
            let single = self.screened(word);
            self.b.def_var(register, single);
        }
    }

    fn write(&mut self, cell: Cell, value: clif::Value) {
        if self.holds(cell) {
            self.define(cell, value);
        }
        if !self.held.contains(&Held { cell, is_dirty: true }) {
            let value = self.tightened(cell, value);
            self.store_state(cell.offset(self.layout.ir), value);
        }
    }

    /// Clears the high bits of a cell's value, if the cell is loose.
    fn tightened(&mut self, cell: Cell, value: clif::Value) -> clif::Value {
        match cell {
            Cell::Slot(slot) if self.loose.contains(&slot) => {
                self.masked(value, low_ones(self.layout.ir.slots[slot].width))
            }
            _ => value,
        }
    }

    /// Brings the word of a held cell up to date.
    fn write_back(&mut self, cell: Cell) {
        let value = self.read(cell);
        let value = self.tightened(cell, value);
        self.store_state(cell.offset(self.layout.ir), value);
    }

    fn import(&mut self, id: FuncId) -> FuncRef {
        *self.imports.entry(id).or_insert_with(|| self.layout.import(id, self.b.func))
    }

    fn block(&mut self, id: BlockId) {
        let ir = self.layout.ir;
        let block = &ir.blocks[id];
        self.b.switch_to_block(self.blocks[&id]);
        self.held = self.promotion.held_in(id);
        self.loose = self.promotion.loose_in(id);
        self.demand = loose::demand(ir, block, self.loose);
        self.is_used_as_word = floats::used_as_words(block);
        self.next_site = self.layout.sites.first_in[id];
        // A slot that only unneeded instructions read counts as dead, and may hold anything.
        let mut needed = vec![true; block.insts.len()];
        if let Some(liveness) = &self.layout.liveness {
            liveness.scan(block, &mut needed);
            if let Some(plan) = VectorPlan::of(ir, id).filter(|_| !needed.contains(&false)) {
                let scalar_loop = self.b.create_block();
                self.forget_values();
                self.vector_loop(block, &plan, scalar_loop);
                self.b.switch_to_block(scalar_loop);
                self.after_vectors = Some((id, scalar_loop));
            }
        }
        self.forget_values();
        for (&(inst, origin), is_needed) in block.insts.iter().zip(needed) {
            self.b.set_srcloc(self.layout.positions.number(origin));
            self.translate_inst(block, inst, is_needed);
        }
        self.b.set_srcloc(self.layout.positions.number(block.exit_origin));
        match &block.exit {
            Exit::Halt => {
                self.b.ins().return_(&[]);
            }
            Exit::Fail(_, value) => {
                self.b.set_cold_block(self.blocks[&id]);
                self.fail(Some(self.values[value.index()]));
            }
            Exit::Jump(target) => self.jump(id, *target),
            Exit::Branch(condition, targets) => self.branch(id, *condition, *targets),
            Exit::Switch(index, targets) => self.switch(id, *index, targets),
            Exit::Next { .. } | Exit::Resume { .. } | Exit::Forget(..) => {
                unreachable!("the NEXT stack is resolved")
            }
        }
        self.after_vectors = None;
    }

    fn forget_values(&mut self) {
        self.values.clear();
        self.facts.clear();
        self.quotients.clear();
        self.singles.clear();
    }

    /// Takes the block's next instruction. One that is not needed gets a value that means nothing.
    fn translate_inst(&mut self, block: &Block, inst: Inst, is_needed: bool) {
        let ir = self.layout.ir;
        let value = if is_needed { self.inst(block, inst) } else { None };
        let value = value.unwrap_or_else(|| self.state());
        self.values.push(value);
        self.facts.push(match inst {
            Inst::Get(slot) => Facts::of_width(ir.slots[slot].width),
            _ => Facts::of(inst, &ir.contents, |operand| self.facts[operand.index()]),
        });
    }

    fn fits_32_bits(&self, value: Value) -> bool {
        self.facts[value.index()].max <= u32::MAX.into()
    }

    fn constant(&mut self, value: u64) -> clif::Value {
        self.b.ins().iconst(I64, value.cast_signed())
    }

    fn word(&mut self, value: Value) -> clif::Value {
        self.widened(self.values[value.index()])
    }

    /// The low bits of a value, or the value with zeros above it.
    fn sized(&mut self, value: Value, bits: u32) -> clif::Value {
        let wanted = clif::Type::int(bits as u16).expect("the width is that of an integer");
        if let Some(constant) = self.facts[value.index()].constant() {
            return self.b.ins().iconst(wanted, (constant & low_ones(bits)).cast_signed());
        }
        let value = self.values[value.index()];
        match self.b.func.dfg.value_type(value).bits().cmp(&bits) {
            Ordering::Less => self.b.ins().uextend(wanted, value),
            Ordering::Equal => value,
            Ordering::Greater => self.b.ins().ireduce(wanted, value),
        }
    }

    /// The bits that are demanded of the instruction that is being translated.
    fn demanded(&self) -> u64 {
        self.demand[Value::new(self.values.len())]
    }

    fn widened(&mut self, value: clif::Value) -> clif::Value {
        if self.b.func.dfg.value_type(value) == I64 {
            return value;
        }
        let word = self.b.ins().uextend(I64, value);
        if let Some(&single) = self.singles.get(&value) {
            self.singles.insert(word, single);
        }
        word
    }

    fn inst(&mut self, block: &Block, inst: Inst) -> Option<clif::Value> {
        match inst {
            Inst::Const(value) => return Some(self.constant(value)),
            Inst::Get(slot) => return Some(self.read(Cell::Slot(slot))),
            Inst::Set(slot, value) => {
                let value = self.word(value);
                self.write(Cell::Slot(slot), value);
            }
            Inst::Unary(op, operand) => {
                let a = self.word(operand);
                return Some(match op {
                    UnaryOp::Reverse => self.b.ins().bitrev(a),
                    UnaryOp::Popcount => self.b.ins().popcnt(a),
                    UnaryOp::LeadingZeros => self.b.ins().clz(a),
                    UnaryOp::TrailingZeros => self.b.ins().ctz(a),
                    UnaryOp::FloatRoot => self.float_root(a),
                    UnaryOp::ToFloat => self.float_of_integer(operand),
                });
            }
            Inst::Binary(op, a, b) => return Some(self.binary(block, op, a, b)),
            Inst::Choose(condition, a, b) => {
                let a = self.word(a);
                let b = self.word(b);
                return Some(self.b.ins().select(self.values[condition.index()], a, b));
            }
            Inst::Lookup(table, operand) => return Some(self.lookup(table, operand)),
            Inst::FailIf(condition, _, message) => self.check(block, condition, message),
            Inst::Call(
                runtime_call @ (RuntimeCall::ReadByte
                | RuntimeCall::PeekByte
                | RuntimeCall::ReadElement),
                _,
            ) => return Some(self.read_input(runtime_call)),
            Inst::Call(runtime_call, arguments) => {
                let arguments: Vec<_> = arguments[..runtime_call.arity()]
                    .iter()
                    .map(|&argument| self.word(argument))
                    .collect();
                return Some(self.call(runtime_call, &arguments));
            }
            Inst::Load(element) => return Some(self.load(block, element)),
            Inst::Store(element, value) => self.store(block, element, value),
            Inst::GetLocal(local) => {
                let (address, offset) = self.local_address(local);
                return Some(self.b.ins().load(I64, MEMORY, address, offset));
            }
            Inst::SetLocal(local, value) => {
                let (address, offset) = self.local_address(local);
                let value = self.word(value);
                self.b.ins().store(MEMORY, value, address, offset);
            }
            Inst::MakeRoom(variable, held) => self.make_room(variable, held),
            Inst::Push(variable, value) => {
                let value = self.word(value);
                self.push(variable, value);
            }
            Inst::Pop(variable) => return Some(self.pop(variable)),
            Inst::FrameCount => return Some(self.read(Cell::FrameCount)),
            Inst::PushFrame(frame) => self.push_frame(frame),
            Inst::DropFrames(count) => {
                let count = self.word(count);
                self.drop_frames(count);
            }
            Inst::PopFrame => return Some(self.pop_frame()),
        }
        None
    }

    fn call(&mut self, runtime_call: RuntimeCall, arguments: &[clif::Value]) -> clif::Value {
        let callee = self.import(self.layout.runtime_calls[runtime_call as usize]);
        // An argument is tied to one register, which must not constrain the long-lived address.
        let state = self.saved_state();
        let call = self.b.ins().call(callee, &[&[state], arguments].concat());
        let value = self.b.inst_results(call)[0];
        self.check_runtime_call(runtime_call);
        value
    }

    /// A call for a cold path. It is slow, but it touches no integer register, so the path around
    /// it pays nothing. The runtime call must be one of `RARE_RUNTIME_CALLS`.
    fn call_rarely(&mut self, runtime_call: RuntimeCall, arguments: &[clif::Value]) {
        let thunk = self.import(self.layout.thunks[&runtime_call]);
        let mut arguments = [&[self.state()], arguments].concat();
        for argument in &mut arguments {
            *argument = self.b.ins().bitcast(F64, MemFlagsData::new(), *argument);
        }
        self.b.ins().call(thunk, &arguments);
        self.check_runtime_call(runtime_call);
    }

    fn check_runtime_call(&mut self, runtime_call: RuntimeCall) {
        if runtime_call.can_fail() {
            let failed = self.load_state(word_offset(state::RUNTIME_CALL_FAILED));
            self.fail_if(failed, None);
        }
    }
}
