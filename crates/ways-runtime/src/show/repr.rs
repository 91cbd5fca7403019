//! `repr`, `str` and `ascii`.

use crate::classes::making::name_at;
use crate::classes::{Nature, class};
use crate::consult::Topic;
use crate::objects::{Element, Item};
use std::fmt::Write;

use smallvec::SmallVec;

use super::float::{Notation, is_negative, write_magnitude};
use crate::library::{Native, is_type, union_members, write_date};
use crate::objects::{DictFlavour, EXCEPTION_ARGUMENTS, FUNCTION_NAME, ViewOf};
use crate::ops::counters::by_falling_count;
use crate::{ExceptionType, Fault, Heap, Kind, MAX_NESTING, Outcome, Value, unicode};

pub fn write_repr(heap: &Heap, value: Value, out: &mut String) -> Outcome<()> {
    Writer { heap, out, open: SmallVec::new() }.value(value)
}

/// Without the object's own `__repr__`.
pub(crate) fn write_natural_repr(heap: &Heap, value: Value, out: &mut String) -> Outcome<()> {
    Writer { heap, out, open: SmallVec::new() }.natural(value)
}

#[inline]
pub fn write_str(heap: &Heap, value: Value, out: &mut String) -> Outcome<()> {
    match heap.own_text(value, Topic::Str) {
        Some(text) => text.map(|text| out.push_str(heap.text(&text))),
        None => write_natural_str(heap, value, out),
    }
}

/// Without the object's own `__str__`.
pub fn write_natural_str(heap: &Heap, mut value: Value, out: &mut String) -> Outcome<()> {
    if heap.has_nature(value, Nature::EXCEPTION) {
        let (arguments, is_about_key) = (
            heap.known_field(value, 1)?,
            heap.exception_base(heap.field(value, 0)) == Some(ExceptionType::KeyError),
        );
        return match *heap.items(arguments) {
            [] => Ok(()),
            [only] if is_about_key || heap.has_nature(only, Nature::EXCEPTION) => write_repr(heap, only, out),
            [only] => write_str(heap, only, out),
            _ => write_repr(heap, arguments, out),
        };
    }
    while value.is(Kind::Exception) {
        let arguments = heap.field(value, EXCEPTION_ARGUMENTS);
        value = match *heap.items(arguments) {
            [] => Value::EMPTY_STR,
            [key] if heap.exception_type(value) == ExceptionType::KeyError => {
                return write_repr(heap, key, out);
            }
            [month] if heap.exception_type(value) == ExceptionType::IllegalMonthError => {
                out.push_str("bad month number ");
                return write_repr(heap, month, out).map(|()| out.push_str("; must be 1-12"));
            }
            [only] if !only.is(Kind::Exception) => return write_str(heap, only, out),
            [only] => only,
            _ => arguments,
        };
    }
    match value.kind() {
        Kind::Str => out.push_str(heap.text(&value)),
        Kind::Int => write_integer(heap, value, out),
        Kind::Date | Kind::TimeDelta => write_date(heap, value, false, out),
        Kind::Fraction => {
            write_integer(heap, heap.field(value, 0), out);
            if heap.field(value, 1) != Value::ONE {
                out.push('/');
                write_integer(heap, heap.field(value, 1), out);
            }
        }
        Kind::Struct if heap.has_nature(value, Nature::PLAIN_TEXT) => {
            write_str(heap, heap.field(value, 1), out)?
        }
        Kind::Struct if heap.has_nature(value, Nature::ENUM) => {
            out.extend([heap.type_name(value), ".", heap.text(&heap.field(value, 2))]);
        }
        _ => write_repr(heap, value, out)?,
    }
    Ok(())
}

/// `ascii(value)`.
pub fn write_ascii(heap: &Heap, value: Value, out: &mut String) -> Outcome<()> {
    let mut text = String::new();
    write_repr(heap, value, &mut text)?;
    text.chars().for_each(|c| if c.is_ascii() { out.push(c) } else { write_escape(c, out) });
    Ok(())
}

