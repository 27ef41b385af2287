//! Sets of variables that have one size however large the program is.
//!
//! The most used variables have a bit each, and any others share the last. So the summaries take
//! linear time, and are less exact only in a program with hundreds of variables.

use crate::survey::Survey;
use cranelift_entity::SecondaryMap;
use schrodie_check::{Program, VariableId};
use std::cmp::Reverse;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

const WORDS: usize = 8;
const SHARED_BIT: u16 = WORDS as u16 * 64 - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VariableSet([u64; WORDS]);

/// Which bit each variable has.
pub struct Variables {
    bits: SecondaryMap<VariableId, u16>,
    by_bit: Vec<VariableId>,
    /// Those that a store surely sets.
    reliable: VariableSet,
    overloaded: VariableSet,
}

impl Variables {
    pub(crate) fn of(program: &Program, survey: &Survey) -> Self {
        let mut by_bit: Vec<VariableId> = program.shared_variables.values().copied().collect();
        by_bit.sort_by_key(|&id| program.variables[id]);
        if by_bit.len() > usize::from(SHARED_BIT) {
            let mut uses: SecondaryMap<VariableId, u32> = SecondaryMap::new();
            for id in program.user_statements() {
                survey.uses(program, id, &mut |variable, _| uses[variable] += 1);
            }
            by_bit.sort_by_key(|&id| Reverse(uses[id]));
            by_bit.truncate(SHARED_BIT.into());
            by_bit.sort_by_key(|&id| program.variables[id]);
        }
        let mut variables = Self {
            bits: SecondaryMap::with_default(SHARED_BIT),
            by_bit,
            reliable: VariableSet::default(),
            overloaded: VariableSet::default(),
        };
        for (bit, &variable) in (0..).zip(&variables.by_bit) {
            variables.bits[variable] = bit;
            variables.reliable.set(bit, survey.is_reliable(variable));
        }
        variables.overloaded = variables.set_of(survey.overloaded.iter());
        variables
    }

    pub fn set_of(&self, variables: impl IntoIterator<Item = VariableId>) -> VariableSet {
        let mut set = VariableSet::default();
        for variable in variables {
            set.set(self.bits[variable], true);
        }
        set
    }

    /// May be true of a variable that shares its bit.
    pub fn contains(&self, set: VariableSet, variable: VariableId) -> bool {
        set.get(self.bits[variable])
    }

    /// The members that have a bit of their own, in the order of their names.
    pub fn members(&self, set: VariableSet) -> impl Iterator<Item = VariableId> {
        set.bits().filter_map(|bit| self.by_bit.get(usize::from(bit)).copied())
    }

    /// Whether the set may have more than its [`Self::members`].
    pub fn has_others(&self, set: VariableSet) -> bool {
        set.get(SHARED_BIT)
    }

    /// Whether it has a bit of its own, and is never ignored or overloaded. Only then do the
    /// summaries know when it is set.
    pub fn is_exact(&self, variable: VariableId) -> bool {
        self.contains(self.reliable, variable)
    }

    /// What a use of the variable may really use.
    pub(crate) fn aliases(&self, variable: VariableId) -> VariableSet {
        let own = self.set_of([variable]);
        if (own & self.overloaded).is_empty() { own } else { self.overloaded }
    }
}

impl VariableSet {
    pub const CAPACITY: usize = WORDS * 64;

    /// The places of its members, in order.
    pub fn bits(self) -> impl Iterator<Item = u16> {
        (0..).step_by(64).zip(self.0).flat_map(|(base, word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| base + rest.trailing_zeros() as u16)
        })
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn get(self, bit: u16) -> bool {
        self.0[usize::from(bit / 64)] >> (bit % 64) & 1 == 1
    }

    pub fn set(&mut self, bit: u16, value: bool) {
        let word = &mut self.0[usize::from(bit / 64)];
        *word = *word & !(1 << (bit % 64)) | u64::from(value) << (bit % 64);
    }
}

impl BitOr for VariableSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl BitOrAssign for VariableSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for VariableSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl Not for VariableSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
