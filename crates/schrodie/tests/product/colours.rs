//! Usage, compile-time and run-time errors all heed the same conventions about colour.

use crate::support::{SCHRODIE, Scratch};
use rustix::pty::{self, OpenptFlags};
use std::fs::File;
use std::io::Read;
use std::process::Command;

/// What a command writes to standard error, when that is a terminal.
fn on_terminal(mut command: Command) -> Vec<u8> {
    let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&master).unwrap();
    pty::unlockpt(&master).unwrap();
    let name = pty::ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
    let terminal = File::options().write(true).open(name).unwrap();
    let mut child = command.stderr(terminal).spawn().unwrap();
    let mut shown = vec![0; 5];
    File::from(master).read_exact(&mut shown).unwrap();
    child.wait().unwrap();
    shown
}

#[test]
fn every_message_follows_the_environment() {
    let scratch = Scratch::with(&[("lost.i", "DO (1) NEXT"), ("fails.i", "DO RETRIEVE .1")]);
    scratch.schrodie(&["build", "fails.i", "-Awarnings"]).quiet_output();
    let built = scratch.path("fails");
    let commands = [
        &[SCHRODIE, "biuld"][..],
        &[SCHRODIE, "check", "lost.i"],
        &[SCHRODIE, "run", "fails.i", "-Awarnings"],
        &[built.to_str().unwrap()],
    ];
    // The settings, and whether they give colour on a terminal and in a pipe.
    for (settings, expected) in [
        ("TERM=xterm", [true, false]),
        ("TERM=dumb", [false, false]),
        ("TERM=dumb CLICOLOR=1", [true, false]),
        ("TERM=dumb CI=true", [true, false]),
        ("TERM=xterm CLICOLOR=0", [false, false]),
        ("TERM=xterm NO_COLOR=1", [false, false]),
        ("TERM=xterm NO_COLOR=", [true, false]),
        ("TERM=dumb CLICOLOR_FORCE=1", [true, true]),
        ("CLICOLOR_FORCE=1 NO_COLOR=1", [false, false]),
    ] {
        for words in commands {
            let command = || {
                let mut command = scratch.command(words[0]);
                command.args(&words[1..]).env_clear();
                command.envs(settings.split(' ').map(|pair| pair.split_once('=').unwrap()));
                command
            };
            let messages = [on_terminal(command()), command().output().unwrap().stderr];
            let coloured = messages.map(|message| message.starts_with(b"\x1b["));
            assert_eq!(coloured, expected, "{settings} {words:?}");
        }
    }
}
