//! What joins a routine to a C function: `[C_NAME=]LABEL(OPERANDS)[->RESULTS]`.

use schrodie_runtime::{MAX_C_ARGUMENTS, printable};
use schrodie_syntax::{Label, Variable, VariableKind, is_blank};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub c_name: String,
    pub label: Label,
    pub operands: Vec<Variable>,
    pub results: Vec<Variable>,
}

impl Signature {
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
        const FORM: &str =
            "a signature has the form `GCD(::1,::2)->::3`, or `sum=100(.1,.2)->.3,.4`";
        let (c_name, rest) = match text.split_once('=') {
            Some((name, rest)) => (Some(name.trim()), rest),
            None => (None, text),
        };
        let (label, rest) = rest.split_once('(').ok_or(FORM)?;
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
        Ok(Self { c_name, label, operands: variables(operands)?, results: variables(results)? })
    }
}

pub fn is_c_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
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
        let after_sigil = rest.trim_start_matches(|c: char| !c.is_ascii_digit());
        let after_number = after_sigil.trim_start_matches(|c: char| c.is_ascii_digit());
        let sigil = &rest[..rest.len() - after_sigil.len()];
        let mut kinds = VariableKind::ALL.into_iter().filter(|&kind| kind != VariableKind::CatBox);
        let kind = kinds.find(|kind| kind.sigil() == sigil).ok_or_else(malformed)?;
        let number = after_sigil[..after_sigil.len() - after_number.len()].parse().ok();
        let number = number.filter(|&number| number > 0).ok_or_else(malformed)?;
        variables.push(Variable { kind, number });
        rest = after_number;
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
