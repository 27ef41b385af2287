//! What a program's variables hold, apart from its scalars.

use crate::cats::Cats;
use crate::{Array, Stash, Variable, VariableKind};
use alloc::vec::Vec;

/// It refers to nothing outside itself, so a copy is a snapshot. Everything is indexed by variable.
#[derive(Clone)]
pub(crate) struct Store {
    pub names: Vec<Variable>,
    /// All ones is `VOID` only in a program that has a box.
    pub has_boxes: bool,
    pub arrays: Vec<ArrayVariable>,
    pub stashes: Vec<Stash>,
    pub cats: Cats,
}

#[derive(Clone, Default)]
pub(crate) struct ArrayVariable {
    /// `None` until it is given a size.
    pub current: Option<Array>,
    pub stash: Vec<Option<Array>>,
    /// Whether it is the bundled library's, and so outside the budget.
    pub is_buffer: bool,
}

impl Store {
    pub fn new(names: Vec<Variable>) -> Self {
        Self {
            has_boxes: names.iter().any(|name| name.kind == VariableKind::CatBox),
            arrays: names.iter().map(|_| ArrayVariable::default()).collect(),
            stashes: names.iter().map(|_| Stash::new()).collect(),
            cats: Cats::new(names.len()),
            names,
        }
    }

    /// The element of an array that has one axis, of size 1.
    #[inline]
    pub fn only_element(&mut self, array: usize) -> Option<&mut u64> {
        self.arrays.get_mut(array)?.current.as_mut()?.only_element()
    }
}
