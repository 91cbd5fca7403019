//! Sweeps as sequences: two swept parameters, `--terms` and `--guess`.

mod support;

use support::Folder;

const SUBSETS: &str = "def p(n=0, k=0):\n    require(sum(choose([0, 1]) for _ in range(n)) == k)";
const BRACKETS: &str = "def p(n=0):
    depth = 0
    for _ in range(2 * n):
        depth += choose([1, -1])
        require(depth >= 0)
    require(depth == 0)";
const STAIRS: &str = "def p(n=0):\n    while n > 0:\n        n -= choose([1, 2])\n    require(n == 0)";

#[test]
fn two_sweeps_ask_for_each_pair() {
    let folder = Folder::with_puzzle(SUBSETS);
    assert_eq!(folder.ways("count p.py n=1..2 k=1..2").exits(0), "1\t1\t1\n1\t2\t0\n2\t1\t2\n2\t2\t1\n");
    assert_eq!(folder.ways("count p.py n=0..4 k=0..n --terms").exits(0), "1,1,1,1,2,1,1,3,3,1,1,4,6,4,1\n");
    assert_eq!(folder.ways("count p.py n=0.. k=2..3 --first").exits(0), "2\t2\t1\n");
    assert!(
        folder
            .ways("count p.py k=1..1 n=k..k --json")
            .exits(0)
            .contains(r#"{"at":{"k":1,"n":1},"count":"1"}"#)
    );
}

#[test]
fn a_line_of_terms_is_closed_by_any_ending() {
    let folder = Folder::with_puzzle("def p(n=0):\n    return 6 // n");
    assert_eq!(folder.ways("max p.py n=-2..2 --terms").says("n=0").exits(2), "-3,-6\n");
}

#[test]
fn terms_leave_no_gap() {
    let folder = Folder::with_puzzle("def p(n=0):\n    require(n != 2)\n    return [n, 1.5][n // 3]");
    assert_eq!(folder.ways("min p.py n=1..3 --terms").says("no way exists (with n=2)").exits(2), "1\n");
    assert_eq!(folder.ways("min p.py n=3..3 --terms").says("whole numbers or fractions").exits(2), "");
}

#[test]
fn guesses() {
    let cases = [
        (Folder::empty(), "pixmit repeats=True symbols=1..9", "a(n) = (n^3 + 2n)/3"),
        (Folder::with_puzzle(STAIRS), "p.py n=0..12", "a(n) = a(n-1) + a(n-2) for n >= 2"),
        (Folder::with_puzzle(BRACKETS), "p.py n=0..12", "(n + 1) a(n) = (4n - 2) a(n-1) for n >= 1"),
    ];
    for (folder, call, formula) in cases {
        let outcome = folder.ways(&format!("count {call} --guess"));
        assert!(
            outcome.says("not a proof").exits(0).ends_with(&format!("\nguess: {formula}\n")),
            "{outcome:?}"
        );
        let json = folder.ways(&format!("count {call} --guess --json"));
        assert!(json.exits(0).ends_with(&format!("\n],\"guess\":\"{formula}\"}}\n")), "{json:?}");
    }
}

#[test]
fn no_guess_is_an_answer_too() {
    let outcome = Folder::empty().ways("count staircase n=1..5 --guess --terms");
    assert_eq!(outcome.says("no guess").exits(0), "1,2,16,768,292864\n");
}
