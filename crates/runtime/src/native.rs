//! The boundary between compiled code and the [`Machine`].
//!
//! Compiled code is an [`Entry`]. It gets a block of words, laid out as [`state`] says, calls a
//! [`Service`] for whatever it does not do inline, and returns when the program ends or faults.

use crate::image::Reader;
use crate::{Failure, Io, Machine, Numerals, Settings, Stop, Turn, bits};
use alloc::vec;

/// Word indices in the state block.
pub mod state {
    pub(super) const SESSION: usize = 0;
    /// The address of the scalars' [`crate::Stash`]es, by variable index.
    pub const STASHES: usize = 1;
    /// The address of the NEXT stack, an array of 32-bit frame ids.
    pub const FRAMES: usize = 2;
    pub const FRAME_COUNT: usize = 3;
    /// One more than the index of the fault site that stopped the program, or 0.
    pub const FAULT_SITE: usize = 4;
    pub const FAULT_VALUE: usize = 5;
    /// The program's own slots start here. They are all 0 at first.
    pub const SLOTS: usize = 6;
}

pub type Entry = unsafe extern "C" fn(state: *mut u64);

/// The function that an executable's `main` calls, with `argc`, `argv`, the entry, and the address
/// and length of the image.
pub const MAIN_SYMBOL: &str = "schrodie_main";
/// The name of [`select`] in the runtime object.
pub const SELECT_SYMBOL: &str = "schrodie_select";

#[cfg_attr(standalone, unsafe(export_name = "schrodie_select"))]
pub extern "C" fn select(value: u64, mask: u64) -> u64 {
    bits::select(value, mask)
}

struct Session<'io> {
    machine: Machine<'io>,
    /// Why the last service failed.
    stop: Option<Stop>,
}

/// What a service returns, in two registers.
#[repr(C)]
struct Outcome {
    value: u64,
    failed: u64,
}

macro_rules! services {
    ($($variant:ident = fn $name:ident($machine:ident $(, $arg:ident)*) $body:block)*) => {
        /// A runtime function. It takes the state block and its operands, and returns a value and
        /// whether it failed. Variables are passed by index, and flags as 0 or 1.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Service { $($variant,)* }

        impl Service {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!($name),)* }
            }

            /// Its name in the runtime object.
            pub fn symbol(self) -> &'static str {
                match self { $(Self::$variant => concat!("schrodie_", stringify!($name)),)* }
            }

            pub fn arity(self) -> usize {
                match self { $(Self::$variant => [$(stringify!($arg)),*].len(),)* }
            }

            /// Its address in this process.
            pub fn address(self) -> *const u8 {
                match self { $(Self::$variant => $name as *const u8,)* }
            }
        }

        $(
            #[cfg_attr(standalone, unsafe(export_name = concat!("schrodie_", stringify!($name))))]
            unsafe extern "C" fn $name(block: *mut u64 $(, $arg: u64)*) -> Outcome {
                fn serve($machine: &mut Machine $(, $arg: u64)*) -> Result<u64, Stop> $body
                // SAFETY: compiled code passes the block that `execute` made, which points to a
                // session that outlives the run and is not borrowed elsewhere.
                let session = unsafe { &mut *(*block.add(state::SESSION) as *mut Session) };
                match serve(&mut session.machine $(, $arg)*) {
                    Ok(value) => Outcome { value, failed: 0 },
                    Err(stop) => {
                        session.stop = Some(stop);
                        Outcome { value: 0, failed: 1 }
                    }
                }
            }
        )*
    };
}

