//! Which C compiler links for a target, and what it is told.

use crate::host;
use crate::target::{BuildTarget, System};
use schrodie_driver::{Outcome, library_name};
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The oldest glibc that Rust supports.
const OLD_GLIBC: &str = "2.17";

pub struct Linker {
    pub program: PathBuf,
    /// The arguments that go before ours, and those that go after.
    leading: Vec<String>,
    trailing: Vec<String>,
    environment: Vec<(OsString, OsString)>,
    /// Whether it is the system's own `cc`, with no flags of the user's.
    pub is_plain_cc: bool,
}

/// An option for linking, with its values.
pub struct Flag {
    arguments: Vec<OsString>,
    /// If the link can do without it, the word by which a linker would refuse it.
    optional_word: Option<String>,
}

impl Flag {
    /// One for the C compiler itself.
    pub fn plain(argument: impl Into<OsString>) -> Self {
        Self { arguments: vec![argument.into()], optional_word: None }
    }

    /// One that the C compiler passes on. All take `-Wl,`, but that splits at commas.
    pub fn for_linker(words: &[impl AsRef<OsStr>]) -> Self {
        let words: Vec<&OsStr> = words.iter().map(AsRef::as_ref).collect();
        if words.iter().any(|word| word.as_encoded_bytes().contains(&b',')) {
            let arguments = words.iter().flat_map(|&word| ["-Xlinker".into(), word.into()]);
            return Self { arguments: arguments.collect(), optional_word: None };
        }
        Self::plain([&["-Wl".as_ref()], &words[..]].concat().join(",".as_ref()))
    }

    pub fn optional(words: &[impl AsRef<OsStr>]) -> Self {
        let name = words[0].as_ref().to_string_lossy().into();
        Self { optional_word: Some(name), ..Self::for_linker(words) }
    }

    pub fn is_refused_in(&self, complaint: &str) -> bool {
        let is_about_option = |line: &&str| line.contains("option") || line.contains("linker arg");
        let mut lines = complaint.lines().filter(is_about_option);
        self.optional_word.as_ref().is_some_and(|word| lines.any(|line| line.contains(word)))
    }
}

