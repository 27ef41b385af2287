//! Constant folding through a choice: an operator on constants that one condition picks gives a
//! constant that it picks.
//!
//! ```text
//! v1 = choose v0, 2, 1      =>    v2 = choose v0, 1, 0
//! v2 = sub v1, 1
//! ```

use crate::builder::Builder;
use schrodie_ir::BinaryOp::{Eq, Ne};
use schrodie_ir::{Inst, Value};

/// How many operators an operand is traced back through.
const MAX_DEPTH: u32 = 3;

impl Builder<'_> {
    pub(super) fn through_choice(&mut self, inst: Inst) -> Option<Value> {
        let Inst::Binary(op, a, b) = inst else { return None };
        let (condition, _) = self.as_choice(a).or(self.as_choice(b))?;
        let a = self.cases_under(condition, a, MAX_DEPTH)?;
        let b = self.cases_under(condition, b, MAX_DEPTH)?;
        Some(self.choose_constant(condition, op.apply(a[0], b[0]), op.apply(a[1], b[1])))
    }

    /// The condition and the two constants, of a choice between constants.
    fn as_choice(&self, value: Value) -> Option<(Value, [u64; 2])> {
        let Inst::Choose(condition, a, b) = self.block[value] else { return None };
        Some((condition, [self.block.as_constant(a)?, self.block.as_constant(b)?]))
    }

    /// The constants that a value is when `condition` holds and when it does not.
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
        (self.binary_with(Eq, test, 0) == condition).then_some([if_not, if_so])
    }
}
