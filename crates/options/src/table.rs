//! Every option of a program.

use crate::declaration::{Declaration, Group, options};
use crate::forms::{
    Choice, FileName, Given, Lines, List, Number, Single, Switch, Text, TraceStart, Tracing,
};
use crate::routine_call::RoutineCall;
use crate::signature::Signature;
use crate::warning_levels::{self, WARNINGS, WarningLists};
use schrodie_runtime::{Interface, Numerals};
use schrodie_syntax::{Diagnostic, Dialect, Label};
use serde_json::Value;
use std::path::{Path, PathBuf};

options! {
    /// The program's dialect [default: chosen from its files]
    dialect: Option<Dialect> = Checking "dialect", DIALECTS;
    /// Allow C-INTERCAL's threads, WHILE and backtracking
    threads: Option<bool> = Checking "threads", Switch { off: "Do not, whatever schrodie.json says" };
    /// How numbers are printed [default: as the dialect does]
    numerals: Option<Numerals> = Checking "numerals", NUMERALS;
    /// Check politeness, whatever schrodie.json says
    politeness: Option<bool> = Checking "politeness", Switch { off: "Skip the politeness check" };
    /// The entries that the NEXT stack holds [default: 80]
    next_limit: Option<u32> = Checking "nextLimit", Number(1..=MAX_NEXT_LIMIT);
    /// Keep quiet about a warning, or about all `warnings`
    allow: WarningLists = Checking "allow" 'A', WARNINGS;
    /// Make a warning an error, or all `warnings`
    deny: WarningLists = Checking "deny" 'D', WARNINGS;
    /// Make a routine a C function of the library, as in 'GCD(::1,::2)->::3', or GCD to follow its contract
    exports: Vec<Signature> = Checking "export", EXPORTS;
    /// Make a C function a routine, as in 'toupper=UPPER(:1)->:3'
    imports: Vec<Signature> = Checking "import", IMPORTS;
    /// Look for imports in this library, object or C file, or in -lNAME
    links: Vec<PathBuf> = Checking "link", LINKS;

    /// 0 turns optimization off; 1, 2 and 3 all turn it fully on [default: 2]
    opt_level: Option<u8> = Tuning "optLevel" 'O', Number(0..=3u8);
    /// Replace library routines with machine operations, whatever schrodie.json says
    intrinsics: Option<bool> = Library "intrinsics", Switch { off: "Run them from their SCHRODIE source" };
    /// The processors that the code must run on [default: baseline for build, native for run]
    cpu: Option<Cpu> = Tuning "cpu", CPUS;

    /// Where to write; `-` is standard output [default: the program's name, or its first file's without the extension]
    output: Option<PathBuf> = Building "output" 'o', FileName("OUT");
    /// Make a library for C, or stop at an earlier form; listings go to standard output unless -o is given
    emit: Option<Emit> = Building "emit", FORMS;
    /// Write line tables for gdb and perf
    debug_info: Option<bool> = Building "debugInfo" 'g', Switch { off: "Write none, whatever schrodie.json says" };
    /// The C compiler that links [default: $CC, or else the target's usual one]
    linker: Option<String> = Building "linker", Text("COMMAND");
    /// Compile for another platform, such as x86_64-pc-windows-gnu [default: this one]
    target: Option<String> = Building "target", Text("TRIPLE");

    /// Use the reference interpreter
    interpret: Option<bool> = Engine "interpret", Switch { off: "Compile, whatever schrodie.json says" };
    /// Interpret, and stop with an error after N statements
    max_steps: Option<u64> = Limiting "maxSteps", Number(1..=u64::MAX);
    /// Interpret, and show each statement on standard error, from the start or from a label on
    trace: Option<Tracing> = Observing "trace", TraceStart;
    /// Interpret, and count the statements of each routine and line
    profile: Option<bool> = Observing "profile", Switch { off: "Count none, whatever schrodie.json says" };

    /// The MiB that a debugger may use to go back; 0 turns that off [default: 256]
    history_limit: Option<u32> = Debugging "historyLimit", Number(0..=MAX_HISTORY_LIMIT);

    /// Makes chances and cats repeat
    seed: Option<u64> = Starting "seed", SEED;
    /// The first lines of input
    args: Option<Vec<Vec<u8>>> = Starting "args", Lines;
}

