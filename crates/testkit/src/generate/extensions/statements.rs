//! Single statements in any base, with the prefixes and gerunds of the extensions.

use super::operands::NARROW;
use super::{Feature, Generator};
use crate::generate::{ANY_LABEL, UNCLAIMED_LABEL};

#[rustfmt::skip]
const HARMLESS_GERUNDS: &[&str] = &[
    "READING OUT", "WRITING IN", "IGNORING", "GOING BACK", "GOING AHEAD", "WHILING", "LOOPING",
];
#[rustfmt::skip]
const OTHER_GERUNDS: &[&str] = &[
    "CALCULATING", "NEXTING", "STASHING", "RETRIEVING", "COMING FROM", "NEXTING FROM", "COMMENTS",
    "CREATING", "CREATION", "FORGETTING", "TRYING AGAIN",
];

impl Generator {
    /// A statement whose output no other has, which shows the order of turns.
    pub(super) fn mark(&mut self) -> String {
        self.extensions.marks += 1;
        format!("READ OUT #{}", self.extensions.marks)
    }

    pub(super) fn put_mark(&mut self) {
        let body = self.mark();
        self.put(body);
    }

    /// Like [`Self::put_dressed`], but it may also leave a choice behind.
    pub(super) fn put_adorned(&mut self, body: String) {
        self.put_dressed(body);
        if self.uses(Feature::Backtracking) && self.one_in(12) {
            self.add_maybe();
        }
    }

    /// Puts `MAYBE` in the last statement.
    pub(super) fn add_maybe(&mut self) {
        let prefix = self.pick(&["MAYBE ", "MAYBE DO ", "MAYBE DO ", "MAYBE PLEASE "]);
        if let Some(line) = self.lines.last_mut().filter(|line| !line.contains("MAYBE")) {
            *line = line.replacen("DO ", prefix, 1);
        }
    }

    /// A prefix and a suffix for a body, far more often than [`Self::put_dressed`] gives them.
    pub(super) fn modified(&mut self, body: &str) -> String {
        let negation = if self.one_in(4) { "NOT " } else { "" };
        let chance = if self.one_in(8) { "%50 " } else { "" };
        let marker = self.pick(&["", "", "", "", " ONCE", " AGAIN"]);
        format!("{negation}{chance}{body}{marker}")
    }

    /// A body that leaves the flow of control alone.
    pub(super) fn quiet_body(&mut self) -> String {
        let width = self.width();
        match self.random.u32(..18) {
            0 => self.mark(),
            1..=4 => format!("READ OUT {}", self.place_of(width)),
            5 => format!("WRITE IN {}", self.place_of(width)),
            6 => {
                let verb = self.pick(&["IGNORE", "REMEMBER"]);
                format!("{verb} {}", self.variable_list())
            }
            7 => self.abstention_of(HARMLESS_GERUNDS),
            8 => format!("STASH {}", self.variable_list()),
            9 => match self.random.u32(..4) {
                0 => "READ OUT ,1".into(),
                1 => format!(",2 <- #3 BY {}", self.computed_subscript()),
                _ => format!(",1 <- #{}", 2 * self.extensions.base + self.random.u8(..3)),
            },
            10 => format!("({}) NEXT", self.routine_in_base()),
            _ => format!("{} <- {}", self.place_of(width), self.operand(width, 2)),
        }
    }

    /// A body that may send control anywhere, or fail.
    pub(super) fn stray_body(&mut self) -> String {
        let come_from = self.pick(&["COME FROM", "COME FROM", "NEXT FROM"]);
        match self.random.u32(..16) {
            0 => format!("{ANY_LABEL} NEXT"),
            1 => format!("RESUME {}", self.count()),
            2 | 3 => format!("FORGET {}", self.count()),
            4 | 5 if self.needs_threads() => format!("{come_from} {ANY_LABEL}"),
            4 | 5 => format!("{come_from} {UNCLAIMED_LABEL}"),
            6 => format!("{come_from} {}", self.computed_subscript()),
            7 => format!("{come_from} {}", self.pick(&["WRITING IN", "GOING BACK", "CREATION"])),
            8 => format!("{} {ANY_LABEL}", self.pick(&["ABSTAIN FROM", "REINSTATE"])),
            9 => self.abstention_of(OTHER_GERUNDS),
            10 => format!("RETRIEVE {}", self.variable_list()),
            11 => "GIVE UP".into(),
            12..=14 if self.needs_threads() => self.pick(&["GO BACK", "GO AHEAD"]).into(),
            _ => format!("{} <- {}", self.scalar(), self.operand(NARROW, 3)),
        }
    }

    pub(super) fn stray_statement(&mut self) {
        let body = self.stray_body();
        self.put_adorned(body);
    }

    fn count(&mut self) -> String {
        if self.one_in(3) { self.one_digit() } else { format!("#{}", self.pick(&[0, 1, 1, 1, 2])) }
    }

    fn abstention_of(&mut self, gerunds: &[&'static str]) -> String {
        let verb = match self.random.u32(..4) {
            0 => "ABSTAIN FROM".into(),
            1 => format!("ABSTAIN {} FROM", self.count()),
            _ => "REINSTATE".into(),
        };
        match self.unclaimed.last().copied() {
            Some(label) if self.random.bool() => format!("{verb} ({label})"),
            _ => format!("{verb} {}", self.pick(gerunds)),
        }
    }
}
