//! `ways._engine`, the native half of the Python package. Internal to `ways`: nothing here is a stable API.
//!
//! The Python half, in `python/ways`, writes a function and all that it uses as source files. A [`task`] asks a
//! question about those on a thread of its own, and [`values`] turns the answer into Python objects.

mod errors;
mod helpers;
mod question;
mod task;
mod values;

use std::ffi::OsString;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: ways::Allocator = ways::Allocator;

/// Acts as the `ways` program, and ends the process.
#[pyfunction]
fn command_line(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) {
    py.detach(|| ways::command_line(&launcher, &arguments))
}

/// Never leaves half a file in place of an old one.
#[pyfunction]
fn save(path: std::path::PathBuf, document: &str) -> std::io::Result<()> {
    ways_pictures::save(&path, document)
}

#[pymodule]
fn _engine(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("MODULES", ways::internal::MODULES)?;
    module.add_function(wrap_pyfunction!(save, module)?)?;
    module.add_class::<task::Task>()?;
    module.add_function(wrap_pyfunction!(command_line, module)?)?;
    module.add_function(wrap_pyfunction!(helpers::call_helper, module)?)
}
