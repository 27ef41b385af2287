//! The debugger's user: at a terminal with a line editor, or behind a pipe.

use crate::report::CommandResult;
use crate::stdio::{self, Standard};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use schrodie_driver::unwritable;
use schrodie_native::os::Stream;
use signal_hook::consts::SIGINT;
use signal_hook::flag;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

pub enum Line {
    /// With its line end, unless the input ends without one.
    Text(Vec<u8>),
    /// By Ctrl-C.
    Cancelled,
    End,
}

enum Keyboard {
    Editor(Box<DefaultEditor>),
    Pipe(BufReader<Standard>),
}

pub struct Terminal {
    keyboard: Keyboard,
    /// Whether the program's output has left a line unfinished.
    is_mid_line: bool,
    write_error: Option<io::Error>,
    was_interrupted: Arc<AtomicBool>,
    /// While this holds there is nothing to pause, so Ctrl-C ends the debugger.
    is_reading_pipe: Arc<AtomicBool>,
}

impl Terminal {
    pub fn open() -> Self {
        let editor = Stream::Input.is_terminal().then(DefaultEditor::new);
        let keyboard = match editor {
            Some(Ok(editor)) => Keyboard::Editor(Box::new(editor)),
            _ => Keyboard::Pipe(BufReader::new(stdio::INPUT)),
        };
        let was_interrupted = Arc::default();
        let is_reading_pipe = Arc::default();
        // Without the handlers Ctrl-C just ends the debugger, which is no reason not to start.
        let _ = flag::register_conditional_default(SIGINT, Arc::clone(&is_reading_pipe));
        let _ = flag::register(SIGINT, Arc::clone(&was_interrupted));
        let mut terminal = Self {
            keyboard,
            is_mid_line: false,
            write_error: None,
            was_interrupted,
            is_reading_pipe,
        };
        if let Keyboard::Editor(_) = terminal.keyboard {
            terminal.say("Type `run` to start the program, or `help` for the commands.");
        }
        terminal
    }

    /// Whether anyone can still read the answers.
    pub fn is_open(&self) -> bool {
        self.write_error.is_none()
    }

    pub fn close(self) -> CommandResult {
        match self.write_error {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(unwritable(Path::new("the output"), &error).into())
            }
            _ => Ok(()),
        }
    }

    /// Whether Ctrl-C has been pressed since the last call or the last line.
    pub fn take_interrupt(&mut self) -> bool {
        let was_pressed = self.was_interrupted.swap(false, SeqCst);
        // A terminal echoes it as `^C`.
        self.is_mid_line |= was_pressed && matches!(self.keyboard, Keyboard::Editor(_));
        was_pressed
    }

    pub fn read_command(&mut self) -> Line {
        let line = self.read("(schrodie) ");
        if let Keyboard::Editor(editor) = &mut self.keyboard
            && let Line::Text(bytes) = &line
        {
            let _ = editor.add_history_entry(String::from_utf8_lossy(bytes).trim());
        }
        line
    }

    pub fn read(&mut self, prompt: &str) -> Line {
        if let Keyboard::Editor(_) = self.keyboard {
            self.finish_line();
        }
        self.was_interrupted.store(false, SeqCst);
        match &mut self.keyboard {
            Keyboard::Editor(editor) => match editor.readline(prompt) {
                Ok(text) => Line::Text(format!("{text}\n").into()),
                Err(ReadlineError::Interrupted) => Line::Cancelled,
                // A key that is not UTF-8.
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    Line::Cancelled
                }
                Err(_) => Line::End,
            },
            Keyboard::Pipe(reader) => {
                let mut bytes = Vec::new();
                self.is_reading_pipe.store(true, SeqCst);
                let count = reader.read_until(b'\n', &mut bytes);
                self.is_reading_pipe.store(false, SeqCst);
                if count.is_ok_and(|count| count > 0) { Line::Text(bytes) } else { Line::End }
            }
        }
    }

    /// Writes the program's output as it is.
    pub fn write(&mut self, bytes: &[u8]) {
        if let Some(&last) = bytes.last() {
            self.is_mid_line = last != b'\n';
        }
        let mut output = stdio::OUTPUT;
        if let Err(error) = output.write_all(bytes) {
            self.write_error = Some(error);
        }
    }

    /// Writes whole lines of the debugger's own.
    pub fn say(&mut self, text: &str) {
        self.finish_line();
        self.write(format!("{text}\n").as_bytes());
    }

    pub fn complain(&mut self, text: &str) {
        self.finish_line();
        stdio::complain(text.as_bytes());
    }

    fn finish_line(&mut self) {
        if self.is_mid_line {
            self.write(b"\n");
        }
    }
}
