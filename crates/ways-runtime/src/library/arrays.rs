//! `array.array`, and the methods that `bytearray` shares with it and with lists.

use super::Gives::New;
use super::Iterates::Wholly;
use super::receiver::receiver;
use super::{Arguments, Native, native};
use crate::objects::Element;
use crate::ops::items::position;
use crate::ops::packed::{self, content_of, matches};
use crate::{Fault, Heap, Kind, Outcome, Value, iterate};

pub(super) const NATIVES: &[Native] = &[
    native("array.array", "typecode, initializer?, /", array).gives(New).iterates(Wholly).a_type(),
    native("_array.append", "self, item, /", append).adds_to_first(),
    native("_array.extend", "self, iterable, /", extend).iterates(Wholly).adds_to_first(),
    native("_array.fromlist", "self, list, /", |heap, args| match args[1].kind() {
        Kind::List => extend(heap, args),
        _ => Err(Fault::type_error("arg must be list")),
    })
    .adds_to_first(),
    native("_array.frombytes", "self, buffer, /", from_bytes).adds_to_first(),
    native("_array.insert", "self, index, item, /", insert).changes_first(),
    native("_array.pop", "self, index?, /", pop).changes_first(),
    native("_array.remove", "self, item, /", remove).changes_first(),
    native("_array.reverse", "self, /", reverse).changes_first(),
    native("_array.clear", "self, /", clear).changes_first(),
    native("_array.index", "self, item, start?, stop?, /", |heap, args| index(heap, args).map(Value::size)),
    native("_array.count", "self, item, /", |heap, args| {
        Ok(Value::size(matches(heap, own(heap, args)?, args[1]).filter(|&is_equal| is_equal).count()))
    }),
    native("_array.tolist", "self, /", |heap, args| super::lists::make_list(heap, own(heap, args)?)),
    native("_array.tobytes", "self, /", |heap, args| {
        let bytes = heap.packed(own(heap, args)?).to_vec();
        heap.bytes(&bytes)
    }),
    native("bytearray.append", "self, item, /", append).adds_to_first(),
    native("bytearray.extend", "self, iterable, /", extend).iterates(Wholly).adds_to_first(),
    native("bytearray.insert", "self, index, item, /", insert).changes_first(),
    native("bytearray.pop", "self, index?, /", pop).changes_first(),
    native("bytearray.remove", "self, item, /", remove).changes_first(),
    native("bytearray.reverse", "self, /", reverse).changes_first(),
    native("bytearray.clear", "self, /", clear).changes_first(),
    native("bytearray.copy", "self, /", |heap, args| Ok(heap.array_copy(own(heap, args)?))),
];

fn own(heap: &Heap, args: Arguments) -> Outcome {
    receiver(heap, args, &[Kind::Array])
}

fn array(heap: &mut Heap, args: Arguments) -> Outcome {
    let element = match *heap.expect_text(&args[0])?.as_bytes() {
        [code] if Element::CODES.contains(char::from(code)) => Element::Code(code),
        [b'u' | b'w'] => return Err(Fault::unsupported("an array of characters").help("use a list")),
        [_] => {
            return Err(Fault::value_error("bad typecode (must be b, B, u, h, H, i, I, l, L, q, Q, f or d)"));
        }
        _ => return Err(Fault::type_error("array() argument 1 must be a unicode character")),
    };
    let content = match args[1].given() {
        Some(source) if heap.as_bytes(source).is_some() => whole_items(heap, element, source)?,
        Some(source) if source.kind() == Kind::Str => {
            return Err(Fault::type_error("cannot use a str to initialize an array"));
        }
        Some(source) => content_of(heap, element, source)?,
        None => Vec::new(),
    };
    let buffer = heap.bytes(&content)?;
    Ok(heap.array_over(element, buffer))
}

fn whole_items(heap: &Heap, element: Element, source: Value) -> Outcome<Vec<u8>> {
    let bytes = Some(heap.expect_bytes(source)?).filter(|bytes| bytes.len().is_multiple_of(element.size()));
    bytes.map(<[u8]>::to_vec).ok_or_else(|| Fault::value_error("bytes length not a multiple of item size"))
}

fn from_bytes(heap: &mut Heap, args: Arguments) -> Outcome {
    let (content, end) =
        (whole_items(heap, heap.element(own(heap, args)?), args[1])?, heap.packed(args[0]).len());
    heap.array_splice(args[0], end..end, &content).map(|()| Value::NONE)
}

fn insert_at(heap: &mut Heap, array: Value, place: usize, item: Value) -> Outcome {
    let element = heap.element(array);
    let (bytes, at) = (element.encode(heap, item)?, place * element.size());
    heap.array_splice(array, at..at, &bytes[..element.size()]).map(|()| Value::NONE)
}

fn append(heap: &mut Heap, args: Arguments) -> Outcome {
    insert_at(heap, own(heap, args)?, heap.packed_length(args[0]), args[1])
}

fn insert(heap: &mut Heap, args: Arguments) -> Outcome {
    let place = super::lists::gap(heap, args[1], heap.packed_length(own(heap, args)?))?;
    insert_at(heap, args[0], place, args[2])
}

fn extend(heap: &mut Heap, args: Arguments) -> Outcome {
    iterate::check_not_lazy(args.values)?;
    packed::extend(heap, own(heap, args)?, args[1]).map(|()| Value::NONE)
}

fn pop(heap: &mut Heap, args: Arguments) -> Outcome {
    let (length, index) =
        (heap.packed_length(own(heap, args)?), args[1].given().map_or(Ok(-1), |it| heap.expect_index(it))?);
    let empty = || format!("pop from empty {}", heap.type_name(args[0]));
    let place = position(index, length).ok_or_else(|| {
        Fault::index_error(if length == 0 { empty() } else { "pop index out of range".to_owned() })
    })?;
    let item = heap.packed_item(args[0], place);
    packed::delete_item(heap, args[0], Value::size(place)).map(|()| item)
}

fn index(heap: &Heap, args: Arguments) -> Outcome<usize> {
    let length = heap.packed_length(own(heap, args)?);
    let bound =
        |value: Value, default| value.given().map_or(Ok(default), |it| super::lists::gap(heap, it, length));
    let (start, stop) = (bound(args[2], 0)?, bound(args[3], length)?);
    let found = matches(heap, args[0], args[1]).take(stop).skip(start).position(|is_equal| is_equal);
    found
        .map(|offset| start + offset)
        .ok_or_else(|| Fault::value_error(format!("value not found in {}", heap.type_name(args[0]))))
}

fn remove(heap: &mut Heap, args: Arguments) -> Outcome {
    if heap.as_bytes(args[0]).is_some() {
        Element::Byte.encode(heap, args[1])?;
    }
    packed::delete_item(heap, args[0], Value::size(index(heap, args)?)).map(|()| Value::NONE)
}

fn reverse(heap: &mut Heap, args: Arguments) -> Outcome {
    let (size, length) = (heap.element(own(heap, args)?).size(), heap.packed(args[0]).len());
    let bytes = heap.array_mut(args[0], 0..length)?;
    bytes.reverse();
    bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
    Ok(Value::NONE)
}

fn clear(heap: &mut Heap, args: Arguments) -> Outcome {
    heap.array_splice(own(heap, args)?, 0..heap.packed(args[0]).len(), &[]).map(|()| Value::NONE)
}
