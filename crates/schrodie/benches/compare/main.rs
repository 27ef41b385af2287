//! Times schrodie beside C, each peer on `PATH`, and plain Rust. See `docs/performance.md`.

#![allow(clippy::disallowed_methods, reason = "files are read and written here")]

mod appended;
mod breadth;
mod calls;
mod extensions;
mod interpreter;
mod long_loop;
mod measure;
mod peers;
mod prose;
mod scaling;
mod stores;
mod tours;
mod twins;

use clap::{Parser, ValueEnum};
use std::path::{Path, PathBuf};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SCHRODIE: &str = env!("CARGO_BIN_EXE_schrodie");

#[derive(Parser)]
struct Options {
    /// A folder of more classic programs: NAME.i, with its input in NAME.in
    #[arg(long, value_name = "FOLDER")]
    programs: Option<PathBuf>,
    /// A folder of more programs with twins in C: NAME.i or NAME.schrodie, NAME.c and NAME.in
    #[arg(long, value_name = "FOLDER")]
    twins: Option<PathBuf>,
    /// A library to append to each outside program, which is then timed against ours
    #[arg(long, value_name = "FILE", required_if_eq("only", "appended"))]
    append: Option<PathBuf>,
    /// The programs to append it to [default: those of --programs]
    #[arg(long, value_name = "FOLDER", requires = "append")]
    append_to: Option<PathBuf>,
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
    Twins,
    Interpreter,
    LongLoop,
    Calls,
    Peers,
    Extensions,
    Appended,
    Stores,
    Tours,
    Breadth,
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
    let scratch = tempfile::tempdir()?;
    let runs = options.runs.into();
    let wants = |part| options.only.is_empty() || options.only.contains(&part);
    // Cargo runs a benchmark in its package's folder, but people name paths from the top.
    let from_top = |path: &Option<PathBuf>| path.as_ref().map(|path| repository().join(path));
    let outside = from_top(&options.programs);
    let append_to = from_top(&options.append_to).or(outside.clone());
    if options.append.is_some() && append_to.is_none() {
        return Err("--append needs --append-to or --programs".into());
    }

    if wants(Part::Twins) {
        twins::compare(from_top(&options.twins).as_deref(), scratch.path(), runs)?;
    }
    if wants(Part::Interpreter) {
        interpreter::compare(from_top(&options.twins).as_deref(), scratch.path(), runs)?;
    }
    if wants(Part::LongLoop) {
        long_loop::compare(scratch.path(), runs)?;
    }
    if wants(Part::Calls) {
        calls::compare(scratch.path(), runs)?;
    }
    if wants(Part::Peers) {
        peers::compare(outside.as_deref(), scratch.path(), runs)?;
    }
    if wants(Part::Extensions) {
        extensions::compare(scratch.path(), runs)?;
    }
    if wants(Part::Appended)
        && let Some(library) = from_top(&options.append)
        && let Some(folder) = append_to
    {
        appended::compare(&library, &folder, scratch.path(), runs)?;
    }
    if wants(Part::Stores) {
        stores::compare(scratch.path(), runs)?;
    }
    if wants(Part::Tours) {
        tours::compare(scratch.path(), runs)?;
    }
    if wants(Part::Breadth) {
        breadth::compare(scratch.path(), runs)?;
    }
    if wants(Part::Scaling) {
        scaling::compare(scratch.path(), runs)?;
    }
    Ok(())
}
