//! Turns the engine's errors into the exceptions of `ways._errors`.

use pyo3::prelude::*;
use ways::{Error, Span};

/// `is_users` tells the user's own lines from those that the package wrote around them.
pub fn raise(py: Python<'_>, mut error: Error, is_users: impl Fn(&Span) -> bool) -> PyErr {
    let is_limit = matches!(error, Error::Limit(_));
    let (Error::Puzzle(diagnostic) | Error::Limit(diagnostic)) = &mut error;
    diagnostic.labels.retain(|label| is_users(&label.span));
    diagnostic.calls.retain(&is_users);
    diagnostic.picks.retain(|pick| is_users(&pick.span));

    if let Some(help) = &mut diagnostic.help {
        *help =
            help.replace("add `--estimate`", "use `--estimate`").replace("`--estimate`", "`ways.estimate()`");
        *help = help.replace("`--runs`", "`runs`");
    }

    let place = diagnostic.labels.first().map(|label| (label.span.file.name.clone(), label.span.line()));
    let (name, message) = (diagnostic.name, std::mem::take(&mut diagnostic.message));
    let report = ways::report(&error);
    // The first line only repeats the name.
    let details = report.split_once('\n').map_or("", |(_, rest)| rest);
    exception(py, name, is_limit, &format!("{message}\n{details}"), place)
}

pub fn exception(
    py: Python<'_>,
    name: &str,
    is_limit: bool,
    text: &str,
    place: Option<(String, usize)>,
) -> PyErr {
    let (file, line) = place.unzip();
    let made = py
        .import("ways._errors")
        .and_then(|errors| errors.call_method1("make", (name, is_limit, text.trim_end(), file, line)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}