fn write_integer(heap: &Heap, value: Value, out: &mut String) {
    match value.as_small() {
        Some(digit @ 0..=9) => out.push(char::from(b'0' + digit as u8)),
        Some(n) => out.push_str(itoa::Buffer::new().format(n)),
        None => out.push_str(&heap.as_integer(value).unwrap_or_default().to_string()),
    }
}

fn write_escape(character: char, out: &mut String) {
    let _ = match u32::from(character) {
        code @ ..0x100 => write!(out, "\\x{code:02x}"),
        code @ ..0x10000 => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}

fn write_quoted(text: &str, out: &mut String) {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    out.push(quote);
    for character in text.chars() {
        match character {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if character == quote || character == '\\' => out.extend(['\\', character]),
            _ if unicode::is_printable(character) => out.push(character),
            _ => write_escape(character, out),
        }
    }
    out.push(quote);
}

/// A `bytearray` escapes every apostrophe.
fn write_bytes(bytes: &[u8], is_array: bool, out: &mut String) {
    let quote = if bytes.contains(&b'\'') && !bytes.contains(&b'"') { '"' } else { '\'' };
    out.extend(['b', quote]);
    for &byte in bytes {
        match char::from(byte) {
            other @ ('\'' | '"') if other != quote && !(is_array && other == '\'') => out.push(other),
            _ => out.extend(byte.escape_ascii().map(char::from)),
        }
    }
    out.push(quote);
}

fn write_float(x: f64, out: &mut String) {
    out.extend(is_negative(x).then_some('-'));
    write_magnitude(x, Notation::Shortest, false, out);
}

fn write_complex(z: crate::objects::Complex, out: &mut String) {
    let [re, im] = [z.re, z.im].map(|part| {
        let mut text = String::new();
        write_float(part, &mut text);
        text.strip_suffix(".0").unwrap_or(&text).to_owned()
    });
    let sign = if im.starts_with('-') { "" } else { "+" };
    out.push_str(&if re == "0" { format!("{im}j") } else { format!("({re}{sign}{im}j)") });
}

fn write_array(heap: &Heap, array: Value, out: &mut String) {
    let Element::Code(code) = heap.element(array) else {
        out.push_str("bytearray(");
        write_bytes(heap.packed(array), true, out);
        return out.push(')');
    };
    out.push_str(&format!("array('{}'", char::from(code)));
    for (index, item) in heap.packed_items(array).enumerate() {
        out.push_str(if index == 0 { ", [" } else { ", " });
        match item {
            Item::Integer(n) => out.push_str(itoa::Buffer::new().format(n)),
            Item::Float(x) => write_float(x, out),
        }
    }
    out.push_str(if heap.packed(array).is_empty() { ")" } else { "])" });
}

/// A value that is shown without showing other values.
fn write_leaf(heap: &Heap, value: Value, out: &mut String) {
    match value.kind() {
        Kind::Int | Kind::BigInt => write_integer(heap, value, out),
        Kind::Str => write_quoted(heap.text(&value), out),
        Kind::None => out.push_str("None"),
        Kind::Bool => out.push_str(if value == Value::TRUE { "True" } else { "False" }),
        Kind::Float => write_float(heap.as_float(value).unwrap_or_default(), out),
        Kind::Complex => write_complex(heap.as_complex(value).unwrap_or_default(), out),
        Kind::Bytes => write_bytes(heap.packed(value), false, out),
        Kind::Array => write_array(heap, value, out),
        Kind::Native if Native::of(value).name == "NotImplemented" => out.push_str("NotImplemented"),
        Kind::Date | Kind::TimeDelta => write_date(heap, value, true, out),
        Kind::Method if let Some(members) = union_members(heap, value) => {
            let names = members.iter().map(|&member| match &type_name(heap, member)[..] {
                "NoneType" => "None".to_owned(),
                name => name.to_owned(),
            });
            out.push_str(&names.collect::<Vec<_>>().join(" | "));
        }
        _ => out.extend(["<", &describe(heap, value), ">"]),
    }
}

/// The name of a type, with its module unless it is a builtin.
fn type_name(heap: &Heap, value: Value) -> String {
    match ExceptionType::of(value) {
        Some(exception) if let Some(module) = exception.module() => format!("{module}.{}", exception.name()),
        Some(exception) => exception.name().to_owned(),
        None if value.is(Kind::Class) => heap.text(&heap.field(value, class::FULL_NAME)).to_owned(),
        None => Native::of(value).name.trim_start_matches("_types.").to_owned(),
    }
}

/// What stands between the angle brackets, for a value that has no literal.
fn describe(heap: &Heap, value: Value) -> String {
    match value.kind() {
        Kind::Class if heap.nature(value).contains(Nature::ENUM) => {
            format!("enum '{}'", heap.text(&heap.field(value, class::NAME)))
        }
        Kind::Instance | Kind::Struct => format!("{} object", type_name(heap, heap.field(value, 0))),
        _ if is_type(value) => format!("class '{}'", type_name(heap, value)),
        Kind::Function => format!("function {}", heap.text(&heap.field(value, FUNCTION_NAME))),
        Kind::Method if heap.type_name(value) == "builtin_function_or_method" => {
            let name = Native::of(heap.field(value, 0)).short_name();
            format!("built-in method {name} of {} object", heap.type_name(heap.field(value, 1)))
        }
        Kind::Native => format!("built-in function {}", Native::of(value).short_name()),
        _ => format!("{} object", heap.type_name(value)),
    }
}

struct Writer<'a> {
    heap: &'a Heap,
    out: &'a mut String,
    /// The containers that are being written. Meeting one again means that it holds itself.
    open: SmallVec<[Value; 8]>,
}

