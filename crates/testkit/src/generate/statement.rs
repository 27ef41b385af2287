//! Single random statements.

use super::routines::{Family, labels};
use super::{ANY_LABEL, Generator, UNCLAIMED_LABEL};

const HARMLESS_GERUNDS: &[&str] =
    &["READING OUT", "WRITING IN", "IGNORING", "REMEMBERING", "ABSTAINING", "REINSTATING"];
#[rustfmt::skip]
const OTHER_GERUNDS: &[&str] = &[
    "CALCULATING", "NEXTING", "FORGETTING", "RESUMING", "STASHING", "RETRIEVING", "COMING FROM",
    "NEXTING FROM", "COMMENTS", "TRYING AGAIN",
];

impl Generator {
    /// A statement that leaves the flow of control alone.
    pub(super) fn simple_statement(&mut self) {
        let body = match self.random.u32(..24) {
            0..=3 => format!(
                "READ OUT {}",
                if self.is_schrodie && self.one_in(3) { self.expression(3) } else { self.scalar() }
            ),
            4 => format!("WRITE IN {}", self.place().0),
            5..=7 => format!("({}) NEXT", self.routine()),
            8 => format!(
                "{} {}",
                self.pick(&["IGNORE", "REMEMBER", "REMEMBER"]),
                self.variable_list()
            ),
            9 => self.abstention(HARMLESS_GERUNDS),
            10 => self.whole_array(),
            11 if self.is_schrodie => {
                format!("::{} <- :1 <- .3 <- {}", self.random.u8(1..3), self.fitting(16))
            }
            12 if self.has_boxes => format!("[]{} <- {}", self.random.u8(1..4), self.fitting(64)),
            _ => {
                let (place, width) = self.place();
                format!("{place} <- {}", self.fitting(width))
            }
        };
        self.put_dressed(body);
    }

    /// A statement that may send control anywhere, or fail.
    pub(super) fn tangle(&mut self) {
        let from = self.pick(&["COME FROM", "COME FROM", "NEXT FROM"]);
        let body = match self.random.u32(..20) {
            0..=2 => format!("{ANY_LABEL} NEXT"),
            3 | 4 => format!("RESUME {}", self.small_count()),
            5..=7 => format!("FORGET {}", self.small_count()),
            8 | 9 => format!("{from} {UNCLAIMED_LABEL}"),
            10 => format!("{from} {}~#31", self.scalar()),
            11 => format!(
                "{from} {}",
                self.pick(&["WRITING IN", "IGNORING + REMEMBERING", "STASHING"])
            ),
            12 | 13 => format!(
                "{} {ANY_LABEL}",
                self.pick(&["ABSTAIN FROM", "REINSTATE", "ABSTAIN .2~#3 FROM"])
            ),
            14 => self.abstention(OTHER_GERUNDS),
            15 => format!("RETRIEVE {}", self.variable_list()),
            16 => format!("({}) NEXT", self.pick(&["1001", "1021", "1999"])),
            17 if self.has_boxes => format!("⟨1|ψ⟩ {ANY_LABEL} ⟨2|ψ⟩ {ANY_LABEL} NEXT"),
            18 if self.has_boxes => "ENTANGLE []3 + []1".into(),
            18 => "FORGET #80".into(),
            _ => format!("STASH {}", self.variable_list()),
        };
        self.put_dressed(body);
    }

    fn routine(&mut self) -> &'static str {
        match self.random.u32(..8) {
            0 => self.pick(&labels(Family::Fallible)),
            1..=4 if self.is_schrodie => self.pick(&labels(Family::Named)),
            _ => self.pick(&labels(Family::Wrapping)),
        }
    }

    fn abstention(&mut self, gerunds: &[&'static str]) -> String {
        let verb = self.pick(&["ABSTAIN FROM", "REINSTATE", "REINSTATE", "ABSTAIN .1~#1 FROM"]);
        match self.unclaimed.last().copied() {
            Some(label) if !self.one_in(3) => format!("{verb} ({label})"),
            _ => format!("{verb} {}", self.pick(gerunds)),
        }
    }

    fn whole_array(&mut self) -> String {
        match self.random.u32(..6) {
            _ if self.is_wild() => format!("{} <- {}", self.pick(&[",1", ",2"]), self.fitting(16)),
            0 => "READ OUT ,1".into(),
            1 => "WRITE IN ;1".into(),
            2 if self.is_schrodie => {
                self.pick(&[",1 <- |,1", ",2 <- -,2", ";;1 <- |-;1", ";1 <- -,1"]).into()
            }
            3 => format!(",2 <- #3 BY '{}~#3'$#3", self.scalar()),
            _ => format!(",1 <- #{}", self.random.u8(3..9)),
        }
    }

    pub(super) fn variable_list(&mut self) -> String {
        let variable =
            |_| if self.one_in(6) { self.pick(&[",1", ",2", ";1"]).into() } else { self.scalar() };
        let mut variables: Vec<String> = (0..3).map(variable).collect();
        variables.truncate(self.random.usize(1..=3));
        variables.join(" + ")
    }
}
