//! What the compiler makes and the interpreter runs.

mod clues;
mod effects;
mod feeding;
mod flow;
pub(crate) mod late;
mod op;
mod rebinding;
mod slip;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use ways_runtime::Value;
use ways_runtime::library::{Methods, Native};

use crate::{SourceFile, Span};

pub use effects::{Change, Does, Product};
use feeding::Feeding;
pub use flow::{Flow, Region};
use late::{Extensible, Late};
pub use op::PickKind;
pub use op::{BuildKind, Conversion, Intrinsic, ListId, Op, Operand, Pc, Reg};
pub use slip::{Slip, SlipKind};

pub type CodeId = u32;

/// A puzzle's file, the files that it imports and what they need of the prelude, all compiled.
#[derive(Default)]
pub struct Program {
    pub codes: Extensible<Code>,
    pub modules: Vec<Module>,
    pub globals: Vec<Global>,
    pub attributes: Extensible<Attribute>,
    /// The variables that inner functions capture, and the fields of objects. A cell's detail is an index here.
    pub cells: Extensible<String>,
    /// The prelude's functions by name, each with the module that it belongs to.
    pub prelude: HashMap<String, (&'static str, Value)>,
    pub late: OnceLock<Late>,
    /// The module of the puzzle's own file.
    pub main: usize,
    /// Whether any file names `decide`. If none does, no puzzle is a game.
    pub names_decide: bool,
    /// Whether `sum` is that of Python 3.12.
    pub compensates_sums: bool,
    /// Whether a class defines an operator, which may then give anything.
    pub has_operators: bool,
    /// How to switch on again the clues that are off.
    pub patches: Vec<clues::Patch>,
    pub rebound: OnceLock<rebinding::Rebound>,
}

/// A name that stands after a dot.
#[derive(Clone)]
pub struct Attribute {
    pub name: String,
    pub text: Value,
    /// The library's methods of that name.
    pub methods: Methods,
    /// Whether some class has a member of that name.
    pub is_member: bool,
    /// Whether some object may be given a value under it.
    pub is_assigned: bool,
}

impl Attribute {
    /// Whether a call by this name can only be one of the library's methods.
    pub fn is_only_native(&self) -> bool {
        !self.is_member && !self.is_assigned
    }
}

pub enum Module {
    Library(&'static str),
    /// One of the library's has no `file`, since no report is to show it.
    File {
        name: String,
        file: Option<Arc<SourceFile>>,
        code: CodeId,
        globals: HashMap<String, u32>,
    },
}

pub struct Global {
    pub name: String,
    pub module: usize,
    /// What the name means until the file binds it.
    pub builtin: Option<Value>,
    /// Where the file first binds it.
    pub bound_at: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Function,
    Module,
    /// Calling it makes a generator, which its frames keep in their last register.
    Generator,
    /// The prelude's wrapper of a `@cache` function, under which no pick may be made.
    Cached,
    /// The prelude's `_drain`. When it returns, its caller tries the same instruction again.
    Drain,
}

/// A function's parameters. They fill its first registers: the named ones, then `*rest` and `**keywords`.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub names: Vec<String>,
    pub positional_only: usize,
    pub positional: usize,
    pub has_rest: bool,
    pub has_keywords: bool,
    /// For each named parameter, where in the function's payload its default is.
    pub defaults: Vec<Option<usize>>,
}

impl Signature {
    pub fn registers(&self) -> usize {
        self.names.len() + usize::from(self.has_rest) + usize::from(self.has_keywords)
    }
}

/// Where an exception goes, and the register that receives it.
#[derive(Clone, Copy, Debug)]
pub struct Handler {
    pub to: Pc,
    pub exception: Reg,
}

/// The instructions of a generator expression or a `map` that was compiled to a loop in place.
#[derive(Clone)]
pub struct Inlined {
    pub pcs: Range<Pc>,
    /// Where a `StopIteration` goes: it just ends a `map`. A generator turns it into a `RuntimeError`.
    pub end: Option<Pc>,
}

/// The name of a register, for some of the instructions.
#[derive(Clone)]
pub struct Local {
    pub name: String,
    pub reg: Reg,
    pub during: Range<Pc>,
}

/// A function's body, or the top level of a file.
#[derive(Clone, Default)]
pub struct Code {
    pub id: CodeId,
    pub name: String,
    pub role: Role,
    /// `None` for the prelude, which error reports leave out.
    pub module: Option<usize>,
    pub signature: Signature,
    /// The number of parameters, if a call with just that many arguments needs no binding.
    pub plain_arity: Option<usize>,
    /// The cells that it captures fill the registers after the parameters.
    pub captures: usize,
    /// Registers below this hold one variable for the whole call. The others are reused.
    pub variables: usize,
    pub registers: usize,
    pub ops: Vec<Op>,
    pub lists: Vec<Box<[Operand]>>,
    /// For each list of arguments, the names of its last few.
    pub keywords: Vec<Box<[Value]>>,
    /// For each instruction, its source text and its handler.
    pub spans: Vec<Range<usize>>,
    pub handlers: Vec<Option<Handler>>,
    /// Inner ones come first.
    pub inlined: Vec<Inlined>,
    /// The bodies of a generator's `try` statements that CPython would unwind if it were abandoned there.
    pub cleanups: Vec<Range<Pc>>,
    /// Whether it is one of the prelude's generators that start again, where another would end.
    pub is_resumable: bool,
    /// Whether it is one of the prelude's generators that may outlast their arguments.
    pub is_endless: bool,
    /// Whether it is `__init__` or `__post_init__`, whose first parameter is a new object.
    pub initialises: bool,
    /// Whether it returns that object, so that a call of the class can be a call of it.
    pub gives_self: bool,

