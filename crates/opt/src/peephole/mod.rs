//! Identities on one pure instruction and those that made its operands.
//!
//! The rules are in `rules.txt`. Each is an identity of 64-bit words, given the facts of the
//! operands, and the tests prove it.
//!
//! ```text
//! v1 = xor v0, 7      =>    v2 = eq v0, 7
//! v2 = eq v1, 0
//! ```

mod choices;
#[cfg(test)]
mod proofs;
mod rules;

use crate::builder::Builder;
use rules::{Operator, Pattern, RULES, VARIABLES};
use schrodie_ir::analysis::{Facts, bit_length};
use schrodie_ir::{BinaryOp, Inst, Value};
use schrodie_runtime::bits::low_ones;

/// The value that each of a rule's variables has matched.
type Bindings = [Option<Value>; VARIABLES.len()];

/// What is left to do once part of a pattern has matched. A commutative operator can match in two
/// ways, and only the rest of the rule can tell which is right.
type Rest<'a> = &'a dyn Fn(Bindings) -> Option<Bindings>;

impl Builder<'_> {
    /// A simpler value that equals the instruction's, if there is one.
    pub(crate) fn simplify(&mut self, inst: Inst) -> Option<Value> {
        if let Some(value) = self.normalize(inst).or_else(|| self.through_choice(inst)) {
            return Some(value);
        }
        for rule in RULES.get(&Operator::of(inst)?)? {
            let check_conditions = |bindings| {
                let holds = |condition| self.evaluate(condition, &bindings).truth() == Some(true);
                rule.conditions.iter().all(holds).then_some(bindings)
            };
            let matched =
                self.match_inst(&rule.pattern, inst, Bindings::default(), &check_conditions);
            if let Some(bindings) = matched {
                return Some(self.build(&rule.replacement, &bindings));
            }
        }
        None
    }

    /// A constant goes on the right, and the condition of a choice is a comparison.
    fn normalize(&mut self, inst: Inst) -> Option<Value> {
        match inst {
            Inst::Binary(op, a, b) if op.is_commutative() => {
                let is_constant = |value| self.facts(value).constant().is_some();
                (is_constant(a) && !is_constant(b)).then(|| self.binary(op, b, a))
            }
            Inst::Choose(condition, a, b) => {
                let test = self.binary_with(BinaryOp::Ne, condition, 0);
                let is_open = self.facts(test).constant().is_none();
                (is_open && test != condition).then(|| self.add(Inst::Choose(test, a, b)))
            }
            _ => None,
        }
    }

    fn match_inst(
        &self,
        pattern: &Pattern,
        inst: Inst,
        bindings: Bindings,
        rest: Rest,
    ) -> Option<Bindings> {
        let Pattern::Apply(operator, patterns) = pattern else { return None };
        if Operator::of(inst) != Some(*operator) {
            return None;
        }
        let in_order = |operands: &[Value]| self.match_all(patterns, operands, bindings, rest);
        match inst {
            Inst::Unary(_, a) => in_order(&[a]),
            Inst::Binary(op, a, b) if op.is_commutative() => {
                in_order(&[a, b]).or_else(|| in_order(&[b, a]))
            }
            Inst::Binary(_, a, b) => in_order(&[a, b]),
            Inst::Choose(condition, a, b) => in_order(&[condition, a, b]),
            _ => None,
        }
    }

    fn match_all(
        &self,
        patterns: &[Pattern],
        values: &[Value],
        mut bindings: Bindings,
        rest: Rest,
    ) -> Option<Bindings> {
        let [pattern, later @ ..] = patterns else { return rest(bindings) };
        let value = values[0];
        let go_on = |bindings| self.match_all(later, &values[1..], bindings, rest);
        let is_match = match *pattern {
            Pattern::Literal(literal) => self.facts(value).constant() == Some(literal),
            Pattern::Variable(variable) => {
                *bindings[variable].get_or_insert(value) == value
                    && self.suits(VARIABLES[variable], value)
            }
            _ => return self.match_inst(pattern, self.block[value], bindings, &go_on),
        };
        if is_match { go_on(bindings) } else { None }
    }

    /// Whether a variable with this letter may stand for the value.
    fn suits(&self, letter: char, value: Value) -> bool {
        let constant = self.facts(value).constant();
        match letter {
            'j' | 'k' => constant.is_some(),
            'n' => constant.is_some_and(|count| count < 64),
            'm' => constant.is_none(),
            'p' => matches!(self.block[value], Inst::Binary(op, ..) if op.is_comparison()),
            _ => true,
        }
    }

    /// What is known of a pattern's value, without building it.
    fn evaluate(&self, pattern: &Pattern, bindings: &Bindings) -> Facts {
        match *pattern {
            Pattern::Literal(literal) => Facts::exactly(literal),
            Pattern::Variable(variable) => self.facts(bound(bindings, variable)),
            Pattern::Ceiling(variable) => {
                let maybe = self.facts(bound(bindings, variable)).maybe;
                Facts::exactly(low_ones(bit_length(maybe)))
            }
            Pattern::Apply(operator, ref operands) => {
                let operand = |position: usize| self.evaluate(&operands[position], bindings);
                match operator {
                    Operator::Unary(op) => Facts::unary(op, operand(0)),
                    Operator::Binary(op) => Facts::binary(op, operand(0), operand(1)),
                    Operator::Choose => Facts::ANY,
                }
            }
        }
    }

    fn build(&mut self, pattern: &Pattern, bindings: &Bindings) -> Value {
        if let Some(constant) = self.evaluate(pattern, bindings).constant() {
            return self.constant(constant);
        }
        let (operator, operands) = match *pattern {
            Pattern::Apply(operator, ref operands) => (operator, operands),
            Pattern::Variable(variable) => return bound(bindings, variable),
            Pattern::Literal(_) | Pattern::Ceiling(_) => unreachable!("these are constants"),
        };
        let mut operand = |position: usize| self.build(&operands[position], bindings);
        let inst = match operator {
            Operator::Unary(op) => Inst::Unary(op, operand(0)),
            Operator::Binary(op) => Inst::Binary(op, operand(0), operand(1)),
            Operator::Choose => Inst::Choose(operand(0), operand(1), operand(2)),
        };
        self.add(inst)
    }
}

fn bound(bindings: &Bindings, variable: usize) -> Value {
    bindings[variable].expect("a rule's pattern has all of its variables")
}
