//! Identities on one pure instruction and those that made its operands.
//!
//! Each is an identity of 64-bit words, given the facts of the operands.
//!
//! ```text
//! v1 = xor v0, 7      =>    v2 = eq v0, 7
//! v2 = eq v1, 0
//! ```

use crate::builder::Builder;
use schrodie_ir::BinaryOp::{self, *};
use schrodie_ir::analysis::bit_length;
use schrodie_ir::{Inst, UnaryOp, Value};
use schrodie_runtime::bits::{deposit, low_ones};

const MAX_CASE_DEPTH: u32 = 3;

impl Builder<'_> {
    /// A simpler value that equals the instruction's, if there is one.
    pub(crate) fn simplify(&mut self, inst: Inst) -> Option<Value> {
        match inst {
            Inst::Binary(op, a, b) => match (self.facts(a).constant(), self.facts(b).constant()) {
                (Some(_), None) if op.is_commutative() => Some(self.binary(op, b, a)),
                (_, Some(constant)) => {
                    self.through_choice(op, a, b).or_else(|| self.with_constant(op, a, constant))
                }
                _ => self.through_choice(op, a, b).or_else(|| self.between_variables(op, a, b)),
            },
            Inst::Choose(condition, a, b) => self.choice(condition, a, b),
            Inst::Unary(UnaryOp::Popcount, mask) => {
                let word = self.below_lowest_one(mask)?;
                Some(self.add(Inst::Unary(UnaryOp::TrailingZeros, word)))
            }
            _ => None,
        }
    }

    /// The word whose trailing zeros are the ones of this mask: `!x & (x - 1)`, or `(x & -x) - 1`.
    fn below_lowest_one(&self, mask: Value) -> Option<Value> {
        let both_orders = |value| match self.block[value] {
            Inst::Binary(And, a, b) => vec![(a, b), (b, a)],
            _ => Vec::new(),
        };
        if let Some((Sub, lowest, 1)) = self.with_right_constant(mask) {
            let negates = |&(x, other): &(Value, Value)| matches!(self.block[other], Inst::Binary(Sub, zero, y) if y == x && self.block.as_constant(zero) == Some(0));
            return both_orders(lowest).into_iter().find(negates).map(|(x, _)| x);
        }
        both_orders(mask).into_iter().find_map(|(a, b)| {
            match (self.with_right_constant(a)?, self.with_right_constant(b)?) {
                ((Xor, x, u64::MAX), (Sub, y, 1)) if x == y => Some(x),
                _ => None,
            }
        })
    }

    fn choice(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        if let Some(holds) = self.facts(condition).truth() {
            return Some(if holds { a } else { b });
        }
        let test = self.binary_with(Ne, condition, 0);
        match (self.facts(a).constant(), self.facts(b).constant()) {
            _ if a == b => Some(a),
            (Some(1), Some(0)) => Some(test),
            (Some(0), Some(1)) => Some(self.binary_with(Eq, test, 0)),
            _ => (test != condition).then(|| self.add(Inst::Choose(test, a, b))),
        }
    }

    /// The constants that a value is when `condition` holds and when it does not. It is traced back
    /// through at most `depth` operators.
    fn cases_under(&mut self, condition: Value, value: Value, depth: u32) -> Option<[u64; 2]> {
        let facts = self.facts(value);
        if let Some(constant) = facts.constant() {
            return Some([constant; 2]);
        }
        if let Some((test, cases)) = self.as_choice(value) {
            return self.in_order_of(condition, test, cases);
        }
        // A value with one unknown bit is a choice too, on that bit.
        if !(facts.maybe ^ facts.ones).is_power_of_two() {
            return None;
        }
        let test = self.binary_with(Ne, value, facts.ones);
        if let Some(cases) = self.in_order_of(condition, test, [facts.maybe, facts.ones]) {
            return Some(cases);
        }
        let Inst::Binary(op, a, b) = self.block[value] else { return None };
        let a = self.cases_under(condition, a, depth.checked_sub(1)?)?;
        let b = self.cases_under(condition, b, depth - 1)?;
        Some([op.apply(a[0], b[0]), op.apply(a[1], b[1])])
    }

    /// The cases of `test` as those of `condition`, if it is that or its opposite.
    fn in_order_of(
        &mut self,
        condition: Value,
        test: Value,
        [if_so, if_not]: [u64; 2],
    ) -> Option<[u64; 2]> {
        if test == condition {
            return Some([if_so, if_not]);
        }
        (self.negation(test)? == condition).then_some([if_not, if_so])
    }

    /// The condition and the two constants, of a choice between constants.
    fn as_choice(&self, value: Value) -> Option<(Value, [u64; 2])> {
        let Inst::Choose(condition, a, b) = self.block[value] else { return None };
        Some((condition, [self.block.as_constant(a)?, self.block.as_constant(b)?]))
    }

    /// An operator on constants that one condition picks gives a constant that it picks.
    fn through_choice(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let (condition, _) = self.as_choice(a).or(self.as_choice(b))?;
        let a = self.cases_under(condition, a, MAX_CASE_DEPTH)?;
        let b = self.cases_under(condition, b, MAX_CASE_DEPTH)?;
        Some(self.choose_constant(condition, op.apply(a[0], b[0]), op.apply(a[1], b[1])))
    }

    fn between_variables(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let about_a = self.facts(a);
        let about_b = self.facts(b);
        match op {
            And | Or if a == b => Some(a),
            Xor | Sub | Ne | Lt if a == b => Some(self.constant(0)),
            Eq | Le if a == b => Some(self.constant(1)),
            And if about_a.maybe & !about_b.ones == 0 || self.implies(a, b) => Some(a),
            And if about_b.maybe & !about_a.ones == 0 || self.implies(b, a) => Some(b),
            Lt => self.at_highest_difference(a, b),
            _ => None,
        }
    }

    /// Matches the bits where `x` and `y` differ, split into those that `x` lacks and those it has.
    /// The highest such bit decides which number is greater.
    fn at_highest_difference(&mut self, lacked: Value, had: Value) -> Option<Value> {
        let other_operand = |op, value: Value, known: Value| match self.block[value] {
            Inst::Binary(found, a, b) if found == op && (a == known || b == known) => {
                Some(if a == known { b } else { a })
            }
            _ => None,
        };
        let difference = other_operand(Xor, lacked, had)?;
        let x = other_operand(And, had, difference)?;
        let y = other_operand(Xor, difference, x)?;
        Some(self.binary(Lt, y, x))
    }

    /// Whether one comparison being true makes the other true.
    fn implies(&self, first: Value, second: Value) -> bool {
        matches!(
            (self.block[first], self.block[second]),
            (Inst::Binary(Lt, a, b), Inst::Binary(Ne, c, d)) if (a, b) == (c, d) || (a, b) == (d, c)
        )
    }

    /// The operator and operands of a value whose right operand is a constant.
    fn with_right_constant(&self, value: Value) -> Option<(BinaryOp, Value, u64)> {
        match self.block[value] {
            Inst::Binary(op, a, b) => Some((op, a, self.block.as_constant(b)?)),
            _ => None,
        }
    }

    fn with_constant(&mut self, op: BinaryOp, a: Value, k: u64) -> Option<Value> {
        let maybe = self.facts(a).maybe;
        Some(match (op, self.with_right_constant(a)) {
            (Or | Xor | Add | Sub | Shl | Shr, _) if k == 0 => a,
            (Mul | Div, _) if k == 1 => a,
            (And, _) if maybe & !k == 0 => a,
            // The lowest bit of a select is the one under the lowest bit of its mask.
            (And, _)
                if k == 1
                    && let Inst::Binary(Gather, x, mask) = self.block[a]
                    && self.block.as_constant(mask).is_none() =>
            {
                if x == mask {
                    return Some(self.binary_with(Ne, x, 0));
                }
                let zero = self.constant(0);
                let negated = self.binary(Sub, zero, mask);
                let lowest = self.binary(And, mask, negated);
                let picked = self.binary(And, x, lowest);
                self.binary_with(Ne, picked, 0)
            }
            (Div, _) if k.is_power_of_two() => self.binary_with(Shr, a, k.ilog2().into()),
            (Rem, _) if k.is_power_of_two() => self.binary_with(And, a, k - 1),
            (And | Or | Xor, Some((inner, x, j))) if inner == op => {
                self.binary_with(op, x, op.apply(j, k))
            }
            (Add | Sub, Some((inner @ (Add | Sub), x, j))) => {
                match op.apply(inner.apply(0, j), k) {
                    offset if offset.cast_signed() < 0 => {
                        self.binary_with(Sub, x, offset.wrapping_neg())
                    }
                    offset => self.binary_with(Add, x, offset),
                }
            }
            (Eq | Ne, Some((Xor, x, j))) => self.binary_with(op, x, j ^ k),
            (Eq | Ne, _) if k == 0 => return self.zero_test(op, a),
            // A value with one bit is either that bit or 0.
            (Eq | Ne, _) if k == maybe && k.is_power_of_two() => {
                self.binary_with(if op == Eq { Ne } else { Eq }, a, 0)
            }
            (Xor, _) if k == 1 => return self.negation(a),
            (Gather, _) => return self.gather(a, k),
            (Scatter, _) => return self.scatter(a, k),
            _ => return None,
        })
    }

    fn negation(&mut self, comparison: Value) -> Option<Value> {
        let Inst::Binary(op, a, b) = self.block[comparison] else {
            return None;
        };
        Some(match op {
            Eq => self.binary(Ne, a, b),
            Ne => self.binary(Eq, a, b),
            Lt => self.binary(Le, b, a),
            Le => self.binary(Lt, b, a),
            _ => return None,
        })
    }

    /// `op` is `Eq` or `Ne`, against 0.
    fn zero_test(&mut self, op: BinaryOp, value: Value) -> Option<Value> {
        Some(match (self.block[value], self.with_right_constant(value)) {
            (Inst::Binary(inner, ..), _) if inner.is_comparison() => {
                return if op == Ne { Some(value) } else { self.negation(value) };
            }
            (Inst::Binary(Xor | Sub, a, b), _) => self.binary(op, a, b),
            (Inst::Binary(Gather, a, mask), _) => {
                let picked = self.binary(And, a, mask);
                self.binary_with(op, picked, 0)
            }
            (_, Some((Shr, a, count @ ..64))) => {
                let limit = self.constant(low_ones(count as u32));
                if op == Ne { self.binary(Lt, limit, a) } else { self.binary(Le, a, limit) }
            }
            // A difference that wraps at the width of its operands.
            (_, Some((And, difference, mask))) if mask == low_ones(bit_length(mask)) => {
                match self.block[difference] {
                    Inst::Binary(Sub, a, b) if self.facts(a).max.max(self.facts(b).max) <= mask => {
                        self.binary(op, a, b)
                    }
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// The part of a mask above the value's highest bit picks only zeros. One run is a shift.
    fn gather(&mut self, value: Value, mask: u64) -> Option<Value> {
        let useful = mask & low_ones(bit_length(self.facts(value).maybe));
        if let Some((start, run)) = single_run(useful) {
            let shifted = self.binary_with(Shr, value, start);
            return Some(self.binary_with(And, shifted, run));
        }
        (useful != mask).then(|| self.binary_with(Gather, value, useful))
    }

    fn scatter(&mut self, value: Value, mask: u64) -> Option<Value> {
        let useful = deposit(low_ones(bit_length(self.facts(value).maybe)), mask);
        if let Some((start, run)) = single_run(useful) {
            let kept = self.binary_with(And, value, run);
            return Some(self.binary_with(Shl, kept, start));
        }
        (useful != mask).then(|| self.binary_with(Scatter, value, useful))
    }
}

/// Where a mask's ones start, and the mask shifted down to there, if they are all adjacent.
fn single_run(mask: u64) -> Option<(u64, u64)> {
    let start = mask.trailing_zeros() % 64;
    (mask >> start == low_ones(mask.count_ones())).then_some((start.into(), mask >> start))
}
