//! Makes Python objects of what is answered about a game.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use ways::{Choice, Situation, Worth};

use crate::values::{self, Object};

pub fn worth<'py>(py: Python<'py>, worth: &Worth) -> PyResult<Object<'py>> {
    match worth {
        Worth::Finite(number) => values::fraction(py, number),
        Worth::Infinite => f64::INFINITY.into_bound_py_any(py),
        Worth::NegativeInfinite => f64::NEG_INFINITY.into_bound_py_any(py),
    }
}

/// The fields of `ways._strategy.Situation`.
pub fn situation<'py>(it: &Situation, rebuild: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, variables) = (rebuild.py(), PyDict::new(rebuild.py()));
    for local in &it.variables {
        variables.set_item(&local.name, values::result(&local.value, rebuild)?)?;
    }
    let pair = |choice: &Choice| Ok((values::result(&choice.option, rebuild)?, worth(py, &choice.worth)?));
    let others = it.others.iter().map(pair).collect::<PyResult<Vec<_>>>()?;
    let (option, worth) = pair(&it.taken)?;
    (it.line, variables, option, worth, it.total.clone(), others).into_bound_py_any(py)
}
