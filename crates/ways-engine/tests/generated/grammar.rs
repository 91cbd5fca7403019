//! Reads the files in `grammars/`, which say what a random puzzle may look like.
//!
//! ```text
//! == rule statement deepest 3      what `$statement` may become
//! *4 a = $int                      `*` ends the nesting; 4 times as likely as a plain form
//! - if $list1:                     holes with the same digit get the same text
//!       $list1.pop()
//!
//! == local seen percent 30         a name that 30% of the puzzles may use, and how it may be defined
//! - seen = set()
//! ```
//!
//! A `local` is defined in the puzzle and a `top` above it, if the puzzle mentions it. A definition can use only
//! earlier ones. In a definition, `nonlocal ...` stands for all the locals that it mentions.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Rule,
    Local,
    Top,
}

pub struct Form {
    pub text: String,
    pub weight: u32,
    /// Whether it may be used when its rule is nested as deeply as it may be.
    pub is_leaf: bool,
}

pub struct Section {
    pub kind: Kind,
    pub name: String,
    pub forms: Vec<Form>,
    /// The share of puzzles that may use it. Few names in a puzzle make its statements meet.
    pub percent: u32,
    /// How many picks of about three options it makes, besides those of its holes.
    pub picks: u32,
    /// How often its text may run.
    pub repeats: u32,
    /// How often it may be nested in itself.
    pub deepest: usize,
}

/// The sections in order. One with the name of an earlier one takes its place.
pub fn parse(files: &[String]) -> Vec<Section> {
    let (mut sections, mut current) = (Vec::<Section>::new(), 0);
    let lines = files.iter().flat_map(|file| file.lines());
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(header) = line.strip_prefix("== ") {
            let section = section(header);
            current = sections.iter().position(|old| old.name == section.name).unwrap_or(sections.len());
            sections.splice(current..sections.len().min(current + 1), [section]);
        } else if let Some(more) = line.strip_prefix("  ") {
            let form = sections[current].forms.last_mut().expect("an indented line continues a form");
            form.text = format!("{}\n{more}", form.text);
        } else {
            let (mark, text) = line.split_once(' ').unwrap_or((line, ""));
            assert!(mark.starts_with(['-', '*']), "a form starts with `-` or `*`: {line}");
            let (weight, is_leaf) = (mark[1..].parse().unwrap_or(1), mark.starts_with('*'));
            sections[current].forms.push(Form { text: text.to_owned(), weight, is_leaf });
        }
    }
    sections
}

fn section(header: &str) -> Section {
    let words: Vec<_> = header.split(' ').collect();
    let kind = match words[0] {
        "rule" => Kind::Rule,
        "local" => Kind::Local,
        "top" => Kind::Top,
        other => panic!("`{other}` is no kind of section"),
    };
    let name = words[1].to_owned();
    let mut section =
        Section { kind, name, forms: Vec::new(), percent: 100, picks: 0, repeats: 1, deepest: 2 };
    for option in words[2..].chunks(2) {
        let number = option[1].parse().expect("an option has a number");
        match option[0] {
            "percent" => section.percent = number,
            "picks" => section.picks = number,
            "repeats" => section.repeats = number,
            "deepest" => section.deepest = number as usize,
            other => panic!("`{other}` is no option of a section"),
        }
    }
    section
}
