//! Lays figures out in rows, all to one scale, each over its caption.

use crate::figure::{Anchor, Bounds, Figure, Point, SMALL_TEXT, text_width};

const MARGIN: f64 = 0.4;
const CAPTION_HEIGHT: f64 = 0.65;
/// The width that a sheet aims for, against its height.
const ASPECT: f64 = 1.6;
/// So much fits across a page at full size.
const COMFORTABLE_WIDTH: f64 = 22.0;

pub struct Sheet {
    pub size: Point,
    /// Each figure, and where its origin lies.
    pub panels: Vec<(Point, Figure)>,
}

impl Sheet {
    pub fn of(figures: Vec<(Figure, String)>, footnote: Option<&str>) -> Sheet {
        let panels: Vec<_> =
            figures.into_iter().map(|(figure, caption)| captioned(figure, &caption)).collect();
        let most = |side: fn(&Bounds) -> f64| panels.iter().map(|(_, it)| side(it)).fold(0.0, f64::max);
        let (width, height) = (most(Bounds::width), most(Bounds::height));
        let gap = (0.15 * width.min(height)).clamp(0.3, 1.0);
        let columns = columns(panels.len(), (width + gap, height + gap));

        let (mut placed, mut bottom) = (Vec::new(), MARGIN - gap);
        let mut panels = panels.into_iter().peekable();
        while panels.peek().is_some() {
            let row: Vec<_> = panels.by_ref().take(columns).collect();
            bottom += gap + row.iter().map(|(_, bounds)| bounds.height()).fold(0.0, f64::max);
            for (column, (figure, bounds)) in row.into_iter().enumerate() {
                let left = MARGIN + column as f64 * (width + gap) + (width - bounds.width()) / 2.0;
                placed.push(((left - bounds.left, bottom - bounds.bottom), figure));
            }
        }
        let mut right = MARGIN + columns as f64 * (width + gap) - gap;
        if let Some(footnote) = footnote {
            let mut figure = Figure::default();
            figure.remark((0.0, 0.0), footnote, Anchor::Start);
            bottom += CAPTION_HEIGHT + SMALL_TEXT;
            right = right.max(MARGIN + text_width(footnote, SMALL_TEXT));
            placed.push(((MARGIN, bottom - SMALL_TEXT / 2.0), figure));
        }
        Sheet { size: (right + MARGIN, bottom.max(MARGIN) + MARGIN), panels: placed }
    }
}

fn captioned(mut figure: Figure, caption: &str) -> (Figure, Bounds) {
    let Bounds { left, right, bottom, .. } = figure.bounds();
    figure.remark(((left + right) / 2.0, bottom + 0.7 * CAPTION_HEIGHT), caption, Anchor::Middle);
    let bounds = figure.bounds();
    (figure, bounds)
}

/// The number of columns that best gives the sheet its shape and leaves the last row full.
fn columns(panels: usize, (width, height): Point) -> usize {
    let ideal = (panels as f64 * ASPECT * height / width).sqrt().max(COMFORTABLE_WIDTH / width);
    let flaw = |&columns: &usize| {
        let empty = (panels.next_multiple_of(columns) - panels) as f64;
        let raggedness = if empty > 0.0 { 0.15 + 0.3 * empty / columns as f64 } else { 0.0 };
        (columns as f64 / ideal).ln().abs() + raggedness
    };
    (1..=panels).min_by(|a, b| flaw(a).total_cmp(&flaw(b))).unwrap_or(1)
}
