//! `schrodie explain`, from the sections of `explanations.md`.

use crate::report::{CommandResult, Error};
use crate::stdio;
use schrodie_runtime::printable;
use schrodie_syntax::Code;

const EXPLANATIONS: &str = include_str!("../explanations.md");

/// The heading of a code's section, and the rest of it.
fn section(code: Code) -> (&'static str, &'static str) {
    let mut sections = EXPLANATIONS.split("\n## ").filter_map(|section| section.split_once('\n'));
    sections.find(|(heading, _)| heading.split(':').next() == Some(code.name())).unwrap_or_default()
}

pub fn run(code: Option<&str>) -> CommandResult {
    let Some(wanted) = code else {
        let headings: String = Code::all().map(|code| format!("{}\n", section(code).0)).collect();
        return Ok(stdio::print(headings.as_bytes())?);
    };
    let Some(code) = Code::find(wanted) else {
        let message =
            format!("there is no code `{}`; `schrodie explain` lists them", printable(wanted));
        return Err(Error::usage(&message));
    };
    let (heading, body) = section(code);
    let mut page = format!("{heading}\n");
    // A terminal shows examples indented, not fenced.
    let mut in_example = false;
    for line in body.lines() {
        if line.starts_with("```") {
            in_example = !in_example;
        } else {
            page += &format!("{}{line}\n", if in_example { "    " } else { "" });
        }
    }
    Ok(stdio::print(page.as_bytes())?)
}
