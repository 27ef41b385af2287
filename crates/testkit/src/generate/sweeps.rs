//! Counted loops over arrays that just pass, or just fail, the tests for a version with no checks.
//!
//! A subscript may leave its array in the last round, and a counter may wrap. An array may be
//! dimensioned again, stashed or ignored in the loop. The bodies are mostly ones that vectors can do,
//! and their arrays often overlap.

use super::Generator;
use super::control::{Loop, When};
use super::word::{nonzero, ones};

/// How far a subscript may be from the counter, either way. It is more than a vector's length.
const REACH: u64 = 17;

struct Sweep {
    arrays: [&'static str; 2],
    /// The subscript that comes first, if the arrays have two axes.
    row: Option<String>,
    extent: u64,
    /// The width of the counter.
    width: u32,
    /// From `REACH + 1` up, for as many values as there are rounds. It is made from the counter.
    position: String,
    /// What is left of the extent for subscripts past the position.
    headroom: u64,
    total: String,
    /// What the round before has left for this one.
    previous: String,
    has_floats: bool,
}

impl Generator {
    pub(super) fn sweeps(&mut self) {
        self.step_limit *= 20;
        self.memory_limit = 1 << 20;
        let rounds: u64 = self.pick(&[0, 1, 2, 7, 8, 9, 16, 17, 18, 24, 33, 35]);
        let stride = self.pick(&[1, 1, 1, 1, 1, 1, 2, 3]);
        let headroom = self.pick(&[0, 1, 1, 2, REACH]);
        let wide = if self.is_schrodie && self.one_in(3) { ";;" } else { ";" };
        let mut sweep = Sweep {
            arrays: match self.random.u32(..8) {
                0 => [",6", if wide == ";" { ";7" } else { ";;7" }],
                1 | 2 => {
                    if wide == ";" {
                        [";6", ";7"]
                    } else {
                        [";;6", ";;7"]
                    }
                }
                _ => [",6", ",7"],
            },
            row: self.one_in(4).then(|| self.unknown(16, 2)),
            extent: REACH + (rounds * stride + 1).saturating_sub(stride) + headroom,
            width: 16,
            position: String::new(),
            headroom,
            total: self.new_variable(16),
            previous: self.new_variable(16),
            has_floats: false,
        };
        sweep.has_floats = sweep.arrays[0] == ";6" && self.random.bool();
        for array in sweep.arrays {
            self.fill(&sweep, array);
        }
        for _ in 0..self.random.u32(1..3) {
            sweep.width = if self.one_in(4) { self.width() } else { 16 };
            self.sweep_loop(&mut sweep, rounds, stride);
        }
        self.put(format!("READ OUT {} + {}", sweep.total, sweep.previous));
        for array in sweep.arrays {
            self.each_element(&sweep, array, |this, element| {
                this.put(format!("READ OUT {element}"))
            });
        }
    }

    /// A variable with this value, of which the compiler knows nothing.
    fn unknown(&mut self, width: u32, value: u64) -> String {
        let variable = self.new_variable(width);
        // The input has only numbers of 16 bits.
        self.put("WRITE IN :4");
        let literal = self.literal(width, value & ones(width));
        self.library_sum(width, &variable, "':4~'#65280$#65280''", &literal);
        variable
    }

    fn known_or_not(&mut self, width: u32, value: u64) -> String {
        if self.one_in(3) {
            self.literal(width, value & ones(width))
        } else {
            self.unknown(width, value)
        }
    }

    /// Dimensions an array, and fills it with numbers of a few bits or of many.
    fn fill(&mut self, sweep: &Sweep, array: &str) {
        let extent = self.known_or_not(16, sweep.extent);
        self.put(format!("{array} <- {}{extent}", if sweep.row.is_some() { "#2 BY " } else { "" }));
        let mask = self.pick(&[0x100, 0xF00, 0xFF00, 0x7FF8, 0xFFFE, 0xFFFF, 0xFFFF]);
        let is_wide = !array.starts_with(',') && self.random.bool();
        self.each_element(sweep, array, |this, element| {
            this.put(".2 <- '?\"'.2$.?2'~'#255$#65280'\"$#40503'~'#0$#65535'");
            this.library_sum(16, ".2", ".2", ".8");
            if sweep.has_floats {
                return this.fill_with_float(element);
            }
            this.assign(element, &if is_wide { ".2$.?2".into() } else { format!(".2~#{mask}") });
        });
    }

