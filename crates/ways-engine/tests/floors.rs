//! Holds the engine's folders to their order: what the methods share lies beneath them, and none uses another.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A folder may use only those of an earlier floor.
const FLOORS: &[&[&str]] = &[
    &["answers"],
    &["numbers"],
    &["worker"],
    &["brute", "walk", "search"],
    &["race"],
    &["questions"],
    &["script"],
];

fn floor_of(folder: &str) -> Option<usize> {
    FLOORS.iter().position(|floor| floor.contains(&folder))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// What a file of this folder names and may not. A path that hides its folder, such as `crate::Shown`, is among it.
fn breaches(folder: &str, source: &str) -> Vec<String> {
    let named = source
        .split("crate::")
        .skip(1)
        .map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next().unwrap());
    let is_allowed =
        |other: &str| other == folder || floor_of(other).is_some_and(|floor| Some(floor) < floor_of(folder));
    named.filter(|other| !is_allowed(other)).map(|other| format!("crate::{other}")).collect()
}

#[test]
fn each_folder_uses_only_those_beneath_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in files_in(&root).into_iter().filter(|path| *path != root.join("lib.rs")) {
        let steps = path.strip_prefix(&root).unwrap();
        let (folder, source) =
            (steps.iter().next().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        assert!(floor_of(folder).is_some(), "{steps:?} is on no floor");
        assert_eq!(breaches(folder, &source), [""; 0], "in {steps:?}");
        let depth = steps.iter().count() - usize::from(path.ends_with("mod.rs"));
        assert!(
            !source
                .split("#[cfg(test)]")
                .next()
                .unwrap()
                .contains(&format!("use {}", "super::".repeat(depth))),
            "{steps:?} climbs out"
        );
        let extends_worker = source
            .lines()
            .any(|line| line.starts_with("impl") && line.contains(" Worker<") && !line.contains("Fn("));
        assert!(folder == "worker" || !extends_worker, "{steps:?} has an `impl Worker`");
    }
}

#[test]
fn a_use_of_a_higher_floor_or_of_another_method_is_found() {
    assert_eq!(breaches("walk", "use crate::worker::Worker;\nuse crate::walk::Origin;"), [""; 0]);
    assert_eq!(breaches("worker", "use crate::walk::Guide;"), ["crate::walk"]);
    assert_eq!(breaches("walk", "let runs = crate::brute::Runs::new();"), ["crate::brute"]);
    assert_eq!(
        breaches("race", "use crate::{Script, Shown};\nuse crate::Shard;"),
        ["crate::", "crate::Shard"]
    );
}

#[test]
fn no_test_lies_in_a_library_that_is_built_without_tests() {
    for member in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap() {
        let member = member.unwrap().path();
        let manifest = fs::read_to_string(member.join("Cargo.toml")).unwrap();
        if manifest.split("\n[").any(|table| table.starts_with("lib]") && table.contains("\ntest = false")) {
            for path in files_in(&member.join("src")) {
                assert!(!fs::read_to_string(&path).unwrap().contains("#[test]"), "{path:?} is never tested");
            }
        }
    }
}
