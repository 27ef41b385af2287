//! Everything else that people call, at a usual size and at ten times that.

use crate::calls::build_host;
use crate::measure::{Job, median, median_times, milliseconds, print_header};
use crate::{Result, SCHRODIE, repository};
use lsp_server::{Message, Notification, Request};
use schrodie_testkit::large;
use serde_json::json;
use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// A loop's body that uses one feature, with what must come before the loop and after the program.
struct Feature {
    name: &'static str,
    extension: &'static str,
    flags: &'static [&'static str],
    before: &'static str,
    body: &'static str,
    after: &'static str,
}

const PLAIN: Feature = Feature {
    name: "a loop with no extension",
    extension: "i",
    flags: &[],
    before: "",
    body: "DO .1 <- .11 DO .2 <- :10~#255 DO (1009) NEXT DO .11 <- .?3",
    after: "",
};

const FEATURES: &[Feature] = &[
    PLAIN,
    Feature {
        name: "`--threads`, with no second thread",
        flags: &["--threads"],
        after: "DO GO AHEAD MAYBE DO .11 <- #1 DO .11 <- #1 WHILE .11 <- #2",
        ..PLAIN
    },
    Feature {
        name: "two threads",
        flags: &["--threads"],
        before: "(1) DO .11 <- #0 DO COME FROM (1) DO (2) NEXT DO COME FROM (1) (2) DO FORGET #1",
        ..PLAIN
    },
    Feature {
        name: "`WHILE`",
        flags: &["--threads"],
        body: "DO (3) NEXT WHILE .11 <- .?11",
        after: "(3) DO .11 <- :10~#255 DO .12 <- .11 DO .12 <- .?12 DO RESUME #1",
        ..PLAIN
    },
    Feature {
        name: "backtracking",
        flags: &["--threads"],
        body: "MAYBE DO .11 <- :10~#255 DO GO BACK",
        ..PLAIN
    },
    Feature {
        name: "overloading",
        before: "DO .12 <- .13/'.14$.15'",
        body: "DO .13 <- :10~#255 DO .11 <- '?.11$.14'~'#0$#65535'",
        ..PLAIN
    },
    Feature {
        name: "`CREATE`",
        before: "DO CREATE (3) STIR .1 WITH .2",
        body: "DO .12 <- :10~#255 DO STIR .11 WITH .12",
        after: "(3) DO :1601 <- '?:1601$:1602'~'#0$#65535' DO RESUME #1",
        ..PLAIN
    },
    Feature { name: "base 3", extension: "3i", ..PLAIN },
    Feature {
        name: "a sine",
        body: "DO :1 <- :10 DO (5060) NEXT DO :1 <- :2 DO (5200) NEXT DO .11 <- '?.11$\":2~#255\"'~#21845",
        ..PLAIN
    },
    Feature {
        name: "a cat box",
        extension: "schrodie",
        body: "DO []1 <- #1 DO []2 <- #2 DO ENTANGLE []1 + []2 DO ::1 <- []1",
        ..PLAIN
    },
    Feature {
        name: "a call to C",
        extension: "schrodie",
        flags: &["--import=twin_mix=MIX(::1,::2)->::3", "--link=twin.c"],
        body: "DO ::1 <- ::3 DO ::2 <- :10 DO (MIX) NEXT",
        ..PLAIN
    },
];

impl Feature {
    /// A program that reads a number of rounds. Its test for 0 works in every base.
    fn source(&self) -> String {
        let Self { before, body, after, .. } = self;
        format!(
            "DO WRITE IN :10\n{before}\nDO COME FROM (8)\n{body}\n\
             DO :1 <- :10 DO :2 <- #1 DO (1510) NEXT DO :10 <- :3\n\
             DO .9 <- ':10~:10'~#1\nDO ABSTAIN .9 FROM (7)\n(7) DO (6) NEXT\n\
             DO REINSTATE (7)\n(8) DO REINSTATE (7)\n(6) DO READ OUT .11\nDO GIVE UP\n{after}\n"
        )
    }
}

