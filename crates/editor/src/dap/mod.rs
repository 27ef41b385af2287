//! The debug adapter: its message loop, from `initialize` to the end of the program.

mod breakpoints;
mod client;
mod console;
mod launch;
mod session;
mod variables;
mod watch;

use crate::transport;
use breakpoints::Breakpoints;
use client::{Client, Reply, Request};
use launch::Launch;
use serde_json::json;
use session::Session;
use std::io::{BufRead, Write};

/// Serves one debugging session.
pub fn serve_debugger(input: impl BufRead + Send + 'static, mut output: impl Write) {
    let mut client = Client::new(transport::listen(input), &mut output);
    let mut breakpoints = Breakpoints::default();
    let mut is_configured = false;
    while let Some(request) = client.wait() {
        let reply = match request.command.as_str() {
            "initialize" => {
                client.initialize(&request);
                continue;
            }
            "launch" => {
                match request.arguments().and_then(|arguments| Launch::new(arguments, &mut client))
                {
                    Ok(launch) => {
                        client.respond(&request, Ok(json!({})));
                        Session::new(&launch, &mut client, breakpoints).serve(is_configured);
                        return;
                    }
                    Err(problem) => Err(problem),
                }
            }
            "configurationDone" => {
                is_configured = true;
                Ok(json!({}))
            }
            "setBreakpoints" | "setFunctionBreakpoints" => breakpoints.set(&request, None, &client),
            "disconnect" | "terminate" => {
                client.respond(&request, Ok(json!({})));
                return;
            }
            _ => in_any_state(&request)
                .unwrap_or_else(|| Err(format!("`{}` needs a launched program", request.command))),
        };
        client.respond(&request, reply);
    }
}

fn in_any_state(request: &Request) -> Option<Reply> {
    match request.command.as_str() {
        "threads" => Some(Ok(json!({ "threads": [{ "id": client::THREAD, "name": "main" }] }))),
        // The program always stops at an error.
        "setExceptionBreakpoints" => Some(Ok(json!({}))),
        _ => None,
    }
}
