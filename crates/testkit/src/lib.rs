//! What the tests, the benchmark and the fuzzer share. None of it ships.

pub mod differential;
pub mod fuzz;
pub mod generate;
pub mod large;
pub mod run;
pub mod tours;
