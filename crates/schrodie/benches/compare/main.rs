//! Times schrodie beside each peer on `PATH`, and beside plain Rust. See `docs/performance.md`.

#![allow(clippy::disallowed_methods, reason = "files are read and written here")]

mod measure;
mod peers;
mod scaling;
mod tours;

use clap::{Parser, ValueEnum};
use std::path::{Path, PathBuf};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SCHRODIE: &str = env!("CARGO_BIN_EXE_schrodie");

#[derive(Parser)]
struct Options {
    /// A folder of more classic programs: NAME.i, with its input in NAME.in
    #[arg(long, value_name = "FOLDER")]
    programs: Option<PathBuf>,
    /// How often each thing is timed
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Act as the Rust version of a tour: a starting square, or rows and columns
    #[arg(long, hide = true, num_args = 1..=2)]
    rust_tour: Vec<usize>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Peers,
    Tours,
    Scaling,
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn main() -> Result {
    let options = Options::parse();
    if !options.rust_tour.is_empty() {
        tours::print_in_rust(&options.rust_tour);
        return Ok(());
    }
    let (scratch, runs) = (tempfile::tempdir()?, options.runs.into());
    let wants = |part| options.only.is_empty() || options.only.contains(&part);
    if wants(Part::Peers) {
        // Cargo runs a benchmark in its package's folder, but people name paths from the top.
        let outside = options.programs.as_ref().map(|folder| repository().join(folder));
        peers::compare(outside.as_deref(), scratch.path(), runs)?;
    }
    if wants(Part::Tours) {
        tours::compare(scratch.path(), runs)?;
    }
    if wants(Part::Scaling) {
        scaling::compare(scratch.path(), runs)?;
    }
    Ok(())
}
