//! Rewords a pattern of Python's `re` for `fancy-regex`, which reads much of the same text differently.
//!
//! `$` there never stops before a last line end, `[[]` opens a class in a class, and `\<` is the start of a word. So
//! nothing is passed on as it was written: each literal becomes a code, and each flag is spelled out.

use super::bad_pattern;
use crate::{Fault, Outcome};

const IGNORE_CASE: i64 = 2;
const MULTILINE: i64 = 8;
const DOT_ALL: i64 = 16;
const UNICODE: i64 = 32;
const VERBOSE: i64 = 64;
const ASCII: i64 = 256;
const DEEPEST: usize = 40;

pub(super) struct Reworded {
    pub text: String,
    pub groups: usize,
    pub names: Vec<(String, usize)>,
    pub flags: i64,
}

struct Reader<'p> {
    rest: &'p str,
    flags: i64,
    groups: usize,
    names: Vec<(String, usize)>,
    /// The groups that have been opened and not closed, with 0 for one that does not capture.
    open: Vec<usize>,
    has_empty_group: bool,
    repeats_nothing: bool,
}

struct Item {
    text: String,
    can_repeat: bool,
    may_be_empty: bool,
}

/// What a backslash starts.
enum Escape {
    Literal(char),
    /// As it is written between square brackets.
    Class(String),
    Other(String),
}

pub(super) fn reword(pattern: &str, flags: i64) -> Outcome<Reworded> {
    let mut reader = Reader {
        rest: pattern,
        flags,
        groups: 0,
        names: Vec::new(),
        open: Vec::new(),
        has_empty_group: false,
        repeats_nothing: false,
    };
    while let Some((letters, rest)) = reader.rest.strip_prefix("(?").and_then(|rest| rest.split_once(')'))
        && let Some(more) = flags_of(letters).filter(|_| !letters.is_empty())
    {
        (reader.rest, reader.flags) = (rest, reader.flags | more);
    }
    let flags = reader.flags;
    if flags & !(IGNORE_CASE | MULTILINE | DOT_ALL | UNICODE | VERBOSE | ASCII) != 0 {
        return Err(Fault::unsupported("this flag of `re`").help("there are I, M, S, X, A and U"));
    }
    let text =
        format!("(?{}i:{})", if flags & IGNORE_CASE == 0 { "-" } else { "" }, reader.alternatives()?.text);
    if !reader.rest.is_empty() {
        return Err(bad_pattern("unbalanced parenthesis"));
    } else if reader.repeats_nothing {
        return Err(
            Fault::unsupported("repeating a group that may match nothing").help("write `(a+)*` for `(a*)*`")
        );
    }
    Ok(Reworded {
        text,
        groups: reader.groups,
        names: reader.names,
        flags: if flags & ASCII == 0 { flags | UNICODE } else { flags },
    })
}

fn flags_of(letters: &str) -> Option<i64> {
    let all =
        [('i', IGNORE_CASE), ('m', MULTILINE), ('s', DOT_ALL), ('u', UNICODE), ('x', VERBOSE), ('a', ASCII)];
    letters.chars().try_fold(0, |flags, letter| Some(flags | all.iter().find(|it| it.0 == letter)?.1))
}

fn literal(character: char) -> String {
    format!(r"\x{{{:x}}}", u32::from(character))
}

