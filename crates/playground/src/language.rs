//! What the editor asks. Each request brings the whole program, so nothing is kept in step.

use crate::Answer;
use crate::project::Project;
use schrodie_check::choose_syntax;
use schrodie_check::politeness::make_polite;
use schrodie_driver::ProgramSpec;
use schrodie_editor::LanguageServer;
use schrodie_syntax::Syntax;
use serde_json::{Value, json};
use std::path::PathBuf;

fn uri(position: usize) -> String {
    format!("file-{position}:")
}

/// A language server that has all of the program's files open.
fn server(project: &Project) -> Answer<LanguageServer> {
    let path = |position| PathBuf::from(uri(position));
    let program = ProgramSpec {
        files: project.positions(false).map(path).collect(),
        libs: project.positions(true).map(path).collect(),
        options: project.options()?,
        ..ProgramSpec::default()
    };
    let files = || project.files.iter().enumerate();
    let names = files().map(|(position, file)| (path(position), file.name.clone())).collect();
    let mut server = LanguageServer::for_program(program, names);
    let capabilities = json!({ "textDocument": {
        "hover": { "contentFormat": ["plaintext"] },
        "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
    } });
    let params = json!({ "capabilities": capabilities });
    server.exchange(json!({ "id": 0, "method": "initialize", "params": params }));
    for (position, file) in files() {
        let document =
            json!({ "uri": uri(position), "languageId": "", "version": 0, "text": file.text });
        let params = json!({ "textDocument": document });
        server.exchange(json!({ "method": "textDocument/didOpen", "params": params }));
    }
    Ok(server)
}

pub fn diagnostics(project: &Project) -> Answer {
    let server = server(project)?;
    let of_file = |position| json!(server.diagnostics(&uri(position)));
    Ok((0..project.files.len()).map(of_file).collect())
}

pub fn ask(project: &Project, file: usize, method: &str, mut params: Value) -> Answer {
    let members = params.as_object_mut().ok_or("the parameters must be an object")?;
    members.insert("textDocument".into(), json!({ "uri": uri(file) }));
    let request = json!({ "id": 1, "method": method, "params": params });
    let mut response = server(project)?.exchange(request).pop().unwrap_or_default();
    match response["error"]["message"].as_str() {
        Some(reason) => Err(reason.into()),
        None => Ok(response["result"].take()),
    }
}

fn main_syntax(project: &Project) -> Answer<Syntax> {
    let options = project.options()?;
    Ok(choose_syntax(&project.sources(false), options.dialect, options.allows_threads()))
}

pub fn highlight(project: &Project, position: usize) -> Answer {
    let file = project.file(position)?;
    let main = main_syntax(project)?;
    let syntax =
        if file.library { choose_syntax(&[file.source()], None, main.threads) } else { main };
    let (mut bytes, mut units) = (0, 0);
    let mut in_utf16 = |offset: usize| {
        units += file.text[bytes..offset].encode_utf16().count();
        bytes = offset;
        units
    };
    let pieces = schrodie_syntax::highlight(&file.text, syntax).into_iter();
    Ok(pieces
        .map(|(at, class)| json!([in_utf16(at.start), in_utf16(at.end), class.name()]))
        .collect())
}

pub fn polite(project: &Project) -> Answer {
    let mut texts: Vec<&str> = project.files.iter().map(|file| file.text.as_str()).collect();
    let joined: Vec<&str> = project.positions(false).map(|position| texts[position]).collect();
    let polite = make_polite(&joined, main_syntax(project)?);
    for (position, text) in project.positions(false).zip(&polite) {
        texts[position] = text;
    }
    Ok(texts.into())
}
