//! Draws numbers: a histogram or bars for a tally, and curves for a sweep.

use ways_engine::Rational;

use crate::axis::Axis;
use crate::colour::Colour;
use crate::figure::{Anchor, Figure, Point, SMALL_TEXT, Shape, text_width};
use crate::markup::shorten;

const WIDTH: f64 = 15.0;
const HEIGHT: f64 = 7.5;
const LONGEST_NUMBER: usize = 28;
const BAR_PITCH: f64 = 0.7;

pub type Pair = (Rational, Rational);

/// The points of one curve, from left to right.
pub struct Curve {
    pub name: String,
    pub points: Vec<Pair>,
}

/// The two axes of a chart. Its origin is its bottom left corner.
struct Frame {
    across: Axis,
    up: Axis,
}

impl Frame {
    fn point(&self, (x, y): &Pair) -> Point {
        (WIDTH * self.across.share(x), -HEIGHT * self.up.share(y))
    }

    fn draw(&self, across: &str, up: &str) -> Figure {
        let mut figure = Figure::default();
        for (share, text) in self.up.marks() {
            let y = -HEIGHT * share;
            figure.line(
                [(0.0, y), (WIDTH, y)],
                if text == "0" { Colour::SOFT_INK } else { Colour::RULE },
                0.025,
            );
            figure.remark((-0.2, y), &text, Anchor::End);
        }
        let mut free_from = f64::MIN;
        for (share, text) in self.across.marks() {
            let (x, text) = (WIDTH * share, shorten(&text, LONGEST_NUMBER));
            let half = text_width(&text, SMALL_TEXT) / 2.0;
            figure.line([(x, 0.0), (x, 0.12)], Colour::SOFT_INK, 0.025);
            if x - half >= free_from {
                figure.remark((x, 0.42), &text, Anchor::Middle);
                free_from = x + half + 0.15;
            }
        }
        figure.remark((WIDTH / 2.0, 1.0), across, Anchor::Middle);
        figure.remark((0.0, -HEIGHT - 0.65), up, Anchor::Start);
        figure
    }
}

fn bar(figure: &mut Figure, corner: Point, size: Point) {
    figure.shapes.push(Shape::Box { corner, size, fill: Colour::ink(0), has_edge: false });
}

/// Each result, in rising order, with its weight.
pub fn histogram(rows: &[Pair], weight_name: &str) -> Figure {
    let (results, weights): (Vec<_>, Vec<_>) = rows.iter().map(|(result, weight)| (result, weight)).unzip();
    let gaps = results.windows(2).map(|pair| pair[1] - pair[0]);
    let pitch = gaps.filter(|gap| !gap.is_zero()).min().unwrap_or(Rational::ONE);
    let margin = &pitch * Rational::from_parts(3.into(), 4_u8.into());
    let across = Axis::for_places(&results, &margin).refined(26.0);
    let room_after = |&result: &&Rational| WIDTH * (across.share(&(result + &pitch)) - across.share(result));
    let room = results.first().map_or(WIDTH, room_after);
    let frame = Frame { across, up: Axis::for_heights(&weights, false) };
    let mut figure = frame.draw("result", weight_name);
    let width = if room > 0.15 { (0.85 * room).min(2.0) } else { room.max(0.04) };
    let texts: Vec<_> = weights.iter().map(|weight| weight.to_string()).collect();
    let has_room = texts.iter().all(|text| text_width(text, SMALL_TEXT) < room);
    for (row, text) in rows.iter().zip(&texts) {
        let (x, y) = frame.point(row);
        bar(&mut figure, (x - width / 2.0, y), (width, -y));
        if has_room {
            figure.remark((x, y - 0.28), text, Anchor::Middle);
        }
    }
    figure
}

/// One bar under another, for results that are not numbers.
pub fn bars(rows: &[(&str, &Rational)]) -> Figure {
    let mut figure = Figure::default();
    let Some(most) = rows.iter().map(|&(_, weight)| weight).max().filter(|most| !most.is_zero()) else {
        return figure;
    };
    for (index, &(result, weight)) in rows.iter().enumerate() {
        let (y, length) = (BAR_PITCH * index as f64, 0.6 * WIDTH * (weight / most).to_f64().value());
        figure.text((-0.2, y), &shorten(result, 40), SMALL_TEXT, Colour::INK, Anchor::End);
        bar(&mut figure, (0.0, y - 0.25), (length, 0.5));
        figure.remark((length + 0.2, y), &weight_text(weight), Anchor::Start);
    }
    figure
}

/// Exact if that is short.
pub fn weight_text(weight: &Rational) -> String {
    let text = weight.to_string();
    match weight.to_f64().value() {
        near if text.len() > LONGEST_NUMBER && (1e-4..=1.0).contains(&near) => format!("≈ {near:.6}"),
        _ => shorten(&text, LONGEST_NUMBER),
    }
}

/// Formulas, each through many points from 0 to 1. `None` breaks a line.
pub fn plot(lines: &[(&str, &[Option<Pair>])], parameter: &str, quantity: &str) -> Figure {
    let all = lines.iter().flat_map(|(_, points)| points.iter().flatten());
    let (places, heights): (Vec<_>, Vec<_>) = all.map(|(x, y)| (x, y)).unzip();
    let frame =
        Frame { across: Axis::for_places(&places, &Rational::ZERO), up: Axis::for_heights(&heights, true) };
    let mut figure = frame.draw(parameter, quantity);
    for (index, (name, points)) in lines.iter().enumerate() {
        for stretch in points.split(Option::is_none).filter(|stretch| stretch.len() > 1) {
            figure.line(
                Vec::from_iter(stretch.iter().flatten().map(|it| frame.point(it))),
                Colour::ink(index),
                0.05,
            );
        }
        let corner = (WIDTH + 0.3, 0.5 * index as f64 - HEIGHT);
        figure.text(corner, &shorten(name, 40), SMALL_TEXT, Colour::ink(index), Anchor::Start);
    }
    figure
}

pub fn curves(curves: &[Curve], parameter: &str, quantity: &str) -> Figure {
    let all = || curves.iter().flat_map(|curve| &curve.points);
    let (places, heights): (Vec<_>, Vec<_>) = all().map(|(x, y)| (x, y)).unzip();
    let across = Axis::for_places(&places, &Rational::from_parts(1.into(), 2_u8.into())).refined(26.0);
    let frame = Frame { across, up: Axis::for_heights(&heights, true) };
    let mut figure = frame.draw(parameter, quantity);
    for (index, Curve { name, points }) in curves.iter().enumerate() {
        let (ink, spots) = (Colour::ink(index), points.iter().map(|it| frame.point(it)).collect::<Vec<_>>());
        // A line is drawn only between neighbours, and only if each number has one answer.
        if points.windows(2).all(|pair| pair[0].0 != pair[1].0) {
            for run in points.chunk_by(|a, b| &b.0 - &a.0 == Rational::ONE).filter(|run| run.len() > 1) {
                figure.line(run.iter().map(|it| frame.point(it)).collect::<Vec<_>>(), ink, 0.05);
            }
        }
        spots.iter().for_each(|&spot| figure.dot(spot, if spots.len() > 60 { 0.04 } else { 0.1 }, ink));
        figure.text((WIDTH + 0.3, 0.5 * index as f64 - HEIGHT), name, SMALL_TEXT, ink, Anchor::Start);
    }
    figure
}
