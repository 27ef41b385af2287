//! Expressions in any base, with slats among them if the program overloads.

use super::{Feature, Generator};

/// The two widths go by their bits in base 2.
pub(super) const NARROW: u32 = 16;
pub(super) const WIDE: u32 = 32;

impl Generator {
    pub(super) fn set_up_in_base(&mut self) {
        let length = 2 * self.extensions.base - 1;
        self.put(format!(",1 <- #{length}"));
        self.put(",2 <- #3 BY #4");
        self.put(format!(";1 <- #{}", length.max(5)));
        self.put("WRITE IN .1 + .2 + .4 + :1");
        self.put(":2 <- .1$.2");
    }

    pub(super) fn number(&mut self) -> u32 {
        let (base, max) = (u32::from(self.extensions.base), self.extensions.narrow_max());
        match self.random.u32(..6) {
            0 => self.random.u32(..=base),
            1 => max - self.random.u32(..2),
            2 => base.pow(self.random.u32(..=max.ilog(base))),
            3 => self.random.u32(..100),
            _ => self.random.u32(..=max),
        }
    }

    pub(super) fn unary_in_base(&mut self) -> &'static str {
        const OPERATORS: [&str; 9] = ["&", "V", "?", "^", "@", "2@", "3@", "4@", "5@"];
        let count = if self.is_binary() { 3 } else { usize::from(self.extensions.base) + 2 };
        match self.pick(&OPERATORS[..count]) {
            "^" if self.one_in(4) => "|",
            operator => operator,
        }
    }

    /// An operand that is less than the base.
    pub(super) fn one_digit(&mut self) -> String {
        let operand = if self.one_in(3) { self.operand(NARROW, 1) } else { self.scalar() };
        format!("'{operand}~#1'")
    }

    /// A subscript from the base up to twice the base, less one. Its ears cannot close the sparks
    /// round an element.
    pub(super) fn computed_subscript(&mut self) -> String {
        format!("\"#1${}\"", self.one_digit())
    }

    pub(super) fn element_of(&mut self, width: u32) -> String {
        let subscript = match self.random.u32(..3) {
            _ if self.is_wild() => self.scalar(),
            0 => self.computed_subscript(),
            _ => format!("#{}", self.random.u8(1..4)),
        };
        match width {
            WIDE => format!(";1 SUB {subscript}"),
            _ if self.one_in(6) => format!(",2 SUB #{} #2", self.random.u8(1..4)),
            _ => format!(",1 SUB {subscript}"),
        }
    }

    pub(super) fn place_of(&mut self, width: u32) -> String {
        if self.one_in(4) { self.element_of(width) } else { self.scalar_of(width) }
    }

    /// A single operand or a group, whose value fits `width` unless the program is reckless.
    pub(super) fn operand(&mut self, width: u32, depth: u32) -> String {
        let width = if self.is_wild() { WIDE } else { width };
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 5 } else { 14 }) {
            0..=2 => self.scalar_of(width),
            3 => format!("#{}", self.number()),
            4 if self.one_in(3) => format!("#{}{}", self.unary_in_base(), self.number()),
            4 => {
                let mut scalar = self.scalar_of(width);
                scalar.insert_str(1, self.unary_in_base());
                scalar
            }
            5 => format!("'{}'", self.element_of(width)),
            6 | 7 => format!("'{}{}'", self.unary_in_base(), self.operand(width, inner)),
            8 if self.uses(Feature::Overloading) => format!("'{}'", self.stray_slat(width)),
            8..=11 if width == WIDE => {
                format!("'{}${}'", self.operand(NARROW, inner), self.operand(NARROW, inner))
            }
            _ => format!("'{}~{}'", self.operand(WIDE, inner), self.operand(width, inner)),
        }
    }

    /// Prints what the operators and routines of the base make of some values.
    pub(super) fn digit_arithmetic(&mut self) {
        for _ in 0..self.random.u32(1..=3) {
            let width = self.width();
            let (place, value) = (self.place_of(width), self.operand(width, 3));
            self.assign(&place, &value);
            self.put(format!("READ OUT {place}"));
        }
        if self.random.bool() {
            self.library_call();
        }
    }
}
