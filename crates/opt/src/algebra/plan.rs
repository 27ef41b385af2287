//! A form as shifts and masks of its sources, and what that costs.

use super::form::Form;
use crate::builder::Builder;
use schrodie_ir::BinaryOp::{self, And, Or, Shl, Shr, Xor};
use schrodie_ir::Value;

/// The bits of a source that move by the same distance.
pub struct BitGroup {
    source: Value,
    leftwards: i32,
    /// `None` if the source has no other bits.
    mask: Option<u64>,
}

pub enum Plan {
    /// The groups side by side, with these bits inverted.
    Shifted(Vec<BitGroup>, u64),
    /// Everything depends on one bit of the source.
    Choice {
        source: Value,
        bit: u32,
        if_set: u64,
        if_clear: u64,
    },
    Bitwise(BinaryOp, Box<[Plan; 2]>),
}

impl Plan {
    /// No plan with more groups than this beats a shuffle.
    const MAX_GROUPS: usize = 8;

    pub fn of(form: &Form, builder: &Builder) -> Option<Self> {
        Self::of_bits(form, u64::MAX, builder)
    }

    /// A plan that is right in the bits that `matter`.
    fn of_bits(form: &Form, matter: u64, builder: &Builder) -> Option<Self> {
        let wires = match form {
            Form::Word(wires) => wires,
            Form::Bitwise(op, operands) => {
                let [a, b] = &**operands;
                let matter_in_b = if *op == And { matter & a.support() } else { matter };
                let plans =
                    [Self::of_bits(a, matter, builder)?, Self::of_bits(b, matter_in_b, builder)?];
                return Some(Self::Bitwise(*op, plans.into()));
            }
        };
        let mut inverted =
            matter & wires.iter().rfold(0, |mask, wire| mask << 1 | u64::from(wire.is_inverted()));
        let sourced = || {
            (0..64)
                .zip(wires.iter())
                .filter_map(|(position, wire)| Some((position, wire.source()?)))
        };
        // Every bit is a constant, or the same bit of the same source.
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
        let mut groups: Vec<BitGroup> = Vec::new();
        for (position, (source, bit)) in sourced() {
            let leftwards = position - bit as i32;
            match groups
                .iter()
                .position(|group| (group.source, group.leftwards) == (source, leftwards))
            {
                Some(found) => {
                    groups[found].mask = groups[found].mask.map(|mask| mask | 1 << position)
                }
                None if groups.len() == Self::MAX_GROUPS => return None,
                None => groups.push(BitGroup { source, leftwards, mask: Some(1 << position) }),
            }
        }
        // A constant 1 that a source brings along need not be masked off and put back.
        let mut constant_ones =
            sourced().fold(inverted, |ones, (position, _)| ones & !(1 << position));
        for group in &mut groups {
            let (op, distance) = group.shift();
            let facts = builder.facts(group.source);
            let extra = op.apply(facts.maybe, distance) & matter & !group.mask.unwrap_or(u64::MAX);
            if extra & !(op.apply(facts.ones, distance) & constant_ones) == 0 {
                group.mask = None;
                inverted &= !extra;
                constant_ones &= !extra;
            }
        }
        Some(Self::Shifted(groups, inverted))
    }

    pub fn cost(&self) -> u32 {
        match self {
            Self::Shifted(groups, inverted) => {
                let each = groups.iter().map(|group| {
                    1 + u32::from(group.leftwards != 0) + u32::from(group.mask.is_some())
                });
                (each.sum::<u32>() + u32::from(*inverted != 0)).saturating_sub(1)
            }
            // A choice is worth more than it costs: it can become a branch.
            Self::Choice { .. } => 1,
            Self::Bitwise(_, operands) => 1 + operands[0].cost() + operands[1].cost(),
        }
    }

    pub fn emit(&self, builder: &mut Builder) -> Value {
        match *self {
            Self::Shifted(ref groups, inverted) => {
                let mut word = builder.constant(0);
                for group in groups {
                    let (op, distance) = group.shift();
                    let shifted = builder.binary_with(op, group.source, distance);
                    let kept = builder.binary_with(And, shifted, group.mask.unwrap_or(u64::MAX));
                    word = builder.binary(Or, word, kept);
                }
                builder.binary_with(Xor, word, inverted)
            }
            Self::Choice { source, bit, if_set, if_clear } => {
                let condition = builder.binary_with(And, source, 1 << bit);
                builder.choose_constant(condition, if_set, if_clear)
            }
            Self::Bitwise(op, ref operands) => {
                let a = operands[0].emit(builder);
                let b = operands[1].emit(builder);
                // A fixed order lets equal values be found, and reads as the source does.
                builder.binary(op, a.min(b), a.max(b))
            }
        }
    }
}

impl BitGroup {
    fn shift(&self) -> (BinaryOp, u64) {
        (if self.leftwards >= 0 { Shl } else { Shr }, self.leftwards.unsigned_abs().into())
    }
}
