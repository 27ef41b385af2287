//! One chunk as a Cranelift function of the state block and an entry number.
//!
//! The cells that a block holds are SSA variables, and the others are words of the state block.
//! A fault needs none of them: it records its trap site and returns.

mod edges;
mod faults;
mod floats;
mod lookup;
mod operators;
mod stacks;

use crate::cells::{Cell, word_offset};
use crate::chunks::Chunk;
use crate::layout::Layout;
use crate::promotion::{Held, Promotion};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{
    self as clif, FuncRef, Function, InstBuilder, MemFlagsData, StackSlot, StackSlotData,
    StackSlotKind,
};
use cranelift_entity::EntityRef;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_module::FuncId;
use rustc_hash::FxHashMap;
use schrodie_ir::analysis::Facts;
use schrodie_ir::{BinaryOp, Block, BlockId, Element, Exit, Inst, UnaryOp, Value};
use schrodie_native::abi::state;
use schrodie_runtime::RuntimeCall;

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
        registers: FxHashMap::default(),
        imports: FxHashMap::default(),
        held: &[],
        values: Vec::new(),
        facts: Vec::new(),
        quotients: FxHashMap::default(),
        singles: FxHashMap::default(),
        next_site: 0,
        checks_made_early: 0,
        b,
    };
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
    registers: FxHashMap<Cell, Variable>,
    imports: FxHashMap<FuncId, FuncRef>,
    /// The cells that the current block holds.
    held: &'a [Held],
    /// The values of the current block. A comparison has 8 bits until it is needed as a word.
    values: Vec<clif::Value>,
    facts: Vec<Facts>,
    /// The divisions that the current block has made.
    quotients: FxHashMap<(Value, Value), clif::Value>,
    /// The words of the current block whose low half is also in a floating-point register.
    singles: FxHashMap<clif::Value, clif::Value>,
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
        self.b.use_var(register)
    }

    fn write(&mut self, cell: Cell, value: clif::Value) {
        if self.holds(cell) {
            let register = self.register(cell);
            self.b.def_var(register, value);
        }
        if !self.held.contains(&Held { cell, is_dirty: true }) {
            self.store_state(cell.offset(self.layout.ir), value);
        }
    }

    /// Brings the word of a held cell up to date.
    fn write_back(&mut self, cell: Cell) {
        let value = self.read(cell);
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
        self.values.clear();
        self.facts.clear();
        self.quotients.clear();
        self.singles.clear();
        self.next_site = self.layout.sites.first_in[id];
        // A slot that only unneeded instructions read counts as dead, and may hold anything.
        let mut needed = vec![true; block.insts.len()];
        if let Some(liveness) = &self.layout.liveness {
            liveness.scan(block, &mut needed);
        }
        let no_value = self.state();
        for (&(inst, origin), is_needed) in block.insts.iter().zip(needed) {
            self.b.set_srcloc(self.layout.positions.number(origin));
            let value = if is_needed { self.inst(block, inst) } else { None };
            self.values.push(value.unwrap_or(no_value));
            self.facts.push(match inst {
                Inst::Get(slot) => Facts::of_width(ir.slots[slot].width),
                _ => Facts::of(inst, &ir.variables, |operand| self.facts[operand.index()]),
            });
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

    fn widened(&mut self, value: clif::Value) -> clif::Value {
        if self.b.func.dfg.value_type(value) == I64 {
            value
        } else {
            self.b.ins().uextend(I64, value)
        }
    }

    fn inst(&mut self, block: &Block, inst: Inst) -> Option<clif::Value> {
        match inst {
            Inst::Const(value) => return Some(self.constant(value)),
            Inst::Get(slot) => return Some(self.read(Cell::Slot(slot))),
            Inst::Set(slot, value) => {
                let value = self.word(value);
                self.write(Cell::Slot(slot), value);
            }
            Inst::Unary(op, a) => {
                let a = self.word(a);
                return Some(match op {
                    UnaryOp::Reverse => self.b.ins().bitrev(a),
                    UnaryOp::Popcount => self.b.ins().popcnt(a),
                    UnaryOp::LeadingZeros => self.b.ins().clz(a),
                    UnaryOp::TrailingZeros => self.b.ins().ctz(a),
                    UnaryOp::FloatRoot => self.float_root(a),
                    UnaryOp::ToFloat => self.float_of_integer(a),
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
            Inst::Call(runtime_call, arguments) => {
                let arguments: Vec<_> = arguments[..runtime_call.arity()]
                    .iter()
                    .map(|&argument| self.word(argument))
                    .collect();
                return Some(self.call(runtime_call, &arguments));
            }
            Inst::Load(element) => {
                let (address, offset, width) = self.address(block, element);
                return Some(match width {
                    16 => self.b.ins().uload16(I64, MEMORY, address, offset),
                    32 => self.b.ins().uload32(MEMORY, address, offset),
                    _ => self.b.ins().load(I64, MEMORY, address, offset),
                });
            }
            Inst::Store(element, value) => {
                let (address, offset, width) = self.address(block, element);
                let value = self.word(value);
                match width {
                    16 => self.b.ins().istore16(MEMORY, value, address, offset),
                    32 => self.b.ins().istore32(MEMORY, value, address, offset),
                    _ => self.b.ins().store(MEMORY, value, address, offset),
                };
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

    /// A call for a cold path. It is slow and gives no value, but it touches no integer register, so
    /// the path around it pays nothing. The runtime call must be one of `RARE_RUNTIME_CALLS`.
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

    /// An element's address, an offset to add to that, and its width in bits.
    fn address(&mut self, block: &Block, element: Element) -> (clif::Value, i32, u32) {
        let Element { array, base, mut index } = element;
        let width = self.layout.ir.variables[array].kind.width();
        let mut offset = 0;
        // Addresses wrap as the sum does, so a constant term can move into the instruction.
        if let Inst::Binary(BinaryOp::Add, rest, term) = block[index]
            && let Some(term) = block.as_constant(term).and_then(|term| u16::try_from(term).ok())
        {
            index = rest;
            offset = i32::from(term) * (width / 8) as i32;
        }
        let base = self.word(base);
        let index = self.word(index);
        (self.indexed(base, index, width / 8), offset, width)
    }

    fn indexed(&mut self, base: clif::Value, index: clif::Value, item_bytes: u32) -> clif::Value {
        let offset = self.b.ins().ishl_imm_u(index, i64::from(item_bytes.ilog2()));
        self.b.ins().iadd(base, offset)
    }
}
