//! A tree as cards joined by bands, from left to right, where long conditions have room.

mod card;
pub(crate) mod colour;
mod dot;
mod heading;
mod layout;
mod svg;

pub(crate) use dot::dot;
pub(crate) use svg::svg;
