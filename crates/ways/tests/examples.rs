//! The built-in examples give their known answers, from a folder that holds nothing.

mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use support::Folder;

fn ask(arguments: &str) -> String {
    Folder::empty().ways(arguments).exits(0).to_owned()
}

fn builds_a_staircase(order: &str, n: usize) -> bool {
    let mut rows = vec![0; n];
    let all_rest = order.bytes().map(|letter| usize::from(letter - b'A')).all(|r| {
        rows[r] += 1;
        r == 0 || rows[r] <= rows[r - 1]
    });
    all_rest && rows.into_iter().eq((1..=n).rev())
}

#[test]
fn every_file_is_listed_and_printed() {
    let (listing, gallery) = (ask("examples"), include_str!("../../../docs/gallery.md"));
    let files: Vec<_> =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").read_dir().unwrap().collect();
    let files = files.into_iter().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "py")).collect();
    assert_eq!(listing.lines().count(), files.len());
    for path in files {
        let (name, source) =
            (path.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        assert_eq!(ask(&format!("examples {name}")), source);
        let summary = listing.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim();
        assert!(gallery.contains(&format!("[`{name}`]")), "docs/gallery.md lacks {name}");
        assert!(source.starts_with(&format!("\"\"\"{summary}\n")), "{summary}");
    }
}

#[test]
fn cross_product() {
    let outcome = Folder::empty().ways("solve cross_product");
    assert_eq!(outcome.says("unique").exits(0), "[[3, 6, 9, 9], [8, 8, 2, 1], [8, 8, 7, 6], [5, 1, 5, 5]]\n");
    assert_eq!(ask("solve cross_product rows=6,12 columns=8,9"), "[[2, 3], [4, 3]]\n");
    assert_eq!(ask("count cross_product rows=0,12 columns=0,6"), "3\n");
}

#[test]
fn a_sudoku_is_read_from_a_file() {
    let folder = Folder::empty()
        .with("today.txt", "1 0 | 3 4\r\n. 4 | 1 .\r\n----+----\r\n2 . | 4 3\r\n4 . | 2 .\r\n");
    let solved = folder.ways("solve sudoku givens=@today.txt");
    assert_eq!(solved.exits(0), "[[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]]\n");
    folder.ways("solve sudoku givens=123").says("this one has 3").exits(2);
    assert!(ask("solve sudoku").starts_with("[[8, 1, 2, 7, 5, 3, 6, 4, 9], [9, 4, 3, 6, 8, 2, 1, 7, 5], "));
}

#[test]
fn staircase() {
    assert_eq!(ask("count staircase"), "768\n");
    assert_eq!(ask("count staircase n=12"), "9079590132732747656880081324531330222983622187548672000\n");
    let orders = ask("list staircase");
    assert_eq!((orders.lines().count(), orders.lines().collect::<BTreeSet<_>>().len()), (768, 768));
    assert!(orders.lines().all(|order| builds_a_staircase(order, 4)));
}

#[test]
fn snaking_up() {
    assert_eq!(ask("solve snaking_up"), "676\n");
    let routes = ask("solve snaking_up routes=True");
    let total = |route| serde_json::from_str::<Vec<u32>>(route).unwrap().iter().sum::<u32>();
    assert_eq!(routes.lines().map(total).collect::<Vec<_>>(), [676; 3]);
}

#[test]
fn pixmit() {
    assert_eq!(ask("count pixmit"), "240\n");
    assert_eq!(ask("count pixmit repeats=True"), "340\n");
    assert_eq!(ask("count pixmit sides=5 symbols=6"), "144\n");
}

#[test]
fn a_file_of_the_same_name_wins() {
    let mine = "from ways import puzzle\n@puzzle\ndef mine():\n    return 0\n";
    assert_eq!(Folder::empty().with("staircase", mine).ways("count staircase").exits(0), "1\n");
    assert_eq!(Folder::empty().with("staircase/a.py", mine).ways("count staircase").exits(0), "768\n");
    let beside = Folder::empty().with("staircase.py", mine).ways("count staircase");
    assert_eq!(beside.says("built-in").exits(0), "768\n");
}

