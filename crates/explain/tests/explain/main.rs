//! Explanations of made-up models. Those of fitted ones are tested with the facade.

mod alignment;
mod importance;
mod random;
mod resources;
mod shap;
