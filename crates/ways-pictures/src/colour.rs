//! Colours: the numbered palette, CSS colours, and which ink can be read on a fill.

use std::collections::HashMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour {
    rgb: u32,
    alpha: u8,
}

/// Each hue as a tint to write on, and as an ink to draw with.
const PALETTE: [(u32, u32); 12] = [
    (0xa9cdf0, 0x2b6cb0),
    (0xf9c784, 0xd9730d),
    (0xaedcae, 0x2f8548),
    (0xf4a9a3, 0xc53030),
    (0xcdbbea, 0x6b46c1),
    (0xf7ea94, 0xa88a00),
    (0x9adfd9, 0x14837c),
    (0xf6c3de, 0xc0398a),
    (0xd8bb9f, 0x855a32),
    (0xd9eb9b, 0x6a8a12),
    (0xaab4e8, 0x3c48a8),
    (0xd3d7dc, 0x5a6270),
];

impl Colour {
    pub const PAPER: Colour = Colour::solid(0xffffff);
    pub const INK: Colour = Colour::solid(0x22272e);
    pub const SOFT_INK: Colour = Colour::solid(0x636c76);
    pub const RULE: Colour = Colour::solid(0xe1e4e8);
    pub const SHADE: Colour = Colour::solid(0x39424e);

    const fn solid(rgb: u32) -> Colour {
        Colour { rgb, alpha: u8::MAX }
    }

    pub fn tint(number: usize) -> Colour {
        Colour::solid(PALETTE[number % PALETTE.len()].0)
    }

    pub fn ink(number: usize) -> Colour {
        Colour::solid(PALETTE[number % PALETTE.len()].1)
    }

    pub const fn hues() -> usize {
        PALETTE.len()
    }

    /// Any colour of CSS. Only its numbers are kept, so none of the text reaches a document.
    pub fn parse(text: &str) -> Option<Colour> {
        let [r, g, b, alpha] = csscolorparser::parse(text).ok()?.to_rgba8();
        Some(Colour { rgb: u32::from_be_bytes([0, r, g, b]), alpha })
    }

    /// The colour that a word names. The parser would also take `bad` and `face`, as hexadecimal.
    pub fn named(word: &str) -> Option<Colour> {
        let is_word =
            word.chars().all(|c| c.is_ascii_alphabetic()) && !word.chars().all(|c| c.is_ascii_hexdigit());
        is_word.then(|| Colour::parse(word))?
    }

    pub fn opacity(self) -> f64 {
        f64::from(self.alpha) / 255.0
    }

    pub fn legible_ink(self) -> Colour {
        let [_, r, g, b] = self.rgb.to_be_bytes().map(f64::from);
        let darkness = (1.0 - (0.299 * r + 0.587 * g + 0.114 * b) / 255.0) * self.opacity();
        if darkness > 0.5 { Colour::PAPER } else { Colour::INK }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.rgb)
    }
}

/// Gives each entry a tint when it is first met, so that it looks the same all over a sheet.
#[derive(Default)]
pub struct Tints(HashMap<String, usize>);

impl Tints {
    pub fn of(&mut self, entry: &str) -> Colour {
        let next = self.0.len();
        Colour::named(entry).unwrap_or_else(|| Colour::tint(*self.0.entry(entry.to_owned()).or_insert(next)))
    }
}
