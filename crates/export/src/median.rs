//! A weighted median of trees, as the exports need it.

use bosket_model::{Model, TIE, Tree};

use crate::ExportError;
use crate::guard::{blends, settled};

/// The answer is the least of the trees' numbers at or below which lies `enough` of the weight.
pub(crate) struct Median<'a> {
    pub trees: Vec<(&'a Tree, Vec<Option<f64>>)>,
    pub weights: Vec<f64>,
    pub enough: f64,
}

impl<'a> Median<'a> {
    pub fn new(model: &'a Model) -> Result<Self, ExportError> {
        let members = model.members();
        if members.iter().any(|member| blends(&member.tree) || member.weight < 0.0) {
            let what = "a median of trees that blend missing values or have negative weights";
            return Err(ExportError::Inexpressible(what.into()));
        }
        let trees = members.iter().map(|member| &member.tree);
        let weights = Vec::from_iter(members.iter().map(|member| member.weight));
        Ok(Self {
            trees: trees.map(|tree| (tree, settled(tree, |leaf| tree.value(leaf)[0]))).collect(),
            enough: weights.iter().sum::<f64>() * (0.5 - TIE),
            weights,
        })
    }
}
