//! Counts as a sentence has them.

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
