//! A launched program: requests go to the engine, and its events to the client.

use super::breakpoints::{Breakpoints, Debuggee};
use super::client::{Client, Request};
use super::console::{self, Typed};
use super::launch::Launch;
use super::reply::{Refusal, Reply, body, done};
use super::{stack, variables};
use schrodie_debug::{Cause, Debugger, Event, Motion, Reason, Stop};
use schrodie_runtime::Failure;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::mpsc::TryRecvError;

/// An editor can make no use of a longer list.
const MAX_THREADS: usize = 1000;
/// How many statements run between two looks at the client's requests.
const STEPS_PER_SLICE: usize = 5_000;

#[derive(Deserialize)]
struct Evaluation {
    expression: String,
    context: Option<String>,
    #[serde(default, rename = "frameId")]
    frame_id: Value,
}

pub struct Session<'a, 'c> {
    launch: &'a Launch,
    client: &'a mut Client<'c>,
    debugger: Debugger<'a>,
    breakpoints: Breakpoints,
    /// The program starts at `configurationDone`, when all its breakpoints have been set.
    has_started: bool,
    /// The clock of the write that `why` has found, until the program moves.
    last_write: Option<u64>,
}

/// The reply to a request that is the same with or without a program.
pub fn fixed_reply(command: &str) -> Option<Reply> {
    match command {
        "threads" => Some(list_threads([1].into_iter())),
        // The program always stops at an error.
        "setExceptionBreakpoints" => Some(done()),
        _ => None,
    }
}

fn list_threads(numbers: impl Iterator<Item = u64>) -> Reply {
    let name = |number| if number == 1 { "main".into() } else { format!("thread {number}") };
    let threads = numbers.take(MAX_THREADS).map(|id| json!({ "id": id, "name": name(id) }));
    body(json!({ "threads": threads.collect::<Value>() }))
}

fn motion_of(command: &str) -> Option<Motion> {
    match command {
        "continue" => Some(Motion::Continue),
        "next" => Some(Motion::StepOver),
        "stepIn" => Some(Motion::StepIn),
        "stepOut" => Some(Motion::StepOut),
        _ => None,
    }
}

impl<'a, 'c> Session<'a, 'c> {
    pub fn new(
        launch: &'a Launch,
        client: &'a mut Client<'c>,
        mut breakpoints: Breakpoints,
    ) -> Self {
        let mut debugger = Debugger::new(&launch.program, launch.settings, launch.history_bytes);
        if !launch.settings.imports.is_empty() {
            debugger.share_streams_with_c((launch.c_host.streams)());
        }
        debugger.add_input(&launch.input);
        if !launch.is_interactive {
            debugger.end_input();
        }
        breakpoints.install_all(target(launch, &mut debugger), client);
        Self { launch, client, debugger, breakpoints, has_started: false, last_write: None }
    }

    pub fn serve(mut self, is_configured: bool) {
        if is_configured {
            self.start();
        }
        while let Some(request) = self.next_request() {
            self.handle(&request);
            if request.command == "disconnect" {
                return;
            }
        }
    }

    /// Runs the program, if it is running, until a request comes. `None` once the client has gone.
    fn next_request(&mut self) -> Option<Request> {
        while self.debugger.is_running() {
            self.run_slice();
            match self.client.poll() {
                Ok(request) => return Some(request),
                Err(TryRecvError::Disconnected) => return None,
                Err(TryRecvError::Empty) => {}
            }
        }
        self.client.wait()
    }

    fn handle(&mut self, request: &Request) {
        let command = request.command.as_str();
        let was_running = self.debugger.is_running();
        let reply = self.answer(request);
        self.client.respond(request, reply);

        // The events that a request causes come after its response.
        self.send_notices();
        let resumes_failure = motion_of(command).is_some() && self.debugger.failure().is_some();
        if resumes_failure || (command == "terminate" && !self.debugger.has_ended()) {
            self.end(1);
        } else if command == "evaluate" && !was_running && self.debugger.is_running() {
            // The client cannot know that what was typed has set the program going.
            let continued =
                json!({ "threadId": self.debugger.thread(), "allThreadsContinued": true });
            self.client.event("continued", continued);
        }
    }

