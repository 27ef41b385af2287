//! `--emit shared` and `--emit static`: a library for C, and its header beside it.

use super::Outputs;
use crate::link;
use crate::output::{self, Kind, Output};
use crate::report::{CommandResult, Error};
use crate::target::System;
use schrodie_driver::Desugared;
use schrodie_driver::is_c_identifier;
use schrodie_driver::{Emit, Options, Outcome, header};
use schrodie_runtime::printable;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::path::PathBuf;

impl Outputs<'_> {
    pub(super) fn library(
        &self,
        program: &Desugared,
        options: &Options,
        emit: Emit,
    ) -> CommandResult {
        if options.exports.is_empty() {
            return Err(Error::usage(
                "a library needs something to export, as in `--export 'GCD(::1,::2)->::3'`",
            ));
        }
        let usual = self.usual_library_name(emit);
        let path = self.chosen.unwrap_or(&usual);
        // A stream has no name to go by, and no folder for the header to go in.
        let is_stream = output::is_stream(path);
        let name = if is_stream { &usual } else { path };
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        let prefix = prefix_of(&name)?;
        let header_path = path.with_file_name(prefix).with_extension("h");
        if header_path == path {
            return Err(Error::usage("a library cannot have the name of its own header"));
        }

        let object = schrodie_driver::object(program, options, prefix)?;
        let (bytes, kind) = if emit == Emit::Shared {
            let functions = header::function_names(prefix, &options.exports);
            (link::shared(&object, &name, &functions, self.target, options)?, Kind::SharedLibrary)
        } else {
            (link::archive(&object, prefix, self.target)?, Kind::Archive)
        };
        let header = header::text(prefix, &program.exports);
        let mut outputs = vec![Output { path, bytes: &bytes, kind }];
        if !is_stream {
            outputs.push(Output { path: &header_path, bytes: header.as_bytes(), kind: Kind::C });
        }
        Ok(self.write(&outputs)?)
    }

    fn usual_library_name(&self, emit: Emit) -> PathBuf {
        let name = self.default.file_name().unwrap_or_default().to_string_lossy();
        let system = self.target.system;
        let is_windows = matches!(system, System::WindowsGnu | System::WindowsMsvc);
        self.default.with_file_name(match emit {
            Emit::Shared if is_windows => format!("{name}.dll"),
            Emit::Shared => format!("lib{name}.{}", system.shared_extension()),
            _ if system == System::WindowsMsvc => format!("{name}.lib"),
            _ => format!("lib{name}.a"),
        })
    }
}

/// `maths`, for `libmaths.so.1`.
fn prefix_of(file_name: &str) -> Outcome<&str> {
    let stem = file_name.split('.').next().unwrap_or_default();
    let prefix = stem.strip_prefix("lib").filter(|rest| !rest.is_empty()).unwrap_or(stem);
    let problem = if !is_c_identifier(prefix) {
        "is not a C identifier"
    } else if prefix == "schrodie" {
        "is the runtime's own"
    } else {
        return Ok(prefix);
    };
    Err(Diagnostic::error(ErrorCode::NoOutput)
        .note(format!(
            "a library's functions start with its name, but `{}` {problem}",
            printable(prefix)
        ))
        .advise("choose another name with `-o`, as in `-o libmaths.so`")
        .into())
}
