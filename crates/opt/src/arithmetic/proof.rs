//! Proves a guess for every state, by induction on the rounds of the loop.
//!
//! A guess is a prediction of the exit and the live slots, as a function of the state at the header.
//! It is right if these hold:
//!
//! 1. A round that leaves the loop does so as predicted.
//! 2. A round that goes on keeps the prediction the same.
//! 3. The loop ends: each round that goes on uses up part of `rest`.
//!
//! No check in the loop may fail, except where the operation overflows. Such a loop stays for the
//! operands that do, and the others are proved never to come to that.

use super::body::{Body, Outcome, Round};
use super::guess::{Guess, Kind, Operation, Output};
use crate::bdd::{self, Bit, Diagrams, Word};
use schrodie_ir::BinaryOp;
use schrodie_runtime::bits::low_ones;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    /// It holds wherever the whole result fits in the total. No round overflows then.
    HoldsIfItFits,
}

/// With `is_single_bit`, only states whose `rest` has at most one bit set are considered, and the
/// loop must keep it so.
pub fn prove(
    body: &Body,
    guess: &Guess,
    is_single_bit: bool,
    diagrams: &mut Diagrams,
) -> Option<Verdict> {
    let before = body.unknown_state(diagrams);
    let Round { outcomes, fails } = body.round(diagrams, &before)?;
    let mut proof = Proof { body, guess, diagrams, before: &before };
    let rest = guess.operation.rest;
    let assumed = if is_single_bit { proof.has_at_most_one_bit(&before[rest]) } else { Bit::TRUE };
    let fails = proof.diagrams.and(assumed, fails);
    // A sum that does not carry out gets past the checks, and so only such sums need a proof.
    let is_checked_sum = fails != Bit::FALSE && proof.term(&before).is_none();
    let carries = if is_checked_sum { proof.result(&before).1 } else { Bit::FALSE };
    let assumed = proof.diagrams.choose(carries, Bit::FALSE, assumed);
    for Outcome { target, condition, state } in outcomes {
        let premise = proof.diagrams.and(assumed, condition);
        if is_checked_sum && target == body.header() {
            let carries_next = proof.result(&state).1;
            if proof.diagrams.and(premise, carries_next) != Bit::FALSE {
                return None;
            }
        }
        let outcome = Outcome { target, condition: premise, state };
        let holds = if target != body.header() {
            proof.leaves_as_predicted(&outcome)
        } else if is_single_bit {
            let still_single = proof.has_at_most_one_bit(&outcome.state[rest]);
            proof.diagrams.implies(premise, still_single) && proof.goes_on_as_predicted(&outcome)
        } else {
            proof.goes_on_as_predicted(&outcome)
        };
        if !holds {
            return None;
        }
    }
    if fails == Bit::FALSE {
        return Some(Verdict::Holds);
    }
    proof.fails_only_on_overflow(fails).then_some(Verdict::HoldsIfItFits)
}

struct Proof<'a> {
    body: &'a Body<'a>,
    guess: &'a Guess,
    diagrams: &'a mut Diagrams,
    before: &'a [Word],
}

