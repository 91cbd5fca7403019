use crate::{Heap, Outcome, Value};

/// `value.name`, for anything but a module: a field, a bound `Method`, or a type's own (`str.upper`, `dict.fromkeys`).
pub fn get_attribute(heap: &mut Heap, value: Value, name: &str) -> Outcome {
    todo!()
}
