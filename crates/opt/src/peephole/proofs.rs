//! Proves each rule for every input, by decision diagrams, and also tries it on edge values.

use super::rules::{Operator, Pattern, RULES, Rule, VARIABLES};
use crate::bdd::{self, Bit, Diagrams, Word};
use schrodie_ir::analysis::bit_length;
use schrodie_ir::{BinaryOp, UnaryOp};
use schrodie_runtime::bits::low_ones;

const MAX_STEPS: usize = 20_000_000;
/// A shift, a select or a division has a diagram only for each value of its right operand.
const MAX_CASES: usize = 2_500;

type Words = [Word; VARIABLES.len()];

#[derive(Debug, PartialEq, Eq)]
enum Verdict {
    Proved,
    Wrong,
    TooHard,
}

/// The values that a variable with this letter can have, as a number of bits.
fn width(letter: char) -> u32 {
    match letter {
        'n' => 6,
        'p' => 1,
        _ => 64,
    }
}

fn uses(pattern: &Pattern, variable: usize) -> bool {
    match *pattern {
        Pattern::Literal(_) => false,
        Pattern::Variable(used) | Pattern::Ceiling(used) => used == variable,
        Pattern::Apply(_, ref operands) => operands.iter().any(|operand| uses(operand, variable)),
    }
}

fn unary(diagrams: &mut Diagrams, op: UnaryOp, a: &Word) -> Option<Word> {
    let mut result = bdd::constant(0);
    match op {
        UnaryOp::Popcount => {
            for &bit in a {
                result = diagrams.sum(false, &result, &bdd::from_bit(bit), 7).0;
            }
        }
        UnaryOp::TrailingZeros => {
            result = bdd::constant(64);
            for position in (0..64).rev() {
                result =
                    diagrams.choose_word(a[position], &bdd::constant(position as u64), &result);
            }
        }
        _ => return None,
    }
    Some(result)
}

/// Long multiplication and division, by a constant.
fn scaled(diagrams: &mut Diagrams, op: BinaryOp, a: &Word, by: u64) -> Option<Word> {
    let mut result = bdd::constant(0);
    if op == BinaryOp::Mul {
        for position in (0..64).filter(|position| by >> position & 1 == 1) {
            result = diagrams.sum(false, &result, &bdd::moved(a, |bit| bit << position), 64).0;
        }
        return Some(result);
    }
    let mut rest = *a;
    for position in (0..=by.checked_ilog2().map(|log| 63 - log as usize)?).rev() {
        let (reduced, borrows) = diagrams.sum(true, &rest, &bdd::constant(by << position), 64);
        result[position] = diagrams.not(borrows);
        rest = diagrams.choose_word(borrows, &rest, &reduced);
    }
    Some(if op == BinaryOp::Div { result } else { rest })
}

fn word(diagrams: &mut Diagrams, pattern: &Pattern, words: &Words) -> Option<Word> {
    let (operator, operands) = match *pattern {
        Pattern::Literal(literal) => return Some(bdd::constant(literal)),
        Pattern::Variable(variable) => return Some(words[variable]),
        Pattern::Ceiling(_) => return None,
        Pattern::Apply(operator, ref operands) => (operator, operands),
    };
    let operands: Vec<Word> =
        operands.iter().map(|operand| word(diagrams, operand, words)).collect::<Option<_>>()?;
    match operator {
        Operator::Unary(op) => unary(diagrams, op, &operands[0]),
        Operator::Binary(op @ (BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem)) => {
            scaled(diagrams, op, &operands[0], bdd::as_constant(&operands[1])?)
        }
        Operator::Binary(op) => diagrams.binary(op, &operands[0], &operands[1]),
        Operator::Choose => {
            let holds = diagrams.is_nonzero(&operands[0]);
            Some(diagrams.choose_word(holds, &operands[1], &operands[2]))
        }
    }
}

/// When the conditions hold. One that has no diagram counts as true, which only asks for more.
fn premise(diagrams: &mut Diagrams, rule: &Rule, words: &Words) -> Bit {
    let mut premise = Bit::TRUE;
    for condition in &rule.conditions {
        if let Some(condition) = word(diagrams, condition, words) {
            let holds = diagrams.is_nonzero(&condition);
            premise = diagrams.and(premise, holds);
        }
    }
    premise
}

/// The values of an unknown word for which the premise can hold, unless they are too many.
fn cases(diagrams: &mut Diagrams, premise: Bit, unknown: &Word) -> Option<Vec<u64>> {
    let mut cases = vec![(0, premise)];
    for (position, &bit) in unknown.iter().enumerate().rev() {
        let mut longer = Vec::new();
        for (value, premise) in cases {
            longer.push((value, diagrams.choose(bit, Bit::FALSE, premise)));
            longer.push((value | 1 << position, diagrams.and(bit, premise)));
        }
        longer.retain(|&(_, premise)| premise != Bit::FALSE);
        if longer.len() > MAX_CASES {
            return None;
        }
        cases = longer;
    }
    Some(cases.into_iter().map(|(value, _)| value).collect())
}

