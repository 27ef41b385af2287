//! The stages in order: read, check, lower, optimize.

use crate::cli::{Cpu, MessageFormat, Source, Tuning, WarningSet};
use crate::files::{Outcome, Reader};
use crate::{json, render};
use schrodie_check::{Analysis, Program};
use schrodie_ir::Finished;
use schrodie_opt::Level;
use schrodie_syntax::{Code, Diagnostic, ErrorCode, Severity};

/// Checks a program and reports what was found. `None` if that includes an error.
pub fn check(source: &Source, format: MessageFormat) -> Outcome<Option<Program>> {
    let mut reader = Reader::new();
    let (files, libraries) = (reader.sources(&source.files)?, reader.sources(&source.libraries)?);
    let options = schrodie_check::Options {
        dialect: source.dialect.map(Into::into),
        numerals: source.numerals.map(Into::into),
        politeness: !source.no_politeness,
        next_limit: source.next_limit,
    };
    let Analysis { program, mut diagnostics, .. } =
        schrodie_check::check(files, libraries, &options);
    diagnostics.retain_mut(|diagnostic| apply_levels(diagnostic, source));
    match format {
        MessageFormat::Human => render::report(&diagnostics, &program.sources),
        MessageFormat::Json => json::report(&diagnostics, &program.sources)?,
    }
    Ok((!diagnostics.iter().any(Diagnostic::is_error)).then_some(program))
}

/// Says whether to keep a diagnostic. A warning's own name counts before `warnings`.
fn apply_levels(diagnostic: &mut Diagnostic, source: &Source) -> bool {
    let Code::Warning(warning) = diagnostic.code else {
        return true;
    };
    for set in [WarningSet::One(warning), WarningSet::All] {
        if source.deny.contains(&set) {
            diagnostic.severity = Severity::Error;
            return true;
        }
        if source.allow.contains(&set) {
            return false;
        }
    }
    true
}

impl Tuning {
    pub fn ir(&self, program: &Program) -> Finished {
        let level = match (self.level, self.no_intrinsics) {
            (0, _) => Level::None,
            (_, true) => Level::NoIntrinsics,
            (_, false) => Level::Full,
        };
        schrodie_opt::optimize(schrodie_lower::lower(program), level)
    }

    pub fn platform(&self, default_cpu: Cpu) -> Outcome<schrodie_codegen::Platform> {
        let native_cpu = self.cpu.unwrap_or(default_cpu) == Cpu::Native;
        Ok(schrodie_codegen::Platform::host(native_cpu).map_err(codegen_failed)?)
    }

    pub fn codegen(&self, debug_info: bool) -> schrodie_codegen::Options {
        schrodie_codegen::Options { optimize: self.level > 0, debug_info }
    }
}

pub fn codegen_failed(error: schrodie_codegen::Error) -> Diagnostic {
    Diagnostic::error(ErrorCode::NoOutput)
        .note(format!("cannot generate code: {error}"))
        .advise("`schrodie run --interpret` needs no code generator")
}
