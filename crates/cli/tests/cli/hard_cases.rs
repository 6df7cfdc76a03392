//! Faults known from other tree libraries that only several crates together can show.

use bosket::export::TextTree;
use bosket::format::{from_bytes, from_json, to_bytes, to_json};
use bosket::{Cart, Dataset, PruneTo, Risk, prune_model};
use ndarray::Array2;

use crate::scratch::{Scratch, assert_has};

#[test]
fn the_whole_life_of_a_chain_fits_a_small_stack() {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(256 << 10).build().unwrap();
    pool.install(|| {
        let x = Array2::from_shape_fn((20_000, 1), |(row, _)| row as f64);
        let data = Dataset::classification(x.view(), (0..20_000).map(|row| row % 2)).unwrap();
        let model = Cart::new().fit(&data).unwrap();
        assert_eq!(model.tree().depth(), 19_999);
        let pruned = |alpha| prune_model(&model, PruneTo::Alpha(alpha), Risk::Impurity).unwrap();
        assert_eq!([1e-9, 0.1].map(|alpha| pruned(alpha).leaves()), [20_000, 1]);
        assert_eq!(TextTree::new(&model).to_string().matches('→').count(), 20_000);
        assert!(from_bytes(&to_bytes(&model)).unwrap() == model);
        assert!(from_json(&to_json(&model)).unwrap() == model);
    });
}

#[test]
fn shap_adds_up_at_the_end_of_a_path_through_a_hundred_features() {
    let x = Array2::from_shape_fn((200, 100), |(row, column)| f64::from(row == column));
    let y = Vec::from_iter((0..200).map(|row| f64::from(row < 100)));
    let model = Cart::new().fit(&Dataset::regression(x.view(), y).unwrap()).unwrap();
    assert_eq!(model.tree().depth(), 100);
    let shap = bosket::explain::Shap::new(&model).unwrap();
    let values = shap.values(Array2::<f64>::zeros((1, 100))).unwrap();
    assert!((shap.base()[0] - 0.5).abs() + (shap.base()[0] + values.sum()).abs() < 1e-12);
}

#[test]
fn markup_in_names_stays_text_in_every_format() {
    let (scratch, _) = Scratch::fitted("R&D <x>,y\nO'Hara\\,a\nz,b\nz,b\n", "");
    for format in ["svg", "html"] {
        let shown = scratch.run(&format!("show m --format {format}"));
        assert_has(&shown, "R&#38;D &#60;x&#62;");
        assert_has(&shown, "O&#39;Hara\\");
        assert!(!shown.contains("<x>") && !shown.contains("R&D"), "{shown}");
    }
    let dot = scratch.run("show m --format dot");
    assert_has(&dot, "R&amp;D <x>");
    assert_has(&dot, r"O'Hara\\");
    let sql = scratch.run("export m --format sql");
    assert_has(&sql, "\"R&D <x>\"");
    assert_has(&sql, r"'O''Hara\'");
}
