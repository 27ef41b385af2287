//! The state of a running program, apart from its scalars and its control flow.
//!
//! Variables are addressed by their index in the list given to [`Machine::new`]. The caller keeps
//! the `IGNORE` flags, and passes `ignored` where one matters.

mod calls;
mod copies;
mod snapshot;
mod threads;

pub use snapshot::MachineSnapshot;
pub use threads::{Backtrack, Thread, Threads};

use crate::array::Spares;
use crate::explain::{empty_stash, shape, undimensioned};
use crate::memory::Budget;
use crate::random::Random;
use crate::store::{ArrayVariable, Store};
use crate::streams::Streams;
use crate::{
    Array, CFunction, ErrorCode, Fate, Io, Location, Numerals, Settings, Stash, Stop, Tape, Trap,
    Turn, Variable,
};
use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::mem;

/// What a stashed array costs even when it has no shape.
const STASHED_ARRAY_BYTES: u64 = 2 * size_of::<Option<Array>>() as u64;

const LONG_STASH: usize = 1024;

pub struct Machine<'io> {
    store: Box<Store>,
    world: World<'io>,
    /// The sizes of the array that is about to be made.
    pending_extents: Vec<u64>,
    /// The arguments of the C function that is about to be called.
    pending_arguments: Vec<u64>,
    /// Copies that are on their way to C or from it, each with the index of its variable.
    pending_arrays: Vec<(usize, Array)>,
}

/// What a run has only one of, whatever becomes of its variables.
struct World<'io> {
    streams: Streams<'io>,
    random: Random,
    budget: Budget,
    spares: Spares,
    imports: &'static [CFunction],
}

impl World<'_> {
    fn release(&mut self, array: Array) {
        array.release(&mut self.budget, &mut self.spares);
    }
}

impl<'io> Machine<'io> {
    pub fn new(names: Vec<Variable>, io: impl Io + 'io, settings: Settings) -> Self {
        let world = World {
            streams: Streams::new(Box::new(io), settings.numerals, settings.interface),
            random: Random::new(settings.seed),
            budget: Budget::new(settings.memory_limit).advising(settings.interface),
            spares: Spares::new(),
            imports: settings.imports,
        };
        Self {
            store: Box::new(Store::new(names)),
            world,
            pending_extents: Vec::new(),
            pending_arguments: Vec::new(),
            pending_arrays: Vec::new(),
        }
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.world.random.below(100) < percent.into()
    }

    pub fn write_number(&mut self, value: u128, numerals: Numerals) -> Result<(), Stop> {
        if self.store.has_boxes && value == u64::MAX.into() {
            let cause = "the value is all ones, which is VOID in a program with a box, \
                         and cannot be printed";
            return Err(Stop::new(ErrorCode::VoidPrinted, cause));
        }
        self.world.streams.write_number(value, numerals)
    }

    pub fn read_number(&mut self, width: u32) -> Result<u64, Stop> {
        self.world.streams.read_number(width)
    }

    /// [`Self::write_text`] for the commonest case, in which it cannot fail: one character on
    /// the program's tape, and room for it in the buffer. In any other it does nothing, and returns false.
    #[inline]
    pub fn write_character(&mut self, array: usize) -> bool {
        match self.store.only_element(array) {
            Some(&mut element) => self.world.streams.write_buffered_element(element),
            None => false,
        }
    }

    /// What [`Self::read_text`] would store in an array of one element, from the program's tape.
    pub fn read_element(&mut self) -> Result<u64, Stop> {
        self.world.streams.read_element()
    }

    pub fn write_text(&mut self, array: usize, tape: Tape) -> Result<(), Stop> {
        let text = as_row(self.store.names[array], &mut self.store.arrays[array], "text")?;
        self.world.streams.write_tape(text, tape)
    }

    pub fn read_text(&mut self, array: usize, tape: Tape, ignored: bool) -> Result<(), Stop> {
        let text = as_row(self.store.names[array], &mut self.store.arrays[array], "text")?;
        self.world.streams.read_tape(text, tape, ignored)
    }

    pub fn write_byte(&mut self, byte: u8) -> Result<(), Stop> {
        self.world.streams.write_byte(byte)
    }

