//! The `launch` request: reads and checks the program.

use super::client::{Client, Request};
use super::reply::Refusal;
use crate::{DialectName, read_bytes, read_source};
use schrodie_check::{Analysis, DEFAULT_NEXT_LIMIT, MAX_NEXT_LIMIT, Options};
use schrodie_runtime::Settings;
use schrodie_syntax::{Diagnostic, SourceFile, Sources};
use serde::Deserialize;
use std::hash::{BuildHasher, RandomState};
use std::path::{self, Path, PathBuf};

const MAX_REPORTED: usize = 20;

#[derive(Deserialize)]
#[serde(untagged, expecting = "a file or a list of files")]
enum Files {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    program: Files,
    #[serde(default)]
    libs: Vec<PathBuf>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    args: Vec<String>,
    input: Option<String>,
    input_file: Option<PathBuf>,
    dialect: Option<DialectName>,
    politeness: Option<bool>,
    next_limit: Option<u32>,
    seed: Option<u64>,
    #[serde(default)]
    stop_on_entry: bool,
    #[serde(default)]
    no_debug: bool,
}

pub struct Launch {
    /// Its files are named by absolute paths.
    pub analysis: Analysis,
    pub settings: Settings,
    pub input: Vec<u8>,
    /// Whether more input may come from the debug console.
    pub is_interactive: bool,
    pub stop_on_entry: bool,
    pub no_debug: bool,
}

impl Launch {
    pub fn new(request: &Request, client: &mut Client) -> Result<Self, Refusal> {
        let arguments = request.parse()?;
        Self::load(arguments, client).map_err(Refusal::CannotLaunch)
    }

    fn load(arguments: Arguments, client: &mut Client) -> Result<Self, String> {
        let conventions = client.conventions;
        let path_of = |name: &Path| conventions.read_path(&name.to_string_lossy());
        let folder = path_of(&arguments.cwd.unwrap_or_default());
        let locate = |name: &Path| {
            path::absolute(folder.join(path_of(name))).unwrap_or_else(|_| name.into())
        };
        let unreadable = |path: &Path, error| format!("cannot read {}: {error}", path.display());
        let read = |names: &[PathBuf]| {
            let source = |path: PathBuf| {
                Ok(SourceFile::new(
                    path.to_string_lossy(),
                    read_source(&path).map_err(|e| unreadable(&path, e))?,
                ))
            };
            names.iter().map(|name| source(locate(name))).collect::<Result<Vec<_>, String>>()
        };
        let files = match arguments.program {
            Files::One(file) => read(&[file])?,
            Files::Several(files) if files.is_empty() => {
                return Err("`program` lists no file".into());
            }
            Files::Several(files) => read(&files)?,
        };
        let options = Options {
            dialect: arguments.dialect.map(Into::into),
            politeness: arguments.politeness.unwrap_or(true),
            next_limit: arguments.next_limit.unwrap_or(DEFAULT_NEXT_LIMIT).clamp(1, MAX_NEXT_LIMIT),
            numerals: None,
        };
        let analysis = schrodie_check::check(files, read(&arguments.libs)?, &options);
        let describe = |diagnostic| one_line(diagnostic, &analysis.program.sources);
        for diagnostic in analysis.diagnostics.iter().take(MAX_REPORTED) {
            client.print("stderr", &(describe(diagnostic) + "\n"));
        }
        if let Some(error) = analysis.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            return Err(describe(error));
        }

        let mut input: Vec<u8> =
            arguments.args.iter().flat_map(|line| line.bytes().chain(*b"\n")).collect();
        input.extend(arguments.input.iter().flat_map(|text| text.bytes()));
        if let Some(path) = arguments.input_file.as_deref().map(locate) {
            input.extend(read_bytes(&path).map_err(|error| unreadable(&path, error))?);
        }
        let settings = Settings::from_variables(
            |name| std::env::var(name).ok(),
            RandomState::new().hash_one(0),
        )?;
        Ok(Self {
            analysis,
            settings: Settings { seed: arguments.seed.unwrap_or(settings.seed), ..settings },
            input,
            is_interactive: arguments.input.is_none() && arguments.input_file.is_none(),
            stop_on_entry: arguments.stop_on_entry,
            no_debug: arguments.no_debug,
        })
    }
}

fn one_line(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let place = diagnostic.span().map_or(String::new(), |span| {
        let (line, column) = sources[span.file].position(span.start);
        format!("{}:{line}:{column}: ", sources[span.file].name())
    });
    let severity = diagnostic.severity.name();
    let details =
        diagnostic.marks.iter().take(1).map(|mark| &mark.message).chain(&diagnostic.notes);
    let details: String = details.map(|detail| format!("; {detail}")).collect();
    format!("{place}{severity}[{}]: {}{details}", diagnostic.code.name(), diagnostic.message)
}
