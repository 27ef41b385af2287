//! Skips all but the last round of a long division, with one machine division.
//!
//! Such a loop has a bit that walks down the quotient. Each round subtracts the divisor from the
//! remainder if it fits, and records whether it did.
//!
//! Assumes that the NEXT stack has been resolved, and that `arithmetic` has replaced the loops within
//! this one. Keeps the blocks tidy. It is sound because a round is proved to be such a step, and to do
//! nothing else, in every state that a division passes through before its last round. A guard sends
//! any start that is not a division's through the whole loop.
//!
//! ```text
//! bit = 0x8000                          bit = 0x8000
//! loop:                                 if quotient == 0 and remainder == 0 and divisor != 0:
//!     remainder = 2 * remainder + …         quotient = 2 * (dividend / 2 / divisor)
//!     if divisor <= remainder:     =>       remainder = dividend / 2 % divisor
//!         remainder -= divisor              bit = 1
//!         quotient |= bit               loop:
//!     bit >>= 1                             …
//! ```

use super::body::Body;
use super::shortcut::Shortcut;
use crate::bdd::{self, Bit, Diagrams, Word};
use schrodie_ir::BinaryOp::{And, Div, Eq, Lt, Ne, Or, Rem, Shl, Shr, Sub};
use schrodie_ir::{Block, Inst, SlotId, UnaryOp, Value};
use schrodie_runtime::bits::low_ones;
use std::iter;

/// The budget: every way of giving the roles to a loop's inputs is tried.
const MAX_INPUTS: usize = 7;

/// The roles of a loop's slots, by their positions in its state.
#[derive(Clone, Copy)]
pub struct Division {
    method: Method,
    bit: usize,
    divisor: usize,
    remainder: usize,
    quotient: usize,
    /// Whether the quotient is shifted up for each new digit, rather than marked with the bit.
    appends: bool,
}

#[derive(Clone, Copy)]
enum Method {
    /// The remainder starts as the dividend. The divisor starts shifted up as far as the bit is,
    /// and walks down with it.
    ShiftsDivisor,
    /// The remainder starts as 0, and each round brings down the dividend's next digit.
    BringsDown { dividend: usize },
}

impl Shortcut for Division {
    /// The roles with which one round of a sample division comes out right.
    fn guess(body: &Body) -> Option<Self> {
        if !(4..=MAX_INPUTS).contains(&body.inputs.len()) {
            return None;
        }
        let from_fours = body.after_round(&vec![4; body.slots.len()])?;
        let halved = body.inputs.iter().filter(|&&input| from_fours[input] == 2);
        let mut castings: Vec<Vec<usize>> = halved.map(|&bit| vec![bit]).collect();
        // After the bit come the divisor, the remainder and the quotient.
        for _ in 0..3 {
            castings = castings.iter().flat_map(|cast| with_one_more(body, cast)).collect();
        }
        castings.iter().find_map(|cast| {
            let roles = [cast[0], cast[1], cast[2], cast[3]];
            let with_dividend =
                with_one_more(body, cast).map(|cast| Method::BringsDown { dividend: cast[4] });
            let mut methods = iter::once(Method::ShiftsDivisor).chain(with_dividend);
            methods.find_map(|method| Self::fit(body, method, roles))
        })
    }

    fn prove(&self, body: &Body, diagrams: &mut Diagrams) -> Option<bool> {
        // So that no digit is shifted out of either.
        if body.width(self.bit) > body.width(self.quotient).min(body.width(self.remainder)) {
            return None;
        }
        let mut before = body.unknown_state(diagrams);
        // With the bit as the lowest one of an unknown word, the ways to spell a test of it all give
        // the same diagram, which saves most of the proof's steps.
        let negated = diagrams.binary(Sub, &bdd::constant(0), &before[self.bit])?;
        before[self.bit] = diagrams.binary(And, &before[self.bit], &negated)?;
        let premise = self.is_under_way(body, diagrams, &before)?;
        let expected = self.step(body, diagrams, &before)?;
        body.steps_as_expected(diagrams, &before, premise, &expected)
    }

    /// Whether a division starts here that has more than one round.
    fn applies(&self, block: &mut Block, slots: &[SlotId]) -> Value {
        let [bit, divisor, remainder, quotient] =
            self.roles().map(|position| block.push(Inst::Get(slots[position])));
        let below_bit = block.binary_with(Sub, bit, 1);
        let other_bits = block.binary(And, bit, below_bit);
        let (is_in_range, misplaced) = match self.method {
            // The quotient has no digit above the bit, and the divisor will lose none of its own.
            Method::ShiftsDivisor => {
                let half = block.binary_with(Shr, remainder, 1);
                (block.binary(Lt, half, divisor), block.binary(And, divisor, below_bit))
            }
            Method::BringsDown { .. } => (block.binary_with(Ne, divisor, 0), remainder),
        };
        let mut stray_bits = block.binary(Or, other_bits, quotient);
        stray_bits = block.binary(Or, stray_bits, misplaced);
        let is_clean = block.binary_with(Eq, stray_bits, 0);
        let one = block.constant(1);
        let has_more_rounds = block.binary(Lt, one, bit);
        let is_start = block.binary(And, is_clean, has_more_rounds);
        block.binary(And, is_start, is_in_range)
    }