    fn answer(&mut self, request: &Request) -> Reply {
        let program = &self.launch.program;
        let conventions = self.client.conventions;
        match request.command.as_str() {
            "configurationDone" => {
                self.start();
                done()
            }
            "setBreakpoints" | "setFunctionBreakpoints" => {
                let target = target(self.launch, &mut self.debugger);
                self.breakpoints.set(request, conventions, Some(target))
            }
            command if let Some(motion) = motion_of(command) => {
                self.require_start()?;
                self.debugger.resume_thread(motion, self.thread_of(request));
                done()
            }
            "stepBack" | "reverseContinue" => {
                self.require_start()?;
                let motion =
                    if request.command == "stepBack" { Motion::StepOver } else { Motion::Continue };
                self.debugger.reverse_thread(motion, self.thread_of(request))?;
                done()
            }
            "pause" => {
                self.require_start()?;
                self.debugger.pause();
                done()
            }
            "stackTrace" => {
                let range: Option<_> = request.parse()?;
                let running = self.debugger.thread();
                let wanted = request.arguments["threadId"].as_u64().filter(|_| program.has_threads);
                let waiting = wanted.filter(|&thread| thread != running);
                let frames = self.debugger.frames_of(waiting.unwrap_or(running));
                stack::trace(&frames, waiting, range.unwrap_or_default(), program, conventions)
            }
            "threads" => list_threads(self.debugger.threads()),
            "scopes" => {
                let (thread, _) = self.frame_of(&request.arguments["frameId"]);
                variables::scopes(thread, program, &self.debugger)
            }
            "variables" => variables::list(request.parse()?, program, &mut self.debugger),
            "setVariable" => variables::assign(request.parse()?, program, &mut self.debugger),
            "evaluate" => self.evaluate(request.parse()?),
            "exceptionInfo" => self.exception_info(),
            "disconnect" | "terminate" => done(),
            command => fixed_reply(command)
                .unwrap_or(Err(Refusal::Unsupported(format!("`{command}` is not supported")))),
        }
    }

    /// The thread that a request names, if there is such a one, and else the running one.
    fn thread_of(&self, request: &Request) -> u64 {
        let named = request.arguments["threadId"].as_u64();
        self.debugger
            .threads()
            .find(|&thread| Some(thread) == named)
            .unwrap_or(self.debugger.thread())
    }

    /// A frame's thread, and its position there.
    fn frame_of(&self, frame_id: &Value) -> (u64, usize) {
        let (waiting, frame) = stack::frame_of(frame_id);
        (waiting.unwrap_or(self.debugger.thread()), frame)
    }

    /// The program seems to stay stopped meanwhile, so nothing else is served until the answer is there.
    fn why(&mut self, text: &str, (thread, frame): (u64, usize)) -> Reply {
        self.debugger.explain(text, thread, frame)?;
        loop {
            if let Some(Event::Explained(explanation)) = self.debugger.run(STEPS_PER_SLICE) {
                self.last_write = match &explanation.cause {
                    Cause::Statement(write) => Some(write.clock),
                    _ => None,
                };
                let result = explanation.lines(&self.launch.program).join("\n");
                return body(json!({ "result": result, "variablesReference": 0 }));
            }
        }
    }

    fn send_notices(&mut self) {
        for notice in self.debugger.take_notices() {
            self.client.print("console", &format!("{notice}\n"));
        }
    }

    fn start(&mut self) {
        if !self.has_started {
            self.has_started = true;
            let stops = self.launch.stop_on_entry && !self.launch.no_debug;
            self.debugger.resume(if stops { Motion::ToEntry } else { Motion::Continue });
        }
    }

    fn require_start(&self) -> Result<(), Refusal> {
        if !self.has_started {
            return Err(Refusal::OutOfTurn("the program starts at `configurationDone`".into()));
        }
        Ok(())
    }

