//! The routines that `flow` finds, and their summaries, held against what programs really do.

use schrodie_check::{Analysis, Program, VariableId};
use schrodie_driver::{Options, check_sources, desugar};
use schrodie_flow::{Flow, Point, RoutineId};
use schrodie_interp::{Interpreter, Step};
use schrodie_runtime::Buffers;
use schrodie_syntax::notes::Clause;
use schrodie_syntax::{SourceFile, Variable};
use schrodie_syslib::{Ending, FILES, FIRST_PRIVATE_VARIABLE, FLOAT_FILES, ROUTINES};
use schrodie_testkit::generate::{Case, extended, generate};
use schrodie_testkit::run::analyze;
use std::collections::BTreeSet;

/// Each variable's value, and the depth and top of its stash.
fn snapshot(program: &Program, interpreter: &Interpreter) -> Vec<(VariableId, Vec<u64>, Vec<u64>)> {
    let machine = interpreter.machine();
    let state = |&id: &VariableId| {
        let index = id.as_u32() as usize;
        let value = match machine.array(index) {
            Some(array) => (0..array.length().min(64))
                .map(|at| array.get(at))
                .chain(array.extents().iter().copied())
                .collect(),
            None => vec![interpreter.scalar(id)],
        };
        let stash = machine.stashed_scalars(index);
        let depth = stash.len() + machine.stashed_arrays(index).len();
        (id, value, [depth as u64].into_iter().chain(stash.last().copied()).collect())
    };
    program.shared_variables.values().map(state).collect()
}

/// Returns how many calls it has compared with their summaries.
fn hold_against_interpreter(case: &Case) -> usize {
    let options = Options {
        dialect: Some(case.dialect),
        politeness: Some(false),
        threads: Some(case.threads),
        next_limit: Some(case.next_limit),
        ..Options::default()
    };
    let analysis = check_sources(
        vec![SourceFile::new(case.file_name(), case.source.clone())],
        Vec::new(),
        &options,
    );
    let flow = Flow::of(&analysis.program);
    if analysis.has_errors() || analysis.program.has_threads || flow.nodes.len() > 20_000 {
        return 0;
    }
    let mut call_sites = BTreeSet::new();
    let mut statements = BTreeSet::new();
    for node in flow.nodes.values() {
        statements.extend(node.point.statement());
        if let Point::Call(entry, callee) = node.point {
            call_sites.insert((entry.site, callee));
        }
    }
    let knows_every_path = flow.main.is_some_and(|main| flow.routines[main].is_complete);

    let program = desugar(analysis.program);
    let mut interpreter =
        Interpreter::new(&program, Buffers::with_input(case.input.as_bytes()), case.settings);
    let mut open: Vec<(usize, RoutineId, _)> = Vec::new();
    let mut compared = 0;
    for _ in 0..20_000 {
        let (current, depth) = (interpreter.current(), interpreter.stack().len());
        let is_in_graph = program.is_bundled(current) || statements.contains(&current);
        assert!(
            is_in_graph || !knows_every_path,
            "{} ran in\n{}",
            program.locate(current),
            case.source
        );
        if !matches!(interpreter.step(), Ok(Step::Moved | Step::Taken { .. })) {
            break;
        }
        let stack = interpreter.stack();
        // One step can pop an entry and push another, if a NEXT FROM takes the call that has returned.
        let is_taken =
            program.statements[interpreter.current()].is_next_from() && stack.len() <= depth;
        if is_taken {
            open.clear();
        }
        while let Some((_, routine, before)) = open.pop_if(|(level, ..)| *level > stack.len()) {
            let routine = &flow.routines[routine];
            let effect = routine.summary.any_effect();
            let blame = || format!("{} in\n{}", program.locate(routine.entry), case.source);
            assert!(!routine.exits.is_empty(), "it was not to return: {}", blame());
            for ((id, value, stash), (_, old_value, old_stash)) in
                snapshot(&program, &interpreter).into_iter().zip(before)
            {
                let name = program.variables[id];
                assert!(
                    value == old_value || flow.variables.contains(effect.changes, id),
                    "{name} changed: {}",
                    blame()
                );
                assert!(
                    stash == old_stash || flow.variables.contains(effect.disturbs, id),
                    "{name}'s stash changed: {}",
                    blame()
                );
            }
            compared += 1;
        }
        if let Some(routine) = flow.routine_at(interpreter.current())
            && stack.len() > depth
            && call_sites.contains(&(stack[depth].site, routine))
            && flow.routines[routine].is_complete
        {
            open.push((stack.len(), routine, snapshot(&program, &interpreter)));
        }
    }
    compared
}