pub fn compare(scratch: &Path, runs: usize) -> Result {
    eprintln!("measuring breadth");
    let schrodie = |words: &[&str]| Job::new(scratch, SCHRODIE).with(words);
    let timed = |job: Job| Ok(median_times(&[job], runs)?[0]);
    let write = |name: &str, text: String| -> Result<_> {
        fs::write(scratch.join(name), text)?;
        Ok(scratch.join(name))
    };
    let one = write("one.in", "1\n".into())?;
    let on_large_program = |words: &[&str], size| {
        write("large.i", large::calls_and_branches(size))?;
        timed(schrodie(words).reading(Some(&one)))
    };

    print_header(&["What", "Usual size", "Takes", "Ten times that", "Growth"]);
    row("`check`", 2_000, "statements", |size| on_large_program(&["check", "large.i"], size))?;
    row("`decompile`", 5_000, "statements", |size| {
        on_large_program(&["decompile", "large.i"], size)
    })?;
    row("`build`", 5_000, "statements", |size| on_large_program(&["build", "large.i"], size))?;
    row("`fmt`", 2_000, "statements", |size| {
        let program = write("large.i", large::calls_and_branches(size))?;
        timed(schrodie(&["fmt", "-"]).reading(Some(&program)))
    })?;
    row("`run`", 100, "statements", |size| on_large_program(&["run", "large.i"], size))?;
    row("`test`, of 500 statements", 10, "tests", |count| {
        write("large.i", large::calls_and_branches(500))?;
        fs::write(scratch.join("one.out"), schrodie(&["run", "large.i", "--", "1"]).output()?)?;
        let tests = vec![json!({ "args": ["1"], "output": "one.out" }); count];
        let project =
            json!({ "programs": [{ "name": "large", "files": ["large.i"], "tests": tests }] });
        write("schrodie.json", project.to_string())?;
        let seconds = timed(schrodie(&["test"]));
        fs::remove_file(scratch.join("schrodie.json"))?;
        seconds
    })?;
    row("an edit in the language server", 2_000, "statements", |size| edit(scratch, size, runs))?;
    row("the debugger's `continue`", 10_000, "rounds", |rounds| {
        write("loop.i", PLAIN.source())?;
        let commands = write("commands", "break (6)\nstart\ncontinue\n".into())?;
        let debug = schrodie(&["debug", "--no-politeness", "loop.i", "--", &rounds.to_string()]);
        timed(debug.reading(Some(&commands)))
    })?;

    fs::copy(repository().join("crates/schrodie/benches/calls/twin.c"), scratch.join("twin.c"))?;
    for feature in FEATURES {
        let file = format!("loop.{}", feature.extension);
        write(&file, feature.source())?;
        schrodie(&["build", "--no-politeness", &file, "-o", "loop"]).with(feature.flags).run()?;
        row(feature.name, 1_000_000, "rounds", |rounds| {
            let input = write("rounds.in", format!("{rounds}\n"))?;
            timed(Job::new(scratch, scratch.join("loop")).reading(Some(&input)))
        })?;
    }
    let host = build_host(scratch)?;
    row("a call from C", 1_000_000, "rounds", |calls| {
        timed(host.clone().with(["ours", &calls.to_string()]))
    })
}

fn row(what: &str, size: usize, unit: &str, seconds: impl Fn(usize) -> Result<f64>) -> Result {
    let usual = seconds(size)?;
    let large = seconds(10 * size)?;
    let [usual_time, large_time] = [usual, large].map(milliseconds);
    println!("| {what} | {size} {unit} | {usual_time} | {large_time} | {:.1}× |", large / usual);
    Ok(())
}

/// The time from a change of a document until its diagnostics arrive.
fn edit(scratch: &Path, statements: usize, runs: usize) -> Result<f64> {
    let mut command = Command::new(SCHRODIE);
    command.arg("lsp").current_dir(scratch).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.spawn()?;
    let mut input = server.stdin.take().ok_or("the server has no input")?;
    let mut output = BufReader::new(server.stdout.take().ok_or("the server has no output")?);
    let notification =
        |method: &str, parameters| Message::from(Notification::new(method.into(), parameters));
    let start = Request::new(1.into(), "initialize".into(), json!({ "capabilities": {} }));
    Message::from(start).write(&mut input)?;
    notification("initialized", json!({})).write(&mut input)?;

    let mut diagnose = |method: &str, parameters| -> Result<f64> {
        let start = Instant::now();
        notification(method, parameters).write(&mut input)?;
        loop {
            let message = Message::read(&mut output)?.ok_or("the server has ended")?;
            if matches!(message, Message::Notification(it) if it.method.ends_with("publishDiagnostics"))
            {
                return Ok(start.elapsed().as_secs_f64());
            }
        }
    };
    let uri =
        url::Url::from_file_path(scratch.join("edited.i")).map_err(|()| "the path is relative")?;
    let text = large::calls_and_branches(statements);
    let document =
        json!({ "uri": uri.as_str(), "languageId": "intercal", "version": 0, "text": text });
    diagnose("textDocument/didOpen", json!({ "textDocument": document }))?;
    let mut times = Vec::new();
    for version in 1..=runs {
        let change = json!({
            "textDocument": { "uri": uri.as_str(), "version": version },
            "contentChanges": [{ "text": format!("DO .1 <- #{version}\n{text}") }],
        });
        times.push(diagnose("textDocument/didChange", change)?);
    }
    server.kill()?;
    server.wait()?;
    Ok(median(times))
}
