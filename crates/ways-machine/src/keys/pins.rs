//! Keeps the tables that a puzzle builds before its first pick out of every key.
//!
//! ```python
//! near = {cell: neighbours(cell) for cell in cells}   # pinned: a key holds its address, or nothing
//! used = set()                                        # pinned too, until the first `used.add(...)`
//! ```
//!
//! All runs share what was made before the first pick, so while none changes it, its address says it all. An
//! object is pinned only if everything that it holds is.

use hashbrown::{HashMap, HashSet};
use ways_runtime::{Kind, Lock, Value};

use crate::machine::Machine;

/// Pins all that the run holds, other than `changing` and what leads to it. Gives the registers of the first
/// frame, with `UNBOUND` for those that may differ at a later pick.
pub(crate) fn pin(machine: &mut Machine<'_>, changing: &HashSet<Value>) -> Vec<Value> {
    let (first, heap) = (machine.frames[machine.root], &mut machine.heap);
    let registers = &machine.stack[first.base as usize..];
    let objects =
        heap.reachable(&[registers, &[machine.run.symmetry]].concat(), |object| !heap.is_outside(object));

    let mut parents: HashMap<Value, Vec<Value>> = HashMap::new();
    let mut waiting = Vec::new();
    for &object in &objects {
        let children = heap.children(object);
        children
            .iter()
            .filter(|child| child.is_object())
            .for_each(|&child| parents.entry(child).or_default().push(object));
        if matches!(object.kind(), Kind::Iterator | Kind::Generator) || changing.contains(&object) {
            waiting.push(object);
        }
        // If one row of a grid changes, the others will, and each would cost a fresh start.
        if matches!(object.kind(), Kind::Buffer | Kind::Tuple)
            && children.iter().any(|child| changing.contains(child))
        {
            waiting.extend(children.iter().filter(|child| child.is_object() && child.kind().is_mutable()));
        }
    }
    let mut loose = HashSet::new();
    while let Some(object) = waiting.pop() {
        if loose.insert(object) {
            waiting.extend(parents.get(&object).into_iter().flatten());
        }
    }
    // A buffer is written through its owner's barrier, so a pin on it would catch nothing.
    for object in objects.into_iter().filter(|object| !loose.contains(object) && !object.is(Kind::Buffer)) {
        heap.lock(object, Lock::Pinned);
    }

    let mut rest = first.code.flow().region(first.code, first.pc, None);
    rest.writes
        .extend(rest.pcs.iter().filter_map(|&pc| first.code.ops[pc as usize].accumulator()).map(usize::from));
    let is_constant = |reg: usize, value: Value| {
        !rest.writes.contains(reg) && (!value.is_object() || heap.is_fixed(value) && !loose.contains(&value))
    };
    let own = registers[..first.code.registers].iter().enumerate();
    own.map(|(reg, &value)| if is_constant(reg, value) { value } else { Value::UNBOUND }).collect()
}
