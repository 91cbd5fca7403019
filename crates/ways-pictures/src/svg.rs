//! Writes a sheet as SVG, with no style sheet, script or outside link, so that it can be pasted anywhere.
//!
//! The 768 staircases have 7,680 blocks, but only 50 different ones. Shapes that recur are defined once.

use std::collections::HashMap;

use crate::colour::Colour;
use crate::figure::{Anchor, Figure, Point, Shape};
use crate::markup::escape;
use crate::sheet::Sheet;

const PIXELS_PER_UNIT: f64 = 40.0;
/// A wider sheet is shown smaller. It stays sharp when it is enlarged.
const MOST_WIDTH: f64 = 1400.0;

pub fn write(sheet: &Sheet, title: &str) -> String {
    let panels: Vec<Vec<String>> = sheet.panels.iter().map(|(_, figure)| pieces(figure)).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    panels.iter().flatten().for_each(|piece| *uses.entry(piece).or_default() += 1);

    let (mut names, mut definitions, mut body) = (HashMap::new(), String::new(), String::new());
    // Several pictures may share a page, and with it their names.
    let prefix = fingerprint(panels.iter().flatten());
    for (&((x, y), _), pieces) in sheet.panels.iter().zip(&panels) {
        body += &format!("<g transform=\"translate({} {})\">", pixels(x), pixels(y));
        for piece in pieces {
            if uses[piece.as_str()] < 3 {
                body += piece;
                continue;
            }
            let next = names.len();
            let name = *names.entry(piece).or_insert_with(|| {
                definitions += &format!("<g id=\"{prefix}{next}\">{piece}</g>\n");
                next
            });
            body += &format!("<use href=\"#{prefix}{name}\"/>");
        }
        body += "</g>\n";
    }
    if !definitions.is_empty() {
        body = format!("<defs>\n{definitions}</defs>\n{body}");
    }

    let (width, height) = sheet.size;
    let scale = (MOST_WIDTH / PIXELS_PER_UNIT / width).min(1.0);
    let shown = |length: f64| (length * scale * PIXELS_PER_UNIT).round().max(1.0);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {} {}\" \
         font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\" stroke-width=\"1.2\" \
         stroke-linejoin=\"round\" stroke-linecap=\"round\">\n\
         <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"{}\"/>\n{body}</svg>\n",
        shown(width),
        shown(height),
        pixels(width),
        pixels(height),
        escape(title),
        Colour::PAPER,
    )
}

/// The elements of a figure, with each text joined to the shape that it is written on.
fn pieces(figure: &Figure) -> Vec<String> {
    let is_text = |shape: &Shape| matches!(shape, Shape::Text { .. });
    let runs = figure.shapes.chunk_by(|under, over| !is_text(under) && is_text(over));
    runs.map(|shapes| shapes.iter().map(element).collect()).collect()
}

fn element(shape: &Shape) -> String {
    let edge = |has_edge: bool| if has_edge { paint("stroke", Colour::SHADE) } else { String::new() };
    match *shape {
        Shape::Box { corner: (x, y), size: (width, height), fill, has_edge } => {
            let ([x, y, width, height], fill) = ([x, y, width, height].map(pixels), paint("fill", fill));
            format!(
                "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"{fill}{}/>",
                edge(has_edge)
            )
        }
        Shape::Disc { centre: (x, y), radius, fill, has_edge } => {
            let [x, y, radius] = [x, y, radius].map(pixels);
            format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"{}{}/>", paint("fill", fill), edge(has_edge))
        }
        Shape::Polygon { ref points, fill } => {
            format!("<polygon points=\"{}\"{}{}/>", path(points), paint("fill", fill), edge(true))
        }
        Shape::Line { ref points, ink, width } => {
            let (points, ink, width) = (path(points), paint("stroke", ink), pixels(width));
            format!("<polyline points=\"{points}\" fill=\"none\"{ink} stroke-width=\"{width}\"/>")
        }
        Shape::Text { at: (x, y), ref text, size, ink, anchor } => {
            let anchor = match anchor {
                Anchor::Start => " text-anchor=\"start\"",
                Anchor::Middle => "",
                Anchor::End => " text-anchor=\"end\"",
            };
            let spaces =
                if text.starts_with(' ') || text.contains("  ") { " xml:space=\"preserve\"" } else { "" };
            // Not every viewer can centre text on a line, so the baseline is lowered by half a digit's height.
            let ([x, y, size], ink) = ([x, y + 0.36 * size, size].map(pixels), paint("fill", ink));
            format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\"{ink}{anchor}{spaces}>{}</text>",
                escape(text)
            )
        }
    }
}

fn paint(part: &str, colour: Colour) -> String {
    match colour.opacity() {
        1.0 => format!(" {part}=\"{colour}\""),
        opacity => format!(" {part}=\"{colour}\" {part}-opacity=\"{opacity:.2}\""),
    }
}

fn path(points: &[Point]) -> String {
    points.iter().map(|&(x, y)| format!("{},{}", pixels(x), pixels(y))).collect::<Vec<_>>().join(" ")
}

/// To a tenth of a pixel. Adding zero turns `-0` into `0`.
fn pixels(length: f64) -> f64 {
    (length * PIXELS_PER_UNIT * 10.0).round() / 10.0 + 0.0
}

/// Five letters from the FNV-1a hash of the pieces. The standard hashers may change between versions of Rust.
fn fingerprint<'a>(pieces: impl Iterator<Item = &'a String>) -> String {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let hash = pieces.flat_map(|piece| piece.bytes()).fold(0x811c_9dc5, step);
    (0..5).map(|place| char::from(b'a' + (hash / 26_u32.pow(place) % 26) as u8)).collect()
}
