//! Classic programs, against C-INTERCAL and rick.

use crate::measure::{
    Job, geometric_mean, is_on_path, median_times, milliseconds, name_of, print_header,
    programs_in, require_equal_outputs,
};
use crate::{Result, SCHRODIE, repository};
use std::fs;
use std::path::Path;

/// One program's figures. A peer's are missing if it is not installed.
struct Row {
    name: String,
    ours: f64,
    ours_from_source: f64,
    ick: Option<f64>,
    rick: Option<f64>,
    build: f64,
    ick_build: Option<f64>,
    rick_build: Option<f64>,
    memory: f64,
    ick_memory: Option<f64>,
}

impl Row {
    fn faster_peer(&self) -> Option<f64> {
        self.ick.into_iter().chain(self.rick).min_by(f64::total_cmp)
    }

    /// Run time, the same without intrinsics, build time, and memory.
    fn ratios(&self) -> [Option<f64>; 4] {
        [
            self.faster_peer().map(|peer| peer / self.ours),
            self.faster_peer().map(|peer| peer / self.ours_from_source),
            self.ick_build.map(|peer| peer / self.build),
            self.ick_memory.map(|peer| self.memory / peer),
        ]
    }
}

pub fn compare(outside: Option<&Path>, scratch: &Path, runs: usize) -> Result {
    let mut programs = programs_in(&repository().join("crates/schrodie/benches/workloads"))?;
    let own_count = programs.len();
    programs.extend(outside.map(programs_in).transpose()?.unwrap_or_default());
    // The peers know only classic INTERCAL.
    programs.retain(|path| path.extension().is_some_and(|extension| extension == "i"));
    let rows = programs
        .iter()
        .map(|program| measure(program, scratch, runs))
        .collect::<Result<Vec<_>>>()?;

    let time = |seconds: Option<f64>| seconds.map_or("–".into(), milliseconds);
    let ratio = |ratio: Option<f64>| {
        ratio.map_or("–".into(), |ratio| format!("{ratio:.*}×", if ratio < 10.0 { 1 } else { 0 }))
    };
    let mean = |rows: &[Row], column: usize| {
        let ratios: Option<Vec<f64>> = rows.iter().map(|row| row.ratios()[column]).collect();
        ratio(ratios.as_deref().map(geometric_mean))
    };
    let print_means = |left: usize, right: usize| {
        for (title, rows) in
            [("geometric mean", &rows[..]), ("of the outside programs", &rows[own_count..])]
        {
            if !rows.is_empty() {
                println!("| {title} | | | | {} | | {} |", mean(rows, left), mean(rows, right));
            }
        }
    };
    print_header(&[
        "Run time",
        "C-INTERCAL",
        "rick",
        "schrodie",
        "Faster by",
        "`--no-intrinsics`",
        "Faster by",
    ]);
    for row in &rows {
        let [ick, rick, ours, from_source] =
            [row.ick, row.rick, Some(row.ours), Some(row.ours_from_source)].map(time);
        let [speedup, from_source_speedup, ..] = row.ratios().map(ratio);
        println!(
            "| {} | {ick} | {rick} | {ours} | {speedup} | {from_source} | {from_source_speedup} |",
            row.name
        );
    }
    print_means(0, 1);
    print_header(&[
        "Build time",
        "C-INTERCAL",
        "rick",
        "schrodie",
        "Faster than C-INTERCAL by",
        "Peak memory",
        "Of C-INTERCAL's",
    ]);
    for row in &rows {
        let [ick, rick, ours] = [row.ick_build, row.rick_build, Some(row.build)].map(time);
        let [.., speedup, memory] = row.ratios().map(ratio);
        println!(
            "| {} | {ick} | {rick} | {ours} | {speedup} | {:.1} MiB | {memory} |",
            row.name, row.memory
        );
    }
    print_means(2, 3);
    Ok(())
}

fn measure(program: &Path, scratch: &Path, runs: usize) -> Result<Row> {
    let name = name_of(program);
    eprintln!("measuring {name}");
    let input = Some(program.with_extension("in")).filter(|input| input.exists());
    let mut compilers = vec![(SCHRODIE, &["build"][..]), (SCHRODIE, &["build", "--no-intrinsics"])];
    let mut add = |peer: &'static str, arguments: &'static [&str]| {
        is_on_path(peer).then(|| {
            compilers.push((peer, arguments));
            compilers.len() - 1
        })
    };
    let ick = add("ick", &["-bOf"]);
    // rick replaces a program that reads nothing with its output, which leaves nothing to time.
    let rick = input.as_ref().and_then(|_| add("rick", &["-boO"]));

    let (mut builds, mut executables) = (Vec::new(), Vec::new());
    for (position, (compiler, arguments)) in compilers.into_iter().enumerate() {
        let folder = scratch.join(format!("{name}-{position}"));
        fs::create_dir_all(&folder)?;
        fs::copy(program, folder.join("program.i"))?;
        builds.push(Job::new(&folder, compiler).with(arguments).with(["program.i"]));
        executables.push(Job::new(&folder, folder.join("program")).reading(input.as_deref()));
    }
    // rick comes last. Its builds take seconds, so it gets one.
    let (repeated, once) = builds.split_at(rick.unwrap_or(builds.len()));
    let build_times = [median_times(repeated, runs)?, median_times(once, 1)?].concat();
    require_equal_outputs(&executables)?;
    let run_times = median_times(&executables, runs)?;
    Ok(Row {
        name,
        ours: run_times[0],
        ours_from_source: run_times[1],
        ick: ick.map(|peer| run_times[peer]),
        rick: rick.map(|peer| run_times[peer]),
        build: build_times[0],
        ick_build: ick.map(|peer| build_times[peer]),
        rick_build: rick.map(|peer| build_times[peer]),
        memory: executables[0].peak_memory()?,
        ick_memory: ick.map(|peer| executables[peer].peak_memory()).transpose()?,
    })
}