    /// A whole number from -4 to 3, times a power of two that is modest, or just too small or large.
    fn fill_with_float(&mut self, element: &str) {
        self.put(".7 <- .2");
        self.put(":1 <- .2~#1792");
        self.put(":2 <- #4");
        self.call(1510);
        self.put(":1 <- :3");
        self.call(5060);
        let exponent = self.pick(&[127, 127, 120, 130, 90, 91, 92, 160, 161, 162, 64, 190, 0, 253]);
        let fraction = if self.random.bool() { self.random.u64(..1 << 23) } else { 1 };
        self.assign(":1", &self.literal(32, exponent << 23 | fraction));
        self.call(5030);
        self.assign(element, ":3");
        self.put(".2 <- .7");
    }

    fn each_element(&mut self, sweep: &Sweep, array: &str, body: impl FnOnce(&mut Self, &str)) {
        self.assign(".8", &format!("#{}", sweep.extent));
        self.repeat_while(&nonzero(".8"), |this, _| {
            body(this, &sweep.element(array, ".8"));
            this.put(".7 <- .2");
            this.library_sum(16, ".8", ".8", "#65535");
            this.put(".2 <- .7");
        });
    }

    fn sweep_loop(&mut self, sweep: &mut Sweep, rounds: u64, stride: u64) {
        let width = sweep.width;
        let goes_down = self.one_in(3);
        let span = rounds.saturating_sub(1) * stride;
        // Near the top of its range, a counter's last step just fits, or just wraps.
        let bias = match self.random.u32(..6) {
            0 => ones(width) - (REACH + 1 + span + stride) + self.random.u64(..3),
            1 => (REACH + 1).wrapping_neg().wrapping_add(self.random.u64(..3)),
            _ => 0,
        };
        let lowest = bias.wrapping_add(REACH + 1);
        let step = if goes_down { stride.wrapping_neg() } else { stride };
        let first = if goes_down { lowest.wrapping_add(span) } else { lowest };
        let end = first.wrapping_add(step.wrapping_mul(rounds + u64::from(self.one_in(12))));

        let counter = self.new_variable(width);
        let [first, end] = [first, end].map(|value| self.known_or_not(width, value));
        let step = if self.one_in(6) {
            self.unknown(width, step)
        } else {
            self.literal(width, step & ones(width))
        };
        self.assign(&counter, &first);
        let tests_first = rounds == 0 || self.random.bool();
        let mut open = self.open_loop();
        if tests_first {
            self.test_counter(&mut open, width, [&counter, &end], goes_down);
        }
        sweep.position = counter.clone();
        if bias != 0 {
            sweep.position = self.new_variable(width);
            let unbias = self.literal(width, bias.wrapping_neg() & ones(width));
            self.library_sum(width, &sweep.position, &counter, &unbias);
        }
        for _ in 0..self.pick(&[1, 1, 1, 2, 3]) {
            self.sweep_statement(sweep);
        }
        if self.one_in(6) {
            self.upset(sweep, &counter, &mut open);
        }
        if width == 16 && !goes_down && self.one_in(3) {
            self.arithmetic_call(1000, &counter, &counter, &step);
        } else {
            self.library_sum(width, &counter, &counter, &step);
        }
        if !tests_first {
            self.test_counter(&mut open, width, [&counter, &end], goes_down);
        }
        self.close_loop(open);
        self.put(format!("READ OUT {counter}"));
    }

    fn test_counter(
        &mut self,
        open: &mut Loop,
        width: u32,
        [counter, end]: [&str; 2],
        goes_down: bool,
    ) {
        let [low, high] = if goes_down { [end, counter] } else { [counter, end] };
        let bit = if width == 32 || self.one_in(3) {
            nonzero(&self.bitwise(width, "?", counter, end))
        } else if width == 16 {
            self.less_16(low, high)
        } else {
            self.put(format!("::1 <- {low}"));
            self.put(format!("::2 <- {high}"));
            self.call("LESS64");
            "'::3~#1'".into()
        };
        self.go_on(open, When::Set(&bit));
    }

