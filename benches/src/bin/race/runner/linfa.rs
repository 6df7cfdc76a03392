//! linfa-trees as an entrant. It has no regression trees.

use anyhow::Result;
use bosket_benches::Sample;
use linfa::prelude::{Dataset, Fit, Predict};
use linfa_ndarray::{Array1, Array2, Ix1};
use linfa_trees::{DecisionTree, DecisionTreeParams};

use super::{Library, tree_depth};

pub struct Linfa {
    train: Dataset<f32, usize, Ix1>,
    test: Array2<f32>,
}

impl Linfa {
    pub fn new(train: &Sample, test: &ndarray::Array2<f32>) -> Self {
        let matrix = |x: &ndarray::Array2<f32>| Array2::from_shape_fn(x.dim(), |cell| x[cell]);
        let labels = Array1::from_iter(train.y.iter().map(|&code| code as usize));
        Self { train: Dataset::new(matrix(&train.x), labels), test: matrix(test) }
    }
}

impl Library for Linfa {
    type Learner = DecisionTreeParams<f32, usize>;
    type Model = DecisionTree<f32, usize>;
    type Answers = Array1<usize>;

    fn learner(&self, name: &str, parameters: &[(&str, &str)]) -> Result<Self::Learner> {
        let depth = tree_depth(name, parameters)?.map(usize::from);
        // It refuses any smaller decrease.
        Ok(DecisionTree::params().max_depth(depth).min_impurity_decrease(f32::EPSILON))
    }

    fn fit(&self, learner: &Self::Learner) -> Result<Self::Model> {
        Ok(learner.fit(&self.train)?)
    }

    fn predict(&self, model: &Self::Model) -> Result<Self::Answers> {
        Ok(model.predict(&self.test))
    }

    fn leaves(model: &Self::Model) -> Option<usize> {
        Some(model.num_leaves())
    }

    fn numbers(answers: &Self::Answers) -> Result<Vec<f64>> {
        Ok(answers.iter().map(|&code| code as f64).collect())
    }
}
