use crate::{Heap, Value};

/// A module's constant, such as `math.pi`, made anew.
pub fn constant(heap: &mut Heap, module: &str, name: &str) -> Option<Value> {
    todo!()
}

pub fn constant_names(module: &str) -> Vec<&'static str> {
    todo!()
}