fn prove_for(diagrams: &mut Diagrams, rule: &Rule, words: Words) -> Verdict {
    let premise = premise(diagrams, rule, &words);
    let before = word(diagrams, &rule.pattern, &words);
    let after = word(diagrams, &rule.replacement, &words);
    if let Some((before, after)) = before.zip(after) {
        let are_equal = diagrams.are_equal_if(premise, &before, &after);
        return if are_equal { Verdict::Proved } else { Verdict::Wrong };
    }
    // Take the count, or else the constant, one value at a time.
    let is_open = |&variable: &usize| {
        uses(&rule.pattern, variable) && bdd::as_constant(&words[variable]).is_none()
    };
    let position = |letter| VARIABLES.iter().position(|&known| known == letter);
    let Some(variable) = ['n', 'k'].into_iter().filter_map(position).find(is_open) else {
        return Verdict::TooHard;
    };
    let Some(cases) = cases(diagrams, premise, &words[variable]) else { return Verdict::TooHard };
    for case in cases {
        let mut words = words;
        words[variable] = bdd::constant(case);
        let verdict = prove_for(diagrams, rule, words);
        if verdict != Verdict::Proved {
            return verdict;
        }
    }
    Verdict::Proved
}

fn prove(rule: &Rule) -> Verdict {
    let mut diagrams = Diagrams::new(MAX_STEPS);
    let words = std::array::from_fn(|variable| {
        diagrams.unknown(variable, VARIABLES.len(), width(VARIABLES[variable]))
    });
    let verdict = prove_for(&mut diagrams, rule, words);
    if diagrams.is_exhausted() { Verdict::TooHard } else { verdict }
}

#[test]
fn each_rule_holds_for_every_input_unless_it_is_marked_as_too_hard() {
    for rule in RULES.values().flatten() {
        let is_marked = rule.text.starts_with("unproved");
        let expected = if is_marked { Verdict::TooHard } else { Verdict::Proved };
        assert_eq!(prove(rule), expected, "{}", rule.text);
    }
}

#[test]
fn a_rule_that_lacks_one_of_its_conditions_is_found_wrong() {
    let is_comparison = |rule: &&Rule| rule.text.starts_with("shr(sub(a, b), n)");
    let rule = RULES.values().flatten().find(is_comparison).unwrap();
    for kept in &rule.conditions {
        let weakened = Rule {
            pattern: rule.pattern.clone(),
            replacement: rule.replacement.clone(),
            conditions: vec![kept.clone()],
            text: "",
        };
        assert_eq!(prove(&weakened), Verdict::Wrong);
    }
}

/// `spare_bits` is how many more bits a ceiling has than its value, since facts may be loose.
fn value(pattern: &Pattern, values: &[u64], spare_bits: u32) -> u64 {
    match *pattern {
        Pattern::Literal(literal) => literal,
        Pattern::Variable(variable) => values[variable],
        Pattern::Ceiling(variable) => low_ones((bit_length(values[variable]) + spare_bits).min(64)),
        Pattern::Apply(operator, ref operands) => {
            let operand = |position: usize| value(&operands[position], values, spare_bits);
            match operator {
                Operator::Unary(op) => op.apply(operand(0)),
                Operator::Binary(op) => op.apply(operand(0), operand(1)),
                Operator::Choose => operand(if operand(0) != 0 { 1 } else { 2 }),
            }
        }
    }
}

#[test]
fn the_rules_that_are_too_hard_hold_on_every_pair_of_edge_values() {
    let mut edges: Vec<u64> = (0..32).chain([0x5555_5555, 0x5555_5555_5555_5555]).collect();
    for position in 0..64 {
        edges.extend([1 << position, low_ones(position), 5 << position]);
    }
    edges.extend(edges.clone().iter().map(|edge| !edge));
    for rule in RULES.values().flatten().filter(|rule| rule.text.starts_with("unproved")) {
        let mut applications = 0;
        for (&a, &other) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
            // Each has `a`, and at most one other variable.
            let values = VARIABLES.map(|letter| if letter == 'a' { a } else { other });
            for spare_bits in [0, 3] {
                let value = |pattern| value(pattern, &values, spare_bits);
                if rule.conditions.iter().all(|condition| value(condition) != 0) {
                    applications += 1;
                    let [before, after] = [&rule.pattern, &rule.replacement].map(value);
                    assert_eq!(before, after, "{} on {a:#x} and {other:#x}", rule.text);
                }
            }
        }
        assert!(applications > 1000, "{}", rule.text);
    }
}
