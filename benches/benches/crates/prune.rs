//! The weakest-link sequence beside the growth of its tree, and the scoring of held-out rows.

use bosket::prune::{HeldOut, Sequence};
use bosket::{Cart, Prune, Risk};
use bosket_benches::{WAVES_ROWS, waves};
use criterion::Criterion;

pub fn bench(criterion: &mut Criterion) {
    let sample = waves(WAVES_ROWS);
    let model = std::cell::LazyCell::new(|| crate::full_tree(&sample));
    criterion
        .bench_function("prune/200,000 leaves/growth", |b| b.iter(|| crate::full_tree(&sample)));
    criterion.bench_function("prune/200,000 leaves/sequence", |b| {
        let tree = model.tree();
        b.iter(|| Sequence::new(tree, Risk::Impurity).unwrap());
    });
    criterion.bench_function("prune/200,000 leaves/held-out rows", |b| {
        let (data, rows) = (sample.dataset().unwrap(), Vec::from_iter(0..crate::ROWS));
        let sequence = Sequence::new(model.tree(), Risk::Impurity).unwrap();
        b.iter(|| HeldOut::from_rows(&sequence, &data, &rows, |y, answer| (y - answer).powi(2)));
    });
    for (task, sample) in crate::both_tasks() {
        let data = sample.dataset().unwrap();
        criterion.bench_function(&format!("prune/10 folds/{task}"), |b| {
            b.iter(|| Cart::new().prune(Prune::Cv1Se).fit(&data).unwrap());
        });
    }
}
