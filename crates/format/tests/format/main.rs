//! Saving and loading.

mod damage;
#[cfg(unix)]
mod files;
mod models;
mod round_trip;
mod validation;
mod versions;