#[test]
fn a_seed_fixes_the_sample() {
    let sample = |options| ask(&format!("sample staircase n=6 --limit 5 {options}"));
    assert_eq!(sample(""), sample(""));
    assert_eq!(sample("--seed 7"), sample("--seed 7"));
    assert_ne!(sample("--seed 7"), sample("--seed 8"));
    assert_eq!(ask("sample staircase").lines().count(), 1);
}

/// Picking evenly at each `choose` instead would draw some orders twice as often as others.
#[test]
fn a_sample_is_even() {
    for method in ["brute", "walk"] {
        let draws = ask(&format!("sample staircase n=3 --limit 16000 --method {method}"));
        let mut times = BTreeMap::new();
        draws.lines().for_each(|order| *times.entry(order).or_insert(0) += 1);
        assert_eq!(times.len(), 16);
        // Five standard deviations around 1000.
        assert!(times.values().all(|times| (847..=1153).contains(times)), "{method}: {times:?}");
    }
}

#[test]
fn a_sample_of_countless_ways_is_valid_and_even() {
    let draws = ask("sample staircase n=12 --limit 1000");
    assert_eq!(draws.lines().collect::<BTreeSet<_>>().len(), 1000);
    assert!(draws.lines().all(|order| builds_a_staircase(order, 12)));
    // By the hook length formula, the top block comes last in 50 of 1000 orders, give or take 7.
    let top_last = draws.lines().filter(|order| order.ends_with('L')).count();
    assert!((22..=77).contains(&top_last), "{top_last}");
}

#[test]
fn threads_change_no_output() {
    let questions = [
        "count staircase n=9",
        "list staircase n=5",
        "solve staircase n=5",
        "sample staircase n=8 --limit 9",
        "max staircase n=5",
        "list snaking_up routes=True",
        "tally pixmit sides=4",
    ];
    for question in questions {
        let alone = ask(&format!("{question} --threads 1"));
        for threads in [2, 5] {
            assert!(
                ask(&format!("{question} --threads {threads}")) == alone,
                "{question} with {threads} threads"
            );
        }
    }
}

/// The answers as their setters, or the OEIS, give them.
#[test]
fn the_gallery_gives_the_published_answers() {
    let answers = [
        ("solve alphametic", "9567 + 1085 = 10652"),
        ("solve funny_dice", "[1, 3, 4, 5, 6, 8]"),
        ("min golomb_ruler --by -1", "[0, 1, 4, 10, 18, 23, 25]"),
        ("solve magic_square", "[[2, 7, 6], [9, 5, 1], [4, 3, 8]]"),
        ("solve nonogram 'rows=1 1,3,1' columns=2,2,2", "#.#\n###\n.#."),
        ("solve pyramid", "98"),
        ("count queens", "92"),
        ("count queens alike=True", "12"),
        ("count sudoku givens=................", "288"),
        ("solve zebra", "Japanese"),
        ("solve cheryl", "('July', 16)"),
        ("count coin_change", "292"),
        ("count dominoes", "12988816"),
        ("count mountains n=12", "208012"),
        ("count necklaces n=12", "352"),
        ("count painted_cubes", "57"),
        ("count painted_cubes colours=6 all_different=True", "30"),
        ("count pentominoes", "8"),
        ("solve phone_number", "173056"),
        ("solve three_bearings", "(159, 267, 348)"),
        // 1 - 364/365 * 363/365
        ("mean birthdays people=3", "1093/133225"),
        ("mean broken_stick", "1/4"),
        // 6 (1 + 1/2 + ... + 1/6)
        ("mean coupons kinds=6", "147/10"),
        ("mean tennis", "29889/40625"),
    ];
    for (question, answer) in answers {
        assert_eq!(ask(question).trim_end(), answer, "{question}");
    }
}

#[test]
fn each_board_of_the_benchmarks_has_one_solution() {
    let bench = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bench");
    for board in bench.join("boards").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let puzzle = bench.join("puzzles").join(board.with_extension("py").file_name().unwrap());
        let [puzzle, board] = [puzzle, board].map(|path| fs::read_to_string(path).unwrap());
        let folder = Folder::empty().with("p.py", puzzle).with("board.txt", board);
        folder.ways("solve p.py board=@board.txt").says("unique").exits(0);
    }
}