    /// For a function of `random`: what draws a number in its place, where it does not pick.
    pub twin: Option<&'static Native>,
    pub locals: Vec<Local>,
    /// The code that `@puzzle` puts in its place, if it has a slip, and in that code the slip.
    pub marked: Option<CodeId>,
    pub slip: Option<Slip>,
    pub flow: OnceLock<Flow>,
    pub feeding: OnceLock<Feeding>,
}

impl Code {
    #[inline]
    pub fn list(&self, id: ListId) -> &[Operand] {
        &self.lists[id as usize]
    }

    pub fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| Flow::of(self))
    }

    pub fn has_slip(&self, kind: SlipKind) -> bool {
        self.slip.as_ref().is_some_and(|slip| slip.kind == kind)
    }

    pub fn inlined_at(&self, pc: Pc) -> Option<&Inlined> {
        self.inlined.iter().find(|inlined| inlined.pcs.contains(&pc))
    }

    #[inline]
    pub fn has_cleanup_at(&self, pc: Pc) -> bool {
        self.cleanups.iter().any(|pcs| pcs.contains(&pc))
    }

    pub fn feeding(&self, program: &Program) -> &Feeding {
        self.feeding.get_or_init(|| Feeding::of(program, self))
    }

    pub fn is_jumped_to(&self, pc: Pc) -> bool {
        self.ops.iter().any(|op| op.target() == Some(pc))
    }

    /// The constant in a register, if the instruction before is its only source.
    fn constant_before(&self, pc: Pc, operand: Operand) -> Option<Value> {
        match self.ops[pc.checked_sub(1)? as usize] {
            Op::Const { dst, value } if operand.reg() == Some(dst) && !self.is_jumped_to(pc) => Some(value),
            _ => None,
        }
    }

    pub fn name_of(&self, reg: Reg, pc: Pc) -> Option<&str> {
        let local = self.locals.iter().find(|local| local.reg == reg && local.during.contains(&pc))?;
        Some(&local.name)
    }
}

impl Program {
    #[inline]
    pub fn code(&self, id: CodeId) -> &Code {
        &self.codes[id as usize]
    }

    pub fn span_in(&self, module: usize, bytes: Range<usize>) -> Option<Span> {
        match &self.modules[module] {
            Module::File { file, .. } => Some(Span { file: file.clone()?, bytes }),
            Module::Library(_) => None,
        }
    }

    /// The source text of an instruction, unless it is in the prelude.
    pub fn span(&self, code: CodeId, pc: Pc) -> Option<Span> {
        let code = self.code(code);
        self.span_in(code.module?, code.spans.get(pc as usize)?.clone())
    }

    /// The file that was imported by this name or, for `None`, the puzzle's own.
    pub fn file_of(&self, module: Option<&str>) -> Option<Arc<SourceFile>> {
        let place =
            module.map_or(Some(self.main), |name| self.modules.iter().position(|it| it.name() == name));
        self.span_in(place?, 0..0).map(|span| span.file)
    }

    pub fn name_of(&self, code: CodeId) -> &str {
        &self.code(code).name
    }

    /// Whether it was written in one of the user's files.
    pub fn is_puzzles_own(&self, code: &Code) -> bool {
        code.module.is_some_and(|module| matches!(self.modules[module], Module::File { file: Some(_), .. }))
    }

    /// Whether the function was written in another of the user's files.
    pub fn is_imported(&self, code: CodeId) -> bool {
        self.code(code).module.is_some_and(|module| module != self.main)
    }

    /// Whether every run of this function that returns gives the same result.
    pub fn has_constant_result(&self, code: CodeId) -> bool {
        let code = self.code(code);
        let reachable = code.flow().region(code, 0, None).pcs;
        let mut results = reachable.iter().filter_map(|&pc| match code.ops[pc as usize] {
            Op::Return { src } => Some(src.constant().or_else(|| code.constant_before(pc, src))),
            _ => None,
        });
        let first = results.next().flatten();
        code.role == Role::Function && first.is_some() && results.all(|result| result == first)
    }
}
