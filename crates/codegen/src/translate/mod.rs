//! One chunk as a Cranelift function of the state block and an entry number.
//!
//! Promoted slots are loaded where control enters the chunk and stored where it leaves, if they
//! are live there. A fault needs none of them: it records its site and returns.

mod lookup;
mod operators;
mod stacks;

use crate::chunks::{Chunk, Placement};
use crate::layout::Layout;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    self as clif, BlockArg, FuncRef, Function, InstBuilder, JumpTableData, MemFlagsData, SourceLoc,
};
use cranelift_entity::EntityRef;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_module::FuncId;
use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_ir::{Block, BlockId, Element, Exit, Inst, SlotId, UnaryOp, Value};
use schrodie_native::abi::state;
use schrodie_runtime::Service;

const MEMORY: MemFlagsData = MemFlagsData::trusted();
/// For the words of the state block that are set before the program starts.
const FIXED: MemFlagsData = MEMORY.with_readonly();

pub fn translate(
    layout: &Layout,
    index: usize,
    function: &mut Function,
    scratch: &mut FunctionBuilderContext,
) {
    let chunk = &layout.partition.chunks[index];
    let mut b = FunctionBuilder::new(function, scratch);
    let start = b.create_block();
    let fault = b.create_block();
    b.append_block_params_for_function_params(start);
    b.switch_to_block(start);
    let &[state, entry] = b.block_params(start) else { unreachable!("a chunk has two parameters") };
    let mut translator = Translator {
        layout,
        chunk,
        index: index as u32,
        state,
        fault,
        blocks: chunk.blocks.iter().map(|&block| (block, b.create_block())).collect(),
        departures: Vec::new(),
        registers: chunk.promoted.iter().map(|&slot| (slot, b.declare_var(I64))).collect(),
        written: FxHashSet::default(),
        imports: FxHashMap::default(),
        values: Vec::new(),
        next_site: 0,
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
    index: u32,
    b: FunctionBuilder<'a>,
    state: clif::Value,
    /// Takes a site's number and a value for its message.
    fault: clif::Block,
    /// For a block of another chunk, the stub that goes there.
    blocks: FxHashMap<BlockId, clif::Block>,
    departures: Vec<BlockId>,
    registers: FxHashMap<SlotId, Variable>,
    written: FxHashSet<SlotId>,
    imports: FxHashMap<FuncId, FuncRef>,
    /// The values of the current block. A comparison has 8 bits until it is needed as a word.
    values: Vec<clif::Value>,
    next_site: u32,
}

fn word_offset(word: usize) -> i32 {
    word as i32 * 8
}

fn slot_offset(slot: SlotId) -> i32 {
    word_offset(state::SLOTS + slot.index())
}

impl Translator<'_> {
    fn live_registers(&self, block: BlockId) -> Vec<(SlotId, Variable)> {
        let is_live = |slot: &SlotId| {
            self.layout.liveness.as_ref().is_none_or(|live| live.is_live_into(block, *slot))
        };
        self.chunk
            .promoted
            .iter()
            .copied()
            .filter(is_live)
            .map(|slot| (slot, self.registers[&slot]))
            .collect()
    }

    fn arrivals(&mut self, entry: clif::Value) {
        let stubs: Vec<_> = self.chunk.entries.iter().map(|_| self.b.create_block()).collect();
        self.jump_table(entry, &stubs);
        for (&block, stub) in self.chunk.entries.iter().zip(stubs) {
            self.b.switch_to_block(stub);
            for (slot, register) in self.live_registers(block) {
                let value = self.b.ins().load(I64, MEMORY, self.state, slot_offset(slot));
                self.b.def_var(register, value);
            }
            self.b.ins().jump(self.blocks[&block], &[]);
        }
    }

    fn departures(&mut self) {
        for block in std::mem::take(&mut self.departures) {
            self.b.switch_to_block(self.blocks[&block]);
            for (slot, register) in self.live_registers(block) {
                if self.written.contains(&slot) {
                    let value = self.b.use_var(register);
                    self.b.ins().store(MEMORY, value, self.state, slot_offset(slot));
                }
            }
            let Placement { chunk, entry } = self.layout.partition.placements[block];
            let entry = self.b.ins().iconst(I32, i64::from(entry.unwrap_or_default()));
            let callee = self.import(self.layout.chunk_functions[chunk as usize]);
            self.b.ins().return_call(callee, &[self.state, entry]);
        }
    }

    fn fault_handler(&mut self) {
        let [site, value] = [(); 2].map(|()| self.b.append_block_param(self.fault, I64));
        self.b.switch_to_block(self.fault);
        self.b.set_cold_block(self.fault);
        self.b.set_srcloc(SourceLoc::default());
        self.b.ins().store(MEMORY, site, self.state, word_offset(state::FAULT_SITE));
        self.b.ins().store(MEMORY, value, self.state, word_offset(state::FAULT_VALUE));
        self.b.ins().return_(&[]);
    }

    fn import(&mut self, id: FuncId) -> FuncRef {
        *self.imports.entry(id).or_insert_with(|| self.layout.import(id, self.b.func))
    }

    fn target(&mut self, block: BlockId) -> clif::Block {
        *self.blocks.entry(block).or_insert_with(|| {
            debug_assert_ne!(self.layout.partition.placements[block].chunk, self.index);
            self.departures.push(block);
            self.b.create_block()
        })
    }

    fn block(&mut self, id: BlockId) {
        let block = &self.layout.ir.blocks[id];
        self.b.switch_to_block(self.blocks[&id]);
        self.values.clear();
        self.next_site = self.layout.sites.first_in[id];
        for &(inst, origin) in &block.insts {
            self.b.set_srcloc(self.layout.source_loc(origin));
            let value = self.inst(block, inst).unwrap_or(self.state);
            self.values.push(value);
        }
        self.b.set_srcloc(self.layout.source_loc(block.exit_origin));
        match &block.exit {
            Exit::Halt => {
                self.b.ins().return_(&[]);
            }
            Exit::Fail(_, value) => {
                self.b.set_cold_block(self.blocks[&id]);
                let value = self.word(*value);
                let arguments = self.fault_arguments(value);
                self.b.ins().jump(self.fault, &arguments);
            }
            Exit::Jump(target) => {
                let target = self.target(*target);
                self.b.ins().jump(target, &[]);
            }
            Exit::Branch(condition, targets) => {
                let [if_so, if_not] = targets.map(|target| self.target(target));
                self.b.ins().brif(self.values[condition.index()], if_so, &[], if_not, &[]);
            }
            Exit::Switch(index, targets) => {
                let targets: Vec<_> = targets.iter().map(|&target| self.target(target)).collect();
                let index = self.word(*index);
                let last = self.constant(targets.len() as u64 - 1);
                let index = self.b.ins().umin(index, last);
                let index = self.b.ins().ireduce(I32, index);
                self.jump_table(index, &targets);
            }
            Exit::Next { .. } | Exit::Resume { .. } | Exit::Forget(..) => {
                unreachable!("the NEXT stack is resolved")
            }
        }
    }

    fn jump_table(&mut self, index: clif::Value, targets: &[clif::Block]) {
        /// Up to this many targets, comparing is faster than an indirect jump.
        const MAX_COMPARED: usize = 4;
        let Some((&last, listed)) = targets.split_last() else { return };
        if targets.len() <= MAX_COMPARED {
            for (case, &target) in (0..).zip(listed) {
                let matches = self.b.ins().icmp_imm_u(IntCC::Equal, index, case);
                let other_cases = self.b.create_block();
                self.b.ins().brif(matches, target, &[], other_cases, &[]);
                self.b.switch_to_block(other_cases);
            }
            self.b.ins().jump(last, &[]);
            return;
        }
        let calls: Vec<_> =
            targets.iter().map(|&target| self.b.func.dfg.block_call(target, &[])).collect();
        let table = self
            .b
            .create_jump_table(JumpTableData::new(calls[listed.len()], &calls[..listed.len()]));
        self.b.ins().br_table(index, table);
    }

    fn constant(&mut self, value: u64) -> clif::Value {
        self.b.ins().iconst(I64, value.cast_signed())
    }

    fn word(&mut self, value: Value) -> clif::Value {
        let value = self.values[value.index()];
        if self.b.func.dfg.value_type(value) == I64 {
            value
        } else {
            self.b.ins().uextend(I64, value)
        }
    }

    fn fault_arguments(&mut self, value: clif::Value) -> [BlockArg; 2] {
        self.next_site += 1;
        [self.constant(self.next_site.into()).into(), value.into()]
    }

    fn fail_if(&mut self, condition: clif::Value, value: clif::Value) {
        let arguments = self.fault_arguments(value);
        let fine = self.b.create_block();
        self.b.ins().brif(condition, self.fault, &arguments, fine, &[]);
        self.b.seal_block(fine);
        self.b.switch_to_block(fine);
    }

    fn inst(&mut self, block: &Block, inst: Inst) -> Option<clif::Value> {
        match inst {
            Inst::Const(value) => return Some(self.constant(value)),
            Inst::Get(slot) => {
                return Some(match self.registers.get(&slot) {
                    Some(&register) => self.b.use_var(register),
                    None => self.b.ins().load(I64, MEMORY, self.state, slot_offset(slot)),
                });
            }
            Inst::Set(slot, value) => {
                let value = self.word(value);
                self.written.insert(slot);
                match self.registers.get(&slot) {
                    Some(&register) => self.b.def_var(register, value),
                    None => {
                        self.b.ins().store(MEMORY, value, self.state, slot_offset(slot));
                    }
                }
            }
            Inst::Unary(op, a) => {
                let a = self.word(a);
                return Some(if op == UnaryOp::Reverse {
                    self.b.ins().bitrev(a)
                } else {
                    self.b.ins().popcnt(a)
                });
            }
            Inst::Binary(op, a, b) => {
                let operands = (self.word(a), self.word(b));
                return Some(self.binary(op, operands, block.as_constant(b)));
            }
            Inst::Choose(condition, a, b) => {
                let a = self.word(a);
                let b = self.word(b);
                return Some(self.b.ins().select(self.values[condition.index()], a, b));
            }
            Inst::Lookup(table, operand) => return Some(self.lookup(table, operand)),
            Inst::FailIf(condition, _, value) => {
                let value = self.word(value);
                self.fail_if(self.values[condition.index()], value);
            }
            Inst::Call(service, arguments) => {
                let arguments: Vec<_> = arguments[..service.arity()]
                    .iter()
                    .map(|&argument| self.word(argument))
                    .collect();
                return Some(self.call(service, &arguments));
            }
            Inst::Load(element) => {
                let (address, width) = self.address(element);
                return Some(match width {
                    16 => self.b.ins().uload16(I64, MEMORY, address, 0),
                    32 => self.b.ins().uload32(MEMORY, address, 0),
                    _ => self.b.ins().load(I64, MEMORY, address, 0),
                });
            }
            Inst::Store(element, value) => {
                let (address, width) = self.address(element);
                let value = self.word(value);
                match width {
                    16 => self.b.ins().istore16(MEMORY, value, address, 0),
                    32 => self.b.ins().istore32(MEMORY, value, address, 0),
                    _ => self.b.ins().store(MEMORY, value, address, 0),
                };
            }
            Inst::MakeRoom(variable, held) => self.make_room(variable, held),
            Inst::Push(variable, value) => {
                let stash = self.stash(variable);
                let value = self.word(value);
                self.push(stash, value);
            }
            Inst::Pop(variable) => {
                let stash = self.stash(variable);
                let length = self.length(stash);
                let is_empty = self.b.ins().icmp_imm_u(IntCC::Equal, length, 0);
                self.fail_if(is_empty, length);
                return Some(self.pop(stash, length));
            }
            Inst::FrameCount => return Some(self.length(self.frames())),
            Inst::PushFrame(frame) => {
                let id = self.b.ins().iconst(I32, i64::from(frame.as_u32()));
                self.push(self.frames(), id);
            }
            Inst::DropFrames(count) => {
                let length = self.length(self.frames());
                let count = self.word(count);
                let length = self.b.ins().isub(length, count);
                self.b.ins().store(MEMORY, length, self.state, word_offset(state::FRAME_COUNT));
            }
            Inst::PopFrame => {
                let length = self.length(self.frames());
                return Some(self.pop(self.frames(), length));
            }
        }
        None
    }

    fn call(&mut self, service: Service, arguments: &[clif::Value]) -> clif::Value {
        let callee = self.import(self.layout.services[service as usize]);
        let call = self.b.ins().call(callee, &[&[self.state], arguments].concat());
        let value = self.b.inst_results(call)[0];
        if service.can_fail() {
            let failed =
                self.b.ins().load(I64, MEMORY, self.state, word_offset(state::SERVICE_FAILED));
            self.fail_if(failed, value);
        }
        value
    }

    fn address(&mut self, Element { array, base, index }: Element) -> (clif::Value, u32) {
        let width = self.layout.ir.variables[array].kind.width();
        let base = self.word(base);
        let index = self.word(index);
        (self.indexed(base, index, width / 8), width)
    }

    fn indexed(&mut self, base: clif::Value, index: clif::Value, item_bytes: u32) -> clif::Value {
        let offset = self.b.ins().ishl_imm_u(index, i64::from(item_bytes.ilog2()));
        self.b.ins().iadd(base, offset)
    }
}
