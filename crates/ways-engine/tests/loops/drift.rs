//! Games that go on until one side leads, in many spellings, and with twists that spoil the pattern late or for good.
//!
//! The judge is the same game cut off after so many points. What that leaves unfinished is far less likely than any twist.

use std::collections::BTreeMap;

use ways_engine::{Error, Rational};
use ways_math::seeded::Seeded;

use super::load;

const GAMES: u64 = 120;
const HORIZON: usize = 260;

/// How the score is set up, how a point is given to `w`, the two scores, the higher one, and the leader.
const SCORES: [[&str; 6]; 6] = [
    ["a = b = 0", "a, b = a + (w == 0), b + (w == 1)", "a", "b", "max(a, b)", "int(b > a)"],
    ["s = [0, 0]", "s[w] += 1", "s[0]", "s[1]", "max(s)", "s.index(max(s))"],
    ["s = {0: 0, 1: 0}", "s[w] += 1", "s[0]", "s[1]", "max(s.values())", "max(s, key=s.get)"],
    [
        "s = (0, 0)",
        "s = tuple(x + (i == w) for i, x in enumerate(s))",
        "s[0]",
        "s[-1]",
        "sorted(s)[1]",
        "s[0] < s[1]",
    ],
    [
        "s = Counter({0: 0, 1: 0})",
        "s[w] = s.get(w, 0) + 1",
        "s[0]",
        "s[1]",
        "sorted(s.values(), reverse=True)[0]",
        "sorted(s.items(), key=lambda it: it[1])[1][0]",
    ],
    ["a = n = 0", "a, n = a + 1 - w, n + 1", "a", "(n - a)", "max([a, n - a])", "2 * a < n"],
];
const ENDS: [&str; 6] = [
    "TOP >= GOAL and abs(A - B) >= 2",
    "A >= GOAL and A - B >= 2 or B >= GOAL and B >= A + 2",
    "wins(A, B) or wins(B, A)",
    "A - B in (2, -3)",
    "any(x >= GOAL and x - y > 1 for x, y in [(A, B), (B, A)])",
    "A + B > GOAL and (A - B) ** 2 >= 4",
];
const PICKS: [&str; 6] = [
    "chance([0, 1])",
    "chance([0, 1], [3, 2])",
    "chance([0, 1], [3, 2] if (A + B) % 2 else [1, 2])",
    "chance([0, 1], [1, 1] if (A + B + 1) // 2 & 1 else [1, 2])",
    "chance([0, 1], [1, 2] if A > B else [1, 1])",
    "chance([0, 1], [1, 2] if A == FAR else [1, 1])",
];
/// Each ends the game with a result of its own.
const TWISTS: [&str; 12] = [
    "False",
    "False",
    "A == FAR and w",
    "B >= FAR",
    "A % 7 == 6 and w",
    "A + B == 2 * FAR + 1 and w",
    "3 * A == 2 * B + FAR and w",
    "FAR - TOP == 0 and A < B",
    "A > 9 and 4 * A <= 3 * B + FAR and A >= FAR",
    "divmod(A, 5)[1] == 3 and A > 11 and w",
    "(A, B) == (FAR, FAR + 1)",
    "A < FAR and A * A % 11 == 3 and w",
];
const RESULTS: [&str; 7] = ["LEADER", "A - B", "A + B", "TOP", "2 * B + 5", "paid", "A % 3"];

fn source(random: &mut Seeded, twist: Option<&str>) -> String {
    let mut any = |options: usize| random.bits(16) as usize % options;
    let [start, point, a, b, top, leader] = SCORES[any(SCORES.len())];
    let (end, pick, result) = (ENDS[any(ENDS.len())], PICKS[any(PICKS.len())], RESULTS[any(RESULTS.len())]);
    let (twist, payment) = (twist.unwrap_or(TWISTS[any(TWISTS.len())]), ["1", "w + 1"][any(2)]);
    let bonus = ["", " + A"][any(2)];
    let body = format!(
        "    {start}
    paid = 0
    for _ in range(horizon) if horizon else repeat(0):
        w = {pick}
        {point}
        paid += {payment}
        if {twist}:
            return {result} if horizon >= 0 and SAME else -7
        if {end}:
            paid = paid{bonus}
            return {result}
    return None\n"
    );
    // A twist with a result that does not grow would spoil one that does.
    let same = if ["A + B", "TOP", "2 * B + 5", "paid"].contains(&result) { "True" } else { "False" };
    let (goal, far) = ((2 + any(9)).to_string(), (12 + any(25)).to_string());
    let words =
        [("horizon >= 0 and SAME", same), ("LEADER", leader), ("GOAL", &goal), ("FAR", &far), ("TOP", top)];
    let body =
        words.into_iter().chain([("A", a), ("B", b)]).fold(body, |body, (word, by)| body.replace(word, by));
    format!(
        "from collections import Counter\nfrom itertools import repeat\nfrom ways import *
def wins(x, y):\n    return x >= {goal} and x - y >= 2\n@puzzle\ndef game(horizon=0):\n{body}"
    )
}

/// Says whether the game got an answer at all.
fn is_answered_rightly(source: &str, memory: usize) -> bool {
    let (mut script, call) = load(source);
    let cut = script.tally(&call.clone().with("horizon", HORIZON)).unwrap().answer.into_iter();
    let cut: BTreeMap<String, Rational> = cut.map(|(result, odds)| (result.text, odds)).collect();
    let unfinished = cut.get("None").cloned().unwrap_or_default();
    script.settings_mut().memory = memory;
    let head = match script.tally_least(&call, 60) {
        Ok(head) => head,
        Err(Error::Limit(_)) => return false,
        Err(error) => panic!("{error}\n{source}"),
    };
    assert_eq!(head.survival, Some(Rational::ONE), "{source}");
    for (result, odds) in head.answer.rows {
        let later = odds - cut.get(&result.text).cloned().unwrap_or_default();
        assert!(Rational::ZERO <= later && later <= unfinished, "{} in\n{source}", result.text);
    }
    true
}

#[test]
fn games_with_a_lead_match_the_same_games_cut_off() {
    let mut random = Seeded(3);
    let games = (0..GAMES).map(|_| source(&mut random, None));
    // The search for a direction is guesswork, which a late twist can lead astray.
    let missed = Vec::from_iter(games.filter(|source| !is_answered_rightly(source, 20 << 20)));
    assert!(missed.len() <= 3, "no answer to\n{}", missed.join("\n"));
}

#[test]
fn a_pattern_that_never_settles_gets_no_answer() {
    let mut random = Seeded(4);
    for twist in
        ["is_prime(A) and w", "A * A % (B + 9) == 7 and w", "str(A)[-1] == str(B)[0] and A > 20 and w"]
    {
        let source = source(&mut random, Some(twist));
        assert!(!is_answered_rightly(&source, 1 << 20), "an answer to\n{source}");
    }
}
