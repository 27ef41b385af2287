//! `schrodie run` under the interpreter, which can be traced, profiled, and asked where it is.

use crate::report::{CommandResult, Error};
use crate::settings::with_options;
use crate::stdio;
use schrodie_debug::{Monitor, Profile, SourceLocation, Trace};
use schrodie_driver::Desugared;
use schrodie_driver::Options;
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_native::os::{self, Stream};
use schrodie_native::process::{self, ReadInput};
use schrodie_options::forms::Tracing;
use schrodie_runtime::{CFunction, ErrorCode, Stop};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// How often a program that waits for input looks for an interrupt.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub fn monitor<'a>(program: &'a Desugared, options: &Options) -> CommandResult<Monitor<'a>> {
    let mut monitor = Monitor::new(program);
    monitor.max_steps = options.max_steps;
    if options.profile == Some(true) {
        monitor.profile = Some(Profile::new(program));
    }
    if let Some(Tracing::FromStart | Tracing::From(_)) = options.trace {
        let mut start = vec![program.start()];
        if let Some(Tracing::From(label)) = options.trace {
            start = SourceLocation::Label(label).statements(program);
            if start.is_empty() {
                let message = format!(
                    "the trace cannot start at {label}: no statement has it; a number here is a label, and not a line"
                );
                return Err(Error::usage(&message));
            }
        }
        monitor.trace = Some(Trace::new(program, start, write_trace));
    }
    Ok(monitor)
}

/// Returns the exit status. An interrupt ends the process, once everything has been reported.
pub fn run(mut monitor: Monitor, options: &Options, imports: &'static [CFunction]) -> u8 {
    let interrupts = DeferredInterrupts::with_deadline();
    let arguments = options.args.iter().flatten().map(Vec::as_slice);
    let mut profile = None;
    let status =
        process::run_polling(read_until_interrupted, arguments, imports, |io, settings| {
            let settings = with_options(settings, options);
            let failure = monitor.run(io, settings, || interrupts.is_pending());
            profile = monitor.profile;
            failure
        });
    if let Some(profile) = profile {
        stdio::complain(profile.to_string().as_bytes());
    }
    status
}

fn write_trace(line: &str) -> Result<(), Stop> {
    Stream::Error.write_all(line.as_bytes()).map_err(process::write_failed)
}

/// A read cannot be cancelled portably, so it is left to a thread that can be abandoned.
pub fn read_until_interrupted(read: ReadInput, buffer: &mut Vec<u8>) -> Result<(), Stop> {
    let (sender, receiver) = mpsc::channel();
    let reader = thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        sender.send(read(&mut bytes).map(|()| bytes))
    });
    if reader.is_err() {
        return read(buffer);
    }
    while !os::was_interrupted() {
        if let Ok(bytes) = receiver.recv_timeout(POLL_INTERVAL) {
            *buffer = bytes?;
            return Ok(());
        }
    }
    Err(Stop::new(ErrorCode::Stopped, "the program was interrupted while it waited for input"))
}
