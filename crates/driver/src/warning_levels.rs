//! Which warnings are silenced, and which are made errors.

use schrodie_syntax::{Code, Diagnostic, Severity, Warning};
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningSet {
    All,
    One(Warning),
}

impl FromStr for WarningSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Code::find(text) {
            Some(Code::Warning(warning)) => Ok(Self::One(warning)),
            _ if matches!(text, "warnings" | "all") => Ok(Self::All),
            _ => Err("not a warning; `schrodie explain` lists them".into()),
        }
    }
}

/// What one source of options, such as the command line, says about warnings.
#[derive(Clone, Debug, Default)]
pub struct WarningLevels {
    pub allow: Vec<WarningSet>,
    pub deny: Vec<WarningSet>,
    /// The levels for the warnings that these two lists do not cover.
    pub fallback: Option<Box<WarningLevels>>,
}

enum Level {
    Allow,
    Warn,
    Deny,
}

impl WarningLevels {
    /// These levels, and those of `base` where these say nothing.
    pub(crate) fn over(self, base: Self) -> Self {
        let fallback = match self.fallback {
            Some(own) => own.over(base),
            None => base,
        };
        Self { fallback: Some(Box::new(fallback)), ..self }
    }

    /// Drops the warnings that are allowed, and makes errors of those that are denied.
    pub fn apply(&self, diagnostics: &mut Vec<Diagnostic>) {
        for mut diagnostic in std::mem::take(diagnostics) {
            if let Code::Warning(warning) = diagnostic.code {
                match self.level(warning) {
                    Level::Allow => continue,
                    Level::Warn => {}
                    Level::Deny => diagnostic.severity = Severity::Error,
                }
            }
            diagnostics.push(diagnostic);
        }
    }

    /// A warning's own name counts before `warnings`.
    fn level(&self, warning: Warning) -> Level {
        for set in [WarningSet::One(warning), WarningSet::All] {
            if self.deny.contains(&set) {
                return Level::Deny;
            }
            if self.allow.contains(&set) {
                return Level::Allow;
            }
        }
        match &self.fallback {
            Some(fallback) => fallback.level(warning),
            None => Level::Warn,
        }
    }
}
