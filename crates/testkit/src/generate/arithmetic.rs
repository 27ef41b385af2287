//! Loops that do arithmetic with bitwise operations, in many spellings, and their near misses.

use super::Generator;
use super::control::{Loop, When};
use super::word::nonzero;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Up,
    Down,
}

impl Generator {
    /// Loads two operands, computes with them, and prints the result.
    pub(super) fn arithmetic(&mut self) {
        let width = self.width();
        let [a, b] = [(); 2].map(|()| self.new_variable(width));
        // A variable that the rest of the program may stash, ignore or read.
        let a = if self.one_in(6) { self.scalar_of(width) } else { a };
        let flag = self.one_in(3).then(|| self.new_variable(16));
        let first_temporary = self.temporaries.len();

        let mut routine = None;
        for _ in 0..self.pick(&[1, 1, 1, 2]) {
            self.load(width, &a);
            self.load(width, &b);
            if let Some(flag) = &flag {
                self.assign(flag, "#0");
            }
            if self.one_in(25) {
                let ignored = self.pick(&[&a, &b]);
                self.put_dressed(format!("IGNORE {ignored}"));
            }
            if routine.is_none() && self.random.bool() {
                routine =
                    Some(self.subroutine(|this, _| this.operation(width, &a, &b, flag.as_deref())));
            }
            match routine {
                Some(label) => self.call(label),
                None => self.operation(width, &a, &b, flag.as_deref()),
            }
            self.put(format!("READ OUT {a}"));
            if let Some(flag) = &flag {
                self.put(format!("READ OUT {flag}"));
            }
        }

        let mut leftovers = self.temporaries.split_off(first_temporary);
        leftovers.push(b);
        if self.one_in(3) {
            self.random.shuffle(&mut leftovers);
            leftovers.truncate(self.random.usize(1..4));
            self.put(format!("READ OUT {}", leftovers.join(" + ")));
        }
    }

    /// Leaves its result in `a`, and may change `b`. Some operations set `flag` on overflow.
    fn operation(&mut self, width: u32, a: &str, b: &str, flag: Option<&str>) {
        if self.one_in(3) {
            let places = self.pick(&[8, 16, 48]);
            self.places_before_mistake = Some(self.random.u32(..places));
        }
        let direction = self.pick(&[Direction::Up, Direction::Down]);
        match self.random.u32(..14) {
            0..=5 => self.pass_carries(width, direction, a, b, flag),
            6 | 7 => {
                let start = if self.one_in(5) { 1 << self.random.u32(..width) } else { 1 };
                self.walk_bit(width, direction, a, flag, start);
            }
            8 => self.negate(width, a),
            9 => self.multiply(width, a, b, flag),
            10 | 11 => self.divide(width, a, b),
            12 => self.divide_by_shifted(width, a, b),
            _ => self.count_bits(width, a),
        }
        self.places_before_mistake = None;
    }

    fn temporary(&mut self, width: u32, value: Option<&str>) -> String {
        let variable = self.new_variable(width);
        self.temporaries.push(variable.clone());
        if let Some(value) = value {
            self.assign(&variable, value);
        }
        variable
    }

    /// An assignment in a loop. A mistake shows its value, or makes it one that may not happen.
    fn step(&mut self, variable: &str, value: &str) {
        if !self.mistakes() {
            return self.assign(variable, value);
        }
        match self.random.u32(..3) {
            0 => self.put(format!("%90 {variable} <- {value}")),
            1 => self.put_dressed(format!("{variable} <- {value}")),
            _ => {
                self.assign(variable, value);
                self.put(format!("READ OUT {variable}"));
            }
        }
    }

    fn combine(&mut self, width: u32, variable: &str, operator: &str, a: &str, b: &str) {
        let value = self.bitwise(width, operator, a, b);
        self.step(variable, &value);
    }

    fn double(&mut self, width: u32, variable: &str, operand: &str) {
        let value = self.doubled(width, operand);
        self.step(variable, &value);
    }

    fn halve(&mut self, width: u32, variable: &str) {
        let value = self.halved(width, variable);
        self.step(variable, &value);
    }

