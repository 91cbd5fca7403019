//! Operations of the runtime that compiled code calls with their operands in hand, none of which is a stand-in.

use std::panic::{self, AssertUnwindSafe};

use ways_compile::bytecode::{Code, Op, Program};
use ways_runtime::library::{Methods, Native};
use ways_runtime::ops::{self, BinaryOp, CompareOp};
use ways_runtime::{Fault, Heap, Kind, Outcome, Value, iterate};

use crate::seen::Sort;
use crate::{Context, Trouble};

/// No value has these bits.
pub(crate) const FAILED: u64 = 0;

/// It takes the context, the instruction's detail, and its operands with their number.
pub type Function = unsafe extern "C" fn(*mut Context, usize, *const Value, usize) -> u64;

pub(crate) struct Direct {
    pub function: Function,
    /// The address of something in the program.
    pub detail: usize,
}

macro_rules! direct {
    ($detail:expr => $kind:ty, $operation:expr) => {{
        unsafe extern "C" fn function(context: *mut Context, detail: usize, operands: *const Value, count: usize) -> u64 {
            let operation: fn(&mut Heap, &$kind, &[Value]) -> Outcome = $operation;
            // SAFETY: only compiled code calls it, with its own context, the detail from below and its operands.
            let (context, detail, operands) = unsafe { (&mut *context, &*(detail as *const $kind), std::slice::from_raw_parts(operands, count)) };
            // SAFETY: the code has kept the window up to date, and nothing else uses the heap until this returns.
            unsafe { on_heap(context, |heap| operation(heap, detail, operands)) }
        }
        let detail: &$kind = $detail;
        Direct { function, detail: std::ptr::from_ref(detail) as usize }
    }};
}

#[inline(always)]
unsafe fn on_heap(context: &mut Context, operation: impl FnOnce(&mut Heap) -> Outcome) -> u64 {
    // SAFETY: as the caller promises.
    let heap = unsafe {
        (*context.whole_heap).close(&context.heap);
        &mut *context.whole_heap
    };
    // A panic cannot pass through compiled code.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| operation(heap)));
    heap.refresh(&mut context.heap);
    match outcome {
        Ok(Ok(value)) => return value.bits(),
        Ok(Err(fault)) => context.trouble = Some(Trouble::Fault(fault)),
        Err(cause) => context.trouble = Some(Trouble::Panic(cause)),
    }
    FAILED
}

/// A `ForNext` gives `UNBOUND` at the end. A call that is left to the interpreter gives [`Fault::Defer`].
pub(crate) fn direct(program: &Program, code: &Code, op: &Op, first: Sort) -> Option<Direct> {
    Some(match op {
        Op::CallNative { native, .. } => {
            direct!(Native::of(native.constant()?) => Native, |heap, native, operands| native.call(heap, operands))
        }
        &Op::CallMethod { attribute, arguments, .. }
            if code.keywords[arguments as usize].is_empty() && first != Sort::Object =>
        {
            direct!(&program.attributes[attribute as usize].methods => Methods, |heap, methods, operands| {
                let method = methods.of(heap, operands[0]).filter(|_| !operands[0].is(Kind::Record));
                Native::of(method.ok_or(Fault::Defer(&""))?).call(heap, operands)
            })
        }
        Op::Add { in_place, .. } => arithmetic(&BinaryOp::Add, *in_place),
        Op::Subtract { in_place, .. } => arithmetic(&BinaryOp::Subtract, *in_place),
        Op::Binary { op, in_place, .. } => arithmetic(op, *in_place),
        Op::Compare { op, .. } | Op::JumpIfCompare { op, .. } => {
            direct!(op => CompareOp, |heap, &op, it| ops::compare(heap, op, it[0], it[1]).map(Value::bool))
        }
        Op::JumpIf { .. } => direct!(&() => (), |heap, (), it| ops::test(heap, it[0]).map(Value::bool)),
        Op::In { .. } => {
            direct!(&() => (), |heap, (), it| ops::contains(heap, it[0], it[1]).map(Value::bool))
        }
        Op::GetItem { .. } => direct!(&() => (), |heap, (), it| ops::get_item(heap, it[0], it[1])),
        Op::GetSlice { .. } => {
            direct!(&() => (), |heap, (), it| ops::get_slice(heap, it[0], [it[1], it[2], it[3]]))
        }
        Op::SetItem { .. } => {
            direct!(&() => (), |heap, (), it| ops::set_item(heap, it[0], it[1], it[2]).map(|()| Value::NONE))
        }
        Op::Append { .. } => direct!(&() => (), |heap, (), it| {
            let added = if it[0].is(Kind::List) { heap.list_push(it[0], it[1]) } else { heap.table_set(it[0], it[1], it[2]) };
            added.map(|()| Value::NONE)
        }),
        Op::ForNext { .. } if first == Sort::Iterator => {
            direct!(&() => (), |heap, (), it| Ok(iterate::next(heap, it[0])?.unwrap_or(Value::UNBOUND)))
        }
        _ => return None,
    })
}

fn arithmetic(op: &BinaryOp, in_place: bool) -> Direct {
    if in_place {
        direct!(op => BinaryOp, |heap, &op, it| ops::in_place(heap, op, it[0], it[1]))
    } else {
        direct!(op => BinaryOp, |heap, &op, it| ops::binary(heap, op, it[0], it[1]))
    }
}
