#![cfg_attr(fuzzing, no_main)]
#![allow(clippy::disallowed_methods, reason = "libFuzzer's macro writes its own files")]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| schrodie_testkit::fuzz::bytes_to_object(bytes));

#[cfg(not(fuzzing))]
fn main() -> Result<(), &'static str> {
    Err("this is a fuzz target: run it with `cargo fuzz`")
}
