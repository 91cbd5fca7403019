//! `str.format`: finds each `{name.attribute[key]!conversion:spec}` in a template and fills it in.

use super::spec::{take, take_number};
use super::{write_ascii, write_formatted, write_repr, write_str};
use crate::ops::get_attribute;
use crate::ops::items::read_item;
use crate::{Fault, Heap, Outcome, Value};

/// `positional` is `None` for `format_map`. `named` is a mapping, or `None` if there are no keywords.
pub(crate) fn fill_template(
    heap: &mut Heap,
    template: &str,
    positional: Option<&[Value]>,
    named: Option<Value>,
) -> Outcome<String> {
    let mut out = String::new();
    Filler { heap, positional, named, automatic: 0, manual: false }.fill(template, 0, &mut out)?;
    Ok(out)
}

struct Filler<'a> {
    heap: &'a mut Heap,
    positional: Option<&'a [Value]>,
    named: Option<Value>,
    /// How many `{}` have been filled in.
    automatic: usize,
    /// Whether a `{0}` has been filled in.
    manual: bool,
}

struct Field<'a> {
    path: &'a str,
    conversion: Option<char>,
    spec: &'a str,
}

/// Reads from after a `{` to after its `}`.
fn take_field<'a>(rest: &mut &'a str) -> Outcome<Field<'a>> {
    let unclosed = || Fault::value_error("expected '}' before end of string").help("write `{{` for a brace");
    let mut in_brackets = false;
    let end = rest.find(|c| {
        in_brackets = c == '[' || in_brackets && c != ']';
        !in_brackets && "{}:!".contains(c)
    });
    let path;
    (path, *rest) = rest.split_at(end.ok_or_else(unclosed)?);
    let mut field = Field { path, conversion: None, spec: "" };
    if take(rest, "!").is_some() {
        let mut characters = rest.chars();
        field.conversion = characters.next();
        *rest = characters.as_str();
    }
    match take(rest, ":}") {
        Some('}') => return Ok(field),
        Some(_) => {}
        None if rest.is_empty() => return Err(unclosed()),
        None if field.conversion.is_some() => {
            return Err(Fault::value_error("expected ':' after conversion specifier"));
        }
        None => return Err(Fault::value_error("unexpected '{' in field name")),
    }
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += i64::from(c == '{') - i64::from(c == '}');
        depth == 0
    });
    let end = end.ok_or_else(unclosed)?;
    (field.spec, *rest) = (&rest[..end], &rest[end + 1..]);
    Ok(field)
}

/// Takes what comes before the next `.` or `[`.
fn take_name<'a>(path: &mut &'a str) -> &'a str {
    let name;
    (name, *path) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
    name
}

fn as_position(mut name: &str) -> Outcome<Option<usize>> {
    Ok(take_number(&mut name)?.filter(|_| name.is_empty()))
}

impl Filler<'_> {
    fn fill(&mut self, mut rest: &str, depth: u32, out: &mut String) -> Outcome<()> {
        while let Some(offset) = rest.find(['{', '}']) {
            let brace = &rest[offset..=offset];
            out.push_str(&rest[..offset]);
            rest = &rest[offset + 1..];
            if take(&mut rest, brace).is_some() {
                out.push_str(brace);
            } else if brace == "}" || rest.is_empty() {
                let fault = Fault::value_error(format!("Single '{brace}' encountered in format string"));
                return Err(fault.help(format!("write `{brace}{brace}` for a brace")));
            } else {
                self.write_field(&take_field(&mut rest)?, depth, out)?;
                self.heap.afford_text(out.len())?;
            }
        }
        out.push_str(rest);
        Ok(())
    }

    fn write_field(&mut self, field: &Field, depth: u32, out: &mut String) -> Outcome<()> {
        let mut value = self.follow(field.path)?;
        if let Some(conversion) = field.conversion {
            let mut text = String::new();
            match conversion {
                's' => write_str(self.heap, value, &mut text)?,
                'r' => write_repr(self.heap, value, &mut text)?,
                'a' => write_ascii(self.heap, value, &mut text)?,
                _ => return Err(Fault::value_error(format!("Unknown conversion specifier {conversion}"))),
            }
            value = self.heap.str(&text);
        }
        if !field.spec.contains('{') {
            return write_formatted(self.heap, value, field.spec, out);
        }
        if depth > 0 {
            return Err(Fault::value_error("Max string recursion exceeded"));
        }
        let mut spec = String::new();
        self.fill(field.spec, depth + 1, &mut spec)?;
        write_formatted(self.heap, value, &spec, out)
    }

    fn follow(&mut self, mut path: &str) -> Outcome {
        let mut value = self.argument(take_name(&mut path))?;
        while !path.is_empty() {
            let step = take(&mut path, ".[").ok_or_else(|| {
                Fault::value_error("Only '.' or '[' may follow ']' in format field specifier")
            })?;
            let name;
            if step == '.' {
                name = take_name(&mut path);
            } else {
                (name, path) =
                    path.split_once(']').ok_or_else(|| Fault::value_error("Missing ']' in format string"))?;
            }
            value = if name.is_empty() {
                return Err(Fault::value_error("Empty attribute in format string"));
            } else if step == '.' {
                get_attribute(self.heap, value, name)?
            } else {
                let key = match as_position(name)? {
                    Some(position) => self.heap.int(position as i64),
                    None => self.heap.str(name),
                };
                read_item(self.heap, value, key)?
            };
        }
        Ok(value)
    }

    fn argument(&mut self, name: &str) -> Outcome {
        let position = if name.is_empty() {
            self.automatic += 1;
            self.automatic - 1
        } else if let Some(position) = as_position(name)? {
            self.manual = true;
            position
        } else {
            let key = self.heap.str(name);
            return read_item(self.heap, self.named.ok_or_else(|| Fault::key_error(key))?, key);
        };
        if self.manual && self.automatic > 0 {
            return Err(Fault::value_error("cannot switch between automatic and manual field numbering"));
        }
        let values =
            self.positional.ok_or_else(|| Fault::value_error("Format string contains positional fields"))?;
        values.get(position).copied().ok_or_else(|| {
            Fault::index_error(format!("Replacement index {position} out of range for positional args tuple"))
        })
    }
}