#[test]
fn whatever_a_call_changes_its_summary_allows() {
    let programs = std::env::var("SUMMARY_PROGRAMS").map_or(1500, |count| count.parse().unwrap());
    let cases = (0..programs).map(generate).chain((0..programs / 3).map(extended));
    let compared: usize = cases.map(|case| hold_against_interpreter(&case)).sum();
    assert!(compared > 2000, "{compared}");
}

#[test]
fn the_library_keeps_its_contracts_and_they_agree_with_its_table() {
    let text: String = FILES.iter().chain(FLOAT_FILES).map(|file| file.text).collect();
    let library = vec![SourceFile::new("library.schrodie", text)];
    let Analysis { program, notes, labels, .. } =
        schrodie_check::check(Vec::new(), library, &Options::default());
    let flow = Flow::of(&program);
    let unit = program.statements[Program::START].unit;
    let mut checked = 0;
    for routine in ROUTINES.iter().filter(|routine| routine.ending == Ending::Returns) {
        for label in [routine.label].into_iter().chain(routine.classic_entry) {
            let entry =
                labels.local(unit, schrodie_syntax::Label::from_text(label).unwrap()).unwrap();
            // A second label for a routine stands just above its first.
            let with_contract =
                program.onward(entry).take(2).find(|id| notes.contracts.contains_key(id));
            let Some(entry) = with_contract else {
                assert!(routine.operands.is_empty() && routine.results.is_empty(), "{label}");
                continue;
            };
            let found = &flow.routines[flow.routine_at(entry).unwrap()];
            let public = |set| -> BTreeSet<Variable> {
                let variables = flow.variables.members(set).map(|id| program.variables[id]);
                variables.filter(|variable| variable.number < FIRST_PRIVATE_VARIABLE).collect()
            };
            let promised = |clause| {
                Vec::from_iter(notes.contracts[&entry].listed(clause).map(|it| it.variable))
            };
            assert_eq!(
                [promised(Clause::Takes), promised(Clause::Gives)],
                [routine.operands, routine.results],
                "{label}"
            );
            let effect = found.summary.any_effect();
            let results = routine.results.iter().copied().collect();
            assert_eq!(
                public(found.summary.reads),
                routine.operands.iter().copied().collect(),
                "{label}"
            );
            assert_eq!([&public(effect.changes), &public(!effect.keeps)], [&results; 2], "{label}");
            assert!(effect.disturbs.is_empty(), "{label}");
            checked += 1;
        }
    }
    assert!(checked > 80, "{checked}");
}

fn routines_of(source: &str) -> String {
    let program = analyze("test.i", source).program;
    let entries = program.user_statements().filter(|&id| program.statements[id].starts_routine);
    entries.filter_map(|id| Some(program.statements[id].label?.to_string())).collect()
}

#[test]
fn jumps_and_trampolines_are_no_routines() {
    // A test made of a routine that can return from its caller, and a flag that says whether it may.
    let counting = "DO WRITE IN .1 DO COME FROM (13) DO (20) NEXT DO (20) NEXT DO (11) NEXT
        (12) DO (21) NEXT (13) DO FORGET #2
        (11) DO (12) NEXT DO FORGET #1 DO GIVE UP
        (21) DO ABSTAIN FROM (22) (20) DO .1 <- .1~#65534 (22) DO RESUME #1
        DO REINSTATE (22) DO RESUME '?\"!1~.1'~#1\"$#2'~#3";
    assert_eq!(
        routines_of(&counting.replace("DO (20) NEXT DO (11)", "DO (21) NEXT DO (11)")),
        "(21)(20)"
    );
    let looping = "DO (1) NEXT DO GIVE UP (1) DO (2) NEXT (2) DO READ OUT .1 DO FORGET #1
        DO .5 <- \"?'.1~.1'$#1\"~#3 DO (3) NEXT DO (2) NEXT (3) DO (1001) NEXT DO RESUME #2";
    assert_eq!(routines_of(looping), "(1)");
}

#[test]
fn a_tangle_is_given_up_quickly_and_alone() {
    // Each of these may leave an entry or not, so the stacks double at every step.
    let steps: String =
        (100..160).map(|n| format!("DO %50 ({n}) NEXT ({n}) DO FORGET .1~#1\n")).collect();
    let source = format!(
        "DO (1) NEXT DO (2) NEXT DO GIVE UP (1) DO .2 <- #1 DO RESUME #1 (2) DO WRITE IN .1\n{steps}DO GIVE UP"
    );
    let flow = Flow::of(&analyze("test.i", &source).program);
    assert!(flow.nodes.len() < 100_000);
    assert!(
        flow.routines
            .values()
            .any(|routine| routine.is_complete && !routine.summary.effects.is_empty())
    );
}
