//! The methods of `str` that take a string apart, and `join`.

use std::ops::Range;

use smallvec::SmallVec;

use super::End::{self, Left, Right};
use crate::library::Gives::Atom;
use crate::library::Iterates::Wholly;
use crate::library::{Arguments, Native, native};
use crate::objects::TextBuffer;
use crate::unicode::{is_line_break, is_space};
use crate::{Fault, Heap, Kind, Outcome, Value, iterate};

pub(in crate::library) const NATIVES: &[Native] = &[
    native("str.join", "self, iterable, /", join).gives(Atom).iterates(Wholly),
    native("str.split", "self, /, sep?, maxsplit?", |heap, arguments| split(heap, arguments, Left)),
    native("str.rsplit", "self, /, sep?, maxsplit?", |heap, arguments| split(heap, arguments, Right)),
    native("str.splitlines", "self, /, keepends?", splitlines),
    native("str.partition", "self, sep, /", |heap, arguments| partition(heap, arguments, Left)),
    native("str.rpartition", "self, sep, /", |heap, arguments| partition(heap, arguments, Right)),
];

/// The bytes of each piece of a string.
type Pieces = SmallVec<[Range<usize>; 8]>;

fn join(heap: &mut Heap, arguments: Arguments) -> Outcome {
    if arguments[0] == Value::EMPTY_STR
        && let Some(joined) = joined_letters(heap, arguments[1])
    {
        return Ok(joined);
    }
    heap.expect_text(&arguments[0])?;
    let collected;
    let parts = match heap.as_items(arguments[1]) {
        Some(parts) => parts,
        None => {
            collected = iterate::collect(heap, arguments[1])?;
            &collected
        }
    };
    let plain: Vec<Value>;
    let parts = if heap.usage.has_lookalikes {
        plain = parts.iter().map(|&part| heap.unwrapped(part)).collect();
        &plain
    } else {
        parts
    };
    let separator = heap.text(&arguments[0]);
    let mut size = separator.len().saturating_mul(parts.len().saturating_sub(1));
    for (index, part) in parts.iter().enumerate() {
        size = size.saturating_add(heap.as_text(part).ok_or_else(|| not_text(heap, index, *part))?.len());
    }
    heap.afford_text(size)?;
    let mut joined = TextBuffer::default();
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            joined.push_str(separator);
        }
        joined.push_str(heap.text(part));
    }
    Ok(joined.finish(heap))
}

/// The commonest join: a few ASCII characters, with nothing between them.
#[inline]
fn joined_letters(heap: &mut Heap, letters: Value) -> Option<Value> {
    let (letters, mut bytes) = (heap.as_items(letters)?, [0; 64]);
    let bytes = bytes.get_mut(..letters.len())?;
    for (byte, &letter) in bytes.iter_mut().zip(letters) {
        *byte = (letter.bits() >> 8) as u8 & 0x7f;
        (letter == Value::char(char::from(*byte))).then_some(())?;
    }
    heap.ascii(bytes)
}

#[cold]
fn not_text(heap: &Heap, index: usize, part: Value) -> Fault {
    Fault::type_error(format!("sequence item {index}: expected str instance, {} found", heap.type_name(part)))
        .help("make each item a string: `\"\".join(map(str, items))`")
}

fn expect_separator<'a>(heap: &'a Heap, separator: &'a Value) -> Outcome<&'a str> {
    match heap.expect_text(separator)? {
        "" => {
            Err(Fault::value_error("empty separator")
                .help("for the characters of a string, write `list(text)`"))
        }
        text => Ok(text),
    }
}

/// Cuts at the separator, or at white space if there is none, at most `most_cuts` times from one end.
pub(super) fn pieces(
    heap: &Heap,
    string: Value,
    separator: Value,
    most_cuts: usize,
    end: End,
) -> Outcome<Pieces> {
    let text = heap.expect_text(&string)?;
    let separator = separator.some();
    let separator = separator.as_ref().map(|separator| expect_separator(heap, separator)).transpose()?;
    let mut pieces = Pieces::new();
    let mut rest = 0..text.len();
    loop {
        if separator.is_none() {
            match end {
                Left => rest.start = rest.end - text[rest.clone()].trim_start_matches(is_space).len(),
                Right => rest.end = text[rest.clone()].trim_end_matches(is_space).len(),
            }
            if rest.is_empty() {
                break;
            }
        }
        let remaining = &text[rest.clone()];
        let found = match (separator, end) {
            _ if pieces.len() == most_cuts => None,
            (Some(separator), _) => end.find(remaining, separator).map(|offset| (offset, separator)),
            (None, Left) => remaining.match_indices(is_space).next(),
            (None, Right) => remaining.rmatch_indices(is_space).next(),
        };
        let Some((offset, cut)) = found else {
            pieces.push(rest);
            break;
        };
        let (before, after) = (rest.start..rest.start + offset, rest.start + offset + cut.len()..rest.end);
        let piece;
        (piece, rest) = if end == Left { (before, after) } else { (after, before) };
        pieces.push(piece);
        heap.afford(pieces.len())?;
    }
    if end == Right {
        pieces.reverse();
    }
    Ok(pieces)
}

fn list_of(heap: &mut Heap, string: Value, pieces: &[Range<usize>]) -> Value {
    let buffer = heap.make_filled(Kind::Buffer, 0, pieces.len(), Value::NONE);
    for (index, piece) in pieces.iter().enumerate() {
        heap.fresh(buffer)[index] = heap.substring(string, piece.clone());
    }
    heap.list_over(buffer, pieces.len())
}

fn split(heap: &mut Heap, arguments: Arguments, end: End) -> Outcome {
    let most_cuts = arguments[2].given().map_or(Ok(-1), |most| heap.expect_index(most))?;
    let pieces = pieces(heap, arguments[0], arguments[1], most_cuts.try_into().unwrap_or(usize::MAX), end)?;
    Ok(list_of(heap, arguments[0], &pieces))
}

fn splitlines(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let text = heap.expect_text(&arguments[0])?;
    let keeps_ends = arguments[1].given().map_or(Ok(0), |keep| heap.expect_index(keep))? != 0;
    let mut lines = Pieces::new();
    let mut start = 0;
    while start < text.len() {
        let (length, ending) =
            text[start..].match_indices(is_line_break).next().unwrap_or((text.len() - start, ""));
        let end = start + length;
        let next = end + if text[end..].starts_with("\r\n") { 2 } else { ending.len() };
        lines.push(start..if keeps_ends { next } else { end });
        heap.afford(lines.len())?;
        start = next;
    }
    Ok(list_of(heap, arguments[0], &lines))
}

fn partition(heap: &mut Heap, arguments: Arguments, end: End) -> Outcome {
    let (text, separator) = (heap.expect_text(&arguments[0])?, expect_separator(heap, &arguments[1])?);
    let cut = match end.find(text, separator) {
        Some(offset) => offset..offset + separator.len(),
        None if end == Left => text.len()..text.len(),
        None => 0..0,
    };
    let parts =
        [0..cut.start, cut.clone(), cut.end..text.len()].map(|part| heap.substring(arguments[0], part));
    Ok(heap.tuple(&parts))
}
