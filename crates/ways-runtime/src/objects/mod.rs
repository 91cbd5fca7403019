//! How each kind of object is laid out, and the methods of [`crate::Heap`] that make and read it.
//!
//! | kind                | detail                  | payload                                          |
//! | ------------------- | ----------------------- | ------------------------------------------------ |
//! | `Tuple`, `Buffer`   |                         | the items                                        |
//! | `List`              |                         | length, buffer                                   |
//! | `Deque`             |                         | length, buffer, start, `maxlen`, version         |
//! | `Dict`              | [`DictFlavour`]         | see `table.rs`                                   |
//! | `Set`, `FrozenSet`  |                         | as a dict whose values are `None`                |
//! | `View`              | [`ViewOf`]              | the dict                                         |
//! | `Str`               | padding, and "is ASCII" | UTF-8, more than seven bytes                     |
//! | `BigInt`            | 1 if negative           | the magnitude, too large for a small integer     |
//! | `Float`             | 1 if it is `math.nan`   | the bits                                         |
//! | `Fraction`          |                         | numerator, denominator                           |
//! | `Range`, `Slice`    |                         | start, stop, step                                |
//! | `Complex`           |                         | the bits of both parts                           |
//! | `Bytes`             | padding                 | the bytes                                        |
//! | `Array`             | its [`Element`]         | length in bytes, buffer of kind `Bytes`          |
//! | `Date`, `TimeDelta` | [`Moment`] for a date   | days, microseconds                               |
//! | `Function`          | 1 if it is a `@puzzle`  | number of its code, name, cells, defaults        |
//! | `Method`            | [`Wrapper`]             | as that says                                     |
//! | `Exception`         | its type                | arguments, help, where raised, own object        |
//! | `Iterator`          | see [`crate::iterate`]  |                                                  |
//!
//! `Cell`, `Generator`, `Total` and `Folded` belong to the interpreter. For `Real`, see [`crate::reals`], and for
//! `Class`, `Record`, `Instance` and `Struct`, [`crate::classes`].

mod date;
mod memo;
mod number;
mod packed;
mod sequence;
mod substring;
mod table;
mod text;

pub(crate) use date::MICROSECONDS_A_DAY;
pub use date::Moment;
pub use number::{Complex, Number};
pub use packed::Element;
pub(crate) use packed::Item;
pub(crate) use sequence::FIRST_VERSION;
pub(crate) use substring::TextBuffer;
pub use table::{DictFlavour, ViewOf};
pub use text::{ASCII, PADDING, WIDE_LETTERS};

use crate::library::Native;
use crate::{ExceptionType, Heap, Kind, Value};

pub const FUNCTION_CODE: usize = 0;
pub const FUNCTION_NAME: usize = 1;
pub const FUNCTION_CELLS: usize = 2;
pub const FUNCTION_IS_PUZZLE: u32 = 1;

pub const EXCEPTION_ARGUMENTS: usize = 0;
pub const EXCEPTION_HELP: usize = 1;
pub const EXCEPTION_ORIGIN: usize = 2;
/// If the puzzle has raised an object of its own class, that is here.
const EXCEPTION_OBJECT: usize = 3;

/// What an object of kind `Method` is, and what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    /// A function, and its first argument.
    Bound,
    /// `int | str`: the types.
    Union,
    /// What `cmp_to_key` gives: the comparison.
    ComparisonKey,
    /// The getter, setter and deleter.
    Property,
    /// Each of these four has the function.
    CachedProperty,
    ClassMethod,
    StaticMethod,
    Abstract,
    /// The class to look above, and the receiver.
    Super,
}

impl Heap {
    pub fn exception(&mut self, kind: ExceptionType, arguments: &[Value]) -> Value {
        let arguments = self.tuple(arguments);
        self.make(Kind::Exception, kind as u32, &[arguments, Value::NONE, Value::NONE, Value::NONE])
    }

    /// What carries an object of the puzzle's own class while it is raised, if that is a class of exceptions.
    pub fn exception_around(&mut self, object: Value) -> Option<Value> {
        let kind = self.exception_base(self.class_of(object)?)?;
        let exception = self.exception(kind, &[]);
        self.fresh(exception)[EXCEPTION_OBJECT] = object;
        Some(exception)
    }

