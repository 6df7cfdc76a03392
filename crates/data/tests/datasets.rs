//! What a dataset accepts, and what it says about the rest.

use bosket_data::{Column, DataError, Dataset, Frame, Target};
use ndarray::{Array2, array};

#[test]
fn bad_input_is_refused_with_its_cause_and_place() {
    let x = array![[1.0], [2.0]];
    let message = |result: Result<Dataset<'_>, DataError>| result.unwrap_err().to_string();
    let weighted = |weights: &[f64]| {
        message(Dataset::regression(x.view(), [1.0, 2.0]).unwrap().with_weights(weights))
    };
    let empty = |shape| message(Dataset::regression(Array2::<f32>::zeros(shape).view(), [0.0; 0]));

    assert_eq!(empty((0, 3)), "the data has no rows");
    assert_eq!(empty((3, 0)), "the data has no feature columns");
    assert_eq!(
        message(Dataset::classification(x.view(), ["a"])),
        "`y` has 1 rows, but the first feature has 2"
    );
    assert_eq!(
        message(Dataset::regression(x.view(), [0.0, f64::NAN])),
        "target `y`, row 1: expected a finite number, found NaN"
    );
    assert_eq!(weighted(&[1.0, -2.0]), "row 1: a weight must be finite and not negative, found -2");
    assert_eq!(
        weighted(&[f64::NAN, 1.0]),
        "row 0: a weight must be finite and not negative, found NaN"
    );
    assert_eq!(weighted(&[0.0, -0.0]), "all weights are zero");
    assert_eq!(weighted(&[f64::MAX; 2]), DataError::WeightOverflow.to_string());
    let twice = Frame::new([("a", Column::from(vec![1.0])), ("a", Column::from(vec![2.0]))]);
    assert_eq!(twice, Err(DataError::DuplicateColumn("a".into())));
}

#[test]
fn classes_keep_the_order_of_their_own_type() {
    let target = Target::classes("y", [10, 9, 10, 2]);
    assert_eq!(target.task().classes().unwrap(), ["2", "9", "10"]);
    assert_eq!([0, 1, 3].map(|row| target.value(row)), [2.0, 1.0, 0.0]);
}

#[test]
fn a_matrix_is_borrowed_in_either_layout() {
    let x = array![[1.0_f32, 2.0], [3.0, 4.0]];
    for view in [x.view(), x.t()] {
        let frame = Frame::from_matrix(view).unwrap();
        let Column::F32(second) = &frame.columns()[1] else { panic!("the column was widened") };
        assert!(std::ptr::eq(&second[1], &view[[1, 1]]));
    }
}
