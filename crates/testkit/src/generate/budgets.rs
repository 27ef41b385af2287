//! Programs that each pass one of the optimizer's budgets, which size alone would not reach.

use super::Generator;
use super::control::When;

impl Generator {
    pub(super) fn past_one_budget(&mut self) {
        self.wildness = 0.0;
        self.next_limit = 80;
        self.memory_limit = 1 << 20;
        match self.random.u32(..11) {
            0 => self.nested_loops(15),
            1 => self.shift_register(),
            2 => self.doubling_calls(),
            3 => self.many_ranks(),
            4 => self.dispatch_among(500),
            5 => self.many_dispatches(),
            6 => self.many_counts(),
            7 => self.many_unwindings(),
            8 => self.many_invariant_checks(),
            9 => self.long_expression(),
            // More proofs than there are steps for.
            _ => {
                for _ in 0..120 {
                    self.arithmetic();
                }
            }
        }
    }

    /// Deeper than loops are told apart.
    fn nested_loops(&mut self, depth: u32) {
        if depth == 0 {
            return self.simple_statement();
        }
        // The count is 1 or 2, and the compiler cannot know which.
        let counter = self.new_variable(16);
        let bit = 1 << depth;
        self.put(format!("{counter} <- '.1~#{bit}'$#1"));
        self.repeat_while(&format!("'{counter}~#1'"), |this, _| {
            this.nested_loops(depth - 1);
            this.stir(".7", &counter);
            this.put(format!("{counter} <- {counter}~#65534"));
        });
    }

    /// A value takes one round to reach the next variable, so the analyses do not settle in time.
    fn shift_register(&mut self) {
        let variables: Vec<String> = (0..200).map(|_| self.new_variable(16)).collect();
        self.times(16, |this| {
            this.times(15, |this| {
                for pair in variables.windows(2) {
                    this.assign(&pair[0], &pair[1]);
                }
                this.put(format!("{} <- .1", variables[199]));
                for bit in [1, 2, 4, 8] {
                    this.only(When::Set(&format!("'{}~#{bit}'", variables[0])), |this| {
                        this.put(",1 SUB #2 <- .1");
                        this.put(".1 <- .?1");
                    });
                }
            });
            this.put(format!("READ OUT {}", variables[0]));
        });
    }

    /// Each routine calls the next twice, so copying them all is out of the question.
    fn doubling_calls(&mut self) {
        let mut callee = self.subroutine(|this, _| this.stir(".7", ".1"));
        for level in 0..24 {
            callee = self.subroutine(|this, _| {
                this.call(callee);
                this.put(".1 <- .?1");
                // Only a few of the second calls are made.
                let bit = if level % 4 == 0 { "'.1~#1'" } else { "',2 SUB #1 #1'" };
                this.only(When::Set(bit), |this| this.call(callee));
            });
        }
        self.call(callee);
        self.put("READ OUT .7");
    }

    /// Every `FORGET` may unwind into every caller, so not even frames keep the copies few enough.
    fn many_unwindings(&mut self) {
        let routine = self.subroutine(|this, _| {
            for _ in 0..400 {
                this.put("FORGET ,2 SUB #1 #1");
            }
            this.put(".7 <- '?.7$#1'~#21845");
        });
        for _ in 0..400 {
            self.call(routine);
        }
        self.put("READ OUT .7");
    }

    /// Each of many labels could have a switch of its own, in place of the tests of its `COME FROM`
    /// sites.
    fn many_dispatches(&mut self) {
        let selector = self.new_variable(16);
        let end = self.new_label();
        self.prologue.push(format!("DO {selector} <- #16384"));
        for _ in 0..2_000 {
            let label = self.new_label();
            self.put(format!("%1 {selector} <- .1~#255"));
            self.put_at(label, ".1 <- .?1");
        }
        for key in (0..240).step_by(30) {
            self.call(end);
            let label = self.bitwise(16, "?", &selector, &format!("#{key}"));
            self.put(format!("COME FROM {label}"));
            self.put(format!("READ OUT {selector} + #{key}"));
            self.put(format!("{selector} <- #16384"));
        }
        self.call(end);
        self.put_at(end, "FORGET #1");
    }

    /// More loops than may get a second version.
    fn many_invariant_checks(&mut self) {
        for _ in 0..200 {
            self.put(".8 <- ',2 SUB #1 #1'$#1");
            self.times(3, |this| this.stir(".7", "',1 SUB .8'"));
        }
        self.put("READ OUT .7");
    }

    /// One block that is too long to be compiled whole.
    fn long_expression(&mut self) {
        let mut operands: Vec<String> = (0..512).map(|_| self.scalar_of(16)).collect();
        while operands.len() > 1 {
            let pairs = operands.chunks(2);
            operands = pairs.map(|pair| self.bitwise(16, "?", &pair[0], &pair[1])).collect();
        }
        self.assign(".1", &operands[0]);
    }

    /// One array with more axes, over all its ranks, than get slots.
    fn many_ranks(&mut self) {
        for rank in 1..=7 {
            let element = format!(",5 SUB {}", vec!["''.1~#1'$#1'"; rank].join(" "));
            self.put(format!(",5 <- {}", vec!["#3"; rank].join(" BY ")));
            self.put_dressed(format!("{element} <- .2"));
            self.put(format!("READ OUT {element}"));
        }
    }

    /// More counts under one gerund than are changed in line.
    fn many_counts(&mut self) {
        self.times(3, |this| {
            for number in 0..24 {
                let marker = this.pick(&["ONCE", "AGAIN"]);
                this.put(format!("READ OUT #{number} {marker}"));
            }
            let verb = this.pick(&["REINSTATE", "ABSTAIN .1~#1 FROM"]);
            this.put(format!("{verb} READING OUT"));
        });
    }
}