impl Proof<'_> {
    /// The result and the carry of the operation on a state.
    ///
    /// A product has no small diagram. For one, this is the total with only this round's term
    /// added, which is the result if no other term is left.
    fn result(&mut self, state: &[Word]) -> (Word, Bit) {
        let Operation { kind, total, rest, width } = self.guess.operation;
        match self.term(state) {
            Some(term) => (self.diagrams.sum(false, &state[total], &term, width).0, Bit::FALSE),
            None => self.diagrams.sum(kind == Kind::Difference, &state[total], &state[rest], width),
        }
    }

    /// What a round of multiplying adds: the multiplicand or nothing. `None` for a sum.
    fn term(&mut self, state: &[Word]) -> Option<Word> {
        let Operation { kind, rest, .. } = self.guess.operation;
        let (multiplicand, is_picked) = match kind {
            Kind::Sum | Kind::Difference => return None,
            Kind::Product { multiplicand } => (multiplicand, state[rest][0]),
            Kind::MaskedProduct { multiplicand, multiplier } => {
                let picked =
                    self.diagrams.binary(BinaryOp::And, &state[multiplier], &state[rest])?;
                (multiplicand, self.diagrams.is_nonzero(&picked))
            }
        };
        Some(self.diagrams.choose_word(is_picked, &state[multiplicand], &bdd::constant(0)))
    }

    /// When a product has more terms after this round's.
    fn has_later_terms(&mut self) -> Bit {
        let Operation { kind, rest, .. } = self.guess.operation;
        match kind {
            Kind::Sum | Kind::Difference => Bit::FALSE,
            Kind::Product { .. } => {
                self.diagrams.is_nonzero(&bdd::moved(&self.before[rest], |bit| bit >> 1))
            }
            Kind::MaskedProduct { multiplier, .. } => {
                let mut is_past_the_mask = Bit::FALSE;
                let mut any = Bit::FALSE;
                for bit in 0..self.body.width(rest) as usize {
                    let counts = self.diagrams.and(is_past_the_mask, self.before[multiplier][bit]);
                    any = self.diagrams.or(any, counts);
                    is_past_the_mask = self.diagrams.or(is_past_the_mask, self.before[rest][bit]);
                }
                any
            }
        }
    }

    fn fails_only_on_overflow(&mut self, fails: Bit) -> bool {
        let Operation { total, width, .. } = self.guess.operation;
        let Some(term) = self.term(self.before) else {
            let carries = self.result(self.before).1;
            return self.diagrams.implies(fails, carries);
        };
        let overflows = self.diagrams.sum(false, &self.before[total], &term, width).1;
        // The test of whether a product fits takes twice its width, and all of both factors.
        self.body.inputs.iter().all(|&slot| self.body.width(slot) <= 32)
            && self.diagrams.implies(fails, overflows)
    }

    /// What is predicted for a slot, from a state with this result. `None` if it is dead.
    fn predicted(&mut self, output: Output, old: &Word, result: &Word) -> Option<Word> {
        match output {
            Output::Dead => None,
            Output::Unchanged => Some(*old),
            Output::Result => Some(*result),
            Output::Constant(value) => Some(bdd::constant(value)),
            Output::Marked(op, bits) => self.diagrams.binary(op, old, &bdd::constant(bits)),
        }
    }

    fn leaves_as_predicted(&mut self, outcome: &Outcome) -> bool {
        let (result, carry) = self.result(self.before);
        let has_later_terms = self.has_later_terms();
        if self.diagrams.and(outcome.condition, has_later_terms) != Bit::FALSE {
            return false;
        }
        for (ending, case) in self.guess.endings.iter().zip([self.diagrams.not(carry), carry]) {
            let premise = self.diagrams.and(outcome.condition, case);
            if premise != Bit::FALSE && ending.exit != outcome.target {
                return false;
            }
            for (slot, &output) in ending.outputs.iter().enumerate() {
                if let Some(expected) = self.predicted(output, &self.before[slot], &result)
                    && !self.diagrams.are_equal_if(premise, &outcome.state[slot], &expected)
                {
                    return false;
                }
            }
        }
        true
    }

    fn goes_on_as_predicted(&mut self, outcome: &Outcome) -> bool {
        match self.guess.operation.kind {
            Kind::Sum | Kind::Difference => {
                self.keeps_the_sum(outcome) && self.moves_the_carries_up(outcome)
            }
            Kind::Product { multiplicand } | Kind::MaskedProduct { multiplicand, .. } => {
                self.is_a_step_of_multiplying(outcome, multiplicand)
            }
        }
    }

    /// The carry may drop out of the top in this round. The prediction must be the same all the
    /// same, as it is when the round sets the flag that the carry stands for.
    fn keeps_the_sum(&mut self, outcome: &Outcome) -> bool {
        let (old_result, old_carry) = self.result(self.before);
        let (new_result, new_carry) = self.result(&outcome.state);
        let endings = &self.guess.endings;
        for (old_ending, old_case) in endings.iter().zip([self.diagrams.not(old_carry), old_carry])
        {
            for (new_ending, new_case) in
                endings.iter().zip([self.diagrams.not(new_carry), new_carry])
            {
                let cases = self.diagrams.and(old_case, new_case);
                let premise = self.diagrams.and(outcome.condition, cases);
                if premise == Bit::FALSE {
                    continue;
                }
                if old_ending.exit != new_ending.exit {
                    return false;
                }
                for slot in 0..self.body.slots.len() {
                    let old =
                        self.predicted(old_ending.outputs[slot], &self.before[slot], &old_result);
                    let new =
                        self.predicted(new_ending.outputs[slot], &outcome.state[slot], &new_result);
                    // With one exit, a slot is dead in both or in neither.
                    if let Some((old, new)) = old.zip(new)
                        && !self.diagrams.are_equal_if(premise, &old, &new)
                    {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Whether `rest` is not 0, and its lowest one moves up or goes.
    fn moves_the_carries_up(&mut self, outcome: &Outcome) -> bool {
        let rest = self.guess.operation.rest;
        // This round, with no one below the bit.
        let mut premise = outcome.condition;
        for (&old, &new) in self.before[rest].iter().zip(&outcome.state[rest]) {
            if self.diagrams.and(premise, new) != Bit::FALSE {
                return false;
            }
            premise = self.diagrams.choose(old, Bit::FALSE, premise);
        }
        premise == Bit::FALSE
    }

    /// Whether the round adds its term, doubles the multiplicand, and moves on to the multiplier's
    /// next bit. That keeps the product the same, and uses `rest` up.
    fn is_a_step_of_multiplying(&mut self, outcome: &Outcome, multiplicand: usize) -> bool {
        let Operation { total, rest, width, .. } = self.guess.operation;
        let cut = |word: &Word| bdd::moved(word, |bit| bit & low_ones(width));
        let doubled = bdd::moved(&self.before[multiplicand], |bit| bit << 1);
        let mut expected = vec![
            (cut(&outcome.state[total]), self.result(self.before).0),
            (cut(&outcome.state[multiplicand]), cut(&doubled)),
        ];
        if let Kind::MaskedProduct { multiplier, .. } = self.guess.operation.kind {
            let next_bit =
                bdd::moved(&self.before[rest], |bit| bit << 1 & low_ones(self.body.width(rest)));
            expected.push((outcome.state[rest], next_bit));
            expected.push((outcome.state[multiplier], self.before[multiplier]));
        } else {
            expected.push((outcome.state[rest], bdd::moved(&self.before[rest], |bit| bit >> 1)));
        }
        for (slot, &output) in self.guess.endings[0].outputs.iter().enumerate() {
            if matches!(output, Output::Unchanged | Output::Marked(..)) {
                expected.push((outcome.state[slot], self.before[slot]));
            }
        }
        let has_bits_left = self.diagrams.is_nonzero(&self.before[rest]);
        self.diagrams.implies(outcome.condition, has_bits_left)
            && expected.iter().all(|(a, b)| self.diagrams.are_equal_if(outcome.condition, a, b))
    }

    fn has_at_most_one_bit(&mut self, word: &Word) -> Bit {
        let mut none = Bit::TRUE;
        let mut at_most_one = Bit::TRUE;
        for &bit in word {
            at_most_one = self.diagrams.choose(bit, none, at_most_one);
            none = self.diagrams.choose(bit, Bit::FALSE, none);
        }
        at_most_one
    }
}
