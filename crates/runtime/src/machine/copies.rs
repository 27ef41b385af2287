//! The copies of a program's variables that its threads and choices hold, by number.
//!
//! One copy at a time is *loaded* in the machine. A copy that nobody holds is emptied and used again,
//! so its fixed part stays charged to the budget. Whoever runs the program keeps the scalars.

use super::{Machine, STASHED_ARRAY_BYTES, World};
use crate::Stop;
use crate::store::Store;
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::mem;

/// What a copy costs for each variable. Every way of running must charge the same.
const BYTES_PER_VARIABLE: u64 = 256;

#[derive(Clone)]
pub(super) struct Copies {
    /// The loaded one has changed places with an empty store.
    #[expect(clippy::vec_box, reason = "a switch of threads swaps only the pointers")]
    stores: Vec<Box<Store>>,
    holders: Vec<usize>,
    free: Vec<usize>,
    loaded: usize,
    arrays: Vec<usize>,
    cost: u64,
}

impl Copies {
    /// The machine's own variables are copy 0.
    pub fn new(machine: &Machine) -> Self {
        let names = &machine.store.names;
        // Only what the source names counts: compiled code adds a variable numbered 0.
        let named = names.iter().filter(|name| name.number > 0).count();
        Self {
            stores: vec![Box::new(Store::new(Vec::new()))],
            holders: vec![1],
            free: Vec::new(),
            loaded: 0,
            arrays: (0..names.len()).filter(|&index| names[index].kind.is_array()).collect(),
            cost: BYTES_PER_VARIABLE * named as u64,
        }
    }

    #[inline]
    pub fn load(&mut self, machine: &mut Machine, copy: usize) {
        if copy != self.loaded {
            mem::swap(&mut machine.store, &mut self.stores[self.loaded]);
            mem::swap(&mut machine.store, &mut self.stores[copy]);
            self.loaded = copy;
        }
    }

    pub fn share(&mut self, copy: usize) {
        self.holders[copy] += 1;
    }

    /// Copies the loaded variables.
    pub fn duplicate(&mut self, machine: &mut Machine) -> Result<usize, Stop> {
        let Machine { store: from, world: World { budget, spares, .. }, .. } = machine;
        let copy = match self.free.pop() {
            Some(copy) => copy,
            None => {
                budget.charge(self.cost)?;
                self.stores.push(Box::new(Store::new(from.names.clone())));
                self.holders.push(0);
                self.stores.len() - 1
            }
        };
        self.holders[copy] = 1;
        let to = &mut *self.stores[copy];
        for &array in self.arrays.iter().filter(|&&array| !from.arrays[array].is_buffer) {
            let (from, to) = (&from.arrays[array], &mut to.arrays[array]);
            budget.charge(STASHED_ARRAY_BYTES * from.stash.len() as u64)?;
            let mut duplicate = |array: &Option<crate::Array>| {
                array.as_ref().map(|array| array.duplicate(budget, spares)).transpose()
            };
            to.current = duplicate(&from.current)?;
            for stashed in &from.stash {
                to.stash.push(duplicate(stashed)?);
            }
        }
        for (from, to) in from.stashes.iter().zip(&mut to.stashes) {
            for &entry in from.entries() {
                to.push(entry, budget)?;
            }
        }
        if from.has_boxes {
            to.cats.clone_from(&from.cats);
        }
        Ok(copy)
    }

    pub fn release(&mut self, machine: &mut Machine, copy: usize) {
        self.holders[copy] -= 1;
        if self.holders[copy] > 0 {
            return;
        }
        let Machine { store, world, .. } = machine;
        let store = if copy == self.loaded { store } else { &mut self.stores[copy] };
        for &array in &self.arrays {
            let variable = &mut store.arrays[array];
            world.budget.refund(STASHED_ARRAY_BYTES * variable.stash.len() as u64);
            if let Some(array) = variable.current.take_if(|_| !variable.is_buffer) {
                world.release(array);
            }
            while let Some(stashed) = variable.stash.pop() {
                if let Some(array) = stashed {
                    world.release(array);
                }
            }
        }
        for stash in &mut store.stashes {
            stash.clear();
        }
        self.free.push(copy);
    }
}
