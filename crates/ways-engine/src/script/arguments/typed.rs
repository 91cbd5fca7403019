//! Reads what was typed for a parameter, in the light of its default.
//!
//! A slip must not reach the puzzle as another kind of value: the text `"false"` is true, and `"1,2x"` has four items.

use ways_compile::{Diagnostic, NoLiteral, parse_parameter};
use ways_runtime::{ExceptionType, Heap, Kind, Value};

pub fn read(
    heap: &mut Heap,
    name: &str,
    text: &str,
    default: Option<Kind>,
) -> Result<Value, Box<Diagnostic>> {
    if default == Some(Kind::Str) {
        return Ok(heap.str(text));
    }
    let typed = Typed { name, text, default };
    let (complaint, help) = match parse_parameter(heap, text) {
        Ok(value) if value.kind().is_number() || !typed.takes_number() => return Ok(value),
        Err(NoLiteral::Unreadable) if typed.takes_any() && !typed.looks_mistyped() => {
            return Ok(heap.str(text));
        }
        Err(NoLiteral::DividesByZero) => {
            let message = format!("`{name}={text}` divides by zero");
            return Err(Diagnostic::new(ExceptionType::ZeroDivisionError, message));
        }
        Err(NoLiteral::LeadingZero) => {
            let help = "write numbers without leading zeros, and a thousand as `1000` or `1_000`";
            ("has a number with a leading zero".to_owned(), help.to_owned() + &typed.or_as_text())
        }
        Err(NoLiteral::Has(flaw)) => (format!("has {flaw}"), typed.advice()),
        _ if default == Some(Kind::Bool) => ("is neither `True` nor `False`".to_owned(), typed.advice()),
        _ if typed.takes_number() => ("is not a number".to_owned(), typed.advice()),
        _ => ("is not a Python literal".to_owned(), typed.advice()),
    };
    Err(Diagnostic::new(ExceptionType::TypeError, format!("`{name}={text}` {complaint}")).help(help))
}

struct Typed<'a> {
    name: &'a str,
    text: &'a str,
    default: Option<Kind>,
}

impl Typed<'_> {
    fn takes_number(&self) -> bool {
        self.default.is_some_and(Kind::is_number)
    }

    /// Whether the default leaves the kind of value open, so that a bare word may be text.
    fn takes_any(&self) -> bool {
        matches!(self.default, None | Some(Kind::None))
    }

    fn looks_mistyped(&self) -> bool {
        let text = self.text.trim();
        let is_quoted = |quote| text.starts_with(quote) && text[1..].contains(quote);
        text.starts_with(['-', '(', '[', '{'])
            || text.trim_start_matches(['+', '−', '–', '.']).starts_with(char::is_numeric)
            || is_quoted('\'')
            || is_quoted('"')
            || self.respelt().is_some()
    }

    /// `True,None` for `true,none`.
    fn respelt(&self) -> Option<String> {
        let constant = |word: &str| {
            ["True", "False", "None"].into_iter().find(|constant| constant.eq_ignore_ascii_case(word.trim()))
        };
        let words = self.text.split_terminator(',').map(constant).collect::<Option<Vec<_>>>()?;
        let last_comma = if self.text.ends_with(',') { "," } else { "" };
        (!words.is_empty()).then(|| words.join(",") + last_comma)
    }

    fn advice(&self) -> String {
        let name = self.name;
        let advice = match (self.default, self.respelt()) {
            (Some(Kind::Bool), _) => format!("write `{name}=True` or `{name}=False`"),
            _ if self.takes_number() => {
                format!("`{name}` takes a number such as 12, 0.5 or 1/3, or a sweep such as 1..12")
            }
            (_, Some(respelt)) => format!("write `{name}={respelt}`"),
            _ if self.text.contains("..") => {
                format!(
                    "a sweep is between whole numbers, as in `{name}=1..12`; write out any other sequence"
                )
            }
            _ => format!("write it as in Python: `{name}=1,2`, `{name}=1/3` or `\"{name}=['a', 'b']\"`"),
        };
        advice + &self.or_as_text()
    }

    /// The outer quotes are the shell's.
    fn or_as_text(&self) -> String {
        match self.takes_number() || self.text.contains(['\'', '"', '\\', '$', '`']) {
            true => String::new(),
            false => format!("; for text, write `\"{}='{}'\"`", self.name, self.text),
        }
    }
}
