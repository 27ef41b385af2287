//! Programs that pass the optimizer's budgets and span several chunks.
//!
//! Their bulk is statements that cannot fail, so that a run gets through it.

use super::Generator;
use super::control::When;
use super::word::nonzero;

/// More than any analysis follows at once.
const VARIABLES: usize = 300;
/// More than get slots for their stashes.
const STASHED: usize = 40;
/// More entries than the stack pass keeps track of, and fewer than the stack holds.
const CALL_DEPTH: u32 = 70;
/// More return addresses than one switch takes.
const CALLERS: u32 = 530;
/// With two blocks each, more than can all hold facts about every followed slot.
const BRANCHES: u32 = 2_200;

impl Generator {
    pub(super) fn huge_program(&mut self) {
        self.wildness = 0.0;
        self.next_limit = 80;
        self.memory_limit = 1 << 20;
        let variables: Vec<String> = (0..VARIABLES).map(|_| self.new_variable(16)).collect();
        self.put(format!("WRITE IN {}", variables[..40].join(" + ")));
        for (position, variable) in variables.iter().enumerate().skip(40) {
            self.stir(variable, &variables[position - 37]);
        }
        let leaf = self.subroutine(|this, _| {
            this.only(When::Set("'.7~#1'"), |this| this.library_sum(16, ".7", ".7", "#12345"));
            this.put(".7 <- .?7");
        });
        let mut chain = leaf;
        for _ in 0..CALL_DEPTH {
            chain = self.subroutine(|this, _| this.call(chain));
        }

        let steps = self.random.u32(100..400);
        self.times(2, |this| {
            for _ in 0..steps {
                this.huge_step(&variables, leaf);
            }
            // A table or a dispatch may fail, so the steps show their results first.
            this.print_digest(&variables);
            match this.random.u32(..5) {
                0 => this.table(2_200),
                1 => {
                    for _ in 0..CALLERS {
                        this.call(leaf);
                    }
                }
                2 => {
                    // One very long block.
                    for _ in 0..1_100 {
                        let [a, b] = this.two_of(&variables);
                        this.stir(a, b);
                    }
                }
                3 => {
                    for _ in 0..BRANCHES {
                        let [a, b] = this.two_of(&variables);
                        // A store to an array keeps the branch from becoming a choice of values.
                        this.only(When::Set(&format!("'{a}~#4'")), |this| {
                            this.put(format!(",1 SUB #2 <- {b}"));
                            this.stir(a, b);
                        });
                    }
                }
                _ => this.dispatch(),
            }
            this.call(chain);
            this.put("READ OUT .7");
        });
        self.print_digest(&variables);
        self.arithmetic();
        self.put("GIVE UP");
        self.put_at(super::TEST, "RESUME .9");
        self.lines.append(&mut self.appendix);
    }

    fn two_of<'a>(&mut self, variables: &'a [String]) -> [&'a str; 2] {
        [(); 2].map(|()| variables[self.random.usize(..variables.len())].as_str())
    }

    fn huge_step(&mut self, variables: &[String], leaf: u32) {
        let [a, b] = self.two_of(variables);
        match self.random.u32(..50) {
            0 => {
                let first = self.random.usize(..VARIABLES - STASHED);
                let stashed = variables[first..first + STASHED].join(" + ");
                self.put(format!("STASH {stashed}"));
                self.stir(&variables[first], a);
                self.stir(b, &variables[first]);
                self.put(format!("RETRIEVE {stashed}"));
            }
            1..=3 => self.times(3, |this| this.library_sum(16, a, a, b)),
            4..=12 => {
                self.stir(".7", a);
                self.call(leaf);
            }
            13..=24 => self.library_sum(16, a, a, b),
            25..=30 => self.only(When::Set(&nonzero(a)), |this| this.library_sum(16, b, a, b)),
            31..=40 => self.if_else(
                When::Set(&format!("'{a}~#2'")),
                |this| this.stir(b, a),
                |this| this.stir(a, b),
            ),
            _ => {
                self.put(format!(",1 SUB ''{a}~#1'$#1' <- {b}"));
                self.stir(a, "',1 SUB #3'");
            }
        }
    }
}
