//! `schrodie eval`: what an expression means, and what it comes to.

use crate::cli::{Eval, MessageFormat};
use crate::report::{self, CommandResult, Error};
use crate::stdio;
use schrodie_check::{Rules, choose_dialect};
use schrodie_debug::in_three_bases;
use schrodie_driver::Formula;
use schrodie_driver::text::unpacked;
use schrodie_runtime::printable;
use schrodie_syntax::{Dialect, SourceFile, Sources, is_blank, parse_expression, plain_number};
use std::io;

pub fn run(command: &Eval) -> CommandResult {
    let text = &command.expression;
    let dialect = command.dialect.unwrap_or_else(|| dialect_of(text));
    let name = Rules::of(dialect).name;
    let Some(tree) = parse_expression(text, dialect) else {
        return Err(Error::usage(&format!(
            "`{}` is not an expression of {name}; the shell may have taken its quotes or its `$`",
            printable(text)
        )));
    };
    let formula = Formula::new(&tree, text, dialect).or_else(|error| {
        let mut sources = Sources::default();
        sources.add(SourceFile::new("expression", text.clone()));
        report::show(&[*error], &sources, MessageFormat::Human)?;
        Err(Error::Reported)
    })?;
    let values = values_for(&formula, &command.values)?;

    let meaning =
        formula.meaning_with(&values).unwrap_or_else(|| "too wide or too long to write out".into());
    let width = formula.width();
    stdio::print(format!("meaning: {meaning}\nwidth:   {width} bits, in {name}\n").as_bytes())?;
    if let Some(values) = values.into_iter().collect::<Option<Vec<_>>>() {
        let value = formula.value(&values).map_err(|failure| {
            let colour = stdio::wants_colour(&io::stderr());
            stdio::complain(failure.map(|it| it.render(colour)).unwrap_or_default().as_bytes());
            Error::Reported
        })?;
        stdio::print(format!("value:   {}\n", in_three_bases(value)).as_bytes())?;
        if let Some(text) = u64::try_from(value).ok().and_then(unpacked).filter(|_| width == 64) {
            stdio::print(format!("text:    {text}\n").as_bytes())?;
        }
    }
    Ok(())
}

fn dialect_of(text: &str) -> Dialect {
    match parse_expression(text, Dialect::Classic) {
        Some(_) => choose_dialect(&[SourceFile::new("", format!("DO FORGET {text}"))]),
        None => Dialect::Schrodie,
    }
}

/// The value that is given for each of the formula's unknowns.
fn values_for(formula: &Formula, assignments: &[String]) -> CommandResult<Vec<Option<u64>>> {
    let squeezed = |text: &str| text.replace(is_blank, "");
    let mut values = vec![None; formula.unknowns().count()];
    for assignment in assignments {
        let refuse =
            |problem: &str| Error::usage(&format!("`{}`: {problem}", printable(assignment)));
        let (name, number) =
            assignment.split_once('=').ok_or_else(|| refuse("expected a value such as `.1=5`"))?;
        let mut unknowns = formula.unknowns().enumerate();
        let (position, (_, width)) = unknowns
            .find(|(_, (text, _))| squeezed(text) == squeezed(name))
            .ok_or_else(|| refuse("the expression has no such variable"))?;
        let number = plain_number(number.trim().trim_start_matches('#'))
            .ok_or_else(|| refuse("a value is a number such as 12, 0xF0 or 0b101"))?;
        if number >> width != 0 {
            return Err(refuse(&format!("the value does not fit in {width} bits")));
        }
        values[position] = Some(number as u64);
    }
    Ok(values)
}
