//! Branches that could become selects, and comparisons that decide the checks after them.

use super::Generator;
use super::control::When;
use super::word::nonzero;

impl Generator {
    /// A diamond or a triangle whose arms only assign.
    pub(super) fn diamond(&mut self) {
        let width = self.width();
        let result = self.scalar_of(width);
        let tested = self.new_variable(16);
        self.put(format!("WRITE IN {tested}"));
        let bit = match self.random.u32(..3) {
            0 => nonzero(&format!("'{tested}~#{}'", self.pick(&[3, 6, 65532]))),
            1 => self.is_less(&tested, "#4"),
            _ => format!("'{tested}~#{}'", 1 << self.random.u32(..4)),
        };
        let when = self.pick(&[When::Set(&bit), When::Clear(&bit)]);
        let is_triangle = self.random.bool();
        self.if_else(
            when,
            |this| this.arm(width, &result, &tested),
            |this| {
                if !is_triangle {
                    this.arm(width, &result, &tested);
                }
            },
        );
        self.put(format!("READ OUT {result} + ,1 SUB #1 + ,1 SUB #3"));
    }

    fn arm(&mut self, width: u32, result: &str, tested: &str) {
        for _ in 0..self.pick(&[1, 1, 2, 3]) {
            match self.random.u32(..16) {
                // These can fail, unless the test happens to rule it out.
                0 => self.put(format!("{result} <- ,1 SUB {tested}")),
                1 => self.put(format!(",1 SUB '{tested}~#3' <- .1")),
                2 => self.put(format!(".3 <- {tested}$#1")),
                3 => self.put(format!(",1 SUB ''{tested}~#2'$#1' <- {tested}")),
                4 => self.library_sum(width, result, result, tested),
                5 => {
                    let other = self.scalar_of(width);
                    self.put(format!("{other} <- {result}"));
                    self.assign(result, tested);
                }
                6 | 7 => {
                    let (place, width) = self.place();
                    let value = self.masked(1, width);
                    self.put_dressed(format!("{place} <- {value}"));
                }
                8 => self.only(When::Set(&format!("'{tested}~#2'")), |this| {
                    this.assign(result, tested);
                }),
                9 | 10 => {
                    let value = self.random.u16(..);
                    self.put(format!("{result} <- #{value}"));
                }
                _ => {
                    let operator = self.pick(&["&", "V", "?"]);
                    let value = self.bitwise(width, operator, result, tested);
                    self.assign(result, &value);
                }
            }
        }
    }

    /// Compares through the library, and gives a bit that is set if `a < b`. One spelling holds
    /// only below 32768, and another only if `b` is not 0.
    fn is_less(&mut self, a: &str, b: &str) -> String {
        let (sigil, routine, bit) = match self.random.u32(..6) {
            0 | 1 if self.is_schrodie => ("::", "LESS64", "'::3~#1'".into()),
            0 | 2 => (".", "1010", "'.3~#32768'".into()),
            1 | 3 => (":", "1510", "':3~'#32768$#0''".into()),
            4 => (".", "1040", format!("''?{}$#1'~#1'", nonzero(".3"))),
            _ => {
                // The complement of `a`, plus `b`, overflows.
                self.put(format!(".1 <- '?{a}$#65535'~'#0$#65535'"));
                self.assign(".2", b);
                self.call(1009);
                return "'.4~#2'".into();
            }
        };
        self.put(format!("{sigil}1 <- {a}"));
        self.put(format!("{sigil}2 <- {b}"));
        self.call(routine);
        bit
    }

    /// A sum or a subscript behind a comparison with a bound that is at, or just past, the safe one.
    pub(super) fn guarded(&mut self) {
        let value = self.new_variable(16);
        self.load(16, &value);
        let excess = self.pick(&[0, 0, 0, 1, 2]);
        let (routine, operand, bound) = self.pick(&[
            (1000, 65530, 6),
            (1000, 32768, 32768),
            (1030, 16384, 4),
            (1030, 256, 256),
            (1000, 1, 3),
        ]);
        let bit = self.is_less(&value, &format!("#{}", bound + excess));
        let when = if self.one_in(10) { When::Clear(&bit) } else { When::Set(&bit) };
        self.only(when, |this| {
            if this.one_in(10) {
                this.load(16, &value);
            }
            this.assign(".1", &value);
            this.put(format!(".2 <- #{operand}"));
            this.call(routine);
            this.put(if operand == 1 { "READ OUT ,1 SUB .3" } else { "READ OUT .3" });
        });
    }

