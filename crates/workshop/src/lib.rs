//! What the tests, the benchmark and the pictures are made with. None of it ships.

pub mod differential;
pub mod fuzz;
pub mod generate;
pub mod large;
pub mod picture;
pub mod run;
pub mod tours;