    /// Adds `b` to `a` by passing carries on, or subtracts it by passing borrows.
    fn pass_carries(
        &mut self,
        width: u32,
        direction: Direction,
        a: &str,
        b: &str,
        flag: Option<&str>,
    ) {
        let carries = self.temporary(width, None);
        if self.one_in(4) {
            // The test is in the middle, on the carries before they are shifted.
            let mut open = self.open_loop();
            self.half_add(width, direction, a, b, &carries);
            self.go_on(&mut open, When::Set(&nonzero(&carries)));
            self.note_overflow(&mut open, width, &carries, flag);
            self.double(width, b, &carries);
            self.close_loop(open);
        } else {
            self.repeat_while(&nonzero(b), |this, open| {
                this.half_add(width, direction, a, b, &carries);
                this.note_overflow(open, width, &carries, flag);
                this.double(width, b, &carries);
            });
        }
    }

    /// Sets `a` to the sum without carries, and `carries` to the bits that carry or borrow.
    fn half_add(&mut self, width: u32, direction: Direction, a: &str, b: &str, carries: &str) {
        // Where `b` is set, the old `a` is the complement of the new.
        let flips_first = self.one_in(3);
        if flips_first {
            self.combine(width, a, "?", a, b);
        }
        if (direction == Direction::Up) != flips_first {
            self.combine(width, carries, "&", a, b);
        } else if self.one_in(3) {
            let either = self.bitwise(width, "V", a, b);
            self.combine(width, carries, "?", &either, a);
        } else {
            let inverted = self.complement(width, a);
            self.combine(width, carries, "&", &inverted, b);
        }
        if flips_first {
            return;
        }
        if direction == Direction::Up && self.one_in(4) {
            let either = self.bitwise(width, "V", a, b);
            self.combine(width, a, "?", &either, carries);
        } else {
            self.combine(width, a, "?", a, b);
        }
    }

    /// Sets `flag`, if there is one, when the top bit of `word` is about to be shifted out.
    fn note_overflow(&mut self, open: &mut Loop, width: u32, word: &str, flag: Option<&str>) {
        let Some(flag) = flag else { return };
        let lost = self.top_bit(width, word);
        match self.random.u32(..9) {
            0..=2 => self.combine(16, flag, "V", flag, &lost),
            3 | 4 => self.only(When::Set(&lost), |this| this.assign(flag, "#1")),
            5 | 6 => self.go_on_or(open, When::Clear(&lost), Some(format!("{flag} <- #1"))),
            _ => self.go_on_or(open, When::Clear(&lost), Some("(1999) NEXT".into())),
        }
    }

    /// Adds or subtracts the single bit `start`, by flipping bits from there up.
    fn walk_bit(
        &mut self,
        width: u32,
        direction: Direction,
        a: &str,
        flag: Option<&str>,
        start: u64,
    ) {
        let start = self.mask(width, start);
        let bit = self.temporary(width, Some(&start));
        let under_bit = if self.random.bool() {
            format!("''{a}~{bit}'~#1'")
        } else {
            nonzero(&self.bitwise(width, "&", a, &bit))
        };
        let flips_first = self.random.bool();
        let carries = if (direction == Direction::Up) == flips_first {
            When::Clear(&under_bit)
        } else {
            When::Set(&under_bit)
        };

        let mut open = self.open_loop();
        if flips_first {
            self.combine(width, a, "?", a, &bit);
            self.go_on(&mut open, carries);
        } else {
            self.go_on(&mut open, carries);
            self.combine(width, a, "?", a, &bit);
        }
        self.double(width, &bit, &bit);
        // A walk over ones ends by itself when the bit falls off the top.
        if matches!(carries, When::Clear(_)) || self.random.bool() {
            let action = flag.map(|flag| format!("{flag} <- #1"));
            self.go_on_or(&mut open, When::Set(&nonzero(&bit)), action);
        }
        self.close_loop(open);
        if !flips_first {
            self.combine(width, a, "?", a, &bit);
        }
    }

    fn negate(&mut self, width: u32, a: &str) {
        match self.random.u32(..3) {
            0 => {
                let inverted = self.complement(width, a);
                self.step(a, &inverted);
                self.walk_bit(width, Direction::Up, a, None, 1);
            }
            1 => {
                let subtrahend = self.temporary(width, Some(a));
                self.assign(a, "#0");
                self.pass_carries(width, Direction::Down, a, &subtrahend, None);
            }
            _ => {
                // Every bit above the lowest one is flipped.
                let above = self.temporary(width, Some("#0"));
                let shifted = self.temporary(width, Some(a));
                self.repeat_while(&nonzero(&shifted), |this, _| {
                    this.double(width, &shifted, &shifted);
                    this.combine(width, &above, "V", &above, &shifted);
                });
                self.combine(width, a, "?", a, &above);
            }
        }
    }

