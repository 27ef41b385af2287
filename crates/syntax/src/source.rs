//! Source files and positions in them.

use schrodie_runtime::{Location, printable};
use std::ops::{Index, Range};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    /// A part of this span, given relative to its start.
    pub fn part(self, range: Range<usize>) -> Self {
        let start = self.start as usize;
        Self::new(self.file, start + range.start..start + range.end)
    }

    pub fn at_start(self) -> Self {
        Self { end: self.start, ..self }
    }

    pub fn at_end(self) -> Self {
        Self { start: self.end, ..self }
    }

    /// Whether a cursor at `offset` is inside the span or at either end.
    pub fn touches(self, file: FileId, offset: u32) -> bool {
        self.file == file && (self.start..=self.end).contains(&offset)
    }
}

const BLOCK_BYTES: usize = 256;

#[derive(Debug)]
pub struct SourceFile {
    name: String,
    text: String,
    line_starts: Vec<u32>,
    /// The characters before each block, so that a column is cheap even on an enormous line.
    chars_before_block: Vec<u32>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, text: String) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| match bytes[at] {
            b'\r' => bytes.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        let line_ends = (0..bytes.len()).filter(ends_line);
        let line_starts = [0].into_iter().chain(line_ends.map(|at| at as u32 + 1)).collect();
        let running_totals = bytes.chunks(BLOCK_BYTES).scan(0, |total, block| {
            *total += count_chars(block);
            Some(*total)
        });
        let chars_before_block = [0].into_iter().chain(running_totals).collect();
        Self { name: name.into(), text, line_starts, chars_before_block }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The line that holds `offset`, counting from 0.
    pub fn line_index(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, without its line end.
    pub fn line_range(&self, index: usize) -> Range<usize> {
        let start = self.line_starts[index] as usize;
        let end = self.line_starts.get(index + 1).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    /// The line and the column in characters, both counting from 1.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line_index(offset);
        let column = self.chars_before(offset) - self.chars_before(self.line_starts[line]);
        (line as u32 + 1, column + 1)
    }

    fn chars_before(&self, offset: u32) -> u32 {
        let block = offset as usize / BLOCK_BYTES;
        let rest = &self.text.as_bytes()[block * BLOCK_BYTES..offset as usize];
        self.chars_before_block[block] + count_chars(rest)
    }
}

fn count_chars(utf8: &[u8]) -> u32 {
    utf8.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u32
}

/// Every file of one compilation. A clone shares their text.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<SourceFile>>);

impl Sources {
    pub fn add(&mut self, file: SourceFile) -> FileId {
        self.0.push(Arc::new(file));
        FileId(self.0.len() as u32 - 1)
    }

    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(self.0.iter().map(Arc::as_ref))
    }

    /// The place and the text of a statement, as a run-time error shows them.
    pub fn locate(&self, statement: Span) -> Location {
        let file = &self[statement.file];
        let (line, column) = file.position(statement.start);
        let text = printable(self.text(statement));
        let file = printable(file.name());
        Location { file, line, column, text, ..Location::default() }
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.0[id.0 as usize]
    }
}
