//! The state of a running program, apart from its scalars and its control flow.
//!
//! Variables are addressed by their index in the list given to [`Machine::new`]. The caller keeps
//! the `IGNORE` flags, and passes `ignored` where one matters.

use crate::cats::Cats;
use crate::fault::{bad_subscript, empty_stash, shape, undimensioned};
use crate::memory::{Budget, exhausted};
use crate::random::Random;
use crate::streams::Streams;
use crate::{Array, ErrorCode, Fate, Io, Location, Numerals, Stash, Stop, Trap, TrapKind, Turn};
use crate::{Variable, VariableKind};
use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::mem;

/// What the environment decides about a run.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub seed: u64,
    /// The bytes that arrays and stashes may take.
    pub memory_limit: u64,
}

impl Settings {
    pub fn with_seed(seed: u64) -> Self {
        Self { seed, memory_limit: 2 << 30 }
    }
}

#[derive(Default)]
struct ArrayVariable {
    current: Option<Array>,
    stash: Vec<Option<Array>>,
}

/// What a stashed array costs even when it has no shape.
const STASHED_ARRAY_BYTES: u64 = 2 * size_of::<Option<Array>>() as u64;

pub struct Machine<'io> {
    names: Vec<Variable>,
    /// All ones is `VOID` only in a program that has a box.
    has_boxes: bool,
    arrays: Vec<ArrayVariable>,
    pub(crate) stashes: Vec<Stash>,
    pending_extents: Vec<u64>,
    cats: Cats,
    budget: Budget,
    random: Random,
    streams: Streams<'io>,
}

impl<'io> Machine<'io> {
    pub fn new(names: Vec<Variable>, io: impl Io + 'io, settings: Settings) -> Self {
        Self {
            has_boxes: names.iter().any(|name| name.kind == VariableKind::CatBox),
            arrays: names.iter().map(|_| ArrayVariable::default()).collect(),
            stashes: names.iter().map(|_| Stash::new()).collect(),
            pending_extents: Vec::new(),
            cats: Cats::new(names.len()),
            budget: Budget::new(settings.memory_limit),
            random: Random::new(settings.seed),
            streams: Streams::new(Box::new(io)),
            names,
        }
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.random.below(100) < percent.into()
    }

    pub fn write_number(&mut self, value: u128, numerals: Numerals) -> Result<(), Stop> {
        if self.has_boxes && value == u64::MAX.into() {
            let cause = "the value is VOID: a cat that did not remain cannot be printed";
            return Err(Stop::new(ErrorCode::VoidPrinted, cause));
        }
        self.streams.write_number(value, numerals)
    }

    pub fn read_number(&mut self, width: u32) -> Result<u64, Stop> {
        self.streams.read_number(width)
    }

    pub fn write_text(&mut self, array: usize, skip_nul: bool) -> Result<(), Stop> {
        let text = as_text(self.names[array], &mut self.arrays[array])?;
        self.streams.write_tape(text, skip_nul)
    }

    pub fn read_text(&mut self, array: usize, ignored: bool) -> Result<(), Stop> {
        let text = as_text(self.names[array], &mut self.arrays[array])?;
        for index in 0..text.length() {
            let element = self.streams.read_tape()?;
            if !ignored {
                text.set(index, element);
            }
        }
        Ok(())
    }

    pub fn array(&self, array: usize) -> Option<&Array> {
        self.arrays[array].current.as_ref()
    }

    pub fn array_mut(&mut self, array: usize) -> Option<&mut Array> {
        self.arrays[array].current.as_mut()
    }

    /// The extent of `axis` if the array has `rank` axes, and otherwise 0, which no subscript fits.
    pub fn extent(&self, array: usize, rank: usize, axis: usize) -> u64 {
        let extents = self.array(array).map(Array::extents);
        extents.filter(|extents| extents.len() == rank).map_or(0, |extents| extents[axis])
    }

    /// Adds an axis to the shape that the next [`Self::dimension`] gives.
    pub fn add_extent(&mut self, extent: u64) -> Result<(), Stop> {
        self.pending_extents.push(extent);
        if extent == 0 {
            let axis = self.pending_extents.len();
            let cause = format!("size {axis} is 0, but every axis needs at least one element");
            return Err(Stop::new(ErrorCode::ZeroDimension, cause));
        }
        Ok(())
    }

