//! `schrodie build`.

use crate::cli::{Build, MessageFormat};
use crate::files::is_dash;
use crate::output::{self, Kind};
use crate::report::CommandResult;
use crate::{link, select, stdio};
use schrodie_driver::{Emit, Listing, Outcome, ProgramSpec, Project, render};
use std::path::{Path, PathBuf};

pub fn run(command: &Build) -> CommandResult {
    let source = &command.source;
    let options = command.options();
    let selected =
        select::programs(&source.selection, &source.libraries, &options, MessageFormat::Human)?;
    let (spec, program) = selected.check_only_program()?;
    let options = &spec.options;
    let outputs = Outputs::new(spec, selected.project.as_ref());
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
        Some(Emit::Obj) => outputs.objects(&schrodie_driver::object(&program, options)?)?,
        None => {
            let object = schrodie_driver::object(&program, options)?;
            let keeps_debug_info = options.debug_info == Some(true);
            outputs.executable(&link::link(
                &object,
                options.linker.as_deref(),
                keeps_debug_info,
            )?)?;
        }
    }
    Ok(())
}

/// Where the results of a build go.
struct Outputs<'a> {
    /// From `-o`, or from the project.
    chosen: Option<&'a Path>,
    /// The executable's name if none is chosen.
    default: PathBuf,
    /// The files that no output may replace.
    inputs: Vec<&'a PathBuf>,
}

impl<'a> Outputs<'a> {
    fn new(spec: &'a ProgramSpec, project: Option<&'a Project>) -> Self {
        let mut inputs: Vec<&PathBuf> = spec.sources().collect();
        let mut default = default_name(spec);
        if let Some(project) = project {
            inputs.push(&project.path);
            // In `schrodie build knight`, the name is taken by the project's own folder.
            if default.is_dir() {
                default = project.path.with_file_name(&default);
            }
        }
        Self { chosen: spec.options.output.as_deref(), default, inputs }
    }

    fn executable(&self, bytes: &[u8]) -> Outcome {
        self.write(self.chosen.unwrap_or(&self.default), bytes, Kind::Executable)
    }

    fn listing(&self, text: &str) -> Outcome {
        match self.chosen {
            Some(path) => self.write(path, text.as_bytes(), Kind::Data),
            None => stdio::print(text.as_bytes()),
        }
    }

    /// Writes the program's object and the runtime's, and says how to link them.
    fn objects(&self, object: &[u8]) -> Outcome {
        let own = match self.chosen {
            Some(path) => path.to_path_buf(),
            None => self.default.with_added_extension("o"),
        };
        if output::is_stream(&own) {
            // There is no folder for the runtime's object to go in.
            return self.write(&own, object, Kind::Data);
        }
        let runtime = own.with_extension("runtime.o");
        // The program's own object comes last, so that any failure leaves the old one.
        output::protect_sources(&own, &self.inputs)?;
        self.write(&runtime, schrodie_native::OBJECT, Kind::Data)?;
        self.write(&own, object, Kind::Data)?;
        let [own, runtime, executable] =
            [&own, &runtime, &self.default].map(|path| shell_word(path));
        stdio::print(format!("link with: cc {own} {runtime} -o {executable}\n").as_bytes())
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

/// A path as it can be pasted into a command.
fn shell_word(path: &Path) -> String {
    let text = render::escaped(&path.to_string_lossy());
    let text = if text.starts_with(['-', '@']) { format!("./{text}") } else { text };
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
