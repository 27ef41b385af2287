//! The `launch` request: has the driver find and check the program, and gathers its input.

use super::client::{Client, Request};
use super::reply::Refusal;
use schrodie_debug::CStreams;
use schrodie_driver::find::{Launched, program_to_debug};
use schrodie_driver::{Desugared, Disk, Options, Outcome, ProgramSpec, Reader, render};
use schrodie_runtime::{CFunction, Settings};
use schrodie_syntax::{Diagnostic, Sources};
use serde::Deserialize;
use std::env;
use std::hash::{BuildHasher, RandomState};
use std::path::{self, PathBuf};

/// The debug console is not the place to read a long list of diagnostics.
const MAX_REPORTED: usize = 20;

/// What the adapter needs for a program that calls C.
#[derive(Clone, Copy)]
pub struct CHost {
    /// Finds the function for each import.
    pub load: fn(&Options) -> Outcome<&'static [CFunction]>,
    pub streams: fn() -> Box<dyn CStreams>,
}

/// The keys that only a launch has. The driver reads those that are a program's options.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    program: Names,
    #[serde(default)]
    libs: Vec<String>,
    cwd: Option<String>,
    input: Option<String>,
    input_file: Option<String>,
    #[serde(default)]
    stop_on_entry: bool,
    #[serde(default)]
    no_debug: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`program` must be a file or a list of files")]
enum Names {
    One(String),
    Several(Vec<String>),
}

pub struct Launch {
    /// Its files are named by absolute paths.
    pub program: Desugared,
    pub settings: Settings,
    pub history_bytes: u64,
    pub c_host: CHost,
    pub input: Vec<u8>,
    /// Whether more input may come from the debug console.
    pub is_interactive: bool,
    pub stop_on_entry: bool,
    pub no_debug: bool,
}

impl Launch {
    pub fn new(request: &Request, client: &mut Client, c_host: CHost) -> Result<Self, Refusal> {
        let arguments: Arguments = request.parse()?;
        let mut options =
            Options::from_launch(&request.arguments).map_err(Refusal::CannotLaunch)?;

        for file in options.linked_files() {
            *file = arguments.locate(&file.to_string_lossy(), client);
        }
        let program = find_program(&arguments, &options, client)?;
        let analysis = schrodie_driver::check(&program, &Disk)?;
        report(&analysis.diagnostics, &analysis.program.sources, client)?;

        let fresh_seed = RandomState::new().hash_one(0);
        let mut settings = Settings::from_variables(|name| env::var(name).ok(), fresh_seed)
            .map_err(Refusal::CannotLaunch)?;
        settings.imports = (c_host.load)(&program.options)?;
        settings.intrinsics = program.options.uses_intrinsics();
        if let Some(seed) = program.options.seed {
            settings.seed = seed;
        }
        Ok(Self {
            program: schrodie_driver::desugar(analysis.program),
            settings,
            history_bytes: if arguments.no_debug { 0 } else { program.options.history_bytes() },
            c_host,
            input: gather_input(&arguments, &program, client)?,
            is_interactive: arguments.input.is_none() && arguments.input_file.is_none(),
            stop_on_entry: arguments.stop_on_entry,
            no_debug: arguments.no_debug,
        })
    }
}

impl Arguments {
    /// The absolute path of a file that the configuration names.
    fn locate(&self, name: &str, client: &Client) -> PathBuf {
        let folder = client.conventions.read_path(self.cwd.as_deref().unwrap_or_default());
        let path = folder.join(client.conventions.read_path(name));
        path::absolute(&path).unwrap_or(path)
    }

    fn locate_all(&self, names: &[String], client: &Client) -> Vec<PathBuf> {
        names.iter().map(|name| self.locate(name, client)).collect()
    }
}

fn find_program(
    arguments: &Arguments,
    options: &Options,
    client: &mut Client,
) -> Result<ProgramSpec, Refusal> {
    let launched = match &arguments.program {
        Names::One(name) => Launched::File(arguments.locate(name, client)),
        Names::Several(names) => Launched::List(arguments.locate_all(names, client)),
    };
    let libs = arguments.locate_all(&arguments.libs, client);
    let (program, project) = program_to_debug(launched, &libs, options, &Disk);
    if let Some(project) = project {
        report(&project.diagnostics, &project.sources, client)?;
        report(&project.missing(program.sources(), &Disk), &project.sources, client)?;
    }
    // An empty list comes to this, and so does a project's entry that has only `libs`.
    if program.files.is_empty() {
        return Err(Refusal::CannotLaunch(
            "`program` lists no file that a program can start in".into(),
        ));
    }
    Ok(program)
}

/// Prints diagnostics in the debug console. The first error among them refuses the launch.
fn report(
    diagnostics: &[Diagnostic],
    sources: &Sources,
    client: &mut Client,
) -> Result<(), Refusal> {
    for diagnostic in diagnostics.iter().take(MAX_REPORTED) {
        client.print("stderr", &format!("{}\n", render::one_line(diagnostic, sources)));
    }
    match diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        Some(error) => Err(Refusal::CannotLaunch(render::one_line(error, sources))),
        None => Ok(()),
    }
}

/// `args`, a line each, then `input`, then the contents of `inputFile`.
fn gather_input(
    arguments: &Arguments,
    program: &ProgramSpec,
    client: &Client,
) -> Result<Vec<u8>, Refusal> {
    let mut input = Vec::new();
    for line in program.options.args.iter().flatten() {
        input.extend(line);
        input.push(b'\n');
    }
    if let Some(text) = &arguments.input {
        input.extend(text.as_bytes());
    }
    if let Some(name) = &arguments.input_file {
        input.extend(Reader::input(&Disk, &arguments.locate(name, client))?);
    }
    Ok(input)
}

/// The driver's error for a file that cannot be read, which points into no source.
impl From<Box<Diagnostic>> for Refusal {
    fn from(error: Box<Diagnostic>) -> Self {
        Self::CannotLaunch(render::one_line(&error, &Sources::default()))
    }
}
