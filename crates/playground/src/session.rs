//! One run of a program, under the debugger.

use crate::Answer;
use crate::project::{Order, Project};
use schrodie_debug::{
    BreakpointId, Cause, Debugger, Event, Explanation, Frame, InputKind, Item, Motion, Parent,
    Reason, Scope, SourceLocation,
};
use schrodie_driver::Desugared;
use schrodie_driver::render;
use schrodie_runtime::{Settings, printable};
use schrodie_syntax::{Code, Diagnostic, ErrorCode, Sources, Span};
use serde::Deserialize;
use serde_json::{Value, json};

/// What arrays and stashes may take. A phone gives a page little more.
pub const MEMORY_LIMIT: u64 = 256 << 20;
const HISTORY_LIMIT: u64 = 64 << 20;
const NO_C: &str = "the playground cannot call C, though the installed compiler can";
const MAX_MESSAGES: usize = 50;
const MAX_FRAMES: usize = 200;
const MAX_ITEMS: usize = 1000;
/// Of what one statement prints, no more than the end is sent. The page keeps less than this.
const MAX_OUTPUT_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Control {
    Breakpoints { places: Vec<Line> },
    Resume { motion: String },
    Reverse { motion: String },
    Why { place: String },
    Rewind { clock: u64 },
    Pause {},
    Input { bytes: Option<Vec<u8>> },
    Run { steps: usize },
    Inspect {},
    Children { scope: String, position: usize, start: usize, count: usize },
}

#[derive(Deserialize)]
pub struct Line {
    file: usize,
    line: usize,
}

pub struct Session {
    program: &'static Desugared,
    debugger: Debugger<'static>,
    order: Order,
    breakpoints: BreakpointId,
}

impl Session {
    /// The session, unless the program has errors, and the compiler's messages.
    pub fn launch(project: &Project, fresh_seed: u64) -> Answer<(Option<Self>, Vec<Value>)> {
        let options = project.options()?;
        if !options.imports.is_empty() {
            return Err(NO_C.into());
        }
        let files = project.sources(false);
        if files.is_empty() {
            return Err("every file is a library, so the program has nowhere to start".into());
        }
        let mut analysis = schrodie_driver::check_sources(files, project.sources(true), &options);
        let order = project.order();
        for diagnostic in &mut analysis.diagnostics {
            if diagnostic.code == Code::Error(ErrorCode::NextToNowhere) {
                diagnostic.notes.push(format!("if this is an import: {NO_C}"));
            }
        }
        analysis.diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
        let mut messages = Vec::new();
        for diagnostic in analysis.diagnostics.iter().take(MAX_MESSAGES) {
            messages.push(message(diagnostic, &analysis.program.sources, &order));
        }
        if analysis.has_errors() {
            return Ok((None, messages));
        }

        // The debugger borrows the program, and the instance of the module ends with the run.
        let program = Box::leak(Box::new(schrodie_driver::desugar(analysis.program)));
        let seed = options.seed.unwrap_or(fresh_seed);
        let mut debugger = Debugger::new(
            program,
            Settings {
                memory_limit: MEMORY_LIMIT,
                interface: options.interface,
                intrinsics: options.uses_intrinsics(),
                ..Settings::with_seed(seed)
            },
            HISTORY_LIMIT,
        );
        for line in options.args.iter().flatten() {
            debugger.add_input(line);
            debugger.add_input(b"\n");
        }
        Ok((Some(Self { program, debugger, order, breakpoints: 0 }), messages))
    }

    pub fn control(&mut self, control: Control) -> Answer {
        match control {
            Control::Breakpoints { places } => self.set_breakpoints(&places),
            Control::Resume { motion } => self.debugger.resume(motion_of(&motion)),
            // Being at the start already is no failure of the page.
            Control::Reverse { motion } => {
                return Ok(self.debugger.reverse(motion_of(&motion)).is_ok().into());
            }
            Control::Why { place } => self
                .debugger
                .explain(&place, self.debugger.thread(), 0)
                .map_err(|error| error.to_string())?,
            Control::Rewind { clock } => return Ok(self.debugger.go_back_to(clock).is_ok().into()),
            Control::Pause {} => self.debugger.pause(),
            Control::Input { bytes } => {
                match bytes {
                    Some(bytes) => self.debugger.add_input(&bytes),
                    None => self.debugger.end_input(),
                }
                self.debugger.resume_after_input();
            }
            Control::Run { steps } => {
                let event = self.debugger.run(steps).map(|event| self.event(event));
                let notices =
                    Vec::from_iter(self.debugger.take_notices().iter().map(ToString::to_string));
                let output = self.debugger.take_output_bytes();
                let end = &output[output.len().saturating_sub(MAX_OUTPUT_BYTES)..];
                return Ok(json!({ "output": end, "event": event, "notices": notices }));
            }
            Control::Inspect {} => return self.inspect(),
            Control::Children { scope, position, start, count } => {
                let scope = Scope::ALL.into_iter().find(|known| known.name() == scope);
                let scope = Parent::Scope(scope.ok_or("there is no such scope")?);
                let owner = self.items(scope, position, 1)?.pop();
                let children = owner.and_then(|item| item.children).ok_or("nothing is under it")?;
                return Ok(self.items(children.parent, start, count)?.iter().map(item).collect());
            }
        }
        Ok(Value::Null)
    }

