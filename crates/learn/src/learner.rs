//! What all learners have in common, for callers that choose one at run time.

use std::fmt::Debug;

use bosket_data::Dataset;
use bosket_model::Model;

use crate::{Candidate, FitError, Parameter, ParameterError, Progress};

/// A learner whose type is not known, as in `Box<dyn Learner>`.
pub trait Learner: Debug + Send + Sync {
    /// Its parameters, in the order in which they are documented.
    fn parameters(&self) -> Vec<Parameter>;

    /// Sets a parameter from text, and checks its range.
    fn set_parameter(&mut self, name: &str, text: &str) -> Result<(), ParameterError>;

    /// Fits a model in the current rayon pool, and reports how far it is.
    fn fit_watched(&self, data: &Dataset<'_>, progress: Progress<'_>) -> Result<Model, FitError>;

    /// Fits a model in the current rayon pool.
    fn fit(&self, data: &Dataset<'_>) -> Result<Model, FitError> {
        self.fit_watched(data, Progress::silent())
    }

    /// The candidate splits of the root, or `None` if the learner cannot list them.
    fn splits(&self, _data: &Dataset<'_>) -> Option<Result<Vec<Candidate>, FitError>> {
        None
    }
}

/// Makes a [`Learner`] of a struct of parameters that has a `fit_watched` method of its own, and
/// gives it `fit`.
/// Further methods of the trait may follow the type.
#[macro_export]
#[doc(hidden)]
macro_rules! learner {
    ($type:ty $(, $method:item)*) => {
        impl $type {
            /// Fits a model in the current rayon pool, as [`Self::fit_watched`] does.
            ///
            /// # Errors
            /// If a parameter is out of range, or it or the learner does not suit the data.
            pub fn fit(
                &self,
                data: &::bosket_data::Dataset<'_>,
            ) -> Result<::bosket_model::Model, $crate::FitError> {
                self.fit_watched(data, $crate::Progress::silent())
            }
        }

        impl $crate::Learner for $type {
            $($method)*

            fn parameters(&self) -> Vec<$crate::Parameter> {
                <Self as $crate::Parameters>::PARAMETERS.to_vec()
            }

            fn set_parameter(
                &mut self,
                name: &str,
                text: &str,
            ) -> Result<(), $crate::ParameterError> {
                $crate::Parameters::set(self, name, text)
            }

            fn fit_watched(
                &self,
                data: &::bosket_data::Dataset<'_>,
                progress: $crate::Progress<'_>,
            ) -> Result<::bosket_model::Model, $crate::FitError> {
                <$type>::fit_watched(self, data, progress)
            }
        }
    };
}

learner!(
    crate::Cart,
    fn splits(&self, data: &Dataset<'_>) -> Option<Result<Vec<Candidate>, FitError>> {
        Some(crate::Cart::splits(self, data))
    }
);
learner!(crate::Id3);
learner!(crate::C45);