    fn less_16(&mut self, a: &str, b: &str) -> String {
        self.put(format!(":1 <- {a}"));
        self.put(format!(":2 <- {b}"));
        self.call(1510);
        "':3~'#32768$#0''".into()
    }

    fn arithmetic_call(&mut self, routine: u32, result: &str, a: &str, b: &str) {
        self.assign(".1", a);
        self.assign(".2", b);
        self.call(routine);
        self.assign(result, ".3");
    }

    /// An element at or near the position. Now and then it is just past an end of its array.
    fn nearby(&mut self, sweep: &Sweep) -> String {
        let array = self.pick(&sweep.arrays);
        let excess = u64::from(self.one_in(25));
        let subscript = self.new_variable(sweep.width);
        let distance = match self.random.u32(..16) {
            0..=6 => return sweep.element(array, &sweep.position),
            7 => return sweep.element(array, &format!("#{}", sweep.extent + excess)),
            8 if sweep.width == 16 => {
                let mirror = format!("#{}", sweep.extent + REACH + 1 + excess);
                self.arithmetic_call(1010, &subscript, &mirror, &sweep.position);
                return sweep.element(array, &subscript);
            }
            9..=11 => sweep.headroom + excess,
            _ => self.pick(&[1, 1, 1, 2, 3, 4, 7, 8, 15, 16, REACH + excess]).wrapping_neg(),
        };
        let mut offset = self.literal(sweep.width, distance & ones(sweep.width));
        if self.one_in(4) {
            // The distance is the same in every round, but is not known.
            let body = std::mem::take(&mut self.lines);
            offset = self.unknown(sweep.width, distance);
            self.prologue.append(&mut self.lines);
            self.lines = body;
        }
        self.library_sum(sweep.width, &subscript, &sweep.position, &offset);
        sweep.element(array, &subscript)
    }

    /// A number of 16 bits, from elements, the position and invariants.
    fn lane_value(&mut self, sweep: &Sweep, depth: u32) -> String {
        let result = self.new_variable(16);
        if depth == 0 {
            let value = match self.random.u32(..10) {
                0 => format!("{}~#65535", sweep.position),
                1 => self.pick(&[".4", &sweep.previous]).into(),
                2 => format!("#{}", self.pick(&[0, 1, 3, 255, 32768, 65535])),
                _ => format!("\"{}\"~#65535", self.nearby(sweep)),
            };
            self.assign(&result, &value);
            return result;
        }
        let a = self.lane_value(sweep, depth - 1);
        let other_depth = self.random.u32(..depth);
        let b = self.lane_value(sweep, other_depth);
        match self.random.u32(..12) {
            0..=3 => {
                let routine = self.pick(&[1000, 1000, 1009, 1009, 1010, 1030, 1039]);
                self.arithmetic_call(routine, &result, &a, &b);
            }
            4 => {
                let divisor = format!("#{}", self.pick(&[3, 7, 9, 10, 255, 1000, 65535]));
                self.arithmetic_call(1040, &result, &a, &divisor);
            }
            5 => {
                let mask = self.pick(&[0xFF, 0xFF00, 0xFFFE, 0x3C0, 0x8000]);
                self.assign(&result, &format!("{a}~#{mask}"));
            }
            6 | 7 => {
                let bit = if self.random.bool() {
                    self.less_16(&a, &b)
                } else {
                    nonzero(&self.bitwise(16, "?", &a, &b))
                };
                let when = self.pick(&[When::Set(&bit), When::Clear(&bit)]);
                let [first, second] = self.pick(&[[&*a, &*b], [&b, &a], [&a, "#7"], ["#1", "#0"]]);
                self.if_else(
                    when,
                    |this| this.assign(&result, first),
                    |this| this.assign(&result, second),
                );
            }
            _ => {
                let operator = self.pick(&["&", "V", "?"]);
                let value = self.bitwise(16, operator, &a, &b);
                self.assign(&result, &value);
            }
        }
        result
    }

