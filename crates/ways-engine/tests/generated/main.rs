//! Small random puzzles, on which every method must give the answers of brute force, and that those of CPython.
//!
//! A family of puzzles is a [`grammar`]. The [`writer`] turns a seed into a puzzle, and the [`judge`] compares
//! its [`answers`]. `docs/testing.md` says how to try more seeds, or one.

mod answers;
mod circuits;
mod cpython;
mod grammar;
mod judge;
mod shards;
mod shrink;
mod simulations;
mod writer;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use answers::{Asker, QUESTIONS, Question};
use judge::Traits;
use ways_engine::Canceller;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const GRAMMARS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/generated/grammars");

/// A puzzle that takes this long is taken to hang. A smaller one gets less, since it may have lost a loop's exit.
const PATIENCE: Duration = Duration::from_secs(60);
const PATIENCE_WHEN_SHRINKING: Duration = Duration::from_secs(3);
const HANGS: &str = "It hangs.";
const USUAL_QUESTIONS: usize = 5;
const MOST_FAILURES: usize = 5;
/// CPython is slow, so it gets one seed in so many.
const CPYTHON_STRIDE: u64 = 5;
/// And so is compiling, in a build for tests. Neither shares a factor with the number of questions, so both meet them all.
const COMPILED_STRIDE: u64 = 14;

#[test]
fn statements() {
    try_family(&["statements"], 120, &[("merged states", 40), ("recipes", 50), ("strands", 2)]);
}

#[test]
fn chance() {
    try_family(&["statements", "chance"], 100, &[("merged states", 40)]);
}

#[test]
fn trials() {
    try_family(&["statements", "chance", "trials"], 50, &[("merged states", 30)]);
}

#[test]
fn symmetry() {
    try_family(&["statements", "symmetry"], 100, &[("merged states", 40)]);
}

#[test]
fn clues() {
    try_family(
        &["clues"],
        120,
        &[
            ("shards", 30),
            ("a race that the search wins", 20),
            ("Search", 50),
            ("a result without its run", 10),
        ],
    );
}

#[test]
fn endings() {
    try_family(&["endings"], 75, &[("Search", 20)]);
}

#[test]
fn rows() {
    try_family(
        &["rows"],
        100,
        &[("a reader", 50), ("a pick in parts", 10), ("a row that is read by position", 5)],
    );
}

#[test]
fn budgets() {
    try_family(&["budgets"], 60, &[("a total in ranges", 15)]);
}

#[test]
fn pools() {
    try_family(
        &["pools"],
        100,
        &[
            ("a pool face by face", 10),
            ("a pool group by group", 5),
            ("a reader that does not mind the order", 3),
            ("a row in runs", 3),
        ],
    );
}

#[test]
fn alike() {
    let marks =
        [("a race that alike picks win", 35), ("options that are alike", 40), ("a loop over a bag", 5)];
    try_family(&["alike"], 60, &marks);
}

#[test]
fn deals() {
    try_family(&["alike", "deals"], 60, &[("a race that alike picks win", 35), ("a deck", 10)]);
}

#[test]
fn digits() {
    try_family(&["digits"], 40, &[("a number as digits", 50)]);
}

#[test]
fn numerals() {
    try_family(
        &["digits", "numerals"],
        30,
        &[("a pick digit by digit", 40), ("a fork", 30), ("a carry", 20)],
    );
}

#[test]
fn shuffles() {
    try_family(&["shuffles"], 30, &[("hit numbers", 10), ("a sum over pairs", 10)]);
}

#[test]
fn formulas() {
    try_family(&["formulas"], 70, &[("a formula", 25)]);
}

#[test]
fn necklaces() {
    try_family(&["necklaces"], 70, &[("Burnside", 25)]);
}

#[test]
fn orbits() {
    let marks = [
        ("Burnside", 30),
        ("a set under moves", 15),
        ("sets that only count", 15),
        ("a combination as flags", 10),
    ];
    try_family(&["orbits"], 50, &marks);
}

#[test]
fn networks() {
    try_family(
        &["networks"],
        60,
        &[
            ("Search", 80),
            ("a count by parts", 20),
            ("a count by parts in lanes", 10),
            ("a graph with scouts", 10),
            ("a frontier count", 5),
        ],
    );
}

#[test]
fn draws() {
    try_family(&["networks", "draws"], 24, &[("Search", 80), ("a scan", 15)]);
}

#[test]
fn histories() {
    try_family(&["networks", "draws", "histories"], 24, &[("Search", 70), ("a stream", 25)]);
}

#[test]
fn grids() {
    let marks = [("a graph", 50), ("regions in a scan", 10), ("a proof by learning", 5), ("an automaton", 3)];
    try_family(&["grids"], 60, &marks);
}

#[test]
fn floods() {
    try_family(
        &["floods"],
        50,
        &[
            ("a flood fill", 30),
            ("a flood that must fill a set", 8),
            ("a flood that recurses", 4),
            ("regions by hand", 4),
        ],
    );
}

#[test]
fn trails() {
    try_family(&["trails"], 30, &[("a trail", 25)]);
}

#[test]
fn packings() {
    try_family(&["packings"], 50, &[("an exact cover", 5), ("forbidden neighbours", 10)]);
}

