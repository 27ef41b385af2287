//! The standard streams that imported C functions have under a debugger.
//!
//! The real ones carry the debugger's commands or its protocol. So C gets two temporary files instead:
//! one with the program's input, and one whose contents are added to the program's output.

use crate::host::Redirection;
use schrodie_debug::{CActivity, CStreams};
use schrodie_native::c_streams;
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::rc::Rc;

/// C has one pair of streams, so all the runs of a debugging session must use clones of one of these.
/// The files are made at the first call.
#[derive(Clone, Default)]
pub struct DebuggerStreams(Rc<RefCell<Option<Files>>>);

struct Files {
    input: File,
    output: File,
    redirection: Redirection,
}

impl Files {
    fn new() -> io::Result<Self> {
        let input = tempfile::tempfile()?;
        let output = tempfile::tempfile()?;
        let redirection = Redirection::new(&input, &output)?;
        // Then the position in the file is just how far C has read.
        c_streams::stop_buffering_input();
        Ok(Self { input, output, redirection })
    }
}

impl CStreams for DebuggerStreams {
    fn lend(&mut self, added: &[u8], unread: usize) -> io::Result<()> {
        let mut files = self.0.borrow_mut();
        let Files { input, redirection, .. } = match &mut *files {
            Some(files) => files,
            none => none.insert(Files::new()?),
        };
        input.seek(SeekFrom::End(0))?;
        input.write_all(added)?;
        input.seek(SeekFrom::End(-(unread as i64)))?;
        redirection.begin()
    }

    fn reclaim(&mut self) -> io::Result<CActivity> {
        let mut files = self.0.borrow_mut();
        let Files { input, output, redirection } = files.as_mut().ok_or(io::ErrorKind::NotFound)?;
        c_streams::flush_output();
        let has_reached_end = c_streams::take_end_of_input();
        let mut unread = (input.metadata()?.len() - input.stream_position()?) as usize;
        // A function such as `scanf` puts back the byte that it has stopped at.
        while c_streams::has_input() && c_streams::read_byte().is_ok() {
            unread += 1;
        }
        redirection.end()?;

        let mut printed = Vec::new();
        output.rewind()?;
        output.read_to_end(&mut printed)?;
        output.set_len(0)?;
        output.rewind()?;
        Ok(CActivity { unread, has_reached_end, output: printed })
    }
}
