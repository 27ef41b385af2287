//! What a line typed in the debug console means: input for the program, a command, or an expression.

use schrodie_debug::{InputKind, Motion};

pub enum Typed<'a> {
    /// The answer to a program that is waiting, which then goes on.
    Answer(&'a str),
    /// `> text` adds a line to the input at any time, and leaves the program stopped.
    Ahead(&'a str),
    /// `>>`
    EndOfInput,
    Expression,
    /// The protocol has no request for these.
    Why(&'a str),
    Rewind,
    Reverse(Motion),
}

impl<'a> Typed<'a> {
    pub fn classify(line: &'a str, awaited: Option<InputKind>) -> Self {
        if line == ">>" {
            return Self::EndOfInput;
        }
        if let Some(rest) = line.strip_prefix('>') {
            return Self::Ahead(rest.strip_prefix(' ').unwrap_or(rest));
        }
        // No number has the sign of a variable or constant in it, so such a line is a question.
        // As input it could only end the program with an error.
        let has_sigil = line.contains(['.', ':', ',', ';', '[', '!', '#']);
        let command = match line.trim() {
            "reverse-continue" => Some(Self::Reverse(Motion::Continue)),
            "reverse-step" => Some(Self::Reverse(Motion::StepIn)),
            "reverse-next" => Some(Self::Reverse(Motion::StepOver)),
            "reverse-finish" => Some(Self::Reverse(Motion::StepOut)),
            "rewind" => Some(Self::Rewind),
            other => other.strip_prefix("why ").map(Self::Why),
        };
        match awaited {
            Some(InputKind::Text) => Self::Answer(line),
            _ if let Some(command) = command => command,
            Some(InputKind::Number) if !has_sigil => Self::Answer(line),
            Some(InputKind::Number) | None => Self::Expression,
        }
    }
}

pub fn prompt(awaited: InputKind) -> String {
    let wanted = match awaited {
        InputKind::Number => "a number",
        InputKind::Text => "a line of text",
    };
    format!(
        "Waiting for input: type {wanted} in the debug console. \
         To end the input, type `>>` and continue"
    )
}
