#![no_main]
#![allow(clippy::disallowed_methods, reason = "libFuzzer's macro writes its own files")]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| schrodie_workshop::fuzz::bytes_to_object(bytes));