#[test]
fn games() {
    try_family(&["games"], 100, &[("a total that players must know", 5), ("a gate", 10)]);
}

#[test]
fn secrets() {
    try_family(&["games", "secrets"], 60, &[("beliefs", 70)]);
}

#[test]
fn objects() {
    try_family(&["objects"], 100, &[("merged states", 40), ("Search", 10)]);
}

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name}={text} is not a number")))
}

fn cpython_stride() -> u64 {
    setting("WAYS_CPYTHON_STRIDE").unwrap_or(CPYTHON_STRIDE)
}

/// Puzzles take turns at the questions, so that there is time for more. One that is asked for by its seed gets all.
fn questions_for(seed: u64) -> Vec<Question> {
    let all = QUESTIONS.len();
    let usual = if setting("WAYS_SEED").is_some() { all } else { USUAL_QUESTIONS };
    let how_many = setting("WAYS_QUESTIONS").map_or(usual, |how_many| all.min(how_many as usize));
    QUESTIONS.into_iter().cycle().skip(seed as usize % all * how_many).take(how_many).collect()
}

/// The last grammar names the family.
/// `least_percents` guard against a grammar whose puzzles agree only because they are dull.
fn try_family(names: &[&str], usual_count: u64, least_percents: &[(&str, u64)]) {
    if env::var_os("WAYS_USUAL_THRESHOLDS").is_none() {
        ways_math::trial::shrink_thresholds();
    }
    let read = |name| fs::read_to_string(format!("{GRAMMARS}/{name}.txt")).expect("the grammar exists");
    let (family, files) = (names[names.len() - 1], names.iter().map(read).collect::<Vec<_>>());
    let (grammar, first) = (grammar::parse(&files), setting("WAYS_SEED"));
    let count = setting("WAYS_SEEDS").unwrap_or(if first.is_some() { 1 } else { usual_count });
    let (mut census, mut passed, mut failures) = (BTreeMap::<String, u64>::new(), 0, 0);
    for seed in (first.unwrap_or(0)..).take(count as usize) {
        let source = writer::puzzle(&grammar, seed);
        if let Some(folder) = env::var_os("WAYS_KEEP") {
            let path = Path::new(&folder).join(format!("{family}_{seed}.py"));
            fs::write(path, &source).expect("WAYS_KEEP names a folder");
        }
        match try_puzzle(&source, seed, PATIENCE) {
            Ok(traits) => {
                traits.into_iter().for_each(|it| *census.entry(it).or_default() += 1);
                passed += 1;
            }
            Err(why) => {
                println!(
                    "WAYS_SEED={seed} cargo test --test generated {family}\n{}",
                    shrunk(&source, seed, why)
                );
                failures += 1;
            }
        }
        if failures == MOST_FAILURES {
            break;
        }
    }
    println!("{family}: {passed} puzzles agree, among them {census:?}");
    assert_eq!(failures, 0, "some puzzles disagree");
    let on_cpython = census.get("CPython").copied().unwrap_or(0);
    assert!(passed < 50 || 2 * cpython_stride() * on_cpython >= passed, "CPython judged only {on_cpython}");
    for &(what, percent) in [("no error", 70), ("several ways", 50)].iter().chain(least_percents) {
        let found = census.get(what).copied().unwrap_or(0);
        assert!(passed < 50 || 100 * found >= percent * passed, "only {found} of {passed} puzzles: {what}");
    }
}

/// The failure and the source of a smaller puzzle that fails in the same way.
fn shrunk(source: &str, seed: u64, why: String) -> String {
    let failure = |source: &str| try_puzzle(source, seed, PATIENCE_WHEN_SHRINKING).err();
    let is_alike = |other: &String| why != HANGS && other.lines().next() == why.lines().next();
    if why == HANGS || why.starts_with("It does not load") {
        return format!("{why}\n\n{source}");
    }
    let smaller = shrink::shrink(source, |source| failure(source).as_ref().is_some_and(is_alike));
    format!("{}\n\n{smaller}", failure(&smaller).unwrap_or(why))
}

/// Judges on another thread, so that a panic or a hang also shows its puzzle.
fn try_puzzle(source: &str, seed: u64, patience: Duration) -> Result<Traits, String> {
    let ((sender, receiver), canceller) = (mpsc::channel(), Canceller::default());
    let (source, handle) = (source.to_owned(), canceller.clone());
    let judge = move || {
        let mut asker = Asker::new(&source, handle)?;
        let mut traits = judge::judge(&source, &mut asker, &questions_for(seed))?;
        if seed.is_multiple_of(cpython_stride()) {
            traits.extend(cpython::judge(&source, &mut asker)?);
        }
        if seed.is_multiple_of(setting("WAYS_COMPILED_STRIDE").unwrap_or(COMPILED_STRIDE)) {
            traits.extend(judge::judge_compiled(&mut asker, &questions_for(seed))?);
        }
        Ok(traits)
    };
    let builder = thread::Builder::new().stack_size(ways_engine::STACK_SIZE);
    builder.spawn(move || sender.send(judge())).expect("a thread starts");
    receiver.recv_timeout(patience).unwrap_or_else(|trouble| {
        canceller.cancel();
        Err(if trouble == RecvTimeoutError::Timeout { HANGS } else { "It panics." }.to_owned())
    })
}
