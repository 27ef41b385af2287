//! What the floating-point kernels compute, and so the IR's operators that stand for them.
//!
//! A float of the bundled library is laid out as an IEEE single, but all its exponents are ordinary,
//! and an exponent that is out of range wraps. Every such float is a double. A sum, product, quotient or root
//! that is rounded to a double and then to a single is the same as if it were rounded once, because a
//! double has more than twice the digits. So doubles give the exact result for all operands.

pub const SIGN: u64 = 1 << 31;
/// How many more bits of fraction a double has.
pub const EXTRA_BITS: u32 = 29;
/// What a double's exponent has more than a single's, in the place of a single's exponent.
pub const EXTRA_BIAS: u64 = (1023 - 127) << 23;

/// Above the 32 bits of a result is the library's flag, less 1.
pub const TOO_SMALL: u64 = 1 << 32;
pub const TOO_LARGE: u64 = 2 << 32;

/// Only the low 32 bits of each operand count.
pub fn apply(operation: fn(f64, f64) -> f64, a: u64, b: u64) -> u64 {
    let exact = operation(widen(a), widen(b));
    // The library refuses what has no finite result: a division by zero, or the root of a negative.
    if exact.is_finite() { narrow(exact) } else { TOO_LARGE }
}

/// The float nearest to the signed integer in the low 32 bits.
pub fn of_integer(integer: u64) -> u64 {
    (integer as i32 as f32).to_bits().into()
}

pub fn root(float: u64) -> u64 {
    apply(|a, _| a.sqrt(), float, 0)
}

fn widen(float: u64) -> f64 {
    let magnitude = float & (SIGN - 1);
    let wide = if magnitude == 0 { 0 } else { (magnitude + EXTRA_BIAS) << EXTRA_BITS };
    f64::from_bits((float & SIGN) << 32 | wide)
}

fn narrow(double: f64) -> u64 {
    if double == 0.0 {
        return 0;
    }
    // Adding just under half of the last place, and 1 more if that is odd, rounds ties to even.
    let wide = double.abs().to_bits();
    let is_odd = wide >> EXTRA_BITS & 1;
    let rounded = (wide + (1 << (EXTRA_BITS - 1)) - 1 + is_odd) >> EXTRA_BITS;
    let unwrapped = rounded.wrapping_sub(EXTRA_BIAS);
    let magnitude = unwrapped & (SIGN - 1);
    let sign = if magnitude != 0 && double < 0.0 { SIGN } else { 0 };
    let flag = match unwrapped {
        ..SIGN => 0,
        _ if rounded < EXTRA_BIAS => TOO_SMALL,
        _ => TOO_LARGE,
    };
    flag | sign | magnitude
}
