//! Random programs, walked back and forth in the debugger, against a straight run of the reference.

use fastrand::Rng;
use schrodie_debug::{Cause, Debugger, Event, Inspector, Motion, Parent, Scope};
use schrodie_driver::Desugared;
use schrodie_runtime::{Failure, Settings};
use schrodie_testkit::differential::check;
use schrodie_testkit::generate::{Case, extended, generate};
use std::collections::BTreeMap;

const MAX_STATEMENTS: usize = 250;
const MOVES: usize = 25;

/// All that a user can see at a stop.
#[derive(Debug, PartialEq)]
struct View {
    place: String,
    scalars: BTreeMap<String, String>,
    everything: Vec<String>,
}

fn list(inspector: &Inspector, parent: Parent, lines: &mut Vec<String>) {
    for item in inspector.items(parent, 0..inspector.count(parent).min(200)).unwrap() {
        lines.push(format!("{} = {}", item.name, item.value));
        if let Some(children) = item.children.filter(|it| matches!(it.parent, Parent::Stash(_))) {
            list(inspector, children.parent, lines);
        }
    }
}

fn view(debugger: &mut Debugger) -> View {
    let mut everything = Vec::new();
    for thread in Vec::from_iter(debugger.threads().take(4)) {
        everything.push(format!("{thread}: {:?}", debugger.frames_of(thread)));
        for scope in Scope::ALL {
            list(&debugger.inspector_at(thread, 0), Parent::Scope(scope), &mut everything);
        }
    }
    let place = format!("{:?} in {}", debugger.current(), debugger.thread());
    let inspector = debugger.inspector();
    let scope = Parent::Scope(Scope::Scalars);
    let scalars = inspector.items(scope, 0..inspector.count(scope)).unwrap().into_iter();
    View { place, scalars: scalars.map(|it| (it.name, it.value.to_string())).collect(), everything }
}

fn settle(debugger: &mut Debugger) -> Event {
    loop {
        // An odd slice makes each kind of search stop and go on at every sort of point.
        if let Some(event) = debugger.run(37) {
            return event;
        }
    }
}

fn go(debugger: &mut Debugger, motion: Motion) -> Event {
    debugger.resume(motion);
    settle(debugger)
}

/// A run, or its first part.
struct Run {
    /// Before each statement.
    views: Vec<View>,
    output: Vec<u8>,
    failure: Option<Failure>,
}

fn start<'a>(program: &'a Desugared, case: &Case, intrinsics: bool, history: u64) -> Debugger<'a> {
    let mut debugger = Debugger::new(program, Settings { intrinsics, ..case.settings }, history);
    debugger.add_input(case.input.as_bytes());
    debugger.end_input();
    debugger
}

fn straight_run(program: &Desugared, case: &Case) -> Run {
    let mut debugger = start(program, case, false, 0);
    let mut views = Vec::new();
    let mut motion = Motion::ToEntry;
    while views.len() < MAX_STATEMENTS && matches!(go(&mut debugger, motion), Event::Stopped(_)) {
        views.push(view(&mut debugger));
        motion = Motion::StepIn;
    }
    Run { views, output: debugger.take_output_bytes(), failure: debugger.failure().cloned() }
}

/// Steps forward, but not beyond what the straight run has seen.
fn advance(debugger: &mut Debugger, run: &Run, count: usize) {
    for _ in 0..count {
        let is_over = debugger.has_ended() || debugger.failure().is_some();
        if is_over || debugger.statements_run() as usize + 1 >= MAX_STATEMENTS {
            return;
        }
        if let Event::Failed(failure) = go(debugger, Motion::StepIn) {
            assert_eq!(Some(*failure), run.failure);
        }
    }
}

/// The value must not have changed since the write that `why` finds.
fn ask_why(debugger: &mut Debugger, run: &Run, random: &mut Rng, has_threads: bool) -> bool {
    let now = debugger.statements_run() as usize;
    let Some(view) = run.views.get(now) else { return false };
    let Some((name, value)) = random.choice(&view.scalars) else { return false };
    debugger.explain(name, debugger.thread(), 0).unwrap();
    let Event::Explained(explanation) = settle(debugger) else { panic!("there is no answer") };
    let since = match &explanation.cause {
        Cause::Statement(write) => now + 1 - write.statements_ago as usize,
        Cause::Nothing { is_cut: false } => 0,
        _ => now,
    };
    // With threads, the views are of several copies of the variable.
    for earlier in run.views[since..now].iter().filter(|_| !has_threads) {
        assert!(earlier.scalars.get(name).is_none_or(|it| it == value), "{explanation:?}");
    }
    matches!(explanation.cause, Cause::Statement(_))
}

#[derive(Debug, Default)]
struct Tally {
    reversals: usize,
    writes_found: usize,
}

fn wander(case: &Case, random: &mut Rng, tally: &mut Tally) {
    let program = check(case, Vec::new()).unwrap();
    let run = straight_run(&program, case);
    // The small limit has room for a handful of snapshots.
    let history = if random.bool() { 256 << 20 } else { 300 << 10 };
    let mut debugger = start(&program, case, true, history);
    debugger.snapshot_every(random.u64(1..200));
    go(&mut debugger, Motion::ToEntry);
    for _ in 0..MOVES {
        let before = debugger.statements_run();
        match random.usize(..10) {
            0..3 => advance(&mut debugger, &run, random.usize(..MAX_STATEMENTS / 2)),
            3..5 => {
                tally.writes_found +=
                    usize::from(ask_why(&mut debugger, &run, random, program.has_threads))
            }
            choice => {
                let motion = [
                    Motion::StepIn,
                    Motion::StepIn,
                    Motion::StepOver,
                    Motion::StepOut,
                    Motion::Continue,
                ][choice - 5];
                if debugger.reverse(motion).is_ok() {
                    let Event::Stopped(stop) = settle(&mut debugger) else {
                        panic!("it must stop")
                    };
                    if motion == Motion::StepIn && stop.reason.remark().is_none() {
                        assert_eq!(debugger.statements_run() + 1, before);
                    }
                    tally.reversals += 1;
                }
            }
        }
        if let Some(expected) = run.views.get(debugger.statements_run() as usize)
            && debugger.failure().is_none()
            && !debugger.has_ended()
        {
            assert_eq!(&view(&mut debugger), expected);
        }
    }
    // A `continue` takes another path through the debugger than steps do.
    if run.views.len() < MAX_STATEMENTS && !debugger.has_ended() && debugger.failure().is_none() {
        go(&mut debugger, Motion::Continue);
        assert_eq!(debugger.statements_run() as usize, run.views.len());
    }
    advance(&mut debugger, &run, MAX_STATEMENTS);
    assert_eq!(debugger.take_output_bytes(), run.output);
    assert_eq!(debugger.failure(), run.failure.as_ref());
}

fn wander_through(generator: fn(u64) -> Case) {
    let count = std::env::var("REVERSED_PROGRAMS").map_or(150, |count| count.parse().unwrap());
    let mut tally = Tally::default();
    for seed in 0..count {
        let case = generator(seed);
        let walk =
            std::panic::AssertUnwindSafe(|| wander(&case, &mut Rng::with_seed(seed), &mut tally));
        assert!(std::panic::catch_unwind(walk).is_ok(), "seed {seed}:\n{}", case.source);
    }
    assert!(tally.reversals > 500 && tally.writes_found > 100, "{tally:?}");
}

#[test]
fn back_and_forth_is_a_straight_run() {
    wander_through(generate);
}

#[test]
fn back_and_forth_is_a_straight_run_with_the_extensions() {
    wander_through(extended);
}
