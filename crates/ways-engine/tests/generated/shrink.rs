//! Makes a failing puzzle smaller, for as long as it still fails.

pub fn shrink(source: &str, still_fails: impl Fn(&str) -> bool) -> String {
    let mut smallest = source.to_owned();
    loop {
        let (before, mut tried) = (smallest.len(), 0);
        while let Some(candidate) = candidates(&smallest).into_iter().nth(tried) {
            if still_fails(&candidate) {
                smallest = candidate;
            } else {
                tried += 1;
            }
        }
        if smallest.len() == before {
            return smallest;
        }
    }
}

/// The puzzle without one statement, with a block's body in its place, or with 1 for something in brackets.
fn candidates(source: &str) -> Vec<String> {
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut all = Vec::new();
    for (at, line) in lines.iter().enumerate().rev() {
        let end = at + 1 + lines[at + 1..].iter().take_while(|inner| indent(inner) > indent(line)).count();
        let (before, after) = (lines[..at].concat(), lines[end..].concat());
        let body: String = lines[at + 1..end].iter().map(|inner| &inner[4.min(indent(inner))..]).collect();
        all.push(format!("{before}{after}"));
        all.extend((!body.is_empty()).then(|| format!("{before}{body}{after}")));
    }
    let mut open = Vec::new();
    for (at, character) in source.char_indices() {
        open.extend((character == '(').then_some(at));
        if let Some(start) = open.pop_if(|_| character == ')') {
            let head =
                source[..start].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
            all.push(format!("{head}1{}", &source[at + 1..]));
        }
    }
    all
}
