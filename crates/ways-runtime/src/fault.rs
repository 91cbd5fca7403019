//! The reasons why an operation gives no value.

use crate::{Kind, Value};

pub type Outcome<T = Value> = Result<T, Fault>;

#[derive(Debug)]
pub enum Fault {
    /// A Python exception, which `except` can catch.
    Raise(Box<Exception>),
    /// A mistake, or Python that `ways` does not support, which no `except` may hide.
    Refuse(Box<Exception>),
    /// The operation needs the items of this generator. The interpreter lists them, puts the list in the
    /// generator's place and tries again, so nothing may have changed yet.
    Lazy(Value),
    /// The native would have to run Python code. The interpreter calls the prelude's function of this name
    /// with the same arguments, so nothing may have changed yet.
    Defer(&'static &'static str),
    /// The operation needs what some of the puzzle's special methods say. See [`crate::consult`].
    Consult(Box<crate::consult::Queries>),
    /// The operation would look at this field of an object, which holds a stand-in.
    Forgotten(u32, Value),
    /// The operation would change this object, which is frozen or pinned.
    Locked(Value),
    /// The operation met a stand-in, and nothing has changed.
    StandIn,
    /// The operation needs to know more of some reals. The interpreter has that settled and tries again.
    Undecided(Box<crate::reals::Doubt>),
    /// The result would not fit in the memory limit.
    TooLarge,
}

#[derive(Debug)]
pub struct Exception {
    pub kind: ExceptionType,
    pub message: String,
    /// What `args` holds in place of the message: the key of a `KeyError`.
    pub argument: Option<Value>,
    /// What to write instead.
    pub help: Option<String>,
}

impl Exception {
    #[cold]
    fn boxed(kind: ExceptionType, message: String) -> Box<Exception> {
        Box::new(Exception { kind, message, argument: None, help: None })
    }
}

impl Fault {
    #[cold]
    pub fn raise(kind: ExceptionType, message: impl Into<String>) -> Fault {
        Fault::Raise(Exception::boxed(kind, message.into()))
    }

    #[cold]
    pub fn type_error(message: impl Into<String>) -> Fault {
        Fault::raise(ExceptionType::TypeError, message)
    }

    #[cold]
    pub fn value_error(message: impl Into<String>) -> Fault {
        Fault::raise(ExceptionType::ValueError, message)
    }

    #[cold]
    pub(crate) fn index_error(message: impl Into<String>) -> Fault {
        Fault::raise(ExceptionType::IndexError, message)
    }

    #[cold]
    pub(crate) fn attribute_error(message: impl Into<String>) -> Fault {
        Fault::raise(ExceptionType::AttributeError, message)
    }

    #[cold]
    pub(crate) fn overflow(message: impl Into<String>) -> Fault {
        Fault::raise(ExceptionType::OverflowError, message)
    }

    #[cold]
    pub(crate) fn key_error(key: Value) -> Fault {
        Fault::raise_about(ExceptionType::KeyError, key)
    }

    #[cold]
    pub(crate) fn raise_about(kind: ExceptionType, argument: Value) -> Fault {
        Fault::Raise(Box::new(Exception {
            kind,
            message: String::new(),
            argument: Some(argument),
            help: None,
        }))
    }

    #[cold]
    pub fn too_deep() -> Fault {
        Fault::raise(ExceptionType::RecursionError, "a value is nested too deeply, or contains itself")
    }

    /// Python that CPython runs and `ways` does not. `what` names it: "`bytes`", "a complex number".
    #[cold]
    pub fn unsupported(what: &str) -> Fault {
        Fault::refuse(ExceptionType::NotImplementedError, format!("{what} is not supported in a puzzle"))
    }

    /// Something that only random runs can do. `what` names it: "`random.gauss`".
    #[cold]
    pub fn inexact(what: &str) -> Fault {
        Fault::refuse(ExceptionType::NotImplementedError, format!("{what} has no exact answer"))
            .help("add `--estimate` for an estimate from random runs")
    }

    #[cold]
    pub fn refuse(kind: ExceptionType, message: impl Into<String>) -> Fault {
        Fault::Refuse(Exception::boxed(kind, message.into()))
    }

    #[cold]
    pub fn help(mut self, help: impl Into<String>) -> Fault {
        if let Fault::Raise(exception) | Fault::Refuse(exception) = &mut self {
            exception.help = Some(help.into());
        }
        self
    }

    /// For a value that should have been an integer.
    #[cold]
    pub(crate) fn help_if_float(self, value: Value) -> Fault {
        if value.is(Kind::Float) { self.help("`/` always gives a float: divide with `//`") } else { self }
    }
}

macro_rules! exception_types {
    ($($name:ident < $parent:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ExceptionType { $($name,)* }

        impl ExceptionType {
            pub const ALL: &[ExceptionType] = &[$(ExceptionType::$name,)*];

            pub fn name(self) -> &'static str {
                match self { $(ExceptionType::$name => stringify!($name),)* }
            }

            fn parent(self) -> ExceptionType {
                match self { $(ExceptionType::$name => ExceptionType::$parent,)* }
            }
        }
    };
}

exception_types! {
    BaseException < BaseException,
    Exception < BaseException,
    ArithmeticError < Exception,
    OverflowError < ArithmeticError,
    ZeroDivisionError < ArithmeticError,
    AssertionError < Exception,
    AttributeError < Exception,
    ImportError < Exception,
    LookupError < Exception,
    IndexError < LookupError,
    KeyError < LookupError,
    NameError < Exception,
    UnboundLocalError < NameError,
    RuntimeError < Exception,
    NotImplementedError < RuntimeError,
    RecursionError < RuntimeError,
    StopIteration < Exception,
    SyntaxError < Exception,
    TypeError < Exception,
    ValueError < Exception,
    IllegalMonthError < ValueError,
    PatternError < Exception,
    FloatingPointError < ArithmeticError,
    UnicodeError < ValueError,
    UnicodeDecodeError < UnicodeError,
    UnicodeEncodeError < UnicodeError,
    FrozenInstanceError < AttributeError,
    SystemExit < BaseException,
    // Nothing raises these, but scripts name them after `except`.
    GeneratorExit < BaseException,
    KeyboardInterrupt < BaseException,
    EOFError < Exception,
    MemoryError < Exception,
    ModuleNotFoundError < ImportError,
    OSError < Exception,
    BrokenPipeError < OSError,
    FileNotFoundError < OSError,
    TimeoutError < OSError,
    Warning < Exception,
    DeprecationWarning < Warning,
    RuntimeWarning < Warning,
    UserWarning < Warning,
}

impl ExceptionType {
    /// The module that has it, unless it is a builtin.
    pub fn module(self) -> Option<&'static str> {
        match self {
            ExceptionType::IllegalMonthError => Some("calendar"),
            ExceptionType::PatternError => Some("re"),
            ExceptionType::FrozenInstanceError => Some("dataclasses"),
            _ => None,
        }
    }

    /// Whether `except ancestor:` catches this.
    pub fn is_a(self, ancestor: ExceptionType) -> bool {
        self == ancestor || (self != ExceptionType::BaseException && self.parent().is_a(ancestor))
    }

    pub fn value(self) -> Value {
        Value::immediate(Kind::ExceptionType, self as u64)
    }

    pub fn of(value: Value) -> Option<ExceptionType> {
        (value.kind() == Kind::ExceptionType).then(|| ExceptionType::ALL[value.payload() as usize])
    }
}
