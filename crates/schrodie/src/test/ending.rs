//! How a test's program has ended, as the process that runs it tells the one that judges it.
//!
//! It goes through a file, since the program and its C functions may do anything to the standard
//! streams and to the exit status. If they end the process, nothing is written.

use schrodie_runtime::Failure;
use std::path::Path;
use std::{fs, io};

const NORMAL: &str = "normal";
const UNMET: &str = "unmet";
const TIMED_OUT: &str = "timed out";

pub enum Ending {
    Normal,
    Error {
        code: String,
        report: String,
    },
    TimedOut,
    /// A routine has left the wrong values, or could not be called. This says how, in whole lines.
    Unmet(String),
}

impl Ending {
    pub fn of(failure: Option<&Failure>) -> Self {
        match failure {
            Some(failure) => Self::Error {
                code: failure.fault.code.name().into(),
                report: failure.render(false),
            },
            None => Self::Normal,
        }
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let (first_line, rest) = match self {
            Self::Normal => (NORMAL, ""),
            Self::TimedOut => (TIMED_OUT, ""),
            Self::Unmet(lines) => (UNMET, lines.as_str()),
            Self::Error { code, report } => (code.as_str(), report.as_str()),
        };
        fs::write(path, format!("{first_line}\n{rest}"))
    }

    pub fn read(path: &Path) -> Option<Self> {
        Some(match fs::read_to_string(path).ok()?.split_once('\n')? {
            (NORMAL, _) => Self::Normal,
            (TIMED_OUT, _) => Self::TimedOut,
            (UNMET, lines) => Self::Unmet(lines.into()),
            (code, report) => Self::Error { code: code.into(), report: report.into() },
        })
    }
}
