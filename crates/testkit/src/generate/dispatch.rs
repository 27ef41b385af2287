//! Dispatch by computed `COME FROM`s and `NEXT FROM`s on a common variable.

use super::Generator;

/// The selector's value between dispatches, at which no `COME FROM` site names a label.
const IDLE: u32 = 0x4000;

/// How a `COME FROM` site turns the selector into a label.
#[derive(Clone, Copy)]
enum Function {
    Xor,
    XorDoubled,
    /// Each `COME FROM` site has two opcodes.
    XorHalved,
    /// The key is in a variable.
    XorVariable,
    /// A `COME FROM` site may have many opcodes, or none.
    Or,
    /// Fails for one opcode, whose subscript is 0.
    Element,
    /// Fails if :2 is wider than 16 bits, in a classic program.
    WideMingle,
}

impl Generator {
    pub(super) fn dispatch(&mut self) {
        let come_froms = self.pick(&[2, 3, 4, 5, 7, 12]);
        self.dispatch_among(come_froms);
    }

    pub(super) fn dispatch_among(&mut self, come_froms: u32) {
        let selector = self.new_variable(16);
        let target = self.new_label();
        let end = self.new_label();
        let usual = match self.random.u32(..8) {
            0 => Function::XorDoubled,
            1 => Function::XorHalved,
            2 => Function::XorVariable,
            _ => Function::Xor,
        };
        // `COME FROM` sites are evaluated after every label in the program, even before the first
        // dispatch.
        self.prologue.push(format!("DO {selector} <- #{IDLE}"));

        self.put("WRITE IN .8");
        let opcodes = u32::next_power_of_two(come_froms) - 1;
        self.put_at(target, format!("{selector} <- .8~#{opcodes}"));
        self.handler(&selector, 99);
        self.call(end);
        for come_from in 0..come_froms {
            // Two `COME FROM` sites of one opcode clash, unless one of them is abstained.
            let opcode =
                if self.one_in(8 * come_froms) { self.random.u32(..come_froms) } else { come_from };
            let function = if self.one_in(4 * come_froms) {
                self.pick(&[Function::Or, Function::Element, Function::WideMingle, Function::Xor])
            } else {
                usual
            };
            let label = self.taken_label(function, &selector, target, opcode);
            let returns = self.one_in(5);
            let statement = format!("{} FROM {label}", if returns { "NEXT" } else { "COME" });
            match self.random.u32(..4 * come_froms) {
                0 => self.put(format!("%50 {statement}")),
                1 => self.put(format!("NOT {statement}")),
                2 | 3 => self.put_dressed(statement),
                _ => self.put(statement),
            }
            self.handler(&selector, opcode);
            if returns {
                self.put("RESUME #1");
            } else {
                self.call(end);
            }
        }
        self.put_at(end, "FORGET #1");
        self.put("READ OUT .7");
    }

    /// An expression that is `target` when the selector is `opcode`.
    fn taken_label(
        &mut self,
        function: Function,
        selector: &str,
        target: u32,
        opcode: u32,
    ) -> String {
        let key = format!("#{}", target ^ opcode);
        match function {
            Function::Xor => self.bitwise(16, "?", selector, &key),
            Function::XorDoubled => {
                let doubled = self.doubled(16, selector);
                self.bitwise(16, "?", &doubled, &format!("#{}", target ^ (2 * opcode)))
            }
            Function::XorHalved => {
                let halved = self.halved(16, selector);
                self.bitwise(16, "?", &halved, &key)
            }
            Function::XorVariable => {
                let variable = self.new_variable(16);
                self.prologue.push(format!("DO {variable} <- {key}"));
                self.bitwise(16, "?", selector, &variable)
            }
            Function::Or => self.bitwise(16, "V", selector, &format!("#{}", target & !opcode)),
            Function::Element => {
                self.prologue.push("DO ,6 <- #3".into());
                self.prologue.push(format!("DO ,6 SUB #2 <- #{IDLE}"));
                let element = format!("',6 SUB \"'?{selector}$#3'~#5\"'");
                let flipped = self.bitwise(16, "?", selector, &key);
                self.bitwise(16, "V", &flipped, &element)
            }
            Function::WideMingle => {
                let key = self.bitwise(16, "V", &key, "'':2$#0'~#1'");
                self.bitwise(16, "?", selector, &key)
            }
        }
    }

    /// Leaves a trace of itself in .7.
    fn handler(&mut self, selector: &str, mark: u32) {
        if !self.is_wild() {
            self.put(format!("{selector} <- #{IDLE}"));
        }
        self.put(format!(".7 <- '.7~#255'$#{mark}"));
        match self.random.u32(..16) {
            0 => self.simple_statement(),
            1 => {
                let verb = self.pick(&["ABSTAIN FROM", "REINSTATE"]);
                if let Some(label) = self.unclaimed.last() {
                    self.put(format!("{verb} ({label})"));
                }
            }
            _ => {}
        }
    }
}
