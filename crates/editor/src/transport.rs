//! The framing that both protocols share: a `Content-Length` header, a blank line, and JSON.

use serde::Serialize;
use serde_json::Value;
use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

const MAX_MESSAGE_BYTES: u64 = 256 << 20;
const MAX_HEADER_BYTES: u64 = 1 << 20;

/// A message, or what is wrong with it.
pub type Incoming = Result<Value, String>;

/// Reads on a thread of its own, so that a server can work and listen at once.
pub fn listen(mut input: impl BufRead + Send + 'static) -> Receiver<Incoming> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        while let Ok(Some(message)) = read(&mut input) {
            if sender.send(message).is_err() {
                break;
            }
        }
    });
    receiver
}

fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let mut length = None;
    let mut has_header = false;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
        // Looking anywhere in the line finds the next message after a body of unknown length.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
        }
    }
    let Some(length) = length.filter(|&length| length <= MAX_MESSAGE_BYTES) else {
        return Ok(Some(Err("the message has no usable Content-Length".into())));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    replace_lone_surrogates(&mut body);
    Ok(Some(
        serde_json::from_slice(&body).map_err(|error| format!("the message is not JSON: {error}")),
    ))
}

/// An editor's text is UTF-16, and may hold half of a surrogate pair, which no Rust string can.
/// Each becomes U+FFFD, which is also one code unit, so that positions stay right.
fn replace_lone_surrogates(json: &mut [u8]) {
    const ESCAPE_BYTES: usize = r"\uFFFD".len();
    let mut at = 0;
    while at < json.len() {
        let rest = &mut json[at..];
        at += match (&*rest, escaped_unit(rest, 0), escaped_unit(rest, ESCAPE_BYTES)) {
            (_, Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE_BYTES,
            (_, Some(0xD800..=0xDFFF), _) => overwrite(rest, r"\uFFFD"),
            // A client that does not escape it sends the three bytes that UTF-8 would have for it.
            ([0xED, 0xA0..=0xBF, 0x80..=0xBF, ..], ..) => overwrite(rest, "\u{FFFD}"),
            // What follows a backslash does not start an escape, even if it is another backslash.
            ([b'\\', ..], ..) => 2,
            _ => 1,
        };
    }
}

/// The code unit of a `\uXXXX` that starts at this offset.
fn escaped_unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..)?.strip_prefix(br"\u")?.get(..4)?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// Returns the number of bytes written.
fn overwrite(bytes: &mut [u8], with: &str) -> usize {
    bytes[..with.len()].copy_from_slice(with.as_bytes());
    with.len()
}

/// A client that has gone away is noticed when its input ends, so a failed write is not reported.
pub fn send(output: &mut dyn Write, message: &impl Serialize) {
    if let Ok(body) = serde_json::to_string(message) {
        let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())
            .and_then(|()| output.flush());
    }
}
