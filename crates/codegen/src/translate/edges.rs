//! The ways into, between and out of a chunk's blocks.

use super::{MEMORY, Translator};
use crate::cells::Cell;
use crate::chunks::Placement;
use crate::promotion::Moves;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, JumpTableData};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use schrodie_ir::{BinaryOp, Block, BlockId, Exit, Inst, Value};

/// Up to this many targets, a binary search is predicted better than an indirect jump.
const MAX_COMPARED: usize = 24;

impl Translator<'_> {
    pub fn arrivals(&mut self, entry: clif::Value) {
        let chunk = self.chunk;
        self.fork(None, &chunk.entries, |this, targets| this.jump_table(entry, targets));
    }

    pub fn departures(&mut self) {
        for block in std::mem::take(&mut self.departures) {
            self.b.switch_to_block(self.blocks[&block]);
            let Placement { chunk, entry } = self.layout.partition.placements[block];
            let state = self.saved_state();
            let entry = self.b.ins().iconst(I32, i64::from(entry.unwrap_or_default()));
            let callee = self.import(self.layout.chunk_functions[chunk as usize]);
            self.b.ins().return_call(callee, &[state, entry]);
        }
    }

    pub fn jump(&mut self, from: BlockId, to: BlockId) {
        let moves = self.promotion.moves(Some(from), to);
        self.move_and_jump(&moves, to);
    }

    pub fn branch(&mut self, from: BlockId, condition: Value, targets: [BlockId; 2]) {
        let condition = self.values[condition.index()];
        // Cranelift puts a branch's second target next, so that should be the one that stays in
        // the loop. Its allocator also finds loops by this order.
        let loops = &self.layout.partition.loops;
        let stays = |target| loops.innermost(from).is_some_and(|id| loops.contains(id, target));
        let swaps = stays(targets[0]) && !stays(targets[1]);
        self.fork(Some(from), &targets, |this, targets| {
            if swaps {
                let fails = this.negated(condition);
                this.b.ins().brif(fails, targets[1], &[], targets[0], &[]);
            } else {
                this.b.ins().brif(condition, targets[0], &[], targets[1], &[]);
            }
        });
    }

    fn negated(&mut self, condition: clif::Value) -> clif::Value {
        let dfg = &self.b.func.dfg;
        match dfg.value_def(condition).inst().map(|inst| dfg.insts[inst]) {
            Some(clif::InstructionData::IntCompare { cond, args: [a, b], .. }) => {
                self.b.ins().icmp(cond.complement(), a, b)
            }
            _ => self.b.ins().icmp_imm_u(IntCC::Equal, condition, 0),
        }
    }

    pub fn switch(&mut self, from: BlockId, index: Value, targets: &[BlockId]) {
        let mut word = self.word(index);
        if !self.survives_truncation(&self.layout.ir.blocks[from], index, targets.len()) {
            let last = self.constant(targets.len() as u64 - 1);
            word = self.b.ins().umin(word, last);
        }
        let index = self.b.ins().ireduce(I32, word);
        self.fork(Some(from), targets, |this, targets| this.jump_table(index, targets));
    }

    /// Whether the low 32 bits of an index pick the same one of `cases` as the whole of it.
    fn survives_truncation(&self, block: &Block, index: Value, cases: usize) -> bool {
        match block[index] {
            // If this wraps, its low bits are at least 2^32 - `first`, which is past the cases too.
            Inst::Binary(BinaryOp::Sub, number, first) if self.fits_32_bits(number) => {
                self.facts[first.index()].max.saturating_add(cases as u64) <= 1 << 32
            }
            _ => self.fits_32_bits(index),
        }
    }

    /// Lets `choose` end the current block, and puts a block on each edge that has moves to make.
    fn fork(
        &mut self,
        from: Option<BlockId>,
        targets: &[BlockId],
        choose: impl FnOnce(&mut Self, &[clif::Block]),
    ) {
        let mut detours = Vec::new();
        let mut known = FxHashMap::default();
        let mut first_blocks = Vec::with_capacity(targets.len());
        for &to in targets {
            first_blocks.push(*known.entry(to).or_insert_with(|| {
                let moves = self.promotion.moves(from, to);
                if moves == Moves::default() || (self.only_fails(to) && moves.stores.is_empty()) {
                    return self.target(to);
                }
                let detour = self.b.create_block();
                detours.push((detour, moves, to));
                detour
            }));
        }
        choose(self, &first_blocks);
        for (detour, moves, to) in detours {
            self.b.switch_to_block(detour);
            self.b.seal_block(detour);
            if self.only_fails(to) {
                self.b.set_cold_block(detour);
            }
            self.move_and_jump(&moves, to);
        }
    }

    /// Such a block is in no loop, so it holds nothing.
    fn only_fails(&self, block: BlockId) -> bool {
        matches!(self.layout.ir.blocks[block].exit, Exit::Fail(..))
    }

    fn move_and_jump(&mut self, moves: &Moves, to: BlockId) {
        for &cell in &moves.stores {
            self.write_back(cell);
        }
        for &slot in &moves.masks {
            let value = self.read(Cell::Slot(slot));
            let value = self.tightened(Cell::Slot(slot), value);
            self.define(Cell::Slot(slot), value);
        }
        if moves.renews_state {
            let state = self.saved_state();
            self.b.def_var(self.state, state);
        }
        for &cell in &moves.loads {
            let value = self.load_state(cell.offset(self.layout.ir));
            self.define(cell, value);
        }
        let target = self.target(to);
        self.b.ins().jump(target, &[]);
    }

    /// The state block's address, from the copy in the chunk's stack frame.
    pub fn saved_state(&mut self) -> clif::Value {
        let home = self.b.ins().stack_addr(I64, self.state_home, 0);
        self.b.ins().load(I64, MEMORY, home, 0)
    }

    fn target(&mut self, block: BlockId) -> clif::Block {
        if let Some((_, scalar_loop)) = self.after_vectors.filter(|(id, _)| *id == block) {
            return scalar_loop;
        }
        *self.blocks.entry(block).or_insert_with(|| {
            self.departures.push(block);
            self.b.create_block()
        })
    }

    /// Goes to the target at `index`, or to the last.
    fn jump_table(&mut self, index: clif::Value, targets: &[clif::Block]) {
        let Some((&last, listed)) = targets.split_last() else { return };
        let mut runs: Vec<(u32, clif::Block)> = (0..).zip(targets.iter().copied()).collect();
        runs.dedup_by_key(|&mut (_, target)| target);
        if runs.len() <= MAX_COMPARED {
            self.search(index, &runs);
            return;
        }
        let default = self.b.func.dfg.block_call(last, &[]);
        let calls: Vec<_> =
            listed.iter().map(|&target| self.b.func.dfg.block_call(target, &[])).collect();
        let table = self.b.create_jump_table(JumpTableData::new(default, &calls));
        self.b.ins().br_table(index, table);
    }

    /// A binary search among runs of cases, each given by its first case and its target.
    fn search(&mut self, index: clif::Value, runs: &[(u32, clif::Block)]) {
        if let [(_, only)] = *runs {
            self.b.ins().jump(only, &[]);
            return;
        }
        let (lower, upper) = runs.split_at(runs.len() / 2);
        let [low, high] = [lower, upper].map(|half| match *half {
            [(_, only)] => only,
            _ => self.b.create_block(),
        });
        let is_low = self.b.ins().icmp_imm_u(IntCC::UnsignedLessThan, index, i64::from(upper[0].0));
        self.b.ins().brif(is_low, low, &[], high, &[]);
        for (half, block) in [(lower, low), (upper, high)] {
            if half.len() > 1 {
                self.b.switch_to_block(block);
                self.b.seal_block(block);
                self.search(index, half);
            }
        }
    }
}