    fn set_breakpoints(&mut self, places: &[Line]) {
        for id in 0..self.breakpoints {
            self.debugger.remove_breakpoint(id);
        }
        self.breakpoints = places.len() as BreakpointId;
        for (id, place) in (0..).zip(places) {
            if let Some(file) = self.order.file_at(place.file) {
                let place = SourceLocation::Line { file, line: place.line.saturating_sub(1) };
                self.debugger.set_breakpoint(id, &place.statements(self.program), None);
            }
        }
    }

    fn event(&self, event: Event) -> Value {
        match event {
            Event::Explained(explanation) => self.explanation(&explanation),
            Event::Stopped(stop) if let Reason::Input(kind) = stop.reason => {
                let wanted = if kind == InputKind::Number { "number" } else { "text" };
                json!({ "kind": "waiting", "wanted": wanted })
            }
            Event::Stopped(stop) => {
                let from = stop.takeover.map(|takeover| self.statement(takeover.span));
                let upcoming = stop
                    .upcoming
                    .map(|it| json!({ "site": self.statement(it.span), "words": it.words() }));
                json!({ "kind": "stopped", "takenFrom": from, "upcoming": upcoming, "remark": stop.reason.remark() })
            }
            Event::Failed(failure) => {
                let fault = failure.fault;
                let code = fault.code.name();
                json!({ "kind": "failed", "code": code, "message": fault.message, "cause": fault.cause })
            }
            Event::Ended => json!({ "kind": "ended" }),
        }
    }

    fn statement(&self, span: Span) -> Value {
        let sources = &self.program.sources;
        let mut statement = place(span, sources, &self.order).unwrap_or_default();
        statement["text"] = printable(sources.text(span)).into();
        statement
    }

    fn explanation(&self, explanation: &Explanation) -> Value {
        let write = match &explanation.cause {
            Cause::Statement(write) => {
                json!({ "clock": write.clock, "frames": self.frames(&write.frames), "sources": write.sources })
            }
            _ => Value::Null,
        };
        json!({ "kind": "explained", "headline": explanation.headline(self.program), "write": write })
    }

    fn frames(&self, frames: &[Frame]) -> Vec<Value> {
        let show = |frame: &Frame| {
            let mut shown = self.statement(self.program.statements[frame.statement].span);
            shown["routine"] = frame.routine.to_string().into();
            shown
        };
        frames.iter().take(MAX_FRAMES).map(show).collect()
    }

    fn inspect(&mut self) -> Answer {
        let frames = self.frames(&self.debugger.frames());
        let mut scopes = Vec::new();
        for scope in Scope::ALL {
            let items: Vec<Value> =
                self.items(Parent::Scope(scope), 0, MAX_ITEMS)?.iter().map(item).collect();
            if !items.is_empty() {
                scopes.push(json!({ "name": scope.name(), "items": items }));
            }
        }
        Ok(json!({ "frames": frames, "scopes": scopes }))
    }

    fn items(&mut self, parent: Parent, start: usize, count: usize) -> Answer<Vec<Item>> {
        let range = start..start.saturating_add(count.min(MAX_ITEMS));
        self.debugger.inspector().items(parent, range).map_err(|error| error.to_string())
    }
}

fn motion_of(name: &str) -> Motion {
    match name {
        "entry" => Motion::ToEntry,
        "stepIn" => Motion::StepIn,
        "stepOver" => Motion::StepOver,
        "stepOut" => Motion::StepOut,
        _ => Motion::Continue,
    }
}

fn place(span: Span, sources: &Sources, order: &Order) -> Option<Value> {
    let (line, _) = sources[span.file].position(span.start);
    Some(json!({ "file": order.position_of(span.file)?, "line": line }))
}

fn message(diagnostic: &Diagnostic, sources: &Sources, order: &Order) -> Value {
    let mut notes = diagnostic.notes.clone();
    notes.extend(diagnostic.fix.iter().map(|fix| format!("help: {}", fix.advice)));
    let bare = Diagnostic { notes: Vec::new(), fix: None, ..diagnostic.clone() };
    let report = render::terminal(&[bare], sources, false);
    let report = String::from_utf8_lossy(&report);
    // The page shows the title and the place itself, and they are the first two lines.
    let excerpt = report.splitn(3, '\n').nth(2).unwrap_or_default();
    json!({
        "severity": diagnostic.severity.name(),
        "code": diagnostic.code.name(),
        "title": diagnostic.message,
        "excerpt": excerpt.trim_end(),
        "notes": notes,
        "place": diagnostic.span().and_then(|span| place(span, sources, order)),
    })
}

fn item(item: &Item) -> Value {
    let binary = match item.value {
        schrodie_debug::Value::Number(number) => Some(format!("{number:b}")),
        _ => None,
    };
    json!({
        "name": item.title(),
        "value": item.value.to_string(),
        "variable": item.is_variable.then_some(&item.name),
        "binary": binary,
        "children": item.children.map_or(0, |children| children.count),
    })
}
