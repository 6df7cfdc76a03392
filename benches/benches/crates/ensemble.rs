use std::hint::black_box;

use bosket::{AdaBoost, Boost, Forest, Learner, Progress};
use criterion::Criterion;

use crate::both_tasks;

pub fn bench(criterion: &mut Criterion) {
    let learners: [(&str, &dyn Learner); 3] = [
        ("forest", &Forest::new().n_estimators(10)),
        ("adaboost", &AdaBoost::new().n_estimators(10)),
        ("boost", &Boost::new().n_estimators(100).max_depth(6).max_leaf_nodes(None)),
    ];
    for (task, sample) in both_tasks() {
        let data = sample.dataset().unwrap();
        for (name, learner) in learners {
            let fit = || learner.fit_watched(&data, Progress::silent()).unwrap();
            let model = std::cell::LazyCell::new(fit);
            let mut rows = sample.x.as_slice().unwrap().chunks(sample.x.ncols()).cycle();
            criterion
                .bench_function(&format!("ensemble/{name}/fit/{task}"), |b| b.iter(fit))
                .bench_function(&format!("ensemble/{name}/batch/{task}"), |b| {
                    let model = &*model;
                    b.iter(|| model.predict(sample.x.view()));
                })
                .bench_function(&format!("ensemble/{name}/row/{task}"), |b| {
                    let model = &*model;
                    b.iter(|| model.predict_row(black_box(rows.next().unwrap())));
                });
        }
    }
}
