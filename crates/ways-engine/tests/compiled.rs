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

fn filled(form: &str, random: &mut Pcg64, depth: u32) -> String {
    let mut parts = form.split('#');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        let forms = Vec::from_iter(EXPRESSIONS.1.split(';'));
        let among = if depth == 0 { EXPRESSIONS.0 } else { forms.len() };
        text + &filled(forms[random.next_u32() as usize % among], random, depth.saturating_sub(1)) + part
    })
}

fn script(seed: u64) -> String {
    let random = &mut Pcg64::seed_from_u64(seed);
    let mut body = String::new();
    let statements = Vec::from_iter(STATEMENTS.split(';'));
    for _ in 0..6 {
        let statement = filled(statements[random.next_u32() as usize % statements.len()], random, 2);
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
