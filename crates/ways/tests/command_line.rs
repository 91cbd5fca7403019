//! Verbs, parameters, sweeps, files and exit statuses, as docs/command-line.md promises them.

mod simulations;
mod support;

use support::Folder;

const DIE: &str = "def die(sides=6):\n    return choose(range(1, sides + 1))";
const ECHO: &str = "def echo(text='', value=None):\n    return repr(text), value";

#[test]
fn each_verb_answers() {
    let folder = Folder::with_puzzle("def p():\n    return choose([3, 1, 3])");
    let answers = [
        ("solve", "1\n3\n"),
        ("count", "3\n"),
        ("count --different", "2\n"),
        ("tally", "1\t1\n3\t2\n"),
        ("min", "1\n"),
        ("max", "3\n"),
        ("mean", "7/3\n"),
    ];
    for (verb, answer) in answers {
        assert_eq!(folder.ways(&format!("{verb} p.py")).exits(0), answer, "{verb}");
    }
    assert_eq!(folder.ways("list p.py").exits(0).lines().count(), 3);
    assert_eq!(folder.ways("list p.py --limit 2").exits(0).lines().count(), 2);
    assert!(!folder.ways("explain p.py").exits(0).is_empty());
}

#[test]
fn no_way_is_status_1_only_where_a_result_is_needed() {
    let folder = Folder::with_puzzle(DIE);
    for verb in ["solve", "min", "max", "mean", "sample"] {
        assert_eq!(folder.ways(&format!("{verb} p.py sides=0")).says("none").exits(1), "");
    }
    for (verb, output) in [("count", "0\n"), ("list", ""), ("tally", "")] {
        assert_eq!(folder.ways(&format!("{verb} p.py sides=0")).exits(0), output);
    }
}

#[test]
fn solve_says_how_many_there_are() {
    let folder = Folder::with_puzzle(DIE);
    let calls = [
        ("sides=1", 1, "unique"),
        ("sides=20", 20, "20 different"),
        ("sides=21", 20, "there are more"),
        ("sides=21 --all", 21, "21 different"),
        ("--limit 1", 1, "there are more"),
    ];
    for (arguments, lines, remark) in calls {
        assert_eq!(
            folder.ways(&format!("solve p.py {arguments}")).says(remark).exits(0).lines().count(),
            lines
        );
    }
}

#[test]
fn odds_say_what_they_assume() {
    let folder =
        Folder::with_puzzle("def p(top=3):\n    x = chance(range(3))\n    require(x < top)\n    return x");
    assert_eq!(folder.ways("tally p.py top=2").says("2/3").exits(0), "0\t1/2\n1\t1/2\n");
    assert_eq!(folder.ways("mean p.py top=2").says("2/3").exits(0), "1/2\n");
    assert_eq!(folder.ways("mean p.py").stderr, "");
}

#[test]
fn options_mix_with_parameters() {
    let folder = Folder::with_puzzle("def p(a=0, b=0):\n    return choose([(a, 1), (b, 2)])");
    assert_eq!(folder.ways("--threads 1 max p.py a=9 --by -1 b=5").exits(0), "(5, 2)\n");
    assert_eq!(folder.ways("max --by=0 p.py a=9 b=5").exits(0), "(9, 1)\n");
}

#[test]
fn mistaken_calls_are_status_2() {
    let calls = [
        ("", "Usage"),
        ("count", "needs a file"),
        ("count staircase --all", "--all"),
        ("solve staircase --by 1", "--by"),
        ("examples --seed 1", "--seed"),
        ("solve staircase --all --limit 3", "--limit"),
        ("list staircase --limit -1", "--limit"),
        ("count staircase --threads 0", "--threads"),
        ("count staircase --timeout soon", "seconds"),
        ("count staircase --memory 500", "500M"),
        ("count staircase n 4", "name=value"),
        ("run staircase n=4", "n=4"),
        ("run staircase:staircase", "whole file"),
        ("count stiarcase", "did you mean `staircase`"),
        ("examples pixmat", "did you mean `pixmit`"),
        ("examples stair", "did you mean `staircase`?"),
        ("examples dice", "did you mean `funny_dice`?"),
        ("count golomb", "did you mean `golomb_ruler`?"),
        ("minimum staircase", "did you mean `min`?"),
        ("maximum staircase", "did you mean `max`?"),
        ("maximun staircase", "did you mean `max`?"),
        ("Minimize staircase", "did you mean `min`?"),
        ("average staircase", "did you mean `mean`?"),
        ("avrage staircase", "did you mean `mean`?"),
        ("every staircase", "did you mean `list`?"),
        ("COUNT staircase", "did you mean `count`?"),
        ("count staircase --threads 1025", "from 1 to 1024"),
        ("count staircase --b-file", "needs a sweep"),
        ("tally staircase n=1..3 --b-file", "does not take `--b-file`"),
        ("count staircase n=1..3 --b-file --terms", "cannot be used with"),
        ("count pixmit sides=1..2 symbols=1..2 --b-file", "one sweep"),
        ("count .", "folder"),
        ("count staircase --first", "sweep"),
        ("count pixmit sides=1..2 symbols=1..", "only the first"),
        ("count pixmit sides=1..2 symbols=1..2 more=1..2", "only two"),
        ("count staircase --terms", "sweep"),
        ("count staircase n=1.. --guess", "with an end"),
        ("count staircase --show", "--show"),
        ("list staircase --verify", "--verify"),
        ("clues staircase n=1..2", "no sweep"),
        ("count staircase --watch", "needs a file"),
        ("completions", "bash"),
    ];
    for (arguments, words) in calls {
        assert_eq!(Folder::empty().ways(arguments).says(words).exits(2), "");
    }
}