    /// [`Self::write_byte`] if there is room in the buffer. Says whether there was.
    #[inline]
    pub fn write_buffered_byte(&mut self, byte: u8) -> bool {
        self.world.streams.write_buffered_byte(byte)
    }

    /// The next byte, or 256 at the end of the input.
    pub fn read_byte(&mut self) -> Result<u64, Stop> {
        self.world.streams.byte_or_end()
    }

    /// The same, but leaves the byte unread.
    pub fn peek_byte(&mut self) -> Result<u64, Stop> {
        self.world.streams.peek_byte_or_end()
    }

    /// The input that the machine has taken from its [`Io`], but that the program has yet to read.
    pub fn unread_input(&self) -> &[u8] {
        self.world.streams.input.unread()
    }

    /// For compiled code to read from. It is valid for as long as the machine does not move.
    pub fn input_address(&mut self) -> u64 {
        &raw mut self.world.streams.input as u64
    }

    /// Gives an array of the bundled library one element, outside the program's budget.
    pub fn make_buffer(&mut self, array: usize) -> Result<(), Stop> {
        if self.array(array).is_none() {
            let width = self.store.names[array].kind.width();
            let new = Array::new(&[1], width, &mut Budget::new(u64::MAX), &mut self.world.spares)?;
            self.store.arrays[array].current = Some(new);
            self.store.arrays[array].is_buffer = true;
        }
        Ok(())
    }

    #[inline]
    pub fn array(&self, array: usize) -> Option<&Array> {
        self.store.arrays[array].current.as_ref()
    }

    #[inline]
    pub fn array_mut(&mut self, array: usize) -> Option<&mut Array> {
        self.store.arrays[array].current.as_mut()
    }

