//! Arrays, stored row by row at the width of their elements.

use crate::Stop;
use crate::bits::low_ones;
use crate::memory::Budget;
use alloc::alloc::{Layout, alloc_zeroed};
use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use core::slice;

#[derive(Clone, Debug, PartialEq, Eq)]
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

/// Small arrays that are no longer in use, by their number of words. A routine that stashes, sizes
/// and retrieves an array would otherwise spend most of its time in the allocator.
pub(crate) struct Spares([Vec<Array>; Self::MAX_WORDS + 1]);

impl Spares {
    // Spares are not charged to the budget, so they must be few and small.
    const MAX_WORDS: usize = 32;
    const MAX_RANK: usize = 4;
    const MAX_OF_ONE_SIZE: usize = 32;

    pub fn new() -> Self {
        Self([const { Vec::new() }; Self::MAX_WORDS + 1])
    }

    #[inline]
    fn take(&mut self, word_count: usize) -> Option<Array> {
        self.0.get_mut(word_count)?.pop()
    }

    #[inline]
    fn offer(&mut self, array: Array) {
        if let Some(list) = self.0.get_mut(array.words.len())
            && list.len() < Self::MAX_OF_ONE_SIZE
            && array.extents.len() <= Self::MAX_RANK
        {
            list.push(array);
        }
    }
}

const _: () = assert!(cfg!(target_endian = "little"), "elements are also addressed as bytes");

impl Array {
    /// A zeroed array, charged to `budget`.
    #[inline]
    pub(crate) fn new(
        extents: &[u64],
        width: u32,
        budget: &mut Budget,
        spares: &mut Spares,
    ) -> Result<Self, Stop> {
        let length = extents.iter().fold(1, |product: u64, &e| product.saturating_mul(e));
        let word_count = (u128::from(length) * u128::from(width)).div_ceil(64) as u64;
        budget.charge(Self::cost(word_count, extents.len()))?;
        let word_count = usize::try_from(word_count).map_err(|_| budget.exhausted())?;
        let length = usize::try_from(length).map_err(|_| budget.exhausted())?;
        let Some(mut array) = spares.take(word_count) else {
            return Self::allocate(extents, length, width, word_count, budget);
        };
        array.reshape(extents, length, width);
        array.words.fill(0);
        Ok(array)
    }

    #[inline(never)]
    fn allocate(
        extents: &[u64],
        length: usize,
        width: u32,
        word_count: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let words = zeroed_words(word_count).ok_or_else(|| budget.exhausted())?;
        Ok(Self { extents: extents.to_vec(), length, width, words })
    }

    #[inline]
    fn reshape(&mut self, extents: &[u64], length: usize, width: u32) {
        match (&mut self.extents[..], extents) {
            // The usual case is not worth a call to `memcpy`.
            ([old], &[new]) => *old = new,
            _ => extents.clone_into(&mut self.extents),
        }
        self.length = length;
        self.width = width;
    }

    /// Counts the bookkeeping too, so that a stash of tiny arrays cannot dodge the limit.
    fn cost(word_count: u64, rank: usize) -> u64 {
        word_count.saturating_add(rank as u64 + 8).saturating_mul(8)
    }

    #[inline]
    pub(crate) fn release(self, budget: &mut Budget, spares: &mut Spares) {
        budget.refund(Self::cost(self.words.len() as u64, self.extents.len()));
        spares.offer(self);
    }

    #[inline]
    pub(crate) fn duplicate(&self, budget: &mut Budget, spares: &mut Spares) -> Result<Self, Stop> {
        let word_count = self.words.len();
        budget.charge(Self::cost(word_count as u64, self.extents.len()))?;
        let mut copy = match spares.take(word_count) {
            Some(spare) => spare,
            None => Self::allocate(&self.extents, self.length, self.width, word_count, budget)?,
        };
        copy.reshape(&self.extents, self.length, self.width);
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

    /// The element, if there is one axis of size 1. It has the whole word to itself.
    #[inline]
    pub(crate) fn only_element(&mut self) -> Option<&mut u64> {
        if self.length == 1 && self.extents.len() == 1 { self.words.first_mut() } else { None }
    }

    pub fn element_bytes(&self) -> usize {
        self.width as usize / 8
    }

    /// The elements, little-endian.
    pub fn bytes(&self) -> &[u8] {
        let count = self.length * self.element_bytes();
        // SAFETY: the elements lie within the words, and any word is valid as bytes.
        unsafe { slice::from_raw_parts(self.words.as_ptr().cast(), count) }
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        let count = self.length * self.element_bytes();
        // SAFETY: the elements lie within the words, and any bytes are valid as a word.
        unsafe { slice::from_raw_parts_mut(self.words.as_mut_ptr().cast(), count) }
    }

    /// Overwrites the elements from `index` on, which exist, with little-endian ones.
    pub fn copy_in(&mut self, index: usize, elements: &[u8]) {
        let start = index * self.element_bytes();
        self.bytes_mut()[start..][..elements.len()].copy_from_slice(elements);
    }

    fn position(&self, index: usize) -> (usize, u32) {
        // Counted in bits, the elements can outnumber a 32-bit address.
        let bit = index as u64 * u64::from(self.width);
        ((bit / 64) as usize, (bit % 64) as u32)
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
