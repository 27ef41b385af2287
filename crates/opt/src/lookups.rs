//! Replaces a long computation on eight bits with a lookup in a table of its 256 results. Every
//! program that prints text has one, since the tape wants each byte with its bits reversed.
//!
//! Assumes nothing, and works within each block. It runs last, because no pass sees through a
//! table. It is sound because only pure instructions are replaced, the table is filled in by those
//! same instructions, and each bit of their input that can reach the result is in the index.
//!
//! ```text
//! v1 = gather v0, 15
//! v2 = gather v0, 240
//! v3 = scatter v1, 0xaa      =>    v5 = lookup 0, v0
//! v4 = scatter v2, 0x55
//! v5 = or v3, v4
//! ```

use crate::dead_code::sweep_locally;
use cranelift_entity::{EntityRef, PrimaryMap};
use schrodie_ir::BinaryOp::{Add, And, Div, Gather, Mul, Or, Rem, Scatter, Shl, Shr, Sub, Xor};
use schrodie_ir::analysis::{Facts, bit_length};
use schrodie_ir::{Block, Inst, Ir, Lookup, LookupId, UnaryOp, Value};
use schrodie_runtime::bits::{deposit, low_ones, select};
use std::collections::BTreeMap;

/// A table must save about this many machine instructions.
const MIN_SAVING: u32 = 12;
/// The budgets: how far back a value is followed, and how many tables may compete for the cache.
const MAX_STEPS: usize = 128;
const MAX_TABLES: usize = 8;

pub fn run(ir: &mut Ir) {
    let is_reentered = ir.is_reentered();
    for block in ir.blocks.values_mut() {
        if block.iter().map(|(_, &inst)| cost(inst)).sum::<u32>() < MIN_SAVING {
            continue;
        }
        let mut facts: Vec<Facts> = Vec::with_capacity(block.insts.len());
        for (_, &inst) in block.iter() {
            facts.push(match inst {
                Inst::Get(slot) => Facts::of_width(ir.slots[slot].width),
                _ => Facts::of(inst, &ir.contents, |operand| facts[operand.index()]),
            });
        }
        if tabulate_block(block, &facts, &mut ir.lookups) {
            sweep_locally(block, is_reentered);
        }
    }
}

/// Goes from the last value to the first, so that a table covers as much as it can. Returns
/// whether it changed anything.
fn tabulate_block(
    block: &mut Block,
    facts: &[Facts],
    tables: &mut PrimaryMap<LookupId, Lookup>,
) -> bool {
    let mut uses = vec![0; block.insts.len()];
    for (_, inst) in block.iter() {
        inst.for_each_operand(|operand| uses[operand.index()] += 1);
    }
    if let Some(operand) = block.exit.operand() {
        uses[operand.index()] += 1;
    }
    let most_saved = saving_limits(block);
    let mut has_changed = false;
    for index in (0..block.insts.len()).rev() {
        let value = Value::new(index);
        let inst = block[value];
        if inst.is_pure() && uses[index] == 0 {
            inst.for_each_operand(|operand| uses[operand.index()] -= 1);
        } else if most_saved[index] >= MIN_SAVING
            && let Some(function) = ByteFunction::ending_at(value, block, facts, &uses)
            && let Some(table) = intern(tables, function.tabulate(block))
        {
            inst.for_each_operand(|operand| uses[operand.index()] -= 1);
            uses[function.input.index()] += 1;
            block.insts[index].0 = Inst::Lookup(table, function.input);
            has_changed = true;
        }
    }
    has_changed
}

/// For each value, a limit to what a table for it can save, which rules most out at once. It is
/// the cost of all that has been computed from the value's source alone.
fn saving_limits(block: &Block) -> Vec<u32> {
    let mut sources: Vec<Value> = Vec::with_capacity(block.insts.len());
    let mut spent_on = vec![0; block.insts.len()];
    let mut limits = vec![0; block.insts.len()];
    for (value, &inst) in block.iter() {
        let mut source = None;
        let mut has_one_source = cost(inst) > 0;
        inst.for_each_operand(|operand| {
            if block.as_constant(operand).is_none() {
                let own = sources[operand.index()];
                has_one_source &= *source.get_or_insert(own) == own;
            }
        });
        match source {
            Some(source) if has_one_source => {
                spent_on[source.index()] += cost(inst);
                limits[value.index()] = spent_on[source.index()];
                sources.push(source);
            }
            _ => sources.push(value),
        }
    }
    limits
}

