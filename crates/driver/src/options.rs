//! Every option of a program, and how it is spelled in JSON.

use crate::{WarningLevels, WarningSet};
use schrodie_check::{DEFAULT_NEXT_LIMIT, MAX_NEXT_LIMIT, Signature};
use schrodie_opt::Level;
use schrodie_runtime::{Interface, Numerals};
use schrodie_syntax::{Dialect, Label};
use serde_json::Value;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub const MAX_OPT_LEVEL: u8 = 3;

/// An option that is `None` has not been set, and leaves the choice to [`Options::over`] or to
/// its default.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub dialect: Option<Dialect>,
    pub threads: Option<bool>,
    pub numerals: Option<Numerals>,
    pub politeness: Option<bool>,
    pub next_limit: Option<u32>,
    pub warnings: WarningLevels,
    pub interface: Interface,

    // For C.
    pub exports: Vec<Signature>,
    pub imports: Vec<Signature>,
    /// Files, and `-lNAME`.
    pub links: Vec<PathBuf>,

    /// 0 turns optimization off.
    pub opt_level: Option<u8>,
    pub intrinsics: Option<bool>,
    pub cpu: Option<Cpu>,

    // For building.
    pub debug_info: Option<bool>,
    pub emit: Option<Emit>,
    pub linker: Option<String>,
    /// The triple of another platform to compile for.
    pub target: Option<String>,
    pub output: Option<PathBuf>,
    /// Whether the executable takes C-INTERCAL's switches, such as `+wimpmode`.
    pub ick_switches: bool,

    // For running.
    pub interpret: Option<bool>,
    pub seed: Option<u64>,
    /// The first lines of input. They need not be text.
    pub args: Option<Vec<Vec<u8>>>,

    // For looking inside a run. Each implies the interpreter.
    pub trace: Option<bool>,
    /// Where the trace starts, if not at once. It is set together with `trace`.
    pub trace_from: Option<Label>,
    pub max_steps: Option<u64>,
    pub profile: Option<bool>,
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

/// Sets one option from JSON. The error says what the value must be.
type Setter = fn(&mut Options, &Value) -> Result<(), String>;

/// The options by their keys, in `schrodie.json` and in a launch configuration alike.
pub(crate) const SETTERS: &[(&str, Setter)] = &[
    ("dialect", |options, value| set(&mut options.dialect, one_of(value, DIALECTS))),
    ("threads", |options, value| set(&mut options.threads, boolean(value))),
    ("numerals", |options, value| set(&mut options.numerals, one_of(value, NUMERALS))),
    ("politeness", |options, value| set(&mut options.politeness, boolean(value))),
    ("nextLimit", |options, value| set(&mut options.next_limit, number(value, 1..=MAX_NEXT_LIMIT))),
    ("allow", |options, value| add_warnings(&mut options.warnings.allow, value)),
    ("deny", |options, value| add_warnings(&mut options.warnings.deny, value)),
    ("export", |options, value| add_signatures(&mut options.exports, value, Signature::of_export)),
    ("import", |options, value| add_signatures(&mut options.imports, value, Signature::of_import)),
    ("link", add_links),
    ("optLevel", |options, value| set(&mut options.opt_level, number(value, 0..=MAX_OPT_LEVEL))),
    ("intrinsics", |options, value| set(&mut options.intrinsics, boolean(value))),
    ("cpu", |options, value| set(&mut options.cpu, one_of(value, CPUS))),
    ("debugInfo", |options, value| set(&mut options.debug_info, boolean(value))),
    ("emit", |options, value| set(&mut options.emit, one_of(value, FORMS))),
    ("linker", |options, value| set(&mut options.linker, string(value))),
    ("target", |options, value| set(&mut options.target, string(value))),
    ("output", |options, value| set(&mut options.output, string(value).map(PathBuf::from))),
    ("interpret", |options, value| set(&mut options.interpret, boolean(value))),
    ("seed", |options, value| set(&mut options.seed, seed(value))),
    ("args", |options, value| set(&mut options.args, lines(value))),
    ("trace", set_trace),
    ("maxSteps", |options, value| set(&mut options.max_steps, number(value, 1..=u64::MAX))),
    ("profile", |options, value| set(&mut options.profile, boolean(value))),
];

