//! Where a slow question leads: `explain` for that question, and what is known at a limit.

mod support;

use support::Folder;

const TOUR: &str = "from itertools import permutations
from ways import choose, puzzle

@puzzle
def tour(n=25):
    order = choose(permutations(range(n)))
    length = sum((a * 37 + b * b * 91 + a * b) % 101 for a, b in zip(order, order[1:]))
    return length";

/// Its last run is refused its memory, so it reaches a limit on any machine.
const TOO_GREEDY: &str = "def p():
    x = choose([5, 3, 8, 0])
    return x, len([0] * (10**12 if x == 0 else 10 - x))";

const KNIGHT: &str = "def p(n=8):
    path = [(0, 0)]
    while len(path) < n * n:
        x, y = path[-1]
        dx, dy = choose([(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)])
        require(0 <= x + dx < n and 0 <= y + dy < n and (x + dx, y + dy) not in path)
        path.append((x + dx, y + dy))";

#[test]
fn explain_is_about_the_question_that_it_is_given() {
    let folder = Folder::empty().with("p.py", TOUR);
    assert!(folder.ways("explain p.py").exits(0).contains("a formula"));
    assert_eq!(folder.ways("explain count p.py"), folder.ways("explain p.py"));
    let least = folder.ways("explain min p.py");
    let text = least.exits(0);
    assert!(!text.contains("formula") && text.contains("No method got to the end"), "{text}");
    assert!(text.contains("% to line 7: length = sum("), "{text}");
    for question in ["solve", "solve --all", "list", "tally", "max", "mean", "sample", "count --different"] {
        let (verb, option) = question.split_once(' ').unwrap_or((question, ""));
        let small = folder.ways(&format!("explain {verb} p.py n=5 {option}"));
        assert!(small.exits(0).starts_with("Method: ") && !small.stdout.contains("No method"), "{small:?}");
    }
}

#[test]
fn explain_charges_a_long_operation_to_its_line() {
    let source = "def p():
    xs = [choose(range(9)) for _ in range(30)]
    middle = sorted(range(xs[0], 20000))[9000]
    require(hash_like(xs, middle) == 7)

def hash_like(xs, seed):
    for x in xs:
        seed = (seed * seed + x) % 1000003
    return seed";
    let outcome = Folder::with_puzzle(source).ways("explain count p.py --method brute");
    let (_, lines) = outcome.exits(0).split_once("the time goes:\n").unwrap();
    assert!(lines.lines().next().unwrap().contains("line 6"), "{lines}");
}

#[test]
fn explain_takes_only_the_options_of_its_question() {
    let folder = Folder::with_puzzle("def p():\n    return choose(range(3)), 1").with("min", "");
    folder.ways("explain min p.py --by 0").exits(0);
    folder.ways("explain count p.py --by 0").says("`count` does not take `--by`").exits(2);
    folder.ways("explain minimum p.py").says("did you mean `min`?").exits(2);
    folder.ways("explain run p.py").says("no question to explain").exits(2);
    folder.ways("explain max").says("needs a file").exits(2);
}

#[test]
fn a_limit_gives_what_was_found_on_standard_error() {
    let folder = Folder::with_puzzle(TOO_GREEDY);
    for method in ["", "--method brute", "--method walk"] {
        let ask = |question: &str, words: &str| {
            assert_eq!(folder.ways(&format!("{question} p.py {method}")).says(words).exits(3), "");
        };
        ask("min", "not final: the least result so far:\n  (3, 7)\n");
        ask("max", "not final: the greatest result so far:\n  (8, 2)\n");
        ask("tally", "there may be more results than these:\n  (5, 5)\n  (3, 7)\n  (8, 2)\n");
    }
    folder.ways("max p.py --by 1 --method brute").says("so far:\n  (3, 7)\n").exits(3);
    folder.ways("solve p.py --method brute").says("these:\n  (5, 5)\n  (3, 7)\n  (8, 2)\n").exits(3);
    assert!(!folder.ways("count p.py --method brute").stderr.contains("not final"));
}

#[test]
fn a_timeout_names_the_question_to_explain() {
    let folder = Folder::empty().with("p.py", TOUR);
    folder.ways("min p.py --timeout 0.2").says("`ways explain min`").exits(3);
}

#[test]
fn a_loop_that_has_to_end_is_not_blamed_for_growing() {
    let outcome = Folder::with_puzzle(KNIGHT).ways("count p.py --method walk --memory 40M --timeout 3");
    outcome.exits(3);
    assert!(!outcome.stderr.contains("growing"), "{outcome:?}");
}