services! {
    Chance = fn chance(machine, percent) {
        Ok(machine.chance(percent as u8).into())
    }
    WriteNumber = fn write_number(machine, low, high, roman) {
        let numerals = if roman != 0 { Numerals::Roman } else { Numerals::Arabic };
        machine.write_number(u128::from(high) << 64 | u128::from(low), numerals).map(|()| 0)
    }
    ReadNumber = fn read_number(machine, width) {
        machine.read_number(width as u32)
    }
    WriteText = fn write_text(machine, array, skip_nul) {
        machine.write_text(array as usize, skip_nul != 0).map(|()| 0)
    }
    ReadText = fn read_text(machine, array, ignored) {
        machine.read_text(array as usize, ignored != 0).map(|()| 0)
    }
    AddExtent = fn add_extent(machine, extent) {
        machine.add_extent(extent).map(|()| 0)
    }
    Dimension = fn dimension(machine, array, ignored) {
        machine.dimension(array as usize, ignored != 0).map(|()| 0)
    }
    TurnArray = fn turn_array(machine, to, from, mirror, flip, ignored) {
        let turn = Turn { mirror: mirror != 0, flip: flip != 0 };
        machine.turn_array(to as usize, from as usize, turn, ignored != 0).map(|()| 0)
    }
    Elements = fn elements(machine, array) {
        Ok(machine.array_mut(array as usize).map_or(0, |array| array.address()))
    }
    Extent = fn extent(machine, array, rank, axis) {
        Ok(machine.extent(array as usize, rank as usize, axis as usize))
    }
    StashArray = fn stash_array(machine, array) {
        machine.stash_array(array as usize).map(|()| 0)
    }
    RetrieveArray = fn retrieve_array(machine, array, ignored) {
        machine.retrieve_array(array as usize, ignored != 0).map(|()| 0)
    }
    GrowStash = fn grow_stash(machine, scalar) {
        machine.grow_stash(scalar as usize).map(|()| 0)
    }
    FillBox = fn fill_box(machine, cat_box, value) {
        machine.fill_box(cat_box as usize, value);
        Ok(0)
    }
    Entangle = fn entangle(machine, first, second) {
        machine.entangle(first as usize, second as usize).map(|()| 0)
    }
    ReadBox = fn read_box(machine, cat_box) {
        Ok(machine.observe(cat_box as usize)?.unwrap_or(u64::MAX))
    }
    CatRemains = fn cat_remains(machine, cat_box) {
        Ok(machine.observe(cat_box as usize)?.is_some().into())
    }
}

impl Service {
    pub fn can_fail(self) -> bool {
        !matches!(self, Self::Chance | Self::Elements | Self::Extent | Self::FillBox)
    }
}

/// Runs compiled code to its end, and returns its run-time error if it has one.
///
/// # Safety
///
/// `entry` must be code that the compiler generated together with `image`.
pub unsafe fn execute(
    entry: Entry,
    image: &[u8],
    io: &mut dyn Io,
    settings: Settings,
) -> Option<Failure> {
    let mut image = Reader(image);
    let header = image.header();
    let mut session = Session { machine: Machine::new(header.variables, io, settings), stop: None };
    let mut frames = vec![0u32; header.frame_capacity as usize];
    let mut block = vec![0u64; state::SLOTS + header.slot_count as usize];
    block[state::STASHES] = session.machine.stashes.as_mut_ptr() as u64;
    block[state::FRAMES] = frames.as_mut_ptr() as u64;
    block[state::SESSION] = &raw mut session as u64;
    // SAFETY: the block is laid out as the code expects, and all that it points to is alive.
    unsafe { entry(block.as_mut_ptr()) };

    let site = block[state::FAULT_SITE].checked_sub(1)?;
    let tables = image.tables();
    let site = tables.sites[site as usize];
    let calls = tables.stack(&frames[..block[state::FRAME_COUNT] as usize], site);
    let locate = |index: u32| tables.locations[index as usize].clone();
    let stop = session.stop.take().unwrap_or_else(|| {
        let (value, at) = (block[state::FAULT_VALUE], site.location.map(locate));
        session.machine.explain(site.trap, value, at.as_ref(), calls.len())
    });
    Failure::new(stop, site.location, calls, locate)
}
