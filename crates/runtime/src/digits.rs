//! INTERCAL's operators in bases 3 to 7.

/// A base, and how many of its digits a value has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digits {
    base: u32,
    count: u32,
}

/// Calls a function's copy for the base. Dividing by a constant is many times as fast.
macro_rules! in_base {
    ($digits:ident.$function:ident($($argument:expr),*)) => {
        match $digits.base {
            2 => $function::<2>($digits.count, $($argument),*),
            3 => $function::<3>($digits.count, $($argument),*),
            4 => $function::<4>($digits.count, $($argument),*),
            5 => $function::<5>($digits.count, $($argument),*),
            6 => $function::<6>($digits.count, $($argument),*),
            _ => $function::<7>($digits.count, $($argument),*),
        }
    };
}

impl Digits {
    /// As many digits as fit in 16 bits.
    pub fn narrow(base: u8) -> Self {
        Self { base: base.into(), count: [16, 10, 8, 6, 6, 5][usize::from(base) - 2] }
    }

    pub fn wide(base: u8) -> Self {
        let narrow = Self::narrow(base);
        Self { count: 2 * narrow.count, ..narrow }
    }

    /// One more than the largest value.
    pub fn range(self) -> u64 {
        u64::from(self.base).pow(self.count)
    }

    pub(crate) fn mingle(self, left: u32, right: u32) -> u64 {
        in_base!(self.mingle(left, right))
    }

    /// Takes the places where the mask has its highest digit first.
    pub(crate) fn select(self, value: u32, mask: u32) -> u64 {
        in_base!(self.select(value, mask))
    }

    pub(crate) fn difference(self, value: u32) -> u64 {
        in_base!(self.combine(value, |high, low| self.minus(high, low)))
    }

    pub(crate) fn sum(self, value: u32) -> u64 {
        in_base!(self.combine(value, |high, low| self.minus(high, self.base - low)))
    }

    /// Keeps whichever digit comes first, counting down from `preferred` and wrapping round.
    pub(crate) fn whirlpool(self, value: u32, preferred: u32) -> u64 {
        let rank = |digit| self.minus(preferred, digit);
        in_base!(self.combine(value, |high, low| if rank(high) < rank(low) { high } else { low }))
    }

    /// The difference of two digits, modulo the base. The second may also be the base itself.
    fn minus(self, a: u32, b: u32) -> u32 {
        if a < b { a + self.base - b } else { a - b }
    }
}

/// Takes the lowest digit off a number.
fn pop<const BASE: u32>(value: &mut u32) -> u32 {
    let digit = *value % BASE;
    *value /= BASE;
    digit
}

/// A number that is written from its lowest digit up.
#[derive(Clone, Copy)]
struct Number {
    value: u64,
    next_place: u64,
}

impl Number {
    const EMPTY: Self = Self { value: 0, next_place: 1 };

    fn push<const BASE: u32>(&mut self, digit: u32) {
        self.value += u64::from(digit) * self.next_place;
        self.next_place *= u64::from(BASE);
    }
}

fn mingle<const BASE: u32>(count: u32, mut left: u32, mut right: u32) -> u64 {
    let mut result = Number::EMPTY;
    for _ in 0..count {
        result.push::<BASE>(pop::<BASE>(&mut right));
        result.push::<BASE>(pop::<BASE>(&mut left));
    }
    result.value
}

fn select<const BASE: u32>(count: u32, mut value: u32, mut mask: u32) -> u64 {
    // What has been taken under each digit of the mask.
    let mut taken = [Number::EMPTY; 7];
    for _ in 0..count {
        if mask == 0 {
            break;
        }
        let digit = pop::<BASE>(&mut value);
        let chooser = pop::<BASE>(&mut mask);
        taken[chooser as usize].push::<BASE>(if digit == 0 { 0 } else { digit.max(chooser) });
    }
    let mut result = 0;
    for part in &taken[1..BASE as usize] {
        result = result * part.next_place + part.value;
    }
    result
}

/// Makes each digit from the next higher one and itself. The top one's neighbour is the lowest.
fn combine<const BASE: u32>(count: u32, mut value: u32, make: impl Fn(u32, u32) -> u32) -> u64 {
    let mut result = Number::EMPTY;
    let lowest = pop::<BASE>(&mut value);
    let mut low = lowest;
    for _ in 1..count {
        let high = pop::<BASE>(&mut value);
        result.push::<BASE>(make(high, low));
        low = high;
    }
    result.push::<BASE>(make(lowest, low));
    result.value
}
