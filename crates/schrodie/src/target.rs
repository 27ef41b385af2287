//! The platforms that `build` can compile for, and how they differ.

use schrodie_driver::{Cpu, Options, Outcome};
use schrodie_native::{RUNTIMES, Runtime};
use schrodie_syntax::{Diagnostic, ErrorCode};
use target_lexicon::{Architecture, BinaryFormat, Environment, Triple};

#[derive(Clone, Copy)]
pub struct BuildTarget {
    pub runtime: &'static Runtime,
    pub system: System,
    pub architecture: Architecture,
    pub is_musl: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum System {
    /// And any other that has ELF and a linker like GNU's.
    Linux,
    MacOs,
    WindowsGnu,
    WindowsMsvc,
}

impl BuildTarget {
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
        let target = Self::of(runtime);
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
        Self::of(&RUNTIMES[0])
    }

    fn of(runtime: &'static Runtime) -> Self {
        let triple: Triple = runtime.triple.parse().unwrap_or_else(|_| Triple::unknown());
        let system = match (triple.binary_format, triple.environment) {
            (BinaryFormat::Coff, Environment::Msvc) => System::WindowsMsvc,
            (BinaryFormat::Coff, _) => System::WindowsGnu,
            (BinaryFormat::Macho, _) => System::MacOs,
            _ => System::Linux,
        };
        let is_musl = triple.environment == Environment::Musl;
        Self { runtime, system, architecture: triple.architecture, is_musl }
    }

    pub fn is_host(self) -> bool {
        self.runtime.triple == RUNTIMES[0].triple
    }
}

impl System {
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
