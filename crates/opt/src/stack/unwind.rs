//! `RESUME` and `FORGET` in a copy: a choice among the inlined calls, and past them a return
//! through the newest frame, after which the rest of the count is popped in the caller's context.

use super::context::{Context, Node, Unwinding};
use super::copies::Copies;
use cranelift_entity::EntityRef;
use schrodie_ir::analysis::{Facts, State, possible_cases};
use schrodie_ir::{BinaryOp, Block, BlockId, Exit, Inst, Value};

/// A larger count is kept in a slot, so that recursion does not get a copy for each value.
const MAX_FIXED_COUNT: u64 = 16;
/// No stack is this deep, so a count can be cut to it.
const BEYOND_ANY_STACK: u64 = 1 << 30;

impl Copies {
    /// The code that goes on unwinding once the frame for `context` has been popped.
    pub fn unwinder(&self, unwinding: Unwinding, context: Context) -> Block {
        let mut block = Block::default();
        self.move_depth(&mut block, BinaryOp::Sub, context);
        let count = match unwinding.count {
            Some(count) => block.constant(count),
            None => {
                let remaining = block.push(Inst::Get(self.support.remaining));
                block.binary_with(BinaryOp::Add, remaining, 1)
            }
        };
        // A strict `RESUME` was checked before the first frame was popped.
        let resume = Exit::Resume { count, strict: false, on_zero: None };
        block.exit = unwinding.then.map_or(resume, |then| Exit::Forget(count, then));
        block
    }

    /// The context after popping each number of its inlined calls, from none to all.
    fn beneath(&self, context: Context) -> Vec<Context> {
        let pop = |above: &Context| {
            above.top.map(|top| Context { top: self.entries[top].older, ..context })
        };
        std::iter::successors(Some(context), pop).collect()
    }

    pub fn forget(
        &mut self,
        block: &mut Block,
        count: Value,
        then: BlockId,
        context: Context,
        state: &State,
    ) -> Exit {
        let facts = self.slot_facts.values[count.index()];
        // A count that empties any stack needs no unwinding.
        if context.base.is_some() && facts.min >= self.support.next_limit.into() {
            let frames = block.push(Inst::FrameCount);
            let zero = block.constant(0);
            block.push(Inst::DropFrames(frames));
            block.push(Inst::Set(self.support.depth, zero));
            return Exit::Jump(self.reach(Node::Copy(then, Context::default()), state));
        }
        let mut outcomes: Vec<_> =
            self.beneath(context).into_iter().map(|rest| Some(Node::Copy(then, rest))).collect();
        outcomes.extend(
            context
                .base
                .map(|callee| self.through_frame(block, count, context, callee, Some(then))),
        );
        self.choose(block, count, facts, &outcomes, state)
    }

    pub fn resume(
        &mut self,
        block: &mut Block,
        count: Value,
        strict: bool,
        on_zero: Option<BlockId>,
        context: Context,
        state: &State,
    ) -> Exit {
        let facts = self.slot_facts.values[count.index()];
        let height = u64::from(self.height(context));
        if strict && facts.min == 0 {
            let is_zero = block.binary_with(BinaryOp::Eq, count, 0);
            block.push(Inst::FailIf(is_zero, self.support.resume_zero, count));
        }
        // Even a lenient `RESUME` needs one entry.
        let fails_if_too_deep = strict || (context.base.is_none() && height == 0);
        if fails_if_too_deep && facts.max > height + u64::from(context.base.is_some()) {
            let mut held = block.constant(height);
            if context.base.is_some() {
                let depth = block.push(Inst::Get(self.support.depth));
                held = block.binary(BinaryOp::Add, depth, held);
            }
            let is_too_deep = block.binary(BinaryOp::Lt, held, count);
            block.push(Inst::FailIf(is_too_deep, self.support.too_deep, count));
        }

        // The outcome at each position is where that count leads.
        let mut outcomes = vec![on_zero.map(|next| Node::Copy(next, context))];
        for pair in self.beneath(context).windows(2) {
            outcomes.push(pair[0].top.map(|top| Node::Copy(self.entries[top].back, pair[1])));
        }
        match context.base {
            Some(callee) => outcomes.push(self.through_frame(block, count, context, callee, None)),
            None if fails_if_too_deep => outcomes.push(None),
            // Any larger count returns to the oldest entry, which is the last outcome already.
            None => {}
        }
        self.choose(block, count, facts, &outcomes, state)
    }

    /// The outcome for a count that is larger than the inlined calls. It notes how much larger.
    fn through_frame(
        &self,
        block: &mut Block,
        count: Value,
        context: Context,
        callee: BlockId,
        then: Option<BlockId>,
    ) -> Option<Node> {
        let max = self.slot_facts.values[count.index()].max;
        let height = u64::from(self.height(context));
        let min = self.slot_facts.values[count.index()].min.max(height + 1);
        let rest = min - height;
        let fixed = (min == max && rest <= MAX_FIXED_COUNT).then_some(rest);
        if fixed.is_none() && max > height {
            let rest = block.binary_with(BinaryOp::Sub, count, height + 1);
            let rest = block.binary_with(BinaryOp::Min, rest, BEYOND_ANY_STACK);
            block.push(Inst::Set(self.support.remaining, rest));
        }
        Some(Node::Return(callee, Unwinding { count: fixed, then }))
    }

    /// Goes to the outcome at `count`, or the last. A missing outcome has failed a check already.
    fn choose(
        &mut self,
        block: &mut Block,
        count: Value,
        facts: Facts,
        outcomes: &[Option<Node>],
        state: &State,
    ) -> Exit {
        let cases = possible_cases(facts, outcomes.len()).into_iter();
        let reached: Vec<_> =
            cases.filter_map(|case| Some((case, self.reach(outcomes[case]?, state)))).collect();
        match reached[..] {
            [] => Exit::Halt,
            [(_, only)] => Exit::Jump(only),
            [(case, first), (_, second)] => {
                Exit::Branch(block.binary_with(BinaryOp::Eq, count, case as u64), [first, second])
            }
            [.., (last, default)] => {
                let mut targets = vec![default; last + 1];
                for &(case, target) in &reached {
                    targets[case] = target;
                }
                Exit::Switch(count, targets)
            }
        }
    }
}
