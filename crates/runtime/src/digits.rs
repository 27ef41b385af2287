//! INTERCAL's operators in bases 3 to 7.

/// A base, and how many of its digits a value has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digits {
    base: u32,
    count: u32,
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

    /// Lowest first.
    fn of(self, mut value: u32) -> impl Iterator<Item = u32> + Clone {
        (0..self.count).map(move |_| {
            let digit = value % self.base;
            value /= self.base;
            digit
        })
    }

    fn join(self, digits: impl Iterator<Item = u32>) -> u64 {
        let (mut value, mut place) = (0, 1);
        for digit in digits {
            value += u64::from(digit) * place;
            place *= u64::from(self.base);
        }
        value
    }

    pub(crate) fn mingle(self, left: u32, right: u32) -> u64 {
        self.join(self.of(right).zip(self.of(left)).flat_map(<[u32; 2]>::from))
    }

    /// Takes the places where the mask has its highest digit first.
    pub(crate) fn select(self, value: u32, mask: u32) -> u64 {
        let pairs = self.of(value).zip(self.of(mask));
        let under = |wanted| pairs.clone().filter(move |&(_, digit)| digit == wanted);
        let taken = (1..self.base).rev().flat_map(under);
        self.join(taken.map(|(digit, mask)| if digit == 0 { 0 } else { digit.max(mask) }))
    }

    /// Makes each digit from the next higher one and itself. The top one's neighbour is the lowest.
    fn combine(self, value: u32, make: impl Fn(u32, u32) -> u32) -> u64 {
        let higher = self.of(value).skip(1).chain([value % self.base]);
        self.join(higher.zip(self.of(value)).map(|(high, low)| make(high, low)))
    }

    pub(crate) fn difference(self, value: u32) -> u64 {
        self.combine(value, |high, low| (high + self.base - low) % self.base)
    }

    pub(crate) fn sum(self, value: u32) -> u64 {
        self.combine(value, |high, low| (high + low) % self.base)
    }

    /// Keeps whichever digit comes first, counting down from `preferred` and wrapping round.
    pub(crate) fn whirlpool(self, value: u32, preferred: u32) -> u64 {
        let rank = |digit| (preferred + self.base - digit) % self.base;
        self.combine(value, |high, low| if rank(high) < rank(low) { high } else { low })
    }
}
