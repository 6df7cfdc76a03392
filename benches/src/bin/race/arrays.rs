//! The files through which entrants get a table and give their answers: raw numbers in the
//! machine's byte order, which Rust, NumPy and R all read in one call.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use bosket_benches::{Form, Sample};
use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use clap::ValueEnum;
use ndarray::Array2;

use crate::tables::Table;

/// Text: the number of features, that of classes (0 for regression), and the [`Form`].
const SHAPE: &str = "shape.txt";
const TRAIN: &str = "train.f32";
const TARGET: &str = "target.f64";
/// Present only in the weighted form.
const WEIGHTS: &str = "weights.f64";
const TEST: &str = "test.f32";
const ANSWERS: &str = "answers.f64";

/// A table as an entrant gets it.
pub struct Arrays {
    pub train: Sample,
    pub test: Array2<f32>,
    pub form: Form,
    pub weights: Option<Vec<f64>>,
}

pub fn write(folder: &Path, Table { train, test, form, .. }: &Table) -> Result<()> {
    let (features, classes) = (train.x.ncols(), train.classes.unwrap_or(0));
    fs::write(folder.join(SHAPE), format!("{features} {classes} {form:?}\n").to_lowercase())?;
    for (file, x) in [(TRAIN, &train.x), (TEST, &test.x)] {
        fs::write(folder.join(file), cast_slice(x.as_slice().context("x is not row-major")?))?;
    }
    if *form == Form::Weighted {
        fs::write(folder.join(WEIGHTS), cast_slice(&train.uneven_weights()))?;
    }
    Ok(fs::write(folder.join(TARGET), cast_slice(&train.y))?)
}

/// The table in the working directory.
pub fn read() -> Result<Arrays> {
    let shape = fs::read_to_string(SHAPE)?;
    let [features, classes, form] = Vec::from_iter(shape.split_whitespace())[..] else {
        return Err(anyhow!("the shape needs three words"));
    };
    let (features, classes): (usize, usize) = (features.parse()?, classes.parse()?);
    let form = Form::from_str(form, true).map_err(|error| anyhow!(error))?;
    let matrix = |file| -> Result<_> {
        let cells = numbers(file)?;
        Ok(Array2::from_shape_vec((cells.len() / features, features), cells)?)
    };
    let classes = (classes > 0).then_some(classes);
    let train = Sample { x: matrix(TRAIN)?, y: numbers(TARGET)?, classes };
    let weights = (form == Form::Weighted).then(|| numbers(WEIGHTS)).transpose()?;
    Ok(Arrays { train, test: matrix(TEST)?, form, weights })
}

pub fn write_answers(answers: &[f64]) -> Result<()> {
    Ok(fs::write(ANSWERS, cast_slice(answers))?)
}

/// Removes the file too, so that no entrant is scored on the answers of the one before.
pub fn take_answers(folder: &Path) -> Result<Vec<f64>> {
    let answers = numbers(folder.join(ANSWERS))?;
    fs::remove_file(folder.join(ANSWERS))?;
    Ok(answers)
}

pub fn numbers<T: Pod>(file: impl AsRef<Path>) -> Result<Vec<T>> {
    Ok(pod_collect_to_vec(&fs::read(file)?))
}
