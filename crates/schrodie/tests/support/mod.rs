//! Running the binary, in a scratch folder or in the repository.

use schrodie_syntax::SourceKind;
use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};
use tempfile::TempDir;

pub const SCHRODIE: &str = env!("CARGO_BIN_EXE_schrodie");

/// The six ways of running a program.
pub const MODES: [&[&str]; 6] = [
    &["build"],
    &["build", "-O0"],
    &["build", "--no-intrinsics"],
    &["run"],
    &["run", "--interpret"],
    &["run", "--interpret", "--no-intrinsics"],
];

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join(path)
}

pub fn read(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

/// The source files in a folder of the repository and the folders in it, in order.
pub fn sources_in(folder: &str) -> Vec<PathBuf> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(repository(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("src") {
            sources.extend(sources_in(path.to_str().unwrap()));
        } else if SourceKind::of(&path).is_some() {
            sources.push(path);
        }
    }
    assert!(!sources.is_empty(), "{folder} has no source");
    sources.sort();
    sources
}

/// Whether a tool that only some tests need can be started. `.ci/run` installs them all.
pub fn is_installed(tool: &str) -> bool {
    let is_found = ["--version", "-v"]
        .iter()
        .any(|flag| Command::new(tool).arg(flag).output().is_ok_and(|ran| ran.status.success()));
    if !is_found {
        eprintln!("{tool} is not installed, so this test leaves it out");
    }
    is_found
}

/// A `file:` URI with nothing escaped. On Windows its path starts with a drive letter.
pub fn raw_uri(path: &Path) -> String {
    format!("file:///{}", path.to_str().unwrap().replace('\\', "/").trim_start_matches('/'))
}

#[derive(Debug, PartialEq)]
pub struct Finished {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Finished {
    /// The output of a run that must have succeeded without a word on standard error.
    #[track_caller]
    pub fn quiet_output(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        String::from_utf8(self.stdout).unwrap()
    }

    /// What a program's C must have in common with it: the status, the output and any error's code.
    pub fn outcome(&self) -> (Option<i32>, String, Option<&str>) {
        let code = self.stderr.split_once("error[").and_then(|(_, rest)| rest.split(']').next());
        (self.status, self.stdout.escape_ascii().to_string(), code)
    }

    #[track_caller]
    pub fn assert_fails_with(&self, words: &[&str]) {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        words.iter().for_each(|word| {
            assert!(self.stderr.contains(word), "no `{word}` in:\n{}", self.stderr)
        });
    }
}

pub fn finish(command: &mut Command, input: &[u8]) -> Finished {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The program need not read it all.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    Finished {
        status: output.status.code(),
        stdout: output.stdout,
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}

/// A folder to work in, with a temporary folder of its own.
pub struct Scratch {
    folder: TempDir,
    temporary: TempDir,
}

impl Scratch {
    pub fn new() -> Self {
        // Tests compare paths, and the temporary folder is often behind a link or a short name.
        let new = || TempDir::new_in(dunce::canonicalize(env::temp_dir()).unwrap()).unwrap();
        Self { folder: new(), temporary: new() }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self::new();
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the folder. Nothing may have been left in the temporary one.
    pub fn listing(&self) -> Vec<String> {
        assert_eq!(fs::read_dir(&self.temporary).unwrap().count(), 0, "a temporary file was left");
        let mut names: Vec<_> = fs::read_dir(&self.folder)
            .unwrap()
            .map(|e| e.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.folder)
            .env("TMPDIR", self.temporary.path())
            .env("TMP", self.temporary.path())
            .env("SCHRODIE_SEED", "1");
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        for variable in ["SCHRODIE_MEMORY", "CC", "LDFLAGS", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command
    }

    pub fn schrodie(&self, arguments: &[&str]) -> Finished {
        finish(self.command(SCHRODIE).args(arguments), b"")
    }

    /// Runs a script with `schrodie` on its path.
    pub fn shell(&self, script: &str) -> Finished {
        let path = format!(
            "{}:{}",
            Path::new(SCHRODIE).parent().unwrap().display(),
            env::var("PATH").unwrap()
        );
        finish(self.command("sh").args(["-c", script]).env("PATH", path), b"")
    }

    /// Runs the C compiler, which must not complain. The arguments are split at spaces.
    #[track_caller]
    pub fn cc(&self, arguments: &str) {
        let mut command = self.command(if cfg!(windows) { "gcc" } else { "cc" });
        command.args(["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]);
        finish(command.args(arguments.split(' ')), b"").quiet_output();
    }

    /// Compiles C into a shared library. On Windows all code can be moved, and gcc warns of `-fPIC`.
    pub fn cc_shared(&self, arguments: &str) {
        let flags = if cfg!(windows) { "-shared" } else { "-shared -fPIC" };
        self.cc(&format!("{flags} {arguments}"));
    }

    /// Runs a program in one of the [`MODES`], as if `build` ran what it built.
    pub fn run_in<T: AsRef<OsStr>>(
        &self,
        mode: &[&str],
        arguments: &[T],
        input: &[u8],
    ) -> Finished {
        let mut command = self.command(SCHRODIE);
        command.args(mode).args(arguments);
        if mode[0] == "run" {
            return finish(&mut command, input);
        }
        let built = finish(command.args(["-o", "built"]), b"");
        if built.status != Some(0) {
            return built;
        }
        let ran = finish(&mut self.command(self.path("built")), input);
        Finished { stderr: built.stderr + &ran.stderr, ..ran }
    }

    /// Decompiles a program and compiles its C, with warnings denied and the sanitizer on, as
    /// `decompiled`. Otherwise gives what `decompile` said.
    #[track_caller]
    pub fn build_decompiled(
        &self,
        arguments: &[&str],
        linked: &[&str],
    ) -> Result<Command, Finished> {
        let written = self.schrodie(&[&["decompile", "-o", "decompiled.c"], arguments].concat());
        if written.status != Some(0) {
            return Err(written);
        }
        let mut compiler = self.command(if cfg!(windows) { "gcc" } else { "cc" });
        compiler.args([
            "-O1",
            "-Wall",
            "-Werror",
            "-fsanitize=undefined",
            "-fsanitize-undefined-trap-on-error",
        ]);
        compiler.args(["decompiled.c", "decompiled.runtime.o", "-o", "decompiled"]).args(linked);
        // Before version 7, gcc cannot be told in the header to allow a function called `exit`.
        compiler.args(cfg!(windows).then_some("-fno-builtin"));
        let compiled = finish(&mut compiler, b"");
        assert_eq!(compiled.status, Some(0), "{arguments:?}:\n{}", compiled.stderr);
        Ok(self.command(self.path("decompiled")))
    }

    /// Runs a program in all six modes, which must agree to the letter.
    #[track_caller]
    pub fn run_every_way<T: AsRef<OsStr> + std::fmt::Debug>(
        &self,
        arguments: &[T],
        input: &[u8],
    ) -> Finished {
        let [first, others @ ..] = MODES.map(|mode| self.run_in(mode, arguments, input));
        for (other, mode) in others.iter().zip(&MODES[1..]) {
            assert_eq!(other, &first, "{mode:?} differs from `build` on {arguments:?}");
        }
        first
    }
}

pub fn assert_snapshot(name: &str, stderr: &str) {
    let folder = repository("tests/messages");
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, stderr);
    });
}
