//! Python's operators. The interpreter has fast paths for small integers and lists; all else comes here.

pub use arithmetic::Sums;
pub(crate) mod arithmetic;
mod attributes;
mod containers;
pub(crate) mod counters;
mod equality;
pub(crate) mod growth;
mod hashing;
pub(crate) mod items;
mod order;
pub(crate) mod packed;
pub(crate) mod ranges;
mod ranking;
pub(crate) mod sets;
pub(crate) mod slices;

pub use arithmetic::{binary, exact_number, in_place, unary};
pub(crate) use arithmetic::{combine, divide_with_remainder, exact_float, power_of, rounded_float};
pub use attributes::get_attribute;
pub(crate) use equality::same_item;
pub use equality::{equal, identical, range_essence, test, truthy};
pub use hashing::hash;
pub(crate) use hashing::python_hash;
pub use items::{contains, delete_item, get_item, length, set_item};
pub use order::compare;
pub(crate) use order::{compare_numbers, compare_sequences, unordered};
pub use ranking::rank;
pub(crate) use ranking::rank_in_set;
pub use slices::get_slice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Plus,
    Invert,
}

/// Each is a set of three bits, for less, equal and greater: the outcomes that make it true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Less = 0b001,
    Equal = 0b010,
    LessOrEqual = 0b011,
    Greater = 0b100,
    NotEqual = 0b101,
    GreaterOrEqual = 0b110,
}

impl CompareOp {
    #[inline]
    pub fn accepts(self, order: std::cmp::Ordering) -> bool {
        self as u8 >> (order as i8 + 1) & 1 == 1
    }

    /// The same comparison, with its operands swapped.
    pub fn mirrored(self) -> CompareOp {
        match self {
            CompareOp::Less => CompareOp::Greater,
            CompareOp::LessOrEqual => CompareOp::GreaterOrEqual,
            CompareOp::Greater => CompareOp::Less,
            CompareOp::GreaterOrEqual => CompareOp::LessOrEqual,
            symmetric => symmetric,
        }
    }

    pub fn symbol(self) -> &'static str {
        ["<", "==", "<=", ">", "!=", ">="][self as usize - 1]
    }
}
