//! What each floating-point routine must give, worked out in integers.

pub mod functions;

use num_bigint::BigUint;

pub const SIGN: u32 = 1 << 31;
const REFUSED: Answer = [0, 3];

/// A result, and then the flag or a second result.
pub type Answer = [u32; 2];

/// `significand` × 2^`exponent`. One that is not exact has more than 26 bits, and the last is set.
#[derive(Clone, Copy)]
struct Number {
    significand: i128,
    exponent: i32,
}

fn number(significand: i128, exponent: i32) -> Number {
    Number { significand, exponent }
}

fn open(float: u32) -> Number {
    let magnitude = if float & !SIGN == 0 { 0 } else { i128::from(float & 0x7f_ffff | 1 << 23) };
    let significand = if float & SIGN == 0 { magnitude } else { -magnitude };
    number(significand, (float >> 23 & 255) as i32 - 150)
}

pub fn value(float: u32) -> f64 {
    let Number { significand, exponent } = open(float);
    significand as f64 * f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// Rounds to nearest with ties to even, and keeps the exponent modulo 256.
fn wrap(Number { significand, exponent }: Number) -> Answer {
    if significand == 0 {
        return [0, 1];
    }
    // Rust rounds an integer to 24 bits in just that way.
    let bits = (significand as f32).to_bits();
    let exponent = (bits >> 23 & 255) as i32 + exponent;
    let flag = match exponent {
        ..0 => 2,
        0..256 => 1,
        _ => 3,
    };
    let magnitude = (exponent as u32 & 255) << 23 | bits & 0x7f_ffff;
    [if magnitude == 0 { 0 } else { bits & SIGN | magnitude }, flag]
}

fn close(number: Number) -> Answer {
    let [float, flag] = wrap(number);
    [if flag == 1 { float } else { 0 }, flag]
}

pub fn nearest(value: f64) -> Answer {
    if value == 0.0 {
        return [0, 1];
    }
    let bits = value.to_bits();
    let magnitude = i128::from(bits & ((1 << 52) - 1) | 1 << 52);
    close(number(magnitude * value.signum() as i128, (bits >> 52 & 2047) as i32 - 1075))
}

/// The whole part of `factor` × 2^`twos` × 10^`tens`, and whether that leaves nothing over.
fn scale(factor: u128, twos: i32, tens: i32) -> (u128, bool) {
    let power = |twos: i32, tens: i32| BigUint::from(10u8).pow(tens.max(0) as u32) << twos.max(0);
    let (dividend, divisor) = (factor * power(twos, tens), power(-twos, -tens));
    ((&dividend / &divisor).try_into().unwrap(), dividend % divisor == BigUint::ZERO)
}

pub fn add(a: u32, b: u32) -> Answer {
    let (large, small) =
        if a & !SIGN > b & !SIGN { (open(a), open(b)) } else { (open(b), open(a)) };
    // From this distance on, only the sign of the smaller can matter.
    let distance = (large.exponent - small.exponent).min(80);
    wrap(number((large.significand << distance) + small.significand, large.exponent - distance))
}

pub fn multiply(a: u32, b: u32) -> Answer {
    let (a, b) = (open(a), open(b));
    wrap(number(a.significand * b.significand, a.exponent + b.exponent))
}

pub fn divide(a: u32, b: u32) -> Answer {
    let (a, b) = (open(a), open(b));
    if b.significand == 0 {
        return REFUSED;
    }
    let dividend = a.significand << 80;
    let quotient = (dividend / b.significand) | i128::from(dividend % b.significand != 0);
    wrap(number(quotient, a.exponent - b.exponent - 80))
}

pub fn remainder(a: u32, b: u32) -> Answer {
    let (a, b) = (open(a), open(b));
    if b.significand == 0 {
        return REFUSED;
    }
    if a.exponent < b.exponent {
        return close(a);
    }
    let double = |rest, _| rest * 2 % b.significand;
    close(number((b.exponent..a.exponent).fold(a.significand % b.significand, double), b.exponent))
}

pub fn split(a: u32) -> Answer {
    let Number { significand, exponent } = open(a);
    let rest = significand % (1 << (-exponent).clamp(0, 30));
    [significand - rest, rest].map(|part| close(number(part, exponent))[0])
}

pub fn from_integer(a: u32) -> Answer {
    close(number((a as i32).into(), 0))
}

pub fn to_integer(a: u32) -> Answer {
    let Number { significand, exponent } = open(a);
    let whole = (significand << exponent.clamp(0, 30)) / (1 << (-exponent).clamp(0, 30));
    let nearest = whole.clamp(i32::MIN.into(), i32::MAX.into());
    [nearest as u32, if whole.abs() < 1 << 31 { 1 } else { 3 }]
}

pub fn to_decimal(a: u32) -> Answer {
    let Number { significand, exponent } = open(a);
    if significand == 0 {
        return [0, 1];
    }
    let mut x = value(a).abs().log10().floor() as i32 - 1;
    loop {
        let (halves, is_exact) = scale(significand.unsigned_abs(), exponent + 1, 6 - x);
        let digits = (halves + u128::from(!is_exact)) as u32 / 2;
        if digits < 10_000_000 {
            let suffix = if x < 0 { 50 - x } else { x };
            return [(a >> 31) * 1_000_000_000 + digits * 100 + suffix as u32, 1];
        }
        x += 1;
    }
}

pub fn from_decimal(a: u32) -> Answer {
    let sign = match a / 1_000_000_000 {
        0 => 1,
        1 => -1,
        _ => return REFUSED,
    };
    let suffix = (a % 100) as i32;
    let tens = if suffix < 50 { suffix } else { 50 - suffix } - 6;
    let twos = 64 - tens * 10 / 3;
    let (whole, is_exact) = scale((a / 100 % 10_000_000).into(), twos, tens);
    // Just above what was cut short, and just below what is exact, so that a tie goes toward zero.
    let nudged = if is_exact { (2 * whole).saturating_sub(1) } else { 2 * whole + 1 };
    close(number(sign * nudged as i128, -twos - 1))
}

pub fn root(a: u32) -> Answer {
    let Number { significand, exponent } = open(a);
    if significand < 0 {
        return REFUSED;
    }
    let shift = 80 + (exponent & 1);
    let square = significand << shift;
    let root = square.isqrt();
    close(number(root | i128::from(root * root != square), (exponent - shift) / 2))
}

/// `a` × (√5 + `offset`) / 2.
pub fn golden(a: u32, offset: i128) -> Answer {
    let Number { significand, exponent } = open(a);
    let magnitude = significand.abs() << 36;
    let twice = ((5 * magnitude * magnitude).isqrt() + offset * magnitude) | 1;
    wrap(number(significand.signum() * twice, exponent - 37))
}
