//! Carries formulas to Python and back, as their two lists of coefficients.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use ways::{Domain, Formula, Integer, Rational};

use crate::values::{self, Object};

/// The fields of `ways._formulas.Formula`.
pub fn formula<'py>(
    py: Python<'py>,
    formula: &Formula,
    letter: &str,
    domain: &Domain,
) -> PyResult<Object<'py>> {
    let list = |coefficients: &[Integer]| {
        coefficients.iter().map(|it| values::integer(py, it)).collect::<PyResult<Vec<_>>>()
    };
    let conditions = domain.conditions().map(list).collect::<PyResult<Vec<_>>>()?;
    (letter, list(formula.numerator())?, list(formula.denominator())?, conditions, formula.text(letter))
        .into_bound_py_any(py)
}

/// Where a polynomial is 0 and no condition is negative, from 0 to 1. Coefficients come in hexadecimal.
#[pyfunction]
pub fn roots(
    py: Python<'_>,
    polynomial: Vec<String>,
    conditions: Vec<Vec<String>>,
) -> PyResult<Vec<Object<'_>>> {
    let read = |coefficients: &Vec<String>| {
        let all: Result<Vec<_>, _> = coefficients.iter().map(|it| Integer::from_str_radix(it, 16)).collect();
        all.map(|all| Formula::from_parts(all, vec![Integer::ONE]))
            .map_err(|why| PyValueError::new_err(why.to_string()))
    };
    let (gap, mut domain) = (read(&polynomial)?, Domain::default());
    conditions.iter().try_for_each(|condition| read(condition).map(|it| domain.require(&it)))?;
    let roots = py.detach(|| domain.solve(&gap, &Rational::ZERO));
    let roots = roots.ok_or_else(|| PyValueError::new_err("the formula has that value everywhere"))?;
    let root = |root: &ways::Real| match root.as_fraction() {
        Some(exact) => values::fraction(py, exact),
        None => root.near().to_f64().value().into_bound_py_any(py),
    };
    roots.iter().map(root).collect()
}
