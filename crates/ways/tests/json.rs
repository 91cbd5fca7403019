//! The shapes of `--json`. Scripts rely on them: a change that breaks one of these tests breaks those too.

mod support;

use serde_json::{Value, json};
use support::Folder;

const DIE: &str = "def die(n=2):\n    return choose(range(1, n + 1))";

#[track_caller]
fn document(folder: &Folder, arguments: &str, status: i32) -> Value {
    serde_json::from_str(folder.ways(&format!("{arguments} --json")).exits(status)).unwrap()
}

#[test]
fn each_verb_has_its_shape() {
    let folder = Folder::with_puzzle(DIE);
    let shapes = [
        ("count p.py", 0, json!({"count": "2"})),
        ("solve p.py", 0, json!({"results": [1, 2], "more": false})),
        ("solve p.py n=0", 1, json!({"results": [], "more": false})),
        ("max p.py", 0, json!({"results": [2]})),
        ("min p.py n=0", 1, json!({"results": []})),
        ("sample p.py n=1 --limit 2", 0, json!({"results": [1, 1]})),
        ("tally p.py n=1", 0, json!({"tally": [{"result": 1, "weight": "1"}], "survival": null})),
        ("mean p.py", 0, json!({"mean": "3/2", "survival": null})),
        ("mean p.py n=0", 1, json!({"mean": null, "survival": null})),
    ];
    for (arguments, status, shape) in shapes {
        assert_eq!(document(&folder, arguments, status), shape, "{arguments}");
    }
    assert!(document(&folder, "explain p.py", 0)["explanation"][0].is_string());
}

#[test]
fn odds_are_fractions() {
    let folder = Folder::with_puzzle("def p():\n    require(chance(range(3)))\n    return 5");
    let shape = json!({"tally": [{"result": 5, "weight": "1"}], "survival": "2/3"});
    assert_eq!(document(&folder, "tally p.py", 0), shape);
}

#[test]
fn results_keep_their_structure() {
    let values = [
        ("None, True, 'é\\n\\x9b', 0.5", json!([null, true, "é\n\u{9b}", 0.5])),
        ("2**53 - 1, 2**53, -2**53", json!([9007199254740991u64, "9007199254740992", "-9007199254740992"])),
        ("float('inf'), -float('inf'), float('nan')", json!(["inf", "-inf", "nan"])),
        ("Fraction(5, 36), {2, 1}, [()]", json!(["5/36", [1, 2], [[]]])),
        ("{'a': 1}, {1: 2, '1': 3}, {}", json!([{"a": 1}, [[1, 2], ["1", 3]], {}])),
    ];
    for (python, value) in values {
        let folder =
            Folder::with_puzzle(&format!("def p():\n    return {python}\nfrom fractions import Fraction"));
        assert_eq!(document(&folder, "list p.py", 0), json!({"result": value}));
    }
}

#[test]
fn list_is_a_document_a_line() {
    let folder = Folder::with_puzzle("def p(n=2):\n    choose(range(n))\n    return 'a'");
    assert_eq!(folder.ways("list p.py --json").exits(0), "{\"result\":\"a\"}\n".repeat(2));
    assert_eq!(folder.ways("list p.py n=0..1 --json").exits(0), "{\"at\":{\"n\":1},\"result\":\"a\"}\n");
}

#[test]
fn a_sweep_is_one_document() {
    let folder = Folder::with_puzzle(DIE);
    let entries = [json!({"at": {"n": 0}, "count": "0"}), json!({"at": {"n": 1}, "count": "1"})];
    assert_eq!(document(&folder, "count p.py n=0..1", 0), json!({"sweep": entries}));
    assert_eq!(document(&folder, "count p.py n=0.. --first", 0), json!({"sweep": entries[1..]}));
    assert_eq!(document(&folder, "count p.py n=1..0", 0), json!({"sweep": []}));
}

#[test]
fn a_limit_closes_the_document_of_a_sweep() {
    let folder = Folder::with_puzzle("def p(n=0):\n    while n:\n        n += 1");
    let stopped = document(&folder, "count p.py n=0.. --timeout 1", 3);
    assert_eq!(stopped["sweep"], json!([{"at": {"n": 0}, "count": "1"}]));
    assert_eq!(stopped["error"]["name"], "TimeoutError");
}

#[test]
fn errors_are_documents_too() {
    let folder = Folder::with_puzzle("def p():\n    k = choose([3])\n    return {}[k]");
    let error = &document(&folder, "solve p.py", 2)["error"];
    assert_eq!((&error["name"], &error["message"]), (&json!("KeyError"), &json!("3")));
    assert_eq!(error["labels"][0]["line"], 6);
    assert_eq!(error["choices"], json!([{"file": "p.py", "line": 5, "column": 9, "option": "3"}]));
}

#[test]
fn so_are_mistaken_calls() {
    assert_eq!(document(&Folder::empty(), "count staircase --fastest", 2)["error"]["name"], "UsageError");
    assert_eq!(document(&Folder::empty(), "count absent.py", 2)["error"]["name"], "FileNotFoundError");
}
