//! The graph of copies, as it grows.

use super::context::{Context, InlinedCall, Node, Unwinding};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use schrodie_ir::analysis::{Inflow, SlotFacts, State, Worklist};
use schrodie_ir::{BinaryOp, Block, BlockId, CallId, FrameId, Inst, Ir, SlotId, TrapId, Value};
use schrodie_runtime::{Trap, TrapKind};

/// What the code that replaces the stack refers to.
#[derive(Clone, Copy)]
pub struct Support {
    pub next_limit: u32,
    /// The number of entries that the frames stand for.
    pub depth: SlotId,
    /// While frames are being unwound, one less than the entries still to pop.
    pub remaining: SlotId,
    pub stack_full: TrapId,
    pub resume_zero: TrapId,
    pub too_deep: TrapId,
}

impl Support {
    pub fn add_to(ir: &mut Ir) -> Self {
        Self {
            next_limit: ir.next_limit,
            depth: ir.add_slot("depth", 32),
            remaining: ir.add_slot("remaining", 32),
            stack_full: ir.trap(Trap::new(TrapKind::StackFull)),
            resume_zero: ir.trap(Trap::new(TrapKind::ResumeZero)),
            too_deep: ir.trap(Trap::new(TrapKind::ResumeTooDeep)),
        }
    }
}

/// A callee that is entered with a frame.
#[derive(Default)]
pub struct Callee {
    /// The contexts that call it, each with the call's own entry on top.
    pub callers: Vec<Context>,
    /// The blocks of its `Return` nodes.
    pub returns: Vec<(BlockId, Unwinding)>,
}

pub struct Copies {
    pub support: Support,
    pub slot_facts: SlotFacts,
    /// The new blocks, and the node and inflow of each.
    pub blocks: PrimaryMap<BlockId, Block>,
    pub nodes: PrimaryMap<BlockId, (Node, Inflow)>,
    pub node_ids: FxHashMap<Node, BlockId>,
    pub worklist: Worklist,
    /// The block that is being visited.
    pub current: BlockId,
    pub entries: PrimaryMap<CallId, InlinedCall>,
    entry_ids: FxHashMap<InlinedCall, CallId>,
    pub callees: FxHashMap<BlockId, Callee>,
    /// Each frame's callee and position among that callee's callers.
    pub frames: PrimaryMap<FrameId, (BlockId, usize)>,
    frame_ids: FxHashMap<Context, FrameId>,
    /// The size of the blocks, and the same counted again for every visit.
    pub size: usize,
    pub work: usize,
}

impl Copies {
    pub fn new(support: Support, slot_facts: SlotFacts) -> Self {
        Self {
            support,
            slot_facts,
            blocks: PrimaryMap::new(),
            nodes: PrimaryMap::new(),
            node_ids: FxHashMap::default(),
            worklist: Worklist::forward(),
            current: Ir::ENTRY,
            entries: PrimaryMap::new(),
            entry_ids: FxHashMap::default(),
            callees: FxHashMap::default(),
            frames: PrimaryMap::new(),
            frame_ids: FxHashMap::default(),
            size: 0,
            work: 0,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.worklist.is_empty()
    }

    /// The number of inlined calls in a context.
    pub fn height(&self, context: Context) -> u32 {
        context.top.map_or(0, |top| self.entries[top].height)
    }

    pub fn entry(&mut self, entry: InlinedCall) -> CallId {
        *self.entry_ids.entry(entry).or_insert_with(|| self.entries.push(entry))
    }

    /// The block of a node, which is visited again if `state` brings anything new.
    pub fn reach(&mut self, node: Node, state: &State) -> BlockId {
        let id = *self.node_ids.entry(node).or_insert_with(|| {
            self.size += 1;
            let id = self.blocks.push(Block::default());
            if let Node::Return(callee, unwinding) = node {
                self.callees.entry(callee).or_default().returns.push((id, unwinding));
            }
            self.nodes.push((node, Inflow::default()))
        });
        self.work += 1;
        if self.slot_facts.join(&mut self.nodes[id].1, state, id <= self.current) {
            self.worklist.push(id);
        }
        id
    }

    /// The frame that stands for a caller's inlined calls.
    pub fn frame(&mut self, callee: BlockId, caller: Context) -> FrameId {
        if let Some(&frame) = self.frame_ids.get(&caller) {
            return frame;
        }
        let Callee { callers, returns } = self.callees.entry(callee).or_default();
        let frame = self.frames.push((callee, callers.len()));
        self.frame_ids.insert(caller, frame);
        callers.push(caller);
        // Every return that has been found so far can now lead to this caller too.
        for (id, unwinding) in returns.clone() {
            if let Some(state) = self.nodes[id].1.state.clone() {
                self.reach(Node::Unwind(unwinding, caller), &state);
            }
        }
        frame
    }

    /// Adds the inlined calls of a context to the depth, or takes them off. Gives the new depth.
    pub fn move_depth(&self, block: &mut Block, op: BinaryOp, context: Context) -> Value {
        let depth = block.push(Inst::Get(self.support.depth));
        let moved = block.binary_with(op, depth, self.height(context).into());
        block.push(Inst::Set(self.support.depth, moved));
        moved
    }

    /// The callees that were copied more than once, each with the mean size of a copy.
    pub fn copied_callees(&self) -> Vec<(BlockId, usize)> {
        let mut sizes = SecondaryMap::<CallId, usize>::new();
        for (id, (node, _)) in &self.nodes {
            if let Node::Copy(_, Context { top: Some(top), .. }) = *node {
                sizes[top] += self.blocks[id].size();
            }
        }
        // An entry is newer than the one beneath it, so going backward adds each callee's own
        // callees to it before it is counted.
        let mut totals = FxHashMap::<BlockId, (usize, usize)>::default();
        for (id, entry) in self.entries.iter().rev() {
            let size = sizes[id];
            if let Some(older) = entry.older {
                sizes[older] += size;
            }
            let (copies, total) = totals.entry(entry.callee).or_default();
            *copies += 1;
            *total += size;
        }
        let copied = totals.into_iter().filter(|(_, (copies, _))| *copies > 1);
        copied.map(|(callee, (copies, total))| (callee, total / copies)).collect()
    }
}
