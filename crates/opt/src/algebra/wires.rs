//! Traces each bit through mingles, selects and shifts, and rewrites a value as shifts and masks
//! of its sources whenever that is cheaper than the way it was computed.

use super::form::{Form, Routing, Wire};
use crate::builder::{Builder, Rewrite};
use crate::facts::bit_length;
use rustc_hash::FxHashMap;
use schrodie_ir::BinaryOp::{And, Gather, Or, Scatter, Shl, Shr, Xor};
use schrodie_ir::{Block, BlockId, Inst, UnaryOp, Value};
use schrodie_runtime::bits::low_ones;
use std::array;

/// The budgets: a larger form is given up, and a cost is counted this far.
const MAX_WORDS: usize = 12;
const MAX_COSTED_VALUES: usize = 48;
const REVERSE_COST: u32 = 16;

#[derive(Default)]
pub struct Wires {
    forms: FxHashMap<Value, Form>,
}

/// Whether the instruction moves bits in a way that the processor has no instruction for.
fn is_shuffle(inst: &Inst) -> bool {
    matches!(inst, Inst::Unary(UnaryOp::Reverse, _) | Inst::Binary(Gather | Scatter, ..))
}

impl Rewrite for Wires {
    fn begin(&mut self, _: BlockId, block: &Block) -> bool {
        self.forms.clear();
        // The margin leaves room for the values that rewriting adds.
        block.insts.len() < Wire::MAX_VALUES / 256 && block.iter().any(|(_, inst)| is_shuffle(inst))
    }

    fn add(&mut self, builder: &mut Builder, inst: Inst) -> Value {
        // A stored value will be computed anyway, so it makes a good source, unless it is shuffled.
        if let Inst::Set(_, stored) = inst
            && !self.steps(builder, stored).iter().any(|&step| is_shuffle(&builder.block[step]))
        {
            self.forms.remove(&stored);
        }
        let first_new = builder.block.insts.len();
        let form = self.form_of(builder, inst).filter(|form| form.word_count() <= MAX_WORDS);
        let value = builder.add(inst);
        let Some(form) = form.filter(|_| value.as_u32() as usize >= first_new) else {
            return value;
        };
        self.forms.insert(value, form.clone());
        let direct_cost =
            self.steps(builder, value).iter().map(|&step| cost(&builder.block, step)).sum();
        let Some(plan) = Plan::of(&form, builder).filter(|plan| plan.cost() < direct_cost) else {
            return value;
        };
        let first_new = builder.block.insts.len();
        let better = plan.emit(builder);
        if better.as_u32() as usize >= first_new {
            self.forms.insert(better, form);
        }
        better
    }
}

