//! The loop that does a block's rounds in groups, as its [`VectorPlan`] says.
//!
//! ```text
//!         the values of the first round, and from them the addresses and the number of groups
//!         go to the block if there is no group, or if the arrays overlap badly
//! group:  loads, operators, checks, stores
//!         go to group while there are more
//! after:  bring the counters and the reductions up to date
//!         go to the block
//! ```

use super::Translator;
use super::elements::split_index;
use super::lanes::Lanes;
use crate::cells::Cell;
use crate::vector_plan::{Shape, VectorPlan};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use schrodie_ir::{BinaryOp, Block, Inst, Value, VariableId};

/// Where a load or a store starts, in the first group.
#[derive(Clone, Copy)]
struct Access {
    position: Value,
    array: VariableId,
    is_store: bool,
    address: clif::Value,
    offset: i32,
}

impl Translator<'_> {
    /// Ends with a jump to `scalar_loop`, where the block itself is to be written.
    pub fn vector_loop(&mut self, block: &Block, plan: &VectorPlan, scalar_loop: clif::Block) {
        self.first_round(block, plan);
        let rounds = self.grouped_rounds(plan, scalar_loop);
        let accesses = self.accesses(block, plan);
        self.test_overlap(&accesses, plan, scalar_loop);

        let end = if plan.direction > 0 { rounds } else { self.b.ins().ineg(rounds) };
        let mut lanes = Lanes::new(plan);
        let stepped = self.start_vectors(block, &mut lanes);
        let mut first = self.no_progress(&lanes);
        // Only the groups need the vectors that step, so those come last.
        let progress_count = first.len();
        first.extend(stepped.iter().map(|&(value, _)| lanes.vector(value)));
        let [group, after] = [(); 2].map(|()| self.b.create_block());
        self.b.ins().jump(group, &arguments(&first));

        let carried = self.enter(group, &first);
        let (progress, vectors) = carried.split_at(progress_count);
        for (&(value, _), &vector) in stepped.iter().zip(vectors) {
            lanes.define(value, vector);
        }
        self.group(block, &mut lanes, &accesses, progress, after);
        let mut next = self.more_progress(&lanes, progress);
        for &(value, increment) in &stepped {
            next.push(self.b.ins().iadd(lanes.vector(value), increment));
        }
        let is_done = self.b.ins().icmp(IntCC::Equal, next[0], end);
        self.b.ins().brif(
            is_done,
            after,
            &arguments(&next[..progress_count]),
            group,
            &arguments(&next),
        );

        let progress = self.enter(after, progress);
        self.catch_up(&lanes, &progress);
        self.b.ins().jump(scalar_loop, &[]);
    }

    /// The *progress* of the groups is how far they have walked, in elements, then the last vector
    /// that each relay has sent, and then a vector for each reduction.
    fn no_progress(&mut self, lanes: &Lanes) -> Vec<clif::Value> {
        let mut progress = vec![self.constant(0)];
        for relay in &lanes.plan.relays {
            let first = self.read(Cell::Slot(relay.slot));
            progress.push(lanes.splat(&mut self.b, first));
        }
        for reduction in &lanes.plan.reductions {
            let neutral = self.constant(if reduction.op == BinaryOp::Min { u64::MAX } else { 0 });
            progress.push(lanes.splat(&mut self.b, neutral));
        }
        progress
    }

    /// The progress after one more group.
    fn more_progress(&mut self, lanes: &Lanes, before: &[clif::Value]) -> Vec<clif::Value> {
        let plan = lanes.plan;
        let step = i64::from(plan.lanes()) * plan.direction;
        let mut progress = vec![self.b.ins().iadd_imm_s(before[0], step)];
        progress.extend(plan.relays.iter().map(|relay| lanes.vector(relay.sent)));
        for (reduction, &so_far) in plan.reductions.iter().zip(&before[progress.len()..]) {
            let operand = lanes.vector(reduction.operand);
            progress.push(lanes.combine(&mut self.b, reduction.op, so_far, operand));
        }
        progress
    }

    /// Goes on in a block that takes parameters like these values, and gives them.
    fn enter(&mut self, block: clif::Block, like: &[clif::Value]) -> Vec<clif::Value> {
        self.b.switch_to_block(block);
        for &value in like {
            self.b.append_block_param(block, self.b.func.dfg.value_type(value));
        }
        self.b.block_params(block).to_vec()
    }

    /// Goes on if the condition does not hold.
    fn leave_if(&mut self, condition: clif::Value, target: clif::Block, values: &[clif::Value]) {
        let next = self.b.create_block();
        self.b.ins().brif(condition, target, &arguments(values), next, &[]);
        self.b.switch_to_block(next);
        self.b.seal_block(next);
    }

    /// Computes each value that has a step, as it is in the first round.
    fn first_round(&mut self, block: &Block, plan: &VectorPlan) {
        for (value, &inst) in block.iter() {
            let has_step = plan.shapes[value.index()] != Shape::Varying;
            self.translate_inst(block, inst, has_step);
        }
    }

    /// How many rounds the groups will do.
    fn grouped_rounds(&mut self, plan: &VectorPlan, scalar_loop: clif::Block) -> clif::Value {
        let low = self.word(plan.bound.low);
        let high = self.word(plan.bound.high);
        if plan.bound.is_ordered {
            let is_over = self.b.ins().icmp(IntCC::UnsignedLessThan, high, low);
            self.leave_if(is_over, scalar_loop, &[]);
        }
        let rounds = self.b.ins().isub(high, low);
        let is_short =
            self.b.ins().icmp_imm_u(IntCC::UnsignedLessThan, rounds, i64::from(plan.lanes()));
        self.leave_if(is_short, scalar_loop, &[]);
        self.masked(rounds, u64::from(plan.lanes()).wrapping_neg())
    }

    fn accesses(&mut self, block: &Block, plan: &VectorPlan) -> Vec<Access> {
        // Elements that are a constant apart share a register.
        let mut addresses = FxHashMap::default();
        let mut accesses = Vec::new();
        for (position, &inst) in block.iter() {
            let (Inst::Load(element) | Inst::Store(element, _)) = inst else { continue };
            if plan.shapes[position.index()] != Shape::Varying {
                continue;
            }
            let (address, mut offset) = self.address(block, element);
            let address = *addresses
                .entry((element.base, split_index(block, element.index).0))
                .or_insert(address);
            // Going down, a group's first round is in its last lane.
            if plan.direction < 0 {
                offset -= ((plan.lanes() - 1) * self.layout.ir.element_bytes[element.array]) as i32;
            }
            let is_store = matches!(inst, Inst::Store(..));
            accesses.push(Access { position, array: element.array, is_store, address, offset });
        }
        accesses
    }

    /// A store must not reach an element that an earlier instruction comes to later in the same group.
    fn test_overlap(&mut self, accesses: &[Access], plan: &VectorPlan, scalar_loop: clif::Block) {
        for (count, store) in accesses.iter().enumerate().filter(|(_, access)| access.is_store) {
            for earlier in accesses[..count].iter().filter(|earlier| earlier.array == store.array) {
                let [ahead, behind] =
                    if plan.direction > 0 { [store, earlier] } else { [earlier, store] };
                let group_bytes =
                    i64::from(plan.lanes() * self.layout.ir.element_bytes[store.array]);
                let apart = i64::from(ahead.offset) - i64::from(behind.offset);
                if ahead.address == behind.address && !(1..group_bytes).contains(&apart) {
                    continue;
                }
                let distance = self.b.ins().isub(ahead.address, behind.address);
                let past_first = self.b.ins().iadd_imm_s(distance, apart - 1);
                let overlaps =
                    self.b.ins().icmp_imm_u(IntCC::UnsignedLessThan, past_first, group_bytes - 1);
                self.leave_if(overlaps, scalar_loop, &[]);
            }
        }
    }

    /// Makes the first group's vector of each value that has a step and is an operand of one that has
    /// none. Gives those that change, each with what a group adds to it.
    fn start_vectors(&mut self, block: &Block, lanes: &mut Lanes) -> Vec<(Value, clif::Value)> {
        let plan = lanes.plan;
        let mut operands: Vec<Value> = plan.reductions.iter().map(|it| it.operand).collect();
        for (value, &inst) in block.iter() {
            match inst {
                Inst::Store(_, operand) | Inst::FailIf(operand, ..) => operands.push(operand),
                _ if inst.is_pure() && lanes.computes(value) => {
                    inst.for_each_operand(|operand| operands.push(operand))
                }
                _ => {}
            }
        }
        operands.sort();
        operands.dedup();
        let mut stepped = Vec::new();
        for value in operands {
            let Shape::Stepping(step) = plan.shapes[value.index()] else { continue };
            let first = self.word(value);
            let mut vector = lanes.splat(&mut self.b, first);
            if step != 0 {
                let ramp = lanes.ramp(&mut self.b, step);
                vector = self.b.ins().iadd(vector, ramp);
                let increment =
                    self.constant(step.wrapping_mul(plan.lanes().into()).cast_unsigned());
                stepped.push((value, lanes.splat(&mut self.b, increment)));
            }
            lanes.define(value, vector);
        }
        lanes.prepare(&mut self.b, block);
        stepped
    }

    fn group(
        &mut self,
        block: &Block,
        lanes: &mut Lanes,
        accesses: &[Access],
        progress: &[clif::Value],
        after: clif::Block,
    ) {
        let plan = lanes.plan;
        let walked = progress[0];
        let element_bytes = |access: &Access| self.layout.ir.element_bytes[access.array];
        let mut places = FxHashMap::default();
        for (access, bytes) in
            accesses.iter().zip(accesses.iter().map(element_bytes).collect::<Vec<_>>())
        {
            places.insert(
                access.position,
                (self.indexed(access.address, walked, bytes), access.offset, bytes),
            );
        }
        for (value, &inst) in block.iter() {
            match inst {
                Inst::FailIf(condition, ..) => {
                    lanes.give_up_if(&mut self.b, lanes.vector(condition))
                }
                _ if !lanes.computes(value) => {}
                Inst::Get(_) => {}
                Inst::Load(_) => lanes.load(&mut self.b, value, places[&value]),
                _ => lanes.compute(&mut self.b, block, value),
            }
            for (relay, &sent_before) in plan.relays.iter().zip(&progress[1..]) {
                if relay.sent == value {
                    lanes.receive(&mut self.b, *relay, sent_before);
                }
            }
        }
        if let Some(failures) = lanes.failures {
            let any_fails = self.b.ins().vany_true(failures);
            self.leave_if(any_fails, after, progress);
        }
        for (position, &inst) in block.iter() {
            if let Inst::Store(_, value) = inst {
                lanes.store(&mut self.b, value, places[&position]);
            }
        }
    }

    /// Gives each slot what it has after the rounds that the groups have done.
    fn catch_up(&mut self, lanes: &Lanes, progress: &[clif::Value]) {
        let plan = lanes.plan;
        for &(slot, step) in &plan.counters {
            let moved = match step.wrapping_mul(plan.direction) {
                1 => progress[0],
                factor => self.b.ins().imul_imm_s(progress[0], factor),
            };
            let first = self.read(Cell::Slot(slot));
            let next = self.b.ins().iadd(first, moved);
            self.write(Cell::Slot(slot), next);
        }
        for (relay, &sent) in plan.relays.iter().zip(&progress[1..]) {
            let last_lane = if plan.direction > 0 { plan.lanes() - 1 } else { 0 };
            let last = self.b.ins().extractlane(sent, last_lane as u8);
            let last = self.widened(last);
            self.write(Cell::Slot(relay.slot), last);
        }
        for (reduction, &vector) in plan.reductions.iter().zip(&progress[1 + plan.relays.len()..]) {
            let mut total = self.read(Cell::Slot(reduction.slot));
            for lane in 0..plan.lanes() {
                let part = self.b.ins().extractlane(vector, lane as u8);
                let part = self.widened(part);
                total = lanes.combine(&mut self.b, reduction.op, total, part);
            }
            let total = self.masked(total, reduction.mask);
            self.write(Cell::Slot(reduction.slot), total);
        }
    }
}

fn arguments(values: &[clif::Value]) -> Vec<BlockArg> {
    values.iter().map(|&value| value.into()).collect()
}
