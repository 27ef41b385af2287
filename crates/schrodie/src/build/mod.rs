//! `schrodie build`, and `schrodie decompile`, whose files are written by the same rules.

pub mod decompiled;
mod library;

use crate::cli::{Build, MessageFormat};
use crate::files::is_dash;
use crate::link::{self, Linker};
use crate::output::{self, Kind, Output, Protected};
use crate::report::{CommandResult, Error};
use crate::target::BuildTarget;
use crate::{host, select, stdio};
use schrodie_driver::Desugared;
use schrodie_driver::{
    Emit, Listing, Options, Outcome, ProgramSpec, Project, library_name, render,
};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub fn run(command: &Build) -> CommandResult {
    let source = &command.source;
    let options = command.flags.0.clone();
    let selected =
        select::programs(&source.selection, &source.libraries, &options, MessageFormat::Human)?;
    let (spec, program) = selected.check_only_program()?;
    let options = &spec.options;
    let target = BuildTarget::chosen_by(options)?;
    let outputs =
        Outputs::new(spec, target, selected.project.as_ref(), command.flags.0.output.as_deref());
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
pub fn beside_source(spec: &ProgramSpec, program: &Desugared) -> Outcome {
    let mut outputs = Outputs::new(spec, BuildTarget::chosen_by(&spec.options)?, None, None);
    outputs.default = spec.files[0].with_file_name(&outputs.default);
    outputs.executable(program, &spec.options)
}

/// Where the results of a build go.
struct Outputs<'a> {
    target: BuildTarget,
    /// From `-o`, or from the project.
    chosen: Option<&'a Path>,
    /// The executable's name if none is chosen, without any extension that the target gives it.
    default: PathBuf,
    protected: Protected<'a>,
}

impl<'a> Outputs<'a> {
    fn new(
        program: &'a ProgramSpec,
        target: BuildTarget,
        project: Option<&'a Project>,
        typed_name: Option<&'a Path>,
    ) -> Self {
        let mut default = default_name(program);
        // In `schrodie build knight`, the name is taken by the project's own folder.
        if let Some(project) = project
            && default.is_dir()
        {
            default = project.path.with_file_name(&default);
        }
        let protected = Protected { program, project, typed_name };
        Self { target, chosen: program.options.output.as_deref(), default, protected }
    }

    fn executable(&self, program: &Desugared, options: &Options) -> Outcome {
        let object = schrodie_driver::object(program, options, "")?;
        let bytes = link::executable(&object, self.target, options)?;
        let path = match self.chosen {
            // Windows starts only a file with an extension, so its C compilers add one too.
            Some(path) if path.extension().is_some() || output::is_stream(path) => path.into(),
            Some(path) => self.executable_name(path),
            None => self.executable_name(&self.default),
        };
        self.write(&[Output { path: &path, bytes: &bytes, kind: Kind::Executable }])
    }

    fn executable_name(&self, name: &Path) -> PathBuf {
        name.with_added_extension(self.target.system.executable_extension())
    }

    fn listing(&self, text: &str) -> Outcome {
        match self.chosen {
            Some(path) => {
                self.write(&[Output { path, bytes: text.as_bytes(), kind: Kind::Listing }])
            }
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
        let own_object = Output { path: &own, bytes: object, kind: Kind::Object };
        if output::is_stream(&own) {
            // There is no folder for the runtime's object to go in.
            return self.write(&[own_object]);
        }
        let runtime = own.with_extension(format!("runtime.{extension}"));
        let bytes = self.target.runtime.object;
        self.write(&[own_object, Output { path: &runtime, bytes, kind: Kind::Object }])?;

        self.advise_linking("link", [own, runtime], &self.default, options)
    }

    /// Prints the command that makes an executable of two files and of what the options link.
    fn advise_linking(
        &self,
        verb: &str,
        files: [PathBuf; 2],
        name: &Path,
        options: &Options,
    ) -> Outcome {
        let linker = &Linker::usual(self.target)[0];
        let executable = not_an_option(self.executable_name(name));
        let mut advice = format!("{verb} with: {}", shell_word(linker.program.as_ref()));
        let mut inputs = files.map(not_an_option).to_vec();
        for link in options.links.iter().cloned() {
            inputs.push(if library_name(&link).is_some() { link } else { not_an_option(link) });
        }
        for argument in linker.arguments(&inputs, &executable) {
            advice += &format!(" {}", shell_word(&argument));
        }
        stdio::print(format!("{advice}\n").as_bytes())
    }

    fn write(&self, outputs: &[Output]) -> Outcome {
        for output in outputs {
            self.protected.check(output)?;
        }
        output::write(outputs)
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
