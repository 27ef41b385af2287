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

use super::context::{Context, InlinedCall, Node};
use super::copies::{Copies, Support};
use super::influence::influence_on_control;
use rustc_hash::FxHashSet;
use schrodie_ir::analysis::{Inflow, SlotFacts, State};
use schrodie_ir::{BinaryOp, Block, BlockId, Exit, Inst, Ir};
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
    /// How often one `NEXT` may be among the inlined calls.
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
        if limited && context.base.is_some() {
            let room = block.constant((next_limit - entry.height).into());
            let depth = block.push(Inst::Get(depth));
            let is_full = block.binary(BinaryOp::Lt, room, depth);
            block.push(Inst::FailIf(is_full, stack_full, room));
        }
        let caller = Context { top: Some(self.entry(entry)), ..context };
        if !policy.shared.contains(&entry.callee)
            && self.repetitions(entry) < policy.unrolling
            && entry.height <= MAX_INLINED_CALLS
        {
            return Exit::Jump(self.reach(Node::Copy(entry.callee, caller), state));
        }
        // One frame takes the place of all the inlined calls, and the callee starts with none.
        self.move_depth(block, BinaryOp::Add, caller);
        block.push(Inst::PushFrame(self.frame(entry.callee, caller)));
        let inside = Context { base: Some(entry.callee), top: None };
        Exit::Jump(self.reach(Node::Copy(entry.callee, inside), state))
    }

    /// How often the same `NEXT` is among the inlined calls beneath this one.
    fn repetitions(&self, entry: InlinedCall) -> usize {
        let older = iter::successors(entry.older, |&call| self.entries[call].older);
        let is_same =
            |other: &InlinedCall| other.statement == entry.statement && other.back == entry.back;
        older.map(|call| self.entries[call]).filter(is_same).count()
    }
}
