//! Copies each block for each stack that reaches it, following flags and counts to prune paths.
//!
//! Here is INTERCAL's `if`: a trampoline, whose `RESUME` pops one entry or two.
//!
//! ```text
//! b0: next b1, b4              b0: v0 = get .5
//! b1: next b2, b3                  v1 = eq v0, 1
//! b2: v0 = get .5        =>        branch v1, b3, b4
//!     resume v0
//! ```
//!
//! `b2` is reached only with those two entries on the stack, so its copy knows where each count goes.

use super::context::{Context, InlinedCall, Node, ROOM};
use super::copies::{Copies, Support};
use super::influence::influence_on_control;
use rustc_hash::FxHashSet;
use schrodie_ir::analysis::{Inflow, SlotFacts, State};
use schrodie_ir::{BinaryOp, Block, BlockId, CallId, Exit, Inst, Ir};
use std::iter;

const MAX_FOLLOWED: usize = 48;
/// A call above this many inlined calls gets a frame.
const MAX_INLINED_CALLS: u32 = 64;
/// How many times over the size limit an exploration may work, in revisits.
const EFFORT: usize = 12;

/// Which calls get frames.
pub struct Policy {
    /// These callees are never copied.
    pub shared: FxHashSet<BlockId>,
    /// These recurse, and get two versions. One is unrolled, and makes no checks of the depth. The
    /// other is for the last few levels before the limit, and is kept small.
    pub versioned: FxHashSet<BlockId>,
    /// How many levels of those are inlined above a frame.
    pub unrolling: usize,
}

/// It stops short when it passes `limit` in size.
pub fn explore(ir: &Ir, support: Support, policy: &Policy, limit: usize) -> Copies {
    let slot_facts =
        SlotFacts::new(ir, &influence_on_control(ir), 2 * ir.blocks.len(), MAX_FOLLOWED);
    let initial = slot_facts.initial_state();
    let mut copies = Copies::new(support, slot_facts);
    copies.reach(Node::Copy(Ir::ENTRY, Context::default()), &initial);
    while copies.size <= limit
        && copies.work <= EFFORT * limit
        && let Some(id) = copies.worklist.pop()
    {
        copies.visit(ir, policy, id);
    }
    copies
}

impl Copies {
    /// Writes a node's block afresh, for all that is now known to flow into it.
    fn visit(&mut self, ir: &Ir, policy: &Policy, id: BlockId) {
        self.current = id;
        let (node, Inflow { state: Some(state), .. }) = self.nodes[id].clone() else {
            return;
        };
        let (mut block, context) = match node {
            Node::Copy(source, context)
                if let Some(callee) = self.overdue_frame(&ir.blocks[source], context, policy) =>
            {
                let mut block = Block::default();
                block.exit = self.push_frame(&mut block, callee, source, context, policy, &state);
                return self.replace(id, block);
            }
            Node::Copy(source, context) => (ir.blocks[source].clone(), context),
            Node::Unwind(unwinding, context) => (self.unwinder(unwinding, context), context),
            // Its code is written at the end, when all the callers are known.
            Node::Return(callee, unwinding) => {
                for caller in self.callees[&callee].callers.clone() {
                    self.reach(Node::Unwind(unwinding, caller), &state);
                }
                return;
            }
        };
        // An error here must list the inlined calls, which are in no frame.
        block.exit_origin.calls = context.top.into();
        for (_, origin) in &mut block.insts {
            origin.calls = context.top.into();
        }
        let state = self.slot_facts.run(ir, &block, state);
        block.exit = match block.exit {
            Exit::Next { blocks: [callee, back], limited } => {
                let statement = block.exit_origin.statement;
                let height = self.height(context) + 1;
                let entry = InlinedCall { statement, callee, back, older: context.top, height };
                self.call(&mut block, entry, context, limited, policy, &state)
            }
            Exit::Resume { count, strict, on_zero } => {
                self.resume(&mut block, count, strict, on_zero, context, &state)
            }
            Exit::Forget(count, then) => self.forget(&mut block, count, then, context, &state),
            Exit::Halt | Exit::Fail(..) | Exit::Jump(_) | Exit::Branch(..) | Exit::Switch(..) => {
                self.follow_edges(ir, &block, context, &state)
            }
        };
        self.replace(id, block);
    }

