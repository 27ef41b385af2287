//! A sum of multiples of terms, and a constant. All arithmetic wraps, as the IR's does.

use schrodie_ir::BinaryOp::{Add, Mul, Sub};
use schrodie_ir::analysis::{Numbering, Term};
use std::collections::BTreeMap;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Linear {
    /// No factor is 0.
    pub factors: BTreeMap<Term, u64>,
    pub constant: u64,
}

impl Linear {
    pub fn constant(constant: u64) -> Self {
        Self { factors: BTreeMap::new(), constant }
    }

    pub fn of_term(term: Term) -> Self {
        Self { factors: [(term, 1)].into(), constant: 0 }
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.factors.is_empty().then_some(self.constant.cast_signed())
    }

    /// `self + factor × other`.
    pub fn plus_times(mut self, other: &Self, factor: u64) -> Self {
        for (&term, &times) in &other.factors {
            let sum = self.factors.entry(term).or_default();
            *sum = sum.wrapping_add(times.wrapping_mul(factor));
        }
        self.factors.retain(|_, factor| *factor != 0);
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        self
    }

    pub fn plus(self, other: &Self) -> Self {
        self.plus_times(other, 1)
    }

    pub fn minus(self, other: &Self) -> Self {
        self.plus_times(other, u64::MAX)
    }

    pub fn offset(mut self, by: i64) -> Self {
        self.constant = self.constant.wrapping_add_signed(by);
        self
    }

    pub fn scaled(&self, factor: u64) -> Self {
        Self::default().plus_times(self, factor)
    }

    /// A product of two sums is linear too, in a new term.
    pub fn times(&self, other: &Self, numbering: &mut Numbering) -> Self {
        if self.factors.is_empty() {
            return other.scaled(self.constant);
        }
        if other.factors.is_empty() {
            return self.scaled(other.constant);
        }
        let [a, b] = [self, other].map(|sum| sum.to_term(numbering));
        Self::of_term(numbering.binary(Mul, a, b))
    }

    /// The part whose terms are wanted, and the rest, which has the constant.
    pub fn split(self, is_wanted: impl Fn(Term) -> bool) -> (Self, Self) {
        let (wanted, rest) = self.factors.into_iter().partition(|&(term, _)| is_wanted(term));
        (Self { factors: wanted, constant: 0 }, Self { factors: rest, constant: self.constant })
    }

    /// The constant is added last, where an address can take it up.
    pub fn to_term(&self, numbering: &mut Numbering) -> Term {
        let mut factors: Vec<(Term, i64)> =
            self.factors.iter().map(|(&term, factor)| (term, factor.cast_signed())).collect();
        factors.sort_by_key(|&(_, factor)| factor < 0);
        let mut sum = None;
        for (mut term, factor) in factors {
            if factor.unsigned_abs() != 1 {
                let size = numbering.constant(factor.unsigned_abs());
                term = numbering.binary(Mul, term, size);
            }
            sum = Some(match sum {
                None if factor > 0 => term,
                _ => {
                    let so_far = sum.unwrap_or_else(|| numbering.constant(0));
                    numbering.binary(if factor > 0 { Add } else { Sub }, so_far, term)
                }
            });
        }
        let constant = numbering.constant(self.constant);
        match sum {
            None => constant,
            Some(sum) if self.constant == 0 => sum,
            Some(sum) => numbering.binary(Add, sum, constant),
        }
    }
}
