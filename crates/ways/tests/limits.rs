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
    let growing = "def p():\n    xs = []\n    while True:\n        xs.append([len(xs)] * 100)";
    let outcome = Folder::with_puzzle(growing).ways("count p.py --memory 60M --timeout 60");
    assert_eq!(outcome.says("MemoryError").exits(3), "");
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
