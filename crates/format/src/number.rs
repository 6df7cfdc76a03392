//! Ways to write a float that give back every bit of it.

use std::fmt;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What a reader can work out about a number before reading it.
#[derive(Clone, Copy)]
pub(crate) struct Hint {
    /// Its likely value.
    pub guess: f64,
    /// It may be a whole number divided by this.
    pub divisor: f64,
}

impl Hint {
    pub fn near(guess: f64) -> Self {
        // Processors disagree about the bits of a NaN.
        Self { guess: if guess.is_nan() { 0.0 } else { guess }, divisor: 1.0 }
    }
}

/// A number in as few bytes as its hint allows.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Packed {
    Guessed,
    /// This many floats away from the guess.
    Near(i32),
    /// This, over the divisor.
    Count(u32),
    Single(f32),
    Double(f64),
}

impl Packed {
    pub fn new(number: f64, hint: Hint) -> Self {
        let steps = number.to_bits().wrapping_sub(hint.guess.to_bits()) as i32;
        let count = (number * hint.divisor + 0.5) as u32;
        [Self::Guessed, Self::Count(count), Self::Near(steps), Self::Single(number as f32)]
            .into_iter()
            .find(|form| form.unpack(hint).to_bits() == number.to_bits())
            .unwrap_or(Self::Double(number))
    }

    pub fn unpack(self, Hint { guess, divisor }: Hint) -> f64 {
        match self {
            Self::Guessed => guess,
            Self::Near(steps) => f64::from_bits(guess.to_bits().wrapping_add_signed(steps.into())),
            Self::Count(count) => f64::from(count) / divisor,
            Self::Single(number) => number.into(),
            Self::Double(number) => number,
        }
    }
}

/// A number that may be infinite or undefined, which JSON can only hold as text.
#[derive(Clone, Copy)]
pub(crate) struct Real(pub f64);

impl Real {
    /// Processors disagree about the bits of a NaN, and equal fits must give equal files.
    fn tidy(number: f64) -> f64 {
        if number.is_nan() { f64::from_bits(0x7ff8 << 48) } else { number }
    }
}

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.0.is_finite() && serializer.is_human_readable() {
            return serializer.collect_str(&self.0);
        }
        serializer.serialize_f64(Self::tidy(self.0))
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(RealVisitor),
            false => f64::deserialize(deserializer),
        };
        number.map(Self::tidy).map(Self)
    }
}

struct RealVisitor;

impl Visitor<'_> for RealVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, "inf", "-inf" or "NaN""#)
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        match text {
            "inf" => Ok(f64::INFINITY),
            "-inf" => Ok(f64::NEG_INFINITY),
            "NaN" => Ok(f64::NAN),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }
}
