//! `schrodie debug`: gdb's commands, over the same engine as the debug adapter.

mod breakpoints;
mod inspect;
mod motion;
mod terminal;
mod verb;

use crate::cli::Debug;
use crate::files::is_dash;
use crate::imports::{self, DebuggerStreams};
use crate::report::{CommandResult, Error};
use crate::select::{self, Input};
use crate::settings::{settings, with_options};
use breakpoints::Breakpoint;
use schrodie_debug::{BreakpointId, Debugger, Motion};
use schrodie_driver::Desugared;
use schrodie_driver::{Disk, Reader};
use schrodie_runtime::{Settings, printable};
use schrodie_syntax::FileId;
use std::collections::BTreeMap;
use terminal::{Line, Terminal};
use verb::Verb;

/// Why a command does nothing, in words.
struct Complaint(String);

type Reply<T = ()> = Result<T, Complaint>;

impl<T: ToString> From<T> for Complaint {
    fn from(words: T) -> Self {
        Self(words.to_string())
    }
}

/// What each run starts from.
struct Launch<'a> {
    program: &'a Desugared,
    settings: Settings,
    input: Vec<u8>,
    is_all_input: bool,
    history_bytes: u64,
    c_streams: DebuggerStreams,
}

struct Shell<'a> {
    program: &'a Desugared,
    launch: Launch<'a>,
    terminal: Terminal,
    debugger: Debugger<'a>,
    has_started: bool,
    /// They outlive a run, and so are kept here too.
    breakpoints: BTreeMap<BreakpointId, Breakpoint>,
    last_id: BreakpointId,
    /// The file and line at which another `list` goes on.
    listed_to: Option<(FileId, usize)>,
    /// The clock of the write that `why` has just found.
    last_write: Option<u64>,
}

pub fn run(command: &Debug) -> CommandResult {
    let source = &command.source;
    if source
        .selection
        .files
        .iter()
        .chain(&source.libraries)
        .chain(&command.start.input)
        .any(|path| is_dash(path))
    {
        return Err(Error::usage(
            "the debugger reads its commands from standard input; give a file, not `-`",
        ));
    }
    let (selected, given_input) = select::to_start(source, &command.flags.0, &command.start)?;
    let (spec, program) = selected.check_only_program()?;

    let mut input = Vec::new();
    for line in spec.options.args.iter().flatten() {
        input.extend(line);
        input.push(b'\n');
    }
    if let Input::File(path) = &given_input {
        input.extend(Reader::input(&Disk, path)?);
    }
    let imports = imports::load(&spec.options)?;
    let settings = Settings { imports, ..with_options(settings()?, &spec.options) };
    let launch = Launch {
        program: &program,
        settings,
        input,
        is_all_input: !matches!(given_input, Input::Usual),
        history_bytes: spec.options.history_bytes(),
        c_streams: DebuggerStreams::default(),
    };
    let mut shell = Shell {
        program: &program,
        terminal: Terminal::open(),
        debugger: launch.debugger(),
        launch,
        has_started: false,
        breakpoints: BTreeMap::new(),
        last_id: 0,
        listed_to: None,
        last_write: None,
    };
    shell.serve();
    shell.terminal.close()
}

impl<'a> Launch<'a> {
    fn debugger(&self) -> Debugger<'a> {
        let mut debugger = Debugger::new(self.program, self.settings, self.history_bytes);
        if !self.settings.imports.is_empty() {
            debugger.share_streams_with_c(Box::new(self.c_streams.clone()));
        }
        debugger.add_input(&self.input);
        if self.is_all_input {
            debugger.end_input();
        }
        debugger
    }
}

impl Shell<'_> {
    fn serve(&mut self) {
        let mut repeated = String::new();
        while self.terminal.is_open() {
            let line = match self.terminal.read_command() {
                Line::Text(bytes) => String::from_utf8_lossy(&bytes).trim().to_owned(),
                Line::Cancelled => continue,
                Line::End => return,
            };
            let line = if line.is_empty() { repeated } else { line };
            repeated = String::new();
            let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            let reply = match Verb::find(word) {
                Some(Verb::Quit) => return,
                Some(verb) => {
                    match verb {
                        Verb::Step | Verb::Next | Verb::ReverseStep | Verb::ReverseNext => {
                            repeated.clone_from(&line)
                        }
                        Verb::List => repeated = word.into(),
                        _ => {}
                    }
                    self.obey(verb, rest.trim())
                }
                None if word.is_empty() => Ok(()),
                None => Err(format!("there is no command `{word}`; `help` lists them").into()),
            };
            self.show_notices();
            if let Err(Complaint(words)) = reply {
                self.terminal.complain(&format!("error: {}\n", printable(&words)));
            }
        }
    }

    fn obey(&mut self, verb: Verb, rest: &str) -> Reply {
        if !verb.accepts(rest) {
            return Err(format!("write `{}`", verb.usage()).into());
        }
        match verb {
            Verb::Run => self.restart(Motion::Continue),
            Verb::Start => self.restart(Motion::ToEntry),
            Verb::Continue => self.advance(Motion::Continue, ""),
            Verb::Step => self.advance(Motion::StepIn, rest),
            Verb::Next => self.advance(Motion::StepOver, rest),
            Verb::Finish => self.finish(),
            Verb::ReverseContinue => self.retreat(Motion::Continue, ""),
            Verb::ReverseStep => self.retreat(Motion::StepIn, rest),
            Verb::ReverseNext => self.retreat(Motion::StepOver, rest),
            Verb::ReverseFinish => {
                self.require_call().and_then(|()| self.retreat(Motion::StepOut, ""))
            }
            Verb::Why => self.why(rest),
            Verb::Rewind => self.rewind(),
            Verb::Break => self.add_breakpoint(rest),
            Verb::Watch => self.add_watchpoint(rest),
            Verb::Delete => self.delete(rest),
            Verb::Backtrace => self.backtrace(),
            Verb::Print => self.print(rest),
            Verb::Set => self.set(rest),
            Verb::List => self.list(rest),
            Verb::Info => self.info(rest),
            Verb::Help => {
                self.terminal.say(&verb::help(rest)?);
                Ok(())
            }
            Verb::Quit => Ok(()),
        }
    }
}
