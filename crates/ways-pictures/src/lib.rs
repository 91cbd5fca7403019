//! Draws answers as SVG or as an HTML page. Internal to `ways`: nothing here is a stable API.
//!
//! Open an [`Album`] on a call, add the answers, and [`Album::render`] it. Each result becomes a figure, by the
//! puzzle's own `@picture` function (`shapes`) or by its structure (`likeness`). Numbers become `charts`, and a
//! strategy the grids of `policy`. The
//! figures are laid out on a `sheet`, which `svg` writes. The same answers always give the same bytes.

mod album;
mod axis;
mod boards;
mod charts;
mod colour;
mod figure;
mod file;
mod likeness;
mod markup;
mod page;
mod policy;
mod shapes;
mod sheet;
mod svg;

pub use album::{Album, MOST_RESULTS, Place};
pub use file::{Format, save};
