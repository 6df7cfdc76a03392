//! Colours that people with any common colour blindness can tell apart.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Colour(u32);

/// Okabe and Ito's palette, without black and with the palest last.
const CLASSES: [u32; 7] = [0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442];

/// From pale to dark, so that the order shows even in grey.
pub(super) const SCALE: [Colour; 3] = [Colour(0xecc94b), Colour(0x3fa7a3), Colour(0x1f3a7a)];

/// For rows of which no class has half.
pub(super) const MIXED: Colour = Colour(0x8793a1);

const WHITE: Colour = Colour(0xffffff);

impl Colour {
    /// The classes beyond the palette get it again, darker or lighter.
    pub fn of_class(class: usize) -> Self {
        let hue = Self(CLASSES[class % CLASSES.len()]);
        let shades = [(WHITE, 0.0), (Self(0), 0.4), (WHITE, 0.55), (Self(0), 0.68)];
        let (toward, share) = shades[class / CLASSES.len() % shades.len()];
        hue.mix(toward, share)
    }

    /// The colour of a place between 0 and 1 on the scale.
    pub(super) fn of_place(place: f64) -> Self {
        match place < 0.5 {
            true => SCALE[0].mix(SCALE[1], 2.0 * place),
            false => SCALE[1].mix(SCALE[2], 2.0 * place - 1.0),
        }
    }

    /// Pale enough to write on.
    pub(super) fn tint(self) -> Self {
        self.mix(WHITE, 0.87)
    }

    /// Dark enough for a thin line on white.
    pub(super) fn line(self) -> Self {
        let [_, red, green, blue] = self.0.to_be_bytes().map(f64::from);
        let lightness = 0.3 * red + 0.59 * green + 0.11 * blue;
        self.mix(Self(0), (1.0 - 170.0 / lightness).max(0.0))
    }

    fn mix(self, other: Self, share: f64) -> Self {
        let (from, to) = (self.0.to_be_bytes(), other.0.to_be_bytes());
        let channel = |i| f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share;
        Self(u32::from_be_bytes([0, 1, 2, 3].map(|i: usize| channel(i).round() as u8)))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}
