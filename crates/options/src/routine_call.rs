//! A call of one routine that takes the place of a program's start, as a test asks for.

use schrodie_syntax::Label;
use serde_json::Value;
use std::fmt;

#[derive(Clone, Debug)]
pub struct RoutineCall {
    pub label: Label,
    /// These are called first.
    pub setup: Vec<Label>,
    /// Each key is a variable or its name.
    pub with: Vec<(String, Contents)>,
    pub expect: Vec<(String, Contents)>,
}

/// What a scalar or an array holds. A scalar has no extents, and one element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    pub extents: Vec<u64>,
    pub elements: Vec<u64>,
}

impl Contents {
    /// The error says what the value must be.
    pub fn from_json(value: &Value) -> Result<Self, String> {
        let Value::Array(rows) = value else {
            // A tool that has rewritten the file may have rounded a larger number.
            let number = value.as_u64().filter(|&number| number <= 1 << 53);
            let number = number.or_else(|| value.as_str()?.parse().ok()).ok_or(
                "a whole number from 0 up, in quotes if it has more than 53 bits, or a list of those",
            )?;
            return Ok(Self { extents: Vec::new(), elements: vec![number] });
        };
        let rows: Vec<Self> = rows.iter().map(Self::from_json).collect::<Result<_, _>>()?;
        let first = rows.first().ok_or("a list of at least one element")?;
        if rows.iter().any(|row| row.extents != first.extents) {
            return Err("a list whose rows all have the same size".into());
        }
        let extents = [&[rows.len() as u64], &first.extents[..]].concat();
        Ok(Self { extents, elements: rows.into_iter().flat_map(|row| row.elements).collect() })
    }

    /// The subscripts of an element, each from 1.
    pub fn subscripts(&self, mut index: u64) -> Vec<u64> {
        let mut subscripts = vec![0; self.extents.len()];
        for (subscript, extent) in subscripts.iter_mut().zip(&self.extents).rev() {
            *subscript = index % extent + 1;
            index /= extent;
        }
        subscripts
    }
}

/// As JSON, up to a line's worth.
impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const MAX_SHOWN: usize = 32;
        for (index, element) in (0..).zip(&self.elements).take(MAX_SHOWN) {
            let subscripts = self.subscripts(index);
            let opened = subscripts.iter().rev().take_while(|&&subscript| subscript == 1).count();
            let axes = subscripts.iter().zip(&self.extents).rev();
            let closed = axes.take_while(|(subscript, extent)| subscript == extent).count();
            let comma = if index == 0 { "" } else { ", " };
            write!(f, "{comma}{}{element}{}", "[".repeat(opened), "]".repeat(closed))?;
        }
        if self.elements.len() > MAX_SHOWN { f.write_str(", …") } else { Ok(()) }
    }
}
