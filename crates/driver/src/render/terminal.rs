//! Diagnostics on a terminal.
//!
//! Source text reaches the terminal only as short excerpts with their control characters escaped.

use codespan_reporting::diagnostic::{self as report, Label, LabelStyle};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{self, Config};
use schrodie_runtime::is_unprintable;
use schrodie_syntax::{Diagnostic, Sources, Span};
use std::io::Write;
use std::ops::Range;

/// After this many errors, or this many warnings, the rest are only counted.
const MAX_SHOWN: usize = 20;
const CONTEXT_BYTES: usize = 120;
const MAX_MARKED_BYTES: usize = 240;

pub fn terminal(diagnostics: &[Diagnostic], sources: &Sources, colour: bool) -> Vec<u8> {
    let mut out = if colour { Buffer::ansi() } else { Buffer::no_color() };
    let mut warnings = 0;
    let mut errors = 0;
    for diagnostic in diagnostics {
        let count = if diagnostic.is_error() { &mut errors } else { &mut warnings };
        *count += 1;
        if *count <= MAX_SHOWN {
            // Neither a buffer nor an excerpt made for the marks can fail.
            let _ = render(diagnostic, sources, &mut out);
        }
    }
    for (count, kind) in [(warnings, "warnings"), (errors, "errors")] {
        if count > MAX_SHOWN {
            let hidden = count - MAX_SHOWN;
            let _ = writeln!(out, "{count} {kind} in all; {hidden} more are not shown");
        }
    }
    out.into_inner()
}

/// The text with whatever could upset a terminal written as `\u{…}`.
pub fn escaped(text: &str) -> String {
    text.chars()
        .map(|c| if is_unprintable(c) { c.escape_unicode().to_string() } else { c.into() })
        .collect()
}

fn render(
    diagnostic: &Diagnostic,
    sources: &Sources,
    out: &mut Buffer,
) -> Result<(), files::Error> {
    let mut excerpts = Excerpts(Vec::new());
    let mut report = if diagnostic.is_error() {
        report::Diagnostic::error()
    } else {
        report::Diagnostic::warning()
    };
    report.code = Some(diagnostic.code.name().into());
    report.message = escaped(&diagnostic.message);
    for (position, mark) in diagnostic.marks.iter().enumerate() {
        let (excerpt, range) = excerpts.place(mark.span, sources);
        let style = if position == 0 { LabelStyle::Primary } else { LabelStyle::Secondary };
        report.labels.push(Label::new(style, excerpt, range).with_message(escaped(&mark.message)));
    }
    for note in &diagnostic.notes {
        report.notes.push(escaped(note));
    }
    if let Some(fix) = &diagnostic.fix {
        report.notes.push(escaped(&format!("help: {}", fix.advice)));
    }
    term::emit_to_write_style(out, &Config::default(), &excerpts, &report)
}

/// The lines round one mark, which codespan takes for a file.
struct Excerpt {
    name: String,
    text: String,
    line_starts: Vec<usize>,
    first_line: usize,
    /// The column of the mark, which may be far from the start of a line that was cut.
    column: usize,
}

struct Excerpts(Vec<Excerpt>);

impl Excerpts {
    /// Adds the excerpt for a span. Returns its number, and the span's bytes within it.
    fn place(&mut self, span: Span, sources: &Sources) -> (usize, Range<usize>) {
        let file = &sources[span.file];
        let start = span.start as usize;
        let whole = file.text();
        let end = whole.floor_char_boundary((span.end as usize).min(start + MAX_MARKED_BYTES));
        let first = file.line_range(file.line_index(start as u32));
        let last = file.line_range(file.line_index(end as u32));
        // The excerpt is whole lines, unless they reach too far from the mark.
        let from = first.start.max(whole.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES)));
        let to = last.end.min(whole.floor_char_boundary(end + CONTEXT_BYTES)).max(end);

        let show = |range: Range<usize>| {
            let text = whole[range].replace("\r\n", "\n").replace('\r', "\n").replace('\t', "    ");
            text.split('\n').map(escaped).collect::<Vec<_>>().join("\n")
        };
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        let before = format!("{}{}", ellipsis(from > first.start), show(from..start));
        let marked = show(start..end);
        let text = format!("{before}{marked}{}{}", show(end..to), ellipsis(to < last.end));
        let (line, column) = file.position(span.start);
        self.0.push(Excerpt {
            name: escaped(file.name()),
            line_starts: files::line_starts(&text).collect(),
            text,
            first_line: line as usize,
            column: column as usize,
        });
        (self.0.len() - 1, before.len()..before.len() + marked.len())
    }
}

impl<'a> Files<'a> for Excerpts {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(&self.0[id].name)
    }

    fn source(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(&self.0[id].text)
    }

    fn line_index(&'a self, id: usize, offset: usize) -> Result<usize, files::Error> {
        Ok(self.0[id].line_starts.partition_point(|&start| start <= offset) - 1)
    }

    fn line_number(&'a self, id: usize, index: usize) -> Result<usize, files::Error> {
        Ok(self.0[id].first_line + index)
    }

    fn column_number(&'a self, id: usize, _: usize, _: usize) -> Result<usize, files::Error> {
        Ok(self.0[id].column)
    }

    fn line_range(&'a self, id: usize, index: usize) -> Result<Range<usize>, files::Error> {
        let Excerpt { text, line_starts, .. } = &self.0[id];
        let start_of = |index: usize| line_starts.get(index).copied().unwrap_or(text.len());
        Ok(start_of(index)..start_of(index + 1))
    }
}