    pub fn dimension(&mut self, array: usize, ignored: bool) -> Result<(), Stop> {
        let extents = mem::take(&mut self.pending_extents);
        if !ignored {
            self.replace_array(array, None);
            let new = Array::new(extents, self.names[array].kind.width(), &mut self.budget)?;
            self.replace_array(array, Some(new));
        }
        Ok(())
    }

    fn replace_array(&mut self, array: usize, new: Option<Array>) {
        if let Some(old) = mem::replace(&mut self.arrays[array].current, new) {
            old.release(&mut self.budget);
        }
    }

    pub fn turn_array(
        &mut self,
        to: usize,
        from: usize,
        turn: Turn,
        ignored: bool,
    ) -> Result<(), Stop> {
        let (name, kind) = (self.names[from], self.names[to].kind);
        let source = self.array(from).ok_or_else(|| undimensioned(name))?;
        let extents = source.extents().to_vec();
        if extents.len() > 2 {
            let cause =
                format!("{name} has size {}; only one or two axes can turn", shape(&extents));
            return Err(Stop::new(ErrorCode::Hypercube, cause));
        }
        if let Some(wide) = source.turned(turn).find(|&value| value > kind.max_value()) {
            return Err(self.too_wide(to, wide));
        }
        if !ignored {
            let mut new = Array::new(extents, kind.width(), &mut self.budget)?;
            let turned = self.array(from).into_iter().flat_map(|source| source.turned(turn));
            turned.enumerate().for_each(|(index, value)| new.set(index, value));
            self.replace_array(to, Some(new));
        }
        Ok(())
    }

    pub fn stashed_arrays(&self, array: usize) -> &[Option<Array>] {
        &self.arrays[array].stash
    }

    pub fn stash_array(&mut self, array: usize) -> Result<(), Stop> {
        let ArrayVariable { current, stash } = &mut self.arrays[array];
        self.budget.charge(STASHED_ARRAY_BYTES)?;
        stash.try_reserve(1).map_err(|_| exhausted())?;
        stash.push(current.as_ref().map(|a| a.duplicate(&mut self.budget)).transpose()?);
        Ok(())
    }

    pub fn retrieve_array(&mut self, array: usize, ignored: bool) -> Result<(), Stop> {
        let popped = self.arrays[array].stash.pop();
        let popped = popped.ok_or_else(|| empty_stash(self.names[array]))?;
        self.budget.refund(STASHED_ARRAY_BYTES);
        if !ignored {
            self.replace_array(array, popped);
        } else if let Some(discarded) = popped {
            discarded.release(&mut self.budget);
        }
        Ok(())
    }

    pub fn stashed_scalars(&self, scalar: usize) -> &[u64] {
        self.stashes[scalar].entries()
    }

    pub fn stash_scalar(&mut self, scalar: usize, value: u64) -> Result<(), Stop> {
        self.stashes[scalar].push(value, &mut self.budget)
    }

    pub fn retrieve_scalar(&mut self, scalar: usize) -> Result<u64, Stop> {
        self.stashes[scalar].pop().ok_or_else(|| empty_stash(self.names[scalar]))
    }

    pub(crate) fn grow_stash(&mut self, scalar: usize) -> Result<(), Stop> {
        self.stashes[scalar].grow(&mut self.budget)
    }

    pub fn fill_box(&mut self, cat_box: usize, value: u64) {
        self.cats.fill(cat_box, value);
    }

    /// The value and fate of a cat, without observing it. `None` if the box was never filled.
    pub fn peek_box(&self, cat_box: usize) -> Option<(u64, Fate)> {
        self.cats.peek(cat_box)
    }

    fn cat(&self, cat_box: usize) -> Result<(u64, Fate), Stop> {
        self.peek_box(cat_box).ok_or_else(|| {
            let name = self.names[cat_box];
            let cause = format!("{name} has no cat yet; fill it first, as in `DO {name} <- #1`");
            Stop::new(ErrorCode::BadVariable, cause)
        })
    }

