//! A full tree in each format.

use bosket::export::{Sql, TextTree, TreeView, to_onnx};
use criterion::Criterion;

pub fn bench(criterion: &mut Criterion) {
    for (task, sample) in crate::both_tasks() {
        let model = crate::full_tree(&sample);
        let formats: [(_, &dyn Fn() -> usize); 6] = [
            ("text", &|| TextTree::new(&model).to_string().len()),
            ("rules", &|| TreeView::new(&model).to_rules().len()),
            ("svg", &|| TreeView::new(&model).to_svg().len()),
            ("html", &|| TreeView::new(&model).to_html().len()),
            ("sql", &|| Sql::default().query(&model).unwrap().len()),
            ("onnx", &|| to_onnx(&model).unwrap().len()),
        ];
        for (format, write) in formats {
            criterion.bench_function(&format!("export/{format}/{task}"), |b| b.iter(write));
        }
    }
}
