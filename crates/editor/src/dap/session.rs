//! A launched program: running, stepping and stopping.

use super::breakpoints::Breakpoints;
use super::client::{Client, Reply, Request, THREAD};
use super::console::Console;
use super::launch::Launch;
use super::variables::{self, Inspector};
use super::{in_any_state, watch};
use crate::{file_and_line, file_name, utf16_position};
use schrodie_check::{Control, Op, Program, StatementId};
use schrodie_interp::{Interpreter, Step};
use schrodie_runtime::Failure;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::mpsc::TryRecvError;

/// How many statements run between two looks at the client's requests.
const STEPS_PER_SLICE: usize = 5_000;
const MAX_FRAMES: usize = 1_000;

/// Where a running program is to stop, breakpoints aside.
#[derive(Clone, Copy)]
enum Goal {
    End,
    /// At the first statement with at most this many NEXT entries.
    Depth(usize),
    Pause,
    Entry,
}

enum State {
    Unstarted,
    Running(Goal),
    Stopped,
    Failed(Box<Failure>),
    Ended,
}

#[derive(Deserialize)]
struct Evaluation {
    expression: String,
    context: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FrameRange {
    start_frame: usize,
    levels: usize,
}

pub struct Session<'a, 'c> {
    launch: &'a Launch,
    program: &'a Program,
    client: &'a mut Client<'c>,
    interpreter: Interpreter<'a>,
    console: Console,
    breakpoints: Breakpoints,
    state: State,
    /// Whether the program has stopped before the current statement already.
    has_stopped_here: bool,
    awaits_more_input: bool,
    /// The statement that a `COME FROM` has just taken control from.
    taken_from: Option<StatementId>,
}

impl<'a, 'c> Session<'a, 'c> {
    pub fn new(
        launch: &'a Launch,
        client: &'a mut Client<'c>,
        mut breakpoints: Breakpoints,
    ) -> Self {
        let (program, console) = (&launch.analysis.program, Console::new(&launch.input));
        breakpoints.bind(&launch.analysis);
        Self {
            launch,
            program,
            client,
            interpreter: Interpreter::new(program, console.clone(), launch.settings),
            console,
            breakpoints,
            state: State::Unstarted,
            has_stopped_here: false,
            awaits_more_input: launch.is_interactive,
            taken_from: None,
        }
    }

    pub fn serve(mut self, is_configured: bool) {
        if is_configured {
            self.start();
        }
        loop {
            let request = match self.state {
                State::Running(goal) => {
                    self.run_slice(goal);
                    match self.client.poll() {
                        Err(TryRecvError::Empty) => continue,
                        polled => polled.ok(),
                    }
                }
                _ => self.client.wait(),
            };
            let Some(request) = request else { return };
            let reply = self.answer(&request);
            self.client.respond(&request, reply);
            match (request.command.as_str(), &self.state) {
                ("disconnect", _) => return,
                (_, State::Ended) => {}
                ("terminate", _)
                | ("continue" | "next" | "stepIn" | "stepOut", State::Failed(_)) => self.end(1),
                _ => {}
            }
        }
    }

    fn start(&mut self) {
        if let State::Unstarted = self.state {
            self.state =
                State::Running(if self.launch.stop_on_entry { Goal::Entry } else { Goal::End });
        }
    }

    fn answer(&mut self, request: &Request) -> Reply {
        let depth = self.interpreter.stack().len();
        let mut inspector = Inspector { program: self.program, interpreter: &mut self.interpreter };
        match request.command.as_str() {
            "configurationDone" => self.start(),
            "setBreakpoints" | "setFunctionBreakpoints" => {
                return self.breakpoints.set(request, Some(&self.launch.analysis), self.client);
            }
            "continue" => self.resume(Goal::End),
            "stepIn" => self.resume(Goal::Depth(usize::MAX)),
            "next" => self.resume(Goal::Depth(depth)),
            "stepOut" => self.resume(depth.checked_sub(1).map_or(Goal::End, Goal::Depth)),
            "pause" => {
                if let State::Running(goal) = &mut self.state {
                    *goal = Goal::Pause;
                }
            }
            "stackTrace" => return Ok(self.stack_trace(request.arguments().unwrap_or_default())),
            "scopes" => return Ok(variables::scopes()),
            "variables" => return inspector.children(request.arguments()?),
            "setVariable" => return inspector.assign(request.arguments()?),
            "evaluate" => {
                let Evaluation { expression, context } = request.arguments()?;
                return match expression
                    .strip_prefix('>')
                    .filter(|_| context.as_deref() == Some("repl"))
                {
                    Some(line) => Ok(self.take_input(line)),
                    None => inspector.evaluate(&expression),
                };
            }
            "exceptionInfo" => {
                let State::Failed(failure) = &self.state else {
                    return Err("the program has not failed".into());
                };
                let fault = &failure.fault;
                let description = format!("{}\n{}", fault.message, fault.cause);
                return Ok(
                    json!({ "exceptionId": fault.code.name(), "description": description, "breakMode": "always" }),
                );
            }
            "disconnect" | "terminate" => {}
            other => {
                return in_any_state(request)
                    .unwrap_or_else(|| Err(format!("`{other}` is not supported")));
            }
        }
        Ok(json!({}))
    }

    fn resume(&mut self, goal: Goal) {
        if let State::Stopped = self.state {
            self.state = State::Running(goal);
        }
    }

    fn take_input(&mut self, line: &str) -> Value {
        let result = if line == ">" {
            self.awaits_more_input = false;
            "the input has ended"
        } else {
            self.console.type_line(line.strip_prefix(' ').unwrap_or(line));
            "added to the input"
        };
        json!({ "result": result, "variablesReference": 0 })
    }