pub const DEFAULT_NEXT_LIMIT: u32 = 80;
const DEFAULT_HISTORY_LIMIT: u32 = 256;
const MAX_HISTORY_LIMIT: u32 = 1_000_000;
pub const MAX_NEXT_LIMIT: u32 = 1_000_000;

pub const SEED: Number<u64> = Number(0..=u64::MAX);
pub const DIALECTS: Choice<Dialect> =
    Choice(&[("classic", Dialect::Classic), ("schrodie", Dialect::Schrodie)]);
const NUMERALS: Choice<Numerals> =
    Choice(&[("roman", Numerals::Roman), ("arabic", Numerals::Arabic)]);
const CPUS: Choice<Cpu> = Choice(&[("baseline", Cpu::Baseline), ("native", Cpu::Native)]);
const FORMS: Choice<Emit> = Choice(&[
    ("obj", Emit::Obj),
    ("ir", Emit::Ir),
    ("clif", Emit::Clif),
    ("asm", Emit::Asm),
    ("shared", Emit::Shared),
    ("static", Emit::Static),
]);
const EXPORTS: List<Vec<Signature>> = List {
    name: "SIGNATURE",
    expected: "a list of signatures",
    add: |list, word| Signature::of_export(&word.to_string_lossy()).map(|export| list.push(export)),
    over: |own, base| replacing(own, base, |export| export.c_name.clone()),
};
const IMPORTS: List<Vec<Signature>> = List {
    add: |list, word| Signature::of_import(&word.to_string_lossy()).map(|import| list.push(import)),
    over: |own, base| replacing(own, base, |import| import.label),
    ..EXPORTS
};
const LINKS: List<Vec<PathBuf>> = List {
    name: "FILE",
    expected: r#"a list of files and libraries, such as ["sort.c", "-lm"]"#,
    add: |list, word| {
        list.push(word.into());
        Ok(())
    },
    over: |own, base| [own, base].concat(),
};

/// Both lists, except for those of `base` that have the same key as one of `own`.
fn replacing<K: PartialEq>(
    own: Vec<Signature>,
    mut base: Vec<Signature>,
    key: fn(&Signature) -> K,
) -> Vec<Signature> {
    base.retain(|signature| own.iter().all(|other| key(other) != key(signature)));
    [base, own].concat()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    /// Any processor of this architecture.
    Baseline,
    Native,
}

/// What a build can make in place of an executable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emit {
    Obj,
    Ir,
    Clif,
    Asm,
    Shared,
    Static,
}

impl Options {
    /// The options among the arguments of a debugger's `launch` request. Editors add keys of their
    /// own, so unknown ones are passed over.
    pub fn from_launch(arguments: &Value) -> Result<Self, String> {
        let mut options = Self::default();
        for Declaration { key, group, set, .. } in DECLARATIONS {
            let value = &arguments[key];
            if !value.is_null() && !matches!(group, Group::Limiting | Group::Observing) {
                set(&mut options, Given::Json(value))
                    .map_err(|expected| format!("`{key}` must be {expected}"))?;
            }
        }
        Ok(options)
    }

    pub fn history_bytes(&self) -> u64 {
        u64::from(self.history_limit.unwrap_or(DEFAULT_HISTORY_LIMIT)) << 20
    }

    pub fn uses_intrinsics(&self) -> bool {
        self.intrinsics != Some(false)
    }

    pub fn allows_threads(&self) -> bool {
        self.threads.unwrap_or(false)
    }

    /// Drops the warnings that are allowed, and makes errors of those that are denied.
    pub fn apply_warning_levels(&self, diagnostics: &mut Vec<Diagnostic>) {
        warning_levels::apply(&self.allow, &self.deny, diagnostics);
    }

    /// The files among `links`.
    pub fn linked_files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.links.iter_mut().filter(|link| library_name(link).is_none())
    }
}

/// The name in a link of the form `-lNAME`.
pub fn library_name(link: &Path) -> Option<&str> {
    link.to_str()?.strip_prefix("-l").filter(|name| !name.is_empty())
}