/// A debugger has no use for these, and editors have a `trace` and a `profile` of their own.
const NOT_FOR_LAUNCH: [&str; 3] = ["trace", "maxSteps", "profile"];

const DIALECTS: &[(&str, Dialect)] =
    &[("classic", Dialect::Classic), ("schrodie", Dialect::Schrodie)];
const NUMERALS: &[(&str, Numerals)] = &[("roman", Numerals::Roman), ("arabic", Numerals::Arabic)];
const CPUS: &[(&str, Cpu)] = &[("baseline", Cpu::Baseline), ("native", Cpu::Native)];
const FORMS: &[(&str, Emit)] = &[
    ("obj", Emit::Obj),
    ("ir", Emit::Ir),
    ("clif", Emit::Clif),
    ("asm", Emit::Asm),
    ("shared", Emit::Shared),
    ("static", Emit::Static),
];

impl Options {
    /// These options, and those of `base` where these are not set.
    pub fn over(self, base: Self) -> Self {
        Self {
            dialect: self.dialect.or(base.dialect),
            threads: self.threads.or(base.threads),
            numerals: self.numerals.or(base.numerals),
            politeness: self.politeness.or(base.politeness),
            next_limit: self.next_limit.or(base.next_limit),
            warnings: self.warnings.over(base.warnings),
            interface: self.interface,
            exports: signatures_over(self.exports, base.exports, |export| export.c_name.clone()),
            imports: signatures_over(self.imports, base.imports, |import| import.label),
            links: [self.links, base.links].concat(),
            opt_level: self.opt_level.or(base.opt_level),
            intrinsics: self.intrinsics.or(base.intrinsics),
            cpu: self.cpu.or(base.cpu),
            debug_info: self.debug_info.or(base.debug_info),
            emit: self.emit.or(base.emit),
            linker: self.linker.or(base.linker),
            target: self.target.or(base.target),
            output: self.output.or(base.output),
            ick_switches: self.ick_switches || base.ick_switches,
            interpret: self.interpret.or(base.interpret),
            seed: self.seed.or(base.seed),
            args: self.args.or(base.args),
            trace: self.trace.or(base.trace),
            trace_from: if self.trace.is_some() { self.trace_from } else { base.trace_from },
            max_steps: self.max_steps.or(base.max_steps),
            profile: self.profile.or(base.profile),
        }
    }

    /// The options among the arguments of a debugger's `launch` request, and any warnings about
    /// them. Editors add keys of their own, so unknown ones are passed over.
    pub fn from_launch(arguments: &Value) -> Result<(Self, Vec<String>), String> {
        let mut options = Self::default();
        let mut warnings = Vec::new();
        for &(key, setter) in SETTERS {
            let value = &arguments[key];
            if value.is_null() || NOT_FOR_LAUNCH.contains(&key) {
                continue;
            }
            let Err(expected) = setter(&mut options, value) else {
                continue;
            };
            let complaint = format!("`{key}` must be {expected}");
            // A launch goes ahead with the nearest limit that there is.
            if key == "nextLimit" && (value.is_u64() || value.is_i64()) {
                let limit = value.as_u64().unwrap_or(0).clamp(1, MAX_NEXT_LIMIT.into()) as u32;
                options.next_limit = Some(limit);
                warnings.push(format!("{complaint}; using {limit} instead of {value}"));
            } else {
                return Err(complaint);
            }
        }
        Ok((options, warnings))
    }

    /// The files among `links`.
    pub fn linked_files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.links.iter_mut().filter(|link| library_name(link).is_none())
    }

    pub(crate) fn for_checker(&self) -> schrodie_check::Options {
        schrodie_check::Options {
            dialect: self.dialect,
            threads: self.threads.unwrap_or(false),
            numerals: self.numerals,
            politeness: self.politeness.unwrap_or(true),
            next_limit: self.next_limit.unwrap_or(DEFAULT_NEXT_LIMIT),
            imports: self.imports.clone(),
            exports: self.exports.clone(),
            interface: self.interface,
        }
    }

    pub(crate) fn level(&self) -> Level {
        if self.opt_level == Some(0) {
            Level::None
        } else if self.intrinsics == Some(false) {
            Level::NoIntrinsics
        } else {
            Level::Full
        }
    }
}