#[test]
fn sweeps() {
    let folder = Folder::with_puzzle(DIE);
    assert_eq!(folder.ways("count p.py sides=-2..1").exits(0), "-2\t0\n-1\t0\n0\t0\n1\t1\n");
    assert_eq!(folder.ways("solve p.py sides=0..2").exits(0), "1\t1\n2\t1\n2\t2\n");
    assert_eq!(folder.ways("count p.py sides=-5.. --first").exits(0), "1\t1\n");
    assert_eq!(folder.ways("list p.py sides=-5.. --first").exits(0), "1\t1\n");
    assert_eq!(folder.ways("max p.py sides=-3..-1").says("none").exits(1), "");
    assert_eq!(folder.ways("count p.py sides=3..1").says("empty").exits(0), "");
    assert_eq!(folder.ways("count staircase n=1.. k=3..1").says("empty").exits(0), "");
}

#[test]
fn a_b_file_has_one_integer_for_each_index() {
    assert_eq!(Folder::empty().ways("count staircase n=2..4 --b-file").exits(0), "2 2\n3 16\n4 768\n");
    let terms = "[[], [-5], [2**70], [], [1], [1, 2], [0.5], ['a']]";
    let folder = Folder::with_puzzle(&format!("def p(n=0):\n    return choose({terms}[n])"));
    let start = "1 -5\n2 1180591620717411303424\n";
    assert_eq!(folder.ways("solve p.py n=0..3 --b-file").exits(0), start);
    assert_eq!(folder.ways("min p.py n=0..4 --b-file").says("no gap, and 3 has no way").exits(2), start);
    assert_eq!(folder.ways("solve p.py n=4..5 --b-file").says("n=5").exits(2), "4 1\n");
    for call in ["mean p.py n=5..5", "solve p.py n=5..5 --limit 1", "max p.py n=6..6", "max p.py n=7..7"] {
        assert_eq!(folder.ways(&format!("{call} --b-file")).says("one integer").exits(2), "");
    }
}

#[test]
fn help_is_about_its_topic() {
    let folder = Folder::empty();
    let solve = folder.ways("help solve").exits(0).to_owned();
    assert!(
        solve.contains("--limit N") && solve.contains("solve(f, ...)") && !solve.contains("--runs"),
        "{solve}"
    );
    let vocabulary = include_str!("../../../python/ways/__init__.py").split("__all__ = [").nth(1).unwrap();
    for word in vocabulary.split('#').next().unwrap().split('"').skip(1).step_by(2) {
        assert!(folder.ways(&format!("help {word}")).exits(0).contains(&format!("from ways import {word}")));
    }
    folder.ways("help chose").says("`choose`").exits(2);
}

#[test]
fn every_number_of_threads_in_the_help_is_taken() {
    assert!(Folder::empty().ways("help").exits(0).contains(&format!("1 to {}", ways::internal::MAX_THREADS)));
    assert_eq!(Folder::empty().ways("count queens n=7 --method brute --threads 1024").exits(0), "40\n");
}

#[test]
fn run_says_how_to_ask_about_a_puzzle_that_is_only_defined() {
    assert_eq!(Folder::with_puzzle(DIE).ways("run p.py").says("`ways solve p.py`").exits(0), "");
    Folder::with_puzzle(&format!("{DIE}\n@puzzle\n{ECHO}")).ways("run p.py").says("`ways solve p.py:die`");
    for script in ["print(1)", "import ways\nassert ways.count(die) == 6"] {
        assert_eq!(Folder::with_puzzle(&format!("{DIE}\n{script}")).ways("run p.py").stderr, "");
    }
}

#[test]
fn a_sweep_marks_every_line_of_a_result() {
    let folder = Folder::with_puzzle("def p(n=0):\n    return 'a\\nb'");
    let n = "18446744073709551616";
    assert_eq!(folder.ways(&format!("solve p.py n={n}..{n}")).exits(0), format!("{n}\ta\n{n}\tb\n"));
}

