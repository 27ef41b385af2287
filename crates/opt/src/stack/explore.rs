//! Copies each block for each stack that reaches it, following flags and counts to prune paths.

use super::unwind::Unwinding;
use crate::dataflow::{Dataflow, Inflow, State};
use crate::propagate::taken_cases;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_ir::{
    BinaryOp, Block, BlockId, Call, CallId, Exit, FrameId, Inst, Ir, SlotId, StatementId, TrapId,
};
use schrodie_runtime::{Trap, TrapKind};
use std::collections::BTreeSet;
use std::{iter, mem};

const MAX_FOLLOWED: usize = 48;
/// A call above this many known entries gets a frame.
const MAX_KNOWN_ENTRIES: u32 = 64;
/// How many times over the size limit an exploration may work, in revisits.
const EFFORT: usize = 12;

/// What is known about the NEXT stack in a copy.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Context {
    /// The callee of the newest frame. `None` if there are no frames.
    pub base: Option<BlockId>,
    /// The newest of the entries above that frame.
    pub top: Option<CallId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    statement: StatementId,
    callee: BlockId,
    pub back: BlockId,
    pub older: Option<CallId>,
    /// Its position above the base, from 1.
    height: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Copy(BlockId, Context),
    /// Pops a frame of this callee, and goes on unwinding in the context that the frame stood for.
    Return(BlockId, Unwinding),
    Unwind(Unwinding, Context),
}

/// A callee that is entered with a frame.
#[derive(Default)]
struct Callee {
    /// The contexts that call it, each with the call's own entry on top.
    callers: Vec<Context>,
    returns: Vec<(BlockId, Unwinding)>,
}

pub(super) struct Exploration {
    /// The new blocks, and the node and inflow of each.
    blocks: PrimaryMap<BlockId, Block>,
    nodes: PrimaryMap<BlockId, (Node, Inflow)>,
    node_ids: FxHashMap<Node, BlockId>,
    pending: BTreeSet<BlockId>,
    pub(super) entries: PrimaryMap<CallId, Entry>,
    entry_ids: FxHashMap<Entry, CallId>,
    callees: FxHashMap<BlockId, Callee>,
    /// Each frame's callee and position among that callee's callers.
    frames: PrimaryMap<FrameId, (BlockId, usize)>,
    frame_ids: FxHashMap<Context, FrameId>,
    pub(super) dataflow: Dataflow,
    size: usize,
    work: usize,
    pub(super) next_limit: u32,
    /// The number of entries that the frames stand for.
    pub(super) depth: SlotId,
    /// While frames are being unwound, one less than the entries still to pop.
    pub(super) remaining: SlotId,
    stack_full: TrapId,
    pub(super) resume_zero: TrapId,
    pub(super) too_deep: TrapId,
}

impl Exploration {
    /// Calls to the `shared` blocks get frames. It stops short when it passes `limit` in size.
    pub fn run(
        ir: &mut Ir,
        [depth, remaining]: [SlotId; 2],
        shared: &FxHashSet<BlockId>,
        limit: usize,
    ) -> Self {
        let mut this = Self {
            blocks: PrimaryMap::new(),
            nodes: PrimaryMap::new(),
            node_ids: FxHashMap::default(),
            pending: BTreeSet::new(),
            entries: PrimaryMap::new(),
            entry_ids: FxHashMap::default(),
            callees: FxHashMap::default(),
            frames: PrimaryMap::new(),
            frame_ids: FxHashMap::default(),
            dataflow: Dataflow::new(
                ir,
                &influence_on_control(ir),
                2 * ir.blocks.len(),
                MAX_FOLLOWED,
            ),
            size: 0,
            work: 0,
            next_limit: ir.next_limit,
            depth,
            remaining,
            stack_full: ir.trap(Trap::new(TrapKind::StackFull)),
            resume_zero: ir.trap(Trap::new(TrapKind::ResumeZero)),
            too_deep: ir.trap(Trap::new(TrapKind::ResumeTooDeep)),
        };
        let mut id =
            this.reach(Node::Copy(Ir::ENTRY, Context::default()), &this.dataflow.initial_state());
        while this.size <= limit
            && this.work <= EFFORT * limit
            && let Some(&next) = this.pending.range(id..).next().or(this.pending.first())
        {
            this.pending.remove(&next);
            this.visit(ir, shared, next);
            id = BlockId::new(next.index() + 1);
        }
        this
    }

