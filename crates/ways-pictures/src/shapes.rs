//! Reads the shapes that a `@picture` function gives. The words that make them (`tile`, `line`, ...) are in the
//! runtime's prelude, and each gives a tuple that starts with its own name. There, `y` grows upwards.

use ways_engine::{Datum, Integer};

use crate::colour::Colour;
use crate::figure::{Anchor, Figure, Point, Shape};
use crate::likeness::entry_text;
use crate::markup::shorten;

/// What is wrong with a shape, and what to write instead.
pub struct Flaw {
    pub message: String,
    pub help: &'static str,
}

pub fn read(shapes: &Datum) -> Result<Figure, Flaw> {
    let mut figure = Figure::default();
    add(&mut figure, shapes)?;
    Ok(figure)
}

fn add(figure: &mut Figure, shape: &Datum) -> Result<(), Flaw> {
    let Datum::Sequence(items) = shape else { return Err(no_shape(shape)) };
    let [Datum::Text(word), parts @ ..] = &items[..] else {
        return items.iter().try_for_each(|item| add(figure, item));
    };
    match (word.as_str(), parts) {
        ("tile", [at, Datum::Text(text), fill]) => figure.tile(point(at)?, text, colour(fill, Colour::tint)?),
        ("disc", [at, Datum::Text(text), fill, size]) => {
            figure.disc(point(at)?, length(size)?, text, colour(fill, Colour::tint)?);
        }
        ("label", [at, Datum::Text(text), ink, size]) => {
            figure.text(point(at)?, text, length(size)?, colour(ink, Colour::ink)?, Anchor::Middle);
        }
        ("line", [Datum::Sequence(corners), ink, width]) => {
            figure.line(points(corners)?, colour(ink, Colour::ink)?, length(width)?);
        }
        ("polygon", [Datum::Sequence(corners), fill]) => {
            figure
                .shapes
                .push(Shape::Polygon { points: points(corners)?, fill: colour(fill, Colour::tint)? });
        }
        _ => return Err(no_shape(shape)),
    }
    Ok(())
}

fn flaw(datum: &Datum, complaint: &str, help: &'static str) -> Flaw {
    Flaw { message: format!("`{}` {complaint}", shorten(&entry_text(datum), 60)), help }
}

fn no_shape(datum: &Datum) -> Flaw {
    let help = "yield what `tile`, `disc`, `label`, `line` and `polygon` give, or return a list of them";
    flaw(datum, "is not a shape", help)
}

fn coordinate(datum: &Datum) -> Result<f64, Flaw> {
    match *datum {
        Datum::Float(number) if number.abs() <= 1e6 => Ok(number),
        _ => Err(flaw(datum, "is off the paper", "a tile is 1 wide; keep every number within a million")),
    }
}

fn length(datum: &Datum) -> Result<f64, Flaw> {
    Some(coordinate(datum)?)
        .filter(|&length| length >= 0.0)
        .ok_or_else(|| flaw(datum, "is not a size", "a size or a width cannot be negative"))
}

fn point(datum: &Datum) -> Result<Point, Flaw> {
    match datum {
        Datum::Sequence(pair) if let [x, y] = &pair[..] => Ok((coordinate(x)?, -coordinate(y)?)),
        _ => Err(flaw(datum, "is not a point", "write a point as `(x, y)`")),
    }
}

fn points(data: &[Datum]) -> Result<Vec<Point>, Flaw> {
    data.iter().map(point).collect()
}

fn colour(datum: &Datum, numbered: fn(usize) -> Colour) -> Result<Colour, Flaw> {
    let hues = Integer::from(Colour::hues());
    let colour = match datum {
        Datum::Integer(number) => usize::try_from((number % &hues + &hues) % &hues).ok().map(numbered),
        Datum::Bool(truth) => Some(numbered(usize::from(*truth))),
        Datum::Text(text) => Colour::parse(text),
        _ => None,
    };
    let help = "write a whole number, or a colour of CSS such as \"gold\" or \"#ff8800\"";
    colour.ok_or_else(|| flaw(datum, "is not a colour", help))
}