    fn run_slice(&mut self, goal: Goal) {
        for _ in 0..STEPS_PER_SLICE {
            if let Some((reason, remark)) = self.reason_to_stop(goal) {
                self.state = State::Stopped;
                return self.announce_stop(reason, remark);
            }
            self.has_stopped_here = false;
            self.taken_from = None;
            match self.interpreter.step() {
                Ok(Step::Moved) => {}
                Ok(Step::Taken { from }) => self.taken_from = Some(from),
                Ok(Step::Ended) => return self.end(0),
                Err(failure) => return self.fail(failure),
            }
        }
        self.flush(false);
    }

    /// The program stops only before the user's own statements, and steps pass over comments.
    fn reason_to_stop(&mut self, goal: Goal) -> Option<(&'static str, Option<String>)> {
        let id = self.interpreter.current();
        if self.program.is_bundled(id) {
            return None;
        }
        let (op, is_abstained) =
            (&self.program.statements[id].op, self.interpreter.abstention(id) > 0);
        if !self.has_stopped_here && !self.launch.no_debug {
            let is_comment = is_abstained && matches!(op, Op::Control(Control::Unparsable(_)));
            match goal {
                Goal::Pause => return Some(("pause", None)),
                Goal::Entry if !is_comment => return Some(("entry", None)),
                Goal::Depth(depth) if !is_comment && self.interpreter.stack().len() <= depth => {
                    return Some(("step", None));
                }
                _ => {}
            }
            for condition in self.breakpoints.conditions_at(id) {
                match condition.as_ref().map_or(Ok(1), |text| {
                    watch::evaluate(text, self.program, &mut self.interpreter)
                }) {
                    Ok(0) => {}
                    Ok(_) => return Some(("breakpoint", None)),
                    Err(problem) => {
                        return Some((
                            "breakpoint",
                            Some(format!("The condition has no value: {problem}")),
                        ));
                    }
                }
            }
        }
        let needs_input = self.awaits_more_input
            && !is_abstained
            && self.console.would_run_dry(op, self.interpreter.machine());
        let prompt = "Waiting for input: type `> text` in the debug console, or `>>` to end the input, and continue";
        needs_input.then(|| ("pause", Some(prompt.into())))
    }

    fn announce_stop(&mut self, reason: &str, remark: Option<String>) {
        self.flush(false);
        self.has_stopped_here = true;
        let taken = self.taken_from.map(|from| {
            let pushes = matches!(
                self.program.statements[self.interpreter.current()].op,
                Op::Control(Control::ComeFrom { pushes: true, .. })
            );
            let (verb, at) =
                (if pushes { "NEXT FROM" } else { "COME FROM" }, self.program.locate(from));
            format!("{verb} took control from {}: {}", file_and_line(&at), at.text)
        });
        let mut body = json!({ "reason": reason, "threadId": THREAD, "allThreadsStopped": true });
        if let Some(remark) = remark.or(taken) {
            self.client.print("console", &format!("{remark}\n"));
            (body["description"], body["text"]) = (remark.clone().into(), remark.into());
        }
        self.client.event("stopped", body);
    }

    fn fail(&mut self, failure: Box<Failure>) {
        self.flush(true);
        self.client.print("stderr", &failure.render(false));
        if self.launch.no_debug {
            return self.end(1);
        }
        let text = format!("{}: {}", failure.fault.code.name(), failure.fault.cause);
        self.client.event("stopped", json!({ "reason": "exception", "threadId": THREAD, "allThreadsStopped": true, "text": text }));
        self.state = State::Failed(failure);
    }

    fn end(&mut self, status: u8) {
        self.flush(true);
        self.state = State::Ended;
        self.client.event("exited", json!({ "exitCode": status }));
        self.client.event("terminated", json!({}));
    }

    fn flush(&mut self, is_final: bool) {
        let output = self.console.take_output(is_final);
        if !output.is_empty() {
            self.client.print("stdout", &output);
        }
    }

    /// The current statement and then each call, named by the label that the call beneath went to.
    fn stack_trace(&self, FrameRange { start_frame, levels }: FrameRange) -> Value {
        let program = self.program;
        let calls = self.interpreter.stack().iter().rev().map(|entry| entry.site);
        let places: Vec<StatementId> = [self.interpreter.current()]
            .into_iter()
            .chain(calls)
            .filter(|&id| !program.is_bundled(id))
            .collect();
        let frame = |(position, &id): (usize, &StatementId)| {
            let name = match places.get(position + 1).map(|&caller| &program.statements[caller].op)
            {
                None => "main".into(),
                Some(&Op::Control(Control::Next(callee))) => program.statements[callee]
                    .label
                    .map_or(String::new(), |label| label.to_string()),
                Some(Op::Control(Control::ThornNext(_))) => "thorn NEXT".into(),
                Some(_) => "NEXT FROM".into(),
            };
            let span = program.statements[id].span;
            let file = &program.sources[span.file];
            let (line, column) = utf16_position(file, span.start);
            json!({
                "id": position, "name": name, "source": { "name": file_name(file.name()), "path": file.name() },
                "line": line + self.client.first_line, "column": column + self.client.first_column,
            })
        };
        let levels = if levels == 0 { MAX_FRAMES } else { levels.min(MAX_FRAMES) };
        let frames: Value =
            places.iter().enumerate().skip(start_frame).take(levels).map(frame).collect();
        json!({ "stackFrames": frames, "totalFrames": places.len() })
    }
}
