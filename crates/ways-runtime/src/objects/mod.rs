//! How each kind of object is laid out, and the methods of [`crate::Heap`] that make and read it.
//!
//! | kind                | detail                  | payload                                          |
//! | ------------------- | ----------------------- | ------------------------------------------------ |
//! | `Tuple`, `Buffer`   |                         | the items                                        |
//! | `Record`            |                         | its `RecordType`, then the items                 |
//! | `RecordType`        |                         | name, tuple of field names, tuple of defaults    |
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
//! | `Date`, `TimeDelta` |                         | the ordinal; the number of days                  |
//! | `Function`          | 1 if it is a `@puzzle`  | number of its code, name, cells, defaults        |
//! | `Method`            |                         | native, receiver                                 |
//! | `Exception`         | its type                | tuple of arguments, help or `None`, where raised |
//! | `Iterator`          | see [`crate::iterate`]  |                                                  |
//!
//! `Cell`, `Generator`, `Total` and `Folded` belong to the interpreter. For `Real`, see [`crate::reals`].

mod date;
mod memo;
mod number;
mod sequence;
mod substring;
mod table;
mod text;

pub(crate) use date::MICROSECONDS_A_DAY;
pub use number::Number;
pub(crate) use sequence::FIRST_VERSION;
pub(crate) use substring::TextBuffer;
pub use table::{DictFlavour, ViewOf};

use crate::library::{Native, union_members};
use crate::{ExceptionType, Heap, Kind, Value};

pub const FUNCTION_CODE: usize = 0;
pub const FUNCTION_NAME: usize = 1;
pub const FUNCTION_CELLS: usize = 2;
pub const FUNCTION_IS_PUZZLE: u32 = 1;

pub const EXCEPTION_ARGUMENTS: usize = 0;
pub const EXCEPTION_HELP: usize = 1;
pub const EXCEPTION_ORIGIN: usize = 2;

impl Heap {
    pub fn exception(&mut self, kind: ExceptionType, arguments: &[Value]) -> Value {
        let arguments = self.tuple(arguments);
        self.make(Kind::Exception, kind as u32, &[arguments, Value::NONE, Value::NONE])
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
            },
            Kind::View => match self.view_of(value) {
                ViewOf::Keys => "dict_keys",
                ViewOf::Values => "dict_values",
                ViewOf::Items => "dict_items",
            },
            Kind::Record => self.text(&self.payload(self.field(value, 0))[0]),
            Kind::Native if Native::of(value).is_type => "type",
            Kind::RecordType | Kind::ExceptionType => "type",
            Kind::Function => "function",
            Kind::Method if union_members(self, value).is_some() => "UnionType",
            Kind::Native | Kind::Method => "builtin_function_or_method",
            Kind::Generator => "generator",
            Kind::Iterator => "iterator",
            Kind::Exception => self.exception_type(value).name(),
            Kind::Date => "date",
            Kind::TimeDelta => "timedelta",
            Kind::Module => "module",
            Kind::Cell | Kind::Buffer | Kind::Total | Kind::Folded | Kind::Unknown | Kind::Unbound => {
                "object"
            }
        }
    }
}
