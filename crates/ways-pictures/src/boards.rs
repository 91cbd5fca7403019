//! Figures on a squared board: cells, pieces, links and routes.

use std::collections::HashSet;

use ways_engine::Datum;

use crate::colour::Colour;
use crate::figure::{Bounds, Figure, Point, Shape};
use crate::likeness::row;

/// A route that spans more is drawn smaller, with no squares under it.
const WIDEST_BOARD: f64 = 100.0;
const MOST_STRANDS: u8 = 4;

/// How a pair of whole numbers is read: as `(x, y)` with `y` growing upwards, or as a row and a column.
#[derive(Clone, Copy)]
pub struct Axes {
    pub is_by_rows: bool,
}

impl Axes {
    pub fn points(self, items: &[Datum]) -> Option<Vec<Point>> {
        let coordinate = |datum: &Datum| match datum {
            Datum::Integer(number) => i32::try_from(number).ok().map(f64::from),
            _ => None,
        };
        let point = |item: &Datum| {
            let Datum::Sequence(pair) = item else { return None };
            let [first, second] = <&[Datum; 2]>::try_from(&pair[..]).ok()?.each_ref().map(coordinate);
            Some(if self.is_by_rows { (second?, first?) } else { (first?, -second?) })
        };
        items.iter().map(point).collect::<Option<Vec<_>>>().filter(|points| !points.is_empty())
    }

    fn each_as_points(self, items: &[Datum]) -> Option<Vec<Vec<Point>>> {
        items.iter().map(|item| self.points(&row(item)?)).collect()
    }

    /// Pieces if they do not overlap, and links if they are pairs that do.
    pub fn groups(self, items: &[Datum]) -> Option<Figure> {
        let groups = self.each_as_points(items)?;
        pieces(&groups).or_else(|| links(&groups, &vec![1; groups.len()]))
    }

    /// From a dict that says of each link whether it is there, or how many times.
    pub fn counted_links(self, keys: &[Datum], values: &[Datum]) -> Option<Figure> {
        let strands = |value: &Datum| match value {
            Datum::Bool(is_there) => Some(u8::from(*is_there)),
            Datum::Integer(number) => u8::try_from(number).ok().filter(|&strands| strands <= MOST_STRANDS),
            _ => None,
        };
        links(&self.each_as_points(keys)?, &values.iter().map(strands).collect::<Option<Vec<_>>>()?)
    }
}

/// Whether points are just listed in order, as shaded cells or queens are. The steps of a route are short, or all alike.
pub fn is_mere_list(points: &[Point]) -> bool {
    let steps = Vec::from_iter(points.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1)));
    let rises = |read: fn(Point) -> Point| steps.iter().all(|&step| read(step) > (0.0, 0.0));
    let is_in_order =
        rises(|(x, y)| (x, -y)) || rises(|(x, y)| (-y, x)) || rises(|(x, y)| (y, x)) || rises(|step| step);
    let length = |(x, y): &Point| x * x + y * y;
    is_in_order
        && steps.iter().any(|step| length(step) > 2.0)
        && steps.iter().any(|step| length(step) != length(&steps[0]))
}

pub fn shaded(cells: &[Point]) -> Option<Figure> {
    board(cells.iter().map(|&cell| (cell, String::new(), Colour::SHADE)))
}

fn links(pairs: &[Vec<Point>], strands: &[u8]) -> Option<Figure> {
    let mut figure = squares(&pairs.concat())?;
    for (pair, &strands) in pairs.iter().zip(strands) {
        let &[(x, y), (to_x, to_y)] = &pair[..] else { return None };
        let length = (to_x - x).hypot(to_y - y).max(1.0);
        for strand in 0..strands {
            let aside = 0.2 * (f64::from(strand) - f64::from(strands - 1) / 2.0) / length;
            let (dx, dy) = (aside * (y - to_y), aside * (to_x - x));
            figure.line([(x + dx, y + dy), (to_x + dx, to_y + dy)], Colour::ink(0), 0.1);
        }
    }
    let mut seen = HashSet::new();
    for &(x, y) in pairs.iter().flatten().filter(|(x, y)| seen.insert((*x as i64, *y as i64))) {
        figure.dot((x, y), 0.11, Colour::ink(0));
    }
    Some(figure)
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

pub fn board(tiles: impl Iterator<Item = (Point, String, Colour)>) -> Option<Figure> {
    let tiles: Vec<_> = tiles.collect();
    let mut figure = squares(&tiles.iter().map(|&(cell, ..)| cell).collect::<Vec<_>>())?;
    tiles.iter().for_each(|(cell, text, fill)| figure.tile(*cell, text, *fill));
    Some(figure)
}

/// Groups of cells, such as the dominoes of a tiling, each in its own colour.
fn pieces(pieces: &[Vec<Point>]) -> Option<Figure> {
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
pub fn route(points: &[Point]) -> Option<Figure> {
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
