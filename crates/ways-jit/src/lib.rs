//! Compiles the hot instructions of one function to machine code, for the kinds of value that they were seen to meet.
//!
//! ```text
//! total[multiple] += d     is it a list?  is it an integer?  in range?  load;  add, unless it overflows;  store
//! ```
//!
//! The code does to the registers and the heap just what the interpreter would, word for word, and counts the same work.
//! So it can stop before any instruction, with nothing to write back, and it does so wherever a check fails. What has no
//! [`plan`] is a call of the interpreter's own code for that instruction.

mod containers;
mod direct;
mod emitter;
mod facts;
mod function;
mod memory;
mod numbers;
mod pairs;
mod plan;
mod seen;
pub mod steps;
mod text;

use std::any::Any;
use ways_runtime::{Fault, Heap};

use memory::MachineCode;
pub use seen::Seen;
use ways_compile::bytecode::{Code, Op, Pc, Program};
use ways_runtime::Value;
use ways_runtime::Window;

/// What compiled code knows of the machine, besides its frame's registers.
#[repr(C)]
pub struct Context {
    pub heap: Window,
    pub work: u64,
    pub next_pause: u64,
    pub globals: *mut Value,
    /// 1 if the frame may `require`.
    pub is_open: u64,
    pub whole_heap: *mut Heap,
    /// Why the code has stopped in the middle of an instruction.
    pub trouble: Option<Trouble>,
}

pub enum Trouble {
    Fault(Fault),
    Panic(Box<dyn Any + Send>),
}

/// Why compiled code has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Exit {
    /// A check has failed, or the instruction was never seen.
    Missed,
    /// The instruction leaves the frame, or a pause is due.
    Control,
    /// The instruction is the interpreter's, and nothing is to be learnt from that.
    Interpret,
    /// A [`Helper`] has said so, or there is [`Trouble`].
    Stopped,
    /// It cannot start at this instruction.
    NoEntry,
}

/// Where the code goes after a [`Helper`].
#[repr(u32)]
pub enum Onward {
    Following,
    Jump,
    Stop,
}

/// Carries out one instruction, and brings the context up to date.
pub type Helper = unsafe extern "C" fn(*mut Context, Pc) -> Onward;

/// What the interpreter lends to compiled code.
pub struct Host<'p> {
    pub program: &'p Program,
    /// `None` for an instruction that always leaves the frame.
    pub helper: &'p dyn Fn(Op) -> Option<Helper>,
    /// Make the call of a function, of a method, and of a function on a list, given its [`Site`] and all its operands.
    /// They give 0 to stop the code.
    pub calls: Option<[direct::Function; 3]>,
    /// Takes an address and the word that was there.
    pub note_overwritten: unsafe extern "C" fn(*mut Context, usize, u64),
    pub may_add_floats: bool,
}

/// A call in compiled code.
#[derive(Clone, Copy)]
pub struct Site {
    pub pc: Pc,
    /// Whether it is inside a `try`.
    pub has_handler: bool,
    /// That of a method.
    pub attribute: u32,
}

impl Site {
    fn packed(self) -> usize {
        (self.attribute as usize) << 33 | usize::from(self.has_handler) << 32 | self.pc as usize
    }

    #[inline(always)]
    pub fn unpacked(bits: usize) -> Site {
        Site { pc: bits as Pc, has_handler: bits >> 32 & 1 == 1, attribute: (bits >> 33) as u32 }
    }
}

pub struct Compiled {
    code: MachineCode,
    /// For each instruction, whether the code can start there.
    entries: Box<[bool]>,
}

/// The start of a [`Compiled`], for as long as that lives.
#[derive(Clone, Copy)]
pub struct Entrance(unsafe extern "C" fn(*mut Context, *mut Value, Pc) -> u64);

impl Compiled {
    /// `None` where the processor is unknown, or the system allows no new code.
    pub fn new(code: &Code, seen: &[Seen], host: &Host<'_>) -> Option<Compiled> {
        let code = MachineCode::new(|function, target| function::build(function, target, code, seen, host))?;
        Some(Compiled { code, entries: seen.iter().map(|seen| seen.is_entry).collect() })
    }

    #[inline]
    pub fn starts_at(&self, pc: Pc) -> bool {
        self.entries[pc as usize]
    }

    pub fn entrance(&self) -> Entrance {
        // SAFETY: `function::build` gives it this signature.
        unsafe { std::mem::transmute::<usize, Entrance>(self.code.address) }
    }
}

impl Entrance {
    /// Gives the instruction before which the code has stopped.
    ///
    /// # Safety
    ///
    /// The code still lives, the context and the registers are those of a frame of it, and the helpers can use that context.
    #[inline(always)]
    pub unsafe fn run(self, context: *mut Context, registers: *mut Value, pc: Pc) -> (Pc, Exit) {
        // SAFETY: as the caller promises. The code checks each value's kind before it reads through it, and it returns the
        // number of an exit above that of an instruction.
        unsafe {
            let word = (self.0)(context, registers, pc);
            (word as Pc, std::mem::transmute::<u32, Exit>((word >> 32) as u32))
        }
    }
}
