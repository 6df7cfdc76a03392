//! bosket's crates as an entrant.

use anyhow::{Context, Result};
use bosket::data::Categories;
use bosket::{Column, Dataset, Frame, Learner, Model, NamedLearner};
use bosket::{Prediction, Predictions, Progress};
use bosket_benches::Form;
use ndarray::Array2;

use super::Library;
use crate::arrays::Arrays;

pub(super) struct Bosket {
    arrays: Arrays,
    /// The training and test rows, in the forms that have their own containers.
    doubles: Option<[Array2<f64>; 2]>,
    categories: Option<[Column<'static>; 2]>,
}

/// The learner that a job names.
pub fn learner(name: &str, parameters: &[(&str, &str)]) -> Result<Box<dyn Learner>> {
    let named =
        NamedLearner::find(name).with_context(|| format!("there is no learner `{name}`"))?;
    let mut learner = named.create();
    parameters.iter().try_for_each(|(name, value)| learner.set_parameter(name, value))?;
    Ok(learner)
}

impl Bosket {
    pub fn new(arrays: Arrays) -> Self {
        let both = [&arrays.train.x, &arrays.test];
        let doubles = |x: &Array2<f32>| x.mapv(|value| f64::from(value) / 3.0);
        let categories = |x: &Array2<f32>| {
            Categories::from_text(x.column(0).iter().map(|code| Some(code.to_string()))).into()
        };
        Self {
            doubles: (arrays.form == Form::Doubles).then(|| both.map(doubles)),
            categories: (arrays.form == Form::Categories).then(|| both.map(categories)),
            arrays,
        }
    }

    fn frame(&self, is_test: bool) -> Result<Frame<'_>> {
        let part = usize::from(is_test);
        let x = [&self.arrays.train.x, &self.arrays.test][part];
        Ok(match (&self.doubles, &self.categories) {
            (Some(doubles), _) => Frame::from_matrix(doubles[part].view())?,
            (_, Some(categories)) => {
                let numbers = x.columns().into_iter().skip(1).map(Column::from);
                let columns = [categories[part].view()].into_iter().chain(numbers).enumerate();
                Frame::new(columns.map(|(index, column)| (format!("x{index}"), column)))?
            }
            _ => Frame::from_matrix(x.view())?,
        })
    }
}

impl Library for Bosket {
    type Learner = Box<dyn Learner>;
    type Model = Model;
    type Answers = Predictions;

    fn learner(&self, name: &str, parameters: &[(&str, &str)]) -> Result<Self::Learner> {
        learner(name, parameters)
    }

    fn fit(&self, learner: &Self::Learner) -> Result<Model> {
        let mut data = Dataset::new(self.frame(false)?, self.arrays.train.target())?;
        if let Some(weights) = &self.arrays.weights {
            data = data.with_weights(weights)?;
        }
        Ok(learner.fit_watched(&data, Progress::silent())?)
    }

    fn predict(&self, model: &Model) -> Result<Predictions> {
        Ok(match (&self.doubles, &self.categories) {
            (Some([_, test]), _) => model.predict(test.view())?,
            (_, Some(_)) => model.predict(&self.frame(true)?)?,
            _ => model.predict(self.arrays.test.view())?,
        })
    }

    fn leaves(model: &Model) -> Option<usize> {
        Some(model.leaves())
    }

    fn numbers(answers: &Predictions) -> Result<Vec<f64>> {
        Ok(Vec::from_iter(answers.iter().map(|answer| match answer {
            Prediction::Class { code, .. } => code.into(),
            Prediction::Number(number) => number,
        })))
    }
}
