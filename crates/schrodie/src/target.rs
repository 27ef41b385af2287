//! The platforms that `build` can compile for, and how they differ.

use schrodie_driver::{Cpu, Options, Outcome};
use schrodie_native::{RUNTIMES, Runtime};
use schrodie_syntax::{Diagnostic, ErrorCode};

#[derive(Clone, Copy)]
pub struct Target {
    pub runtime: &'static Runtime,
    pub system: System,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum System {
    /// And any other that has ELF and a linker like GNU's.
    Linux,
    MacOs,
    WindowsGnu,
    WindowsMsvc,
}

impl Target {
    /// The target that the options name, if it can do what they ask.
    pub fn chosen_by(options: &Options) -> Outcome<Self> {
        let refusal = |cause: String| Diagnostic::error(ErrorCode::NoOutput).note(cause);
        let triple = options.target.as_deref().unwrap_or(RUNTIMES[0].triple);
        let Some(runtime) = RUNTIMES.iter().find(|runtime| runtime.triple == triple) else {
            let on_board: Vec<_> = RUNTIMES.iter().map(|runtime| runtime.triple).collect();
            return Err(refusal(format!("this compiler has no runtime for the target `{triple}`"))
                .note(format!("it has these: {}", on_board.join(", ")))
                .advise(
                    "a release download has every target; to add one to a build of your own, \
                     run `rustup target add TRIPLE` and build with SCHRODIE_TARGETS=TRIPLE",
                )
                .into());
        };
        let target = Self { runtime, system: System::of(triple) };
        if options.debug_info == Some(true) && target.system != System::Linux {
            return Err(refusal(format!("`-g` works only for Linux, and not for {triple}"))
                .advise("leave it out; the debugger of `schrodie dap` works on every platform")
                .into());
        }
        if options.cpu == Some(Cpu::Native) && !target.is_host() {
            return Err(refusal(format!(
                "`--cpu native` means this machine, which is not {triple}"
            ))
            .advise("leave it out")
            .into());
        }
        Ok(target)
    }

    pub fn host() -> Self {
        Self { runtime: &RUNTIMES[0], system: System::of(RUNTIMES[0].triple) }
    }

    pub fn is_host(self) -> bool {
        self.runtime.triple == RUNTIMES[0].triple
    }

    pub fn architecture(self) -> &'static str {
        self.runtime.triple.split('-').next().unwrap_or_default()
    }
}

impl System {
    fn of(triple: &str) -> Self {
        if triple.ends_with("-msvc") {
            Self::WindowsMsvc
        } else if triple.contains("-windows-") {
            Self::WindowsGnu
        } else if triple.contains("-apple-") {
            Self::MacOs
        } else {
            Self::Linux
        }
    }

    pub fn executable_extension(self) -> &'static str {
        match self {
            Self::Linux | Self::MacOs => "",
            Self::WindowsGnu | Self::WindowsMsvc => "exe",
        }
    }

    pub fn shared_extension(self) -> &'static str {
        match self {
            Self::Linux => "so",
            Self::MacOs => "dylib",
            Self::WindowsGnu | Self::WindowsMsvc => "dll",
        }
    }

    pub fn object_extension(self) -> &'static str {
        if self == Self::WindowsMsvc { "obj" } else { "o" }
    }
}
