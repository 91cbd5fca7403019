//! Answers a question on a thread of its own, while Python's thread watches the limits and Ctrl-C.
//!
//! The watcher never waits for the other thread to end, so even one huge power cannot hold up an interrupt.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};
use std::{panic, thread};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PySystemError, PyValueError};
use pyo3::prelude::*;
use ways::internal::Progress;
use ways::{Canceller, Count, Error, Integer, STACK_SIZE, Settings};

use crate::errors;
use crate::question::{Answer, Options, Program, Question};
use crate::values::{self, Object};

const POLL: Duration = Duration::from_millis(10);

enum Message {
    Answer(Answer),
    Error(Error),
    Panic(String),
}

/// An iterator over the parts of an answer. Only `list` has more than one.
#[pyclass(module = "ways._engine")]
pub struct Task {
    question: Arc<Question>,
    /// Gone once the task has been stopped, which also frees a sender that waits.
    messages: Mutex<Option<Receiver<Message>>>,
    canceller: Canceller,
    progress: Arc<Progress>,
    rebuild: Py<PyAny>,
    timeout: Option<f64>,
    /// Time that the caller spends between two parts does not count.
    waited: Duration,
    memory: usize,
    /// How much the process has grown during the waits.
    grown: isize,
}

#[pymethods]
impl Task {
    #[new]
    fn new(program: Program, verb: String, options: Options, rebuild: Py<PyAny>) -> PyResult<Task> {
        let settings = settings(&options)?;
        let (canceller, memory, timeout) = (settings.canceller.clone(), settings.memory, options.timeout);
        let progress = settings.progress.clone();
        let (question, (sender, receiver)) =
            (Arc::new(Question::new(program, verb, options)), mpsc::sync_channel(1));
        let asked = question.clone();
        thread::Builder::new().name("ways".into()).stack_size(STACK_SIZE).spawn(move || {
            let send = |answer| match sender.send(Message::Answer(answer)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            };
            let _ = match panic::catch_unwind(panic::AssertUnwindSafe(|| asked.answer(settings, &send))) {
                Ok(Ok(())) => return,
                Ok(Err(error)) => sender.send(Message::Error(error)),
                Err(cause) => sender.send(Message::Panic(panic_text(&*cause))),
            };
        })?;
        let messages = Mutex::new(Some(receiver));
        Ok(Task {
            question,
            messages,
            canceller,
            progress,
            rebuild,
            timeout,
            waited: Duration::ZERO,
            memory,
            grown: 0,
        })
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        let part = match self.wait(py) {
            Ok(None) => Ok(None),
            Ok(Some(Message::Answer(answer))) => to_python(&answer, self.rebuild.bind(py)).map(Some),
            Ok(Some(Message::Error(error))) => {
                Err(errors::raise(py, error, |span| self.question.is_users(span)))
            }
            Ok(Some(Message::Panic(cause))) => Err(PySystemError::new_err(format!(
                "this is a bug in ways: {cause}; please report it, with the puzzle"
            ))),
            Err(stop) => Err(stop),
        };
        part.inspect_err(|_| self.close())
    }

    fn close(&mut self) {
        self.canceller.cancel();
        self.messages = Mutex::new(None);
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.close();
    }
}

impl Task {
    fn wait(&mut self, py: Python<'_>) -> PyResult<Option<Message>> {
        let reached = |name, what: String| {
            let help = "raise it with `ways.using`, or see what `ways.explain` says";
            let text = format!("the {what} was reached{}\n  = help: {help}", self.progress.note_on_growth());
            Err(errors::exception(py, name, true, &text, None))
        };
        loop {
            let (began, size) = (Instant::now(), resident_bytes());
            let received = py.detach(|| match self.messages.lock().as_deref() {
                Ok(Some(receiver)) => receiver.recv_timeout(POLL),
                _ => Err(RecvTimeoutError::Disconnected),
            });
            self.waited += began.elapsed();
            self.grown += resident_bytes() - size;
            py.check_signals()?;
            if let Some(timeout) = self.timeout.filter(|&timeout| self.waited.as_secs_f64() > timeout) {
                return reached("TimeoutError", format!("time limit of {timeout} s"));
            }
            match received {
                Ok(message) => return Ok(Some(message)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) if self.grown > self.memory as isize => {
                    return reached("MemoryError", format!("memory limit of {} MB", self.memory >> 20));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

fn resident_bytes() -> isize {
    memory_stats::memory_stats().map_or(0, |used| used.physical_mem as isize)
}

pub fn default_memory() -> usize {
    static BYTES: LazyLock<usize> = LazyLock::new(ways::internal::default_memory);
    *BYTES
}

fn panic_text(cause: &dyn std::any::Any) -> String {
    let text = cause.downcast_ref::<String>().map(String::as_str).or_else(|| cause.downcast_ref().copied());
    text.unwrap_or("a panic").to_owned()
}

fn settings(options: &Options) -> PyResult<Settings> {
    fn read<T, E: ToString>(
        name: &str,
        text: &Option<String>,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let invalid = |text, why: E| PyValueError::new_err(format!("{name}={text:?}: {}", why.to_string()));
        text.as_ref().map(|text| parse(text).map_err(|why| invalid(text, why))).transpose()
    }
    Ok(Settings {
        method: read("method", &options.method, str::parse)?,
        shard: read("shard", &options.shard, str::parse)?,
        memory: read("memory", &options.memory, ways::internal::parse_size)?.unwrap_or_else(default_memory),
        threads: options.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get)),
        wants_data: true,
        ..Settings::default()
    })
}

/// An infinite count is `None`. A tally is a list of pairs, since its results may not be hashable.
fn to_python<'py>(answer: &Answer, rebuild: &Object<'py>) -> PyResult<Object<'py>> {
    let py = rebuild.py();
    let result = |shown| values::result(shown, rebuild);
    match answer {
        Answer::Count(Count::Finite(ways)) => values::integer(py, &Integer::from(ways.clone())),
        Answer::Count(Count::Infinite) | Answer::Mean(None) => Ok(py.None().into_bound(py)),
        Answer::Mean(Some(mean)) => values::fraction(py, mean),
        Answer::Results(all) => all.iter().map(result).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py),
        Answer::Tally(odds) => {
            let rows = odds.answer.iter().map(|(shown, weight)| {
                let weight = match odds.survival {
                    Some(_) => values::fraction(py, weight),
                    None => values::integer(py, weight.numerator()),
                };
                Ok((result(shown)?, weight?))
            });
            rows.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Answer::Picture(documents) => documents.clone().into_bound_py_any(py),
        Answer::Text(text) => text.into_bound_py_any(py),
    }
}
