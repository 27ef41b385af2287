//! `schrodie explain`, from the sections of `explanations.md`.

use crate::files::Outcome;
use crate::stdio;
use clap::error::ErrorKind;
use schrodie_runtime::printable;
use schrodie_syntax::Code;

const EXPLANATIONS: &str = include_str!("../explanations.md");

/// The heading of a code's section, and the rest of it.
fn section(code: Code) -> (&'static str, &'static str) {
    let mut sections = EXPLANATIONS.split("\n## ").filter_map(|section| section.split_once('\n'));
    sections.find(|(heading, _)| heading.split(':').next() == Some(code.name())).unwrap_or_default()
}

pub fn run(code: Option<&str>) -> Outcome {
    let Some(wanted) = code else {
        return stdio::print(
            Code::all().map(|code| format!("{}\n", section(code).0)).collect::<String>().as_bytes(),
        );
    };
    let Some(code) = Code::find(wanted) else {
        let message =
            format!("there is no code `{}`; `schrodie explain` lists them\n", printable(wanted));
        clap::Error::raw(ErrorKind::InvalidValue, message).exit();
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
    stdio::print(page.as_bytes())
}
