//! The `COME FROM` that is about to take control. Nothing at a statement shows that but its label.

use crate::watch::evaluate;
use schrodie_check::{Control, Op, Program, StatementId, Trigger};
use schrodie_interp::Interpreter;
use schrodie_runtime::Location;
use schrodie_syntax::Span;
use std::fmt;

/// How many comments after a statement to look through.
const MAX_COMMENTS: usize = 64;

#[derive(Debug, PartialEq)]
pub struct Upcoming {
    /// The `COME FROM` or `NEXT FROM`.
    pub site: Location,
    pub span: Span,
    /// False if it has a chance, or a label that this statement may yet change.
    pub is_sure: bool,
    /// Whether the statement is a call, which finishes only when it returns.
    pub is_call: bool,
}

impl Upcoming {
    /// The words before the site, and those after it.
    pub fn words(&self) -> [&'static str; 2] {
        let when = if self.is_call { "When this call returns, " } else { "After this statement, " };
        [when, if self.is_sure { " will take control" } else { " may take control" }]
    }
}

impl fmt::Display for Upcoming {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [before, after] = self.words();
        write!(f, "{before}{} at {}{after}.", self.site.text, self.site.file_and_line())
    }
}

pub(crate) fn upcoming(program: &Program, interpreter: &mut Interpreter) -> Option<Upcoming> {
    let current = interpreter.current();
    let op = &program.statements[current].op;
    let runs = interpreter.abstention(current) == 0;
    let finishing = match op {
        Op::Control(Control::Resume { count, .. }) if runs => {
            let count = evaluate(count, program, interpreter).ok()?;
            let kept = (interpreter.stack().len() as u128).saturating_sub(count) as usize;
            if count == 0 { current } else { interpreter.stack().get(kept)?.site }
        }
        Op::Control(Control::GiveUp | Control::TryAgain | Control::Unparsable(_)) if runs => {
            return None;
        }
        _ => current,
    };
    let is_call =
        runs && matches!(op, Op::Control(Control::Next(callee)) if !program.is_bundled(*callee));
    // A step passes over comments, and a loop often ends at a labelled one. But a NEXT may never come back.
    let comments = program.onward(finishing).skip(1).take(if is_call { 0 } else { MAX_COMMENTS });
    let comments = comments.take_while(|&id| program.statements[id].is_comment());
    for id in [finishing].into_iter().chain(comments).filter(|&id| !program.is_bundled(id)) {
        for site in program.static_come_froms_of(id).chain(program.dynamic_come_froms_of(id)) {
            if let Some(is_sure) = fires(program, interpreter, site, id) {
                let span = program.statements[site].span;
                return Some(Upcoming { site: program.locate(site), span, is_sure, is_call });
            }
        }
    }
    None
}

/// Whether a site surely fires when `id` finishes, or only may. `None` if nothing says that it will.
fn fires(
    program: &Program,
    interpreter: &mut Interpreter,
    site: StatementId,
    id: StatementId,
) -> Option<bool> {
    let statement = &program.statements[site];
    let is_sure = statement.chance.is_none() && statement.thorn.is_none();
    let current = &program.statements[interpreter.current()].op;
    if matches!(current, Op::Control(Control::Abstain(..) | Control::Reinstate(_))) {
        return Some(false);
    }
    if interpreter.abstention(site) > 0 {
        return None;
    }
    let Op::Control(Control::ComeFrom { trigger: Trigger::Computed(label), .. }) = &statement.op
    else {
        return Some(is_sure);
    };
    let used = current.variables();
    if label.variables().iter().any(|variable| used.contains(variable)) {
        return Some(false);
    }
    let own = program.statements[id].label?.0;
    (evaluate(label, program, interpreter).ok()? == own.into()).then_some(is_sure)
}
