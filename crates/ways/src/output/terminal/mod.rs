//! Lays an answer out for a person. None of this reaches a pipe.
//!
//! Every piece of the puzzle's text is escaped on its way in, so the only commands in a line are our colours.

mod grid;
mod numbers;
mod strategy;
mod table;

use anstyle::{AnsiColor, Style};
use ways_engine::{Count, Datum, Rational, Shown, Solutions};

use crate::output::answer::{Answer, count_text};
use crate::process::console::escape_controls;

pub use numbers::grouped;
pub use table::{Align, Margin, Triangle, columns};

pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
const ACCENT: Style = AnsiColor::Cyan.on_default();

const BAR_WIDTH: f64 = 30.0;
/// Wider results stand after their bars.
const LABEL_WIDTH: usize = 24;

pub fn lines(answer: &Answer) -> Vec<String> {
    match answer {
        Answer::Count(count @ Count::Infinite) => vec![count_text(count)],
        Answer::Count(count) => vec![numbers::annotated(&count_text(count))],
        Answer::Solutions(Solutions { results, .. }) | Answer::Results(results) => {
            results.iter().enumerate().flat_map(|(index, result)| listed(result, index == 0)).collect()
        }
        Answer::Tally(odds) => tally(&odds.answer),
        Answer::Mean(_) if let Some(infinity) = answer.infinity() => vec![infinity.to_string()],
        Answer::Strategy(found) => strategy::lines(found),
        Answer::Mean(odds) => odds.answer.iter().map(|mean| numbers::annotated(&mean.to_string())).collect(),
        Answer::Explanation(sentences) => sentences.iter().flat_map(|sentence| plain(sentence)).collect(),
        Answer::Estimate(estimates) => estimates.terminal_lines(),
        Answer::Listed(_) => Vec::new(),
    }
}

/// One result among several. A blank line sets off one that has several lines.
pub fn listed(result: &Shown, is_first: bool) -> Vec<String> {
    let mut lines = [value(result), locals(result)].concat();
    if lines.len() > 1 && !is_first {
        lines.insert(0, String::new());
    }
    lines
}

fn value(shown: &Shown) -> Vec<String> {
    match &shown.datum {
        Some(Datum::Integer(_) | Datum::Fraction(_)) if !shown.text.starts_with("Fraction") => {
            vec![numbers::annotated(&shown.text)]
        }
        // A named tuple would lose its names.
        Some(datum) if shown.text.starts_with(['(', '[']) => {
            grid::lines(datum).unwrap_or_else(|| plain(&shown.text))
        }
        _ => plain(&shown.text),
    }
}

fn plain(text: &str) -> Vec<String> {
    escape_controls(text).split('\n').map(str::to_owned).collect()
}

pub fn one_line(text: &str) -> String {
    escape_controls(text).replace('\n', "\\n").replace('\t', "\\t")
}

fn locals(result: &Shown) -> Vec<String> {
    let mut rows = Vec::new();
    for local in result.locals.iter().flatten() {
        let mut name = Some([format!("    {ACCENT}{}{ACCENT:#}", one_line(&local.name)), "=".to_owned()]);
        rows.extend(
            value(&local.value)
                .into_iter()
                .map(|line| [&name.take().unwrap_or_default()[..], &[line]].concat()),
        );
    }
    columns(&rows, &[Align::Left], " ")
}

fn tally(rows: &[(Shown, Rational)]) -> Vec<String> {
    let total = rows.iter().fold(Rational::ZERO, |sum, (_, weight)| sum + weight);
    let Some(most) = rows.iter().map(|(_, weight)| weight).max() else { return Vec::new() };
    let share = |weight: &Rational, of: &Rational| (weight / of).to_f64().value();
    let widest = |width: fn(&(Shown, Rational)) -> usize| rows.iter().map(width).max().unwrap_or(0);
    let is_wide = widest(|(result, _)| table::width(&result.text)) > LABEL_WIDTH;
    let are_numbers = rows.iter().all(|(result, _)| matches!(result.datum, Some(Datum::Integer(_))));
    let cells = rows.iter().map(|(result, weight)| {
        let bar = format!("{ACCENT}{}{ACCENT:#}", bar(share(weight, most)));
        // A float rounds a share that is nearly all up to 1.
        let part = if *weight == total { 1.0 } else { share(weight, &total).min(0.99999) };
        let percent = format!("{DIM}{}{DIM:#}", numbers::percent(part));
        let mut cells = vec![bar, percent, weight.to_string()];
        cells.insert(if is_wide { 3 } else { 0 }, one_line(&result.text));
        cells
    });
    let weights = if total == Rational::ONE { Align::Left } else { Align::Right };
    let mut aligns = vec![Align::Left, Align::Right, weights];
    aligns.insert(
        if is_wide { 3 } else { 0 },
        if are_numbers && !is_wide { Align::Right } else { Align::Left },
    );
    let lines = columns(&cells.collect::<Vec<_>>(), &aligns, "  ").into_iter().zip(rows);
    lines.flat_map(|(line, (result, _))| [line].into_iter().chain(locals(result))).collect()
}

/// In eighths of a character, and never empty.
fn bar(share: f64) -> String {
    let eighths = ((share * BAR_WIDTH * 8.0).round() as usize).max(1);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
