//! Programs that each pass one of the optimizer's budgets, which size alone would not reach.

use super::Generator;
use super::control::When;

impl Generator {
    pub(super) fn past_one_budget(&mut self) {
        self.wildness = 0.0;
        self.next_limit = 80;
        self.memory_limit = 1 << 20;
        match self.random.u32(..9) {
            0 => self.nested_loops(15),
            1 => self.shift_register(),
            2 => self.doubling_calls(),
            3 => self.many_ranks(),
            4 => self.dispatch_among(500),
            5 => self.many_counts(),
            6 => self.many_stacks(),
            // More proofs than there are steps for.
            7 => {
                for _ in 0..60 {
                    self.arithmetic();
                }
            }
            // More loops than may be peeled.
            _ => {
                for _ in 0..60 {
                    self.array_loops();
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

    /// Each rung leaves one of two entries on the stack, and none of them is ever returned to.
    fn many_stacks(&mut self) {
        for rung in 0..24 {
            let next = self.new_label();
            self.put(format!("%{} ({next}) NEXT", 30 + rung));
            self.call(next);
            self.put_at(next, ".1 <- .?1");
        }
        self.put("FORGET #24");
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
