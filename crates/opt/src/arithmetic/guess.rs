//! Guesses what a loop computes, from what it does with a few sample values.
//!
//! A guess decides only what is worth trying to prove, so a wrong one does no harm.

use super::body::Body;
use schrodie_ir::analysis::{Liveness, bit_length};
use schrodie_ir::{BinaryOp, BlockId};
use schrodie_runtime::bits::low_ones;

const SAMPLES: u64 = 32;

/// An operation on the slots at these positions in the state, modulo 2 to the `width`.
#[derive(Clone, Copy)]
pub struct Operation {
    pub kind: Kind,
    pub total: usize,
    /// The slot that the loop uses up. For a product it says which terms are still to be added.
    pub rest: usize,
    pub width: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `total + rest`
    Sum,
    /// `total - rest`
    Difference,
    /// `total + multiplicand * rest`
    Product { multiplicand: usize },
    /// `total + multiplicand * multiplier`, where `rest` is a bit that walks up from 1 and picks
    /// each bit of the multiplier in turn.
    MaskedProduct { multiplicand: usize, multiplier: usize },
}

/// What a slot holds after the loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// It is never read.
    Dead,
    Unchanged,
    Result,
    Constant(u64),
    /// Its old value with these bits set, or flipped, as a flag may be.
    Marked(BinaryOp, u64),
}

/// Where the loop leaves for, and what it leaves in each slot.
#[derive(Clone, PartialEq, Eq)]
pub struct Ending {
    pub exit: BlockId,
    pub outputs: Vec<Output>,
}

pub struct Guess {
    pub operation: Operation,
    /// Without a carry or borrow out of the top bit, and with one.
    pub endings: [Ending; 2],
}

struct Sample {
    before: Vec<u64>,
    after: Vec<u64>,
    exit: BlockId,
}

/// With `single_bit`, the slot at that position starts as that constant, which has one bit.
/// There can be several guesses, since samples do not show which factor of a product is used up.
pub fn guess(body: &Body, liveness: &Liveness, single_bit: Option<(usize, u64)>) -> Vec<Guess> {
    let mut guesses = Vec::new();
    let Some(samples) = sample(body, single_bit) else { return guesses };
    let inputs = || body.inputs.iter().copied().filter(|&input| body.is_written[input]);
    for total in inputs() {
        for rest in inputs()
            .filter(|&rest| rest != total && single_bit.is_none_or(|(slot, _)| slot == rest))
        {
            let mut kinds = vec![Kind::Sum, Kind::Difference];
            for multiplicand in inputs().filter(|&other| other != total && other != rest) {
                kinds.push(Kind::Product { multiplicand });
                if single_bit == Some((rest, 1)) {
                    let others = body
                        .inputs
                        .iter()
                        .filter(|other| ![total, rest, multiplicand].contains(other));
                    kinds.extend(
                        others.map(|&multiplier| Kind::MaskedProduct { multiplicand, multiplier }),
                    );
                }
            }
            for kind in kinds {
                let operation =
                    Operation { kind, total, rest, width: result_width(body, &samples, total) };
                if let Some(endings) = fit(body, liveness, &samples, operation) {
                    guesses.push(Guess { operation, endings });
                }
            }
        }
    }
    guesses
}

fn sample(body: &Body, single_bit: Option<(usize, u64)>) -> Option<Vec<Sample>> {
    let mut samples = Vec::new();
    let mut seed = 1u64;
    for round in 0..SAMPLES {
        let mut before = Vec::new();
        for position in 0..body.slots.len() {
            seed = seed.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(0x1405_7B7E_F767_814F);
            let width = body.width(position);
            before.push(match single_bit {
                Some((slot, bit)) if slot == position => bit,
                // A single bit carries out only from a word that is all ones, or borrows from 0.
                Some(_) if round % 8 < 2 && !(seed >> 40).is_multiple_of(4) => {
                    low_ones(width) * (round % 8)
                }
                _ => (seed ^ seed >> 32) & low_ones(width),
            });
        }
        let mut after = before.clone();
        let exit = body.try_on(&mut after)?;
        samples.push(Sample { before, after, exit });
    }
    Some(samples)
}

/// The width of the slot, unless the loop has cut every result shorter.
fn result_width(body: &Body, samples: &[Sample], total: usize) -> u32 {
    let used = samples.iter().fold(0, |bits, sample| bits | sample.after[total]);
    bit_length(used).next_multiple_of(8).clamp(1, body.width(total))
}

impl Operation {
    /// The result, and whether it carried out. A product never does.
    fn apply(self, body: &Body, state: &[u64]) -> (u64, bool) {
        let mask = low_ones(self.width);
        let total = state[self.total] & mask;
        let rest = state[self.rest];
        let product = |a: u64, b| (total.wrapping_add(a.wrapping_mul(b)) & mask, false);
        match self.kind {
            Kind::Sum => {
                let sum = total.wrapping_add(rest) & mask;
                (sum, sum < total)
            }
            Kind::Difference => (total.wrapping_sub(rest) & mask, total < rest & mask),
            Kind::Product { multiplicand } => product(state[multiplicand], rest),
            Kind::MaskedProduct { multiplicand, multiplier } => {
                product(state[multiplicand], state[multiplier] & low_ones(body.width(self.rest)))
            }
        }
    }
}

/// The endings with which the operation accounts for all the samples, if there are any.
fn fit(
    body: &Body,
    liveness: &Liveness,
    samples: &[Sample],
    operation: Operation,
) -> Option<[Ending; 2]> {
    let [plain, carried] = [false, true].map(|carries| {
        samples
            .iter()
            .filter(|sample| operation.apply(body, &sample.before).1 == carries)
            .collect::<Vec<_>>()
    });
    let ending = |samples: &[&Sample]| {
        let exit = samples.first()?.exit;
        if samples.iter().any(|sample| sample.exit != exit) {
            return None;
        }
        let output = |position: usize| {
            let all_give = |expected: &dyn Fn(&[u64]) -> u64| {
                samples.iter().all(|sample| sample.after[position] == expected(&sample.before))
            };
            let first = samples[0].after[position];
            if !liveness.is_live_into(exit, body.slots[position]) {
                Some(Output::Dead)
            } else if all_give(&|before| before[position]) {
                Some(Output::Unchanged)
            } else if all_give(&|before| operation.apply(body, before).0) {
                Some(Output::Result)
            } else if all_give(&|_| first) {
                Some(Output::Constant(first))
            } else {
                let changes =
                    samples.iter().map(|sample| sample.before[position] ^ sample.after[position]);
                let bits = changes.fold(0, |bits, change| bits | change);
                let explains = |op: &BinaryOp| all_give(&|before| op.apply(before[position], bits));
                [BinaryOp::Or, BinaryOp::Xor]
                    .into_iter()
                    .find(explains)
                    .map(|op| Output::Marked(op, bits))
            }
        };
        Some(Ending { exit, outputs: (0..body.slots.len()).map(output).collect::<Option<_>>()? })
    };
    let plain = ending(&plain)?;
    let carried = if carried.is_empty() { plain.clone() } else { ending(&carried)? };
    Some([plain, carried])
}
