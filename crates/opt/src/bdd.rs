//! Reduced ordered binary decision diagrams: boolean functions, in a form where equal functions are
//! the same node.
//!
//! With the bits of all words interleaved, sums and comparisons take only a few nodes a bit.

use rustc_hash::FxHashMap;
use schrodie_ir::BinaryOp;
use std::array;

/// A boolean function of the variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bit(u32);

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

/// A function for each bit of a value, lowest first.
pub type Word = [Bit; 64];

pub fn constant(value: u64) -> Word {
    array::from_fn(|bit| Bit((value >> bit & 1) as u32))
}

/// The word's value, if no variable affects it.
pub fn as_constant(word: &Word) -> Option<u64> {
    word.iter().rev().try_fold(0, |value, bit| (bit.0 <= 1).then(|| value << 1 | u64::from(bit.0)))
}

pub fn from_bit(bit: Bit) -> Word {
    let mut word = constant(0);
    word[0] = bit;
    word
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    /// Greater variables are tested first. The two leaves have 0.
    variable: u32,
    if_set: Bit,
    if_clear: Bit,
}

pub struct Diagrams {
    nodes: Vec<Node>,
    unique: FxHashMap<Node, Bit>,
    choices: FxHashMap<[Bit; 3], Bit>,
    max_steps: usize,
}

impl Diagrams {
    pub fn new(max_steps: usize) -> Self {
        let leaf = |bit| Node { variable: 0, if_set: bit, if_clear: bit };
        let nodes = vec![leaf(Bit::FALSE), leaf(Bit::TRUE)];
        Self { nodes, unique: FxHashMap::default(), choices: FxHashMap::default(), max_steps }
    }

    pub fn steps(&self) -> usize {
        self.choices.len()
    }

    /// Once the steps have run out, every result is meaningless.
    pub fn is_exhausted(&self) -> bool {
        self.steps() >= self.max_steps
    }

    /// The unknown word with this `index` among `count` of them.
    pub fn unknown(&mut self, index: usize, count: usize, width: u32) -> Word {
        let mut word = constant(0);
        for (position, bit) in word.iter_mut().enumerate().take(width as usize) {
            *bit = self.node((1 + position * count + index) as u32, Bit::TRUE, Bit::FALSE);
        }
        word
    }

