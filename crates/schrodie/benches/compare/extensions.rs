//! Programs that use C-INTERCAL's extensions, against its own builds of them.

use crate::measure::{
    Job, is_on_path, median_times, milliseconds, name_of, print_header, programs_in,
    require_equal_outputs,
};
use crate::{Result, SCHRODIE, repository};
use std::fs;
use std::path::Path;

pub fn compare(scratch: &Path, runs: usize) -> Result {
    let mut rows = Vec::new();
    for program in programs_in(&repository().join("crates/schrodie/benches/extensions"))? {
        rows.push(measure(&program, scratch, runs)?);
    }
    print_header(&["Extension", "C-INTERCAL", "schrodie", "Faster by"]);
    println!("{}", rows.join("\n"));
    Ok(())
}

/// The program's row of the table.
fn measure(program: &Path, scratch: &Path, runs: usize) -> Result<String> {
    let name = name_of(program);
    eprintln!("measuring {name}");
    let beside = |extension| Some(program.with_extension(extension)).filter(|file| file.exists());
    let flags = beside("flags").map(fs::read_to_string).transpose()?.unwrap_or_default();
    let flags: Vec<&str> = flags.split_whitespace().collect();
    let mut compilers = vec![(SCHRODIE, [&["build"], &flags[..]].concat())];
    if is_on_path("ick") {
        compilers.push(("ick", vec![if flags.contains(&"--threads") { "-bm" } else { "-bOf" }]));
    }

    let mut executables = Vec::new();
    for (position, (compiler, arguments)) in compilers.into_iter().enumerate() {
        let folder = scratch.join(format!("extension-{name}-{position}"));
        fs::create_dir_all(&folder)?;
        fs::copy(program, folder.join("program.i"))?;
        Job::new(&folder, compiler).with(arguments).with(["program.i"]).run()?;
        executables
            .push(Job::new(&folder, folder.join("program")).reading(beside("in").as_deref()));
    }
    require_equal_outputs(&executables)?;
    let times = median_times(&executables, runs)?;
    let ours = milliseconds(times[0]);
    Ok(match times.get(1) {
        Some(&ick) => {
            format!("| {name} | {} | {ours} | {:.1}× |", milliseconds(ick), ick / times[0])
        }
        None => format!("| {name} | – | {ours} | – |"),
    })
}
