//! Zero tests and comparisons.
//!
//! A value selected by itself is a run of as many ones as it has, so there are at most 65 such
//! runs. Whatever is computed from the run alone is worked out for each of them. If only the
//! shortest or the longest run stands out, it is a test for equality; if it is the run's top bit,
//! it is part of a comparison.
//!
//! ```text
//! v1 = gather v0, v0    =>    v2 = ne v0, 0
//! v2 = and v1, 1
//! ```

use crate::builder::{Builder, Rewrite};
use rustc_hash::FxHashMap;
use schrodie_ir::{BinaryOp, Block, BlockId, Inst, Value};
use schrodie_runtime::bits::low_ones;

/// A value for each number of ones that `counted` may have.
struct Table {
    counted: Value,
    by_count: Vec<u64>,
}

pub struct Cases {
    tables: FxHashMap<Value, Table>,
    is_second_round: bool,
}

impl Cases {
    /// Also serves as the plain simplification of every block.
    pub fn first_round() -> Self {
        Self { tables: FxHashMap::default(), is_second_round: false }
    }

    /// Finds the tests that were buried in mingles.
    pub fn second_round() -> Self {
        Self { tables: FxHashMap::default(), is_second_round: true }
    }

    /// What the instruction gives for each length of a run, if nothing else decides that.
    fn table(&self, builder: &mut Builder, inst: Inst) -> Option<Table> {
        if let Some(counted) = counted_value(builder, inst) {
            let most = builder.facts(counted).maybe.count_ones();
            return Some(Table { counted, by_count: (0..=most).map(low_ones).collect() });
        }
        let mut known = None;
        inst.for_each_operand(|operand| known = known.or(self.tables.get(&operand)));
        let Table { counted, by_count } = known?;
        let evaluate = |count: usize| {
            let case = |operand: Value| match self.tables.get(&operand) {
                Some(table) if table.counted == *counted => table.by_count.get(count).copied(),
                _ => builder.facts(operand).constant(),
            };
            match inst {
                Inst::Unary(op, a) => Some(op.apply(case(a)?)),
                Inst::Binary(op, a, b) => Some(op.apply(case(a)?, case(b)?)),
                Inst::Choose(condition, a, b) => case(if case(condition)? != 0 { a } else { b }),
                _ => None,
            }
        };
        Some(Table {
            counted: *counted,
            by_count: (0..by_count.len()).map(evaluate).collect::<Option<_>>()?,
        })
    }

    /// Matches the top bit of `a~mask`, which is the bit of `a` at the highest one of `mask`.
    fn comparison(&self, builder: &mut Builder, inst: Inst) -> Option<Value> {
        let Inst::Binary(BinaryOp::Gather, packed, top) = inst else {
            return None;
        };
        let Inst::Binary(BinaryOp::Gather, a, mask) = builder.block[packed] else {
            return None;
        };
        let table = self.tables.get(&top).filter(|table| table.counted == mask)?;
        let mut cases = (0..).zip(&table.by_count).skip(1);
        if !cases.all(|(count, &picked)| picked & low_ones(count) == 1 << (count - 1)) {
            return None;
        }
        let ones = builder.binary(BinaryOp::And, a, mask);
        let zeros = builder.binary(BinaryOp::Xor, ones, mask);
        Some(builder.binary(BinaryOp::Lt, zeros, ones))
    }
}

/// The value whose ones the instruction packs into a run, as `.1~.1` and `#65535~.1` do.
fn counted_value(builder: &mut Builder, inst: Inst) -> Option<Value> {
    let Inst::Binary(BinaryOp::Gather, value, mask) = inst else {
        return None;
    };
    match builder.facts(value).constant() {
        None => (value == mask).then_some(mask),
        Some(run) => {
            (run == low_ones(run.count_ones())).then(|| builder.binary(BinaryOp::And, mask, value))
        }
    }
}

impl Rewrite for Cases {
    fn begin(&mut self, _: BlockId, block: &Block) -> bool {
        self.tables = FxHashMap::default();
        let selects =
            |(_, inst): (Value, &Inst)| matches!(inst, Inst::Binary(BinaryOp::Gather, ..));
        !self.is_second_round || block.iter().any(selects)
    }

    fn add(&mut self, builder: &mut Builder, inst: Inst) -> Value {
        if let Some(comparison) = self.comparison(builder, inst) {
            return comparison;
        }
        let Some(table) = self.table(builder, inst) else {
            return builder.add(inst);
        };
        let value = match table.by_count[..] {
            // Only the empty run stands out.
            [none, some, ref more @ ..] if more.iter().all(|&case| case == some) => {
                builder.choose_constant(table.counted, some, none)
            }
            // Only the longest does.
            [ref fewer @ .., some, all] if fewer.iter().all(|&case| case == some) => {
                let every_bit = builder.facts(table.counted).maybe;
                if every_bit.count_ones() as usize != fewer.len() + 1 {
                    return builder.add(inst);
                }
                let is_full = builder.binary_with(BinaryOp::Eq, table.counted, every_bit);
                builder.choose_constant(is_full, all, some)
            }
            _ => builder.add(inst),
        };
        if builder.facts(value).constant().is_none() {
            self.tables.insert(value, table);
        }
        value
    }
}
