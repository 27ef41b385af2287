//! `schrodie new`: a folder with a small project, whose tests pass.

use crate::output::{self, Kind, Output};
use crate::report::{CommandResult, Error};
use crate::{host, stdio};
use schrodie_driver::{PROJECT_FILE, unwritable};
use schrodie_runtime::printable;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::fs;
use std::path::Path;

const PROJECT: &str = include_str!("../template/schrodie.json");
const SOURCE: &str = include_str!("../template/main.schrodie");
const OUTPUT: &str = include_str!("../template/main.out");

pub fn run(folder: &Path) -> CommandResult {
    let Some(name) = folder.file_name().and_then(|name| name.to_str()) else {
        return Err(Error::usage("give the name of a new folder, as in `schrodie new hello`"));
    };
    let shown = printable(&folder.to_string_lossy());
    let is_empty_folder = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if folder.symlink_metadata().is_ok() && !is_empty_folder {
        let error =
            Diagnostic::error(ErrorCode::NoOutput).note(format!("{shown} is there already"));
        return Err(error.advise("choose another name").into());
    }
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;

    let project = PROJECT.replace("\"NAME\"", &serde_json::Value::from(name).to_string());
    let files = [(PROJECT_FILE, &project[..]), ("main.schrodie", SOURCE), ("main.out", OUTPUT)];
    let files = files.map(|(name, text)| (folder.join(name), text));
    output::write(&files.each_ref().map(|(path, text)| Output {
        path,
        bytes: text.as_bytes(),
        kind: Kind::Source,
    }))?;
    let quoted = host::quote(&shown);
    let words = format!(
        "Made the project {shown}. Try `schrodie run {quoted}` and `schrodie test {quoted}`.\n"
    );
    Ok(stdio::print(words.as_bytes())?)
}
