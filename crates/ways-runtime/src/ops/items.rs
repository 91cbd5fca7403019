use crate::{Heap, Outcome, Value};

/// `len(value)`.
pub fn length(heap: &Heap, value: Value) -> Outcome<usize> {
    todo!()
}

/// `container[key]`, where the key may be a `Slice`. A `defaultdict` whose factory is a Python function
/// gives `Fault::Defer(&"_missing")` for a key that it lacks.
pub fn get_item(heap: &mut Heap, container: Value, key: Value) -> Outcome {
    todo!()
}

/// `container[start:stop:step]`, with `None` for what was left out.
pub fn get_slice(heap: &mut Heap, container: Value, bounds: [Value; 3]) -> Outcome {
    todo!()
}

/// `container[key] = value`, where the key may be a `Slice`.
pub fn set_item(heap: &mut Heap, container: Value, key: Value, value: Value) -> Outcome<()> {
    todo!()
}

pub fn delete_item(heap: &mut Heap, container: Value, key: Value) -> Outcome<()> {
    todo!()
}

/// `item in container`. A generator gives `Fault::Defer(&"_contains")`.
pub fn contains(heap: &mut Heap, container: Value, item: Value) -> Outcome<bool> {
    todo!()
}
