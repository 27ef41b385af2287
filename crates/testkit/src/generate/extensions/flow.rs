//! Loops and branches that work in every base.

use super::Generator;
use super::operands::NARROW;
use crate::generate::TEST;

impl Generator {
    /// Runs `body` two to four times.
    pub(super) fn counted_loop(&mut self, body: impl FnOnce(&mut Self)) {
        let repeats = self.random.u32(1..=3);
        let (bottom, exit) = (self.new_label(), self.new_label());
        if self.random.bool() {
            // All threads share this count, and no choice restores it.
            let test = self.new_label();
            self.put(format!("ABSTAIN #{repeats} FROM ({test})"));
            self.put(format!("COME FROM ({bottom})"));
            body(self);
            self.put_at(test, format!("({exit}) NEXT"));
            self.put_at(bottom, format!("REINSTATE ({test})"));
            self.put_at(exit, "FORGET #1");
        } else {
            // This one is a stash, with a 2 for each round to come on top of a 1.
            let counter = self.new_variable(NARROW);
            self.assign(&counter, "#1");
            self.put(format!("STASH {counter}"));
            self.assign(&counter, "#2");
            self.put(format!("STASH {}", vec![counter.as_str(); repeats as usize].join(" + ")));
            self.put(format!("COME FROM ({bottom})"));
            body(self);
            self.put(format!("RETRIEVE {counter}"));
            self.assign(".9", &counter);
            self.put_at(bottom, format!("({exit}) NEXT"));
            self.put_at(exit, format!("({TEST}) NEXT"));
            self.put("FORGET #1");
        }
    }

    pub(super) fn two_ways(&mut self, depth: u32) {
        let (skipped, otherwise, end) = (self.new_label(), self.new_label(), self.new_label());
        let digit = self.one_digit();
        self.put(format!("ABSTAIN {digit} FROM ({skipped})"));
        self.put_at(skipped, format!("({otherwise}) NEXT"));
        self.put(format!("REINSTATE ({skipped})"));
        self.parts(depth);
        self.call(end);
        self.put_at(otherwise, "NOTE");
        self.parts(depth);
        self.put_at(end, "FORGET #1");
    }

    pub(super) fn saving_variables(&mut self, depth: u32) {
        let variables = self.variable_list();
        self.put(format!("STASH {variables}"));
        self.parts(depth);
        self.put(format!("RETRIEVE {variables}"));
    }
}
