//! Draws a result that has no `@picture`, by its structure alone: a grid, a ring, a route, cells, or else words.

use std::collections::HashSet;
use std::f64::consts::{PI, TAU};

use ways_engine::{Datum, Shown, Styling};

use crate::boards::{Axes, board, is_mere_list, route, shaded};
use crate::colour::{Colour, Tints};
use crate::figure::{Anchor, Figure, TEXT_SIZE, text_width};
use crate::markup::shorten;

const LONGEST_ENTRY: usize = 24;
const LONGEST_LINE: usize = 70;
const MOST_LINES: usize = 40;

type Rows = Vec<Vec<Datum>>;

/// `None` if the result has no shape to speak of.
pub fn figure(result: &Shown, styling: &Styling, tints: &mut Tints) -> Option<Figure> {
    let datum = result.datum.as_ref()?;
    if styling.is_ring
        && let Some(beads) = entries(datum).filter(|beads| !beads.is_empty())
    {
        return Some(ring(&beads, tints));
    }
    let (axes, holds_lists) =
        (Axes { is_by_rows: styling.has_cells }, result.text.chars().nth(1) == Some('['));
    let figure = by_structure(datum, axes, holds_lists, tints)
        .or_else(|| with_caption(datum, axes, &result.text, tints));
    figure.filter(|figure| !figure.shapes.is_empty())
}

/// `holds_lists` tells a table of two columns from a route, whose points are tuples.
fn by_structure(datum: &Datum, axes: Axes, holds_lists: bool, tints: &mut Tints) -> Option<Figure> {
    match datum {
        Datum::Text(text) if text.trim_end().contains('\n') => {
            Some(grid(&letter_rows(&text.lines().collect::<Vec<_>>())?, tints))
        }
        Datum::Sequence(items) => sequence(items, axes, holds_lists, tints),
        Datum::Set(members) => {
            axes.points(members).map_or_else(|| axes.groups(members), |cells| shaded(&cells))
        }
        Datum::Dict(pairs) => dictionary(pairs, axes, tints),
        _ => None,
    }
}

/// For a result such as `(score, route)`: the one part that has a figure, over the others.
fn with_caption(datum: &Datum, axes: Axes, text: &str, tints: &mut Tints) -> Option<Figure> {
    let Datum::Sequence(items) = datum else { return None };
    let (plain, others): (Vec<_>, Vec<_>) = items.iter().partition(|item| is_plain(item));
    let &[part] = &others[..] else { return None };
    let mut figure = by_structure(part, axes, text[1..].contains("[["), tints)?;
    let (bounds, caption) = (figure.bounds(), Vec::from_iter(plain.into_iter().map(entry_text)).join(", "));
    let at = ((bounds.left + bounds.right) / 2.0, bounds.bottom + TEXT_SIZE);
    figure.text(at, &shorten(&caption, LONGEST_LINE), TEXT_SIZE, Colour::INK, Anchor::Middle);
    Some(figure)
}

fn sequence(items: &[Datum], axes: Axes, holds_lists: bool, tints: &mut Tints) -> Option<Figure> {
    if let Some(points) = axes.points(items).filter(|points| points.len() > 2 && !holds_lists) {
        return if is_mere_list(&points) {
            shaded(&points).or_else(|| route(&points))
        } else {
            route(&points)
        };
    }
    let lines: Option<Vec<_>> = items.iter().map(as_text).collect();
    if let Some(rows) = lines.filter(|lines| is_block(lines)).and_then(|lines| letter_rows(&lines)) {
        return Some(grid(&rows, tints));
    }
    if items.iter().all(is_plain) {
        return Some(grid(&vec![items.to_vec()], tints));
    }
    axes.groups(items).or_else(|| Some(grid(&items.iter().map(row).collect::<Option<_>>()?, tints)))
}

fn dictionary(pairs: &[(Datum, Datum)], axes: Axes, tints: &mut Tints) -> Option<Figure> {
    let (keys, values): (Vec<_>, Vec<_>) = pairs.iter().cloned().unzip();
    if let Some(figure) = axes.counted_links(&keys, &values) {
        return Some(figure);
    }
    let Some(cells) = axes.points(&keys) else {
        return Some(grid(
            &keys.into_iter().zip(values).map(|pair| <[_; 2]>::from(pair).into()).collect(),
            tints,
        ));
    };
    let look = Look::of(&values.iter().collect::<Vec<_>>());
    board(cells.into_iter().zip(&values).map(|(cell, value)| {
        let (text, fill) = look.dress(value, tints);
        (cell, text, fill)
    }))
}

pub fn words(text: &str) -> Figure {
    let mut figure = Figure::default();
    let (lines, text) = (text.lines().count(), if text.trim().is_empty() { "\"\"" } else { text });
    let more = (lines > MOST_LINES).then_some("…");
    for (row, line) in text.lines().take(MOST_LINES).chain(more).enumerate() {
        let at = (0.0, 1.4 * TEXT_SIZE * row as f64);
        let anchor = if lines > 1 { Anchor::Start } else { Anchor::Middle };
        figure.text(at, &shorten(line, LONGEST_LINE), TEXT_SIZE, Colour::INK, anchor);
    }
    figure
}