    pub fn is_complete(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub(super) fn height(&self, context: Context) -> u32 {
        context.top.map_or(0, |top| self.entries[top].height)
    }

    /// The block of a node, which is visited again if `state` brings anything new.
    pub(super) fn reach(&mut self, node: Node, state: &State) -> BlockId {
        let id = *self.node_ids.entry(node).or_insert_with(|| {
            self.size += 1;
            let id = self.blocks.push(Block::default());
            if let Node::Return(callee, unwinding) = node {
                self.callees.entry(callee).or_default().returns.push((id, unwinding));
            }
            self.nodes.push((node, Inflow::default()))
        });
        self.work += 1;
        if self.dataflow.flow(&mut self.nodes[id].1, state) {
            self.pending.insert(id);
        }
        id
    }

    fn visit(&mut self, ir: &Ir, shared: &FxHashSet<BlockId>, id: BlockId) {
        let (node, Inflow { state: Some(state), .. }) = self.nodes[id].clone() else {
            return;
        };
        let (mut block, context) = match node {
            Node::Copy(source, context) => (ir.blocks[source].clone(), context),
            Node::Unwind(unwinding, context) => (self.unwinder(unwinding, context), context),
            Node::Return(callee, unwinding) => {
                for caller in self.callees[&callee].callers.clone() {
                    self.reach(Node::Unwind(unwinding, caller), &state);
                }
                return;
            }
        };
        block.exit_origin.calls = context.top.into();
        block.insts.iter_mut().for_each(|(_, origin)| origin.calls = context.top.into());
        let state = self.dataflow.run(ir, &block, state);
        block.exit = match mem::take(&mut block.exit) {
            Exit::Next { blocks: [callee, back], limited } => {
                let statement = block.exit_origin.statement;
                let height = self.height(context) + 1;
                let entry = Entry { statement, callee, back, older: context.top, height };
                self.call(&mut block, entry, context, limited, shared.contains(&callee), &state)
            }
            Exit::Resume { count, strict, on_zero } => {
                self.resume(&mut block, count, strict, on_zero, context, &state)
            }
            Exit::Forget(count, then) => self.forget(&mut block, count, then, context, &state),
            mut exit => {
                let cases = taken_cases(&exit, &self.dataflow.values);
                let targets = exit.targets_mut();
                let reached: Vec<_> = cases
                    .iter()
                    .map(|&case| self.reach(Node::Copy(targets[case], context), &state))
                    .collect();
                reached.first().into_iter().for_each(|&any| targets.fill(any));
                iter::zip(cases, reached).for_each(|(case, target)| targets[case] = target);
                exit
            }
        };
        self.work += block.size() + block.exit.targets().len().saturating_sub(2);
        self.size = self.size + block.size() - self.blocks[id].size();
        self.blocks[id] = block;
    }

    fn call(
        &mut self,
        block: &mut Block,
        entry: Entry,
        context: Context,
        limited: bool,
        is_shared: bool,
        state: &State,
    ) -> Exit {
        if limited && entry.height > self.next_limit {
            return Exit::Fail(self.stack_full, block.constant(0));
        }
        if limited && context.base.is_some() {
            let room = block.constant((self.next_limit - entry.height).into());
            let depth = block.push(Inst::Get(self.depth));
            let is_full = block.binary(BinaryOp::Lt, room, depth);
            block.push(Inst::FailIf(is_full, self.stack_full, room));
        }
        let top = *self.entry_ids.entry(entry).or_insert_with(|| self.entries.push(entry));
        let caller = Context { top: Some(top), ..context };
        let mut older = iter::successors(entry.older, |&call| self.entries[call].older);
        let recurses = older.any(|call| {
            (self.entries[call].statement, self.entries[call].back) == (entry.statement, entry.back)
        });
        if !is_shared && !recurses && entry.height <= MAX_KNOWN_ENTRIES {
            return Exit::Jump(self.reach(Node::Copy(entry.callee, caller), state));
        }
        self.move_depth(block, BinaryOp::Add, caller);
        block.push(Inst::PushFrame(self.frame(entry.callee, caller)));
        Exit::Jump(self.reach(
            Node::Copy(entry.callee, Context { base: Some(entry.callee), top: None }),
            state,
        ))
    }

    /// Adds the known entries of a context to the depth, or takes them off.
    pub(super) fn move_depth(&self, block: &mut Block, op: BinaryOp, context: Context) {
        let depth = block.push(Inst::Get(self.depth));
        let moved = block.binary_with(op, depth, self.height(context).into());
        block.push(Inst::Set(self.depth, moved));
    }

    fn frame(&mut self, callee: BlockId, caller: Context) -> FrameId {
        if let Some(&frame) = self.frame_ids.get(&caller) {
            return frame;
        }
        let Callee { callers, returns } = self.callees.entry(callee).or_default();
        let frame = self.frames.push((callee, callers.len()));
        self.frame_ids.insert(caller, frame);
        callers.push(caller);
        for (id, unwinding) in returns.clone() {
            if let Some(state) = self.nodes[id].1.state.clone() {
                self.reach(Node::Unwind(unwinding, caller), &state);
            }
        }
        frame
    }

    /// The callees that were copied more than once, each with the mean size of a copy.
    pub fn copied_callees(&self) -> Vec<(BlockId, usize)> {
        let mut sizes = SecondaryMap::<CallId, usize>::new();
        for (id, (node, _)) in &self.nodes {
            if let Node::Copy(_, Context { top: Some(top), .. }) = *node {
                sizes[top] += self.blocks[id].size();
            }
        }
        let mut totals = FxHashMap::<BlockId, (usize, usize)>::default();
        for (id, entry) in self.entries.iter().rev() {
            let size = sizes[id];
            entry.older.into_iter().for_each(|older| sizes[older] += size);
            let (copies, total) = totals.entry(entry.callee).or_default();
            (*copies, *total) = (*copies + 1, *total + size);
        }
        let copied = totals.into_iter().filter(|(_, (copies, _))| *copies > 1);
        copied.map(|(callee, (copies, total))| (callee, total / copies)).collect()
    }

    /// Replaces the program with its copies.
    pub fn install(mut self, ir: &mut Ir) {
        ir.calls = self
            .entries
            .values()
            .map(|entry| Call { statement: entry.statement, older: entry.older })
            .collect();
        // Numbering the frames callee by callee keeps each return's jump table dense.
        let mut order: Vec<BlockId> = self.callees.keys().copied().collect();
        order.sort();
        let mut first_frames = FxHashMap::default();
        for callee in order {
            let Callee { callers, returns } = &self.callees[&callee];
            first_frames.insert(callee, ir.frames.len());
            for &(id, unwinding) in returns {
                let block = &mut self.blocks[id];
                let frame = block.push(Inst::PopFrame);
                let position = block.binary_with(BinaryOp::Sub, frame, ir.frames.len() as u64);
                let targets =
                    callers.iter().map(|&caller| self.node_ids[&Node::Unwind(unwinding, caller)]);
                block.exit = Exit::Switch(position, targets.collect());
            }
            for top in callers.iter().filter_map(|caller| caller.top) {
                ir.frames.push(top);
            }
        }
        let deepest = self.deepest_stacks();
        for (id, block) in &mut self.blocks {
            let (Node::Copy(_, context) | Node::Unwind(_, context)) = self.nodes[id].0 else {
                continue;
            };
            for position in 0..block.insts.len() {
                block.insts[position].0 = match block.insts[position].0 {
                    Inst::PushFrame(frame) => {
                        let (callee, position) = self.frames[frame];
                        Inst::PushFrame(FrameId::new(first_frames[&callee] + position))
                    }
                    Inst::FailIf(_, trap, room)
                        if trap == self.stack_full
                            && context
                                .base
                                .and_then(|base| deepest.get(&base))
                                .is_some_and(|&depth| Some(depth) <= block.as_constant(room)) =>
                    {
                        Inst::Const(0)
                    }
                    inst => inst,
                };
            }
        }
        ir.blocks = self.blocks;
    }

    /// The greatest depth at which each callee is entered, unless recursion leads to it.
    fn deepest_stacks(&self) -> FxHashMap<BlockId, u64> {
        let mut unsettled = FxHashMap::default();
        let mut calls_from = FxHashMap::<Option<BlockId>, Vec<(BlockId, u64)>>::default();
        for (&callee, Callee { callers, .. }) in &self.callees {
            unsettled.insert(callee, (callers.len(), 0));
            for &caller in callers {
                calls_from
                    .entry(caller.base)
                    .or_default()
                    .push((callee, self.height(caller).into()));
            }
        }
        let mut deepest = FxHashMap::default();
        let mut settled = vec![(None, 0)];
        while let Some((base, depth)) = settled.pop() {
            for (callee, height) in calls_from.remove(&base).unwrap_or_default() {
                let (waiting, most) = unsettled.entry(callee).or_default();
                (*waiting, *most) = (*waiting - 1, (depth + height).max(*most));
                if *waiting == 0 {
                    deepest.insert(callee, *most);
                    settled.push((Some(callee), *most));
                }
            }
        }
        deepest
    }
}

/// Weighs each slot by how directly it decides where control goes.
fn influence_on_control(ir: &Ir) -> SecondaryMap<SlotId, usize> {
    let mut weights = SecondaryMap::<SlotId, usize>::new();
    let mut matters = Vec::new();
    for weight in [16, 1] {
        let known = weights.clone();
        for block in ir.blocks.values() {
            matters.clear();
            matters.resize(block.insts.len(), false);
            block.exit.operand().into_iter().for_each(|operand| matters[operand.index()] = true);
            for (value, inst) in block.iter().rev() {
                match *inst {
                    Inst::Set(slot, stored) => matters[stored.index()] |= known[slot] > 0,
                    // A slot that is the count itself matters most.
                    Inst::Get(slot) if block.exit.operand() == Some(value) => {
                        weights[slot] += 1000 * weight
                    }
                    Inst::Get(slot) if matters[value.index()] => {
                        weights[slot] +=
                            if ir.slots[slot].width == 1 { 16 * weight } else { weight };
                    }
                    _ if matters[value.index()] && inst.is_pure() => {
                        inst.for_each_operand(|a| matters[a.index()] = true)
                    }
                    _ => {}
                }
            }
        }
    }
    weights
}
