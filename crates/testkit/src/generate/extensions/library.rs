//! Calls of the library: in any base, by its undocumented entries, and for floating point.

use super::Generator;
use super::operands::{NARROW, WIDE};
use crate::generate::routines::{Family, labels};

impl Generator {
    pub(super) fn routine_in_base(&mut self) -> &'static str {
        match (self.random.u32(..8), self.extensions.base) {
            (0, _) => self.pick(&labels(Family::Fallible)),
            (1 | 2, 4 | 6) => self.pick(&["1200", "1210", "1700", "1710"]),
            (1, 5 | 7) => "1720",
            _ => self.pick(&labels(Family::Wrapping)),
        }
    }

    pub(super) fn library_call(&mut self) {
        match self.random.u32(..6) {
            0 if self.is_binary() => self.branch_by_1001(),
            1 if self.is_binary() => self.add_bit_by_1021(),
            _ => {
                let routine = self.routine_in_base();
                for (operand, width) in [(".1", NARROW), (".2", NARROW), (":1", WIDE), (":2", WIDE)]
                {
                    if self.one_in(3) {
                        let value = self.operand(width, 1);
                        self.assign(operand, &value);
                    }
                }
                self.put_adorned(format!("({routine}) NEXT"));
                let wide_results = if routine.parse().is_ok_and(|label: u32| label < 1500) {
                    ""
                } else {
                    " + :1 + :2 + :3 + :4"
                };
                self.put(format!("READ OUT .1 + .2 + .3 + .4{wide_results}"));
            }
        }
    }

    fn branch_by_1001(&mut self) {
        let (test, otherwise, end) = (self.one_or_two(), self.new_label(), self.new_label());
        self.assign(".5", &test);
        self.call(otherwise);
        self.put_mark();
        self.call(end);
        self.put_at(otherwise, "(1001) NEXT");
        self.put_mark();
        self.put_at(end, "FORGET #1");
    }

    fn add_bit_by_1021(&mut self) {
        let adder = self.subroutine(|this, _| {
            let bit = 1 << this.random.u32(..16);
            this.put("STASH .2 + .3");
            this.put(format!(".2 <- #{bit}"));
            this.call(1021);
        });
        self.put_adorned(format!("({adder}) NEXT"));
        self.put("READ OUT .1 + .2");
    }

    pub(super) fn float_call(&mut self) {
        if self.one_in(3) {
            return self.float_chain();
        }
        let routine = self.pick(&labels(Family::Float));
        for operand in [":1", ":2"] {
            let value = match self.random.u32(..8) {
                0 => self.operand(WIDE, 1),
                _ => {
                    let bits = self.float_bits();
                    self.literal(WIDE, bits.into())
                }
            };
            self.assign(operand, &value);
        }
        self.put_adorned(format!("({routine}) NEXT"));
        self.put("READ OUT :1 + :2 + :3 + .5");
    }

    /// A loop of operators that feed each other, so that their results stay in registers.
    fn float_chain(&mut self) {
        let floats = [(); 3].map(|()| self.new_variable(WIDE));
        for float in &floats {
            let bits = self.float_bits();
            self.assign(float, &self.literal(WIDE, bits.into()));
        }
        self.times(3, |this| {
            for _ in 0..this.random.u32(2..6) {
                let bits = this.float_bits();
                let constant = this.literal(WIDE, bits.into());
                let operands = [&floats[0], &floats[1], &floats[2], &constant];
                let [result, a, b] = [3, 3, 4].map(|count| this.pick(&operands[..count]));
                this.assign(":1", a);
                this.assign(":2", b);
                let routine = this.pick(&[5000, 5000, 5010, 5010, 5030, 5030, 5040, 5060]);
                this.call(routine);
                this.assign(result, if routine == 5060 { ":2" } else { ":3" });
            }
        });
        self.put(format!("READ OUT {}", floats.join(" + ")));
    }

    fn float_bits(&mut self) -> u32 {
        const FRACTION: u32 = (1 << 23) - 1;
        let exponent = match self.random.u32(..6) {
            0 => self.pick(&[0, 0, 1, 127, 150, 158, 254, 255]),
            1 => self.random.u32(..256),
            _ => self.random.u32(120..136),
        };
        let fraction = match self.random.u32(..4) {
            0 => self.pick(&[0, 0, 1, FRACTION]),
            1 => self.random.u32(..8) << 20,
            _ => self.random.u32(..=FRACTION),
        };
        u32::from(self.one_in(4)) << 31 | exponent << 23 | fraction
    }
}
