//! Traces each bit through mingles, selects and shifts, and rewrites a value as shifts and masks
//! of its sources whenever that is cheaper than the way it was computed.
//!
//! ```text
//! v1 = scatter v0, 0xaaaaaaaa    =>    v2 = shr v0, 4
//! v2 = gather v1, 0xaaaaaa00
//! ```

use super::form::{Form, Routing, Wire};
use super::plan::Plan;
use crate::builder::{Builder, Rewrite};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use schrodie_ir::BinaryOp::{And, Eq, Gather, Ne, Or, Scatter, Shl, Shr, Xor};
use schrodie_ir::analysis::bit_length;
use schrodie_ir::{Block, BlockId, Inst, UnaryOp, Value};
use schrodie_runtime::bits::low_ones;
use std::array;

/// The budgets: a larger form is given up, and a cost is counted this far.
const MAX_WORDS: usize = 12;
const MAX_COSTED_VALUES: usize = 48;
const MAX_SHIFT_DEPTH: u32 = 3;
const REVERSE_COST: u32 = 16;

pub struct Wires {
    traced: FxHashMap<Value, Traced>,
    /// Whether to trace the operand of a mingle further back, if it is a shuffle itself.
    sees_through_mingles: bool,
}

struct Traced {
    form: Form,
    /// Whether computing the value still takes a shuffle.
    needs_shuffle: bool,
}

/// Whether the instruction moves bits in a way that the processor has no instruction for.
fn is_shuffle(inst: &Inst) -> bool {
    matches!(inst, Inst::Unary(UnaryOp::Reverse, _) | Inst::Binary(Gather | Scatter, ..))
}

impl Rewrite for Wires {
    fn begin(&mut self, _: BlockId, block: &Block) -> bool {
        self.traced = FxHashMap::default();
        let moves_bits =
            |inst: &Inst| is_shuffle(inst) || matches!(inst, Inst::Binary(Shl | Shr, ..));
        let has = |op| {
            block.iter().any(|(_, inst)| matches!(*inst, Inst::Binary(found, ..) if found == op))
        };
        let has_work = match self.sees_through_mingles {
            true => block.iter().any(|(_, inst)| moves_bits(inst)),
            false => has(Scatter) && has(Gather),
        };
        // The margin leaves room for the values that rewriting adds.
        has_work && block.insts.len() < Wire::MAX_VALUES / 256
    }

    fn add(&mut self, builder: &mut Builder, inst: Inst) -> Value {
        if let Some(test) = self.zero_test(builder, inst) {
            return test;
        }
        let first_new = builder.block.insts.len();
        let form = form_of(builder, inst, &|operand| self.operand_form(builder, inst, operand));
        let value = builder.add(inst);
        let Some(form) =
            form.filter(|form| value.index() >= first_new && form.word_count() <= MAX_WORDS)
        else {
            return value;
        };
        // The instruction is in the block now. If the form has a cheaper plan, that is added too,
        // and the first version dies unused.
        let steps = steps(builder, value, &form);
        let direct_cost = steps.iter().map(|&step| cost(&builder.block, step)).sum();
        let Some(plan) = Plan::of(&form, builder).filter(|plan| plan.cost() < direct_cost) else {
            let needs_shuffle = steps.iter().any(|&step| is_shuffle(&builder.block[step]));
            self.traced.insert(value, Traced { form, needs_shuffle });
            return value;
        };
        let better = plan.emit(builder);
        if better.index() >= first_new {
            self.traced.insert(better, Traced { form, needs_shuffle: false });
        }
        better
    }
}

impl Wires {
    pub fn through_mingles() -> Self {
        Self { traced: FxHashMap::default(), sees_through_mingles: true }
    }

    /// For what is left after [`Self::through_mingles`]. An operator on a word that really is shuffled
    /// is still an ordinary operator on that word.
    pub fn from_mingled_operands() -> Self {
        Self { traced: FxHashMap::default(), sees_through_mingles: false }
    }

    /// A test for zero does not care where the bits are, so they can be packed together first.
    fn zero_test(&self, builder: &mut Builder, inst: Inst) -> Option<Value> {
        let Inst::Binary(op @ (Eq | Ne), tested, zero) = inst else {
            return None;
        };
        let Traced { form, .. } = self
            .traced
            .get(&tested)
            .filter(|traced| traced.needs_shuffle && builder.block.as_constant(zero) == Some(0))?;
        let packed = Plan::of(&form.route(&gathering(form.support())), builder)?.emit(builder);
        Some(builder.binary(op, packed, zero))
    }

