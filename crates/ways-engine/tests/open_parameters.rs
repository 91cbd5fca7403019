//! Random games of chance with a parameter. Its formulas must give what the exact questions do for several fractions.
//!
//! It is a program of its own, since with the shrunk thresholds of `generated` no layer of reals fits the walk's patience.

use ways_engine::{Call, Formula, Rational, Script, Settings, SourceFile};
use ways_math::seeded::Seeded;

/// `W` is a weight, and `D` a digit.
const WEIGHTS: &[&str] =
    &["p", "1 - p", "p * p", "(1 - p) / 3", "p / (1 + p)", "0.25", "1 - p**2 / 2", "(2 + p) ** -1"];
const STEPS: &[&str] = &[
    "at = (at + chance({0: W, 1: W, D + 2: W})) % 4",
    "at = chance(range(3), [W, 0, W])",
    "at = random.choices(range(3), cum_weights=[p / 2, p, 1])[0]",
    "at = (at + (random.random() < W)) % 4",
    "at = (at + random.binomialvariate(2, p)) % 4",
    "r = random.uniform(1, 3)\n        at = at if r < 1 + p else D if r - 1 <= 2 * p else 3",
    "r = random.random()\n        at = (at + (W > r)) % 4",
    "total += chance([1, D], [W, W]) * at",
    "total = total + 1 if at else 0",
    "require(at != D or chance([0, 1], [W, W]))",
    "seen.append(chance('ab', (W, W)))\n        seen = seen[-2:]",
    "while at == D and chance(range(3)) == 0:\n            while True:\n                chance('ab')",
    "if at == D and chance([0, 1], [W, W]):\n            return D",
];
const RESULTS: &[&str] = &["at", "at == D", "total", "total + at", "seen == ['a', 'b']", "at * (W)"];
const LOOPS: &[&str] =
    &["for _ in range(3)", "while chance([0, 1], [W, W])", "while at != 2 and random.random() < W"];

fn filled(form: &str, random: &mut Seeded) -> String {
    let fill = |letter: char| match letter {
        'W' => random.one_of(WEIGHTS).to_owned(),
        'D' => random.below(3).to_string(),
        other => other.to_string(),
    };
    form.chars().map(fill).collect()
}

fn game(seed: u64) -> String {
    let random = &mut Seeded(seed);
    let steps = Vec::from_iter((0..random.between(1, 4)).map(|_| filled(random.one_of(STEPS), random)));
    let [head, result] = [LOOPS, RESULTS].map(|forms| filled(random.one_of(forms), random));
    format!(
        "import random\nfrom ways import *\n@puzzle\ndef game(p):\n    at, total, seen = 0, 0, []\n    \
         {head}:\n        {}\n    return {result}\n",
        steps.join("\n        ")
    )
}

#[test]
fn formulas_agree_with_fractions() {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect("it is a number"));
    let first = setting("WAYS_SEED");
    let (count, mut tallies) = (setting("WAYS_SEEDS").unwrap_or(if first.is_some() { 1 } else { 150 }), 0);
    for seed in (first.unwrap_or(0)..).take(count as usize) {
        let source = game(seed);
        let mut script =
            Script::load(SourceFile::new("p.py", &source), &|_| Ok(None), false, Settings::default())
                .unwrap();
        let call = Call::new(script.puzzle(None).unwrap());
        let mean =
            script.mean_formula(&call, "p").unwrap_or_else(|error| panic!("seed {seed}: {error}\n{source}"));
        let tally = script.tally_formula(&call, "p");
        for point in ["1/3", "4/5", "1/97"] {
            let (call, point) = (call.clone().with("p", point), point.parse::<Rational>().unwrap());
            let at = |formula: &Formula| formula.at(&point).unwrap();
            let exact = script.mean(&call).unwrap();
            assert!(mean.domain.contains(&point), "seed {seed}\n{source}");
            assert_eq!(mean.answer.as_ref().map(at), exact.answer, "seed {seed}\n{source}");
            assert_eq!(mean.survival.as_ref().map(at), exact.survival, "seed {seed}\n{source}");
            // Results that are formulas are equal for some values only.
            if source.contains("return at * (") {
                continue;
            }
            let rows =
                tally.as_ref().ok().map(|it| Vec::from_iter(it.answer.iter().map(|(_, odds)| at(odds))));
            let exact =
                script.tally(&call).ok().map(|it| Vec::from_iter(it.answer.into_iter().map(|row| row.1)));
            tallies += u64::from(rows.as_ref().is_some_and(|rows| rows.len() > 1));
            assert_eq!(rows, exact, "seed {seed}\n{source}");
        }
    }
    assert!(count < 50 || tallies > count, "only {tallies} tallies have several rows");
}
