//! `COME FROM` sites that fire together, threads that wait for each other, and `WHILE`.

use super::operands::NARROW;
use super::{Feature, Generator};

/// A `COME FROM` site of some statement, which is yet to be written.
struct ComeFrom {
    label: u32,
    /// What follows `FROM`.
    source: String,
    /// It is abstained until just before its target, since it would catch other statements too.
    is_guarded: bool,
}

impl Generator {
    pub(super) fn threads(&mut self, depth: u32) {
        match self.random.u32(..20) {
            0 => self.endless_threads(),
            1..=3 => self.handover(depth),
            _ => {
                let count = self.pick(&[2, 2, 2, 3, 4]);
                self.fork(count, false, depth);
            }
        }
    }

    /// A statement with `count` `COME FROM` sites, each at the head of an arm. Control meets again
    /// after them.
    pub(super) fn fork(&mut self, count: u32, has_choices: bool, depth: u32) {
        let (target, end) = (self.new_label(), self.new_label());
        let (body, gerund) = match self.random.u32(..6) {
            0 => (format!("({}) NEXT", self.subroutine(|this, _| this.parts(0))), "NEXTING"),
            1 => (format!("({}) NEXT", self.routine_in_base()), "NEXTING"),
            2 => (format!("REMEMBER {}", self.scalar()), "REMEMBERING"),
            _ => (self.mark(), "READING OUT"),
        };
        let come_froms: Vec<ComeFrom> =
            (0..count).map(|_| self.come_from_of(target, gerund)).collect();
        for come_from in come_froms.iter().filter(|come_from| come_from.is_guarded) {
            self.put(format!("REINSTATE ({})", come_from.label));
        }
        let body = if self.one_in(4) { self.modified(&body) } else { body };
        self.put_at(target, body);
        self.call(end);
        for (position, come_from) in (1..).zip(&come_froms) {
            let returns = self.one_in(4);
            let is_choice = has_choices && (position == 1 || self.random.bool());
            self.put_come_from(come_from, returns, is_choice);
            self.parts(depth);
            match self.random.u32(..4) {
                0..=2 if is_choice => self.put("GO BACK"),
                _ if returns => self.put("RESUME #1"),
                0 | 1 if position < count => self.put("GIVE UP"),
                _ => {}
            }
            self.call(end);
        }
        self.put_at(end, "FORGET #1");
    }

    fn come_from_of(&mut self, target: u32, gerund: &str) -> ComeFrom {
        let kind = self.random.u32(..9);
        let source = match kind {
            0 => gerund.into(),
            1 => format!("#{target}"),
            2 => {
                let variable = self.new_variable(NARROW);
                if self.uses(Feature::Overloading) {
                    self.put(format!(".8 <- {variable}/#{target}"));
                } else {
                    self.put(format!("{variable} <- #{target}"));
                }
                variable
            }
            _ => format!("({target})"),
        };
        ComeFrom { label: self.new_label(), source, is_guarded: kind == 0 }
    }

    fn put_come_from(&mut self, come_from: &ComeFrom, returns: bool, is_choice: bool) {
        let ComeFrom { label, source, is_guarded } = come_from;
        let body = format!("{} FROM {source}", if returns { "NEXT" } else { "COME" });
        if *is_guarded {
            self.put_at(*label, format!("NOT {body}"));
            self.put(format!("ABSTAIN FROM ({label})"));
            return;
        }
        let body = if self.one_in(4) { self.modified(&body) } else { body };
        self.put_at(*label, body);
        if is_choice {
            self.add_maybe();
        }
    }

    /// One thread spins on a `COME FROM` site of itself, until the other abstains from that.
    fn handover(&mut self, depth: u32) {
        let (start, lock) = (self.new_label(), self.new_label());
        self.put_at(start, "NOTE");
        self.put(format!("COME FROM ({start})"));
        self.parts(depth);
        self.put(format!("ABSTAIN FROM ({lock})"));
        self.parts(0);
        self.put("GIVE UP");
        self.put(format!("COME FROM ({start})"));
        self.maybe_parts(0);
        self.put_at(lock, format!("COME FROM ({lock}) AGAIN"));
        self.put_mark();
    }

    /// Each thread makes another, until memory runs out.
    fn endless_threads(&mut self) {
        self.memory_limit = self.random.u64(500..20_000);
        let bottom = self.new_label();
        for _ in 0..2 {
            self.put(format!("COME FROM ({bottom})"));
            self.maybe_parts(0);
        }
        self.put_at(bottom, "NOTE");
    }

    pub(super) fn while_statement(&mut self, depth: u32) {
        let left = match self.random.u32(..8) {
            0 => self.any_body(),
            1 => self.quiet_body(),
            _ => {
                // It takes long enough for the right side to run, or not quite.
                let callee = self.subroutine(|this, _| {
                    for _ in 0..this.random.u32(1..=4) {
                        this.parts(0);
                    }
                    this.maybe_parts(depth);
                    if this.one_in(3) {
                        this.counted_loop(Self::put_mark);
                    }
                });
                format!("({callee}) NEXT")
            }
        };
        let right = match self.random.u32(..8) {
            0 => self.any_body(),
            1 | 2 => format!("({}) NEXT", self.subroutine(|this, _| this.parts(depth))),
            3 => self.mark(),
            _ => self.quiet_body(),
        };
        let body = format!("{left} WHILE {right}");
        if self.one_in(4) {
            let (label, body) = (self.new_label(), self.modified(&body));
            self.unclaimed.push(label);
            self.put_at(label, body);
            if self.uses(Feature::Backtracking) {
                self.add_maybe();
            }
        } else {
            self.put_adorned(body);
        }
        self.put_mark();
    }

    pub(super) fn any_body(&mut self) -> String {
        if self.uses(Feature::Create) && self.one_in(4) {
            return self.create_body(0);
        }
        self.stray_body()
    }
}
