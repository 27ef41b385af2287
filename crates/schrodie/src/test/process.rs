//! Starts the process for one test, and collects what it has printed and how it has ended.

use super::ending::Ending;
use crate::host;
use schrodie_native::interrupt::DeferredInterrupts;
use schrodie_native::os;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long the output may stay open after the process has ended. A process that C has started may hold it.
const LINGER: Duration = Duration::from_secs(5);
const CHUNK_BYTES: usize = 64 << 10;

pub struct Launch<'a> {
    /// This process's own, so that the other selects the same programs, with the same options.
    pub arguments: &'a [OsString],
    pub program: usize,
    pub test: usize,
    pub libraries: &'a [PathBuf],
    pub input: Option<&'a Path>,
    /// The most output to take. With `None` nobody will look at it, so none is kept.
    pub output_limit: Option<usize>,
    /// Where the ending is to be written. There must be no such file yet.
    pub record: &'a Path,
}

pub struct Run {
    pub output: Vec<u8>,
    /// Whether it was killed for passing the limit on its output.
    pub was_stopped: bool,
    /// `None` if the process did not get as far as writing one.
    pub ending: Option<Ending>,
    pub status: ExitStatus,
}

impl Launch<'_> {
    pub fn run(&self, interrupts: &DeferredInterrupts) -> io::Result<Run> {
        let mut child = self.command()?.spawn()?;
        let chunks = read_in_chunks(child.stdout.take());
        let mut output = Vec::new();
        let mut was_stopped = false;
        let mut ended_at = None;
        loop {
            match chunks.recv_timeout(POLL_INTERVAL) {
                Ok(chunk) => output.extend(chunk),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if self.output_limit.is_some_and(|limit| output.len() > limit) {
                was_stopped = true;
                child.kill()?;
                break;
            }
            let has_ended = child.try_wait()?.is_some();
            if interrupts.is_pending()
                || has_ended && ended_at.get_or_insert_with(Instant::now).elapsed() > LINGER
            {
                break;
            }
        }
        let status = wait(&mut child, interrupts)?;
        Ok(Run { output, was_stopped, ending: Ending::read(self.record), status })
    }

    fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command.arg("test").arg("--worker-record").arg(self.record);
        command.args(["--worker-program", &self.program.to_string()]);
        command.args(["--worker-test", &self.test.to_string()]);
        for library in self.libraries {
            command.arg("--worker-library").arg(library);
        }
        // The first two are the program's name and `test`.
        command.args(&self.arguments[2..]);
        command.stdin(match self.input {
            Some(path) => File::open(path)?.into(),
            None => Stdio::null(),
        });
        command.stdout(if self.output_limit.is_some() { Stdio::piped() } else { Stdio::null() });
        Ok(command)
    }
}

/// The channel is closed at the end of the output, and at once if there is none.
fn read_in_chunks(output: Option<ChildStdout>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    if let Some(mut output) = output {
        thread::spawn(move || {
            let mut chunk = vec![0; CHUNK_BYTES];
            while let Ok(count @ 1..) = output.read(&mut chunk)
                && sender.send(chunk[..count].to_vec()).is_ok()
            {}
        });
    }
    receiver
}

fn wait(child: &mut Child, interrupts: &DeferredInterrupts) -> io::Result<ExitStatus> {
    while child.try_wait()?.is_none() {
        if interrupts.is_pending() {
            // It may still say where the program was.
            host::interrupt(child);
            break;
        }
        os::sleep_briefly();
    }
    child.wait()
}
