//! The functions that the page calls. Requests and replies pass through one buffer.

#![allow(unsafe_code, reason = "an exported name counts as unsafe, since it could clash")]

use crate::{Playground, decompiler};
use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static PLAYGROUND: RefCell<Playground> = RefCell::default();
}

/// Where to write a request of this length.
#[unsafe(no_mangle)]
extern "C" fn request_buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = vec![0; length];
        buffer.as_mut_ptr()
    })
}

/// Answers the request, and gives the address of the reply.
#[unsafe(no_mangle)]
extern "C" fn answer() -> *const u8 {
    BUFFER.with_borrow_mut(|buffer| {
        // Each module is left with only the code that its own branch reaches.
        let reply = if cfg!(feature = "decompiler") {
            decompiler::answer(buffer)
        } else {
            PLAYGROUND.with_borrow_mut(|playground| playground.answer(buffer))
        };
        *buffer = serde_json::to_vec(&reply).unwrap_or_default();
        buffer.as_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn reply_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}
