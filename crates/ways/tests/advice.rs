//! What standard error says about a puzzle that is written a little wrong.

mod support;

use support::{Folder, Outcome};

/// Asks about a puzzle whose body starts on line 5.
fn ask(question: &str, body: &str) -> Outcome {
    let body = body.replace('\n', "\n    ");
    let source =
        format!("from itertools import permutations\nfrom ways import *\n@puzzle\ndef p():\n    {body}\n");
    Folder::empty().with("p.py", source).ways(&format!("{question} p.py"))
}

#[test]
fn a_misused_word_gets_its_own_help() {
    for (body, help) in [
        ("a, b, c = choose(range(10))", "`choose(permutations(options, 3))`"),
        ("a, b = choose('xyz')", "`product(options, repeat=2)`"),
        ("a, b = choose(permutations(range(5)))", "`permutations(items, 2)`"),
        ("a, b = chance(range(6))", "`[chance(options) for _ in range(2)]`"),
        ("choose(range(10), 3)", "`choose(permutations(options, 3))`"),
        ("choose('abc', k=2)", "`choose(permutations(options, 2))`"),
        ("choose(range(3), range(4))", "`choose(product(a, b))`"),
        ("choose(10)", "`choose(range(10))`"),
        ("choose(10 / 2)", "`choose(range(n))`"),
        ("choose(1, 6)", "`choose(irange(1, 6))`"),
        ("choose(1, 2, 3)", "`choose([a, b, c])`"),
        ("chance(0.3)", "`chance([True, False], [p, 1 - p])`"),
        ("from fractions import Fraction\nchance(Fraction(1, 3))", "[p, 1 - p]"),
        ("chance(1, 6)", "`chance(irange(1, 6))`"),
        ("chance('H', 'T')", "`chance([a, b, c])`"),
        ("chance(range(6), 2)", "`[chance(options) for _ in range(2)]`"),
        ("letters('TO', 'GO')", "in one string"),
        ("assert choose(range(3)) > 0, 'too small'", "write `require(...)`"),
        ("up_to(choose('ab'), {'a': 'b', 'b': 'a'})", "a function that applies it"),
        ("up_to(choose(['ab']), [rotate, reverse])", "`up_to(value, *moves)`"),
        ("up_to({0: choose('ab')}, lambda d: {k: d[k] for k in [0]})", "`dict(value)`"),
        ("up_to({0: choose('ab')}, lambda d: d.items())", "`dict(value)`"),
        ("up_to([choose('ab'), 'c'], lambda v: v[1:] + [v[0]])", "lists as tuples"),
    ] {
        ask("count", body).says(help).exits(2);
    }
}

#[test]
fn puzzle_takes_no_brackets() {
    for call in ["puzzle()", "puzzle(n=3)", "puzzle('name')"] {
        let source = format!("from ways import puzzle\n@{call}\ndef p():\n    return 1\n");
        Folder::empty()
            .with("p.py", source)
            .ways("solve p.py")
            .says("without brackets")
            .says("p.py:2")
            .exits(2);
    }
}

#[test]
fn the_vocabulary_is_known_through_another_file() {
    let source = "from tools import *\n@puzzle\ndef p():\n    require(choose([1, 3]) == 1 or 2)\n";
    let folder = Folder::empty().with("p.py", source).with("tools.py", "from ways import *\n");
    folder.ways("count p.py").says("in (1, 2)").exits(2);
}

#[test]
fn errors_of_moves_point_at_up_to() {
    for method in ["", "--method brute", "--method walk", "--method search"] {
        for (moves, words) in [
            ("rotate(beads)", "without calling it"),
            ("turn", "TypeError"),
            ("lambda v: v[9]", "IndexError"),
            ("lambda v: (0, 0)", "one-to-one"),
        ] {
            let body =
                format!("beads = [choose(range(2)), choose(range(2))]\nup_to(beads, {moves})\nreturn beads");
            let outcome = ask(&format!("count {method}"), &body);
            outcome.says(words).says("p.py:6").exits(2);
            assert!(!outcome.stderr.contains("return beads"), "{outcome:#?}");
        }
    }
}

#[test]
fn a_count_of_verdicts_suggests_require() {
    let late = "xs = [choose([0, 1]) for _ in range(40)]\nrequire(sum(xs) == 40)\n";
    let hinted = |question, body: &str| {
        let outcome = ask(question, body);
        outcome.exits(0);
        outcome.stderr.contains("write `require(test)`")
    };
    assert!(hinted("count", "return choose(range(5)) > 2"));
    assert!(hinted("count --method search", "return [True, False][choose(range(2))]"));
    assert!(hinted("count", &format!("{late}ok = xs[0] > 0 and all(xs)\nreturn ok")));
    assert!(!hinted("count", &format!("{late}return xs[0] > 0 and xs")));
    assert!(!hinted("count", "return choose([True, 0, 1])"));
    assert!(!hinted("count", "choose([True, False])"));
    assert!(!hinted("tally", "return choose(range(5)) > 2"));
}

#[test]
fn unlike_types_are_named_when_no_way_exists() {
    let solve = |clues: &str| ask("solve", &format!("n = choose(range(10, 100))\n{clues}\nreturn n"));
    for (clues, words) in [
        ("require(digits(n) == [1, 2])", "line 6  digits(n) == [1, 2]  compares tuple with list"),
        ("require(n > 20)\nrequire(str(n)[0] == 9)", "line 7  str(n)[0] == 9  compares str with int"),
        ("require(n > 20, '9' in digits(n))", "compares str with int"),
        ("require(str(n) in range(50))", "compares str with int"),
        ("require(sorted(str(n)) == [1, 2])", "compares list of str with list of int"),
        ("require(set(str(n)) == {1, 2})", "compares set of str with set of int"),
        ("require(any(d == 9 for d in str(n)))", "compares str with int"),
        ("ok = digits(n) == [1, 2]\nrequire(ok)", "compares tuple with list"),
        ("require(digits(12) == [1, 2])", "compares tuple with list"),
    ] {
        solve(clues).says(words).exits(1);
    }
    ask("count", "require(digits(12) == [1, 2])").says("compares tuple with list").exits(0);
    ask("solve", "a, b, c = letters('TO GO OUT')\nrequire(a + b == c)\nrequire(str(c)[0] == 1)\nreturn c")
        .says("compares str with int");
    for clues in [
        "require(n == 100.0)",
        "require(n != 'a' and n not in ['a'] and n > 100)",
        "require(n == 'a' or n > 5)\nrequire(n > 100)",
        "require(n in ['a', 100])",
    ] {
        let outcome = solve(clues);
        assert!(outcome.status == 1 && !outcome.stderr.contains("compares"), "{outcome:#?}");
    }
}
