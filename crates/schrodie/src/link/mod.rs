//! Links a program with the runtime and with what it imports, through a C compiler.

mod complaint;
mod inputs;
mod job;
mod libraries;
mod linker;
mod scratch;
pub mod stub;

pub use complaint::not_found;
pub use inputs::{is_shared, locate};
pub use libraries::{IMPORT_TABLE, archive, shared, shared_from_links};
pub use linker::Linker;
pub use scratch::{scratch_failed, scratch_folder};

use crate::output::Kind;
use crate::target::{BuildTarget, System};
use job::Job;
use linker::Flag;
use schrodie_driver::{Options, Outcome};

/// One file that holds a library's object and the runtime's. No linker for Windows can join two
/// objects, but there each takes an archive under an object's name.
pub fn with_runtime(object: &[u8], prefix: &str, target: BuildTarget) -> Outcome<(Vec<u8>, Kind)> {
    if matches!(target.system, System::WindowsGnu | System::WindowsMsvc) {
        return Ok((archive(object, prefix, target)?, Kind::Archive));
    }
    // The user's own command links what the program imports, with any flags that it needs.
    let options = Options::default();
    let mut job = Job::new(target, &options, Linker::usual(target))?;
    job.add_program(object)?;
    job.drops_unused = false;
    job.link_flags = Box::new(move |_| {
        let mut flags = Vec::from(["-r", "-nostdlib"].map(Flag::plain));
        flags.extend(
            (target.system == System::MacOs).then(|| Flag::for_linker(&["-keep_private_externs"])),
        );
        flags
    });
    Ok((job.link_and_read("o")?, Kind::Object))
}

pub fn executable(object: &[u8], target: BuildTarget, options: &Options) -> Outcome<Vec<u8>> {
    let linkers = Linker::candidates(target, options.linker.as_deref())?;
    // Another linker, or `-static`, may mean a C library that has no versions.
    let old_glibc = target.runtime.old_glibc.filter(|_| linkers[0].is_plain_cc);
    let mut job = Job::new(target, options, linkers)?;
    job.add_program(object)?;
    if let Some(old_glibc) = old_glibc {
        job.add_object("old_glibc", old_glibc)?;
    }
    job.link_and_read(target.system.executable_extension())
}
