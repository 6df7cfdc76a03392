//! Showing models.

mod numbers;
mod text;
mod views;
