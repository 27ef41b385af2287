//! A program as a process: standard streams, environment variables and exit status.

use crate::c_streams;
use crate::interrupt::BufferedOutput;
use crate::os::{self, OsError, Stream};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use schrodie_runtime::{
    CFunction, ErrorCode, Failure, Io, Location, Numerals, OutputBuffer, Settings, Stop, printable,
};

/// What `main` calls in place of [`crate::abi::MAIN_SYMBOL`], to take C-INTERCAL's switches.
pub const ICK_MAIN_SYMBOL: &str = "schrodie_ick_main";

pub(crate) const WRONG_USAGE: u8 = 2;

const INPUT_BUFFER_BYTES: usize = 16 * 1024;

/// Fills an empty buffer as [`Io::read`] does.
pub type ReadInput = fn(&mut Vec<u8>) -> Result<(), Stop>;
/// Makes a read that may have to wait.
pub type AwaitInput = fn(ReadInput, &mut Vec<u8>) -> Result<(), Stop>;

/// Runs `program` on the standard streams, reports its failure, and returns the exit status.
/// Each of `arguments` is a line of input that comes before standard input.
pub fn run<'a>(
    arguments: impl Iterator<Item = &'a [u8]>,
    imports: &'static [CFunction],
    program: impl FnOnce(&mut dyn Io, Settings) -> Option<Failure>,
) -> u8 {
    StandardStreams::open(arguments, !imports.is_empty()).run(imports, program)
}

/// [`run`] for a program that polls for interrupts, which the caller has deferred. `await_input` must
/// give up when one comes.
pub fn run_polling<'a>(
    await_input: AwaitInput,
    arguments: impl Iterator<Item = &'a [u8]>,
    imports: &'static [CFunction],
    program: impl FnOnce(&mut dyn Io, Settings) -> Option<Failure>,
) -> u8 {
    let output = BufferedOutput::claim_without_handler();
    StandardStreams::on(output, await_input, arguments, !imports.is_empty()).run(imports, program)
}

impl StandardStreams {
    pub(crate) fn open<'a>(arguments: impl Iterator<Item = &'a [u8]>, calls_c: bool) -> Self {
        Self::on(BufferedOutput::claim(), |read, buffer| read(buffer), arguments, calls_c)
    }

    fn on<'a>(
        output: BufferedOutput,
        await_input: AwaitInput,
        arguments: impl Iterator<Item = &'a [u8]>,
        calls_c: bool,
    ) -> Self {
        os::prepare_streams();
        if calls_c {
            os::use_binary_c_streams();
        }
        Self {
            arguments: arguments.flat_map(|line| line.iter().chain(b"\n")).copied().collect(),
            input_ended: false,
            calls_c,
            await_input,
            output,
            on_terminal: Stream::Output.is_terminal(),
        }
    }

    fn run(
        mut self,
        imports: &'static [CFunction],
        program: impl FnOnce(&mut dyn Io, Settings) -> Option<Failure>,
    ) -> u8 {
        let settings = match Settings::from_variables(os::environment, os::fresh_seed()) {
            Ok(settings) => Settings { imports, ..settings },
            Err(complaint) => return wrong_usage(&complaint),
        };
        let failure = program(&mut self, settings);
        self.close(failure)
    }

    /// Flushes the output, reports the failure, and returns the exit status.
    pub(crate) fn close(&mut self, failure: Option<Failure>) -> u8 {
        c_streams::flush_output();
        let Some(failure) = failure.or(self.flush().err().and_then(without_place)) else {
            return 0;
        };
        let _ = Stream::Error.write_all(failure.render(errors_have_colour()).as_bytes());
        1
    }
}

/// Shows the complaint, and returns the exit status.
pub fn wrong_usage(complaint: &str) -> u8 {
    let _ = Stream::Error.write_all(format!("error: {complaint}\n").as_bytes());
    WRONG_USAGE
}

/// Whether an argument has the form of C-INTERCAL's switches: `+` for on, or `-` for off.
pub fn is_switch(argument: &[u8]) -> bool {
    matches!(argument, [b'+' | b'-', ..])
}

