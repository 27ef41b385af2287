//! Tests of the product as its users meet it. Their data is in `tests/` at the top.

#![allow(clippy::disallowed_methods, reason = "files are read and written here")]

mod colours;
mod commands;
mod conformance;
mod debugger;
mod examples;
mod faults;
mod files;
mod flow_warnings;
mod interrupts;
mod language_clients;
mod language_server;
mod library;
mod limits;
mod linking;
mod messages;
mod optimizer;
mod projects;
mod protocol;
mod saved_files;
mod support;