impl Wires {
    fn form_of(&self, builder: &Builder, inst: Inst) -> Option<Form> {
        let form = |value| {
            self.forms
                .get(&value)
                .cloned()
                .unwrap_or_else(|| Form::opaque(value, builder.facts(value)))
        };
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
                (Shr, Some(count @ ..64)) => (
                    a,
                    array::from_fn(|bit| Some(bit as u8 + count as u8).filter(|&from| from < 64)),
                ),
                (Gather, Some(mask)) => {
                    let mut picked = (0..64).filter(|&bit| mask >> bit & 1 == 1);
                    (a, array::from_fn(|_| picked.next()))
                }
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
    fn steps(&self, builder: &Builder, value: Value) -> Vec<Value> {
        let mut sources = Vec::new();
        match self.forms.get(&value) {
            Some(form) => collect_sources(form, &mut sources),
            None => return Vec::new(),
        }
        let (mut steps, mut next) = (vec![value], 0);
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
            operands.iter().for_each(|operand| collect_sources(operand, sources))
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

/// The bits of a source that move by the same distance.
struct Strand {
    source: Value,
    leftwards: i32,
    /// `None` if the source has no other bits.
    mask: Option<u64>,
}

enum Plan {
    /// The strands side by side, with these bits inverted.
    Strands(Vec<Strand>, u64),
    /// Everything depends on one bit of the source.
    Choice {
        source: Value,
        bit: u32,
        if_set: u64,
        if_clear: u64,
    },
    Bitwise(schrodie_ir::BinaryOp, Box<[Plan; 2]>),
}

impl Plan {
    /// No plan with more strands than this beats a shuffle.
    const MAX_STRANDS: usize = 8;

    fn of(form: &Form, builder: &Builder) -> Option<Self> {
        let wires = match form {
            Form::Word(wires) => wires,
            Form::Bitwise(op, operands) => {
                return Some(Self::Bitwise(
                    *op,
                    [Self::of(&operands[0], builder)?, Self::of(&operands[1], builder)?].into(),
                ));
            }
        };
        let inverted =
            wires.iter().rfold(0, |mask, wire| mask << 1 | u64::from(wire.is_inverted()));
        let sourced = || {
            (0..64)
                .zip(wires.iter())
                .filter_map(|(position, wire)| Some((position, wire.source()?)))
        };
        if let Some((_, (source, bit))) = sourced().next()
            && sourced().all(|wire| wire.1 == (source, bit))
            && (inverted != 0 || sourced().count() > 1)
        {
            let varying = sourced().fold(0, |mask, (position, _)| mask | 1 << position);
            return Some(Self::Choice {
                source,
                bit,
                if_set: inverted ^ varying,
                if_clear: inverted,
            });
        }
        let mut strands: Vec<Strand> = Vec::new();
        for (position, (source, bit)) in sourced() {
            let leftwards = position - bit as i32;
            match strands
                .iter()
                .position(|strand| (strand.source, strand.leftwards) == (source, leftwards))
            {
                Some(found) => {
                    strands[found].mask = strands[found].mask.map(|mask| mask | 1 << position)
                }
                None if strands.len() == Self::MAX_STRANDS => return None,
                None => strands.push(Strand { source, leftwards, mask: Some(1 << position) }),
            }
        }
        for strand in &mut strands {
            let (op, distance) = strand.shift();
            let arriving = op.apply(builder.facts(strand.source).maybe, distance);
            strand.mask = strand.mask.filter(|mask| arriving & !mask != 0);
        }
        Some(Self::Strands(strands, inverted))
    }

    fn cost(&self) -> u32 {
        match self {
            Self::Strands(strands, inverted) => {
                let each = strands.iter().map(|strand| {
                    1 + u32::from(strand.leftwards != 0) + u32::from(strand.mask.is_some())
                });
                (each.sum::<u32>() + u32::from(*inverted != 0)).saturating_sub(1)
            }
            // A choice is worth more than it costs: it can become a branch.
            Self::Choice { .. } => 1,
            Self::Bitwise(_, operands) => 1 + operands[0].cost() + operands[1].cost(),
        }
    }

    fn emit(&self, builder: &mut Builder) -> Value {
        match *self {
            Self::Strands(ref strands, inverted) => {
                let mut word = builder.constant(0);
                for strand in strands {
                    let (op, distance) = strand.shift();
                    let shifted = builder.binary_with(op, strand.source, distance);
                    let kept = builder.binary_with(And, shifted, strand.mask.unwrap_or(u64::MAX));
                    word = builder.binary(Or, word, kept);
                }
                builder.binary_with(Xor, word, inverted)
            }
            Self::Choice { source, bit, if_set, if_clear } => {
                let condition = builder.binary_with(And, source, 1 << bit);
                builder.choose_constant(condition, if_set, if_clear)
            }
            Self::Bitwise(op, ref operands) => {
                let (a, b) = (operands[0].emit(builder), operands[1].emit(builder));
                builder.binary(op, a, b)
            }
        }
    }
}

impl Strand {
    fn shift(&self) -> (schrodie_ir::BinaryOp, u64) {
        (if self.leftwards >= 0 { Shl } else { Shr }, self.leftwards.unsigned_abs().into())
    }
}
