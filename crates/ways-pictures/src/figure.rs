//! A figure is a list of shapes, of which the later cover the earlier. A tile is one unit wide, and `y` grows
//! downwards, as in SVG.

use unicode_width::UnicodeWidthStr;

use crate::colour::Colour;
use crate::markup;

pub type Point = (f64, f64);

/// The width of a digit, as a share of the text's size. It errs on the wide side, since fonts vary.
const LETTER_WIDTH: f64 = 0.64;
pub const TEXT_SIZE: f64 = 0.5;
pub const SMALL_TEXT: f64 = 0.34;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Box { corner: Point, size: Point, fill: Colour, has_edge: bool },
    Disc { centre: Point, radius: f64, fill: Colour, has_edge: bool },
    Polygon { points: Vec<Point>, fill: Colour },
    Line { points: Vec<Point>, ink: Colour, width: f64 },
    Text { at: Point, text: String, size: f64, ink: Colour, anchor: Anchor },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Bounds {
    fn around((x, y): Point, across: f64, down: f64) -> Bounds {
        Bounds { left: x - across, top: y - down, right: x + across, bottom: y + down }
    }

    pub fn of_points(points: &[Point], margin: f64) -> Option<Bounds> {
        points.iter().map(|&point| Bounds::around(point, margin, margin)).reduce(Bounds::union)
    }

    fn union(self, other: Bounds) -> Bounds {
        Bounds {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }
}

pub fn text_width(text: &str, size: f64) -> f64 {
    markup::printable(text).width() as f64 * LETTER_WIDTH * size
}

impl Shape {
    fn bounds(&self) -> Option<Bounds> {
        match *self {
            Shape::Box { corner: (x, y), size: (width, height), .. } => {
                Bounds::of_points(&[(x, y), (x + width, y + height)], 0.0)
            }
            Shape::Disc { centre, radius, .. } => Bounds::of_points(&[centre], radius),
            Shape::Polygon { ref points, .. } => Bounds::of_points(points, 0.0),
            Shape::Line { ref points, width, .. } => Bounds::of_points(points, width / 2.0),
            Shape::Text { at: (x, y), ref text, size, anchor, .. } => {
                let half = text_width(text, size) / 2.0;
                let middle = match anchor {
                    Anchor::Start => x + half,
                    Anchor::Middle => x,
                    Anchor::End => x - half,
                };
                Some(Bounds::around((middle, y), half, 0.55 * size))
            }
        }
    }
}

impl Figure {
    pub fn bounds(&self) -> Bounds {
        self.shapes.iter().filter_map(Shape::bounds).reduce(Bounds::union).unwrap_or_default()
    }

    /// A cell that is one unit high.
    pub fn cell(&mut self, (x, y): Point, width: f64, text: &str, fill: Colour) {
        let (corner, size) = ((x - width / 2.0, y - 0.5), (width, 1.0));
        self.shapes.push(Shape::Box { corner, size, fill, has_edge: true });
        self.inscribe((x, y), text, TEXT_SIZE, width - 0.22, fill);
    }

    pub fn tile(&mut self, centre: Point, text: &str, fill: Colour) {
        self.cell(centre, 1.0, text, fill);
    }

    pub fn disc(&mut self, centre: Point, diameter: f64, text: &str, fill: Colour) {
        self.shapes.push(Shape::Disc { centre, radius: diameter / 2.0, fill, has_edge: true });
        self.inscribe(centre, text, 0.6 * diameter, 0.75 * diameter, fill);
    }

    pub fn dot(&mut self, centre: Point, radius: f64, fill: Colour) {
        self.shapes.push(Shape::Disc { centre, radius, fill, has_edge: false });
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, ink: Colour, width: f64) {
        self.shapes.push(Shape::Line { points: points.into(), ink, width });
    }

    pub fn text(&mut self, at: Point, text: &str, size: f64, ink: Colour, anchor: Anchor) {
        if !text.trim().is_empty() {
            self.shapes.push(Shape::Text { at, text: text.to_owned(), size, ink, anchor });
        }
    }

    /// A caption, or a word on a chart.
    pub fn remark(&mut self, at: Point, text: &str, anchor: Anchor) {
        self.text(at, text, SMALL_TEXT, Colour::SOFT_INK, anchor);
    }

    /// Writes on a fill, in letters that are small enough for the room.
    fn inscribe(&mut self, centre: Point, text: &str, size: f64, room: f64, fill: Colour) {
        let size = size.min(room / text_width(text, 1.0));
        self.text(centre, text, size, fill.legible_ink(), Anchor::Middle);
    }
}
