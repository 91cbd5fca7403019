//! Measures the variables of a paused run, to find one that grows without end.

use ways_compile::bytecode::Reg;
use ways_runtime::{Kind, Value};

use crate::machine::Machine;

/// How many of the newest calls are looked into.
const MOST_FRAMES: usize = 8;

impl Machine<'_> {
    /// What a message would call each part of the run, and a number that grows as that part does. There are none
    /// if nothing in the run could go on for ever.
    pub fn sizes(&self) -> Vec<(String, f64)> {
        let all = &self.frames[self.root..];
        let (mut sizes, mut may_be_endless) = (Vec::new(), false);
        for frame in all.iter().rev().filter(|frame| frame.code.module.is_some()).take(MOST_FRAMES) {
            let (code, registers) = (frame.code, &self.stack[frame.base as usize..]);
            let calls = all.iter().filter(|other| other.code.id == code.id).count();
            sizes.push((format!("the depth of the calls of `{}`", code.name), calls as f64));
            may_be_endless |= calls > 1 || code.flow().has_while;
            for reg in code.flow().live_before(frame.pc).ones() {
                let name = code.name_of(reg as Reg, frame.pc).map(|name| format!("`{name}`"));
                let is_iterator = registers[reg].is(Kind::Iterator);
                let place = || self.program.span(code.id, frame.pc).filter(|_| is_iterator);
                let name = name
                    .or_else(|| Some(format!("the count of the `for` loop around line {}", place()?.line())));
                sizes.extend(name.map(|name| (name, self.size_of(registers[reg]))));
                may_be_endless |= is_iterator;
            }
        }
        if may_be_endless { sizes } else { Vec::new() }
    }

    fn size_of(&self, value: Value) -> f64 {
        let heap = &self.heap;
        let own = |value: &Value| match value.kind() {
            Kind::Int => (value.bits() as i64 >> 1).unsigned_abs() as f64,
            Kind::Float => heap.as_float(*value).map_or(0.0, f64::abs),
            Kind::BigInt => heap.payload(*value).len() as f64 * u64::MAX as f64,
            Kind::Str => heap.text(value).len() as f64,
            _ => 1.0,
        };
        let objects = heap.reachable(&[value], |object| !heap.is_fixed(object) && !object.is(Kind::Total));
        // A table's hashes would pass for large numbers, so only its entries are measured.
        let contents = objects.into_iter().flat_map(|object| match object.kind() {
            Kind::Dict | Kind::Set | Kind::FrozenSet => {
                heap.table_entries(object).flat_map(|(key, value)| [key, value]).collect()
            }
            Kind::List | Kind::Deque => heap.items(object).to_vec(),
            Kind::Buffer => Vec::new(),
            _ => heap.children(object).to_vec(),
        });
        contents.chain([value]).map(|part| 1.0 + own(&part)).sum()
    }
}
