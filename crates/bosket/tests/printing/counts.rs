//! Printed counts are counts of rows, and weighted values are labelled.

use bosket::export::{TextTree, TreeView};
use bosket::{
    C45, Cart, ClassWeight, Column, Dataset, Frame, Model, PruneTo, Risk, Target, prune_model,
};

/// Where x is 0, 1 of 50 rows is `bad`. Where it is 1, 10 of 50 are.
fn build_dataset(extra_rows: &[(f64, &'static str)]) -> Dataset<'static> {
    let rows = (0..100)
        .map(|row| (f64::from(row >= 50), if (49..60).contains(&row) { "bad" } else { "good" }));
    let (x, labels): (Vec<f64>, Vec<_>) = rows.chain(extra_rows.iter().copied()).unzip();
    let frame = Frame::new([("x", Column::from(x))]).unwrap();
    Dataset::new(frame, Target::classes("y", labels)).unwrap()
}

fn format_text(model: &Model) -> String {
    TextTree::new(model).to_string()
}

#[test]
fn class_weights_leave_the_printed_counts_unweighted() {
    let model = Cart::new().class_weight(ClassWeight::Balanced).fit(&build_dataset(&[])).unwrap();
    let expected = "\
x <= 0.5            → good    98% of 50 (weighted 86%)
x > 0.5 or missing  → bad     20% of 50 (weighted 67%)
";
    assert_eq!(format_text(&model), expected);
    let view = TreeView::new(&model);
    let statistics =
        "support 50% (50 rows), confidence 20%; weighted support 68%, weighted confidence 67%";
    assert!(view.to_rules().contains(statistics), "{}", view.to_rules());
    assert!(view.to_svg().contains("20% of 50 (weighted 67%)"));
    let root = prune_model(&model, PruneTo::Leaves(1), Risk::Impurity).unwrap();
    assert_eq!(format_text(&root), "all rows  → bad    11% of 100 (weighted 50%)\n");
}

#[test]
fn other_weights_give_a_row_count_and_a_labelled_probability() {
    let weights = (0..100).map(|row| if row == 50 { 71.0 } else { 1.0 });
    let model = Cart::new().fit(&build_dataset(&[]).with_weights(weights).unwrap()).unwrap();
    assert!(format_text(&model).ends_with("→ bad    50 rows (weighted 67%)\n"));
}

#[test]
fn blended_rows_count_by_their_fraction_under_class_weights() {
    let data = build_dataset(&[(f64::NAN, "bad"); 3]);
    let model = C45::new().class_weight([("bad", 10.0)]).fit(&data).unwrap();
    // The right branch has 140 of the known weight of 199, so 2.11 of the three rows.
    let text = format_text(&model);
    assert!(text.contains("23% of 52.1 (weighted 75%)"), "{text}");
}