/// The numerals that C-INTERCAL's switches ask for, or a complaint about one that is left out.
pub fn read_switches<'a>(
    switches: impl Iterator<Item = &'a [u8]>,
) -> Result<Option<Numerals>, String> {
    let mut numerals = None;
    for switch in switches {
        let meaning = match switch {
            b"+wimpmode" | b"-wimpmode" => {
                numerals = (switch[0] == b'+').then_some(Numerals::Arabic);
                continue;
            }
            b"-instapipe" | b"-printflow" | b"-mystery" | b"-traditional" => continue,
            b"+instapipe" => "flushes each byte in C-INTERCAL; here output is flushed before input",
            b"+printflow" => "traces turns in C-INTERCAL; use `schrodie run --trace`",
            b"+mystery" => "ends a long run in C-INTERCAL; use `schrodie run --max-steps N`",
            b"+traditional" => "has no effect in C-INTERCAL; leave it off",
            b"+help" | b"-help" => "lists the switches of C-INTERCAL",
            _ => "is not a switch",
        };
        let switch = printable(&String::from_utf8_lossy(switch));
        return Err(format!(
            "`{switch}` {meaning}\nThis program takes `+wimpmode`, for decimal output, and \
             `-wimpmode`. It does not take +help, +instapipe, +mystery, +printflow or +traditional."
        ));
    }
    Ok(numerals)
}

/// An error that belongs to no statement, such as that for output which is left at the end.
pub(crate) fn without_place(stop: Stop) -> Option<Failure> {
    Failure::new(stop, None, Vec::new(), |()| Location::default())
}

/// The rule of the `anstream` crate, which the compiler's own messages follow. A compiled program
/// cannot link that crate.
fn errors_have_colour() -> bool {
    if setting("NO_COLOR").is_some() {
        return false;
    }
    if setting("CLICOLOR_FORCE").is_some() {
        return true;
    }
    Stream::Error.is_terminal()
        && match os::environment("CLICOLOR") {
            Some(value) => value != "0",
            None => os::terminal_has_colour() || os::environment("CI").is_some(),
        }
}

/// The value of an environment variable that is set and not empty.
fn setting(name: &str) -> Option<String> {
    os::environment(name).filter(|value| !value.is_empty())
}

/// Waits for the next bytes of standard input.
fn read_input(buffer: &mut Vec<u8>) -> Result<(), Stop> {
    buffer.resize(INPUT_BUFFER_BYTES, 0);
    let count = Stream::Input.read(buffer);
    buffer.truncate(count.unwrap_or(0));
    count.map(drop).map_err(read_failed)
}

/// Waits for the next byte of the input that is shared with C.
pub(crate) fn read_shared_input(buffer: &mut Vec<u8>) -> Result<(), Stop> {
    buffer.extend(c_streams::read_byte().map_err(read_failed)?);
    Ok(())
}

fn read_failed(error: OsError) -> Stop {
    Stop::new(ErrorCode::NoInput, format!("cannot read the input: {}", error.in_words()))
}

pub fn write_failed(error: OsError) -> Stop {
    if error.is_closed_pipe() {
        return Stop::ClosedPipe;
    }
    Stop::new(ErrorCode::NoOutput, format!("cannot write the output: {}", error.in_words()))
}

pub(crate) struct StandardStreams {
    /// The lines that come before standard input, until they have been read.
    arguments: Vec<u8>,
    input_ended: bool,
    calls_c: bool,
    await_input: AwaitInput,
    output: BufferedOutput,
    on_terminal: bool,
}

impl Io for StandardStreams {
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        if !self.arguments.is_empty() {
            buffer.append(&mut self.arguments);
        } else if self.calls_c && c_streams::has_input() {
            read_shared_input(buffer)?;
        } else if !self.input_ended {
            // Whatever has been printed may be the question that the input is to answer.
            c_streams::flush_output();
            self.flush()?;
            (self.await_input)(if self.calls_c { read_shared_input } else { read_input }, buffer)?;
            self.input_ended = buffer.is_empty();
        }
        Ok(())
    }

    fn lend(&mut self, unread: &[u8]) -> Result<usize, Stop> {
        self.flush()?;
        self.arguments.truncate(self.arguments.len() - c_streams::unread(&self.arguments));
        Ok(c_streams::unread(unread))
    }

    fn flush(&mut self) -> Result<(), Stop> {
        self.output.flush().map_err(write_failed)
    }

    fn output_buffer(&self) -> Option<&'static OutputBuffer> {
        // A terminal's output must be searched for line ends.
        (!self.on_terminal).then(|| self.output.buffer())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.output.write(bytes).map_err(write_failed)?;
        if self.on_terminal && bytes.contains(&b'\n') {
            self.flush()?;
        }
        Ok(())
    }
}
