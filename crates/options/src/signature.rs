//! What joins a routine to a C function: `[C_NAME=]LABEL(OPERANDS)[->RESULTS]`, or for an export
//! with a contract, `[C_NAME=]LABEL`.

use crate::is_c_identifier;
use schrodie_runtime::{MAX_C_ARGUMENTS, printable};
use schrodie_syntax::notes::leading_variable;
use schrodie_syntax::{Label, Variable, VariableKind, is_blank};
use std::fmt;

const FORM: &str = "a signature has the form `GCD(::1,::2)->::3`, or `sum=100(.1,.2)->.3,.4`";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub c_name: String,
    pub label: Label,
    pub operands: Vec<Variable>,
    pub results: Vec<Variable>,
    /// Whether it has no brackets, so that the checker fills in its variables.
    pub follows_contract: bool,
    /// What the routine's contract calls them. The checker fills these in.
    pub operand_names: Vec<(Variable, String)>,
    pub result_names: Vec<(Variable, String)>,
}

impl Signature {
    pub fn new(
        c_name: String,
        label: Label,
        operands: Vec<Variable>,
        results: Vec<Variable>,
    ) -> Self {
        let (operand_names, result_names) = (Vec::new(), Vec::new());
        Self {
            c_name,
            label,
            operands,
            results,
            follows_contract: false,
            operand_names,
            result_names,
        }
    }

    /// The error says what is wrong, but does not repeat the text.
    pub fn of_export(text: &str) -> Result<Self, String> {
        let signature = Self::parse(text)?;
        if matches!(signature.c_name.as_str(), "new" | "free" | "error" | "state") {
            let name = signature.c_name;
            return Err(format!(
                "every library has a `{name}` already; put another name and `=` in front"
            ));
        }
        Ok(signature)
    }

    pub fn of_import(text: &str) -> Result<Self, String> {
        let signature = Self::parse(text)?;
        if signature.follows_contract {
            return Err(FORM.into());
        }
        if signature.results.len() > 1 || signature.results.iter().any(|v| v.kind.is_array()) {
            return Err("a C function has at most one result, and that is a scalar".into());
        }
        let words =
            signature.operands.iter().map(|operand| 1 + usize::from(operand.kind.is_array()));
        if words.sum::<usize>() > MAX_C_ARGUMENTS {
            return Err(format!(
                "a C function may take {MAX_C_ARGUMENTS} arguments, and an array is two"
            ));
        }
        Ok(signature)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let (c_name, rest) = match text.split_once('=') {
            Some((name, rest)) => (Some(name.trim()), rest),
            None => (None, text),
        };
        let follows_contract = !rest.contains('(');
        let (label, rest) = rest.split_once('(').unwrap_or((rest, ")"));
        let (operands, rest) = rest.split_once(')').ok_or(FORM)?;
        let results = match rest.trim() {
            "" => "",
            rest => rest.strip_prefix("->").filter(|list| !list.is_empty()).ok_or(FORM)?,
        };
        let label = Label::from_text(label).filter(|label| label.0 > 0).ok_or_else(|| {
            let label = printable(label);
            format!(
                "`{label}` is not a label: a number, or a capital and up to 7 capitals and digits"
            )
        })?;
        let c_name = match (c_name, label.name()) {
            (Some(name), _) if is_c_identifier(name) => name.into(),
            (Some(name), _) => return Err(format!("`{}` is not a C identifier", printable(name))),
            (None, Some(name)) => name.to_ascii_lowercase(),
            (None, None) => {
                let number = label.0;
                return Err(format!(
                    "`{number}` is not a C identifier; give one, as in `sum={number}(…)`"
                ));
            }
        };
        Ok(Self {
            follows_contract,
            ..Self::new(c_name, label, variables(operands)?, variables(results)?)
        })
    }
}

/// A list with commas between. A comma after one of those is a sigil, as in `.1,,2`.
fn variables(list: &str) -> Result<Vec<Variable>, String> {
    let list = list.replace(is_blank, "");
    let malformed = || {
        format!("`{}` is not a list of scalars and arrays, such as `.1,::2,,3`", printable(&list))
    };
    let mut variables = Vec::new();
    let mut rest = list.as_str();
    while !rest.is_empty() {
        if !variables.is_empty() {
            rest = rest.strip_prefix(',').ok_or_else(malformed)?;
        }
        let found = leading_variable(rest).filter(|found| found.0.kind != VariableKind::CatBox);
        let (variable, length) = found.ok_or_else(malformed)?;
        variables.push(variable);
        rest = &rest[length..];
    }
    Ok(variables)
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list =
            |all: &[Variable]| all.iter().map(Variable::to_string).collect::<Vec<_>>().join(",");
        let label = self.label.name().unwrap_or_else(|| self.label.0.to_string());
        write!(f, "{}={label}({})", self.c_name, list(&self.operands))?;
        if !self.results.is_empty() {
            write!(f, "->{}", list(&self.results))?;
        }
        Ok(())
    }
}
