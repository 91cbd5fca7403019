//! Random scripts on awkward values, which must print the same and count the same work, compiled or not.

use std::sync::{Arc, Mutex};

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;
use ways_engine::{Compiling, Script, Settings, SourceFile};

const START: &str = "\
import math
from typing import NamedTuple
class Box:
    def __init__(self, v): self.u, self.v = 0, v
    def get(self, d): return self.v if d else d
class Pair(NamedTuple):
    v: object
    u: object = 1
def twice(v, depth=3): return twice(v, depth - 1) if depth else v + v
def half(v): return v // 2
INTS = [0, 1, -1, 2, 3, -7, 63, 64, 2**31, 2**53, 2**53 + 1, 2**61, 2**62 - 1, -2**62, 5, -4, 8]
FLOATS = [0.0, -0.0, 0.5, -2.5, 1e18, 1e308, math.inf, math.nan, 3.0]
OTHERS = [True, False, None, 'a', '', 'a long string', (), (1, 2), [3, 4], 2**70, Box(2), Pair(4), range(5, 0, -2)]
";

/// `#` stands for an expression. The first few forms end the nesting.
const EXPRESSIONS: (usize, &str) = (
    14,
    "a;a;a;b;b;b;turn;1;2;-3;4;7;0.5;xs[turn % 3];(# + #);(# - #);(# * b);(# / #);(# // #);(# % #);(# & #);(# | #);(# ^ #);\
     (# << turn % 70);(# >> #);(a ** 2);(-#);(~#);(# < #);(# <= #);(# == #);(# != #);(# > #);(# >= #);(not #);(# is None);\
     (# if # else #);(# if # < # else #);abs(#);min(#, #);max(#, #);int(#);math.sqrt(#);len(#);half(*[#]);twice(*(#,), turn % 3);twice(*#);xs[#];(#, #)[#];[#, #];\
     Box(#).v;(Box if turn % 4 else Pair)(#).v;Box(#).get(#);twice(a);half(#);(# in xs);table.get(#);xs[#:];\
     [k for k in range(a % 5, b % 7 - 3, turn % 5 - 2)];sum(k for k in (#, #));divmod(#, #);raw[#];[k for k, _ in zip(xs, 'ab')]",
);
const STATEMENTS: &str = "c = #;c = #;c = #;xs[#] = #;c, a = #, #;c, b = #;ys.append(#);table[turn % 4] = #;c += #;raw[#] = #;box.v = #;(box if turn % 9 else a).u = #";

/// Most of these need no call, so a loop of them relies on its first turn. Two names may be of one object.
const TIGHT_EXPRESSIONS: (usize, &str) = (
    15,
    "a;b;c;k;1;-2;xs[1];zs[1];xs[k];zs[-1];box.v;twin.v;rows[1][1];len(xs);shared;(# + #);(# - #);(# * 2);(# % 5);(# if k % 3 else #);\
     (# if # < # else #);(#, #)[k % 2];abs(#);raw[1];(# / 2);min(#, #)",
);
const TIGHT_LOOPS: &str = "for k in range(7):;for k in range(6, -1, -2):;for k in (0, 1, 2, 3, 4) * (2000 if turn == 150 else 1):;\
     for k, a in enumerate(tuple(xs) if turn % 9 else word):;for b, (k, _) in enumerate(zip(xs[:6], word), b):;for k, letter in enumerate(word):;\
     for k, b in zip((0, 1, 2, 3, 4) * (2000 if turn == 150 else 1), zs if turn % 7 else xs * 9999):;for k, a in zip(it, it if turn % 3 else xs):;\
     for b, k in enumerate((0, 1, 2, 3), 2**62 - 3 if turn > 100 else turn):;for k, a in zip(xs[:5] if turn < 100 else reversed(xs[:5]), zs[:]):;\
     for letter in word:;for letter, k in zip(word, [0, 1, 2, 3, 4, 5, 6, 1, 2], strict=turn % 5 == 0):";
/// `|` parts the statements of one line.
const TIGHT_STATEMENTS: &str = "c = #;c += #;c = c + #;letter = word[k];c += (word[-k] == letter) + len(word);a = #;xs[1] = #;zs[k] = #;box.v = #;twin.v = #;raw[1] = k;xs, zs = zs, xs;\
     rows[1] = xs if k % 2 else zs;box = Box(#) if k == 3 else box;if k == 2: zs.append(#);c = zs[-1]|zs.append(k)|c += zs[-1];c = box.v|twin.v = k|c += box.v;\
     c = -[c + 1, 0.5, 2**70][k % 3];c += 1|c, *_ = [0.5] if k == 3 else [c]|c += 1;c, _ = c + 1, [k, k, k, k];if k == 3: shared = #;\
     if k == 4: spoil(xs, twin, #);shared = k|spoil(xs, twin, b)|c = shared + 1;if k % 3 == 1: continue;if # > 60: break;if k == 1: b = [0.5, True, 3][turn % 3]";

fn any<'f>(forms: &'f str, among: usize, random: &mut Pcg64) -> &'f str {
    let forms = Vec::from_iter(forms.split(';').take(among));
    forms[random.next_u32() as usize % forms.len()]
}

