//! A client for either server, over its standard streams.

use crate::support::{SCHRODIE, Scratch};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

/// Only a server that has hung takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Connection {
    server: Child,
    incoming: Receiver<Value>,
    /// The messages that nobody has asked for yet.
    pub backlog: Vec<Value>,
}

impl Connection {
    pub fn start(scratch: &Scratch, subcommand: &str) -> Self {
        let mut server = scratch
            .command(SCHRODIE)
            .arg(subcommand)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, incoming)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            while let Some(Ok(header)) = (&mut output).lines().next() {
                let mut body =
                    vec![
                        0;
                        header.strip_prefix("Content-Length: ").unwrap().parse::<usize>().unwrap()
                            + 2
                    ];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        Self { server, incoming, backlog: Vec::new() }
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    /// Messages that are broken in every way that leaves the stream readable.
    pub fn send_garbage(&mut self) {
        for body in
            ["", "{", "[1, 2]", "null", "{\"id\": [], \"seq\": \"x\"}", &"[".repeat(100_000)]
        {
            self.send(body);
        }
        self.send_bytes(b"Content-Length: 2\r\n\r\n\xFF\xFE");
        self.send_bytes(
            b"Content-Length: 99999999999999\r\n\r\nContent-Type: none\r\n\r\n{\"no\": \"length\"}",
        );
    }

    #[track_caller]
    pub fn take(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(position) = self.backlog.iter().position(&is_wanted) {
                return self.backlog.remove(position);
            }
            let message = self.incoming.recv_timeout(PATIENCE);
            self.backlog.push(
                message.unwrap_or_else(|_| panic!("no such message among {:#?}", self.backlog)),
            );
        }
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
