//! Timing whole processes.

use crate::Result;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(Clone)]
pub struct Job {
    words: Vec<OsString>,
    folder: PathBuf,
    input: Option<PathBuf>,
}

impl Job {
    pub fn new(folder: &Path, program: impl AsRef<OsStr>) -> Self {
        Self { words: vec![program.as_ref().into()], folder: folder.into(), input: None }
    }

    pub fn with<T: AsRef<OsStr>>(mut self, arguments: impl IntoIterator<Item = T>) -> Self {
        self.words.extend(arguments.into_iter().map(|argument| argument.as_ref().into()));
        self
    }

    pub fn reading(self, input: Option<&Path>) -> Self {
        Self { input: input.map(Into::into), ..self }
    }

    /// Runs to a successful end, and gives the seconds taken. Output goes to a file, since a pipe
    /// would time its reader too.
    pub fn run(&self) -> Result<f64> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).current_dir(&self.folder);
        command.stdin(
            self.input.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from),
        );
        command
            .stdout(File::create(self.folder.join("stdout"))?)
            .stderr(File::create(self.folder.join("stderr"))?);
        let start = Instant::now();
        let status = command.status()?;
        let seconds = start.elapsed().as_secs_f64();
        if !status.success() {
            let complaint = fs::read(self.folder.join("stderr"))?;
            return Err(format!(
                "{:?} failed: {}",
                self.words,
                String::from_utf8_lossy(&complaint)
            )
            .into());
        }
        Ok(seconds)
    }

    pub fn output(&self) -> Result<Vec<u8>> {
        self.run()?;
        Ok(fs::read(self.folder.join("stdout"))?)
    }

    /// Peak resident memory in MiB. It takes GNU time to tell: a child of ours would start with
    /// our own peak.
    pub fn peak_memory(&self) -> Result<f64> {
        let timed =
            Self::new(&self.folder, "time").with(["-f", "%M", "-o", "peak"]).with(&self.words);
        timed
            .reading(self.input.as_deref())
            .run()
            .map_err(|error| format!("GNU time is needed: {error}"))?;
        Ok(fs::read_to_string(self.folder.join("peak"))?.trim().parse::<f64>()? / 1024.0)
    }
}

/// The median time of each job. They take turns, so that a busy spell slows them all alike.
pub fn median_times(jobs: &[Job], runs: usize) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); jobs.len()];
    for _ in 0..runs {
        for (job, times) in jobs.iter().zip(&mut times) {
            times.push(job.run()?);
        }
    }
    Ok(times.into_iter().map(median).collect())
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn require_equal_outputs(jobs: &[Job]) -> Result {
    let expected = jobs[0].output()?;
    for job in &jobs[1..] {
        if job.output()? != expected {
            return Err(
                format!("{:?} and {:?} print different things", jobs[0].words, job.words).into()
            );
        }
    }
    Ok(())
}

pub fn milliseconds(seconds: f64) -> String {
    format!("{:.*} ms", if seconds < 0.01 { 2 } else { 0 }, seconds * 1000.0)
}

pub fn print_header(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// The source files in a folder, in order. There must be some.
pub fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "i" || extension == "schrodie") {
            programs.push(path);
        }
    }
    if programs.is_empty() {
        return Err(format!("{} has no programs", folder.display()).into());
    }
    programs.sort();
    Ok(programs)
}

pub fn name_of(program: &Path) -> String {
    program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn is_on_path(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(program).is_file())
}
