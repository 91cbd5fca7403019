//! Draws a result that has no `@picture`, by its structure alone: a grid, a ring, a route, cells, or else words.

use std::collections::HashSet;
use std::f64::consts::{PI, TAU};

use ways_engine::{Datum, Shown};

use crate::colour::{Colour, Tints};
use crate::figure::{Anchor, Bounds, Figure, Point, Shape, TEXT_SIZE, text_width};
use crate::markup::shorten;

const LONGEST_ENTRY: usize = 24;
const LONGEST_LINE: usize = 70;
const MOST_LINES: usize = 40;
/// A route that spans more is drawn smaller, with no squares under it.
const WIDEST_BOARD: f64 = 100.0;

type Rows = Vec<Vec<Datum>>;

/// `None` if the result has no shape to speak of.
pub fn figure(result: &Shown, is_ring: bool, tints: &mut Tints) -> Option<Figure> {
    let datum = result.datum.as_ref()?;
    if is_ring && let Some(beads) = entries(datum).filter(|beads| !beads.is_empty()) {
        return Some(ring(&beads, tints));
    }
    let figure = match datum {
        Datum::Text(text) if text.trim_end().contains('\n') => {
            grid(&letter_rows(&text.lines().collect::<Vec<_>>())?, tints)
        }
        Datum::Sequence(items) => sequence(items, result.text.chars().nth(1) == Some('['), tints)?,
        Datum::Set(members) => match points(members) {
            Some(cells) => board(cells.into_iter().map(|cell| (cell, String::new(), Colour::SHADE)))?,
            None => pieces(members)?,
        },
        Datum::Dict(pairs) => dictionary(pairs, tints)?,
        _ => return None,
    };
    Some(figure).filter(|figure| !figure.shapes.is_empty())
}

/// `holds_lists` tells a table of two columns from a route, whose points are tuples.
fn sequence(items: &[Datum], holds_lists: bool, tints: &mut Tints) -> Option<Figure> {
    if let Some(points) = points(items).filter(|points| points.len() > 2 && !holds_lists) {
        return route(&points);
    }
    let lines: Option<Vec<_>> = items.iter().map(as_text).collect();
    if let Some(rows) = lines.filter(|lines| is_block(lines)).and_then(|lines| letter_rows(&lines)) {
        return Some(grid(&rows, tints));
    }
    if items.iter().all(is_plain) {
        return Some(grid(&vec![items.to_vec()], tints));
    }
    pieces(items).or_else(|| Some(grid(&items.iter().map(row).collect::<Option<_>>()?, tints)))
}

fn dictionary(pairs: &[(Datum, Datum)], tints: &mut Tints) -> Option<Figure> {
    let (keys, values): (Vec<_>, Vec<_>) = pairs.iter().cloned().unzip();
    let Some(cells) = points(&keys) else {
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

fn row(datum: &Datum) -> Option<Vec<Datum>> {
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

fn points(items: &[Datum]) -> Option<Vec<Point>> {
    let coordinate = |datum: &Datum| match datum {
        Datum::Integer(number) => i32::try_from(number).ok().map(f64::from),
        _ => None,
    };
    let point = |item: &Datum| match item {
        Datum::Sequence(pair) if let [x, y] = &pair[..] => Some((coordinate(x)?, -coordinate(y)?)),
        _ => None,
    };
    items.iter().map(point).collect::<Option<Vec<_>>>().filter(|points| !points.is_empty())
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

/// Faint squares under whatever stands on these cells. `None` if there would be too many.
fn squares(cells: &[Point]) -> Option<Figure> {
    let Bounds { left, top, right, bottom } =
        Bounds::of_points(cells, 0.5).filter(|it| it.width().max(it.height()) <= WIDEST_BOARD)?;
    let mut figure = Figure::default();
    let steps = |from: f64, to: f64| (0..=(to - from) as usize).map(move |step| from + step as f64);
    steps(left, right).for_each(|x| figure.line([(x, top), (x, bottom)], Colour::RULE, 0.03));
    steps(top, bottom).for_each(|y| figure.line([(left, y), (right, y)], Colour::RULE, 0.03));
    Some(figure)
}

fn board(tiles: impl Iterator<Item = (Point, String, Colour)>) -> Option<Figure> {
    let tiles: Vec<_> = tiles.collect();
    let mut figure = squares(&tiles.iter().map(|&(cell, ..)| cell).collect::<Vec<_>>())?;
    tiles.iter().for_each(|(cell, text, fill)| figure.tile(*cell, text, *fill));
    Some(figure)
}

/// Groups of cells, such as the dominoes of a tiling, each in its own colour.
fn pieces(items: &[Datum]) -> Option<Figure> {
    let pieces: Vec<_> = items.iter().map(|item| points(&row(item)?)).collect::<Option<_>>()?;
    let mut seen = HashSet::new();
    let name = |(x, y): Point| (x as i64, y as i64);
    if !pieces.iter().flatten().all(|&cell| seen.insert(name(cell))) {
        return None;
    }
    let mut figure = squares(&pieces.concat())?;
    let mut edges = Figure::default();
    for (index, piece) in pieces.iter().enumerate() {
        let (own, fill): (HashSet<_>, _) = (piece.iter().copied().map(name).collect(), Colour::tint(index));
        for &(x, y) in piece {
            // The cells overlap a little, or a seam would show between them.
            let (corner, size) = ((x - 0.51, y - 0.51), (1.02, 1.02));
            figure.shapes.push(Shape::Box { corner, size, fill, has_edge: false });
            let sides = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].into_iter();
            for (dx, dy) in sides.filter(|(dx, dy)| !own.contains(&name((x + dx, y + dy)))) {
                let end = |turn: f64| (x + (dx + turn * dy) / 2.0, y + (dy + turn * dx) / 2.0);
                edges.line([end(1.0), end(-1.0)], Colour::SHADE, 0.04);
            }
        }
    }
    figure.shapes.extend(edges.shapes);
    Some(figure)
}

/// A line through the points, from a green dot to a red one.
fn route(points: &[Point]) -> Option<Figure> {
    let bounds = Bounds::of_points(points, 0.0)?;
    let squares = squares(points);
    let scale = if squares.is_some() { 1.0 } else { 12.0 / bounds.width().max(bounds.height()) };
    let points: Vec<_> = points.iter().map(|(x, y)| (x * scale, y * scale)).collect();
    let mut figure = squares.unwrap_or_default();
    figure.line(points.clone(), Colour::ink(0), 0.1);
    points.iter().for_each(|&point| figure.dot(point, 0.11, Colour::ink(0)));
    figure.dot(*points.last()?, 0.2, Colour::ink(3));
    figure.dot(points[0], 0.2, Colour::ink(2));
    Some(figure)
}