    fn node(&mut self, variable: u32, if_set: Bit, if_clear: Bit) -> Bit {
        if if_set == if_clear {
            return if_set;
        }
        let node = Node { variable, if_set, if_clear };
        *self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Bit(self.nodes.len() as u32 - 1)
        })
    }

    /// If-then-else, from which every other operation is made.
    pub fn choose(&mut self, condition: Bit, if_so: Bit, if_not: Bit) -> Bit {
        match (condition, if_so, if_not) {
            (Bit::TRUE, ..) => return if_so,
            (Bit::FALSE, ..) => return if_not,
            (_, Bit::TRUE, Bit::FALSE) => return condition,
            _ if if_so == if_not || self.is_exhausted() => return if_so,
            _ => {}
        }
        let operands = [condition, if_so, if_not];
        if let Some(&known) = self.choices.get(&operands) {
            return known;
        }
        let nodes = operands.map(|bit| self.nodes[bit.0 as usize]);
        let variable = nodes[0].variable.max(nodes[1].variable).max(nodes[2].variable);
        let [if_set, if_clear] = [true, false].map(|is_set| {
            let [a, b, c] = array::from_fn(|position| match nodes[position] {
                node if node.variable != variable => operands[position],
                node if is_set => node.if_set,
                node => node.if_clear,
            });
            self.choose(a, b, c)
        });
        let result = self.node(variable, if_set, if_clear);
        self.choices.insert(operands, result);
        result
    }

    pub fn not(&mut self, a: Bit) -> Bit {
        self.choose(a, Bit::FALSE, Bit::TRUE)
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        self.choose(a, b, Bit::FALSE)
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        self.choose(a, Bit::TRUE, b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let inverted = self.not(b);
        self.choose(a, inverted, b)
    }

    pub fn implies(&mut self, premise: Bit, conclusion: Bit) -> bool {
        self.choose(premise, conclusion, Bit::TRUE) == Bit::TRUE
    }

    pub fn is_nonzero(&mut self, word: &Word) -> Bit {
        word.iter().fold(Bit::FALSE, |any, &bit| self.or(bit, any))
    }

    pub fn choose_word(&mut self, condition: Bit, if_so: &Word, if_not: &Word) -> Word {
        array::from_fn(|bit| self.choose(condition, if_so[bit], if_not[bit]))
    }

    /// Whether two words are the same wherever `premise` holds.
    pub fn are_equal_if(&mut self, premise: Bit, a: &Word, b: &Word) -> bool {
        (0..64)
            .all(|bit| a[bit] == b[bit] || self.and(premise, a[bit]) == self.and(premise, b[bit]))
    }

    /// `a + b` or `a - b`, and the carry or borrow out of the lowest `width` bits. The rest are 0.
    pub fn sum(&mut self, subtracts: bool, a: &Word, b: &Word, width: u32) -> (Word, Bit) {
        let mut sum = constant(0);
        let mut carry = Bit::FALSE;
        for bit in 0..width as usize {
            let differ = self.xor(a[bit], b[bit]);
            sum[bit] = self.xor(differ, carry);
            carry = if subtracts {
                self.choose(differ, b[bit], carry)
            } else {
                self.choose(differ, carry, b[bit])
            };
        }
        (sum, carry)
    }

    /// `None` for an operator whose diagrams could be enormous.
    pub fn binary(&mut self, op: BinaryOp, a: &Word, b: &Word) -> Option<Word> {
        Some(match op {
            BinaryOp::And => array::from_fn(|bit| self.and(a[bit], b[bit])),
            BinaryOp::Or => array::from_fn(|bit| self.or(a[bit], b[bit])),
            BinaryOp::Xor => array::from_fn(|bit| self.xor(a[bit], b[bit])),
            BinaryOp::Add | BinaryOp::Sub => self.sum(op == BinaryOp::Sub, a, b, 64).0,
            BinaryOp::Ne | BinaryOp::Eq => {
                let differences = self.binary(BinaryOp::Xor, a, b)?;
                let differ = self.is_nonzero(&differences);
                from_bit(if op == BinaryOp::Ne { differ } else { self.not(differ) })
            }
            BinaryOp::Lt => from_bit(self.sum(true, a, b, 64).1),
            BinaryOp::Le => {
                let is_greater = self.sum(true, b, a, 64).1;
                from_bit(self.not(is_greater))
            }
            BinaryOp::Min | BinaryOp::Max => {
                let is_less = self.sum(true, a, b, 64).1;
                let [if_less, if_not] = if op == BinaryOp::Min { [a, b] } else { [b, a] };
                self.choose_word(is_less, if_less, if_not)
            }
            BinaryOp::Shl
            | BinaryOp::Shr
            | BinaryOp::Rotate32
            | BinaryOp::Rotate64
            | BinaryOp::Gather
            | BinaryOp::Scatter => {
                let by = as_constant(b)?;
                moved(a, |bit| op.apply(bit, by))
            }
            BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem => return None,
            BinaryOp::FloatAdd | BinaryOp::FloatSub | BinaryOp::FloatMul | BinaryOp::FloatDiv => {
                return None;
            }
        })
    }
}

/// The result of an operation that only moves or drops bits, given what it does to a single one.
pub fn moved(word: &Word, operation: impl Fn(u64) -> u64) -> Word {
    let mut result = constant(0);
    for (position, &bit) in word.iter().enumerate() {
        if let Some(place) = result.get_mut(operation(1 << position).trailing_zeros() as usize) {
            *place = bit;
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_operator_agrees_with_the_ir_on_every_operand() {
        let mut diagrams = Diagrams::new(1_000_000);
        let unknowns = [0, 1].map(|index| diagrams.unknown(index, 2, 4));
        for &op in BinaryOp::ALL {
            for (a, b) in (0..16).flat_map(|a| (0..16).map(move |b| (a, b))) {
                let result = diagrams.binary(op, &unknowns[0], &unknowns[1]);
                let Some(result) =
                    result.or_else(|| diagrams.binary(op, &unknowns[0], &constant(b)))
                else {
                    assert!(
                        op.is_float()
                            || matches!(op, BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem)
                    );
                    continue;
                };
                let evaluated = result.map(|mut bit| {
                    while let node @ Node { variable: 1.., .. } = diagrams.nodes[bit.0 as usize] {
                        let operand = [a, b][(node.variable as usize - 1) % 2];
                        let is_set = operand >> ((node.variable - 1) / 2) & 1 == 1;
                        bit = if is_set { node.if_set } else { node.if_clear };
                    }
                    bit
                });
                assert_eq!(as_constant(&evaluated), Some(op.apply(a, b)), "{op:?} {a} {b}");
            }
        }
    }
}
