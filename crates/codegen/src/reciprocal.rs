//! Division by a constant, as a multiplication by its reciprocal.
//!
//! Let the dividend have `n` bits, and `2^(l-1) < d <= 2^l`. Then `m = ceil(2^(n+l) / d)` exceeds
//! the true reciprocal by less than `2^l / d`, too little to carry any product to the next multiple
//! of `2^(n+l)`. So `a / d = a * m >> (n + l)` (Granlund and Montgomery). `m` has `n + 1` bits.
//!
//! ```text
//! a / 10, for 16 bits  =>  a * 104858 >> 20
//! ```

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reciprocal {
    /// `a * factor >> shift`. The product fits in a word.
    Low { factor: u64, shift: u32 },
    /// The high word of `a * factor`, shifted.
    High { factor: u64, shift: u32 },
    /// The factor has a 65th bit. With `t` the high word, `((a - t >> 1) + t) >> shift`.
    Wide { factor: u64, shift: u32 },
}

impl Reciprocal {
    /// For dividends of at most `bits` bits. `divisor` is not 0.
    pub fn of(divisor: u64, bits: u32) -> Self {
        if divisor.is_power_of_two() {
            return Self::Low { factor: 1, shift: divisor.ilog2() };
        }
        let log = divisor.ilog2() + 1;
        // The divisor does not divide a power of two, so this rounds up. A 65th bit is dropped.
        let factor = |power: u32| ((u128::MAX >> (128 - power)) / u128::from(divisor) + 1) as u64;
        match bits {
            0..32 if bits + log < 64 => Self::Low { factor: factor(bits + log), shift: bits + log },
            0..64 => Self::High { factor: factor(63 + log), shift: log - 1 },
            _ => Self::Wide { factor: factor(64 + log), shift: log - 1 },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Reciprocal;

    fn divide(a: u64, reciprocal: Reciprocal) -> u64 {
        let high = |factor| ((u128::from(a) * u128::from(factor)) >> 64) as u64;
        match reciprocal {
            Reciprocal::Low { factor, shift } => (a * factor) >> shift,
            Reciprocal::High { factor, shift } => high(factor) >> shift,
            Reciprocal::Wide { factor, shift } => {
                (((a - high(factor)) >> 1) + high(factor)) >> shift
            }
        }
    }

    #[test]
    fn quotients_are_exact_where_the_error_is_greatest() {
        let near_powers = (2..64).flat_map(|log| [(1 << log) - 1, 1 << log, (1 << log) + 1]);
        for divisor in (1..2_000).chain(near_powers).chain([u64::MAX]) {
            for bits in 1..=64 {
                let max = u64::MAX >> (64 - bits);
                let multiple = max - max % divisor;
                for a in [0, max / 3, multiple.saturating_sub(1), multiple, max] {
                    let quotient = divide(a, Reciprocal::of(divisor, bits));
                    assert_eq!(quotient, a / divisor, "{a} / {divisor} in {bits} bits");
                }
            }
        }
    }
}
