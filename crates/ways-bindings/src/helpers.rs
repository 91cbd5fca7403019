//! Calls a helper such as `is_prime` on plain data, with no program to compile, so that a loop can afford it.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBool, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple};
use std::sync::{Mutex, PoisonError};
use ways::{Integer, Shown};
use ways_runtime::library::{Native, find};
use ways_runtime::{Fault, Heap, Kind, Value, iterate};

use crate::values::{self, Object};
use crate::{errors, memory};

const DEEPEST: u32 = 32;
const MODEST_BYTES: usize = 32 << 20;

/// Gives `NotImplemented` if the arguments are not plain, if the helper needs the interpreter, or if it needs much
/// memory and `is_modest`.
#[pyfunction]
pub fn call_helper<'py>(
    name: &str,
    arguments: Vec<Object<'py>>,
    is_modest: bool,
    py: Python<'py>,
) -> PyResult<Object<'py>> {
    let most_bytes = if is_modest { MODEST_BYTES } else { memory::default_memory() };
    let mut heap = Heap::new(most_bytes, Default::default());
    let arguments: Option<Vec<_>> = arguments.iter().map(|object| plain(&mut heap, object, 0)).collect();
    // An iterator goes on using the heap.
    let has_room = heap.bytes_used() < most_bytes / 8;
    let Some((helper, arguments)) = find("ways", name).zip(arguments).filter(|_| has_room) else {
        return Ok(py.NotImplemented().into_bound(py));
    };
    match Native::of(helper).call(&mut heap, &arguments) {
        Ok(iterator) if iterator.is(Kind::Iterator) => {
            Items { heap: Mutex::new(heap), iterator }.into_bound_py_any(py)
        }
        Ok(value) if value.is(Kind::Range) => py.import("builtins")?.call_method1("range", {
            let bounds = heap.payload(value).iter().map(|&bound| object(py, &heap, bound));
            PyTuple::new(py, bounds.collect::<PyResult<Vec<_>>>()?)?
        }),
        Ok(value) => object(py, &heap, value),
        // The interpreter also words the errors.
        Err(_) => Ok(py.NotImplemented().into_bound(py)),
    }
}

/// What `subsets` and its like give.
#[pyclass(module = "ways._engine")]
struct Items {
    /// Never locked: Python only asks that it could be shared.
    heap: Mutex<Heap>,
    iterator: Value,
}

#[pymethods]
impl Items {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        let heap = self.heap.get_mut().unwrap_or_else(PoisonError::into_inner);
        if heap.wants_collection() {
            heap.collect(&mut [std::slice::from_mut(&mut self.iterator)]);
        }
        // `list(partitions(1000))` runs no Python, which would otherwise notice a Ctrl-C.
        py.check_signals()?;
        let item = iterate::next(heap, self.iterator).map_err(|fault| too_large(py, fault))?;
        item.map(|item| object(py, heap, item)).transpose()
    }
}

fn too_large(py: Python<'_>, _: Fault) -> PyErr {
    errors::exception(py, "MemoryError", true, "this value is too large", None)
}

fn object<'py>(py: Python<'py>, heap: &Heap, value: Value) -> PyResult<Object<'py>> {
    let shown = Shown::structure(heap, value).map_err(|fault| too_large(py, fault))?;
    values::result(&shown, py.None().bind(py))
}

fn plain(heap: &mut Heap, object: &Object<'_>, depth: u32) -> Option<Value> {
    let items = |heap: &mut Heap| -> Option<Vec<Value>> {
        let items = object.try_iter().ok().filter(|_| depth < DEEPEST)?;
        items.map(|item| plain(heap, &item.ok()?, depth + 1)).collect()
    };
    if object.is_exact_instance_of::<PyInt>() {
        object
            .extract()
            .map(|small| heap.int(small))
            .or_else(|_| Ok::<_, PyErr>(heap.integer(&large(object)?)))
            .ok()
    } else if object.is_none() {
        Some(Value::NONE)
    } else if object.is_exact_instance_of::<PyBool>() {
        object.extract().ok().map(Value::bool)
    } else if object.is_exact_instance_of::<PyFloat>() {
        object.extract().ok().map(|x| heap.float(x))
    } else if object.is_exact_instance_of::<PyString>() {
        object.extract().ok().map(|text| heap.str(text))
    } else if object.is_exact_instance_of::<PyTuple>() {
        items(heap).map(|items| heap.tuple(&items))
    } else if object.is_exact_instance_of::<PyList>() {
        items(heap).map(|items| heap.list(&items))
    } else if object.is_exact_instance_of::<PySet>() {
        items(heap).and_then(|items| heap.set_of(Kind::Set, &items).ok())
    } else if object.is_exact_instance_of::<PyFrozenSet>() {
        items(heap).and_then(|items| heap.set_of(Kind::FrozenSet, &items).ok())
    } else {
        None
    }
}

fn large(n: &Object<'_>) -> PyResult<Integer> {
    let length = n.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
    let bytes =
        n.call_method("to_bytes", (length, "little"), Some(&[("signed", true)].into_py_dict(n.py())?))?;
    Ok(Integer::from_le_bytes(bytes.extract()?))
}
