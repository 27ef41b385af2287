//! `schrodie build`.

mod library;

use crate::cli::{Build, MessageFormat};
use crate::files::is_dash;
use crate::link::{self, Linker};
use crate::output::{self, Kind};
use crate::report::{CommandResult, Error};
use crate::target::Target;
use crate::{host, select, stdio};
use schrodie_check::Program;
use schrodie_driver::{Emit, Listing, Options, Outcome, ProgramSpec, Project, render};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub fn run(command: &Build) -> CommandResult {
    let source = &command.source;
    let options = command.options();
    let selected =
        select::programs(&source.selection, &source.libraries, &options, MessageFormat::Human)?;
    let (spec, program) = selected.check_only_program()?;
    let options = &spec.options;
    let target = Target::chosen_by(options)?;
    let outputs = Outputs::new(spec, target, selected.project.as_ref());
    match options.emit {
        Some(Emit::Ir) => {
            outputs.listing(&schrodie_driver::optimized_ir(&program, options).to_string())?;
        }
        Some(Emit::Clif) => {
            outputs.listing(&schrodie_driver::listing(&program, options, Listing::Clif)?)?;
        }
        Some(Emit::Asm) => {
            outputs.listing(&schrodie_driver::listing(&program, options, Listing::Assembly)?)?;
        }
        Some(emit @ (Emit::Shared | Emit::Static)) => outputs.library(&program, options, emit)?,
        Some(Emit::Obj) | None if !options.exports.is_empty() => {
            return Err(Error::usage(
                "exports belong to a library; add `--emit shared` or `--emit static`",
            ));
        }
        Some(Emit::Obj) => {
            outputs.objects(&schrodie_driver::object(&program, options, "")?, options)?
        }
        None => outputs.executable(&program, options)?,
    }
    Ok(())
}

/// Writes an executable in the folder of the program's first file.
pub fn beside_source(spec: &ProgramSpec, program: &Program) -> Outcome {
    let mut outputs = Outputs::new(spec, Target::chosen_by(&spec.options)?, None);
    outputs.default = spec.files[0].with_file_name(&outputs.default);
    outputs.executable(program, &spec.options)
}

/// Where the results of a build go.
struct Outputs<'a> {
    target: Target,
    /// From `-o`, or from the project.
    chosen: Option<&'a Path>,
    /// The executable's name if none is chosen, without any extension that the target gives it.
    default: PathBuf,
    /// The files that no output may replace.
    inputs: Vec<&'a PathBuf>,
}

impl<'a> Outputs<'a> {
    fn new(spec: &'a ProgramSpec, target: Target, project: Option<&'a Project>) -> Self {
        let mut inputs: Vec<&PathBuf> = spec.sources().chain(&spec.options.links).collect();
        let mut default = default_name(spec);
        if let Some(project) = project {
            inputs.push(&project.path);
            // In `schrodie build knight`, the name is taken by the project's own folder.
            if default.is_dir() {
                default = project.path.with_file_name(&default);
            }
        }
        Self { target, chosen: spec.options.output.as_deref(), default, inputs }
    }

    fn executable(&self, program: &Program, options: &Options) -> Outcome {
        let object = schrodie_driver::object(program, options, "")?;
        let bytes = link::executable(&object, self.target, options)?;
        let path = match self.chosen {
            // Windows starts only a file with an extension, so its C compilers add one too.
            Some(path) if path.extension().is_some() || output::is_stream(path) => path.into(),
            Some(path) => self.executable_name(path),
            None => self.executable_name(&self.default),
        };
        self.write(&path, &bytes, Kind::Executable)
    }

    fn executable_name(&self, name: &Path) -> PathBuf {
        name.with_added_extension(self.target.system.executable_extension())
    }

    fn listing(&self, text: &str) -> Outcome {
        match self.chosen {
            Some(path) => self.write(path, text.as_bytes(), Kind::Data),
            None => stdio::print(text.as_bytes()),
        }
    }

    /// Writes the program's object and the runtime's, and says how to link them.
    fn objects(&self, object: &[u8], options: &Options) -> Outcome {
        let extension = self.target.system.object_extension();
        let own = match self.chosen {
            Some(path) => path.to_path_buf(),
            None => self.default.with_added_extension(extension),
        };
        if output::is_stream(&own) {
            // There is no folder for the runtime's object to go in.
            return self.write(&own, object, Kind::Data);
        }
        let runtime = own.with_extension(format!("runtime.{extension}"));
        // The program's own object comes last, so that any failure leaves the old one.
        output::protect_sources(&own, &self.inputs)?;
        self.write(&runtime, self.target.runtime.object, Kind::Data)?;
        self.write(&own, object, Kind::Data)?;

        let linker = &Linker::usual(self.target)[0];
        let executable = not_an_option(self.executable_name(&self.default));
        let mut advice = format!("link with: {}", shell_word(linker.program.as_ref()));
        let mut inputs = [own, runtime].map(not_an_option).to_vec();
        inputs.extend_from_slice(&options.links);
        for argument in linker.arguments(&inputs, &executable) {
            advice += &format!(" {}", shell_word(&argument));
        }
        stdio::print(format!("{advice}\n").as_bytes())
    }

    fn write(&self, path: &Path, bytes: &[u8], kind: Kind) -> Outcome {
        output::protect_sources(path, &self.inputs)?;
        output::write(path, bytes, kind)
    }
}

/// `spec` must have a file.
fn default_name(spec: &ProgramSpec) -> PathBuf {
    let first = &spec.files[0];
    let name = match &spec.name {
        // A name is not a path, so it never leads out of the current folder.
        Some(name) => Path::new(name).file_name().unwrap_or("program".as_ref()),
        None if is_dash(first) => "stdin".as_ref(),
        None => first.file_stem().unwrap_or_default(),
    };
    // The executable for `-.i` is a file too.
    if name == "-" { "./-".into() } else { name.into() }
}

/// Names a file so that a C compiler takes it for one.
fn not_an_option(path: PathBuf) -> PathBuf {
    if path.to_string_lossy().starts_with(['-', '@']) { Path::new(".").join(path) } else { path }
}

/// An argument as it can be pasted into a command.
fn shell_word(argument: &OsStr) -> String {
    let text = render::escaped(&argument.to_string_lossy());
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    if is_plain { text } else { host::quote(&text) }
}