fn filled(form: &str, expressions: (usize, &str), random: &mut Pcg64, depth: u32) -> String {
    let mut parts = form.split('#');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        let form = any(expressions.1, if depth == 0 { expressions.0 } else { usize::MAX }, random);
        text + &filled(form, expressions, random, depth.saturating_sub(1)) + part
    })
}

fn tight_script(seed: u64) -> String {
    let random = &mut Pcg64::seed_from_u64(seed);
    let mut text = format!(
        "{START}def spoil(row, box, v):
    global shared
    row[:] = [v] * 9
    box.v = shared = v
"
    );
    for _ in 0..4 {
        let [head, scope] = [TIGHT_LOOPS, "global;nonlocal"].map(|forms| any(forms, usize::MAX, random));
        let body = String::from_iter((0..5).map(|_| {
            let statement = any(TIGHT_STATEMENTS, usize::MAX, random);
            format!("            {}\n", filled(statement, TIGHT_EXPRESSIONS, random, 1).replace('|', "; "))
        }));
        text += &format!(
            "def outer(shared):
    def inner(turn, a, b, c):
        {scope} shared
        xs, box, raw, shared = list(range(7)), Box(a), bytearray(2), turn
        zs, twin = (xs, box) if turn % 2 else (xs[::-1], Box(b))
        rows, it, k, letter = [xs, zs], iter([0, 1, 2, 3, 4, 5]), 1, 'a'
        word = ['abc', '', 'a long one', 'bcdefgh', 'añb', 'long año', 'eight ab'][turn % (4 if turn < 100 else 7)]
        {head}
{body}        return a, b, c, xs, zs, box.v, twin.v, shared, letter, list(it)
    for turn in range(300):
        pool = INTS if turn < 200 else INTS + FLOATS + [None]
        try: print(inner(turn, turn % 7, pool[turn % len(pool)], 1))
        except Exception as error: print(error)
outer(0)
"
        );
    }
    text
}

fn script(seed: u64) -> String {
    let random = &mut Pcg64::seed_from_u64(seed);
    let mut body = String::new();
    for _ in 0..6 {
        let statement = filled(any(STATEMENTS, usize::MAX, random), EXPRESSIONS, random, 2);
        body += &format!("        c = a\n        try:\n            {statement}\n            out.append(c)\n");
        body += "        except Exception as error:\n            out.append(str(error))\n";
    }
    // The kinds change late, when there is code for the first ones.
    let pools = ["INTS", "INTS", "INTS + FLOATS", "FLOATS", "INTS + [True] * 9", "INTS + FLOATS + OTHERS"];
    let [early, late] = [(); 2].map(|()| pools[random.next_u32() as usize % pools.len()]);
    format!(
        "{START}def main():
    xs, ys, table, out, raw, box = [1, 2, 3], [], {{}}, [], bytearray(5), Box(0)
    for turn in range(1200):
        pool = {early} if turn < 500 else {late}
        a, b = pool[turn % len(pool)], pool[turn // len(pool) % len(pool)]
{body}        xs[:] = [it if isinstance(it, (int, float)) else 1 for it in xs]
        out += [raw, box.u, box.v]
    print([it for it in out + xs + ys[-9:] if not isinstance(it, list) or len(it) < 9])
main()
"
    )
}

fn run(source: &str, compiling: Compiling) -> (String, Result<u64, String>) {
    let output = Arc::new(Mutex::new(String::new()));
    let sink = output.clone();
    let printer = Arc::new(move |text: &str| sink.lock().unwrap().push_str(text));
    let settings = Settings { compiling, printer: Some(printer), memory: 1 << 26, ..Settings::default() };
    let script = Script::load(SourceFile::new("p.py", source), &|_| Ok(None), true, settings);
    let work = script.map(|script| script.top_level_work()).map_err(|error| error.to_string());
    (output.lock().unwrap().clone(), work)
}

#[test]
fn machine_code_changes_neither_output_nor_work() {
    compare(script);
}

#[test]
fn a_loop_relies_only_on_what_its_turns_leave_alone() {
    compare(tight_script);
}

#[test]
fn a_loop_is_turned_back_for_each_option_of_a_pick() {
    compare(|seed| {
        let pairs = ["enumerate(row)", "zip(row, row[1:])", "zip(row, [5, 6, 7, 8])"][seed as usize % 3];
        format!(
            "from ways import *
def picks(row):
    return tuple([x * choose([1, 2]) + y for x, y in {pairs}])
for row in (1, 2, 3), (4, 5, {seed}, 6):
    print(sorted(tally(picks, row).items()))
"
        )
    });
}

fn compare(script: fn(u64) -> String) {
    ways_math::trial::shrink_thresholds();
    let count = std::env::var("WAYS_SEEDS").map_or(24, |count| count.parse().unwrap());
    let mut finished = 0;
    for seed in 0..count {
        let source = script(seed);
        let [plain, compiled] = [Compiling::Never, Compiling::AtOnce].map(|when| run(&source, when));
        let difference = plain.0.split(", ").zip(compiled.0.split(", ")).find(|(a, b)| a != b);
        assert!(
            plain == compiled,
            "seed {seed}: {difference:?}, {:?} against {:?}\n{source}",
            plain.1,
            compiled.1
        );
        finished += u64::from(plain.1.is_ok());
    }
    assert!(2 * finished > count, "only {finished} scripts got to their end");
    assert_eq!(ways_math::trial::take_reached().contains("machine code"), cfg!(feature = "jit"));
}