/// `None` if the table is new and there are too many.
fn intern(tables: &mut PrimaryMap<LookupId, Lookup>, table: Lookup) -> Option<LookupId> {
    let known = tables.keys().find(|&id| tables[id] == table);
    known.or_else(|| (tables.len() < MAX_TABLES).then(|| tables.push(table)))
}

/// Instructions whose result depends on nothing but eight adjacent bits of one value.
struct ByteFunction {
    input: Value,
    shift: u32,
    /// The result first, and each before its operands.
    steps: Vec<Value>,
}

/// What the steps so far want of a value.
#[derive(Default)]
struct Demand {
    bits: u64,
    /// How many of its uses would go with them.
    saved_uses: u32,
}

impl ByteFunction {
    /// The longest that is worth a table. Walks back from `result`, always through the latest value
    /// that is still needed. Whenever just one is, that could be the input.
    fn ending_at(result: Value, block: &Block, facts: &[Facts], uses: &[u32]) -> Option<Self> {
        let whole = Demand { bits: u64::MAX, saved_uses: uses[result.index()] };
        let mut needed = BTreeMap::from([(result, whole)]);
        let mut steps = Vec::new();
        let mut saving = 0;
        let mut best = None;
        while let Some((value, demand)) = needed.pop_last() {
            // A bit that is always 0 is as good as left out of the index.
            let bits = demand.bits & facts[value.index()].maybe;
            let shift = bit_length(bits).saturating_sub(Lookup::BITS);
            if needed.is_empty() && saving >= MIN_SAVING && bits & low_ones(shift) == 0 {
                best = Some((value, shift, steps.len()));
            }
            let inst = block[value];
            if cost(inst) == 0 || steps.len() == MAX_STEPS {
                break;
            }
            steps.push(value);
            let is_saved = demand.saved_uses == uses[value.index()];
            if is_saved {
                saving += cost(inst);
            }
            let operand_bits = demanded_of_operands(block, inst, demand.bits);
            inst.for_each_operand(|operand| {
                if block.as_constant(operand).is_none() {
                    let demand = needed.entry(operand).or_default();
                    demand.bits |= operand_bits;
                    demand.saved_uses += u32::from(is_saved);
                }
            });
        }
        let (input, shift, step_count) = best?;
        steps.truncate(step_count);
        Some(Self { input, shift, steps })
    }

    fn tabulate(&self, block: &Block) -> Lookup {
        let mut values: Vec<u64> =
            block.iter().map(|(value, _)| block.as_constant(value).unwrap_or(0)).collect();
        let mut results = Box::new([0; Lookup::LENGTH]);
        for (index, result) in (0..).zip(results.iter_mut()) {
            values[self.input.index()] = index << self.shift;
            for &step in self.steps.iter().rev() {
                let of = |operand: Value| values[operand.index()];
                *result = match block[step] {
                    Inst::Unary(op, a) => op.apply(of(a)),
                    Inst::Binary(op, a, b) => op.apply(of(a), of(b)),
                    Inst::Choose(condition, a, b) => of(if of(condition) != 0 { a } else { b }),
                    _ => unreachable!("only an operator has a cost"),
                };
                values[step.index()] = *result;
            }
        }
        Lookup { shift: self.shift, results }
    }
}

/// The bits of its operands, constants aside, on which these `bits` of an instruction depend.
fn demanded_of_operands(block: &Block, inst: Inst, bits: u64) -> u64 {
    match inst {
        Inst::Unary(UnaryOp::Reverse, _) => bits.reverse_bits(),
        Inst::Binary(op, _, b) => match (op, block.as_constant(b)) {
            (And, Some(mask)) => bits & mask,
            (And | Or | Xor, _) => bits,
            (Add | Sub | Mul, _) => low_ones(bit_length(bits)),
            (Shl, Some(count)) => Shr.apply(bits, count),
            (Shr, Some(count)) => Shl.apply(bits, count),
            (Gather, Some(mask)) => deposit(bits, mask),
            (Scatter, Some(mask)) => select(bits, mask),
            _ => u64::MAX,
        },
        _ => u64::MAX,
    }
}

/// Roughly how many machine instructions an operator takes, and 0 for anything else.
fn cost(inst: Inst) -> u32 {
    match inst {
        Inst::Unary(..) | Inst::Binary(Gather | Scatter | Div | Rem, ..) => 6,
        Inst::Binary(..) | Inst::Choose(..) => 1,
        _ => 0,
    }
}
