//! The program as C, with the lines of the source that each of its lines stands for.

use crate::Answer;
use crate::project::Project;
use schrodie_driver::render::one_line;
use schrodie_syntax::{Diagnostic, Sources};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Decompile { project: Project, name: String },
}

pub fn answer(request: &[u8]) -> Answer {
    let Request::Decompile { project, name } =
        serde_json::from_slice(request).map_err(|error| error.to_string())?;
    let refusal =
        |error: &Diagnostic, sources: &Sources| Ok(json!({ "refusal": one_line(error, sources) }));
    let analysis = schrodie_driver::check_sources(
        project.sources(false),
        project.sources(true),
        &project.options()?,
    );
    if let Some(error) = analysis.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return refusal(error, &analysis.program.sources);
    }
    let decompiled = match schrodie_decompile::decompile(analysis) {
        Ok(decompiled) => decompiled,
        Err(refused) => return refusal(&refused.error, &refused.sources),
    };
    let (program, order) = (&decompiled.library, project.order());
    let place = |id| {
        let span = program.statements[id].span;
        let line = program.sources[span.file].line_index(span.start) + 1;
        Some(json!({ "file": order.position_of(span.file)?, "line": line }))
    };
    let lines = decompiled.file_for(&name).into_iter().map(|line| {
        json!({ "text": line.text, "places": Value::from_iter(line.origins.into_iter().filter_map(place)) })
    });
    Ok(json!({ "lines": Value::from_iter(lines) }))
}
