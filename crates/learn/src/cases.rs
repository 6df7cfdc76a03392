//! Weights as numbers of cases, which is how ID3 and C4.5 read them.

use bosket_data::Dataset;
use bosket_model::{Model, Notes, Tree};

use crate::FitError;
use crate::weight_notes::note_class_weights;

/// Fits a tree to data whose weights count cases. Unless they already do, an average row is one
/// case, so that scaling the weights changes nothing. The model has the caller's weights.
pub(crate) fn fit_to_cases(
    learner: &'static str,
    data: &Dataset<'_>,
    weights_are_counts: bool,
    fit: impl FnOnce(&Dataset<'_>) -> Result<Tree, FitError>,
) -> Result<Model, FitError> {
    if data.target().task().classes().is_none() {
        return Err(FitError::NeedsClasses { learner, target: data.target().name().to_owned() });
    }
    let notes = note_class_weights(Notes::default(), data);
    let Some(weights) = data.weights().filter(|_| !weights_are_counts) else {
        return Ok(Model::from_tree(data.schema(), fit(data)?)?.with_notes(notes));
    };
    let rows = weights.iter().filter(|&&weight| weight > 0.0).count();
    let case = weights.iter().sum::<f64>() / rows as f64;
    let tree = fit(&data.view().with_weights(weights.iter().map(|weight| weight / case))?)?;
    let (mut nodes, values) = tree.into_parts();
    nodes.iter_mut().for_each(|node| node.weight *= case);
    let tree = Tree::new(nodes, values)?;
    Ok(Model::from_tree(data.schema(), tree)?.with_notes(notes))
}
