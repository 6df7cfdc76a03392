//! The tables that are raced: waves, the odd shapes, and public ones from a folder.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bosket::table::TaskKind::{self, Classify, Regress};
use bosket::table::{self, Options};
use bosket::{Column, Dataset};
use bosket_benches::{Form, LONG_SHAPES, SHAPES, Sample, Shape};
use bosket_benches::{WAVES_ROWS, waves, waves_classes, waves_heavy};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

static WAVES: &[Shape] = &[
    Shape { name: "waves-classes", form: Form::Plain, make: || waves_classes(WAVES_ROWS) },
    Shape { name: "waves-regression", form: Form::Plain, make: || waves(WAVES_ROWS) },
];

static HEAVY: Shape =
    Shape { name: "waves-heavy", form: Form::Plain, make: || waves_heavy(WAVES_ROWS) };

/// The name of each file, without `.csv.gz`, and its target.
const REAL: &[(&str, &str, TaskKind)] = &[
    ("adult", "income", Classify),
    ("ames", "SalePrice", Regress),
    ("beijing_air", "PM2.5", Regress),
    ("california", "median_house_value", Regress),
    ("covertype", "Cover_Type", Classify),
    ("diamonds", "price", Regress),
    ("higgs_7k", "label", Classify),
    ("letter", "lettr", Classify),
    ("mnist_5k", "label", Classify),
    ("mushroom", "class", Classify),
    ("penguins", "species", Classify),
    ("protein", "RMSD", Regress),
    ("titanic", "Survived", Classify),
];

/// Each group has speed targets of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Group {
    Waves,
    Real,
    Shapes,
}

pub struct Source {
    pub name: &'static str,
    pub group: Group,
    pub origin: Origin,
}

pub enum Origin {
    Made(&'static Shape),
    File { path: PathBuf, target: &'static str, task: TaskKind },
}

pub struct Table {
    pub name: &'static str,
    pub group: Group,
    pub form: Form,
    pub train: Sample,
    pub test: Sample,
    /// The features that are codes of categories.
    pub text_columns: Vec<usize>,
}

/// What `--tables` takes: a table, or a group.
pub fn names() -> impl Iterator<Item = &'static str> {
    let made = WAVES.iter().chain([&HEAVY]).chain(SHAPES).chain(LONG_SHAPES);
    (["waves", "real", "shapes"].into_iter())
        .chain(made.map(|shape| shape.name))
        .chain(REAL.iter().map(|table| table.0))
}

/// The wanted tables, or the three groups. A missing file is an error now, not an hour later.
pub fn choose(folder: Option<&Path>, wanted: &[String]) -> Result<Vec<Source>> {
    let is_named = |name: &str| wanted.iter().any(|wanted| wanted == name);
    let made = |shapes: &'static [Shape], group, is_wanted: bool| {
        let chosen = shapes.iter().filter(move |shape| is_wanted || is_named(shape.name));
        chosen.map(move |shape| Source { name: shape.name, group, origin: Origin::Made(shape) })
    };
    let all = wanted.is_empty();
    let mut sources = Vec::from_iter(made(WAVES, Group::Waves, all || is_named("waves")));
    sources.extend(made(std::slice::from_ref(&HEAVY), Group::Waves, false));
    for &(name, target, task) in REAL {
        if is_named(name) || is_named("real") || (all && folder.is_some()) {
            let folder = folder.with_context(|| format!("{name} needs a data folder"))?;
            let path = folder.join(format!("{name}.csv.gz"));
            ensure!(path.is_file(), "there is no {}; choose with --tables", path.display());
            let origin = Origin::File { path, target, task };
            sources.push(Source { name, group: Group::Real, origin });
        }
    }
    sources.extend(made(SHAPES, Group::Shapes, all || is_named("shapes")));
    sources.extend(made(LONG_SHAPES, Group::Shapes, false));
    Ok(sources)
}

impl Source {
    pub fn load(&self) -> Result<Table> {
        let ((sample, text_columns), form) = match &self.origin {
            Origin::Made(shape) => (((shape.make)(), Vec::new()), shape.form),
            Origin::File { .. } => (as_matrix(&self.dataset()?), Form::Plain),
        };
        let (train, test) = sample.split();
        Ok(Table { name: self.name, group: self.group, form, train, test, text_columns })
    }

    /// The whole table. A file is as bosket reads it, without the rows that have no target.
    pub fn dataset(&self) -> Result<Dataset<'static>> {
        match &self.origin {
            Origin::Made(shape) => {
                let sample = (shape.make)();
                Ok(sample.dataset()?.select(&Vec::from_iter(0..sample.y.len()))?)
            }
            Origin::File { path, target, task } => {
                let (target, task) = (Some(target.to_string()), Some(*task));
                let mut options = Options::default();
                (options.target, options.task) = (target, task);
                let training = table::Table::open(path).and_then(|table| table.training(&options));
                Ok(training.with_context(|| format!("cannot use {}", path.display()))?.data)
            }
        }
    }
}

/// Also returns which features were text.
fn as_matrix(data: &Dataset<'_>) -> (Sample, Vec<usize>) {
    let columns = data.frame().columns();
    let cell = |(row, feature): (usize, usize)| columns[feature].value(row) as f32;
    let x = Array2::from_shape_fn((data.rows(), columns.len()), cell);
    let y = (0..data.rows()).map(|row| data.target().value(row)).collect();
    let classes = data.target().task().classes().map(<[String]>::len);
    let is_text = |&feature: &usize| matches!(columns[feature], Column::Categorical(_));
    (Sample { x, y, classes }, (0..columns.len()).filter(is_text).collect())
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((rows, features), held_out) = (self.train.x.dim(), self.test.y.len());
        let task = self.train.classes.map_or("regression".into(), |n| format!("{n} classes"));
        write!(f, "{}: {rows} x {features}, {task}, {held_out} more rows held out", self.name)
    }
}