    /// Counted loops over an array of one or two axes.
    pub(super) fn array_loops(&mut self) {
        let array = self.pick(&[",5", ";5"]);
        let extents: Vec<String> = (0..self.random.u32(1..3)).map(|_| self.extent()).collect();
        self.put(format!("{array} <- {}", extents.join(" BY ")));
        let sum = self.new_variable(16);
        self.sweep(array, &extents, &[], &sum);
        self.put(format!("READ OUT {sum} + {array} SUB {}", extents.join(" ")));
    }

    fn extent(&mut self) -> String {
        if self.random.bool() {
            return format!("#{}", self.random.u8(1..5));
        }
        let extent = self.new_variable(16);
        self.put(format!("WRITE IN {extent}"));
        self.put(format!(".1 <- {extent}~#3"));
        self.call(1020);
        self.assign(&extent, ".1");
        extent
    }

    /// The loop over the first axis that has no index yet.
    fn sweep(&mut self, array: &str, extents: &[String], indices: &[&str], sum: &str) {
        let Some(own_extent) = extents.get(indices.len()) else {
            return self.visit(array, extents, indices, sum);
        };
        let extent = if self.one_in(20) { &extents[0] } else { own_extent };
        let index = self.new_variable(16);
        let indices = [indices, &[&index]].concat();
        let is_off_by_one = self.one_in(12);
        let counts_down = self.one_in(3);
        let steps_first = !counts_down && self.random.bool();
        let start = match (counts_down, steps_first) {
            (true, _) => extent,
            (_, true) => "#0",
            _ => "#1",
        };
        self.assign(&index, start);

        let mut open = self.open_loop();
        if counts_down {
            if !is_off_by_one {
                self.go_on(&mut open, When::Set(&nonzero(&index)));
            }
        } else if steps_first != is_off_by_one {
            let bit = if self.one_in(3) {
                nonzero(&self.bitwise(16, "?", &index, extent))
            } else {
                self.is_less(&index, extent)
            };
            self.go_on(&mut open, When::Set(&bit));
        } else {
            let bit = self.is_less(extent, &index);
            self.go_on(&mut open, When::Clear(&bit));
        }
        if steps_first {
            self.increment(&index);
        }
        self.sweep(array, extents, &indices, sum);
        if counts_down {
            self.library_sum(16, &index, &index, "#65535");
        } else if !steps_first {
            self.increment(&index);
        }
        self.close_loop(open);
    }

    fn increment(&mut self, index: &str) {
        self.assign(".1", index);
        if self.random.bool() {
            self.call(1020);
            self.assign(index, ".1");
        } else {
            let stride = self.pick(&["#1", "#1", "#1", "#2"]);
            self.assign(".2", stride);
            self.call(1000);
            self.assign(index, ".3");
        }
    }

    fn visit(&mut self, array: &str, extents: &[String], indices: &[&str], sum: &str) {
        let element = format!("{array} SUB {}", indices.join(" "));
        match self.random.u32(..20) {
            0 => self.put(format!("{array} <- {}", extents.join(" BY "))),
            1 => self.only(When::Set(&format!("'{sum}~#4'")), |this| {
                this.put(format!("{array} <- {}", vec!["#2"; extents.len()].join(" BY ")));
            }),
            2 => {
                self.put(format!("STASH {array}"));
                self.put(format!("{array} <- #1"));
                self.put_dressed(format!("RETRIEVE {array}"));
            }
            3 => self.simple_statement(),
            // An invariant check, which must not fail before its turn.
            4 => self.only(When::Set(&format!("'{sum}~#2'")), |this| {
                this.put(format!("{sum} <- ,1 SUB {}", extents[0]));
            }),
            _ => {}
        }
        self.put(format!("{element} <- '?{sum}${}'~'#0$#65535'", indices[0]));
        self.library_sum(16, sum, &element, indices[indices.len() - 1]);
    }
}