impl Linker {
    fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            leading: Vec::new(),
            trailing: Vec::new(),
            environment: Vec::new(),
            is_plain_cc: false,
        }
    }

    /// The linkers to try, in order. There is at least one. `CC` and `LDFLAGS` are for the host.
    pub fn candidates(target: BuildTarget, chosen: Option<&str>) -> Outcome<Vec<Self>> {
        let host_setting = |name| match env::var_os(name) {
            Some(value) if target.is_host() => split(name, &value.to_string_lossy()),
            _ => Ok(Vec::new()),
        };
        let words = match chosen {
            Some(command) => split("--linker", command)?,
            None => host_setting("CC")?,
        };
        let mut linkers = match words.split_first() {
            Some((program, leading)) => {
                vec![Self { leading: leading.into(), ..Self::new(program) }]
            }
            None => Self::usual(target),
        };
        for linker in &mut linkers {
            linker.trailing = host_setting("LDFLAGS")?;
            linker.is_plain_cc &= linker.trailing.is_empty();
        }
        Ok(linkers)
    }

    /// These are the names that Rust's `cc` crate looks for, and Zig, which links for nearly anything.
    pub fn usual(target: BuildTarget) -> Vec<Self> {
        let architecture = target.architecture;
        let zig = |system: &str| Self {
            leading: vec!["cc".into(), "-target".into(), format!("{architecture}-{system}")],
            ..Self::new("zig")
        };
        let gcc = |system: &str| Self::new(format!("{architecture}-{system}-gcc"));
        match (target.system, target.is_host()) {
            (System::WindowsMsvc, _) => vec![Self::visual_studio(target)],
            (System::Linux | System::MacOs, true) => {
                vec![Self { is_plain_cc: true, ..Self::new("cc") }]
            }
            (System::WindowsGnu, true) => {
                vec![Self::new("gcc"), Self::new("cc"), zig("windows-gnu")]
            }
            (System::WindowsGnu, false) => vec![zig("windows-gnu"), gcc("w64-mingw32")],
            (System::Linux, false) if target.is_musl => {
                vec![zig("linux-musl")]
            }
            (System::Linux, false) => {
                vec![zig(&format!("linux-gnu.{OLD_GLIBC}")), gcc("linux-gnu")]
            }
            (System::MacOs, false) => vec![zig("macos")],
        }
    }

    /// Visual Studio is rarely on the path, and needs to be told where its libraries are.
    fn visual_studio(target: BuildTarget) -> Self {
        match find_msvc_tools::find_tool(target.runtime.triple, "cl.exe") {
            Some(tool) => Self {
                environment: tool.env().into_iter().cloned().collect(),
                ..Self::new(tool.path())
            },
            None => Self::new("cl"),
        }
    }

    /// Whether it takes the options of Microsoft's compiler, and not those of GNU's.
    pub fn is_like_msvc(&self) -> bool {
        let name = self.program.file_stem().unwrap_or_default().to_ascii_lowercase();
        name == "cl" || name == "clang-cl"
    }

    /// `LDFLAGS=-static` is meant for executables.
    pub fn drop_static_flags(&mut self) {
        self.trailing.retain(|flag| flag != "-static" && flag != "-static-pie");
    }

    /// The least that links files into an executable, after the program's name.
    pub fn arguments(&self, files: &[PathBuf], executable: &Path) -> Vec<OsString> {
        let mut arguments: Vec<OsString> = self.leading.iter().map(Into::into).collect();
        arguments.extend(self.file_arguments(files, executable));
        arguments
    }

    fn file_arguments(&self, files: &[PathBuf], output: &Path) -> Vec<OsString> {
        let mut arguments: Vec<OsString> = Vec::new();
        for file in files {
            match library_name(file).filter(|_| self.is_like_msvc()) {
                // Microsoft's C library has the mathematics too.
                Some("c" | "m") => {}
                Some(name) => arguments.push(format!("{name}.lib").into()),
                None => arguments.push(file.into()),
            }
        }
        if self.is_like_msvc() {
            // With the static C library, a program runs where Visual Studio's is not installed.
            arguments.extend(
                ["-nologo", "-link", "-defaultlib:libcmt.lib", "kernel32.lib"].map(Into::into),
            );
            arguments.push(OsString::from_iter(["-out:".as_ref(), output.as_os_str()]));
        } else {
            arguments.extend(["-o".into(), output.into()]);
        }
        arguments
    }

    /// The flags that drop what the program does not use.
    pub fn usual_flags(&self, system: System, keeps_debug_info: bool) -> Vec<Flag> {
        let names: &[&str] = match system {
            _ if self.is_like_msvc() => return vec![Flag::plain("-opt:ref")],
            System::Linux if keeps_debug_info => &["--gc-sections"],
            System::Linux | System::WindowsGnu => &["--gc-sections", "-S"],
            System::MacOs => &["-dead_strip"],
            System::WindowsMsvc => &[],
        };
        names.iter().map(|name| Flag::optional(&[name])).collect()
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.leading).envs(self.environment.iter().cloned());
        command
    }

    pub fn link_command(&self, files: &[PathBuf], output: &Path, flags: &[Flag]) -> Command {
        let flags = flags.iter().flat_map(|flag| &flag.arguments);
        let files = self.file_arguments(files, output);
        let mut command = self.command();
        // Microsoft's compiler passes on what comes last. For the others, a flag acts on later files.
        if self.is_like_msvc() {
            command.args(files).args(flags);
        } else {
            command.args(flags).args(files);
        }
        command.args(&self.trailing);
        command
    }

    /// The command that compiles C, but for the name of the source.
    pub fn compile_command(&self, object: &Path, system: System, flags: &[&str]) -> Command {
        let mut command = self.command();
        command.args(["-c", "-O2"]).args(flags);
        if self.is_like_msvc() {
            command.arg("-nologo").arg(OsString::from_iter(["-Fo".as_ref(), object.as_os_str()]));
            return command;
        }
        if matches!(system, System::Linux | System::MacOs) {
            command.arg("-fPIC");
        }
        // `LDFLAGS` may hold what matters here too, such as `-I` or `-fsanitize`.
        command.args(self.trailing.iter().filter(|flag| !flag.starts_with("-l")));
        command.arg("-o").arg(object);
        command
    }
}

/// What to install, when no linker can be started.
pub fn advice(target: BuildTarget) -> String {
    let architecture = target.architecture;
    let tool = match (target.system, target.is_host()) {
        (System::Linux, true) => "a C compiler (such as gcc or clang)".into(),
        (System::MacOs, true) => "Apple's command line tools (`xcode-select --install`)".into(),
        (System::WindowsGnu, true) => "MinGW-w64's gcc, or Zig".into(),
        (System::WindowsMsvc, _) => {
            "Visual Studio's C++ build tools, which exist only for Windows \
            (the target x86_64-pc-windows-gnu needs only Zig)"
                .into()
        }
        (System::Linux, false) => {
            format!("Zig, or a cross compiler named {architecture}-linux-gnu-gcc")
        }
        (System::WindowsGnu, false) => {
            format!("Zig, or MinGW-w64's {architecture}-w64-mingw32-gcc")
        }
        (System::MacOs, false) => "Zig".to_string(),
    };
    if target.is_host() {
        format!("install {tool}, or use `schrodie run`, which needs none")
    } else {
        format!(
            "install {tool}; or name another with `--linker`, or link by hand after `--emit obj`"
        )
    }
}

fn split(setting: &str, text: &str) -> Outcome<Vec<String>> {
    host::split_words(text).ok_or_else(|| {
        let cause = format!("{setting} has a quotation that is never closed");
        Diagnostic::error(ErrorCode::NoOutput).note(cause).into()
    })
}