    /// Adds `addend` to `sum` and keeps `addend`, with a loop or through the library.
    fn accumulate(&mut self, width: u32, sum: &str, addend: &str, flag: Option<&str>) {
        if self.one_in(4) {
            self.library_sum(width, sum, sum, addend);
        } else {
            let copy = self.temporary(width, Some(addend));
            self.pass_carries(width, Direction::Up, sum, &copy, flag);
        }
    }

    pub(super) fn library_sum(&mut self, width: u32, sum: &str, a: &str, b: &str) {
        let (sigil, routine) = match width {
            16 => (".", "1009"),
            32 => (":", "1509"),
            _ => ("::", "ADD64"),
        };
        self.put(format!("{sigil}1 <- {a}"));
        self.put(format!("{sigil}2 <- {b}"));
        self.call(routine);
        self.put(format!("{sum} <- {sigil}3"));
    }

    fn top_bit_alone(&mut self, width: u32) -> String {
        let top = self.mask(width, 1 << (width - 1));
        self.temporary(width, Some(&top))
    }

    fn multiply(&mut self, width: u32, a: &str, b: &str, flag: Option<&str>) {
        let product = self.temporary(width, Some("#0"));
        if self.one_in(3) {
            // From the top bit down, by Horner's rule.
            let bit = self.top_bit_alone(width);
            self.repeat_while(&nonzero(&bit), |this, open| {
                this.note_overflow(open, width, &product, flag);
                this.double(width, &product, &product);
                this.only(When::Set(&format!("''{b}~{bit}'~#1'")), |this| {
                    this.accumulate(width, &product, a, flag);
                });
                this.halve(width, &bit);
            });
        } else {
            self.repeat_while(&nonzero(b), |this, _| {
                this.only(When::Set(&format!("'{b}~#1'")), |this| {
                    this.accumulate(width, &product, a, flag);
                });
                this.double(width, a, a);
                this.halve(width, b);
            });
        }
        self.assign(a, &product);
    }

    /// Long division, which brings down a digit of `a` in each round.
    fn divide(&mut self, width: u32, a: &str, b: &str) {
        let [quotient, remainder] = [(); 2].map(|()| {
            let zero = self.mask(width, 0);
            self.temporary(width, Some(&zero))
        });
        let bit = self.top_bit_alone(width);
        self.repeat_while(&nonzero(&bit), |this, _| {
            let shifted = this.doubled(width, &remainder);
            this.combine(width, &remainder, "V", &shifted, &format!("''{a}~{bit}'~#1'"));
            this.subtract_if_it_fits(width, &remainder, b, &quotient, &bit);
            this.halve(width, &bit);
        });
        let result = self.pick(&[&quotient, &quotient, &remainder]);
        self.assign(a, result);
    }

    /// Long division, which shifts `b` up to the top and then down again.
    fn divide_by_shifted(&mut self, width: u32, a: &str, b: &str) {
        let [quotient, bit] = [0, 1].map(|start| {
            let start = self.mask(width, start);
            self.temporary(width, Some(&start))
        });
        self.only(When::Set(&nonzero(b)), |this| {
            let mut open = this.open_loop();
            let top = this.top_bit(width, b);
            this.go_on(&mut open, When::Clear(&top));
            this.double(width, b, b);
            this.double(width, &bit, &bit);
            this.close_loop(open);
            this.repeat_while(&nonzero(&bit), |this, _| {
                this.subtract_if_it_fits(width, a, b, &quotient, &bit);
                this.halve(width, b);
                this.halve(width, &bit);
            });
        });
        if self.random.bool() {
            self.assign(a, &quotient);
        }
    }

    /// A round of long division, which keeps a difference only if it did not borrow.
    fn subtract_if_it_fits(
        &mut self,
        width: u32,
        remainder: &str,
        divisor: &str,
        quotient: &str,
        bit: &str,
    ) {
        let difference = self.temporary(width, Some(remainder));
        let rest = self.temporary(width, Some(divisor));
        let borrowed = self.temporary(16, Some("#0"));
        let borrows = self.temporary(width, None);
        self.repeat_while(&nonzero(&rest), |this, _| {
            this.half_add(width, Direction::Down, &difference, &rest, &borrows);
            let lost = this.top_bit(width, &borrows);
            this.combine(16, &borrowed, "V", &borrowed, &lost);
            this.double(width, &rest, &borrows);
        });
        let appends = self.one_in(3);
        if appends {
            self.double(width, quotient, quotient);
        }
        self.only(When::Clear(&format!("'{borrowed}~#1'")), |this| {
            this.step(remainder, &difference);
            this.combine(width, quotient, "V", quotient, if appends { "#1" } else { bit });
        });
    }

