//! Arrays, stored row by row at the width of their elements.

use crate::Stop;
use crate::bits::low_ones;
use crate::memory::{Budget, exhausted};
use alloc::alloc::{Layout, alloc_zeroed};
use alloc::vec::Vec;

#[derive(Clone, Debug)]
pub struct Array {
    extents: Vec<u64>,
    length: usize,
    width: u32,
    /// The elements, packed from the low end of each word. Compiled code addresses them directly.
    words: Vec<u64>,
}

/// What a stack of `|` and `-` does to an array. Each undoes itself, so only parities matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    pub mirror: bool,
    pub flip: bool,
}

impl Array {
    /// A zeroed array, charged to `budget`.
    pub(crate) fn new(extents: Vec<u64>, width: u32, budget: &mut Budget) -> Result<Self, Stop> {
        let length = extents.iter().fold(1, |product: u64, &e| product.saturating_mul(e));
        let word_count = length.div_ceil(u64::from(64 / width));
        budget.charge(Self::cost(word_count, extents.len()))?;
        let words = zeroed_words(word_count as usize).ok_or_else(exhausted)?;
        Ok(Self { extents, length: length as usize, width, words })
    }

    /// Counts the bookkeeping too, so that a stash of tiny arrays cannot dodge the limit.
    fn cost(word_count: u64, rank: usize) -> u64 {
        word_count.saturating_add(rank as u64 + 8).saturating_mul(8)
    }

    pub(crate) fn release(self, budget: &mut Budget) {
        budget.refund(Self::cost(self.words.len() as u64, self.extents.len()));
    }

    pub(crate) fn duplicate(&self, budget: &mut Budget) -> Result<Self, Stop> {
        let mut copy = Self::new(self.extents.clone(), self.width, budget)?;
        copy.words.copy_from_slice(&self.words);
        Ok(copy)
    }

    pub fn extents(&self) -> &[u64] {
        &self.extents
    }

    /// The number of elements.
    pub fn length(&self) -> usize {
        self.length
    }

    /// Where the elements start.
    pub fn address(&mut self) -> u64 {
        self.words.as_mut_ptr() as u64
    }

    fn position(&self, index: usize) -> (usize, u32) {
        let bit = index * self.width as usize;
        (bit / 64, bit as u32 % 64)
    }

    pub fn get(&self, index: usize) -> u64 {
        let (word, shift) = self.position(index);
        self.words[word] >> shift & low_ones(self.width)
    }

    /// Stores a value that fits the element.
    pub fn set(&mut self, index: usize, value: u64) {
        let (word, shift) = self.position(index);
        self.words[word] = self.words[word] & !(low_ones(self.width) << shift) | value << shift;
    }

    /// The elements of this array of one or two axes, in order, once it has been turned.
    pub(crate) fn turned(&self, turn: Turn) -> impl Iterator<Item = u64> {
        let columns = self.extents[self.extents.len() - 1] as usize;
        let rows = self.length / columns;
        (0..self.length).map(move |index| {
            let row = index / columns;
            let column = index % columns;
            let row = if turn.flip { rows - 1 - row } else { row };
            let column = if turn.mirror { columns - 1 - column } else { column };
            let mut value = self.get(row * columns + column);
            if turn.mirror {
                value = value.reverse_bits() >> (64 - self.width);
            }
            if turn.mirror != turn.flip { value ^ low_ones(self.width) } else { value }
        })
    }
}

/// Like `vec![0; count]`, which leaves untouched pages unmapped, but survives a refusal.
fn zeroed_words(count: usize) -> Option<Vec<u64>> {
    let layout = Layout::array::<u64>(count).ok().filter(|_| count > 0)?;
    // SAFETY: the layout is not empty. The block comes from the global allocator with the layout
    // of `count` words, and all of them are initialized, to zero.
    unsafe {
        let block = alloc_zeroed(layout).cast::<u64>();
        (!block.is_null()).then(|| Vec::from_raw_parts(block, count, count))
    }
}
