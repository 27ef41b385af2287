//! What the command line does differently on the system that it runs on. What differs between the
//! systems that it compiles for is in [`crate::target`].

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::*;
