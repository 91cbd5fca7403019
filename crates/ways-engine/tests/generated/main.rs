//! Small random puzzles, on which every method must give the answers of brute force.
//!
//! A family of puzzles is a [`grammar`]. The [`writer`] turns a seed into a puzzle, and the [`judge`] compares
//! its [`answers`]. `tests/README.md` at the root says how to try more seeds, or one.

mod answers;
mod grammar;
mod judge;
mod writer;

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use judge::Verdict;

const STATEMENTS: &str = include_str!("grammars/statements.txt");

/// A puzzle that takes this long is taken to hang.
const PATIENCE: Duration = Duration::from_secs(120);
const MOST_FAILURES: usize = 5;

#[test]
fn statements() {
    let verdicts = try_family("statements", &[STATEMENTS], 300);
    assert_share(&verdicts, 40, "merge", |verdict| verdict.merges);
}

#[test]
fn chance() {
    let verdicts = try_family("chance", &[STATEMENTS, include_str!("grammars/chance.txt")], 100);
    assert_share(&verdicts, 40, "merge", |verdict| verdict.merges);
}

#[test]
fn symmetry() {
    let verdicts = try_family("symmetry", &[STATEMENTS, include_str!("grammars/symmetry.txt")], 100);
    assert_share(&verdicts, 40, "merge", |verdict| verdict.merges);
}

#[test]
fn clues() {
    try_family("clues", &[include_str!("grammars/clues.txt")], 200);
}

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name}={text} is not a number")))
}

fn try_family(family: &str, files: &[&str], usual_count: u64) -> Vec<Verdict> {
    let (grammar, first) = (grammar::parse(files), setting("WAYS_SEED"));
    let count = setting("WAYS_SEEDS").unwrap_or(if first.is_some() { 1 } else { usual_count });
    let (mut verdicts, mut failures) = (Vec::new(), Vec::new());
    for seed in (first.unwrap_or(0)..).take(count as usize) {
        let source = writer::puzzle(&grammar, seed);
        if let Some(folder) = env::var_os("WAYS_KEEP") {
            let path = Path::new(&folder).join(format!("{family}_{seed}.py"));
            fs::write(path, &source).expect("WAYS_KEEP names a folder");
        }
        match try_puzzle(source.clone()) {
            Ok(verdict) => verdicts.push(verdict),
            Err(why) => failures
                .push(format!("WAYS_SEED={seed} cargo test --test generated {family}\n{why}\n\n{source}")),
        }
        if failures.len() == MOST_FAILURES {
            break;
        }
    }
    for method in judge::METHODS.iter().flatten() {
        let taken = verdicts.iter().filter(|verdict| verdict.taken_by.contains(&Some(*method))).count();
        println!("{family}: {method:?} took {taken} of {} puzzles", verdicts.len());
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    assert_share(&verdicts, 75, "have no error", |verdict| !verdict.has_error);
    assert_share(&verdicts, 50, "have several ways", |verdict| verdict.ways > 1);
    verdicts
}

/// Judges on another thread, so that a panic or a hang also shows its puzzle.
fn try_puzzle(source: String) -> Result<Verdict, String> {
    let (sender, receiver) = mpsc::channel();
    let builder = thread::Builder::new().stack_size(ways_engine::STACK_SIZE);
    builder.spawn(move || sender.send(judge::judge(&source))).expect("a thread starts");
    receiver.recv_timeout(PATIENCE).unwrap_or_else(|trouble| {
        Err(if trouble == RecvTimeoutError::Timeout { "It hangs." } else { "It panics." }.to_owned())
    })
}

/// Guards against a grammar whose puzzles agree only because they are dull.
fn assert_share(verdicts: &[Verdict], least_percent: usize, what: &str, holds: impl Fn(&Verdict) -> bool) {
    let (good, all) = (verdicts.iter().filter(|verdict| holds(verdict)).count(), verdicts.len());
    println!("{good} of {all} puzzles {what}");
    assert!(all < 100 || 100 * good >= least_percent * all, "only {good} of {all} puzzles {what}");
}
