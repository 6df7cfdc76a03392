//! SHAP values of shallow and deep trees, and permutation importances.

use bosket::Boost;
use bosket::explain::{Permutation, Shap};
use criterion::Criterion;

pub fn bench(criterion: &mut Criterion) {
    for (task, sample) in crate::both_tasks() {
        let (data, rows) = (sample.dataset().unwrap(), sample.x.slice(ndarray::s![..512, ..]));
        let (boosted, deep) = (Boost::new().fit(&data).unwrap(), crate::full_tree(&sample));
        for (name, model) in [("boost", &boosted), ("full_tree", &deep)] {
            criterion.bench_function(&format!("explain/shap/{name}/{task}"), |b| {
                b.iter(|| Shap::new(model).unwrap().values(rows).unwrap());
            });
        }
        criterion.bench_function(&format!("explain/permutation/{task}"), |b| {
            b.iter(|| Permutation::default().importances(&deep, &data).unwrap());
        });
    }
}