    pub fn entangle(&mut self, first: usize, second: usize) -> Result<(), Stop> {
        let group = |cat_box| match self.cat(cat_box)? {
            (_, Fate::Unobserved { group }) => Ok(group),
            _ => {
                let cause = format!("the cat in {} has been observed already", self.names[cat_box]);
                Err(Stop::new(ErrorCode::ObservedCat, cause))
            }
        };
        let (kept, absorbed) = (group(first)?, group(second)?);
        self.cats.merge(kept, absorbed);
        Ok(())
    }

    /// Observes a cat, and gives its value if it remains.
    pub fn observe(&mut self, cat_box: usize) -> Result<Option<u64>, Stop> {
        if let (_, Fate::Unobserved { group }) = self.cat(cat_box)? {
            self.cats.collapse(group, &mut self.random);
        }
        let (value, fate) = self.cat(cat_box)?;
        Ok((fate == Fate::Remains).then_some(value))
    }

    fn too_wide(&self, variable: usize, value: u64) -> Stop {
        let name = self.names[variable];
        let (width, max) = (name.kind.width(), name.kind.max_value());
        if self.has_boxes && value == u64::MAX {
            let cause = format!("the value is VOID, which needs 64 bits, but {name} holds {width}");
            return Stop::new(ErrorCode::VoidTooFat, cause);
        }
        let cause =
            format!("{value} does not fit in {name}, which holds {width} bits (up to {max})");
        Stop::new(ErrorCode::TooWide, cause)
    }

    /// Puts a failed check into words. `at` is its statement, unless that is in the bundled
    /// library, and `depth` is the number of NEXT entries.
    pub fn explain(&self, trap: Trap, value: u64, at: Option<&Location>, depth: usize) -> Stop {
        let variable = trap.variable as usize;
        let (code, cause) = match trap.kind {
            TrapKind::TooWide => return self.too_wide(variable, value),
            TrapKind::EmptyStash => return empty_stash(self.names[variable]),
            TrapKind::Subscript => {
                return bad_subscript(self.names[variable], self.array(variable), trap, value);
            }
            TrapKind::Unparsable | TrapKind::Service => match at {
                Some(at) => {
                    let cause = format!("this statement is not valid: {}", at.defect);
                    return Stop::with_message(ErrorCode::Unparsable, at.text.clone(), cause);
                }
                None => (ErrorCode::Unparsable, "this calls the library's overflow exit".into()),
            },
            TrapKind::LibraryOverflow => (
                ErrorCode::Unparsable,
                format!(
                    "the routine's result would be {value}, which does not fit in its variable"
                ),
            ),
            TrapKind::StackFull => (
                ErrorCode::StackFull,
                format!(
                    "the NEXT stack is full, at {depth} entries; is a FORGET or RESUME missing?"
                ),
            ),
            TrapKind::FarTooWide => (
                ErrorCode::TooWide,
                format!("a value of more than 64 bits does not fit in {}", self.names[variable]),
            ),
            TrapKind::MingleOperand => (
                ErrorCode::Overflow,
                format!("{value} cannot be mingled: in classic INTERCAL an operand ends at 65535"),
            ),
            TrapKind::SelectTooWide => {
                (ErrorCode::Overflow, "a select picked a value of more than 64 bits".into())
            }
            TrapKind::ComeFromClash => (
                ErrorCode::ComeFromClash,
                "two COME FROMs or NEXT FROMs fired together after this statement \
                 (threads are not covered)"
                    .into(),
            ),
            TrapKind::ResumeZero => {
                (ErrorCode::ResumeZero, "the count of a RESUME is 0, but must be at least 1".into())
            }
            TrapKind::ResumeTooDeep => (
                ErrorCode::ResumeTooDeep,
                format!("the count of a RESUME is {value}, but the NEXT stack holds {depth}"),
            ),
            TrapKind::FellOff => (
                ErrorCode::FellOff,
                "control ran past this last statement; a program ends with GIVE UP".into(),
            ),
        };
        Stop::new(code, cause)
    }
}

fn as_text(name: Variable, array: &mut ArrayVariable) -> Result<&mut Array, Stop> {
    let array = array.current.as_mut().ok_or_else(|| undimensioned(name))?;
    if array.extents().len() != 1 {
        let cause = format!("{name} has size {}, but text needs one axis", shape(array.extents()));
        return Err(Stop::new(ErrorCode::BadSubscript, cause));
    }
    Ok(array)
}
