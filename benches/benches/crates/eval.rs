//! Folds, all metrics of one model, and cross-validation of a learner that costs little.

use bosket::{Cart, Evaluation, Folds, cross_validate};
use criterion::Criterion;

pub fn bench(criterion: &mut Criterion) {
    for (task, sample) in crate::both_tasks() {
        let data = sample.dataset().unwrap();
        let folds = || Folds::stratified(&data, 10, Some(0)).unwrap();
        criterion.bench_function(&format!("eval/{task}/folds"), |b| b.iter(folds));
        criterion.bench_function(&format!("eval/{task}/all metrics"), |b| {
            let model = Cart::new().max_depth(8).fit(&data).unwrap();
            b.iter(|| Evaluation::new(&model, &data).unwrap().scores());
        });
        criterion.bench_function(&format!("eval/{task}/cross-validate a stump"), |b| {
            let (folds, stump) = (folds(), Cart::new().max_depth(1));
            b.iter(|| cross_validate(&data, &folds, |train| stump.fit(train)).unwrap());
        });
    }
}
