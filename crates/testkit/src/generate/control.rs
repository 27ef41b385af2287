//! Loops, branches and subroutines around bodies that the caller writes.

use super::{Generator, TEST};

/// A loop whose body is being written.
pub(super) struct Loop {
    top: u32,
    comes_from: bool,
    exits: Vec<Exit>,
}

struct Exit {
    label: u32,
    /// A statement that runs only when the loop is left this way.
    action: Option<String>,
}

/// Which value of a bit, which is an operand that is 0 or 1, makes a test succeed.
#[derive(Clone, Copy)]
pub(super) enum When<'a> {
    Set(&'a str),
    Clear(&'a str),
}

impl Generator {
    /// Sets .9 to 2 if the test succeeds, or else to 1.
    fn test(&mut self, when: When) {
        let value = match when {
            When::Set(bit) if self.one_in(4) => format!("'{bit}$''?{bit}$#1'~#1''~#3"),
            When::Set(bit) => format!("'?{bit}$#1'~#3"),
            When::Clear(bit) => format!("'?{bit}$#2'~#3"),
        };
        self.assign(".9", &value);
    }

    pub(super) fn open_loop(&mut self) -> Loop {
        let top = self.new_label();
        let comes_from = self.random.bool();
        if comes_from {
            self.put(format!("COME FROM ({top})"));
        } else {
            self.put(format!("({top}) NEXT"));
            self.put_at(top, "FORGET #1");
        }
        Loop { top, comes_from, exits: Vec::new() }
    }

    /// Leaves the loop unless the test succeeds.
    pub(super) fn go_on(&mut self, open: &mut Loop, when: When) {
        self.go_on_or(open, when, None);
    }

    pub(super) fn go_on_or(&mut self, open: &mut Loop, when: When, action: Option<String>) {
        let label = self.new_label();
        self.test(when);
        self.put(format!("({label}) NEXT"));
        open.exits.push(Exit { label, action });
    }

    pub(super) fn close_loop(&mut self, open: Loop) {
        if open.comes_from {
            self.put_at(open.top, "NOTE");
        } else {
            self.put(format!("({}) NEXT", open.top));
        }
        let end = self.new_label();
        for exit in open.exits {
            self.put_at(exit.label, format!("({TEST}) NEXT"));
            self.put("FORGET #1");
            if let Some(action) = exit.action {
                self.put(action);
            }
            self.put(format!("({end}) NEXT"));
        }
        self.put_at(end, "FORGET #1");
    }

    /// Repeats `body` while `bit` is set, with the test at the top or at the bottom.
    pub(super) fn repeat_while(&mut self, bit: &str, body: impl FnOnce(&mut Self, &mut Loop)) {
        let tests_first = self.random.bool();
        let mut open = self.open_loop();
        if tests_first {
            self.go_on(&mut open, When::Set(bit));
        }
        body(self, &mut open);
        if !tests_first {
            self.go_on(&mut open, When::Set(bit));
        }
        self.close_loop(open);
    }

    /// Runs `body` from 1 to 16 times.
    pub(super) fn times(&mut self, count: u32, body: impl FnOnce(&mut Self)) {
        let counter = self.new_variable(16);
        self.assign(&counter, &format!("#{}", (1 << count) - 1));
        self.repeat_while(&format!("'{counter}~#1'"), |this, _| {
            body(this);
            this.assign(&counter, &format!("{counter}~#65534"));
        });
    }

    pub(super) fn if_else(
        &mut self,
        when: When,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let second_arm = self.new_label();
        let end = self.new_label();
        self.test(when);
        self.put(format!("({second_arm}) NEXT"));
        then(self);
        self.put(format!("({end}) NEXT"));
        self.put_at(second_arm, format!("({TEST}) NEXT"));
        self.put("FORGET #1");
        otherwise(self);
        self.put(format!("({end}) NEXT"));
        self.put_at(end, "FORGET #1");
    }

    pub(super) fn only(&mut self, when: When, then: impl FnOnce(&mut Self)) {
        self.if_else(when, then, |_| {});
    }

    /// Writes a subroutine at the end of the program, and gives its label, as it does to `body`.
    pub(super) fn subroutine(&mut self, body: impl FnOnce(&mut Self, u32)) -> u32 {
        let label = self.new_label();
        let caller = std::mem::take(&mut self.lines);
        self.put_at(label, "NOTE");
        body(self, label);
        self.put("RESUME #1");
        let lines = std::mem::replace(&mut self.lines, caller);
        self.appendix.extend(lines);
        label
    }

    pub(super) fn call(&mut self, label: impl std::fmt::Display) {
        self.put(format!("({label}) NEXT"));
    }
}
