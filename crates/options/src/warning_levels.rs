//! Which warnings are silenced, and which are made errors.

use crate::forms::List;
use schrodie_syntax::{Code, Diagnostic, Severity, Warning};
use std::ffi::OsStr;
use std::mem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum WarningSet {
    All,
    One(Warning),
}

/// The warnings that are allowed, or those that are denied: a list from each source of options. The
/// command line's comes first, and the later ones count only where it says nothing.
#[derive(Clone, Debug)]
pub struct WarningLists(Vec<Vec<WarningSet>>);

impl Default for WarningLists {
    fn default() -> Self {
        Self(vec![Vec::new()])
    }
}

pub(crate) const WARNINGS: List<WarningLists> = List {
    name: "WARNING",
    expected: r#"a list of warnings, such as ["W011"] or ["warnings"]"#,
    add,
    over: |own, base| WarningLists([own.0, base.0].concat()),
};

fn add(lists: &mut WarningLists, names: &OsStr) -> Result<(), String> {
    for name in names.to_string_lossy().split(',') {
        lists.0[0].push(match Code::find(name) {
            Some(Code::Warning(warning)) => WarningSet::One(warning),
            _ if name == "warnings" => WarningSet::All,
            _ => return Err("this is not a warning; `schrodie explain` lists them".into()),
        });
    }
    Ok(())
}

pub(crate) fn apply(allow: &WarningLists, deny: &WarningLists, diagnostics: &mut Vec<Diagnostic>) {
    for mut diagnostic in mem::take(diagnostics) {
        if let Code::Warning(warning) = diagnostic.code {
            let Some(severity) = severity_of(warning, allow, deny) else { continue };
            diagnostic.severity = severity;
        }
        diagnostics.push(diagnostic);
    }
}

/// `None` if it is allowed.
fn severity_of(warning: Warning, allow: &WarningLists, deny: &WarningLists) -> Option<Severity> {
    for (allowed, denied) in allow.0.iter().zip(&deny.0) {
        // A warning's own name counts before `warnings`.
        for set in [WarningSet::One(warning), WarningSet::All] {
            if denied.contains(&set) {
                return Some(Severity::Error);
            }
            if allowed.contains(&set) {
                return None;
            }
        }
    }
    Some(Severity::Warning)
}
