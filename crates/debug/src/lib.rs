//! The debugging engine: stepping both ways, breakpoints, watches, inspection and the program's console.
//!
//! A [`Debugger`] runs a checked program on the reference interpreter. It knows no protocol and
//! touches no file, thread or clock, so any front end can drive it. It never blocks either: a front
//! end calls [`Debugger::run`] for a few statements at a time, and listens to its user in between.
//!
//! A [`Monitor`] runs a program without stopping, and makes a [`Trace`] or a [`Profile`] of it.
//!
//! ```
//! use schrodie_debug::{Debugger, Event, Motion, SourceLocation};
//! use schrodie_runtime::Settings;
//! use schrodie_syntax::{FileId, SourceFile};
//!
//! let source = SourceFile::new("two.i", "DO .1 <- #2\nPLEASE GIVE UP".into());
//! let analysis = schrodie_check::check(vec![source], Vec::new(), &Default::default());
//! let program = schrodie_desugar::desugar(analysis.program);
//! let mut debugger = Debugger::new(&program, Settings::with_seed(0), 1 << 20);
//!
//! let second_line = SourceLocation::Line { file: FileId(0), line: 1 };
//! debugger.set_breakpoint(1, &second_line.statements(&program), None);
//! debugger.resume(Motion::Continue);
//! assert!(matches!(debugger.run(100), Some(Event::Stopped(_))));
//! assert_eq!(debugger.inspector().evaluate(".1").unwrap().value.to_string(), "2");
//! ```

mod breakpoints;
mod console;
mod debugger;
mod error;
mod event;
mod frames;
mod history;
mod inspector;
mod log;
mod monitor;
mod profile;
mod source_location;
mod timeline;
mod trace;
mod upcoming;
mod value;
mod visit;
mod watch;
mod watchpoints;

pub use breakpoints::BreakpointId;
pub use console::{CActivity, CStreams, InputKind};
pub use debugger::{Cause, Debugger, Explanation, Motion, Write};
pub use error::Error;
pub use event::{Event, Notice, Reason, Stop, Takeover};
pub use frames::{Frame, FrameName};
pub use inspector::{Children, Inspector, Item, Parent, Scope};
pub use monitor::Monitor;
pub use profile::Profile;
pub use source_location::{SourceLocation, statement_on_line};
pub use trace::Trace;
pub use upcoming::Upcoming;
pub use value::{ArrayPreview, Cat, Value, in_three_bases};
pub use watchpoints::Change;
