//! Snapshots of error reports. After a deliberate change, record them with
//! `INSTA_UPDATE=always cargo test --test messages`, and read the difference as a newcomer would.

mod support;

use std::collections::BTreeMap;
use std::path::Path;

use support::{Folder, case};

fn transcript(folder: &Path, arguments: &str) -> String {
    let outcome = support::run(folder, arguments);
    assert!(
        outcome.status >= 2 && !outcome.stderr.contains("a bug in ways"),
        "ways {arguments}: {outcome:#?}"
    );
    format!("$ ways {arguments}\n{}{}[exit {}]\n\n", outcome.stdout, outcome.stderr, outcome.status)
}

/// One snapshot for each file that has `error` cases.
#[test]
fn error_cases() {
    // With two limits, which comes first depends on the machine.
    let is_a_race = |arguments: &str| arguments.contains("--timeout") && arguments.contains("--memory");
    let mut cases = case::all();
    cases.retain(|case| case.tag == "error" && !is_a_race(&case.arguments));
    cases.dedup_by(|a, b| a.arguments == b.arguments);
    let mut files = BTreeMap::<_, String>::new();
    for case in cases {
        let name = case.file.trim_end_matches(".py").replace('/', "_");
        files.entry(name).or_default().push_str(&transcript(&case.folder, &case.arguments));
    }
    for (name, transcripts) in files {
        insta::assert_snapshot!(name, transcripts);
    }
}

/// Each slip is the body of a puzzle, and becomes a test of `ways solve`.
macro_rules! slips {
    ($($name:ident: $body:expr,)*) => {$(
        #[test]
        fn $name() {
            let folder = Folder::with_puzzle(&format!("def p():\n    {}", $body.replace('\n', "\n    ")));
            insta::assert_snapshot!(transcript(folder.path(), "solve p.py"));
        }
    )*};
}

slips! {
    one_equals_sign: "x = choose(range(3))\nif x = 1:\n    return x",
    unclosed_bracket: "x = choose(range(3)\nreturn x",
    stray_indent: "x = 1\n  return x",
    forgotten_import: "return choose(permutations(range(3)))",
    forgotten_vocabulary: "require(distinct(1, 2))",
    misspelt_import: "from itertools import permutation",
    misspelt_method: "xs = []\nxs.apend(choose('ab'))\nreturn xs",
    options_without_a_list: "return choose(1, 2, 3)",
    text_plus_number: "return 'row ' + choose(range(3))",
    index_past_the_end: "xs = [1, 2]\nreturn xs[choose(range(3))]",
    float_as_an_index: "return 'abc'[choose([4]) / 2]",
    set_only_in_a_branch: "if choose([True, False]):\n    y = 1\nreturn y",
    uneven_unpacking: "a, b = choose([(1, 2), (1, 2, 3)])\nreturn a + b",
    bare_assert: "x = choose(range(3))\nassert x < 2\nreturn x",
    missing_argument: "def area(w, h):\n    return w * h\nreturn area(choose([2]))",
    with_statement: "with choose([1]) as x:\n    return x",
    nested_calls: "def f(x):\n    return 1 // x\ndef g(x):\n    return f(x - 1)\nreturn g(choose([2, 1]))",
    mutual_recursion: "def f(x):\n    return g(x)\ndef g(x):\n    return f(x + 1)\nreturn f(0)",
    very_many_choices: "total = 0\nfor i in range(100):\n    total += choose([i])\nreturn {}[total]",
    very_long_option: "xs = choose([list(range(1000)), ['and the source of this pick', 'is long too']][:1])\nreturn -xs",
}

#[test]
fn error_in_an_imported_file() {
    let folder = Folder::with_puzzle("def p():\n    return half(choose(['a']))\nfrom tools import half");
    let folder = folder.with("tools.py", "def half(x):\n    return x // 2\n");
    insta::assert_snapshot!(transcript(folder.path(), "solve p.py"));
}

#[test]
fn no_puzzle_in_the_file() {
    let folder = Folder::empty().with("p.py", "def p():\n    return 1\n");
    insta::assert_snapshot!(transcript(folder.path(), "solve p.py"));
}

#[test]
fn mistaken_calls() {
    let folder = Folder::empty().with("mine.py", "").with("old.py", b"# a\n# caf\xe9\n");
    let calls = [
        "count",
        "cuont staircase",
        "staircase",
        "count mine",
        "count mien.py",
        "count old.py",
        "count staircase.py",
        "count staircase --limit 3",
        "count staircase --diferent",
        "count staircase --memory lots",
        "mean snakes_and_ladders --method search",
        "examples snaking",
    ];
    insta::assert_snapshot!(calls.map(|arguments| transcript(folder.path(), arguments)).concat());
}