impl Writer<'_> {
    #[inline]
    fn value(&mut self, value: Value) -> Outcome<()> {
        match self.heap.own_text(value, Topic::Repr) {
            Some(text) => text.map(|text| self.out.push_str(self.heap.text(&text))),
            None => self.natural(value),
        }
    }

    fn natural(&mut self, value: Value) -> Outcome<()> {
        use Kind::*;
        if value.is_small() {
            write_integer(self.heap, value, self.out);
            return Ok(());
        }
        // A list can hold one large value many times over, so the text may far outgrow the heap.
        self.heap.afford_text(self.out.len())?;
        let again = match value.kind() {
            List | Deque => Some("[...]"),
            Tuple => Some("(...)"),
            Dict => Some("{...}"),
            View => Some("..."),
            Instance | Struct
                if self
                    .heap
                    .has_nature(value, Nature::SHOWN_BY_FIELDS | Nature::ENUM | Nature::EXCEPTION) =>
            {
                Some("...")
            }
            Record | Set | FrozenSet | Range | Slice | Fraction | Exception => Option::None,
            Real => return Err(self.heap.misuse_of(value, "the text of")),
            _ => {
                write_leaf(self.heap, value, self.out);
                return Ok(());
            }
        };
        if let Some(again) = again.filter(|_| self.open.contains(&value)) {
            self.out.push_str(again);
            return Ok(());
        }
        if self.open.len() > MAX_NESTING as usize {
            return Err(Fault::too_deep());
        }
        self.open.push(value);
        self.container(value)?;
        self.open.pop();
        Ok(())
    }

    fn container(&mut self, value: Value) -> Outcome<()> {
        let heap = self.heap;
        match value.kind() {
            Kind::List => self.items("[", heap.items(value), "]"),
            Kind::Tuple if heap.items(value).len() == 1 => self.items("(", heap.items(value), ",)"),
            Kind::Tuple => self.items("(", heap.items(value), ")"),
            Kind::Set if heap.table_length(value) > 0 => self.items("{", &heap.sorted_members(value), "}"),
            Kind::Dict if heap.dict_flavour(value) == DictFlavour::Plain => {
                self.entries(heap.table_entries(value))
            }
            Kind::Struct if heap.has_nature(value, Nature::ENUM) => {
                self.out.extend(["<", heap.type_name(value), ".", heap.text(&heap.field(value, 2))]);
                self.items(": ", &[heap.field(value, 1)], ">")
            }
            _ => {
                let is_dataclass = heap.has_nature(value, Nature::SHOWN_BY_FIELDS);
                let is_week_date = value.is(Kind::Record) && heap.type_name(value) == "IsoCalendarDate";
                self.out.push_str(if is_week_date { "datetime." } else { "" });
                self.out.extend([
                    if is_dataclass {
                        heap.qualified_name(heap.field(value, 0))
                    } else {
                        heap.type_name(value)
                    },
                    "(",
                ]);
                self.arguments(value)?;
                self.out.push(')');
                Ok(())
            }
        }
    }

    /// What stands between the brackets, for a value that is shown as a call of its type.
    fn arguments(&mut self, value: Value) -> Outcome<()> {
        let heap = self.heap;
        match value.kind() {
            Kind::Set | Kind::FrozenSet if heap.table_length(value) == 0 => Ok(()),
            Kind::FrozenSet => self.items("{", &heap.sorted_members(value), "}"),
            Kind::Range if heap.field(value, 2) == Value::ONE => {
                self.items("", &heap.payload(value)[..2], "")
            }
            Kind::Exception => self.items("", heap.items(heap.field(value, EXCEPTION_ARGUMENTS)), ""),
            Kind::Deque => {
                self.items("[", heap.items(value), "]")?;
                heap.deque_max_length(value)
                    .some()
                    .map_or(Ok(()), |most| self.items(", maxlen=", &[most], ""))
            }
            Kind::Instance if !heap.has_nature(value, Nature::SHOWN_BY_FIELDS) => {
                self.items("", heap.items(heap.known_field(value, 1)?), "")
            }
            Kind::Record | Kind::Instance | Kind::Struct => {
                let (class, fields) = (heap.field(value, 0), heap.listed_fields(value, class::SHOWN)?);
                let positions = heap.items(heap.field(class, class::SHOWN));
                self.joined("", positions.iter().zip(fields), "", |writer, (&position, item)| {
                    writer.out.extend([name_at(heap, class, position), "="]);
                    writer.value(item)
                })
            }
            Kind::View => {
                let entries = heap.table_entries(heap.field(value, 0));
                self.joined("[", entries, "]", |writer, (key, item)| match heap.view_of(value) {
                    ViewOf::Keys => writer.value(key),
                    ViewOf::Values => writer.value(item),
                    ViewOf::Items => writer.items("(", &[key, item], ")"),
                })
            }
            Kind::Dict if heap.dict_flavour(value) == DictFlavour::Default => {
                self.items("", &[heap.dict_factory(value)], ", ")?;
                self.entries(heap.table_entries(value))
            }
            Kind::Dict if heap.table_length(value) == 0 => Ok(()),
            Kind::Dict if heap.dict_flavour(value) == DictFlavour::Ordered => {
                self.joined("[", heap.table_entries(value), "]", |writer, (key, item)| {
                    writer.items("(", &[key, item], ")")
                })
            }
            Kind::Dict => match by_falling_count(heap, value) {
                Ok(entries) => self.entries(entries.into_iter()),
                Err(_) => self.entries(heap.table_entries(value)),
            },
            _ => self.items("", heap.payload(value), ""),
        }
    }

    fn items(&mut self, before: &str, items: &[Value], after: &str) -> Outcome<()> {
        self.joined(before, items.iter(), after, |writer, &item| writer.value(item))
    }

    fn entries(&mut self, entries: impl Iterator<Item = (Value, Value)>) -> Outcome<()> {
        self.joined("{", entries, "}", |writer, (key, value)| {
            writer.value(key)?;
            writer.out.push_str(": ");
            writer.value(value)
        })
    }

    fn joined<T>(
        &mut self,
        before: &str,
        parts: impl Iterator<Item = T>,
        after: &str,
        write: impl Fn(&mut Self, T) -> Outcome<()>,
    ) -> Outcome<()> {
        self.out.push_str(before);
        for (index, part) in parts.enumerate() {
            if index > 0 {
                self.out.push_str(", ");
            }
            write(self, part)?;
        }
        self.out.push_str(after);
        Ok(())
    }
}