    /// Stores the state before the last round.
    fn skip(&self, block: &mut Block, slots: &[SlotId]) {
        let [bit, mut divisor, mut dividend, _] =
            self.roles().map(|position| block.push(Inst::Get(slots[position])));
        let below_bit = block.binary_with(Sub, bit, 1);
        match self.method {
            Method::ShiftsDivisor => {
                let places = block.push(Inst::Unary(UnaryOp::TrailingZeros, bit));
                let unshifted = block.binary(Shr, divisor, places);
                block.push(Inst::Set(slots[self.divisor], unshifted));
                divisor = block.binary_with(Shl, unshifted, 1);
            }
            Method::BringsDown { dividend: position } => {
                let whole = block.push(Inst::Get(slots[position]));
                let half = block.binary_with(Shr, whole, 1);
                dividend = block.binary(And, half, below_bit);
            }
        }
        let remainder = block.binary(Rem, dividend, divisor);
        let mut quotient = block.binary(Div, dividend, divisor);
        if !self.appends {
            quotient = block.binary_with(Shl, quotient, 1);
        }
        let one = block.constant(1);
        block.push(Inst::Set(slots[self.remainder], remainder));
        block.push(Inst::Set(slots[self.quotient], quotient));
        block.push(Inst::Set(slots[self.bit], one));
    }
}

/// Each way to give the next role to an input that has none yet.
fn with_one_more(body: &Body, cast: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let free = body.inputs.iter().filter(|input| !cast.contains(input));
    free.map(move |&input| [cast, &[input]].concat())
}

impl Division {
    /// Tries a round that should take 20 from 27.
    fn fit(body: &Body, method: Method, roles: [usize; 4]) -> Option<Self> {
        let [bit, divisor, remainder, quotient] = roles;
        let mut sample = vec![0; body.slots.len()];
        sample[bit] = 4;
        sample[divisor] = 20;
        sample[quotient] = 8;
        match method {
            Method::ShiftsDivisor => sample[remainder] = 27,
            Method::BringsDown { dividend } => (sample[remainder], sample[dividend]) = (13, 6),
        }
        let after = body.after_round(&sample)?;
        let appends = match (after[remainder], after[quotient]) {
            (7, 12) => false,
            (7, 17) => true,
            _ => return None,
        };
        Some(Self { method, bit, divisor, remainder, quotient, appends })
    }

    /// What holds before every round but the last, from a start that passes the guard.
    fn is_under_way(self, body: &Body, diagrams: &mut Diagrams, state: &[Word]) -> Option<Bit> {
        let [bit, divisor, remainder, quotient] = self.roles().map(|position| &state[position]);
        let one = bdd::constant(1);
        let below_bit = diagrams.binary(Sub, bit, &one)?;
        let mut must_hold = vec![diagrams.binary(Lt, &one, bit)?[0]];
        let mut must_be_zero = Vec::new();
        if !self.appends {
            must_be_zero.push(diagrams.binary(And, quotient, bit)?);
        }
        match self.method {
            Method::ShiftsDivisor => {
                let half = bdd::moved(remainder, |bit| bit >> 1);
                must_hold.push(diagrams.binary(Lt, &half, divisor)?[0]);
                must_be_zero.push(diagrams.binary(And, divisor, &below_bit)?);
            }
            Method::BringsDown { .. } => {
                must_hold.push(diagrams.binary(Lt, remainder, divisor)?[0]);
                // It has had fewer digits than the bit has places.
                let top_bit = remainder[body.width(self.remainder) as usize - 1];
                must_be_zero.push(bdd::from_bit(top_bit));
            }
        }
        for word in &must_be_zero {
            let is_nonzero = diagrams.is_nonzero(word);
            must_hold.push(diagrams.not(is_nonzero));
        }
        Some(must_hold.into_iter().fold(Bit::TRUE, |all, one| diagrams.and(all, one)))
    }

    /// The state after one round of long division.
    fn step(self, body: &Body, diagrams: &mut Diagrams, before: &[Word]) -> Option<Vec<Word>> {
        let [bit, divisor, mut remainder, quotient] = self.roles().map(|position| before[position]);
        let halved = |word: &Word| bdd::moved(word, |bit| bit >> 1);
        let appended = |position: usize, digit: Bit| {
            let mut word =
                bdd::moved(&before[position], |bit| bit << 1 & low_ones(body.width(position)));
            word[0] = digit;
            word
        };
        let mut after = before.to_vec();
        after[self.bit] = halved(&bit);
        match self.method {
            Method::ShiftsDivisor => after[self.divisor] = halved(&divisor),
            Method::BringsDown { dividend } => {
                let digit = diagrams.binary(And, &before[dividend], &bit)?;
                remainder = appended(self.remainder, diagrams.is_nonzero(&digit));
            }
        }
        let (difference, borrows) = diagrams.sum(true, &remainder, &divisor, 64);
        after[self.remainder] = diagrams.choose_word(borrows, &remainder, &difference);
        after[self.quotient] = if self.appends {
            appended(self.quotient, diagrams.not(borrows))
        } else {
            let marked = diagrams.binary(Or, &quotient, &bit)?;
            diagrams.choose_word(borrows, &quotient, &marked)
        };
        Some(after)
    }

    fn roles(self) -> [usize; 4] {
        [self.bit, self.divisor, self.remainder, self.quotient]
    }
}
