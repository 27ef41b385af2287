//! The machine's part in calls to C, and from it.

use super::{Machine, World, as_row};
use crate::{Array, ErrorCode, Stop};
use alloc::format;

impl Machine<'_> {
    pub fn add_argument(&mut self, value: u64) {
        self.pending_arguments.push(value);
    }

    pub fn add_array_argument(&mut self, array: usize) -> Result<(), Stop> {
        let row = as_row(self.store.names[array], &mut self.store.arrays[array], "a C function")?;
        self.pending_arguments.extend([row.address(), row.length() as u64]);
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Stop> {
        self.world.streams.flush()
    }

    /// Calls an import with the arguments that have been added.
    pub fn call_c(&mut self, import: usize) -> Result<u64, Stop> {
        let Some(function) = self.world.imports.get(import) else {
            return Err(Stop::new(ErrorCode::NotCovered, "C cannot be called from here"));
        };
        self.flush()?;
        let result = function.call(&self.pending_arguments);
        self.pending_arguments.clear();
        Ok(result)
    }

    /// Gives an array one axis, and a caller's little-endian elements. `elements` is asked for them
    /// only once there is room, and before the old ones go, since they may be the same.
    pub fn take_array<'a>(
        &mut self,
        array: usize,
        length: u64,
        elements: impl FnOnce(usize) -> &'a [u8],
    ) -> Result<(), Stop> {
        let name = self.store.names[array];
        if length == 0 {
            let cause =
                format!("the caller gave no elements for {name}, but it needs at least one");
            return Err(Stop::new(ErrorCode::ZeroDimension, cause));
        }
        let World { budget, spares, .. } = &mut self.world;
        let mut new = Array::new(&[length], name.kind.width(), budget, spares)?;
        new.copy_in(0, elements(new.bytes().len()));
        self.replace_array(array, Some(new));
        Ok(())
    }

    /// Drops what a statement that failed has left half done, so that another can run.
    pub fn abandon_statement(&mut self) {
        self.pending_extents.clear();
        self.pending_arguments.clear();
    }
}