    /// What `except ... as` names.
    pub fn raised_object(&self, exception: Value) -> Value {
        self.field(exception, EXCEPTION_OBJECT).some().unwrap_or(exception)
    }

    pub fn wrap(&mut self, wrapper: Wrapper, payload: &[Value]) -> Value {
        self.make(Kind::Method, wrapper as u32, payload)
    }

    #[inline]
    pub fn wrapper(&self, value: Value) -> Option<Wrapper> {
        use Wrapper::*;
        let all = [
            Bound,
            Union,
            ComparisonKey,
            Property,
            CachedProperty,
            ClassMethod,
            StaticMethod,
            Abstract,
            Super,
        ];
        value.is(Kind::Method).then(|| all[self.detail(value) as usize])
    }

    /// The function and the receiver of a bound method.
    #[inline]
    pub fn as_bound(&self, value: Value) -> Option<[Value; 2]> {
        (self.wrapper(value)? == Wrapper::Bound).then(|| [self.field(value, 0), self.field(value, 1)])
    }

    pub fn exception_type(&self, exception: Value) -> ExceptionType {
        ExceptionType::ALL[self.detail(exception) as usize]
    }

    /// The name of the value's type, as Python's messages give it.
    pub fn type_name(&self, value: Value) -> &str {
        match value.kind() {
            Kind::Int | Kind::BigInt => "int",
            Kind::Bool => "bool",
            Kind::Float | Kind::Real => "float",
            Kind::Fraction => "Fraction",
            Kind::Str => "str",
            Kind::None => "NoneType",
            Kind::Tuple => "tuple",
            Kind::List => "list",
            Kind::Range => "range",
            Kind::Slice => "slice",
            Kind::Set => "set",
            Kind::FrozenSet => "frozenset",
            Kind::Deque => "deque",
            Kind::Dict => match self.dict_flavour(value) {
                DictFlavour::Plain => "dict",
                DictFlavour::Counter => "Counter",
                DictFlavour::Default => "defaultdict",
                DictFlavour::Ordered => "OrderedDict",
            },
            Kind::View if self.dict_flavour(self.field(value, 0)) == DictFlavour::Ordered => {
                match self.view_of(value) {
                    ViewOf::Keys => "odict_keys",
                    ViewOf::Values => "odict_values",
                    ViewOf::Items => "odict_items",
                }
            }
            Kind::View => match self.view_of(value) {
                ViewOf::Keys => "dict_keys",
                ViewOf::Values => "dict_values",
                ViewOf::Items => "dict_items",
            },
            Kind::Record | Kind::Instance | Kind::Struct => self.text(&self.payload(self.field(value, 0))[0]),
            Kind::Complex => "complex",
            Kind::Bytes => "bytes",
            Kind::Array if self.element(value) == Element::Byte => "bytearray",
            Kind::Array => "array",
            Kind::Native if Native::of(value).name == "NotImplemented" => "NotImplementedType",
            Kind::Native if Native::of(value).is_type => "type",
            Kind::Class | Kind::ExceptionType => "type",
            Kind::Function => "function",
            Kind::Native => "builtin_function_or_method",
            Kind::Method => match self.wrapper(value) {
                Some(Wrapper::Union) => "UnionType",
                Some(Wrapper::ComparisonKey) => "KeyWrapper",
                Some(Wrapper::Property) => "property",
                Some(Wrapper::CachedProperty) => "cached_property",
                Some(Wrapper::ClassMethod) => "classmethod",
                Some(Wrapper::StaticMethod) => "staticmethod",
                Some(Wrapper::Super) => "super",
                _ if self.field(value, 0).kind() == Kind::Native => "builtin_function_or_method",
                _ => "method",
            },
            Kind::Generator => "generator",
            Kind::Iterator => "iterator",
            Kind::Exception => self.exception_type(value).name(),
            Kind::Date => ["date", "datetime", "time"][self.moment(value) as usize],
            Kind::TimeDelta => "timedelta",
            Kind::Module => "module",
            Kind::Cell | Kind::Buffer | Kind::Total | Kind::Folded | Kind::Unknown | Kind::Unbound => {
                "object"
            }
        }
    }
}
