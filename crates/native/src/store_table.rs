//! A run of constant stores as data: its encoding, and the making of its stores.

use crate::image::{Reader, Writer};
use alloc::vec::Vec;
use schrodie_runtime::{Machine, Stop, Trap};

/// Elements that lie side by side.
pub struct Row<'a> {
    pub array: u32,
    /// The subscripts of the first.
    pub start: &'a [u32],
    /// Little-endian, at the width of the array.
    pub elements: Vec<u8>,
}

/// A store that may be the first to fail.
pub struct Suspect<'a> {
    pub array: u32,
    pub subscripts: &'a [u32],
    /// Its statement, in the fault tables.
    pub location: u32,
}

/// `suspects` are in the order of the program.
pub fn encode(rows: &[Row], suspects: &[Suspect]) -> Vec<u8> {
    let element = |out: &mut Writer, array, subscripts: &[u32]| {
        out.numbers([array]);
        out.list(subscripts, |out, &subscript| out.numbers([subscript]));
    };
    let mut encoded_suspects = Writer(Vec::new());
    encoded_suspects.list(suspects, |out, suspect| {
        out.numbers([suspect.location]);
        element(out, suspect.array, suspect.subscripts);
    });
    let mut out = Writer(Vec::new());
    out.bytes(&encoded_suspects.0);
    out.list(rows, |out, row| {
        element(out, row.array, row.start);
        out.bytes(&row.elements);
    });
    out.0
}

/// Makes the table's stores, which are all in range.
pub(crate) fn copy(table: &[u8], machine: &mut Machine) {
    let mut table = Reader(table);
    let _suspects = table.bytes();
    for _ in 0..table.number() {
        let array = machine.array_mut(table.number() as usize).expect("an element is in range");
        let mut index = 0;
        for axis in 0..table.number() as usize {
            index = index * array.extents()[axis] + u64::from(table.number() - 1);
        }
        array.copy_in(index as usize, table.bytes());
    }
}

/// The location and the error of the first store that is out of range. There must be one.
#[cold]
pub(crate) fn first_failure(table: &[u8], machine: &Machine) -> (u32, Stop) {
    let mut suspects = Reader(Reader(table).bytes());
    for _ in 0..suspects.number() {
        let location = suspects.number();
        let array = suspects.number();
        let rank = suspects.number() as usize;
        for axis in 0..rank {
            let subscript = suspects.number().into();
            if subscript > machine.extent(array as usize, rank, axis) {
                let trap = Trap::subscript(array, rank, axis);
                return (location, machine.explain(trap, subscript, None, 0));
            }
        }
    }
    unreachable!("the largest subscript of each axis is among the suspects")
}
