//! Tests of the product as its users meet it. Their data is in `tests/` at the top.

#![allow(clippy::disallowed_methods, reason = "files are read and written here")]

mod arithmetic;
mod base_library;
mod c_exports;
mod c_imports;
mod c_linking;
mod c_streams;
#[cfg(unix)]
mod colours;
mod commands;
mod contracts;
mod debugger;
mod declarations;
mod decompile_command;
mod decompiled_programs;
mod dialects;
mod editing;
mod eval;
mod examples;
mod extensions;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(unix)]
mod files;
mod fixes;
mod float_library;
mod flow_warnings;
mod going_back;
mod guide;
mod ick;
#[cfg(unix)]
mod interrupts;
mod language_clients;
mod language_server;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod linking;
mod machine_code;
mod manual;
mod messages;
mod optimizer;
#[cfg(unix)]
mod outputs;
mod platforms;
mod projects;
mod protocol;
mod reverse_debugger;
mod routine_navigation;
mod routine_tests;
mod saved_files;
mod slips;
mod summaries;
#[path = "../support/mod.rs"]
mod support;
mod table_command;
mod tables;
mod terminal_debugger;
mod test_command;
mod text_routines;
mod tracing;
