//! The C functions that a program imports.

/// The most arguments that one takes. An array counts as two: its address and its length.
pub const MAX_C_ARGUMENTS: usize = 8;

type Words = extern "C" fn(u64, u64, u64, u64, u64, u64, u64, u64) -> u64;

/// Every supported platform passes each integer or pointer among the first eight in a whole word of
/// its own, and leaves it to the caller to clear them away. So all functions can be called alike.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct CFunction(Words);

impl CFunction {
    /// # Safety
    ///
    /// `address` must be that of a C function which stays loaded, and which may be called as its
    /// signature in the program says.
    pub unsafe fn at(address: *const ()) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { core::mem::transmute::<*const (), Words>(address) })
    }

    /// Only as many bits of the result count as the function's type has.
    pub(crate) fn call(self, arguments: &[u64]) -> u64 {
        let word = |position: usize| arguments.get(position).copied().unwrap_or(0);
        self.0(word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7))
    }
}
