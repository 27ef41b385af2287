//! Shared libraries and archives.

use super::inputs::is_shared;
use super::job::Job;
use super::linker::{Flag, Linker};
use crate::target::{BuildTarget, System};
use ar_archive_writer::{
    ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream,
};
use schrodie_driver::{Options, Outcome};
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::ffi::OsString;
use std::io::Cursor;
use std::path::PathBuf;
use tempfile::TempDir;

/// In a library from [`shared_from_links`], the array with the address of each import.
pub const IMPORT_TABLE: &str = "schrodie_imports";

/// An object that is compiled for an executable, as by a plain `gcc -c`, expects these variables to be
/// in its own file. They never change, so a library can have copies.
const GLIBC_STREAMS: &str = "\
extern char _IO_2_1_stdin_[], _IO_2_1_stdout_[], _IO_2_1_stderr_[];
void *stdin = _IO_2_1_stdin_, *stdout = _IO_2_1_stdout_, *stderr = _IO_2_1_stderr_;
";

/// What any shared library is linked with. As in an executable, its own definitions come before the
/// C library's, and none may be missing.
fn shared_flags(linker: &Linker, system: System) -> Vec<Flag> {
    match system {
        _ if linker.is_like_msvc() => vec![Flag::plain("-dll")],
        System::Linux => vec![
            Flag::plain("-shared"),
            Flag::for_linker(&["-Bsymbolic"]),
            Flag::optional(&["-z", "defs"]),
        ],
        _ => vec![Flag::plain("-shared")],
    }
}

/// A shared library that is to be called `name`. It shows only `functions`.
pub fn shared(
    object: &[u8],
    name: &str,
    functions: &[String],
    target: BuildTarget,
    options: &Options,
) -> Outcome<Vec<u8>> {
    let system = target.system;
    let mut job =
        Job::new(target, options, Linker::candidates(target, options.linker.as_deref())?)?;
    job.add_program(object)?;
    let listed = |end: &str| functions.iter().map(|it| format!("{it}{end}\n")).collect::<String>();
    let list = match system {
        System::Linux => job.write(
            "exports.map",
            format!("{{ global:\n{}local: *; }};\n", listed(";")).as_bytes(),
        )?,
        System::MacOs => {
            // Zig takes no list for macOS. The runtime hides its own symbols, and C is told to.
            job.c_flags = |_| &["-fvisibility=hidden"];
            PathBuf::new()
        }
        System::WindowsGnu | System::WindowsMsvc => {
            // No file on Windows has a quotation mark or a line end in its name.
            let name = name.replace(['"', '\r', '\n'], "_");
            job.write(
                "exports.def",
                format!("LIBRARY \"{name}\"\nEXPORTS\n{}", listed("")).as_bytes(),
            )?
        }
    };
    job.link_flags = Box::new(move |linker| {
        let mut flags = shared_flags(linker, system);
        flags.push(match system {
            _ if linker.is_like_msvc() => {
                Flag::plain(OsString::from_iter(["-def:".as_ref(), list.as_os_str()]))
            }
            System::Linux => Flag::optional(&["--version-script".as_ref(), list.as_os_str()]),
            System::MacOs => Flag::for_linker(&["-install_name", &format!("@rpath/{name}")]),
            System::WindowsGnu | System::WindowsMsvc => Flag::plain(&list),
        });
        flags
    });
    job.link_and_read(system.shared_extension())
}

/// Makes a shared library of all that the options link, for this process to load. Gives its path, and the
/// folder that holds it.
pub fn shared_from_links(options: &Options) -> Outcome<(PathBuf, TempDir)> {
    let target = BuildTarget::host();
    // A project's `linker` is any command at all, so only `build` runs it.
    let mut linkers = Linker::candidates(target, None)?;
    for linker in &mut linkers {
        linker.drop_static_flags();
    }
    let mut job = Job::new(target, options, linkers)?;
    job.add_input("imports.c", import_table(options, target).as_bytes())?;
    // With Microsoft's static C library, it would have streams of its own.
    job.c_flags = |linker| if linker.is_like_msvc() { &["-MD"] } else { &[] };
    job.link_flags = Box::new(move |linker| {
        let mut flags = shared_flags(linker, target.system);
        if linker.is_like_msvc() {
            flags.extend(["-nodefaultlib:libcmt.lib", "-defaultlib:msvcrt.lib"].map(Flag::plain));
        }
        flags
    });
    let path = job.link(target.system.shared_extension())?;
    Ok((path, job.folder))
}

/// A table of the imports makes the linker take them from archives, keep the libraries that have them, and
/// complain of any that is missing.
fn import_table(options: &Options, target: BuildTarget) -> String {
    let mut text = String::new();
    let mut entries = String::new();
    for import in &options.imports {
        text += &format!("void {}(void);\n", import.c_name);
        entries += &format!("{}, ", import.c_name);
    }
    text += "#ifdef _WIN32\n__declspec(dllexport)\n#endif\n";
    text += &format!("void (*const {IMPORT_TABLE}[])(void) = {{{entries}0}};\n");

    let is_object = |link: &PathBuf| {
        link.extension().is_none_or(|extension| extension != "c") && !is_shared(link, target.system)
    };
    if cfg!(all(target_os = "linux", target_env = "gnu")) && options.links.iter().any(is_object) {
        text += GLIBC_STREAMS;
    }
    text
}

/// An archive of the program and the runtime. Of several in one program, a linker takes only the
/// first one's runtime.
pub fn archive(object: &[u8], prefix: &str, target: BuildTarget) -> Outcome<Vec<u8>> {
    let member = |bytes, name: &str| {
        let name = format!("{name}.{}", target.system.object_extension());
        NewArchiveMember::new(bytes, &DEFAULT_OBJECT_READER, name)
    };
    let members = [member(object, prefix), member(target.runtime.object, "schrodie")];
    let kind = match target.system {
        System::Linux | System::WindowsGnu => ArchiveKind::Gnu,
        System::MacOs => ArchiveKind::Darwin,
        System::WindowsMsvc => ArchiveKind::Coff,
    };
    let mut bytes = Cursor::new(Vec::new());
    write_archive_to_stream(&mut bytes, &members, kind, false, None).map_err(|error| {
        Diagnostic::error(ErrorCode::NoOutput).note(format!("cannot make the archive: {error}"))
    })?;
    Ok(bytes.into_inner())
}
