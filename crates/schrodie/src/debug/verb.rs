//! The debugger's commands by name.

use super::Reply;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Run,
    Continue,
    Step,
    Next,
    Finish,
    Start,
    Break,
    Watch,
    Delete,
    Backtrace,
    ReverseContinue,
    ReverseStep,
    ReverseNext,
    ReverseFinish,
    Why,
    Rewind,
    Print,
    Set,
    List,
    Info,
    Help,
    Quit,
}

/// In the order of [`Verb`], with their usage and effect. An abbreviation means the first match.
const VERBS: [(Verb, &str, &str); 22] = [
    (Verb::Run, "run", "run the program from its start"),
    (Verb::Continue, "continue", "go on until something stops it, such as Ctrl-C"),
    (Verb::Step, "step [N]", "run one statement, or N"),
    (Verb::Next, "next [N]", "the same, but a NEXT counts as one with all that it runs"),
    (Verb::Finish, "finish", "go on until the newest entry has left the NEXT stack"),
    (Verb::Start, "start", "start the program, and stop before its first statement"),
    (Verb::Break, "break [PLACE] [if CONDITION]", "stop at 12, main.i:12, (100) or NAME"),
    (Verb::Watch, "watch EXPRESSION", "stop when its value, or an array, changes"),
    (Verb::Delete, "delete [N…]", "remove these breakpoints and watchpoints, or all"),
    (Verb::Backtrace, "backtrace", "show the NEXT stack; also `bt`"),
    (Verb::ReverseContinue, "reverse-continue", "go back until something stops it; also `rc`"),
    (Verb::ReverseStep, "reverse-step [N]", "go back one statement, or N; also `rs`"),
    (Verb::ReverseNext, "reverse-next [N]", "the same, but over calls; also `rn`"),
    (
        Verb::ReverseFinish,
        "reverse-finish",
        "go back to the NEXT that made the newest entry; also `rf`",
    ),
    (Verb::Why, "why VARIABLE", "show what last wrote a variable or an element, and from what"),
    (Verb::Rewind, "rewind", "go back to the statement that `why` has found"),
    (Verb::Print, "print EXPRESSION", "show a value, such as `.1~#15` or a whole array"),
    (Verb::Set, "set VARIABLE = EXPRESSION", "change a scalar or an element"),
    (Verb::List, "list [PLACE]", "show the source here, or there"),
    (
        Verb::Info,
        "info TOPIC",
        "show breakpoints, variables, stashes, ignored, abstained or threads",
    ),
    (Verb::Help, "help [COMMAND]", "show this list, or one line of it"),
    (Verb::Quit, "quit", "leave the debugger"),
];

impl Verb {
    pub fn find(word: &str) -> Option<Self> {
        match word {
            "" => None,
            "bt" | "where" => Some(Self::Backtrace),
            "rc" => Some(Self::ReverseContinue),
            "rs" => Some(Self::ReverseStep),
            "rn" => Some(Self::ReverseNext),
            "rf" => Some(Self::ReverseFinish),
            "exit" => Some(Self::Quit),
            _ => VERBS.iter().find(|(_, usage, _)| usage.starts_with(word)).map(|entry| entry.0),
        }
    }

    pub fn usage(self) -> &'static str {
        VERBS[self as usize].1
    }

    /// Whether its usage allows for `rest` being empty, or for its not being so.
    pub fn accepts(self, rest: &str) -> bool {
        match self.usage().split_once(' ') {
            Some((_, operands)) => operands.starts_with('[') || !rest.is_empty(),
            None => rest.is_empty(),
        }
    }
}

pub fn help(topic: &str) -> Reply<String> {
    let line = |&(_, usage, effect): &(Verb, &str, &str)| format!("{usage:30}{effect}\n");
    if topic.is_empty() {
        let lines: String = VERBS.iter().map(line).collect();
        return Ok(
            lines + "\nThe first letters are enough. An empty line repeats a step or a list."
        );
    }
    let verb = Verb::find(topic).ok_or(format!("there is no command `{topic}`"))?;
    Ok(line(&VERBS[verb as usize]).trim_end().into())
}
