//! The builtins that make text. The methods of `str` are in the files beside this one.

pub(super) mod case;
pub(super) mod edit;
pub(super) mod search;
pub(super) mod split;

use super::{Arguments, Native, native};
use crate::library::Gives::Atom;
use crate::{Fault, Heap, Kind, Outcome, Value, show};

pub(super) const NATIVES: &[Native] = &[
    native("str", "object?, encoding?, errors?", str).gives(Atom).a_type(),
    native("repr", "object, /", |heap, arguments| shown(heap, arguments[0], show::write_repr)).gives(Atom),
    native("ascii", "object, /", |heap, arguments| shown(heap, arguments[0], show::write_ascii)),
    native("format", "value, format_spec?, /", format).gives(Atom),
    native("chr", "code, /", chr).gives(Atom).foldable(),
    native("ord", "character, /", ord).gives(Atom).foldable(),
    native("str.format", "self, /, *values, **keywords", |heap, arguments| {
        filled(heap, arguments[0], Some(&arguments.values[1..]), arguments.named(0).given())
    }),
    native("str.format_map", "self, mapping, /", |heap, arguments| {
        filled(heap, arguments[0], None, Some(arguments[1]))
    }),
];

/// The end of a string that a method works from: `find` and `rfind`, `lstrip` and `rstrip`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Left,
    Right,
}

impl End {
    /// The byte at which the match nearest to this end starts.
    #[inline]
    fn find(self, text: &str, part: &str) -> Option<usize> {
        match (self, only_character(part)) {
            (End::Left, Some(character)) => text.find(character),
            (End::Left, None) => text.find(part),
            (End::Right, Some(character)) => text.rfind(character),
            (End::Right, None) => text.rfind(part),
        }
    }
}

fn shown(heap: &mut Heap, value: Value, write: impl Fn(&Heap, Value, &mut String) -> Outcome<()>) -> Outcome {
    let mut out = String::new();
    write(heap, value, &mut out)?;
    Ok(heap.str(&out))
}

fn str(heap: &mut Heap, arguments: Arguments) -> Outcome {
    if arguments.values.len() > 1 {
        return super::bytes::decode(heap, arguments);
    }
    let value = arguments[0];
    if let Some(n) = value.as_small() {
        return Ok(heap.str(itoa::Buffer::new().format(n)));
    }
    match value.kind() {
        Kind::Str => Ok(value),
        Kind::Unbound => Ok(Value::EMPTY_STR),
        _ => shown(heap, value, show::write_str),
    }
}

fn format(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let spec = arguments[1].given().unwrap_or(Value::EMPTY_STR);
    shown(heap, arguments[0], |heap, value, out| {
        show::write_formatted(heap, value, heap.expect_text(&spec)?, out)
    })
}

fn filled(heap: &mut Heap, template: Value, positional: Option<&[Value]>, named: Option<Value>) -> Outcome {
    let template = heap.expect_text(&template)?.to_owned();
    let text = show::fill_template(heap, &template, positional, named)?;
    Ok(heap.str(&text))
}

fn chr(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let character = show::character(heap.expect_index(arguments[0])?)?;
    character.map(Value::char).ok_or_else(|| Fault::value_error("chr() arg not in range(0x110000)"))
}

/// The character that a string consists of, if there is just one.
#[inline]
fn only_character(text: &str) -> Option<char> {
    let mut characters = text.chars();
    characters.next().filter(|_| characters.as_str().is_empty())
}

fn ord(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let value = arguments[0];
    if let Some(&[byte]) = heap.as_bytes(value) {
        return Ok(Value::small(byte.into()));
    }
    let code = heap.as_text(&value).and_then(only_character).map(|character| Value::size(character as usize));
    code.ok_or_else(|| {
        Fault::type_error(match value.kind() {
            Kind::Str => {
                format!("ord() expected a character, but string of length {} found", heap.text_length(value))
            }
            _ => format!("ord() expected string of length 1, but {} found", heap.type_name(value)),
        })
    })
}