fn set<T>(option: &mut Option<T>, value: Result<T, String>) -> Result<(), String> {
    *option = Some(value?);
    Ok(())
}

fn boolean(value: &Value) -> Result<bool, String> {
    value.as_bool().ok_or_else(|| "true or false".into())
}

pub(crate) fn string(value: &Value) -> Result<String, String> {
    match value.as_str() {
        Some(text) if !text.is_empty() => Ok(text.into()),
        _ => Err("a string that is not empty".into()),
    }
}

fn number<T>(value: &Value, range: RangeInclusive<T>) -> Result<T, String>
where
    T: TryFrom<u64> + PartialOrd + std::fmt::Display,
{
    match value.as_u64().map(T::try_from) {
        Some(Ok(number)) if range.contains(&number) => Ok(number),
        _ => Err(format!("a whole number from {} to {}", range.start(), range.end())),
    }
}

pub(crate) fn seed(value: &Value) -> Result<u64, String> {
    number(value, 0..=u64::MAX)
}

fn set_trace(options: &mut Options, value: &Value) -> Result<(), String> {
    options.trace_from = value.as_str().and_then(Label::from_text).or(value.as_u64().map(Label));
    let is_on = value.as_bool().or(options.trace_from.map(|_| true));
    set(&mut options.trace, is_on.ok_or_else(|| "true, false or a label to start at".into()))
}

fn one_of<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Result<T, String> {
    if let Some(&(_, choice)) = choices.iter().find(|(name, _)| value == name) {
        return Ok(choice);
    }
    let names: Vec<String> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
    Err(names.join(" or "))
}

/// Lines of input. Most are numbers, so those need no quotes.
pub(crate) fn lines(value: &Value) -> Result<Vec<Vec<u8>>, String> {
    const EXPECTED: &str = "a list of strings or whole numbers";
    let mut lines = Vec::new();
    for item in value.as_array().ok_or(EXPECTED)? {
        match item {
            Value::String(text) => lines.push(text.clone().into_bytes()),
            Value::Number(number) if number.is_u64() => lines.push(number.to_string().into_bytes()),
            _ => return Err(EXPECTED.into()),
        }
    }
    Ok(lines)
}

fn add_warnings(sets: &mut Vec<WarningSet>, value: &Value) -> Result<(), String> {
    const EXPECTED: &str = r#"a list of warnings, such as ["W011"] or ["warnings"]"#;
    for item in value.as_array().ok_or(EXPECTED)? {
        let name = item.as_str().ok_or(EXPECTED)?;
        sets.push(name.parse().map_err(|problem| format!("{EXPECTED}; {item} is {problem}"))?);
    }
    Ok(())
}

/// The name in a link of the form `-lNAME`.
pub fn library_name(link: &Path) -> Option<&str> {
    link.to_str()?.strip_prefix("-l").filter(|name| !name.is_empty())
}

fn add_links(options: &mut Options, value: &Value) -> Result<(), String> {
    const EXPECTED: &str = r#"a list of files and libraries, such as ["sort.c", "-lm"]"#;
    for item in value.as_array().ok_or(EXPECTED)? {
        options.links.push(string(item).map_err(|_| EXPECTED)?.into());
    }
    Ok(())
}

fn add_signatures(
    signatures: &mut Vec<Signature>,
    value: &Value,
    parse: fn(&str) -> Result<Signature, String>,
) -> Result<(), String> {
    const EXPECTED: &str = "a list of signatures";
    for item in value.as_array().ok_or(EXPECTED)? {
        let text = item.as_str().ok_or(EXPECTED)?;
        signatures
            .push(parse(text).map_err(|problem| format!("{EXPECTED}; in {item}, {problem}"))?);
    }
    Ok(())
}

/// Both lists, except for those of `base` that have the same key as one of `own`.
fn signatures_over<K: PartialEq>(
    own: Vec<Signature>,
    mut base: Vec<Signature>,
    key: fn(&Signature) -> K,
) -> Vec<Signature> {
    base.retain(|signature| own.iter().all(|other| key(other) != key(signature)));
    [base, own].concat()
}
