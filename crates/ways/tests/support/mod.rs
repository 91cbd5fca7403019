//! Runs the built program as a user would, and reads the `# case` lines of `tests/puzzles`.

// Each test program uses its own part of this.
#![allow(dead_code)]

pub mod case;
pub mod page;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// No benchmark: wide for the right method on a busy machine, and hopeless for the wrong one.
const TIME_LIMIT: Duration = Duration::from_secs(120);

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Standard output, after a check of the exit status.
    #[track_caller]
    pub fn exits(&self, status: i32) -> &str {
        assert_eq!(self.status, status, "{self:#?}");
        &self.stdout
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Outcome {
        assert!(self.stderr.contains(words), "expected `{words}` on standard error: {self:#?}");
        self
    }
}

/// `arguments` are split as a shell would split them.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ways"));
    command.args(shlex::split(arguments).expect("quotes are closed"));
    command.current_dir(folder).env("NO_COLOR", "1").stdin(Stdio::null());
    command
}

pub fn run(folder: &Path, arguments: &str) -> Outcome {
    let capture = TempDir::new().unwrap();
    let create = |name| File::create(capture.path().join(name)).unwrap();
    let read = |name| fs::read_to_string(capture.path().join(name)).unwrap();
    let status =
        wait(command(folder, arguments).stdout(create("out")).stderr(create("err")).spawn().unwrap());
    Outcome { status, stdout: read("out"), stderr: read("err") }
}

/// The exit status. A hang or a crash fails the test.
pub fn wait(mut child: Child) -> i32 {
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < TIME_LIMIT {
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    let status = child.wait().unwrap();
    status.code().unwrap_or_else(|| panic!("no answer after {:.0?}: {status}", start.elapsed()))
}

/// A temporary folder to run the program in.
pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// With a file `p.py`. The imports and `@puzzle` are added, and `definition` starts on line 4.
    pub fn with_puzzle(definition: &str) -> Folder {
        let header = "from ways import chance, choose, puzzle, require\n\n@puzzle";
        Folder::empty().with("p.py", format!("{header}\n{definition}\n"))
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Folder {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn ways(&self, arguments: &str) -> Outcome {
        run(self.path(), arguments)
    }
}
