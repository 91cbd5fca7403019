//! Writes the puzzle of one seed, by filling the holes of a grammar at random.
//!
//! A form that needs a name which this puzzle lacks, or more picks than are left, gives way to another. So every
//! puzzle is small enough for brute force.

use std::collections::{HashMap, HashSet};

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

use crate::grammar::{Form, Kind, Section};

const IMPORTS: &str = "\
import itertools
import math
from collections import Counter, defaultdict, deque
from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations, combinations_with_replacement
from itertools import groupby, pairwise, permutations, product
from ways import *
";

pub fn puzzle(grammar: &[Section], seed: u64) -> String {
    let mut writer = Writer {
        grammar,
        random: Pcg64::seed_from_u64(seed),
        missing: HashSet::new(),
        open: Vec::new(),
        picks_left: 0,
        repeats: 1,
    };
    // A few are large enough for a second thread to get work.
    writer.picks_left = if seed.is_multiple_of(8) { 9 } else { 6 };
    let definitions = writer.definitions();
    let [opening, main] = ["$opening", "$main"].map(|hole| writer.fill(hole).expect("a form always fits"));

    let mut mentioned: HashSet<&str> = names(&opening).chain(names(&main)).collect();
    let (mut tops, mut locals) = (Vec::new(), Vec::new());
    for (section, text) in definitions.iter().rev() {
        if mentioned.contains(&*section.name) {
            mentioned.extend(names(text));
            if section.kind == Kind::Top { &mut tops } else { &mut locals }.insert(0, text.as_str());
        }
    }
    // What is made before the first pick is pinned, and what is made after it is not.
    let first_pick = writer.below(2 * locals.len() as u32 + 1) as usize;
    locals.insert(first_pick.min(locals.len()), &opening);
    let body = format!("{}\n{main}", locals.join("\n")).replace('\n', "\n    ");
    format!("{IMPORTS}\n{}\n\n@puzzle\ndef p():\n    {body}\n", tops.join("\n"))
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The words of the text, other than holes.
fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_name(c) && c != '$').filter(|word| !word.is_empty() && !word.starts_with('$'))
}

struct Writer<'g> {
    grammar: &'g [Section],
    random: Pcg64,
    /// The sections that this puzzle does without.
    missing: HashSet<&'g str>,
    /// The rules that are being filled.
    open: Vec<&'g str>,
    picks_left: u32,
    /// How often the text that is being written may run.
    repeats: u32,
}

impl<'g> Writer<'g> {
    fn below(&mut self, bound: u32) -> u32 {
        self.random.next_u32() % bound
    }

    fn definitions(&mut self) -> Vec<(&'g Section, String)> {
        for section in self.grammar {
            if section.kind != Kind::Rule || self.below(100) >= section.percent {
                self.missing.insert(&section.name);
            }
        }
        let mut definitions = Vec::<(&Section, String)>::new();
        for section in self.grammar.iter().filter(|section| section.kind != Kind::Rule) {
            let is_wanted = self.below(100) < section.percent;
            let Some(text) = is_wanted.then(|| self.expand(section)).flatten() else {
                continue;
            };
            self.missing.remove(&*section.name);
            let locals = definitions.iter().map(|(other, _)| other).filter(|other| other.kind == Kind::Local);
            let outer: Vec<_> = locals
                .map(|local| &*local.name)
                .filter(|&local| names(&text).any(|name| name == local))
                .collect();
            let line =
                if outer.is_empty() { "pass".to_owned() } else { format!("nonlocal {}", outer.join(", ")) };
            definitions.push((section, text.replace("nonlocal ...", &line)));
        }
        definitions
    }

    fn expand(&mut self, section: &'g Section) -> Option<String> {
        let picks_left = self.picks_left.checked_sub(section.picks * self.repeats)?;
        let depth = self.open.iter().filter(|&&name| name == section.name).count();
        let wants_leaf = self.below(section.deepest as u32) < depth as u32;
        let mut forms: Vec<&Form> = section.forms.iter().filter(|form| form.is_leaf || !wants_leaf).collect();
        if forms.is_empty() {
            forms.extend(&section.forms);
        }

        let (picks_before, mut text) = (self.picks_left, None);
        self.open.push(&section.name);
        self.repeats *= section.repeats;
        while text.is_none() && !forms.is_empty() {
            let form = self.draw(&mut forms);
            self.picks_left = picks_left;
            text = self.fill(&form.text);
        }
        self.repeats /= section.repeats;
        self.open.pop();
        if text.is_none() {
            self.picks_left = picks_before;
        }
        text
    }

    /// Takes one of the forms out, by weight.
    fn draw(&mut self, forms: &mut Vec<&'g Form>) -> &'g Form {
        let (point, mut reached) = (self.below(forms.iter().map(|form| form.weight).sum()), 0);
        let place = forms.iter().position(|form| {
            reached += form.weight;
            point < reached
        });
        forms.remove(place.expect("the point is below the sum"))
    }

    fn fill(&mut self, form: &str) -> Option<String> {
        let is_definition = |name| self.grammar.iter().any(|one| one.name == name && one.kind != Kind::Rule);
        let is_recursion = |name| self.open.last() == Some(&name);
        if names(form).any(|name| self.missing.contains(name) && is_definition(name) && !is_recursion(name)) {
            return None;
        }
        let mut pieces = form.split('$');
        let (mut text, mut numbered) = (pieces.next()?.to_owned(), HashMap::<&str, String>::new());
        for piece in pieces {
            let (hole, rest) = piece.split_at(piece.find(|c| !is_in_name(c)).unwrap_or(piece.len()));
            let name = hole.trim_end_matches(|c: char| c.is_ascii_digit());
            let filling = match numbered.get(hole) {
                Some(filling) => filling.clone(),
                None if self.missing.contains(name) => return None,
                None => {
                    let rule = self.grammar.iter().find(|rule| rule.name == name);
                    self.expand(rule.unwrap_or_else(|| panic!("there is no rule `{name}`")))?
                }
            };
            let line = text.rsplit('\n').next()?;
            let new_line = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
            text = text + &filling.replace('\n', &new_line) + rest;
            if hole != name {
                numbered.insert(hole, filling);
            }
        }
        Some(text)
    }
}
