use bosket_data::Task;
use bosket_format::{FormatError, from_bytes, from_json, save, to_bytes, to_json};
use bosket_model::{Link, Member, Model, Node, Tree};

use crate::models;

/// An ensemble of one-leaf trees, from each tree's weight and values.
fn build_ensemble(link: Link, base: &[f64], trees: &[(f64, &[f64])]) -> Model {
    let classes = Task::Classify(["a", "b"].map(String::from).into());
    let schema = models::schema(if base.len() == 1 { Task::Regress } else { classes });
    let members = trees.iter().map(|&(weight, values)| {
        let tree = Tree::new(vec![Node::leaf(1, 1.0, 0.0)], values.to_vec()).unwrap();
        Member { tree, weight, first_output: 0 }
    });
    Model::new(schema, members.collect(), base.to_vec(), link).unwrap()
}

#[test]
fn rejects_models_with_invalid_outputs() {
    use Link::*;
    let (zeros, leaf) = (&[0.0, 0.0][..], &[0.25, 0.75][..]);
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("model");
    for (model, expected) in [
        (build_ensemble(Identity, zeros, &[(1.0, leaf); 2]), "probabilities sum to 2, not 1"),
        (build_ensemble(Identity, zeros, &[(0.01, leaf); 99]), "sum to 0.99, not 1"),
        (build_ensemble(Identity, leaf, &[(1.0, leaf)]), "sum to 2, not 1"),
        (build_ensemble(Identity, zeros, &[(1.0, zeros)]), "sum to 0, not 1"),
        (build_ensemble(Identity, zeros, &[(0.0, leaf)]), "tree 0 has weight 0"),
        (build_ensemble(Identity, zeros, &[(2.0, leaf), (-1.0, leaf)]), "tree 1 has weight -1"),
        (build_ensemble(Identity, zeros, &[(1.0, &[1.5, -0.5])]), "negative probability -0.5"),
        (build_ensemble(Identity, &[1.0, -1.0], &[(1.0, leaf)]), "negative probability -1"),
        (build_ensemble(Identity, &[0.0], &[(0.0, &[3.0])]), "tree 0 has weight 0"),
        (build_ensemble(Softmax, zeros, &[(0.0, leaf)]), "tree 0 has weight 0"),
        (build_ensemble(Median, &[0.0], &[(-1.0, &[3.0])]), "must be positive"),
    ] {
        let loads = [from_bytes(&to_bytes(&model)), from_json(&to_json(&model))];
        let errors = loads.into_iter().map(Result::unwrap_err);
        for error in errors.chain([save(&model, &path).unwrap_err()]) {
            assert!(matches!(error, FormatError::InvalidOutputs(_)), "{error}");
            assert!(error.to_string().contains(expected), "{error}");
        }
        assert!(!path.exists());
    }
}

#[test]
fn accepts_rounding_in_the_sum_of_probabilities() {
    let leaf = &[0.1_f32.into(), 0.9_f32.into()][..];
    let forest = build_ensemble(Link::Identity, &[0.0; 2], &[(1.0 / 49.0, leaf); 49]);
    assert_eq!(from_bytes(&to_bytes(&forest)).unwrap(), forest);
}
