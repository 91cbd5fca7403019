//! `random` at the top level, and what `--estimate` prints.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{self, Folder};

fn simulation(body: &str) -> Folder {
    Folder::empty()
        .with("p.py", format!("import random\nfrom ways import *\n\n@puzzle\ndef p():\n    {body}\n"))
}

#[test]
fn a_seed_gives_the_numbers_of_cpython() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/puzzles/trials");
    let theirs =
        Command::new("python3").arg("seeded.py").current_dir(&folder).output().expect("python3 is installed");
    assert!(theirs.status.success());
    assert_eq!(support::run(&folder, "run seeded.py").exits(0), String::from_utf8_lossy(&theirs.stdout));
}

#[test]
fn without_a_seed_the_option_gives_one() {
    let draw = "print(random.random(), random.randint(1, 10**9))";
    let folder = Folder::empty()
        .with("bare.py", format!("import random\n{draw}"))
        .with("seeded.py", format!("import random\nrandom.seed(5)\n{draw}"));
    let printed = |arguments| folder.ways(arguments).exits(0).to_owned();
    assert_eq!(printed("run bare.py --seed 5"), printed("run seeded.py --seed 6"));
    assert_ne!(printed("run bare.py --seed 5"), printed("run bare.py"));
}

#[test]
fn a_question_of_the_top_level_sees_no_unseeded_draw() {
    let script = "import random\nfrom ways import mean\nN = 3\nx = random.random()\n\
                  print(mean(lambda: random.randint(1, N)), x < 1)\nprint(mean(lambda: x))";
    let outcome = Folder::empty().with("p.py", script).ways("run p.py");
    assert_eq!(outcome.says("`x` depends on what `random` drew").exits(2), "2 True\n");
}

#[test]
fn an_estimate_depends_on_its_seed_and_not_on_the_threads() {
    let folder = simulation("return round(random.gauss(0, 1)) + random.choice([0, 0.5])");
    for verb in ["mean", "tally"] {
        let ask = |options: &str| folder.ways(&format!("{verb} p.py --estimate --runs 3e4 --json {options}"));
        assert!(ask("--threads 1").exits(0).contains("margin"));
        assert_eq!(ask("--threads 1"), ask("--threads 3"));
        assert_ne!(ask("--seed 1"), ask("--seed 2"));
    }
}

#[test]
fn an_estimate_says_how_many_runs_were_ways() {
    let folder = simulation("roll = random.randint(1, 6)\n    require(roll > 3)\n    return roll");
    let outcome = folder.ways("mean p.py --estimate --runs 1000 --json");
    let found: Value = serde_json::from_str(outcome.says("every `require` holds").exits(0)).unwrap();
    assert!((450..550).contains(&found["ways"].as_u64().unwrap()) && found["runs"] == 1000);
    assert!((found["estimate"]["value"].as_f64().unwrap() - 5.0).abs() < 0.15);
    let rows = folder.ways("tally p.py --estimate --runs 1000");
    assert!(
        rows.exits(0).lines().zip(4..).all(|(line, roll)| line.starts_with(&format!("{roll}\tabout 0.")))
    );
}

#[test]
fn no_hit_at_all_still_has_an_interval() {
    let rare = simulation("return random.random() < 1e-12").ways("mean p.py --estimate --runs 1000");
    assert_eq!(rare.exits(0), "about 0.0000 +- 0.0039\n");
    let needle = simulation("require(choose(range(10**12)) == 7)").ways("count p.py --estimate --runs 1000");
    assert_eq!(needle.exits(0), "about 0.0e0 +- 3.9e9\n");
    let prize = simulation("return 100 * (random.random() < 1e-12)").ways("mean p.py --estimate --runs 1000");
    prize.says("every run gave the same result").exits(0);
}

#[test]
fn a_long_loop_of_draws_is_not_taken_for_an_endless_one() {
    let folder = simulation("while random.random() > 1e-5:\n        pass\n    return 1");
    assert!(folder.ways("mean p.py --estimate --runs 20 --json").exits(0).contains("\"ways\":20"));
}

#[test]
fn a_limit_suggests_an_estimate() {
    let folder = simulation("return len({random.getrandbits(64) ** 2 % 1000003 for _ in range(99)})");
    folder.ways("mean p.py --timeout 0.2").says("`--estimate`").exits(3);
}
