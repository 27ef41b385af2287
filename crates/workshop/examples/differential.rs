//! `differential COUNT [FIRST_SEED]` runs random programs in every way, and compares the results.

use std::process::ExitCode;

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> =
        std::env::args().skip(1).map(|argument| argument.parse()).collect();
    let result = match numbers.as_deref() {
        Ok(&[count]) => schrodie_workshop::differential::compare(0, count as usize),
        Ok(&[count, first_seed]) => {
            schrodie_workshop::differential::compare(first_seed, count as usize)
        }
        _ => Err("usage: differential COUNT [FIRST_SEED]".into()),
    };
    match result {
        Ok(tally) => println!("{tally}"),
        Err(problem) => {
            eprintln!("{problem}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