    fn evaluate(&mut self, Evaluation { expression, context, frame_id }: Evaluation) -> Reply {
        let frame = self.frame_of(&frame_id);
        // Hovers and watches are never input.
        let typed = match context.as_deref() {
            Some("repl") => Typed::classify(&expression, self.debugger.awaited_input()),
            _ => Typed::Expression,
        };
        let result = match typed {
            Typed::Expression => {
                return variables::evaluate(
                    &expression,
                    frame,
                    &self.launch.program,
                    &mut self.debugger,
                );
            }
            Typed::Why(text) => return self.why(text, frame),
            Typed::Reverse(motion) => {
                self.debugger.reverse_thread(motion, frame.0)?;
                "going back"
            }
            Typed::Rewind => {
                let clock = self.last_write.ok_or(Refusal::OutOfTurn("ask `why` first".into()))?;
                self.debugger.go_back_to(clock)?;
                "going back"
            }
            Typed::Answer(line) => {
                self.debugger.add_input(format!("{line}\n").as_bytes());
                self.debugger.resume_after_input();
                "added to the input"
            }
            Typed::Ahead(line) => {
                self.debugger.add_input(format!("{line}\n").as_bytes());
                "added to the input"
            }
            Typed::EndOfInput => {
                self.debugger.end_input();
                "the input has ended"
            }
        };
        body(json!({ "result": result, "variablesReference": 0 }))
    }

    fn exception_info(&self) -> Reply {
        let Some(Failure { fault, .. }) = self.debugger.failure() else {
            return Err(Refusal::OutOfTurn("the program has not failed".into()));
        };
        body(json!({
            "exceptionId": fault.code.name(),
            "description": format!("{}\n{}", fault.message, fault.cause),
            "breakMode": "always",
        }))
    }

    fn run_slice(&mut self) {
        let event = self.debugger.run(STEPS_PER_SLICE);
        self.last_write = None;
        self.send_output();
        self.send_notices();
        match event {
            None | Some(Event::Explained(_)) => {}
            Some(Event::Stopped(stop)) => self.announce_stop(*stop),
            Some(Event::Failed(failure)) => self.announce_failure(&failure),
            Some(Event::Ended) => self.end(0),
        }
    }

    fn announce_stop(&mut self, stop: Stop) {
        let mut remark = stop.takeover.map(|takeover| takeover.to_string());
        let mut stopped = match stop.reason {
            Reason::Entry => self.stopped_for("entry"),
            Reason::Step => self.stopped_for("step"),
            reason @ Reason::Beginning { .. } => {
                remark = reason.remark().map(String::from);
                self.stopped_for("entry")
            }
            Reason::Pause => self.stopped_for("pause"),
            Reason::Watchpoint { .. } => self.stopped_for("data breakpoint"),
            Reason::Input(awaited) => {
                remark = Some(console::prompt(awaited));
                self.stopped_for("pause")
            }
            Reason::Breakpoint { hit, broken_condition } => {
                if let Some(error) = broken_condition {
                    remark = Some(format!("The condition has no value: {error}"));
                }
                let only_labels = hit.iter().all(|&id| self.breakpoints.is_on_label(id));
                let mut stopped = self.stopped_for(if only_labels {
                    "function breakpoint"
                } else {
                    "breakpoint"
                });
                stopped["hitBreakpointIds"] = hit.into();
                stopped
            }
        };
        let remarks =
            Vec::from_iter(remark.into_iter().chain(stop.upcoming.map(|it| it.to_string())));
        if !remarks.is_empty() {
            let remark = remarks.join("\n");
            self.client.print("console", &format!("{remark}\n"));
            stopped["description"] = remark.clone().into();
            stopped["text"] = remark.into();
        }
        self.client.event("stopped", stopped);
    }

    fn announce_failure(&mut self, failure: &Failure) {
        self.client.print("stderr", &failure.render(false));
        if self.launch.no_debug {
            self.end(1);
            return;
        }
        let mut stopped = self.stopped_for("exception");
        stopped["text"] = format!("{}: {}", failure.fault.code.name(), failure.fault.cause).into();
        self.client.event("stopped", stopped);
    }

    /// The body of a `stopped` event.
    fn stopped_for(&self, reason: &str) -> Value {
        json!({ "reason": reason, "threadId": self.debugger.thread(), "allThreadsStopped": true })
    }

    fn end(&mut self, status: u8) {
        self.debugger.terminate();
        self.send_output();
        self.client.event("exited", json!({ "exitCode": status }));
        self.client.event("terminated", json!({}));
    }

    fn send_output(&mut self) {
        let output = self.debugger.take_output();
        if !output.is_empty() {
            self.client.print("stdout", &output);
        }
    }
}

fn target<'a, 'p>(launch: &'p Launch, debugger: &'a mut Debugger<'p>) -> Debuggee<'a, 'p> {
    Debuggee { program: &launch.program, debugger, no_debug: launch.no_debug }
}
