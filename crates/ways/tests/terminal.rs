//! What a person sees and does at a terminal: layouts, colour, the progress line, Ctrl-C and `--watch`.
#![cfg(unix)]

mod support;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use support::Folder;

const STUCK_FROM_3: &str = "def p(n=0, k=0):\n    while n >= 3:\n        n += 1";

/// The program, with standard output and standard error on a pseudo-terminal.
struct Session {
    child: Child,
    screen: File,
    seen: Vec<u8>,
}

impl Session {
    fn start(folder: &Folder, arguments: &str, adjust: fn(&mut Command) -> &mut Command) -> Session {
        let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
        let name = pty::ptsname(&screen, Vec::new()).unwrap();
        let open = || File::options().write(true).open(OsStr::from_bytes(name.as_bytes())).unwrap();
        let mut command = support::command(folder.path(), &format!("{arguments} --timeout 100"));
        let child = adjust(command.env("TERM", "xterm").stdout(open()).stderr(open())).spawn().unwrap();
        Session { child, screen: screen.into(), seen: Vec::new() }
    }

    /// False once the program has ended.
    fn read(&mut self) -> bool {
        let mut piece = [0; 4096];
        let length = self.screen.read(&mut piece).unwrap_or(0);
        self.seen.extend(&piece[..length]);
        length > 0
    }

    fn wait_for(&mut self, words: &str) {
        while !String::from_utf8_lossy(&self.seen).contains(words) {
            assert!(self.read(), "no `{words}` in {}", String::from_utf8_lossy(&self.seen));
        }
    }

    fn interrupt(self) -> (i32, String) {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        self.finish()
    }

    /// The status, and what is left on the screen.
    fn finish(mut self) -> (i32, String) {
        while self.read() {}
        let text = String::from_utf8(self.seen).unwrap();
        let lines = text.split("\r\n").filter_map(|line| line.rsplit("\r\x1b[K").next());
        (support::wait(self.child), lines.collect::<Vec<_>>().join("\n"))
    }
}

fn screen(folder: &Folder, arguments: &str) -> String {
    Session::start(folder, arguments, |command| command).finish().1
}

#[test]
fn layouts() {
    let source = "from ways import chance, choose, puzzle, require
def grid(): return [[choose([1, 100]), -2, 3], [40, 5, 6], [7]]
def scored(): return 12, [['漢', 'b', 'c'], ['d', 'e', 'f']]
def maze(): return ['#.#', '...', '#.#']
def route(): return [(0, 0), (0, 1), (1, 1)]
def dice(): return chance(range(1, 4)) + chance(range(1, 4)) * 4
def words(): return choose(['a' * 30, 'b', 'b'])
def subsets(n=0, k=0): require(sum(choose([0, 1]) for _ in range(n)) == k)
def shown():
    board = [[1, 2, 3], [4, 5, 16]]
    name = 'x'
    return 1
";
    let folder = Folder::empty().with("p.py", source);
    let calls = [
        "solve p.py:grid",
        "solve p.py:scored",
        "list p.py:maze",
        "solve p.py:route",
        "tally p.py:dice",
        "mean p.py:dice",
        "tally p.py:words",
        "count staircase n=5..7",
        "count p.py:subsets n=0..5 k=0..n",
        "solve p.py:shown --show",
        "clues staircase",
    ];
    insta::assert_snapshot!(calls.map(|call| format!("$ ways {call}\n{}", screen(&folder, call))).join("\n"));
}

#[test]
fn what_is_nearly_certain_does_not_look_certain() {
    let folder = Folder::with_puzzle("def p():\n    return chance([0, 1], [1, 10**20])");
    assert!(screen(&folder, "tally p.py").contains(">99.99%"));
}

#[test]
fn colour_respects_no_color() {
    let folder = Folder::with_puzzle("def p():\n    return 2**70");
    let plain = screen(&folder, "solve p.py");
    assert_eq!(plain, "1180591620717411303424  (22 digits)\nunique: there is no other result\n");
    let coloured = Session::start(&folder, "solve p.py", |command| command.env_remove("NO_COLOR")).finish().1;
    assert!(coloured.contains("\x1b["));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}

#[test]
fn the_puzzles_text_never_commands_the_terminal() {
    let source = "def p(n=0, k=0):
    text = '\\x1b[2J'
    require(n < 9 or '\x1b[2J' == '')
    return [text, [[text] * 3] * 2, [text] * 3][n]
print('\\x1b[2J')";
    let folder = Folder::with_puzzle(source);
    let calls =
        ["solve n=0..2 --show", "tally", "list n=1", "min n=0..1 k=0..1", "solve n=9", "clues", "run"];
    for call in calls {
        let call = format!("{call} ").replacen(' ', " p.py ", 1);
        let (_, text) = Session::start(&folder, &call, |command| command.env_remove("NO_COLOR")).finish();
        assert!(text.matches("\\x1b[2J").count() > usize::from(call != "run p.py "), "{call}: {text}");
        assert!(!text.contains("\x1b[2J"), "{call}: {text}");
    }
}

#[test]
fn ctrl_c_says_how_far_it_got_and_keeps_the_finished_lines() {
    let folder = Folder::with_puzzle(STUCK_FROM_3);
    let calls = [("n=1..", "  n  count\n  1  1\n  2  1\n"), ("n=2.. k=0..1", "n\\k  0  1\n  2  1  1\n")];
    for (sweep, finished) in calls {
        let mut session = Session::start(&folder, &format!("count p.py {sweep}"), |command| command);
        session.wait_for("s, at n=3");
        let (status, text) = session.interrupt();
        assert_eq!(status, 130);
        assert!(text.starts_with(&format!("{finished}error: KeyboardInterrupt: stopped after")), "{text}");
        assert!(text.contains("at n=3"), "{text}");
    }
}

#[test]
fn watch_answers_each_save_and_ends_the_work_under_way() {
    let folder =
        Folder::with_puzzle("def p():\n    return near.X\nimport near").with("near.py", "X = 'first'");
    let save = |text: &str| fs::write(folder.path().join("near.py"), text).unwrap();
    let mut session = Session::start(&folder, "solve p.py --watch", |command| command);
    session.wait_for("first");
    save("print('endless')\nwhile True: pass");
    session.wait_for("endless");
    save("X = 'the third'");
    session.wait_for("the third");
    let (status, text) = session.interrupt();
    assert!(status == 130 && !text.contains("TimeoutError"), "{status}: {text}");
}

#[test]
fn completions_offer_the_options_that_suit_the_verb() {
    for shell in ["bash", "zsh", "elvish", "powershell"] {
        assert!(Folder::empty().ways(&format!("completions {shell}")).exits(0).contains("--different"));
    }
    let fish = Folder::empty().ways("completions fish");
    let offers: Vec<_> = fish.exits(0).lines().filter(|line| line.contains("-l different")).collect();
    assert!(matches!(offers[..], [only] if only.contains("subcommand count")), "{offers:?}");
}

#[test]
fn the_best_so_far_is_in_the_progress_line_and_stays_after_ctrl_c() {
    let source =
        "def p():\n    x = n = choose([4, 9, 0])\n    while x == 0 and n >= 0:\n        n += 1\n    return x";
    let folder = Folder::with_puzzle(source);
    let mut session = Session::start(&folder, "max p.py", |command| command);
    session.wait_for("best so far: 9");
    let (status, screen) = session.interrupt();
    assert!(status == 130 && screen.contains("the greatest result so far:\n  9\n"), "{status}: {screen}");
}
