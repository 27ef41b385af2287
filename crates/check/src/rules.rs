//! Every difference in meaning between the dialects. No later stage asks which dialect it has.

use schrodie_runtime::{Numerals, Tape};
use schrodie_syntax::Dialect;

pub struct Rules {
    pub name: &'static str,
    pub max_label: u64,
    pub numerals: Numerals,
    /// The widest number that `WRITE IN` reads.
    pub input_width: u32,
    pub tape: Tape,
    /// Whether `RESUME` of 0, or of more than the stack holds, is an error.
    pub resumes_strictly: bool,
    /// Whether calls go to the library's entries that fail on overflow.
    pub uses_classic_entries: bool,
    /// Whether a wide constant may be stored in a `,` array that is only ever printed as text.
    pub truncates_tail_constants: bool,
    /// Whether a `NEXT` that nothing leads to may name a label that does not exist.
    pub forgives_dead_calls: bool,
    /// Whether `polite` statements of `all` are the right share.
    pub is_polite: fn(polite: usize, all: usize) -> bool,
    pub politeness_in_words: &'static str,
    pub mingle_width: fn(left: u32, right: u32) -> u32,
    /// `mask` is the right operand's value, if it is made only of constants.
    pub select_width: fn(left: u32, right: u32, mask: Option<u128>) -> u32,
}

const CLASSIC: Rules = Rules {
    name: "classic INTERCAL",
    max_label: 65535,
    numerals: Numerals::Roman,
    input_width: 32,
    tape: Tape::Program,
    resumes_strictly: true,
    uses_classic_entries: true,
    truncates_tail_constants: false,
    forgives_dead_calls: false,
    is_polite: |polite, all| all <= 2 || (3 * polite..=5 * polite).contains(&all),
    politeness_in_words: "from a fifth to a third",
    mingle_width: |_, _| 32,
    select_width: |_, right, _| right,
};

const SCHRODIE: Rules = Rules {
    name: "SCHRODIE",
    max_label: u64::MAX,
    numerals: Numerals::Arabic,
    input_width: 64,
    tape: Tape::ProgramWithoutNul,
    resumes_strictly: false,
    uses_classic_entries: false,
    truncates_tail_constants: true,
    forgives_dead_calls: true,
    is_polite: |polite, all| all <= 3 || (20..=34).contains(&(100 * polite / all)),
    politeness_in_words: "from 20% to 34%",
    mingle_width: |left, right| 2 * left.max(right),
    select_width: |left, right, mask| match mask {
        Some(mask) => (mask << (128 - left)).count_ones().next_power_of_two().clamp(16, 64),
        None => left.min(right).min(64),
    },
};

impl Rules {
    pub fn of(dialect: Dialect) -> &'static Self {
        match dialect {
            Dialect::Classic => &CLASSIC,
            Dialect::Schrodie => &SCHRODIE,
        }
    }
}
