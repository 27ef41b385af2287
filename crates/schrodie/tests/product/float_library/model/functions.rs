//! Logarithms, powers and angles, by series in fixed point.
//!
//! A series leaves errors in its last bits, so each result is first rounded to [`TRUSTED`] bits. One that is
//! exact, such as 4097², then comes out exact, and its tie is broken as any other is.

use super::{Answer, Number, REFUSED, SIGN, close, number, open, value};
use num_bigint::BigInt;
use std::sync::LazyLock;

/// Bits after the point. The least float takes 127 of them, and reducing the greatest angle 129.
const POINT: i32 = 320;
const TRUSTED: i32 = 120;

static LN_2: LazyLock<BigInt> = LazyLock::new(|| 2 * odd_series(one() / 3, 1));
/// By Machin's formula.
static TURN: LazyLock<BigInt> =
    LazyLock::new(|| 32 * odd_series(one() / 5, -1) - 8 * odd_series(one() / 239, -1));

fn one() -> BigInt {
    BigInt::from(1) << POINT
}

fn fixed(float: u32) -> BigInt {
    let Number { significand, exponent } = open(float);
    BigInt::from(significand) << (POINT + exponent)
}

/// The float that is nearest to `x` × 2^`twos`.
fn round(x: BigInt, twos: i32) -> Answer {
    let excess = (x.bits() as i32 - TRUSTED).max(1);
    let trusted = (x + (BigInt::from(1) << (excess - 1))) >> excess;
    close(number(trusted.try_into().unwrap(), excess + twos - POINT))
}

/// x ± x³/3 + x⁵/5 ± …, which is artanh x with a `sign` of 1, and arctan x with −1.
fn odd_series(x: BigInt, sign: i32) -> BigInt {
    let ratio = sign * ((&x * &x) >> POINT);
    let (mut sum, mut power, mut degree) = (BigInt::ZERO, x, 1);
    while power.bits() > 1 {
        sum += &power / degree;
        power = (power * &ratio) >> POINT;
        degree += 2;
    }
    sum
}

/// The sum of xⁿ/n!, where the terms take `signs` in turn.
fn taylor_series(x: &BigInt, signs: &[i32]) -> BigInt {
    let (mut sum, mut term, mut degree) = (BigInt::ZERO, one(), 0);
    while term != BigInt::ZERO {
        sum += signs[degree % signs.len()] * &term;
        degree += 1;
        term = ((term * x) >> POINT) / degree;
    }
    sum
}

/// The logarithm of a float's magnitude.
fn ln(float: u32) -> BigInt {
    let Number { significand, exponent } = open(float & !SIGN);
    let unit = 1 << 23;
    2 * odd_series(one() * (significand - unit) / (significand + unit), 1)
        + &*LN_2 * (exponent + 23)
}

/// The float that is nearest to `sign` × e^`x`.
fn exp(x: BigInt, sign: i32) -> Answer {
    // From these on, every result is out of range.
    let x = x.clamp(one() * -100, one() * 100);
    let twos = (&x / &*LN_2).try_into().unwrap();
    round(taylor_series(&(x % &*LN_2), &[sign]), twos)
}

fn sin(float: u32) -> BigInt {
    taylor_series(&(fixed(float) % &*TURN), &[0, 1, 0, -1])
}

fn cos(float: u32) -> BigInt {
    taylor_series(&(fixed(float) % &*TURN), &[1, 0, -1, 0])
}

pub fn logarithm(a: u32) -> Answer {
    if value(a) > 0.0 { round(ln(a), 0) } else { REFUSED }
}

pub fn exponential(a: u32) -> Answer {
    exp(fixed(a), 1)
}

pub fn power(a: u32, b: u32) -> Answer {
    let (base, power) = (value(a), value(b));
    if base == 0.0 {
        return if power > 0.0 { [0, 1] } else { REFUSED };
    }
    if base < 0.0 && power.fract() != 0.0 {
        return REFUSED;
    }
    let sign = if base < 0.0 && power % 2.0 != 0.0 { -1 } else { 1 };
    exp((ln(a) * fixed(b)) >> POINT, sign)
}

pub fn sine(a: u32) -> Answer {
    round(sin(a), 0)
}

pub fn cosine(a: u32) -> Answer {
    round(cos(a), 0)
}

pub fn tangent(a: u32) -> Answer {
    round((sin(a) << POINT) / cos(a), 0)
}
