//! Standard output, standard error and the exit, all behind one lock.
//!
//! The work may be stopped at any moment by a limit. Whoever ends the process takes the lock and keeps it,
//! so text that is handed over in one piece is written whole or not at all, and there is only one ending.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{process, thread};

use ways_engine::Error;

use crate::{failure, json, report};

const BUFFER_SIZE: usize = 64 << 10;

#[derive(Clone, Copy)]
pub enum Status {
    Answered = 0,
    NoWay = 1,
    Mistake = 2,
    Limit = 3,
}

/// The last things that the program writes.
pub struct Ending {
    pub status: Status,
    pub output: String,
    /// For standard error.
    pub remark: Option<String>,
    pub error: Option<Error>,
}

impl Ending {
    pub fn answered(output: String) -> Ending {
        Ending { status: Status::Answered, output, remark: None, error: None }
    }

    pub fn misused(usage: String) -> Ending {
        Ending { status: Status::Mistake, output: String::new(), remark: Some(usage), error: None }
    }
}

impl From<Error> for Ending {
    fn from(error: Error) -> Ending {
        let status = if matches!(error, Error::Limit(_)) { Status::Limit } else { Status::Mistake };
        Ending { status, output: String::new(), remark: None, error: Some(error) }
    }
}

struct Console {
    buffer: String,
    is_terminal: bool,
    errors_as_json: bool,
    /// The JSON document of a sweep, which every ending must close.
    sweep: Option<json::SweepDocument>,
}

static CONSOLE: LazyLock<Mutex<Console>> = LazyLock::new(|| {
    let is_terminal = io::stdout().is_terminal();
    Mutex::new(Console { buffer: String::new(), is_terminal, errors_as_json: false, sweep: None })
});

/// The lock is not fair, so a busy writer has to stand back for an ending.
static IS_ENDING: AtomicBool = AtomicBool::new(false);

fn lock() -> MutexGuard<'static, Console> {
    while IS_ENDING.load(Ordering::Relaxed) {
        thread::park();
    }
    CONSOLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Console {
    fn push(&mut self, text: &str) {
        self.buffer.push_str(&if self.is_terminal { escape_controls(text) } else { text.into() });
    }

    /// Ends the process if standard output takes no more.
    fn flush(&mut self) {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(self.buffer.as_bytes()).and_then(|()| stdout.flush()) {
            Ok(()) => self.buffer.clear(),
            // The reader has all that it wants, as with `| head`.
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => process::exit(Status::Answered as i32),
            Err(cause) => {
                let message = format!("cannot write to standard output: {cause}");
                write_report(&report::render(&failure::diagnostic("OSError", message)));
                process::exit(Status::Mistake as i32)
            }
        }
    }
}

/// Writes to standard output, which is buffered unless it is a terminal.
pub fn write(text: &str) {
    let mut console = lock();
    console.push(text);
    if console.is_terminal || console.buffer.len() >= BUFFER_SIZE {
        console.flush();
    }
}

pub fn flush() {
    lock().flush();
}

/// Writes to standard error, after all the output so far.
pub fn write_aside(text: &str) {
    let mut console = lock();
    console.flush();
    to_standard_error(text);
}

fn to_standard_error(text: &str) {
    let mut stderr = io::stderr().lock();
    let text = if stderr.is_terminal() { escape_controls(text) } else { text.into() };
    // There is nowhere left to report a failure here.
    let _ = stderr.write_all(text.as_bytes());
}

/// Keeps the colours only where they are wanted.
fn write_report(report: &str) {
    let _ = writeln!(anstream::stderr(), "{report}");
}

pub fn write_errors_as_json() {
    lock().errors_as_json = true;
}

pub fn open_json_sweep() {
    let console = &mut *lock();
    console.sweep = Some(json::SweepDocument::open(&mut console.buffer));
}

pub fn write_to_json_sweep(entry: &str) {
    let console = &mut *lock();
    if let Some(sweep) = &mut console.sweep {
        sweep.add(entry, &mut console.buffer);
    }
}

pub fn end(ending: Ending) -> ! {
    let diagnostic = ending.error.as_ref().map(|(Error::Puzzle(it) | Error::Limit(it))| &**it);
    // Rendered first, because a panic under the lock could not be reported.
    let (report, error) = diagnostic.map(|it| (report::render(it), json::error(it))).unzip();
    IS_ENDING.store(true, Ordering::Relaxed);
    let mut console = CONSOLE.lock().unwrap_or_else(PoisonError::into_inner);
    console.push(&ending.output);
    match (console.sweep.take(), error) {
        (Some(sweep), error) => sweep.close(error, &mut console.buffer),
        (None, Some(error)) if console.errors_as_json => console.push(&json::error_line(error)),
        (None, _) => {}
    }
    console.flush();
    if let Some(remark) = &ending.remark {
        to_standard_error(&format!("{}\n", remark.trim_end()));
    }
    if let Some(report) = report {
        write_report(&report);
    }
    process::exit(ending.status as i32)
}

/// Spells out the characters that would command a terminal. Line ends and tabs stay.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    let commands = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(commands) {
        return text.into();
    }
    text.chars().map(|c| if commands(c) { format!("\\x{:02x}", c as u32) } else { c.to_string() }).collect()
}
