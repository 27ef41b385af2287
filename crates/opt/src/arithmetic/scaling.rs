//! Skips the rounds of a loop that doubles a word until it is large, as a division does with its
//! divisor and floating point with a mantissa. Other slots may be doubled too, or count the rounds.
//!
//! Assumes that the NEXT stack has been resolved. Keeps the blocks tidy. It is sound because a round
//! is proved to make just those changes, and to come back to the header, whenever the word is below
//! its limit. The loop takes over at the first round in which it is not.
//!
//! ```text
//!                                   if 0 < word < 0x8000:
//!                                       rounds = leading_zeros(word) - 48
//! while word < 0x8000:       =>         word <<= rounds
//!     word <<= 1                        count += rounds
//!     count += 1                    while word < 0x8000:
//!                                       …
//! ```

use super::body::Body;
use super::shortcut::Shortcut;
use crate::bdd::{self, Diagrams};
use schrodie_ir::BinaryOp::{Add, And, Lt, Mul, Shl, Sub};
use schrodie_ir::{Block, Inst, SlotId, UnaryOp, Value};
use schrodie_runtime::bits::low_ones;

/// What each round does to a slot, within the slot's width.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Doubles,
    Adds(u64),
}

struct Effect {
    position: usize,
    mask: u64,
    change: Change,
}

pub struct Scaling {
    /// The position of the word in the loop's state.
    word: usize,
    /// The loop goes on while the word is below 2 to this power.
    limit: u32,
    /// One for each input.
    effects: Vec<Effect>,
}

impl Shortcut for Scaling {
    fn guess(body: &Body) -> Option<Self> {
        const SAMPLE: u64 = 4;
        let sample = vec![SAMPLE; body.slots.len()];
        let after = body.after_round(&sample)?;
        let mut effects = Vec::new();
        for &position in &body.inputs {
            let change = match after[position] {
                8 => Change::Doubles,
                value @ 3..=5 => Change::Adds(value.wrapping_sub(SAMPLE)),
                _ => return None,
            };
            effects.push(Effect { position, mask: low_ones(body.width(position)), change });
        }
        // The word is the one that ends the loop as it grows.
        let doubled = effects.iter().filter(|effect| effect.change == Change::Doubles);
        let (word, limit) = doubled.map(|effect| effect.position).find_map(|word| {
            let ends_the_loop = |&power: &u32| {
                let mut state = sample.clone();
                state[word] = 1 << power;
                body.after_round(&state).is_none()
            };
            Some((word, (3..body.width(word)).find(ends_the_loop)?))
        })?;
        Some(Self { word, limit, effects })
    }

    fn prove(&self, body: &Body, diagrams: &mut Diagrams) -> Option<bool> {
        let before = body.unknown_state(diagrams);
        let is_small = diagrams.binary(Lt, &before[self.word], &bdd::constant(1 << self.limit))?[0];
        let is_nonzero = diagrams.is_nonzero(&before[self.word]);
        let premise = diagrams.and(is_small, is_nonzero);
        let mut expected = before.clone();
        for effect in &self.effects {
            let old = &before[effect.position];
            let new = match effect.change {
                Change::Doubles => bdd::moved(old, |bit| bit << 1),
                Change::Adds(step) => diagrams.binary(Add, old, &bdd::constant(step))?,
            };
            expected[effect.position] = bdd::moved(&new, |bit| bit & effect.mask);
        }
        body.steps_as_expected(diagrams, &before, premise, &expected)
    }

    fn applies(&self, block: &mut Block, slots: &[SlotId]) -> Value {
        // Taking 1 from both sides makes a word of 0 too large.
        let word = block.push(Inst::Get(slots[self.word]));
        let less = block.binary_with(Sub, word, 1);
        block.binary_with(Lt, less, low_ones(self.limit))
    }

    fn skip(&self, block: &mut Block, slots: &[SlotId]) {
        let word = block.push(Inst::Get(slots[self.word]));
        let zeros = block.push(Inst::Unary(UnaryOp::LeadingZeros, word));
        let rounds = block.binary_with(Sub, zeros, u64::from(63 - self.limit));
        for effect in self.effects.iter().filter(|effect| effect.change != Change::Adds(0)) {
            let old = block.push(Inst::Get(slots[effect.position]));
            let new = match effect.change {
                Change::Doubles => block.binary(Shl, old, rounds),
                Change::Adds(step) => {
                    let total = block.binary_with(Mul, rounds, step);
                    block.binary(Add, old, total)
                }
            };
            let new = block.binary_with(And, new, effect.mask);
            block.push(Inst::Set(slots[effect.position], new));
        }
    }
}
