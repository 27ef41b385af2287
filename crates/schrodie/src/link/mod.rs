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

use crate::target::BuildTarget;
use job::Job;
use schrodie_driver::{Options, Outcome};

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
