#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| schrodie_workshop::fuzz::bytes_to_object(bytes));
