//! Shared libraries and archives.

use super::{Job, Linker, failure};
use crate::target::{System, Target};
use ar_archive_writer::{
    ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream,
};
use schrodie_driver::{Options, Outcome};
use std::ffi::OsString;
use std::io::Cursor;
use std::path::Path;

/// A shared library that is to be called `name`. It shows only `functions`, so that several can be
/// in one program, each with its own runtime.
pub fn shared(
    object: &[u8],
    name: &str,
    functions: &[String],
    target: Target,
    options: &Options,
) -> Outcome<Vec<u8>> {
    let mut job = Job::new(target, options)?;
    job.add_program(object)?;
    let lines = |before: &str, after: &str| -> String {
        functions.iter().map(|function| format!("{before}{function}{after}\n")).collect()
    };
    let list = match target.system {
        System::Linux => job.write(
            "exports.map",
            format!("{{ global:\n{}local: *; }};\n", lines("", ";")).as_bytes(),
        )?,
        System::MacOs => job.write("exports.txt", lines("_", "").as_bytes())?,
        System::WindowsGnu | System::WindowsMsvc => {
            // No file on Windows has a quotation mark or a line end in its name.
            let name = name.replace(['"', '\r', '\n'], "_");
            job.write(
                "exports.def",
                format!("LIBRARY \"{name}\"\nEXPORTS\n{}", lines("", "")).as_bytes(),
            )?
        }
    };
    let with_list = |option: &str| OsString::from_iter([option.as_ref(), list.as_os_str()]);
    let flags = |linker: &Linker| match target.system {
        _ if linker.is_like_msvc() => vec!["-dll".into(), with_list("-def:")],
        System::Linux => vec![
            "-shared".into(),
            "-Wl,-z,defs".into(),
            "-Xlinker".into(),
            with_list("--version-script="),
        ],
        System::MacOs => {
            let mut flags =
                vec!["-shared".into(), "-install_name".into(), format!("@rpath/{name}").into()];
            flags.extend([
                "-Xlinker".into(),
                "-exported_symbols_list".into(),
                "-Xlinker".into(),
                with_list(""),
            ]);
            flags
        }
        System::WindowsGnu | System::WindowsMsvc => vec!["-shared".into(), with_list("")],
    };
    job.run(target.system.shared_extension(), flags).map(|(_, bytes)| bytes)
}

/// Makes a shared library of all that the options link, and lends it to `load`.
pub fn shared_from_links<T>(
    options: &Options,
    load: impl FnOnce(&Path) -> Outcome<T>,
) -> Outcome<T> {
    let target = Target::host();
    let mut job = Job::new(target, options)?;
    // A table of the imports makes the linker take them from archives, keep the libraries that have
    // them, and complain of any that is missing.
    let names: Vec<&str> = options.imports.iter().map(|import| import.c_name.as_str()).collect();
    let table = format!(
        "void {}(void);\n#ifdef _WIN32\n__declspec(dllexport)\n#endif\nvoid (*const schrodie_imports[])(void) = {{{}}};\n",
        names.join("(void), "),
        names.join(", ")
    );
    let table = job.write("imports.c", table.as_bytes())?;
    job.inputs.push(table);
    let flags = |linker: &Linker| {
        let flags: &[&str] = match target.system {
            _ if linker.is_like_msvc() => &["-dll"],
            System::Linux => &["-shared", "-fPIC", "-fno-builtin", "-Wl,-z,defs"],
            _ => &["-shared", "-fno-builtin"],
        };
        flags.iter().map(Into::into).collect()
    };
    let (path, _) = job.run(target.system.shared_extension(), flags)?;
    load(&path)
}

/// An archive of the program and the runtime. Of several in one program, a linker takes only the
/// first one's runtime.
pub fn archive(object: &[u8], prefix: &str, target: Target) -> Outcome<Vec<u8>> {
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
    write_archive_to_stream(&mut bytes, &members, kind, false, None)
        .map_err(|error| failure().note(format!("cannot make the archive: {error}")))?;
    Ok(bytes.into_inner())
}
