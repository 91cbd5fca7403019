//! The methods of `str` that change case, and those that ask what kind of characters a string holds.

use crate::library::{Arguments, Native, native};
use crate::objects::TextBuffer;
use crate::unicode::{self, is_cased, is_lower, is_title, is_upper};
use crate::{Heap, Outcome, Value};

pub(in crate::library) const NATIVES: &[Native] = &[
    native("str.lower", "self, /", |heap, arguments| recase(heap, arguments, |_, _| Case::Lower)),
    native("str.upper", "self, /", |heap, arguments| recase(heap, arguments, |_, _| Case::Upper)),
    native("str.capitalize", "self, /", |heap, arguments| recase(heap, arguments, capitalized)),
    native("str.title", "self, /", |heap, arguments| {
        recase(
            heap,
            arguments,
            |before, _| if before.is_some_and(is_cased) { Case::Lower } else { Case::Title },
        )
    }),
    native("str.swapcase", "self, /", |heap, arguments| recase(heap, arguments, swapped)),
    native("str.casefold", "self, /", casefold),
    native("str.isalpha", "self, /", |heap, arguments| consists_of(heap, arguments, unicode::is_letter)),
    native("str.isdecimal", "self, /", |heap, arguments| consists_of(heap, arguments, unicode::is_decimal)),
    native("str.isdigit", "self, /", |heap, arguments| consists_of(heap, arguments, unicode::is_digit)),
    native("str.isnumeric", "self, /", |heap, arguments| consists_of(heap, arguments, unicode::is_numeric)),
    native("str.isspace", "self, /", |heap, arguments| consists_of(heap, arguments, unicode::is_space)),
    native("str.isalnum", "self, /", |heap, arguments| {
        consists_of(heap, arguments, |c| unicode::is_letter(c) || unicode::is_numeric(c))
    }),
    native("str.isascii", "self, /", |heap, arguments| ask(heap, arguments, str::is_ascii)),
    native("str.isidentifier", "self, /", |heap, arguments| ask(heap, arguments, unicode::is_identifier)),
    native("str.isprintable", "self, /", |heap, arguments| {
        ask(heap, arguments, |text| text.chars().all(unicode::is_printable))
    }),
    native("str.islower", "self, /", |heap, arguments| {
        ask(heap, arguments, |text| is_all_in(text, is_lower))
    }),
    native("str.isupper", "self, /", |heap, arguments| {
        ask(heap, arguments, |text| is_all_in(text, is_upper))
    }),
    native("str.istitle", "self, /", |heap, arguments| ask(heap, arguments, is_in_title_case)),
    native("string.capwords", "s, sep?", capwords),
];

enum Case {
    Lower,
    Upper,
    Title,
    Same,
}

fn capitalized(before: Option<char>, _: char) -> Case {
    if before.is_none() { Case::Title } else { Case::Lower }
}

fn swapped(_: Option<char>, character: char) -> Case {
    match character {
        c if is_upper(c) => Case::Lower,
        c if is_lower(c) => Case::Upper,
        _ => Case::Same,
    }
}

/// `case_of` gets the character before, and the one to be written.
fn write_recased(text: &str, case_of: impl Fn(Option<char>, char) -> Case, out: &mut TextBuffer) {
    // A sigma has a form of its own at the end of a word. Rust knows the rule, but only for whole strings.
    let lowered = if text.contains('Σ') { text.to_lowercase() } else { String::new() };
    let is_sigma = |c: &char| matches!(c, 'Σ' | 'σ' | 'ς');
    let mut sigmas = lowered.chars().filter(is_sigma);
    let mut before = None;
    for c in text.chars() {
        let sigma = if is_sigma(&c) { sigmas.next() } else { None };
        match (case_of(before.replace(c), c), sigma) {
            (Case::Same, _) => out.push(c),
            (Case::Lower, Some(sigma)) => out.push(sigma),
            (Case::Lower, _) if c.is_ascii() => out.push(c.to_ascii_lowercase()),
            (_, _) if c.is_ascii() => out.push(c.to_ascii_uppercase()),
            (Case::Lower, _) => unicode::to_lower(c).for_each(|c| out.push(c)),
            (Case::Upper, _) => unicode::to_upper(c).for_each(|c| out.push(c)),
            (Case::Title, _) => unicode::to_title(c).for_each(|c| out.push(c)),
        }
    }
}

fn recase(heap: &mut Heap, arguments: Arguments, case_of: impl Fn(Option<char>, char) -> Case) -> Outcome {
    let mut out = TextBuffer::default();
    write_recased(heap.expect_text(&arguments[0])?, case_of, &mut out);
    Ok(out.finish(heap))
}

fn casefold(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let mut out = String::new();
    heap.expect_text(&arguments[0])?.chars().for_each(|c| unicode::write_folded(c, &mut out));
    Ok(heap.str(&out))
}

fn capwords(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let words = super::split::pieces(heap, arguments[0], arguments[1], usize::MAX, super::End::Left)?;
    let (text, separator) = (heap.text(&arguments[0]), heap.as_text(&arguments[1]).unwrap_or(" "));
    let mut out = TextBuffer::default();
    for (index, word) in words.into_iter().enumerate() {
        out.push_str(if index > 0 { separator } else { "" });
        write_recased(&text[word], capitalized, &mut out);
    }
    Ok(out.finish(heap))
}

fn ask(heap: &Heap, arguments: Arguments, question: impl Fn(&str) -> bool) -> Outcome {
    Ok(Value::bool(question(heap.expect_text(&arguments[0])?)))
}

fn consists_of(heap: &Heap, arguments: Arguments, class: impl Fn(char) -> bool) -> Outcome {
    ask(heap, arguments, |text| !text.is_empty() && text.chars().all(&class))
}

/// Whether some characters have a case, and all of those have this one.
fn is_all_in(text: &str, case: impl Fn(char) -> bool) -> bool {
    text.chars().any(&case) && text.chars().all(|c| case(c) || !is_cased(c))
}

fn is_in_title_case(text: &str) -> bool {
    let mut in_word = false;
    text.chars().any(is_cased)
        && text.chars().all(|c| {
            let was_in_word = std::mem::replace(&mut in_word, is_cased(c));
            !in_word || was_in_word != (is_upper(c) || is_title(c))
        })
}
