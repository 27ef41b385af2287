//! `schrodie decompile`.

use super::Outputs;
use crate::cli::{Decompile, MessageFormat};
use crate::link;
use crate::output::{self, Kind, Output};
use crate::report::{self, CommandResult, Error};
use crate::target::BuildTarget;
use crate::{select, stdio};
use schrodie_decompile::{Decompiled, LIBRARY_PREFIX, can_include, decompile, text_of};
use schrodie_driver::Options;
use schrodie_runtime::printable;
use std::path::Path;

pub fn run(command: &Decompile) -> CommandResult {
    let source = &command.source;
    let selected = select::programs(
        &source.selection,
        &source.libraries,
        &command.flags.0,
        MessageFormat::Human,
    )?;
    let (spec, mut analysis) = selected.analyze_only_program()?;
    // A reader of someone else's program has not asked for its warnings.
    analysis.diagnostics.retain(|diagnostic| diagnostic.is_error());
    report::stop_on_errors(&analysis.diagnostics, &analysis.program.sources, MessageFormat::Human)?;
    let decompiled = decompile(analysis).or_else(|refusal| {
        report::show(&[refusal.error], &refusal.sources, MessageFormat::Human)?;
        Err(Error::Reported)
    })?;
    if let Some(name) = &command.routine {
        let lines = decompiled.function(name).map_err(|names| {
            let names = printable(&names.join(", "));
            Error::usage(&format!("no routine is called `{}`; there are {names}", printable(name)))
        })?;
        return Ok(stdio::print(text_of(&lines).as_bytes())?);
    }

    let target = BuildTarget::host();
    let typed = command.output.as_deref();
    let outputs = Outputs::new(spec, target, selected.project.as_ref(), typed);
    match typed {
        Some(path) if !output::is_stream(path) => {
            outputs.decompiled(&decompiled, path, &spec.options)
        }
        // A stream has no folder for the other two files to go in.
        _ => {
            let text = text_of(&decompiled.file_for(&spec.name_or_stem()));
            let path = typed.unwrap_or("-".as_ref());
            Ok(outputs.write(&[Output { path, bytes: text.as_bytes(), kind: Kind::C }])?)
        }
    }
}

impl Outputs<'_> {
    /// Writes the C, its header and the runtime's object, and says how to compile them.
    fn decompiled(&self, decompiled: &Decompiled, path: &Path, options: &Options) -> CommandResult {
        let header = path.with_extension("h");
        let runtime =
            path.with_extension(format!("runtime.{}", self.target.system.object_extension()));
        let header_name =
            header.file_name().and_then(|name| name.to_str()).filter(|it| can_include(it));
        let Some(header_name) = header_name.filter(|_| header != path) else {
            return Err(Error::usage(
                "the C needs a name such as `prog.c`, so that it can `#include` a `prog.h` beside it",
            ));
        };
        let text = text_of(&decompiled.file(header_name));
        let library = schrodie_driver::library_object(&decompiled.library, LIBRARY_PREFIX)?;
        let (object, kind) = link::with_runtime(&library, LIBRARY_PREFIX, self.target)?;
        self.write(&[
            Output { path, bytes: text.as_bytes(), kind: Kind::C },
            Output { path: &header, bytes: decompiled.header.as_bytes(), kind: Kind::C },
            Output { path: &runtime, bytes: &object, kind },
        ])?;
        // A C compiler would not know what to do with any other name.
        if path.extension().is_none_or(|extension| extension != "c") {
            return Ok(());
        }
        Ok(self.advise_linking(
            "compile",
            [path.into(), runtime],
            &path.with_extension(""),
            options,
        )?)
    }
}
