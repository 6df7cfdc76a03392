//! Prediction from a full tree, in batches and a row at a time.

use criterion::Criterion;

pub fn bench(criterion: &mut Criterion) {
    for (task, sample) in crate::both_tasks() {
        let (train, test) = sample.split();
        let model = crate::full_tree(&train);
        criterion.bench_function(&format!("model/batch/{task}"), |b| {
            b.iter(|| model.predict(test.x.view()).unwrap());
        });
        // Repeating one row would teach the processor its path.
        let mut rows = test.x.as_slice().unwrap().chunks(test.x.ncols()).cycle();
        criterion.bench_function(&format!("model/row/{task}"), |b| {
            b.iter(|| model.predict_row(rows.next().unwrap()).unwrap());
        });
    }
}
