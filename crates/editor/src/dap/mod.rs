//! The debug adapter: the Debug Adapter Protocol over the engine in `schrodie-debug`.
//!
//! This file serves the requests that come before there is a program, and [`session`] the rest.

mod breakpoints;
mod client;
mod console;
mod conventions;
mod launch;
mod reply;
mod session;
mod stack;
mod variables;

pub use launch::CHost;

use crate::transport;
use breakpoints::Breakpoints;
use client::{Client, Request};
use conventions::Conventions;
use launch::Launch;
use reply::{Refusal, body, done};
use serde_json::json;
use session::Session;
use std::io::{BufRead, Write};

/// Serves one debugging session.
pub fn serve_debugger(input: impl BufRead + Send + 'static, mut output: impl Write, c_host: CHost) {
    let mut client = Client::new(transport::listen(input), &mut output);
    let mut breakpoints = Breakpoints::default();
    let mut is_configured = false;
    while let Some(request) = client.wait() {
        match request.command.as_str() {
            "initialize" => initialize(&request, &mut client),
            "launch" => match Launch::new(&request, &mut client, c_host) {
                Ok(launch) => {
                    client.respond(&request, done());
                    Session::new(&launch, &mut client, breakpoints).serve(is_configured);
                    return;
                }
                Err(refusal) => client.respond(&request, Err(refusal)),
            },
            "configurationDone" => {
                is_configured = true;
                client.respond(&request, done());
            }
            "setBreakpoints" | "setFunctionBreakpoints" => {
                let reply = breakpoints.set(&request, client.conventions, None);
                client.respond(&request, reply);
            }
            // Only `disconnect` ends the adapter, and a client sends it once it has this event.
            "terminate" => {
                client.respond(&request, done());
                client.event("terminated", json!({}));
            }
            "disconnect" => {
                client.respond(&request, done());
                return;
            }
            command => {
                let too_early = Refusal::OutOfTurn(format!("`{command}` needs a launched program"));
                let reply = session::fixed_reply(command).unwrap_or(Err(too_early));
                client.respond(&request, reply);
            }
        }
    }
}

fn initialize(request: &Request, client: &mut Client) {
    client.conventions = Conventions::from_initialize(&request.arguments);
    let capabilities = json!({
        "supportsConfigurationDoneRequest": true,
        "supportsFunctionBreakpoints": true,
        "supportsConditionalBreakpoints": true,
        "supportsEvaluateForHovers": true,
        "supportsSetVariable": true,
        "supportsStepBack": true,
        "supportsExceptionInfoRequest": true,
        "supportsTerminateRequest": true,
        "supportsDelayedStackTraceLoading": true,
    });
    client.respond(request, body(capabilities));
    client.event("initialized", json!({}));
}
