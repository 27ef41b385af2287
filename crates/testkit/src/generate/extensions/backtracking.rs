//! Choices, and going back to them.

use super::{Feature, Generator};

impl Generator {
    pub(super) fn backtracking(&mut self, depth: u32) {
        match self.random.u32(..24) {
            0 => self.endless_choices(),
            1..=5 => {
                let count = self.pick(&[1, 1, 2, 3]);
                self.fork(count, true, depth);
            }
            6..=8 => self.choice_in_a_subroutine(depth),
            9..=11 => self.shared_choice(depth),
            _ => {
                let count = self.pick(&[1, 1, 2, 3]);
                for _ in 0..count {
                    self.choice(depth);
                }
                self.parts(depth);
                self.put("READ OUT .1 + .2 + :1");
                for _ in 0..count {
                    self.settle();
                }
            }
        }
    }

    /// A statement of any kind, with `MAYBE`.
    fn choice(&mut self, depth: u32) {
        let body = match self.random.u32(..12) {
            0 => self.any_body(),
            1 | 2 => format!("({}) NEXT", self.subroutine(|this, _| this.parts(depth))),
            3 => self.mark(),
            4 | 5 if self.uses(Feature::Create) => self.created_body(),
            6 | 7 if self.uses(Feature::Overloading) => {
                let width = self.width();
                format!(":8 <- {}", self.stray_slat(width))
            }
            _ => self.quiet_body(),
        };
        let body = self.modified(&body);
        self.put(body);
        self.add_maybe();
    }

    /// Takes one choice off the list, by trying its other way or not.
    fn settle(&mut self) {
        let body = self.pick(&["GO BACK", "GO BACK", "GO BACK", "GO AHEAD"]);
        if self.one_in(4) {
            let body = self.modified(body);
            self.put(body);
        } else {
            self.put_adorned(body.into());
        }
        if self.random.bool() {
            self.put_mark();
        }
    }

    /// Going back must bring back NEXT entries and stashes that have gone since.
    fn choice_in_a_subroutine(&mut self, depth: u32) {
        let variables = self.variable_list();
        let callee = self.subroutine(|this, _| {
            this.put(format!("STASH {variables}"));
            this.choice(0);
            this.parts(depth);
            this.put(format!("RETRIEVE {variables}"));
        });
        self.call(callee);
        self.parts(depth);
        self.settle();
    }

    /// Threads that go back to one choice, which only the last of them may retry.
    fn shared_choice(&mut self, depth: u32) {
        self.choice(0);
        if self.uses(Feature::While) {
            self.while_statement(depth);
        } else {
            self.fork(2, false, depth);
        }
        self.settle();
    }

    fn endless_choices(&mut self) {
        self.memory_limit = self.random.u64(500..20_000);
        let bottom = self.new_label();
        self.put(format!("COME FROM ({bottom})"));
        self.choice(0);
        self.put_at(bottom, "NOTE");
    }
}
