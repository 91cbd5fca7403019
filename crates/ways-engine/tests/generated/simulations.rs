//! Random trials of simulations, each judged by a twin that needs none of the machinery under test.
//!
//! Where all conditions compare a real, or the difference of two, with a multiple of a half, they are the same
//! throughout each of the equal simplices that say in which half each draw lies, and in which order the draws lie within
//! their halves. The twin takes the centre of each in fractions, which is exact for any linear result.

use ways_engine::{Call, Canceller, Estimate, Method, Script, Settings, SourceFile, Trials};
use ways_math::seeded::Seeded;

use crate::answers::{Asker, Question};
use crate::setting;

const IMPORTS: &str = "import math\nfrom fractions import Fraction\nfrom itertools import permutations, product\n\
                       from random import *\nfrom ways import *\n";

const CENTRES: &str = "
@puzzle
def twin():
    halves, ranks = chance(product((0, 1), repeat=DRAWS)), chance(permutations(range(DRAWS)))
    centres = [(half + Fraction(rank + 1, DRAWS + 1)) / 2 for half, rank in zip(halves, ranks)]
    return p(centres.pop, lambda low, high: low + (high - low) * centres.pop())
";

/// `X`, `Y` and `Z` are reals, `H` is a multiple of a half, `T` a test, and `D` a new draw.
const TESTS: &[&str] = &[
    "X < Y",
    "X >= H",
    "H > X - Y",
    "abs(X - Y) < H",
    "X == Y",
    "(X, 1) < (Y, 0)",
    "H < X <= Y",
    "not X",
    "X < math.inf",
    "min(xs) < H",
    "X in xs",
    "sorted(xs) == xs",
    "int(2 * X) == 1",
    "any(x > X for x in xs)",
    "round(X) != round(Y)",
];
const STATEMENTS: &[&str] = &[
    "X = D",
    "xs.append(D)",
    "X = max(X, D)",
    "count += D < X",
    "count += D < H",
    "count += 0.5 >= D",
    "xs.append(X)",
    "X = min(Y, Z, H)",
    "X = max(xs)",
    "X = (Y + H) % 1",
    "X, Y = sorted([X, Y])",
    "X, Y = Y, Z",
    "xs.sort(reverse=count % 2)",
    "X = sorted(iter(xs), key=lambda x: -x)[0]",
    "X = max(reversed(xs))",
    "count += math.floor(X - Y) + int(X // 0.5)",
    "count += T",
    "total += X - 2 * Y",
    "total -= abs(X - H)",
    "if T: X = Y",
    "if T: total += Z",
    "if T: return count",
    "require(T or T or count)",
    "count += chance([0, 2])",
    "count += sum(p < q for p, q in zip(xs, xs[1:]))",
    "X = lower(Y, Z)",
    "count += below(xs, X)",
];
const RESULTS: &[&str] =
    &["count", "T", "X", "total", "total + count", "sum(xs) - X", "xs[-1]", "max(xs) - min(xs)"];
const HELPERS: &str = "
def lower(p, q):
    return p if p < q else q
def below(xs, bar):
    return 0 if not xs else (xs[0] < bar) + below(xs[1:], bar)
";

fn filled(form: &str, random: &mut Seeded) -> String {
    let names = random.shuffled(vec!["a", "b", "c"]);
    let fill = |letter: char| match letter {
        'X' | 'Y' | 'Z' => names[letter as usize - 'X' as usize].to_owned(),
        'H' => random.one_of(&["0.5", "Fraction(1, 2)", "1"]).to_owned(),
        'D' => random.one_of(&["random()", "random()", "uniform(0, 1)"]).to_owned(),
        'T' => format!("({})", filled(random.one_of(TESTS), random)),
        other => other.to_string(),
    };
    form.chars().map(fill).collect()
}

/// A trial with at most four draws, and its twin.
fn with_reals(seed: u64) -> [String; 2] {
    let (random, mut draws) = (&mut Seeded(seed), 2);
    let mut lines =
        vec!["a, b, c = random(), random(), Fraction(1, 2)\n    xs, count, total = [a], 0, 0".to_owned()];
    for _ in 0..random.between(3, 7) {
        let form = random.one_of(if draws < 3 { &STATEMENTS[..6] } else { STATEMENTS });
        draws += usize::from(form.contains('D'));
        lines.extend((draws <= 4 || !form.contains('D')).then(|| filled(form, random)));
    }
    let body = format!("{}\n    return {}\n", lines.join("\n    "), filled(random.one_of(RESULTS), random));
    // A float would round the centres.
    let exact = body.replace("0.5", "Fraction(1, 2)");
    [
        format!("{IMPORTS}{HELPERS}@puzzle\ndef p():\n    {body}"),
        format!("{IMPORTS}{HELPERS}DRAWS = {}\ndef p(random, uniform):\n    {exact}{CENTRES}", draws.min(4)),
    ]
}

const DECKS: &str = "
DECK = [1, 2, 4]
ALIAS, TABLE, OTHER = DECK, {0: DECK}, [3, 0]
def top():
    return DECK[0]
def deal():
    shuffle(DECK)
    return DECK[0]
def whole():
    shuffle(DECK)
    return DECK
def peek_and_deal():
    first = DECK[0]
    shuffle(DECK)
    return first - DECK[1]
def mix(cards=DECK):
    shuffle(cards)
def depth(n):
    return top() if n == 0 else randint(0, 1) + depth(n - 1)
