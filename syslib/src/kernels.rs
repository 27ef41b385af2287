//! What the kernels compute, for an interpreter that does not run their source.

use crate::{Kernel, floats};

impl Kernel {
    /// Its results from its operands. One that has a single result gives 0 in place of a
    /// second. `None` for a kernel that reads or prints.
    #[inline]
    pub fn compute(self, a: u64, b: u64) -> Option<[u64; 2]> {
        let with_flag = |both: u64| [both & u64::from(u32::MAX), (both >> 32) + 1];
        let shift = u32::try_from(b).unwrap_or(u32::MAX);
        Some(match self {
            Self::Sum => [a.wrapping_add(b), a.checked_add(b).is_none().into()],
            Self::Difference => [a.wrapping_sub(b), (a < b).into()],
            Self::Product => [a.wrapping_mul(b), 0],
            Self::Quotient => [a.checked_div(b).unwrap_or(0), a.checked_rem(b).unwrap_or(a)],
            Self::Ones => [a.count_ones().into(), 0],
            Self::ShiftLeft => [a.unbounded_shl(shift), 0],
            Self::ShiftRight => [a.unbounded_shr(shift), 0],
            Self::HighProduct => [((u128::from(a) * u128::from(b)) >> 64) as u64, 0],
            Self::LeadingZeros => [a.leading_zeros().into(), 0],
            Self::FloatSum => with_flag(floats::apply(|a, b| a + b, a, b)),
            Self::FloatDifference => with_flag(floats::apply(|a, b| a - b, a, b)),
            Self::FloatProduct => with_flag(floats::apply(|a, b| a * b, a, b)),
            Self::FloatQuotient => with_flag(floats::apply(|a, b| a / b, a, b)),
            Self::FloatRoot => with_flag(floats::root(a)),
            Self::FloatOfInteger => [floats::of_integer(a), 0],
            Self::Emit | Self::Take | Self::Peek => return None,
        })
    }

    pub fn has_second_result(self) -> bool {
        use Kernel::*;
        matches!(
            self,
            Sum | Difference
                | Quotient
                | FloatSum
                | FloatDifference
                | FloatProduct
                | FloatQuotient
                | FloatRoot
        )
    }
}