impl<'p> Reader<'p> {
    fn next(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, most: usize, test: impl Fn(&u8) -> bool) -> &'p str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.bytes().take(most).take_while(test).count());
        taken
    }

    fn take_until(&mut self, end: char) -> Outcome<&'p str> {
        let taken;
        (taken, self.rest) =
            self.rest.split_once(end).ok_or_else(|| bad_pattern(format!("missing {end}")))?;
        Ok(taken)
    }

    /// Up to a closing bracket, or the end.
    fn alternatives(&mut self) -> Outcome<Item> {
        // Where the last item starts, if it can be repeated.
        let (mut out, mut last) = (String::new(), None);
        // For each item of each alternative, whether it may match nothing.
        let mut empties = vec![Vec::new()];
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            let alternative = empties.last_mut().expect("it starts with one");
            if let Some((least, most)) = self.repetition()? {
                let start = last.take().ok_or_else(|| bad_pattern("nothing to repeat"))?;
                let may_be_empty = alternative.pop() == Some(true);
                // Each engine has its own rule for when such a loop ends.
                self.repeats_nothing |= may_be_empty && most.is_none_or(|most| most > 1);
                alternative.push(may_be_empty || least == 0);
                let most = most.map_or(String::new(), |most| most.to_string());
                let manner = ["?", "+"].into_iter().find(|manner| self.take(manner)).unwrap_or("");
                out = format!("{}(?:{}){{{least},{most}}}{manner}", &out[..start], &out[start..]);
            } else if self.take("|") {
                last = None;
                out.push('|');
                empties.push(Vec::new());
            } else if let Some(item) = self.item()? {
                last = item.can_repeat.then_some(out.len());
                alternative.push(item.may_be_empty);
                out.push_str(&item.text);
            }
        }
        Ok(Item {
            text: out,
            can_repeat: true,
            may_be_empty: empties.iter().any(|items| !items.contains(&false)),
        })
    }

    /// The least and the most times.
    fn repetition(&mut self) -> Outcome<Option<(u32, Option<u32>)>> {
        if let Some(sign) = ["*", "+", "?"].into_iter().find(|sign| self.take(sign)) {
            return Ok(Some((u32::from(sign == "+"), (sign == "?").then_some(1))));
        }
        let Some((inside, rest)) = self.rest.strip_prefix('{').and_then(|rest| rest.split_once('}')) else {
            return Ok(None);
        };
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        if inside.is_empty() || !least.bytes().chain(most.bytes()).all(|byte| byte.is_ascii_digit()) {
            return Ok(None);
        }
        self.rest = rest;
        let number = |text: &str| {
            text.parse::<u32>().map_err(|_| Fault::overflow("the repetition number is too large"))
        };
        let (least, most) = (
            if least.is_empty() { 0 } else { number(least)? },
            (!most.is_empty()).then(|| number(most)).transpose()?,
        );
        match most {
            Some(most) if most < least => Err(bad_pattern("min repeat greater than max repeat")),
            _ => Ok(Some((least, most))),
        }
    }

    /// `None` for what is ignored.
    fn item(&mut self) -> Outcome<Option<Item>> {
        let has = |flag: i64| self.flags & flag != 0;
        let (is_verbose, is_multiline, takes_all) = (has(VERBOSE), has(MULTILINE), has(DOT_ALL));
        let one = |text: &str| Some(Item { text: text.to_owned(), can_repeat: true, may_be_empty: false });
        // A reference is empty only if its group may be.
        let has_empty_group = self.has_empty_group;
        let mark = |text: &str| {
            let is_reference = text.starts_with(r"\k");
            Some(Item {
                text: text.to_owned(),
                can_repeat: is_reference,
                may_be_empty: !is_reference || has_empty_group,
            })
        };
        Ok(match self.next().unwrap_or_default() {
            ' ' | '\t'..='\r' if is_verbose => None,
            '#' if is_verbose => {
                self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
                None
            }
            '.' => one(if takes_all { "(?s:.)" } else { r"[^\n]" }),
            '^' => mark(if is_multiline { "(?m:^)" } else { r"\A" }),
            '$' => mark(if is_multiline { "(?m:$)" } else { r"(?=\n?\z)" }),
            '[' => one(&self.class()?),
            '(' if self.take("?#") => self.take_until(')').map(|_| None)?,
            '(' if self.take("?P=") => {
                let name = self.take_until(')')?;
                mark(&self.reference(self.names.iter().find(|known| known.0 == name).map(|known| known.1))?)
            }
            '(' => Some(self.group()?),
            '\\' => match self.escape(false)? {
                Escape::Literal(character) => one(&literal(character)),
                Escape::Class(class) => one(&format!("(?-i:[{class}])")),
                Escape::Other(text) => mark(&text),
            },
            character => one(&literal(character)),
        })
    }

    fn reference(&self, group: Option<usize>) -> Outcome<String> {
        match group.filter(|&group| group <= self.groups) {
            Some(group) if self.open.contains(&group) => Err(bad_pattern("cannot refer to an open group")),
            Some(group) => Ok(format!(r"\k<{group}>")),
            None => Err(bad_pattern("invalid group reference")),
        }
    }

    fn group(&mut self) -> Outcome<Item> {
        let (outer, mut number) = (self.flags, 0);
        let opening = if let Some(kind) =
            ["?:", "?=", "?!", "?<=", "?<!", "?>"].into_iter().find(|kind| self.take(kind))
        {
            kind.to_owned()
        } else if self.take("?(") {
            return Err(
                Fault::unsupported("a conditional group in a pattern").help("write the two cases with `|`")
            );
        } else if self.rest.starts_with("?P<") || !self.take("?") {
            self.groups += 1;
            number = self.groups;
            if self.take("?P<") {
                let name = self.take_until('>')?;
                if !crate::unicode::is_identifier(name) || self.names.iter().any(|known| known.0 == name) {
                    return Err(bad_pattern(format!("bad group name '{name}'")));
                }
                self.names.push((name.to_owned(), number));
            }
            String::new()
        } else {
            let letters = self.take_until(':')?;
            let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
            let (on, off) =
                flags_of(on).zip(flags_of(off)).ok_or_else(|| bad_pattern("unknown extension"))?;
            self.flags = (self.flags | on) & !off;
            format!("?{}i:", if self.flags & IGNORE_CASE == 0 { "-" } else { "" })
        };
        if self.open.len() == DEEPEST {
            return Err(Fault::unsupported("a pattern that is nested this deeply"));
        }
        self.open.push(number);
        let inside = self.alternatives()?;
        self.open.pop();
        self.has_empty_group |= number > 0 && inside.may_be_empty;
        self.flags = outer;
        self.take(")")
            .then(|| Item {
                text: format!("({opening}{})", inside.text),
                may_be_empty: inside.may_be_empty || opening.ends_with(['=', '!']),
                ..inside
            })
            .ok_or_else(|| bad_pattern("missing ), unterminated subpattern"))
    }

    fn class(&mut self) -> Outcome<String> {
        let (opening, mut inside) = (if self.take("^") { "[^" } else { "[" }, String::new());
        while inside.is_empty() || !self.take("]") {
            let first = self.member()?;
            inside += &match (
                first,
                (!self.rest.starts_with("-]") && self.take("-")).then(|| self.member()).transpose()?,
            ) {
                (Escape::Literal(only), None) => literal(only),
                (Escape::Class(class), None) => class,
                (Escape::Literal(first), Some(Escape::Literal(last))) if first <= last => {
                    format!("{}-{}", literal(first), literal(last))
                }
                _ => return Err(bad_pattern("bad character range")),
            };
        }
        Ok(format!("{opening}{inside}]"))
    }

    fn member(&mut self) -> Outcome<Escape> {
        match self.next().ok_or_else(|| bad_pattern("unterminated character set"))? {
            '\\' => self.escape(true),
            character => Ok(Escape::Literal(character)),
        }
    }

    fn escape(&mut self, is_in_class: bool) -> Outcome<Escape> {
        let coded = |digits: &str, length: usize, base: u32| {
            let code = u32::from_str_radix(digits, base)
                .ok()
                .filter(|&code| digits.len() >= length && (base == 16 || code < 256));
            code.and_then(char::from_u32).map(Escape::Literal).ok_or_else(|| bad_pattern("bad escape"))
        };
        let is_octal = |byte: &u8| (b'0'..b'8').contains(byte);
        let octal_digits = self.rest.bytes().take(3).take_while(is_octal).count();
        if octal_digits == 3 || octal_digits > 0 && (is_in_class || self.rest.starts_with('0')) {
            return coded(self.take_while(3, is_octal), 1, 8);
        } else if !is_in_class && let Ok(group) = self.take_while(2, u8::is_ascii_digit).parse() {
            return self.reference(Some(group)).map(Escape::Other);
        }
        let letter = self.next().ok_or_else(|| bad_pattern("bad escape (end of pattern)"))?;
        let [digit, word, space] = match self.flags & ASCII {
            0 => [r"\p{Nd}", r"\p{L}\p{N}_", r"\s\x1c-\x1f"],
            _ => ["0-9", "0-9A-Za-z_", r"\t-\r\x20"],
        };
        let class = |members: &str| {
            Escape::Class(format!("[{}{members}]", if letter.is_uppercase() { "^" } else { "" }))
        };
        let [before, after] =
            ["?<", "?"].map(|side| ["=", "!"].map(|sense| format!("({side}{sense}[{word}])")));
        Ok(match letter {
            'd' | 'D' => class(digit),
            'w' | 'W' => class(word),
            's' | 'S' => class(space),
            'b' if is_in_class => Escape::Literal('\x08'),
            'b' => Escape::Other(format!("(?:{}{}|{}{})", before[0], after[1], before[1], after[0])),
            'B' if !is_in_class => {
                Escape::Other(format!(r"(?:{}{}|{}{})(?!\A\z)", before[0], after[0], before[1], after[1]))
            }
            'A' if !is_in_class => Escape::Other(r"\A".to_owned()),
            'Z' if !is_in_class => Escape::Other(r"\z".to_owned()),
            'x' | 'u' | 'U' => {
                let length = 2 << "xuU".find(letter).unwrap_or(0);
                return coded(self.take_while(length, u8::is_ascii_hexdigit), length, 16);
            }
            _ if let Some(at) = "afnrtv".find(letter) => Escape::Literal(b"\x07\x0c\n\r\t\x0b"[at].into()),
            'N' => return Err(Fault::unsupported(r"`\N` in a pattern").help("write the character itself")),
            _ if letter.is_ascii_alphanumeric() => return Err(bad_pattern(format!(r"bad escape \{letter}"))),
            _ => Escape::Literal(letter),
        })
    }
}
