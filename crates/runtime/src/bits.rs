//! The bit operations behind INTERCAL's operators.

/// The bits that a mingle takes from its right operand.
pub const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

/// A mask of the lowest `count` bits.
pub const fn low_ones(count: u32) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// Interleaves two values; `left` supplies the odd bits.
#[inline]
pub fn mingle(left: u64, right: u64) -> u128 {
    let half = |shift: u32| spread((left >> shift) as u32) << 1 | spread((right >> shift) as u32);
    let high = if (left | right) >> 32 == 0 { 0 } else { half(32) };
    u128::from(high) << 64 | u128::from(half(0))
}

#[inline]
fn spread(value: u32) -> u64 {
    let mut bits = u64::from(value);
    bits = (bits | bits << 16) & 0x0000_FFFF_0000_FFFF;
    bits = (bits | bits << 8) & 0x00FF_00FF_00FF_00FF;
    bits = (bits | bits << 4) & 0x0F0F_0F0F_0F0F_0F0F;
    bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    (bits | bits << 1) & EVEN_BITS
}

/// Packs the bits of `value` that `mask` picks into the low end.
#[inline]
pub fn select(value: u64, mask: u64) -> u64 {
    select_bmi2(value, mask).unwrap_or_else(|| select_portable(value, mask))
}

/// [`select`] on 128 bits.
#[inline]
pub fn select_wide(value: u128, mask: u128) -> u128 {
    if let Ok(mask) = u64::try_from(mask) {
        return select(value as u64, mask).into();
    }
    let half = |shift: u32| u128::from(select((value >> shift) as u64, (mask >> shift) as u64));
    half(64) << (mask as u64).count_ones() | half(0)
}

/// [`select`] for any processor. It moves one run of ones at a time.
#[inline(never)]
pub fn select_portable(value: u64, mut mask: u64) -> u64 {
    let mut packed = 0;
    let mut filled = 0;
    while mask != 0 {
        let start = mask.trailing_zeros();
        let length = (mask >> start).trailing_ones();
        packed |= (value >> start & low_ones(length)) << filled;
        filled += length;
        mask &= !low_ones(start + length);
    }
    packed
}

/// [`select`] in one instruction, if this processor has it.
#[inline]
pub fn select_bmi2(value: u64, mask: u64) -> Option<u64> {
    #[cfg(target_arch = "x86_64")]
    if bmi2::available() {
        let packed;
        // SAFETY: CPUID has reported BMI2, and PEXT touches nothing but these registers.
        unsafe {
            core::arch::asm!(
                "pext {}, {}, {}", lateout(reg) packed, in(reg) value, in(reg) mask,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        return Some(packed);
    }
    let _ = (value, mask);
    None
}

#[cfg(target_arch = "x86_64")]
mod bmi2 {
    use core::arch::x86_64::{__cpuid, __cpuid_count};
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

    const UNKNOWN: u8 = 0;
    const PRESENT: u8 = 1;
    const ABSENT: u8 = 2;
    static STATE: AtomicU8 = AtomicU8::new(UNKNOWN);

    #[inline]
    pub fn available() -> bool {
        let state = STATE.load(Relaxed);
        state == PRESENT || (state == UNKNOWN && detect())
    }

    #[cold]
    fn detect() -> bool {
        let present = __cpuid(0).eax >= 7 && __cpuid_count(7, 0).ebx & 1 << 8 != 0;
        STATE.store(if present { PRESENT } else { ABSENT }, Relaxed);
        present
    }
}

/// The inverse of [`select`]: deals the low bits of `value` out to the ones of `mask`.
pub fn deposit(mut value: u64, mut mask: u64) -> u64 {
    let mut dealt = 0;
    while mask != 0 {
        dealt |= (value & 1) << mask.trailing_zeros();
        value >>= 1;
        mask &= mask - 1;
    }
    dealt
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn select_by_bits(value: u128, mask: u128) -> u128 {
        let mut packed = 0;
        for bit in (0..128).rev() {
            if mask >> bit & 1 == 1 {
                packed = packed << 1 | value >> bit & 1;
            }
        }
        packed
    }

    #[test]
    fn both_selects_match_the_definition() {
        let mut random = Random::new(1);
        let edges = [0, 1, 1 << 63, u64::MAX, EVEN_BITS, !EVEN_BITS, 0xFFFF];
        for round in 0..100_000 {
            let value = random.bits();
            let mask = match round % 4 {
                0 => edges[round / 4 % edges.len()],
                1 => random.bits() & random.bits(),
                2 => random.bits() | random.bits(),
                _ => random.bits(),
            };
            let expected = select_by_bits(value.into(), mask.into()) as u64;
            assert_eq!(select_portable(value, mask), expected);
            // This is PEXT where the processor has it.
            assert_eq!(select(value, mask), expected);
            assert_eq!(deposit(expected, mask), value & mask);
        }
    }

    #[test]
    fn select_undoes_mingle() {
        let mut random = Random::new(2);
        for _ in 0..10_000 {
            let left = random.bits();
            let right = random.bits();
            let mingled = mingle(left, right);
            assert_eq!(select_wide(mingled, mingle(u64::MAX, 0)), left.into());
            assert_eq!(select_by_bits(mingled, mingle(0, u64::MAX)), right.into());
        }
    }
}
