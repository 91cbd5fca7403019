//! Answers and errors as JSON. Scripts rely on these shapes (docs/command-line.md), so a field may be added
//! but never renamed, removed or given another type.
//!
//! Counts, weights and means are always strings, so that a script which works on a small case does not lose
//! digits on a large one.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};
use ways_engine::{Datum, Diagnostic, Rational, Shown, Span};

use crate::answer::{Answer, count_text};
use crate::report::fold_calls;
use crate::verbs::At;

/// Up to here, a reader that keeps numbers as doubles tells every integer from its neighbours.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// `None` for `list`, which has written its lines.
pub fn answer(answer: &Answer, at: At<'_>) -> Option<String> {
    let results = |results: &[Shown]| results.iter().map(result).collect::<Value>();
    let exact = |number: &Option<Rational>| Value::from(number.as_ref().map(Rational::to_string));
    let fields = match answer {
        Answer::Count(count) => vec![("count", count_text(count).into())],
        Answer::Solutions(found) => {
            vec![("results", results(&found.results)), ("more", found.has_more.into())]
        }
        Answer::Results(found) => vec![("results", results(found))],
        Answer::Tally(odds) => {
            let row = |(shown, weight): &(_, Rational)| json!({"result": result(shown), "weight": weight.to_string()});
            vec![("tally", odds.answer.iter().map(row).collect()), ("survival", exact(&odds.survival))]
        }
        Answer::Mean(odds) => vec![("mean", exact(&odds.answer)), ("survival", exact(&odds.survival))],
        Answer::Explanation(sentences) => vec![("explanation", json!(sentences))],
        Answer::Listed(_) => return None,
    };
    Some(document(at, fields))
}

pub fn listed(shown: &Shown, at: At<'_>) -> String {
    document(at, [("result", result(shown))])
}

fn document(at: At<'_>, fields: impl IntoIterator<Item = (&'static str, Value)>) -> String {
    let at = at.map(|(name, number)| ("at", json!({name: datum(&Datum::Integer(number.clone()))})));
    write(&at.into_iter().chain(fields).collect())
}

/// Also escapes DEL and the C1 controls, which JSON allows as they are but a terminal would obey.
fn write(value: &Value) -> String {
    let text = value.to_string();
    if !text.contains(char::is_control) {
        return text;
    }
    text.chars()
        .map(|c| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.to_string() })
        .collect()
}

fn result(shown: &Shown) -> Value {
    shown.datum.as_ref().map_or_else(|| shown.text.as_str().into(), datum)
}

fn datum(value: &Datum) -> Value {
    match value {
        Datum::None => Value::Null,
        Datum::Bool(truth) => (*truth).into(),
        Datum::Integer(number) => match i64::try_from(number) {
            Ok(small) if small.unsigned_abs() <= MAX_SAFE_INTEGER => small.into(),
            _ => number.to_string().into(),
        },
        Datum::Fraction(number) => number.to_string().into(),
        Datum::Float(number) if number.is_finite() => (*number).into(),
        Datum::Float(number) => number.to_string().to_lowercase().into(),
        Datum::Text(text) | Datum::Other(text) => text.as_str().into(),
        Datum::Sequence(items) | Datum::Set(items) => items.iter().map(datum).collect(),
        Datum::Dict(entries) => {
            let field = |(key, value): &(Datum, Datum)| match key {
                Datum::Text(key) => Some((key.clone(), datum(value))),
                _ => None,
            };
            if entries.iter().all(|(key, _)| matches!(key, Datum::Text(_))) {
                entries.iter().filter_map(field).collect()
            } else {
                entries.iter().map(|(key, value)| Value::Array(vec![datum(key), datum(value)])).collect()
            }
        }
    }
}

pub fn error(diagnostic: &Diagnostic) -> Value {
    // Finding a line scans the file, and one `choose` may have been passed very many times.
    let mut positions = HashMap::new();
    let mut place = |span: &Span, key: &str, value: Value| {
        let (line, column) =
            *positions.entry((Arc::as_ptr(&span.file), span.bytes.start)).or_insert_with(|| {
                (
                    span.line(),
                    1 + span.file.text[..span.bytes.start].chars().rev().take_while(|&c| c != '\n').count(),
                )
            });
        json!({"file": span.file.name, "line": line, "column": column, key: value})
    };
    let Diagnostic { name, message, labels, calls, picks, help } = diagnostic;
    let mut fields = Map::new();
    let mut add = |key: &str, value| fields.insert(key.to_owned(), value);
    add("name", json!(name));
    add("message", json!(message));
    add("labels", labels.iter().map(|label| place(&label.span, "text", json!(label.text))).collect());
    add(
        "calls",
        fold_calls(calls).into_iter().map(|(span, times)| place(span, "times", json!(times))).collect(),
    );
    add("choices", picks.iter().map(|pick| place(&pick.span, "option", json!(pick.option))).collect());
    add("help", json!(help));
    fields.into()
}

pub fn error_line(error: Value) -> String {
    document(None, [("error", error)]) + "\n"
}

/// `{"sweep":[...]}`, written an entry at a time because a sweep may have no end.
pub struct SweepDocument {
    separator: &'static str,
}

impl SweepDocument {
    pub fn open(out: &mut String) -> SweepDocument {
        out.push_str("{\"sweep\":[");
        SweepDocument { separator: "\n" }
    }

    pub fn add(&mut self, entry: &str, out: &mut String) {
        out.extend([self.separator, entry]);
        self.separator = ",\n";
    }

    pub fn close(self, error: Option<Value>, out: &mut String) {
        let error = error.map(|error| format!(",\"error\":{}", write(&error))).unwrap_or_default();
        out.extend(["\n]", &error, "}\n"]);
    }
}