pub fn entry_text(datum: &Datum) -> String {
    let joined = |items: &[Datum]| items.iter().map(entry_text).collect::<Vec<_>>().join(", ");
    match datum {
        Datum::None => "None".to_owned(),
        Datum::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
        Datum::Integer(number) => number.to_string(),
        Datum::Fraction(number) => number.to_string(),
        Datum::Float(number) => format!("{number:?}"),
        Datum::Text(text) | Datum::Other(text) => text.clone(),
        Datum::Sequence(items) => format!("({})", joined(items)),
        Datum::Set(members) => format!("{{{}}}", joined(members)),
        Datum::Dict(pairs) => {
            let pair = |(key, value): &(Datum, Datum)| format!("{}: {}", entry_text(key), entry_text(value));
            format!("{{{}}}", pairs.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
    }
}

fn is_plain(datum: &Datum) -> bool {
    !matches!(datum, Datum::Sequence(_) | Datum::Set(_) | Datum::Dict(_))
}

fn as_text(datum: &Datum) -> Option<&str> {
    if let Datum::Text(text) = datum { Some(text) } else { None }
}

pub fn row(datum: &Datum) -> Option<Vec<Datum>> {
    match datum {
        Datum::Sequence(items) | Datum::Set(items) => Some(items.clone()),
        _ => None,
    }
}

fn letters(text: &str) -> Vec<Datum> {
    text.chars().map(|letter| Datum::Text(letter.into())).collect()
}

fn entries(datum: &Datum) -> Option<Vec<Datum>> {
    match datum {
        Datum::Text(text) => Some(letters(text)),
        Datum::Sequence(items) => Some(items.clone()),
        _ => None,
    }
}

/// Whether strings are the rows of a grid, rather than names that happen to be equally long.
fn is_block(lines: &[&str]) -> bool {
    let is_name = |line: &&str| line.starts_with(char::is_uppercase) && line.ends_with(char::is_lowercase);
    let lengths: HashSet<_> = lines.iter().map(|line| line.chars().count()).collect();
    lines.len() > 1 && lengths.len() == 1 && !lengths.contains(&1) && !lines.iter().all(is_name)
}

/// Lines as rows of letters, with the spaces between them left out. `None` for prose.
fn letter_rows(lines: &[&str]) -> Option<Rows> {
    if lines.iter().all(|line| line.split_whitespace().all(|word| word.chars().count() == 1)) {
        return Some(lines.iter().map(|line| letters(&line.replace(' ', ""))).collect());
    }
    is_block(lines).then(|| lines.iter().map(|line| letters(line)).collect())
}

/// How the entries of one result are coloured.
#[derive(Clone, Copy)]
enum Look {
    /// Each is on or off.
    Shaded,
    Tinted,
    Plain,
}

impl Look {
    fn of(entries: &[&Datum]) -> Look {
        let texts: HashSet<_> = entries.iter().map(|entry| entry_text(entry)).collect();
        let is_mark = |text: &String| matches!(&**text, "0" | "1" | "True" | "False" | "#" | "." | " ");
        let is_letter =
            |text: &String| text.chars().count() == 1 && !text.starts_with(|c: char| c.is_ascii_digit());
        if texts.iter().all(is_mark) {
            Look::Shaded
        } else if texts.iter().all(is_letter) || texts.iter().all(|text| Colour::named(text).is_some()) {
            Look::Tinted
        } else {
            Look::Plain
        }
    }

    fn dress(self, entry: &Datum, tints: &mut Tints) -> (String, Colour) {
        let text = shorten(&entry_text(entry), LONGEST_ENTRY);
        match (self, &*text) {
            (Look::Shaded, "1") => (text, Colour::tint(0)),
            (Look::Shaded, "True" | "#") => (String::new(), Colour::SHADE),
            (Look::Shaded, "False") | (Look::Shaded | Look::Tinted, "." | " ") => {
                (String::new(), Colour::PAPER)
            }
            _ if *entry == Datum::None => (String::new(), Colour::PAPER),
            (Look::Tinted, _) => (text.clone(), tints.of(&text)),
            (Look::Shaded | Look::Plain, _) => (text, Colour::PAPER),
        }
    }
}

/// Rows may differ in length. They start at the left.
fn grid(rows: &Rows, tints: &mut Tints) -> Figure {
    let look = Look::of(&rows.iter().flatten().collect::<Vec<_>>());
    let dress = |row: &Vec<Datum>| row.iter().map(|entry| look.dress(entry, tints)).collect();
    let rows: Vec<Vec<_>> = rows.iter().map(dress).collect();
    let widest = rows.iter().flatten().map(|(text, _)| text_width(text, TEXT_SIZE)).fold(0.0, f64::max);
    let width = (widest + 0.3).max(1.0);
    let mut figure = Figure::default();
    for (r, row) in rows.iter().enumerate() {
        for (c, (text, fill)) in row.iter().enumerate() {
            figure.cell((c as f64 * width, r as f64), width, text, *fill);
        }
    }
    figure
}

/// Beads on a string, clockwise from the top.
fn ring(beads: &[Datum], tints: &mut Tints) -> Figure {
    let n = beads.len() as f64;
    let radius = 0.56 / (PI / n.max(2.0)).sin();
    let place = |turns: f64| (radius * (TAU * turns).sin(), -radius * (TAU * turns).cos());
    let mut figure = Figure::default();
    figure.disc((0.0, 0.0), 2.0 * radius, "", Colour::PAPER);
    for (index, bead) in beads.iter().enumerate() {
        let text = shorten(&entry_text(bead), LONGEST_ENTRY);
        let fill = text.parse().map_or_else(|_| tints.of(&text), Colour::tint);
        figure.disc(place(index as f64 / n), 0.85, &text, fill);
    }
    figure
}
