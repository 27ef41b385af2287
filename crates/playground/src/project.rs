//! The program that is in the page.

use crate::Answer;
use schrodie_driver::Options;
use schrodie_runtime::Interface;
use schrodie_syntax::{FileId, SourceFile};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Project {
    pub files: Vec<File>,
    options: Value,
}

#[derive(Deserialize)]
pub struct File {
    pub name: String,
    pub text: String,
    pub library: bool,
}

impl Project {
    pub fn options(&self) -> Answer<Options> {
        let options = Options::from_launch(&self.options)?;
        Ok(Options { interface: Interface::Playground, ..options })
    }

    pub fn file(&self, position: usize) -> Answer<&File> {
        Ok(self.files.get(position).ok_or("there is no such file")?)
    }

    /// The positions of the libraries, or of the other files.
    pub fn positions(&self, library: bool) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(move |&position| self.files[position].library == library)
    }

    pub fn sources(&self, library: bool) -> Vec<SourceFile> {
        self.positions(library).map(|position| self.files[position].source()).collect()
    }

    /// Each file's position, in the order in which the checker numbers them.
    pub fn order(&self) -> Order {
        Order(self.positions(false).chain(self.positions(true)).collect())
    }
}

impl File {
    pub fn source(&self) -> SourceFile {
        SourceFile::new(&self.name, self.text.clone())
    }
}

pub struct Order(Vec<usize>);

impl Order {
    /// `None` for a file of the bundled library.
    pub fn position_of(&self, file: FileId) -> Option<usize> {
        self.0.get(file.0 as usize).copied()
    }

    pub fn file_at(&self, position: usize) -> Option<FileId> {
        Some(FileId(self.0.iter().position(|&other| other == position)? as u32))
    }
}