";
const SHUFFLES: &[&str] = &[
    "shuffle(DECK)",
    "shuffle(DECK)",
    "shuffle(ALIAS)",
    "shuffle(OTHER)",
    "mix()",
    "seen.append(deal())",
    "seen.append(deal())",
    "seen.append(peek_and_deal())",
    "held = whole()",
];
const LOOKS: &[&str] = &[
    "DECK[0]",
    "DECK[1]",
    "top()",
    "held[0]",
    "OTHER[0]",
    "ALIAS[2]",
    "TABLE[0][1]",
    "depth(2)",
    "choice(DECK)",
    "sum(card * place for place, card in enumerate(DECK))",
];

/// A trial that shuffles lists of the top level, and a twin that makes them in each run.
fn with_decks(seed: u64) -> [String; 2] {
    let random = &mut Seeded(seed);
    let mut body = "def trial():\n    seen, held = [], [0]\n".to_owned();
    for step in 0..random.between(2, 4) {
        let look = format!("seen.append({})", random.one_of(&LOOKS[..2 + seed as usize % (LOOKS.len() - 1)]));
        let is_look = step > 1 || random.below(3) == 0;
        body += &format!("    {}\n", if is_look { &look } else { random.one_of(SHUFFLES) });
    }
    body += "    return sum(card * 7**place for place, card in enumerate(seen)) + held[0]\n";
    let nested = format!("{DECKS}{body}return trial()").replace('\n', "\n    ");
    [format!("{IMPORTS}{DECKS}@puzzle\n{body}"), format!("{IMPORTS}@puzzle\ndef twin():{nested}\n")]
}

fn judge(write: fn(u64) -> [String; 2], usual_count: u64, questions: &[Question]) {
    ways_math::trial::shrink_thresholds();
    let first = setting("WAYS_SEED");
    let count = setting("WAYS_SEEDS").unwrap_or(if first.is_some() { 1 } else { usual_count });
    for seed in (first.unwrap_or(0)..).take(count as usize) {
        let [trial, twin] = write(seed);
        let ask = |source: &str, method, threads| {
            let mut asker =
                Asker::new(source, Canceller::default()).unwrap_or_else(|why| panic!("{why}\n{source}"));
            let outcomes = asker.by(method, threads).ask_all(questions);
            Vec::from_iter(outcomes.into_iter().map(|it| it.map(|it| it.figures).map_err(|it| it.message)))
        };
        let truth = ask(&twin, Some(Method::Brute), 1);
        assert!(truth.iter().all(Result::is_ok), "seed {seed}: {truth:?}\n{twin}");
        for (method, threads) in [(Some(Method::Brute), 1), (Some(Method::Walk), 1), (None, 2)] {
            assert_eq!(ask(&trial, method, threads), truth, "seed {seed}, {method:?}\n{trial}");
        }
    }
}

#[test]
fn reals() {
    judge(with_reals, 150, &[Question::Mean]);
}

#[test]
fn decks() {
    judge(with_decks, 100, &[Question::Mean, Question::Tally]);
}

/// How many intervals in 100 hold the true number.
fn coverage(verb: &str, body: &str, runs: u64, truth: f64) -> u64 {
    const SEEDS: u64 = 400;
    let file = SourceFile::new("p.py", &format!("{IMPORTS}@puzzle\ndef p():\n    {body}\n"));
    let mut script = Script::load(file, &|_| Ok(None), false, Settings::default()).unwrap();
    let call = Call::new(script.puzzle(None).unwrap());
    let holds = |&seed: &u64| {
        let Estimate { value, margin } = match verb {
            "count" => script.estimate_count(&call, Trials { runs, seed }).unwrap().answer,
            "tally" => script.estimate_tally(&call, Trials { runs, seed }).unwrap().answer[0].1,
            _ => script.estimate_mean(&call, Trials { runs, seed }).unwrap().answer,
        };
        (value - truth).abs() <= margin
    };
    100 * (0..SEEDS).filter(holds).count() as u64 / SEEDS
}

#[test]
fn intervals_hold_the_true_number_95_times_in_100() {
    let plain = [
        ("mean", "return random() < 0.3", 0.3),
        ("mean", "return 10**9 + gauss(0, 1)", 1e9),
        ("mean", "a = randint(1, 6)\n    require(a + randint(1, 6) > 9)\n    return a", 16.0 / 3.0),
        ("tally", "x = chance('abc', [1, 2, 3])\n    require(x != 'b')\n    return x", 0.25),
        ("count", "require(choose(range(choose(range(10)))) != 1)", 37.0),
        ("mean", "n = choose([1, 2, 5])\n    choose(range(n))\n    return n", 3.75),
    ];
    for (verb, body, truth) in plain {
        let percent = coverage(verb, body, 3000, truth);
        assert!((93..=98).contains(&percent), "{percent} in 100: {body}");
    }
}

#[test]
fn intervals_hold_for_rare_events_and_skewed_results() {
    let hard = [
        ("mean", "return random() < 0.0003", 0.0003),
        ("mean", "return random() < 0.004", 0.004),
        ("mean", "return random() > 0.008", 0.992),
        ("mean", "return lognormvariate(0, 1.5)", 1.125_f64.exp()),
        ("mean", "return 500 if random() < 0.005 else -1", 1.505),
        ("mean", "require(random() < 0.02)\n    return expovariate(1)", 1.0),
        ("count", "require(choose(range(10**6)) < 1500)", 1500.0),
    ];
    for (verb, body, truth) in hard {
        let percent = coverage(verb, body, 1000, truth);
        assert!(percent >= 94, "{percent} in 100: {body}");
    }
}
