//! smartcore as an entrant. It keeps its nodes private, so its leaves go uncounted.

use anyhow::Result;
use bosket_benches::Sample;
use ndarray::Array2;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::tree::decision_tree_classifier::{
    DecisionTreeClassifier, DecisionTreeClassifierParameters,
};
use smartcore::tree::decision_tree_regressor::{
    DecisionTreeRegressor, DecisionTreeRegressorParameters,
};

use super::{Library, tree_depth};

type Matrix = DenseMatrix<f32>;

pub struct Smartcore {
    train: Matrix,
    test: Matrix,
    labels: Option<Vec<u32>>,
    y: Vec<f64>,
}

pub enum Tree {
    Classes(DecisionTreeClassifier<f32, u32, Matrix, Vec<u32>>),
    Numbers(DecisionTreeRegressor<f32, f64, Matrix, Vec<f64>>),
}

impl Smartcore {
    pub fn new(Sample { x, y, classes }: Sample, test: &Array2<f32>) -> Result<Self> {
        let by_columns = |x: &Array2<f32>| {
            Matrix::new(x.nrows(), x.ncols(), x.t().iter().copied().collect(), true)
        };
        let labels = classes.map(|_| y.iter().map(|&code| code as u32).collect());
        Ok(Self { train: by_columns(&x)?, test: by_columns(test)?, labels, y })
    }
}

impl Library for Smartcore {
    type Learner = Option<u16>;
    type Model = Tree;
    type Answers = Vec<f64>;

    fn learner(&self, name: &str, parameters: &[(&str, &str)]) -> Result<Option<u16>> {
        tree_depth(name, parameters)
    }

    fn fit(&self, &max_depth: &Option<u16>) -> Result<Tree> {
        let Some(labels) = &self.labels else {
            let limits = DecisionTreeRegressorParameters { max_depth, ..Default::default() };
            return Ok(Tree::Numbers(DecisionTreeRegressor::fit(&self.train, &self.y, limits)?));
        };
        let limits = DecisionTreeClassifierParameters { max_depth, ..Default::default() };
        Ok(Tree::Classes(DecisionTreeClassifier::fit(&self.train, labels, limits)?))
    }

    fn predict(&self, model: &Tree) -> Result<Vec<f64>> {
        Ok(match model {
            Tree::Classes(tree) => tree.predict(&self.test)?.into_iter().map(f64::from).collect(),
            Tree::Numbers(tree) => tree.predict(&self.test)?,
        })
    }

    fn leaves(_: &Tree) -> Option<usize> {
        None
    }

    fn numbers(answers: &Vec<f64>) -> Result<Vec<f64>> {
        Ok(answers.clone())
    }
}
