//! Names and lines as a sentence has them.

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
