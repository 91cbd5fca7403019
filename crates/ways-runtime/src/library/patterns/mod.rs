//! What `re` needs from Rust: the spans of matches. `fancy-regex` finds them, once [`syntax`] has reworded the pattern.

mod syntax;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use fancy_regex::{Captures, Regex, RegexBuilder};
use hashbrown::HashMap;

use super::Gives::Atom;
use super::{Arguments, Native, native};
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};
use syntax::Reworded;

pub(super) const NATIVES: &[Native] = &[
    native("_pattern", "pattern, flags, /", describe),
    native("_matches", "pattern, flags, string, start, end, manner, most, /", matches).gives(Atom),
];

const MOST_KEPT: usize = 512;
const MOST_BACKTRACKING: usize = 1 << 30;

/// What stands around the pattern for `search`, `match` and `fullmatch`, and for going on after an empty match.
const MANNERS: [[&str; 2]; 6] =
    [["", ""], [r"\G", ""], [r"\G", r"\z"], ["", r"(?!\G)"], [r"\A", ""], [r"\A", r"\z"]];
const AFTER_EMPTY: usize = 3;

struct Pattern {
    reworded: Reworded,
    compiled: [OnceCell<Regex>; MANNERS.len()],
}

thread_local! {
    static PATTERNS: RefCell<HashMap<(String, i64), Rc<Pattern>>> = RefCell::default();
}

fn bad_pattern(problem: impl Into<String>) -> Fault {
    Fault::raise(ExceptionType::PatternError, problem)
}

impl Pattern {
    fn of(heap: &Heap, text: Value, flags: Value) -> Outcome<Rc<Pattern>> {
        if heap.as_bytes(text).is_some() {
            return Err(Fault::unsupported("a pattern of bytes").help("`.decode()` the pattern and the text"));
        }
        let key = (heap.expect_text(&text)?.to_owned(), heap.expect_index(flags)?);
        PATTERNS.with_borrow_mut(|patterns| {
            if let Some(known) = patterns.get(&key) {
                return Ok(known.clone());
            } else if patterns.len() == MOST_KEPT {
                patterns.clear();
            }
            let pattern =
                Rc::new(Pattern { reworded: syntax::reword(&key.0, key.1)?, compiled: Default::default() });
            pattern.regex(0)?;
            patterns.insert(key, pattern.clone());
            Ok(pattern)
        })
    }

    fn regex(&self, manner: usize) -> Outcome<&Regex> {
        if let Some(regex) = self.compiled[manner].get() {
            return Ok(regex);
        }
        let [before, after] = MANNERS[manner];
        let built = RegexBuilder::new(&format!("{before}(?:{}){after}", self.reworded.text))
            .backtrack_limit(MOST_BACKTRACKING)
            .build();
        let regex = built
            .map_err(|error| Fault::unsupported("this pattern").help(format!("simplify it: {error}")))?;
        Ok(self.compiled[manner].get_or_init(|| regex))
    }

    fn find<'t>(&self, manner: usize, text: &'t str, start: usize) -> Outcome<Option<Captures<'t, str>>> {
        // From the very start, an anchor lets it fail without a look at the rest.
        let manner = if start == 0 && matches!(manner, 1 | 2) { manner + AFTER_EMPTY } else { manner };
        self.regex(manner)?.captures_from_pos(text, start).map_err(|_| {
            Fault::unsupported("a match that takes this long")
                .help("write the pattern so that it has fewer ways to fail")
        })
    }
}

/// The number of groups, a dict from names to groups, and the flags with those that the pattern sets.
fn describe(heap: &mut Heap, args: Arguments) -> Outcome {
    let pattern = Pattern::of(heap, args[0], args[1])?;
    let names = heap.table(Kind::Dict, 0);
    for (name, group) in &pattern.reworded.names {
        let name = heap.str(name);
        heap.table_set(names, name, Value::size(*group))?;
    }
    Ok(heap.tuple(&[Value::size(pattern.reworded.groups), names, Value::small(pattern.reworded.flags)]))
}

/// For each match, up to `most` unless that is 0: the start and the end of each group, or -1 twice.
fn matches(heap: &mut Heap, args: Arguments) -> Outcome {
    let (pattern, string) = (Pattern::of(heap, args[0], args[1])?, heap.unwrapped(args[2]));
    let Some(whole) = heap.as_text(&string) else {
        return Err(Fault::type_error(format!(
            "expected string or bytes-like object, got '{}'",
            heap.type_name(string)
        )));
    };
    let offset = |value| {
        let index = heap.expect_index(value)?.clamp(0, heap.text_length(string) as i64);
        Outcome::Ok(heap.byte_offset(string, index as usize))
    };
    let (mut start, text, mut manner) = (offset(args[3])?, &whole[..offset(args[4])?], args[5].as_size());
    let (most, mut found, mut counted) = (heap.expect_index(args[6])?, Vec::new(), (0, 0));
    // Characters are counted from the last place, so that all the matches take one pass.
    let mut position = |offset: usize| {
        let (last, characters) = counted;
        let distance = if heap.is_ascii(string) {
            offset.abs_diff(last)
        } else {
            text[offset.min(last)..offset.max(last)].chars().count()
        };
        counted = (offset, if offset < last { characters - distance } else { characters + distance });
        Value::size(counted.1)
    };
    while start <= text.len()
        && (most == 0 || (found.len() as i64) < most)
        && let Some(groups) = pattern.find(manner, text, start)?
    {
        let span = |group| {
            groups.get(group).map_or([Value::small(-1); 2], |it| [it.start(), it.end()].map(&mut position))
        };
        found.push(Vec::from_iter((0..=pattern.reworded.groups).flat_map(span)));
        heap.afford(8 * found.len())?;
        let all = groups.get(0).map_or(0..0, |all| all.range());
        (start, manner) = (all.end, if all.is_empty() { AFTER_EMPTY } else { 0 });
    }
    heap.charge(64 + text.len());
    let found = Vec::from_iter(found.iter().map(|spans| heap.tuple(spans)));
    Ok(heap.tuple(&found))
}
