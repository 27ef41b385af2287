//! A routine's summary in words.

use crate::{Count, Doubt, Flow, Pop, RoutineId, VariableSet};
use schrodie_check::Program;
use std::collections::BTreeSet;

/// A list longer than this ends in "and others".
const MAX_LISTED: usize = 24;

impl Flow {
    /// Its label, such as `(GCD)`, or else what it is.
    pub fn title(&self, program: &Program, routine: RoutineId) -> String {
        let entry = &program.statements[self.routines[routine].entry];
        match entry.label {
            _ if Some(routine) == self.main => "the main program".into(),
            Some(label) => label.to_string(),
            None if entry.is_next_from() => "a NEXT FROM".into(),
            None => "a computed COME FROM".into(),
        }
    }

    /// Short sentences, such as "Reads .1 (row) and .2."
    pub fn describe(&self, program: &Program, id: RoutineId) -> Vec<String> {
        let routine = &self.routines[id];
        let effect = routine.summary.any_effect();
        let variables = |set: VariableSet| {
            let members = self.variables.members(set);
            let mut words: Vec<_> = members.map(|v| program.with_name(v, routine.entry)).collect();
            words.extend(self.variables.has_others(set).then(|| "others".into()));
            words
        };
        let titles = |routines: BTreeSet<RoutineId>| -> Vec<String> {
            routines.into_iter().map(|routine| self.title(program, routine)).collect()
        };
        let mut callees = titles(self.callees(id).collect());
        let statements = self.statements(program, id);
        let library = statements.iter().filter_map(|&id| self.library_call(program, id));
        callees.extend(library.map(|call| call.label.to_string()).collect::<BTreeSet<_>>());
        let callers = routine.callers.iter().map(|&call| self.nodes[call].routine);

        let mut sentences = Vec::new();
        for (verb, items) in [
            ("Reads", variables(routine.summary.reads)),
            ("Changes", variables(effect.changes)),
            ("Changes the stash of", variables(effect.disturbs)),
            ("Calls", callees),
            ("Is called by", titles(callers.collect())),
        ] {
            if !items.is_empty() {
                sentences.push(format!("{verb} {}.", in_words(items)));
            }
        }
        sentences.extend(self.balances_in_words(program, id));
        sentences.push(self.exits_in_words(id));
        if !routine.is_complete || routine.doubt.is_some() {
            let cause = match routine.doubt {
                Some(Doubt::ComputedComeFrom) => "a computed COME FROM takes control in it",
                Some(Doubt::Threads) => "it has threads or backtracking",
                Some(Doubt::CreatedStatement) => "it has a created statement",
                Some(Doubt::TooTangled) => "it has too many paths to follow",
                None if program.has_threads => "the program has threads or backtracking",
                None => "not every path through it can be followed",
            };
            sentences.push(format!("This may not be all, since {cause}."));
        }
        sentences
    }

    fn balances_in_words(&self, program: &Program, id: RoutineId) -> BTreeSet<String> {
        let mut sentences = BTreeSet::new();
        for balance in self.routines[id].summary.balances.iter().take(MAX_LISTED) {
            let name = program.variables[balance.variable];
            match balance.added {
                Some((least, most)) if least == most && most > 0 => {
                    sentences.insert(format!("Can leave {most} more on the stash of {name}."));
                }
                Some((least, most)) if least == most => {
                    sentences.insert(format!("Can leave {} fewer on the stash of {name}.", -most));
                }
                _ => {}
            }
        }
        sentences
    }

    fn exits_in_words(&self, id: RoutineId) -> String {
        let mut exits = self.routines[id].exits.clone();
        exits.sort();
        let mut ways: Vec<String> = Vec::new();
        for (exit, _) in exits {
            let way = match (exit.pop, exit.count) {
                (Pop::Forget(_), _) => "forgets its caller's entry".into(),
                (_, Count::Exactly(1)) => "returns to its caller".into(),
                (_, Count::Exactly(2)) => "returns from its caller too".into(),
                (_, Count::Exactly(count)) => format!("returns by {count} entries"),
                (_, Count::AtLeast(_)) => "may return further out".into(),
            };
            if !ways.contains(&way) {
                ways.push(way);
            }
        }
        if ways.is_empty() {
            "It never returns.".into()
        } else {
            format!("It {}.", ways.join(", or "))
        }
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub fn in_words(mut items: Vec<String>) -> String {
    if items.len() > MAX_LISTED {
        items.truncate(MAX_LISTED);
        items.push("others".into());
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
