//! A strategy as grids: a cell for each situation, in the colour of the option that is taken there.
//!
//! The two variables with the most values run across and up. Each setting of the others has a grid of its own.

use std::collections::{BTreeMap, BTreeSet};

use ways_engine::{Chart, Column};

use crate::colour::{Colour, Tints};
use crate::figure::{Anchor, Figure, SMALL_TEXT, Shape, text_width};
use crate::markup::shorten;

/// The side of a cell that has only a colour.
const SMALL_CELL: f64 = 0.5;
const LONGEST_LABEL: usize = 24;

/// Each grid, with words that say which it is.
pub fn grids<'c>(chart: &'c Chart<'_>, tints: &'c mut Tints) -> impl Iterator<Item = (Figure, String)> + 'c {
    let mut order: Vec<&Column> = chart.columns.iter().collect();
    order.sort_by_key(|column| std::cmp::Reverse((column.is_integer, column.values.len())));
    let others = order.split_off(order.len().min(2));
    let mut panels: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
    for situation in 0..chart.situations.len() {
        panels
            .entry(others.iter().map(|column| column.places[situation]).collect())
            .or_default()
            .push(situation);
    }
    let options: BTreeSet<&str> = chart.situations.iter().map(|situation| situation.taken.label()).collect();
    // With more options than colours, each cell also says its own.
    let is_written = options.len() > Colour::hues();
    panels.into_iter().map(move |(places, situations)| {
        let settings = others
            .iter()
            .zip(places)
            .map(|(it, place)| format!(", {} = {}", it.name, label(&it.values[place])));
        let caption = format!("line {}{}", chart.situations[0].line, settings.collect::<String>());
        let mut figure = grid(chart, &order, &situations, is_written, tints);
        figure.remark((0.0, figure.bounds().top - 0.5), &caption, Anchor::Start);
        (figure, caption)
    })
}

fn label(text: &str) -> String {
    shorten(text, LONGEST_LABEL)
}

fn grid(
    chart: &Chart<'_>,
    axes: &[&Column],
    situations: &[usize],
    is_written: bool,
    tints: &mut Tints,
) -> Figure {
    let (mut figure, mut options) = (Figure::default(), BTreeSet::new());
    let widest =
        |axis: &Column| axis.values.iter().map(|it| text_width(&label(it), SMALL_TEXT)).fold(0.0, f64::max);
    let high = if is_written { 1.0 } else { SMALL_CELL };
    // Numbers may skip some labels, and other values may not.
    let wide = axes.first().filter(|axis| !axis.is_integer).map_or(high, |axis| high.max(widest(axis) + 0.2));
    let place =
        |axis: usize, situation: usize| axes.get(axis).map_or(0.0, |axis| axis.places[situation] as f64);
    for &situation in situations {
        let option = chart.situations[situation].taken.label();
        let (x, y) = ((place(0, situation) + 0.5) * wide, -(place(1, situation) + 0.5) * high);
        if is_written {
            figure.cell((x, y), wide, &label(option), tints.of(option));
        } else {
            let (corner, size) = ((x - wide / 2.0, y - high / 2.0), (wide, high));
            figure.shapes.push(Shape::Box { corner, size, fill: tints.of(option), has_edge: false });
            options.insert(option);
        }
    }
    let count = |axis: usize| axes.get(axis).map_or(1.0, |axis| axis.values.len() as f64);
    let (right, top) = (count(0) * wide, -count(1) * high);
    figure.line([(0.0, top), (0.0, 0.0), (right, 0.0)], Colour::SOFT_INK, 0.03);
    if let Some(across) = axes.first() {
        let step = ((widest(across) + 0.2) / wide - 1e-9).ceil().max(1.0) as usize;
        for (place, value) in across.values.iter().enumerate().step_by(step) {
            figure.remark(((place as f64 + 0.5) * wide, 0.35), &label(value), Anchor::Middle);
        }
        figure.remark((right / 2.0, 0.9), &across.name, Anchor::Middle);
    }
    if let Some(up) = axes.get(1) {
        for (place, value) in up.values.iter().enumerate() {
            figure.remark((-0.2, -(place as f64 + 0.5) * high), &label(value), Anchor::End);
        }
        figure.remark((-0.2, top - 0.35), &up.name, Anchor::End);
    }
    for (row, option) in options.into_iter().enumerate() {
        let (corner, size) = ((right + 0.5, top + 0.6 * row as f64), (0.4, 0.4));
        figure.shapes.push(Shape::Box { corner, size, fill: tints.of(option), has_edge: false });
        figure.remark((corner.0 + 0.6, corner.1 + 0.2), &label(option), Anchor::Start);
    }
    figure
}
