//! Slats, and the statements that read and store through them.

use super::operands::{NARROW, WIDE};
use super::{Feature, Generator};
use crate::generate::TEST;

impl Generator {
    pub(super) fn overloading(&mut self, depth: u32) {
        match self.random.u32(..14) {
            0 | 1 => self.cycle(depth),
            2 | 3 => self.overloaded_operands(),
            4 => self.overloaded_subscript(),
            5 => self.overloaded_count(),
            6 | 7 => self.store_through_unary(),
            8 | 9 => self.read_only_meaning(depth),
            _ => {
                let width = self.width();
                let (variable, meaning) = (self.scalar_of(width), self.storable(width, 2));
                self.with_meaning(&variable, &meaning, |this| {
                    this.store_and_show(&variable, width);
                    this.parts(depth);
                });
            }
        }
    }

    /// Overloads a variable for the length of `body`, and now and then for longer.
    fn with_meaning(&mut self, variable: &str, meaning: &str, body: impl FnOnce(&mut Self)) {
        let ending = self.random.u32(..5);
        if ending < 2 {
            self.put(format!("STASH {variable}"));
        }
        self.put_adorned(format!(":8 <- {variable}/{meaning}"));
        body(self);
        match ending {
            0 | 1 => self.put(format!("RETRIEVE {variable}")),
            2 | 3 => self.put(format!(":8 <- {variable}/{variable}")),
            _ => {}
        }
        self.put(format!("READ OUT {variable} + :8"));
    }

    fn store_and_show(&mut self, variable: &str, width: u32) {
        let value = self.operand(width, 1);
        self.put_adorned(format!("{variable} <- {value}"));
        self.put(format!("READ OUT {variable} + .1 + .2 + .3 + :1"));
    }

    /// An operand that takes any value of this width, unless the program is reckless.
    pub(super) fn storable(&mut self, width: u32, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 3 } else { 10 }) {
            _ if self.is_wild() => self.operand(WIDE, 1),
            3 | 4 => format!("'{}'", self.element_of(width)),
            5 => format!("'{}/{}'", self.scalar_of(width), self.storable(width, inner)),
            6 if self.is_binary() => {
                format!("'{}~{}'", self.storable(width, inner), self.storable(width, inner))
            }
            7..=9 if self.is_binary() && (width == WIDE || self.one_in(3)) => {
                format!("'{}${}'", self.storable(NARROW, inner), self.storable(NARROW, inner))
            }
            _ => self.scalar_of(width),
        }
    }

    /// A slat for the middle of an expression, where the order of evaluation shows.
    pub(super) fn stray_slat(&mut self, width: u32) -> String {
        format!("{}/{}", self.scalar_of(width), self.storable(width, 1))
    }

    fn cycle(&mut self, depth: u32) {
        let width = self.width();
        let ring: Vec<String> =
            (0..self.random.u32(2..=3)).map(|_| self.scalar_of(width)).collect();
        for (variable, next) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let meaning = match self.random.u32(..6) {
                0 if self.is_binary() => format!("'{next}~{variable}'"),
                1 if width == NARROW => format!("',1 SUB \"#1$'{next}~#1'\"'"),
                2 => format!("'{next}/{variable}'"),
                _ => next.clone(),
            };
            self.put(format!(":8 <- {variable}/{meaning}"));
        }
        self.store_and_show(&ring[0], width);
        self.maybe_parts(depth);
    }

    /// A meaning that takes few values or none, on a variable that nothing else stores to.
    fn read_only_meaning(&mut self, depth: u32) {
        let width = self.width();
        let (variable, meaning) = (self.new_variable(width), self.operand(width, 3));
        self.with_meaning(&variable, &meaning, |this| {
            this.put(format!("READ OUT {variable}"));
            this.parts(depth);
            this.put(format!("READ OUT {variable}"));
            if this.one_in(5) {
                this.store_and_show(&variable, width);
            }
        });
    }

    fn store_through_unary(&mut self) {
        let width = self.width();
        let (variable, operator) = (self.new_variable(width), self.unary_in_base());
        let target = self.storable(width, 1);
        self.with_meaning(&variable, &format!("'{operator}{target}'"), |this| {
            // What the operator has given, it can give again.
            let value = match this.random.u32(..6) {
                0 => this.operand(width, 1),
                _ => format!("'{operator}{}'", this.scalar_of(width)),
            };
            if this.is_binary() || this.one_in(4) {
                this.assign(&variable, &value);
            }
            this.put(format!("READ OUT {variable} + .1 + .2 + :1"));
        });
    }

    fn overloaded_operands(&mut self) {
        let width = self.width();
        let (variable, meaning) = (self.scalar_of(width), self.storable(width, 1));
        self.with_meaning(&variable, &meaning, |this| {
            if this.uses(Feature::Floats) {
                this.float_call();
            } else {
                this.library_call();
            }
        });
    }

    fn overloaded_subscript(&mut self) {
        let (index, meaning) = (self.new_variable(NARROW), self.computed_subscript());
        self.with_meaning(&index, &meaning, |this| {
            if this.one_in(3) {
                this.put(format!(",2 <- #3 BY {index}"));
            }
            let value = this.operand(NARROW, 2);
            this.put(format!(",1 SUB {index} <- {value}"));
            this.put(format!("READ OUT ,1 SUB {index}"));
        });
    }

    fn overloaded_count(&mut self) {
        let (count, meaning) = (self.new_variable(NARROW), self.one_digit());
        self.with_meaning(&count, &meaning, |this| {
            let (label, mark) = (this.new_label(), this.mark());
            match this.random.u32(..3) {
                0 => this.put(format!("ABSTAIN {count} FROM ({label})")),
                1 => this.put(format!("FORGET {count}")),
                _ => {
                    this.put("STASH .9");
                    this.put(":8 <- .9/#1");
                    this.call(TEST);
                    this.put("RETRIEVE .9");
                }
            }
            this.put_at(label, mark);
        });
    }
}