    fn replace(&mut self, id: BlockId, block: Block) {
        self.work += block.size() + block.exit.targets().len().saturating_sub(2);
        self.size = self.size + block.size() - self.blocks[id].size();
        self.blocks[id] = block;
    }

    /// An exit that leaves the stack alone, with copies for its targets.
    fn follow_edges(&mut self, ir: &Ir, block: &Block, context: Context, state: &State) -> Exit {
        let mut exit = block.exit.clone();
        let edges = self.slot_facts.edges(ir, block, state);
        for (position, (case, state)) in edges.into_iter().enumerate() {
            let copy = self.reach(Node::Copy(block.exit.targets()[case], context), &state);
            // An edge that is never taken gets no copy, and so may as well lead to this one.
            if position == 0 {
                exit.targets_mut().fill(copy);
            }
            exit.targets_mut()[case] = copy;
        }
        exit
    }

    fn call(
        &mut self,
        block: &mut Block,
        entry: InlinedCall,
        context: Context,
        limited: bool,
        policy: &Policy,
        state: &State,
    ) -> Exit {
        let Support { next_limit, stack_full, depth, .. } = self.support;
        if limited && entry.height > next_limit {
            return Exit::Fail(stack_full, block.constant(0));
        }
        if limited && context.base.is_some() && !(context.has_room && entry.height <= ROOM) {
            let room = block.constant((next_limit - entry.height).into());
            let depth = block.push(Inst::Get(depth));
            let is_full = block.binary(BinaryOp::Lt, room, depth);
            block.push(Inst::FailIf(is_full, stack_full, room));
        }
        let caller = Context { top: Some(self.entry(entry)), ..context };
        let is_inlined = if policy.versioned.contains(&entry.callee) {
            context.has_room && self.levels(context, policy) < policy.unrolling
        } else {
            !policy.shared.contains(&entry.callee) && !self.repeats(entry)
        };
        if is_inlined && entry.height <= MAX_INLINED_CALLS {
            return Exit::Jump(self.reach(Node::Copy(entry.callee, caller), state));
        }
        self.push_frame(block, entry.callee, entry.callee, caller, policy, state)
    }

    /// One frame takes the place of all the inlined calls, and `next` starts with none.
    fn push_frame(
        &mut self,
        block: &mut Block,
        callee: BlockId,
        next: BlockId,
        caller: Context,
        policy: &Policy,
        state: &State,
    ) -> Exit {
        let depth = self.move_depth(block, BinaryOp::Add, caller);
        block.push(Inst::PushFrame(self.frame(callee, caller)));
        let deepest = self.support.next_limit.checked_sub(ROOM);
        let mut enter = |has_room| {
            let inside = Context { base: Some(callee), top: None, has_room };
            self.reach(Node::Copy(next, inside), state)
        };
        match deepest.filter(|_| policy.versioned.contains(&callee)) {
            Some(deepest) => {
                let has_room = block.binary_with(BinaryOp::Le, depth, deepest.into());
                Exit::Branch(has_room, [enter(true), enter(false)])
            }
            None => Exit::Jump(enter(false)),
        }
    }

    /// The last unrolled level of a recursion gets its frame only once it is about to stash or to
    /// recurse. Most calls are leaves, and return before that. Gives the callee if the time has come.
    fn overdue_frame(&self, block: &Block, context: Context, policy: &Policy) -> Option<BlockId> {
        let callee = self.entries[context.top?].callee;
        if !policy.versioned.contains(&callee) || self.levels(context, policy) < policy.unrolling {
            return None;
        }
        let stashes = block.iter().any(|(_, inst)| inst.stashed_variable().is_some());
        let recurses = matches!(block.exit, Exit::Next { blocks, .. } if policy.versioned.contains(&blocks[0]));
        (stashes || recurses).then_some(callee)
    }

    fn inlined_calls(&self, top: Option<CallId>) -> impl Iterator<Item = InlinedCall> {
        iter::successors(top, |&call| self.entries[call].older).map(|call| self.entries[call])
    }

    /// How many levels of recursion are among the inlined calls.
    fn levels(&self, context: Context, policy: &Policy) -> usize {
        self.inlined_calls(context.top)
            .filter(|call| policy.versioned.contains(&call.callee))
            .count()
    }

    /// Whether the same `NEXT` is among the inlined calls beneath this one.
    fn repeats(&self, entry: InlinedCall) -> bool {
        self.inlined_calls(entry.older)
            .any(|other| other.statement == entry.statement && other.back == entry.back)
    }
}
