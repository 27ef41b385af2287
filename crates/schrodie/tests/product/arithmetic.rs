//! Loops that do arithmetic with bitwise operations, against Rust's arithmetic.
//!
//! A program in `tests/arithmetic` is named `OPERATION-WIDTH-SPELLING`, and reads two numbers.

use crate::support::{Scratch, sources_in};
use schrodie_testkit::run::{ALL_WAYS, Runnable, Way, program};

/// The numbers that a program must print.
fn results(operation: &str, a: u64, b: u64, ones: u64) -> Vec<u64> {
    let sum = a.wrapping_add(b) & ones;
    let difference = a.wrapping_sub(b) & ones;
    match operation {
        "add" => vec![sum],
        "subtract" => vec![difference],
        "carry" => vec![sum, u64::from(sum < a)],
        "borrow" => vec![difference, u64::from(a < b)],
        "increment" => vec![a.wrapping_add(1) & ones, b],
        "decrement" => vec![a.wrapping_sub(1) & ones, b],
        "negate" => vec![a.wrapping_neg() & ones, b],
        "multiply" => vec![a.wrapping_mul(b) & ones],
        "divide" => vec![a.checked_div(b).unwrap_or(ones), a.checked_rem(b).unwrap_or(a)],
        "distance" => vec![(a ^ b).count_ones().into()],
        _ => panic!("{operation} is not an operation"),
    }
}

fn edge_values(ones: u64) -> [u64; 10] {
    let top = ones / 2 + 1;
    [0, 1, 2, 255, ones / 3, 0x9e37_79b9_7f4a_7c15 & ones, top - 1, top, ones - 1, ones]
}

#[test]
fn arithmetic_loops_agree_with_rust_in_every_way() {
    let echo = program("echo.i", "DO WRITE IN :1 DO READ OUT :1 DO GIVE UP");
    let echo = Runnable::new(&echo, Way::Interpreted);

    for path in sources_in("tests/arithmetic") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let words: Vec<&str> = name.split('-').collect();
        let ones = u64::MAX >> (64 - words[1].parse::<u32>().unwrap());
        let printed = |number: u64| {
            let line = format!("{number}\n");
            if name.ends_with(".i") { echo.run(&line, 0).0 } else { line }
        };
        let program = program(name, &std::fs::read_to_string(&path).unwrap());
        let runnables = ALL_WAYS.map(|way| (way, Runnable::new(&program, way)));
        for a in edge_values(ones) {
            for b in edge_values(ones) {
                let expected: String =
                    results(words[0], a, b, ones).into_iter().map(printed).collect();
                for (way, runnable) in &runnables {
                    let actual = runnable.run(&format!("{a}\n{b}\n"), 0);
                    assert_eq!(actual, (expected.clone(), None), "{name} on {a}, {b}, {way:?}");
                }
            }
        }
    }
}

#[test]
fn arithmetic_loops_get_no_warning() {
    let scratch = Scratch::new();
    let workloads = sources_in("crates/schrodie/benches/twins/variants");
    for path in [sources_in("tests/arithmetic"), workloads].concat() {
        assert_eq!(scratch.schrodie(&["check", path.to_str().unwrap()]).quiet_output(), "");
    }
}

#[test]
fn no_loop_is_left_of_a_sum_a_difference_or_a_product() {
    for path in sources_in("tests/arithmetic") {
        let name = path.file_name().unwrap().to_str().unwrap();
        // A division keeps its loop for the last round, and counting bits is not recognised.
        if name.starts_with("divide") || name.starts_with("distance") {
            continue;
        }
        let program = program(name, &std::fs::read_to_string(&path).unwrap());
        let ir = schrodie_opt::optimize(schrodie_lower::lower(&program), schrodie_opt::Level::Full);
        assert_eq!(schrodie_ir::analysis::Loops::new(&ir).all().count(), 0, "{name}\n{}", *ir);
    }
}

#[test]
fn a_long_division_of_up_to_32_bits_becomes_a_machine_division() {
    for path in sources_in("tests/arithmetic") {
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.starts_with("divide-64") {
            continue;
        }
        let program = program(name, &std::fs::read_to_string(&path).unwrap());
        let ir = schrodie_opt::optimize(schrodie_lower::lower(&program), schrodie_opt::Level::Full);
        let ir = ir.to_string();
        assert_eq!(ir.contains(" = div "), name.starts_with("divide"), "{name}\n{ir}");
    }
}
