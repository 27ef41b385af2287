//! The constant data that instructions refer to.

use crate::{StatementId, VariableId};

/// A function of eight adjacent bits of a word.
#[derive(Clone, PartialEq, Eq)]
pub struct Lookup {
    /// The position of the lowest of them.
    pub shift: u32,
    pub results: Box<[u64; Self::LENGTH]>,
}

impl Lookup {
    pub const BITS: u32 = 8;
    pub const LENGTH: usize = 1 << Self::BITS;
}

/// A statement that stores a constant, which fits, at constant subscripts, none of which is 0.
#[derive(Clone)]
pub struct ConstantStore {
    pub statement: StatementId,
    pub array: VariableId,
    pub subscripts: Vec<u32>,
    pub value: u64,
}

/// The stores that one call of `store_table` makes, in the order of the program.
#[derive(Clone, Default)]
pub struct StoreTable(pub Vec<ConstantStore>);

/// Elements that lie side by side along an array's last axis.
pub struct Row<'a> {
    pub array: VariableId,
    /// The subscripts of the first.
    pub start: &'a [u32],
    pub values: Vec<u64>,
}

impl StoreTable {
    /// What the stores leave behind, in as few rows as possible.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let mut stores: Vec<&ConstantStore> = self.0.iter().collect();
        // The sort is stable, so of two stores to one element the later stays the later.
        stores.sort_by_key(|&store| (store.array, &store.subscripts));
        let mut rows: Vec<Row> = Vec::new();
        for store in stores {
            if let Some(row) = rows.last_mut()
                && let Some(position) = row.position_of(store)
            {
                row.values.truncate(position);
                row.values.push(store.value);
            } else {
                rows.push(Row {
                    array: store.array,
                    start: &store.subscripts,
                    values: vec![store.value],
                });
            }
        }
        rows
    }
}

impl Row<'_> {
    /// Where the store's element is, if it is in this row or just past its end.
    fn position_of(&self, store: &ConstantStore) -> Option<usize> {
        let (first, own_axes) = self.start.split_last()?;
        let (column, other_axes) = store.subscripts.split_last()?;
        let position = column.checked_sub(*first)? as usize;
        let is_same_line = store.array == self.array && own_axes.iter().eq(other_axes);
        (is_same_line && position <= self.values.len()).then_some(position)
    }
}
