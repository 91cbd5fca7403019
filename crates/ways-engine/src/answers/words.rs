//! Numbers, names and lines as a sentence has them.

use ways_compile::Span;

pub fn source_line(span: &Span) -> &str {
    span.file.text.lines().nth(span.line() - 1).unwrap_or_default().trim()
}

pub fn at_line(span: &Span) -> String {
    format!("line {}: {}", span.line(), source_line(span))
}

pub fn listed<'n>(names: impl Iterator<Item = &'n str>) -> Option<String> {
    let mut names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) })
}

pub fn several(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A number with commas, or its size if it is too long to read.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    if digits.len() > 18 {
        return format!("{}.{} x 10^{}", &digits[..1], &digits[1..2], digits.len() - 1);
    }
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
