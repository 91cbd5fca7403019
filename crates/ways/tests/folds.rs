//! Models that build a list and test it afterwards: what their states hold, and that each verb still has the whole list.

mod support;

use support::Folder;

const ROW: &str = "def p(n):
    row = [choose(range(4)) for _ in range(n)]
    require(all(sum(row[i : i + 3]) == 4 for i in range(n - 2)))
    return row";

/// Few enough ways to list, among far too many runs. The `while` keeps the search out.
const NUMBER: &str = "def p():
    x = choose(range(10**30))
    rest, total = x, 0
    while rest:
        total += rest % 10
        rest //= 10
    require(total == 2, x % 7 == 3)
    return x";

fn folder(puzzle: &str) -> Folder {
    Folder::empty().with("p.py", format!("from ways import *\n@puzzle\n{puzzle}"))
}

fn states(explained: &str) -> u64 {
    let words: Vec<&str> = explained.split_whitespace().collect();
    let count = words.windows(2).find(|pair| pair[1].starts_with("states") && pair[0] != "same");
    count.and_then(|pair| pair[0].replace(',', "").parse().ok()).unwrap_or_else(|| panic!("{explained}"))
}

#[test]
fn twice_the_length_takes_twice_the_states() {
    let folder = folder(ROW);
    let [short, long] =
        [200, 400].map(|n| states(folder.ways(&format!("explain p.py n={n} --method walk")).exits(0)));
    assert!(short < 200 * 20 && long < 2 * short + 100, "{short} and {long}");
}

#[test]
fn explain_says_what_is_kept_or_which_line_needs_all() {
    let kept = folder(ROW).ways("explain p.py n=30 --method walk");
    assert!(
        kept.exits(0).contains("Of the list of line 4, a state keeps only what is needed for:\n  line 5:")
    );
    let palindrome = ROW.replace("return row", "require(row == row[::-1])\n    return row");
    let whole = folder(&palindrome).ways("explain p.py n=6 --method walk");
    assert!(whole.exits(0).contains("the list of line 4, which line 6 needs whole"), "{}", whole.stdout);
}

#[test]
fn a_sample_and_a_witness_are_whole_rows() {
    let is_way = |text: &str| {
        let row: Vec<u32> = text.chars().filter_map(|digit| digit.to_digit(10)).collect();
        row.len() == 60 && row.windows(3).all(|three| three.iter().sum::<u32>() == 4)
    };
    let drawn = folder(ROW).ways("sample p.py n=60 --method walk");
    assert!(is_way(drawn.exits(0)), "{}", drawn.stdout);
    let best =
        folder(&ROW.replace("return row", "return sum(row[::2])")).ways("max p.py n=60 --method walk --show");
    let row = best.exits(0).lines().find_map(|line| line.trim().strip_prefix("row = "));
    assert!(row.is_some_and(is_way), "{}", best.stdout);
}

#[test]
fn a_number_that_is_picked_in_parts_is_listed_once_each() {
    let powers = || (0..30).map(|place| 10_u128.pow(place));
    let sums = powers().flat_map(|a| powers().filter(move |&b| b <= a).map(move |b| a + b));
    let mut expected: Vec<u128> = sums.filter(|x| x % 7 == 3).collect();
    expected.sort_unstable();
    let listed = folder(NUMBER).ways("list p.py");
    let mut found: Vec<u128> = listed.exits(0).lines().map(|line| line.parse().unwrap()).collect();
    found.sort_unstable();
    assert_eq!(found, expected);
    assert_eq!(folder(NUMBER).ways("max p.py").exits(0).trim(), expected.last().unwrap().to_string());
}

#[test]
fn an_error_in_a_reader_shows_only_if_a_run_gets_there() {
    let guarded = "def p():
    row = [choose(range(3)) for _ in range(40)]
    require(0 not in row)
    require(sum(2 // x for x in row) == 41)";
    assert_eq!(folder(guarded).ways("count p.py --method walk").exits(0), "40\n");
    let failed = folder(&guarded.replace("0 not in row", "sum(row) == 77")).ways("count p.py --method walk");
    assert_eq!(failed.status, 2);
    assert!(
        failed.stderr.contains("ZeroDivisionError") && failed.stderr.contains("p.py:6"),
        "{}",
        failed.stderr
    );
}
