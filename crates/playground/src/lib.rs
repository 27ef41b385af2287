//! The toolchain as a WebAssembly module, for the page in `site`.
//!
//! The page sends a request as JSON and gets a reply as JSON. `site/src/protocol.ts` describes each.
//! An instance of the module serves either an editor, or one run of one program.

pub mod board;
mod decompiler;
mod exports;
mod language;
pub mod picture;
mod project;
mod session;
mod unpack;

use board::Path;
use project::Project;
use schrodie_driver::MAX_NEXT_LIMIT;
use serde::Deserialize;
use serde_json::{Value, json};
use session::{Control, MEMORY_LIMIT, Session};

/// A request that cannot be done, with the reason for the user.
type Answer<T = Value> = Result<T, String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Diagnostics {
        project: Project,
    },
    Language {
        project: Project,
        file: usize,
        method: String,
        params: Value,
    },
    Highlight {
        project: Project,
        file: usize,
    },
    Polite {
        project: Project,
    },
    Unpack(unpack::Chosen),
    Limits {},
    Board {
        output: String,
    },
    Launch {
        project: Project,
        fresh_seed: u64,
    },
    #[serde(untagged)]
    Control(Control),
}

#[derive(Default)]
struct Playground {
    session: Option<Session>,
}

impl Playground {
    fn answer(&mut self, request: &[u8]) -> Answer {
        match serde_json::from_slice(request).map_err(|error| error.to_string())? {
            Request::Diagnostics { project } => language::diagnostics(&project),
            Request::Language { project, file, method, params } => {
                language::ask(&project, file, &method, params)
            }
            Request::Highlight { project, file } => language::highlight(&project, file),
            Request::Polite { project } => language::polite(&project),
            Request::Unpack(chosen) => unpack::unpack(&chosen),
            Request::Limits {} => {
                Ok(json!({ "memory": MEMORY_LIMIT, "nextLimit": MAX_NEXT_LIMIT }))
            }
            Request::Board { output } => Ok(match Path::read(&output) {
                // Any program that prints 1 would be a tour of one square.
                Ok(path) if path.is_tour() && path.squares.len() > 1 => {
                    json!({ "rows": path.rows, "columns": path.columns, "squares": path.squares })
                }
                _ => Value::Null,
            }),
            Request::Launch { project, fresh_seed } => {
                let messages;
                (self.session, messages) = Session::launch(&project, fresh_seed)?;
                Ok(json!({ "messages": messages, "isReady": self.session.is_some() }))
            }
            Request::Control(control) => {
                self.session.as_mut().ok_or("no program has been launched")?.control(control)
            }
        }
    }
}