#[test]
fn an_error_keeps_the_finished_lines_of_a_sweep() {
    let folder = Folder::with_puzzle("def p(n=0):\n    return 6 // n");
    assert_eq!(folder.ways("solve p.py n=-2..2").says("n=0").exits(2), "-2\t-3\n-1\t-6\n");
}

#[test]
fn text_is_never_swept() {
    assert_eq!(
        Folder::with_puzzle(ECHO).ways("solve p.py text=1..3 value=1,2").exits(0),
        "(\"'1..3'\", (1, 2))\n"
    );
}

#[test]
fn files_may_be_utf16() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let source =
        "from ways import puzzle\r\n@puzzle\r\ndef p(text=None):\r\n    return text.split('\\n')\r\n";
    let folder = Folder::empty().with("p.py", utf16(source)).with("words", utf16("é\r\nb\rc"));
    assert_eq!(folder.ways("solve p.py text=@words").exits(0), "['é', 'b', 'c']\n");
}

#[cfg(unix)]
#[test]
fn paths_may_hold_colons() {
    let source = "from ways import puzzle\n@puzzle\ndef p():\n    return 7\n";
    let folder = Folder::empty().with("a:b/c:d.py", source).with("e:f", source);
    for target in ["a:b/c:d.py", "a:b/c:d.py:p", "e:f", "e:f:p"] {
        assert_eq!(folder.ways(&format!("solve {target}")).exits(0), "7\n");
    }
}

#[test]
fn imports_come_from_the_puzzles_folder_only() {
    let folder = Folder::empty().with("sub/a.py", "import near\nprint(near.X)").with("sub/near.py", "X = 1");
    let folder = folder.with("sub/b.py", "import far").with("far.py", "").with("near.py", "X = 2");
    assert_eq!(folder.ways("run sub/a.py").exits(0), "1\n");
    folder.ways("run sub/b.py").says("far").exits(2);
}

#[test]
fn print_is_output_only_under_run() {
    let folder = Folder::with_puzzle("def p():\n    print('inside')\nprint(__name__ == '__main__')");
    assert_eq!(folder.ways("run p.py").exits(0), "True\n");
    let counted = folder.ways("count p.py");
    assert_eq!((counted.exits(0), &*counted.stderr), ("1\n", "False\n"));
}

#[test]
fn control_characters_reach_a_file_but_no_report() {
    let folder = Folder::with_puzzle("def p(ok=True):\n    assert ok, '\\x1b[2J'\n    return '\\x1b[2J'");
    assert_eq!(folder.ways("solve p.py").exits(0), "\x1b[2J\n");
    folder.ways("solve p.py ok=False").says("AssertionError: \\x1b[2J").exits(2);
}

#[cfg(unix)]
#[test]
fn no_link_leads_an_import_out_of_the_folder() {
    let folder = Folder::empty().with("sub/a.py", "import near").with("far.py", "print('far')");
    let link = |to, from| std::os::unix::fs::symlink(to, folder.path().join(from)).unwrap();
    link("../far.py", "sub/near.py");
    assert_eq!(folder.ways("run sub/a.py").says("leads out of the puzzle's folder").exits(2), "");
    link("far.py", "near.py");
    link("sub/a.py", "a.py");
    assert_eq!(folder.ways("run a.py").exits(0), "far\n");
}

#[test]
fn pasted_text_is_named() {
    let pasted = [
        ("x = 1\u{200b}", "invisible character (U+200B)"),
        ("x = [1,\u{2003}2]", "typographic space"),
        ("if 1:\n\u{a0} x = 1", "no-break space"),
        ("print(“hi”)", "curly quote"),
        ("print（1)", "type `(`"),
        ("x = 2²", "`**2`"),
        ("print(1 &lt; 2)", "HTML"),
        ("```python\nx = 1", "Markdown"),
        (">>> x = 1", "prompt"),
        ("if 1:\n\tx = 1\n        y = 2", "mixes tabs and spaces"),
    ];
    for (source, cause) in pasted {
        Folder::empty().with("my puzzle.py", source).ways("run 'my puzzle.py'").says(cause).exits(2);
    }
}

#[test]
fn a_shard_says_that_it_is_a_part_and_gives_no_verdict() {
    let folder = Folder::with_puzzle("def p():\n    require(choose(range(100)) == 7)\n    return 7");
    let parts = [1, 2].map(|number| folder.ways(&format!("solve p.py --shard {number}/2")));
    let lines: String = parts.iter().map(|part| part.says("only a part").exits(0)).collect();
    assert_eq!(lines, "7\n");
    assert!(parts.iter().all(|part| !part.stderr.contains("unique") && !part.stderr.contains("no way")));
    for (call, cause) in [
        ("count pixmit --shard 1/2", "cannot be split"),
        ("mean p.py --shard 1/2", "does not take `--shard`"),
        ("count p.py --shard 1/2 --different", "cannot be used with"),
        ("count p.py --shard 0/2", "I from 1 to N"),
    ] {
        assert_eq!(folder.ways(call).says(cause).exits(2), "");
    }
}
