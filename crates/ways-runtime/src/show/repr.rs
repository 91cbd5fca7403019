//! `repr`, `str` and `ascii`.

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

pub fn write_str(heap: &Heap, mut value: Value, out: &mut String) -> Outcome<()> {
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

/// A value that is shown without showing other values.
fn write_leaf(heap: &Heap, value: Value, out: &mut String) {
    match value.kind() {
        Kind::Int | Kind::BigInt => write_integer(heap, value, out),
        Kind::Str => write_quoted(heap.text(&value), out),
        Kind::None => out.push_str("None"),
        Kind::Bool => out.push_str(if value == Value::TRUE { "True" } else { "False" }),
        Kind::Float => {
            let x = heap.as_float(value).unwrap_or_default();
            out.extend(is_negative(x).then_some('-'));
            write_magnitude(x, Notation::Shortest, false, out);
        }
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
        Some(ExceptionType::IllegalMonthError) => "calendar.IllegalMonthError".to_owned(),
        Some(exception) => exception.name().to_owned(),
        None if value.is(Kind::RecordType) => format!("__main__.{}", heap.text(&heap.field(value, 0))),
        None => Native::of(value).name.trim_start_matches("_types.").to_owned(),
    }
}

/// What stands between the angle brackets, for a value that has no literal.
fn describe(heap: &Heap, value: Value) -> String {
    match value.kind() {
        _ if is_type(value) => format!("class '{}'", type_name(heap, value)),
        Kind::Function => format!("function {}", heap.text(&heap.field(value, FUNCTION_NAME))),
        Kind::Method => {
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
    fn value(&mut self, value: Value) -> Outcome<()> {
        use Kind::*;
        // A list can hold one large value many times over, so the text may far outgrow the heap.
        self.heap.afford_text(self.out.len())?;
        let again = match value.kind() {
            List | Deque => Some("[...]"),
            Tuple => Some("(...)"),
            Dict => Some("{...}"),
            View => Some("..."),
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
            _ => {
                self.out.extend([heap.type_name(value), "("]);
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
            Kind::Record => {
                let names = heap.items(heap.field(heap.field(value, 0), 1));
                self.joined("", names.iter().zip(heap.items(value)), "", |writer, (name, &item)| {
                    writer.out.extend([heap.text(name), "="]);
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