    fn float_value(&mut self, sweep: &Sweep, depth: u32) -> String {
        let result = self.new_variable(32);
        if depth == 0 {
            let element = self.nearby(sweep);
            self.assign(&result, &element);
            return result;
        }
        let other_depth = self.random.u32(..depth);
        let operands = [depth - 1, other_depth].map(|depth| self.float_value(sweep, depth));
        self.assign(":1", &operands[0]);
        self.assign(":2", &operands[1]);
        let routine = self.pick(&[5000, 5010, 5010, 5030, 5030, 5040]);
        self.call(routine);
        self.assign(&result, ":3");
        result
    }

    fn sweep_statement(&mut self, sweep: &Sweep) {
        let depth = self.pick(&[0, 1, 1, 1, 2]);
        let total = &sweep.total;
        match self.random.u32(..15) {
            _ if sweep.has_floats => {
                let value = self.float_value(sweep, depth + 1);
                let element = self.nearby(sweep);
                self.assign(&element, &value);
            }
            6 => {
                let value = self.lane_value(sweep, depth);
                let difference = self.new_variable(16);
                self.arithmetic_call(1010, &difference, &value, &sweep.previous);
                self.assign(&sweep.previous, &value);
                let element = self.nearby(sweep);
                self.assign(&element, &difference);
            }
            // An element is replaced only if it is larger.
            7 if sweep.arrays[1] == ",7" => {
                let value = self.lane_value(sweep, depth);
                let element = self.nearby(sweep);
                let bit = self.less_16(&value, &element);
                self.only(When::Set(&bit), |this| this.assign(&element, &value));
            }
            0 => {
                let value = self.lane_value(sweep, depth);
                self.library_sum(16, total, total, &value);
            }
            1 => {
                let value = self.lane_value(sweep, depth);
                let operator = self.pick(&["V", "?"]);
                let gathered = self.bitwise(16, operator, total, &value);
                self.assign(total, &gathered);
            }
            2 => {
                let value = self.lane_value(sweep, depth);
                let bit = self.less_16(total, &value);
                match self.random.u32(..3) {
                    0 => self.only(When::Set(&bit), |this| this.assign(total, &value)),
                    1 => self.only(When::Clear(&bit), |this| this.assign(total, &value)),
                    _ => self.only(When::Set(&format!("'{value}~#1'")), |this| {
                        this.library_sum(16, total, total, "#1")
                    }),
                }
            }
            // Whole elements, at the arrays' own width.
            3 | 4 if sweep.arrays[0] != ",6" => {
                let width = if sweep.arrays[0] == ";6" { 32 } else { 64 };
                let [a, b, target] = [(); 3].map(|()| self.nearby(sweep));
                self.library_sum(width, &target, &a, &b);
            }
            5 => {
                let tested = self.lane_value(sweep, 0);
                self.only(When::Set(&format!("'{tested}~#1'")), |this| this.store_nearby(sweep, 0));
            }
            _ => self.store_nearby(sweep, depth),
        }
    }

    fn store_nearby(&mut self, sweep: &Sweep, depth: u32) {
        let value = self.lane_value(sweep, depth);
        let element = self.nearby(sweep);
        self.assign(&element, &value);
    }

    /// In some round, does what a version with no checks must not be surprised by.
    fn upset(&mut self, sweep: &Sweep, counter: &str, open: &mut Loop) {
        let array = self.pick(&sweep.arrays);
        let tested = if self.random.bool() { self.lane_value(sweep, 0) } else { counter.into() };
        let bit = nonzero(&format!("'{tested}~#{}'", self.pick(&[7, 15, 31])));
        let rows = if sweep.row.is_some() { "#2 BY " } else { "" };
        let action = match self.random.u32(..8) {
            0 => return self.go_on(open, When::Set(&bit)),
            1 => format!("{array} <- {rows}#{}", sweep.extent - self.random.u64(..2)),
            2 | 3 => format!("IGNORE {array}"),
            4 => format!("STASH {array}"),
            5 => format!("{counter} <- '{counter}~#65534'$#1"),
            6 => format!("IGNORE {}", sweep.total),
            _ => format!("{} <- #{}", sweep.row.as_deref().unwrap_or(".4"), self.random.u32(..4)),
        };
        self.only(When::Clear(&bit), |this| this.put(action));
    }
}

impl Sweep {
    fn element(&self, array: &str, subscript: &str) -> String {
        format!("{array} SUB {} {subscript}", self.row.as_deref().unwrap_or_default())
    }
}
