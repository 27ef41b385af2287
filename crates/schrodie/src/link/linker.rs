//! Which C compiler links for a target, and what it is told.

use crate::host;
use crate::target::{System, Target};
use schrodie_driver::Outcome;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::env;
use std::ffi::OsString;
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
    pub fn candidates(target: Target, chosen: Option<&str>) -> Outcome<Vec<Self>> {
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
    pub fn usual(target: Target) -> Vec<Self> {
        let architecture = target.architecture();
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
            (System::Linux, false) if target.runtime.triple.ends_with("-musl") => {
                vec![zig("linux-musl")]
            }
            (System::Linux, false) => {
                vec![zig(&format!("linux-gnu.{OLD_GLIBC}")), gcc("linux-gnu")]
            }
            (System::MacOs, false) => vec![zig("macos")],
        }
    }

    /// Visual Studio is rarely on the path, and needs to be told where its libraries are.
    fn visual_studio(target: Target) -> Self {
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

    /// The least that links objects into an executable, after the program's name.
    pub fn arguments(&self, objects: &[PathBuf], executable: &Path) -> Vec<OsString> {
        let mut arguments: Vec<OsString> = self.leading.iter().map(Into::into).collect();
        arguments.extend(objects.iter().map(Into::into));
        if self.is_like_msvc() {
            // With the static C library, a program runs where Visual Studio's is not installed.
            arguments.extend(["-nologo", "-link", "libcmt.lib", "kernel32.lib"].map(Into::into));
            let mut output = OsString::from("-out:");
            output.push(executable);
            arguments.push(output);
        } else {
            arguments.extend(["-o".into(), executable.into()]);
        }
        arguments
    }

    /// What else it is told if there is C to compile.
    pub fn flags_for_c(&self, system: System) -> &'static [&'static str] {
        match system {
            // By now Microsoft's compiler is passing all on to its linker.
            _ if self.is_like_msvc() => &[],
            System::Linux | System::MacOs => &["-O2", "-fPIC"],
            System::WindowsGnu | System::WindowsMsvc => &["-O2"],
        }
    }

    /// The whole command, which also drops what the program does not use.
    pub fn command(
        &self,
        system: System,
        objects: &[PathBuf],
        executable: &Path,
        keeps_debug_info: bool,
    ) -> Command {
        let mut command = Command::new(&self.program);
        command.args(self.arguments(objects, executable)).envs(self.environment.iter().cloned());
        command.args::<&[&str], _>(match system {
            _ if self.is_like_msvc() => &["-opt:ref"],
            System::Linux if keeps_debug_info => &["-Wl,--gc-sections"],
            System::Linux | System::WindowsGnu => &["-Wl,--gc-sections", "-Wl,-S"],
            System::MacOs => &["-Wl,-dead_strip"],
            System::WindowsMsvc => &[],
        });
        command.args(&self.trailing);
        command
    }
}

/// What to install, when no linker can be started.
pub fn advice(target: Target) -> String {
    let architecture = target.architecture();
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