    /// A value that needs no shuffle is a good source as it is, once it is shuffled again or its statement is
    /// over. Until then it may be half of a wide word, which must be seen through to be joined.
    fn operand_form(&self, builder: &Builder, user: Inst, operand: Value) -> Form {
        let is_same_statement = builder.block.insts[operand.index()].1 == builder.block.exit_origin;
        let may_be_half = is_same_statement && builder.facts(operand).maybe != 1;
        let is_traced = self.sees_through_mingles || !matches!(user, Inst::Binary(Scatter, ..));
        match self.traced.get(&operand).filter(|_| is_traced) {
            Some(traced) if traced.needs_shuffle || (may_be_half && !is_shuffle(&user)) => {
                traced.form.clone()
            }
            _ => single_word(builder, operand, MAX_SHIFT_DEPTH),
        }
    }
}

/// A value as one word, seen through the shifts and masks that made it.
fn single_word(builder: &Builder, value: Value, depth: u32) -> Form {
    let inst = builder.block[value];
    let is_move = matches!(inst, Inst::Binary(And | Or | Xor | Shl | Shr, _, by) if builder.block.as_constant(by).is_some());
    let seen_through = (is_move && depth > 0)
        .then(|| form_of(builder, inst, &|operand| single_word(builder, operand, depth - 1)));
    seen_through.flatten().unwrap_or_else(|| Form::opaque(value, builder.facts(value)))
}

pub fn form_of(builder: &Builder, inst: Inst, form: &dyn Fn(Value) -> Form) -> Option<Form> {
    let (operand, routing): (Value, Routing) = match inst {
        Inst::Unary(UnaryOp::Reverse, a) => (a, array::from_fn(|bit| Some(63 - bit as u8))),
        Inst::Binary(op, a, b) => match (op, builder.facts(b).constant()) {
            (And, Some(mask)) => {
                (a, array::from_fn(|bit| (mask >> bit & 1 == 1).then_some(bit as u8)))
            }
            (And | Or | Xor, _) => return Some(Form::bitwise(op, form(a), form(b))),
            (Shl, Some(count @ ..64)) => {
                (a, array::from_fn(|bit| (bit as u8).checked_sub(count as u8)))
            }
            (Shr, Some(count @ ..64)) => {
                let source = |bit: usize| bit as u8 + count as u8;
                (a, array::from_fn(|bit| (source(bit) < 64).then(|| source(bit))))
            }
            (Gather, Some(mask)) => (a, gathering(mask)),
            (Scatter, Some(mask)) => {
                let below = |bit: usize| (mask & low_ones(bit as u32)).count_ones() as u8;
                (a, array::from_fn(|bit| (mask >> bit & 1 == 1).then(|| below(bit))))
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(form(operand).route(&routing))
}

/// The instructions between a value and the sources of its form.
fn steps(builder: &Builder, value: Value, form: &Form) -> Vec<Value> {
    let mut sources = Vec::new();
    collect_sources(form, &mut sources);
    let mut steps = vec![value];
    let mut next = 0;
    while let Some(&step) = steps.get(next).filter(|_| steps.len() < MAX_COSTED_VALUES) {
        builder.block[step].for_each_operand(|operand| {
            let is_step = matches!(
                builder.block[operand],
                Inst::Unary(UnaryOp::Reverse, _)
                    | Inst::Binary(And | Or | Xor | Shl | Shr | Gather | Scatter, ..)
            );
            if is_step && !sources.contains(&operand) && !steps.contains(&operand) {
                steps.push(operand);
            }
        });
        next += 1;
    }
    steps
}

fn gathering(mask: u64) -> Routing {
    let mut picked = (0..64).filter(|&bit| mask >> bit & 1 == 1);
    array::from_fn(|_| picked.next())
}

fn collect_sources(form: &Form, sources: &mut Vec<Value>) {
    match form {
        Form::Word(wires) => {
            for (source, _) in wires.iter().filter_map(|wire| wire.source()) {
                if !sources.contains(&source) {
                    sources.push(source);
                }
            }
        }
        Form::Bitwise(_, operands) => {
            for operand in operands.iter() {
                collect_sources(operand, sources);
            }
        }
    }
}

/// Roughly how many machine instructions a value takes.
fn cost(block: &Block, value: Value) -> u32 {
    match block[value] {
        Inst::Unary(UnaryOp::Reverse, _) => REVERSE_COST,
        Inst::Binary(Gather | Scatter, _, mask) => {
            4 * bit_length(block.as_constant(mask).unwrap_or(u64::MAX).count_ones().into())
        }
        _ => 1,
    }
}