    /// Counts the ones, or the bits up to the highest one.
    fn count_bits(&mut self, width: u32, a: &str) {
        let count = self.temporary(16, Some("#0"));
        self.repeat_while(&nonzero(a), |this, _| {
            let lowest = format!("'{a}~#1'");
            let spelling = this.random.u32(..4);
            match spelling {
                0 => this.accumulate(16, &count, &lowest, None),
                1 => this.only(When::Set(&lowest), |this| {
                    this.walk_bit(16, Direction::Up, &count, None, 1);
                }),
                _ => this.accumulate(16, &count, "#1", None),
            }
            if spelling == 3 {
                let less = this.temporary(width, Some(a));
                this.walk_bit(width, Direction::Down, &less, None, 1);
                this.combine(width, a, "&", a, &less);
            } else {
                this.halve(width, a);
            }
        });
        self.assign(a, &count);
    }
}

#[cfg(test)]
mod tests {
    use super::super::{TEST, word::ones};
    use super::*;
    use crate::run::{Runnable, Way, program};
    use fastrand::Rng;

    /// A loop that is wrong by mistake would still agree in every way, and test no rewrite.
    #[test]
    fn loops_without_a_mistake_compute_what_they_should() {
        for seed in 0..400 {
            let mut random = Rng::with_seed(seed);
            let mut generator = Generator::new(&mut random, 0);
            let width = generator.width();
            let [x, y] = [(); 2].map(|()| (random.u64(..) & ones(width)) >> random.u32(..width));
            let [a, b] = [x, y].map(|value| {
                let value = generator.literal(width, value);
                generator.temporary(width, Some(&value))
            });
            let mut right = Vec::new();
            match seed % 9 {
                0 | 1 => {
                    let direction = generator.pick(&[Direction::Up, Direction::Down]);
                    generator.pass_carries(width, direction, &a, &b, None);
                    let is_up = direction == Direction::Up;
                    right.push(if is_up { x.wrapping_add(y) } else { x.wrapping_sub(y) });
                }
                2 => {
                    generator.walk_bit(width, Direction::Up, &a, None, 1);
                    right.push(x.wrapping_add(1));
                }
                3 => {
                    generator.walk_bit(width, Direction::Down, &a, None, 1);
                    right.push(x.wrapping_sub(1));
                }
                4 => {
                    generator.negate(width, &a);
                    right.push(x.wrapping_neg());
                }
                5 => {
                    generator.multiply(width, &a, &b, None);
                    right.push(x.wrapping_mul(y));
                }
                6 => {
                    generator.divide(width, &a, &b);
                    right.push(x.checked_div(y).unwrap_or(u64::MAX));
                    right.push(x.checked_rem(y).unwrap_or(x));
                }
                7 => {
                    generator.divide_by_shifted(width, &a, &b);
                    right.push(x.checked_div(y).unwrap_or(0));
                    right.push(x.checked_rem(y).unwrap_or(x));
                }
                _ => {
                    generator.count_bits(width, &a);
                    // A test at the bottom counts one place even in 0.
                    let length = u64::from(64 - x.leading_zeros());
                    right.extend([x.count_ones().into(), length, length.max(1)]);
                }
            }
            generator.put(format!("READ OUT {a}"));
            for value in &right {
                let value = generator.literal(width, value & ones(width));
                generator.assign(&b, &value);
                generator.put(format!("READ OUT {b}"));
            }
            generator.put("GIVE UP");
            generator.put_at(TEST, "RESUME .9");

            let (name, lines_each) =
                if generator.is_schrodie { ("a.schrodie", 1) } else { ("a.i", 2) };
            let source = generator.finish();
            let (output, failure) =
                Runnable::new(&program(name, &source), Way::Interpreted).run("", 0);
            assert_eq!(failure, None, "{source}");
            let lines: Vec<&str> = output.lines().collect();
            let (actual, allowed) = lines.split_at(lines_each);
            assert!(allowed.chunks(lines_each).any(|number| number == actual), "{output}{source}");
        }
    }
}
