//! Fractional parameters on the command line.

use crate::scratch::Scratch;

#[test]
fn fractional_min_samples_leaf_rounds_as_written() {
    // The best split isolates the first row, so the left leaf is as small as the limit allows.
    let rows = String::from_iter((0..100).map(|row| format!("{row}.5,{}\n", u8::from(row == 0))));
    let table = format!("x,y\n{rows}");
    let (scratch, _) = Scratch::fitted(&table, "--max-depth 1 --min-samples-leaf 0.07");
    let model = bosket::format::load(scratch.path("m")).unwrap();
    assert_eq!(model.tree().nodes()[1].rows, 7);
    for learner in ["cart", "forest", "adaboost", "boost"] {
        let command = format!("fit train.csv --learner {learner} --min-samples-leaf 1.0");
        scratch.fails(&command, 2, "below 1.0, found 1.0");
    }
}
