//! The machine's part in calls to C, and from it.

use super::{Machine, World, as_row};
use crate::{Array, ErrorCode, Io, Stop};
use alloc::boxed::Box;
use alloc::format;
use core::mem;

impl<'io> Machine<'io> {
    pub fn add_argument(&mut self, value: u64) {
        self.pending_arguments.push(value);
    }

    /// C may change the elements, so it gets a copy of an array that is `ignored`.
    pub fn add_array_argument(&mut self, array: usize, ignored: bool) -> Result<(), Stop> {
        let mut row =
            as_row(self.store.names[array], &mut self.store.arrays[array], "a C function")?;
        if ignored {
            let copy = row.duplicate(&mut self.world.budget, &mut self.world.spares)?;
            row = &mut self.pending_arrays.push_mut((array, copy)).1;
        }
        self.pending_arguments.extend([row.address(), row.length() as u64]);
        Ok(())
    }

    /// Readies the standard streams for C code that is about to run.
    pub fn lend_streams(&mut self) -> Result<(), Stop> {
        self.world.streams.lend()
    }

    /// Puts other streams in place of those that it was made with, before it has used any.
    pub fn redirect(&mut self, io: impl Io + 'io) {
        self.world.streams.redirect(Box::new(io));
    }

    /// Fails unless the value fits in the variable.
    pub fn check_fit(&self, variable: usize, value: u64) -> Result<(), Stop> {
        if value > self.store.names[variable].kind.max_value() {
            return Err(self.store.too_wide(variable, value));
        }
        Ok(())
    }

    /// Calls an import with the arguments that have been added.
    pub fn call_c(&mut self, import: usize) -> Result<u64, Stop> {
        let Some(function) = self.world.imports.get(import) else {
            return Err(Stop::new(ErrorCode::NotCovered, "C cannot be called from here"));
        };
        self.lend_streams()?;
        let result = function.call(&self.pending_arguments);
        self.drop_pending();
        self.world.streams.reclaim()?;
        Ok(result)
    }

    /// Copies a caller's little-endian elements, for [`Self::assign_arrays`]. `elements` is asked for
    /// them only once there is room.
    pub fn copy_array<'a>(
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
        self.pending_arrays.push((array, new));
        Ok(())
    }

    /// Gives the arrays their copies. None may lose its old elements before all have been copied, since
    /// a caller may pass one array's result as the operand of another.
    pub fn assign_arrays(&mut self) {
        let mut copies = mem::take(&mut self.pending_arrays);
        for (array, copy) in copies.drain(..) {
            self.replace_array(array, Some(copy));
        }
        self.pending_arrays = copies;
    }

    /// Fails unless the array has the one axis that a caller in C expects of a result.
    pub fn check_result(&mut self, array: usize) -> Result<(), Stop> {
        as_row(self.store.names[array], &mut self.store.arrays[array], "a result for C").map(drop)
    }

    /// Drops what has been gathered for a statement, which has ended or failed.
    pub fn drop_pending(&mut self) {
        while let Some((_, copy)) = self.pending_arrays.pop() {
            self.world.release(copy);
        }
        self.pending_extents.clear();
        self.pending_arguments.clear();
    }
}