    /// The extent of `axis` if the array has `rank` axes, and otherwise 0, which no subscript fits.
    #[inline]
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
        if !ignored {
            self.replace_array(array, None);
            let width = self.store.names[array].kind.width();
            let World { budget, spares, .. } = &mut self.world;
            let new = Array::new(&self.pending_extents, width, budget, spares)
                .inspect_err(|_| self.pending_extents.clear())?;
            self.store.arrays[array].current = Some(new);
        }
        self.pending_extents.clear();
        Ok(())
    }

    #[inline(always)]
    fn replace_array(&mut self, array: usize, new: Option<Array>) {
        if let Some(old) = mem::replace(&mut self.store.arrays[array].current, new) {
            self.world.release(old);
        }
    }

    pub fn turn_array(
        &mut self,
        to: usize,
        from: usize,
        turn: Turn,
        ignored: bool,
    ) -> Result<(), Stop> {
        let name = self.store.names[from];
        let kind = self.store.names[to].kind;
        let source = self.array(from).ok_or_else(|| undimensioned(name))?;
        let extents = source.extents().to_vec();
        if extents.len() > 2 {
            let cause =
                format!("{name} has size {}; only one or two axes can turn", shape(&extents));
            return Err(Stop::new(ErrorCode::Hypercube, cause));
        }
        if let Some(wide) = source.turned(turn).find(|&value| value > kind.max_value()) {
            return Err(self.store.too_wide(to, wide));
        }
        if !ignored {
            let World { budget, spares, .. } = &mut self.world;
            let mut new = Array::new(&extents, kind.width(), budget, spares)?;
            let turned = self.array(from).into_iter().flat_map(|source| source.turned(turn));
            for (index, value) in turned.enumerate() {
                new.set(index, value);
            }
            self.replace_array(to, Some(new));
        }
        Ok(())
    }

    pub fn stashed_arrays(&self, array: usize) -> &[Option<Array>] {
        &self.store.arrays[array].stash
    }

    pub fn stash_array(&mut self, array: usize) -> Result<(), Stop> {
        let ArrayVariable { current, stash, .. } = &mut self.store.arrays[array];
        let World { budget, spares, .. } = &mut self.world;
        budget.charge(STASHED_ARRAY_BYTES)?;
        if stash.len() == stash.capacity() {
            stash.try_reserve(1).map_err(|_| budget.exhausted())?;
            // Doubling a long stash may have taken the headroom.
            if stash.len() >= LONG_STASH {
                budget.ask_again();
            }
        }
        match current {
            Some(array) => stash.push(Some(array.duplicate(budget, spares)?)),
            None => stash.push(None),
        }
        Ok(())
    }

    pub fn retrieve_array(&mut self, array: usize, ignored: bool) -> Result<(), Stop> {
        let popped = self.store.arrays[array].stash.pop();
        let popped = popped.ok_or_else(|| empty_stash(self.store.names[array]))?;
        self.world.budget.refund(STASHED_ARRAY_BYTES);
        if !ignored {
            self.replace_array(array, popped);
        } else if let Some(discarded) = popped {
            self.world.release(discarded);
        }
        Ok(())
    }

    pub fn stashed_scalars(&self, scalar: usize) -> &[u64] {
        self.store.stashes[scalar].entries()
    }

    pub fn stash_scalar(&mut self, scalar: usize, value: u64) -> Result<(), Stop> {
        self.store.stashes[scalar].push(value, &mut self.world.budget)
    }

    pub fn retrieve_scalar(&mut self, scalar: usize) -> Result<u64, Stop> {
        self.store.stashes[scalar].pop().ok_or_else(|| empty_stash(self.store.names[scalar]))
    }

    /// The scalars' stashes, which compiled code pushes and pops by itself.
    pub fn stashes_mut(&mut self) -> &mut [Stash] {
        &mut self.store.stashes
    }

    pub fn grow_stash(&mut self, scalar: usize) -> Result<(), Stop> {
        self.store.stashes[scalar].grow(&mut self.world.budget)
    }

    pub fn fill_box(&mut self, cat_box: usize, value: u64) {
        self.store.cats.fill(cat_box, value);
    }

    /// The value and fate of a cat, without observing it. `None` if the box was never filled.
    pub fn peek_box(&self, cat_box: usize) -> Option<(u64, Fate)> {
        self.store.cats.peek(cat_box)
    }

    fn cat(&self, cat_box: usize) -> Result<(u64, Fate), Stop> {
        self.peek_box(cat_box).ok_or_else(|| {
            let name = self.store.names[cat_box];
            let cause = format!("{name} has no cat yet; fill it first, as in `DO {name} <- #1`");
            Stop::new(ErrorCode::BadVariable, cause)
        })
    }

    pub fn entangle(&mut self, first: usize, second: usize) -> Result<(), Stop> {
        let group = |cat_box| match self.cat(cat_box)? {
            (_, Fate::Unobserved { group }) => Ok(group),
            _ => {
                let cause =
                    format!("the cat in {} has been observed already", self.store.names[cat_box]);
                Err(Stop::new(ErrorCode::ObservedCat, cause))
            }
        };
        let front = group(first)?;
        let back = group(second)?;
        self.store.cats.merge(front, back);
        Ok(())
    }

    /// Observes a cat, and gives its value if it remains.
    pub fn observe(&mut self, cat_box: usize) -> Result<Option<u64>, Stop> {
        if let (_, Fate::Unobserved { group }) = self.cat(cat_box)? {
            self.store.cats.collapse(group, &mut self.world.random);
        }
        let (value, fate) = self.cat(cat_box)?;
        Ok((fate == Fate::Remains).then_some(value))
    }

    /// Puts a failed check into words. `at` is its statement, unless that is in the bundled
    /// library, and `depth` is the number of NEXT entries.
    pub fn explain(&self, trap: Trap, value: u64, at: Option<&Location>, depth: usize) -> Stop {
        self.store.explain(trap, value, at, depth, self.world.streams.interface)
    }
}

/// The array, if it has the one axis that its `purpose` needs.
fn as_row<'a>(
    name: Variable,
    array: &'a mut ArrayVariable,
    purpose: &str,
) -> Result<&'a mut Array, Stop> {
    let array = array.current.as_mut().ok_or_else(|| undimensioned(name))?;
    if array.extents().len() != 1 {
        let cause =
            format!("{name} has size {}, but {purpose} needs one axis", shape(array.extents()));
        return Err(Stop::new(ErrorCode::BadSubscript, cause));
    }
    Ok(array)
}
