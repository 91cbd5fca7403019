//! Random puzzles whose states differ only in their integers, so that the walk takes them by shortcuts.
//!
//! The numbers cross every width that a key has for them, and the statements cover each rule for marks as well
//! as operations that have none. Brute force is the judge.

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;
use ways_engine::{Call, Compiling, Method, Script, Settings, SourceFile};

/// `#` stands for an integer, `?` for a condition and `@` for a statement. The first few forms end the nesting.
const INTEGERS: (usize, &[&str]) = (
    16,
    &[
        "a",
        "b",
        "k",
        "k",
        "turn",
        "xs[0]",
        "xs[-1]",
        "pair[1]",
        "counts['p']",
        "n",
        "1",
        "3",
        "-2",
        "97",
        "8190",
        "2 ** 61",
        "(# + #)",
        "(# - #)",
        "(# * #)",
        "(# // 3)",
        "(# % 4)",
        "(# // (abs(#) + 1))",
        "(# % -5)",
        "(# & #)",
        "(# | 5)",
        "(# ^ #)",
        "(# << k)",
        "(# >> 2)",
        "(# % 7) ** 2",
        "-#",
        "~#",
        "abs(#)",
        "min(#, #)",
        "max(xs)",
        "sum(xs)",
        "len(xs)",
        "xs[# % len(xs)]",
        "TABLE[# % 3]",
        "TABLE_OF.get(#, 4)",
        "(# if ? else #)",
        "(# + (?))",
        "(# or #)",
        "double(#)",
        "remembered(# % 5)",
        "sorted(xs)[1]",
        "xs.count(#)",
        "len(str(#))",
        "len({a, b, #})",
        "sum(x % 3 for x in xs)",
        "sum(i * x for i, x in enumerate(xs))",
        "divmod(#, 5)[1]",
        "next(halves(#))",
    ],
);
const CONDITIONS: (usize, &[&str]) = (
    2,
    &[
        "a < b",
        "last is None",
        "# < #",
        "# <= #",
        "# > #",
        "# >= #",
        "# == #",
        "# != #",
        "not #",
        "(? and ?)",
        "(? or ?)",
        "# in xs",
        "# not in (1, 2, b)",
        "pair == (#, #)",
        "pair < (#, #)",
        "xs[:2] != [#, #]",
        "last == #",
        "# % 3 in TABLE_OF",
        "(a, k) in [pair, (#, 1)]",
        "# in range(5)",
        "(?) == #",
    ],
);
const STATEMENTS: (usize, &[&str]) = (
    21,
    &[
        "a = #",
        "a += k",
        "b -= #",
        "a, b = b, #",
        "pair = (#, a)",
        "b, a = pair",
        "xs[k % 2] += #",
        "xs[# % 2] = b",
        "xs = xs[1:] + [#]",
        "xs = sorted(xs + [#])[-3:]",
        "xs.insert(k % 2, xs.pop())",
        "xs.reverse()",
        "xs.sort()",
        "xs = [x + k for x in xs]",
        "counts['pq'[k % 2]] += #",
        "last = # if ? else None",
        "bump(#)",
        "total += #",
        "total -= k * #",
        "log.append(#)",
        "require(? or k == 0)",
        "if ?: @",
        "for i in range(k): @",
        "for x in xs[:2]: a += x",
        "if ?: return (0, total)",
    ],
);

fn fill(text: &str, depth: usize, random: &mut Pcg64) -> String {
    let filled = text.chars().map(|character| {
        let (leaves, forms) = match character {
            '#' => INTEGERS,
            '?' => CONDITIONS,
            '@' => STATEMENTS,
            _ => return character.to_string(),
        };
        let is_last = depth > 2
            || depth > 0 && (character == '@' || character == '#' && random.next_u32().is_multiple_of(2));
        let form = forms[random.next_u32() as usize % if is_last { leaves } else { forms.len() }];
        fill(form, depth + 1, random)
    });
    filled.collect()
}

fn puzzle(seed: u64) -> String {
    let picks = [
        "choose(range(4))",
        "chance([0, 1, 2, 3], [1, 2, 3, 4])",
        "choose([0, 1, a % 3, 3])",
        "choose(range(3 + b % 2))",
    ];
    let results = ["total", "a, b, xs, pair, counts['p'], counts['q'], last, n, total", "a % 5, sum(xs) % 3"];
    let (pick, result) = (picks[seed as usize % 4], results[seed as usize % 3]);
    let text = format!(
        "from functools import cache
from ways import *
TABLE, TABLE_OF = [5, -20, 300], {{0: 1, 2: 190}}
def double(x): return x + x
def halves(x): yield x // 2
@cache
def remembered(x): return x * x - 3
@puzzle
def integers():
    a, b, xs, pair, counts, last, n, total, log = 0, 186, [1, -15, 4], (0, 1), {{'p': 0, 'q': 2}}, None, 0, 0, []
    def bump(by):
        nonlocal n
        n += by
    for turn in range(5):
        k = {pick}
        a += k
        total += k - a % 3
        @
        @
        @
        @
    return {result}
"
    );
    let (header, body) = text.split_once("def integers").unwrap();
    format!("{header}def integers{}", fill(body, 0, &mut Pcg64::seed_from_u64(seed)))
}

#[test]
fn shortcuts_give_the_tally_of_brute_force() {
    let seeds = std::env::var("WAYS_SEEDS").map_or(300, |seeds| seeds.parse().unwrap());
    let mut varied = 0;
    let stride = std::env::var("WAYS_COMPILED_STRIDE").map_or(20, |stride| stride.parse().unwrap());
    for seed in 0..seeds {
        let (source, is_compiled) = (puzzle(seed), seed % stride == stride - 1);
        let [brute, walk] = [Method::Brute, Method::Walk].map(|method| {
            let compiling =
                if is_compiled && method == Method::Walk { Compiling::AtOnce } else { Compiling::Never };
            let settings = Settings { method: Some(method), compiling, ..Settings::default() };
            let mut script =
                Script::load(SourceFile::new("p.py", &source), &|_| Ok(None), false, settings).unwrap();
            let call = Call::new(script.puzzle(None).unwrap());
            let rows = script.tally(&call).unwrap_or_else(|error| panic!("{error:?}\n{source}")).answer;
            rows.into_iter().map(|(result, weight)| format!("{} {weight}", result.text)).collect::<Vec<_>>()
        });
        assert!(brute == walk, "{source}");
        varied += u64::from(brute.len() > 3);
    }
    assert!(2 * varied > seeds, "only {varied} puzzles have several results");
}
