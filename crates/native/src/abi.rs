//! The boundary between compiled code and the [`Machine`].
//!
//! Compiled code is an [`EntryPoint`]. It gets a block of words, laid out as [`state`] says, calls
//! [`crate::services`] for whatever it does not do inline, and returns when the program ends or faults.

use crate::image::{Constants, Reader};
use alloc::vec;
use alloc::vec::Vec;
use schrodie_runtime::{Failure, Io, Machine, Settings, StashWindow, Stop};

/// Word indices in the state block.
pub mod state {
    pub(crate) const SESSION: usize = 0;
    pub const FRAME_COUNT: usize = 1;
    /// One more than the index of the fault site that stopped the program, or 0.
    pub const FAULT_SITE: usize = 2;
    pub const FAULT_VALUE: usize = 3;
    /// 1 once a service has failed. Compiled code tests it after each that can.
    pub const SERVICE_FAILED: usize = 4;
    /// The address of the lookup tables.
    pub const LOOKUPS: usize = 5;
    /// The program's own slots start here. They are all 0 at first. [`super::Shape`] places the rest.
    pub const SLOTS: usize = 6;
}

/// Word indices of what follows the slots in the state block.
#[derive(Clone, Copy)]
pub struct Shape {
    pub slots: usize,
    pub variables: usize,
}

impl Shape {
    /// A variable's [`StashWindow`].
    pub fn stash(self, variable: usize) -> usize {
        state::SLOTS + self.slots + variable * (size_of::<StashWindow>() / 8)
    }

    /// The NEXT stack, a frame id in each word.
    pub fn frames(self) -> usize {
        self.stash(self.variables)
    }
}

pub type EntryPoint = unsafe extern "C" fn(state: *mut u64);

/// The function that an executable's `main` calls, with `argc`, `argv`, the entry, and the address
/// and length of the image.
pub const MAIN_SYMBOL: &str = "schrodie_main";

/// What the services work on, for the length of one run.
pub(crate) struct Session<'io> {
    pub machine: Machine<'io>,
    /// Why the last service failed.
    pub stop: Option<Stop>,
    /// The location that it blames, if that is not its site's.
    pub culprit: Option<u32>,
    pub store_tables: Vec<&'io [u8]>,
}

/// Runs compiled code to its end, and returns its run-time error if it has one.
///
/// # Safety
///
/// `entry` must be code that the compiler generated together with `image`.
pub unsafe fn execute(
    entry: EntryPoint,
    image: &[u8],
    io: &mut dyn Io,
    settings: Settings,
) -> Option<Failure> {
    let mut image = Reader(image);
    let header = image.header();
    let shape = Shape { slots: header.slot_count as usize, variables: header.variables.len() };
    let Constants { lookups, store_tables } = image.constants();
    let machine = Machine::new(header.variables, io, settings);
    let mut session = Session { machine, stop: None, culprit: None, store_tables };
    let mut block = vec![0u64; shape.frames() + header.frame_capacity as usize];
    for (variable, stash) in session.machine.stashes_mut().iter_mut().enumerate() {
        let words = &mut block[shape.stash(variable)..shape.stash(variable + 1)];
        // SAFETY: these words have the size and the alignment of a window.
        unsafe { words.as_mut_ptr().cast::<StashWindow>().write(stash.window()) };
    }
    block[state::LOOKUPS] = lookups.as_ptr() as u64;
    block[state::SESSION] = &raw mut session as u64;
    // SAFETY: the block is laid out as the code expects, and all that it points to is alive.
    unsafe { entry(block.as_mut_ptr()) };

    let site = block[state::FAULT_SITE].checked_sub(1)?;
    let tables = image.tables();
    let site = tables.sites[site as usize];
    let calls = tables.stack(&block[shape.frames()..][..block[state::FRAME_COUNT] as usize], site);
    let locate = |index: u32| tables.locations[index as usize].clone();
    let stop = session.stop.take().unwrap_or_else(|| {
        let at = site.location.map(locate);
        session.machine.explain(site.trap, block[state::FAULT_VALUE], at.as_ref(), calls.len())
    });
    Failure::new(stop, session.culprit.or(site.location), calls, locate)
}
