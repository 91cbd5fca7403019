//! A case is a comment in a puzzle file: `# case TAG VERB[:PUZZLE] [ARGUMENTS] => EXPECTED`.
//! `tests/README.md` describes the format.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Case {
    pub folder: PathBuf,
    /// The path below `tests/puzzles`, such as `core/staircase.py`.
    pub file: String,
    pub line: usize,
    pub tag: String,
    /// What follows `ways`, when it is run in `folder`.
    pub arguments: String,
    pub expected: String,
}

pub fn all() -> Vec<Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/puzzles");
    let mut cases = Vec::new();
    for path in python_files(&root) {
        let file = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        for (line, text) in (1..).zip(String::from_utf8_lossy(&fs::read(&path).unwrap()).lines()) {
            let comment = text.strip_prefix('#').unwrap_or_default();
            if comment.split_whitespace().next() == Some("case") {
                let case = parse(&path, &file, line, text);
                cases.push(case.unwrap_or_else(|| panic!("{file}:{line} has a case that cannot be read")));
            }
        }
    }
    assert!(!cases.is_empty(), "there are no cases in {}", root.display());
    cases
}

fn python_files(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return path.extension().is_some_and(|it| it == "py").then(|| path.to_owned()).into_iter().collect();
    }
    let mut files: Vec<_> =
        path.read_dir().unwrap().flat_map(|it| python_files(&it.unwrap().path())).collect();
    files.sort();
    files
}

fn parse(path: &Path, file: &str, line: usize, text: &str) -> Option<Case> {
    let (call, expected) = text.strip_prefix("# case ")?.split_once("=>")?;
    let (tag, call) = call.split_once(' ')?;
    let (verb, rest) = call.split_at(call.find([':', ' ']).unwrap_or(call.len()));
    Some(Case {
        folder: path.parent()?.to_owned(),
        file: file.to_owned(),
        line,
        tag: tag.to_owned(),
        arguments: format!("{verb} {}{}", path.file_name()?.to_str()?, rest.trim_end()),
        expected: expected.trim().to_owned(),
    })
}
