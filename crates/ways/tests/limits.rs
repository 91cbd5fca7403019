//! How the program ends when it cannot finish: at a limit, at a closed pipe, or on a full disk.

mod support;

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Stdio};

use support::Folder;

const ENDLESS_LIST: &str = "def p():\n    return choose(range(10**15)), 'end'";
const STUCK_FROM_1: &str = "def p(n=1):\n    while n:\n        n += 1";

fn start(folder: &Folder, arguments: &str, stdout: impl Into<Stdio>) -> Child {
    support::command(folder.path(), arguments).stdout(stdout).stderr(Stdio::piped()).spawn().unwrap()
}

/// Reads one line and closes the pipe, as `| head -1` does.
fn first_line(child: &mut Child) -> String {
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap()
}

fn status_and_stderr(mut child: Child) -> (i32, String) {
    let stderr = child.stderr.take().unwrap();
    (support::wait(child), io::read_to_string(stderr).unwrap())
}

#[test]
fn a_timeout_prints_no_answer() {
    let folder = Folder::with_puzzle(STUCK_FROM_1);
    for verb in ["count", "solve", "tally"] {
        assert_eq!(
            folder.ways(&format!("{verb} p.py --timeout 0.2")).says("time limit of 0.2 s").exits(3),
            ""
        );
    }
}

#[test]
fn a_timeout_cuts_no_line() {
    let outcome = Folder::with_puzzle(ENDLESS_LIST).ways("list p.py --timeout 0.5");
    let output = outcome.exits(3);
    assert!(
        output.ends_with('\n')
            && output.lines().all(|line| line.starts_with('(') && line.ends_with("'end')"))
    );
}

#[test]
fn memory_is_limited() {
    let growing = "def p():\n    xs = []\n    while len(xs) >= 0:\n        xs.append([len(xs)] * 100)";
    let outcome = Folder::with_puzzle(growing).ways("count p.py --memory 60M --timeout 60");
    assert_eq!(outcome.says("MemoryError").exits(3), "");
}

#[test]
fn more_draws_than_fit_are_refused_at_once() {
    let outcome = Folder::with_puzzle(ENDLESS_LIST).ways(&format!("sample p.py --limit {}", usize::MAX));
    assert_eq!(outcome.says("would not fit").exits(3), "");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with_puzzle(ENDLESS_LIST);
    for arguments in ["list p.py", "list p.py --json", "count pixmit sides=1 symbols=1.."] {
        let mut child = start(&folder, &format!("{arguments} --timeout 60"), Stdio::piped());
        assert!(!first_line(&mut child).is_empty());
        assert_eq!(status_and_stderr(child), (0, String::new()), "{arguments}");
    }
}

#[test]
fn a_sweep_writes_each_line_when_it_is_finished() {
    let folder = Folder::with_puzzle(STUCK_FROM_1);
    let mut child = start(&folder, "count p.py n=0.. --timeout 60", Stdio::piped());
    let line = first_line(&mut child);
    child.kill().unwrap();
    assert_eq!(line, "0\t1");
    assert_ne!(child.wait().unwrap().code(), Some(3), "the line came only at the timeout");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::with_puzzle(ENDLESS_LIST);
    for arguments in ["examples", "count staircase", "list p.py"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let (status, stderr) = status_and_stderr(start(&folder, arguments, full));
        assert!(status == 2 && stderr.contains("cannot write to standard output"), "{status}: {stderr}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_a_limit() {
    let folder = Folder::empty().with("p.py", "print('before')\nx = [[0] * 10**7 for _ in range(100)]");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -v 600000 && exec \"$0\" run p.py --memory 9G", env!("CARGO_BIN_EXE_ways")]);
    let ended = shell.current_dir(folder.path()).output().unwrap();
    assert_eq!((ended.status.code(), &ended.stdout[..]), (Some(3), &b"before\n"[..]), "{ended:?}");
    assert!(String::from_utf8_lossy(&ended.stderr).contains("no more memory"), "{ended:?}");
}

#[test]
fn a_limit_stops_one_long_operation() {
    let operations = [
        ("x = 3 ** 10**9", "TimeoutError", "--timeout 0.2 --memory 4G"),
        ("import math\nx = math.factorial(10**8)", "TimeoutError", "--timeout 0.2 --memory 4G"),
        ("x = [1]\nfor _ in range(60): x = [x, x]\nprint(x)", "MemoryError", "--memory 40M"),
        ("x = ('a' * 10**6).replace('a', 'b' * 10**6)", "MemoryError", "--memory 40M"),
    ];
    for (source, name, limits) in operations {
        let outcome = Folder::empty().with("p.py", source).ways(&format!("run p.py {limits}"));
        assert_eq!(outcome.says(name).exits(3), "");
    }
}

/// The figures are those of docs/limits.md.
#[test]
fn each_bound_is_kept_and_refused_beyond() {
    type Source = fn(usize) -> String;
    let bounds: [(Source, usize, usize, &str); _] = [
        (
            |n| format!("x = {}{}\n#{}", "(".repeat(n), ")".repeat(n), " ".repeat(20_000)),
            200,
            201,
            "brackets",
        ),
        (|n| format!("x = 1\ny = x{}", "+x".repeat(n)), 1900, 2100, "too deeply"),
        (|n| format!("def f(n): return n and f(n - 1)\nf({n})"), 99_000, 101_000, "RecursionError"),
        (|n| format!("x = ()\nfor _ in range({n}): x = (x,)\nrepr(x)"), 9900, 10_100, "RecursionError"),
        (
            |n| format!("from ways import count\ndef f(n): return n and count(f, n - 1)\nf({n})"),
            990,
            1010,
            "nested",
        ),
        (|n| "#".repeat(n), 16 << 20, (16 << 20) + 1, "16 MB"),
    ];
    for (source, within, beyond, words) in bounds {
        Folder::empty().with("p.py", source(within)).ways("run p.py").exits(0);
        Folder::empty().with("p.py", source(beyond)).ways("run p.py").says(words).exits(2);
    }
}
