//! A list whose items keep their numbers when older ones are dropped.

use std::collections::VecDeque;

pub(crate) struct Log<T> {
    first: u64,
    items: VecDeque<T>,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { first: 0, items: VecDeque::new() }
    }
}

impl<T> Log<T> {
    pub fn first(&self) -> u64 {
        self.first
    }

    /// The number that the next item will have.
    pub fn end(&self) -> u64 {
        self.first + self.items.len() as u64
    }

    pub fn get(&self, number: u64) -> Option<&T> {
        self.items.get((number - self.first) as usize)
    }

    pub fn from(&self, number: u64) -> impl Iterator<Item = &T> {
        self.items.range((number - self.first) as usize..)
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        self.items.extend(items);
    }

    pub fn drop_before(&mut self, number: u64) -> impl Iterator<Item = T> {
        let count = number.saturating_sub(self.first);
        self.first += count;
        self.items.drain(..count as usize)
    }

    pub fn drop_from(&mut self, number: u64) -> impl Iterator<Item = T> {
        self.items.drain((number - self.first) as usize..)
    }
}
