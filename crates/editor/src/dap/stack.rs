//! The `stackTrace` request.

use super::conventions::Conventions;
use super::reply::{Reply, body};
use schrodie_check::Program;
use schrodie_debug::Frame;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::Path;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameRange {
    start_frame: Option<usize>,
    levels: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StackTrace<'a> {
    stack_frames: Vec<StackFrame<'a>>,
    total_frames: usize,
}

#[derive(Serialize)]
struct StackFrame<'a> {
    id: usize,
    name: String,
    source: &'a Source,
    line: usize,
    column: usize,
}

#[derive(Serialize)]
struct Source {
    name: String,
    path: String,
}

/// A frame's id is its position, plus this many for each in the number of a waiting thread.
const FRAMES_PER_THREAD: usize = 1 + schrodie_driver::MAX_NEXT_LIMIT as usize;

/// The frame's thread, unless that is the running one, and its position.
pub fn frame_of(frame_id: &serde_json::Value) -> (Option<u64>, usize) {
    let id = frame_id.as_u64().unwrap_or(0);
    let thread = id / FRAMES_PER_THREAD as u64;
    ((thread > 0).then_some(thread), (id % FRAMES_PER_THREAD as u64) as usize)
}

/// `waiting` is the number of the frames' thread, unless it is the running one.
pub fn trace(
    frames: &[Frame],
    waiting: Option<u64>,
    range: FrameRange,
    program: &Program,
    conventions: Conventions,
) -> Reply {
    let mut sources = HashMap::new();
    for (id, file) in program.sources.iter() {
        let name = Path::new(file.name()).file_name().unwrap_or_default().to_string_lossy();
        sources.insert(id, Source { name: name.into(), path: conventions.write_path(file.name()) });
    }

    let start = range.start_frame.unwrap_or(0);
    let levels = match range.levels {
        None | Some(0) => usize::MAX,
        Some(levels) => levels,
    };
    // Finding a column means reading its line, and a deep stack repeats a few calls many times.
    let mut positions = HashMap::new();
    let mut stack_frames = Vec::new();
    for (id, frame) in frames.iter().enumerate().skip(start).take(levels) {
        let span = program.statements[frame.statement].span;
        let (line, column) = *positions
            .entry(frame.statement)
            .or_insert_with(|| conventions.write_position(&program.sources[span.file], span.start));
        let id = FRAMES_PER_THREAD.saturating_mul(waiting.unwrap_or(0) as usize).saturating_add(id);
        let name = frame.routine.to_string();
        stack_frames.push(StackFrame { id, name, source: &sources[&span.file], line, column });
    }
    body(StackTrace { stack_frames, total_frames: frames.len() })
}
