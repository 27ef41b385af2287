//! One entry of a program's `tests`.

use super::{Fields, Parser, mistake, string};
use crate::Test;
use jsonc_parser::ast::Value as Node;
use schrodie_options::forms::{Given, Lines, Single};
use schrodie_options::{Contents, RoutineCall, SEED};
use schrodie_syntax::{Code, ErrorCode, Label};
use serde_json::Value;
use std::time::Duration;

const KEYS: &[&str] = &[
    "name", "args", "input", "output", "seed", "error", "timeout", "call", "setup", "with",
    "expect",
];

impl Parser<'_> {
    /// `number` is its place in the list, from 1.
    pub(super) fn test(&mut self, node: &Node, number: usize) -> Option<Test> {
        let fields = self.fields(node, "a test", KEYS)?;
        let keys = node.as_object()?.properties.iter().map(|member| member.name.as_str());
        let output = fields.get("output").and_then(|&name| self.file(name));
        let call = self.call(&fields);
        let name = self.field(&fields, "name", string);
        let name = name.or_else(|| Some(output.as_ref()?.file_stem()?.to_string_lossy().into()));
        let name = name.or_else(|| Some(call.as_ref()?.label.to_string().replace(['(', ')'], "")));
        Some(Test {
            unknown_keys: keys.filter(|key| !KEYS.contains(key)).map(String::from).collect(),
            name: name.unwrap_or_else(|| format!("test {number}")),
            args: self.field(&fields, "args", |value| Lines.parse(Given::Json(value))),
            input: fields.get("input").and_then(|&name| self.file(name)),
            output,
            seed: self.field(&fields, "seed", |value| SEED.parse(Given::Json(value))),
            error: self.field(&fields, "error", error_code),
            timeout: self.field(&fields, "timeout", seconds),
            call,
        })
    }

    fn call(&mut self, fields: &Fields) -> Option<RoutineCall> {
        for key in ["setup", "with", "expect"].into_iter().filter(|_| !fields.contains_key("call"))
        {
            if let Some(&node) = fields.get(key) {
                let problem = format!("`{key}` needs a `call`, with the label of a routine");
                self.report(mistake(self.span(node), problem));
            }
        }
        let labels = |value: &Value| {
            let list = value.as_array().ok_or(r#"a list of labels, such as ["TABLES"]"#)?;
            list.iter().map(label).collect()
        };
        Some(RoutineCall {
            setup: self.field(fields, "setup", labels).unwrap_or_default(),
            with: self.variables(fields, "with"),
            expect: self.variables(fields, "expect"),
            label: self.field(fields, "call", label)?,
        })
    }

    fn variables(&mut self, fields: &Fields, key: &str) -> Vec<(String, Contents)> {
        let Some(&node) = fields.get(key) else { return Vec::new() };
        let Some(object) = node.as_object() else {
            let problem =
                format!(r#"`{key}` must be an object, such as {{ ".1": 35, "total": 12 }}"#);
            self.report(mistake(self.span(node), problem));
            return Vec::new();
        };
        let mut variables = Vec::new();
        for member in &object.properties {
            match Contents::from_json(&member.value.clone().into()) {
                Ok(contents) => variables.push((member.name.as_str().into(), contents)),
                Err(expected) => self
                    .report(mistake(self.span(&member.value), format!("this must be {expected}"))),
            }
        }
        variables
    }
}

fn label(value: &Value) -> Result<Label, String> {
    let label = value.as_u64().map(Label).or_else(|| Label::from_text(value.as_str()?));
    label.filter(|label| label.0 > 0).ok_or_else(|| r#"a label, such as "GCD" or 100"#.into())
}

fn error_code(value: &Value) -> Result<ErrorCode, String> {
    match value.as_str().and_then(Code::find) {
        Some(Code::Error(code)) => Ok(code),
        _ => Err(r#"the code of an error, such as "E241"; `schrodie explain` lists them"#.into()),
    }
}

fn seconds(value: &Value) -> Result<Duration, String> {
    match value.as_f64().map(Duration::try_from_secs_f64) {
        Some(Ok(time)) if !time.is_zero() => Ok(time),
        _ => Err("a number of seconds, above 0".into()),
    }
}
